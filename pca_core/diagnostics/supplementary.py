"""Variables, groups and rows that are placed among the components without having shaped them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from pca_core.decomposition import PCAResult, as_result
from pca_core.diagnostics.outliers import Distances, contributions, new_distances
from pca_core.errors import Notice
from pca_core.feasibility import check_possible, correlation_of
from pca_core.imputation import Missing
from pca_core.inputs import Data, Floats, Matrix, Observations, Positions, as_text
from pca_core.moments import EPSILON
from pca_core.placement import place
from pca_core.preparation.choices import as_names, require_numbers
from pca_core.preparation.cleaning import prepare_column, prepare_matrix
from pca_core.summary import Summary


@dataclass(frozen=True, eq=False, repr=False)
class GroupCentres(Summary):
    """Groups by components. A v-test is a centre divided by its standard error in a random group of that size."""

    sizes: pd.Series
    centres: pd.DataFrame
    v_tests: pd.DataFrame

    def _summary(self) -> tuple[str, pd.DataFrame]:
        return "Mean scores of the groups", pd.concat([self.sizes, self.centres], axis=1)


@dataclass(frozen=True, eq=False, repr=False)
class NewRows(Summary):
    """The rows that could be placed, with their `positions` in the new table, `data`. `notices` name the others."""

    result: PCAResult
    values: Floats
    scores: pd.DataFrame
    notices: tuple[Notice, ...]
    data: Observations
    positions: Positions

    def distances(self, *, level: float = 0.95) -> Distances:
        """T² and Q on the components of `scores`, with the limits for new rows."""
        return new_distances(self.result, self.values, self.scores.index, self.scores.shape[1], level)

    def explain_row(self, row: int) -> pd.DataFrame:
        """Each variable's part of T² and Q, as `pca.explain_row` gives it, for the row at a position in `scores`."""
        in_span = self.result.rank == len(self.result.variables)
        return contributions(self.result, self.values, self.scores.shape[1], row, in_span=in_span)

    def _summary(self) -> tuple[str, pd.DataFrame]:
        return "\n".join(["Scores of the new rows", *map(str, self.notices)]), self.scores


def supplementary_variables(
    data: Data, names: Sequence[str], k: int | None = None, *, matrix: Matrix | None = None
) -> pd.DataFrame:
    """Correlate other columns of the table with the components, each over the rows where it has a value.

    Parameters
    ----------
    data : data or result
        Anything that `fit` takes.
    names : list of str
        They are logged and reversed as the preparation says.
    k : int, optional
        The number of components; all by default.
    matrix : Matrix, optional
        For a result from a matrix that lacks these variables, a larger one that holds them.

    Returns
    -------
    DataFrame
        Columns by components. NaN for a column that does not vary.

    Examples
    --------
    >>> result = pca.fit("data/wine.csv", variables=["Alcohol", "Colour", "Hue"])
    >>> pca.supplementary_variables(result, ["Proline"], 2).shape
    (1, 2)
    """
    result = as_result(data)
    model, names, k = result._model, as_names(names), result.checked(k)
    source = matrix or model.data
    if isinstance(source, Matrix):
        whole = prepare_matrix(source, replace(model.preparation, variables=(*result.variables, *names))).source
        assert isinstance(whole, Matrix)
        check_possible(whole)
        links = correlation_of(whole)[whole.values.index.get_indexer(names), : len(result.variables)]
        correlations = np.clip(links @ result.standardized_coefficients(k), -1, 1)
    else:
        source.require(names)
        require_numbers(source, names)
        scores = result.scores(k, unit_variance=True).to_numpy()
        columns = (prepare_column(model.sample, model.preparation, name, source.variables)[0] for name in names)
        correlations = np.reshape([correlations_with(column, scores) for column in columns], (-1, k))
    return pd.DataFrame(correlations, list(names), result.components[:k])


def group_centres(data: Data, column: str, k: int | None = None) -> GroupCentres:
    """Find the mean scores of the rows that share a value of a column.

    Parameters
    ----------
    data : data or result
        Anything that `fit` takes.
    column : str
        Rows where it is blank are in no group.
    k : int, optional
        The number of components; all by default.

    Returns
    -------
    GroupCentres

    Examples
    --------
    >>> pca.group_centres("data/wine.csv", "Cultivar", 2).sizes.tolist()
    [59, 71, 48]
    """
    result = as_result(data)
    scores = result.scores(k)
    groups = scores.groupby(as_text(result.column(column)).array)
    n, sizes, centres = len(scores), groups.size().rename("size"), groups.mean()
    errors = np.sqrt((n - sizes) / (n * sizes)).where(sizes < n)
    deviations = result._roots(k) * np.sqrt((n - result.ddof) / (n - 1))
    return GroupCentres(sizes, centres, (centres / deviations).div(errors, axis=0))


def new_rows(result: Data, data: Data, k: int | None = None, *, missing: Missing | None = None) -> NewRows:
    """Place other rows among the components, to see their scores and whether they resemble the fitted rows.

    Parameters
    ----------
    result : data or result
        Anything that `fit` takes.
    data : data frame, array, path, open file or Observations
        The new rows. Columns are matched by name, and prepared as the fitted rows were.
    k : int, optional
        The number of components; all by default.
    missing : {"drop", "mean", "iterative"}, optional
        A row with gaps is left out, or filled in from the fitted rows. By default, as in the fit.

    Returns
    -------
    NewRows

    Examples
    --------
    >>> wine = pd.read_csv("data/wine.csv")
    >>> new = pca.new_rows(wine[:170], wine[170:], 3)
    >>> len(new.distances().q), len(new.explain_row(0))
    (8, 13)
    """
    result = as_result(result)
    placed, k = place(result._model, data, missing), result.checked(k)
    labels = placed.data.labels[placed.positions]
    scores = pd.DataFrame(result.project(placed.values, k), labels, result.components[:k])
    return NewRows(result, placed.values, scores, placed.notices, placed.data, placed.positions)


def correlations_with(column: Floats, scores: Floats) -> Floats:
    """A column's correlations with the components, over the rows where it has a value."""
    known = np.isfinite(column)
    if not known.all():
        column, scores = column[known], scores[known]
    if len(column) < 3 or np.ptp(column) <= 4 * EPSILON * np.abs(column).max():
        return np.full(scores.shape[1], np.nan)
    column, scores = (column - column[0]) / np.ptp(column), scores - scores.mean(axis=0)
    column -= column.mean()
    lengths = np.linalg.norm(column) * np.linalg.norm(scores, axis=0)
    return np.asarray(np.clip(column @ scores / np.where(lengths > 0, lengths, np.nan), -1, 1))
