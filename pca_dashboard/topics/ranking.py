"""The composite score: its formula, the ranks, each indicator's weight, and how firm the ranks are."""

from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from pca_core import Analysis
from pca_core.applications.ranking import Ranking, composite_ranking
from pca_core.diagnostics.grouping import sorting_order
from pca_core.errors import Cure, InputError, Message
from pca_dashboard.blocks import (
    Block,
    Figure,
    Lines,
    SideBySide,
    Table,
    Text,
    components_note,
    format_for,
    linear_combination,
    strongest,
    strongest_note,
    terms_left_out,
)
from pca_dashboard.examples import EXAMPLES, example_names
from pca_dashboard.figures.kinds import bars
from pca_dashboard.figures.palette import BASIS_COLOURS, GREY, group_colour
from pca_dashboard.marks import Axis, Chart, Line, Points, segments
from pca_dashboard.project import Flag, choice, options
from pca_dashboard.solution import Solution
from pca_dashboard.study import Study
from pca_dashboard.topics import times, trends
from pca_dashboard.topics.components import MOST_EQUATIONS, terms_note
from pca_dashboard.topics.solution import named
from pca_dashboard.topics.topic import EVERYWHERE, Section, Topic, by_position, has_rows, script_lines
from pca_dashboard.wording import Translator

MOST_BARS, END_BARS = 50, 15
MOST_RANGES = MOST_WEIGHTS = 31  # China's provinces, the commonest thing to rank


@options
class Options:
    rank_rotated: bool = choice(
        False,
        Message("Build the score from varimax components"),
        Flag("--rank-rotated", "build the composite score from varimax components"),
    )
    traced: tuple[str, ...] = choice((), Message("Lines in colour"), names="cells", is_stated=False)


def ranked(study: Study) -> Ranking:
    return study.about_analysis(_ranked, study.of(Options).rank_rotated and study.k > 1)


def _ranked(analysis: Analysis, rotated: bool) -> Ranking:
    return composite_ranking(analysis, rotated=rotated)


def _solution(study: Study) -> Solution:
    return named(Solution(ranked(study).result, ranked(study).rotation), study)


def finding(study: Study, t: Translator) -> list[Block]:
    ranking = ranked(study)
    score = t(
        "The composite score is Z = {formula}, from {k} {k:component that holds|components that hold} {share:.1%} of "
        "the variance.",
        formula=linear_combination(ranking.shares, most=6),
        k=ranking.k,
        share=ranking.shares.sum(),
    )
    other = _other_basis(ranking, t)
    if ranking.result.has_rows:
        lead = [Text(_headline(study, t), "finding"), Text(t.sentences(score, other))]
    else:
        reason = t.sentences(
            t("A matrix gives only the formula and the weights."), t.hint("To rank the rows, upload them.")
        )
        lead = [Text(score, "finding"), Text(t.sentences(other, reason))]
    return [*_directions(study, t), *lead, *_cautions(ranking, t)]


def over_time(study: Study, t: Translator) -> list[Block]:
    return trends.over_time(ranked(study), study.of(Options).traced, t)


def ranks(study: Study, t: Translator) -> list[Block]:
    ranking, score = ranked(study), t("Score Z")
    frame = _solution(study).scores(min(ranking.k, MOST_EQUATIONS))
    frame.insert(0, score, ranking.table["score"].to_numpy())
    for name, places in list(_places(study, t).items())[::-1]:
        frame.insert(0, name, places.array)
    frame, spec = frame.iloc[_best_first(ranking)], format_for(frame[score].iloc[:1000])
    shown, note = frame[[score]], t("A score of 0 is the average.")
    if len(frame) > MOST_BARS:
        shown = shown.iloc[np.r_[:END_BARS, -END_BARS:0]]
        ends = t("The first and the last {count} of {total:,} rows are shown.", count=END_BARS, total=len(frame))
        note = t.sentences(note, ends)
    picture = bars(shown, [BASIS_COLOURS[ranking.result.basis]], spec, score)
    return [
        SideBySide(
            Figure(t("Composite scores"), picture, note),
            Table(t("Ranked table"), frame, spec, note=t("Equal scores share a rank.")),
        )
    ]


