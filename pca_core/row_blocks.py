"""Work on a long table a block of rows at a time: no full-size copy is made, and every core takes a share."""

import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from typing import Any, TypeVar

import numpy as np

Result = TypeVar("Result")

BLOCK_ROWS = 4096  # so many fit the processor's cache
NARROW = 400  # columns; BLAS shares out the product of a wider block well by itself
WORTH_THREADS = 1_500_000  # cells
THREADS = min(os.cpu_count() or 1, 8)


def blocks(n: int, size: int = BLOCK_ROWS) -> list[slice]:
    return [slice(start, start + size) for start in range(0, n, size)]


def map_blocks(work: Callable[[slice], Result], shape: tuple[int, ...]) -> Iterator[Result]:
    """`work` on each block of a table, in order. The blocks, and so the rounding, are the same on any machine."""
    n, width = shape
    every = blocks(n)
    if width > NARROW or n * width < WORTH_THREADS:
        return map(work, every)
    shares = [every[part] for part in blocks(len(every), len(every) // (4 * THREADS) + 1)]
    same_errors = partial(np.seterr, **np.geterr())  # NumPy keeps these settings for each thread
    with one_blas_thread(), ThreadPoolExecutor(THREADS, initializer=same_errors) as pool:
        done = list(pool.map(lambda share: list(map(work, share)), shares))
    return (result for share in done for result in share)


def each_block(work: Callable[[slice], object], shape: tuple[int, ...]) -> None:
    """The same, for work that stores its own result."""
    for _ in map_blocks(work, shape):
        pass


_limiting = threading.Lock()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Keep BLAS off the cores that our threads use. The setting is the whole process's, so one caller holds it."""
    with ExitStack() as held:
        if _limiting.acquire(blocking=False):
            held.callback(_limiting.release)
            held.enter_context(_blas().limit(limits=1))
        yield


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")
