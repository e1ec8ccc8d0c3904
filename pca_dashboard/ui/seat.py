"""A visitor's place in the class. It rests on cookies and the server's records, never on what a tab keeps.

Someone who studies alone has no seat, and nothing is withheld from them.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import streamlit as st

from pca_dashboard.classroom.room import Room
from pca_dashboard.classroom.votes import question_name
from pca_dashboard.ui.endpoints import known_browser
from pca_dashboard.ui.entrance import BROWSER_COOKIE, TEACHER_COOKIE, the_room

Result = TypeVar("Result")


@dataclass(frozen=True)
class Seat:
    room: Room
    cookie: str
    secret: str

    @property
    def is_teacher(self) -> bool:
        return self.room.is_secret(self.secret)

    def as_teacher(self, action: Callable[..., Result], *values: object) -> Callable[..., Result]:
        """Guard a button's action, since the button may stay on a screen after the teacher's link has been changed."""

        def checked(*more: object) -> Result:
            if not self.is_teacher:
                raise PermissionError("This browser has a teacher's link that has since been changed.")
            return action(*values, *more)

        return checked

    @property
    def browser(self) -> str:
        return known_browser(self.cookie)


def current_seat() -> Seat | None:
    room = the_room()
    if room is None:
        return None
    cookies = st.context.cookies
    return Seat(room, cookies.get(BROWSER_COOKIE, ""), cookies.get(TEACHER_COOKIE, ""))


def reveal(prediction: str) -> None:
    """What the teacher has put on the projector is no longer a secret."""
    seat = current_seat()
    if seat and seat.is_teacher:
        seat.room.reveal(prediction)


def withholds_verdict(prediction: str) -> bool:
    return _withholds(lambda room: room.withholds_verdict(prediction))


def withholds_mark(number: int, exercise: str, part: int) -> bool:
    return _withholds(lambda room: room.is_under_vote(question_name(number, exercise, part)))


def withholds_solutions(exercise: str | None = None) -> bool:
    return _withholds(lambda room: room.withholds_solutions(exercise))


def withholds_working() -> bool:
    return _withholds(Room.withholds_working)


def awaited() -> list[Callable[[Room], bool]]:
    """The rules by which the page on screen lacks something. It is drawn again once one of them is lifted."""
    rules: list[Callable[[Room], bool]] = st.session_state.setdefault("awaited", [])
    return rules


def _withholds(rule: Callable[[Room], bool]) -> bool:
    seat = current_seat()
    if seat is None or seat.is_teacher or not rule(seat.room):
        return False
    awaited().append(rule)
    return True