def formula(study: Study, t: Translator) -> list[Block]:
    ranking = ranked(study)
    result, terms = ranking.result, list(ranking.result.terms.values())
    vectors = ranking.rotation.score_coefficients if ranking.rotation else result.eigenvectors.iloc[:, : ranking.k]
    vectors = _solution(study).headed(vectors).set_axis(terms)
    lines = [
        *(f"{name} = {linear_combination(vectors[name])}" for name in vectors.columns[:MOST_EQUATIONS]),
        f"Z = {linear_combination(ranking.shares)}",
        f"Z = {linear_combination(ranking.weights.set_axis(terms))}",
    ]
    notes = [
        terms_note(result, t),
        t(
            "Each component is weighted by its share of the total variance. Some books divide Z by the sum of these "
            "shares, {share:.3f}, which changes no rank.",
            share=ranking.shares.sum(),
        ),
    ]
    if ranking.rotation:
        notes.insert(1, t("RC1, RC2 and so on are the varimax scores, which have variance 1."))
    notes += [components_note(MOST_EQUATIONS, ranking.k, t), terms_left_out(len(vectors), t)]
    table = Table(t("Coefficients in the formula"), vectors, format_for(vectors))
    return [Lines(t("The formula"), lines, t.sentences(*notes), equations=True), table]


def weights(study: Study, t: Translator) -> list[Block]:
    ranking, weight = ranked(study), t("Effective weight")
    names, spec = ranking.result.variables, format_for(ranking.weights)
    frame = pd.DataFrame(
        {
            t("Better when"): np.where(names.isin(ranking.smaller_is_better), t("smaller"), t("larger")),
            weight: ranking.weights,
            t("Agrees"): np.where(names.isin(ranking.contradicting), t("No, it contradicts"), t("Yes")),
        }
    )
    share, reason = t("Share of the weights"), t("Each share is a weight divided by the sum of all weights.")
    try:
        frame.insert(2, share, ranking.weight_shares)
    except InputError as error:
        reason = t.say(error)
    shown = frame[[weight]].iloc[strongest(ranking.weights.abs(), MOST_WEIGHTS)]
    note = t("The weight that each indicator ends up with in Z. Below zero, doing better on it lowers the score.")
    note = t.sentences(note, strongest_note(len(shown), len(frame), t))
    picture = bars(shown, [BASIS_COLOURS[ranking.result.basis]], spec, weight)
    table = Table(t("Indicators and weights"), frame, spec, {share: ".1%"}, reason)
    return [SideBySide(Figure(t("Effective weights"), picture, note), table)]


def stability(study: Study, t: Translator) -> list[Block]:
    ranking = ranked(study)
    names = {
        "rank": t("Rank"),
        "best": t("Best rank"),
        "worst": t("Worst rank"),
        "pc1_alone": t("PC1 alone"),
        "equal_weights": t("Equal weights"),
    }
    changed = {t.say(change): places.to_numpy() for change, places in ranking.alternatives.items()}
    frame = ranking.stability.assign(**changed).iloc[_best_first(ranking)]
    spans = frame["worst"] - frame["best"]
    text = t(
        "Across other ways of making the score, a typical rank ranges over {typical:,.0f} {typical:place|places}. "
        "The widest range is that of {name}, from {best:,} to {worst:,}.",
        typical=round(spans.median()),
        name=_called(frame.index[[spans.argmax()]], t),
        **frame[["best", "worst"]].iloc[spans.argmax()],
    )
    figure, frame = _ranges(frame, BASIS_COLOURS[ranking.result.basis], t), frame.rename(columns=names)
    others = [*changed, *([t("PC1 alone")] if ranking.k > 2 else []), t("Equal weights")]  # or it would stand twice
    moves = (np.abs(frame[name].to_numpy() - frame[t("Rank")].to_numpy()) for name in others)
    summary = pd.DataFrame([(move.mean(), move.max()) for move in moves], others, [t("Mean move"), t("Largest move")])
    note = t("Moves are counted in ranks. “Equal weights” is the plain sum of the standardized indicators.")
    return [
        Text(text if spans.any() else t("No rank moves under any of the other choices.")),
        SideBySide(figure, Table(t("How far each change moves the ranks"), summary, ".1f", note=note)),
        Table(t("Ranks under each choice"), frame),
    ]


