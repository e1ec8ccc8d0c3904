"""Rows that stand apart, the variables that make them do so, and the rows that turn the components."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from pca_core import PCAResult
from pca_core.diagnostics.influence import influence, refit_seconds
from pca_core.diagnostics.outliers import Distances, explain_row, outliers
from pca_core.diagnostics.retention import cuts_close_pair
from pca_core.errors import Message
from pca_core.inputs import Positions
from pca_core.series import places, regions
from pca_dashboard.blocks import Block, Figure, SideBySide, Table, Text, format_for, strongest
from pca_dashboard.figures.curves import control_chart
from pca_dashboard.figures.kinds import bars
from pca_dashboard.figures.palette import ALERT, BASIS_COLOURS, GREY
from pca_dashboard.figures.scores import drawn_rows, sample_note
from pca_dashboard.marks import Axis, Chart, Guide, Labels, Mark, Points
from pca_dashboard.project import choice, options
from pca_dashboard.project.rows import Row
from pca_dashboard.study import Progress, Study
from pca_dashboard.topics import curves, times
from pca_dashboard.topics.topic import LongWork, Section, Topic, by_position, has_rows
from pca_dashboard.wording import Translator

USUAL_LEVEL, STRICT_LEVEL = 0.95, 0.99
MOST_BARS, MOST_NAMED, MOST_LISTED = 10, 12, 1000
QUICK_REFIT = 0.04  # seconds
NOTABLE_ANGLE = 10


@options
class Options:
    explained_row: Row | None = choice(None, Message("Row"), names="cells", is_stated=False)


def distances(study: Study) -> Distances:
    return study.about_result(outliers, study.k)


def farthest(found: Distances, most: int) -> Positions:
    """Positions among the rows in use, the farthest beyond a limit first."""
    excess = found.excess.to_numpy()
    rows = strongest(excess, most)
    return np.asarray(rows[np.argsort(-excess[rows], kind="stable")])


def finding(study: Study, t: Translator) -> list[Block]:
    return verdict(distances(study), partial(explain_row, study.result, study.k), t)


def verdict(found: Distances, explain: Callable[[int], pd.DataFrame], t: Translator) -> list[Block]:
    excess, (row,) = found.excess, farthest(found, 1)
    if excess.iloc[row] <= 1:
        return [Text(t("No row lies beyond the 95% limits."), "finding")]
    parts = explain(row)
    values = {"row": excess.index[row], "times": excess.iloc[row]}
    if found.t2.iloc[row] / found.t2_limit >= excess.iloc[row]:
        lead = t(
            "Row {row} stands out most: its T² is {times:,.1f} times the limit, mainly through {names}.",
            names=_main(parts["t2"]),
            **values,
        )
    else:
        lead = t(
            "Row {row} stands out most: its Q is {times:,.1f} times the limit, mainly through {names}.",
            names=_main(parts["q"]),
            **values,
        )
    return [Text(lead, "finding"), Text(tally(found, t))]


def tally(found: Distances, t: Translator) -> str:
    total = len(found.t2)
    return t(
        "Rows beyond a limit: {count:,} of {total:,}. Chance alone would put about {expected:,.0f} there.",
        count=int((found.excess > 1).sum()),
        total=total,
        expected=total * (1 - USUAL_LEVEL ** (1 if found.q is None else 2)),
    )


def picture(study: Study, t: Translator) -> list[Block]:
    found = distances(study)
    title = t("T² by row") if found.q is None else t("T² against Q")
    return [distance_figure(title, found, study.result.positions, t)]


def distance_figure(title: str, found: Distances, positions: Positions, t: Translator) -> Figure:
    """Each point carries its entry in `positions`, which comes back when it is selected."""
    notes = [t("Dashed lines are 95% limits. T² is the distance along the kept components.")]
    if found.q is None or found.q_limit is None:
        points = np.column_stack([positions + 1, found.t2])
        x, y = Axis(t("Row"), ticks="whole"), Axis("T²")
        marks: list[Mark] = [Guide("y", found.t2_limit)]
        rows = drawn_rows(points[:, 1:])
        notes.append(t("Q is undefined, because every component is kept and nothing is left over."))
    else:
        points = np.column_stack([found.t2, found.q])
        x, y = Axis("T²"), Axis("Q")
        marks = [Guide("x", found.t2_limit), Guide("y", found.q_limit)]
        rows = drawn_rows(points)
        notes.append(t("Q is the squared distance from them: a high Q breaks the usual pattern."))
    names, is_beyond = found.t2.index, found.excess.to_numpy() > 1
    within, beyond = rows[~is_beyond[rows]], rows[is_beyond[rows]]
    named = farthest(found, min(MOST_NAMED, int(is_beyond.sum())))
    marks += [
        Points(points[within], GREY, name=t("Within the limits"), hover=names[within], ids=positions[within]),
        Points(
            points[beyond], ALERT, name=t("Beyond a limit"), shape="diamond", hover=names[beyond], ids=positions[beyond]
        ),
        Labels(points[named], names[named].tolist()),
    ]
    if len(named) < is_beyond.sum():
        notes.append(
            t("The {count} most extreme of {total:,} rows are labelled.", count=len(named), total=is_beyond.sum())
        )
    return Figure(title, Chart(marks, x, y), t.sentences(*notes, sample_note(len(rows), len(points), t)))


def is_in_order(study: Study) -> bool:
    """Spectra are taken one after another, so their file's order counts even with no time."""
    return bool(times.time_column(study)) or (curves.is_ordered(study) and not times.is_panel(study))


