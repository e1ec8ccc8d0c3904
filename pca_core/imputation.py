"""Estimates for missing cells: the column's mean, or regularized iterative PCA (Josse and Husson, 2012)."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pca_core.eigen import solve_rows
from pca_core.inputs import Floats
from pca_core.moments import accumulate

Missing: TypeAlias = Literal["drop", "mean", "iterative"]

MOST_ROUNDS = 200
SETTLED = 1e-4  # root mean square change of the estimates, in standard deviations


@dataclass(frozen=True, eq=False)
class Imputer:
    """What was learnt from some rows to fill the gaps of any rows. With no `axes`, it fills in the means."""

    means: Floats
    deviations: Floats
    axes: Floats

    def fill(self, values: Floats) -> Floats:
        gaps = np.isnan(values)
        filled = np.where(gaps, self.means, values)
        for _ in range(MOST_ROUNDS if self.axes.size else 0):
            if self._improve(filled, gaps.nonzero()) < SETTLED:
                break
        return filled

    def _improve(self, filled: Floats, gaps: tuple[np.ndarray, ...]) -> float:
        """Move each estimate to its reconstruction from the axes, and say how far they moved."""
        rows, columns = gaps
        weights = self.axes / self.deviations[:, None]
        scores = filled @ weights - self.means @ weights
        standardized = np.einsum("ij,ij->i", scores[rows], self.axes[columns])
        estimates = self.means[columns] + self.deviations[columns] * standardized
        change = (estimates - filled[gaps]) / self.deviations[columns]
        filled[gaps] = estimates
        return float(np.sqrt(change @ change / max(1, len(change))))


def lost_rows(gaps: NDArray[np.bool_], method: Missing) -> NDArray[np.bool_]:
    """Even where gaps are filled, a row needs one value to start from."""
    return np.asarray(gaps.any(axis=1) if method == "drop" else gaps.all(axis=1))


def learn_imputer(values: Floats, method: Missing) -> Imputer:
    """Every column needs at least one value. The iterative method keeps the components above the average."""
    p = values.shape[1]
    imputer = Imputer(np.nanmean(values, axis=0), np.ones(p), np.empty((p, 0)))
    if method != "iterative":
        return imputer
    filled, gaps, rank = imputer.fill(values), np.isnan(values).nonzero(), None
    for _ in range(MOST_ROUNDS):
        imputer = _low_rank_model(filled, rank)
        rank = imputer.axes.shape[1]
        if imputer._improve(filled, gaps) < SETTLED:
            break
    return imputer


def _low_rank_model(filled: Floats, rank: int | None) -> Imputer:
    moments = accumulate(filled)
    values, vectors, *_ = solve_rows(moments.of(~moments.constant))
    rank = rank or max(1, int((values > values.mean()).sum()))
    noise = values[rank:].mean() if len(values) > rank else 0
    axes = np.zeros((filled.shape[1], min(rank, len(values))))
    axes[~moments.constant] = vectors[:, :rank] * np.sqrt(1 - noise / values[:rank])  # shrunk, not to fit the noise
    return Imputer(moments.means, np.where(moments.constant, 1, moments.deviations()), axes)
