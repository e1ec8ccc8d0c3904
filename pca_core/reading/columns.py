"""From rows of cells to named columns of numbers or text."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import polars as pl
from numpy.typing import NDArray

from pca_core.errors import MOST_NAMES, Caution, Message, Notice
from pca_core.inputs import Positions, distinct_names
from pca_core.lazy import cached_property
from pca_core.reading import numerals
from pca_core.reading.grid import NOT_NUMBER, WORD, Grid, as_slice, tally


@dataclass(frozen=True, eq=False)
class Columns:
    """The rows of data and the heading over each column, which is "" where the file gives none."""

    body: Grid
    headings: list[str]

    @cached_property
    def _numbers(self) -> NDArray[np.int32]:
        return tally(self.body.is_number, 0)

    @cached_property
    def _counts(self) -> Positions:
        return np.add(self._numbers, self.body.count(0, NOT_NUMBER), dtype=np.intp)

    @cached_property
    def _strays(self) -> list[int]:
        """Columns past the end of the header that hold only a few cells."""
        end = max((place for place, heading in enumerate(self.headings) if heading), default=len(self.headings))
        beyond = range(end + 1, len(self.headings))
        return [place for place in beyond if 0 < self._counts[place] < len(self.body.lines) / 2]

    @cached_property
    def _has_values(self) -> Positions:
        return np.flatnonzero(self._numbers + self.body.count(0, WORD))

    @cached_property
    def names(self) -> dict[int, str]:
        """The name of each column that is kept, by its place in the grid."""
        kept = np.setdiff1d(self._has_values, self._strays).tolist()
        # The file's own names come first, so that a column called X1 keeps its name beside an unnamed one.
        wanted = {place: self.headings[place] for place in kept if self.headings[place]}
        wanted |= {place: f"X{number}" for number, place in enumerate(kept, 1) if place not in wanted}
        return dict(sorted(zip(wanted, distinct_names(wanted.values()), strict=True)))

    @cached_property
    def numeric(self) -> list[int]:
        """Columns with more numbers than words, other than codes such as 007."""
        body = self.body
        numbers = self._numbers
        is_numeric = (numbers > 0) & (numbers >= body.count(0, WORD))
        codes = body.texts.filter("number").filter(pl.col("text").str.contains(numerals.CODE))
        for place, padded, count in codes.group_by("column").agg(pl.col("text").min(), pl.len()).rows():
            if (padded.startswith("0") or count == numbers[place]) and not (body.numbers[:, place] % 1 > 0).any():
                is_numeric[place] = False
        return [place for place in self.names if is_numeric[place]]

    @cached_property
    def texts(self) -> dict[int, pl.Series]:
        return {place: self._text(place) for place in sorted(self.names.keys() - set(self.numeric))}

    @cached_property
    def _infinite(self) -> list[tuple[int, int]]:
        gappy = np.flatnonzero(~self.body.is_number.all(axis=0)).tolist()
        return [(row, place) for place in gappy for row in np.isinf(self.body.numbers[:, place]).nonzero()[0].tolist()]

    def _text(self, place: int) -> pl.Series:
        cells = self.body.column(place)
        is_mark = self.body.count(1, NOT_NUMBER, ~WORD, pl.col("column") == place) > 0
        if not is_mark.any() or cells.n_unique() == len(cells):  # among names that all differ, NA is Namibia
            return cells
        return cells.set(pl.Series(is_mark), None)

    def table(self, variables: list[int]) -> pd.DataFrame:
        """Every column, with the `variables` in one block so that they can be taken out without a copy."""
        numbers, index = self.body.numbers, pd.RangeIndex(1, len(self.body.lines) + 1)
        for cell in self._infinite:
            numbers[cell] = np.nan
        parts = [
            pd.DataFrame(numbers[:, as_slice(np.array(places))], index, [self.names[p] for p in places], copy=False)
            for places in (variables, sorted(set(self.numeric) - set(variables)))
            if places
        ]
        parts += [pd.Series(cells.to_numpy(), index, "str", self.names[place]) for place, cells in self.texts.items()]
        return pd.concat(parts, axis=1)[list(self.names.values())]

    def notices(self, variables: list[int]) -> list[Notice]:
        notices = [unusable] if (unusable := self._unusable_cells(variables)) else []
        if empty := [name for place, name in enumerate(self.headings) if name and place not in self.names]:
            notices.append(Notice("{names} {names:has|have} no values, and so {names:is|are} left out.", names=empty))
        if self._strays:
            notices.append(
                Caution(
                    "Cells beyond the last named column were left out on {lines:line|lines} {lines}. "
                    "Check that the other cells there are in the right columns.",
                    lines=self.body.lines[self.body.is_filled[:, self._strays].any(axis=1)].tolist(),
                )
            )
        return notices

    def misalignments(self, variables: list[int], *, is_spaced: bool) -> list[Notice]:
        """Signs that cells are under the wrong names, or that the columns are not one table."""
        notices: list[Notice] = []
        headings, first, last = self.headings, min(self.names), max(self.names)
        end = max((place for place, heading in enumerate(headings) if heading), default=last)
        for place in range(variables[0] + 1, variables[-1]):
            is_repeat = headings[place] and headings[place : place + 2] == headings[first : first + 2]
            follows_gap = place in self.texts and not (self._counts[place - 1] or headings[place - 1])
            if (is_repeat or follows_gap) and place in self.names and not notices:
                notices.append(
                    Caution(
                        "A second table seems to start at the column {name}, and was read as more columns of the "
                        "first. If its rows are other observations, move it below the first or to its own file.",
                        name=self.names[place],
                    )
                )
        lines = self.body.lines[:0]
        if variables[-1] > end:
            lines = self.body.lines[self.body.is_filled[:, variables[-1]]]
        elif is_spaced:  # only cells that were kept as text tell a short line from a mark for missing
            rows = self.body.texts.filter("number", column=variables[0])["row"].to_numpy()
            lines = self.body.lines[rows[~self.body.is_filled[rows, end]]]
        if len(lines):
            notices.append(
                Caution(
                    "The cells on {lines:line|lines} {lines} do not match the columns in number. "
                    "Check that the values are under the right names.",
                    lines=lines.tolist(),
                )
            )
        return notices

    def _unusable_cells(self, variables: list[int]) -> Notice | None:
        cells = self.body.texts.filter(WORD, pl.col("column").is_in(variables)).select("row", "column", "text")
        infinite = [(row, place, str(self.body.numbers[row, place])) for row, place in self._infinite]
        shown = [
            Message("“{text}” ({name}, row {row:,})", text=text[:40], name=self.names.get(place, ""), row=row + 1)
            for row, place, text in (cells.sort("row", "column").head(MOST_NAMES).rows() + infinite)[:MOST_NAMES]
        ]
        if (count := len(cells) + len(infinite)) > len(shown):
            return Notice(
                "{count:,} cells are not numbers, and count as missing. The first are {cells}.",
                count=count,
                cells=shown,
            )
        few = Notice("{cells} {cells:is not a number, and counts|are not numbers, and count} as missing.", cells=shown)
        return few if shown else None
