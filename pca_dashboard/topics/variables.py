"""What the components mean: loadings and their relatives, each under its own name."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from pca_core.decomposition import PCAResult
from pca_core.errors import Message
from pca_core.series import places, regions
from pca_dashboard.blocks import (
    Block,
    Figure,
    Lines,
    SideBySide,
    Table,
    Text,
    components_note,
    format_for,
    strongest,
    strongest_note,
)
from pca_dashboard.figures.biplot import Overlay, circle
from pca_dashboard.figures.kinds import heatmap
from pca_dashboard.solution import Solution
from pca_dashboard.study import Study
from pca_dashboard.topics import curves, ratings, supplementary
from pca_dashboard.topics.solution import is_rotated, unrotated
from pca_dashboard.topics.topic import EVERYWHERE, REPORTS, Section, Topic
from pca_dashboard.wording import Translator
from pca_dashboard.wording.stems import without_stems

LOW_COMMUNALITY = 0.5
MOST_REGIONS = 3
SWAMPING_CONTRIBUTION = 0.9
NOTABLE_LOADING, NOTABLE_FRACTION = 0.3, 0.6
MOST_HEATMAP_ROWS, MOST_HEATMAP_COLUMNS = 30, 10


def reading(loadings: pd.Series, t: Translator) -> str:
    """A component in words, from the loadings that are notable both in themselves and beside its largest."""
    notable = loadings[loadings.abs() >= max(NOTABLE_LOADING, NOTABLE_FRACTION * loadings.abs().max())]
    notable = notable.sort_values(key=abs, ascending=False, kind="stable")
    high, low = notable.index[notable > 0].tolist(), notable.index[notable < 0].tolist()
    values = {"name": loadings.name, "high": high, "low": low}
    if places(loadings.index) is not None:
        values |= {side: regions(values[side], loadings.index)[:MOST_REGIONS] for side in ("high", "low")}
    else:
        short = without_stems([*high, *low])
        values |= {"high": short[: len(high)], "low": short[len(high) :]}
    if high and low:
        return t("{name} contrasts {high} with {low}.", **values)
    if len(high) > 1:
        return t("{name} is the overall level of {high}.", **values)
    if high:
        return t("{name} mainly follows {high}.", **values)
    if low:
        return t("{name} rises as {low} {low:falls|fall}.", **values)
    return t("{name} follows no variable closely.", **values)


def readings(result: PCAResult, k: int, t: Translator, solution: Solution | None = None) -> list[str]:
    """Describe each component. Under covariance one variable can make it, however many others correlate with it."""
    solution, count = solution or Solution(result), min(k, MOST_HEATMAP_COLUMNS)
    squares, loadings = solution.vectors.iloc[:, :count] ** 2, solution.loadings
    return [
        t("{name} is almost {variable} alone.", name=name, variable=square.idxmax())
        if square.max() >= SWAMPING_CONTRIBUTION * square.sum()
        else reading(loadings[name], t)
        for name, square in squares.items()
    ]


def swamping(result: PCAResult, t: Translator) -> str:
    """Says so if one variable's variance all but makes PC1."""
    variances = result.spreads**2
    top = int(variances.argmax())
    share = variances[top] / variances.sum()
    if share <= 0.5 or result.eigenvectors.iat[top, 0] ** 2 < SWAMPING_CONTRIBUTION:
        return ""
    return t(
        "{name} holds {share:.1%} of the total variance, so PC1 is almost {name} alone.",
        name=result.variables[top],
        share=share,
    )


def further(sentences: list[str], t: Translator) -> list[Block]:
    """The first reading is the page's finding. A report has all of them in a section of their own."""
    is_shown = sentences[1:] and t.medium == "screen"
    return [Lines(t("What the other components say"), sentences[1:])] if is_shown else []


def meanings(study: Study, t: Translator) -> list[Block]:
    sentences = readings(study.result, study.k, t, unrotated(study))
    return [Lines(t("The meaning of the components"), sentences, components_note(len(sentences), study.k, t))]


def warning(result: PCAResult, k: int, t: Translator) -> list[Block]:
    communalities = result.communalities(k)
    low = communalities[communalities < LOW_COMMUNALITY].sort_values()
    if low.empty:
        return []
    text = t(
        "The kept {k:component holds|components hold} less than half of the variance of {names}.",
        k=k,
        names=[f"{name} ({low[name]:.0%})" if name in low else name for name in regions(low.index, result.variables)],
    )
    hint = t.hint("Keep more components if {count:that variable matters|those variables matter}.", count=len(low))
    return [Text(t.sentences(text, hint), "warning")]


def finding(study: Study, t: Translator) -> list[Block]:
    lead = readings(study.result, 1, t, unrotated(study))[0]
    return [Text(lead, "finding"), *warning(study.result, study.k, t)]


