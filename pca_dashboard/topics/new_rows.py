"""A second file of rows, judged by the analysis without shaping it: their scores, distances and predictions."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pca_core import InputError, Matrix, Observations, PCAResult
from pca_core.diagnostics.outliers import Distances
from pca_core.diagnostics.supplementary import NewRows, new_rows
from pca_core.errors import Message
from pca_core.reading.options import Options as Reading
from pca_dashboard.blocks import Block, Table, Text, beside
from pca_dashboard.content import Content, require
from pca_dashboard.examples import glossary
from pca_dashboard.project import Contents, File, Flag, choice, options
from pca_dashboard.study import Study
from pca_dashboard.topics import clustering, discriminant, outliers, ranking, regression, times
from pca_dashboard.topics.solution import shown
from pca_dashboard.topics.topic import EVERYWHERE, Section, Topic, has_rows
from pca_dashboard.wording import LANGUAGES, Translator

READING = Reading(kind="observations")


@options
class Options:
    new_rows: File | None = choice(
        None,
        Message("New rows"),
        Flag("--new-rows", "score these rows and predict for them, without refitting", type=Path, metavar="FILE"),
    )


def has_new_rows(study: Study) -> bool:
    return has_rows(study) and study.of(Options).new_rows is not None


def table_of(file: File, study: Study) -> Observations | Matrix:
    return study.second_table(file, reading_of(file, study))


def reading_of(file: File, study: Study) -> Reading:
    """Codes and limits mean what they do in the fitted file. Its transposing or pivot applies if that fits."""
    own = study.project.reading
    plain = replace(READING, missing_codes=own.missing_codes, below_limit=own.below_limit)
    shaped = replace(plain, transpose=own.transpose, pivot=own.pivot)
    return shaped if shaped == plain or study.about_result(_fits, require(file, study.find), shaped) else plain


def _fits(result: PCAResult, content: Content, reading: Reading) -> bool:
    try:
        rows = content.table(reading)
    except InputError:
        return False
    return isinstance(rows, Observations) and bool(result.variables.isin(rows.table.columns).any())


def placed(study: Study, k: int | None = None) -> NewRows:
    return study.about_result(_placed, _table(study), k or study.k)


def distances(study: Study, level: float = outliers.USUAL_LEVEL) -> Distances:
    return study.about_result(_distances, placed(study), level)


def scores(study: Study, k: int) -> pd.DataFrame | None:
    """The new rows' scores, or None if there are none or they cannot be placed; their section gives the reason."""
    try:
        return placed(study, k).scores if has_new_rows(study) else None
    except InputError:
        return None


def finding(study: Study, t: Translator) -> list[Block]:
    if (distances(study).excess <= 1).all():
        return [Text(t("No new row lies beyond the 95% limits."), "finding")]
    return outliers.verdict(distances(study), placed(study).explain_row, t)


def results(study: Study, t: Translator) -> list[Block]:
    rows, found = placed(study), distances(study)
    predictions, refusals = _predictions(study, t)
    coordinates = shown(study).from_scores(rows.scores, unit_variance=study.settings.unit_variance)
    frame = beside(beside(predictions, outliers.distance_frame(found, t)), coordinates)
    notes = [outliers.limits(found, t), t("These are the limits for rows that took no part in the fit.")]
    if predictions.shape[1] and (found.excess > 1).any():
        notes.append(t("A row beyond a limit is unlike the fitted rows, so its predictions may be far off."))
    return [
        *(Text(t.say(notice), "warning", notice.cures) for notice in rows.notices),
        *(Text(reason, "advice") for reason in refusals),
        _picture(study, t),
        Table(t("New rows"), frame, formats=outliers.formats(frame), note=t.sentences(*notes)),
        *(Text(t.say(notice), "remark") for notice in rows.data.notices),
    ]


def one_row(study: Study, t: Translator, row: int) -> list[Block]:
    return outliers.explanation(study.result, distances(study), row, placed(study).explain_row(row), t)


def farthest_row(study: Study, t: Translator) -> list[Block]:
    if (distances(study).excess <= 1).all():
        return []
    return one_row(study, t, int(distances(study).excess.argmax()))


def _table(study: Study) -> Observations | Matrix:
    return table_of(study.project["new_rows"], study)


def _picture(study: Study, t: Translator) -> Block:
    rows, found = placed(study), distances(study)
    order = np.arange(len(rows.scores))
    if not outliers.is_in_order(study) or len(order) == 1:
        return outliers.distance_figure(t("New rows against their limits"), found, order, t)
    column = times.time_column(study)
    column = column if column in rows.data.table.columns else None
    if column:
        order = times.in_order(rows.data.table[column].iloc[rows.positions])
    return outliers.control_charts(found, distances(study, outliers.STRICT_LEVEL), order, column, t)


