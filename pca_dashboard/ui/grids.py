"""A table made ready for Streamlit's grid."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
import streamlit as st

from pca_dashboard.blocks import Table, formatted
from pca_dashboard.figures.names import text_width, told_apart
from pca_dashboard.ui.internals import as_arrow

ROW_PIXELS, MOST_VISIBLE_ROWS = 32, 15
MOST_ITEMS = 40  # a table of sorted loadings is read as a whole
LETTER_PIXELS, PADDING_PIXELS = 6.6, 22
LONGEST_NAME, MEASURED_ROWS, MEASURED_COLUMNS = 36, 100, 20
UNDER = " · "

Result = TypeVar("Result")


def _once_a_table(work: Callable[[Table, float], Result]) -> Callable[[Table, float], Result]:
    """A class draws the same table again and again. The result goes when its table does."""
    results = WeakKeyDictionary[Table, dict[float, Result]]()

    def kept(table: Table, zoom: float) -> Result:
        by_zoom = results.setdefault(table, {})
        if zoom not in by_zoom:
            by_zoom[zoom] = work(table, zoom)
        return by_zoom[zoom]

    return kept


@_once_a_table
def grid(table: Table, zoom: float) -> dict[str, Any]:
    """The arguments of `st.dataframe`.

    Widths are set here. The browser would measure ten rows, once, and then cut signs and digits off longer numbers.
    """
    frame = table.frame.copy(deep=False)
    if frame.index.dtype.kind == "O":  # this column is pinned, so long names would cover the numbers
        frame.index = pd.Index(told_apart(frame.index, LONGEST_NAME), name=frame.index.name)
    columns: dict[str | int, Any] = {
        "_index": st.column_config.Column(
            width=_pixels(zoom, frame.index, "d" if frame.index.dtype.kind == "i" else None)
        )
    }
    for name, values in _columns(table.frame):
        if (spec := table.format_of(name)) is None:
            columns[name] = st.column_config.Column(width=_pixels(zoom, values))
            continue
        printf = f"%{spec[:-1]}f%%" if spec.endswith("%") else f"%{spec}"
        columns[name] = st.column_config.NumberColumn(
            width=_pixels(zoom, values, spec), format=printf, alignment="right"
        )
        if spec[-1] in "f%" and values.dtype.kind == "f":  # the browser would write a tiny negative as -0.000
            shown = values.to_numpy() * (100 if spec[-1] == "%" else 1)
            frame[name] = np.where((shown < 0) & (shown > -0.5 / 10 ** int(spec[-2])), 0, shown)
    data = frame.rename_axis(None) if frame.index.name in frame.columns else frame
    if _is_grouped(frame):
        data = data.set_axis(pd.MultiIndex.from_tuples(name.rsplit(UNDER, 1) for name in frame), axis=1)
        columns = {place or "_index": column for place, column in enumerate(columns.values())}
    if table.bold is not None:
        weights = np.where(table.bold, "font-weight: bold", "")
        data = data.style.apply(lambda _: weights, axis=None)
    else:
        data = as_arrow(data)
    return {
        "data": data,
        "column_config": columns,
        "row_height": ROW_PIXELS,
        "height": ROW_PIXELS * min(len(frame), MOST_VISIBLE_ROWS if table.bold is None else MOST_ITEMS)
        + 38
        + 35 * _is_grouped(frame),
    }


@_once_a_table
def grid_width(table: Table, zoom: float) -> int:
    """A table's width in pixels, with its scroll bar. Only the first columns of a wide table are measured."""
    columns = _columns(table.frame.iloc[:, :MEASURED_COLUMNS])
    widths = (_pixels(zoom, values, table.format_of(name)) for name, values in columns)
    return _pixels(zoom, table.frame.index) + sum(widths) + PADDING_PIXELS


def _is_grouped(frame: pd.DataFrame) -> bool:
    """Headings such as "Covariance · PC1" take two rows, and half the width."""
    return frame.shape[1] > 1 and all(UNDER in str(name) for name in frame.columns)


def _columns(frame: pd.DataFrame) -> Iterator[tuple[str, pd.Series]]:
    """Each column's name, and its values under the heading that stands right above them."""
    is_grouped = _is_grouped(frame)
    for name, values in frame.items():
        yield name, values.rename(name.rpartition(UNDER)[2]) if is_grouped else values


def _pixels(zoom: float, values: pd.Series | pd.Index, spec: str | None = None) -> int:
    cells = values.array[:MEASURED_ROWS].tolist() + ([values.min(), values.max()] if spec else [])
    texts = [str(values.name or ""), *(formatted(cell, spec) for cell in cells)]
    letters = max(1.15 * text_width(text) - 0.15 * len(text) for text in texts)  # Chinese is over two letters wide
    return round(zoom * (LETTER_PIXELS * min(letters, LONGEST_NAME) + PADDING_PIXELS))
