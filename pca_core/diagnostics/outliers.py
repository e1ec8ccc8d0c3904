"""Rows that lie far out along the kept components (Hotelling's T²) or far off them (Q)."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pca_core.decomposition import PCAResult, keep, with_count
from pca_core.diagnostics.effort import affordable, check_level, refitting_seconds
from pca_core.diagnostics.grouping import row_fingerprints
from pca_core.eigen import TIE
from pca_core.errors import InputError, NotApplicable
from pca_core.inputs import Data, Floats
from pca_core.lazy import cached_property
from pca_core.placement import completed
from pca_core.row_blocks import each_block
from pca_core.summary import Summary

AMPLE_ROWS = 100  # for each variable; with so many, a fitted row lies no nearer to the components than a new one


@dataclass(frozen=True, eq=False, repr=False)
class Distances(Summary):
    """T² and Q by row label, with their limits. Q is None where the kept components leave no residual."""

    t2: pd.Series
    t2_limit: float
    q: pd.Series | None
    q_limit: float | None

    @cached_property
    def excess(self) -> pd.Series:
        """The larger of T² and Q as a multiple of its limit: above 1, the row is flagged."""
        ratios = self.t2.to_numpy() / self.t2_limit
        if self.q is not None:
            ratios = np.maximum(ratios, self.q.to_numpy() / self.q_limit)
        return pd.Series(ratios, self.t2.index, name="excess")

    def _summary(self) -> tuple[str, pd.DataFrame]:
        flagged = self.excess.to_numpy() > 1
        table = pd.DataFrame(
            {each.name: each.to_numpy() for each in (self.t2, self.q, self.excess) if each is not None}
        )
        heading = f"{flagged.sum():,} of {len(flagged):,} rows lie beyond a limit"
        return heading, table.set_axis(self.t2.index).sort_values("excess", ascending=False)


def outliers(data: Data, k: int | None = None, *, level: float = 0.95) -> Distances:
    """Find Hotelling's T² and the residual Q of the fitted rows.

    Parameters
    ----------
    data : data or result
        Anything that `fit` takes.
    k : int, optional
        The number of components. By default, those of an `Analysis`, or enough for 85%.
    level : float, default 0.95
        The share of normal rows that lie within each limit.

    Returns
    -------
    Distances

    Examples
    --------
    >>> round(pca.outliers("data/wine.csv", 3).t2_limit, 2)
    7.71
    """
    from scipy.special import betaincinv

    result, k = with_count(data, k)
    n = len(result.positions)
    check_level(level)
    if k >= n - 1:
        raise NotApplicable(
            "With {n} rows and {k} {k:component|components}, every row has the same T². "
            "Keep fewer components, or add rows.",
            code="equal_t2",
            cures=[keep(n - 2)] if n > 2 else [],
            n=n,
            k=k,
        )
    t2, q = _distances(result, result.values, result.labels, k, in_span=True)
    t2_limit = (n - 1) ** 2 / n * float(betaincinv(k / 2, (n - k - 1) / 2, level))
    if k == result.rank:
        return Distances(t2, t2_limit, None, None)
    return Distances(t2, t2_limit, q, _fitted_q_limit(result, k, level))


def new_distances(result: PCAResult, values: Floats, labels: pd.Index, k: int, level: float) -> Distances:
    """Find T² and Q of new rows. Their limits are wider, and they can lie outside the span of all components."""
    from scipy.special import fdtri

    (n, p), eigenvalues = result.values.shape, result._solution.eigenvalues
    check_level(level)
    t2, q = _distances(result, values, labels, k, in_span=result.rank == p)
    t2_limit = k * (n**2 - 1) / (n * (n - k)) * float(fdtri(k, n - k, level))
    if k == p or n == 2:  # of two rows, none can be held out to find a limit
        return Distances(t2, t2_limit, None, None)
    if k == result.rank < n - 1:  # the fitted rows obey exact relations, so any Q beyond rounding breaks one
        return Distances(t2, t2_limit, q, max(TIE * eigenvalues[-1], 1e-24 * eigenvalues[0]))
    return Distances(t2, t2_limit, q, (_fitted_q_limit if n >= AMPLE_ROWS * p else _held_out_q_limit)(result, k, level))


def explain_row(data: Data, k: int | None, row: int) -> pd.DataFrame:
    """Split a fitted row's T² and Q among the variables.

    A part of T² is negative where a variable pulls against the row's overall direction.

    Parameters
    ----------
    data : data or result
        Anything that `fit` takes.
    k : int or None
        The number of components. None takes those of an `Analysis`, or enough for 85%.
    row : int
        A position among the rows in use, from 0.

    Returns
    -------
    DataFrame
        Each variable's `value`, its `z` score, and its parts of `t2` and `q`, which sum to T² and Q.

    Examples
    --------
    >>> pca.explain_row("data/wine.csv", 3, row=121)["t2"].idxmax()
    'Ash'
    """
    result, k = with_count(data, k)
    return contributions(result, result.values, k, row, in_span=True)


def contributions(result: PCAResult, values: Floats, k: int, row: int, *, in_span: bool) -> pd.DataFrame:
    """The table of `explain_row`, for one of any rows."""
    if not 0 <= row < len(values):
        raise InputError(
            "The row is {row}; it must be from 0 to {last}.", code="bad_row", row=row, last=len(values) - 1
        )
    cells, weights = values[row], result._weights(k) * np.sqrt(_divisor_ratio(result))
    centred = result._model.centre(cells)
    if in_span:
        residuals = result._solution.eigenvectors[:, k:] @ result.project(cells[None])[0, k:]
    else:
        residuals = _residuals(result, cells[None], k)[0]
    z = centred / result._model.deviations * np.sqrt(_divisor_ratio(result))
    parts = {"value": cells, "z": z, "t2": centred * (weights @ (centred @ weights)), "q": residuals**2}
    return pd.DataFrame(parts, result.variables)


def _divisor_ratio(result: PCAResult) -> float:
    """T² and its limits assume the divisor n - 1, whichever the analysis has."""
    n = len(result.positions)
    return (n - 1) / (n - result.ddof)


def _distances(
    result: PCAResult, values: Floats, labels: pd.Index, k: int, *, in_span: bool
) -> tuple[pd.Series, pd.Series]:
    """Within the span of all components, Q is summed from the dropped scores: a subtraction would lose small units."""
    t2, q = np.empty(len(values)), np.empty(len(values))

    def measure(rows: slice) -> None:
        scores = result.project(values[rows], None if in_span else k)
        t2[rows] = scores[:, :k] ** 2 @ (_divisor_ratio(result) / result._solution.eigenvalues[:k])
        rest = scores[:, k:] if in_span else _residuals(result, values[rows], k)
        q[rows] = np.einsum("ij,ij->i", rest, rest)

    each_block(measure, values.shape)
    return pd.Series(t2, labels, name="T2"), pd.Series(q, labels, name="Q")


def _residuals(result: PCAResult, values: Floats, k: int) -> Floats:
    rest, vectors = result.analysed(values), result._solution.eigenvectors[:, :k]
    for _ in range(2):  # the second pass removes the rounding of the first, which can dwarf small units
        rest -= rest @ vectors @ vectors.T
    return rest


def _fitted_q_limit(result: PCAResult, k: int, level: float) -> float:
    """Given S, a fitted row's Q is the dropped eigenvalues weighted by a Dirichlet(½, ..., ½) of n - 1 parts.

    This distribution also gives the Beta limit of T², and holds for wide data too. Three moments give the limit.
    """
    n, dropped = len(result.values), result._solution.eigenvalues[k:]
    parts, unit = n - 1, dropped.sum() / (n - 1)
    gaps, zeros = dropped / unit - 1, parts - len(dropped)
    variance = 2 * ((gaps**2).sum() + zeros) / (parts * (parts + 2))
    third = 8 * ((gaps**3).sum() - zeros) / (parts * (parts + 2) * (parts + 4))
    mean = unit * parts * (n - result.ddof) / n
    return float(mean * (1 + np.sqrt(variance) * _standard_quantile(third / variance**1.5, level)))


def _held_out_q_limit(result: PCAResult, k: int, level: float) -> float:
    """A quantile of Q in rows that are held out of the fit in turn. One outlier does not distort it."""
    sample, n = result._model.sample, len(result.positions)
    count = min(n, affordable(refitting_seconds(result, n), seconds=0.05, least=10, most=100))
    order, q = np.random.default_rng(0).permutation(np.argsort(row_fingerprints(result))), np.empty(n)
    for fold in range(count):
        held_out = order[fold::count]
        refitted = result._refit(np.delete(np.arange(n), held_out))
        rest = _residuals(refitted, completed(refitted._model, sample.measured[held_out], sample.missing), k)
        q[held_out] = np.einsum("ij,ij->i", rest, rest)
    return float(np.quantile(q, level, method="weibull"))


def _standard_quantile(skewness: float, level: float) -> float:
    """A quantile of the gamma distribution with mean 0, variance 1 and this skewness."""
    from scipy.special import gammaincinv

    shape, sign = 4 / max(skewness**2, 1e-8), 1 if skewness >= 0 else -1
    return float(sign * (gammaincinv(shape, level if sign > 0 else 1 - level) - shape) / np.sqrt(shape))
