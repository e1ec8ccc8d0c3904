"""Rows that took no part in a fit, prepared exactly as the fitted rows were."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from pca_core.errors import Caution, InputError, Notice, warn
from pca_core.imputation import Missing, lost_rows
from pca_core.inputs import Data, Floats, Matrix, Observations, Positions
from pca_core.model import Model, as_table
from pca_core.preparation.choices import check_choice
from pca_core.preparation.cleaning import FILL_GAPS, LARGEST_VALUE
from pca_core.preparation.sample import Sample


@dataclass(frozen=True, eq=False)
class Placement:
    """The `values` of the rows that can be placed, and their `positions` in `data`. `notices` name the other rows."""

    data: Observations
    positions: Positions
    values: Floats
    notices: tuple[Notice, ...]

    def for_every_row(self, answers: pd.DataFrame) -> pd.DataFrame:
        """Answers for the placed rows, among blanks for the others."""
        every = answers.set_axis(self.positions).reindex(range(len(self.data.table)))
        return every.set_axis(self.data.labels)


def completed(model: Model, measured: Floats, missing: Missing) -> Floats:
    """Turn transformed rows, with a column for each candidate, into complete values of the model's variables."""
    values = model.of_variables(measured)
    return model.of_variables(model.sample.fill(measured, missing)) if np.isnan(values).any() else values


def place(model: Model, new: Data, missing: Missing | None = None) -> Placement:
    """Columns are matched by name. Gaps are treated as in the fit, unless `missing` says otherwise."""
    check_choice("missing", missing or "drop", Missing)
    missing = (missing or model.preparation.missing) if isinstance(model.source, Sample) else "drop"
    names, whole_rows = model.transformation.names, model.preparation.row_transform is not None
    needed = names if whole_rows else model.variables
    data = _with_fitted_names(model, new, needed)
    read = _numbers(model, data)
    measured = model.transformation.apply(read)
    gaps = np.isnan(measured if whole_rows else model.of_variables(measured))
    lost, lacking, notices = lost_rows(gaps, missing), needed[gaps.any(axis=0)].tolist(), list[Notice]()
    cures = FILL_GAPS if missing == "drop" and isinstance(model.source, Sample) else ()
    if model.transformation.row_transform == "clr" and (read <= 0).any():  # a zero is no gap that could be filled
        lost, cures = lost | (read <= 0).any(axis=1), ()
    if lost.all():
        raise InputError(
            "No new row can get scores, because usable numbers are missing in {names}.",
            code="no_usable_new_rows",
            cures=cures,
            names=lacking,
        )
    if lost.any():
        notices.append(
            Caution(
                "New {rows:row|rows} {rows} {rows:is|are} left out, for lack of usable numbers in {names}.",
                code="new_rows_lost",
                cures=cures,
                rows=data.labels[lost].tolist(),
                names=lacking,
            )
        )
    if (patched := gaps.any(axis=1) & ~lost).any():
        notices.append(
            Caution(
                "Gaps in new {rows:row|rows} {rows} are filled in from the fitted data, so the distances are rough.",
                code="new_rows_filled",
                rows=data.labels[patched].tolist(),
            )
        )
    warn([*data.notices, *notices])
    values = completed(model, measured[~lost] if lost.any() else measured, missing)
    return Placement(data, np.flatnonzero(~lost), values, tuple(notices))


def _with_fitted_names(model: Model, new: Data, needed: pd.Index) -> Observations:
    data = as_table(new, is_rows=True)
    if isinstance(data, Matrix):
        raise InputError("New rows must be a table of observations, not a matrix.", code="new_rows_are_matrix")
    fitted = model.source.data if isinstance(model.source, Sample) else None
    absent = needed.difference(data.table.columns, sort=False).tolist()
    if absent and isinstance(new, np.ndarray | list | tuple):  # an array has no names, so its order must tell
        for names in (fitted.variables if fitted else (), needed):
            if len(names) == data.table.shape[1]:
                return Observations(data.table.set_axis(list(names), axis=1), tuple(names))
    if absent:
        raise InputError(
            "The new rows have no {names:column|columns} called {names}. Give every variable of the analysis, "
            "under the same name.",
            code="new_rows_lack_columns",
            names=absent,
        )
    if data.table.empty:
        raise InputError("The table of new rows is empty. Add at least one row.", code="no_new_rows")
    if fitted and fitted.label in data.table.columns:
        data = replace(data, label=fitted.label)
    if fitted and fitted.time in data.table.columns:
        data = replace(data, time=fitted.time)
    return data


def _numbers(model: Model, data: Observations) -> Floats:
    """A column for each candidate, with NaN where there is no usable number. Words count as on the fitted scale."""
    table = data.table.reindex(columns=model.transformation.names)
    scales = model.data.scales if isinstance(model.data, Observations) else {}
    for name in table.columns.intersection(data.table.columns).difference(data.numeric):
        table[name] = pd.to_numeric(table[name].astype(object).replace(scales.get(name, {})), errors="coerce")
    for name in table.columns.intersection(list(scales.keys() & data.scales.keys())):
        steps = {step: scales[name].get(word, step) for word, step in data.scales[name].items() if step is not None}
        table[name] = table[name].replace(steps)
    values = table.to_numpy(dtype=float, na_value=np.nan)
    return np.where(np.abs(values) <= LARGEST_VALUE, values, np.nan)
