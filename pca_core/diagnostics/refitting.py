"""The same analysis of other rows: a resample, or the sample without some."""

import numpy as np

from pca_core import eigen
from pca_core.inputs import Basis, Floats
from pca_core.moments import Moments


def refit(moments: Moments, basis: Basis, k: int) -> eigen.Solution:
    """Exactly k components, without `mixing`. Missing ones are zero, as are variables that became constant."""
    varying = ~moments.constant
    values, vectors, loadings = np.zeros(k), np.zeros((len(varying), k)), np.zeros((len(varying), k))
    if varying.any():
        moments = moments if varying.all() else moments.of(varying)
        solution = eigen.solve_rows(moments)
        if basis == "covariance":
            solution = eigen.solve_covariance(solution, moments.deviations())
        found = min(k, len(solution.eigenvalues))
        values[:found] = solution.eigenvalues[:found]
        vectors[varying, :found] = solution.eigenvectors[:, :found]
        loadings[varying, :found] = solution.loadings[:, :found]
    return eigen.Solution(values, vectors, loadings, np.empty((0, k)))


def weights(moments: Moments, basis: Basis) -> Floats:
    """What each centred variable is multiplied by before it is analysed."""
    if basis == "covariance":
        return np.ones(len(moments.squares))
    return 1 / np.where(moments.constant, np.inf, moments.deviations())
