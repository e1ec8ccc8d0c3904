"""The core as a Python user meets it."""

import ast
import doctest
import importlib
import inspect
import io
import pickle
import pkgutil
import re
import warnings
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA as PeerPCA
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

import pca_core as pca
from pca_core.sklearn import PCA
from pca_dashboard.home import HOME

WINE = pd.read_csv(HOME / "data/wine.csv")
NUMBERS = WINE.drop(columns="Cultivar")
MODULES = [module.name for module in pkgutil.walk_packages(pca.__path__, "pca_core.")]
CALLS = {
    "fit": pca.fit,
    "Analysis": pca.Analysis,
    "compare": pca.compare,
    "kmo": pca.kmo,
    "bartlett": pca.bartlett,
    "reproduce": pca.reproduce,
    "average_eigenvalue": pca.average_eigenvalue,
    "broken_stick": pca.broken_stick,
    "parallel_analysis": lambda data: pca.parallel_analysis(data, draws=5),
    "varimax": pca.varimax,
    "promax": pca.promax,
    "oblimin": pca.oblimin,
    "bootstrap": lambda data: pca.bootstrap(data, draws=5),
    "outliers": pca.outliers,
    "influence": lambda data: pca.influence(data, candidates=3),
    "explain_row": lambda data: pca.explain_row(data, 2, 0),
    "suspect_cells": pca.suspect_cells,
    "new_rows": lambda data: pca.new_rows(data, WINE[:3]),
    "group_centres": lambda data: pca.group_centres(data, "Cultivar"),
    "supplementary_variables": lambda data: pca.supplementary_variables(data, ["Hue"]),
    "reliability": pca.reliability,
    "component_reliability": pca.component_reliability,
    "associations": pca.associations,
    "permanova": lambda data: pca.permanova(data, "Cultivar", permutations=9),
    "row_total_correlation": pca.row_total_correlation,
    "regress": lambda data: pca.regress(data, response="Hue"),
    "discriminate": lambda data: pca.discriminate(data, groups="Cultivar"),
    "cluster": lambda data: pca.cluster(data, clusters=3, method="ward"),
    "composite_ranking": pca.composite_ranking,
}


@pytest.mark.parametrize("name", CALLS)
def test_data_or_a_result_give_the_same_and_it_pickles_and_prints(name):
    with warnings.catch_warnings(action="error"):
        from_data, *others = map(CALLS[name], [WINE, pca.fit(WINE), pca.Analysis(WINE)])
    assert {repr(each) for each in [*others, pickle.loads(pickle.dumps(from_data))]} == {repr(from_data)}
    assert " at 0x" not in repr(from_data) and len(repr(from_data).splitlines()) < 25
    assert name in ("bartlett", "row_total_correlation") or "<table" in from_data._repr_html_()


def test_a_result_hands_on_its_choices(small):
    result = pca.fit(WINE, "covariance", log_all="ln", ddof=0).flipped(["PC2"])
    assert pca.Analysis(result).result.loadings.equals(result.loadings)
    expected = pca.regress(np.log(NUMBERS), "covariance", response="Hue", k=2)
    assert_allclose(pca.regress(result, response="Hue", k=2).coefficients, expected.coefficients)
    assert_allclose(pca.fit(result, "correlation").loadings, pca.fit(np.log(NUMBERS)).loadings)


def test_a_summary_shows_the_numbers_and_keeps_names_as_text(small):
    result = pca.fit(small.assign(**{"<b>": 1}))
    assert re.search(r"correlation.*5 rows, 3 variables\n<b> is constant.*PC1 +2\.3231", repr(result), re.DOTALL)
    assert "<b>" not in result._repr_html_() + pca.varimax(small.rename(columns={"a": "<b>"}), 2)._repr_html_()


@pytest.mark.parametrize(
    "convert",
    [pl.from_pandas, lambda table: pl.from_pandas(table).lazy(), pa.table, lambda table: table.to_dict("list")],
)
def test_any_frame_keeps_its_names(convert):
    result, expected = pca.fit(convert(WINE)), pca.fit(WINE)
    pd.testing.assert_frame_equal(result.loadings, expected.loadings)
    assert_allclose(result.transform(convert(WINE.iloc[:3, ::-1])), expected.scores()[:3], atol=1e-12)


