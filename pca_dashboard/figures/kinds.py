"""The plain kinds of chart, from frames of numbers."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pca_core.inputs import Floats
from pca_dashboard.figures.layout import number
from pca_dashboard.figures.palette import DASHES, GREY, group_colour
from pca_dashboard.marks import Axis, Bars, Cells, Chart, Guide, Line, Mark
from pca_dashboard.wording import Translator

MOST_DOTS = 40


def component_title(name: str, share: float) -> str:
    """A share is never rounded to nothing, or to everything."""
    percent = "<0.1%" if share < 0.0005 else ">99.9%" if 0.9995 <= share < 1 - 1e-9 else f"{share:.1%}"
    return f"{name} ({percent})"


def heatmap(frame: pd.DataFrame, limit: float = 1, spec: str = ".2f", titles: tuple[str, str] = ("", "")) -> Chart:
    """Cells on a diverging scale fixed at ±limit, with their numbers where there is room. `titles` are of x and y."""
    pitch = 2.6 if len(frame) < 7 else 1.75 if len(frame) < 20 else 1.4
    x, y = Axis(titles[0], names=frame.columns.tolist()), Axis(titles[1], names=frame.index.tolist(), pitch=pitch)
    return Chart([Cells(frame.to_numpy(dtype=float), limit, spec)], x, y)


def share_heatmap(frame: pd.DataFrame, suffixes: NDArray[np.str_]) -> Chart:
    """Cells from 0 to 1."""
    return replace(heatmap(frame), marks=[Cells(frame.to_numpy(dtype=float), signed=False, suffixes=suffixes)])


def bars(frame: pd.DataFrame, colours: Sequence[str], spec: str = ".1%", title: str = "") -> Chart:
    """A horizontal bar for each row and column, with its number at its end. Each column has one of the `colours`."""
    count = frame.shape[1]
    thickness, marks = 0.76 / count, []
    for index, (column, values) in enumerate(frame.items()):
        places = np.arange(len(frame)) + (index - (count - 1) / 2) * thickness
        texts = ["" if np.isnan(value) else number(value, spec) for value in values]
        hover = [f"{name}: {text}" for name, text in zip(frame.index, texts, strict=True)]
        at, name = np.column_stack([values, places]), str(column) if count > 1 else ""
        marks.append(Bars(at, colours[index], name=name, upright=False, thickness=thickness, texts=texts, hover=hover))
    x = Axis(title, ticks="percent" if spec.endswith("%") else "numbers", zero_line=True)
    pitch = (0.3 if len(frame) > 12 else 0.7) + 1.15 * count
    return Chart(marks, x, Axis(names=frame.index.tolist(), pitch=pitch))


def lines(frame: pd.DataFrame, x: Axis, y: Axis, colours: Sequence[str] = (), guides: Sequence[Guide] = ()) -> Chart:
    """A named line for each column, against the index or, if `x` has names, against those."""
    places = np.arange(len(frame)) if len(x.names) else frame.index.to_numpy(dtype=float)
    marks = [
        Line(
            np.column_stack([places, values]),
            colours[index] if colours else group_colour(index),
            name=str(name),
            dots=len(frame) <= MOST_DOTS,
        )
        for index, (name, values) in enumerate(frame.items())
    ]
    return Chart([*guides, *marks], x, y)


def scree(
    eigenvalues: Floats,
    total: float,
    k: int,
    colour: str,
    t: Translator,
    threshold: float | None = None,
    rules: Mapping[str, Floats] | None = None,
) -> Chart:
    """Shares as bars, the kept ones solid. With `rules`, eigenvalues to beat replace the cumulative curve."""
    numbers, shares = np.arange(1, len(eigenvalues) + 1), eigenvalues / total
    hover = [f"PC{place}: {value / total:.1%}, λ = {value:.4g}" for place, value in enumerate(eigenvalues, 1)]
    pale = (numbers > k).tolist()
    marks: list[Mark] = [Bars(np.column_stack([numbers, shares]), colour, name=t("Share"), pale=pale, hover=hover)]
    for index, (name, values) in enumerate((rules or {}).items()):
        at = np.column_stack([numbers, values[: len(numbers)] / total])
        marks.append(Line(at, group_colour(index), name=name, dash=DASHES[(index + 1) % len(DASHES)]))
    if not rules:
        marks.append(Line(np.column_stack([numbers, shares.cumsum()]), GREY, name=t("Cumulative"), dots=True))
        marks += [Guide("y", threshold, name=f"{threshold:.0%}")] if threshold else []
    y = Axis(t("Share of variance"), low=0, ticks="percent", grid=True)
    return Chart(marks, Axis(t("Component"), ticks="whole"), y)
