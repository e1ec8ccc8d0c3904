"""A student's homework. All that it shows is read back from the records, so what is on the screen is on the disk."""

from functools import partial
from string import ascii_lowercase

import streamlit as st

from pca_core import InputError
from pca_dashboard.blocks import Lines, Text
from pca_dashboard.classroom.homework import Answer, Homework
from pca_dashboard.classroom.roster import CODE_LENGTH, MOST_CHARACTERS, Student
from pca_dashboard.course.answers import Question
from pca_dashboard.course.exercises import Exercise
from pca_dashboard.ui.questions import answer_form, attempt, draw_given, draw_refusal
from pca_dashboard.ui.seat import Seat
from pca_dashboard.ui.view import View
from pca_dashboard.ui.widgets import entry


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
        _draw_questions(view, seat, homework, student, exercise)
    view.screen.draw(Text(t("Answer to two decimals, but keep more while you work."), "remark"))


@st.fragment
def _draw_questions(view: View, seat: Seat, homework: Homework, student: Student, exercise: Exercise) -> None:
    """An answer runs this fragment alone, at half the cost of the page."""
    t, gradebook, name = view.t, seat.room.gradebook, exercise.name
    homework = next(each for each in gradebook.homework if each.id == homework.id)  # it may have closed since
    answers = gradebook.answers(homework, student)
    for part, question in enumerate(exercise.questions):
        tries = [one for one in answers if (one.exercise, one.part) == (name, part)]
        with st.container(border=True):
            answer_form(
                view,
                question,
                f"({ascii_lowercase[part]}) {question.prompt}",
                f"{homework.id} {student.id} {name} {part}",
                tries[-1].typed if tries else "",
                partial(_hand_in, seat, homework, student, name, part),
                button=t("Hand in"),
                disabled=not homework.tries_left(question, tries),
            )
            _draw_mark(view, homework, question, tries)
    right, count = sum(one.is_right for one in answers), sum(homework.exercises.values())
    score = t("{title}: {right} of {count} right.", title=homework.title, right=right, count=count)
    state = t("Solutions appear when your teacher closes it.") if homework.is_open else t("It has closed.")
    view.screen.draw(Text(t.sentences(score, state), "advice"))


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


def _hand_in(seat: Seat, homework: Homework, student: Student, name: str, part: int, typed: str) -> None:
    if seat.room.roster.student_at(seat.browser) != student:
        raise InputError(
            "This number has moved to another browser, so the answer was not counted.", code="number_moved"
        )
    seat.room.gradebook.answer(homework, student, name, part, typed)


def _draw_mark(view: View, homework: Homework, question: Question, tries: list[Answer]) -> None:
    t, left = view.t, homework.tries_left(question, tries)
    if tries and tries[-1].is_right:
        st.success(t("Saved, and right: {answer}.", answer=tries[-1].reading))
    elif tries:
        wrong = t("Saved, but not right: {answer}.", answer=tries[-1].reading)
        view.screen.draw(Text(t.sentences(wrong, question.hint), "warning"))
    if left:
        view.screen.draw(Text(t("{count} {count:try|tries} left.", count=left), "remark"))
    if not homework.is_open:
        view.screen.draw(Lines(t("Solution"), (*question.solution, t("The answer is {answer}.", answer=question.key))))
