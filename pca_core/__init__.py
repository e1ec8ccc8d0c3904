"""Principal component analysis, on the covariance or the correlation matrix. Numbers only: see docs/python.md."""

from pca_core.analysis import Analysis, Settings
from pca_core.applications.clustering import Clustering, cluster
from pca_core.applications.discriminant import Discriminant, discriminate
from pca_core.applications.ranking import Ranking, composite_ranking
from pca_core.applications.regression import Regression, regress
from pca_core.decomposition import PCAResult, fit
from pca_core.diagnostics.adequacy import bartlett, kmo, reproduce
from pca_core.diagnostics.comparison import Comparison, compare
from pca_core.diagnostics.influence import influence
from pca_core.diagnostics.outliers import explain_row, outliers
from pca_core.diagnostics.retention import average_eigenvalue, broken_stick, parallel_analysis
from pca_core.diagnostics.stability import bootstrap
from pca_core.diagnostics.supplementary import group_centres, new_rows, supplementary_variables
from pca_core.diagnostics.suspects import suspect_cells
from pca_core.errors import InputError
from pca_core.inputs import Matrix, Observations
from pca_core.preparation import Preparation, RowFilter
from pca_core.reading import read_table
from pca_core.rotation import varimax

__all__ = [
    "Analysis",
    "Clustering",
    "Comparison",
    "Discriminant",
    "InputError",
    "Matrix",
    "Observations",
    "PCAResult",
    "Preparation",
    "Ranking",
    "Regression",
    "RowFilter",
    "Settings",
    "average_eigenvalue",
    "bartlett",
    "bootstrap",
    "broken_stick",
    "cluster",
    "compare",
    "composite_ranking",
    "discriminate",
    "explain_row",
    "fit",
    "group_centres",
    "influence",
    "kmo",
    "new_rows",
    "outliers",
    "parallel_analysis",
    "read_table",
    "regress",
    "reproduce",
    "supplementary_variables",
    "suspect_cells",
    "varimax",
]
