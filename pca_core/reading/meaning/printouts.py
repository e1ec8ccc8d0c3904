"""Printed correlations come with rows of significance, means or N. These are removed, and N is the sample size."""

from itertools import pairwise

import numpy as np

from pca_core.errors import Notice
from pca_core.reading.meaning.squares import is_matrix, is_symmetric
from pca_core.reading.parsing.grid import Grid

MOST_OTHER_ROWS = 4  # under the matrix, or under each of its rows
_CORRELATION = r"(?i)^(pearson.?|皮尔[逊森])?([ck]orr?[eé]la[tc]i[oó]n( coefficient| \w+ pearson)?|相关性?|相关系数)$"
_COUNT = r"(?i)^(n|个案数|样本[量数])$"


def without_other_rows(body: Grid) -> tuple[Grid, int | None, list[Notice]]:
    """The rows of the matrix, or all of them if none is seen, and the sample size."""
    is_short = len(body.lines) <= (MOST_OTHER_ROWS + 1) * min(body.width, 200) + body.width
    rows = (_rows_called(body, _CORRELATION, least=2) or _rows_by_their_numbers(body)) if is_short else []
    if not rows:
        return body, None, []
    counted = body.numbers[[row for row in _rows_called(body, _COUNT, least=1) if row not in rows]]
    sizes = sorted({int(size) for size in counted[np.isfinite(counted)] if size >= 2})
    lines = np.delete(body.lines, rows).tolist()
    others = Notice("Lines that are not part of the matrix were left out: {lines}.", code="not_matrix", lines=lines)
    no_n = Notice("N differs between pairs ({sizes}), so set the sample size yourself.", code="several_n", sizes=sizes)
    return body.take(np.array(rows)), sizes[0] if len(sizes) == 1 else None, [others, no_n] if sizes[1:] else [others]


def _rows_called(body: Grid, pattern: str, *, least: int) -> list[int]:
    """The rows that SPSS names so, in a cell of their own or merged from above, if there are at `least` so many."""
    places = np.flatnonzero(~body.is_number[:, :3].any(axis=0))[::-1]
    called = (body.column(place).forward_fill().str.contains(pattern).arg_true().to_list() for place in places)
    return next((rows for rows in called if least <= len(rows) < len(body.lines)), [])


def _rows_by_their_numbers(body: Grid) -> list[int]:
    """Correlations are known by the 1s on their diagonal, and covariances by a symmetric square at the top."""
    values = body.numbers[:, body.is_number.any(axis=0)]
    height, size = values.shape
    if not 2 <= size < height or (size == 2 and np.isfinite(values[1, 0])):
        return []
    ones = _rows_with_diagonal_ones(values)
    rows = ones or list(range(size))
    square, is_unbroken = values[rows], rows[-1] < size
    # If the next row ends on a 1 too, it belongs to a triangle in which a cell was forgotten.
    goes_on = is_unbroken and np.nanmax(np.abs(values[size]), initial=0) == 1 == values[size, -1]
    if ones:
        is_telling = (square % 1 > 0).any() and (is_symmetric(square) or is_unbroken)
    else:
        is_telling = (
            size > 2 and is_symmetric(square) and np.isfinite(square).all() and len(np.unique(square)) > size + 1
        )
    return rows if is_telling and not goes_on and height - 1 - rows[-1] <= MOST_OTHER_ROWS and is_matrix(square) else []


def _rows_with_diagonal_ones(values: np.ndarray) -> list[int]:
    rows = [0]
    for before, column in pairwise(values.T):
        ones = np.flatnonzero(column[rows[-1] + 1 :][: MOST_OTHER_ROWS + 1] == 1) + rows[-1] + 1
        # A significance of 1.000 has a gap to its left, under the last 1.
        rows += [*ones[np.isfinite(before[ones])].tolist(), *ones.tolist()][:1]
    return rows if len(rows) == values.shape[1] and values[0, 0] == 1 else []
