"""Clusters of rows: where they lie, how many there are, and what sets each apart."""

from contextlib import suppress
from dataclasses import replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from pca_core import Analysis
from pca_core.applications.clustering import Clustering, Method, cluster
from pca_core.errors import InputError, Message
from pca_dashboard.blocks import (
    Block,
    Figure,
    Lines,
    SideBySide,
    Table,
    Text,
    format_for,
    strongest,
    strongest_note,
)
from pca_dashboard.figures.biplot import Look, Overlay, biplot, groups_of
from pca_dashboard.figures.kinds import heatmap
from pca_dashboard.figures.palette import BASIS_COLOURS, GREY, group_colour
from pca_dashboard.marks import Axis, Bars, Chart, Guide, Line
from pca_dashboard.project import Flag, choice, options
from pca_dashboard.project.description import in_words
from pca_dashboard.study import Study
from pca_dashboard.topics.topic import EVERYWHERE, Section, Topic, by_position, script_lines
from pca_dashboard.topics.variables import MOST_HEATMAP_ROWS
from pca_dashboard.wording import Translator

CLEAR, WEAK = 0.5, 0.25  # Kaufman and Rousseeuw's reading of the mean silhouette
NOTABLE_GAP, MOST_TRAITS = 0.5, 4
MOST_LEAVES = 50


@options
class Options:
    """With 0 `clusters`, the best silhouette picks their number."""

    clusters: int = choice(
        0,
        Message("Number of clusters"),
        Flag("--cluster", "without a count, the silhouette picks one", nargs="?", const=0, metavar="COUNT"),
        values={0: Message("By the best silhouette")},
    )
    method: Method = choice(
        "kmeans",
        Message("Clustering method"),
        Flag("--cluster-method", "kmeans by default; implies --cluster"),
        values={"kmeans": Message("k-means"), "ward": Message("Ward's method")},
    )
    aim: Literal["discriminant", "clustering"] | None = choice(
        None,
        Message("Aim"),
        values={"discriminant": Message("Tell known groups apart"), "clustering": Message("Find clusters")},
        is_stated=False,
    )


def clustered(study: Study) -> Clustering:
    """All numbers of clusters share one search."""
    chosen = study.of(Options)
    search = study.about_analysis(_searched, chosen.method)
    return study.about_analysis(_counted, search, chosen.clusters) if chosen.clusters else search


def _searched(analysis: Analysis, method: Method) -> Clustering:
    return cluster(analysis, method=method)


def _counted(analysis: Analysis, search: Clustering, count: int) -> Clustering:
    return search.with_clusters(count)


def cluster_colours(study: Study, t: Translator) -> pd.Series:
    """The name of each row's cluster, for the biplot's `Overlay`."""
    found = clustered(study)
    return pd.Series(
        pd.Categorical.from_codes(found.labels - 1, _names(found, t)), found.labels.index, name=t("Cluster")
    )


def finding(study: Study, t: Translator) -> list[Block]:
    found = clustered(study)
    lead = t(
        "On {k} {k:component|components}, the rows fall into {count} clusters of {sizes:,} rows.",
        k=found.k,
        count=found.clusters,
        sizes=found.sizes.tolist(),
    )
    notes = [_separation(found.silhouette, t)]
    if (groups := groups_of(study.result)) is not None and groups.notna().any():
        notes.append(
            t("They match {name} for {share:.0%} of the rows.", name=groups.name, share=found.agreement(groups))
        )
    with suppress(InputError):  # its kept scores may have too few distinct rows
        basis, share = t.basis(study.other.settings.basis), found.agreement(found.other.labels)
        notes.append(
            t(
                "With the matrix set to {basis}, {share:.0%} of the rows would be clustered alike.",
                basis=basis,
                share=share,
            )
        )
    return [Text(lead, "finding"), Text(t.sentences(*notes))]


def picture(study: Study, t: Translator) -> list[Block]:
    drawn = biplot(study.result, t, Look(outlines="hull"), Overlay(cluster_colours(study, t)))
    if isinstance(drawn, Figure):
        drawn = replace(drawn, title=t("Clusters on the score plane"))
    return [SideBySide(drawn, *silhouettes(study, t))]


def profiles(study: Study, t: Translator) -> list[Block]:
    found = clustered(study)
    means, gaps = (
        frame.set_axis(_names(found, t), axis=1).rename(index=study.result.terms) for frame in found.profiles
    )
    shown = gaps.iloc[strongest(gaps**2 @ found.sizes.to_numpy(), MOST_HEATMAP_ROWS)]
    notes = [t("How many standard deviations each cluster's mean lies from the mean of all rows.")]
    notes.append(strongest_note(len(shown), len(gaps), t))
    table = means.assign(**{t("All rows"): study.result.means.to_numpy()})
    return [
        Lines(t("What sets each cluster apart"), [_traits(gaps[name], t) for name in gaps]),
        SideBySide(
            Figure(t("Cluster profiles"), heatmap(shown, limit=2), t.sentences(*notes)),
            Table(t("Cluster means"), table, format_for(table), note=t("In the variables' own units.")),
        ),
    ]


