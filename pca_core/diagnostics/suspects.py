"""Cells that look like a code for "missing" or a slipped decimal point. They are pointed out, never changed.

They are judged as they stand in the table, so that no logarithm or other preparation can hide one.
"""

from collections import Counter

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pca_core.decomposition import PCAResult, as_result
from pca_core.errors import Caution, Cure, Doubt, Message, Notice
from pca_core.inputs import Data, Floats
from pca_core.moments import column_ranges

_LARGE = np.array([888, 999, 999.9, 999.99, 8888, 9999, 32766, 32767, 32768, 99999, 999999, 9999999, 99999999])
CODES = np.array([*_LARGE, *-_LARGE, -99.99, -99.9, -99, 9.96921e36])  # the last is netCDF's
SMALL_CODES = (-9, -8, -7, -3, -2, -1)  # these count only if they recur, among values that are all positive
SCALE_CODES = np.array([*CODES, -98, -97, -88, -77, -66, -9, 66, 77, 88, 97, 98, 99, 777, 888, 997, 998])
FEWEST_ROWS, TYPICAL_ROWS = 5, 5000
MOST_BLANKED = 3  # a button blanks only cells that its sentence shows
BEYOND_THE_REST, BEYOND_IN_LOGS, TIMES_TYPICAL = 5, 2.5, 20
USUAL_TOPS = (5, 7)  # scales that end here nearly always start at 1, so 0 is a code
LONGEST_SCALE, FEWEST_ITEMS, MOST_MIXED_COLUMNS = 11, 3, 200


