"""How far shares and loadings would move in another sample: the bootstrap."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from pca_core.decomposition import PCAResult, with_count
from pca_core.diagnostics.effort import MANY_ROWS, affordable, check_draws, check_level, refitting_seconds
from pca_core.diagnostics.grouping import row_fingerprints
from pca_core.errors import NotApplicable
from pca_core.inputs import Data, Floats, Positions
from pca_core.moments import Moments
from pca_core.preparation.sample import Sample
from pca_core.progress import Progress, reported
from pca_core.summary import Summary

STABLE = 0.9
FEWEST_ROWS = 5
SPARE_COMPONENTS = 5  # a kept component may come back in a later place
BUNDLES, MOST_BUNDLED_VARIABLES = 1000, 100


@dataclass(frozen=True, eq=False, repr=False)
class Stability(Summary):
    """Percentile intervals for k components. `shares` has the columns low and high; `low` and `high` bound loadings.

    Those of shares are moved to centre on the estimate, which brings their coverage nearer to its level.
    In a share `level` of the resamples, a component correlates with the original by at least its `agreement`.
    `rivals` names the component with which it mixes most. `bundled` says that rows were drawn in bundles.
    """

    shares: pd.DataFrame
    low: pd.DataFrame
    high: pd.DataFrame
    agreement: pd.Series
    rivals: pd.Series
    draws: int
    bundled: bool

    @property
    def stable(self) -> pd.Series:
        """Whether each component can be interpreted alone."""
        return (self.agreement >= STABLE).rename("stable")

    def _summary(self) -> tuple[str, pd.DataFrame]:
        table = pd.concat([self.shares, self.agreement, self.stable], axis=1)
        return f"Bootstrap of {self.draws:,} resamples: intervals of the shares", table


def bootstrap(
    data: Data,
    k: int | None = None,
    *,
    draws: int | None = None,
    level: float = 0.95,
    seed: int = 0,
    progress: Progress | None = None,
) -> Stability:
    """Refit on resampled rows, to see how far the shares and loadings would move in another sample.

    Parameters
    ----------
    data : data or result
        Anything that `fit` takes.
    k : int, optional
        The number of components. By default, those of an `Analysis`, or enough for 85%.
    draws : int, optional
        1,000 by default, and down to 100 for a large table.
    level : float, default 0.95
        The coverage of the intervals.
    seed : int, default 0
    progress : callable, optional
        It is given the share of the draws that is done.

    Returns
    -------
    Stability

    Examples
    --------
    >>> pca.bootstrap("data/wine.csv", 2, draws=100).stable.tolist()
    [True, True]
    """
    result, k = with_count(data, k)
    sample = result._model.sample
    if len(sample.positions) < FEWEST_ROWS:
        raise NotApplicable(
            "The bootstrap needs at least {least} rows. Add more.", code="too_few_rows", least=FEWEST_ROWS
        )
    draws = affordable(resample_seconds(result), seconds=5, least=100) if draws is None else draws
    check_level(level)
    check_draws(draws)
    shares, agreements, mixing = np.empty((draws, k)), np.empty((draws, k)), np.zeros((result.rank, k))
    loadings = np.empty((draws, len(result.variables), k), dtype=np.float32)
    order = np.argsort(row_fingerprints(result))
    links = _correlations_times(result, _coefficients(result, result.rank))
    random = np.random.default_rng(seed)
    resamples = _resamples(sample, order, random)
    for draw in reported(range(draws), progress):
        shares[draw], loadings[draw], correlations = _matched(result, links, result._refit(next(resamples)), k)
        agreements[draw] = np.diag(correlations)
        mixing += correlations**2
    np.fill_diagonal(mixing, -1)
    tails, names = [(1 - level) / 2, (1 + level) / 2], result.components[:k]
    low, high = np.quantile(loadings, tails, axis=0, overwrite_input=True).clip(-1, 1).astype(float)
    shares += result.proportion.to_numpy()[:k] - np.median(shares, axis=0)  # resampling inflates the leading ones
    return Stability(
        pd.DataFrame(np.quantile(shares, tails, axis=0).T.clip(0, 1), names, ["low", "high"]),
        pd.DataFrame(low, result.variables, names),
        pd.DataFrame(high, result.variables, names),
        pd.Series(np.quantile(agreements, 1 - level, axis=0), names, name="agreement"),
        pd.Series(result.components[mixing.argmax(axis=0)], names, name="rival"),
        draws,
        _is_bundled(sample),
    )


def resample_seconds(result: PCAResult) -> float:
    return 2 * refitting_seconds(result, BUNDLES if _is_bundled(result._model.sample) else len(result.positions))


def _matched(result: PCAResult, links: Floats, resampled: PCAResult, k: int) -> tuple[Floats, Floats, Floats]:
    """A resample's shares and loadings in the order and signs of the result, and its r x k correlations with it.

    Components are compared by the scores that they give the original rows, so units and noise variables weigh little.
    `links` correlates the candidates with the result's components.
    """
    from scipy.optimize import linear_sum_assignment

    own = _coefficients(resampled, k + SPARE_COMPONENTS)
    columns = resampled._model.columns
    on_original = own.copy()
    on_original[columns] *= (_moments(result).deviations(result.ddof)[columns] / resampled._model.deviations)[:, None]
    variances = (on_original * _correlations_times(result, on_original)).sum(axis=0)
    correlations = links.T @ on_original / np.sqrt(np.where(variances > 0, variances, np.inf))
    kept, partners = linear_sum_assignment(np.abs(correlations[:k]), maximize=True)
    signs = np.where(correlations[kept, partners] < 0, -1, 1)
    eigenvalues = resampled._solution.eigenvalues
    shares = np.concatenate([eigenvalues / eigenvalues.sum(), np.zeros(own.shape[1])])[partners]
    loadings = _correlations_times(resampled, own[:, partners])[result._model.columns]
    return shares, loadings * signs, correlations[:, partners] * signs


def _coefficients(result: PCAResult, count: int) -> Floats:
    """Coefficients of all standardized candidates, as a resample may use other variables. Absent components get 0."""
    model, found = result._model, min(count, result.rank)
    coefficients = np.zeros((len(model.transformation.names), count))
    if found:
        coefficients[model.columns, :found] = result._weights(found) * model.deviations[:, None]
    return coefficients


def _moments(result: PCAResult) -> Moments:
    assert isinstance(result._model.candidates, Moments)
    return result._model.candidates


def _correlations_times(result: PCAResult, coefficients: Floats) -> Floats:
    return _moments(result).correlation_times(coefficients)


def _is_bundled(sample: Sample) -> bool:
    n, p = sample.filled.shape
    return bool(n >= MANY_ROWS and p <= MOST_BUNDLED_VARIABLES)


def _resamples(sample: Sample, order: Positions, random: np.random.Generator) -> Iterator[Positions | Moments]:
    if _is_bundled(sample):
        yield from _resampled_bundles(sample, order, random)
    while True:
        yield np.sort(random.choice(order, len(order)))


def _resampled_bundles(sample: Sample, order: Positions, random: np.random.Generator) -> Iterator[Moments]:
    """Random bundles of rows are as independent as the rows, and a draw of bundles costs the same for any n."""
    moments, p = sample.moments, sample.filled.shape[1]
    sizes, means, products = np.empty(BUNDLES), np.empty((BUNDLES, p)), np.empty((BUNDLES, p, p))
    for place, rows in enumerate(np.array_split(random.permutation(order), BUNDLES)):
        bundle = (sample.filled[np.sort(rows)] - moments.shift) / moments.unit
        sizes[place], means[place] = len(rows), bundle.mean(axis=0)
        bundle -= means[place]
        products[place] = bundle.T @ bundle
    while True:
        counts = np.bincount(random.integers(BUNDLES, size=BUNDLES), minlength=BUNDLES).astype(float)
        masses = counts * sizes
        mean = masses @ means / masses.sum()
        pooled = np.tensordot(counts, products, 1) + ((means - mean).T * masses) @ (means - mean)
        yield replace(
            moments, n=int(masses.sum()), offset=mean * moments.unit, squares=np.diag(pooled), products=pooled
        )
