"""The outline of a group of points, on a plane or in space."""

from typing import Literal, TypeAlias

import numpy as np

from pca_core.inputs import Floats

Outline: TypeAlias = Literal["none", "data", "mean", "hull"]

LEVEL = 0.95


def outline(points: Floats, kind: Outline) -> Floats | None:
    """A group's outline, or None if it has no more points than dimensions and so would be flat."""
    if len(points) <= points.shape[1]:
        return None
    return _hull(points) if kind == "hull" else _ellipse(points, of_mean=kind == "mean")


def unit_circle() -> Floats:
    angles = np.linspace(0, 2 * np.pi, 97)
    return np.column_stack([np.cos(angles), np.sin(angles)])


def _ellipse(points: Floats, *, of_mean: bool) -> Floats:
    """What covers 95% of a normal cloud, or Hotelling's confidence region for its mean."""
    n, dimensions = points.shape
    if dimensions == 2:  # both quantiles have a closed form, which spares importing SciPy
        squared_radius = (n - 1) / n * ((1 - LEVEL) ** (-2 / (n - 2)) - 1) if of_mean else -2 * np.log(1 - LEVEL)
        shell = unit_circle()
    else:
        from scipy.special import chdtri, fdtri

        squared_radius = 3 * (n - 1) / (n * (n - 3)) * fdtri(3, n - 3, LEVEL) if of_mean else chdtri(3, 1 - LEVEL)
        ring = unit_circle()[:-1:4]
        rings = [np.column_stack([ring * across, np.full(len(ring), up)]) for up, across in unit_circle()[2:48:4]]
        shell = np.vstack(rings)
    variances, directions = np.linalg.eigh(np.cov(points.T))
    radii = np.sqrt(squared_radius * np.maximum(variances, 0))
    return np.asarray(points.mean(axis=0) + shell * radii @ directions.T)


def _hull(points: Floats) -> Floats:
    from scipy.spatial import ConvexHull

    # Qhull joggles the points ("QJ"), so that those on one line have a hull too.
    scaled = points / (np.abs(points).max() or 1)
    return np.asarray(points[ConvexHull(scaled, qhull_options="QJ").vertices])
