"""What both back ends decide alike once the size is known: the plot's shape, its axes' ends and its labels' places.

Lengths are multiples of the font size.
"""

from dataclasses import dataclass

import numpy as np

from pca_core.inputs import Floats
from pca_dashboard.figures.names import Measure, text_width, told_apart
from pca_dashboard.figures.placement import Room, forms
from pca_dashboard.marks import Area, Arrows, Axis, Bars, Cells, Chart, Guide, Labels, Line, Mark, Points
from pca_dashboard.wording import Translator

SMALL = 0.9  # the font of labels and of the numbers on bars and cells
MARGIN = 0.7
SHORTEST_ARROW = 0.8
PANEL_WIDTH = 14
LEGEND_LETTERS = 44
LOWEST_BIPLOT = 18  # in a lower one, the names of the arrows leave no room for those of the points
CROWD = 1000  # so many points are drawn small and pale, so that their density and the arrows can be seen
FLATTEST, NARROWEST = 0.45, 0.8  # a plot with equal units is at least so high for its width, and so wide for its height


@dataclass(frozen=True, eq=False)
class Frame:
    """The plot's `size`, and the data at its lower left and upper right corners."""

    size: Floats
    low: Floats
    high: Floats

    def spots(self, at: Floats) -> Floats:
        return np.asarray((at - self.low) / (self.high - self.low) * self.size)

    def data(self, spots: Floats) -> Floats:
        return np.asarray(self.low + spots / self.size * (self.high - self.low))


@dataclass(frozen=True, eq=False)
class Label:
    """Text on these `sides` of its `anchor`, with a leader from its `point` if it `is_far`."""

    lines: list[str]
    anchor: Floats
    sides: tuple[int, int]
    colour: str | None
    point: Floats
    is_far: bool


def framed(chart: Chart, width: float, tallest: float, measure: Measure, *, fill: bool = False) -> Frame:
    """The largest frame that suits the chart. With equal units it takes the data's shape, unless it must `fill`."""
    height = max(len(chart.y.names) * chart.y.pitch, 6) if len(chart.y.names) else min(tallest, 0.86 * width)
    size = np.array([width, tallest if chart.equal_units or fill else height])
    at, before, after = _extent(chart, width, measure)
    before, after = np.minimum(before, 0.3 * size), np.minimum(after, 0.3 * size)
    low, high = _ends(chart, at.min(axis=0), at.max(axis=0))
    # Text needs more of the data's units as the axes grow to hold it, so the ends are found by repetition.
    for _ in range(6):
        units = (high - low) / size
        units = np.full(2, units.max()) if chart.equal_units else units
        low, high = _ends(chart, (at - before * units).min(axis=0), (at + after * units).max(axis=0))
    if chart.equal_units:
        unit = ((high - low) / size).max()
        needed = (high - low) / unit
        least = needed[::-1] * [NARROWEST, FLATTEST]
        if any(isinstance(mark, Arrows) and len(mark.names) for mark in chart.marks):
            least[1] = max(least[1], min(LOWEST_BIPLOT, 0.7 * width))
        size = size if fill else np.minimum(size, np.maximum(needed, least))
        middle = (low + high) / 2
        low, high = middle - size * unit / 2, middle + size * unit / 2
    if len(chart.y.names):
        low[1], high[1] = high[1], low[1]
    return Frame(size, low, high)


def labelled(chart: Chart, frame: Frame, measure: Measure) -> tuple[list[Label], int]:
    """The labels of arrows and points, and the number for which there was no room."""
    named = [mark for mark in chart.marks if isinstance(mark, Arrows | Labels) and len(mark.names)]
    if not named:
        return [], _skipped_columns(chart, frame, measure)

    def spots_of(at: Floats) -> Floats:
        return frame.spots(at) / SMALL

    points = [spots_of(mark.at) for mark in chart.marks if isinstance(mark, Points)]
    arrows = [mark for mark in named if isinstance(mark, Arrows)]
    shafts = [np.hstack([spots_of(mark.starts), spots_of(mark.at)]) for mark in arrows]
    room = Room(frame.size / SMALL, spots_of(np.zeros(2)), _stacked(points, 2), _stacked(shafts, 4), measure)
    labels = []
    for mark in sorted(named, key=lambda mark: isinstance(mark, Labels)):
        name = room.name_arrows if isinstance(mark, Arrows) else room.name_points
        for at, place in zip(mark.at, name(spots_of(mark.at), _label_texts(mark, frame.size[0])), strict=True):
            if place:
                anchor = frame.data(place.anchor * SMALL)
                labels.append(Label(place.lines, anchor, place.sides, mark.colour, at, place.is_far))
    return labels, sum(len(mark.names) for mark in named) - len(labels)


def unnamed_note(count: int, t: Translator) -> str:
    return t("{count:,} {count:name is|names are} left out for lack of room.", count=count) if count else ""


def has_head(mark: Arrows, frame: Frame) -> np.ndarray:
    """A head on a very short arrow would be longer than the arrow."""
    return np.asarray(np.hypot(*(frame.spots(mark.at) - frame.spots(mark.starts)).T) > SHORTEST_ARROW)


def legend(chart: Chart) -> dict[Mark, str]:
    named = [mark for mark in chart.marks if isinstance(mark, Points | Line | Bars | Guide) and mark.name]
    return dict(zip(named, told_apart([mark.name for mark in named], LEGEND_LETTERS), strict=True))


def tick_names(axis: Axis, width: float) -> list[str]:
    """The names on an axis, which may take about two fifths of the figure's `width`."""
    return told_apart(axis.names, int(np.clip(0.85 * width, 16, 48)))


