"""Marks as a Plotly figure. It is a plain dict, which is far quicker to build than graph objects."""

import html
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np

from pca_core.inputs import Floats
from pca_dashboard.figures import layout
from pca_dashboard.figures.layout import SMALL, Frame, Label
from pca_dashboard.figures.names import estimated_width, one_line, told_apart, wrapped
from pca_dashboard.figures.palette import DIVERGING, GREY, SEQUENTIAL, UNSIGNED
from pca_dashboard.marks import (
    Area,
    Arrows,
    Axis,
    Bars,
    Cells,
    Chart,
    Drawing,
    Guide,
    Labels,
    Line,
    Mark,
    Points,
    Ramp,
    segments,
)
from pca_dashboard.wording import Translator

Spec: TypeAlias = dict[str, Any]

FAINT, CLEAR = "rgba(133,140,150,0.35)", "rgba(0,0,0,0)"
SYMBOLS = {"triangle": "triangle-up", "wedge": "triangle-down", "plus": "cross", "cross": "x"}
SOLID_SYMBOLS = {"triangle": "diamond-open", "wedge": "square-open", "plus": "cross", "cross": "x"}  # 3-D has fewer
DASHES = {"solid": "solid", "dashed": "dash", "dotted": "dot", "dash-dot": "dashdot"}
COLOUR_BAR = {"thickness": 10, "outlinewidth": 0, "xpad": 6, "exponentformat": "power"}
EYE = np.array([1, -1.8, 0.8])  # where the 3-D view opens
# In font sizes: for the y axis, the x axis with its title, and a colour bar. If a margin is too small, Plotly widens it
# and draws every point again.
AXIS_ROOM, TITLE_ROOM, BAR_ROOM = 5.0, 3.95, 5.0


@dataclass(frozen=True)
class Viewport:
    """The room in pixels. Labels are laid out for this `width`, and so fit a wider one. `tallest` limits the plot.

    On a `touch` screen nothing can be dragged, so that a swipe scrolls the page.
    """

    width: int = 880
    tallest: int = 440
    font_size: int = 13
    touch: bool = False


def literal(text: object) -> str:
    """Users' text for any field of a figure, where Plotly would read tags and templates."""
    return html.escape(str(text), quote=False).replace("%{", "&#37;{")


def plotly_spec(drawing: Drawing, viewport: Viewport) -> tuple[Spec, int]:
    """The figure, and the number of labels for which there was no room."""
    first, em = drawing.panels[0], viewport.font_size
    font = {"size": em}
    legend = {
        "orientation": "h",
        "x": 0,
        "y": 1,
        "yanchor": "bottom",
        "valign": "middle",
        "font": font,
        "bgcolor": CLEAR,
    }
    legend["title"] = {
        "text": literal(told_apart([first.legend_title], layout.LEGEND_LETTERS)[0]),
        "font": font,
        "side": "top" if _is_long(first.legend_title, viewport.width / em) else "left",
    }
    legend_rows = _legend_rows(first, viewport.width / em)
    top = 1.2 + 1.8 * legend_rows if legend_rows else 0.4
    page: Spec = {
        "template": {"layout": {"font": font}},
        "showlegend": bool(layout.legend(first)),
        "legend": legend,
        "hovermode": "closest",
        "barmode": "overlay",
        "annotations": [],
        "shapes": [],
        **({"dragmode": False} if viewport.touch else {}),
    }
    spec = {"data": [], "layout": page}
    if first.z:
        return spec, _add_scene(spec, first, first.z, viewport, top)
    return spec, _add_panels(spec, drawing, viewport, top)


def on_white(spec: Spec) -> Spec:
    """The figure in fixed colours, for a web page or a notebook, where there is no Streamlit theme."""
    axis = {"gridcolor": "#eceef1"}
    # Arial is as narrow as the labels' layout assumes, which a system's own font may not be.
    font = spec["layout"]["template"]["layout"]["font"] | {"family": "Arial, sans-serif", "color": "#1f2630"}
    return spec | {"layout": spec["layout"] | {"template": {"layout": {"font": font, "xaxis": axis, "yaxis": axis}}}}


