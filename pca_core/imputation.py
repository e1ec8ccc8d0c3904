"""Estimates for missing cells: the column's mean, or regularized iterative PCA (Josse and Husson, 2012)."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pca_core.eigen import solve_rows
from pca_core.inputs import Floats
from pca_core.moments import accumulate
from pca_core.progress import Progress
from pca_core.row_blocks import blocks

Missing: TypeAlias = Literal["drop", "mean", "iterative"]

MOST_ROUNDS = 200
SETTLED = 1e-4  # root mean square change of the estimates, in standard deviations


@dataclass(frozen=True, eq=False)
class Imputer:
    """What was learnt from some rows to fill the gaps of any rows. With no `axes`, it fills in the means."""

    means: Floats
    deviations: Floats
    axes: Floats

    def fill(self, values: Floats, progress: Progress | None = None) -> Floats:
        gaps = np.isnan(values)
        filled = np.where(gaps, self.means, values)
        if self.axes.size:
            _settle(lambda: self.improve(filled, gaps), progress)
        return filled

    def improve(self, filled: Floats, gaps: NDArray[np.bool_]) -> float:
        """Move each estimate to its reconstruction from the axes, and say how far they moved."""
        incomplete, moved = np.flatnonzero(gaps.any(axis=1)), 0.0
        for block in blocks(len(incomplete)):
            rows = incomplete[block]
            standardized = filled[rows] - self.means
            standardized /= self.deviations
            change = standardized @ self.axes @ self.axes.T
            change -= standardized
            change *= gaps[rows]
            moved += float(np.vdot(change, change))
            change *= self.deviations
            filled[rows] += change
        return float(np.sqrt(moved / max(1, int(np.count_nonzero(gaps)))))


def lost_rows(gaps: NDArray[np.bool_], method: Missing) -> NDArray[np.bool_]:
    """Even where gaps are filled, a row needs one value to start from."""
    return np.asarray(gaps.any(axis=1) if method == "drop" else gaps.all(axis=1))


def learn_imputer(values: Floats, method: Missing, progress: Progress | None = None) -> Imputer:
    """An empty column is filled with zeros."""
    p, gaps = values.shape[1], np.isnan(values)
    means = values.sum(axis=0, where=~gaps) / np.maximum(len(values) - gaps.sum(axis=0), 1)
    imputer = Imputer(means, np.ones(p), np.empty((p, 0)))
    if method != "iterative":
        return imputer
    filled = imputer.fill(values)

    def relearn() -> float:
        nonlocal imputer
        imputer = _low_rank_model(filled, imputer.axes.shape[1])
        return imputer.improve(filled, gaps)

    _settle(relearn, progress)
    return imputer


def _settle(step: Callable[[], float], progress: Progress | None) -> None:
    """The change falls by about the same factor in each round, so its logarithm tells how much work is done."""
    done = 0.0
    for rounds in range(1, MOST_ROUNDS + 1):
        if progress:
            progress(done)
        change = step()
        if change < SETTLED:
            return
        done = max(done, rounds / MOST_ROUNDS, float(np.log(change) / np.log(SETTLED)))


def _low_rank_model(filled: Floats, rank: int) -> Imputer:
    """A `rank` of 0 asks for the components that stand out from noise."""
    moments = accumulate(filled)
    varying = np.flatnonzero(~moments.constant)
    values, vectors, loadings, _ = solve_rows(moments.of(varying))
    rank = rank or _signal_rank(values, loadings, moments.n)
    noise = values[rank:].mean() if len(values) > rank else 0
    axes = np.zeros((filled.shape[1], min(rank, len(values))))
    axes[varying] = vectors[:, :rank] * np.sqrt(
        np.maximum(1 - noise / values[:rank], 0)
    )  # shrunk, so that they do not fit noise
    return Imputer(moments.means, np.where(moments.constant, 1, moments.deviations()), axes)


def _signal_rank(eigenvalues: Floats, loadings: Floats, n: int) -> int:
    """Count the eigenvalues above both the average and the largest of noise (Marchenko and Pastur); at least 1.

    With many variables, much noise lies above the average. Estimates that follow it are no better than the mean.
    """
    p, squares = len(loadings), loadings**2
    noise = (1 - squares.cumsum(axis=1)).max(axis=0, initial=0)  # the most that any variable has left
    stands_out = (eigenvalues > noise * (1 + np.sqrt(p / n)) ** 2) & (eigenvalues * len(eigenvalues) > p)
    return max(1, int(np.cumprod(stands_out).sum()))
