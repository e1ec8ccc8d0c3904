"""Rows and variables on one plane, and the rows' scores."""

from dataclasses import replace
from typing import Literal

import numpy as np
import pandas as pd

from pca_core import group_centres
from pca_core.errors import Cure, Message, NotApplicable
from pca_dashboard.blocks import Block, Table, Text, beside, format_for
from pca_dashboard.figures.biplot import (
    USUAL_ARROWS,
    Look,
    Overlay,
    Scaling,
    biplot,
    colouring,
    is_flat,
    usual_arrows,
    usual_scaling,
)
from pca_dashboard.figures.outlines import Outline
from pca_dashboard.figures.palette import GROUP_COLOURS
from pca_dashboard.figures.scores import RowLabels
from pca_dashboard.project import Flag, choice, looks
from pca_dashboard.study import Study
from pca_dashboard.topics import clustering, new_rows, supplementary, times
from pca_dashboard.topics import solution as solutions
from pca_dashboard.topics.topic import REPORTS, Section, Topic, by_position, has_rows
from pca_dashboard.wording import Translator

MOST_NAMED_ROWS, MOST_NAMED_GROUPED_ROWS = 60, 35
MOST_OUTLINED_GROUPS = 6
USUAL_PATHS, MOST_PATHS = 35, 300
USUAL_PAIRS, MOST_PAIRS = 3, 5
CIRCLE_ARROWS, MOST_ARROWS = 20, 50


def component(text: str) -> str:
    """As in PC3, pc3 or 3."""
    return f"PC{text}" if text.isdigit() else text.upper()


@looks
class Options:
    """None leaves the choice to the data, and "" means none. Variables and rows that are named come before a rule."""

    across: str = choice("PC1", Message("Across"), Flag("--across", "PC1 by default", type=component, metavar="PC"))
    up: str = choice("PC2", Message("Up"), Flag("--up", "PC2 by default", type=component, metavar="PC"))
    depth: str = choice("", Message("Depth (3-D)"))
    pairs: int = choice(0, Message("Components in pairs"), Flag("--pairs", "a grid of the first few", metavar="COUNT"))
    colour: str | None = choice(
        None, Message("Colour by"), Flag("--colour", "the group column by default", metavar="COLUMN"), names="columns"
    )
    by_clusters: bool = choice(False, Message("Clusters (from Groups)"))
    shape: str = choice(
        "", Message("Shape by"), Flag("--shape", "a column of up to 6 groups", metavar="COLUMN"), names="columns"
    )
    arrows: int | None = choice(None, Message("Arrows"), Flag("--arrows", "the strongest; 0 for none", metavar="COUNT"))
    arrow_names: tuple[str, ...] = choice(
        (),
        Message("Only these variables"),
        Flag("--arrow-names", "draw only these variables", metavar="A,B"),
        names="columns",
    )
    scaling: Scaling | None = choice(
        None,
        Message("Scaling"),
        Flag("--scaling", "correlations gives scores of variance 1; distances draws eigenvectors"),
        values={
            "scores": Message("Scores and loadings"),
            "correlations": Message("Scores of variance 1 and loadings"),
            "distances": Message("Scores and eigenvectors"),
        },
    )
    outlines: Outline | None = choice(
        None,
        Message("Outlines"),
        Flag("--outlines", "around each group: a 95%% ellipse for its data or its mean, or a convex hull"),
        values={
            "none": Message("None"),
            "data": Message("Ellipse: 95% of the data"),
            "mean": Message("Ellipse: 95% for the mean"),
            "hull": Message("Convex hull"),
        },
    )
    row_labels: Literal["none", "extremes", "all"] | None = choice(
        None,
        Message("Row labels"),
        Flag("--row-labels", "which points get their names"),
        values={"none": Message("None"), "extremes": Message("The extremes"), "all": Message("All")},
    )
    row_names: tuple[str, ...] = choice(
        (), Message("Only these rows"), Flag("--row-names", "label only these rows", metavar="A,B"), names="cells"
    )
    paths: bool | None = choice(
        None, Message("Paths over time"), Flag("--paths", "join the rows of each region or other label over time")
    )
    centres: bool = choice(False, Message("Mark the group centres"))


