"""Varimax, promax and oblimin: the kept components, turned so that each variable loads on few of them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
import pandas as pd

from pca_core.decomposition import PCAResult, keep, with_count
from pca_core.eigen import TIE, Solution, oriented
from pca_core.errors import NotApplicable
from pca_core.imputation import Missing
from pca_core.inputs import Data, Floats
from pca_core.progress import Progress, reported, within
from pca_core.summary import Summary

RotationMethod: TypeAlias = Literal["varimax", "promax", "oblimin"]

PROMAX_POWER = 4
GRADIENT_STEPS, FEWEST_STEPS, MOST_STEPS = 50, 200, 5000
MOST_SECONDS = 10  # by the formula in `step_seconds`, not by a clock
STEPS_IN_A_SWEEP = 50  # what a sweep over all pairs costs, at most
SETTLED, NEARLY_SETTLED = 1e-9, 1e-5  # the largest angle that is still wanted, in radians


@dataclass(frozen=True, eq=False, repr=False)
class Rotation(Summary):
    """Rotated components are RC1, RC2, ..., by falling variance.

    `matrix` (k x k) leads from the unrotated scores of variance 1 to the rotated ones.
    """

    result: PCAResult
    matrix: pd.DataFrame
    method: RotationMethod = "varimax"

    @property
    def oblique(self) -> bool:
        """Whether the rotated components may correlate."""
        return self.method != "varimax"

    @property
    def loadings(self) -> pd.DataFrame:
        """The pattern: each standardized variable's coefficients on the components. For varimax, the `structure`."""
        pattern = np.linalg.solve(self.matrix, self._unrotated.T).T
        return pd.DataFrame(pattern, self.result.variables, self.matrix.columns)

    @property
    def structure(self) -> pd.DataFrame:
        """The correlation of each variable with each rotated component."""
        return self._unrotated @ self.matrix

    @property
    def correlations(self) -> pd.DataFrame:
        """The correlations among the rotated components."""
        return self.matrix.T @ self.matrix

    @property
    def communalities(self) -> pd.Series:
        """The communalities, which rotation does not change."""
        return self.result.communalities(len(self.matrix))

    @property
    def variances(self) -> pd.Series:
        """What each explains alone, in the units of the eigenvalues. Oblique ones overlap, and so do not add up."""
        return (self.result.eigenvalues[self.matrix.index] @ self.matrix**2).rename("variance")

    @property
    def proportion(self) -> pd.Series:
        return (self.variances / self.result.eigenvalues.sum()).rename("proportion")

    @property
    def score_coefficients(self) -> pd.DataFrame:
        """The coefficients that give the rotated scores from the variables as they are analysed."""
        return self.result.score_coefficients[self.matrix.index] @ self.matrix

    def scores(self) -> pd.DataFrame:
        """The rotated scores, n x k, of variance 1."""
        return self.result.scores(len(self.matrix), unit_variance=True) @ self.matrix

    def transform(self, new: Data, *, missing: Missing | None = None) -> pd.DataFrame:
        """The rotated scores of new rows, as in `PCAResult.transform`."""
        return self.result.transform(new, len(self.matrix), unit_variance=True, missing=missing) @ self.matrix

    @property
    def _unrotated(self) -> pd.DataFrame:
        return self.result.loadings.iloc[:, : len(self.matrix)]

    def _summary(self) -> tuple[str, pd.DataFrame]:
        return f"{'Pattern' if self.oblique else 'Loadings'} after {self.method} rotation", self.loadings


def varimax(data: Data, k: int | None = None, *, progress: Progress | None = None) -> Rotation:
    """Rotate the first k components so that they stay uncorrelated, with Kaiser normalization.

    Parameters
    ----------
    data : data or result
        Anything that `fit` takes.
    k : int, optional
        The number of components. By default, those of an `Analysis`, or enough for 85%.
    progress : callable, optional
        It is given the share of the allowed work that is done. A rotation that needs more is refused.

    Returns
    -------
    Rotation

    Examples
    --------
    >>> pca.varimax("data/wine.csv", 3).variances.round(2).tolist()
    [4.34, 2.67, 1.63]
    """
    result, rows = _normalized_loadings(data, k)
    return _rotation(result, _varimax_turn(rows, progress), "varimax")


