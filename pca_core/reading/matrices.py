"""Recognising a covariance or correlation matrix, whole or as a triangle."""

import numpy as np
import pandas as pd

from pca_core.errors import InputError
from pca_core.inputs import MAX_SHORT_SIDE, Floats
from pca_core.reading.grid import Grid

MOST_FOOT_ROWS = 4


def find_matrix(body: Grid, names: list[str], *, insist: bool) -> pd.DataFrame | None:
    """The matrix that the rows hold, with NaN in an empty half. With `insist`, any square of numbers is one."""
    size, width = body.numbers.shape
    counts = body.is_number[:MAX_SHORT_SIDE].sum(axis=1)
    if 2 <= size <= min(width, MAX_SHORT_SIDE) and counts.max() <= size + 1:
        body = _in_header_order(body, names)
        columns = np.flatnonzero(body.is_number.any(axis=0))
        values = np.where(body.is_number, body.numbers, np.nan)[:, columns]
        is_numbered = len(columns) > 0 and (np.diff(values[:, 0]) == 1).all()
        for cells in [values, values[:, 1:]] if is_numbered else [values]:
            square = _squared(cells)
            if square is not None and (insist or _is_matrix(square)):
                return pd.DataFrame(square, columns=_variables(body, names))
    if insist:
        raise InputError(
            "A matrix must be a square or a triangle of numbers, but this has {rows} rows and {columns} number "
            "columns. Check the header and the lines to read.",
            rows=size,
            columns=int(body.is_number.any(axis=0).sum()),
        )
    return None


def correlation_rows(body: Grid) -> int:
    """How many rows a correlation matrix takes at the top, as papers print it over means and deviations. Or 0."""
    if len(body.lines) <= body.numbers.shape[1] + MOST_FOOT_ROWS:
        columns = np.flatnonzero(body.is_number.any(axis=0))
        if len(columns) >= 3 and 0 < len(body.lines) - len(columns) <= MOST_FOOT_ROWS:
            square = body.numbers[: len(columns), columns]
            if (np.diag(square) == 1).all() and (square % 1 > 0).any() and _is_matrix(square):
                return len(columns)
    return 0


def _in_header_order(body: Grid, names: list[str]) -> Grid:
    """Rows that carry the names of the columns in another order are matched to them."""
    for place in np.flatnonzero(body.is_word.all(axis=0))[:1]:
        rows = {label: row for row, label in enumerate(body.column(place))}
        order = [rows[name] for name in names if name in rows]
        if sorted(order) == list(range(len(body.lines))):
            return body.take(np.array(order))
    return body


def _squared(values: Floats) -> Floats | None:
    """Triangles are known by the lengths of their rows, since in spaced text both kinds lean to the left."""
    size, present = len(values), np.isfinite(values)
    lower = np.tri(size, dtype=bool)
    for half in (lower, lower.T):
        if (present.sum(axis=1) == half.sum(axis=1)).all():
            square = np.full((size, size), np.nan)
            square[half] = values[present]
            return square
    return values if values.shape[1] == size else None


def _is_matrix(square: Floats) -> bool:
    """A few mistyped pairs are allowed, so that they are named instead of being analysed as rows."""
    diagonal, pairs = np.diag(square), np.triu_indices(len(square), 1)
    upper, lower = square[pairs], square.T[pairs]
    spread = np.sqrt(np.abs(diagonal))
    is_possible = np.fmax(np.abs(upper), np.abs(lower)) <= 1.001 * np.outer(spread, spread)[pairs]
    is_plausible = (diagonal > 0).all() and is_possible.mean() > 0.5
    if (diagonal == 1).all() and is_plausible:
        return True
    is_paired = np.isfinite(upper) & np.isfinite(lower)
    if is_paired.mean() < 0.5:
        return bool(is_plausible or (diagonal == 1).all())
    differing = np.count_nonzero(is_paired & ~np.isclose(upper, lower, rtol=1e-3, atol=0))
    if differing == 0:
        return bool(len(square) > 2 or is_plausible)
    allowed = max(1, int(np.count_nonzero(upper)) // 5)
    return bool(len(square) > 2 and differing <= allowed and (is_plausible or len(square) > 3))


def _variables(body: Grid, names: list[str]) -> list[str]:
    """The names over the columns, or else those beside the rows."""
    size = len(body.lines)
    above = [name for name in names if name][-size:]
    beside = np.flatnonzero(body.is_word.all(axis=0))
    if len(beside) and (len(above) < size or all(name.strip("().").isdigit() for name in above)):
        return body.column(beside[0]).to_list()
    return above if len(above) == size else [""] * size
