"""Variables, groups and rows that are placed among the components without having shaped them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from pca_core.decomposition import PCAResult, as_names
from pca_core.diagnostics.outliers import Distances, new_distances
from pca_core.errors import Caution, InputError, Notice
from pca_core.feasibility import check_possible, correlation_of
from pca_core.imputation import Missing, learn_imputer, lost_rows
from pca_core.inputs import Data, Floats, Matrix, as_input, as_text
from pca_core.moments import EPSILON
from pca_core.preparation import Preparation, prepare_matrix


@dataclass(frozen=True, eq=False)
class GroupCentres:
    """Groups by components. A v-test is a centre in standard errors of as many rows drawn at random."""

    sizes: pd.Series
    centres: pd.DataFrame
    v_tests: pd.DataFrame


@dataclass(frozen=True, eq=False)
class NewRows:
    """The rows that could be placed; `notices` name the others."""

    result: PCAResult = field(repr=False)
    values: Floats = field(repr=False)
    scores: pd.DataFrame
    notices: tuple[Notice, ...]

    def distances(self, *, level: float = 0.95) -> Distances:
        """T² and Q on the components of `scores`, with the limits for new rows."""
        return new_distances(self.result, self.values, self.scores.index, self.scores.shape[1], level)


def supplementary_variables(
    result: PCAResult, names: Sequence[str], k: int | None = None, *, matrix: Matrix | None = None
) -> pd.DataFrame:
    """The correlations of other columns of the table with k components, each over the rows where it has a value.

    NaN for a column that does not vary. A result from a matrix needs the whole `matrix`, with those variables in it.
    """
    names, k = as_names(names) or (), result.checked(k)
    if matrix is not None:
        whole = prepare_matrix(matrix, Preparation(variables=(*result.variables, *names)))
        check_possible(whole)
        links = correlation_of(whole)[whole.values.index.get_indexer(names), : len(result.variables)]
        correlations = links @ result.standardized_coefficients(k)
    else:
        result.sample.data.require(names)
        if text := [name for name in names if name not in result.sample.data.numeric]:
            raise InputError("{names} {names:holds|hold} text, not numbers. Choose other variables.", names=text)
        scores = result.scores(k, unit_variance=True).to_numpy()
        columns = (result.sample.column(name).to_numpy(dtype=float, na_value=np.nan) for name in names)
        correlations = np.reshape([_correlations(column, scores) for column in columns], (-1, k))
    return pd.DataFrame(np.clip(correlations, -1, 1), list(names), result.components[:k])


def group_centres(result: PCAResult, column: str, k: int | None = None) -> GroupCentres:
    """The mean scores of the rows that share a value of `column`. Rows where it is blank are in no group."""
    scores = result.scores(k)
    groups = scores.groupby(as_text(result.sample.column(column)).array)
    n, sizes, centres = len(scores), groups.size().rename("size"), groups.mean()
    errors = np.sqrt((n - sizes) / (n * sizes)).where(sizes < n)
    return GroupCentres(sizes, centres, (centres / scores.std()).div(errors, axis=0))


def new_rows(result: PCAResult, data: Data, k: int | None = None, *, missing: Missing = "drop") -> NewRows:
    """Project other rows, with the fitted means, deviations and logarithms. Columns are matched by name.

    A row with gaps is left out, or filled in from the fitted rows if `missing` is "mean" or "iterative".
    """
    sample, data, k = result.sample, as_input(data), result.checked(k)
    if isinstance(data, Matrix):
        raise InputError("New rows must be a table of observations, not a matrix.")
    if absent := result.variables.difference(data.table.columns, sort=False).tolist():
        raise InputError(
            "The new rows have no {names:column|columns} called {names}. Give every variable of the analysis, "
            "under the same name.",
            names=absent,
        )
    if data.table.empty:
        raise InputError("The table of new rows is empty. Add at least one row.")
    if sample.data.label in data.table.columns:
        data = replace(data, label=sample.data.label)
    table = data.table[result.variables]
    text = result.variables.difference(data.numeric)
    values = sample.values_of(table.assign(**{name: pd.to_numeric(table[name], errors="coerce") for name in text}))
    values, labels, notices = _complete(result, np.where(np.isfinite(values), values, np.nan), data.labels, missing)
    return NewRows(result, values, pd.DataFrame(result.project(values, k), labels, result.components[:k]), notices)


def _complete(
    result: PCAResult, values: Floats, labels: pd.Index, missing: Missing
) -> tuple[Floats, pd.Index, tuple[Notice, ...]]:
    gaps = np.isnan(values)
    lost = lost_rows(gaps, missing)
    names, notices = result.variables[gaps.any(axis=0)].tolist(), list[Notice]()
    if lost.all():
        raise InputError(
            "No new row can be placed, for lack of usable numbers in {names}. Fill them in, or choose on the Data page "
            "how missing cells are filled.",
            names=names,
        )
    if lost.any():
        notices.append(
            Caution(
                "New {rows:row|rows} {rows} {rows:is|are} left out, for lack of usable numbers in {names}.",
                rows=labels[lost].tolist(),
                names=names,
            )
        )
        values, labels = values[~lost], labels[~lost]
    if (patched := gaps[~lost].any(axis=1)).any():
        values = learn_imputer(result.sample.measured, missing).fill(values)
        notices.append(
            Caution(
                "Gaps in new {rows:row|rows} {rows} are filled in from the fitted data, so the distances are rough.",
                rows=labels[patched].tolist(),
            )
        )
    return values, labels, tuple(notices)


def _correlations(column: Floats, scores: Floats) -> Floats:
    known = np.isfinite(column)
    if not known.all():
        column, scores = column[known], scores[known]
    if len(column) < 3 or np.ptp(column) <= 4 * EPSILON * np.abs(column).max():
        return np.full(scores.shape[1], np.nan)
    column, scores = column - column[0], scores - scores.mean(axis=0)
    column -= column.mean()
    lengths = np.linalg.norm(column) * np.linalg.norm(scores, axis=0)
    return np.asarray(column @ scores / np.where(lengths > 0, lengths, np.nan))
