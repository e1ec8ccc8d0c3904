"""Shapes that sum up a cloud of points."""

import numpy as np

from pca_core.inputs import Floats


def ellipse(points: Floats, *, of_mean: bool = False, level: float = 0.95) -> Floats | None:
    """The outline that covers `level` of a normal cloud, or Hotelling's confidence region for its mean.

    None for fewer than three points. In two dimensions both quantiles have a closed form.
    """
    n = len(points)
    if n < 3:
        return None
    radius_squared = (n - 1) / n * ((1 - level) ** (-2 / (n - 2)) - 1) if of_mean else -2 * np.log(1 - level)
    variances, directions = np.linalg.eigh(np.cov(points.T))
    angles = np.linspace(0, 2 * np.pi, 73)
    outline = np.column_stack([np.cos(angles), np.sin(angles)]) * np.sqrt(radius_squared * np.maximum(variances, 0))
    return points.mean(axis=0) + outline @ directions.T  # type: ignore[no-any-return]