def over_time(study: Study, t: Translator) -> list[Block]:
    column, strict = times.time_column(study), study.about_result(_strict_distances, study.k)
    order = times.in_order(study.result.column(column)) if column else np.arange(len(strict.t2))
    return [control_charts(distances(study), strict, order, column, t)]


def control_charts(found: Distances, strict: Distances, order: Positions, column: str | None, t: Translator) -> Block:
    """`strict` has the 99% limits, and `column` is what put the rows in their `order`."""
    statistics = [("T²", found.t2, found.t2_limit, strict.t2_limit)]
    notes = [t("T² is the distance along the kept components.")]
    if found.q is not None and found.q_limit is not None and strict.q_limit is not None:
        statistics.append(("Q", found.q, found.q_limit, strict.q_limit))
        notes.append(t("Q is the squared distance from them: a high Q breaks the usual pattern."))
    figures = []
    for (name, values, usual, high), note in zip(statistics, notes, strict=True):
        limits = {t("95% limit"): usual, t("99% limit"): high}
        chart = control_chart(values.iloc[order].rename(name), limits, column or t("Row, in the order of the file"))
        count = t(
            "Beyond the 95% limit: {some:,}; beyond the 99% limit: {few:,}.",
            some=(values > usual).sum(),
            few=(values > high).sum(),
        )
        figures.append(Figure(t("{statistic} in order", statistic=name), chart, t.sentences(note, count)))
    return SideBySide(*figures) if len(figures) == 2 else figures[0]


def _strict_distances(result: PCAResult, k: int) -> Distances:
    return outliers(result, k, level=STRICT_LEVEL)


def flagged(study: Study, t: Translator) -> list[Block]:
    found = distances(study)
    count = int((found.excess > 1).sum())
    frame = distance_frame(found, t).iloc[farthest(found, count)]
    return [Table(t("Rows beyond a limit"), frame, formats=formats(frame), note=limits(found, t))] if count else []


def every_row(study: Study, t: Translator) -> list[Block]:
    found = distances(study)
    frame = distance_frame(found, t)
    return [Table(t("T² and Q of every row"), frame, formats=formats(frame), note=limits(found, t))]


def distance_frame(found: Distances, t: Translator) -> pd.DataFrame:
    columns, codes = {"T²": found.t2.to_numpy()}, (found.t2.to_numpy() > found.t2_limit).astype(int)
    if found.q is not None:
        columns["Q"] = found.q.to_numpy()
        codes += 2 * (columns["Q"] > found.q_limit)
    beyond = pd.Categorical.from_codes(codes, ["", "T²", "Q", "T², Q"])
    return pd.DataFrame(columns | {t("Beyond"): beyond}, found.t2.index)


def formats(frame: pd.DataFrame) -> dict[str, str]:
    return {name: format_for(column.iloc[:MOST_LISTED]) for name, column in frame.select_dtypes("float").items()}


def limits(found: Distances, t: Translator) -> str:
    if found.q is None:
        return t("The 95% limit of T² is {t2:.4g}.", t2=found.t2_limit)
    return t("The 95% limits are {t2:.4g} for T² and {q:.4g} for Q.", t2=found.t2_limit, q=found.q_limit)


def one_row(study: Study, t: Translator, row: int) -> list[Block]:
    """`row` is a position among the rows in use."""
    return explanation(study.result, distances(study), row, explain_row(study.result, study.k, row), t)


