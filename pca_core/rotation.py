"""Varimax: the kept components, turned so that each variable loads on few of them."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from pca_core.decomposition import PCAResult
from pca_core.eigen import TIE, Solution, oriented
from pca_core.errors import InputError
from pca_core.inputs import Floats

GRADIENT_STEPS, MOST_SWEEPS = 50, 2000
SETTLED, NEARLY_SETTLED = 1e-9, 1e-5  # the largest angle of a sweep, in radians


@dataclass(frozen=True, eq=False)
class Rotation:
    """Rotated components are RC1, RC2, ..., by falling variance. `matrix` (k x k) leads from the PCs to them."""

    result: PCAResult = field(repr=False)
    matrix: pd.DataFrame

    @property
    def loadings(self) -> pd.DataFrame:
        """The correlation of each variable with each rotated component."""
        return self.result.loadings[self.matrix.index] @ self.matrix

    @property
    def variances(self) -> pd.Series:
        """What each explains, in the units of the eigenvalues. They have the same sum, but are not eigenvalues."""
        return (self.result.eigenvalues[self.matrix.index] @ self.matrix**2).rename("variance")

    @property
    def proportion(self) -> pd.Series:
        return (self.variances / self.result.eigenvalues.sum()).rename("proportion")

    def scores(self) -> pd.DataFrame:
        """n x k, uncorrelated and of variance 1."""
        return self.result.scores(len(self.matrix), unit_variance=True) @ self.matrix


def varimax(result: PCAResult, k: int) -> Rotation:
    """Rotate the first k components, with Kaiser normalization. Signs follow the rule of the unrotated ones."""
    k = result.checked(k)
    loadings = result.solution.loadings[:, :k]
    lengths = np.linalg.norm(loadings, axis=1)
    present = lengths > TIE  # normalizing the others would turn their rounding into a direction
    turn = _best_turn(loadings[present] / lengths[present, None])
    variances = result.solution.eigenvalues[:k] @ turn**2
    turn = turn[:, np.argsort(-variances, kind="stable")]
    untied = np.arange(k, 0.0, -1)  # `oriented` would turn components of equal variance again
    turn = oriented(Solution(untied, loadings @ turn, loadings @ turn, turn), result.variables.tolist()).mixing
    return Rotation(result, pd.DataFrame(turn, result.components[:k], [f"RC{j + 1}" for j in range(k)]))


def _best_turn(rows: Floats) -> Floats:
    """The gradient steps of R's `varimax` head for the same peak as it does. They can stall, so pairs finish."""
    k = rows.shape[1]
    turn = np.eye(k)
    for _ in range(GRADIENT_STEPS):
        turned = rows @ turn
        squares = turned * turned
        gradient = rows.T @ (turned * (squares - squares.mean(axis=0)))
        left, _, right = np.linalg.svd(gradient + TIE * turn)  # where the gradient is zero, stay
        turn = left @ right
    columns = np.hstack([(rows @ turn).T, turn.T])
    for _ in range(MOST_SWEEPS):
        if (largest := _sweep(columns, len(rows))) < SETTLED:
            break
    if largest > NEARLY_SETTLED:
        raise InputError("Varimax does not settle on {k} components: they have no simple structure. Keep fewer.", k=k)
    return columns[:, len(rows) :].T


def _sweep(columns: Floats, p: int) -> float:
    """Turn each pair by Kaiser's best angle for its first p entries, in place, and give the largest angle."""
    k, largest = len(columns), 0.0
    for total in range(k):  # pairs with the same sum modulo k share no member, and so can turn at once
        partners = (total - np.arange(k)) % k
        first = np.flatnonzero(np.arange(k) < partners)
        pairs = columns[first] + 1j * columns[partners[first]]
        squares = pairs[:, :p] ** 2
        pull = np.einsum("ij,ij->i", squares, squares) - squares.sum(axis=1) ** 2 / p
        angles = np.where(np.abs(pull) > 1e-13 * p, np.angle(pull) / 4, 0)
        pairs *= np.exp(-1j * angles)[:, None]
        columns[first], columns[partners[first]] = pairs.real, pairs.imag
        largest = max(largest, np.abs(angles).max(initial=0))
    return largest
