"""Whether the correlations suit a PCA, and how well the kept components reproduce them. All of it describes R."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pca_core.decomposition import PCAResult
from pca_core.diagnostics.retention import sample_size
from pca_core.eigen import Solution
from pca_core.errors import InputError
from pca_core.inputs import Floats, Positions

NO_CORRELATION = 1e-20  # a sum of squared correlations that is only rounding


@dataclass(frozen=True, eq=False)
class KMO:
    """`per_variable` is NaN for a variable that correlates with no other."""

    overall: float
    per_variable: pd.Series


@dataclass(frozen=True)
class Bartlett:
    statistic: float
    df: int
    pvalue: float


@dataclass(frozen=True, eq=False)
class Reproduction:
    """`reproduced` has the communalities on its diagonal, and `residuals` is R minus it."""

    reproduced: pd.DataFrame
    residuals: pd.DataFrame


def kmo(result: PCAResult) -> KMO:
    """The Kaiser-Meyer-Olkin measure: squared correlations, over those plus the squared partial correlations."""
    values, vectors, *_ = _invertible(result)
    root = vectors / np.sqrt(values)
    root /= np.linalg.norm(root, axis=1, keepdims=True)
    plain, partial = _squares_off_diagonal(result.decomposition.correlation()), _squares_off_diagonal(root @ root.T)
    if plain.max() < NO_CORRELATION:
        raise InputError("KMO is undefined, because no two variables are correlated.")
    each = plain / np.where(plain < NO_CORRELATION, np.nan, plain + partial)
    return KMO(float(plain.sum() / (plain + partial).sum()), pd.Series(each, result.variables, name="KMO"))


def bartlett(result: PCAResult) -> Bartlett:
    """The test of sphericity: that no two variables are correlated in the population."""
    from scipy.special import chdtrc

    log_determinant, p = np.log(_invertible(result).eigenvalues).sum(), len(result.variables)
    statistic = max(0.0, float(-(sample_size(result) - 1 - (2 * p + 5) / 6) * log_determinant))
    df = p * (p - 1) // 2
    return Bartlett(statistic, df, float(chdtrc(df, statistic)))


def reproduce(result: PCAResult, k: int, *, columns: slice | Positions = slice(None)) -> Reproduction:
    """The correlations that k components imply. For wide data, give the positions of some `columns`."""
    loadings = result.loadings.iloc[columns, : result.checked(k)]
    reproduced = loadings @ loadings.T
    return Reproduction(reproduced, result.decomposition.correlation(columns) - reproduced)


def _squares_off_diagonal(matrix: Floats) -> Floats:
    squares = matrix**2
    np.fill_diagonal(squares, 0)
    return np.asarray(squares.sum(axis=1))


def _invertible(result: PCAResult) -> Solution:
    solution, p = result.decomposition.correlation_solution, len(result.variables)
    if result.rank == p:
        return solution
    if result.n and result.n <= p:
        raise InputError(
            "KMO and Bartlett's test are undefined: they need more rows than variables, and there are {n:,} rows "
            "for {p:,} variables. The PCA itself is not affected.",
            n=result.n,
            p=p,
        )
    raise InputError(
        "KMO and Bartlett's test are undefined, because {names} depend exactly on one another. "
        "Leave out those that repeat the others. The PCA itself is not affected.",
        names=result.dependent,
    )
