"""Principal component analysis, on the covariance or the correlation matrix. Numbers only: see docs/python.md."""

from pca_core.analysis import Analysis, Settings
from pca_core.decomposition import PCAResult, fit
from pca_core.diagnostics.comparison import Comparison, compare
from pca_core.diagnostics.suspects import suspect_cells
from pca_core.errors import InputError
from pca_core.inputs import Matrix, Observations
from pca_core.preparation import Preparation, RowFilter

__all__ = [
    "Analysis",
    "Comparison",
    "InputError",
    "Matrix",
    "Observations",
    "PCAResult",
    "Preparation",
    "RowFilter",
    "Settings",
    "compare",
    "fit",
    "suspect_cells",
]