def promax(data: Data, k: int | None = None, *, progress: Progress | None = None) -> Rotation:
    """Rotate by varimax, then let the components correlate to fit the fourth power of the normalized loadings.

    Parameters
    ----------
    data, k, progress
        As for `varimax`.

    Returns
    -------
    Rotation

    Examples
    --------
    >>> rotation = pca.promax("data/wine.csv", 3)
    >>> rotation.loadings.shape, rotation.structure.shape, rotation.correlations.shape
    ((13, 3), (13, 3), (3, 3))
    """
    result, rows = _normalized_loadings(data, k)
    turn = _varimax_turn(rows, progress)
    loadings = result._solution.loadings[:, : len(turn)] @ turn
    lengths = np.maximum(np.linalg.norm(loadings, axis=1, keepdims=True), TIE)
    target = np.sign(loadings) * np.abs(loadings / lengths) ** PROMAX_POWER
    towards_target = np.linalg.lstsq(loadings, target)[0]
    return _rotation(result, turn @ _unit_columns(np.linalg.pinv(towards_target).T), "promax")


def oblimin(data: Data, k: int | None = None, *, progress: Progress | None = None) -> Rotation:
    """Rotate by direct oblimin with delta 0 and Kaiser normalization, which lets the components correlate.

    Parameters
    ----------
    data, k, progress
        As for `varimax`.

    Returns
    -------
    Rotation

    Examples
    --------
    >>> pca.oblimin("data/wine.csv", 3).scores().shape
    (178, 3)
    """
    result, rows = _normalized_loadings(data, k)
    start = _varimax_turn(rows, within(progress, 0, 0.5))
    return _rotation(result, _oblimin_turn(rows, start, within(progress, 0.5, 1)), "oblimin")


def step_seconds(p: int, k: int) -> float:
    """A rough cost of one step of a rotation."""
    return 1e-4 + 1e-8 * p * k + 1e-7 * k**2 + 1e-10 * p * k**2 + 3e-10 * k**3


def _allowed_steps(rows: Floats) -> int:
    return min(MOST_STEPS, int(MOST_SECONDS / step_seconds(*rows.shape)))


def _normalized_loadings(data: Data, k: int | None) -> tuple[PCAResult, Floats]:
    result, k = with_count(data, k)
    loadings = result._solution.loadings[:, :k]
    if _allowed_steps(loadings) < FEWEST_STEPS:
        raise NotApplicable(
            "Rotating {k} components of {p:,} variables would take too long. Keep fewer.",
            code="rotation_too_large",
            cures=[keep(min(k - 1, 10))],
            k=k,
            p=len(loadings),
        )
    lengths = np.linalg.norm(loadings, axis=1)
    present = lengths > TIE  # normalizing the others would turn their rounding into a direction
    return result, loadings[present] / lengths[present, None]


def _rotation(result: PCAResult, turn: Floats, method: RotationMethod) -> Rotation:
    """Sort the components by variance. Their signs follow the rule of the unrotated ones, applied to the pattern."""
    k = len(turn)
    if np.linalg.cond(turn) > 1 / NEARLY_SETTLED:
        raise _unsettled(k)
    turn = turn[:, np.argsort(-(result._solution.eigenvalues[:k] @ turn**2), kind="stable")]
    pattern = result._solution.loadings[:, :k] @ np.asarray(np.linalg.inv(turn), dtype=float).T
    untied = np.arange(k, 0.0, -1)  # `oriented` would turn components of equal variance again
    turn = oriented(Solution(untied, pattern.copy(), pattern, turn), result.variables).mixing
    return Rotation(result, pd.DataFrame(turn, result.components[:k], [f"RC{j + 1}" for j in range(k)]), method)


def _unsettled(k: int) -> NotApplicable:
    return NotApplicable(
        "The rotation does not converge for {k} components: they have no simple structure. Keep fewer.",
        code="rotation_unsettled",
        cures=[keep(max(1, min(k - 1, 10)))],
        k=k,
    )


