"""A student's homework page."""

import streamlit as st

from pca_dashboard.blocks import Text
from pca_dashboard.classroom.answer_sheet import answer_sheet
from pca_dashboard.classroom.homework import Homework
from pca_dashboard.classroom.roster import CODE_LENGTH, MOST_CHARACTERS
from pca_dashboard.ui.forms import form_words, forms_component
from pca_dashboard.ui.questions import attempt, draw_given, draw_refusal
from pca_dashboard.ui.seat import Seat
from pca_dashboard.ui.view import View
from pca_dashboard.ui.widgets import entry

_SHEET = forms_component("homework", '<div class="plain-forms"></div>')


def draw_homework(view: View, seat: Seat) -> None:
    t = view.t
    if not seat.room.gradebook.homework:
        view.screen.draw(Text(t("No homework has been set yet."), "finding"))
        st.button(t("Refresh"), "look", icon=":material/refresh:")
        return
    student = seat.room.roster.student_at(seat.browser)
    if student is None:
        _ask_who(view, seat)
        return
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        view.screen.draw(Text(f"{student.name} · {student.number}"))
        st.button(t("Sign out"), "sign out", on_click=seat.room.roster.sign_out, args=(seat.browser,))
    view.screen.draw(Text(t("Write down your code, {code}: another browser will ask for it.", code=student.code)))
    homework = pick_homework(view, seat.room.gradebook.homework)
    numbers = {name: t("No. {number}", number=place) for place, name in enumerate(homework.exercises, 1)}
    with view.tab_bar(numbers) as name:
        exercise = seat.room.gradebook.exercise(homework, student, name, t)
        draw_given(view, exercise)
        sheet = answer_sheet(seat.room.gradebook, homework, student, exercise, t)
        _SHEET(key=f"sheet {homework.id} {name}", data=form_words(t) | {"html": sheet})
    view.screen.draw(Text(t("Answer to two decimals, but keep more while you work."), "remark"))


def pick_homework(view: View, every: list[Homework]) -> Homework:
    """The newest, unless another is chosen. It then stays, even if the teacher sets more."""
    by_id, chosen = {str(homework.id): homework for homework in every}, view.place.tabs
    if chosen.get("which homework") not in by_id:
        chosen["which homework"] = next(iter(by_id))
    if len(every) > 1:
        titles = {key: homework.title for key, homework in by_id.items()}
        menu = entry(f"homework {len(every)}", chosen, "which homework")
        menu.pick(view.t("Homework"), titles, label_visibility="collapsed")
    return by_id[chosen["which homework"]]


def _ask_who(view: View, seat: Seat) -> None:
    t, state = view.t, st.session_state

    def sign_in() -> None:
        seat.room.roster.sign_in(seat.browser, state["student number"], state["student name"], state["student code"])

    view.screen.draw(Text(t("Sign in to get your own version of the homework."), "finding"))
    with st.form("sign in", width=480):
        st.text_input(t("Student name"), max_chars=MOST_CHARACTERS, key="student name", autocomplete="off")
        st.text_input(t("Student number"), max_chars=MOST_CHARACTERS, key="student number", autocomplete="off")
        label = t("Your code, if you have signed in before")
        st.text_input(label, max_chars=2 * CODE_LENGTH, key="student code", autocomplete="off")
        st.form_submit_button(t("Start"), key="start", on_click=attempt("sign in", sign_in), type="primary")
        draw_refusal(view, "sign in")
    view.screen.draw(Text(t("Your teacher sees your name, your number and your answers."), "remark"))
