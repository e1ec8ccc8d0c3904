"""Tables that are long enough to be shared among threads."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from threadpoolctl import threadpool_info

import pca_core as pca

RNG = np.random.default_rng(0)
LONG = RNG.normal(size=(80_001, 3)) @ RNG.normal(size=(3, 20)) + RNG.normal(size=(80_001, 20))


def test_any_number_of_threads_gives_the_same_digits_as_each_other_and_the_numbers_of_numpy(monkeypatch):
    results = []
    for threads in (1, 5):
        monkeypatch.setattr("pca_core.row_blocks.THREADS", threads)
        results.append(pca.fit(LONG, "covariance"))
    assert_array_equal(results[0].loadings, results[1].loadings)
    assert_allclose(results[0].eigenvalues, np.linalg.eigvalsh(np.cov(LONG.T))[::-1], rtol=1e-11)
    assert_allclose(results[0].scores(), (LONG - LONG.mean(axis=0)) @ results[0].eigenvectors, atol=1e-10)


def test_kept_scores_follow_flips_and_survive_an_edit():
    result = pca.fit(LONG)
    first = result.scores(3)
    expected = first.to_numpy(copy=True)
    first.iloc[0, 0] = 1e9
    assert_array_equal(result.scores(2), expected[:, :2])
    assert_allclose(result.flipped(["PC2"]).scores(2), expected[:, :2] * [1, -1], atol=1e-12)
    assert_allclose(result.scores(2, unit_variance=True).var(), 1)


def test_blas_gets_its_threads_back_after_fits_that_overlap():
    before = [library["num_threads"] for library in threadpool_info()]
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(pca.fit, [LONG] * 6))
    assert [library["num_threads"] for library in threadpool_info()] == before


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_an_infinite_value_is_named_and_numpy_stays_quiet():
    spoilt = LONG.copy()
    spoilt[70_000:70_002, 4] = np.inf, -np.inf
    with pytest.raises(pca.InputError, match="X5 holds infinite"):
        pca.fit(spoilt)
