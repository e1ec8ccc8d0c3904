"""Runs that share the interpreter all finish late, and hold up ballots and answers too. So they take turns."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Lock

LONGEST_SECONDS = 0.1  # a longer run goes on beside the next ones


class Turns:
    def __init__(self) -> None:
        self._queue, self._ended = Lock(), Event()
        self._ended.set()

    @contextmanager
    def take(self) -> Iterator[None]:
        with self._queue:
            self._ended.wait(LONGEST_SECONDS)
            self._ended = ended = Event()
        try:
            yield
        finally:
            ended.set()


TURNS = Turns()