def suspect_cells(data: Data) -> pd.DataFrame:
    """Find the cells in use that look like a code for a missing value, or a slip of the decimal point.

    Parameters
    ----------
    data : data or result
        Anything that `fit` takes.

    Returns
    -------
    DataFrame by row label: each cell's `variable`, its `value`, the column's `typical` value, the row's `position`,
    and whether it `is_code`.

    Examples
    --------
    >>> result = pca.fit([[1, 2], [2, 1], [3, 3], [4, 5], [5, 4], [3, 3], [99, 3]])
    >>> pca.suspect_cells(result)["value"].tolist()
    [99.0]
    """
    result = as_result(data)
    values = result.observations.table[list(result.variables)].to_numpy(dtype=float, na_value=np.nan)
    some = np.sort(values[:: max(1, len(values) // TYPICAL_ROWS)], axis=0)
    low, typical, high = _bulk(some)
    reach = BEYOND_THE_REST * np.maximum(high - typical, typical - low)
    least, most = column_ranges(values)
    runs, are_items = _scale_runs(some, typical)
    is_far = (np.maximum(most - typical, typical - least) > reach) & (reach > 0)
    small_codes = [code for code in SMALL_CODES if np.count_nonzero(values[:, least == code] < 0) > 1]
    worth_a_look = is_far | np.isin(least, [*CODES, *small_codes]) | np.isin(most, CODES)
    worth_a_look[[place for place, (first, last) in runs.items() if least[place] < first or most[place] > last]] = True
    cells = []
    for place in np.flatnonzero(worth_a_look & (len(values) >= FEWEST_ROWS)).tolist():
        column = values[:, place]
        # Where most cells are 0, as in counts of species, no size is typical of the others.
        is_judged = is_far[place] and (typical[place] != 0 or low[place] < 0 or (are_items and place in runs))
        is_slip = _slipped(column, low[place], typical[place], high[place]) & is_judged
        is_code = _off_the_scale(column, *runs[place], are_items) if place in runs else _coded(column, is_slip)
        if place not in runs and least[place] in small_codes:
            is_small_code = np.isin(column, SMALL_CODES)
            others = column[~is_small_code & ~np.isnan(column)]
            is_code |= is_small_code & (0 < others.min(initial=np.inf) < others.max(initial=0))
        rows = np.flatnonzero((is_slip | is_code)[result.positions] & ~np.isnan(result.measured[:, place]))
        cells.append(np.column_stack([rows, np.full(len(rows), place), is_code[result.positions[rows]]]))
    rows, columns, are_codes = np.concatenate([np.empty((0, 3), np.intp), *cells]).T
    found = {
        "variable": result.variables[columns],
        "value": values[result.positions[rows], columns],
        "typical": typical[columns],
        "position": result.positions[rows],
        "is_code": are_codes.astype(bool),
    }
    return pd.DataFrame(found, result.labels[rows])


def suspect_notices(result: PCAResult) -> tuple[Notice, ...]:
    if not result.has_rows:
        return ()
    cells, notices = suspect_cells(result), list[Notice]()
    codes = cells[cells["is_code"]]
    if len(codes):
        reading, table = result.observations.reading, result.observations.table
        values = sorted(set(codes["value"].tolist()))
        pairs = tuple(dict.fromkeys(zip(codes["variable"].tolist(), codes["value"].tolist(), strict=True)))
        holders = [(name, value) for value in values for name in table.columns[(table == value).any()]]
        declared = values if len(holders) == len(pairs) else pairs  # elsewhere, 99 may be a true value
        cure = reading and Cure(Message("Count them as missing"), missing_codes=(*reading.missing_codes, *declared))
        notices.append(
            Doubt(
                "{values:g} {values:looks like a code|look like codes} for a missing value, but {values:was|were} "
                "analysed as {values:a number|numbers}: {count:,} {count:cell|cells} in {names}.",
                code="missing_code",
                cures=[cure or _blanking(codes)],
                values=values,
                count=len(codes),
                names=codes["variable"].unique().tolist(),
            )
        )
    if len(cells) > len(codes):
        shown = cells.sort_values("is_code", kind="stable").head(MOST_BLANKED)
        notices.append(
            Caution(
                "{count:,} {count:cell looks|cells look} like a typing error or a code: {cells}. Nothing was changed.",
                code="suspect_cells",
                cures=[_blanking(cells)] if len(cells) <= MOST_BLANKED else [],
                count=len(cells),
                cells=[f"{cell.variable} [{cell.Index}] = {cell.value:g}" for cell in shown.itertuples()],
            )
        )
    return tuple(notices)


def _blanking(cells: pd.DataFrame) -> Cure:
    places = tuple(zip(cells["position"].tolist(), cells["variable"].tolist(), strict=True))
    return Cure(Message("Count them as missing"), blanked_cells=places)


def _bulk(ordered: Floats) -> tuple[Floats, Floats, Floats]:
    """Each column's median, between its ends once a few cells are trimmed from each."""
    counts, columns = (~np.isnan(ordered)).sum(axis=0), np.arange(ordered.shape[1])
    few = np.clip(counts // 20, 1, np.maximum(5, counts // 100))
    low, typical, high = (ordered[at.clip(0, len(ordered) - 1), columns] for at in (few, counts // 2, counts - 1 - few))
    return low, typical, high


def _scale_runs(ordered: Floats, typical: Floats) -> tuple[dict[int, tuple[float, float]], bool]:
    """The first and last level of each column that looks like a scale, and whether they are items of a survey."""
    runs, ceilings = {}, Counter[float]()
    small = np.flatnonzero((typical % 1 == 0) & ((np.abs(typical) <= LONGEST_SCALE) | np.isin(typical, SCALE_CODES)))
    in_use = np.unique(ordered[:, small])
    for place in small.tolist():
        levels, counts = np.unique_counts(ordered[~np.isnan(ordered[:, place]), place])
        # One unused level does not end a run, unless a usual code follows it or no column uses it.
        steps = np.diff(levels)
        is_break = (steps > 2) | ((steps == 2) & (np.isin(levels[1:], (9, 1)) & np.isin(levels[:-1], (7, -1))))
        is_break |= (levels[1:] == 7) & (steps == 2) & (6 not in in_use)
        parts = np.split(np.arange(len(levels)), np.flatnonzero(is_break) + 1)
        run = levels[max(parts, key=len)]
        if 2 <= len(run) >= len(levels) - 3 and np.abs(run).max() <= LONGEST_SCALE and not (levels % 1).any():
            runs[place] = (run[0], run[-1])
            at_top = counts[levels == run[-1]][0]
            if at_top >= max(2, 0.02 * counts.sum()) and (levels[counts.argmax()] != 0 or len(run) == 2):
                ceilings[run[-1]] += 1
    # Counts have runs too, but they thin out. The items of a scale all stop at the same level.
    shared = sum(count for count in ceilings.values() if count >= FEWEST_ITEMS)
    are_items = shared >= max(len(runs) / 2, len(typical) / 4)
    for place, (first, last) in runs.items():
        if are_items and first == 0 and last in USUAL_TOPS and ceilings[last] >= FEWEST_ITEMS:
            runs[place] = (1, last)
    return (runs, are_items) if are_items or len(typical) <= MOST_MIXED_COLUMNS else ({}, False)


def _off_the_scale(column: Floats, first: float, last: float, are_items: bool) -> NDArray[np.bool_]:
    is_outside = (column < first - 1) | (column > last + 1) | ((column == 0) & (first == 1) & (last in USUAL_TOPS))
    is_odd = (column <= 0) | (column > 2 * last) | np.isin(column, (8, 9, last + 2))
    return np.asarray(is_outside & (is_odd if are_items else np.isin(column, SCALE_CODES)))


def _slipped(column: Floats, low: float, typical: float, high: float) -> NDArray[np.bool_]:
    sizes = np.abs(column)
    is_slip: NDArray[np.bool_] = (sizes > TIMES_TYPICAL * abs(typical)) | (sizes * TIMES_TYPICAL < abs(typical))
    is_slip &= np.abs(column - typical) > BEYOND_THE_REST * max(high - typical, typical - low)
    if low > 0:  # in skewed data, large values are normal
        is_slip &= (column < typical) | (column > typical * max(high / typical, typical / low) ** BEYOND_IN_LOGS)
    return is_slip


def _coded(column: Floats, is_slip: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The cells that hold a usual code far outside the range of the others."""
    is_code = np.isin(column, CODES)
    others = column[~(is_code | is_slip | np.isnan(column))]
    if others.size:
        low, high = others.min(), others.max()
        is_code &= (column > 2 * high - low) | (column < (0 if low >= 0 else 2 * low - high))
    return is_code & bool(others.size)
