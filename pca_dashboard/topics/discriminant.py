"""Known groups told apart by the scores: their regions, the accuracy, and each row's prediction."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pca_core import PCAResult
from pca_core.applications.discriminant import Discriminant, discriminate
from pca_core.errors import Cure, InputError, Message, NotApplicable
from pca_core.inputs import Floats, as_text
from pca_dashboard.blocks import Block, Figure, SideBySide, Table, Text, beside
from pca_dashboard.figures.biplot import no_plane, titled
from pca_dashboard.figures.groups import as_groups, split
from pca_dashboard.figures.palette import ALERT, GREY, group_colour
from pca_dashboard.figures.scores import MOST_GROUPS, Rows, drawn_rows, score_plot
from pca_dashboard.marks import Area, Axis, Points
from pca_dashboard.project import Flag, choice, options
from pca_dashboard.solution import Solution
from pca_dashboard.study import Study
from pca_dashboard.topics import validation
from pca_dashboard.topics.topic import EVERYWHERE, Section, Topic, by_position, script_lines
from pca_dashboard.wording import Translator

WORTH_A_CHANGE = 0.03


MOST_CODES = 10


@options
class Options:
    known_groups: str | None = choice(
        None,
        Message("Column of groups"),
        Flag("--discriminate", "linear discriminant analysis of this column", metavar="GROUPS"),
        names="columns",
    )


def group_columns(result: PCAResult) -> tuple[str, ...]:
    """The chosen group, then text, then numbers that look like codes: a few whole values, each repeated."""
    data = result.observations
    numeric = set(data.numeric)
    text = [name for name in data.table.columns.tolist() if name not in numeric]
    some_rows = data.table.iloc[:: 1 + len(data.table) // 1000]
    values = np.sort(some_rows[list(data.numeric)].to_numpy(float, na_value=np.nan), axis=0)
    distinct = 1 + (values[1:] > values[:-1]).sum(axis=0)
    is_code = (distinct > 1) & (distinct <= min(MOST_CODES, len(values) / 3)) & ~(values > np.floor(values)).any(axis=0)
    codes = [name for name, yes in zip(data.numeric, is_code, strict=True) if yes]
    return tuple(name for name in dict.fromkeys([data.group, *text, *codes]) if name and name != data.label)


def known_groups(study: Study) -> str:
    for name in filter(None, [study.of(Options).known_groups, *study.about_result(group_columns)]):
        return name
    raise NotApplicable("No column names a group for each row. Add one to the file, or look for clusters instead.")


def fitted(study: Study) -> Discriminant:
    return study.fitted_model(discriminate, groups=known_groups(study))


VALIDATION = validation.long_work("discriminant", fitted, Options)


def finding(study: Study, t: Translator) -> list[Block]:
    """The share is cross-validated unless that is put off or impossible, and `accuracy` then gives the reason."""
    model, other = fitted(study), fitted(study.other)
    try:
        guess = model.accuracies.iat[0, 0] if VALIDATION.is_due(study) else None
    except InputError:
        guess = None
    share, other_share = (_fitted_share(each) if guess is None else each.accuracy for each in (model, other))
    facts = {"k": model.k, "name": model.target, "share": share}
    if guess is None:
        lead = t(
            "On the training data, {k} {k:component gives|components give} the right {name} for {share:.1%} of rows.",
            **facts,
        )
        context = ""
    else:
        lead = t(
            "In cross-validation, {k} {k:component gives|components give} the right {name} for {share:.1%} of the "
            "rows.",
            **facts,
        )
        context = t("Always guessing the largest group would give {share:.1%}.", share=guess)
    line = t(
        "With the matrix set to {basis}, {k} {k:component|components} would give {share:.1%}.",
        basis=t.basis(other.result.basis),
        k=other.k,
        share=other_share,
    )
    notes = t.sentences(context, line, validation.blank_rows(model, t))
    return [Text(lead, "finding"), Text(notes), *([validation.untested(t)] if guess is None else _advice(model, t))]


def regions(study: Study, t: Translator) -> list[Block]:
    model = fitted(study)
    if model.result.rank < 2:
        return [no_plane(t)]
    scores, codes = titled(model.scores, Solution(model.result), (0, 1)), model.observed.cat.codes.to_numpy()
    known = as_groups(study.result.observations.table[model.target]).iloc[model.result.positions]
    unknown = scores[codes < 0]
    chart, cloud_note = score_plot(Rows(scores[codes >= 0], known), t)
    colours = {codes[codes >= 0][group.members[0]]: group_colour(group.style) for group in split(known, MOST_GROUPS)[0]}
    marks = [*_region_areas(model, np.abs(scores.to_numpy()).max(), colours), *chart.marks]
    if len(unknown):
        unknown = unknown.iloc[drawn_rows(unknown.to_numpy())]
        marks.append(
            Points(unknown.to_numpy(), ALERT, name=t("Group unknown"), shape="square", hollow=True, hover=unknown.index)
        )
    note = t("A row is assigned to the group in whose region it lies.")
    if model.k > 2:
        note = t("The regions are those of PC1 and PC2 alone. The predictions use all {k} kept components.", k=model.k)
    return [Figure(t("Regions on the score plane"), replace(chart, marks=marks), t.sentences(note, cloud_note))]


def accuracy(study: Study, t: Translator) -> list[Block]:
    model, title = fitted(study), t("Cross-validated accuracy")
    try:
        counts = model.confusion.set_axis(_names(model)).set_axis(_names(model), axis=1)
    except InputError as error:
        return [Text(t.say(error), "advice")]
    right = pd.Series(np.diag(counts) / counts.sum(axis=1), name=t("Correct"))
    confusion = Table(
        t("Confusion matrix"),
        beside(counts, right.to_frame()).rename_axis(model.target),
        ".1%",
        note=t("Rows are the true groups, and columns are the groups predicted in cross-validation."),
    )
    note = t.sentences(validation.method(model, t), t("With 0 components the largest group is predicted."))
    y = Axis(t("Accuracy"), low=0, high=1.04, ticks="percent", grid=True)
    return [
        SideBySide(validation.curve(title, model.accuracies, model.k, y, t), confusion),
        validation.table(title, model.accuracies, ".1%", note, t),
    ]


def predictions(study: Study, t: Translator) -> list[Block]:
    model = fitted(study)
    names, posteriors = pd.Index(_names(model)), model.posteriors.to_numpy()
    columns = {
        t("Observed"): pd.Categorical.from_codes(model.observed.cat.codes, names),
        t("Predicted"): pd.Categorical.from_codes(posteriors.argmax(axis=1), names),
        t("Probability"): posteriors.max(axis=1),
    }
    frame, blank = pd.DataFrame(columns, model.scores.index), model.observed.isna().to_numpy()
    note = t("From the rule fitted to all these rows, so it looks better than it does in cross-validation.")
    tables: list[Block] = [Table(t("Rows with a known group"), frame[~blank], ".1%", note=note)]
    if blank.any():
        tables.insert(0, Table(t("Predictions for blank groups"), frame[blank].iloc[:, 1:], ".1%"))
    return tables


def _names(model: Discriminant) -> list[str]:
    return list(as_text(model.groups.to_series()))


def _fitted_share(model: Discriminant) -> float:
    return float((model.posteriors.to_numpy().argmax(axis=1) == model.observed.cat.codes).sum() / len(model.known))


def _advice(model: Discriminant, t: Translator) -> list[Block]:
    accuracies = model.accuracies[model.result.basis]
    if model.accuracy <= accuracies[0]:
        return [Text(t("These components predict new rows no better than guessing the largest group."), "warning")]
    if accuracies.max() < model.accuracy + WORTH_A_CHANGE:
        return []
    best = int(accuracies.idxmax())
    text = t(
        "Accuracy is highest with {k} {k:component|components} ({share:.1%}).",
        k=best,
        share=accuracies.max(),
    )
    return [Text(text, "advice", (Cure(Message("Keep {k}", k=best), k=best),))]


def _region_areas(model: Discriminant, reach: float, colours: dict[int, str]) -> list[Area]:
    """Each region is a square far larger than the view, less whatever another group wins."""
    slopes, constants = model.rule.functions(min(model.k, 2))
    slopes, areas = np.pad(slopes, ((0, 2 - len(slopes)), (0, 0))).T, []
    for group in range(len(constants)):
        corners = 20 * reach * np.array([[-1.0, -1], [1, -1], [1, 1], [-1, 1]])
        for rival in range(len(constants)):
            corners = _clipped(corners, corners @ (slopes[group] - slopes[rival]) + constants[group] - constants[rival])
        if len(corners):
            areas.append(Area(corners, colours.get(group, GREY), backdrop=True))
    return areas


def _clipped(corners: Floats, margins: Floats) -> Floats:
    """The part of a convex polygon where a linear function, given at its corners, is not negative."""
    kept = []
    for corner, following, here, there in zip(
        corners, np.roll(corners, -1, 0), margins, np.roll(margins, -1), strict=True
    ):
        if here >= 0:
            kept.append(corner)
        if (here >= 0) != (there >= 0):
            kept.append(corner + (following - corner) * here / (here - there))
    return np.array(kept).reshape(-1, 2)


def _method(study: Study, t: Translator) -> str:
    model = fitted(study)
    return t(
        "The groups of {name} were told apart by linear discriminant analysis of the scores on {k} "
        "{k:component|components}, with priors equal to the groups' shares.",
        name=model.target,
        k=model.k,
    )


def _columns(study: Study, t: Translator) -> pd.DataFrame:
    model = fitted(study)
    posteriors = model.posteriors.to_numpy()
    predicted = pd.Categorical.from_codes(posteriors.argmax(axis=1), _names(model))
    columns = {t("Predicted {name}", name=model.target): predicted, t("Probability"): posteriors.max(axis=1)}
    return by_position(pd.DataFrame(columns), model.positions)


def _summary(study: Study) -> dict[str, Any]:
    model = fitted(study)
    placed = {"rows": model.predicted.index.tolist(), "predicted": model.predicted.tolist()}
    return {"discriminant": {"k": model.k, "cross_validated_accuracy": model.accuracy, **placed}}


def _script(study: Study) -> list[str]:
    parts = ("accuracy", "confusion", "predicted")
    return script_lines("discriminant", "discriminate", fitted(study), parts, groups=known_groups(study))


TOPIC = Topic(
    "discriminant",
    Message("Discriminant analysis"),
    finding,
    (
        Section("regions", Message("Regions"), (regions,), outputs=EVERYWHERE, level="main"),
        Section(
            "accuracy", Message("Accuracy"), (accuracy,), applies=VALIDATION.is_due, outputs=EVERYWHERE, level="main"
        ),
        Section("predictions", Message("Predictions"), (predictions,), outputs=EVERYWHERE),
    ),
    options=Options,
    on_request=(),
    work=VALIDATION,
    summary=_summary,
    script=_script,
    figures={"regions": regions, "accuracy": accuracy},
    method=_method,
    columns=_columns,
)
