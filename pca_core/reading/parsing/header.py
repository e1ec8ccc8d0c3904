"""Which rows name the columns. Every way to divide the top rows into titles, names and data is given a cost.

A cost is how badly a row fits its part, where 1 is as bad as a row of names among the numbers.
"""

import re
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np

from pca_core.inputs import Floats
from pca_core.reading.parsing.grid import Grid, Mask
from pca_core.reading.parsing.numerals import EMPTY, LIMIT, MARK, NUMBER, QUANTITY, WORD

MOST_ROWS = 3
CLOSE = 0.2  # a reading that costs so little more than the best is a doubt
NO_HEADER = 0.25
SHORT_TITLE, FULL_TITLE = 0.02, 0.8
NEEDED_ROW, NEEDLESS_ROW = 0.1, 0.6  # for each header row but one
UNNAMED_LABELS, ONLY_UNITS, REPEATED_NAMES, NUMBERS_AS_NAMES = 0.15, 0.3, 0.5, 0.8

UNIT_HEADING = re.compile(r"[(\[（].*[)\]）]|.*[%‰°/²³].*|[kcmµμn]?[gmls]|ppm|ha|years?|[万亿千]?[元人吨个]")
LABEL_HEADING = re.compile(
    r"(?i)id|name|sample|gene|country|region|label|class|variables?|变量|地区|名称|样品|样本|姓名|指标|编号"
)
_QUALTRICS = '{"ImportId"'


@dataclass(frozen=True, order=True)
class Proposal:
    cost: float
    first: int  # the first row of data
    header: tuple[int, ...]


