"""How many times a computation can be repeated in a given time, and how a long one tells its progress."""

from collections.abc import Callable
from dataclasses import dataclass, field

from pca_core.errors import InputError


@dataclass(frozen=True)
class Progress:
    """Passes on the share of the work that is done. All are equal, so that a listener is no part of a cache key."""

    listener: Callable[[float], object] | None = field(default=None, compare=False)

    def __call__(self, share: float) -> None:
        if self.listener:
            self.listener(share)


UNHEARD = Progress()


def solving_seconds(rows: int, variables: int) -> float:
    """A rough cost of one PCA. It is a formula, not a clock, so that seeded results are the same on every machine."""
    short, long = sorted((rows, variables))
    return 1e-4 + 1e-8 * short * long + 2e-11 * short**2 * long + 1e-10 * short**3


def affordable(each: float, *, seconds: float, least: int, most: int = 1000) -> int:
    """A round number of repeats that fits the time, if each takes `each`."""
    return max(least, min(most, int(seconds / each) // least * least))


def check_level(level: float) -> None:
    if not 0 < level < 1:
        raise InputError("The level is {value}; it must lie between 0 and 1, such as 0.95.", value=level)


def check_draws(draws: int) -> None:
    if draws < 1:
        raise InputError("The number of draws is {value}; it must be at least 1.", value=draws)
