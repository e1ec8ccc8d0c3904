"""Principal component analysis, on the covariance or the correlation matrix. Numbers only: see docs/python.md."""

from pca_core.analysis import Analysis, Settings
from pca_core.applications.ranking import Ranking, composite_ranking
from pca_core.decomposition import PCAResult, fit
from pca_core.diagnostics.comparison import Comparison, compare
from pca_core.diagnostics.retention import average_eigenvalue, broken_stick, parallel_analysis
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
    "Ranking",
    "RowFilter",
    "Settings",
    "average_eigenvalue",
    "broken_stick",
    "compare",
    "composite_ranking",
    "fit",
    "parallel_analysis",
    "suspect_cells",
]
