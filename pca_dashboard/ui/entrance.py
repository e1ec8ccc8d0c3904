"""What a class needs before Streamlit: a cookie for each browser, the teacher's link, news and forms."""

import os
import secrets
from functools import cache
from pathlib import Path

from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pca_dashboard.classroom.room import Room
from pca_dashboard.ui.endpoints import NO_STORE, respond
from pca_dashboard.wording import LANGUAGES, translator

BROWSER_COOKIE, TEACHER_COOKIE = "pca_browser", "pca_teacher"
YEAR = 365 * 24 * 3600


@cache
def the_room() -> Room | None:
    """The classroom, or None unless the server was started for a class."""
    path = os.environ.get("PCA_DASHBOARD_RECORDS")
    return Room(Path(path)) if path else None


class Entrance:
    def __init__(self, app: ASGIApp) -> None:
        self.app, self.room = app, the_room()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if self.room and scope["type"] == "http" and scope["path"].endswith(("/class-vote", "/class-homework")):
            request = Request(scope, receive)
            response = await respond(self.room, request, request.cookies.get(BROWSER_COOKIE, ""))
            return await response(scope, receive, send)
        if not self.room or scope.get("method") != "GET":
            return await self.app(scope, receive, send)
        if scope["path"].endswith("/class-news"):
            return await PlainTextResponse(self.room.news, headers=NO_STORE)(scope, receive, send)
        request = Request(scope)
        if "teacher" in request.query_params:
            return await _admit_teacher(self.room, request)(scope, receive, send)
        if BROWSER_COOKIE in request.cookies or "text/html" not in request.headers.get("accept", ""):
            return await self.app(scope, receive, send)

        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                cookie = _cookie(request, BROWSER_COOKIE, secrets.token_hex(16)) + f"; Max-Age={YEAR}"
                message["headers"] = [*message["headers"], (b"set-cookie", cookie.encode())]
            await send(message)

        return await self.app(scope, receive, send_with_cookie)


def _admit_teacher(room: Room, request: Request) -> Response:
    """The secret moves to a cookie before any page loads, so that no address bar or QR code can show it."""
    if not room.is_secret(request.query_params["teacher"]):
        lines = (
            t("This is not the teacher's link. Copy it whole from the terminal.") for t in map(translator, LANGUAGES)
        )
        return PlainTextResponse("\n".join(lines), 403, NO_STORE)
    # A relative address is right behind any proxy.
    return RedirectResponse("class", 303, NO_STORE | {"Set-Cookie": _cookie(request, TEACHER_COOKIE, room.secret)})


def _cookie(request: Request, name: str, value: str) -> str:
    """The cookie has no path of its own, so it belongs to the folder under which the browser sees the dashboard."""
    return f"{name}={value}; HttpOnly; SameSite=Lax" + ("; Secure" if request.scope["scheme"] == "https" else "")