def look(study: Study) -> Look:
    """The options, with what they leave open settled by the data."""
    chosen, result = study.of(Options), study.result
    names = [code[2:] for code in solutions.shown(study).codes]  # by their numbers, so that PC2 stands for RC2 too
    wanted = [code[2:] for code in (chosen.across, chosen.up) if code[2:] in names]
    plane = tuple(map(names.index, dict.fromkeys([*wanted, *names[:2]])))[:2]
    count = None if chosen.arrows is None else min(max(chosen.arrows, 0), MOST_ARROWS)
    if not result.has_rows:
        return Look(plane, arrows=chosen.arrow_names or count or CIRCLE_ARROWS)
    depth = [names.index(chosen.depth[2:])] if chosen.depth[2:] in names else []
    pairs = min(chosen.pairs, MOST_PAIRS, len(names))
    axes = tuple(range(pairs)) if pairs > 2 else tuple(dict.fromkeys([*plane, *depth]))
    is_plain = len(axes) == 2
    return Look(
        axes,
        pairs > 2,
        chosen.arrow_names or (usual_arrows(result) if count is None else count),
        chosen.scaling or usual_scaling(result, axes),
        study.settings.unit_variance,
        chosen.outlines or (_usual_outlines(study) if is_plain else "none"),
        chosen.row_names or chosen.row_labels or (_usual_labels(study) if is_plain else "none"),
        chosen.centres,
    )


def can_have_paths(study: Study) -> bool:
    return times.is_panel(study) and len(study.about_result(times.paths)) <= MOST_PATHS


def has_paths(study: Study) -> bool:
    chosen = study.of(Options).paths
    return can_have_paths(study) and (len(study.about_result(times.paths)) <= USUAL_PATHS if chosen is None else chosen)


def _legend_names_paths(study: Study) -> bool:
    colours = _colours(study)
    is_by_label = colours is not None and colours.name == study.result.observations.label
    return is_by_label and len(study.about_result(times.paths)) <= len(GROUP_COLOURS)


def _usual_outlines(study: Study) -> Outline:
    if has_paths(study):
        return "none"
    colours = _colours(study)
    count = len(colours.cat.categories) if colours is not None and has_groups(study) else 0
    return "data" if 0 < count <= MOST_OUTLINED_GROUPS else "none"


def has_groups(study: Study) -> bool:
    colours = _colours(study)
    return colours is not None and colours.dtype == "category"


def _usual_labels(study: Study) -> RowLabels:
    data = study.result.observations
    is_few = len(data.table) <= (MOST_NAMED_GROUPED_ROWS if data.group else MOST_NAMED_ROWS)
    return "all" if data.label and is_few else "none"


def _colours(study: Study) -> pd.Series | None:
    chosen = study.of(Options)
    if not study.result.has_rows:
        return None
    if chosen.by_clusters:
        return clustering.cluster_colours(study, study.t)
    return study.about_result(colouring, study.result.observations.group if chosen.colour is None else chosen.colour)


def picture(study: Study, t: Translator) -> list[Block]:
    """The figure as the options describe it, with supplementary variables and new rows."""
    return _drawn(study, look(_as_shown(study)), t)


def score_picture(study: Study, t: Translator) -> list[Block]:
    return _drawn(study, replace(_plane(study), arrows=0), t)


def biplot_picture(study: Study, t: Translator) -> list[Block]:
    plane = _plane(study)
    return _drawn(study, replace(plane, arrows=plane.arrows or USUAL_ARROWS), t)


def pairs_picture(study: Study, t: Translator) -> list[Block]:
    in_pairs = study.but(depth="", pairs=max(study.of(Options).pairs, USUAL_PAIRS))
    return _drawn(study, replace(look(in_pairs), arrows=0), t) if study.result.has_rows else score_picture(study, t)


def _as_shown(study: Study) -> Study:
    """Only the screen has a 3-D view."""
    return study if study.t.medium == "screen" else study.but(depth="")


def _plane(study: Study) -> Look:
    if not study.result.has_rows:
        raise NotApplicable("A matrix has no rows, so there are no scores to draw.", code="no_rows")
    return look(study.but(depth="", pairs=0))


def _drawn(study: Study, shown: Look, t: Translator) -> list[Block]:
    result, solution = study.result, solutions.shown(study)
    k, paths = solution.needed_for(max(shown.axes) + 1), study.about_result(times.paths) if has_paths(study) else []
    if paths and shown.labels == "none" and study.of(Options).row_labels is None and not _legend_names_paths(study):
        shown = replace(shown, labels=tuple(result.labels[[path[-1] for path in paths]]))
    shapes = colouring(result, study.of(Options).shape, as_numbers=False)
    overlay = Overlay(_colours(study), shapes, supplementary.arrows(study, k), new_rows.scores(study, k), paths)
    blocks = [biplot(result, t, shown, overlay, solution)]
    if (
        result.has_rows
        and (shown.pairs or not shown.arrows)
        and not (shown.unit_variance or solution.rotation)
        and is_flat(result, shown.axes)
    ):
        text = t("The cloud is flat because one component varies far more than another.")
        blocks.append(Text(text, "advice", (Cure(Message("Scale the scores to variance 1"), unit_variance=True),)))
    return blocks


