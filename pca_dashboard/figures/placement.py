"""Places for labels that neither overlap nor clip, nor seem to belong to another point.

Lengths are multiples of the labels' font size. A box is (left, bottom, right, top), and a segment (x0, y0, x1, y1).
"""

from dataclasses import dataclass

import numpy as np

from pca_core.inputs import Floats, Positions
from pca_dashboard.figures.names import Measure, wrapped

LINE_HEIGHT, LINE_SPACING, LONGEST_LINE = 1.15, 1.35, 6.5
TURNS = np.radians([0, 20, -20, 40, -40, 60, -60, 90, -90, 120, -120, 150, -150, 180])
GAPS = np.array([0.45, 1.1, 1.7, 2.5, 3.4, 4.4, 5.6])
# What each flaw counts for, as a distance from the point.
TURN_COST, WRAP_COST, LEADER_COST, COVER_COST, CROSSING_COST, CONFUSION_COST = 0.7, 0.7, 0.5, 0.8, 2.5, 4
MISSING_COST, FAIR_COST = 30, 5
NEAR = 0.4  # a label so near to another point seems to be that point's
POINT_GAPS = GAPS[:5]  # a point is harder to find again than an arrow, so its label stays nearer
CELL = 0.25  # of the grid on which points are counted


@dataclass(frozen=True, eq=False)
class Place:
    """The label lies on these `sides` of its `anchor`: -1, 0 or 1 across and up. If it `is_far`, it needs a leader."""

    lines: list[str]
    anchor: Floats
    sides: tuple[int, int]
    is_far: bool
    cost: float


@dataclass(frozen=True, eq=False)
class _Options:
    """Every place that one label could take if it were alone. Each array has a row for each place."""

    forms: list[list[str]]
    form: Positions
    boxes: Floats
    leaders: Floats
    sides: Floats
    far: np.ndarray
    costs: Floats


class Room:
    """A plot of some `size`, in which labels avoid the `points` if they can, and never touch the `shafts` of arrows."""

    def __init__(self, size: Floats, origin: Floats, points: Floats, shafts: Floats, measure: Measure) -> None:
        self.size, self.origin, self.shafts, self.measure = size, origin, shafts, measure
        self.boxes, self.leaders = np.empty((0, 4)), np.empty((0, 4))
        edges = [np.arange(0, length + 2 * CELL, CELL) for length in size]
        counts = np.histogram2d(points[:, 0], points[:, 1], edges)[0]
        self.points_below = np.pad(counts.cumsum(axis=0).cumsum(axis=1), (1, 0))

    def name_points(self, spots: Floats, texts: list[str]) -> list[Place | None]:
        """First come, first served. A label never hides another point that is to be named."""
        return [self._take(self._options(spots, index, text, POINT_GAPS, np.inf)) for index, text in enumerate(texts)]

    def name_arrows(self, tips: Floats, texts: list[str]) -> list[Place | None]:
        """The labels of a bundle get in each other's way, so a few orders are tried until one leaves none far off."""
        options = [self._options(tips, index, text, GAPS, CONFUSION_COST) for index, text in enumerate(texts)]
        crowding = np.exp(-np.linalg.norm(tips - tips[:, None], axis=2) / GAPS[2]).sum(axis=1)
        lengths = np.linalg.norm(tips - self.origin, axis=1)
        before, trials = (self.boxes, self.leaders), []
        for priority in (crowding, np.array([self.measure(text) for text in texts]), -lengths, lengths):
            self.boxes, self.leaders = before
            places = {index: self._take(options[index]) for index in np.argsort(-priority).tolist()}
            costs = [place.cost if place else MISSING_COST for place in places.values()]
            trials.append((sum(costs), places, self.boxes, self.leaders))
            if max(costs) < FAIR_COST:
                break
        _, places, self.boxes, self.leaders = min(trials, key=lambda trial: trial[0])
        return [places[index] for index in range(len(tips))]

    def _options(self, spots: Floats, index: int, text: str, reaches: Floats, confusion_cost: float) -> _Options:
        spot, rivals, ways = spots[index], np.delete(spots, index, axis=0), forms(text, self.measure)
        widths = [max(map(self.measure, lines)) + 0.3 for lines in ways]
        heights = [LINE_HEIGHT + LINE_SPACING * (len(lines) - 1) for lines in ways]
        halves = np.column_stack([widths, heights]) / 2
        form, reach, turn = np.indices((len(ways), len(reaches), len(TURNS))).reshape(3, -1)
        across, up = spot - self.origin
        angles = np.arctan2(up, across) + TURNS[turn]
        directions = np.column_stack([np.cos(angles), np.sin(angles)])
        sides = np.where(np.abs(directions) > [0.4, 0.55], np.sign(directions), 0)
        anchors = spot + directions * reaches[reach, None]
        centres = anchors + sides * halves[form]
        boxes = np.hstack([centres - halves[form], centres + halves[form]])
        leaders, far = np.hstack([spot + directions * GAPS[0], anchors]), reach > 0

        costs = reaches[reach] + TURN_COST * np.abs(TURNS[turn]) + WRAP_COST * form
        costs += COVER_COST * np.sqrt(self._covered(boxes + np.array([-1, -1, 1, 1]) * CELL))
        costs += far * (LEADER_COST + CROSSING_COST * _cross(leaders, self.shafts).sum(axis=1))
        costs[_overlap(boxes, np.hstack([rivals - NEAR, rivals + NEAR])).any(axis=1)] += confusion_cost
        fits = (boxes.min(axis=1) >= 0.1) & (boxes[:, 2:] <= self.size - 0.1).all(axis=1) & np.isfinite(costs)
        fits &= ~_pierce(self.shafts, boxes).any(axis=0)
        return _Options(ways, form[fits], boxes[fits], leaders[fits], sides[fits], far[fits], costs[fits])

    def _take(self, options: _Options) -> Place | None:
        """The best of the places that no earlier label or leader has taken."""
        taken = _overlap(options.boxes, self.boxes).any(axis=1)
        taken |= options.far & _pierce(options.leaders, self.boxes).any(axis=1)
        costs = options.costs
        if len(self.leaders):
            taken |= _pierce(self.leaders, options.boxes).any(axis=0)
            costs = costs + CROSSING_COST * _cross(options.leaders, self.leaders).sum(axis=1)
        if taken.all():
            return None
        best = np.where(taken, np.inf, costs).argmin()
        self.boxes = np.vstack([self.boxes, options.boxes[best]])
        if options.far[best]:
            self.leaders = np.vstack([self.leaders, options.leaders[best]])
        across, up = options.sides[best].astype(int).tolist()
        lines = options.forms[options.form[best]]
        return Place(lines, options.leaders[best, 2:], (across, up), bool(options.far[best]), costs[best])

    def _covered(self, boxes: Floats) -> Floats:
        """How many points lie under each box, from a summed-area table."""
        below = self.points_below
        left, bottom, right, top = np.clip(np.rint(boxes / CELL), 0, np.tile(below.shape, 2) - 1).astype(int).T
        return np.asarray(below[right, top] - below[left, top] - below[right, bottom] + below[left, bottom])


