"""Sums over groups of rows, and an order of rows that the file's order cannot change."""

import numpy as np
import pandas as pd

from pca_core.decomposition import PCAResult, result_of
from pca_core.inputs import Floats, Positions
from pca_core.row_blocks import map_blocks


def fingerprints(scores: Floats) -> Floats:
    """One number for each row, the same only for equal rows. Sorted by it, a shuffled table gets the same draws."""
    mixed = scores @ np.sqrt(1 / (np.pi + np.arange(scores.shape[1])))
    return np.round(mixed / np.abs(mixed).max(), 10)  # type: ignore[no-any-return]


def row_fingerprints(result: PCAResult) -> Floats:
    """The fingerprints of the rows in use, which depend on neither the basis nor the flips."""
    plain = result_of(result._model, "correlation")
    return fingerprints(plain.scores(min(plain.rank, 3)).to_numpy())


def sorting_order(keys: Floats | Positions, tie_breakers: Floats | pd.Index) -> Positions:
    """The order of `np.lexsort`, several times as fast, since only the rows with equal keys are sorted twice."""
    order = np.argsort(keys)
    is_repeat = np.diff(keys[order]) == 0
    tied = np.append(is_repeat, False) | np.append(False, is_repeat)
    rows = np.sort(order[tied])
    order[tied] = rows[np.lexsort((pd.factorize(tie_breakers[rows], sort=True)[0], keys[rows]))]
    return order


def group_sums(values: Floats, codes: Positions, count: int) -> Floats:
    """The sums of each group's rows, count x p. The groups are coded from 0 to count - 1."""
    groups = np.arange(count)[:, None]
    parts = map_blocks(lambda rows: (codes[rows] == groups).astype(float) @ values[rows], values.shape)
    return sum(parts, np.zeros((count, values.shape[1])))
