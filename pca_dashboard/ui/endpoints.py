"""Ballots and homework answers arrive as plain forms, which need no run of the page: see forms.js.

A browser is known by its cookie, which it does not send with a form from another site.
"""

import asyncio
from collections.abc import Mapping
from urllib.parse import parse_qsl

from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from pca_core import InputError
from pca_dashboard.blocks import Text
from pca_dashboard.classroom.answer_sheet import answer_sheet, question_key
from pca_dashboard.classroom.ballot import ballot_html
from pca_dashboard.classroom.room import Room
from pca_dashboard.markup import markup
from pca_dashboard.wording import LANGUAGES, Translator, translator

MOST_BYTES = 2000
NO_STORE = {"Cache-Control": "no-store"}


async def respond(room: Room, request: Request, browser: str) -> Response:
    """The HTML that takes the place of the form."""
    is_posted = request.method == "POST"
    if is_posted and int(request.headers.get("content-length", MOST_BYTES)) >= MOST_BYTES:
        return Response(status_code=413)
    form = dict(parse_qsl((await request.body()).decode(errors="replace"))) if is_posted else {}
    language = request.query_params.get("lang")
    t = translator(language if language in LANGUAGES else "en")
    if request.url.path.endswith("/class-vote"):
        return HTMLResponse(_vote(room, browser, form, t), headers=NO_STORE)
    sheet = await asyncio.to_thread(_hand_in, room, browser, form, t)  # it waits for the disk
    return HTMLResponse(sheet, headers=NO_STORE)


def known_browser(cookie: str) -> str:
    if not cookie:
        raise InputError("Allow cookies for this site, and reload the page.", code="no_cookie")
    return cookie


def _vote(room: Room, browser: str, form: Mapping[str, str], t: Translator) -> str:
    vote, typed, refusal = room.vote, "", ""
    if vote and form.get("vote") == vote.id:  # an answer to the last question must not count for the next
        typed = form.get("answer", "")
        try:
            vote.cast(known_browser(browser), typed, t)
        except InputError as error:
            refusal = t.say(error)
    return ballot_html(vote, browser, t, typed=typed, refusal=refusal) if vote else ""


def _hand_in(room: Room, browser: str, form: Mapping[str, str], t: Translator) -> str:
    gradebook, student, typed = room.gradebook, room.roster.student_at(browser), form.get("answer", "")
    asked = {
        question_key(homework, student, name, part): (homework, name, part)
        for homework in gradebook.homework
        for name, parts in homework.exercises.items()
        for part in range(parts)
        if student
    }
    if student is None or form.get("question") not in asked:
        return markup(Text(t("This number has moved to another browser, so the answer was not counted."), "warning"))
    (homework, name, part), refused = asked[form["question"]], {}
    try:
        gradebook.answer(homework, student, name, part, typed)
    except InputError as error:
        refused[part] = typed, t.say(error)
    return answer_sheet(gradebook, homework, student, gradebook.exercise(homework, student, name, t), t, refused)
