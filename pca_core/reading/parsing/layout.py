"""Where the table lies among the titles, notes and other tables of a sheet."""

from dataclasses import dataclass

import numpy as np

from pca_core.errors import Cure, Doubt, InputError, Message, Notice
from pca_core.inputs import Positions
from pca_core.reading.options import Options
from pca_core.reading.parsing import header
from pca_core.reading.parsing.grid import Grid, Mask
from pca_core.reading.parsing.numerals import EMPTY, LIMIT, WORD

TOP_ROWS = 250  # the rows among which the header is looked for
SAMPLE_ROWS = 5000


@dataclass(frozen=True)
class Layout:
    """The rows of the grid that hold the names and the data."""

    header: tuple[int, ...]
    body: Positions
    notices: list[Notice]


def find_layout(grid: Grid, options: Options) -> Layout:
    if options.header in (None, 1) and _is_plain_table(grid):
        return Layout((0,), np.arange(1, len(grid.lines)), [])
    filled = grid.width - grid.count(lambda kind: kind == EMPTY, 1)
    if not filled.any():
        raise InputError("There is nothing to read: the file or sheet is empty.", code="empty")
    measured = _measured(grid.kinds[np.flatnonzero(filled)[:: np.count_nonzero(filled) // SAMPLE_ROWS + 1]])
    rows = _Rows(grid, measured, filled)
    names, first, notices = _top(rows, options)
    end = len(filled) if options.rows else rows.next_table(first)
    body = rows.body(first, end, names, with_notes=options.all_rows)
    is_left_out = filled[:end] > 0
    is_left_out[list(names)] = is_left_out[body] = False
    left_out = np.flatnonzero(is_left_out)
    is_doubtful = (rows.numbers[left_out] > 0) & (left_out >= first) & ~rows.repeats(names)[left_out]
    titles, notes = (grid.lines[left_out[kind]].tolist() for kind in (~is_doubtful, is_doubtful))
    about_lines = (
        Notice("{lines:Line|Lines} {lines} {lines:was|were} left out as titles or notes.", code="notes", lines=titles),
        Doubt(
            "Left out as notes, though they hold numbers: {lines:line|lines} {lines}.",
            code="notes_with_numbers",
            lines=notes,
            cures=[Cure(Message("Keep these rows"), all_rows=True)],
        ),
    )
    notices += [notice for notice in about_lines if notice.values["lines"]]
    if end < len(filled):
        line, last = grid.lines[[end, -1]].tolist()
        notices.append(
            Doubt(
                "Another table starts at line {line:,}, and only the first was read.",
                code="second_table",
                line=line,
                cures=[
                    Cure(Message("Read the other table"), rows=(line, last)),
                    Cure(Message("Read them as one"), rows=(int(grid.lines[min((*names, first))]), last)),
                ],
            )
        )
    return Layout(names, body, notices)


def _is_plain_table(grid: Grid) -> bool:
    """One row of different names, and numbers in every row below it. Such a table is read as it is."""
    kinds = grid.kinds
    if len(kinds) < 2 or not grid.width or kinds[0, 0] > WORD or (kinds[0, 1:] != WORD).any() or kinds[1, 0] == EMPTY:
        return False
    body = grid.take(np.arange(1, len(kinds)))
    measured = _measured(body.kinds[:: len(kinds) // SAMPLE_ROWS + 1])
    has_words = body.count(lambda kind: kind == WORD, 0, measured).any()
    has_numbers = body.count(lambda kind: kind <= WORD, 1, measured) < measured.sum()
    return bool(has_numbers.all() and not has_words and len(set(grid.row(0))) == grid.width)


def _measured(kinds: np.ndarray) -> Mask:
    """The columns with more numbers than words, in the rows that hold any number."""
    kinds = kinds[(kinds >= LIMIT).any(axis=1)]
    return np.asarray((kinds >= LIMIT).sum(axis=0) > (kinds == WORD).sum(axis=0))


def _top(rows: "_Rows", options: Options) -> tuple[tuple[int, ...], int, list[Notice]]:
    """The header rows, the first row after them, and a doubt if another reading comes close."""
    used = np.flatnonzero(rows.filled)
    top = header.Top(rows.grid.take(np.arange(used[:TOP_ROWS][-1] + 1)), rows.measured)
    proposals = [] if options.rows and options.header is not None else top.proposals(options.header)
    if not proposals or len(used) == 1:
        names = tuple(used[: 1 if options.header is None else options.header].tolist())
        return names, names[-1] + 1 if names else 0, []
    best = proposals[0]
    rival = next((other for other in proposals if other.first != best.first), None)
    if rival is None or rival.cost > best.cost + header.CLOSE or len(rival.header) == len(best.header):
        return best.header, best.first, []
    line = int(rows.grid.lines[min(best.first, rival.first)])
    if rival.first > best.first:
        said, action = Message("Line {line:,} was read as data, but could be a header."), Message("Read it as a header")
    else:
        said, action = Message("Line {line:,} was read as a header, but could be data."), Message("Read it as data")
    doubt = Doubt(said.template, code="header", line=line, cures=[Cure(action, header=len(rival.header))])
    return best.header, best.first, [doubt] if options.header is None else []


class _Rows:
    """How many cells each row has `filled`, and what it holds in the measured columns."""

    def __init__(self, grid: Grid, measured: Mask, filled: Positions) -> None:
        self.grid, self.measured, self.filled = grid, measured, filled
        self.numbers = measured.sum() - grid.count(lambda kind: kind <= WORD, 1, measured)
        self.words = grid.count(lambda kind: kind == WORD, 1, measured)
        self.is_data = (self.numbers > 0) & (self.numbers >= self.words)

    def next_table(self, first: int) -> int:
        """The row where a gap is followed by a header and more data, or else the end."""
        data = np.flatnonzero(self.is_data[first:]) + first
        for row in self._after_gaps().tolist() if len(data) else ():
            is_named = self.words[row] > max(self.numbers[row], 1)
            if data[0] < row < data[-1] and (is_named or header.are_years(self.grid.numbers[row, self.measured])):
                return int(row)
        return len(self.filled)

    def _after_gaps(self) -> Positions:
        """The rows that come after an empty line or a title, unless every second line is empty."""
        gaps = np.flatnonzero((self.filled[1:] > 1) & (self.filled[:-1] <= 1) & ~self.is_data[:-1]) + 1
        return gaps if len(gaps) < 0.9 * self.is_data.sum() else gaps[:0]

    def repeats(self, names: tuple[int, ...]) -> Mask:
        """The rows that repeat the header, as on each page or where files were joined."""
        is_repeat = np.zeros(len(self.filled), bool)
        for name in names:
            rows = np.flatnonzero((self.grid.kinds == self.grid.kinds[name]).all(axis=1))
            cells, alike = self.grid.row(name), self.grid.take(rows)
            same = [alike.column(place).fill_null("") == cells[place] for place in range(min(len(cells), 4))]
            is_repeat[rows[np.all(same, axis=0)]] = True
        return is_repeat

    def body(self, first: int, end: int, names: tuple[int, ...], *, with_notes: bool) -> Positions:
        keep = ((self.numbers > 0) | (self.filled > 1)) & ~self.repeats(names)
        keep[:first] = keep[end:] = False
        if not keep.any():
            return np.flatnonzero(keep)
        usual = np.median(self.filled[keep])
        if names and self.filled[first] < usual and self.grid.kinds[first].max() < WORD:  # dashes in place of units
            keep[first] = False
        # Notes come after all the data, and are in words or set apart by a gap.
        solid = np.flatnonzero(keep & (self.numbers > 0) & (self.filled >= usual))
        tail = np.s_[solid[-1] + 1 if len(solid) else end :]
        is_apart = np.logical_or.accumulate(self.filled[tail] == 0) & (len(self._after_gaps()) > 0)
        is_note = (self.words[tail] > self.numbers[tail]) | (is_apart & (2 * self.numbers[tail] <= self.measured.sum()))
        is_note |= (self.numbers[tail] == 0) & (2 * self.filled[tail] <= usual)
        for last in np.flatnonzero(self.is_data[tail] & keep[tail] & ~is_note)[-1:]:
            is_note[:last] = False
        keep[tail] &= ~is_note | (with_notes & (self.numbers[tail] > 0))
        return np.flatnonzero(keep)
