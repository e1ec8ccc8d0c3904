"""What the pages give to a student, to the teacher, and to someone who studies alone."""

import pytest
import streamlit as st

from pca_dashboard.classroom.votes import on_prediction, on_question
from pca_dashboard.course import syllabus
from pca_dashboard.ui import seat
from pca_dashboard.wording import translator
from tests.visitor import Visitor

WAIT = "Your teacher has not shown this answer yet."
FIRST = "1 two-variables a"


@pytest.fixture
def be(room, monkeypatch):
    def be(role):
        cookies = {"pca_browser": "a", "pca_teacher": room.secret if role == "teacher" else "a guess"}
        monkeypatch.setattr(seat, "the_room", lambda: None if role == "alone" else room)
        monkeypatch.setattr(type(st.context), "cookies", cookies)

    return be


def keys_in_practice():
    """Whether two wrong answers lead to the solution, and whether the key can be saved."""
    visitor = Visitor("practice")
    visitor.visit.place.tries[FIRST] = ("1, 1", "2, 2")
    downloads = [button.proto.label for button in visitor.run().app.get("download_button")]
    return "λ = 9, 4" in visitor.text, "Answer key" in downloads


@pytest.mark.parametrize(("role", "shown"), [("alone", True), ("teacher", True), ("student", False)])
def test_practice_has_its_keys_for_all_but_students(be, role, shown):
    be(role)
    assert keys_in_practice() == (shown, shown)


def test_open_homework_takes_back_what_would_solve_it(be, room):
    be("student")
    room.share("solutions", True)
    assert keys_in_practice() == (True, True)
    assert "steps are hidden" not in Visitor("worked-examples", worked="own").text
    room.gradebook.open("Week 1", ["two-variables"], 3)
    assert keys_in_practice() == (False, False)
    assert "steps are hidden" in Visitor("worked-examples", worked="own").text


def test_practice_does_not_mark_the_question_under_vote(be, room):
    be("student")
    visitor = Visitor("practice")
    visitor.visit.place.tries[FIRST] = ("9, 4",)
    assert visitor.run().app.success
    room.open_vote(on_question(1, "two-variables", 0))
    assert not visitor.run().app.success and WAIT in visitor.text


def test_no_link_leads_past_a_verdict_until_the_teacher_has_shown_it(be, room):
    prediction = syllabus.predictions(translator("en"))["units 1"]

    def is_withheld(role, step=prediction.verdict_step, **link):
        be(role)
        return WAIT in Visitor("lessons", lesson="units", step=step, **link).text

    assert not is_withheld("student", prediction.verdict_step - 1)
    assert is_withheld("student", 99) and is_withheld("student", presenting="true")
    assert not is_withheld("teacher") and is_withheld("student")
    assert not is_withheld("teacher", presenting="true") and not is_withheld("student")
    room.open_vote(on_prediction("units 1"))
    assert is_withheld("student")


def test_the_teacher_releases_a_number_and_erases_what_another_did_with_it(be, room, join, homework):
    be("teacher")
    ann = join("007")
    room.gradebook.answer(homework, ann, "two-variables", 0, "0, 0")
    visitor = Visitor("class", tab="marks")
    assert visitor.tables["Marks"].iloc[0, :4].tolist() == ["007", "Ann", 0, 0]
    visitor.choose("releasing", ann.id).choose(f"erase {ann.id}", True).press("Release")
    assert room.gradebook.answers(homework) == [] and join("007", "The real Ann").id == ann.id


def test_a_button_stops_working_with_the_link_that_drew_it(room, homework):
    close = seat.Seat(room, "a", room.secret).as_teacher(room.gradebook.close, homework)
    room.renew_secret()
    with pytest.raises(PermissionError):
        close()
    assert room.gradebook.homework[0].is_open