def loading_heatmap(loadings: pd.DataFrame, t: Translator, rows: np.ndarray | None = None) -> Figure:
    """The heatmap of the loadings. If the variables are many, it shows the given `rows` or else the strongest."""
    shown = loadings.iloc[:, :MOST_HEATMAP_COLUMNS]
    shown = shown.iloc[strongest((shown**2).sum(axis=1), MOST_HEATMAP_ROWS) if rows is None else rows]
    notes = [t("A loading is the correlation of a variable with a component.")]
    notes.append(strongest_note(len(shown), len(loadings), t))
    notes.append(components_note(shown.shape[1], loadings.shape[1], t))
    return Figure(t("Loading heatmap"), heatmap(shown), t.sentences(*notes))


def loading_figure(solution: Solution, count: int, t: Translator, *, is_sorted: bool = False) -> Figure:
    """A heatmap or, of ordered variables, a line for each component."""
    kept, note = solution.loadings.iloc[:, :count], t("A loading is the correlation of a variable with a component.")
    is_oblique = bool(solution.rotation and solution.rotation.oblique)
    pattern = t("These are the pattern loadings: each variable's coefficients on the correlated components.")
    if places(kept.index) is not None:
        return curves.component_lines(t("Loadings"), kept, t("Loading"), t, pattern if is_oblique else note)
    figure = loading_heatmap(kept.iloc[ratings.by_main_loading(kept)] if is_sorted else kept, t)
    return replace(figure, note=figure.note.replace(note, pattern)) if is_oblique else figure


def correlation_circle(study: Study, t: Translator) -> list[Block]:
    overlay = Overlay(variables=supplementary.arrows(study, min(2, study.result.rank)))
    return [circle(study.result, t, overlay=overlay, solution=unrotated(study))]


def picture(study: Study, t: Translator) -> list[Block]:
    solution = unrotated(study)
    second: Block
    if curves.is_ordered(study) and study.result.basis == "covariance":  # spectroscopists call these the loadings
        second = curves.component_lines(t("Eigenvectors"), solution.vectors.iloc[:, : study.k], t("Coefficient"), t)
    elif curves.has_curves(study):
        (second,) = curves.as_analysed(study, t)
    else:
        (second,) = correlation_circle(study, t)
    figures = SideBySide(loading_figure(solution, study.k, t), second)
    return [figures, *further(readings(study.result, study.k, t, solution), t)]


def loadings(study: Study, t: Translator) -> list[Block]:
    solution = unrotated(study)
    apa = [] if is_rotated(study) else ratings.sorted_table(t("Loadings, sorted"), solution, study, t)
    note = t("The correlation of each variable with each component; SPSS calls this the component matrix.")
    return [*apa, Table(t("Loadings"), solution.loadings.iloc[:, : study.k], note=note)]


def _kept(frame: pd.DataFrame, study: Study) -> pd.DataFrame:
    return unrotated(study).headed(frame.iloc[:, : study.k])


def eigenvectors(study: Study, t: Translator) -> list[Block]:
    note = t("The coefficients that make each component from the variables. The squares of a column sum to 1.")
    return [
        Table(t("Eigenvectors"), _kept(study.result.eigenvectors, study).rename(index=study.result.terms), note=note)
    ]


def communalities(study: Study, t: Translator) -> list[Block]:
    result, k = study.result, study.k
    frame = pd.concat([result.communalities(k).rename(t("Communality")), _kept(result.cos2, study)], axis=1)
    note = t("The share of each variable's variance that the kept components hold, and each one's part in it (cos²).")
    return [Table(t("Communalities"), frame, note=note)]


def contributions(study: Study, t: Translator) -> list[Block]:
    note = t("Each variable's share of a component: its squared coefficient.")
    return [Table(t("Contributions"), _kept(study.result.eigenvectors, study) ** 2, ".1%", note=note)]


def score_coefficients(study: Study, t: Translator) -> list[Block]:
    frame = _kept(study.result.score_coefficients, study).rename(index=study.result.terms)
    note = t("Each eigenvector divided by the root of its eigenvalue. These give scores of variance 1.")
    return [Table(t("Score coefficients"), frame, format_for(frame), note=note)]


def _script(study: Study) -> Iterator[str]:
    for table in ("loadings", "eigenvectors", "score_coefficients"):
        yield f"save({table!r}, result.{table}.iloc[:, :k])"
    yield "save('communalities', result.communalities(k))"
    if names := study.project.selection.supplementary:
        matrix = "" if study.result.has_rows else ", matrix=data"
        yield f"save('supplementary_variables', pca.supplementary_variables(result, {names!r}, k{matrix}))"


TOPIC = Topic(
    "variables",
    Message("Variables"),
    finding,
    (
        Section("picture", Message("Picture"), (picture,), level="main"),
        Section(
            "loadings", Message("Loadings"), (loadings, supplementary.correlations), outputs=EVERYWHERE, level="main"
        ),
        Section("reading", Message("Interpretation"), (meanings,), outputs=REPORTS, level="main"),
        Section("coefficients", Message("Coefficients"), (eigenvectors, score_coefficients)),
        Section("shares", Message("Communalities"), (communalities, contributions), outputs=EVERYWHERE, level="main"),
    ),
    script=_script,
    figures={"loadings": picture, "circle": correlation_circle},
)
