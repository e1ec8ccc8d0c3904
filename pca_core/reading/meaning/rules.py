"""The rules that suggest what a column or a row is for. The first rule that fits decides."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from pca_core.errors import Message
from pca_core.inputs import Floats
from pca_core.lazy import cached_property
from pca_core.reading.meaning import words
from pca_core.reading.meaning.traits import FEWEST_BANDS, Traits

Role: TypeAlias = Literal["variable", "id", "time", "category", "annotation"]
MOST_GROUPS = 12


@dataclass(eq=False)
class Column:
    """What the rules may ask about a column of numbers. Nothing here depends on the order of the rows."""

    numbers: Floats

    @cached_property
    def levels(self) -> Floats:
        return np.unique(self.numbers[np.isfinite(self.numbers)])

    def within(self, low: float, high: float) -> bool:
        return bool(len(self.levels) and low <= self.levels[0] and self.levels[-1] <= high)

    def is_distinct(self) -> bool:
        return len(self.levels) == len(self.numbers)

    def is_run(self) -> bool:
        return bool(len(self.levels) > 2 and np.median(np.diff(self.levels)) == 1)

    def is_serial(self) -> bool:
        """Consecutive numbers, each once or, from 1, each as often as the others."""
        return self.is_run() and (self.is_distinct() or (self.within(0, len(self.levels)) and self.is_balanced()))

    def is_coded(self) -> bool:
        """A few numbers, or some more if nearly every one up to the largest is in use."""
        return self.is_few() or (self.is_few(60) and self.within(0, 1.5 * len(self.levels)))

    def is_few(self, most: int = MOST_GROUPS) -> bool:
        return len(self.levels) <= min(most, len(self.numbers) / 2)

    def is_axis(self) -> bool:
        """Many values in nearly even steps, as wavelengths are."""
        steps = np.diff(self.levels)
        return self.is_distinct() and len(steps) >= FEWEST_BANDS and bool(steps.max() < 3 * steps.min())

    def is_on_grid(self) -> bool:
        """Metres on a map: large, and close together for their size."""
        return self.within(1e5, 1e8) and self.within(0, 10 * self.levels[0])

    def is_balanced(self) -> bool:
        return self.is_few(60) and np.ptp(np.unique_counts(self.numbers).counts) == 0


@dataclass(frozen=True)
class Rule:
    """A column has the `role` if its plain name matches `names`, it is `among` those that have a trait, and its
    numbers pass `test`. A doubtful rule raises a doubt, and so does one that keeps a variable.
    """

    role: Role
    reason: Message
    names: str = ".*"
    among: Callable[[Traits], list[int]] = Traits.whole
    test: Callable[[Column], bool] = lambda column: True
    is_doubtful: bool = False


IDS = Message("row numbers or IDs")
DATES = Message("years or dates")
GROUPS = Message("codes for groups")
PLATFORM = Message("the survey platform's own columns")
PLACES = Message("map coordinates")
FEATURES = Message("facts about each feature")
BACKGROUND = Message("background questions beside the rating items")

RULES = (
    Rule("annotation", PLATFORM, among=Traits.from_a_platform),
    Rule("time", DATES, words.TIME_NAMES, test=lambda c: c.within(1800, 2100) or c.within(180001, np.inf)),
    Rule("time", DATES, words.DATE_NAMES, Traits.every, lambda c: c.within(10_000, np.inf)),  # Excel's serials
    Rule("time", DATES, "month|day|quarter|月份?|日|季度", test=lambda c: c.within(1, 31)),
    Rule("id", IDS, among=Traits.index),
    Rule("category", GROUPS, r"filter \$"),  # SPSS adds it when cases are selected
    Rule("category", GROUPS, words.GROUP_NAMES, test=Column.is_few),
    Rule("id", IDS, words.ID_NAMES),
    # These also name measurements, as NO does nitric oxide, so the numbers must agree.
    Rule("id", IDS, f"{words.SERIAL_NAMES}|index|企业|学生|(.* )?(no|nr|num|number)", test=Column.is_serial),
    Rule("id", IDS, f"{words.SERIAL_NAMES}|", Traits.first, Column.is_distinct),
    Rule("id", IDS, f"{words.SERIAL_NAMES}|index", test=Column.is_run, is_doubtful=True),
    Rule("time", DATES, among=Traits.first, test=lambda c: c.within(1800, 2100) and c.is_run() and len(c.levels) >= 5),
    Rule("id", IDS, "|x|n|i", Traits.counting),
    Rule("id", IDS, among=Traits.counting, is_doubtful=True),
    Rule("time", DATES, words.STEP_NAMES, test=Column.is_balanced, is_doubtful=True),
    Rule("id", IDS, words.BAND_HEADINGS, Traits.first_to_transpose),
    Rule("id", IDS, among=Traits.first_to_transpose, test=Column.is_axis),
    Rule("annotation", FEATURES, words.FEATURE_FACTS, Traits.to_transpose),
    Rule("annotation", FEATURES, among=Traits.beside_sample_files),
    Rule("annotation", PLACES, among=Traits.coordinates, is_doubtful=True),
    Rule("annotation", PLACES, among=Traits.x_and_y, test=Column.is_on_grid, is_doubtful=True),
    Rule("variable", DATES, test=lambda c: c.within(1900, 2030) and c.is_run() and len(c.levels) >= 5),
    Rule("variable", Message("totals or means of other columns"), among=Traits.row_totals),
    Rule("variable", PLACES, among=Traits.lone_x_and_y),
    Rule(
        "variable", PLACES, "lati?|latitude|longi?|lon|longitude|[经纬]度", Traits.every, lambda c: c.within(-180, 360)
    ),
    Rule("category", GROUPS, words.CATEGORY_NAMES, test=Column.is_coded, is_doubtful=True),
    Rule(
        "category", GROUPS, among=Traits.ones_and_twos, test=lambda c: c.is_few() and c.within(1, 2), is_doubtful=True
    ),
    Rule("category", BACKGROUND, among=Traits.beside_items, test=Column.is_few, is_doubtful=True),
    Rule("annotation", BACKGROUND, among=Traits.beside_items, is_doubtful=True),
    Rule("annotation", BACKGROUND, "(.* )?age( .*)?|how old.*|.*年龄.*", Traits.in_a_survey, is_doubtful=True),
    Rule("annotation", Message("mostly below the detection limit"), among=Traits.mostly_below, is_doubtful=True),
    Rule("annotation", Message("measurements beside the spectrum"), among=Traits.beside_a_spectrum, is_doubtful=True),
)


@dataclass(frozen=True)
class Rows:
    """What the rules may ask about the rows that share a label. `numbers` are some columns of the whole table."""

    places: list[int]
    numbers: list[Floats]
    largest: list[int]  # the row of each of those columns' largest value
    footer: int  # the row where statistics such as Mean and Max begin, if they do
    is_unlabelled: bool = False

    def is_single(self, start: int = 0) -> bool:
        return len(self.places) == 1 and self.places[0] >= start

    def _sum(self, column: Floats, tolerance: float = 0.002) -> bool:
        """Whether they hold the sum of the other rows, to within rounding."""
        value = np.nansum(column[self.places])
        is_near = abs(np.nansum(column) - 2 * value) < tolerance * abs(value)
        return bool(is_near and np.count_nonzero(np.nan_to_num(column)) > len(self.places) + 2)

    def sum_any(self) -> bool:
        return any(map(self._sum, self.numbers))

    def sum_several(self) -> bool:
        """Several columns to within rounding, or one large one exactly."""
        row, is_short = self.places[0], len(self.numbers[0]) < 8
        summed = [self.numbers[at] for at, top in enumerate(self.largest) if top == row and self._sum(self.numbers[at])]
        is_exact = not is_short and any(column[row] > 200 and self._sum(column, 1e-6) for column in summed)
        return is_exact or len(summed) >= max(2, len(self.numbers) * (2 / 3 if is_short else 1 / 4))

    def hold_means(self) -> bool:
        means = [np.nansum(column) / max(np.isfinite(column).sum(), 1) for column in self.numbers]
        return bool(np.isclose([column[self.places[0]] for column in self.numbers], means, rtol=0.002).mean() >= 2 / 3)

    def hold_codes(self, *, is_named: bool = False) -> bool:
        """Codes are whole where the data are not, and lie outside their range. Under a telling name, either will do."""
        cells = np.array([column[self.places[0]] for column in self.numbers])
        rest = np.array([column[3:200] for column in self.numbers])
        low, high = np.fmin.reduce(rest, 1, initial=np.inf), np.fmax.reduce(rest, 1, initial=-np.inf)
        outside, is_whole = ((cells < low) | (cells > high)).mean(), (cells % 1 == 0).all()
        if is_named:
            return bool(is_whole or outside > 0.5)
        is_like_codes = (np.abs(cells).max() <= 20 and cells.any()) or (np.diff(cells) == 1).all()
        is_unlike = len(cells) > 2 and rest.shape[1] >= 5 and (rest % 1 > 0).mean() > 0.8 and outside > 0.7
        return bool(is_whole and is_unlike and is_like_codes)


@dataclass(frozen=True)
class RowRule:
    """Rows are not observations if their label matches `labels` and they pass `test`.

    A rule with no labels is tried on the first row, on the largest, and on the only one that has no label.
    """

    labels: str
    test: Callable[[Rows], bool] = lambda rows: True
    is_doubtful: bool = False


# Total, Average and Max can also be a category, a rating and a name, so they must be single or add up.
ROW_RULES = (
    RowRule(words.SUBTOTAL),
    RowRule(words.TOTAL, Rows.is_single),
    RowRule(words.MEAN, lambda r: r.places == [0]),
    RowRule(f"{words.MEAN}|{words.EXTREME}|{words.SPREAD}", lambda r: r.is_single(start=r.footer)),
    RowRule(f"{words.TOTAL}|{words.MAYBE_TOTAL}", Rows.sum_any, is_doubtful=True),
    RowRule(words.PARTS, is_doubtful=True),
    RowRule(f"(?!.*(above|below)){words.NAMED_MEAN}", Rows.is_single, is_doubtful=True),
    RowRule(words.CODES, lambda r: r.places in ([0], [1], [2]) and r.hold_codes(is_named=True), is_doubtful=True),
    RowRule("", lambda r: r.places == [0] and r.hold_codes(), is_doubtful=True),
    RowRule("", Rows.sum_several, is_doubtful=True),
    RowRule("", lambda r: r.is_unlabelled and r.hold_means(), is_doubtful=True),
)
