"""Where the table lies among the titles, notes and other tables of a sheet."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from pca_core.errors import Caution, InputError, Notice
from pca_core.inputs import Positions
from pca_core.lazy import cached_property
from pca_core.reading import header
from pca_core.reading.grid import NOT_NUMBER, WORD, Grid, tally

# Words that stand in for a measurement, and so do not make their row a header or a note.
_NO_READING = r"(?i)^(<\s*[\d.,]+|n\.?d\.?|bdl|<?lo[dq]|trace|未检出|#(div/0|value|num|ref)!)$"


@dataclass(frozen=True)
class Layout:
    """The rows of the grid that hold the names and the data."""

    header: list[int]
    body: Positions
    notices: list[Notice]


class _Rows:
    """What each row holds in the measured columns, which are those with more numbers than words."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.numbers = tally(grid.is_number, 1)
        self.filled = self.numbers + grid.count(1, NOT_NUMBER)
        sample = np.flatnonzero(self.numbers)
        sample = sample[:: len(sample) // 5000 + 1]
        self.measured = grid.is_number[sample].sum(axis=0) > grid.count(0, WORD, pl.col("row").is_in(sample))
        is_measured = pl.col("column").is_in(np.flatnonzero(self.measured))
        self.numbers -= tally(grid.is_number[:, ~self.measured], 1)
        self.words = grid.count(1, WORD, is_measured)
        below_names = pl.col("row") > int((self.words > 0).argmax())
        self.words -= grid.count(1, WORD, is_measured, below_names, pl.col("text").str.contains(_NO_READING))
        self.entries = self.numbers + grid.count(1, NOT_NUMBER, is_measured)
        self.is_data = (self.numbers > 0) & (self.numbers >= self.words)
        if not self.is_data.any():
            raise InputError(
                "No column of numbers was found. Check the separator and the sheet, or choose another file."
            )
        self.usual = np.median(self.filled[self.is_data])
        self.is_full = self.filled > self.usual / 2

    @cached_property
    def follows_gap(self) -> Positions:
        """The rows that come after an empty line or a title, unless every second line is empty."""
        gaps = np.flatnonzero((self.filled[1:] > 1) & (self.filled[:-1] <= 1) & ~self.is_data[:-1]) + 1
        return gaps if len(gaps) < 0.9 * self.is_data.sum() else gaps[:0]

    def first_data(self) -> int:
        starts = np.flatnonzero(self.is_data & self.is_full)
        # A lone row of numbers just above the names is part of the title, as in "Year, 2020", and so are the
        # settings that an instrument lists, one to a line.
        is_names = (self.words[:200] > self.numbers[:200]) & (self.filled[:200] > self.filled[starts[0]])
        for row in np.flatnonzero(is_names[: starts[-1]]):
            above, below = np.split(starts, [np.searchsorted(starts, row)])
            is_title = len(above) <= 3 and not self.words[: starts[0]].any()
            if len(above) and (is_title or np.median(self.filled[above]) <= 2 <= self.numbers[below[0]]):
                return int(below[0])
        return int(starts[0])

    def is_sparse_data(self, row: int) -> bool:
        return bool(self.is_data[row] or (self.entries[row] > 0 and self.words[row] == 0))


def find_layout(grid: Grid, header_rows: int | None, *, whole: bool) -> Layout:
    """`whole` says that the user chose these lines, so that they hold one table."""
    if grid.texts.is_empty() and not grid.is_number.any():
        raise InputError("There is nothing to read: the file or sheet is empty. Choose another one.")
    rows = _Rows(grid)
    names, first = _detect_top(rows)
    if header_rows is not None and (whole or header_rows != len(names)):
        top = 0 if whole else min([*names, first])
        filled = np.flatnonzero(rows.filled[top:]) + top
        names = filled[:header_rows].tolist()
        first = names[-1] + 1 if names else top
    end = len(grid.lines) if whole else _next_table(rows, first)
    body = _body(rows, first, end, names)
    is_left_out = rows.filled[:end] > 0
    is_left_out[names] = is_left_out[body] = False
    left_out = np.flatnonzero(is_left_out)
    is_doubtful = (rows.numbers[left_out] > 0) & (left_out >= first)
    doubtful, skipped = (grid.lines[left_out[kind]].tolist() for kind in (is_doubtful, ~is_doubtful))
    notices = [
        Caution(
            "Left out as notes, though they hold numbers: {lines:line|lines} {lines}. To keep them, set the lines.",
            lines=doubtful,
        ),
        Notice("{lines:Line|Lines} {lines} {lines:was|were} left out as titles or notes.", lines=skipped),
    ]
    notices = [notice for notice in notices if notice.values["lines"]]
    if end < len(grid.lines):
        notices.append(
            Caution(
                "Another table starts at line {line:,}, and only the first was read. Set the lines to read another.",
                line=int(grid.lines[end]),
            )
        )
    return Layout(names, body, notices)


def _detect_top(rows: _Rows) -> tuple[list[int], int]:
    """The header rows, and the first row after them."""
    measured, first = rows.measured, rows.first_data()
    grid = rows.grid.take(np.arange(min(first + 50, len(rows.filled))))
    below = grid.numbers[first + 1 : first + 4, measured]
    could_be_chance = measured.sum() < 3 and first > 0 and rows.words[first - 1] == measured.sum()
    if header.are_years(grid.numbers[first, measured]) and not (could_be_chance or any(map(header.are_years, below))):
        return header.extended(grid, first, measured), first + 1
    start = first
    while start > 0 and rows.is_sparse_data(start - 1):  # the tip of a triangle, or rows with gaps
        start -= 1
    if names := header.rows_above(grid, start, measured):
        return names, names[-1] + 1
    if header.numbers_are_names(grid, first, measured) or 2 * rows.words[first] >= rows.entries[first]:
        return [first], first + 1
    return [], start


def _next_table(rows: _Rows, first: int) -> int:
    """The row where a gap is followed by a header and more data, or else the end."""
    data = np.flatnonzero(rows.is_data & rows.is_full)
    data = data[data >= first]
    for row in rows.follows_gap.tolist():
        if len(data) and data[0] < row < data[-1]:
            is_named = rows.words[row] > max(rows.numbers[row], 1)
            if is_named or header.are_years(rows.grid.numbers[row, rows.measured]):
                return int(row)
    return len(rows.filled)


def _body(rows: _Rows, first: int, end: int, names: list[int]) -> Positions:
    grid = rows.grid
    keep = (rows.entries > 0) | (rows.filled > 1)
    keep[:first] = keep[end:] = False
    if names and keep[first : first + 1].any() and rows.filled[first] < rows.usual:  # dashes in place of units
        keep[first] = grid.is_number[first].any() or grid.count(1, WORD)[first]
    is_wordy = keep & (rows.words > rows.numbers)
    # A header may be repeated on each page, or where files were joined.
    for name in names if is_wordy.any() else []:
        column = int((grid.is_word[name] & rows.measured).argmax())
        is_repeat = (grid.column(column) == grid.row(name)[column]).fill_null(False).to_numpy()
        keep &= ~(is_wordy & is_repeat)
    # Notes come after all the data, in words or set apart by a gap.
    solid = np.flatnonzero(keep & rows.is_data & (rows.filled >= rows.usual))
    tail = solid[-1] + 1 if len(solid) else first
    is_apart = np.logical_or.accumulate(rows.filled[tail:] == 0) & (len(rows.follows_gap) > 0)
    is_note = is_wordy[tail:] | (is_apart & (2 * rows.numbers[tail:] <= rows.measured.sum()))
    for last in np.flatnonzero(rows.is_data[tail:] & keep[tail:] & ~is_note)[-1:]:
        is_note[:last] = False
    keep[tail:] &= ~is_note & ((rows.entries > 0) | rows.is_full)[tail:]
    return np.flatnonzero(keep)
