"""The one cache of results, shared by all visitors. A key names everything that its result is made from."""

import os
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, NamedTuple, TypeVar

import psutil

Result = TypeVar("Result")

MEMORY_BUDGET = int(float(os.environ.get("PCA_DASHBOARD_MEMORY_MB", 0)) * 1e6) or psutil.virtual_memory().total // 2


class _Entry(NamedTuple):
    result: Any
    size: int
    tokens: frozenset[str]


class Cache:
    """A cache that drops the least recently used results once there are too many, or they take too many bytes."""

    def __init__(self, most_bytes: int, most_entries: int) -> None:
        self.most_bytes, self.most_entries = most_bytes, most_entries
        self._entries: OrderedDict[Hashable, _Entry] = OrderedDict()
        self._bytes, self._lock = 0, threading.Lock()

    def get(
        self, tokens: frozenset[str], key: Hashable, compute: Callable[[], Result], size: Callable[[Result], int]
    ) -> Result:
        """`tokens` name the data that the result comes from. No lock is held while it is computed."""
        key = (tokens, key)
        with self._lock:
            if key in self._entries:
                self._entries.move_to_end(key)
                result: Result = self._entries[key].result
                return result
        result = compute()
        with self._lock:
            self._drop(key)
            self._entries[key] = entry = _Entry(result, size(result), tokens)
            self._bytes += entry.size
            while len(self._entries) > self.most_entries or (self._bytes > self.most_bytes and len(self._entries) > 1):
                self._drop(next(iter(self._entries)))
        return result

    def forget(self, token: str) -> None:
        """Drop everything that was made from one file."""
        with self._lock:
            for key in [key for key, entry in self._entries.items() if token in entry.tokens]:
                self._drop(key)

    def _drop(self, key: Hashable) -> None:
        if entry := self._entries.pop(key, None):
            self._bytes -= entry.size


CACHE = Cache(most_bytes=max(MEMORY_BUDGET // 2, 100_000_000), most_entries=5000)
