"""The blocks that only the course has. `Prose` and `Formula` are read as markup, so users' text never enters them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from pca_dashboard.blocks import Block, formatted, strongest
from pca_dashboard.course.experiment import Experiment

ROUNDING = 1e-12  # a correlation that is smaller than this is 0


@dataclass(frozen=True)
class Prose:
    markdown: str


class Formula:
    """LaTeX. Several pieces stand in one line where there is room, and one below the other on a phone."""

    def __init__(self, *pieces: str) -> None:
        self.pieces = pieces


@dataclass(frozen=True)
class Prediction:
    """A question, asked in one `step` of a `lesson` and answered in a later one. Its text is plain, for ballots.

    `right` counts from 0, and steps from 1.
    """

    name: str
    question: str
    options: tuple[str, ...]
    right: int
    lesson: str
    step: int
    verdict_step: int


@dataclass(frozen=True)
class Verdict:
    """Whether the prediction was right, told only after the experiment."""

    prediction: Prediction


Part: TypeAlias = Block | Prose | Formula | Experiment | Prediction | Verdict


@dataclass(frozen=True)
class Step:
    """What one screen of a projector shows."""

    title: str
    parts: Sequence[Part]


def tex(value: float, spec: str = "") -> str:
    """A number in LaTeX, by default with five significant digits. Too few decimals never turn it into 0."""
    if spec.endswith("f") and ROUNDING < abs(value) < 10.0 ** (1 - int(spec[1:-1])):
        spec = ".2g"
    text = formatted(value, spec or ".5g").replace("%", r"\%")
    return re.sub(r"e\+?(-?)0*(\d+)", r"{\\times}10^{\1\2}", text)


def tex_factor(value: float, spec: str = "") -> str:
    """A number that follows an operator, in brackets if it is negative."""
    return f"({tex(value, spec)})" if value < 0 else tex(value, spec)


def working_format(values: ArrayLike) -> str:
    """A table's number format: four decimals if they show every number well, and otherwise significant digits."""
    sizes = np.abs(np.asarray(values, dtype=float))
    sizes = sizes[sizes > 0]
    return ".4f" if ((sizes >= 0.001) & (sizes < 1000)).all() else ".5g"


def tex_matrix(values: ArrayLike, spec: str = "") -> str:
    """A flat list makes one row."""
    cells = np.atleast_2d(np.asarray(values, dtype=float))
    rows = r" \\ ".join(" & ".join(tex(cell, spec) for cell in row) for row in cells)
    return rf"\left(\begin{{array}}{{{'r' * cells.shape[1]}}} {rows} \end{{array}}\right)"


def tex_aligned(lines: Iterable[str]) -> str:
    return r"\begin{aligned}" + r" \\ ".join(lines) + r"\end{aligned}"


def tex_sum(coefficients: ArrayLike, letter: str, most: int = 6) -> str:
    """A sum such as "0.383 X_1 - 0.924 X_2". Only the `most` largest terms are written."""
    values = np.asarray(coefficients)
    terms = [rf"{tex(values[i], '.3f')}\,{letter}_{{{i + 1}}}" for i in strongest(np.abs(values), most)]
    return re.sub(r" (?=\d)", " +", " ".join(terms)) + (r" + \cdots" if len(values) > most else "")
