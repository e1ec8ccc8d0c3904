"""A plane with equal units on both axes: its points, its arrows, and labels that neither overlap nor clip."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from pca_core.inputs import Floats, Positions
from pca_dashboard.report.blocks import strongest
from pca_dashboard.report.charts import (
    FAINT,
    GREY,
    GROUP_COLOURS,
    GROUP_SYMBOLS,
    Spec,
    axis,
    chart,
    literal,
    shortened,
    text_width,
)

MOST_POINTS = 3000  # few enough for SVG; WebGL would paint them over the arrows, and allows few figures on a page
MOST_EXTREMES = 50  # many more would draw a ring that is not in the data
LABEL_SIZE = 12
SHAPE = np.array([1.28, 1])
TURNS = np.radians([0, 20, -20, 40, -40, 60, -60, 80, -80, 100, -100, 130, -130, 180])
GAPS = np.array([4, 12, 22, 34, 48, 64])


def drawn_rows(points: Floats, most: int = MOST_POINTS) -> Positions:
    """Every row or, of too many, the farthest and a seeded sample of the others."""
    if len(points) <= most:
        return np.arange(len(points))
    scaled = points / np.maximum(np.sqrt(np.einsum("ij,ij->j", points, points)), np.finfo(float).tiny)
    farthest = strongest(np.einsum("ij,ij->i", scaled, scaled), MOST_EXTREMES)
    return np.union1d(farthest, np.random.default_rng(0).choice(len(points), most - len(farthest), replace=False))


def markers(points: Floats, names: Sequence[object] | pd.Index, marker: Spec, crowd: int, **trace: Any) -> Spec:
    """Points in two or three dimensions that show their names on hover. `crowd` counts the whole figure's points."""
    solid = points.shape[1] == 3
    return {
        "type": "scatter3d" if solid else "scatter",
        "mode": "markers",
        **dict(zip("xyz", points.T.astype(np.float32), strict=False)),
        "text": [literal(name) for name in names],
        "hoverinfo": "text+x+y+z+name" if solid else "text+x+y+name",
        "marker": {"size": 2.5 if solid else 4 if crowd > 1000 else 6 if crowd > 100 else 8, "opacity": 0.7, **marker},
        "name": "",
        "showlegend": bool(trace.get("name")),
        **trace,
    }


def group_marker(index: int) -> Spec:
    if index >= len(GROUP_COLOURS):
        return {"color": GREY}
    return {"color": GROUP_COLOURS[index], "symbol": GROUP_SYMBOLS[index % len(GROUP_SYMBOLS)]}


def curve(points: Floats, colour: str, **trace: Any) -> Spec:
    return {
        "type": "scatter3d" if points.shape[1] == 3 else "scatter",
        "mode": "lines",
        **dict(zip("xyz", points.T.astype(np.float32), strict=False)),
        "line": {"color": colour, "width": 1.2},
        "hoverinfo": "skip",
        "showlegend": False,
        **trace,
    }


def unit_circle() -> Floats:
    angles = np.linspace(0, 2 * np.pi, 73)
    return np.column_stack([np.cos(angles), np.sin(angles)])


def spokes(tips: Floats) -> Floats:
    """One broken line from the origin to each tip."""
    return np.stack([np.zeros_like(tips), tips, np.full_like(tips, np.nan)], axis=1).reshape(-1, tips.shape[1])


def arrows(tips: Floats, names: Sequence[str], colour: str, dash: str = "solid") -> Spec:
    lengths = np.linalg.norm(tips, axis=1)
    heads = np.where(lengths > 0.04 * lengths.max(), 10, 0)
    return curve(
        spokes(tips),
        colour,
        mode="lines+markers",
        line={"color": colour, "width": 1.5, "dash": dash},
        marker={
            "symbol": "arrow",
            "angleref": "previous",
            "size": np.outer(heads, [0, 1, 0]).ravel(),
            "color": colour,
            "opacity": 1,
            "line": {"width": 0},
        },
        text=[text for name in names for text in ("", literal(name), "")],
        hoverinfo="text",
    )


