"""One budget for all visitors' own data, so that a large file is refused and the server carries on."""

import io
import os
import threading
import weakref
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psutil
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from pca_core import InputError

BUDGET = int(float(os.environ.get("PCA_DASHBOARD_MEMORY_MB", 0)) * 1e6) or psutil.virtual_memory().total // 2
READING_FACTOR = 5  # bytes at the peak of reading, for each unpacked byte of a file

_lock = threading.RLock()
_claims: dict[object, int] = {}


class NoRoom(InputError):
    """The data is fine, but the budget is spent."""


def hold(owner: object, size: int) -> None:
    """Count `size` bytes for as long as `owner` lives."""
    weakref.finalize(owner, _claims.pop, _claim(size))


@contextmanager
def admitted(content: bytes) -> Iterator[None]:
    """Set aside what reading this file will take."""
    size = len(content)
    with suppress(zipfile.BadZipFile, ValueError, NotImplementedError):
        size = max(size, sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist()))
    with _reserved(READING_FACTOR * size):
        yield


def release(upload: UploadedFile) -> None:
    """Take the bytes from Streamlit, which would keep them until the visitor leaves and copy them on every click."""
    if runtime.exists() and (run := get_script_run_ctx()):
        runtime.get_instance().uploaded_file_mgr.remove_file(run.session_id, upload.file_id)  # type: ignore[attr-defined]


class UploadGate:
    """The last defence, for uploads that would not even fit as bytes: they are turned away before they arrive."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "PUT":
            return await self.app(scope, receive, send)
        length = Headers(scope=scope).get("content-length", "")
        try:
            with _reserved(2 * int(length) if length.isdecimal() else BUDGET + 1):
                await self.app(scope, receive, send)
        except NoRoom as error:
            await PlainTextResponse(str(error), 413)(scope, receive, send)


@contextmanager
def _reserved(size: int) -> Iterator[None]:
    ticket = _claim(size)
    try:
        yield
    finally:
        del _claims[ticket]


def _claim(size: int) -> object:
    with _lock:
        if size + sum(_claims.copy().values()) + _uploaded() > BUDGET:
            raise NoRoom("The server has no memory left for data of this size. Try a smaller file, or try again later.")
        _claims[ticket := object()] = size
        return ticket


def _uploaded() -> int:
    stats = runtime.get_instance().uploaded_file_mgr.get_stats() if runtime.exists() else {}
    return sum(stat.byte_length for family in stats.values() for stat in family)  # type: ignore[attr-defined]
