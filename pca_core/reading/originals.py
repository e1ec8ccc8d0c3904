"""A file's table as it was written, for handing back to its owner with results beside it."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from pca_core.inputs import Positions, distinct_names
from pca_core.reading import reshape
from pca_core.reading.meaning.totals import without_summaries
from pca_core.reading.options import Options
from pca_core.reading.parsing import numerals
from pca_core.reading.parsing.columns import Columns
from pca_core.reading.parsing.files import Source, open_sheets
from pca_core.reading.table import located


class Original(NamedTuple):
    """The `cells`, and the place among them of each row that `read_table` gives."""

    cells: pd.DataFrame
    places: Positions


def read_original(source: Source, options: Options) -> Original:
    """Totals and empty columns are still there, and "n.d.", "<0.5", "Agree" and 99 have not become anything else.

    The `options` name the sheet, if the file has sheets.
    """
    sheets = open_sheets(source)
    tables = {name: located(sheets[name](options, lambda _: None), options) for name in options.sheets or ("",)}
    parts = {name: table.columns for name, table in tables.items()}
    keeps_all = options.all_rows or options.rows is not None
    is_read = [
        np.isin(part.body.lines, without_summaries(part, keep=keeps_all)[0].body.lines) for part in parts.values()
    ]
    first = next(iter(tables.values()))
    columns = reshape.stacked(parts) if len(parts) > 1 else first.columns
    return Original(_cells(columns, first.reading.decimal or "."), np.flatnonzero(np.concatenate(is_read)))


def _cells(columns: Columns, decimal: str) -> pd.DataFrame:
    """A column of numbers with some words among them holds both, as objects."""
    body, numeric, cells = columns.body, set(columns.numeric), {}
    is_worded = numerals.classify(body.texts.fill_null("0"), decimal)[1] != numerals.NUMBER
    for place, heading in enumerate(columns.headings):
        if not heading and not body.kinds[:, place].any():
            continue
        if place not in numeric:
            cells[place] = pd.array(body.column(place).to_arrow(), "str")
        elif (is_word := is_worded[body.codes[:, place]]).any():
            words = body.column(place).to_numpy()
            cells[place] = np.where(is_word, words, body.numbers[:, place].astype(object))
        else:
            cells[place] = body.numbers[:, place]
    names = distinct_names(columns.names.get(place, columns.headings[place]) for place in cells)
    return pd.DataFrame(cells).set_axis(names, axis=1)