class Plane:
    """The area around some points. Labels are laid out for a height of `pixels`, and so fit any larger one."""

    def __init__(self, extent: Floats, pixels: int = 300) -> None:
        low, high = np.minimum(extent.min(axis=0), 0), np.maximum(extent.max(axis=0), 0)
        self.side, self.pixels = float(((high - low) / SHAPE).max()) * 1.14, pixels
        self.corner = (low + high - self.side * SHAPE) / 2
        self.taken, self.annotations, self.leaders = np.empty((0, 4)), list[Spec](), list[Floats]()

    def label(self, points: Floats, names: Sequence[object] | pd.Index, colour: str | None, gaps: int = 6) -> int:
        """Label the outermost points first, and count those for which there was no room.

        Points with a `colour` are the tips of arrows, whose shafts are kept clear too.
        """
        if colour:
            self._take(np.vstack([points * part for part in np.linspace(0.1, 0.9, 9)]))
        spots, order = self._take(points), np.argsort(-np.linalg.norm(points, axis=1))
        return sum(not self._place(points[i], spots[i], shortened(names[i], 22), colour, GAPS[:gaps]) for i in order)

    def _take(self, points: Floats) -> Floats:
        spots: Floats = (points - self.corner) / self.side * self.pixels
        self.taken = np.vstack([self.taken, np.hstack([spots - 1, spots + 1])])
        return spots

    def _place(self, point: Floats, spot: Floats, name: str, colour: str | None, gaps: Floats) -> bool:
        half = np.array([0.27 * LABEL_SIZE * text_width(name) + 2, 0.58 * LABEL_SIZE])
        angles = np.arctan2(point[1], point[0]) + np.tile(TURNS, len(gaps))
        directions, reach = np.column_stack([np.cos(angles), np.sin(angles)]), np.repeat(gaps, len(TURNS))
        sides = np.where(np.abs(directions) > [0.5, 0.6], np.sign(directions), 0)
        offsets = directions * reach[:, None]
        centres = spot + offsets + sides * half
        boxes = np.hstack([centres - half, centres + half])
        clashes = ((boxes[:, None, :2] < self.taken[:, 2:]) & (boxes[:, None, 2:] > self.taken[:, :2])).all(axis=2)
        free = np.flatnonzero(
            ~np.any(clashes, axis=1) & (boxes.min(axis=1) >= 0) & (boxes[:, 2:] <= self.pixels * SHAPE).all(axis=1)
        )
        if not len(free):
            return False
        best = free[0]
        self.taken = np.vstack([self.taken, boxes[best]])
        x, y = anchor = point + offsets[best] * self.side / self.pixels
        if reach[best] > GAPS[0]:
            self.leaders += [point, anchor, np.full(2, np.nan)]
        self.annotations.append(
            {
                "text": literal(name),
                "font": {"size": LABEL_SIZE, **({"color": colour, "weight": 600} if colour else {})},
                **{"x": x, "y": y, "showarrow": False, "borderpad": 0},
                "xanchor": ("center", "left", "right")[int(sides[best, 0])],
                "yanchor": ("middle", "bottom", "top")[int(sides[best, 1])],
            }
        )
        return True

    def chart(self, traces: list[Spec], titles: Sequence[str], height: int = 400, **layout: Any) -> Spec:
        x, y = (
            axis(
                title,
                range=[start, start + length],
                showgrid=False,
                zerolinecolor=FAINT,
                zeroline=True,
                hoverformat=".3~g",
            )
            for title, start, length in zip(titles, self.corner, self.side * SHAPE, strict=True)
        )
        if self.leaders:  # as one trace, which paints far faster than arrows on the annotations
            traces = [*traces, curve(np.array(self.leaders), GREY, line={"color": GREY, "width": 0.7})]
        return chart(traces, x, y | {"scaleanchor": "x"}, height, annotations=self.annotations, **layout)
