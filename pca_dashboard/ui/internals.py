"""All that we take from Streamlit's private parts, or change in them. `check` tells at start-up if one has moved."""

from collections import deque
from collections.abc import Callable
from functools import cache, partial
from io import BytesIO
from operator import attrgetter
from typing import Any

from starlette import formparsers
from streamlit import config, net_util, runtime
from streamlit.dataframe_util import convert_pandas_df_to_arrow_table as as_arrow
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import ScriptRunnerEvent, get_script_run_ctx
from streamlit.runtime.state import SafeSessionState, SessionState, get_session_state
from streamlit.runtime.uploaded_file_manager import UploadedFile

__all__ = ["UploadedFile", "as_arrow"]

BATCH_SECONDS = 0.1


class _Unspooled(BytesIO):
    _rolled = False  # tells Starlette that it is in memory

    def read(self, size: int | None = -1) -> bytes:
        self.getvalue()  # trims the buffer, which a whole read can then share
        return super().read(size)


def check() -> None:
    state = SafeSessionState(SessionState(), lambda: None)
    parts: list[tuple[object, str]] = [
        (net_util, "get_external_ip get_internal_ip"),
        (formparsers, "SpooledTemporaryFile"),
        (state, "_yield_callback _state._get_widget_id _state._new_widget_state.states"),
        (AppSession, "_on_scriptrunner_event _handle_scriptrunner_event_on_event_loop _call_soon_on_event_loop"),
        (runtime.Runtime, "is_active_session close_session uploaded_file_mgr"),
        (MemoryUploadedFileManager, "remove_file get_stats"),
    ]
    try:
        for owner, names in parts:
            attrgetter(*names.split())(owner)
    except AttributeError as error:
        raise SystemExit(f"This Streamlit or Starlette will not work ({error}). Install requirements.txt.") from error


def adapt() -> None:
    """Habits that no setting turns off."""
    # To judge a websocket from an unknown origin, Streamlit would ask outside hosts for this machine's address.
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]
    # Starlette would spool any upload over 1 MB to a temporary file, and copy it to read it back.
    formparsers.SpooledTemporaryFile = lambda max_size: _Unspooled()  # type: ignore[attr-defined, assignment]
    # With another click waiting, a run would end at its next look at the session state, and so drop the callback that
    # stores a choice. Drawing still ends the run.
    never: Callable[[Any], Callable[[], None]] = lambda _: lambda: None  # noqa: E731
    SafeSessionState._yield_callback = property(never, lambda *_: None)  # type: ignore[assignment]
    # Each run would gather the theme from all the settings, six times.
    config.get_options_for_section = cache(config.get_options_for_section)
    # Each element would wake the server's thread to be sent alone, which costs as much as drawing it.
    AppSession._on_scriptrunner_event = _send_in_batches  # type: ignore[method-assign, assignment]


def _send_in_batches(session: AppSession, sender: object, event: ScriptRunnerEvent, **details: Any) -> None:
    """What a run draws is sent when it ends or, in a long run, after a short wait."""
    held = vars(session).setdefault("held_events", deque())
    held.append(partial(session._handle_scriptrunner_event_on_event_loop, sender, event, **details))  # type: ignore[arg-type]

    def send() -> None:
        while held:
            held.popleft()()

    if event is ScriptRunnerEvent.SHUTDOWN:
        session._call_soon_on_event_loop(send)
    elif len(held) == 1:
        session._event_loop.call_soon_threadsafe(session._event_loop.call_later, BATCH_SECONDS, send)


def came_from_browser(key: str) -> bool:
    """Whether the browser sent this widget's value with the present click."""
    state = get_session_state()._state
    return state._get_widget_id(key) in state._new_widget_state.states


def browser_shows_widgets() -> bool:
    """In a session's first run, this means that the page was drawn by a session that has ended."""
    return bool(get_session_state()._state._new_widget_state.states)


def session_id() -> str:
    run = get_script_run_ctx()
    return run.session_id if run else ""


def is_connected(session: str) -> bool:
    return runtime.exists() and runtime.get_instance().is_active_session(session)


def close_session(session: str) -> None:
    """Streamlit keeps a disconnected session, and all that it refers to, until another visitor leaves."""
    runtime.get_instance().close_session(session)


def take_bytes(upload: UploadedFile) -> bytes:
    """Streamlit would keep them until the visitor leaves, and copy them on every click."""
    if runtime.exists():
        runtime.get_instance().uploaded_file_mgr.remove_file(session_id(), upload.file_id)  # type: ignore[attr-defined]
    return upload.getvalue()


def bytes_not_taken() -> int:
    stats = runtime.get_instance().uploaded_file_mgr.get_stats() if runtime.exists() else {}
    return sum(stat.byte_length for family in stats.values() for stat in family)  # type: ignore[attr-defined]
