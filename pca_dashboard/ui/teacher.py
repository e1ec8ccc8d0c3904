"""The tabs of the teacher's page. The first shows no names, since it may be on the projector."""

from functools import partial

import streamlit as st

from pca_core.errors import NotApplicable
from pca_dashboard.blocks import Text
from pca_dashboard.classroom import paper
from pca_dashboard.classroom.homework import Homework
from pca_dashboard.classroom.marks import marks, workbook
from pca_dashboard.classroom.room import Key, Room
from pca_dashboard.course.exercises import exercise_set
from pca_dashboard.export.delimited import file_stem
from pca_dashboard.ui import invitation
from pca_dashboard.ui.homework import pick_homework
from pca_dashboard.ui.questions import attempt, draw_refusal
from pca_dashboard.ui.seat import Seat
from pca_dashboard.ui.view import View
from pca_dashboard.ui.widgets import Binding

EXCEL = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


def draw_joining(view: View, seat: Seat) -> None:
    t, room = view.t, seat.room
    left, right = st.columns(2, gap="large")
    with left:
        invitation.invite(seat, t)
    with right:
        how = t("To hold a vote, press “Ask the class” at a prediction in Lessons or at a question in Practice.")
        view.screen.draw(Text(how, "finding"))
        keys: dict[Key, str] = {
            "predictions": t("Students may see the answers to all predictions"),
            "solutions": t("Students may see solutions and answer keys in Practice"),
        }
        for key, label in keys.items():
            st.toggle(label, **Binding(f"share {key}", room.shares(key), seat.as_teacher(room.share, key)).arguments())
        always = t("Whatever belongs to an open vote or to open homework stays hidden.")
        where = t("Names and answers are kept in {file}.", file=str(room.records.path))
        view.screen.draw(Text(always, "remark"), Text(where, "remark"))
        with st.popover(t("Change the teacher's link")):
            st.text(t("The old link stops working, in this browser too. The terminal prints the new one."))
            st.button(t("Change it"), "renew", on_click=seat.as_teacher(_renew_link, room), type="primary")


def _renew_link(room: Room) -> None:
    room.renew_secret()
    invitation.announce()


def draw_setting(view: View, seat: Seat) -> None:
    t, gradebook, state = view.t, seat.room.gradebook, st.session_state
    titles = {each.name: f"{place}. {each.title}" for place, each in enumerate(exercise_set(1, t), 1)}
    view.screen.draw(Text(t("Each student gets the same exercises, with numbers of their own."), "finding"))
    picked = st.pills(
        t("Exercises, numbered as in Practice"),
        list(titles),
        selection_mode="multi",
        format_func=titles.__getitem__,
        key="exercises",
    )
    exercises = [name for name in titles if name in picked]

    def open_homework() -> None:
        gradebook.open(state[title_key], [name for name in titles if name in state["exercises"]], state["tries"])
        view.place.tabs |= {view.page: "marks", "which homework": ""}

    online, printed = st.columns(2, gap="medium", border=True)
    with online:
        title = t("Homework {number}", number=len(gradebook.homework) + 1)
        title_key = f"title {title}"
        st.text_input(t("Title of the homework"), title, 60, title_key)
        st.number_input(t("Tries at each question"), 1, 10, 3, key="tries", help=t("Multiple choice has one try."))
        st.button(
            t("Open the homework"), "open", on_click=attempt("open", seat.as_teacher(open_homework)), type="primary"
        )
        draw_refusal(view, "open")
    with printed, view.refusing():
        label = t("Or on paper, with no server: paste the class list, one student a line")
        students = paper.class_list(st.text_area(label, key="class list", height=152))
        st.download_button(
            t("Worksheets and key"),
            partial(paper.personal_worksheets, students, exercises, t),
            "pca-worksheets.zip",
            "application/zip",
            "paper",
            on_click="ignore",
            disabled=not (students and exercises),
            help=None if students and exercises else t("Choose exercises, and give the list."),
            icon=":material/print:",
        )


def draw_marks(view: View, seat: Seat) -> None:
    t, room = view.t, seat.room
    if not room.gradebook.homework:
        raise NotApplicable("No homework has been set yet.", code="no_homework")
    homework = pick_homework(view, room.gradebook.homework)
    table = marks(room, homework, t)
    started = int(table.iloc[:, 3:].notna().any(axis=1).sum())
    count = t("{started} of {count} {count:student|students} answered.", started=started, count=len(table))
    if table.empty and homework.is_open:
        count = t("Students find it in the Learn menu, under Homework.")
    state = (
        t("{title} is open.", title=homework.title)
        if homework.is_open
        else t("{title} has closed.", title=homework.title)
    )
    view.screen.draw(Text(t.sentences(state, count), "finding"))
    with st.container(horizontal=True):
        st.button(t("Refresh"), "look", icon=":material/refresh:")
        content, name = seat.as_teacher(workbook, room, homework, t), f"{file_stem(homework.title, t('Marks'))}.xlsx"
        st.download_button("Excel", content, name, EXCEL, "marks", on_click="ignore", icon=":material/download:")
        with st.popover(t("Release a number"), disabled=table.empty):
            _draw_release(view, seat, homework)
        if homework.is_open:
            with st.popover(t("Close the homework")):
                st.text(t("Students will see their solutions, so it cannot be opened again."))
                close = seat.as_teacher(room.gradebook.close, homework)
                st.button(t("Close it"), f"close {homework.id}", on_click=close, type="primary")
    if len(table):
        pinned = {name: st.column_config.Column(pinned=True) for name in table.columns[:2]}
        st.dataframe(table, width="content", hide_index=True, column_config=pinned, placeholder="", alt=t("Marks"))
        view.screen.draw(Text(t("1 is right, 0 is wrong, and a blank was not tried."), "remark"))


def _draw_release(view: View, seat: Seat, homework: Homework) -> None:
    t, room = view.t, seat.room
    students = {student.id: student for student in room.roster.students()}
    st.text(t("The next browser to give this number gets it, with no code."))
    labels = {key: f"{student.number} {student.name}" for key, student in students.items()}
    chosen = st.selectbox(t("Student number"), list(labels), None, labels.__getitem__, "releasing", placeholder="—")
    if chosen is None:
        return
    erase = st.checkbox(t("Someone else used it: erase its answers to this homework"), key=f"erase {chosen}")

    def release() -> None:
        room.roster.release(students[chosen])
        if erase:
            room.gradebook.erase(homework, students[chosen])

    if students[chosen].code is None and not erase:
        st.success(t("The number is free."))
    else:
        st.button(t("Release"), f"release {chosen} {erase}", on_click=seat.as_teacher(release), type="primary")