def test_nulls_decimals_and_masks(small):
    frame = pl.DataFrame({"a": [1, 2, 3, 4, None], "b": [Decimal(value) for value in small.b], "c": small.c})
    masked = np.ma.masked_array(small.to_numpy(), np.arange(15).reshape(5, 3) == 12)
    for data in (frame, masked):
        assert_allclose(pca.fit(data).loadings, pca.fit(small[:4]).loadings)


@pytest.mark.parametrize("mode", ["rb", "r"])
def test_an_open_file_is_read(mode):
    with (HOME / "data/wine.csv").open(mode) as file:
        assert_allclose(pca.fit(file).loadings, pca.fit(WINE).loadings)


def test_lost_rows_and_doubts_warn_once_at_the_callers_line():
    table = NUMBERS.assign(Ash=NUMBERS["Ash"][:120], Hue=NUMBERS["Hue"].astype(str))
    with pytest.warns(pca.PCAWarning) as heard:
        pca.kmo(pca.regress(table, response="Alcohol", log=["Proline"]))
    assert [each.message.args[0].code for each in heard] == ["numbers_as_text", "many_rows_lost"]
    assert {each.filename for each in heard} == {__file__}
    assert "58 of 178 rows" in str(heard[1].message) and "missing='iterative'" in str(heard[1].message)


@pytest.mark.parametrize("make", [np.array, pd.DataFrame])
def test_editing_the_callers_data_changes_nothing(make):
    data = make(NUMBERS.to_numpy())
    result, lazy = pca.fit(data), pca.Analysis(data)
    getattr(data, "iloc", data)[:5, :] = 0.0
    for each in (result, lazy.result):
        assert_allclose(each.scores(), pca.fit(NUMBERS).scores(), atol=1e-12)
    with pytest.raises(ValueError, match="read-only"):
        result.values[0] = 0


def test_an_array_of_new_rows_is_matched_by_order():
    result = pca.fit(NUMBERS.assign(flat=1))
    for new in (NUMBERS.to_numpy(), NUMBERS.assign(flat=2).to_numpy()):
        assert_allclose(result.transform(new), result.scores(), atol=1e-12)
    with pytest.raises(pca.InputError, match="no columns called"):
        result.transform(NUMBERS.to_numpy()[:, :5])


def test_a_matrix_with_means_gives_scores():
    matrix = pca.Matrix(NUMBERS.cov(), 178, means=NUMBERS.mean())
    options = {"reverse": ["Ash"], "top": 6, "pareto": True}
    found, expected = (pca.fit(data, "covariance", **options) for data in (matrix, NUMBERS))
    assert_allclose(found.transform(NUMBERS), expected.scores(), atol=1e-9)
    with pytest.raises(pca.NotApplicable, match="needs the means"):
        pca.fit(pca.Matrix(NUMBERS.cov())).transform(NUMBERS)


def test_an_error_pickles_with_its_cures(small):
    with pytest.raises(pca.NotApplicable) as refusal:
        pca.fit(pca.Matrix(small.corr()), "covariance")
    copy = pickle.loads(pickle.dumps(refusal.value))
    assert (copy.code, copy.cures[0].options, str(copy)) == ("no_deviations", {"deviations": ...}, str(refusal.value))


