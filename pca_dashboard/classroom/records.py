"""The one SQLite file that holds a class."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import RLock
from typing import Any

from pca_core import InputError

APPLICATION_ID = int.from_bytes(b"PCAc")
VERSION = 1
SCHEMA = f"""
BEGIN;
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE students (
    id INTEGER PRIMARY KEY, number TEXT NOT NULL UNIQUE, name TEXT NOT NULL, code TEXT, browser TEXT UNIQUE
);
CREATE TABLE homework (
    id INTEGER PRIMARY KEY, title TEXT NOT NULL, exercises TEXT NOT NULL, tries INTEGER NOT NULL,
    seed INTEGER NOT NULL, is_open INTEGER NOT NULL
);
CREATE TABLE given (
    homework INTEGER NOT NULL REFERENCES homework, student INTEGER NOT NULL REFERENCES students,
    exercise TEXT NOT NULL, content TEXT NOT NULL, PRIMARY KEY (homework, student, exercise)
);
CREATE TABLE answers (
    homework INTEGER NOT NULL REFERENCES homework, student INTEGER NOT NULL REFERENCES students,
    exercise TEXT NOT NULL, part INTEGER NOT NULL, typed TEXT NOT NULL, reading TEXT NOT NULL,
    is_right INTEGER NOT NULL, time TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
);
CREATE INDEX answers_by_student ON answers (student, homework);
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {VERSION};
COMMIT;
"""


class Records:
    """All threads share one connection, and take turns.

    The journal is SQLite's default and not a write-ahead log, so that a copy of the one file is a whole backup.
    """

    def __init__(self, path: Path) -> None:
        self.path, self._lock = path, RLock()
        try:
            path.touch(mode=0o600)  # it holds names, and the teacher's secret
            self._connection = sqlite3.connect(path, check_same_thread=False)
            self._connection.executescript("PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON")
            if not self.run("SELECT 1 FROM sqlite_master"):
                self._connection.executescript(SCHEMA)
            [(application, version)] = self.run("SELECT * FROM pragma_application_id, pragma_user_version")
        except (OSError, sqlite3.Error) as error:
            raise InputError(
                "{file} cannot hold the records of a class: {reason}.",
                code="records_unusable",
                file=str(path),
                reason=str(error),
            ) from None
        if application != APPLICATION_ID:
            raise InputError("{file} belongs to another program.", code="records_foreign", file=str(path))
        if version > VERSION:
            raise InputError("{file} was written by a newer version.", code="records_newer", file=str(path))

    def run(self, statement: str, *values: object) -> list[Any]:
        """A statement that changes anything belongs inside `transaction`."""
        with self._lock:
            return self._connection.execute(statement, values).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Nothing comes between its statements, and they are on the disk when it ends."""
        with self._lock, self._connection:
            yield
