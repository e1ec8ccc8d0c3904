"""Marks as a Matplotlib figure of an exact width, and as a PDF, SVG, PNG or TIFF file.

Importing Matplotlib takes half a second, so import this module where it is used.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from io import BytesIO
from threading import RLock
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colorizer import ColorizingArtist
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Bbox
from PIL import Image

from pca_core.errors import InputError, NotApplicable
from pca_dashboard.figures import fonts, layout
from pca_dashboard.figures.artists import FAINT, INK, Panel
from pca_dashboard.figures.greyscale import in_greys
from pca_dashboard.figures.layout import Frame
from pca_dashboard.figures.names import Measure, wrapped
from pca_dashboard.marks import Arrows, Chart, Drawing, Labels, Mark, Points, PrintStyle, Ramp, Titles

WIDTHS_MM, FONT_SIZES, DPIS = (40, 400), (5, 24), (72, 1200)
LEAST_WIDTH = 16  # in font sizes
MOST_PIXELS = 80_000_000
POINTS_PER_MM = 72 / 25.4
PAD = 0.3  # around the figure, in font sizes
MOST_FITS = 5

# Matplotlib's settings and its open fonts belong to the whole process, so one thread draws at a time.
_drawing = RLock()


@dataclass(frozen=True)
class Print:
    """A file's bytes, the figure's height, and the number of labels for which there was no room."""

    data: bytes
    height_mm: float
    unnamed: int


def printed(drawing: Drawing, kind: str, style: PrintStyle = PrintStyle(), titles: Titles = Titles()) -> Print:
    """The figure as a "pdf", "svg", "png" or "tiff" file. The same figure always gives the same bytes."""
    with _sheet(drawing, style, titles) as sheet:
        figure, file = sheet.figure, BytesIO()
        if kind in ("pdf", "svg"):
            figure.savefig(file, format=kind, metadata={"CreationDate" if kind == "pdf" else "Date": None})
        else:
            _raster(figure, style).save(file, kind, dpi=(style.dpi, style.dpi), compression="tiff_lzw")
    return Print(file.getvalue(), 25.4 * figure.get_figheight(), sheet.unnamed)


def matplotlib_figure(
    drawing: Drawing, style: PrintStyle = PrintStyle(), titles: Titles = Titles()
) -> tuple[Figure, int]:
    """The figure, and the number of labels for which there was no room."""
    with _sheet(drawing, style, titles) as sheet:
        sheet.figure.set_dpi(150)
        return sheet.figure, sheet.unnamed


def _raster(figure: Figure, style: PrintStyle) -> Image.Image:
    """The figure as pixels, with no transparency, which journals refuse."""
    check_pixels(style, 25.4 * figure.get_figheight())
    figure.set_dpi(style.dpi)
    canvas = FigureCanvasAgg(figure)
    canvas.draw()  # type: ignore[no-untyped-call]
    pixels = np.asarray(canvas.buffer_rgba())  # type: ignore[no-untyped-call]
    return Image.fromarray(pixels).convert("L" if style.greyscale else "RGB")


@contextmanager
def _sheet(drawing: Drawing, style: PrintStyle, titles: Titles) -> Iterator["_Sheet"]:
    if drawing.panels[0].z:
        raise NotApplicable("A 3-D view is for the screen only. Choose two components to print.", code="figure_in_3d")
    check_style(style)
    charts = [
        _retitled(chart, titles if len(drawing.panels) == 1 else Titles(legend=titles.legend))
        for chart in drawing.panels
    ]
    charts = [in_greys(chart) if style.greyscale else chart for chart in charts]
    with _drawing:
        families = fonts.families(style.font, titles.heading + "".join(map(_words, charts)))
        with matplotlib.style.context(["default", _settings(families, style.font_size)]):
            yield _Sheet(charts, style, titles.heading, _measure(families))


def check_style(style: PrintStyle) -> None:
    limits = ((style.width_mm, WIDTHS_MM), (style.font_size, FONT_SIZES), (style.dpi, DPIS))
    if not all(low <= value <= high for value, (low, high) in limits):
        raise InputError(
            "A figure is {widths} mm wide, with a font of {sizes} pt, at {dpis} dpi.",
            code="print_style_out_of_range",
            widths="{}–{}".format(*WIDTHS_MM),
            sizes="{}–{}".format(*FONT_SIZES),
            dpis="{}–{}".format(*DPIS),
        )
    if style.width_mm * POINTS_PER_MM < LEAST_WIDTH * style.font_size:
        raise InputError(
            "A font of {size:g} pt leaves no room in a figure of {width:g} mm. Widen the figure or shrink the font.",
            code="font_too_large",
            size=style.font_size,
            width=style.width_mm,
        )


def check_pixels(style: PrintStyle, height_mm: float) -> None:
    if style.width_mm * height_mm * (style.dpi / 25.4) ** 2 > MOST_PIXELS:
        raise InputError(
            "At {dpi} dpi this figure has over {most:,} pixels. Lower the dpi, or save it as PDF or SVG.",
            code="figure_too_large",
            dpi=style.dpi,
            most=MOST_PIXELS,
        )


def _retitled(chart: Chart, titles: Titles) -> Chart:
    return replace(
        chart,
        x=chart.x if titles.x is None else replace(chart.x, title=titles.x),
        y=chart.y if titles.y is None else replace(chart.y, title=titles.y),
        legend_title=chart.legend_title if titles.legend is None else titles.legend,
    )


def _heading(mark: Mark) -> str:
    return mark.heading if isinstance(mark, Points) else ""


def _words(chart: Chart) -> str:
    words = [chart.x.title, chart.y.title, chart.legend_title, *chart.x.names, *chart.y.names]
    words += [_heading(mark) + text for mark, text in layout.legend(chart).items()]
    for mark in chart.marks:
        match mark:
            case Arrows() | Labels():
                words += mark.names
            case Points(colour=Ramp(title=title)):
                words.append(title)
    return "".join(map(str, words))


def _settings(families: list[str], size: float) -> dict[str, Any]:
    stroke = 0.6 * size / 8
    ticks = {"major.width": stroke, "major.size": 0.32 * size, "major.pad": 0.25 * size, "color": INK}
    return {
        "font.family": families,
        "font.size": size,
        "text.color": INK,
        "text.parse_math": False,  # users' $ and \ are text
        "text.hinting": "no_hinting",  # so that a text is equally wide at every dpi
        "svg.hashsalt": "pca",
        "axes.linewidth": stroke,
        "axes.edgecolor": INK,
        "axes.labelpad": 0.4 * size,
        "axes.axisbelow": True,
        "axes.formatter.useoffset": False,
        "legend.loc": "upper left",
        "legend.frameon": False,
        "legend.borderpad": 0,
        "legend.borderaxespad": 0,
        "legend.handletextpad": 0.4,
        "legend.columnspacing": 1.1,
        "legend.labelspacing": 0.3,
        "grid.color": FAINT,
        "grid.linewidth": 0.6 * stroke,
        **{f"{axis}tick.{name}": value for axis in "xy" for name, value in ticks.items()},
    }


def _measure(families: list[str]) -> Measure:
    font = FontProperties(family=families, size=1)
    return cache(lambda text: text_to_path.get_text_width_height_descent(text, font, ismath=False)[0])


class _TextKeeping(Figure):
    """A figure whose text stays text in a vector file, whoever saves it."""

    def savefig(self, *args: Any, **kwargs: Any) -> None:
        # Matplotlib embeds any font as if it were TrueType, which strict readers reject, except as type 3.
        families = {family for text in self.findobj(Text) for family in text.get_fontfamily()}
        font_type = 42 if all(map(fonts.is_truetype, families)) else 3
        with _drawing, matplotlib.rc_context({"pdf.fonttype": font_type, "svg.fonttype": "none"}):
            super().savefig(*args, **kwargs)

    def _repr_png_(self) -> bytes:
        """A notebook shows Matplotlib's figures only once pyplot has been used."""
        picture = BytesIO()
        self.savefig(picture, format="png", dpi=110)
        return picture.getvalue()


