"""The columns that name, date and group the rows."""

import re
from itertools import product

import polars as pl

from pca_core.reading.meaning import words
from pca_core.reading.meaning.rules import MOST_GROUPS, Role
from pca_core.reading.meaning.traits import Traits

MOST_TRIED = 100  # columns of text


class Keys:
    """The places of the `label`, the `time` and the `group`, among the text and the numbers that were set aside."""

    def __init__(self, traits: Traits, roles: dict[int, Role]) -> None:
        self._columns, self._names, self._height, self._roles = traits.columns, traits.names, traits.height, roles
        self._platform = traits.from_a_platform()
        tried = [*self._columns.textual[:MOST_TRIED], *(place for place in roles if roles[place] != "annotation")]
        self._levels = {place: self._cells(place).drop_nulls().n_unique() for place in tried}
        panel = self._panel()
        self.label: int | None = panel[0] if panel else self._label()
        self.time: int | None = panel[1] if panel else None
        self.group = self._group()

    def _cells(self, place: int) -> pl.Series:
        if place in self._roles:
            return pl.Series(self._columns.body.numbers[:, place], nan_to_null=True)
        return self._columns.text(place)

    def _panel(self) -> tuple[int, int] | None:
        """A label that repeats and a time, if together they tell the rows apart."""
        times = list(filter(self._is_time, self._levels))
        entities = [place for place in list(self._levels)[:10] if place not in times and self._repeats(place)]
        for time, entity in product(times[:3], entities):
            is_half_full = self._levels[entity] * self._levels[time] <= 2 * self._height
            pairs = pl.DataFrame({"entity": self._cells(entity), "time": self._cells(time)})
            if is_half_full and not pairs.is_duplicated().any():
                return entity, time
        return None

    def _is_time(self, place: int) -> bool:
        if not 2 <= self._levels[place] < self._height or place in self._platform:
            return False
        is_named = re.fullmatch(f"{words.TIME_NAMES}|{words.STEP_NAMES}", self._names[place]) is not None
        if place in self._roles:
            return is_named or self._roles[place] == "time"
        return is_named or self._cells(place).head(20).str.contains(words.DATE_CELLS).all()

    def _label(self) -> int | None:
        """The file's own index comes first. Of a survey platform's columns, all but its ID come last."""

        def order(place: int) -> tuple[bool, bool]:
            return place in self._platform and not self._names[place].endswith(" id"), place not in self._columns.index

        distinct = sorted((place for place, count in self._levels.items() if count >= 0.9 * self._height), key=order)
        varied = [
            place for place, count in self._levels.items() if count > self._height / 2 and not self._is_few(place)
        ]
        return next(iter(distinct + varied), None)

    def _group(self) -> int | None:
        def order(place: int) -> tuple[bool, bool]:
            return place == self.label, not re.fullmatch(words.GROUP_NAMES, self._names[place])

        groups = [place for place in filter(self._is_few, self._levels) if place not in (self.time, *self._platform)]
        groups = [place for place in groups if not re.fullmatch(words.REMARK_NAMES, self._names[place])]
        return min((place for place in groups if self._roles.get(place) in (None, "category")), key=order, default=None)

    def _repeats(self, place: int) -> bool:
        return 2 <= self._levels[place] <= self._height * 2 / 3

    def _is_few(self, place: int) -> bool:
        return self._repeats(place) and self._levels[place] <= MOST_GROUPS