def explanation(result: PCAResult, found: Distances, row: int, parts: pd.DataFrame, t: Translator) -> list[Block]:
    """What makes the T² and Q of one row, fitted or new, from its `parts`."""
    label, colour = found.t2.index[row], BASIS_COLOURS[result.basis]
    named = {"T²": parts["t2"]} | ({} if found.q is None else {"Q": parts["q"]})
    shares = {name: part / part.sum() for name, part in named.items() if part.sum() > 0}
    figures: list[Block] = []
    for name, share in shares.items():
        title = t(
            "Row {row}: the parts of its {statistic} of {value:.4g}", row=label, statistic=name, value=named[name].sum()
        )
        if places(result.variables) is None:
            chart = bars(share[share > 0].nlargest(MOST_BARS).to_frame(name), [colour], ".0%")
        else:
            y = Axis(t("Share of {statistic}", statistic=name), ticks="percent", zero_line=True)
            chart = curves.over_variables(share.to_frame(""), y, t, (colour,))
        figures.append(Figure(title, chart))
    value, z = t("Value"), t("z score")
    columns = {value: parts["value"], z: parts["z"]}
    columns |= {t("Share of {statistic}", statistic=name): share for name, share in shares.items()}
    frame = pd.DataFrame(columns).rename(index=result.terms)
    note = t("A share of T² is negative where a variable pulls against the others.")
    table = Table(t("Row {row}, variable by variable", row=label), frame, ".1%", {value: ".6g", z: ".2f"}, note)
    return [*([SideBySide(*figures)] if len(figures) == 2 else figures), table]


def is_quick(study: Study) -> bool:
    """Whether the influence of rows takes about a second at most."""
    return refit_seconds(study.result) < QUICK_REFIT


def angles(study: Study, progress: Progress | None = None) -> pd.DataFrame:
    return study.about_result(influence, study.k, progress=progress)


def influential(study: Study, t: Translator) -> list[Block]:
    result, turns, title = study.result, angles(study)["angle"], t("Angle (degrees)")
    values = {"row": turns.index[0], "angle": turns.iloc[0]}
    if turns.iloc[0] >= NOTABLE_ANGLE:
        turn = t("Leaving out row {row} turns the kept components by {angle:.3g}°.", **values)
        lead = t.sentences(turn, t.hint("Check that the conclusions hold without it."))
    else:
        lead = t(
            "No single row decides the kept components: leaving out row {row} turns them most, by {angle:.2g}°.",
            **values,
        )
    notes = [t("The angle is the most that the kept components turn when the PCA is refitted without the row.")]
    if len(turns) < len(result.values):
        notes.append(
            t(
                "An approximation picked these {count:,} of the {total:,} rows to refit, and may have missed one.",
                count=len(turns),
                total=len(result.values),
            )
        )
    loose = t("The last kept eigenvalue is close to the next, so even an ordinary row can turn the components far.")
    frame, spec = turns.to_frame(title), ".2f" if turns.iloc[0] >= 0.5 else ".2g"
    figure = bars(frame.head(MOST_BARS), [BASIS_COLOURS[result.basis]], spec, title)
    return [
        Text(lead),
        *([Text(loose, "advice")] if cuts_close_pair(result, study.k) else []),
        Figure(t("The most influential rows"), figure, t.sentences(*notes)),
        Table(t("Influence of rows"), frame, spec),
    ]


def _main(parts: pd.Series) -> list[str]:
    """The fewest variables, or regions of a series, that make half of the sum. Up to three are named."""
    largest = parts.sort_values(ascending=False)
    return regions(largest.index[(largest.cumsum() - largest < parts.sum() / 2).cummin()], parts.index)[:3]


def _columns(study: Study, t: Translator) -> pd.DataFrame:
    found = distances(study)
    frame = distance_frame(found, t).drop(columns=t("Beyond"))
    frame[t("Outlier (beyond a 95% limit)")] = np.where(found.excess > 1, t("Yes"), t("No"))
    return by_position(frame, study.result.positions)


def _script(study: Study) -> list[str]:
    distances(study)
    return ["distances = pca.outliers(result, k)", "save('outliers', pd.concat([distances.t2, distances.q], axis=1))"]


INFLUENCE = LongWork("influence", Message("Find the influential rows"), angles, is_quick)
TOPIC = Topic(
    "outliers",
    Message("Outliers"),
    finding,
    (
        Section("distances", Message("T² and Q"), (picture, flagged)),
        Section("order", Message("In order"), (over_time,), applies=is_in_order, level="main"),
        Section("influence", Message("Influence"), (influential,), needs=INFLUENCE),
        Section("all", Message("Every row"), (every_row,), level="appendix"),
    ),
    options=Options,
    applies=has_rows,
    work=INFLUENCE,
    figures={"outliers": picture, "control": over_time, "influence": influential},
    columns=_columns,
    script=_script,
)
