"""The bytes of a file, and the tables read from them."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import replace
from hashlib import file_digest
from pathlib import Path
from typing import TypeAlias
from uuid import uuid4

from pca_core import InputError, Matrix, Observations, read_table
from pca_core.feasibility import check_possible
from pca_core.lazy import cached_property
from pca_core.progress import Progress
from pca_core.reading import column_names, sheet_names
from pca_core.reading.options import Options as Reading
from pca_dashboard.project import File, Project, archive
from pca_dashboard.summary_file import is_summary, read_summary

NAMING_LINES = 1000


class Content:
    """The `token` is new for each object, so that two files can never share a result in the cache."""

    KEPT_READINGS = 4

    def __init__(self, source: bytes | Path) -> None:
        self.source, self.token = source, uuid4().hex
        self.readings: dict[Reading, Observations | Matrix] = {}
        self._columns: dict[Reading, list[str]] = {}

    def bytes(self) -> bytes:
        return self.source.read_bytes() if isinstance(self.source, Path) else self.source

    def table(self, reading: Reading, progress: Progress | None = None) -> Observations | Matrix:
        data = self.readings.get(reading)
        if data is None:
            data = self._read(reading, progress)
            self.readings = dict([*self.readings.items(), (reading, data)][-self.KEPT_READINGS :])
        return data

    @cached_property
    def sheets(self) -> list[str]:
        for data in self.readings.values():
            return list(data.reading.sheets) if data.reading else []
        with suppress(InputError), self._room():
            return sheet_names(self.source)
        return []

    def columns(self, reading: Reading) -> list[str]:
        """The names that a pivot can refer to. Only the first lines are read, and only once."""
        top = replace(reading, pivot=None, kind=None, rows=reading.rows or (1, NAMING_LINES))
        if top not in self._columns:
            with suppress(InputError), self._room():
                self._columns[top] = column_names(self.source, **vars(top))
        return self._columns.get(top, [])

    def _room(self) -> AbstractContextManager[None]:
        """The memory that is set aside while the file is read."""
        return nullcontext()

    def _read(self, reading: Reading, progress: Progress | None) -> Observations | Matrix:
        if is_summary(self.source):
            return read_summary(self.bytes())
        with self._room():
            data = read_table(self.source, progress=progress, **vars(reading))
        if isinstance(data, Matrix):
            check_possible(data)
        return data


Finder: TypeAlias = Callable[[File], Content | None]


class MissingFile(InputError):
    """The project is whole, but one of its files is no longer in memory."""


def require(file: File, find: Finder) -> Content:
    if content := find(file):
        return content
    if not file.digest:
        raise MissingFile(
            "This link was made for someone's own file, and a link never holds data. "
            "Drop a file on the uploader, or choose an example.",
            code="file_not_in_link",
        )
    raise MissingFile(
        "{name} is no longer in the server's memory, but all your choices are kept. Drop the file again to go on.",
        code="file_missing",
        name=file.name,
    )


def open_path(
    path: Path, *, with_digest: bool = False, must_be_project: bool = False
) -> tuple[Project, dict[File, Content]]:
    """A saved project, or a new one for a data file. Hashing takes time, and only a project that is saved needs it."""
    try:
        with path.open("rb") as opened:
            is_project = archive.is_archive(path.name, opened.read(64))
            opened.seek(0)
            if is_project or must_be_project:
                project, contents = archive.opened(opened)
                return project, {file: Content(content) for file, content in contents.items()}
            file = File(path.name, file_digest(opened, "sha256").hexdigest() if with_digest else "")
    except OSError as error:
        raise InputError(
            "{path} cannot be opened ({reason}). Check the name and the folder.",
            code="cannot_open",
            path=str(path),
            reason=error.strerror or str(error),
        ) from error
    return Project(file), {file: Content(path)}
