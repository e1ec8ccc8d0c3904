"""Means, standard deviations and correlations from one pass over the rows, unharmed by large offsets."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from pca_core.inputs import Floats
from pca_core.lazy import cached_property
from pca_core.row_blocks import map_blocks

EPSILON = float(np.finfo(float).eps)
SMALLEST_SQUARE = 1e-280  # near 1e-308 the squares of small values lose their digits, and then become zero
SMALLEST_DEVIATION = 1e-304
SAFE_REMAINDER = 1e-4  # of a variable's sum of squares; below it, subtracting a row would lose too many digits


@dataclass(frozen=True, eq=False)
class Moments:
    """The mean is kept as `shift + offset`: their sum would lose the digits that matter at 1e9 ± 1e-6.

    A tall table is summed up in its centred cross-`products` (p x p); a wide one keeps its `centred` rows (n x p),
    which are smaller. These and the `squares` count in each column's `unit`, which is 1 unless its values are tiny.
    """

    n: int
    shift: Floats
    offset: Floats
    squares: Floats
    unit: Floats
    products: Floats | None = None
    centred: Floats | None = None

    @property
    def means(self) -> Floats:
        return self.shift + self.offset

    def deviations(self, ddof: int = 1) -> Floats:
        return self.unit * np.sqrt(self.squares / (self.n - ddof))

    @cached_property
    def constant(self) -> NDArray[np.bool_]:
        """Columns that vary by no more than the rounding of their own values, however small their unit."""
        return self.deviations() <= np.maximum(2 * EPSILON * np.abs(self.means), SMALLEST_DEVIATION)

    def correlation(self, columns: slice | NDArray[np.intp] = slice(None)) -> Floats:
        if self.centred is not None:
            chosen = self.centred[:, columns]
            products = chosen.T @ chosen
        else:
            assert self.products is not None
            products = self.products[columns][:, columns]
        lengths = np.sqrt(self.squares[columns])
        correlation: Floats = np.clip(products / lengths / lengths[:, None], -1, 1)
        np.fill_diagonal(correlation, 1)
        return correlation

    def correlation_times(self, weights: Floats) -> Floats:
        """R @ weights, without forming R for wide data. A constant column correlates with nothing."""
        lengths = np.where(self.constant, np.inf, np.sqrt(self.squares))[:, None]
        if self.centred is not None:
            return self.centred.T @ (self.centred @ (weights / lengths)) / lengths
        assert self.products is not None
        return self.products @ (weights / lengths) / lengths

    def without(self, row: Floats) -> "Moments | None":
        """The moments of a tall table less one of its rows, or None where subtracting cannot give them."""
        if self.products is None:
            return None
        n, gap = self.n, self.centre(row)
        products = self.products - np.outer(gap / self.unit, gap / self.unit * n / (n - 1))
        if (np.diag(products) < SAFE_REMAINDER * self.squares).any():
            return None
        return replace(self, n=n - 1, offset=self.offset - gap / (n - 1), squares=np.diag(products), products=products)

    def of(self, columns: NDArray[np.intp]) -> "Moments":
        """The moments of some columns, given in rising order."""
        if len(columns) == len(self.squares):
            return self
        return replace(
            self,
            shift=self.shift[columns],
            offset=self.offset[columns],
            squares=self.squares[columns],
            unit=self.unit[columns],
            products=None if self.products is None else self.products[np.ix_(columns, columns)],
            centred=None if self.centred is None else self.centred[:, columns],
        )

    def centre(self, values: Floats) -> Floats:
        centred = values - self.shift
        centred -= self.offset
        return centred


def accumulate(values: Floats) -> Moments:
    """The moments of a complete n x p table. A constant column comes out with exactly zero squares."""
    moments = _accumulate(values)
    faint = np.flatnonzero(moments.squares < SMALLEST_SQUARE)
    if not faint.size or not (ranges := np.ptp(values[:, faint], axis=0)).any():
        return moments
    unit = np.ones(values.shape[1])
    unit[faint] = np.ldexp(1.0, np.frexp(ranges)[1])  # dividing by a power of two is exact
    moments = _accumulate(values / unit)
    return replace(moments, shift=moments.shift * unit, offset=moments.offset * unit, unit=unit)


def _accumulate(values: Floats) -> Moments:
    n, p = values.shape
    if n <= p:
        centred = values - values[0]
        offset = centred.mean(axis=0)
        centred -= offset
        return Moments(
            n, values[0].copy(), offset, np.einsum("ij,ij->j", centred, centred), np.ones(p), centred=centred
        )
    shift = values[0] + (values[:: max(1, n // 256)] - values[0]).mean(axis=0)

    def summed(rows: slice) -> tuple[Floats, Floats]:
        block = values[rows] - shift
        return np.ones(len(block)) @ block, block.T @ block

    parts = map_blocks(summed, values.shape)
    sums, products = next(parts)
    for more_sums, more_products in parts:
        sums += more_sums
        products += more_products
    products -= np.outer(sums, sums / n)
    return Moments(n, shift, sums / n, np.maximum(np.diag(products), 0), np.ones(p), products=products)


def column_ranges(values: Floats) -> tuple[Floats, Floats]:
    """The least and the greatest number in each column, or NaN if it has none."""
    parts = map_blocks(lambda rows: (np.fmin.reduce(values[rows]), np.fmax.reduce(values[rows])), values.shape)
    lows, highs = zip(*parts, strict=True)
    return np.fmin.reduce(lows), np.fmax.reduce(highs)
