"""Files of statistics programs to grids. They declare their columns' names, which count as line 1, and types."""

import json
import re
import warnings
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from io import BytesIO
from typing import Any

import numpy as np
import pandas as pd
import polars as pl

from pca_core.errors import Caution, InputError, Notice
from pca_core.inputs import MAX_CELLS, Reading, check_size
from pca_core.progress import Progress
from pca_core.reading.answers import is_refusal, is_scale
from pca_core.reading.options import Options
from pca_core.reading.parsing import numerals
from pca_core.reading.parsing.encoding import as_utf8, detect_encoding
from pca_core.reading.parsing.grid import Grid, Loader, Sheet, check_room

LONGEST_LABEL = 40


def loaders(content: bytes, format: str) -> dict[str, Loader]:
    if format == "R":
        return {name: partial(_load_frame, format, frame) for name, frame in _r_frames(content).items()}
    if format != "mat":
        return {"": partial(_load_parquet if format == "parquet" else partial(_load_labelled, format), content)}
    if content.startswith(b"MATLAB 7.3"):
        raise InputError("MATLAB files of version 7.3 cannot be read. Save it with the option -v7.", code="matlab_7_3")
    from scipy.io import whosmat

    return {
        name: partial(_load_array, content, name, shape)
        for name, shape, kind in whosmat(BytesIO(content))
        if len(shape) == 2 and kind.startswith(("double", "single", "int", "uint", "sparse"))
    }


def _load_array(content: bytes, name: str, shape: tuple[int, int], options: Options, progress: Progress) -> Sheet:
    from scipy.io import loadmat

    check_room(*shape)
    array = loadmat(BytesIO(content), variable_names=[name])[name]
    return _load_frame("mat", pd.DataFrame(array.toarray() if hasattr(array, "toarray") else array), options, progress)


def _r_frames(content: bytes) -> dict[str, pd.DataFrame]:
    """The data frames and matrices. The parser builds plain values, and runs no R code."""
    import rdata

    classes: Any = {**rdata.conversion.DEFAULT_CLASS_MAP, "Date": lambda days, _: pd.to_datetime(days, unit="D")}
    del classes["ts"]  # a time series is then read as its matrix
    with warnings.catch_warnings(action="ignore"):  # about the extension, and classes such as tibble
        parsed = rdata.parser.parse_data(content)
        convert = rdata.conversion.SimpleConverter(classes, default_encoding=parsed.extra.encoding or "utf-8").convert
        objects, entry = {}, parsed.object
        while entry.tag:  # a workspace is a chain of named objects, of which models and functions are passed over
            value, rest = entry.value
            if value.info.type.name in ("VEC", "REAL", "INT"):
                with suppress(Exception):
                    objects[convert(entry.tag)] = convert(value)
            entry = rest
        objects = objects or convert(parsed)
    frames = {}
    for name, value in (objects if isinstance(objects, dict) else {"": objects}).items():
        if getattr(value, "ndim", 0) == 2:
            frames[str(name)] = value.to_pandas() if hasattr(value, "to_pandas") else pd.DataFrame(value)
    return frames


def _load_frame(format: str, frame: pd.DataFrame, options: Options, progress: Progress) -> Sheet:
    has_index = frame.index.dtype.kind not in "iu"
    span = _data_rows(len(frame), [dtype.kind in "fiu" for dtype in frame.dtypes], options)
    frame = frame.iloc[span.start : span.stop]
    columns = [pl.Series(list(map(str, frame.index)))] * has_index
    for _, column in frame.items():
        if isinstance(column.dtype, pd.CategoricalDtype) and column.dtype.ordered:  # an ordered factor is a scale
            column = (column.cat.codes + 1).where(column.notna())
        columns.append(pl.Series(column.astype(float if column.dtype.kind in "fiu" else "str")))
    names = [""] * has_index + [name if isinstance(name, str) else "" for name in frame.columns]
    sheet = _as_sheet(columns, names, span, Reading(format, decimal=options.decimal), index=(0,) * has_index)
    for place, dtype in enumerate(frame.dtypes, has_index):
        if isinstance(dtype, pd.CategoricalDtype) and not dtype.ordered:  # its levels are names, even 4, 6 and 8
            sheet.grid.set_words(place, sheet.grid.column(place))
    return sheet


def _load_parquet(content: bytes, options: Options, progress: Progress) -> Sheet:
    scan = pl.scan_parquet(BytesIO(content))
    index = json.loads(pl.read_parquet_metadata(BytesIO(content)).get("pandas", "{}")).get("index_columns", [])
    flat = {
        name: dtype for name, dtype in scan.collect_schema().items() if not dtype.is_nested() and dtype != pl.Binary
    }
    span = _data_rows(scan.select(pl.len()).collect().item(), [dtype.is_numeric() for dtype in flat.values()], options)
    places = [place for place, name in enumerate(scan.collect_schema()) if name in flat]
    columns = scan.select(pl.nth(places)).slice(span.start, len(span)).collect().get_columns()
    columns.sort(key=lambda column: column.name not in index)
    names = ["" if column.name.startswith("__index_level_") else column.name for column in columns]
    places = [place for place, column in enumerate(columns) if column.name in index]
    return _as_sheet(columns, names, span, Reading("parquet", decimal=options.decimal), index=tuple(places))


