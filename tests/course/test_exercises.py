import re

import numpy as np
import pytest

from pca_dashboard.course.answers import is_right, read_numbers
from pca_dashboard.course.exercises import exercise_set, set_number
from pca_dashboard.course.worksheet import worksheet
from pca_dashboard.wording import translator
from tests.visitor import Visitor

EN, ZH = translator("en"), translator("zh")


@pytest.fixture(scope="module")
def sets():
    return [exercise_set(number, EN) for number in range(1, 121)]


def matrices(sets):
    """Each exercise on a matrix, the matrix to be decomposed, and its questions on eigenvalues and on PC1."""
    for exercises in sets:
        for place, exercise in enumerate(exercises[:4]):
            cells = exercise.given.to_numpy()
            if place == 1:
                cells = cells / np.sqrt(np.outer(cells.diagonal(), cells.diagonal()))
            yield exercise, cells, *exercise.questions[place == 1 :][:2]


def test_answers_solve_the_matrix_that_is_shown(sets):
    for exercise, cells, values, vector in matrices(sets):
        expected, vectors = np.linalg.eigh(cells)
        assert values.answer == pytest.approx(expected[::-1])
        assert expected[0] > 0.05 and expected[-1] - expected[-2] > 0.1
        assert abs(vectors[:, -1] @ vector.answer) == pytest.approx(1)
        last = exercise.questions[-1]
        if named := re.search("X([₁₂₃])", last.prompt):
            i = "₁₂₃".index(named[1])
            assert last.answer == pytest.approx([expected[-1] * vectors[i, -1] ** 2 / cells[i, i]])


def evaluated(text, **values):
    for name, value in values.items():
        text = text.replace(name, f"({value:.12g})")
    return read_numbers(text)[0]


def test_the_working_by_hand_is_true(sets):
    for _, _, values, vector in matrices(sets):
        for side in (
            values.solution[0]
            .split(", λ =")[0]
            .removeprefix("|S − λI| = ")
            .removeprefix("|R − λI| = ")
            .split(" = ")[:-1]
        ):
            other = values.solution[0].split(", λ =")[0].split(" = ")[-1]
            for value in values.answer:
                assert evaluated(side, λ=value) == pytest.approx(evaluated(other), abs=1e-8)
        unknowns = dict(zip(["x₁", "x₂", "x₃"], vector.answer, strict=False))
        for equation in vector.solution[0].split(", "):
            sides = [evaluated(side, **unknowns) for side in equation.split(" = ")]
            assert np.ptp(sides) < 1e-8
        assert is_right(vector, vector.solution[-2].removeprefix("u₁ = "))


def test_every_solution_ends_with_an_answer_that_is_marked_right(sets):
    questions = [q for exercises in sets for exercise in exercises for q in exercise.questions]
    for question in questions:
        if not question.options and question.kind != "direction":
            assert is_right(question, re.split("[=≈]", question.solution[-1])[-1])


def test_interpretation(sets):
    for *_, how_many, loadings, choosing in sets:
        known = how_many.given.iloc[0, :4].astype(float).tolist()
        tenths = np.round(np.array([*known, 5 - sum(known)]) * 10)
        expected = [tenths[-1] / 10, 1 + (tenths.cumsum() < 42.5).sum(), (tenths > 10).sum()]
        assert [question.answer[0] for question in how_many.questions] == pytest.approx(expected)
        table, profile = loadings.given.map(evaluated), loadings.questions[-1]
        leaning = np.sign(table["PC2"]).tolist()
        assert (table["PC1"] > 0.5).all() and leaning in ([1, 1, -1, -1], [-1, -1, 1, 1])
        assert profile.options[profile.answer[0]].startswith(
            "Stronger in sciences" if leaning[0] > 0 else "Stronger in arts"
        )
        assert choosing.questions[1].options[choosing.questions[1].answer[0]].startswith("Under covariance")


def test_the_number_alone_decides_the_set(sets):
    def answers(exercises):
        return tuple(question.answer for exercise in exercises for question in exercise.questions)

    exercise_set.cache_clear()
    assert [answers(exercise_set(number, ZH)) for number in range(1, 11)] == [answers(each) for each in sets[:10]]
    assert len({answers(each) for each in sets}) == len(sets)


@pytest.mark.parametrize("text", [None, "", "0", "-3", "1.5", "x", "²", "1000000", "9" * 5000])
def test_a_bad_set_number_falls_back(text):
    assert set_number(text) == 1


@pytest.mark.parametrize("t", [EN, ZH])
def test_only_the_key_has_solutions_and_neither_needs_a_network(t):
    sheet, key = (worksheet(7, t, key=key).decode() for key in (False, True))
    question = exercise_set(7, t)[0].questions[0]
    assert question.prompt in sheet and question.solution[0] in key and question.solution[0] not in sheet
    assert not re.search("<script|<link|src=|http|url\\(", sheet + key)


def test_a_wrong_answer_gets_a_hint_and_then_the_solution():
    visitor, question = Visitor("practice", set=7), exercise_set(7, EN)[0].questions[0]

    def answer(typed):
        visitor.widget("answer 7.1a").set_value(typed)
        return visitor.click("check 7.1a").text

    assert "could not be read" in answer("what?")
    assert question.hint in answer("100, 1") and question.solution[0] not in visitor.text
    assert question.solution[0] in answer("100, 2") and not visitor.app.success
    answer(question.solution[-1].removeprefix("λ = "))
    assert [said.value for said in visitor.choose("lang", "zh").app.success] == ["正确。"]
    assert not visitor.choose("set", 8).app.success


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_exercise_is_drawn(language):
    visitor = Visitor("practice", set="nonsense", lang=language)
    for label, exercise in zip(visitor.tabs, exercise_set(1, translator(language)), strict=True):
        assert visitor.open_tab(label).finding == exercise.statement
