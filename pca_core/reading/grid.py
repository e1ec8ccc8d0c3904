"""The cells of a file, whatever its format, before anything is known of headers or labels."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pca_core.errors import Caution, Notice
from pca_core.inputs import MAX_CELLS, MAX_SHORT_SIDE, Floats, Positions, Reading, check_size
from pca_core.lazy import cached_property
from pca_core.reading import numerals

WORD, NOT_NUMBER = pl.col("word"), ~pl.col("number")
MARGIN = 20  # rows and columns that may be titles and labels, and so do not count towards the limits


@dataclass(frozen=True, eq=False)
class Grid:
    """A rectangle of numbers, NaN wherever there is none, and a list of the cells that were written as text.

    `texts` has a `row`, a `column` and a `text` for each, and `word` is true unless it is a number or a mark for
    missing. One list for all columns keeps the work the same whether a table is tall or wide.
    `lines` gives each row's line in the file, from 1.
    """

    numbers: Floats
    texts: pl.DataFrame
    lines: Positions

    @cached_property
    def is_number(self) -> NDArray[np.bool_]:
        return np.isfinite(self.numbers)

    @cached_property
    def is_word(self) -> NDArray[np.bool_]:
        return self._marked(self.texts.filter("word"), np.zeros(self.numbers.shape, bool, order="F"))

    @cached_property
    def is_filled(self) -> NDArray[np.bool_]:
        return self._marked(self.texts, self.is_number.copy(order="K"))

    @staticmethod
    def _marked(cells: pl.DataFrame, marked: NDArray[np.bool_]) -> NDArray[np.bool_]:
        marked[cells["row"].to_numpy(), cells["column"].to_numpy()] = True
        return marked

    def count(self, axis: int, *conditions: pl.Expr) -> NDArray[np.int32]:
        """Like `tally`, for the text cells that meet the conditions. On a large grid it spares building a mask."""
        places = self.texts.filter(*conditions)["row" if axis else "column"].to_numpy()
        return np.bincount(places, minlength=self.numbers.shape[1 - axis]).astype(np.int32)

    def row(self, place: int) -> list[str]:
        """One row as text, with "" for an empty cell."""
        cells = self.texts.filter(pl.col("row") == place)
        return _spelled(self.numbers[place], cells["column"], cells["text"]).fill_null("").to_list()

    def column(self, place: int) -> pl.Series:
        """One column as text, with null for an empty cell."""
        cells = self.texts.filter(pl.col("column") == place)
        return _spelled(self.numbers[:, place], cells["row"], cells["text"])

    def take(self, rows: Positions) -> "Grid":
        """Some rows, with their part of the masks that are already known."""
        places = np.full(len(self.lines), -1, np.int32)
        places[rows] = np.arange(len(rows))
        texts = self.texts.with_columns(row=pl.Series(places[self.texts["row"].to_numpy()]))
        chosen = as_slice(rows)
        part = Grid(self.numbers[chosen], texts.filter(pl.col("row") >= 0), self.lines[rows])
        vars(part).update({name: mask[chosen] for name, mask in vars(self).items() if name.startswith("is_")})
        return part

    def transposed(self) -> "Grid":
        texts = self.texts.with_columns(row="column", column="row")
        return Grid(self.numbers.T, texts, np.arange(1, self.numbers.shape[1] + 1))


@dataclass(frozen=True)
class Sheet:
    """A grid, and what was learnt in loading it. `reading.header` is set if the format itself names the columns."""

    grid: Grid
    reading: Reading
    notices: Sequence[Notice] = ()


def tally(mask: NDArray[np.bool_], axis: int) -> NDArray[np.int32]:
    """`mask.sum(axis)`, several times quicker for adding up in the smallest type that holds the count."""
    return np.asarray(mask.view(np.uint8).sum(axis, dtype=np.min_scalar_type(mask.shape[axis])), np.int32)


def check_room(rows: int, columns: int) -> None:
    """Refuse a grid that is past the limits whichever way round it is read, before it is built."""
    short, long = sorted((rows, columns))
    if short - MARGIN > MAX_SHORT_SIDE or max(short - MARGIN, 0.8 * short) * (long - MARGIN) > MAX_CELLS:
        check_size(rows, columns)


def listed(rows: Any, columns: Any, texts: pl.Series) -> pl.DataFrame:
    """Text cells with their places, trimmed, and without the empty ones."""
    places = {"row": np.asarray(rows, np.int32), "column": np.asarray(columns, np.int32)}
    return pl.DataFrame({**places, "text": texts.str.strip_chars()}).filter(pl.col("text") != "")


def listed_columns(columns: Sequence[pl.Series], places: Sequence[int]) -> pl.DataFrame:
    height = len(columns[0]) if columns else 0
    texts = pl.concat([pl.Series(dtype=pl.String), *columns])
    rows = np.tile(np.arange(height, dtype=np.int32), len(places))
    return listed(rows, np.repeat(np.array(places, np.int32), height), texts)


def interpret(numbers: Floats, cells: pl.DataFrame, decimal: str) -> pl.DataFrame:
    """Write the cells that are numbers into `numbers`, and return them all with `word` and `number` flags."""
    values = numerals.parse(cells["text"], decimal)
    numbers[cells["row"].to_numpy(), cells["column"].to_numpy()] = values.to_numpy()
    others = values.is_null()
    places = others.arg_true()
    word = others.clone().scatter(places, ~numerals.is_missing(cells["text"].gather(places)))
    return cells.with_columns(word=word, number=~others)


def from_cells(numbers: Floats, cells: pl.DataFrame, lines: Iterable[int], reading: Reading) -> Sheet:
    """A sheet from a format that stores numbers as numbers, though some may have been typed as text."""
    decimal, notices = reading.decimal, list[Notice]()
    if decimal is None:
        decimal, notices = numerals.decimal_mark(cells["text"].head(100_000), None)
    grid = Grid(numbers, interpret(numbers, cells, decimal), np.fromiter(lines, np.intp))
    return Sheet(grid, replace(reading, decimal=decimal), notices)


def without_units(sheet: Sheet) -> Sheet:
    """Cells such as 1.5 kg become numbers where most of their column has that unit, and none has another."""
    grid, text, unit = sheet.grid, pl.col("text"), pl.col("text").str.extract(numerals.QUANTITY, 2)
    # Any word after a fraction is a unit, but 3rd, 1班 and 2 Jan are labels.
    is_sure = unit.str.contains(f"^{numerals.UNIT}$") | (unit.is_not_null() & text.str.contains(r"\d[.,]\d"))
    top = grid.texts.filter(pl.col("row") < 100).filter(WORD, text.str.contains(r"^[-+−]?[0-9.,]"))
    if top.is_empty() or (top := top.filter(is_sure).filter(pl.len().over("column") > 1)).is_empty():
        return sheet
    is_found = WORD & pl.col("column").is_in(top["column"].to_list()) & unit.is_not_null()
    filled, chosen, notices = tally(grid.is_number, 0) + grid.count(0, WORD), [], list(sheet.notices)
    kinds = grid.texts.filter(is_found).group_by("column", maintain_order=True)
    for place, cells, count in kinds.agg(text.filter(unit.is_first_distinct()), pl.len()).rows():
        if 2 * count >= filled[place] and len(cells) == 1:
            chosen.append(place)
        elif 2 * count >= filled[place]:
            notices.append(Caution("The column with {cells} mixes units, and is left out. Use one.", cells=cells[:2]))
    is_found &= pl.col("column").is_in(chosen)
    cells = grid.texts.filter(is_found).with_columns(text.str.extract(numerals.QUANTITY))
    texts = pl.concat([grid.texts.filter(~is_found), interpret(grid.numbers, cells, sheet.reading.decimal or ".")])
    return Sheet(Grid(grid.numbers, texts, grid.lines), sheet.reading, notices)


def as_slice(places: Positions) -> slice | Positions:
    """Indexing with a slice makes no copy."""
    return slice(places[0], places[-1] + 1) if len(places) and (np.diff(places) == 1).all() else places


def _spelled(numbers: Floats, places: pl.Series, texts: pl.Series) -> pl.Series:
    spelled = pl.Series(numbers, nan_to_null=True).cast(pl.String).str.strip_suffix(".0")
    return spelled.scatter(places, texts) if len(places) else spelled
