import re

import numpy as np
import pandas as pd
import pytest

from pca_core import Matrix
from pca_dashboard.blocks import Table, Text
from pca_dashboard.course import worked, working
from pca_dashboard.course.blocks import Formula, tex, tex_sum
from pca_dashboard.course.textbook import printed
from pca_dashboard.examples import load_example
from pca_dashboard.wording import translator
from tests.visitor import Visitor, study_of

EN = translator("en")


def of_kind(kind, steps):
    return [part for step in steps for part in step.parts if isinstance(part, kind)]


def written(steps):
    parts = of_kind(Formula | Text, steps)
    return "\n".join(" ".join(part.pieces) if isinstance(part, Formula) else part.text for part in parts)


@pytest.mark.parametrize(
    ("name", "phrases"),
    [
        (
            "three_variables",
            [r"\lambda^3 - 8\lambda^2 + 13\lambda - 2 = 0", r"72.855\%", "PC1 points the other way", "up to 0.020%"],
        ),
        ("film", ["sign of X1 Red high in PC2", "up to 0.003", "83.0%", "0.875, 0.932 and 0.907", "PC3 (|r| = 0.946)"]),
        ("schoolboys", ["46.57 & 17.09 & 30.98", "99.00 & 22.79 & 1.41", "divide by n", "PC2 points the other way"]),
        (
            "factories",
            ["-0.386", "X1 or X5", "printed as 0.008", "0.822", r"0.840\,Y_{1} +0.104\,Y_{2}", r"0.837\,Y_{1}"],
        ),
    ],
)
def test_the_textbook_figures_are_reached_and_the_differences_explained(name, phrases):
    text = written(worked.solution(name, EN))
    assert [phrase for phrase in phrases if phrase not in text] == []
    assert text.count("misprints the sign") == (name == "film")


def test_the_three_variables_are_solved_by_hand_with_no_need_of_r():
    text = written(worked.solution("three_variables", EN))
    assert r"(\lambda - 2)(\lambda^2 - 6\lambda + 1)" in text and r"3 + 2\sqrt{2}" in text and "R =" not in text


def test_the_schoolboys_get_scores():
    values = load_example("schoolboys").table.to_numpy()
    vectors = np.linalg.eigh(np.cov(values.T))[1][:, :0:-1]
    (table,) = (table for table in of_kind(Table, worked.solution("schoolboys", EN)) if table.title == "Scores")
    assert table.frame.abs().to_numpy() == pytest.approx(np.abs((values - values.mean(axis=0)) @ vectors))


def test_small_numbers_keep_their_digits_so_that_the_working_follows():
    steps = working.own_data(study_of(Matrix([[0.0004, 0.1], [0.1, 144]]), basis="covariance"), EN)
    text = " ".join([written(steps), *(str(table.cells()) for table in of_kind(Table, steps))])
    # λ₁ − 144 is about 0.1² / 144, u₁₁ about 0.1 / 144, and λ₂ about 0.0004 − 0.1² / 144.
    for phrase in (
        "0.0004 & 0.1",
        "144.00006944",
        r"-6.9445{\times}10^{-5}",
        "0.00069445",
        "0.00033056",
        r"0.00069\,X",
    ):
        assert phrase in text
    assert not re.search(r"\b0\.0+\b", text)


def test_the_divisor_explains_only_what_it_changes():
    text = written(worked.solution("schoolboys", EN))
    assert (text.count("divide by n."), text.count("figures agree with ours")) == (2, 3)


def test_no_mend_of_the_one_cell_gives_the_printed_shares():
    cells = load_example("factories").values.to_numpy(copy=True)
    for value in np.linspace(0.8, 0.823, 24):
        cells[0, 4] = cells[4, 0] = value
        assert printed("factories", "shares")["f"].values[1] - np.linalg.eigvalsh(cells)[-2] / 6 > 0.003


def test_the_ranking_weights_are_the_books_formula_written_out():
    table = of_kind(Table, worked.solution("factories", EN))[-1]
    u = printed("factories", "eigenvectors")
    assert table.frame.iloc[:, 0].to_numpy() == pytest.approx(
        0.837 * u["PC1"].values + 0.108 * u["PC2"].values, abs=0.006
    )
    assert (table.frame.iloc[-1] < 0).all()


@pytest.mark.parametrize("name", worked.PROBLEMS)
@pytest.mark.parametrize("language", ["en", "zh"])
def test_an_example_is_drawn_and_opens_in_the_analyse_pages(name, language):
    visitor, problem = Visitor("worked-examples", worked=name, lang=language), worked.PROBLEMS[name]
    assert "2. " not in visitor.text and "2. " in visitor.click("next").text
    assert len(visitor.click("everything").app.latex) > 10 and not visitor.refusals
    visitor.click("open")
    assert [visitor.widget(key).value for key in ("source", "basis", "k")] == [name, problem.basis, problem.k]
    assert visitor.figures and not visitor.app.latex


@pytest.mark.parametrize("shape", [(2, 2), (3, 3), (8, 2), (40, 13), (40, 14), (10, 3000)])
@pytest.mark.parametrize("basis", ["covariance", "correlation"])
def test_own_data_of_any_shape_keeps_its_names_out_of_the_formulas(shape, basis):
    values = np.random.default_rng(0).normal(size=shape) * 1e-9
    table = pd.DataFrame(values).add_prefix(r"$\evil ![i](u) ")
    steps = working.own_data(study_of(table, basis=basis), EN)
    formulas = [piece for part in of_kind(Formula, steps) for piece in part.pieces]
    assert "evil" not in "".join(formulas) and max(map(len, formulas)) < 6000
    assert any(formula.startswith("S = ") for formula in formulas) == (shape[1] <= 13)
    assert max(part.frame.shape[1] for part in of_kind(Table, steps)) <= working.MOST_TABULATED


def test_own_data_follows_the_sidebar():
    visitor = Visitor("worked-examples", worked="own").upload("a,b,c\n2.5,2,5\n1,1,3\n3,4,4\n4,3,1\n5,6,2\n")
    visitor.click("everything")
    cells = np.array([[2.5, 1, 3, 4, 5], [2, 1, 4, 3, 6], [5, 3, 4, 1, 2]])
    for basis, matrix in {"covariance": np.cov(cells), "correlation": np.corrcoef(cells)}.items():
        text = visitor.choose("basis", basis).text
        assert all(f"{value:.4f}" in text for value in np.linalg.eigvalsh(matrix))
    refused = Visitor("worked-examples", worked="own", example="factories", basis="covariance")
    assert "needs the variances" in refused.text


def test_numbers_in_latex():
    assert [tex(1.5e-7), tex(2e21), tex(-1e-16, ".3f")] == [r"1.5{\times}10^{-7}", r"2{\times}10^{21}", "0.000"]
    assert tex_sum([-0.5, 0.25, 1], "X", most=2) == r"-0.500\,X_{1} +1.000\,X_{3} + \cdots"
