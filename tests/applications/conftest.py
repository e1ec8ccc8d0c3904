import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from pca_dashboard.home import HOME


@pytest.fixture(scope="session")
def from_r():
    return json.loads((Path(__file__).parents[1] / "references" / "applications.json").read_text())


@pytest.fixture(params=["covariance", "correlation"])
def basis(request):
    return request.param


@pytest.fixture
def longley():
    return pd.read_csv(HOME / "data" / "longley.csv").astype(float)


@pytest.fixture
def wine():
    return pd.read_csv(HOME / "data" / "wine.csv")


@pytest.fixture
def states():
    return pd.read_csv(HOME / "data" / "states.csv", index_col="State")


@pytest.fixture
def shuffled():
    """Rows and columns in another order at each call."""
    generator = np.random.default_rng(1)
    return lambda table: table.iloc[generator.permutation(len(table)), generator.permutation(table.shape[1])]


@pytest.fixture
def noise():
    generator = np.random.default_rng(2)
    return lambda n, p: pd.DataFrame(generator.standard_normal((n, p))).add_prefix("x")
