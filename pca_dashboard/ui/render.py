"""Blocks on the screen. Text goes through `st.html`, escaped, because most other elements would read it as Markdown."""

from functools import partial
from html import escape
from itertools import count
from typing import Any, Literal
from weakref import WeakKeyDictionary

import plotly.graph_objects as go
import streamlit as st

from pca_dashboard.export.delimited import csv_bytes, file_stem
from pca_dashboard.report.blocks import Block, Facts, Figure, Lines, SideBySide, Table, Text
from pca_dashboard.report.markup import markup
from pca_dashboard.wording import Translator

MOST_ROWS, MOST_COLUMNS = 5000, 100
ROW_PIXELS, MOST_VISIBLE_ROWS = 32, 15


class _Finished(go.Figure):  # type: ignore[misc]
    """Streamlit validates and copies a figure on every run. This one is converted once and then handed over as is."""

    def __init__(self, spec: dict[str, Any]) -> None:
        super().__init__(spec, _validate=False)
        self._spec = super().to_dict()

    def to_dict(self) -> Any:
        return self._spec


_finished: WeakKeyDictionary[Figure, _Finished] = WeakKeyDictionary()


class Screen:
    """`names` begin the name of each download."""

    def __init__(self, t: Translator, names: tuple[str, ...], image_format: Literal["png", "svg"]) -> None:
        self.t, self.names, self.image_format, self.numbers = t, names, image_format, count()

    def draw(self, *blocks: Block) -> None:
        for block in blocks:
            match block:
                case Text() | Facts() | Lines():
                    st.html(markup(block))
                case Table():
                    self.table(block)
                case Figure():
                    self.figure(block)
                case SideBySide():
                    for column, inner in zip(st.columns(2, gap="medium"), (block.left, block.right), strict=True):
                        with column:
                            self.draw(inner)

    def selectable(self, figure: Figure) -> tuple[int, ...]:
        """Draw it, and give the `customdata` of the points that the visitor has selected."""
        points = self.figure(figure, on_select="rerun").selection.points
        return tuple(sorted({point["customdata"] for point in points if isinstance(point.get("customdata"), int)}))

    def figure(self, figure: Figure, **options: Any) -> Any:
        if figure not in _finished:
            _finished[figure] = _Finished(figure.spec)
        config = {
            "displaylogo": False,
            "showSendToCloud": False,
            "toImageButtonOptions": {
                "format": self.image_format,
                "scale": 4 if self.image_format == "png" else 1,
                "filename": file_stem(*self.names, figure.title),
            },
        }
        st.html(f'<h2 class="block-title">{escape(figure.title)}</h2>')
        key = f"figure {next(self.numbers)}"
        drawn = st.plotly_chart(_finished[figure], key=key, config=config, alt=figure.title, **options)
        self._note(figure.note)
        return drawn

    def table(self, table: Table) -> None:
        t = self.t
        with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
            st.html(f'<h2 class="block-title">{escape(table.title)}</h2>')
            st.download_button(
                "CSV",
                partial(csv_bytes, table),
                file_stem(*self.names, table.title) + ".csv",
                "text/csv",
                key=f"table {next(self.numbers)}",
                on_click="ignore",
                type="tertiary",
                icon=":material/download:",
            )
        frame = table.frame.iloc[:MOST_ROWS, :MOST_COLUMNS]
        specs = {name: spec for name in frame.columns if (spec := table.format_of(name))}
        if percents := [name for name, spec in specs.items() if spec.endswith("%")]:
            frame[percents] *= 100
        st.dataframe(
            frame.rename_axis(None) if frame.index.name in frame.columns else frame,
            column_config={name: st.column_config.NumberColumn(format=_printf(spec)) for name, spec in specs.items()},
            row_height=ROW_PIXELS,
            height=ROW_PIXELS * min(len(frame), MOST_VISIBLE_ROWS) + 38,
            placeholder="",
            alt=table.title,
        )
        cut = ""
        if frame.shape != table.frame.shape:
            cut = t(
                "The first {rows:,} rows and {columns:,} columns are shown; the CSV file has all.",
                rows=len(frame),
                columns=frame.shape[1],
            )
        self._note(t.sentences(table.note, cut))

    def _note(self, note: str) -> None:
        if note:
            st.html(markup(Text(note, "remark")))


def _printf(spec: str) -> str:
    return f"%{spec[:-1]}f%%" if spec.endswith("%") else f"%{spec}"
