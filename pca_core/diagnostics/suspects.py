"""Cells that look like a code for "missing" or a slipped decimal point. They are pointed out, never changed."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pca_core.decomposition import PCAResult
from pca_core.errors import Caution, Notice
from pca_core.inputs import Floats

CODES = np.array([-99999, -9999, -999.9, -999, -99, 999, 9999, 99999])
FEWEST_ROWS, TYPICAL_ROWS = 5, 5000
BEYOND_THE_REST, TIMES_TYPICAL = 5, 20


def suspect_cells(result: PCAResult) -> pd.DataFrame:
    """By row label: each cell's `variable`, its `value`, the column's `typical` value and the row's `position`."""
    sample = result.sample
    values = sample.measured
    typical, reach = _bulk(values)
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    worth_a_look = (np.maximum(high - typical, typical - low) > reach) | np.isin(low, CODES) | np.isin(high, CODES)
    cells = [
        (row, column)
        for column in np.flatnonzero(worth_a_look & (len(values) >= FEWEST_ROWS))
        for row in np.flatnonzero(_odd(values[:, column], typical[column], reach[column]))
    ]
    rows, columns = np.array(cells, dtype=np.intp).reshape(-1, 2).T
    found = {
        "variable": sample.variables[columns],
        "value": values[rows, columns],
        "typical": typical[columns],
        "position": sample.positions[rows],
    }
    return pd.DataFrame(found, sample.labels[rows])


def suspect_notices(result: PCAResult) -> tuple[Notice, ...]:
    if not result.has_rows or (cells := suspect_cells(result)).empty:
        return ()
    caution = Caution(
        "{count:,} {count:cell looks|cells look} like a slip or a code for a missing value: {cells}. "
        "Nothing was changed; {count:it|they} can be blanked on the Data page.",
        count=len(cells),
        cells=[f"{cell.variable} [{cell.Index}] = {cell.value:g}" for cell in cells.head(3).itertuples()],
    )
    return (caution,)


def _bulk(values: Floats) -> tuple[Floats, Floats]:
    """Each column's median, and the distance from it that lies far beyond all but a few cells."""
    some = np.sort(values[:: max(1, len(values) // TYPICAL_ROWS)], axis=0)
    counts, columns = (~np.isnan(some)).sum(axis=0), np.arange(some.shape[1])
    few = np.clip(counts // 20, 1, np.maximum(5, counts // 100))
    low, typical, high = (some[place.clip(0, len(some) - 1), columns] for place in (few, counts // 2, counts - 1 - few))
    distance = np.maximum(high - typical, typical - low)
    return typical, np.where(distance > 0, BEYOND_THE_REST * distance, np.inf)


def _odd(column: Floats, typical: float, reach: float) -> NDArray[np.bool_]:
    sizes, coded = np.abs(column), np.isin(column, CODES)
    slipped = (sizes > TIMES_TYPICAL * abs(typical)) | (sizes * TIMES_TYPICAL < abs(typical))
    odd: NDArray[np.bool_] = slipped & (np.abs(column - typical) > reach)
    others = column[~(coded | odd | np.isnan(column))]
    if coded.any() and others.size:
        low, high = others.min(), others.max()
        odd |= coded & ((column > 2 * high - low) | (column < (0 if low >= 0 else 2 * low - high)))
    return odd
