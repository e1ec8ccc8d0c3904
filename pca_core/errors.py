"""What the core tells its user. A message keeps its values apart from its sentence, so that it can be translated."""

import inspect
import reprlib
import warnings
from collections.abc import Iterable, Sized
from string import Formatter
from typing import Any

MOST_NAMES = 8

# The codes of the notices that only say how a choice was carried out. Whoever made the choice needs no warning.
REQUESTED = frozenset(
    {
        "cells_blanked",
        "rows_filtered",
        "rows_left_out",
        "cells_filled",
        "rows_transformed",
        "all_logged",
        "logged",
        "logged_with_offset",
        "reversed",
        "top_variables",
        "pareto",
    }
)

BRIEF = reprlib.Repr()
BRIEF.maxtuple, BRIEF.maxstring, BRIEF.maxother = 2 * MOST_NAMES, 200, 200


class Phrasing(Formatter):
    """`str.format` for sentences.

    A list or tuple is written out as a list of names, and `{count:row is|rows are}` picks the singular or the plural
    from a number or from the length of a list. A share below 1 is never rounded up to 100%.
    """

    def format_field(self, value: Any, format_spec: str) -> str:
        if "|" in format_spec:
            count = len(value) if isinstance(value, Sized) else value
            return format_spec.split("|")[count != 1]
        if isinstance(value, list | tuple):
            names = [self.format_field(item, format_spec) for item in value[:MOST_NAMES]]
            return self.join(names, more=len(value) - len(names))
        if isinstance(value, Message):
            return self.say(value)
        text = format(value, format_spec)
        if format_spec.endswith("%") and text.startswith("100") and value < 1 - 1e-9:
            # "100.0%" would say that nothing is left.
            return f"{value:.2%}" if value < 0.99995 else self.say(Message("over 99.99%"))
        return text

    def join(self, names: list[str], more: int) -> str:
        names = [*names, f"{more:,} more"] if more else names
        return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))

    def say(self, message: "Message") -> str:
        return self.format(message.template, **message.values)


class Message:
    """An English sentence with named blanks, and the values that fill them.

    A program tells messages apart by their `code`. The sentence names no page, flag or argument: its `cures` do that,
    in the words of whichever interface shows them.
    """

    def __init__(self, template: str, /, *, code: str = "", cures: Iterable["Cure"] = (), **values: Any) -> None:
        self.template, self.code, self.cures, self.values = template, code, tuple(cures), values

    def __str__(self) -> str:
        return " ".join([Phrasing().say(self), *map(str, self.cures)])

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str(self)!r})"


class Cure:
    """An `action`, short enough for a button, and the `options` that carry it out.

    The options are named as in `read_table`, `Settings` and `Preparation`. A value of `...` is one that only the user
    can give: `Cure(Message("Give the sample size"), n=...)`.
    """

    def __init__(self, action: Message, /, **options: Any) -> None:
        self.action, self.options = action, options

    def __str__(self) -> str:
        arguments = (f"{name}={'...' if value is ... else BRIEF.repr(value)}" for name, value in self.options.items())
        return f"{self.action}: {', '.join(arguments)}."


class Notice(Message):
    """Something that was done to the data, or found in it."""


class Caution(Notice):
    """A notice that may change the conclusion, and so is shown beside every result."""


class Doubt(Caution):
    """A guess that could fairly have gone the other way. Its first cure reverses it."""


class InputError(Message, ValueError):
    """Input that cannot be analysed. The sentence names the cause."""


class NotApplicable(InputError):
    """The input is sound, but this result does not exist for it, as scores do not for a matrix."""


class PCAWarning(UserWarning):
    """A doubt about the data, or data that was left out, as a Python warning. `args[0]` is the notice itself."""


def warn(notices: Iterable[Notice]) -> None:
    """Give each caution as a warning that points at the caller's own line."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").startswith("pca_core"):
        frame, level = frame.f_back, level + 1
    for notice in notices:
        if isinstance(notice, Caution) and notice.code not in REQUESTED:
            warnings.warn(PCAWarning(notice), stacklevel=level)