class Top:
    """The first rows of a grid. The `measured` columns are those with more numbers than words."""

    def __init__(self, grid: Grid, measured: Mask) -> None:
        self.grid, self.measured, self.text = grid, measured, cache(grid.row)
        self.filled = grid.kinds != EMPTY
        counts = self.filled.sum(axis=1)
        self.usual = np.median(counts[counts > 0][-50:])
        self.used = self.filled.sum(axis=0) > 0.5 * np.count_nonzero(counts > 1)
        self.wanted = measured if measured.any() else self.filled[counts >= self.usual].any(axis=0)
        # A row with one word is a title or a note under any reading.
        is_lone_word = (counts == 1) & (grid.kinds == WORD).any(axis=1) & (self.usual > 1)
        self.rows: list[int] = np.flatnonzero((counts > 0) & ~is_lone_word).tolist()

    def proposals(self, count: int | None) -> list[Proposal]:
        """The readings with `count` header rows, or with any number, cheapest first."""
        rows = self.rows
        as_title = np.array([0, *map(self._as_title, rows)]).cumsum()
        as_data = np.array([*map(self._as_data, rows), 0])
        # The data start within the first few full rows, or after a row that cannot be data.
        starts = [at for at in range(len(rows)) if as_title[at] <= 4 or at == count or as_data[at - 1] >= 0.5]
        starts = [at for at in starts if at <= MOST_ROWS or as_title[at] - as_title[at - 1] > SHORT_TITLE * 2][:40]
        found = []
        for at in starts:
            rest = as_data[at:].sum()
            for size in range(MOST_ROWS + 1) if count is None else [count]:
                header = tuple(rows[at - size : at])
                if 0 < size <= at:
                    cost = as_title[at - size] + self._as_names(header) + self._looks_like_names(rows[at], alone=False)
                elif size == 0:  # with no names below them, rows are seldom titles
                    cost = NO_HEADER + at + as_data[at] + self._looks_like_names(rows[at], alone=True)
                else:
                    continue
                found.append(Proposal(float(cost + rest), rows[at], header))
        return sorted(found)

    def _as_title(self, row: int) -> float:
        kinds, count = self.grid.kinds[row], self.filled[row].sum()
        is_setting = (kinds >= LIMIT).sum() == 1  # as in "Year, 2020"
        is_caption = count < self.usual and not self.filled[row, self.wanted].all()
        if count == 2 and (kinds == WORD).any() and (is_setting or is_caption):
            return SHORT_TITLE
        return float(FULL_TITLE * min(count / self.usual, 1))

    def _as_data(self, row: int) -> float:
        """The share of the measured columns that hold a word. One word in several of them is a way to say "none"."""
        kinds = self.grid.kinds[row]
        places = np.flatnonzero((kinds == WORD) & self.measured)
        if not self.measured.any():
            return float(self.text(row)[-1].startswith(_QUALTRICS))
        words = [self.text(row)[place] for place in places]
        count = len(words) if words and UNIT_HEADING.fullmatch(words[0]) else len(set(words))
        return float(count / self.measured.sum() * (0.5 if (kinds[self.measured] >= NUMBER).any() else 1))

    def _as_names(self, header: tuple[int, ...]) -> float:
        named = self.filled[list(header)].any(axis=0)
        joined = [name for name in np.compress(self.wanted, names(list(map(self.text, header)))) if name]
        return float(
            (~named[self.wanted]).mean()
            + UNNAMED_LABELS * (self.used & ~named).any()
            + REPEATED_NAMES * (len(joined) - len(set(joined))) / self.wanted.sum()
            + NUMBERS_AS_NAMES * (self._like_data(header[-1]) + sum(map(self._like_data, header[:-1])) / 3)
            + ONLY_UNITS * self._are_units(header[0])
            + sum(NEEDED_ROW if self._needs(lower, upper) else NEEDLESS_ROW for upper, lower in pairwise(header))
        )

    def _like_data(self, row: int) -> float:
        """The share of a row's cells that are numbers, or marks and quantities like those below them."""
        kinds, below = self.grid.kinds[row], self.grid.kinds[row + 1 :]
        is_like = (
            (kinds >= NUMBER) | (kinds == MARK) | (np.isin(kinds, (LIMIT, QUANTITY)) & (below == kinds).any(axis=0))
        )
        return float(is_like[self.wanted].sum() / max(self.filled[row, self.wanted].sum(), 1))

    def _are_units(self, row: int) -> bool:
        cells = np.compress(self.wanted, self.text(row))[:50]
        return 2 * sum(bool(UNIT_HEADING.fullmatch(cell)) for cell in cells) > len(cells)

    def _needs(self, lower: int, upper: int) -> bool:
        """Whether a header row is incomplete without the one directly above it."""
        fills = self.filled[upper] & ~self.filled[lower]
        cells = np.compress(self.wanted & self.filled[upper], self.text(upper))
        is_spanned = fills.any() and (fills[self.wanted].any() or self.filled[upper, self.wanted.argmax()])
        is_spanned &= not (self.filled[upper, self.used].all() and self.filled[lower, self.used.argmax()])
        is_part = is_spanned or len(set(cells)) < len(cells) or self._are_units(lower)
        is_part = is_part and self.filled[lower, self.measured].any()
        return lower == upper + 1 and bool(is_part or _describes(self.text(lower), self.text(upper)))

    def _looks_like_names(self, row: int, *, alone: bool) -> float:
        """The signs that a row of numbers is a header: an empty corner, years, wavelengths. `alone` has none above."""
        values = self.grid.numbers[row, self.measured]
        values, below = values[np.isfinite(values)], self.grid.numbers[row + 1 : row + 50, self.measured]
        if len(values) < 2 or not np.isfinite(below).any() or (values[0] == 1 and np.abs(values).max() == 1):
            return 0  # the last is the first row of a correlation matrix
        steps, steps_below = np.diff(values), np.diff(below)
        corner = int(self.used.argmax())
        is_corner_empty = not self.filled[row, corner] and (not self.measured[corner] or (steps == 1).all())
        is_heading = LABEL_HEADING.fullmatch(self.text(row)[corner])
        cost = (1 if alone else 0.4) * bool((is_heading or is_corner_empty) and len(set(values)) > 1)
        if are_years(values):
            return cost + (0.5 if 1800 <= np.nanmedian(below) <= 2100 else 1)
        if not alone or not ((steps > 0).all() or (steps < 0).all()):
            return cost
        is_counting = values[0] == 0 and len(values) > 2 and (below % 1 > 0).any()
        is_even = np.allclose(steps, steps[0], rtol=0.3 if len(values) >= 20 else 0) and (
            len(values) > 5 or is_counting
        )
        if is_even and not np.allclose(steps_below[0], steps[0], rtol=0.3):
            return cost + 1
        are_others_ordered = (np.sign(steps_below) == np.sign(steps[0])).mean() > 0.7
        return cost + 0.5 * (len(values) > 4 and not are_others_ordered)


def are_years(values: Floats) -> bool:
    values = values[np.isfinite(values)]
    if len(values) < 2 or not ((values % 1 == 0) & (values >= 1800) & (values <= 2100)).all():
        return False
    steps = np.diff(values)
    is_ordered = abs(np.sign(steps).sum()) == len(steps) or len(set(values)) < len(values)  # or in repeated runs
    return bool(is_ordered and (steps != 0).all() and np.median(np.abs(steps)) <= 10)


def names(rows: list[list[str]]) -> list[str]:
    """A name for each column, or "". An upper cell spans the empty cells to its right."""
    if len(rows) > 1 and all(rows[0]) and any(_describes(row, rows[0]) for row in rows[1:]):
        rows = rows[:1]
    joined = [" ".join(cell.split()) for cell in rows[-1]]
    for row in reversed(rows[:-1]):
        span = ""
        for place, cell in enumerate(row):
            span = cell or (span if joined[place] and place > 1 else "")
            if span != joined[place]:
                joined[place] = " ".join(f"{span} {joined[place]}".split())
    return joined


def _describes(lower: list[str], upper: list[str]) -> bool:
    """Whether a row holds the questions or the internal keys that survey platforms write below the names."""
    repeats = sum(bool(cell) and cell == name for cell, name in zip(lower, upper, strict=True))
    return lower[-1].startswith(_QUALTRICS) or repeats > 1 or 3 * sum(len(cell) > 40 for cell in lower) > len(lower)