def test_every_message_has_a_code_and_names_no_page():
    kinds, faults = {"Notice", "Caution", "Doubt", "InputError", "NotApplicable"}, []
    for path in Path(pca.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") in kinds:
                coded = any(keyword.arg in ("code", None) for keyword in node.keywords)
                if not coded or re.search(r"(?<!web )page|sidebar| --[a-z]", ast.unparse(node.args[0])):
                    faults.append(f"{path.name}:{node.lineno}")
    assert faults == []


def test_the_examples_in_the_docstrings_run(monkeypatch):
    monkeypatch.chdir(HOME)
    names, flags = {"pca": pca, "pd": pd}, doctest.NORMALIZE_WHITESPACE
    outcomes = [doctest.testmod(importlib.import_module(name), extraglobs=names, optionflags=flags) for name in MODULES]
    assert sum(outcome.failed for outcome in outcomes) == 0 and sum(outcome.attempted for outcome in outcomes) > 40


def test_every_public_function_is_documented():
    functions = [each for each in (getattr(pca, name) for name in pca.__all__) if inspect.isfunction(each)]
    assert [each.__name__ for each in functions if not re.search("(?s)Parameters.*Returns.*>>>", each.__doc__)] == []


@pytest.mark.parametrize("basis", ["covariance", "correlation"])
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_the_estimator_passes_scikit_learns_checks(basis):
    check_estimator(PCA(basis=basis))


def test_the_estimator_agrees_with_scikit_learns_own():
    table = NUMBERS.assign(flat=7.0)
    ours, peer = PCA(3, "covariance").fit(table), PeerPCA(3, svd_solver="full").fit(table)
    signs = np.sign((ours.components_ * peer.components_).sum(axis=1))
    assert_allclose(ours.components_, peer.components_ * signs[:, None], atol=1e-10)
    assert_allclose(ours.explained_variance_ratio_, peer.explained_variance_ratio_)
    assert_allclose(ours.transform(table), peer.transform(table) * signs, atol=1e-8)
    assert_allclose(ours.inverse_transform(ours.transform(table)), peer.inverse_transform(peer.transform(table)))


def test_the_estimator_works_in_a_pipeline():
    pipeline = make_pipeline(PCA(0.85), LogisticRegression()).set_output(transform="pandas")
    assert pipeline.fit(NUMBERS, WINE["Cultivar"]).score(NUMBERS, WINE["Cultivar"]) > 0.95
    assert_allclose(pipeline[0].transform(NUMBERS), pca.fit(NUMBERS).scores(6), atol=1e-12)
    assert pipeline[1].feature_names_in_.tolist() == [f"pca{place}" for place in range(6)]


def test_a_symmetric_square_is_a_matrix_except_as_new_rows():
    square = pd.DataFrame([[1, 0.6, 0.3], [0.6, 1, 0.2], [0.3, 0.2, 1]], list("abc"), list("abc"))
    for given in (square, square.to_numpy(), pl.from_pandas(square)):
        with pytest.warns(pca.PCAWarning, match="symmetric"):
            assert pca.fit(given).proportion.iloc[0] == pytest.approx(0.588, abs=5e-4)
    as_rows = pca.fit(pca.Observations(square, tuple(square)), "covariance")
    assert as_rows.proportion.iloc[0] == pytest.approx(0.833, abs=5e-4)
    pd.testing.assert_frame_equal(as_rows.transform(square), as_rows.scores())


def test_the_cure_for_gaps_in_new_rows_is_an_argument():
    rows = pd.DataFrame({"a": [1.0, 2, 3, 4, 5], "b": [2, 1, 4, 3, 6], "c": [5, 3, 4, 1, 2]})
    result, new = pca.fit(rows), pd.DataFrame({"a": [np.nan], "b": [1], "c": [2]})
    with pytest.raises(pca.InputError) as refusal:
        result.transform(new)
    with pytest.warns(pca.PCAWarning, match="filled in"):
        scores = result.transform(new, **refusal.value.cures[1].options)
    pd.testing.assert_frame_equal(scores, result.transform(new.fillna(3)))


def test_lost_rows_and_groups_are_named():
    content = b"name,type,a,b\np,car,1,2\nq,car,3,1\nr,bus,4,7\ns,bus,2,2\nt,car,8,5\nu,van,,3\n"
    with pytest.warns(pca.PCAWarning):
        rows, groups = pca.fit(pca.read_table(content)).notices
    assert (rows.values["rows"], groups.values["groups"]) == (["u"], ["van"])


def test_summarize_takes_open_files_and_lazy_frames_and_warns_of_lost_rows():
    content = "a,b\n1.5,2\n3,1\n,4\n4.5,6\n"
    for source in (io.StringIO(content), pl.scan_csv(content.encode())):
        with pytest.warns(pca.PCAWarning, match="1 of 4 rows"):
            assert pca.summarize(source).means.tolist() == [3, 3]
