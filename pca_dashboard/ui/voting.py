"""A live vote, laid over whatever page is open: bars on the projector, and the script that brings phones a ballot."""

from html import escape
from pathlib import Path

import streamlit as st

from pca_dashboard.blocks import Lines
from pca_dashboard.classroom.votes import Bar, Vote, on_prediction, on_question
from pca_dashboard.course.answers import LETTERS, Question
from pca_dashboard.ui import invitation, teaching
from pca_dashboard.ui.forms import form_words, forms_component
from pca_dashboard.ui.questions import draw_given
from pca_dashboard.ui.seat import Seat, awaited, current_seat
from pca_dashboard.ui.view import View

STYLE = Path(__file__).with_name("voting.css").read_text(encoding="utf-8")
_LISTENER = forms_component("voting")


def offer_prediction(view: View, name: str) -> None:
    _offer(view, on_prediction(name))


def offer_question(view: View, number: int, exercise: str, part: int) -> None:
    _offer(view, on_question(number, exercise, part))


def _offer(view: View, vote: Vote) -> None:
    seat = current_seat()
    if seat and seat.is_teacher:

        def ask() -> None:
            if not seat.room.is_under_vote(vote.name):  # or a second click would throw the ballots away
                seat.room.open_vote(vote)
            _hide(None)

        st.button(
            view.t("Ask the class"), f"ask {vote.name}", on_click=seat.as_teacher(ask), icon=":material/bar_chart:"
        )


def follow_votes(view: View) -> None:
    """It comes after the page, which has by then said whether it awaits anything from the teacher."""
    seat = current_seat()
    if seat and (seat.is_teacher or awaited()):
        _follow(view, seat)
    elif seat:
        _LISTENER(key="news", data=form_words(view.t))


@st.fragment
def _follow(view: View, seat: Seat) -> None:
    """News runs this fragment alone, and leaves the page beneath as it is."""
    news, vote = seat.room.news, seat.room.vote
    if not all(rule(seat.room) for rule in awaited()):
        st.rerun()
    data = form_words(view.t) | {"news": news, "is_teacher": seat.is_teacher}
    _LISTENER(key="news", data=data, on_heard_change=lambda: None)
    if vote is None or not seat.is_teacher:
        return
    st.html(f"<style>{teaching.STYLE}{STYLE}</style>")
    if st.session_state.get("hidden vote") == vote.id:
        label = view.t("Back to the vote")
        st.button(label, "unhide", on_click=_hide, args=(None,), type="primary", icon=":material/bar_chart:")
        return
    with st.container(key="vote"):
        _project(view, seat, vote)


def _hide(vote: str | None) -> None:
    st.session_state["hidden vote"] = vote


def _project(view: View, seat: Seat, vote: Vote) -> None:
    t, bars = view.t, vote.bars(view.t)
    question, exercise = vote.pose(t)
    *given, main, side = st.columns([2, 2.4, 1] if exercise else [4.4, 1], gap="medium")
    if exercise:
        with given[0], st.container(key="given"):
            draw_given(view, exercise)
            if vote.is_revealed and question.solution:
                view.screen.draw(Lines(t("Solution"), question.solution))
    with main, st.container(key="bars"):
        st.markdown(f"#### {question.prompt}", anchors=False)
        _draw_bars(bars, question, vote.is_revealed)
    with side:
        count = t("{count} {count:vote|votes}", count=sum(bar.count for bar in bars))
        st.html(f'<p class="count">{escape(count)}</p>')
        invitation.draw_code(seat.room)
        if not vote.is_revealed:
            reveal = seat.as_teacher(seat.room.reveal, vote.name)
            st.button(t("Reveal the answer"), f"reveal {vote.id}", on_click=reveal, type="primary", width="stretch")
            st.button(t("Hide for now"), "hide", on_click=_hide, args=(vote.id,), width="stretch")
        st.button(t("End the vote"), f"end {vote.id}", on_click=seat.as_teacher(seat.room.end_vote), width="stretch")


def _draw_bars(bars: list[Bar], question: Question, is_revealed: bool) -> None:
    """A label is our own Markdown, or numbers as we wrote them."""
    options = dict(zip(LETTERS, question.options, strict=False))
    total = sum(bar.count for bar in bars) or 1
    for place, bar in enumerate(bars):
        label = f"**{bar.label}.** {options[bar.label]}" if options else bar.label
        kind = "right" if bar.is_right else "wrong" if is_revealed else "open"
        with st.container(horizontal=True, vertical_alignment="center", wrap=False, key=f"bar {place}"):
            st.markdown(f"{label} ✓" if bar.is_right else label, anchors=False, width="stretch")
            st.html(f'<i class="{kind}" style="width: {bar.count / total:.1%}"></i><b>{bar.count}</b>', width="content")
