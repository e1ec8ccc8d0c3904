"""Facts about a column that only the whole table shows, such as "it stands beside the items of a questionnaire"."""

import re
from collections import Counter
from collections.abc import Collection

import numpy as np

from pca_core import series
from pca_core.lazy import cached_property
from pca_core.reading.meaning import words
from pca_core.reading.parsing.columns import Columns

FEWEST_ITEMS, FEWEST_BANDS, SAMPLE_ROWS = 4, 20, 200


class Traits:
    """Each method gives the places of the columns that have one trait.

    `rated` are the columns that were answers on a scale, and `below` those that are mostly under a detection limit.
    """

    def __init__(
        self, columns: Columns, rated: Collection[int] = (), below: Collection[int] = (), will_transpose: bool = False
    ) -> None:
        self.columns, self.rated, self.below, self.will_transpose = columns, rated, below, will_transpose
        self.names = {place: words.plain_name(columns.headings[place]) for place in columns.names}
        self.height, self.width = len(columns.body.lines), len(columns.numeric)
        some = columns.body.numbers[:: self.height // SAMPLE_ROWS + 1]
        self._low, self._high = np.fmin.reduce(some), np.fmax.reduce(some)
        has_fractions = np.asarray((some > np.floor(some)).any(axis=0))
        is_small = (np.abs(some) <= 10).sum(axis=0) > (np.abs(some) > 10).sum(axis=0)
        self._whole = [place for place in columns.numeric if not has_fractions[place] and place not in rated]
        self._small = [place for place in self._whole if is_small[place]]

    def every(self) -> list[int]:
        return self.columns.numeric

    def whole(self) -> list[int]:
        return self._whole

    def index(self) -> list[int]:
        return list(self.columns.index)

    def mostly_below(self) -> list[int]:
        return list(self.below)

    def first(self) -> list[int]:
        return [place for place in self._whole[:1] if place == min(self.names) and any(self.columns.headings)]

    def counting(self) -> list[int]:
        """1, 2, 3, ... or 0, 1, 2, ... in any order. If half the columns are so, the table holds ranks."""
        tried = [place for place in self._whole if place == min(self.names) or self.height >= 10]
        tried = [place for place in tried if 0.9 * self.height - 1 <= self._high[place] <= self.height]
        counting = [place for place in tried if _counts_rows(self.columns.body.numbers[:, place])]
        return counting if 2 * len(counting) < self.width else []

    def ones_and_twos(self) -> list[int]:
        """A few such columns among measurements are codes. Many are answers."""
        pairs = [place for place in self._small if (self._low[place], self._high[place]) == (1, 2)]
        return pairs if 4 * len(pairs) <= self.width and not self._items else []

    def beside_items(self) -> list[int]:
        tops = set(self._high[list(self._items)])
        others = [place for place in self._whole if self._high[place] not in tops] if self._items else []
        return [place for place in others if not words.ITEM_NUMBER.search(self.names[place])]

    def in_a_survey(self) -> list[int]:
        return self._whole if self._items or self.from_a_platform() else []

    def from_a_platform(self) -> list[int]:
        """The columns that a survey platform adds. Their names are common words, so more must point to one."""
        own = self._called(words.PLATFORM_NAMES) if self._called(words.EXPORT_NAMES) else []
        return own if len(own) >= 5 or len(self._small) + len(self.rated) >= 3 else []

    def beside_a_spectrum(self) -> list[int]:
        bands = series.places(self.columns.names[place] for place in self.every())
        if bands is None or len(bands) < FEWEST_BANDS:
            return []
        return [place for place in self.every() if self.columns.names[place] not in bands.index]

    def to_transpose(self) -> list[int]:
        return self.every() if self.will_transpose else []

    def first_to_transpose(self) -> list[int]:
        return [place for place in self.to_transpose()[:1] if place == min(self.names)]

    def beside_sample_files(self) -> list[int]:
        files = set(self._called(words.SAMPLE_FILES)) if self.will_transpose else set()
        return [place for place in self.to_transpose() if place not in files and 2 * len(files) >= self.width]

    def row_totals(self) -> list[int]:
        """Columns that are called a total or a mean, and hold that of some columns to their left."""
        some = np.nan_to_num(self.columns.body.numbers[:SAMPLE_ROWS])
        found = []
        for place in set(self._called(f"{words.TOTAL}|{words.MEAN}|grand total|总分")).intersection(self.every()):
            sums = some[:, :place][:, ::-1].cumsum(axis=1)[:, 1:]
            summaries = np.hstack([sums, sums / np.arange(2, sums.shape[1] + 2)])
            found += [place] * bool(np.isclose(summaries, some[:, [place]], rtol=0.01).all(axis=0).any())
        return found

    def coordinates(self) -> list[int]:
        return self._both(words.LATITUDE, words.LONGITUDE)

    def x_and_y(self) -> list[int]:
        return [] if self._called("west") else self._both(words.GRID_X, words.GRID_Y)

    def lone_x_and_y(self) -> list[int]:
        """Beside z, or other single letters, x and y are ordinary names."""
        return self._both("x", "y") if self.width >= 4 and not self._called("[a-wz]|[xy] ?\\d+") else []

    @cached_property
    def _items(self) -> set[int]:
        """The items, if this is a questionnaire. Their names differ in a number, or most stop at a usual top."""
        stems = {place: words.ITEM_NUMBER.sub("", self.names[place]) for place in self._small}
        sizes, tops = Counter(stems.values()), Counter(self._high[self._small])
        items = {place for place, stem in stems.items() if sizes[stem] >= 3}
        if not items and max(tops[5], tops[7]) >= max(FEWEST_ITEMS, self.width * 2 / 3):
            items = {place for place in self._small if self._high[place] > 2}
        items.update(self.rated)
        return items if len(items) >= max(FEWEST_ITEMS, self.width / 2) and self.height >= 20 else set()

    def _called(self, pattern: str) -> list[int]:
        matches = re.compile(pattern).fullmatch
        return [place for place, name in self.names.items() if matches(name)]

    def _both(self, first: str, second: str) -> list[int]:
        firsts = self._called(first)
        seconds = self._called(second) if firsts else []
        return firsts + seconds if seconds else []


def _counts_rows(column: np.ndarray) -> bool:
    start = column.min()
    return len(column) > 2 and start in (0, 1) and np.array_equal(np.sort(column), start + np.arange(len(column)))
