"""The same analysis as a scikit-learn transformer, for pipelines."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from pca_core.decomposition import fit
from pca_core.inputs import Basis, Floats, as_input


class PCA(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Principal components that are accurate in any units. The fitted estimator keeps none of the rows.

    Parameters
    ----------
    n_components : int or float, optional
        A count, or the share of the variance to reach. By default, every component with a positive eigenvalue.
    basis : {"correlation", "covariance"}, default "correlation"
        Correlation standardizes first, with the divisor n - 1. Covariance is what scikit-learn's own PCA does.

    Attributes
    ----------
    components_, loadings_ : ndarray of shape (n_components_, n_features_in_)
        The eigenvectors, and the correlations with the features. Both are 0 for a constant feature.
    explained_variance_, explained_variance_ratio_ : ndarray of shape (n_components_,)
    mean_, scale_ : ndarray of shape (n_features_in_,)
        What is subtracted from each feature, and what it is then divided by.

    Examples
    --------
    >>> from pca_core.sklearn import PCA
    >>> wine = pd.read_csv("data/wine.csv").drop(columns="Cultivar")
    >>> PCA(2).set_output(transform="pandas").fit_transform(wine).columns.tolist()
    ['pca0', 'pca1']
    """

    def __init__(self, n_components: int | float | None = None, basis: Basis = "correlation") -> None:
        self.n_components = n_components
        self.basis = basis

    def fit(self, X: ArrayLike, y: Any = None) -> Self:
        values = validate_data(self, X, dtype=np.float64, ensure_min_samples=2, ensure_min_features=2)
        result, wanted = fit(as_input(values), self.basis), self.n_components
        k = result.components_for(wanted) if isinstance(wanted, float) else result.checked(wanted)
        varying, p = result._model.columns, values.shape[1]
        self.mean_, self.scale_ = values[0].copy(), np.ones(p)
        self.mean_[varying] = result.means
        self.scale_[varying] = result._model.deviations / result.spreads
        self.components_, self.loadings_, self._weights, self._pattern = np.zeros((4, k, p))
        self.components_[:, varying] = result.eigenvectors.iloc[:, :k].T
        self.loadings_[:, varying] = result.loadings.iloc[:, :k].T

        # These equal the components, scaled. But in wildly different units the components have lost the small digits.
        self._weights[:, varying] = (result._weights(k) * result._roots(k)).T
        self._pattern[:, varying] = self.loadings_[:, varying] * result._model.deviations / result._roots(k)[:, None]
        self.explained_variance_ = result.eigenvalues.to_numpy(copy=True)[:k]
        self.explained_variance_ratio_ = result.proportion.to_numpy(copy=True)[:k]
        self.n_components_ = self._n_features_out = k
        return self

    def transform(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        return np.asarray((validate_data(self, X, dtype=np.float64, reset=False) - self.mean_) @ self._weights.T)

    def inverse_transform(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        return np.asarray(check_array(X, dtype=np.float64) @ self._pattern + self.mean_)