def finding(study: Study, t: Translator) -> list[Block]:
    result, shown = study.result, list(look(_as_shown(study)).axes)
    solution = solutions.shown(study)
    shares, turn = solution.proportion.iloc[shown], solution.rotation
    share = shares.sum()
    if turn and turn.oblique:  # correlated components overlap, so take the variance within their span
        span = np.linalg.qr(turn.matrix.to_numpy()[:, shown])[0]
        share = result.proportion.to_numpy()[: len(span)] @ (span**2).sum(axis=1)
    text = t(
        "{components} together {components:shows|show} {share:.1%} of the variance.",
        components=shares.index.tolist(),
        share=share,
    )
    if result.has_rows:
        return [Text(text, "finding")]
    reason = t("A matrix has no rows, so there are no scores and only the variables are drawn.")
    return [Text(text, "finding"), Text(t.sentences(reason, t.hint("Upload the rows to see them.")), "advice")]


def scores(study: Study, t: Translator, rows: tuple[int, ...] | None = None) -> list[Block]:
    """The table of scores. With `rows`, it has only those rows of the sample, beside their own data."""
    unit, data = study.settings.unit_variance, study.result.observations
    frame = solutions.shown(study).scores(study.k, unit_variance=unit)
    note = _score_scale(study, t)
    spec = format_for(frame.iloc[:1000])
    if rows is None:
        return [Table(t("Scores"), frame, spec, note=note)]
    own = data.table.iloc[study.result.positions[list(rows)]].drop(columns=data.label or [])
    formats = dict.fromkeys(frame.columns, spec)
    return [Table(t("Selected rows"), beside(frame.iloc[list(rows)], own), ".8g", formats, note)]


def _score_scale(study: Study, t: Translator) -> str:
    if study.settings.unit_variance or solutions.shown(study).rotation:
        return t("Each component's scores have variance 1, as in SPSS.")
    return t("The variance of each component's scores is its eigenvalue.")


def row_quality(study: Study, t: Translator) -> list[Block]:
    result, k = study.result, study.k
    return [
        Table(
            t("Row contributions"),
            result.row_contributions(k),
            ".2%",
            note=t("Each row's share of a component's variance."),
        ),
        Table(
            t("Row cos²"),
            result.row_cos2(k),
            note=t("Each component's share of a row's squared distance from the centre."),
        ),
    ]


def groups(study: Study, t: Translator) -> list[Block]:
    column = _grouping(study) or ""
    found = group_centres(study.result, column, study.k)
    solution = solutions.shown(study)
    centres = solution.from_scores(found.centres, unit_variance=study.settings.unit_variance)
    v_tests = solution.from_scores(found.v_tests * study.result.eigenvalues.iloc[: study.k] ** 0.5, unit_variance=True)
    frame = pd.concat([found.sizes.rename(t("Rows")), centres], axis=1).rename_axis(column)
    meaning = t("The mean scores of each group. The groups do not shape the components.")
    scale = t("A v-test beyond ±2 means that the centre differs significantly from zero.")
    return [
        Table(t("Group centres"), frame, format_for(centres), note=meaning),
        Table(t("v-tests of the centres"), v_tests.rename_axis(column), ".2f", note=scale),
    ]


def _grouping(study: Study) -> str | None:
    """The column of text that colours the points, or else the group."""
    if not study.result.has_rows:
        return None
    data, colour = study.result.observations, study.of(Options).colour
    return colour if colour and colour not in data.numeric else data.group


def _columns(study: Study, t: Translator) -> pd.DataFrame:
    frame = solutions.unrotated(study).scores(study.k, unit_variance=study.settings.unit_variance)
    return by_position(frame, study.result.positions)


def _script(study: Study) -> list[str]:
    lines = ["scores = result.scores(k, unit_variance=settings.unit_variance)", "save('scores', scores)"]
    return lines if study.result.has_rows else []


TOPIC = Topic(
    "biplot",
    Message("Biplot"),
    finding,
    (
        Section("biplot", Message("Biplot"), (picture,), applies=has_rows, outputs=REPORTS, level="main"),
        Section("scores", Message("Scores"), (scores,), applies=has_rows),
        Section("quality", Message("Contributions and cos²"), (row_quality,), applies=has_rows),
        Section("groups", Message("Group centres"), (groups,), applies=lambda study: bool(_grouping(study))),
    ),
    options=Options,
    script=_script,
    figures={"scores": score_picture, "biplot": biplot_picture, "pairs": pairs_picture},
    columns=_columns,
)