def toolbar(t: Translator, *, touch: bool = False) -> Spec:
    """Plotly's configuration: few buttons, and nothing that leaves the machine."""
    words = {
        "Zoom": t("Zoom"),
        "Pan": t("Pan"),
        "Box Select": t("Select with a box"),
        "Lasso Select": t("Select with a lasso"),
        "Turntable rotation": t("Turn"),
        "Reset axes": t("Reset the view"),
        "Reset camera to default": t("Reset the view"),
    }
    unwanted = ["toImage", "zoomIn2d", "zoomOut2d", "autoScale2d", "orbitRotation", "resetCameraLastSave3d"]
    return {
        "displaylogo": False,
        "showSendToCloud": False,
        "showTips": False,
        "displayModeBar": False if touch else "hover",
        "modeBarButtonsToRemove": unwanted,
        "locale": "ours",
        "locales": {"ours": {"dictionary": words}},
    }


def _legend_rows(chart: Chart, width: float) -> int:
    entries = layout.legend(chart).values()
    if not entries:
        return 0
    widths = [0.85 * estimated_width(text) + 3.4 for text in entries]
    is_above = _is_long(chart.legend_title, width)
    room = width - AXIS_ROOM - (0 if is_above else estimated_width(chart.legend_title))
    return is_above + (1 if sum(widths) < room else int(np.ceil(len(widths) / max(1, room // max(widths)))))


def _is_long(legend_title: str, width: float) -> bool:
    """Beside a long title, Plotly would let the entries run off the edge."""
    return estimated_width(legend_title) > width / 4


def _add_panels(spec: Spec, drawing: Drawing, viewport: Viewport, top: float) -> int:
    panels, page, em = drawing.panels, spec["layout"], viewport.font_size
    first, width = panels[0], viewport.width / em
    y_names, x_names = layout.tick_names(first.y, width), layout.tick_names(first.x, width)
    left = max(map(estimated_width, y_names)) + (3 if first.y.title else 1) if y_names else AXIS_ROOM
    right = BAR_ROOM if any(map(_has_colour_bar, first.marks)) else 0.6
    columns = layout.grid_columns(len(panels), width - right)
    rows = int(np.ceil(len(panels) / columns))
    room = (width - right) / columns - left
    tallest = viewport.tallest / em if len(panels) == 1 else 0.9 * room
    frames = [layout.framed(panel, room, tallest, estimated_width, fill=len(panels) > 1) for panel in panels]
    bottom = TITLE_ROOM if first.x.title else 2.0
    bottom += 0.7 * (rows > 1)
    if x_names:
        slant, _ = layout.slant_and_step(x_names, room, estimated_width)
        bottom += np.sin(np.radians(slant)) * max(map(estimated_width, x_names))

    cell = np.array([room + left, frames[0].size[1] + bottom])
    inner = cell * [columns, rows] - [left, bottom]
    page["height"] = round(em * (top + rows * cell[1]))
    page["margin"] = {"l": round(em * left), "r": 8, "t": round(em * top), "b": round(em * bottom), "pad": 0}
    unnamed = 0
    for index, (panel, frame) in enumerate(zip(panels, frames, strict=True)):
        suffix = str(index + 1) if index else ""
        corner = cell * [index % columns, rows - 1 - index // columns]
        domains = np.clip(np.array([corner, corner + cell - [left, bottom]]) / inner, 0, 1).T.tolist()
        page[f"xaxis{suffix}"] = _axis(panel, 0, frame, viewport) | {"domain": domains[0], "anchor": f"y{suffix}"}
        page[f"yaxis{suffix}"] = _axis(panel, 1, frame, viewport) | {"domain": domains[1], "anchor": f"x{suffix}"}
        if panel.equal_units:
            page[f"yaxis{suffix}"]["scaleanchor"] = f"x{suffix}"
        unnamed += _add_marks(spec, panel, frame, em, suffix)
    return unnamed


def _add_marks(spec: Spec, chart: Chart, frame: Frame, em: int, suffix: str) -> int:
    x, y = f"x{suffix}", f"y{suffix}"
    labels, unnamed = layout.labelled(chart, frame, estimated_width)
    traces = _traces(chart, frame, em, with_legend=not suffix) + _leaders(labels)
    spec["data"] += [trace | {"xaxis": x, "yaxis": y} for trace in traces]
    spec["layout"]["annotations"] += [_annotation(label, em) | {"xref": x, "yref": y} for label in labels]
    spec["layout"]["shapes"] += [_guide(mark, x, y) for mark in chart.marks if isinstance(mark, Guide)]
    return unnamed


def _axis(chart: Chart, index: int, frame: Frame, viewport: Viewport) -> Spec:
    axis, font = (chart.x, chart.y)[index], {"size": viewport.font_size}
    low, high, length = frame.low[index], frame.high[index], frame.size[index]
    zooms = not viewport.touch and not len(chart.y.names) and not any(isinstance(mark, Bars) for mark in chart.marks)
    title = "<br>".join(map(literal, wrapped(axis.title, length + 3, estimated_width)))
    spec = {
        "title": {"text": title, "standoff": 8, "font": font},
        "tickfont": font,
        "automargin": True,
        "range": [low, high],
        "fixedrange": not zooms,
        "showgrid": axis.grid,
        "zeroline": axis.zero_line,
        "zerolinecolor": FAINT,
        "tickformat": "~%" if axis.ticks == "percent" else "",
        "hoverformat": ".1%" if axis.ticks == "percent" else ".5~g",
        "exponentformat": "power",
        "ticks": "",
        "ticklabelstandoff": 4,
    }
    if chart.equal_units:
        frame_lines = {"showline": True, "mirror": True, "linecolor": FAINT}
        spec |= frame_lines | {"constrain": "domain", "constraintoward": ("left", "top")[index]}
    if axis.ticks == "whole" and high - low < 16:
        spec |= {"dtick": 1, "tickangle": 0}
    if len(axis.names):
        # As categories, equal names would merge and "2020" would become a number.
        names = layout.tick_names(axis, viewport.width / viewport.font_size)
        slant, step = (0, 1) if index else layout.slant_and_step(names, length, estimated_width)
        places = list(range(0, len(names), step))
        spec |= {"tickvals": places, "ticktext": [literal(names[place]) for place in places], "tickangle": -slant}
    return spec


def _has_colour_bar(mark: Mark) -> bool:
    return isinstance(mark, Cells) or (isinstance(mark, Points) and isinstance(mark.colour, Ramp))


def _traces(chart: Chart, frame: Frame | None, em: int, *, with_legend: bool) -> list[Spec]:
    """A chart in space has no `frame`."""
    entries, traces = layout.legend(chart), []
    for mark in chart.marks:
        match mark:
            case Points():
                trace = _points(mark, em * layout.point_size(chart, frame), layout.point_opacity(chart), with_legend)
            case Line():
                trace = _line(mark)
            case Area():
                trace = _area(mark)
            case Arrows():
                trace = _arrows(mark, frame)
            case Bars():
                trace = _bars(mark, em)
            case Cells() if frame:
                trace = _cells(mark, chart, frame, em)
            case Guide() if mark.name:
                trace = _line(Line(np.full((1, 2), np.nan), GREY, dash=mark.dash, width=0.6))
            case _:
                continue
        heading = f"{mark.heading}: " if isinstance(mark, Points) and mark.heading else ""
        name = literal(heading + entries.get(mark, ""))
        traces.append(trace | {"name": name, "showlegend": with_legend and mark in entries})
    return traces


def _scatter(at: Floats, mode: str) -> Spec:
    """Coordinates keep double precision: single would turn 1e60 into infinity, and merge values near 1e9."""
    columns = np.ascontiguousarray(at.T, dtype=float) if len(at) else np.full((at.shape[1], 1), np.nan)
    return {
        "type": "scatter3d" if at.shape[1] == 3 else "scatter",
        "mode": mode,
        **dict(zip("xyz", columns, strict=False)),
    }


def _points(mark: Points, size: float, opacity: float, with_bar: bool) -> Spec:
    solid = mark.at.shape[1] == 3
    symbols, ending = SOLID_SYMBOLS if solid else SYMBOLS, "-open" if mark.hollow else ""

    def symbol(shape: str) -> str:
        return symbols.get(shape, shape) + ending

    marker: Spec = {
        "color": mark.colour,
        "size": mark.size * size * (0.6 if solid else 1.45 if mark.shape in ("triangle", "wedge") else 1.15),
        "symbol": symbol(mark.shape) if isinstance(mark.shape, str) else [symbol(shape) for shape in mark.shape],
        "opacity": opacity if mark.size == 1 else 1,
        "line": {"width": 1.8 if mark.hollow else 1.5 if mark.size > 1.5 else 0, "color": "white"},
    }
    if isinstance(mark.colour, Ramp):
        title = {"text": literal(told_apart([mark.colour.title], layout.LEGEND_LETTERS)[0]), "side": "right"}
        marker |= {"color": mark.colour.values, "colorscale": _scale(SEQUENTIAL), "opacity": 1}
        marker |= {"showscale": with_bar, "colorbar": COLOUR_BAR | {"title": title}}
    trace = _scatter(mark.at, "markers") | {"marker": marker, "hoverinfo": "text+x+y+z+name"}
    trace["text"] = [literal(text) for text in mark.hover]
    if mark.ids is not None and not solid:
        trace |= {"customdata": mark.ids.tolist(), "unselected": {"marker": {"opacity": 0.35}}}
    return trace


def _line(mark: Line) -> Spec:
    width = mark.width * (3 if mark.at.shape[1] == 3 else 1.8)
    return _scatter(mark.at, "lines+markers" if mark.dots else "lines") | {
        "line": {"color": mark.colour, "width": width, "dash": DASHES[mark.dash]},
        "opacity": mark.opacity,
        "text": literal(mark.hover),
        "hoverinfo": "text+x+y+name" if mark.name or mark.hover else "skip",
    }


def _area(mark: Area) -> Spec:
    if mark.at.shape[1] == 3:
        body = {"type": "mesh3d", "alphahull": 0, "color": mark.colour, "opacity": 0.15, "hoverinfo": "skip"}
        return body | dict(zip("xyz", np.ascontiguousarray(mark.at.T), strict=True))
    red, green, blue = bytes.fromhex(mark.colour[1:])
    outline = _line(Line(np.vstack([mark.at, mark.at[:1]]), mark.colour, width=0.3 if mark.backdrop else 0.6))
    return outline | {"fill": "toself", "fillcolor": f"rgba({red},{green},{blue},0.11)"}


def _arrows(mark: Arrows, frame: Frame | None) -> Spec:
    trace = _line(Line(segments(mark.starts, mark.at), mark.colour, dash=mark.dash, width=0.85, dots=True))
    trace |= {"text": [text for name in mark.names for text in ("", literal(name), "")], "hoverinfo": "text"}
    heads = 9 * layout.has_head(mark, frame) if frame else np.full(len(mark.at), 4)
    marker = {"size": np.outer(heads, [0, 1, 0]).ravel(), "color": mark.colour, "opacity": 1, "line": {"width": 0}}
    return trace | {"marker": marker | ({"symbol": "arrow", "angleref": "previous"} if frame else {})}


def _bars(mark: Bars, em: int) -> Spec:
    return {
        "type": "bar",
        "x": mark.at[:, 0].copy(),
        "y": mark.at[:, 1].copy(),
        "orientation": "v" if mark.upright else "h",
        "width": mark.thickness,
        "marker": {"color": mark.colour, "opacity": [0.35 if pale else 1 for pale in mark.pale] or 1},
        "text": [literal(text) for text in mark.texts],
        "textposition": "outside",
        "textfont": {"size": SMALL * em},
        "constraintext": "none",
        "cliponaxis": False,
        "hovertext": [literal(text) for text in mark.hover],
        "hoverinfo": "text" if len(mark.hover) else "skip",
    }


def _cells(mark: Cells, chart: Chart, frame: Frame, em: int) -> Spec:
    columns = [literal(name) for name in chart.x.names]
    texts = layout.cell_texts(mark, frame)
    return {
        "type": "heatmap",
        "z": mark.values,
        "zmin": -mark.limit if mark.signed else 0,
        "zmax": mark.limit,
        "colorscale": _scale(DIVERGING if mark.signed else UNSIGNED),
        "colorbar": COLOUR_BAR,
        "xgap": 1,
        "ygap": 1,
        "hovertext": [[f"{row} · {column}" for column in columns] for row in map(literal, chart.y.names)],
        "hovertemplate": "%{hovertext}: %{z:.4~g}<extra></extra>",
        "hoverongaps": False,
        **({"text": texts, "texttemplate": "%{text}"} if texts else {}),
        "textfont": {"color": "#10141a", "size": SMALL * em},
    }


def _scale(colours: tuple[str, ...]) -> list[list[Any]]:
    return [[index / (len(colours) - 1), colour] for index, colour in enumerate(colours)]


def _guide(mark: Guide, x: str, y: str) -> Spec:
    if mark.axis == "x":
        ends = {"xref": x, "x0": mark.value, "x1": mark.value, "yref": f"{y} domain", "y0": 0, "y1": 1}
    else:
        ends = {"yref": y, "y0": mark.value, "y1": mark.value, "xref": f"{x} domain", "x0": 0, "x1": 1}
    return {"type": "line", "line": {"color": GREY, "dash": DASHES[mark.dash], "width": 1}, **ends}


def _leaders(labels: list[Label]) -> list[Spec]:
    """The leader lines as one trace, which paints far faster than arrows on the annotations."""
    ends = np.array([(label.point, label.anchor) for label in labels if label.is_far])
    if not len(ends):
        return []
    return [_line(Line(segments(ends[:, 0], ends[:, 1]), GREY, width=0.55)) | {"showlegend": False}]


def _annotation(label: Label, em: int) -> Spec:
    across = ("center", "left", "right")[label.sides[0]]
    return {
        "text": "<br>".join(map(literal, label.lines)),
        "font": {"size": SMALL * em, **({"color": label.colour, "weight": 600} if label.colour else {})},
        "x": label.anchor[0],
        "y": label.anchor[1],
        "showarrow": False,
        "borderpad": 0,
        "borderwidth": 0,
        "align": across,
        "xanchor": across,
        "yanchor": ("middle", "bottom", "top")[label.sides[1]],
    }


def _add_scene(spec: Spec, chart: Chart, depth: Axis, viewport: Viewport, top: float) -> int:
    """Labels are laid out for the opening view, which has no perspective, and follow their points when it is turned."""
    em, height = viewport.font_size, min(viewport.tallest + 60, viewport.width)
    placed = [mark for mark in chart.marks if isinstance(mark, Points | Line | Arrows | Labels | Area)]
    everything = np.vstack([np.zeros(3), *(mark.at for mark in placed)])
    low, high = everything.min(axis=0), everything.max(axis=0)
    middle, spans = (low + high) / 2, 1.06 * np.maximum(high - low, 0.25 * (high - low).max())
    right = np.cross([0, 0, 1], EYE)
    view = np.column_stack([right, np.cross(EYE, right)])
    view /= np.linalg.norm(view, axis=0)
    size = np.array([viewport.width, height]) / em
    unit = (spans @ np.abs(view) / (size - 2 * AXIS_ROOM)).max()  # of the data, in one font size
    frame = Frame(size, middle @ view - unit * size / 2, middle @ view + unit * size / 2)

    flat = [replace(mark, at=mark.at @ view) for mark in placed if isinstance(mark, Points | Labels)]
    arrows = [replace(mark, at=mark.at @ view) for mark in placed if isinstance(mark, Arrows) and len(mark.names)]
    labels, unnamed = layout.labelled(Chart([*flat, *arrows]), frame, estimated_width)
    in_space = {tuple(seen): at for mark in placed for seen, at in zip(mark.at @ view, mark.at, strict=True)}
    scene: Spec = {
        f"{name}axis": {
            "title": {"text": literal(one_line(axis.title))},
            "nticks": 5,
            "zerolinecolor": FAINT,
            "range": ends,
        }
        for name, axis, ends in zip(
            "xyz", (chart.x, chart.y, depth), (middle + np.outer([-0.5, 0.5], spans)).T.tolist(), strict=True
        )
    }
    scene["camera"] = {"eye": dict(zip("xyz", EYE, strict=True)), "projection": {"type": "orthographic"}}
    scene["aspectratio"] = dict(zip("xyz", 2 * spans / unit / size[1], strict=True))  # the view is two units high
    scene["annotations"] = [_scene_annotation(label, in_space[tuple(label.point)], unit, em) for label in labels]
    spec["data"] = _traces(chart, None, em, with_legend=True)
    spec["layout"] |= {"scene": scene, "height": round(height + em * top)}
    spec["layout"]["margin"] = {"l": 0, "r": 0, "t": round(em * top), "b": 0}
    spec["layout"]["legend"]["itemsizing"] = "constant"  # or its markers would be specks, like the points
    return unnamed


def _scene_annotation(label: Label, at: Floats, unit: float, em: int) -> Spec:
    across, up = (label.anchor - label.point) / unit * em
    leader = {"showarrow": True, "arrowhead": 0, "arrowwidth": 0.7, "arrowcolor": GREY, "ax": across, "ay": -up}
    offset = leader if label.is_far else {"xshift": across, "yshift": up}
    return _annotation(label, em) | dict(zip("xyz", at, strict=True)) | offset
