"""The score plot, the biplot and the correlation circle, from plain frames.

The columns of a frame are the axes and their names the axis titles: two for a plane, or three for space.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Literal, TypeAlias

import numpy as np
import pandas as pd

from pca_core.inputs import Floats, Positions
from pca_dashboard.blocks import strongest, strongest_note
from pca_dashboard.figures.groups import Group, split
from pca_dashboard.figures.outlines import Outline, outline, unit_circle
from pca_dashboard.figures.palette import ALERT, GREY, GROUP_COLOURS, SHAPES, group_colour, group_shape
from pca_dashboard.marks import Area, Arrows, Axis, Chart, Grid, Labels, Line, Mark, Points, Ramp, Shape
from pca_dashboard.wording import Translator

RowLabels: TypeAlias = Literal["none", "extremes", "all"] | tuple[str, ...]

MOST_POINTS = 3000  # few enough for SVG; WebGL would paint them over the arrows, and allows few figures on a page
MOST_EXTREMES = 50  # many more would draw a ring that is not in the data
MANY_ARROWS = 10
TINY = 0.05  # of the longest arrow
MOST_GROUPS, MOST_ARROWS, MOST_LABELS, EXTREME_LABELS = 36, 20, 150, 10


@dataclass(frozen=True, eq=False)
class Rows:
    """The points of a score plot, drawn at exactly their `scores` and named by its index.

    `colour` and `shape` have a value for each row; see `groups.as_colours`. `new` holds the scores of rows that did not
    shape the components. Each of the `paths` lists the positions of rows to join, in order.
    """

    scores: pd.DataFrame
    colour: pd.Series | None = None
    shape: pd.Series | None = None
    outlines: Outline = "none"
    centres: bool = False
    labels: RowLabels = "none"
    new: pd.DataFrame | None = None
    paths: Sequence[Positions] = ()


@dataclass(frozen=True, eq=False)
class Variables:
    """Arrows to the `tips`: so many of the longest, or those of these names. `supplementary` ones are dashed."""

    tips: pd.DataFrame
    colour: str
    shown: int | tuple[str, ...] = MOST_ARROWS
    supplementary: pd.DataFrame | None = None


def score_plot(rows: Rows, t: Translator, variables: Variables | None = None) -> tuple[Chart, str]:
    """The chart and its note. With `variables` it is a biplot, in which one stretch makes all arrows fit the cloud."""
    cloud = _Cloud(rows, t)
    marks = [*cloud.outlines(), *cloud.paths(), *cloud.points(), *cloud.centres(), *cloud.new_rows()]
    if variables:
        marks += _stretched(_arrows(variables, cloud.notes, t), cloud.at[cloud.drawn])
    marks += cloud.labels()
    return _plane(marks, rows.scores.columns, cloud.legend_title), t.sentences(*cloud.notes)


def score_grid(rows: Rows, t: Translator) -> tuple[Grid, str]:
    """A score plot for each pair of columns."""
    panels, notes = [], ""
    for pair in map(list, combinations(range(rows.scores.shape[1]), 2)):
        new = None if rows.new is None else rows.new.iloc[:, pair]
        panel, notes = score_plot(replace(rows, scores=rows.scores.iloc[:, pair], new=new), t)
        panels.append(panel)
    return Grid(panels), notes


def circle(variables: Variables, t: Translator) -> tuple[Chart, str]:
    notes = [t("Each arrow ends at a variable's loadings. The nearer the circle, the better this plane shows it.")]
    marks: list[Mark] = [Line(unit_circle(), GREY, width=0.5), *_arrows(variables, notes, t)]
    return _plane(marks, variables.tips.columns), t.sentences(*notes)


def drawn_rows(points: Floats, most: int = MOST_POINTS) -> Positions:
    """Every row or, of too many, the farthest and a seeded sample of the others."""
    if len(points) <= most:
        return np.arange(len(points))
    farthest = strongest(_remoteness(points), MOST_EXTREMES)
    return np.union1d(farthest, np.random.default_rng(0).choice(len(points), most - len(farthest), replace=False))


def sample_note(drawn: int, total: int, t: Translator) -> str:
    if drawn == total:
        return ""
    return t(
        "A sample of {count:,} of the {total:,} rows is drawn, with the most extreme ones.", count=drawn, total=total
    )


def _remoteness(points: Floats) -> Floats:
    """The squared distance from the origin, with each axis scaled to the same spread."""
    scaled = points / np.maximum(np.sqrt(np.einsum("ij,ij->j", points, points)), np.finfo(float).tiny)
    return np.asarray(np.einsum("ij,ij->i", scaled, scaled))


def _plane(marks: Sequence[Mark], titles: pd.Index, legend_title: str = "") -> Chart:
    x, y, *depth = (Axis(str(title), zero_line=True) for title in titles)
    return Chart(marks, x, y, z=depth[0] if depth else None, equal_units=True, legend_title=legend_title)


def _arrows(variables: Variables, notes: list[str], t: Translator) -> list[Arrows]:
    every = variables.tips
    if isinstance(variables.shown, tuple):
        tips = every[every.index.isin(variables.shown)]
        notes.append(_absent_note(variables.shown, tips.index, t))
    else:
        chosen = strongest(np.linalg.norm(every, axis=1), variables.shown)
        notes.append(strongest_note(len(chosen), len(every), t) if len(chosen) else "")
        for place in _opposite(every.to_numpy(), chosen):
            notes.append(t("{name} is drawn too, since it points the other way.", name=every.index[place]))
            chosen = np.union1d(chosen, place)
        tips = every.iloc[chosen]
    lengths = np.linalg.norm(tips, axis=1)
    tips = tips[lengths > TINY * lengths.max(initial=0)]
    if tiny := len(lengths) - len(tips):
        notes.append(t("{count} {count:arrow is|arrows are} too short to see.", count=tiny))
    marks = [Arrows(tips.to_numpy(), variables.colour, names=tips.index.tolist())]
    if variables.supplementary is not None:
        extra = variables.supplementary
        marks.append(Arrows(extra.to_numpy(), GREY, names=extra.index.tolist(), dash="dashed"))
        notes.append(t("Dashed arrows are supplementary variables, which do not shape the components."))
    return [mark for mark in marks if len(mark.at)]


def _opposite(tips: Floats, chosen: Positions) -> list[int]:
    """Many arrows that all point left, or all right, would hide a contrast. This finds a long one on its other side."""
    across = tips[:, 0] * np.sign(tips[chosen, 0].sum())
    is_hidden = len(chosen) >= MANY_ARROWS and across[chosen].min() > 0 and -across.min() > across.max() / 2
    return [int(across.argmin())] if is_hidden else []


def _absent_note(wanted: tuple[str, ...], found: pd.Index, t: Translator) -> str:
    absent = [name for name in wanted if name not in found.astype(str)]
    return t("{names} {names:is|are} not in the analysis, and cannot be drawn.", names=absent) if absent else ""


def _stretched(arrows: list[Arrows], points: Floats) -> list[Arrows]:
    """The arrows, made as long as the cloud allows without its few farthest points."""
    if not arrows:
        return []
    reach = np.abs(np.quantile(points, [0.01, 0.99], axis=0))
    reach = np.maximum(reach, 0.4 * reach.max())  # a flat cloud leaves room above and below it
    tips = np.vstack([mark.at for mark in arrows])
    longest = np.maximum(-tips / reach[0], tips / reach[1]).max()
    return [replace(mark, at=mark.at / (longest or 1)) for mark in arrows]


class _Cloud:
    """The marks of the rows. Making them adds to the `notes`."""

    def __init__(self, rows: Rows, t: Translator) -> None:
        self.rows, self.t = rows, t
        self.at, self.names = rows.scores.to_numpy(dtype=float), rows.scores.index
        self.chosen = np.flatnonzero(self.names.astype(str).isin(rows.labels) if isinstance(rows.labels, tuple) else [])
        self.drawn = np.union1d(drawn_rows(self.at), self.chosen[:MOST_LABELS])
        self.notes = [sample_note(len(self.drawn), len(self.at), t)]
        is_ramp = rows.colour is not None and rows.colour.dtype.kind in "fiu"
        self.ramp = rows.colour if is_ramp else None
        # Past the twelfth group colours repeat and shapes tell the groups apart, unless shapes have another job.
        most = MOST_GROUPS if rows.shape is None else len(GROUP_COLOURS)
        self.groups = self._split(None if is_ramp else rows.colour, most)
        self.shapes = self._split(rows.shape, len(SHAPES) - 1)
        title = "" if rows.colour is None else str(rows.colour.name or "")
        self.legend_title = "" if all(group.name.startswith(f"{title} ") for group in self.groups) else title

    def _split(self, column: pd.Series | None, most: int) -> list[Group]:
        if column is None:
            return []
        groups, merged = split(column, most)
        if merged:
            text = self.t(
                "The {count:,} smallest {count:group|groups} of {column} {count:is|are} drawn as “Other”.",
                count=merged,
                column=column.name,
            )
            self.notes.append(text)
        return groups

    def points(self) -> list[Mark]:
        shapes = np.full(len(self.at), len(SHAPES) - 1)
        for group in self.shapes:
            shapes[group.members] = group.style

        def mark(members: Positions, colour: str | Ramp, name: str = "", shape: Shape = "circle") -> Points:
            own = [SHAPES[style] for style in shapes[members]] if self.shapes else shape
            return Points(self.at[members], colour, name=name, shape=own, hover=self.names[members], ids=members)

        marks, rest = [], self.drawn
        if self.ramp is not None:
            values = self.ramp.to_numpy(dtype=float, na_value=np.nan)
            known = rest[np.isfinite(values[rest])]
            marks += [mark(known, Ramp(values[known], str(self.ramp.name)))] if len(known) else []
            rest = np.setdiff1d(rest, known)
        for group in self.groups:
            members = group.members[np.isin(group.members, self.drawn, kind="table")]
            marks.append(mark(members, group_colour(group.style), group.name, group_shape(group.style)))
            rest = np.setdiff1d(rest, members, assume_unique=True)
        if len(rest):
            marks.insert(0, mark(rest, GREY, self.t("Other or blank") if marks else ""))
        if not self.shapes:
            return [*marks]
        return [*(replace(mark, name="") for mark in marks), *self._keys(marks, len(SHAPES) - 1 in shapes[self.drawn])]

    def _keys(self, marks: list[Points], has_other_shape: bool) -> list[Points]:
        """The legend when colour and shape show two columns: each colour as a circle, and each shape in grey."""
        assert self.rows.shape is not None
        nowhere = self.at[:0]
        shapes = [(group.name, group_shape(group.style)) for group in self.shapes]
        shapes += [(self.t("Other or blank"), SHAPES[-1])] if has_other_shape else []
        heading = str(self.rows.shape.name or "")
        return [
            *(Points(nowhere, mark.colour, name=mark.name) for mark in marks if mark.name),
            *(Points(nowhere, GREY, name=name, heading=heading, shape=shape) for name, shape in shapes),
        ]

    def outlines(self) -> list[Mark]:
        t, kind = self.t, self.rows.outlines
        if kind == "none":
            return []
        meanings = {
            "data": t("Each ellipse covers about 95% of its group's data."),
            "mean": t("Each ellipse is a 95% confidence region for its group's mean."),
            "hull": t("Each outline is the convex hull of its group."),
        }
        parts = [(group.name, group_colour(group.style), self.at[group.members]) for group in self.groups]
        marks, small = list[Mark](), []
        for name, colour, points in parts or [(t("All rows"), GREY, self.at)]:
            around = outline(points, kind)
            if around is None:
                small.append(name)
            else:
                marks.append(Area(around, colour))
        self.notes.append(meanings[kind] if marks else "")
        if small:
            self.notes.append(t("{groups} {groups:has|have} too few rows for an outline.", groups=small))
        return marks

    def centres(self) -> list[Mark]:
        if not (self.rows.centres and self.groups):
            return []
        self.notes.append(self.t("A large marker is the centre of its group."))
        return [
            Points(
                self.at[group.members].mean(axis=0, keepdims=True),
                group_colour(group.style),
                shape="circle" if self.shapes else group_shape(group.style),
                size=2,
                hover=[group.name],
            )
            for group in self.groups
        ]

    def paths(self) -> list[Mark]:
        marks: list[Mark] = []
        for path in self.rows.paths:
            if len(path) > 1:
                at = self.at[path]
                colour = next((group_colour(group.style) for group in self.groups if path[-1] in group.members), GREY)
                marks += [Line(at[:-1], colour, width=0.75), Arrows(at[-1:], colour, tails=at[-2:-1])]
        return marks

    def new_rows(self) -> list[Mark]:
        """New rows are few and of special interest, so they are named whatever the other labels."""
        if self.rows.new is None:
            return []
        new = self.rows.new.iloc[drawn_rows(self.rows.new.to_numpy())]
        self.notes.append(sample_note(len(new), len(self.rows.new), self.t))
        at = new.to_numpy()
        most = MOST_LABELS if self.rows.labels == "all" else 2 * EXTREME_LABELS
        named = self._farthest(at, np.arange(len(at)), most)
        points = Points(at, ALERT, name=self.t("New rows"), shape="square", size=1.2, hollow=True, hover=new.index)
        return [points, Labels(at[named], new.index[named].tolist(), ALERT)]

    def labels(self) -> list[Mark]:
        if self.rows.labels == "none":
            return []
        candidates = self.drawn
        if isinstance(self.rows.labels, tuple):
            candidates = self.chosen
            self.notes.append(_absent_note(self.rows.labels, self.names[candidates], self.t))
        named = self._farthest(self.at, candidates, EXTREME_LABELS if self.rows.labels == "extremes" else MOST_LABELS)
        return [Labels(self.at[named], self.names[named].tolist())]

    def _farthest(self, at: Floats, candidates: Positions, most: int) -> Positions:
        if len(candidates) > most:
            text = self.t("The {count} most extreme of {total:,} rows are labelled.", count=most, total=len(candidates))
            self.notes.append(text)
        return candidates[np.argsort(-_remoteness(at)[candidates], kind="stable")[:most]]