def _load_labelled(format: str, content: bytes, options: Options, progress: Progress) -> Sheet:
    """SPSS and Stata. Old files misstate their encoding; Latin-1 passes every byte through, to be decoded here."""
    import pyreadstat

    read: Any = partial(pyreadstat.read_sav if format == "sav" else pyreadstat.read_dta, encoding="latin1")
    _, about = read(BytesIO(content), metadataonly=True, output_format="dict")
    is_numeric = [kind != "string" for kind in about.readstat_variable_types.values()]
    whole, most = replace(options, rows=None), MAX_CELLS // max(sum(is_numeric), 1) + 1
    _data_rows(about.number_rows or 0, is_numeric, whole)
    frame, about = read(BytesIO(content), output_format="polars", row_limit=most)
    _data_rows(len(frame), is_numeric, whole)  # a file need not state how many rows it has
    span = _data_rows(len(frame), is_numeric, options)
    columns = frame[span.start : span.stop].get_columns()
    texts = [*filter(None, about.column_labels), *about.column_names]
    texts += [text for labels in about.variable_value_labels.values() for text in labels.values()]
    texts += [text for column in columns if column.dtype == pl.String for text in column.drop_nulls().unique().sort()]
    sample = "\n".join(dict.fromkeys(texts)).encode("latin1")
    encoding, notices = (options.encoding, []) if options.encoding else detect_encoding(sample)
    as_utf8(b"", encoding)  # refuses an unknown encoding
    # SPSS cuts text at a count of bytes, which may fall inside a character.
    decoded = {text: text.encode("latin1").decode(encoding, "ignore") for text in texts}
    uses = Counter(tuple(labels.values()) for labels in about.variable_value_labels.values())
    unanswered: list[str] = []
    for place, column in enumerate(columns):
        labels, level = about.variable_value_labels.get(column.name, {}), about.variable_measure.get(column.name)
        if column.dtype == pl.String:
            columns[place] = column.replace(decoded)
        elif labels and column.dtype.is_numeric():
            words, codes = {code: decoded[text] for code, text in labels.items()}, set(column.drop_nulls().unique())
            if codes <= words.keys() and _are_categories(list(words.values()), level, uses[tuple(labels.values())]):
                columns[place] = column.replace_strict(words, default=None, return_dtype=pl.String)
            elif blanks := {code: words[code] for code in codes & words.keys() if is_refusal(words[code])}:
                columns[place] = column.replace(list(blanks), None)
                unanswered += blanks.values()
    if unanswered:
        said = sorted(set(unanswered))
        notices.append(Caution("Codes that are labelled {labels} count as missing.", code="no_answer", labels=said))
    labels = [decoded.get(label or "", "") for label in about.column_labels]
    names = [
        label if 0 < len(label) <= LONGEST_LABEL else decoded[name]
        for name, label in zip(about.column_names, labels, strict=True)
    ]
    forms = map(about.original_variable_types.get, about.column_names)
    periods = tuple(place for place, form in enumerate(forms) if re.match("%-?t[wmqhy]", form or ""))  # Stata's
    return _as_sheet(
        columns, names, span, Reading(format, encoding=encoding, decimal=options.decimal), notices, periods
    )


def _are_categories(labels: list[str], level: str | None, uses: int) -> bool:
    """The declared measurement level is often just a default, so rating labels or shared labels override it."""
    is_rating = is_scale(labels) or (uses >= 3 and len(labels) >= 3)
    return not (level == "ordinal" or is_rating or (level == "scale" and len(labels) > 3))


def _data_rows(height: int, is_numeric: list[bool], options: Options) -> range:
    """The wanted rows, unless they are past the limits."""
    lines = options.span(height + 1)
    span = range(max(lines.start - 1, 0), lines.stop - 1)
    rows, variables = (sum(is_numeric), len(span)) if options.transpose else (len(span), sum(is_numeric))
    check_size(rows, variables)
    check_room(len(span), len(is_numeric))
    return span


def _as_sheet(
    columns: list[pl.Series],
    names: list[str],
    span: range,
    reading: Reading,
    notices: Sequence[Notice] = (),
    index: tuple[int, ...] = (),
) -> Sheet:
    grid, texts = Grid.blank(np.array([1, *range(span.start + 2, span.stop + 2)]), len(columns)), {}
    grid.numbers[:] = np.nan
    for place, column in enumerate(columns):
        is_long_code = column.dtype.is_integer() and (column.cast(pl.Float64).abs() > 2**53).any()
        if column.dtype.is_numeric() and not is_long_code:
            grid.numbers[1:, place] = column.cast(pl.Float64).to_numpy()
        else:
            texts[place] = column.dt.to_string() if column.dtype.is_temporal() else column.cast(pl.String)
    grid.note_numbers(slice(0, None))
    sample = pl.concat([pl.Series(dtype=pl.String), *(cells.head(1000) for cells in texts.values())])
    decimal, doubts = (reading.decimal, []) if reading.decimal else numerals.decimal_mark(sample, None)
    grid.write(np.zeros(len(names), np.intp), np.arange(len(names)), pl.Series(names, dtype=pl.String), decimal)
    grid.write_columns(1, texts, decimal, labels=texts)
    return Sheet(grid, replace(reading, decimal=decimal, header=1), [*notices, *doubts], index)
