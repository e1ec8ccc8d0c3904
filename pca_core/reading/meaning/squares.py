"""Tests of bare numbers: whether they form a square or a triangle, and whether that is meant as a matrix."""

import numpy as np

from pca_core.errors import Cure, InputError, Message
from pca_core.inputs import Floats, Positions


def squared(values: Floats) -> Floats | None:
    """Triangles are known by the lengths of their rows, since in spaced text both kinds lean to the left."""
    size, present = len(values), np.isfinite(values)
    lower = np.tri(size, dtype=bool)
    for half in (lower, lower.T):
        if (present.sum(axis=1) == half.sum(axis=1)).all():
            square = np.full((size, size), np.nan)
            square[half] = values[present]
            return square
    return values if values.shape[1] == size else None


def is_symmetric(square: Floats) -> bool:
    """A gap agrees with any number."""
    return not (np.abs(square - square.T) > 0).any()


def least_eigenvalue(triangle: Floats) -> float:
    return float(np.linalg.eigvalsh(np.fmax(triangle, triangle.T))[0])


def is_matrix(square: Floats) -> bool:
    """Impossible values and a few mistyped pairs are allowed, so that they are named and not analysed as rows."""
    diagonal, pairs = np.diag(square), np.triu_indices(len(square), 1)
    upper, lower = square[pairs], square.T[pairs]
    spread = np.sqrt(np.abs(diagonal))
    is_possible = np.fmax(np.abs(upper), np.abs(lower)) <= 1.001 * np.outer(spread, spread)[pairs]
    is_plausible = (diagonal > 0).all() and is_possible.mean() > 0.5
    if (diagonal == 1).all() and is_plausible:
        return True
    is_paired = np.isfinite(upper) & np.isfinite(lower)
    if is_paired.mean() < 0.5:
        is_triangle = np.isfinite(diagonal).all() and (np.isnan(upper).all() or np.isnan(lower).all())
        return bool(is_plausible or is_triangle or (diagonal == 1).all())
    differing = np.count_nonzero(is_paired & ~np.isclose(upper, lower, rtol=1e-3, atol=0))
    allowed = max(1, int(np.count_nonzero(upper)) // 5)
    return not differing or bool(len(square) > 2 and differing <= allowed and (is_plausible or len(square) > 3))


def refuse_ragged(values: Floats, lines: Positions) -> None:
    """A matrix with a cell too many or too few is named as such, instead of being analysed as rows with gaps."""
    size, counts, present = len(values), np.isfinite(values).sum(axis=1), values[np.isfinite(values)]
    pairs = np.count_nonzero(np.unique_counts(present).counts == 2)
    has_ones = (values == 1).any(axis=1).all() and np.abs(present).max() == 1 and (present % 1 != 0).any()
    rising = np.arange(1, size + 1)
    wanted = min(np.full(size, size), rising, rising[::-1], key=lambda shape: np.count_nonzero(shape != counts))
    wrong = np.flatnonzero(wanted != counts)
    if wanted[0] == wanted[-1]:  # a square, in which each value should occur twice
        is_cut_short = np.isfinite(values[:, :-1]).all()
        is_meant = is_cut_short and (has_ones or pairs >= max(2, size * (size - 1) / 4))
    else:
        is_meant = has_ones or len(wrong) <= max(1, size // 4) or abs(np.sign(np.diff(counts)).sum()) == size - 1
    if counts.max() >= max(3, size - 1) and size > 2 and is_meant and len(wrong) and len(set(counts)) > 1:
        raise InputError(
            "This looks like a matrix, but line {line:,} has {count} {count:number|numbers} where it needs {wanted}.",
            code="ragged_matrix",
            line=int(lines[wrong[0]]),
            count=int(counts[wrong[0]]),
            wanted=int(wanted[wrong[0]]),
            cures=[Cure(Message("Read it as rows of data"), kind="observations")],
        )
