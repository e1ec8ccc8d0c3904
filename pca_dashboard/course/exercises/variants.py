"""What an exercise is, and how a seed picks its numbers."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import permutations
from typing import TypeVar

import pandas as pd

from pca_core import Matrix, PCAResult, fit
from pca_core.inputs import Basis, Floats
from pca_dashboard.course.answers import LETTERS, Question, written

Option = TypeVar("Option")

PRIME = 210306068529402873165736369884012333113
SIGNS = (-1, 1)
SUBSCRIPTS = "₁₂₃₄₅₆₇₈₉"


@dataclass(frozen=True, eq=False)
class Exercise:
    """`given` is the matrix called `symbol` or, with no symbol, a labelled table of text. All text is plain."""

    name: str
    title: str
    statement: str
    symbol: str
    given: pd.DataFrame
    questions: Sequence[Question]


def solved(cells: Floats, basis: Basis = "correlation") -> PCAResult:
    """Homework asks for the same matrix in each language, and the result is most of the work."""
    return _solved(tuple(map(tuple, cells)), basis)


@lru_cache(16)
def _solved(rows: tuple[tuple[float, ...], ...], basis: Basis) -> PCAResult:
    return fit(Matrix(rows), basis)


class Draw:
    """The choices of one exercise are the digits of one large number, each digit in a base of its own.

    Multiplying by a prime shuffles these numbers without merging any. So seeds in a row go through every variant before
    one comes again, which random draws would not. Seed 1 takes the first of each choice, and so has small numbers.
    """

    def __init__(self, name: str, seed: int) -> None:
        self.name, self.digits = name, (seed - 1) * PRIME

    def choice(self, options: Sequence[Option]) -> Option:
        self.digits, place = divmod(self.digits, len(options))
        return options[place]

    def between(self, low: int, high: int) -> int:
        return self.choice(range(low, high + 1))

    def several(self, count: int, options: Sequence[Option]) -> list[Option]:
        """Each choice starts further along the options, so that even seed 1 gets unequal ones."""
        size = len(options)
        return [options[(self.choice(range(size)) + place * size // count) % size] for place in range(count)]

    def multiple_choice(self, prompt: str, options: Sequence[str], right: int, hint: str, reason: str) -> Question:
        """A question with its options shuffled."""
        order = self.choice(list(permutations(range(len(options)))))
        place = order.index(right)
        return Question(prompt, (place,), hint, (reason, LETTERS[place]), options=tuple(options[i] for i in order))


def factor(value: float) -> str:
    """A number that follows an operator, in brackets if it is negative."""
    return f"({written(value)})" if value < 0 else written(value)


def products(left: Iterable[float], right: Iterable[float]) -> str:
    """An inner product, written out."""
    return " + ".join(f"{factor(a)} × {factor(b)}" for a, b in zip(left, right, strict=True))


def decimals(table: pd.DataFrame, places: int) -> pd.DataFrame:
    return table.map(lambda value: f"{value:z.{places}f}".replace("-", "−"))
