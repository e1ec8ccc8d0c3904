"""An exercise's data, and the form that takes an answer: the same in Practice and in homework."""

from collections.abc import Callable

import streamlit as st

from pca_core import InputError
from pca_dashboard.blocks import Text
from pca_dashboard.course.answers import LETTERS, MOST_CHARACTERS, Question
from pca_dashboard.course.blocks import tex_matrix
from pca_dashboard.course.exercises import Exercise
from pca_dashboard.ui.view import View


def draw_given(view: View, exercise: Exercise) -> None:
    view.screen.draw(Text(exercise.statement, "finding"))
    if exercise.symbol:
        st.latex(f"{exercise.symbol} = {tex_matrix(exercise.given, 'g')}")
    else:
        st.html(f'<div class="tabular given">{exercise.given.to_html(border=0)}</div>')


def answer_form(
    view: View,
    question: Question,
    label: str,
    key: str,
    shown: str,
    take: Callable[[str], object],
    *,
    button: str,
    disabled: bool = False,
) -> None:
    """`take` gets the text, or an option's letter."""
    field = f"answer {key} {view.t.language}@{hash(view.visit.key)}"  # a restored visit needs new fields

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
            st.form_submit_button(button, key=f"check {key}", on_click=attempt(key, submit), disabled=disabled)
        draw_refusal(view, key)


def attempt(key: str, action: Callable[[], object]) -> Callable[[], None]:
    """A callback whose `InputError` waits for `draw_refusal`. Unlike a page's code, no later click can cut it short."""

    def callback() -> None:
        try:
            action()
        except InputError as error:
            st.session_state[f"refusal {key}"] = error.with_traceback(None)

    return callback


def draw_refusal(view: View, key: str) -> None:
    error = st.session_state.pop(f"refusal {key}", None)
    if error:
        view.screen.draw(Text(view.t.say(error), "warning"))
