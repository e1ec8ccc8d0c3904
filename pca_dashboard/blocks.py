"""What a report is made of. Every string is plain, translated text, and numbers are still numbers."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pca_core.errors import Cure
from pca_core.inputs import distinct_names
from pca_dashboard.marks import Drawing
from pca_dashboard.wording import Translator
from pca_dashboard.wording.stems import without_stems

MOST_TERMS = 40


@dataclass(frozen=True)
class Text:
    """A paragraph. A page leads with one finding; a remark is small print; a refusal says why there is no result.

    Its `cures` are buttons on screen, flags in the terminal, and absent from a report.
    """

    text: str
    tone: Literal["finding", "plain", "remark", "advice", "success", "warning", "refusal"] = "plain"
    cures: tuple[Cure, ...] = field(default=(), compare=False)


@dataclass(frozen=True)
class Lines:
    """Lines under a title: equations, or a sentence for each component."""

    title: str
    lines: Sequence[str]
    note: str = ""
    equations: bool = False


@dataclass(frozen=True, eq=False)
class Table:
    """The index heads the rows. Numbers take the `format` spec (".3f", ".1%", ".4g", "d") or their column's own.

    `bold` has the shape of the frame, and marks the cells that stand out.
    """

    title: str
    frame: pd.DataFrame
    format: str = ".3f"
    formats: Mapping[str, str] = field(default_factory=dict)
    note: str = ""
    bold: pd.DataFrame | None = None

    def format_of(self, column: str) -> str | None:
        """The number format of a column, or None for a column of text."""
        kind = self.frame[column].dtype.kind
        return self.formats.get(column, self.format if kind == "f" else "d") if kind in "fiu" else None

    @property
    def numeric(self) -> list[bool]:
        """For each column of `cells`, whether it holds numbers."""
        return [False, *(dtype.kind in "fiu" for dtype in self.frame.dtypes)]

    @property
    def bold_cells(self) -> set[tuple[int, int]]:
        """The row and column, in `cells`, of each bold cell."""
        places = [] if self.bold is None else np.argwhere(self.bold.to_numpy()).tolist()
        return {(row + 1, column + 1) for row, column in places}

    def cells(self) -> list[list[str]]:
        """The header and then each row, as text."""
        columns: list[tuple[str, Any, str | None]] = [(self.frame.index.name or "", self.frame.index, None)]
        columns += [(name, self.frame[name], self.format_of(name)) for name in self.frame.columns]
        texts = ([str(name), *(formatted(value, spec) for value in values.tolist())] for name, values, spec in columns)
        return [list(row) for row in zip(*texts, strict=True)]

    def cut(self, rows: int, columns: int, t: Translator, rest: str = "") -> "Table":
        """The table cut to this size. Its note says so, and `rest` says where the whole table is."""
        if len(self.frame) <= rows and self.frame.shape[1] <= columns:
            return self
        frame = self.frame.iloc[:rows, :columns]
        (count, width), (total, full_width), notes = frame.shape, self.frame.shape, [self.note]
        if count < total:
            notes.append(t("The first {count:,} of {total:,} rows are shown.", count=count, total=total))
        if width < full_width:
            notes.append(t("The first {count:,} of {total:,} columns are shown.", count=width, total=full_width))
        notes.append(rest or t.hint("The table's CSV file has the rest."))
        bold = None if self.bold is None else self.bold.iloc[:rows, :columns]
        return replace(self, frame=frame, bold=bold, note=t.sentences(*notes))


@dataclass(frozen=True, eq=False)
class Figure:
    title: str
    drawing: Drawing
    note: str = ""


@dataclass(frozen=True)
class SideBySide:
    left: "Block"
    right: "Block"


Block: TypeAlias = Text | Lines | Table | Figure | SideBySide


@dataclass(frozen=True)
class Chapter:
    title: str
    blocks: Sequence[Block]


def flattened(blocks: Sequence[Block]) -> Iterator[Text | Lines | Table | Figure]:
    for block in blocks:
        yield from flattened([block.left, block.right]) if isinstance(block, SideBySide) else [block]


def beside(results: pd.DataFrame, own: pd.DataFrame) -> pd.DataFrame:
    """Results and the same rows' own columns, which may bear the same names."""
    both = pd.concat([results.reset_index(drop=True), own.reset_index(drop=True)], axis=1)
    return both.set_axis(distinct_names(both.columns.tolist()), axis=1).set_axis(results.index)


def format_for(values: ArrayLike) -> str:
    """Fixed decimals where they suit all of these numbers, and significant digits where units make them wild."""
    sizes = np.abs(np.asarray(values, dtype=float))
    sizes = sizes[sizes > 0]
    return ".3f" if not sizes.size or (np.median(sizes) >= 0.05 and sizes.max() < 1e7) else ".4g"


def formatted(value: Any, spec: str | None) -> str:
    """A cell as text, with no "-0.000"."""
    if pd.isna(value):
        return ""
    return str(value) if spec is None else format(value, "z.0f" if spec == "d" else "z" + spec)


def linear_combination(coefficients: pd.Series, constant: float | None = None, most: int = MOST_TERMS) -> str:
    """A sum such as "0.383 a − 0.924 b". The `most` largest terms are written, and "…" stands for the rest."""
    shown = coefficients.iloc[strongest(coefficients.abs(), most)]
    shown, spec = shown.set_axis(as_factors(shown.index)), format_for(shown)
    terms = [] if constant is None else [(constant, format(abs(constant), format_for([constant])))]
    terms += [(value, f"{abs(value):{spec}}\u00a0{name}") for name, value in shown.items()]
    text = " ".join(f"{'−' if value < 0 and term.split()[0].strip('0.') else '+'}\u00a0{term}" for value, term in terms)
    return text.removeprefix("+\u00a0") + (" + …" if len(shown) < len(coefficients) else "")


def as_factors(names: pd.Index) -> list[str]:
    """Names to follow a coefficient, in brackets if they begin with a number or with a reversed variable's minus."""
    return [f"({name})" if re.match(r"−|\d+[、.:]\D", name) else name for name in without_stems(names)]


def terms_left_out(total: int, t: Translator, most: int = MOST_TERMS) -> str:
    """The note for equations that `linear_combination` has cut short."""
    text = t("“…” stands for the {count:,} smallest of {total:,} terms.", count=total - most, total=total)
    return text if total > most else ""


def strongest(strengths: ArrayLike, most: int) -> np.ndarray:
    """The positions of the `most` largest, in their original order."""
    values = np.asarray(strengths)
    return np.arange(len(values)) if len(values) <= most else np.sort(np.argpartition(-values, most)[:most])


def strongest_note(count: int, total: int, t: Translator) -> str:
    if count == total:
        return ""
    return t("The strongest {count:,} of {total:,} variables are shown.", count=count, total=total)


def components_note(count: int, total: int, t: Translator) -> str:
    return t("The first {count} of {total:,} components are shown.", count=count, total=total) if count < total else ""
