"""What a visitor does on the pages, and what comes of it."""

from contextlib import nullcontext
from hashlib import sha256

import pytest
import streamlit as st
from numpy.testing import assert_allclose

from pca_dashboard.home import HOME
from pca_dashboard.ui.intake import receive
from tests.visitor import Visitor

WITH_ID = "id,b,c\n1001,0.2,0.5\n1002,0.1,0.3\n1003,0.4,0.4\n1004,0.3,0.1\n1005,0.6,0.2\n"


def eigenvalues(visitor):
    return visitor.go("components").tables["Total variance explained"]["Eigenvalue"]


def test_choices_survive_a_change_of_page_and_language():
    visitor = Visitor("data", example="states").choose("variables", ["Income", "Murder", "Area"]).choose("k", 2)
    visitor.choose("basis", "covariance").go("variables").choose("lang", "zh").open_tab("因子负荷量")
    assert visitor.tables["因子负荷量"].index.tolist() == ["收入", "谋杀率", "面积"]
    assert visitor.tables["因子负荷量"].shape == (3, 2)
    assert visitor.go("data").choose("lang", "en").widget("variables").value == ["Income", "Murder", "Area"]
    assert visitor.link == {
        "example": "states",
        "k": "2",
        "variables": '["Income","Murder","Area"]',
        "basis": "covariance",
        "lang": "en",
    }


def test_the_threshold_sets_k():
    assert (
        Visitor("components", example="film", basis="covariance")
        .choose("threshold", 80)
        .finding.startswith("3 components hold 83.4%")
    )


def test_a_flip_reaches_the_tables():
    visitor = Visitor("biplot")
    before = visitor.tables["Scores"]
    assert_allclose(visitor.choose("flipped", ["PC2"]).tables["Scores"], before * [1, -1, 1, 1, 1, 1])


def test_an_id_is_the_label_until_the_visitor_says_otherwise():
    visitor = Visitor("data").upload(WITH_ID)
    assert "2 variables in use. id labels the rows." in visitor.finding
    visitor.choose("variables", ["id", "b", "c"])
    assert_allclose(eigenvalues(visitor), [2.32311, 0.67135, 0.00555], atol=5e-6)


def test_files_that_differ_in_one_cell_share_no_result():
    visitor = Visitor().upload(WITH_ID)
    assert eigenvalues(visitor)["PC1"] == pytest.approx(1.329, abs=5e-4)
    assert eigenvalues(visitor.upload(WITH_ID.replace("0.6", "0.7")))["PC1"] != pytest.approx(1.329, abs=5e-4)


@pytest.mark.parametrize("content", [b"", b"\x00\x01\x02\xff" * 50, b"a,b\n1.5,2\n", b"1 .9 .9\n.9 1 -.9\n.9 -.9 1\n"])
def test_a_refused_file_leaves_the_previous_analysis(content):
    visitor = Visitor().upload(WITH_ID, "good.csv").upload(content, "bad.csv")
    assert "bad.csv could not be used" in visitor.refusals[0]
    assert "good.csv · 5 rows" in visitor.text
    assert "Scree plot" in visitor.figures


def test_a_long_table_is_refused_and_then_pivoted(small):
    long = small.rename_axis("site").reset_index().melt("site", var_name="measure").to_csv(index=False)
    visitor = Visitor("data").upload(long)
    assert visitor.refusals
    visitor.choose("pivot rows", ["site"]).choose("pivot variables", "measure").choose("pivot values", "value")
    assert not visitor.refusals
    assert eigenvalues(visitor).sum() == pytest.approx(3)


def test_suspect_cells_are_blanked_with_a_click_and_restored():
    wine = (HOME / "data/wine.csv").read_text().replace("14.23", "1423", 1).replace(",1050\n", ",-999\n", 1)
    visitor = Visitor().upload(wine)
    assert "Alcohol [1] = 1423 and Proline [2] = -999" in visitor.text
    assert "2 of 178 rows have missing cells" in visitor.go("data").open_tab("Prepare").click("blank").text
    assert "2 cells look like a typing error" in visitor.click("undo").text


def test_the_menu_switches_between_an_upload_and_the_examples():
    visitor = Visitor().upload(WITH_ID, "mine.csv")
    assert "Colour film" in visitor.choose("source", "film").text
    assert "mine.csv" in visitor.choose("source", f"mine.csv/{sha256(WITH_ID.encode()).hexdigest()}").text


def test_a_pasted_matrix_with_its_sample_size():
    visitor = Visitor().click("type")
    visitor.widget("pasted").set_value("1\n.6 1\n.3 .2 1")
    visitor.widget("typed n").set_value(40)
    visitor.widget("type").click()
    visitor.click("analyse typed")
    assert "matrix of 3 variables, n = 40" in visitor.text
    assert "PC1 alone holds 58.8%" in visitor.finding
    visitor.click("type").widget("pasted").set_value("1\n.5 1\n.3 .2 1")
    visitor.widget("type").click()
    assert "matrix of 3 variables" in visitor.click("analyse typed").text
    assert "n = 40" not in visitor.text


def test_a_revised_file_says_which_variables_came_and_went():
    rows = "A,10.5,2,5\nB,20.1,1,3\nC,33.3,4,4\nD,41.7,3,1\nE,51.2,6,2\n"
    visitor = Visitor().upload("name,a,b,c\n" + rows)
    visitor.go("variables").choose("rotation", "varimax").upload("name,a,b,d\n" + rows, "revised.csv")
    assert "New among the variables: d." in visitor.text
    assert "No longer among the variables: c." in visitor.text


def test_progress_is_shown_on_the_page_since_a_phone_hides_the_sidebar(monkeypatch):
    monkeypatch.setattr("pca_dashboard.ui.view.busy", lambda text: st.caption(text) and nullcontext())
    app = Visitor().upload("a,b\n1.25,7\n2.5,3\n9.75,4\n").app
    assert "Working…" in app.main.caption.values
    assert "Working…" not in app.sidebar.caption.values


def test_a_click_that_arrives_with_a_file_does_not_lose_it():
    visitor = Visitor()
    receive(visitor.visit, "mine.csv", b"a,b\n1.25,7\n2.5,3\n9.75,4\n")
    visitor.visit.change(basis="covariance")
    project = visitor.run().visit.project
    assert (str(project.source), project["basis"]) == ("mine.csv", "covariance")
