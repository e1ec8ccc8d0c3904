"""An exercise's data, and the refusal of what a form has sent: the same in Practice and in homework."""

from collections.abc import Callable

import streamlit as st

from pca_core import InputError
from pca_dashboard.blocks import Text
from pca_dashboard.course.blocks import tex_matrix
from pca_dashboard.course.exercises import Exercise
from pca_dashboard.ui.view import View


def draw_given(view: View, exercise: Exercise) -> None:
    view.screen.draw(Text(exercise.statement, "finding"))
    if exercise.symbol:
        st.latex(f"{exercise.symbol} = {tex_matrix(exercise.given, 'g')}")
    else:
        st.html(f'<div class="tabular given">{exercise.given.to_html(border=0)}</div>')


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
