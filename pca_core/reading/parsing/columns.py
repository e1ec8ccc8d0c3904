"""From rows of cells to named columns of numbers or text."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import polars as pl

from pca_core.errors import MOST_NAMES, Caution, Doubt, Message, Notice
from pca_core.inputs import Positions, distinct_names
from pca_core.lazy import cached_property
from pca_core.reading.parsing.grid import Grid, as_slice
from pca_core.reading.parsing.numerals import CODE, EMPTY, MARK, WORD


@dataclass(frozen=True, eq=False)
class Columns:
    """The rows of data, the heading over each column ("" where the file gives none), and the file's own `index`.

    Columns are known by their place in the grid. After a change to the cells, make a new one with `replace`.
    """

    body: Grid
    headings: list[str]
    index: tuple[int, ...] = ()

    @cached_property
    def _values(self) -> Positions:
        return len(self.body.lines) - self.body.count(lambda kind: kind <= WORD)

    @cached_property
    def _words(self) -> Positions:
        return self.body.count(lambda kind: kind == WORD)

    @cached_property
    def _strays(self) -> list[int]:
        """Columns past the end of the header that hold only a few cells."""
        end = max((place for place, heading in enumerate(self.headings) if heading), default=len(self.headings))
        counts = self._values + self._words
        return [place for place in range(end + 1, len(self.headings)) if 0 < counts[place] < len(self.body.lines) / 2]

    @cached_property
    def names(self) -> dict[int, str]:
        """The name of each column that is kept."""
        kept = np.setdiff1d(np.flatnonzero(self._values + self._words), self._strays).tolist()
        # The file's own names come first, so that a column called X1 keeps its name beside an unnamed one.
        wanted = {place: self.headings[place] for place in kept if self.headings[place]}
        wanted |= {place: f"X{number}" for number, place in enumerate(kept, 1) if place not in wanted}
        return dict(sorted(zip(wanted, distinct_names(wanted.values()), strict=True)))

    @cached_property
    def places(self) -> dict[str, int]:
        return {name: place for place, name in self.names.items()}

    @cached_property
    def numeric(self) -> list[int]:
        """Columns with at least as many numbers as words, other than codes such as 007."""
        is_numeric = (self._values > 0) & (self._values >= self._words)
        for place in np.flatnonzero(is_numeric & (self.body.kinds.max(axis=0, initial=0) == CODE)):
            codes = self.body.column(place).filter(self.body.kinds[:, place] == CODE)
            is_all_codes = codes.str.starts_with("0").any() or len(codes) == self._values[place]
            is_numeric[place] = not is_all_codes or (self.body.numbers[:, place] % 1 > 0).any()
        return [place for place in self.names if is_numeric[place]]

    @cached_property
    def textual(self) -> list[int]:
        return sorted(self.names.keys() - set(self.numeric))

    @property
    def wordy(self) -> list[int]:
        """The columns that hold any word."""
        return [place for place in self.names if self._words[place]]

    def text(self, place: int) -> pl.Series:
        """A column as text, with null for an empty cell or a mark for missing."""
        cells, is_mark = self.body.column(place), self.body.kinds[:, place] == MARK
        return cells.set(pl.Series(is_mark), None) if is_mark.any() else cells

    def table(self, variables: list[int]) -> pd.DataFrame:
        """Every column, with the `variables` in one block so that they can be taken out without a copy."""
        numbers, index = self.body.numbers, pd.RangeIndex(1, len(self.body.lines) + 1)
        parts = [
            pd.DataFrame(numbers[:, as_slice(np.array(places))], index, [self.names[p] for p in places], copy=False)
            for places in (variables, sorted(set(self.numeric) - set(variables)))
            if places
        ]
        texts = {self.names[place]: pd.array(self.text(place).to_arrow(), "str") for place in self.textual}
        return pd.concat([*parts, pd.DataFrame(texts, index, copy=False)], axis=1)[list(self.names.values())]

    def notices(self, variables: list[int]) -> list[Notice]:
        notices = self._unusable_cells([place for place in variables if self._words[place]])
        if empty := [name for place, name in enumerate(self.headings) if name and place not in self.names]:
            notices.append(
                Notice(
                    "{names} {names:has|have} no values, and so {names:is|are} left out.", code="no_values", names=empty
                )
            )
        if self._strays:
            notices.append(
                Caution(
                    "Cells beyond the last named column were left out on {lines:line|lines} {lines}. "
                    "Check that the other cells there are in the right columns.",
                    code="stray_cells",
                    lines=self.body.lines[self.body.kinds[:, self._strays].any(axis=1)].tolist(),
                )
            )
        return notices

    def misalignments(self, variables: list[int], *, is_spaced: bool) -> list[Notice]:
        """Signs that cells are under the wrong names, or that the columns are not one table."""
        notices: list[Notice] = []
        headings, first, kinds = self.headings, min(self.names), self.body.kinds
        for place in self.names:
            is_repeat = headings[place] and headings[place : place + 2] == headings[first : first + 2]
            follows_gap = self._words[place] > self._values[place] and place - 1 not in self.names
            if variables[0] < place < variables[-1] and (is_repeat or (follows_gap and not headings[place - 1])):
                notices.append(
                    Caution(
                        "A second table seems to start at the column {name}, and was read as more columns of the "
                        "first. If its rows are other observations, move it below the first or to its own file.",
                        code="tables_side_by_side",
                        name=self.names[place],
                    )
                )
                break
        end = max((place for place, heading in enumerate(headings) if heading), default=max(self.names))
        is_odd = (kinds[:, variables[-1]] != EMPTY) & (variables[-1] > end)
        if is_spaced:  # only cells that kept their text tell a short line from a mark for missing
            is_odd |= (self.body.codes[:, variables[0]] > 0) & (kinds[:, end] == EMPTY)
            is_odd |= kinds[:, end + 1 :].any(axis=1)
        if is_odd.any():
            notices.append(
                Caution(
                    "There are too many or too few cells on {lines:line|lines} {lines}. "
                    "Check that the values are under the right names.",
                    code="ragged_lines",
                    lines=self.body.lines[is_odd].tolist(),
                )
            )
        return notices

    def _unusable_cells(self, places: list[int]) -> list[Notice]:
        rows, columns = np.nonzero(self.body.kinds[:, places] == WORD)
        cells, kind = [], Notice
        for row, place in zip(rows[:MOST_NAMES].tolist(), np.take(places, columns[:MOST_NAMES]), strict=True):
            text = self.body.texts[int(self.body.codes[row, place])][:40]
            cells.append(Message("“{text}” ({name}, row {row:,})", text=text, name=self.names[place], row=row + 1))
            kind = Doubt if any(map(str.isdigit, text)) else kind  # such as >100, which is more than a gap
        said = Message(
            "{count:,} {count:cell is not a number, and counts|cells are not numbers, and count} as missing: {cells}."
        )
        notice = kind(
            said.template,
            code="not_numbers",
            count=len(rows),
            cells=[*cells[:-1], "…"] if len(rows) > len(cells) else cells,
        )
        return [notice] if cells else []
