"""What the user may say about a file. None leaves the choice to the reader."""

from dataclasses import dataclass
from typing import Literal

from pca_core.errors import InputError


@dataclass(frozen=True)
class Options:
    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    header: int | None = None
    rows: tuple[int, int] | None = None
    transpose: bool = False
    pivot: tuple[str, str, str] | None = None
    kind: Literal["observations", "matrix"] | None = None

    def __post_init__(self) -> None:
        if self.separator is not None and (len(self.separator) != 1 or self.separator in '"\r\n'):
            raise InputError("The separator must be one character, and not a quotation mark or a line end.")
        if self.decimal not in (None, ".", ","):
            raise InputError("The decimal mark must be a point or a comma.")
        if self.header is not None and not (isinstance(self.header, int) and self.header >= 0):
            raise InputError("The number of header rows must be a whole number, 0 or more.")
        if self.rows is not None and not (len(self.rows) == 2 and 1 <= self.rows[0] <= self.rows[1]):
            raise InputError("Give the first and the last line to read, in that order, counting from 1.")
        if self.pivot is not None and not len(self.pivot) == len(set(self.pivot)) == 3:
            raise InputError("A pivot needs three different columns: the rows, the variables and the values.")
        if self.kind not in (None, "observations", "matrix"):
            raise InputError('The kind must be "observations" or "matrix".')

    def span(self, count: int) -> range:
        """The wanted lines of the `count` that there are, from 0."""
        first, last = self.rows or (1, count)
        if self.rows and first > count:
            raise InputError(
                "The last line is {count:,}, so reading cannot start at line {first:,}.", count=count, first=first
            )
        return range(first - 1, min(last, count))
