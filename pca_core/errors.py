"""What the core tells its user. A message keeps its values apart from its sentence, so that it can be translated."""

from collections.abc import Sized
from string import Formatter
from typing import Any

MOST_NAMES = 8


class Phrasing(Formatter):
    """`str.format` for sentences.

    A list or tuple is written out as a list of names, and `{count:row is|rows are}` picks the singular or the plural
    from a number or from the length of a list.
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
        return format(value, format_spec)

    def join(self, names: list[str], more: int) -> str:
        names = [*names, f"{more:,} more"] if more else names
        return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))

    def say(self, message: "Message") -> str:
        return self.format(message.template, **message.values)


class Message:
    """An English sentence with named blanks, and the values that fill them."""

    def __init__(self, template: str, /, **values: Any) -> None:
        self.template, self.values = template, values

    def __str__(self) -> str:
        return Phrasing().say(self)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str(self)!r})"


class Notice(Message):
    """Something that was done to the data, or found in it."""


class Caution(Notice):
    """A notice that may change the conclusion, and so is shown beside every result."""


class InputError(Message, ValueError):
    """Input that cannot be analysed. The sentence names the cause and the cure."""
