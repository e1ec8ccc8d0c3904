"""Against 80-digit arithmetic on the very same floating-point numbers."""

import mpmath
import numpy as np
import pytest
from numpy.testing import assert_allclose

import pca_core as pca


@mpmath.workdps(80)
def exact(values, basis):
    n, p = values.shape
    columns = [[mpmath.mpf(value) for value in column] for column in values.T.tolist()]
    columns = [[value - mean for value in column] for column, mean in ((c, mpmath.fsum(c) / n) for c in columns)]
    matrix = mpmath.matrix([[mpmath.fdot(a, b) / (n - 1) for a in columns] for b in columns])
    if basis == "correlation":
        matrix = mpmath.matrix(
            [[matrix[i, j] / mpmath.sqrt(matrix[i, i] * matrix[j, j]) for i in range(p)] for j in range(p)]
        )
    eigenvalues, vectors = mpmath.eigsy(matrix)
    order = range(p - 1, p - 1 - min(p, n - 1), -1)
    loadings = [[vectors[i, k] * mpmath.sqrt(eigenvalues[k] / matrix[i, i]) for k in order] for i in range(p)]
    return np.array([eigenvalues[k] for k in order], dtype=float), np.array(loadings, dtype=float)


SPREADS = {
    "graded": lambda p: np.logspace(-6, 12, p),
    "two sizes": lambda p: np.where(np.arange(p) % 5, 1e-6, 1e12),
    "mild": lambda p: np.logspace(0, 3, p),
}


@pytest.mark.parametrize(
    ("n", "p", "spread", "offset", "basis"),
    [
        (300, 8, "graded", 0, "covariance"),
        (300, 8, "graded", 1e9, "covariance"),
        (300, 8, "graded", 1e9, "correlation"),
        (9000, 4, "mild", 1e9, "covariance"),
        (120, 50, "graded", 1e9, "covariance"),
        (120, 50, "two sizes", 0, "covariance"),
        (60, 30, "mild", 0, "covariance"),
        (12, 24, "graded", 1e9, "covariance"),
        (12, 24, "graded", 1e9, "correlation"),
    ],
)
def test_any_units(n, p, spread, offset, basis):
    rng = np.random.default_rng(n + p)
    correlated = rng.normal(size=(n, 3)) @ rng.normal(size=(3, p)) + rng.normal(size=(n, p))
    values = correlated * rng.permutation(SPREADS[spread](p)) + offset
    eigenvalues, loadings = exact(values, basis)
    result = pca.fit(values, basis)
    assert_allclose(result.eigenvalues, eigenvalues, rtol=1e-10)
    assert_allclose(result.loadings * np.sign((result.loadings * loadings).sum()), loadings, rtol=0, atol=1e-10)
    assert_allclose(result.scores().var(), eigenvalues, rtol=1e-9)