def dendrogram(study: Study, t: Translator) -> list[Block]:
    from scipy.cluster import hierarchy

    found = clustered(study)
    tree = found.tree
    assert tree is not None
    labels = found.labels.iloc[found.order]
    n, owners = len(labels), labels.tolist()
    for step, child in enumerate(tree[:, 0].astype(int)):
        owners.append(owners[child] if step < n - found.clusters else 0)
    colours = [group_colour(owner - 1) if owner else GREY for owner in owners]
    drawn = hierarchy.dendrogram(tree, MOST_LEAVES, "lastp", no_plot=True, link_color_func=colours.__getitem__)
    places = (np.array(drawn["icoord"]) - 5) / 10  # SciPy puts the leaves at 5, 15, 25, ...
    branches = [
        Line(np.column_stack([heights, spots]), colour)
        for heights, spots, colour in zip(drawn["dcoord"], places, drawn["color_list"], strict=True)
    ]
    leaves = [
        labels.index[node] if node < n else t("({count:,.0f} rows)", count=tree[node - n, 3])
        for node in drawn["leaves"]
    ]
    cut = Guide("x", tree[n - found.clusters - 1 : n - found.clusters + 1, 2].mean())
    chart = Chart([*branches, cut], Axis(t("Ward distance"), low=0), Axis(names=leaves, pitch=1.2))
    notes = [t("The dashed line cuts the tree into the clusters.")]
    if n > MOST_LEAVES:
        notes.append(t("The top {count} branches are shown.", count=MOST_LEAVES))
    return [Figure(t("Dendrogram"), chart, t.sentences(*notes))]


def members(study: Study, t: Translator) -> list[Block]:
    found = clustered(study)
    frame = found.labels.to_frame(t("Cluster"))
    return [Table(t("Each row's cluster"), frame, note=t("Clusters are numbered from the largest."))]


def _names(found: Clustering, t: Translator) -> list[str]:
    return [t("Cluster {number}", number=number) for number in found.sizes.index]


def _separation(silhouette: float, t: Translator) -> str:
    if silhouette > CLEAR:
        return t("They are well separated (silhouette {value:.2f}).", value=silhouette)
    if silhouette > WEAK:
        return t("They are only weakly separated (silhouette {value:.2f}).", value=silhouette)
    text = t("They are not separated (silhouette {value:.2f}): they merely divide one cloud.", value=silhouette)
    return "" if np.isnan(silhouette) else text


def _traits(gaps: pd.Series, t: Translator) -> str:
    high, low = (side[side >= NOTABLE_GAP].nlargest(MOST_TRAITS).index.tolist() for side in (gaps, -gaps))
    values = {"name": gaps.name, "high": high, "low": low}
    if high and low:
        return t("{name} is high in {high}, and low in {low}.", **values)
    if high:
        return t("{name} is high in {high}.", **values)
    return t("{name} is low in {low}.", **values) if low else t("{name} is near the average throughout.", **values)


def silhouettes(study: Study, t: Translator) -> list[Block]:
    found = clustered(study)
    widths, sampled, total = found.silhouettes, found.silhouette_rows, len(found.labels)
    pale, texts = (widths.index != found.clusters).tolist(), [f"{width:.2f}" for width in widths]
    columns = Bars(np.column_stack([widths.index, widths]), BASIS_COLOURS[found.result.basis], pale=pale, texts=texts)
    notes = [t("The higher, the better the clusters are separated: it suggests {count}.", count=found.suggested)]
    if sampled < total:
        notes.append(
            t("It is measured on a random sample of {count:,} of the {total:,} rows.", count=sampled, total=total)
        )
    chart = Chart([columns], Axis(t("Number of clusters"), ticks="whole"), Axis(t("Mean silhouette"), grid=True))
    return [Figure(t("Silhouette"), chart, t.sentences(*notes))]


def _method(study: Study, t: Translator) -> str:
    found, chosen = clustered(study), study.of(Options)
    how = t(
        "The rows were clustered by {method}, on the Euclidean distances between their scores on {k} "
        "{k:component|components}.",
        method=in_words("method", chosen.method, t),
        k=found.k,
    )
    if chosen.clusters:
        return t.sentences(how, t("The number of clusters was set to {count}.", count=found.clusters))
    return t.sentences(how, t("The best mean silhouette set the number of clusters to {count}.", count=found.clusters))


def _columns(study: Study, t: Translator) -> pd.DataFrame:
    found = clustered(study)
    return by_position(found.labels.rename(t("Cluster")), found.result.positions)


def _summary(study: Study) -> dict[str, Any]:
    found = clustered(study)
    rows = {"rows": found.labels.index.tolist(), "labels": found.labels.tolist()}
    return {"clustering": {"clusters": found.clusters, **rows}}


def _script(study: Study) -> list[str]:
    found = clustered(study)
    return script_lines("clustering", "cluster", found, ("labels",), clusters=found.clusters, method=found.method)


TOPIC = Topic(
    "clustering",
    Message("Clustering"),
    finding,
    (
        Section("picture", Message("Picture"), (picture,), outputs=EVERYWHERE, level="main"),
        Section(
            "dendrogram", Message("Dendrogram"), (dendrogram,), applies=lambda study: study.of(Options).method == "ward"
        ),
        Section("profiles", Message("Cluster profiles"), (profiles,), outputs=EVERYWHERE, level="main"),
        Section("members", Message("Members"), (members,), outputs=EVERYWHERE),
    ),
    options=Options,
    on_request=(),
    summary=_summary,
    script=_script,
    figures={"clusters": picture, "silhouette": silhouettes, "profiles": profiles, "dendrogram": dendrogram},
    method=_method,
    columns=_columns,
)
