"""Visitors' own files, in memory and within one budget, so that a large file is refused and the server carries on."""

import io
import threading
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from time import monotonic

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from pca_core import InputError, Matrix, Observations
from pca_core.progress import Progress
from pca_core.reading import memory_needed
from pca_core.reading.options import Options as Reading
from pca_dashboard.cache import CACHE, MEMORY_BUDGET
from pca_dashboard.content import Content
from pca_dashboard.project import File
from pca_dashboard.ui import internals

BYTES_PER_CELL = 32  # the table, its prepared copies, and the results made from it
KEPT_SECONDS = 12 * 3600


class NoRoom(InputError):
    """The data is fine, but the budget is spent."""


class Upload(Content):
    """`session` is the one that has it on screen, if any. `seen` is when that was last true."""

    KEPT_READINGS = 1

    def __init__(self, content: bytes, store: "Uploads") -> None:
        super().__init__(content)
        self.store, self.size, self.session, self.seen = store, len(content), "", monotonic()

    def _room(self) -> AbstractContextManager[None]:
        return self.store.reserved(memory_needed(self.bytes()), sparing=self)

    def _read(self, reading: Reading, progress: Progress | None) -> Observations | Matrix:
        data = super()._read(reading, progress)
        size = len(self.bytes()) + BYTES_PER_CELL * (data.values if isinstance(data, Matrix) else data.table).size
        with self.store.reserved(size - self.size, sparing=self):
            self.size = size
        CACHE.forget(self.token)
        return data


class Uploads:
    """A file is found only by its visit's secret `key`. One that no connected visitor has on screen is abandoned."""

    def __init__(self, budget: int, is_connected: Callable[[str], bool]) -> None:
        self.budget, self.is_connected = budget, is_connected
        self._files: dict[tuple[str, str], Upload] = {}
        self._reserved, self._lock = 0, threading.RLock()

    @property
    def held(self) -> int:
        """The bytes that the files and their tables are reckoned to take."""
        with self._lock:
            return sum(upload.size for upload in self._files.values())

    def add(self, key: str, file: File, content: bytes) -> None:
        if not self.find(key, file):
            with self.reserved(len(content)), self._lock:
                self._files[key, file.digest] = Upload(content, self)

    def find(self, key: str, file: File) -> Upload | None:
        return self._files.get((key, file.digest))

    def track(self, key: str, session: str, shown: Iterable[File], kept: Iterable[File]) -> None:
        """Note which of a visit's files are on screen. Those that it can no longer return to are released."""
        shown_digests, kept_digests = {file.digest for file in shown}, {file.digest for file in kept}
        with self._lock:
            for digest, upload in [(digest, each) for (owner, digest), each in self._files.items() if owner == key]:
                if digest in shown_digests:
                    upload.session, upload.seen = session, monotonic()
                elif upload.session == session or not self.is_connected(upload.session):
                    upload.session = ""
                    if digest not in kept_digests:
                        self._release((key, digest))

    def sweep(self, now: float) -> set[str]:
        """Release what was abandoned long ago, and give the sessions that have disconnected with a file on screen."""
        disconnected = set()
        with self._lock:
            for place, upload in list(self._files.items()):
                if self.is_connected(upload.session):
                    upload.seen = now
                elif upload.session:
                    disconnected.add(upload.session)
                    upload.session = ""
                elif now - upload.seen > KEPT_SECONDS:
                    self._release(place)
        return disconnected

    @contextmanager
    def reserved(self, size: int, sparing: Upload | None = None) -> Iterator[None]:
        """Set bytes aside. Abandoned files make room, the oldest first, but only if that is enough."""
        with self._lock:
            lacking = size + self.held + self._reserved + internals.bytes_not_taken() - self.budget
            abandoned = [
                (upload.seen, upload.size, place)
                for place, upload in self._files.items()
                if upload is not sparing and not self.is_connected(upload.session)
            ]
            if lacking > sum(freed for _, freed, _ in abandoned):
                raise NoRoom(
                    "The server has no memory left for data of this size. Try a smaller file, or try again later.",
                    code="no_room",
                )
            for _, freed, place in sorted(abandoned):
                if lacking > 0:
                    self._release(place)
                lacking -= freed
            self._reserved += size
        try:
            yield
        finally:
            with self._lock:
                self._reserved -= size

    def _release(self, place: tuple[str, str]) -> None:
        CACHE.forget(self._files.pop(place).token)


UPLOADS = Uploads(MEMORY_BUDGET, internals.is_connected)


def unpacked_size(content: bytes) -> int:
    with suppress(zipfile.BadZipFile, ValueError, NotImplementedError):
        return max(len(content), sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist()))
    return len(content)


class UploadGate:
    """The last defence, for uploads that would not even fit as bytes: they are turned away before they arrive."""

    def __init__(self, app: ASGIApp, uploads: Uploads = UPLOADS) -> None:
        self.app, self.uploads = app, uploads

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "PUT":
            return await self.app(scope, receive, send)
        length = Headers(scope=scope).get("content-length", "")
        try:
            with self.uploads.reserved(2 * int(length) if length.isdecimal() else self.uploads.budget + 1):
                await self.app(scope, receive, send)
        except NoRoom as error:
            await PlainTextResponse(str(error), 413)(scope, receive, send)
