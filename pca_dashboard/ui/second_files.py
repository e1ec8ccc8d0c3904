"""A second file joins the project on screen: as annotations of its rows, or as new rows for its model."""

from contextlib import suppress
from dataclasses import dataclass

from pca_core import InputError, Observations
from pca_core.errors import Message
from pca_core.inputs import is_among
from pca_dashboard.project import Contents, File, Project
from pca_dashboard.study import Study
from pca_dashboard.topics import associations, new_rows

MOST_ANNOTATING_NUMBERS, FEWEST_ROWS = 50, 3
FAR_WIDER = 10


@dataclass(frozen=True)
class Use:
    """The `project` with the file in it. One that `is_likely` is taken at once, and another is offered."""

    project: Project
    action: Message
    news: Message
    is_likely: bool


def with_annotations(study: Study, file: File) -> Study:
    """Join a file as annotations, or raise an `InputError` if it does not describe these rows."""
    opened = dict.fromkeys([*study.of(Contents).opened, associations.TOPIC.code])
    project = study.stored.but(annotations=file, opened=list(opened))
    return Study(project, study.t, study.find, insisted=frozenset(["annotations"]))


def use_for(file: File, alone: Observations | None, study: Study, is_model: bool) -> Use | None:
    """`alone` is the file as a table of its own, if it can be read as one. A saved project `is_model`."""
    with suppress(InputError):
        if use := _as_new_rows(file, alone, study, is_model):
            return use
    with suppress(InputError):
        return _as_annotations(file, alone, study)
    return None


def _as_new_rows(file: File, alone: Observations | None, study: Study, is_model: bool) -> Use | None:
    """A revised file is told by its rows, most of which are known."""
    fitted, rows = study.result.observations, alone or new_rows.table_of(file, study)
    if not isinstance(rows, Observations) or not study.result.variables.isin(rows.table.columns).all():
        return None
    is_named = bool(fitted.label or fitted.time) and bool(rows.label or rows.time)
    is_known = is_named and is_among(rows.labels, fitted.labels).mean() > 0.5
    is_small = 2 * len(rows.table) <= len(fitted.table)
    if is_known and not is_small:
        return None
    return Use(
        study.stored.but(new_rows=file),
        Message("Place its rows in the model of {data} instead", data=study.title),
        Message("{name} is taken as new rows for the model of {data}.", name=file.name, data=study.title),
        alone is None or len(rows.table) < FEWEST_ROWS or (is_model and (is_named or is_small)),
    )


def _as_annotations(file: File, alone: Observations | None, study: Study) -> Use | None:
    numbers, known = alone.variables if alone else (), study.data.variables
    if len(numbers) > MOST_ANNOTATING_NUMBERS or not set(numbers).isdisjoint(known):
        return None
    before, joined = study.result.observations.table, with_annotations(study, file)
    assert isinstance(joined.data, Observations)
    added = joined.data.table.drop(columns=before.columns)
    if added.notna().any(axis=1).mean() <= 0.5:
        return None
    return Use(
        joined.stored,
        Message("Join it to {data} as annotations instead", data=study.title),
        Message(
            "{name} describes the rows of {data}, so it is joined by label: {columns}.",
            name=file.name,
            data=study.title,
            columns=added.columns.tolist(),
        ),
        len(numbers) < 2 or FAR_WIDER * len(numbers) <= len(known),
    )
