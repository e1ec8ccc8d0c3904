"""Rows that lie far out along the kept components (Hotelling's T²) or far off them (Q)."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pca_core.decomposition import PCAResult
from pca_core.diagnostics.effort import affordable, check_level, solving_seconds
from pca_core.diagnostics.refitting import refit, weights
from pca_core.errors import InputError
from pca_core.inputs import Floats
from pca_core.moments import accumulate, blocks

AMPLE_ROWS = 100  # for each variable; with so many, a fitted row lies no nearer to the components than a new one


@dataclass(frozen=True, eq=False)
class Distances:
    """T² and Q by row label, with their limits. Q is None when every component is kept, which leaves no residual."""

    t2: pd.Series
    t2_limit: float
    q: pd.Series | None
    q_limit: float | None

    @property
    def excess(self) -> pd.Series:
        """The larger of T² and Q as a multiple of its limit: above 1, the row is flagged."""
        ratios = self.t2.to_numpy() / self.t2_limit
        if self.q is not None:
            ratios = np.maximum(ratios, self.q.to_numpy() / self.q_limit)
        return pd.Series(ratios, self.t2.index, name="excess")


def outliers(result: PCAResult, k: int, *, level: float = 0.95) -> Distances:
    """The fitted rows. Of normal data, `level` of the rows lie within each limit."""
    from scipy.special import betaincinv

    sample, k, n = result.sample, result.checked(k), len(result.sample.values)
    check_level(level)
    if k >= n - 1:
        raise InputError(
            "With {n} rows and {k} {k:component|components}, every row has the same T². "
            "Keep fewer components, or add rows.",
            n=n,
            k=k,
        )
    t2, q = _distances(result, sample.values, sample.labels, k, in_span=True)
    t2_limit = (n - 1) ** 2 / n * float(betaincinv(k / 2, (n - k - 1) / 2, level))
    return Distances(t2, t2_limit, q, None if q is None else _fitted_q_limit(result, k, level))


def new_distances(result: PCAResult, values: Floats, labels: pd.Index, k: int, level: float) -> Distances:
    """Rows that took no part in the fit. They lie farther from it, and so have wider limits."""
    from scipy.special import fdtri

    n, p = result.sample.values.shape
    check_level(level)
    t2, q = _distances(result, values, labels, k, in_span=result.rank == p)
    t2_limit = k * (n**2 - 1) / (n * (n - k)) * float(fdtri(k, n - k, level))
    q_limit = _fitted_q_limit if n >= AMPLE_ROWS * p else _held_out_q_limit
    return Distances(t2, t2_limit, q, None if q is None else q_limit(result, k, level))


def explain_row(result: PCAResult, k: int, row: int) -> pd.DataFrame:
    """Each variable's `value`, `z` score and part of `t2` and `q`, for the row at a position among those in use.

    The parts sum to T² and Q. A part of T² is negative where a variable pulls against the row's overall direction.
    """
    sample, k = result.sample, result.checked(k)
    if not 0 <= row < len(sample.values):
        raise InputError("The row is {row}; it must be from 0 to {last}.", row=row, last=len(sample.values) - 1)
    values = sample.values[row]
    z = sample.moments.centre(values) / sample.moments.deviations()
    coefficients = result.standardized_coefficients(k)
    residuals = result.solution.eigenvectors[:, k:] @ result.project(values[None])[0, k:]
    parts = {"value": values, "z": z, "t2": z * (coefficients @ (z @ coefficients)), "q": residuals**2}
    return pd.DataFrame(parts, result.variables)


def _distances(
    result: PCAResult, values: Floats, labels: pd.Index, k: int, *, in_span: bool
) -> tuple[pd.Series, pd.Series | None]:
    """Within the span of all components, Q is summed from the dropped scores: a subtraction would lose small units."""
    n, t2, q = len(result.sample.values), np.empty(len(values)), np.empty(len(values))
    variances = result.solution.eigenvalues[:k] * (n - result.decomposition.ddof) / (n - 1)  # the limits assume n - 1
    for rows in blocks(len(values)):
        scores = result.project(values[rows], None if in_span else k)
        t2[rows] = scores[:, :k] ** 2 @ (1 / variances)
        rest = (
            scores[:, k:] if in_span else result.analysed(values[rows]) - scores @ result.solution.eigenvectors[:, :k].T
        )
        q[rows] = np.einsum("ij,ij->i", rest, rest)
    return pd.Series(t2, labels, name="T2"), None if k == result.rank else pd.Series(q, labels, name="Q")


def _fitted_q_limit(result: PCAResult, k: int, level: float) -> float:
    """Given S, a fitted row's Q is the dropped eigenvalues weighted by a Dirichlet(½, ..., ½) of n - 1 parts.

    That is the law behind the Beta limit of T², and it holds for wide data too. Three of its moments give the limit.
    """
    n, dropped = len(result.sample.values), result.solution.eigenvalues[k:]
    parts, unit = n - 1, dropped.sum() / (n - 1)
    gaps, zeros = dropped / unit - 1, parts - len(dropped)
    variance = 2 * ((gaps**2).sum() + zeros) / (parts * (parts + 2))
    third = 8 * ((gaps**3).sum() - zeros) / (parts * (parts + 2) * (parts + 4))
    mean = unit * parts * (n - result.decomposition.ddof) / n
    return float(mean * (1 + np.sqrt(variance) * _standard_quantile(third / variance**1.5, level)))


def _held_out_q_limit(result: PCAResult, k: int, level: float) -> float:
    """A quantile of Q in rows that are held out of the fit in turn. Unlike a fitted law, it ignores one wild row."""
    values = result.sample.values
    (n, p), q = values.shape, np.empty(len(values))
    folds = np.random.default_rng(0).permutation(n) % affordable(
        solving_seconds(n, p), seconds=0.05, least=10, most=100
    )
    for fold in np.unique(folds):
        moments = accumulate(values[folds != fold])
        vectors = refit(moments, result.basis, k).eigenvectors
        rest = moments.centre(values[folds == fold]) * weights(moments, result.basis)
        for _ in range(2):  # the second pass removes the rounding of the first, which can dwarf small units
            rest -= rest @ vectors @ vectors.T
        q[folds == fold] = np.einsum("ij,ij->i", rest, rest)
    if result.basis == "correlation":
        q *= (n - result.decomposition.ddof) / (n - 1)
    return float(np.quantile(q, level, method="weibull"))


def _standard_quantile(skewness: float, level: float) -> float:
    """Of the gamma distribution with mean 0, variance 1 and this skewness."""
    from scipy.special import gammaincinv

    shape, sign = 4 / max(skewness**2, 1e-8), 1 if skewness >= 0 else -1
    return float(sign * (gammaincinv(shape, level if sign > 0 else 1 - level) - shape) / np.sqrt(shape))
