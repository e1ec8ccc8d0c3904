import time
from math import sqrt

import pytest

from pca_core import InputError
from pca_dashboard.course.answers import Question, is_right, read_numbers


def question(kind, *answer):
    return Question("", answer, "", (), kind)


@pytest.mark.parametrize(
    ("typed", "values"),
    [
        (" .5 ", [0.5]),
        ("72.9%", [0.729]),
        ("-2/3", [-2 / 3]),
        ("1e-2", [0.01]),
        ("SQRT(2)", [sqrt(2)]),
        ("3+2√2, 2, 3−2√2", [3 + sqrt(8), 2, 3 - sqrt(8)]),
        ("3 + 2*sqrt(2)", [3 + sqrt(8)]),
        ("√2/2", [sqrt(0.5)]),
        ("1/2√2", [1 / sqrt(8)]),
        ("2(1+√4)", [6]),
        ("-2^2, 2**-1, 3², 8-2-1, 8/2/2", [-4, 0.5, 9, 5, 2]),
        ("(1, -2)/√5", [1 / sqrt(5), -2 / sqrt(5)]),
        ("1/√5 (1; -2)ᵀ", [1 / sqrt(5), -2 / sqrt(5)]),
        ("（０．３８，－０。９２）", [0.38, -0.92]),
        ("７３％、根号２", [0.73, sqrt(2)]),
    ],
)
def test_what_students_type_is_read(typed, values):
    assert read_numbers(typed) == pytest.approx(values)


@pytest.mark.parametrize(
    "typed",
    [
        "",
        "1 2",
        "1,",
        "(1",
        "1)",
        "1/0",
        "√-1",
        "nan",
        "1e999",
        "1½",
        "abs(1)",
        "9**9**9",
        "(1,2)+(1,2,3)",
        "(" * 120,
        "1+" * 9999,
    ],
)
def test_anything_else_is_refused_at_once(typed):
    start = time.process_time()
    with pytest.raises(InputError, match="could not be read"):
        read_numbers(typed)
    assert time.process_time() - start < 0.5


@pytest.mark.parametrize(
    ("asked", "right", "wrong"),
    [
        (question("share", 0.72855), ["0.73", "72.9%", "72.9", "(3+2√2)/8"], ["0.75", "7290%", "-0.73", "0.73%"]),
        (question("numbers", 5.828, 2, 0.172), ["5.83, 2, .17", "2, 3-√8, 3+√8"], ["5.8, 2, .2", "-5.83, 2, .17"]),
        (question("direction", -0.383, 0.924), ["-.38, .92", ".38, -.92"], [".38, .92", ".92, -.38", "0, 0"]),
    ],
)
def test_marking(asked, right, wrong):
    assert [is_right(asked, typed) for typed in right + wrong] == [True] * len(right) + [False] * len(wrong)


@pytest.mark.parametrize(("typed", "advice"), [("-3, -4", "unit vector"), ("0.6", "Give 2 numbers")])
def test_an_unfinished_answer_gets_advice_and_no_mark(typed, advice):
    with pytest.raises(InputError, match=advice):
        is_right(question("direction", 0.6, 0.8), typed)
