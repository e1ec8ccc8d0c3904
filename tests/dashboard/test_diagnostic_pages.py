import gc
import weakref

import numpy as np

from pca_dashboard.examples import load_example
from pca_dashboard.topics import retention
from tests.visitor import Visitor

STATES = load_example("states").table


def test_the_rules_side_by_side():
    visitor = Visitor("components").open_tab("How many")
    assert visitor.tables["How many components each rule keeps"]["Components kept"].tolist() == [6, 3, 2, 3]
    assert "keep from 2 to 6" in visitor.text and len(visitor.figures["Scree plot"]["data"]) == 4
    assert "tells little" in visitor.choose("basis", "covariance").open_tab("How many").text


def test_slow_parallel_analysis_waits_for_a_request(monkeypatch):
    monkeypatch.setattr(retention, "QUICK_DRAW", 0)
    visitor, title = Visitor("components").open_tab("How many"), "How many components each rule keeps"
    assert len(visitor.tables[title]) == 3
    assert len(visitor.click("parallel").open_tab("How many").tables[title]) == 4


def test_the_close_cut_shows_without_a_tab():
    assert "Keep or drop them together" in Visitor("components").choose("k", 10).text


def test_a_matrix_without_n_keeps_what_needs_none():
    visitor = Visitor("components", example="three_variables").open_tab("KMO and Bartlett")
    assert visitor.tables["KMO and Bartlett's test"].columns.tolist() == ["KMO"] and "sample size" in visitor.text
    assert len(visitor.open_tab("How many").tables["How many components each rule keeps"]) == 3


def test_a_singular_matrix_still_has_residuals(small):
    visitor = Visitor("components").upload((small.assign(total=small.a + small.b) * 1.5).to_csv(index=False))
    assert visitor.open_tab("KMO and Bartlett").text.count("a, b and total depend") == 1
    assert visitor.open_tab("Residuals").tables["Residual correlations"].shape == (4, 4)


def test_the_bootstrap_runs_only_for_the_analysis_that_was_asked():
    visitor = Visitor("components", example="wine").choose("k", 2).open_tab("Stability")
    assert not visitor.tables
    assert "PC1 and PC2 are stable" in visitor.click("bootstrap").open_tab("Stability").text
    assert not visitor.choose("basis", "covariance").open_tab("Stability").tables


def test_rotated_and_unrotated_never_meet():
    visitor = Visitor("variables").choose("rotation", "varimax")
    assert list(visitor.figures) == ["Rotated loading heatmap"] and "RC1" in visitor.text and "PC1" not in visitor.text
    for tab in visitor.tabs[1:]:
        assert tab in visitor.open_tab(tab).tables or "Rotation matrix" in visitor.tables
    assert "cannot be rotated" in visitor.choose("k", 1).advice
    assert visitor.press("Keep 2 components").tables["Rotated scores"].columns.tolist() == ["RC1", "RC2"]


def test_a_row_is_left_out_everywhere_and_put_back():
    visitor = Visitor("outliers", example="states")
    assert "Row Alaska stands out most" in visitor.text
    assert "Rows left out: Alaska" in visitor.click("leave out").go("biplot").steps
    assert "Alaska" not in visitor.tables["Scores"].index
    assert "Row Wyoming, variable by variable" in visitor.go("outliers").choose("explained_row", 49).tables
    assert "50 rows" in visitor.remove_step("Rows left out: Alaska").text


def test_a_row_can_be_put_back_when_the_analysis_is_refused():
    visitor = Visitor("outliers").upload("x,y\n1.5,0\n2.7,0\n0.2,0\n4.1,0\n3.3,0\n2.2,7.5\n").choose("explained_row", 5)
    assert "constant" in visitor.click("leave out").refusals[0]
    assert not visitor.remove_step("Rows left out: 6").refusals


def test_a_supplementary_variable_leaves_the_analysis_and_returns():
    visitor = Visitor("variables").choose("supplementary", ["Proline"]).open_tab("Loadings")
    assert "Proline" not in visitor.tables["Loadings"].index
    assert visitor.tables["Supplementary variables"].index.tolist() == ["Proline"]
    assert "Dashed arrows" in visitor.go("biplot").text
    assert "13 variables" in visitor.choose("supplementary", []).text


def test_too_many_supplementary_variables_can_be_taken_back():
    visitor = Visitor("biplot", example="three_variables").choose("supplementary", ["X1"])
    assert "Dashed arrows" in visitor.text
    assert "at least two variables" in visitor.choose("supplementary", ["X1", "X2"]).refusals[0]
    assert "Dashed arrows" in visitor.remove_step("Supplementary variables: X2").text


def test_new_rows_survive_a_switch_and_are_freed_when_removed():
    visitor = Visitor("biplot", example="states")
    own = visitor.tables["Scores"][1:3]
    visitor.open_tab("New rows").upload(STATES[1:3].to_csv(index=False), key="new_rows file")
    table = visitor.go("outliers").go("biplot").open_tab("New rows").tables["New rows"]
    assert np.allclose(table[own.columns], own) and table.index.tolist() == ["Alaska", "Arizona"]
    assert "New rows" in [trace.get("name") for trace in visitor.figures["Biplot"]["data"]]
    rows = weakref.ref(visitor.visit.find(visitor.visit.project["new_rows"]))
    visitor.click("drop new_rows").run()
    gc.collect()
    assert rows() is None


def test_new_rows_are_read_as_the_fitted_file_is():
    rows = STATES.set_index(STATES.columns[0]).select_dtypes("number")
    visitor = Visitor("biplot").upload(rows.T.to_csv(index_label="Indicator"))
    visitor.visit.change(transpose=True, missing_codes=(-5,))
    own = visitor.run().go("biplot").tables["Scores"][1:4]
    new = rows[1:5].assign(Income=[*rows["Income"][1:4], -5])
    for content in (new.T.to_csv(index_label="Indicator"), new.to_csv()):
        table = visitor.open_tab("New rows").upload(content, "new.csv", key="new_rows file").tables["New rows"]
        assert np.allclose(table[own.columns], own)
        visitor.click("drop new_rows").run()


def test_new_rows_in_the_other_language_or_with_a_column_missing():
    visitor = Visitor("biplot", example="states", lang="zh")
    tab = visitor.tabs[-1]
    visitor.open_tab(tab).upload(STATES.drop(columns="Income").to_csv(index=False), key="new_rows file").open_tab(tab)
    (refusal,) = visitor.refusals
    assert "收入" in refusal and "人口" not in refusal and visitor.figures