class _Sheet:
    """A finished figure. At 72 dpi Matplotlib measures in points; all other lengths are in font sizes."""

    def __init__(self, charts: list[Chart], style: PrintStyle, heading: str, measure: Measure) -> None:
        self.em, self.measure = style.font_size, measure
        self.width = style.width_mm * POINTS_PER_MM / self.em
        self.figure = _TextKeeping((style.width_mm / 25.4,) * 2, dpi=72)
        FigureCanvasAgg(self.figure)
        self.panels = [Panel(self.figure.add_axes((0, 0, 1, 1)), chart, style, self.width, measure) for chart in charts]
        self.bar = self._colour_bar()
        entries, sections = layout.legend(charts[0]), defaultdict[str, dict[Mark, str]](dict)
        for mark, text in entries.items():
            sections[_heading(mark) or charts[0].legend_title][mark] = text
        # A wide figure has room beside a plot with equal units.
        self.legends_beside = len(charts) == 1 and charts[0].equal_units and self.width > 48 and 0 < len(entries) <= 24
        self.legends = [self._legend(*section) for section in sections.items()]
        lines = wrapped(heading, (self.width - 2 * PAD) / 1.25, measure)
        self.heading = self.figure.text(0.5, 1, "\n".join(lines), size=1.15 * self.em, ha="center", va="top")
        frames = self._arrange()
        self.unnamed = sum(panel.draw(frame) for panel, frame in zip(self.panels, frames, strict=True))

    def _colour_bar(self) -> Any:
        if not self.panels[0].colour_bar:
            return None
        scale, title = self.panels[0].colour_bar
        bar = self.figure.colorbar(ColorizingArtist(scale), cax=self.figure.add_axes((0, 0, 0.01, 0.5)))
        bar.set_label("\n".join(wrapped(title, 14, self.measure)))
        bar.outline.set_visible(False)
        bar.ax.locator_params(axis="y", nbins=4, steps=[1, 2, 5, 10])
        return bar.ax

    def _legend(self, title: str, entries: dict[Mark, str]) -> Legend:
        """Draw the legend above the plot in as few rows as fit. A legend of one row has its title in that row."""
        panel = self.panels[0]
        room = 0.25 * self.width if self.legends_beside else self.width - 4
        texts = ["\n".join(wrapped(text, room, self.measure)) for text in entries.values()]
        keys = [panel.key(mark) for mark in entries]
        title = "\n".join(wrapped(title, room, self.measure))
        key_length = 0.9 if all(isinstance(mark, Points) for mark in entries) else 1.6
        in_one_row = sum(map(self.measure, [title, *texts])) + (key_length + 1.5) * len(texts) < room
        if title and in_one_row and not self.legends_beside:
            keys, texts, title = [Line2D([], [], linestyle=""), *keys], [title, *texts], ""
        for columns in range(1 if self.legends_beside else min(len(texts), 13), 0, -1):
            legend = self.figure.legend(
                keys, texts, ncols=columns, title=title, alignment="left", handlelength=key_length
            )
            if columns == 1 or self._size(legend)[0] <= self.width - 2 * PAD:
                break
            legend.remove()
        return legend

    def _size(self, artist: Any) -> np.ndarray:
        return np.zeros(2) if artist is None else np.asarray(artist.get_tightbbox().size / self.em)

    def _arrange(self) -> list[Frame]:
        """Size the plots to what their ticks and titles leave, and place everything."""
        count, gap = len(self.panels), 0.9 if self.legends_beside else 0.35
        legends = [self._size(legend) for legend in self.legends]
        legends_height = sum(height + gap for _, height in legends)
        bar_width = 0.8 + self._size(self.bar)[0] if self.bar else 0
        legend_width = 1 + max(width for width, _ in legends) if self.legends_beside else 0
        room = self.width - 2 * PAD - bar_width - legend_width
        columns = layout.grid_columns(count, room + 2)
        rows = int(np.ceil(count / columns))
        frames, before, after = self._fit_with_margins(room / columns)

        size = frames[0].size
        cell = before + size + after
        heading = self._size(self.heading)[1] + 0.5 if self.heading.get_text() else 0
        above = 0 if self.legends_beside else legends_height
        plots_height = max(rows * cell[1], legends_height if self.legends_beside else 0)
        page = np.array([self.width, 2 * PAD + heading + above + plots_height])
        self.figure.set_figheight(page[1] * self.em / 72)
        left, top = PAD + (room - columns * cell[0]) / 2, page[1] - PAD - heading - above
        for index, panel in enumerate(self.panels):
            corner = np.array([left + index % columns * cell[0], top - (1 + index // columns) * cell[1]]) + before
            panel.axes.set_position(Bbox(np.array([corner, corner + size]) / page))
        right, plot_top = left + columns * cell[0], top - after[1]
        self.heading.set_y(1 - PAD / page[1])
        if self.bar:
            corners = np.array([[right + 0.5, plot_top - min(size[1], 14)], [right + 1.2, plot_top]])
            self.bar.set_position(Bbox(corners / page))
        level = plot_top if self.legends_beside else top + above
        for legend, (width, height) in zip(self.legends, legends, strict=True):
            centred = np.clip((left + before[0] + right - width) / 2, PAD, self.width - PAD - width)
            start = right + bar_width + 1 if self.legends_beside else centred
            legend.set_bbox_to_anchor((start / page[0], level / page[1]))
            level -= height + gap
        return frames

    def _fit_with_margins(self, width: float) -> tuple[list[Frame], np.ndarray, np.ndarray]:
        """Ticks depend on the size of a plot, and can swap back and forth with it, so the margins only ever grow."""
        self._fit(width - 3)
        before, after = self._margins()
        for _ in range(MOST_FITS):
            frames = self._fit(width - before[0] - after[0])
            growth = np.maximum(np.array(self._margins()) - [before, after], 0)
            before, after = before + growth[0], after + growth[1]
            if growth[:, 0].sum() < PAD / 4:
                break
        return frames, before, after

    def _fit(self, width: float) -> list[Frame]:
        width, is_grid = max(width, 3), len(self.panels) > 1
        tallest = 0.95 * width if is_grid else min(1.1 * width, 0.4 * self.width + 16)
        frames = []
        for panel in self.panels:
            is_plain = not (panel.chart.equal_units or is_grid)
            frame = layout.framed(
                panel.chart, width, 0.66 * tallest if is_plain else tallest, self.measure, fill=is_grid
            )
            panel.axes.set_position(Bbox.from_bounds(0, 0, *frame.size / self.width))
            panel.set_axes(frame)
            frames.append(frame)
        return frames

    def _margins(self) -> tuple[np.ndarray, np.ndarray]:
        """How far ticks and titles reach to the left of and below any plot, and to the right of and above it."""
        boxes = np.array([(panel.axes.get_tightbbox(), panel.axes.bbox) for panel in self.panels])
        reaches = (boxes[:, 0] - boxes[:, 1]) / self.em
        between = 0.6 * (len(self.panels) > 1)
        return -reaches[:, 0].min(axis=0), np.maximum(reaches[:, 1].max(axis=0), 0.3) + between
