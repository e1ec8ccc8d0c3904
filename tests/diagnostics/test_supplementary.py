from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

import pca_core as pca
from pca_dashboard.examples import load_example


def test_variables_groups_and_rows_match_factominer(reference, basis):
    states, expected = load_example("states"), reference["supplementary"][basis]
    result = pca.fit(replace(states, table=states.table[:45]), basis, ddof=0, variables=states.variables[2:])
    groups = pca.group_centres(result, "Region", 3)
    assert_allclose(pca.supplementary_variables(result, states.variables[:2], 3), expected["variables"], rtol=1e-6)
    assert_allclose(groups.centres, expected["centres"], rtol=1e-6)
    assert_allclose(groups.v_tests, expected["v_tests"], rtol=1e-6)
    assert_allclose(pca.new_rows(result, states.table.iloc[45:, ::-1], 3).scores, expected["rows"], rtol=1e-6)


def test_a_supplementary_correlation_from_rows_or_from_a_matrix(small, basis):
    from_rows = pca.supplementary_variables(pca.fit(small, basis, variables=["a", "b"]), ["c"])
    matrix = pca.Matrix(small.cov())
    assert_allclose(
        pca.supplementary_variables(pca.fit(matrix, basis, variables=["a", "b"]), ["c"], matrix=matrix), from_rows
    )
    assert basis == "covariance" or from_rows.loc["c", "PC1"] == pytest.approx(-0.5913, abs=1e-4)


def test_gaps_constants_and_text(small):
    table = small.assign(gappy=[1, np.nan, 4, 2, 9], flat=0.1, word=list("vwxyz"))
    result = pca.fit(table, variables=["a", "b"])
    found = pca.supplementary_variables(result, ["gappy", "flat"])
    assert_allclose(found.loc["gappy"], result.scores().corrwith(table.gappy))
    assert found.loc["flat"].isna().all()
    with pytest.raises(pca.InputError, match="word holds text"):
        pca.supplementary_variables(result, ["word"])


def test_fitted_rows_come_back_to_their_own_place_after_a_logarithm(small, basis):
    result = pca.Analysis(small, pca.Settings(basis, preparation=pca.Preparation(log=("a",)))).result
    again = pca.new_rows(result, small, 2)
    assert_allclose(again.scores, result.scores(2), atol=1e-12)
    assert_allclose(again.distances().q, pca.outliers(result, 2).q, atol=1e-12)


def test_a_single_new_row(small):
    result = pca.fit(small)
    assert_allclose(pca.new_rows(result, small[2:3], 2).distances().t2, pca.outliers(result, 2).t2[2:3])


def test_missing_columns_are_named(small):
    with pytest.raises(pca.InputError, match="no columns called a and c"):
        pca.new_rows(pca.fit(small), small[["b"]])


def test_rows_with_gaps_are_named_and_left_out_or_filled(small):
    result, new = pca.fit(small), small[:3].assign(a=["1", "n.d.", "3"]).set_axis(list("XYZ"))
    dropped, filled = (pca.new_rows(result, new, missing=missing) for missing in ("drop", "mean"))
    assert dropped.scores.index.tolist() == ["X", "Z"] and "row Y is left out" in str(dropped.notices[0])
    assert_allclose(filled.scores, pca.new_rows(result, small[:3].assign(a=[1, 3, 3])).scores)
    with pytest.raises(pca.InputError, match="usable numbers are missing in c"):
        pca.new_rows(result, small.assign(c=np.inf))
