"""Principal component regression, with ordinary least squares and its variance inflation for comparison."""

from typing import Unpack

import numpy as np
import pandas as pd

from pca_core.analysis import Settings, as_analysis
from pca_core.applications.training import (
    VALIDATION_ROWS,
    Folds,
    Predictor,
    Target,
    Training,
    Validation,
    by_count,
    column_name,
    train,
    without,
)
from pca_core.decomposition import PCAResult, result_of
from pca_core.errors import InputError, NotApplicable
from pca_core.imputation import Missing
from pca_core.inputs import Basis, Data, Floats
from pca_core.lazy import cached_property
from pca_core.moments import accumulate
from pca_core.placement import place
from pca_core.preparation.choices import FitOptions
from pca_core.preparation.cleaning import prepare_column
from pca_core.preparation.transformation import Transformation
from pca_core.progress import Progress
from pca_core.row_blocks import map_blocks


def regress(
    data: Data,
    basis: Basis | None = None,
    *,
    response: str,
    k: int | None = None,
    folds: int = 10,
    seed: int = 0,
    validation_rows: int | None = VALIDATION_ROWS,
    progress: Progress | None = None,
    **options: Unpack[FitOptions],
) -> "Regression":
    """Fit a response by least squares on the first k components of the other variables.

    Parameters
    ----------
    data : data or result
        Anything that `fit` takes.
    basis : {"correlation", "covariance"}, optional
        By default, that of a result, or correlation.
    response : str
        The column to predict. Rows where it is blank take no part, and get a fitted value.
    k : int, optional
        The number of components. By default, as an `Analysis` decides it, or enough for 85%.
    folds, seed : int, default 10 and 0
        Those of the cross-validation, which runs when first asked for.
    validation_rows : int or None, default 20,000
        With more rows, cross-validation uses a seeded sample of this size.
    progress : callable, optional
        As for `fit`.
    **options
        Those of `fit`.

    Returns
    -------
    Regression

    Examples
    --------
    >>> longley = pd.read_csv("data/longley.csv")
    >>> model = pca.regress(longley[:14], response="Employed", k=3)
    >>> len(model.coefficients), len(model.predict(longley[14:]))
    (6, 2)
    """
    whole, name = as_analysis(data, basis, k, **options), column_name(response)
    analysis, choice = without(whole, name).run(progress), whole.settings.preparation
    if analysis.result.column(name).dtype.kind not in "fiu":
        raise InputError("{name} holds text, not numbers. Choose another response.", code="not_numbers", name=name)
    usual = (*whole.data.variables, *(choice.variables or ()))
    values, transformation = prepare_column(analysis.result._model.sample, choice, name, usual)
    training = train(analysis, Target(name, values), Folds(folds, seed, validation_rows), progress)
    if accumulate(values[training.target.known, None]).constant[0]:
        raise InputError(
            "{name} is constant, so there is nothing to predict. Choose another response.",
            code="constant_response",
            name=name,
        )
    return Regression(training, training.kept(k), transformation)