def _response(study: Study, rows: Observations) -> pd.Series:
    model = regression.fitted(study)
    return model.predict(rows, original_units=True).rename(study.t("Predicted {name}", name=model.target))


def _group(study: Study, rows: Observations) -> pd.DataFrame:
    model, t = discriminant.fitted(study), study.t
    groups = model.predict(rows).to_frame(t("Predicted {name}", name=model.target))
    return groups.assign(**{t("Probability"): model.predict_proba(rows).max(axis=1).to_numpy()})


def _cluster(study: Study, rows: Observations) -> pd.Series:
    return clustering.clustered(study).predict(rows).rename(study.t("Cluster"))


def _composite(study: Study, rows: Observations) -> pd.Series:
    return ranking.ranked(study).predict(rows).rename(study.t("Score Z"))


# A topic predicts once it has been opened.
PREDICTIONS: dict[Topic, tuple[Message, Callable[[Study, Observations], pd.Series | pd.DataFrame]]] = {
    regression.TOPIC: (Message("Response"), _response),
    discriminant.TOPIC: (Message("Group"), _group),
    clustering.TOPIC: (Message("Cluster"), _cluster),
    ranking.TOPIC: (Message("Composite score"), _composite),
}


def _predictions(study: Study, t: Translator) -> tuple[pd.DataFrame, list[str]]:
    """A column for each prediction, and the reason for each that cannot be made."""
    rows, refusals = placed(study), []
    frame = rows.scores.iloc[:, :0]
    for topic, (_, predict) in PREDICTIONS.items():
        if topic.code in study.of(Contents).opened:
            try:
                frame = beside(frame, pd.DataFrame(predict(study, rows.data)).iloc[rows.positions])
            except InputError as error:
                refusals.append(t.say(error))
    return frame, refusals


def _aliases(result: PCAResult, rows: Observations) -> dict[str, str]:
    """An example's variables change their names with the language, and the file may use those of either."""
    data, aliases = result.observations, dict[str, str]()
    lacking = {*data.variables, data.label, data.time}.difference(rows.table.columns, [None])
    for language in LANGUAGES.keys() - {"en"} if lacking else ():
        for english, other in glossary(language).items():
            aliases |= {given: wanted for given, wanted in ((english, other), (other, english)) if wanted in lacking}
    return aliases


def _placed(result: PCAResult, rows: Observations, k: int) -> NewRows:
    aliases = _aliases(result, rows)
    return new_rows(result, rows.table.rename(columns=aliases) if aliases else rows, k)


def _distances(result: PCAResult, rows: NewRows, level: float) -> Distances:
    return rows.distances(level=level)


def _summary(study: Study) -> dict[str, Any]:
    found, predictions = distances(study), _predictions(study, study.t)[0]
    summary = {
        "rows": found.t2.index.tolist(),
        "scores": placed(study).scores.to_numpy().tolist(),
        "t2": found.t2.tolist(),
        "t2_limit": found.t2_limit,
        "q": None if found.q is None else found.q.tolist(),
        "q_limit": found.q_limit,
        "predictions": predictions.astype(object).where(predictions.notna(), None).to_dict("list"),
    }
    return {"new_rows": summary}


def _script(study: Study) -> Iterator[str]:
    placed(study)
    aliases = study.about_result(_aliases, _table(study))
    if aliases:
        yield f"new_rows = new_rows.table.rename(columns={aliases!r})"
    yield "placed = pca.new_rows(result, new_rows, k)"
    scale = " / result.eigenvalues.iloc[:k] ** 0.5" if study.settings.unit_variance else ""
    yield f"save('new_scores', placed.scores{scale})"
    yield "save('new_distances', pd.concat([placed.distances().t2, placed.distances().q], axis=1))"
    for topic, (_, predict) in PREDICTIONS.items():
        with suppress(InputError):
            if topic.is_reported(study):
                predict(study, placed(study).data)
                units = ", original_units=True" if topic is regression.TOPIC else ""
                yield f"save('new_{topic.code}', {topic.code}.predict(new_rows{units}))"


TOPIC = Topic(
    "new_rows",
    Message("New rows"),
    finding,
    (Section("new", Message("New rows"), (results, farthest_row), applies=has_rows, outputs=EVERYWHERE, level="main"),),
    options=Options,
    applies=has_new_rows,
    summary=_summary,
    script=_script,
    figures={"new-rows": results},
)
