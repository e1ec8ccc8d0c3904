import numpy as np
import pytest
from numpy.testing import assert_allclose

import pca_core as pca
from pca_dashboard.examples import load_example


def test_distances_and_angles_match_r(reference, basis):
    result, expected = pca.fit(load_example("states"), basis), reference["rows"][basis]
    found = pca.outliers(result, 3)
    assert_allclose(found.t2, expected["t2"])
    assert_allclose(found.q, expected["q"])
    assert found.t2_limit == pytest.approx(expected["t2_limit"])
    assert pca.new_rows(result, load_example("states"), 3).distances().t2_limit == pytest.approx(
        expected["new_t2_limit"]
    )
    assert_allclose(pca.influence(result, 3).sort_values("row")["angle"], expected["angles"], atol=1e-5)


def test_the_divisor_flags_the_same_rows(basis):
    found = [pca.outliers(pca.fit(load_example("wine"), basis, ddof=ddof), 3).excess for ddof in (0, 1)]
    assert_allclose(*found)


@pytest.mark.parametrize(("n", "p", "samples"), [(15, 5, 150), (200, 12, 12), (40, 300, 40)])
def test_the_limits_flag_one_clean_row_in_twenty(population, basis, n, p, samples):
    source = population(p, [2, 1.2])
    found = [pca.outliers(pca.fit(source.rows(n), basis), 2) for _ in range(samples)]
    assert np.mean([each.t2 > each.t2_limit for each in found]) == pytest.approx(0.05, abs=0.015)
    assert np.mean([each.q > each.q_limit for each in found]) == pytest.approx(0.05, abs=0.015)


@pytest.mark.parametrize(("n", "p"), [(100, 8), (1000, 8), (60, 300)])
def test_the_limits_for_new_rows_do_too(population, basis, n, p):
    source = population(p, [2, 1.2])
    found = [pca.new_rows(pca.fit(source.rows(n), basis), source.rows(300), 2).distances() for _ in range(12)]
    assert np.mean([each.t2 > each.t2_limit for each in found]) == pytest.approx(0.05, abs=0.02)
    assert np.mean([each.q > each.q_limit for each in found]) == pytest.approx(0.05, abs=0.02)


def test_one_wild_fitted_row_does_not_widen_the_limit_for_new_rows(population, basis):
    source = population(8, [4, 3])
    rows, new = source.rows(200), source.rows(2000)
    rows[7, 4] += 12
    found = pca.new_rows(pca.fit(rows, basis), new, 2).distances()
    assert (found.q > found.q_limit).mean() == pytest.approx(0.05, abs=0.025)


def test_the_parts_of_a_row_add_up_and_blame_the_bad_cell(population, basis):
    rows = population(8, [3, 2]).rows(200)
    rows[7, 4] += 9
    result = pca.fit(rows, basis, ddof=0)
    found, parts = pca.outliers(result, 2), pca.explain_row(result, 2, 7)
    assert (found.q.idxmax(), parts["q"].idxmax()) == (7, "X5")
    assert_allclose(parts[["t2", "q"]].sum(), [found.t2[7], found.q[7]])


def test_q_keeps_its_digits_in_wild_units(population):
    result = pca.fit(population(4, [1]).rows(50) * [1e12, 1e6, 1, 1e-6], "covariance")
    assert pca.outliers(result, 3).q.sum() / 49 == pytest.approx(result.eigenvalues["PC4"], rel=1e-9, abs=0)


def test_what_is_undefined_says_so(small):
    assert pca.outliers(pca.fit(small), 3).q is None
    with pytest.raises(pca.InputError, match="no row can change"):
        pca.influence(pca.fit(small), 3)
    with pytest.raises(pca.InputError, match="not unique"):
        pca.influence(pca.fit([[1, 0], [-1, 0], [0, 1], [0, -1]]), 1)
    wide = pca.fit([[1, 2, 3, 4, 6], [2, 1, 5, 3, 3], [4, 4, 1, 2, 7]])
    assert pca.outliers(wide, 1).t2.sum() == pytest.approx(2)
    with pytest.raises(pca.InputError, match="same T²"):
        pca.outliers(wide, 2)


@pytest.mark.parametrize(("n", "p", "unit"), [(300, 12, 1), (300, 12, 1e-60), (300, 12, 1e60), (40, 500, 1)])
def test_screening_finds_the_most_influential_rows(population, basis, n, p, unit):
    result = pca.fit(population(p, [2, 1.2]).rows(n) * unit, basis)
    screened, every = (pca.influence(result, 3, candidates=count) for count in (15, n))
    assert len(screened) == 15 and screened[:5].equals(every[:5])


def test_a_row_that_holds_nearly_all_the_variance(population, basis):
    from scipy.linalg import subspace_angles

    rows = population(5, [2]).rows(40)
    rows[3, 1] = 1e10
    result, without = pca.fit(rows, basis), pca.fit(np.delete(rows, 3, axis=0), basis)
    angle = subspace_angles(result.eigenvectors.iloc[:, :2], without.eigenvectors.iloc[:, :2]).max()
    assert pca.influence(result, 2)["angle"][3] == pytest.approx(np.degrees(angle))
