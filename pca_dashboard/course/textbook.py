"""The textbook's printed figures beside ours, with the reason for each difference."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from pca_dashboard.blocks import Block, Table, Text
from pca_dashboard.wording import Translator

SIGNED = ("eigenvectors", "loadings")


@cache
def _pages() -> dict[str, dict[str, dict[str, str]]]:
    return tomllib.loads(Path(__file__).with_name("printed.toml").read_text(encoding="utf-8"))


@dataclass(frozen=True, eq=False)
class Printed:
    """A column of figures, the format that they were printed in, and the size of their last digit."""

    values: np.ndarray
    spec: str
    unit: float


def printed(example: str, step: str) -> dict[str, Printed]:
    columns = {}
    for name, text in _pages().get(example, {}).get(step, {}).items():
        cells, scale = text.replace("%", "").split(), 100 if "%" in text else 1
        decimals = max(len(cell.partition(".")[2]) for cell in cells)
        spec = f".{decimals}{'%' if '%' in text else 'f'}"
        columns[name] = Printed(np.array(cells, dtype=float) / scale, spec, 10.0**-decimals / scale)
    return columns


@dataclass(frozen=True)
class Textbook:
    """`cause` explains the differences that signs do not. With no `example`, there is nothing to compare."""

    example: str = ""
    cause: str = ""

    def beside(self, step: str, ours: Table, t: Translator) -> list[Block]:
        """Our table as it is, if the textbook has nothing to set beside it."""
        theirs = {name: column for name, column in printed(self.example, step).items() if name in ours.frame}
        if not theirs:
            return [ours]
        columns, formats = {}, dict(ours.formats)
        for name, values in ours.frame.items():
            columns[name] = values
            if name in theirs:
                heading, figures = t("{name}, book", name=name), theirs[name].values
                columns[heading], formats[heading] = pd.Series(figures, values.index[: len(figures)]), theirs[name].spec
        table = Table(ours.title, pd.DataFrame(columns), ours.format, formats)
        return [table, Text(t.sentences(*self._differences(step, ours.frame, theirs, t)), "advice")]

    def _differences(self, step: str, ours: pd.DataFrame, theirs: dict[str, Printed], t: Translator) -> list[str]:
        sentences, gaps = [], []
        for name, column in theirs.items():
            figures, values = column.values, ours[name].to_numpy()[: len(column.values)]
            if step in SIGNED and figures @ values < 0:
                figures = -figures
                sentences.append(t("The book's {name} points the other way. Both signs are right.", name=name))
            for row in ours.index[: len(values)][figures * values < -column.unit]:
                sentences.append(
                    t(
                        "The book misprints the sign of {row} in {name}: it must match the eigenvector's.",
                        row=row,
                        name=name,
                    )
                )
            if (gap := np.abs(np.abs(figures) - np.abs(values)).max()) > column.unit / 2:
                gaps.append((gap, column.spec))
        if not gaps:
            return [*sentences, t("The book's figures agree with ours.")]
        size = t("The book's figures differ from ours by up to {gap}.", gap=format(*max(gaps)))
        return [*sentences, size, self.cause]