def forms(text: str, measure: Measure) -> list[list[str]]:
    """The text in one line and, if it is long, in two."""
    width = measure(text)
    tries = (wrapped(text, share * width, measure) for share in (0.58, 0.72, 0.86) if width > LONGEST_LINE)
    return [[text], *[lines for lines in tries if len(lines) == 2][:1]]


def _overlap(boxes: Floats, others: Floats) -> np.ndarray:
    left, bottom, right, top = boxes.T[:, :, None]
    return np.asarray((left < others[:, 2]) & (bottom < others[:, 3]) & (right > others[:, 0]) & (top > others[:, 1]))


def _pierce(segments: Floats, boxes: Floats) -> np.ndarray:
    """For each segment and box, whether they meet: their bounds overlap and the box lies on both sides of the line."""
    starts, ends = segments[:, :2], segments[:, 2:]
    bounds = np.hstack([np.minimum(starts, ends), np.maximum(starts, ends)])
    normals = (ends - starts)[:, ::-1] * [1, -1]
    centres, halves = (boxes[:, :2] + boxes[:, 2:]) / 2, (boxes[:, 2:] - boxes[:, :2]) / 2
    offsets = normals @ centres.T - (normals * starts).sum(axis=1, keepdims=True)
    return np.asarray(_overlap(bounds, boxes) & (np.abs(offsets) < np.abs(normals) @ halves.T))


def _cross(segments: Floats, others: Floats) -> np.ndarray:
    return np.asarray(_straddle(segments, others) & _straddle(others, segments).T)


def _straddle(segments: Floats, others: Floats) -> np.ndarray:
    """For each pair, whether the other's ends lie on both sides of the segment's line."""
    normals = (segments[:, 2:] - segments[:, :2])[:, ::-1] * [1, -1]
    levels = (normals * segments[:, :2]).sum(axis=1, keepdims=True)
    return np.asarray((normals @ others[:, :2].T - levels) * (normals @ others[:, 2:].T - levels) < 0)