class Regression(Predictor):
    """A logged variable stays logged: `response` is then "ln(name)", and `terms` names the predictors likewise."""

    def __init__(self, training: Training, k: int, transformation: Transformation) -> None:
        super().__init__(training, k)
        self.response = transformation.term(self.target)
        self._transformation = transformation

    def under(self, settings: Settings) -> "Regression":
        """The same model with another basis, k, rule or flips. It keeps its preparation and its cross-validation."""
        training = self._training.under(settings)
        return Regression(training, training.kept(None), self._transformation)

    def predict(self, new: Data, *, original_units: bool = False, missing: Missing | None = None) -> pd.Series:
        """The `response` of new rows, taken as in `PCAResult.transform`. `original_units` undoes its logarithm."""
        placed = place(self.result._model, new, missing)
        values = self._predicted(placed.values)[:, None]
        if original_units:
            values = self._transformation.invert(values, pd.Index([self.target]))
        return placed.for_every_row(pd.DataFrame(values))[0].rename(self.target if original_units else self.response)

    @property
    def terms(self) -> list[str]:
        return list(self.result.terms.values())

    @cached_property
    def coefficients(self) -> pd.Series:
        """The coefficients, in the units of the `terms`."""
        return self._coefficients(self.result._weights(self.k))

    @property
    def intercept(self) -> float:
        return self.intercept_for(self.coefficients)

    def intercept_for(self, coefficients: pd.Series) -> float:
        return float(self._known.mean() - self.result.means @ coefficients)

    @property
    def component_coefficients(self) -> pd.Series:
        """The coefficients of the scores. Scores are uncorrelated, so these do not depend on k."""
        slopes = self._covariances @ self.result._weights(self.k)
        return (slopes / np.sqrt(self.result.eigenvalues.iloc[: self.k])).rename("coefficient")

    @property
    def explained(self) -> pd.Series:
        """Each kept component's share of the response's variance."""
        variance = self._known.var(ddof=self.result.ddof)
        return (self.component_coefficients**2 * self.result.eigenvalues.iloc[: self.k] / variance).rename("explained")

    @property
    def r_squared(self) -> float:
        return min(1, float(self.explained.sum()))

    @property
    def observed(self) -> pd.Series:
        return pd.Series(self._training.target.values, self.labels, name="observed")

    @cached_property
    def fitted(self) -> pd.Series:
        return pd.Series(self._predicted(self._training.values), self.labels, name="fitted")

    def validation(self, progress: Progress | None = None) -> Validation:
        return self._training.cross_validate(_squared_errors, progress)

    @property
    def errors(self) -> pd.DataFrame:
        """The cross-validated root mean square error under each basis, by k. With 0 components it is the mean's."""
        return by_count(self.validation(), lambda squares: np.sqrt(squares / self.validation().rows), self.k)

    @property
    def error(self) -> float:
        return float(self.errors.at[self.k, self.result.basis])

    @property
    def ols(self) -> pd.Series:
        """The coefficients of ordinary least squares, which is the regression on all p components."""
        return self._coefficients(self._all_weights)

    @property
    def ols_error(self) -> float:
        self._require_full_rank()
        if self.validation().fewest_training_rows <= len(self.result.variables):
            raise NotApplicable(
                "Ordinary least squares cannot be cross-validated: a fold leaves too few rows to fit it.",
                code="validation_impossible",
            )
        return float(self.errors["correlation"].iloc[-1])

    @property
    def vif(self) -> pd.Series:
        """Variance inflation factors under ordinary least squares: the diagonal of R⁻¹."""
        return self._inflation(self._all_weights)

    @property
    def remaining_vif(self) -> pd.Series:
        """The same for the coefficients from the kept components."""
        return self._inflation(self.result._weights(self.k))

    def _predicted(self, values: Floats) -> Floats:
        return np.asarray(
            self._known.mean() + self.result._weighted(values, self.coefficients.to_numpy()[:, None])[:, 0]
        )

    def _coefficients(self, weights: Floats) -> pd.Series:
        return pd.Series(weights @ (self._covariances @ weights), self.result.variables, name="coefficient")

    @property
    def _all_weights(self) -> Floats:
        self._require_full_rank()
        return result_of(self.result._model, "correlation")._weights()

    def _summary(self) -> tuple[str, pd.DataFrame]:
        heading = f"Regression of {self.response} on {self.k} {self.result.basis} components, R² {self.r_squared:.4f}"
        return heading, pd.DataFrame({"coefficient": [self.intercept, *self.coefficients]}, ["intercept", *self.terms])

    def _inflation(self, weights: Floats) -> pd.Series:
        deviations = self.result._model.deviations
        return pd.Series(((weights * deviations[:, None]) ** 2).sum(axis=1), self.result.variables, name="vif")

    def _require_full_rank(self) -> None:
        result, rows = self.result, len(self._known)
        if rows <= len(result.variables):
            raise NotApplicable(
                "Ordinary least squares and variance inflation are undefined: {rows:,} rows cannot determine "
                "{count:,} coefficients and a constant.",
                code="too_few_rows_for_inverse",
                rows=rows,
                count=len(result.variables),
            )
        if result.rank < len(result.variables):
            raise NotApplicable(
                "Ordinary least squares and variance inflation are undefined, because {names} are exactly "
                "collinear. Leave one of them out to see both.",
                code="singular_correlation",
                names=result.dependent,
            )

    @cached_property
    def _known(self) -> Floats:
        return self._training.target.values[self._training.target.known]

    @cached_property
    def _covariances(self) -> Floats:
        return _covariances(self.result, self._known)


def _covariances(result: PCAResult, response: Floats) -> Floats:
    """The covariance of each predictor with the response."""
    centred, (shift, offset) = response - response.mean(), result._model.origin
    products = sum(map_blocks(lambda rows: centred[rows] @ (result.values[rows] - shift), result.values.shape))
    return np.asarray((products - centred.sum() * offset) / (len(centred) - result.ddof))


def _squared_errors(result: PCAResult, trained: Floats, held_out: Floats, truth: Floats) -> Floats:
    """Scores are uncorrelated, so each further component only adds a term to the prediction."""
    weights = result._weights()
    terms = result._weighted(held_out, weights) * (_covariances(result, trained) @ weights)
    residuals = np.column_stack([truth - trained.mean(), -terms]).cumsum(axis=1)
    return (residuals**2).sum(axis=0)  # type: ignore[no-any-return]
