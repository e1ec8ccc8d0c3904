"""Charts whose x axis is an order: of variables such as wavelengths, or of times."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from pca_core.inputs import Floats
from pca_dashboard.blocks import strongest
from pca_dashboard.figures.groups import split
from pca_dashboard.figures.palette import ALERT, GREY, GROUP_COLOURS, group_colour
from pca_dashboard.marks import Axis, Chart, Guide, Labels, Line, Mark, Points

MOST_DOTS, MOST_NAMED, MOST_NAMED_TIMES = 200, 3, 12
MOST_VERTICES = 2000


def bundle(x: Floats, rows: Floats, colour: str, name: str = "") -> Line:
    """Many thin curves over the same x, as one broken line."""
    ends = np.full((len(rows), 1), np.nan)
    at = np.column_stack([np.tile([*x, np.nan], len(rows)), np.hstack([rows, ends]).ravel()])
    return Line(at, colour, name=name, width=0.5, opacity=0.55)


def row_curves(x: Floats, rows: Floats, groups: pd.Series | None, colour: str, axes: tuple[Axis, Axis]) -> Chart:
    """A curve for each row, in the colour of its group if there are `groups`."""
    if groups is None:
        return Chart([bundle(x, rows, colour)], *axes)
    marks, is_left = [], np.ones(len(rows), dtype=bool)
    for group in split(groups, len(GROUP_COLOURS))[0]:
        marks.append(bundle(x, rows[group.members], group_colour(group.style), group.name))
        is_left[group.members] = False
    rest = [bundle(x, rows[is_left], GREY)] if is_left.any() else []
    return Chart([*rest, *marks], *axes, legend_title=str(groups.name))


def trends(wide: pd.DataFrame, traced: Sequence[object], title: str) -> Chart:
    """A line for each row over the columns. The `traced` ones are in colour, and are named where they end."""
    x, is_traced = np.arange(wide.shape[1], dtype=float), wide.index.isin(traced)
    marks: list[Mark] = [] if is_traced.all() else [bundle(x, wide[~is_traced].to_numpy(), GREY)]
    ends = []
    for place, (name, values) in enumerate(wide[is_traced].iterrows()):
        at = np.column_stack([x, values])
        marks.append(Line(at, group_colour(place), dots=len(x) <= MOST_NAMED_TIMES, hover=str(name)))
        ends.append(Labels(at[values.notna().to_numpy()][-1:], [name], group_colour(place)))
    across = Axis(str(wide.columns.name), names=wide.columns.tolist(), low=-0.3, high=1.15 * len(x) - 0.9)
    return Chart([*marks, *ends], across, Axis(title, zero_line=True))


def control_chart(values: pd.Series, limits: Mapping[str, float], x: str) -> Chart:
    """Values in their order, against two limits. Of very many, only those beyond the lower one get a marker."""
    is_few, names = len(values) <= MOST_DOTS, values.index
    has_names = is_few and names.dtype.kind not in "iu"
    at = np.column_stack([np.arange(len(values)) + (0 if has_names else 1), values])
    (low_name, low), (high_name, high) = limits.items()
    is_beyond = values.to_numpy() > low
    within, beyond = np.flatnonzero(~is_beyond & is_few), np.flatnonzero(is_beyond)
    beyond = beyond[strongest(at[beyond, 1], MOST_DOTS)]
    named = beyond[np.argsort(-at[beyond, 1])[:MOST_NAMED]]
    marks: list[Mark] = [
        Guide("y", low, name=low_name),
        Guide("y", high, name=high_name, dash="solid"),
        Line(_peaks(at), GREY, width=0.6),
        Points(at[within], GREY, size=0.8, hover=names[within]),
        Points(at[beyond], ALERT, shape="diamond", hover=names[beyond]),
        Labels(at[named], names[named].tolist()),
    ]
    across = Axis(x, names=names.tolist()) if has_names else Axis(x, ticks="whole")
    return Chart(marks, across, Axis(str(values.name), low=0))


def _peaks(at: Floats) -> Floats:
    """Thin a long curve to the lowest and the highest point of each stretch, which draw the same outline."""
    if len(at) <= MOST_VERTICES:
        return at
    stretches = pd.Series(at[:, 1]).groupby(np.arange(len(at)) * (MOST_VERTICES // 2) // len(at))
    return at.take(np.union1d(stretches.idxmin(), stretches.idxmax()), axis=0)
