"""Rows that sum up some of the other rows. They are known by their numbers, whatever they are called."""

import numpy as np

from pca_core.inputs import Floats, Positions
from pca_core.reading.parsing.grid import Mask

LONGEST_RUN, MOST_REGIONS = 500, 10
SUM_ROUNDING = 0.01  # of the sum
MEAN_ROUNDING = 0.015  # of the column's standard deviation


def subtotals(numbers: Floats) -> Positions:
    """Each search looks down the table, and then up it."""
    numbers, every = np.nan_to_num(numbers), np.arange(len(numbers))
    for search in (_sums_of_runs, _means_of_runs, _regions_first):
        for order in (every, every[::-1]):
            if found := search(numbers[order]):
                return order[found]
    return every[:0]


def sums_up_those_above(numbers: Floats, row: int) -> bool:
    above, cells = np.nan_to_num(numbers[:row]), numbers[row]
    is_mean = np.abs(cells - above.mean(axis=0)) < MEAN_ROUNDING * above.std(axis=0)
    return bool(np.count_nonzero(is_mean | _is_sum(cells, above.sum(axis=0), 0.001)) >= max(2, len(cells) / 2))


def _is_sum(cells: Floats, sums: Floats, rounding: float = SUM_ROUNDING) -> Mask:
    return np.abs(cells - sums) < rounding * np.abs(cells)


def _sums_of_runs(numbers: Floats) -> list[int]:
    """By chance one row may be the sum of a few others, but not run after run in the same columns."""
    inner, outer, start = list[int](), list[int](), 0
    is_summed, fewest = np.ones(numbers.shape[1], bool), max(2, numbers.shape[1] / 3)
    while start < len(numbers) and not _are_pairs(inner):
        run = numbers[start : start + LONGEST_RUN]
        if (_is_sum(run[0], numbers[inner[::-1]].cumsum(axis=0)[1:])[:, is_summed].mean(axis=1) == 1).any():
            outer.append(start)  # the sum of the last few subtotals
            start += 1
            continue
        is_sum = is_summed & _is_sum(run[1:], run.cumsum(axis=0)[:-1])
        ends = np.flatnonzero(is_sum.sum(axis=1) >= fewest)
        if not len(ends):
            break
        inner.append(start + 1 + int(ends[0]))
        start, is_summed = inner[-1] + 1, is_sum[ends[0]]
    return inner + outer if _are_runs(inner, len(numbers) - start) else []


def _means_of_runs(numbers: Floats) -> list[int]:
    """A row is near a mean by chance more often than near a sum, so more of its columns must agree."""
    means, start, rounding = list[int](), 0, MEAN_ROUNDING * numbers.std(axis=0)
    while len(run := numbers[start : start + LONGEST_RUN]) > 1 and not _are_pairs(means):
        is_mean = np.abs(run[1:] - run.cumsum(axis=0)[:-1] / np.arange(1, len(run))[:, None]) < rounding
        ends = np.flatnonzero(is_mean.sum(axis=1) >= max(3, 0.8 * numbers.shape[1]))
        if not len(ends):
            break
        means.append(start + 1 + int(ends[0]))
        start = means[-1] + 1
    return means if _are_runs(means, len(numbers) - start) else []


def _are_pairs(ends: list[int]) -> bool:
    """In a smooth series each row nearly equals the last, and following it to the end would be slow."""
    return len(ends) > 8 and ends[-1] < 2.5 * len(ends)


def _are_runs(ends: list[int], left_over: int) -> bool:
    """The runs must fill the table, and be more than pairs of equal rows."""
    return bool(len(ends) >= 2 and left_over <= 1 and np.median(np.diff([-1, *ends])) > 2)


def _regions_first(numbers: Floats) -> list[int]:
    """A few rows that add up to the same as all the rest, as a yearbook's regions do above their provinces."""
    first = numbers[: min(MOST_REGIONS, len(numbers) // 3)].cumsum(axis=0)
    is_half = _is_sum(first, numbers.sum(axis=0) - first, 0.002).sum(axis=1) >= max(3, numbers.shape[1] / 2)
    return list(range(is_half.argmax() + 1)) if is_half.any() else []
