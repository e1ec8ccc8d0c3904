"""What the data check shows of each column, and how columns are searched."""

import re
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd

from pca_core import Observations

BARS = 12
_RANGE = re.compile(r"(.+?)\s*(?:\.\.+|…|~|～)\s*(.+)")


def summary(data: Observations, names: tuple[str, ...]) -> pd.DataFrame:
    """The columns as they were read, before any row is left out or any logarithm is taken."""
    with ThreadPoolExecutor(2) as pool:
        return pd.DataFrame(pool.map(_described, [data.table[name] for name in names]), columns=_PARTS)


_PARTS = ["histogram", "min", "max", "mean", "std", "gaps"]


def _described(column: pd.Series) -> list[object]:
    known = column.dropna()
    gaps = f"{len(column) - len(known):,}" if len(known) < len(column) else ""
    if column.dtype.kind not in "fiu" or known.empty:
        counts = known.value_counts().tolist()
        return [counts if 1 < len(counts) <= 2 * BARS else None, "", "", "", "", gaps]
    values = known.to_numpy(dtype=float)
    with np.errstate(all="ignore"):
        low, high = values.min(), values.max()
        is_scale = high - low < BARS and not (values[:1000] % 1).any()  # one bar for each level
        bars = int(high - low) + 1 if is_scale else BARS
        below = [np.count_nonzero(values < edge) for edge in np.linspace(low, high, bars + 1)[1:-1]]
        figures = [low, high, values.mean(), values.std(ddof=1) if len(values) > 1 else np.nan]
    return [np.diff([0, *below, len(values)]).tolist(), *map(_figure, figures), gaps]


def _figure(value: float) -> str:
    if np.isnan(value):
        return ""
    return f"{value:.0f}" if 1e4 <= abs(value) < 1e9 else f"{value:.4g}"


def matching(names: list[str], query: str) -> list[str]:
    """The names that hold the text, or lie in a range such as q1..q20 or 400..700. Commas join several searches."""
    folded, found = [name.casefold() for name in names], set[int]()
    parts = [part.strip() for part in re.split("[,，]", query.casefold()) if part.strip()]
    for part in parts:
        found.update(place for place, name in enumerate(folded) if part in name)
        ends = _RANGE.fullmatch(part)
        if ends and {*ends.groups()} <= {*folded}:
            first, last = sorted(map(folded.index, ends.groups()))
            found.update(range(first, last + 1))
        elif ends:
            numbers = pd.to_numeric(pd.Series([*ends.groups(), *folded]), errors="coerce").to_numpy(dtype=float)
            found.update(np.flatnonzero((numbers[:2].min() <= numbers[2:]) & (numbers[2:] <= numbers[:2].max())))
    return [names[place] for place in sorted(found)] if parts else names
