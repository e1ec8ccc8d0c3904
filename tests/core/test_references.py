"""Against R's prcomp and FactoMineR, and against the textbooks' printed figures."""

import json

import numpy as np
import pytest
from numpy.testing import assert_allclose

import pca_core as pca
from pca_dashboard.examples import load_example
from pca_dashboard.home import HOME

R = json.loads((HOME / "tests/references/decomposition.json").read_text())
tables = pytest.mark.parametrize("name", ["wine", "penguins", "arrests", "states"])
bases = pytest.mark.parametrize("basis", ["covariance", "correlation"])


def assert_same_but_for_signs(ours, theirs, **tolerance):
    theirs = np.array(theirs)
    ours = np.asarray(ours)[: len(theirs), : theirs.shape[1]]
    assert_allclose(ours * np.sign((ours * theirs).sum(axis=0)), theirs, **tolerance)


@tables
@bases
def test_prcomp(name, basis):
    result, expected = pca.fit(load_example(name), basis), R[name][basis]
    assert_allclose(result.eigenvalues, expected["eigenvalues"], rtol=1e-9)
    assert_same_but_for_signs(result.eigenvectors, expected["eigenvectors"], atol=1e-9)
    assert_same_but_for_signs(result.scores(), expected["scores"], atol=1e-8)


@tables
@bases
def test_factominer_which_divides_by_n(name, basis):
    result, expected = pca.fit(load_example(name), basis, ddof=0), R[name][basis]
    assert_allclose(result.eigenvalues, expected["eigenvalues_n"], rtol=1e-9)
    assert_same_but_for_signs(result.loadings, expected["loadings"], atol=1e-9)
    assert_same_but_for_signs(result.scores(4), expected["scores_n"], atol=1e-8)
    assert_allclose(100 * result.contributions.iloc[:, :4], expected["contributions"], atol=1e-8)
    assert_allclose(result.cos2.iloc[:, :4], expected["cos2"], atol=1e-9)
    assert_allclose(100 * result.row_contributions(4)[:10], expected["row_contributions"], atol=1e-8)
    assert_allclose(result.row_cos2(4)[:10], expected["row_cos2"], atol=1e-9)


def test_three_variables():
    result = pca.fit(load_example("three_variables"), "covariance")
    assert_allclose(result.eigenvalues, [3 + 8**0.5, 2, 3 - 8**0.5])
    printed = np.transpose([[0.383, -0.924, 0], [0, 0, 1], [0.924, 0.383, 0]])
    assert_same_but_for_signs(result.eigenvectors, printed, atol=5e-4)
    assert_allclose(result.cumulative[:2], [0.72855, 0.97855], atol=5e-6)
    assert_allclose(result.loadings["PC1"], [-0.924, 0.997, 0], atol=5e-4)
    assert_allclose(result.communalities(1), [0.854, 0.995, 0], atol=5e-4)
    assert_allclose(result.communalities(2), [0.854, 0.995, 1], atol=5e-4)


def test_film():
    both = pca.compare(load_example("film"))
    printed = [878.52, 196.10, 128.64, 103.43, 81.26, 37.85, 6.98, 5.71, 3.52]
    assert_allclose(both.covariance.eigenvalues, printed, atol=0.005)
    printed = [0.679, 0.946, 0.824, 0.616, 0.819, 0.710, 0.012, 0.028, 0.062]
    assert_allclose(both.covariance.loadings["PC1"], printed, atol=0.003)
    printed = [0.845, 0.916, 0.928, 0.849, 0.903, 0.791, 0.266, 0.249, 0.249]
    assert_allclose(both.covariance.communalities(3), printed, atol=0.003)
    assert_allclose(both.correlation.eigenvalues[:3], [3.7033, 2.7134, 1.0539], atol=5e-5)
    assert_allclose(both.correlation.communalities(3)[-3:], [0.875, 0.932, 0.907], atol=5e-4)
    assert both.pairs.loc["PC2", "partner"] == "PC3"
    assert abs(both.pairs.loc["PC2", "r"]) == pytest.approx(0.946, abs=5e-4)


def test_schoolboys():
    boys = load_example("schoolboys").table
    assert_allclose(pca.fit(boys, "covariance", ddof=0).eigenvalues, [99.00, 22.79, 1.41], atol=0.005)
    assert_allclose(pca.fit(boys, "covariance").eigenvalues, [110.00, 25.32, 1.57], atol=0.005)
    heights = [pca.fit(boys * [unit, 1, 1], "covariance").eigenvectors.iat[0, 0] for unit in (0.01, 1, 10)]
    assert_allclose(heights, [0.005, 0.559, 0.997], atol=5e-4)


def test_factories():
    result = pca.fit(load_example("factories"))
    assert_allclose(result.eigenvectors["PC1"], [0.441, 0.436, 0.438, 0.408, 0.359, -0.358], atol=5e-4)
    assert_allclose(result.proportion[:2], [0.840, 0.104], atol=5e-4)