def _best_first(ranking: Ranking) -> np.ndarray:
    """Rows of equal rank go by their label, so that the order of the file plays no part."""
    return sorting_order(ranking.table["rank"].to_numpy(), ranking.table.index)


def _places(study: Study, t: Translator) -> dict[str, pd.Series]:
    table, time = ranked(study).table, study.result.observations.time
    within = {t("Rank within each {time}", time=time): table["rank_in_time"]} if times.is_panel(study) else {}
    return {t("Rank"): table["rank"], **within}


def _headline(study: Study, t: Translator) -> str:
    with suppress(InputError):  # its own section says why there is no table by time
        if times.is_panel(study):
            return trends.headline(ranked(study), t)
    return _ends(ranked(study), t)


def unset_directions(study: Study) -> list[str]:
    """Only of an example do we know which indicators are better when smaller."""
    source = study.project.source
    known = EXAMPLES[source].smaller_is_better if isinstance(source, str) and source in EXAMPLES else ()
    names = (example_names(source, study.t.language).get(name, name) for name in known)
    return [name for name in names if name in study.result.variables and name not in study.project["reverse"]]


def _directions(study: Study, t: Translator) -> list[Block]:
    names, reverse = unset_directions(study), study.project["reverse"]
    if not names:
        return []
    text = t(
        "{names} {names:is|are} better when smaller, but {names:counts|count} here as better when larger.", names=names
    )
    return [Text(text, "warning", (Cure(Message("Set the directions"), reverse=(*reverse, *names)),))]


def _called(labels: pd.Index, t: Translator) -> list[str]:
    """Names for a sentence, where a bare row number would read as a rank."""
    if labels.dtype.kind in "iu":
        return [t("row {row:,}", row=row) for row in labels.sort_values()]
    return sorted(map(str, labels))


def _holders(ranking: Ranking, rank: int, t: Translator) -> list[str]:
    return _called(ranking.table.index[ranking.table["rank"] == rank], t)


def _ends(ranking: Ranking, t: Translator) -> str:
    return t(
        "Of {n:,} rows, {first} {first:ranks|rank} first and {last} last.",
        n=ranking.result.n,
        first=_holders(ranking, 1, t),
        last=_holders(ranking, ranking.table["rank"].max(), t),
    )


def _other_basis(ranking: Ranking, t: Translator) -> str:
    try:
        other = ranking.other
    except InputError:  # a correlation matrix without its standard deviations
        return ""
    basis = other.result.basis
    if not other.result.has_rows:
        influence = (other.weights * other.result.spreads).abs()
        return t(
            "With the matrix set to {basis}, the score would be Z = {formula}, led by {name}.",
            basis=t.basis(basis),
            formula=linear_combination(other.shares, most=6),
            name=influence.idxmax(),
        )
    return t(
        "With the matrix set to {basis}, first place is held by {first}, and ranks move by {move:,.1f} places "
        "on average.",
        basis=t.basis(basis),
        first=_holders(other, 1, t),
        move=np.abs(other.table["rank"].to_numpy() - ranking.table["rank"].to_numpy()).mean(),
    )


