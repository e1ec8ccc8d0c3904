"""SPSS and Parquet files to grids. Both name their columns, and the names count as line 1."""

from dataclasses import replace
from io import BytesIO

import numpy as np
import polars as pl

from pca_core.inputs import MAX_CELLS, Reading, check_size
from pca_core.reading.encoding import as_utf8, detect_encoding
from pca_core.reading.grid import Sheet, check_room, from_cells, listed, listed_columns
from pca_core.reading.options import Options

LONGEST_LABEL = 40
_INDEX = "__index_level_"  # pandas writes its index last; it labels the rows


def load_parquet(content: bytes, options: Options) -> Sheet:
    scan = pl.scan_parquet(BytesIO(content))
    schema = scan.collect_schema()
    flat = {place: dtype for place, dtype in enumerate(schema.dtypes()) if not dtype.is_nested() and dtype != pl.Binary}
    span = _data_rows(scan.select(pl.len()).collect().item(), [dtype.is_numeric() for dtype in flat.values()], options)
    frame = scan.select(pl.nth(list(flat))).slice(span.start, len(span)).collect()
    columns = sorted(frame.get_columns(), key=lambda column: not column.name.startswith(_INDEX))
    names = ["" if column.name.startswith(_INDEX) else column.name for column in columns]
    return _as_sheet(columns, names, span, Reading("parquet", decimal=options.decimal, header=1))


def load_spss(content: bytes, options: Options) -> Sheet:
    import pyreadstat

    # Old files misstate their encoding. Latin-1 passes every byte through, to be decoded like any other text.
    _, about = pyreadstat.read_sav(BytesIO(content), metadataonly=True, encoding="latin1", output_format="dict")
    is_numeric = [kind != "string" for kind in about.readstat_variable_types.values()]
    whole, most = replace(options, rows=None), MAX_CELLS // max(sum(is_numeric), 1) + 1
    _data_rows(about.number_rows or 0, is_numeric, whole)
    frame, about = pyreadstat.read_sav(BytesIO(content), encoding="latin1", output_format="polars", row_limit=most)
    _data_rows(len(frame), is_numeric, whole)  # a file need not state how many rows it has
    span = _data_rows(len(frame), is_numeric, options)
    columns = [
        _with_value_labels(column, about.variable_value_labels.get(column.name, {}))
        for column in frame[span.start : span.stop].get_columns()
    ]
    texts = {*about.column_names, *filter(None, about.column_labels)}
    texts.update(*(column.drop_nulls().unique() for column in columns if column.dtype == pl.String))
    encoding = options.encoding or detect_encoding("\n".join(sorted(texts)).encode("latin1"))
    as_utf8(b"", encoding)  # refuses an unknown encoding
    # SPSS cuts text at a count of bytes, which may fall inside a character.
    decoded = {text: text.encode("latin1").decode(encoding, "ignore") for text in texts}
    columns = [column.replace(decoded) if column.dtype == pl.String else column for column in columns]
    labels = [decoded.get(label or "", "") for label in about.column_labels]
    names = [
        label if 0 < len(label) <= LONGEST_LABEL else decoded[name]
        for name, label in zip(about.column_names, labels, strict=True)
    ]
    return _as_sheet(columns, names, span, Reading("sav", encoding=encoding, decimal=options.decimal, header=1))


def _with_value_labels(column: pl.Series, labels: dict[float | int, str]) -> pl.Series:
    """Two or three labelled codes are categories. More are taken for a rating scale, and stay numbers."""
    if column.dtype.is_numeric() and 0 < len(labels) <= 3 and set(column.drop_nulls().unique()) <= labels.keys():
        return column.replace_strict(labels, default=None, return_dtype=pl.String)
    return column


def _data_rows(height: int, is_numeric: list[bool], options: Options) -> range:
    """The wanted rows, unless they are past the limits."""
    lines = options.span(height + 1)
    span = range(max(lines.start - 1, 0), lines.stop - 1)
    rows, variables = (sum(is_numeric), len(span)) if options.transpose else (len(span), sum(is_numeric))
    check_size(rows, variables)
    check_room(len(span), len(is_numeric))
    return span


def _as_sheet(columns: list[pl.Series], names: list[str], span: range, reading: Reading) -> Sheet:
    numbers = np.full((len(span) + 1, len(columns)), np.nan, order="F")
    texts = {}
    for place, column in enumerate(columns):
        is_long_code = column.dtype.is_integer() and (column.cast(pl.Float64).abs() > 2**53).any()
        if column.dtype.is_numeric() and not is_long_code:
            numbers[1:, place] = column.cast(pl.Float64).to_numpy()
        else:
            texts[place] = column.dt.to_string() if column.dtype.is_temporal() else column.cast(pl.String)
    header = listed([0] * len(names), range(len(names)), pl.Series(names, dtype=pl.String))
    body = listed_columns(list(texts.values()), list(texts)).with_columns(pl.col("row") + 1)
    return from_cells(numbers, pl.concat([header, body]), [1, *(row + 2 for row in span)], reading)
