"""Whether PC1 only follows the row totals, as when samples have different sequencing depths."""

import numpy as np

from pca_core.decomposition import PCAResult, as_result
from pca_core.errors import Caution, Cure, Message, NotApplicable, Notice
from pca_core.inputs import Data, Floats

CLOSE = 0.9  # the correlation from which PC1 is said to follow the totals
UNEQUAL = 1.5  # the largest total over the smallest
MANY_VARIABLES, FEWEST_VARIABLES, FEWEST_ROWS, TYPICAL_ROWS = 100, 20, 5, 1000
HIGHEST_RATING = 10


def row_total_correlation(data: Data) -> float:
    """Find how closely PC1 follows the total of each row, as it was measured.

    Parameters
    ----------
    data : data or result
        Anything that `fit` takes.

    Returns
    -------
    float
        The correlation of PC1 with the totals or, if that is stronger, with their logarithms.

    Examples
    --------
    >>> round(pca.row_total_correlation(pca.fit("data/wine.csv", "covariance")), 2)
    1.0
    """
    result = as_result(data)
    correlation = _correlation(result, slice(None), _totals(_cells(result, slice(None))))
    if np.isnan(correlation):
        raise NotApplicable("Every row has the same total.", code="equal_totals")
    return correlation


def row_total_notices(result: PCAResult) -> tuple[Notice, ...]:
    """A notice is given only for many amounts. Among a few measurements, or ratings, a component for size is normal."""
    names = result._model.transformation.names
    if not result.has_rows or result._model.preparation.row_transform or (n := len(result.positions)) < FEWEST_ROWS:
        return ()
    if len(names) < min(MANY_VARIABLES, max(n, FEWEST_VARIABLES)):
        return ()
    rows = slice(None, None, max(1, n // TYPICAL_ROWS))
    cells = _cells(result, rows)
    is_rating = np.nanmax(cells) <= HIGHEST_RATING and not (cells > np.floor(cells)).any()
    if np.nanmin(cells) < 0 or is_rating:
        return ()
    totals = _totals(cells)
    if totals.max() < UNEQUAL * totals.min():
        return ()
    correlation = _correlation(result, rows, totals)
    if not abs(correlation) >= CLOSE:
        return ()
    cures = [
        Cure(Message("Scale the rows to the same total"), row_transform="sum"),
        Cure(Message("Standardize each row (SNV)"), row_transform="snv"),
    ]
    notice = Caution(
        "PC1 follows the total of each row (r = {r:.2f}). If the totals only reflect how much was sampled or measured, "
        "make them equal first.",
        code="pc1_follows_totals",
        cures=cures,
        r=correlation,
    )
    return (notice,)


def _cells(result: PCAResult, rows: slice) -> Floats:
    table = result.observations.table[result._model.transformation.names].to_numpy(dtype=float, na_value=np.nan)
    cells: Floats = table[rows] if len(table) == len(result.positions) else table[result.positions[rows]]
    return cells


def _totals(cells: Floats) -> Floats:
    """`np.nansum` would copy the cells."""
    return np.asarray(np.sum(cells, axis=1, where=~np.isnan(cells)))


def _correlation(result: PCAResult, rows: slice, totals: Floats) -> float:
    first = result.project(result.values[rows], 1)[:, 0]
    if np.ptp(totals) <= 1e-12 * np.abs(totals).max():
        return np.nan
    forms = [totals, np.log(totals)] if totals.min() > 0 else [totals]
    scaled = (values / np.abs(values).max() for values in (first, *forms))  # so that tiny values keep their squares
    return float(max(np.corrcoef(list(scaled))[0, 1:], key=abs))