def _cautions(ranking: Ranking, t: Translator) -> list[Block]:
    blocks: list[Block] = []
    contradicting, negated = ranking.contradicting, set(ranking.smaller_is_better)
    larger = [name for name in contradicting if name not in negated]
    smaller = [name for name in contradicting if name in negated]
    said = []
    if larger:
        said.append(t("Larger values of {names} count as better, yet lower the score.", names=larger))
    if smaller:
        said.append(t("Smaller values of {names} count as better, yet lower the score.", names=smaller))
    if said:
        hint = t.hint("Check which indicators are better when smaller, or try another number of components.")
        blocks.append(Text(t.sentences(*said, hint), "warning"))
    if weak := ranking.weakly_oriented:
        text = t(
            "The {weak:sign|signs} of {weak} {weak:is|are} uncertain: the indicators pull almost equally both "
            "ways, so the opposite sign is as reasonable.",
            weak=weak,
        )
        blocks.append(Text(text, "advice"))
    return blocks


def _ranges(every: pd.DataFrame, colour: str, t: Translator) -> Figure:
    frame = every.iloc[:MOST_RANGES]
    at = {column: np.column_stack([frame[column], np.arange(len(frame))]) for column in frame}
    marks = (
        Line(segments(at["best"], at["worst"]), colour, width=4, opacity=0.3),
        Points(at["pc1_alone"], group_colour(1), name=t("PC1 alone"), shape="diamond", hollow=True, hover=frame.index),
        Points(at["equal_weights"], GREY, name=t("Equal weights"), shape="cross", hover=frame.index),
        Points(at["rank"], colour, name=t("Rank"), hover=frame.index),
    )
    notes = [t("Each band runs from a row's best rank to its worst, not counting PC1 alone and equal weights.")]
    if len(frame) < len(every):
        notes.append(t("The first {count:,} of {total:,} rows are shown.", count=len(frame), total=len(every)))
    chart = Chart(marks, Axis(t("Rank"), ticks="whole", grid=True), Axis(names=frame.index.tolist()))
    return Figure(t("Range of each rank"), chart, t.sentences(*notes))


def _method(study: Study, t: Translator) -> str:
    if ranked(study).rotation:
        return t("The composite score adds up the varimax scores of variance 1, each weighted by its rotated share.")
    return t("The composite score adds up the kept components, each weighted by its share of the total variance.")


def _columns(study: Study, t: Translator) -> pd.DataFrame:
    ranking = ranked(study)
    frame = pd.DataFrame({t("Score Z"): ranking.table["score"], **_places(study, t)})
    return by_position(frame, ranking.result.positions)


def _summary(study: Study) -> dict[str, Any]:
    ranking = ranked(study)
    rows = {"rows": ranking.table.index.tolist(), **ranking.table.to_dict("list")} if has_rows(study) else {}
    return {"ranking": {"weights": ranking.weights.to_dict(), **rows}}


def _script(study: Study) -> list[str]:
    ranking = ranked(study)
    lines = script_lines("ranking", "composite_ranking", ranking, ("weights", "table"), rotated=bool(ranking.rotation))
    with suppress(InputError):
        ranking.by_time()
        lines.append("save('ranking_by_time', ranking.by_time())")
    return lines


TOPIC = Topic(
    "ranking",
    Message("Ranking"),
    finding,
    (
        Section("time", Message("Over time"), (over_time,), applies=times.is_panel, outputs=EVERYWHERE, level="main"),
        Section("ranks", Message("Ranks"), (ranks,), applies=has_rows, outputs=EVERYWHERE, level="main"),
        Section("formula", Message("Formula"), (formula,), outputs=EVERYWHERE, level="main"),
        Section("weights", Message("Weights"), (weights,), outputs=EVERYWHERE, level="main"),
        Section("sensitivity", Message("Sensitivity"), (stability,), applies=has_rows, outputs=EVERYWHERE),
    ),
    options=Options,
    on_request=(Flag("--rank", "rank the rows by their composite score"),),
    summary=_summary,
    script=_script,
    figures={"trend": over_time, "ranking": ranks, "ranking-weights": weights, "rank-ranges": stability},
    method=_method,
    columns=_columns,
)
