import numpy as np
import pytest
from numpy.testing import assert_allclose

import pca_core as pca
from pca_dashboard.examples import load_example


@pytest.mark.parametrize("name", ["wine", "film"])
def test_kmo_and_bartlett_match_psych(reference, name, basis):
    result, expected = pca.fit(load_example(name), basis), reference["adequacy"][name]
    measure, test = pca.kmo(result), pca.bartlett(result)
    assert_allclose([measure.overall, *measure.per_variable], [expected["kmo"], *expected["per_variable"]])
    assert_allclose([test.statistic, test.df, test.pvalue], [expected[key] for key in ("statistic", "df", "pvalue")])


@pytest.mark.parametrize("name", ["wine", "film"])
def test_residuals_match_psych(reference, name):
    found = pca.reproduce(pca.fit(load_example(name)), 3)
    assert_allclose(found.residuals, reference["adequacy"][name]["residuals"], atol=1e-10)


def test_all_components_reproduce_r(small, basis):
    assert_allclose(pca.reproduce(pca.fit(small, basis), 3).reproduced, small.corr())


@pytest.mark.parametrize("measure", [pca.kmo, pca.bartlett])
def test_a_singular_matrix_names_the_dependent_variables(small, measure):
    with pytest.raises(pca.InputError, match="because a, b and total depend"):
        measure(pca.fit(small.assign(total=small.a + small.b)))
    with pytest.raises(pca.InputError, match="3 rows for 5 variables"):
        measure(pca.fit(small.T))


def test_uncorrelated_variables_have_no_kmo():
    assert_allclose(pca.kmo(pca.fit(load_example("three_variables"))).per_variable, [0.5, 0.5, np.nan])
    identity = pca.fit(pca.Matrix(np.eye(3), 50))
    assert pca.bartlett(identity).pvalue == 1
    with pytest.raises(pca.InputError, match="no two variables"):
        pca.kmo(identity)
