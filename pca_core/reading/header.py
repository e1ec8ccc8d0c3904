"""Which rows name the columns, and what the names are."""

import re

import numpy as np
from numpy.typing import NDArray

from pca_core.inputs import Floats
from pca_core.reading.grid import Grid

MOST_ROWS = 3
UNIT_HEADING = re.compile(r"[(\[（].*[)\]）]|.*[%‰°/²³].*|[kcmµμn]?[gmls]|ppm|ha|years?|[万亿千]?[元人吨个]")
_CAPTION = re.compile(r"(?i)[(（]?(单\s*位|units?)\s*[:：]\s*\S")  # over a yearbook's table
LABEL_HEADING = re.compile(
    r"(?i)id|name|sample|gene|country|region|label|class|variables?|变量|地区|名称|样品|样本|姓名|指标|编号"
)


def rows_above(grid: Grid, first: int, measured: NDArray[np.bool_]) -> list[int]:
    """The header rows over the data that start at row `first`. Titles name too few of the `measured` columns."""
    filled = grid.is_filled[:first]
    above = np.flatnonzero(filled[:, measured].any(axis=1) & (filled.sum(axis=1) > min(1, len(measured) - 1)))
    rows = extended(grid, int(above[-1]), measured) if len(above) else []
    return rows if filled[rows][:, measured].any(axis=0).mean() >= 0.5 else []


def extended(grid: Grid, row: int, measured: NDArray[np.bool_]) -> list[int]:
    """A header row, with the rows directly over it that it needs: spanning names, or the names of its units."""
    rows = [row]
    while rows[0] > 0 and len(rows) < MOST_ROWS:
        upper, lower = grid.is_filled[rows[0] - 1], grid.is_filled[rows].any(axis=0)
        cells = [cell for cell, wanted in zip(grid.row(rows[0]), measured, strict=True) if wanted]
        is_needed = (
            (upper & ~lower & measured).any()
            or ((upper & ~lower).any() and upper[measured.argmax()])
            or len(set(cells)) < len(cells)
            or 2 * sum(bool(UNIT_HEADING.fullmatch(cell)) for cell in cells) > len(cells)
        )
        is_caption = upper.sum() == 2 and any(map(_CAPTION.match, grid.row(rows[0] - 1)))
        if upper.sum() < 2 or is_caption or not (is_needed or (upper == lower).all()):
            break
        rows.insert(0, rows[0] - 1)
    return rows


def are_years(values: Floats) -> bool:
    values = values[np.isfinite(values)]
    if len(values) < 2 or not ((values % 1 == 0) & (values >= 1800) & (values <= 2100)).all():
        return False
    steps = np.diff(values)
    is_ordered = abs(np.sign(steps).sum()) == len(steps) or len(set(values)) < len(values)  # or in repeated runs
    return bool(is_ordered and (steps != 0).all() and np.median(np.abs(steps)) <= 10)


def numbers_are_names(grid: Grid, row: int, measured: NDArray[np.bool_]) -> bool:
    """Whether the first row of numbers, with no names above it, is a header: 0, 1, 2, or wavelengths, or doses."""
    top, rest = grid.numbers[row, measured], grid.numbers[row + 1 : row + 50, measured]
    values = top[np.isfinite(top)]
    if len(values) < 2 or len(set(values)) < len(values) or not len(rest):
        return False
    corner = int(grid.is_filled[row + 1 : row + 50].any(axis=0).argmax())
    heading, steps = grid.row(row)[corner], np.diff(values)
    if LABEL_HEADING.fullmatch(heading):
        return True
    if not heading and grid.is_filled[row + 1 : row + 50, corner].all():
        return bool(not measured[corner] or (steps == 1).all())
    if values[0] == 1 and np.abs(values).max() == 1:  # the first row of a correlation matrix
        return False
    is_counting = steps[0] > 0 and (steps == steps[0]).all() and (values % 1 == 0).all()
    is_unlike = len(values) > 5 or (len(values) > 2 and values[0] == 0 and (rest % 1 > 0).any())
    is_axis = len(values) >= 20 and np.allclose(steps, steps[0], rtol=0.3)
    return bool(((is_counting and is_unlike) or is_axis) and not np.allclose(np.diff(rest[0]), steps[0], rtol=0.3))


def names(grid: Grid, rows: list[int]) -> list[str]:
    """A name for each column, or "". An upper cell spans the empty cells to its right."""
    joined = [""] * grid.numbers.shape[1]
    for row in reversed(rows):
        span = ""
        for place, cell in enumerate(grid.row(row)):
            span = cell or (span if joined[place] and place > 1 else "")
            joined[place] = " ".join(f"{span} {joined[place]}".split())
    return joined
