import numpy as np
import pytest

from pca_core.diagnostics.grouping import sorting_order


@pytest.mark.parametrize("distinct", [1, 20, 500, 10**9])
def test_the_sorting_order_is_that_of_lexsort(distinct):
    random = np.random.default_rng(0)
    keys, tie_breakers = random.integers(distinct, size=500), random.integers(3, size=500) / 2
    assert sorting_order(keys, tie_breakers).tolist() == np.lexsort((tie_breakers, keys)).tolist()
