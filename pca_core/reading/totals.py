"""Rows that sum up the others. Left in, one such row can make a component of its own."""

import numpy as np
import polars as pl

from pca_core.reading.columns import Columns
from pca_core.reading.grid import Grid

_SUBTOTAL = r"(?i)^(sub-?totals?|小计)$"
_TOTAL = (
    r"(?i)^((grand|overall)?totals?(général|general)?|sum|summe|gesamt|insgesamt|ensemble|totale"
    r"|合计|总计|总和|共计|全国(合计|总计|平均)?|全省|全市)$"
)
# Average can be a rating, and Max a name, so these count only at the foot of the table.
_STATISTIC = r"(?i)^(mean|average|avg|moyenne|mittelwert|平均[值数分]?|均值)$"
_SPREAD = (
    r"(?i)^(sd|std|stdev|stddev|standarddeviation|variance|median|min(imum)?|max(imum)?|n|count|cv|sem?|range"
    r"|标准差|方差|中位数|最[大小]值)$"
)


def summary_rows(columns: Columns, variables: list[int]) -> dict[int, str]:
    """The place of each such row, and its label or ""."""
    found = _named(columns)
    height = len(columns.body.lines)
    for row in (0, height - 1):
        if not found and height >= 4 and len(variables) >= 2:
            is_unlabelled = any(cells.null_count() == 1 and cells[row] is None for cells in columns.texts.values())
            if _sums_up(columns.body, row, variables[:50], or_mean=is_unlabelled):
                found[row] = next((cells[row] or "" for cells in columns.texts.values()), "")
    return found if height - len(found) >= 2 else {}


def _named(columns: Columns) -> dict[int, str]:
    height = len(columns.body.lines)
    cells = columns.body.texts.filter(pl.col("word"), pl.col("column").is_in(list(columns.names)[:3]))
    if height > 10_000:
        cells = cells.filter(~pl.col("row").is_between(1000, height - 1000))
    bare = pl.col("text").str.replace_all(r"[\s:：.]|[(（].*", "")
    once = pl.len().over("column", "text") == 1
    at_foot = pl.col("row") >= height - 6
    statistic = once & (at_foot | (pl.col("row") == 0)) & bare.str.contains(_STATISTIC)
    summary = bare.str.contains(_SUBTOTAL) | (once & bare.str.contains(_TOTAL)) | statistic
    extremes = (at_foot & bare.str.contains(r"(?i)^(min(imum)?|max(imum)?|最[大小]值)$")).sum() == 2
    is_named = summary | bare.str.contains(_SPREAD)
    first = pl.col("row").filter(at_foot & (statistic | bare.str.contains("(?i)^(min|max|最)"))).min()
    is_short = bare.str.len_bytes() <= 2  # N and SE are also labels, so they count only below the others
    spread = once & at_foot & (statistic.any() | extremes) & is_named & (~is_short | (pl.col("row") > first))
    return dict(cells.filter(summary | spread).sort("row").select("row", "text").rows())


def _sums_up(body: Grid, row: int, variables: list[int], *, or_mean: bool) -> bool:
    """Whether most of the row is the sum of the rest, to within rounding. Rates and shares are not summed."""
    misses = 0
    for place in variables:
        column = body.numbers[:, place]
        value, known = float(column[row]), body.is_number[:, place]
        others = float(column.sum() if known.all() else column.sum(where=known)) - value
        targets = [others, others / max(int(known.sum()) - 1, 1)] if or_mean else [others]
        is_near = any(abs(target - value) < 0.002 * abs(value) for target in targets)
        misses += not (is_near and np.count_nonzero(column[known]) > 3)
        if misses > len(variables) // 3:
            return False
    return True
