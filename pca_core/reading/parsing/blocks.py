"""The quick ways through a block of regular lines. Polars parses the numbers, and the other cells come back as text.

Column by column is quickest, but needs clean numbers and pays for each column. Otherwise all the cells are parsed
as one long column, and those that are no number are cut out of the block.
"""

import re
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import polars as pl
import pyarrow as pa

from pca_core.inputs import Positions
from pca_core.reading.parsing.grid import Grid, Mask
from pca_core.reading.parsing.numerals import MARK

MOST_COLUMNS = 400  # that are parsed one by one
_SWAPPED_MARKS = bytes.maketrans(b",.", b".,")
_LINE_END, _QUOTE = b'\n"'


class Texts(NamedTuple):
    """Cells that are still to be written to a grid."""

    rows: Positions
    columns: Positions
    cells: pl.Series


def store_numbers(grid: Grid, rows: slice, block: bytes, separator: str, decimal: str, is_label: Mask) -> Texts | None:
    """Store the numbers in these rows, and return the other cells. None if only the csv module can divide them."""
    if b"#" in block and re.search(rb"(?m)^#(?![\dN])", block):  # a comment, but not #1 or #N/A
        return None
    is_misleading = decimal == "," and b"." in block  # Polars would take 1.234 for a fraction even so
    if grid.width <= MOST_COLUMNS and not is_misleading:
        with suppress(pl.exceptions.PolarsError):
            if texts := _by_column(grid, rows, block, separator, decimal, is_label):
                return texts
    with suppress(pl.exceptions.PolarsError):
        return _by_cell(grid, rows, block if block.endswith(b"\n") else block + b"\n", separator, decimal, is_label)
    return None


def _by_column(grid: Grid, rows: slice, block: bytes, separator: str, decimal: str, is_label: Mask) -> Texts | None:
    schema = {str(place): pl.String if is_text else pl.Float64 for place, is_text in enumerate(is_label)}
    frame = pl.read_csv(block, has_header=False, schema=schema, separator=separator, decimal_comma=decimal == ",")
    if len(frame) != rows.stop - rows.start:
        return None
    gaps, labels = 0, [pl.Series(dtype=pl.String)]
    for place, column in enumerate(frame.get_columns()):
        grid.numbers[rows, place] = np.nan if is_label[place] else column.to_numpy()
        gaps += len(column) if is_label[place] else column.null_count()
        labels += [column] if is_label[place] else []
    if np.count_nonzero(~grid.note_finite(rows)) > gaps:  # NaN or inf is written out
        return None
    places = np.flatnonzero(is_label)
    return Texts(np.tile(np.arange(rows.start, rows.stop), len(places)), places.repeat(len(frame)), pl.concat(labels))


def _by_cell(grid: Grid, rows: slice, block: bytes, separator: str, decimal: str, is_label: Mask) -> Texts | None:
    characters = np.frombuffer(block, np.uint8)
    ends = np.flatnonzero((characters == ord(separator)) | (characters == _LINE_END))
    if b'"' in block:
        ends = ends[np.searchsorted(np.flatnonzero(characters == _QUOTE), ends) % 2 == 0]
    lasts = np.flatnonzero(characters[ends] == _LINE_END)
    widths = np.diff(lasts, prepend=-1)
    if len(widths) != rows.stop - rows.start or widths.max() > grid.width:
        return None
    numbers = _floats(block, separator, decimal).to_numpy()
    if len(numbers) != len(ends):
        return None
    is_present = np.arange(grid.width) < widths[:, None]
    if not is_present.all():
        numbers, given = np.full(is_present.size, np.nan), numbers
        numbers[is_present.ravel()] = given
    grid.numbers[rows] = numbers.reshape(-1, grid.width)
    is_finite = grid.note_finite(rows)

    down, across = np.divmod(np.flatnonzero(np.ascontiguousarray(is_label | ~is_finite) & is_present), grid.width)
    places = (lasts - widths + 1)[down] + across
    starts, stops = np.where(places > 0, ends[places - 1] + 1, 0), ends[places]
    # NA can fill much of a table, and its spelling is needed only among labels.
    is_na = (stops - starts == 2) & (characters[starts] == ord("N")) & (characters[stops - 1] == ord("A"))
    grid.kinds[rows][down[is_na], across[is_na]] = MARK
    is_text = (stops > starts) & (is_label[across] | ~is_na)
    return Texts(down[is_text] + rows.start, across[is_text], _cut(block, starts[is_text], stops[is_text]))


def _floats(block: bytes, separator: str, decimal: str) -> pl.Series:
    """Each cell's number or null. Polars is told that the separator ends a line."""
    cells = f"cell{separator}".encode() + block.replace(b"\n", separator.encode())
    cells = cells.translate(_SWAPPED_MARKS) if decimal == "," else cells
    end = chr(cells[len("cell")])
    return pl.read_csv(cells, separator="\n", eol_char=end, schema={"cell": pl.Float64}, ignore_errors=True).to_series()


def _cut(block: bytes, starts: Positions, stops: Positions) -> pl.Series:
    """Arrow sees the block as cells and the gaps between them, without a copy."""
    offsets = np.append(np.column_stack([starts, stops]), len(block)).astype(np.int64)
    parts = pa.LargeStringArray.from_buffers(len(offsets) - 1, pa.py_buffer(offsets), pa.py_buffer(block))
    cells = pl.Series(parts.take(np.arange(0, len(parts), 2)))
    if b'"' in block:
        cells = cells.str.replace(r'^ *"(.*)"\s*$', "${1}").str.replace_all('""', '"', literal=True)
    return cells
