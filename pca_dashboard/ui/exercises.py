"""An exercise of Practice, which marks itself. The visit keeps the answers, so the marks outlive a reload."""

from collections.abc import Callable
from contextlib import suppress
from string import ascii_lowercase

import streamlit as st

from pca_core import InputError
from pca_dashboard.blocks import Lines, Text
from pca_dashboard.course.answers import LETTERS, MOST_CHARACTERS, Mark, Question, mark
from pca_dashboard.course.exercises import Exercise
from pca_dashboard.ui import seat, voting
from pca_dashboard.ui.questions import attempt, draw_given, draw_refusal
from pca_dashboard.ui.view import View

TRIES_BEFORE_SOLUTION = 2


def draw_exercise(view: View, exercise: Exercise, number: int) -> None:
    """`number` is that of its set. On a projector the questions stand beside the data."""
    given, questions = st.columns([2, 3], gap="medium") if view.place.presenting else (st.container(), st.container())
    with given:
        draw_given(view, exercise)
    for part in range(len(exercise.questions)):
        with questions, st.container(border=True):
            _ask(view, exercise, number, part)


def _ask(view: View, exercise: Exercise, number: int, part: int) -> None:
    t, question, letter = view.t, exercise.questions[part], ascii_lowercase[part]
    name = f"{number} {exercise.name} {letter}"

    def take(typed: str) -> None:
        """The same answer again, however it is written, is no new try."""
        tries = view.place.tries.get(name, ())
        is_repeated = [mark(question, typed)] == _marks(question, tries[-1:])
        view.place.tries[name] = (*(tries[:-1] if is_repeated else tries), typed)[-TRIES_BEFORE_SOLUTION:]

    tries = view.place.tries.get(name, ())
    marks = _marks(question, tries)
    is_under_vote = seat.withholds_mark(number, exercise.name, part)
    _draw_form(view, question, f"({letter}) {question.prompt}", name, take, disabled=is_under_vote)
    voting.offer_question(view, number, exercise.name, part)
    if is_under_vote:
        view.screen.draw(Text(t("Your teacher has not shown this answer yet."), "advice"))
    elif marks:
        _respond(view, question, marks, may_solve=not seat.withholds_solutions(exercise.name))


def _draw_form(
    view: View, question: Question, label: str, key: str, take: Callable[[str], None], *, disabled: bool
) -> None:
    """`take` gets the text, or an option's letter."""
    field = f"answer {key} {view.t.language}@{hash(view.visit.key)}"  # a restored visit needs new fields
    shown = ("", *view.place.tries.get(key, ()))[-1]

    def submit() -> None:
        if st.session_state[field]:
            take(st.session_state[field])

    with st.form(f"form {key}", border=False):
        with st.container(horizontal=not question.options, vertical_alignment="bottom"):
            if question.options:
                labels = {letter: f"{letter}. {text}" for letter, text in zip(LETTERS, question.options, strict=False)}
                chosen = LETTERS.index(shown) if shown in labels else None
                st.radio(label, list(labels), chosen, labels.__getitem__, field, disabled=disabled)
            else:
                st.text_input(label, shown, MOST_CHARACTERS, field, autocomplete="off", disabled=disabled)
            st.form_submit_button(view.t("Check"), key=f"check {key}", on_click=attempt(key, submit), disabled=disabled)
        draw_refusal(view, key)


def _marks(question: Question, tries: tuple[str, ...]) -> list[Mark]:
    """The browser keeps the tries, so they may be anything."""
    with suppress(InputError):
        return [mark(question, typed) for typed in tries]
    return []


def _respond(view: View, question: Question, marks: list[Mark], may_solve: bool) -> None:
    t, last = view.t, marks[-1]
    read = "" if question.options else t("Read as {reading}.", reading=last.reading)
    is_due = last.right or len(marks) >= TRIES_BEFORE_SOLUTION
    if last.right:
        st.success(t.sentences(t("Right."), read))
    elif is_due and may_solve:
        view.screen.draw(Text(t.sentences(read, t("Not yet. Follow the solution, and try once more.")), "warning"))
    else:
        more = t("Check another answer to see the solution.") if may_solve else ""
        view.screen.draw(Text(t.sentences(read, t("Not yet."), question.hint, more), "warning"))
    if is_due and may_solve:
        view.screen.draw(Lines(t("Solution"), question.solution))
