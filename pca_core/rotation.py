"""Varimax: the kept components, turned so that each variable loads on few of them."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from pca_core.decomposition import PCAResult
from pca_core.eigen import TIE, Solution, oriented
from pca_core.errors import InputError
from pca_core.inputs import Floats

MOST_ROUNDS = 5000
SETTLED, NEARLY_SETTLED = 1e-10, 1e-6  # the largest change of a cosine in one round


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
    """Climb by the orthogonal matrix nearest to the gradient, damped: undamped, it swings about a clean structure."""
    p, k = rows.shape
    turn = np.eye(k)
    for _ in range(MOST_ROUNDS):
        turned = rows @ turn
        squares = turned * turned
        left, _, right = np.linalg.svd(rows.T @ (turned * (squares - squares.mean(axis=0))) + p / k**2 * turn)
        change, turn = np.abs(left @ right - turn).max(), left @ right
        if change < SETTLED:
            if (escape := _escape(rows @ turn)) is None:
                break
            turn = turn @ escape
    if change > NEARLY_SETTLED:
        raise InputError("Varimax does not settle on {k} components: they have no simple structure. Keep fewer.", k=k)
    return turn


def _escape(loadings: Floats) -> Floats | None:
    """Symmetric data can start where the gradient is zero but the criterion low. Kaiser's turn of a pair leaves it."""
    p, k = loadings.shape
    squares = loadings * loadings
    cubic, quartic, products = (squares * loadings).T @ loadings, squares.T @ squares, 2 * loadings.T @ loadings
    excess = np.subtract.outer(*[squares.sum(axis=0)] * 2)
    sine = 4 * (cubic - cubic.T) - 2 * excess * products / p
    cosine = np.add.outer(*[np.diag(quartic)] * 2) - 6 * quartic - (excess**2 - products**2) / p
    gains = np.triu(np.hypot(sine, cosine) - cosine, 1)
    if gains.max() < TIE * p:
        return None
    i, j = np.unravel_index(gains.argmax(), gains.shape)
    angle, turn = np.arctan2(sine[i, j], cosine[i, j]) / 4, np.eye(k)
    turn[[i, i, j, j], [i, j, i, j]] = np.cos(angle), -np.sin(angle), np.sin(angle), np.cos(angle)
    return turn