def slant_and_step(names: list[str], width: float, measure: Measure) -> tuple[int, int]:
    """The angle at which names along the x axis keep clear of each other, and the step from one shown to the next."""
    room = width / len(names)
    if max(map(measure, names)) + 0.3 < room:
        return 0, 1
    return (45, 1) if room > 1.5 else (90, int(np.ceil(1 / room)))


def cell_texts(cells: Cells, frame: Frame) -> list[list[str]]:
    """The numbers of a heatmap, or none if they do not fit."""
    room = frame.size[0] / cells.values.shape[1] / SMALL
    if not cells.format or room < 2:
        return []
    texts = [["" if np.isnan(value) else number(value, cells.format) for value in row] for row in cells.values.tolist()]
    if cells.suffixes is not None:
        texts = np.char.add(texts, cells.suffixes).tolist()
    return texts if 0.5 * max(text_width(text) for row in texts for text in row) < room else []


def number(value: float, spec: str) -> str:
    """A number written with a true minus sign, and none before a zero."""
    return format(value, "z" + spec).replace("-", "−")


def point_size(chart: Chart, frame: Frame | None) -> float:
    """The diameter of a usual point, which is smaller in a crowd and in a small plot."""
    crowd = _crowd(chart)
    room = np.sqrt(frame.size.prod()) / 26 if frame else 1
    usual = 0.3 if crowd > CROWD else 0.42 if crowd > 250 else 0.47 if crowd > 60 else 0.55
    return float(usual * np.clip(np.sqrt(room), 0.75, 1.15))


def point_opacity(chart: Chart) -> float:
    return 0.4 if _crowd(chart) > CROWD else 0.85


def grid_columns(panels: int, width: float) -> int:
    return max(1, min(panels, 2 if panels == 4 else 3, int(width // PANEL_WIDTH)))


def _crowd(chart: Chart) -> int:
    return sum(len(mark.at) for mark in chart.marks if isinstance(mark, Points))


def _label_texts(mark: Arrows | Labels, width: float) -> list[str]:
    return told_apart(mark.names, int(np.clip(0.9 * width, 22, 48)))


def _skipped_columns(chart: Chart, frame: Frame, measure: Measure) -> int:
    """The names between those on a heatmap's x axis cannot be guessed, unlike years or wavelengths."""
    if not any(isinstance(mark, Cells) for mark in chart.marks):
        return 0
    names = told_apart(chart.x.names)
    _, step = slant_and_step(names, frame.size[0], measure)
    return len(names) - len(names[::step])


def _stacked(parts: list[Floats], columns: int) -> Floats:
    return np.vstack([np.empty((0, columns)), *parts])


def _ends(chart: Chart, low: Floats, high: Floats) -> tuple[Floats, Floats]:
    ends = np.array([low, high])
    for index, axis in enumerate((chart.x, chart.y)):
        if len(axis.names):
            ends[:, index] = -0.5, len(axis.names) - 0.5
        for side, fixed in enumerate((axis.low, axis.high)):
            if fixed is not None:
                ends[side, index] = fixed
        if not ends[0, index] < ends[1, index]:
            ends[1, index] = ends[0, index] + (abs(ends[0, index]) or 1)
    return ends[0], ends[1]


def _extent(chart: Chart, width: float, measure: Measure) -> tuple[Floats, Floats, Floats]:
    """Positions that the axes must hold, and the room that each needs before it and after it."""
    parts = []

    def hold(at: Floats, before: Floats | float = MARGIN, after: Floats | float = MARGIN) -> None:
        parts.append(np.hstack(np.broadcast_arrays(at, before, after)))

    for mark in chart.marks:
        match mark:
            case Labels():
                hold(mark.at, np.array([2, 1.3]), np.array([2, 1.3]))
            case Points() | Line() | Area(backdrop=False) if np.isfinite(mark.at).any():
                hold(np.array([np.nanmin(mark.at, axis=0), np.nanmax(mark.at, axis=0)]))
            case Arrows():
                hold(mark.starts)
                hold(mark.at, *_room_for_names(mark, width, measure))
            case Bars():
                along = np.array([not mark.upright, mark.upright], dtype=float)
                lengths = np.array([1.2 if mark.upright else SMALL * measure(text) for text in mark.texts] or [0])
                room = (lengths[:, None] + MARGIN) * along
                hold(mark.at, room * (mark.at < 0), room * (mark.at >= 0))
                for side in (-0.65, 0.65):
                    hold((mark.at + side) * (1 - along), 0, 0)
            case Guide():
                hold(np.array([[mark.value, np.nan] if mark.axis == "x" else [np.nan, mark.value]]))
    held = _stacked(parts, 6)
    if not len(held):
        held = np.zeros((1, 6))
    # A guide has only one coordinate, and a missing value none: they take that of some other mark.
    at = np.where(np.isnan(held[:, :2]), np.nanmedian(held[:, :2], axis=0), held[:, :2])
    return at, held[:, 2:4], held[:, 4:]


def _room_for_names(mark: Arrows, width: float, measure: Measure) -> tuple[Floats | float, Floats | float]:
    """Room for each name beyond its tip, in two lines if it is long."""
    if not len(mark.names):
        return MARGIN, MARGIN
    texts = _label_texts(mark, width)
    widths = SMALL * np.array([max(map(measure, forms(text, measure)[-1])) for text in texts])
    angles = np.arctan2(mark.at[:, 1], mark.at[:, 0])
    outwards = np.column_stack([(widths + 0.4) * np.cos(angles), 1.2 * np.sin(angles)])
    return MARGIN + np.maximum(-outwards, 0), MARGIN + np.maximum(outwards, 0)
