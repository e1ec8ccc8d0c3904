"""Recognising a covariance or correlation matrix, whole or as a triangle, and naming its variables."""

import re

import numpy as np
import pandas as pd

from pca_core.errors import Caution, InputError, Notice
from pca_core.inputs import MAX_SHORT_SIDE, Floats, Matrix
from pca_core.reading.meaning.printouts import without_other_rows
from pca_core.reading.meaning.squares import is_matrix, is_symmetric, least_eigenvalue, refuse_ragged, squared
from pca_core.reading.parsing.grid import Grid
from pca_core.reading.parsing.numerals import WORD

_STATISTIC = re.compile(r"(?i)m|mean|s\.?d\.?|n|α|alpha|平?均[值数]|标准差")
_NO_DIAGONAL = Caution(
    "The matrix has no diagonal, so it was read as correlations, with 1 on the diagonal.", code="no_diagonal"
)


def find_matrix(body: Grid, names: list[str], *, insist: bool) -> Matrix | None:
    """The matrix that the rows hold. With `insist`, any square of numbers is one."""
    body, n, notices = without_other_rows(body)
    size, width = body.numbers.shape
    statistics = [place for place, name in enumerate(names[:5]) if _STATISTIC.fullmatch(name)]
    longest = np.isfinite(body.numbers[: width + 1]).sum(axis=1).max()
    if 2 <= size <= min(width + 1, MAX_SHORT_SIDE) and longest <= size + 1 + len(statistics):
        body = _in_header_order(body, names)
        values, columns = np.where(body.is_number, body.numbers, np.nan), np.flatnonzero(body.is_number.any(axis=0))
        is_numbered = len(columns) > 0 and bool((np.diff(values[:, columns[0]]) == 1).all())
        # All the columns are tried, then those after the row numbers, then those that are not means and the like.
        proposals = [(columns, names, notices), (columns[1:], names, notices)][: 1 + is_numbered]
        if len(statistics) >= 2 and size > 2:
            extra = [names[place] for place in statistics]
            aside = Notice("Columns beside the matrix were left out: {names}.", code="not_matrix", names=extra)
            others = ["" if place in statistics else name for place, name in enumerate(names)]
            proposals.append((np.setdiff1d(columns, statistics), others, [*notices, aside]))
        for places, headings, said in proposals:
            cells, (above, beside) = values[:, places], _labels(body, headings)
            completed, square = _with_unit_diagonal(cells, above, beside), squared(cells)
            if completed is not None:
                return Matrix(completed, n, notices=(*said, _NO_DIAGONAL))
            if square is not None and (insist or is_matrix(square)):
                if not is_symmetric(square):  # cells may have slid out of place
                    refuse_ragged(cells, body.lines)
                return Matrix(pd.DataFrame(square, columns=_variables(above, beside, size)), n, notices=tuple(said))
        refuse_ragged(values[:, columns[is_numbered:]], body.lines)
    if insist:
        raise InputError(
            "A matrix must be a square or a triangle of numbers, but this has {rows} rows and {columns} number "
            "columns. Check the header and the lines to read.",
            code="not_square",
            rows=size,
            columns=int(body.is_number.any(axis=0).sum()),
        )
    return None


def _with_unit_diagonal(cells: Floats, above: list[str], beside: list[str]) -> pd.DataFrame | None:
    """Correlations whose diagonal is blank, dashed or left off."""
    present = np.isfinite(cells)
    if present.sum() < 3 or (np.abs(cells) > 1).any():
        return None
    if np.array_equal(present, ~np.eye(len(cells), dtype=bool)):
        square = np.where(present, cells, 1)
        variables = _variables(above, beside, len(square))
        return pd.DataFrame(square, columns=variables) if np.allclose(square, square.T) else None
    triangle = squared(cells[present.any(axis=1)])
    if triangle is None or len(cells) > len(triangle) + 1 or (np.diag(triangle) == 1).all():
        return None
    size, is_lower = len(triangle) + 1, bool(np.isnan(triangle[0, -1]))
    if not np.array_equal(np.isfinite(triangle if is_lower else triangle.T), np.tri(size - 1)):
        return None
    square = np.pad(triangle, ((1, 0), (0, 1)) if is_lower else ((0, 1), (1, 0)), constant_values=np.nan)
    np.fill_diagonal(square, 1)
    named = list(dict.fromkeys(above + beside if is_lower else beside + above))
    if len(cells) == size:
        return pd.DataFrame(square, columns=_variables(above, beside, size))
    # Small covariances look the same, so the names must be one too many, or only this reading possible.
    if len(named) == size and beside in ([], named[1:] if is_lower else named[:-1]):
        return pd.DataFrame(square, columns=named)
    is_only_reading = least_eigenvalue(triangle) < -0.01 * np.nanmax(triangle) and least_eigenvalue(square) > 0
    return pd.DataFrame(square, columns=[""] * size) if is_only_reading and len(beside) == 0 else None


def _in_header_order(body: Grid, names: list[str]) -> Grid:
    """Rows that carry the names of the columns in another order are matched to them."""
    for place in np.flatnonzero((body.kinds == WORD).all(axis=0))[:1]:
        rows = {label: row for row, label in enumerate(body.column(place))}
        order = [rows[name] for name in names if name in rows]
        if sorted(order) == list(range(len(body.lines))):
            return body.take(np.array(order))
    return body


def _labels(body: Grid, names: list[str]) -> tuple[list[str], list[str]]:
    """The names over the columns that are not text, and those beside the rows."""
    is_text = np.asarray((body.kinds == WORD).all(axis=0))
    above = [name for name, skip in zip(names, is_text, strict=True) if name and not skip]
    return above, body.column(int(is_text.argmax())).to_list() if is_text.any() else []


def _variables(above: list[str], beside: list[str], size: int) -> list[str]:
    above = above[-size:]
    if beside and (len(above) < size or all(name.strip("().").isdigit() for name in above)):
        return beside
    return above if len(above) == size else [""] * size
