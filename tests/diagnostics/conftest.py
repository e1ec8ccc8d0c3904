import json

import numpy as np
import pytest

from pca_dashboard.home import HOME


@pytest.fixture(scope="session")
def reference():
    return json.loads((HOME / "tests/references/diagnostics.json").read_text(encoding="utf-8"))


@pytest.fixture(params=["correlation", "covariance"])
def basis(request):
    return request.param


class Population:
    """Normal rows: unit noise plus one factor for each strength, each on its own block of variables."""

    def __init__(self, p, strengths, seed=0):
        self.random = np.random.default_rng(seed)
        blocks = np.arange(p) % max(1, len(strengths)) == np.arange(len(strengths))[:, None]
        self.weights = blocks * np.reshape(strengths, (-1, 1))
        self.covariance = self.weights.T @ self.weights + np.eye(p)

    def rows(self, n):
        k, p = self.weights.shape
        return self.random.standard_normal((n, k)) @ self.weights + self.random.standard_normal((n, p))


@pytest.fixture
def population():
    return Population
