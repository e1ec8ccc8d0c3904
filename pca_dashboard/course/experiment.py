"""A figure to play with. All its scenes travel to the browser at once, so it moves with no help from the server."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from pca_core.inputs import Floats
from pca_dashboard.figures.palette import GROUP_COLOURS
from pca_dashboard.marks import Axis, Bars, Chart, Line, Mark

TEAL, PINK = GROUP_COLOURS[:2]


class Readout(NamedTuple):
    """A live number. It has the colour of what it measures, and so serves as the legend too."""

    label: str
    value: str
    colour: str = ""


@dataclass(frozen=True)
class Scene:
    """One position of the slider. Each axis must have names or both ends, so that it holds still between scenes."""

    panels: Sequence[Chart]
    label: str = ""
    readouts: Sequence[Readout] = ()


@dataclass(frozen=True)
class Slider:
    prompt: str
    start: int = 0


@dataclass(frozen=True)
class Dragging:
    """The browser finds the components anew as a point moves, and so must know where they are drawn.

    The first panel begins with the points and the lines of PC1 and PC2. The second holds a bar for each eigenvalue.
    The readouts are the share of PC1 and the correlation.
    """

    button: str


@dataclass(frozen=True, eq=False)
class Turning:
    """A panel in three dimensions. The readout is the share of the first mark's variance that the view shows.

    The button turns to the `best` view, whose rows point to the right and up.
    """

    button: str
    best: Floats


@dataclass(frozen=True, eq=False)
class Experiment:
    title: str
    scenes: Sequence[Scene]
    control: Slider | Dragging | Turning | None = None

    @cached_property
    def json(self) -> str:
        """A mark that several scenes share is sent once, and panels refer to it by its place."""
        places: dict[bytes, int] = {}

        def panel(chart: Chart) -> dict[str, Any]:
            marks = [places.setdefault(_encoded(_tagged(mark)), len(places)) for mark in chart.marks]
            return vars(chart) | {"marks": marks}

        scenes = [vars(scene) | {"panels": [panel(chart) for chart in scene.panels]} for scene in self.scenes]
        control = self.control and _tagged(self.control)
        return _encoded({"scenes": scenes, "marks": list(map(msgspec.Raw, places)), "control": control}).decode()

    def at_rest(self, title: str = "") -> "Experiment":
        """Its first panel as it opens, to stand beside the words that explain it."""
        start = self.control.start if isinstance(self.control, Slider) else 0
        return still(title or self.title, self.scenes[start].panels[0])


def _tagged(value: Mark | Slider | Dragging | Turning) -> dict[str, Any]:
    return {"kind": type(value).__name__, **vars(value)}


def _encoded(value: object) -> bytes:
    """Three decimals keep an experiment small. NaN, which breaks a line, becomes null."""
    return msgspec.json.encode(value, enc_hook=lambda numbers: np.round(numbers, 3).tolist())


def still(title: str, chart: Chart) -> Experiment:
    return Experiment(title, [Scene([chart])])


def plane(marks: Sequence[Mark], titles: Sequence[str], reach: float) -> Chart:
    """A square with equal units."""
    x, y = (Axis(title, low=-reach, high=reach, zero_line=True) for title in titles)
    return Chart(marks, x, y, equal_units=True)


def axis_line(direction: ArrayLike, colour: str, width: float = 1.3, opacity: float = 1) -> Line:
    """A line through the origin that reaches beyond every panel."""
    return Line(np.outer([-2000, 2000], np.asarray(direction)), colour, width=width, opacity=opacity)


def columns(heights: ArrayLike, colour: str, first: float = 0, spec: str = ".2f", **look: Any) -> Bars:
    """Bars at `first`, `first` + 1, ..., with their numbers unless `spec` is empty."""
    values = np.atleast_1d(np.asarray(heights, dtype=float))
    texts = [number(value, spec) for value in values] if spec else []
    return Bars(np.c_[first + np.arange(len(values)), values], colour, texts=texts, **look)


def rows(lengths: ArrayLike, colour: str, spec: str = ".2f", **look: Any) -> Bars:
    """Lying bars, for an axis of names."""
    upright = columns(lengths, colour, spec=spec)
    return Bars(upright.at[:, ::-1], colour, upright=False, texts=upright.texts, **look)


def number(value: float, spec: str = ".2f") -> str:
    return format(value, f"z{spec}").replace("-", "−")
