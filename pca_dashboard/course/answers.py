"""Reading what a student types, and marking it. Only floats are ever computed, so no answer can take long."""

import math
import re
from dataclasses import dataclass
from typing import Literal

import numpy as np

from pca_core import InputError
from pca_core.inputs import Floats

MOST_CHARACTERS = 120
TOLERANCE = 0.01
NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[+-]?[0-9]+)?"
FULL_WIDTH = {code + 0xFEE0: chr(code) for code in range(0x21, 0x7F)}
LOOKALIKES = str.maketrans("−–—×·÷、;。[]{}【】", "---**/,,.()()()") | str.maketrans({"²": "^2", "³": "^3", "ᵀ": ""})
WORDS = {"sqrt": "√", "根号": "√", "**": "^"}


@dataclass(frozen=True)
class Question:
    """With `options`, the answer is the place of the right one. A direction is right with either sign."""

    prompt: str
    answer: tuple[float, ...]
    hint: str
    solution: tuple[str, ...]
    kind: Literal["numbers", "share", "direction"] = "numbers"
    options: tuple[str, ...] = ()


def is_right(question: Question, typed: str) -> bool:
    """An answer that cannot be marked, and so should not count as a try, raises `InputError`."""
    given, wanted = read_numbers(typed), np.array(question.answer)
    if len(given) != len(wanted):
        if len(wanted) == 1:
            raise InputError("Give one number, with a point for decimals.")
        raise InputError("Give {count} numbers, with commas between them.", count=len(wanted))
    if question.kind == "share":
        return _close(given, wanted) or ("%" not in _plain(typed) and _close(given / 100, wanted))
    if question.kind == "numbers":
        return _close(np.sort(given), np.sort(wanted))
    if _close(given, wanted) or _close(-given, wanted):
        return True
    length = math.hypot(*given)
    if length and (_close(given / length, wanted) or _close(-given / length, wanted)):
        raise InputError("The direction is right. Now divide by its length, to make a unit vector.")
    return False


def _close(given: Floats, wanted: Floats) -> bool:
    return bool(np.abs(given - wanted).max() <= TOLERANCE + 1e-12)


def _plain(typed: str) -> str:
    text = typed.translate(FULL_WIDTH).translate(LOOKALIKES).lower()
    for word, symbol in WORDS.items():
        text = text.replace(word, symbol)
    return text


def read_numbers(typed: str) -> Floats:
    """Such as "72.9%", "3+2√2, 2" or "(1, -2)/sqrt(5)"."""
    try:
        if len(typed) <= MOST_CHARACTERS:
            with np.errstate(all="raise"):
                reader = _Reader(re.findall(rf"{NUMBER}|\S", _plain(typed)))
                values = reader.listing()
            if not reader.tokens and np.isfinite(values).all():
                return values
    except (ValueError, ArithmeticError):
        pass
    raise InputError(
        "That could not be read. Write numbers like 0.38, 73%, 2/3, sqrt(2) or 3+2√2, with commas between them."
    )


class _Reader:
    """A method for each level of precedence, loosest first. Every value is an array, so a vector can be scaled."""

    def __init__(self, tokens: list[str]) -> None:
        self.tokens = tokens

    def take(self, symbols: str) -> str:
        return self.tokens.pop(0) if self.at(symbols) else ""

    def at(self, symbols: str) -> bool:
        return bool(self.tokens) and self.tokens[0] in symbols

    def listing(self) -> Floats:
        items = [self.total()]
        while self.take(","):
            items.append(self.total())
        return np.concatenate(items)

    def total(self) -> Floats:
        value = self.product()
        while self.at("+-"):
            value = value + self.product()
        return value

    def product(self) -> Floats:
        value = self.factor()
        while self.at("*/("):
            value = value / self.factor() if self.take("*/") == "/" else value * self.factor()
        return value

    def factor(self) -> Floats:
        """A root clings to what is before it: 1/2√2 is 1/(2√2)."""
        if sign := self.take("+-"):
            return -self.factor() if sign == "-" else self.factor()
        value = self.atom()
        if self.take("^"):
            value = value ** self.factor()
        while self.at("√"):
            value = value * self.atom()
        return value / 100 if self.take("%") else value

    def atom(self) -> Floats:
        if self.take("√"):
            return np.sqrt(self.atom())
        if self.take("("):
            value = self.listing()
            if self.take(")"):
                return value
        elif self.tokens and re.fullmatch(NUMBER, self.tokens[0]):
            return np.array([float(self.tokens.pop(0))])
        raise ValueError("a number or a bracket is missing")