def _varimax_turn(rows: Floats, progress: Progress | None) -> Floats:
    """The gradient steps of R's `varimax` head for the same peak as it does, and L-BFGS climbs the rest quickly.

    Both stall where the gradient is zero by symmetry, so turning the pairs one by one finishes.
    """
    (p, k), steps = rows.shape, _allowed_steps(rows)
    turn = np.eye(k)
    for _ in reported(range(GRADIENT_STEPS), within(progress, 0, 0.1)):
        left, _, right = np.linalg.svd(_varimax_slope(rows, turn)[1] + TIE * turn)  # where the gradient is zero, stay
        turn = left @ right
    turn = turn @ _climb_varimax(rows @ turn, steps, within(progress, 0.1, 0.9))
    columns = np.hstack([(rows @ turn).T, turn.T])
    for _ in reported(range(steps // STEPS_IN_A_SWEEP), within(progress, 0.9, 1)):
        largest = _sweep(columns, p)
        if largest < SETTLED:
            break
    if largest > NEARLY_SETTLED:
        raise _unsettled(k)
    return columns[:, p:].T


def _varimax_slope(rows: Floats, turn: Floats) -> tuple[float, Floats]:
    """The varimax criterion, and its gradient in the turn."""
    turned = rows @ turn
    spread = turned * turned
    spread -= spread.mean(axis=0)
    return float(np.vdot(spread, spread)) / 4, rows.T @ (turned * spread)


def _climb_varimax(rows: Floats, steps: int, progress: Progress | None) -> Floats:
    """Cayley's formula, 2(I - A)⁻¹ - I, makes a rotation of any antisymmetric A. The search is then unconstrained."""
    identity = np.eye(rows.shape[1])

    def loss(free: Floats) -> tuple[float, Floats]:
        inverse = np.linalg.inv(identity - free + free.T)
        value, gradient = _varimax_slope(rows, 2 * inverse - identity)
        gradient = 2 * inverse.T @ gradient @ inverse.T
        return -value, gradient.T - gradient

    best, _ = _minimize(loss, np.zeros_like(identity), steps, progress)
    return 2 * np.linalg.inv(identity - best + best.T) - identity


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


def _oblimin_turn(rows: Floats, start: Floats, progress: Progress | None) -> Floats:
    """Minimize the products of the squared loadings that each variable has on different components."""

    def loss(free: Floats) -> tuple[float, Floats]:
        turn = _unit_columns(free)
        inverse = np.linalg.inv(turn)
        pattern = rows @ inverse.T
        squares = pattern * pattern
        others = squares.sum(axis=1, keepdims=True) - squares
        gradient = -(pattern.T @ (pattern * others) @ inverse).T
        gradient -= turn * (turn * gradient).sum(axis=0)  # the length of a column plays no part
        return float(np.vdot(squares, others)) / 4, gradient / np.linalg.norm(free, axis=0)

    best, slope = _minimize(loss, start, _allowed_steps(rows), progress)
    if slope > NEARLY_SETTLED * len(rows):
        raise _unsettled(len(start))
    return _unit_columns(best)


def _minimize(
    loss: Callable[[Floats], tuple[float, Floats]], start: Floats, steps: int, progress: Progress | None
) -> tuple[Floats, float]:
    """The best matrix that L-BFGS finds within so many steps, and the largest entry of the gradient there."""
    from scipy.optimize import minimize

    taken = 0

    def flat_loss(flat: Floats) -> tuple[float, Floats]:
        nonlocal taken
        if progress:
            progress(min(1, taken / steps))
        taken += 1
        value, gradient = loss(flat.reshape(start.shape))
        return value, gradient.ravel()

    options = {"maxfun": steps, "ftol": 0, "gtol": SETTLED}
    found = minimize(flat_loss, start.ravel(), jac=True, method="L-BFGS-B", options=options)
    return found.x.reshape(start.shape), float(np.abs(found.jac).max())


def _unit_columns(matrix: Floats) -> Floats:
    return np.asarray(matrix / np.linalg.norm(matrix, axis=0))
