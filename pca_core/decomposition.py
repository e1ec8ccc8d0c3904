"""`fit`, and the result that it returns."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Unpack

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pca_core import eigen
from pca_core.errors import Cure, InputError, Message, Notice, warn
from pca_core.imputation import Missing
from pca_core.inputs import Basis, Data, Floats, Matrix, Observations, Positions, as_pandas
from pca_core.lazy import cached_property
from pca_core.model import Model, as_table, learn
from pca_core.moments import Moments
from pca_core.placement import place
from pca_core.preparation.choices import FitOptions, Preparation, check_choice, with_options
from pca_core.preparation.sample import Sample
from pca_core.progress import Progress
from pca_core.row_blocks import each_block, map_blocks
from pca_core.summary import Summary

USUAL_THRESHOLD = 0.85
LONG_TABLE, KEPT_SHARE = 20_000, 0.25  # scores are kept from so many rows, up to this share of the table's size


def fit(
    data: Data, basis: Basis | None = None, *, progress: Progress | None = None, **options: Unpack[FitOptions]
) -> "PCAResult":
    """Find the principal components of a table of observations, or of a known `Matrix`.

    Whatever is left out is named in the result's `notices`, and in a `PCAWarning`.

    Parameters
    ----------
    data : data frame, array, path, open file, Observations, Matrix or result
        In a data frame of any library, every number column is a variable. An earlier result or an `Analysis` stands
        for its data and its choices, which the other arguments override.
    basis : {"correlation", "covariance"}, default "correlation"
        The matrix that is decomposed. Correlation is the same as standardizing first.
    ddof : {1, 0}, default 1
        Variances have the divisor n - ddof. A matrix is taken as it stands.
    variables : list of str, optional
        The columns to analyse.
    label, group, time : str, optional
        Columns that name the rows, sort them into groups and date them.
    missing : {"drop", "mean", "iterative"}, default "drop"
        Leave out the rows with missing cells, or fill in the cells.
    log : list of str, optional
        Variables to analyse as ln(x), or as ln(1 + x) if they hold zeros.
    log_all : {"ln", "log2", "log10"}, optional
        One logarithm for every variable.
    rows, row_transform : {"sum", "clr", "snv"}, optional
        Two names for one option: scale each row to the same total, take its centred log-ratios, or standardize it.
    reverse : list of str, optional
        Variables to negate, such as reversed items and indicators for which smaller is better.
    top : int, optional
        Keep only this many variables, those with the largest variance.
    pareto : bool, default False
        Under covariance, divide each variable by the root of its standard deviation.
    progress : callable, optional
        It is given the share of an iterative imputation that is done, and may raise to cancel it.

    Returns
    -------
    PCAResult

    Examples
    --------
    >>> result = pca.fit("data/wine.csv")
    >>> result.eigenvalues.head(3).round(3).tolist()
    [4.706, 2.497, 1.446]
    >>> result.scores(2).shape
    (178, 2)
    """
    if isinstance(data, PCAResult | Analysed):
        earlier = as_result(data)
        model, basis = earlier._model, basis or earlier.basis
        preparation, ddof = with_options(model.preparation, options), options.get("ddof", model.ddof)
        if (preparation, ddof) != (model.preparation, model.ddof):
            model = learn(model.data, preparation, ddof, progress)
        elif basis == earlier.basis:
            return earlier
    else:
        model = learn(as_table(data), with_options(Preparation(), options), options.get("ddof", 1), progress)
    result = result_of(model, basis or "correlation")
    warn(model.scaling_notices(result.basis))
    return result


class Analysed(ABC):
    """Whatever holds a result and a number of components, and so can be given to a function in their place."""

    @property
    @abstractmethod
    def result(self) -> "PCAResult": ...

    @property
    @abstractmethod
    def k(self) -> int: ...


def as_result(data: Data) -> "PCAResult":
    """Plain data gets the correlation analysis."""
    if isinstance(data, PCAResult):
        return data
    return data.result if isinstance(data, Analysed) else fit(data)


def with_count(data: Data, k: int | None) -> tuple["PCAResult", int]:
    """The result, and the number of components to use: `k`, or that of an `Analysis`, or enough for 85%."""
    result = as_result(data)
    if k is None:
        return result, data.k if isinstance(data, Analysed) else result.components_for()
    return result, result.checked(k)


def result_of(model: Model, basis: Basis) -> "PCAResult":
    check_choice("basis", basis, Basis)
    return PCAResult(basis, model, model.correlation_solution if basis == "correlation" else model.covariance_solution)


@lru_cache(64)
def _component_names(count: int) -> pd.Index:
    return pd.Index([f"PC{number}" for number in range(1, count + 1)], dtype="str")


def keep(k: int) -> Cure:
    return Cure(Message("Keep {k} {k:component|components}", k=k), k=k)


@dataclass(frozen=True, eq=False, repr=False)
class PCAResult(Summary):
    """The r components with a positive eigenvalue, largest first. Tables have variables in rows; shares run 0 to 1.

    Names that start with an underscore are for the core's own modules.
    """

    basis: Basis
    _model: Model
    _solution: eigen.Solution

    @property
    def variables(self) -> pd.Index:
        return self._model.variables

    @property
    def n(self) -> int | None:
        """The number of rows used; None for a matrix that came without it."""
        return self._model.n

    @property
    def rank(self) -> int:
        return len(self._solution.eigenvalues)

    @property
    def ddof(self) -> int:
        """Variances have the divisor n - ddof."""
        return self._model.ddof

    @property
    def notices(self) -> tuple[Notice, ...]:
        """What was done to the data, and what was left out."""
        return self._model.notices + self._model.scaling_notices(self.basis)

    @property
    def has_rows(self) -> bool:
        return isinstance(self._model.source, Sample)

    @property
    def data(self) -> Observations | Matrix:
        """The whole table with the chosen roles, or the whole matrix."""
        return self.observations if self.has_rows else self._model.data

    @property
    def observations(self) -> Observations:
        """The same as `data`, but a matrix is refused, as it is by all that needs rows."""
        return self._model.sample.data

    @property
    def labels(self) -> pd.Index:
        """What each row in use is called."""
        return self._model.sample.labels

    @property
    def positions(self) -> Positions:
        """Where each row in use stands in the table, from 0."""
        return self._model.sample.positions

    @property
    def values(self) -> Floats:
        """The n x p numbers that are analysed: transformed and filled in, but not yet centred or scaled."""
        return self._model.values

    @property
    def measured(self) -> Floats:
        """The same as `values`, with NaN where a cell was filled in."""
        return self._model.measured

    def column(self, name: str) -> pd.Series:
        """Any column of the table as it was read, for the rows in use."""
        self.observations.require([name])
        return self.observations.table[name].iloc[self.positions].set_axis(self.labels)

    @cached_property
    def terms(self) -> dict[str, str]:
        """How each variable enters the analysis, as in {"Price": "ln(Price)"}."""
        return {name: self._model.transformation.term(name) for name in self.variables.tolist()}

    @cached_property
    def components(self) -> pd.Index:
        return _component_names(self.rank).view()

    @property
    def eigenvalues(self) -> pd.Series:
        return pd.Series(self._solution.eigenvalues, self.components, name="eigenvalue")

    @property
    def proportion(self) -> pd.Series:
        values = self._solution.eigenvalues
        return pd.Series(values / values.sum(), self.components, name="proportion")

    @property
    def cumulative(self) -> pd.Series:
        running = self._solution.eigenvalues.cumsum()
        return pd.Series(running / running[-1], self.components, name="cumulative")

    @property
    def eigenvectors(self) -> pd.DataFrame:
        """Unit vectors: the coefficients of the centred (covariance) or standardized (correlation) variables."""
        return self._eigenvectors.copy(deep=False)

    @cached_property
    def _eigenvectors(self) -> pd.DataFrame:
        return pd.DataFrame(self._solution.eigenvectors, self.variables, self.components, copy=False)

    @property
    def loadings(self) -> pd.DataFrame:
        """The correlation of each variable with each component."""
        return self._loadings.copy(deep=False)

    @cached_property
    def _loadings(self) -> pd.DataFrame:
        """These can be as large as the table. pandas copies them only for a caller who edits them."""
        return pd.DataFrame(self._solution.loadings, self.variables, self.components, copy=False)

    @property
    def score_coefficients(self) -> pd.DataFrame:
        """Eigenvectors over the root of their eigenvalue, which give scores of variance 1."""
        return self.eigenvectors / np.sqrt(self._solution.eigenvalues)

    @property
    def contributions(self) -> pd.DataFrame:
        """Each variable's share of a component; columns sum to 1."""
        return pd.DataFrame(self._solution.eigenvectors**2, self.variables, self.components, copy=False)

    @property
    def cos2(self) -> pd.DataFrame:
        """Each component's share of a variable; rows sum to 1."""
        return pd.DataFrame(self._solution.loadings**2, self.variables, self.components, copy=False)

    @property
    def means(self) -> pd.Series:
        return pd.Series(np.add(*self._model.origin), self.variables, name="mean")

    @property
    def deviations(self) -> pd.Series | None:
        """The standard deviations; None for a correlation matrix that came without them."""
        model = self._model
        return pd.Series(model.deviations, self.variables, name="deviation") if model.has_deviations else None

    @property
    def spreads(self) -> Floats:
        """The standard deviation of each variable as it is analysed: all 1 under correlation."""
        return self._model.spreads(self.basis)

    @property
    def correlation(self) -> pd.DataFrame:
        return self.correlation_among(slice(None))

    def correlation_among(self, positions: slice | Positions) -> pd.DataFrame:
        """A part of `correlation`, for data so wide that the whole is too large."""
        names = self.variables[positions]
        return pd.DataFrame(self._model.correlation(positions), names, names, copy=False)

    @property
    def covariance(self) -> pd.DataFrame:
        """The matrix that the covariance analysis decomposes, and so after any Pareto scaling."""
        spreads = self._model.spreads("covariance")
        return self.correlation * np.outer(spreads, spreads)

    @property
    def ties(self) -> list[list[str]]:
        """Runs of components with equal eigenvalues, whose eigenvectors are therefore not unique."""
        return [self.components[run].tolist() for run in eigen.tied_runs(self._solution.eigenvalues)]

    @property
    def dependent(self) -> list[str]:
        """The variables that take part in an exact linear relation, which is what makes R singular."""
        spanned = (self._model.correlation_solution.eigenvectors**2).sum(axis=1)
        return list(self.variables[spanned < 1 - 1e-11])

    def checked(self, k: int | None) -> int:
        """Check that `k` components exist, and return k. None stands for all of them."""
        if k is not None and not (isinstance(k, int | np.integer) and 1 <= k <= self.rank):
            raise InputError(
                "The number of components is {k}; it must be a whole number from 1 to {rank}.",
                code="bad_k",
                cures=[keep(self.rank)],
                k=k,
                rank=self.rank,
            )
        return self.rank if k is None else int(k)

    def components_for(self, threshold: float = USUAL_THRESHOLD) -> int:
        """The fewest components whose cumulative proportion reaches the threshold."""
        if not 0 < threshold <= 1:
            raise InputError(
                "The threshold is {value}; it must be above 0 and at most 1.", code="bad_threshold", value=threshold
            )
        running = self._solution.eigenvalues.cumsum()
        return self.rank if threshold == 1 else int(np.searchsorted(running / running[-1], threshold - eigen.TIE)) + 1

    def communalities(self, k: int | None = None) -> pd.Series:
        """The share of each variable's variance that the first k components hold."""
        squares = self._solution.loadings[:, : self.checked(k)] ** 2
        return pd.Series(np.minimum(squares.sum(axis=1), 1), self.variables, name="communality")

    def standardized_coefficients(self, k: int | None = None) -> Floats:
        """p x k weights from standardized rows to scores of variance 1. Under covariance, u loses digits here."""
        root = self._model.correlation_solution
        return root.loadings @ (self._solution.mixing[:, : self.checked(k)] / root.eigenvalues[:, None])

    def scores(self, k: int | None = None, *, unit_variance: bool = False) -> pd.DataFrame:
        """The scores, n x k, by row label. Their variances are the eigenvalues, or 1 as in SPSS."""
        values, k, kept = self.values, self.checked(k), self._model.kept_scores
        solution, scores = kept.get(self.basis, (None, None))
        if solution is not self._solution or scores is None or scores.shape[1] < k:
            weights = self.standardized_coefficients(k) / self._model.deviations[:, None] * self._roots(k)
            scores = pd.DataFrame(self._weighted(values, weights), self.labels, self.components[:k], copy=False)
            if scores.size <= KEPT_SHARE * values.size and len(scores) >= LONG_TABLE:
                kept[self.basis] = self._solution, scores
        return scores.iloc[:, :k] / self._roots(k) if unit_variance else scores.iloc[:, :k]

    def transform(
        self, new: Data, k: int | None = None, *, unit_variance: bool = False, missing: Missing | None = None
    ) -> pd.DataFrame:
        """Give new rows their scores.

        Parameters
        ----------
        new : data frame, array, path, open file or Observations
            Columns are matched by name, or by their order in an array. They are prepared as the fitted rows were.
        k : int, optional
            The number of components; all by default.
        unit_variance : bool, default False
            Scale the scores as `scores` does.
        missing : {"drop", "mean", "iterative"}, optional
            What to do about gaps in the new rows; by default, as in the fit.

        Returns
        -------
        DataFrame
            A row for each new row. One that cannot be placed is blank, and is named in a warning.
            If none can be placed, that is an error.

        Examples
        --------
        >>> wine = pd.read_csv("data/wine.csv")
        >>> pca.fit(wine[:170]).transform(wine[170:], 2).shape
        (8, 2)
        """
        placed, k = place(self._model, new, missing), self.checked(k)
        scores = self.project(placed.values, k) / (self._roots(k) if unit_variance else 1)
        return placed.for_every_row(pd.DataFrame(scores, columns=self.components[:k], copy=False))

    def inverse_transform(self, scores: pd.DataFrame | ArrayLike, *, unit_variance: bool = False) -> pd.DataFrame:
        """Find the rows that have these scores, and zero on every other component.

        Parameters
        ----------
        scores : data frame or array
            Columns called PC1, PC2, ... are matched by name. Any others stand for the first components.
        unit_variance : bool, default False
            Whether the scores were scaled to variance 1.

        Returns
        -------
        DataFrame
            The variables in their original units. Scores do not hold a row's own total, mean or standard deviation,
            so after a row transformation the rows have the mean total, or stay CLR or SNV values.

        Examples
        --------
        >>> result = pca.fit("data/wine.csv", log=["Proline"])
        >>> result.inverse_transform(result.scores())["Proline"].head(2).round(6).tolist()
        [1065.0, 1050.0]
        """
        frame = as_pandas(scores)
        frame = pd.DataFrame(np.atleast_2d(scores)) if frame is None else frame
        axes = self.components.get_indexer(frame.columns)
        axes = axes if (axes >= 0).all() else np.arange(self.checked(frame.shape[1]))
        unit_scores = frame.to_numpy(dtype=float) / (1 if unit_variance else self._roots()[axes])
        values = unit_scores @ self._solution.loadings[:, axes].T * self._model.deviations + self.means.to_numpy()
        return pd.DataFrame(self._model.transformation.invert(values, self.variables), frame.index, self.variables)

    def project(self, values: Floats, k: int | None = None) -> Floats:
        """Scores of other rows that are already in the form of `values`."""
        return self._weighted(values, self._weights(k) * self._roots(k))

    def analysed(self, values: Floats) -> Floats:
        """Rows in the form of `values`, as this basis sees them: centred, and scaled to the `spreads`."""
        centred = self._model.centre(values)
        centred *= self.spreads / self._model.deviations
        return centred

    def row_contributions(self, k: int | None = None) -> pd.DataFrame:
        """Each row's share of a component; columns sum to 1."""
        return self.scores(k, unit_variance=True) ** 2 / (len(self.values) - self.ddof)

    def row_cos2(self, k: int | None = None) -> pd.DataFrame:
        """Each component's share of a row's squared distance from the centre; NaN for a row at the centre."""

        def squared_distances(rows: slice) -> Floats:
            part = self.analysed(self.values[rows])
            return np.asarray(np.einsum("ij,ij->i", part, part))

        distances = np.concatenate(list(map_blocks(squared_distances, self.values.shape)))
        shares = self.scores(k).to_numpy() ** 2
        shares /= np.where(distances > 0, distances, np.nan)[:, None]
        return pd.DataFrame(shares, self.labels, self.components[: shares.shape[1]], copy=False)

    def flipped(self, components: Iterable[str]) -> "PCAResult":
        """The same result with the named components pointing the other way."""
        signs = np.where(self.components.isin(list(components)), -1, 1)
        if signs.min() > 0:
            return self
        values, *matrices = self._solution
        return replace(self, _solution=eigen.Solution(values, *(matrix * signs for matrix in matrices)))

    def _refit(self, rows: Positions | Moments) -> "PCAResult":
        """See `Model.refit`. With variables that became constant, there may be fewer components, or even none."""
        return result_of(self._model.refit(rows), self.basis)

    def _roots(self, k: int | None = None) -> Floats:
        return np.sqrt(self._solution.eigenvalues[: self.checked(k)])

    def _weights(self, k: int | None = None) -> Floats:
        """The weights that give centred rows scores of variance 1, even rows outside the span of the fitted ones."""
        k, deviations = self.checked(k), self._model.deviations
        if self.basis == "covariance" and self.rank < len(self.variables):
            return self._solution.eigenvectors[:, :k] / self._roots(k) * (self.spreads / deviations)[:, None]
        return self.standardized_coefficients(k) / deviations[:, None]

    def _weighted(self, values: Floats, weights: Floats) -> Floats:
        shift, offset = self._model.origin
        scores = np.empty((weights.shape[1], len(values)))  # pandas and most callers work component by component
        centre = (offset @ weights)[:, None]

        def score(rows: slice) -> None:
            np.subtract(weights.T @ (values[rows] - shift).T, centre, out=scores[:, rows])

        each_block(score, values.shape)
        return scores.T

    def _summary(self) -> tuple[str, pd.DataFrame]:
        rows = f"{self.n:,} rows, " if self.n else ""
        heading = f"PCA of the {self.basis} matrix: {rows}{len(self.variables):,} variables"
        table = pd.concat([self.eigenvalues, self.proportion, self.cumulative], axis=1)
        return "\n".join([heading, *map(str, self.notices)]), table
