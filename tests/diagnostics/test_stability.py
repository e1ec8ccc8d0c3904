import numpy as np
import pytest
from numpy.testing import assert_allclose

import pca_core as pca


def test_intervals_cover_near_their_nominal_rate(population, basis):
    source = population(8, [2, 0.8])
    source.weights[1, 0] = 0.5
    truth = pca.fit(pca.Matrix(source.weights.T @ source.weights + np.eye(8)), basis)
    shares, loadings = [], []
    for _ in range(80):
        result = pca.fit(source.rows(200), basis)
        found, true = pca.bootstrap(result, 2, draws=120), truth.loadings[["PC1", "PC2"]]
        true = true * np.sign((true * result.loadings[true.columns]).sum())
        shares.append(truth.proportion[:2].between(found.shares["low"], found.shares["high"]))
        loadings.append((found.low <= true) & (true <= found.high))
    assert 0.88 <= np.mean(shares) < 1
    assert 0.88 <= np.mean(loadings) <= 0.98


def test_equal_components_are_unstable_and_name_each_other(population):
    found = pca.bootstrap(pca.fit(population(9, [4, 1.5, 1.5]).rows(400), "covariance"), 3, draws=200)
    assert found.stable.tolist() == [True, False, False]
    assert found.rivals[1:].tolist() == ["PC3", "PC2"]


def test_signs_follow_a_flip_and_the_seed_repeats(population):
    result = pca.fit(population(6, [2, 1]).rows(100))
    plain, flipped = (pca.bootstrap(each, 2, draws=50) for each in (result, result.flipped(["PC1"])))
    assert_allclose(flipped.low["PC1"], -plain.high["PC1"], atol=1e-6)
    assert flipped.shares.equals(plain.shares)


def test_bundles_give_the_width_that_theory_gives(population):
    """A share f of two variables has the standard error 2f(1 - f)/√n, even when the rows come sorted."""
    rows = population(2, [1]).rows(20_000)
    result = pca.fit(rows[rows[:, 0].argsort()] + 1e9, "covariance")
    found, share = pca.bootstrap(result, 1, draws=600), result.proportion["PC1"]
    assert found.bundled
    assert_allclose(
        found.shares.loc["PC1"] - share, np.array([-1.96, 1.96]) * 2 * share * (1 - share) / 20_000**0.5, rtol=0.2
    )


def test_wild_units_keep_their_components_apart(population):
    rows = population(5, [0.5]).rows(200) * np.logspace(12, -4, 5)
    assert pca.bootstrap(pca.fit(rows, "covariance"), 5, draws=50).stable.all()


@pytest.mark.parametrize("n", [6, 10_000])
def test_a_variable_may_become_constant_in_a_resample(population, basis, n):
    rows = np.column_stack([population(3, [2]).rows(n), np.arange(n) == 0])
    found = pca.bootstrap(pca.fit(rows, basis), 4, draws=100)
    assert np.isfinite(found.low).all(axis=None) and found.shares.stack().between(0, 1 + 1e-9).all()


def test_wide_data(population, basis):
    assert pca.bootstrap(pca.fit(population(200, [3, 1]).rows(30), basis), 3, draws=40).stable.tolist()[2] is False


def test_refusals(small):
    with pytest.raises(pca.InputError, match="at least 5 rows"):
        pca.bootstrap(pca.fit(small[:4]), 1)
    with pytest.raises(pca.InputError, match="a matrix has none"):
        pca.bootstrap(pca.fit(pca.Matrix(small.corr(), 5)), 1)
