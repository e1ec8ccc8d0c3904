"""The cells of a file, whatever its format, before anything is known of headers or labels."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from mmap import ACCESS_COPY, mmap
from typing import Any, TypeAlias

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pca_core.errors import Notice
from pca_core.inputs import MAX_CELLS, MAX_SHORT_SIDE, Floats, Positions, Reading, check_size
from pca_core.progress import Progress
from pca_core.reading.options import Options
from pca_core.reading.parsing import numerals
from pca_core.reading.parsing.numerals import NUMBER, WORD

Mask: TypeAlias = NDArray[np.bool_]
MARGIN = 20  # rows and columns that may be titles and labels, and so do not count towards the limits
BATCH_CELLS = 200_000


@dataclass(frozen=True, eq=False)
class Grid:
    """Three arrays of one shape: each cell's number or NaN, its kind (see `numerals`), and its place in `texts`.

    Equal texts share a place, so the work on text grows with the number of different words, not of cells.
    Place 0 is for a cell with no text. `lines` gives each row's line in the file, from 1.
    """

    numbers: Floats
    kinds: NDArray[np.uint8]
    codes: NDArray[np.int32]
    texts: pl.Series
    lines: Positions

    @classmethod
    def blank(cls, lines: Positions, width: int) -> "Grid":
        """A grid whose `numbers` are still to be filled in. One that is past the limits is refused."""
        check_room(len(lines), width)
        shape = (len(lines), width)
        # Mapped zeros take no memory until they are written to, and this order keeps header and labels in few pages.
        zeros = mmap(-1, 4 * len(lines) * width + 1, access=ACCESS_COPY)
        codes: NDArray[np.int32] = np.ndarray(shape, np.int32, zeros, order="F" if len(lines) > width else "C")
        texts = pl.Series([None], dtype=pl.String)
        return cls(np.empty(shape, order="F"), np.zeros(shape, np.uint8, order="F"), codes, texts, lines)

    @property
    def width(self) -> int:
        return int(self.kinds.shape[1])

    @property
    def is_number(self) -> Mask:
        return self.kinds >= NUMBER

    def count(self, test: Callable[[Any], Mask], axis: int = 0, among: Mask | bool = True) -> Positions:
        """For each column, or with `axis` 1 each row, the cells whose kind passes a `test` that numbers fail.

        Most columns of a large table hold only numbers, and are passed over.
        """
        mixed = np.flatnonzero((self.kinds.min(axis=0, initial=NUMBER) < NUMBER) & among)
        kinds = self.kinds[:, as_slice(mixed)]
        counts = np.zeros(self.kinds.shape[1 - axis], np.intp)
        smallest = np.min_scalar_type(kinds.shape[axis])  # several times quicker to add up in
        counts[slice(None) if axis else mixed] = test(kinds).view(np.uint8).sum(axis, dtype=smallest)
        return counts

    def note_finite(self, rows: slice) -> Mask:
        """Record which of the `numbers` that were just stored in these rows are finite, and the others as empty."""
        is_finite: Mask = np.isfinite(self.numbers[rows])
        np.multiply(is_finite.view(np.uint8), NUMBER, out=self.kinds[rows])
        return is_finite

    def note_numbers(self, rows: slice) -> None:
        """The same, but infinity counts as a word."""
        block = self.numbers[rows]
        if not self.note_finite(rows).all() and (is_infinite := np.isinf(block)).any():
            down, across = np.nonzero(is_infinite)
            self.write(down + rows.start, across, pl.Series(block[is_infinite]).cast(pl.String), ".")

    def write(self, rows: Positions, columns: Positions, cells: pl.Series, decimal: str, spelled: Any = True) -> None:
        """Store cells that were written as text. A plain number keeps its spelling only where `spelled` is true."""
        encoded = cells.fill_null("").to_arrow().dictionary_encode()
        places, texts = encoded.indices.to_numpy(), pl.Series(encoded.dictionary).str.strip_chars()
        numbers, kinds = numerals.classify(texts, decimal)
        is_kept = kinds != NUMBER
        is_kept[places[spelled]] = True
        is_kept &= kinds != numerals.EMPTY
        codes = np.where(is_kept, is_kept.cumsum() + len(self.texts) - 1, 0).astype(np.int32)
        self.numbers[rows, columns] = numbers[places]
        self.kinds[rows, columns] = kinds[places]
        self.codes[rows, columns] = codes[places]
        self.texts.append(texts.filter(is_kept))

    def write_columns(self, top: int, columns: Mapping[int, pl.Series], decimal: str, labels: Iterable[int]) -> None:
        """Store columns of text from the row `top` down. Numbers keep their spelling among the `labels`."""
        places, height = list(columns), max(map(len, columns.values()), default=0)
        step, labels = BATCH_CELLS // (height + 1) + 1, list(labels)
        for start in range(0, len(places), step):
            batch = np.array(places[start : start + step])
            rows = np.tile(np.arange(top, top + height), len(batch))
            cells = pl.concat([columns[place] for place in batch], rechunk=True)
            self.write(rows, batch.repeat(height), cells, decimal, np.isin(batch, labels).repeat(height))

    def set_words(self, place: int, cells: pl.Series) -> None:
        """Make a column one of names, even where they look like numbers."""
        self.write_columns(0, {place: cells}, ".", [place])
        self.numbers[:, place] = np.nan
        self.kinds[:, place] = np.minimum(self.kinds[:, place], WORD)

    def row(self, place: int) -> list[str]:
        """One row as text, with "" for an empty cell."""
        return self._spelled(self.numbers[place], self.codes[place]).fill_null("").to_list()

    def column(self, place: int | np.intp) -> pl.Series:
        """One column as text, with null for an empty cell."""
        return self._spelled(self.numbers[:, place], self.codes[:, place])

    def _spelled(self, numbers: Floats, codes: NDArray[np.int32]) -> pl.Series:
        cells = self.texts.rechunk(in_place=True).gather(pl.Series(codes))
        if len(plain := np.flatnonzero((codes == 0) & ~np.isnan(numbers))):
            cells.scatter(plain, pl.Series(numbers[plain]).cast(pl.String).str.strip_suffix(".0"))
        return cells

    def take(self, rows: Positions) -> "Grid":
        chosen = as_slice(rows)
        return Grid(self.numbers[chosen], self.kinds[chosen], self.codes[chosen], self.texts, self.lines[rows])

    def transposed(self) -> "Grid":
        return Grid(self.numbers.T, self.kinds.T, self.codes.T, self.texts, np.arange(1, self.width + 1))

    def paste(self, where: Any, other: "Grid", cells: Any = ...) -> None:
        """Copy `cells` of another grid into this one."""
        self.numbers[where], self.kinds[where] = other.numbers[cells], other.kinds[cells]
        codes = other.codes[cells]
        self.codes[where] = np.where(codes > 0, codes + len(self.texts), 0)
        self.texts.append(other.texts)


@dataclass(frozen=True)
class Sheet:
    """A grid, and what its file declares: the columns that are its `index`, and in `reading`, that it has names."""

    grid: Grid
    reading: Reading
    notices: Sequence[Notice] = ()
    index: tuple[int, ...] = ()


Loader: TypeAlias = Callable[[Options, Progress], Sheet]


def check_room(rows: int, columns: int) -> None:
    """Refuse a grid that is past the limits whichever way round it is read."""
    short, long = sorted((rows, columns))
    if short - MARGIN > MAX_SHORT_SIDE or max(short - MARGIN, 0.8 * short) * (long - MARGIN) > MAX_CELLS:
        check_size(rows, columns)


def as_slice(places: Positions) -> slice | Positions:
    """Indexing with a slice makes no copy."""
    return slice(places[0], places[-1] + 1) if len(places) and (np.diff(places) == 1).all() else places
