"""Means, deviations and correlations from one pass over the rows, unharmed by large offsets."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from pca_core.inputs import Floats
from pca_core.lazy import cached_property

EPSILON = float(np.finfo(float).eps)
BLOCK_ROWS = 4096


@dataclass(frozen=True, eq=False)
class Moments:
    """The mean is kept as `shift + offset`: their sum would lose the digits that matter at 1e9 ± 1e-6.

    A tall table is summed up in its centred cross-`products` (p x p); a wide one keeps its `centred` rows (n x p),
    which are smaller.
    """

    n: int
    shift: Floats
    offset: Floats
    squares: Floats
    products: Floats | None = None
    centred: Floats | None = None

    @property
    def means(self) -> Floats:
        return self.shift + self.offset

    def deviations(self, ddof: int = 1) -> Floats:
        return np.sqrt(self.squares / (self.n - ddof))

    @cached_property
    def constant(self) -> NDArray[np.bool_]:
        """Columns that vary by no more than the rounding of their own values, however small their unit."""
        return self.deviations() <= 2 * EPSILON * np.abs(self.means)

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

    def of(self, columns: NDArray[np.bool_]) -> "Moments":
        return replace(
            self,
            shift=self.shift[columns],
            offset=self.offset[columns],
            squares=self.squares[columns],
            products=None if self.products is None else self.products[np.ix_(columns, columns)],
            centred=None if self.centred is None else self.centred[:, columns],
        )

    def centre(self, values: Floats) -> Floats:
        centred = values - self.shift
        centred -= self.offset
        return centred


def accumulate(values: Floats) -> Moments:
    """The moments of a complete n x p table. A constant column comes out with exactly zero squares."""
    n, p = values.shape
    if n <= p:
        centred = values - values[0]
        offset = centred.mean(axis=0)
        centred -= offset
        return Moments(n, values[0].copy(), offset, np.einsum("ij,ij->j", centred, centred), centred=centred)
    shift = values[0] + (values[:: max(1, n // 256)] - values[0]).mean(axis=0)
    sums, products, ones = np.zeros(p), np.zeros((p, p)), np.ones(BLOCK_ROWS)
    for rows in blocks(n):
        block = values[rows] - shift
        sums += ones[: len(block)] @ block
        products += block.T @ block
    products -= np.outer(sums, sums / n)
    return Moments(n, shift, sums / n, np.maximum(np.diag(products), 0), products=products)


def blocks(n: int) -> Iterator[slice]:
    """Runs of rows that fit the processor's cache, so that no full-size copy of the table is made."""
    return (slice(start, start + BLOCK_ROWS) for start in range(0, n, BLOCK_ROWS))
