"""Delimited text to a grid, a block of lines at a time.

The csv module divides the first block, where titles and ragged lines live. Polars parses the others straight to
floats, and hands back any block that is not regular. Cells left as text by either go the same way from there.
"""

import re
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import numpy as np
import polars as pl

from pca_core.errors import InputError, Notice
from pca_core.inputs import Floats, Positions, Reading
from pca_core.reading import dialect, numerals, spacing
from pca_core.reading.encoding import Content, as_utf8
from pca_core.reading.grid import Grid, Sheet, check_room, interpret, listed, listed_columns
from pca_core.reading.options import Options

SAMPLE_BYTES = 1 << 17
SAMPLE_LINES = 8
BLOCK_BYTES = 1 << 23


def load_text(content: Content, options: Options) -> Sheet:
    if content[-1:] == b"\x1a":  # the end-of-file mark of DOS
        content = content[:-1]
    content, encoding = as_utf8(content, options.encoding)
    content, declared = _plain_lines(content)
    if len(content) < SAMPLE_BYTES and not (options.separator or declared):
        content = dialect.unbracketed(content[:])
    first_line = 1
    if options.rows:
        content, first_line = _wanted_lines(content, options), options.rows[0]
    separator = options.separator or declared or dialect.detect_separator(content[: _sample_end(content)])
    divider = separator if separator.isascii() else "\x1f"  # Polars divides at one byte
    if separator == " ":
        content = spacing.cells_quoted(content[:], content[: _sample_end(content)])
    elif divider != separator:
        content = content[:].replace(separator.encode(), divider.encode())
    grid, decimal, notices = _parse(content, divider, options.decimal, first_line)
    return Sheet(grid, Reading("text", encoding=encoding, separator=separator, decimal=decimal), notices)


def _plain_lines(content: Content) -> tuple[Content, str | None]:
    """The text with a line feed at each line end, and the separator that Excel's `sep=` line declares."""
    if re.match(rb"(?i)\s*<(!doctype|html|\?xml|table|meta|head)", content):
        raise InputError("The file is a web page or XML. Open it in a spreadsheet program and save it as xlsx or CSV.")
    if re.search(rb"\r[^\r\n]", content[:SAMPLE_BYTES]) or content.find(b"\n") < 0:
        content = content[:].replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if declared := re.match(rb'(?i)"?sep=([\t -!#-~])[^\w\n]*(?=\n)', content):
        return content[declared.end() :], declared[1].decode()
    return content, None


def _wanted_lines(content: Content, options: Options) -> bytes:
    starts = [0, *(end.end() for end in re.finditer(rb"\n(?!\Z)", content)), len(content)]
    span = options.span(len(starts) - 1)
    return content[starts[span.start] : starts[span.stop]]


def _parse(content: Content, separator: str, decimal: str | None, first_line: int) -> tuple[Grid, str, list[Notice]]:
    start = _sample_end(content)
    shape, cells = _split_tolerantly(content[:start], separator, first_line)
    blocks = list(_blocks(content, start, max(BLOCK_BYTES, 1000 * shape[1])))  # each block costs a little a column
    row, height = shape[0], shape[0] + sum(count for _, count in blocks)
    decimal, notices = (decimal, []) if decimal else _decimal_mark(cells, content, start, separator)
    numbers = _widened(np.empty((height, 0)), shape[1], row)
    texts = [interpret(numbers, cells, decimal)]
    body = texts[0].filter(pl.col("row") >= row // 2)
    marks = body.filter(~pl.col("number"), ~pl.col("word"))["text"]
    plan = _Plan(separator, decimal, shape[1], missing=marks.mode().sort()[0] if len(marks) else "NA")
    labels = _label_columns(body)
    plan.as_text |= labels | plan.misfits(body)
    for (span, count), frame in zip(blocks, _ahead(lambda block: plan.split(content[block[0]]), blocks), strict=True):
        rows = slice(row, row + count)
        if frame is not None and frame.shape == numbers[rows].shape:
            found = _stored(frame, numbers[rows])
            if len(blank := _without_numbers(frame, numbers[rows])):
                found = _with_marks(found, content[span], blank, separator, first_line + row)
        else:
            shape, found = _split_tolerantly(content[span], separator, first_line + row)
            numbers = _widened(numbers, shape[1], row)
            numbers[rows] = np.nan
            plan.width, plan.as_text = numbers.shape[1], plan.as_text | plan.misfits(found)
        if not found.is_empty():
            kept = interpret(numbers[rows], found, decimal).filter(~pl.col("number") | pl.col("column").is_in(labels))
            texts.append(kept.with_columns(pl.col("row") + row))
        row += count
    return Grid(numbers, pl.concat(texts), np.arange(height) + first_line), decimal, notices


def _decimal_mark(cells: pl.DataFrame, content: Content, rest: int, separator: str) -> tuple[str, list[Notice]]:
    """From the first cells or, if those are all whole numbers, from the first fractions in the `rest`."""
    sample = cells["text"].tail(30_000)
    if rest < len(content) and not sample.str.contains(r"^\W*\d*[.,]\d[\d.,]*\W*$").any():
        sample = _first_fractions(content, rest, separator)
    return numerals.decimal_mark(sample, separator)


def _with_marks(found: pl.DataFrame, block: bytes, blank: Positions, separator: str, first_line: int) -> pl.DataFrame:
    """Polars does not tell NA from an empty cell, so the `blank` rows are divided again."""
    lines = block.split(b"\n")
    again = _split_tolerantly(b"".join(lines[at] + b"\n" for at in blank), separator, first_line)[1]
    again = again.with_columns(row=pl.Series(blank[again["row"].to_numpy()], dtype=pl.Int32))
    return pl.concat([found, again], how="diagonal").unique(["row", "column"], maintain_order=True)


def _ahead(work: Callable[[Any], pl.DataFrame | None], items: Sequence[Any]) -> Iterator[pl.DataFrame | None]:
    """`map`, with the next two items under way while the caller is busy with this one."""
    with ThreadPoolExecutor(2) as pool:
        pending = deque(pool.submit(work, item) for item in items[:2])
        for item in items[2:]:
            result = pending.popleft().result()
            pending.append(pool.submit(work, item))
            yield result
        yield from (future.result() for future in pending)


def _stored(frame: pl.DataFrame, numbers: Floats) -> pl.DataFrame:
    """Copy the columns of floats into `numbers`, and list the cells of the others."""
    texts = {}
    for place, column in enumerate(frame.get_columns()):
        if column.dtype == pl.String:
            texts[place] = column
        numbers[:, place] = np.nan if place in texts else column.to_numpy()
    return listed_columns(list(texts.values()), list(texts)) if texts else pl.DataFrame()


def _without_numbers(frame: pl.DataFrame, numbers: Floats) -> Positions:
    """The rows in which every column of floats is missing."""
    if pl.Float64 not in frame.dtypes:
        return np.arange(0)
    rows = np.flatnonzero(np.isnan(numbers[:, frame.dtypes.index(pl.Float64())]))
    return rows[np.isnan(numbers[rows]).all(axis=1)]


def _first_fractions(content: Content, start: int, separator: str) -> pl.Series:
    """A sample of cells from the first line after `start` that may have a mark inside a number."""
    patterns = {b'"': rb'"[-\d.]+,\d'} if separator == "," else {b",": rb",\d", b".": rb"\.\d"}
    fields: list[bytes] = []
    for mark, pattern in patterns.items():
        if (at := content.find(mark, start)) >= 0 and (found := re.compile(pattern).search(content, at)):
            at = content.rfind(b"\n", 0, found.start()) + 1
            lines = content[at : _record_end(content, at, found.end() + SAMPLE_BYTES)]
            fields += re.findall(rb'"[^"\n]*"|[^\n%b]+' % re.escape(separator.encode()), lines)
    return pl.Series([field.decode().strip('"\r') for field in fields], dtype=pl.String)


def _widened(numbers: Floats, width: int, filled: int) -> Floats:
    """Room for `width` columns, with the `filled` rows kept."""
    if width <= numbers.shape[1]:
        return numbers
    check_room(len(numbers), width)
    wider = np.empty((len(numbers), width), order="F")
    wider[:filled] = np.nan
    wider[:filled, : numbers.shape[1]] = numbers[:filled]
    return wider


def _sample_end(content: Content) -> int:
    end = 0
    for _ in range(SAMPLE_LINES):
        end = content.find(b"\n", end) + 1 or len(content)
    return _record_end(content, 0, max(end - 1, SAMPLE_BYTES))


def _blocks(content: Content, start: int, size: int) -> Iterator[tuple[slice, int]]:
    """Spans of whole records, each with its number of lines."""
    while start < len(content):
        end = _record_end(content, start, start + size)
        line_ends = np.count_nonzero(np.frombuffer(content, np.uint8, end - start - 1, start) == ord("\n"))
        yield slice(start, end), int(line_ends) + 1
        start = end


def _record_end(content: Content, start: int, after: int) -> int:
    """The first line end past `after` that is outside quotes. A quote left open for long is taken for a stray."""
    first = end = content.find(b"\n", after) + 1 or len(content)
    quotes = content[start:end].count(b'"') if content.find(b'"', start, end) >= 0 else 0
    for _ in range(200):
        if quotes % 2 == 0:
            return end
        start, end = end, content.find(b"\n", end) + 1 or len(content)
        quotes += content[start:end].count(b'"')
    return first


def _split_tolerantly(block: bytes, separator: str, first_line: int) -> tuple[tuple[int, int], pl.DataFrame]:
    records = dialect.split_records(block, separator, first_line)
    widths = np.array([len(record) for record in records])
    rows = np.repeat(np.arange(len(records)), widths)
    columns = np.arange(len(rows)) - (widths.cumsum() - widths)[rows]
    texts = pl.Series(list(chain.from_iterable(records)), dtype=pl.String)
    return (len(records), int(widths.max())), listed(rows, columns, texts)


def _label_columns(cells: pl.DataFrame) -> set[int]:
    """Columns whose spelling matters even where a cell looks like a number."""
    is_label = (pl.col("word").mean() >= 0.5) | pl.col("text").str.contains(numerals.CODE).any()
    return set(cells.group_by("column").agg(label=is_label).filter("label")["column"])


@dataclass
class _Plan:
    """What Polars needs to parse a block, with the file's usual mark for missing."""

    separator: str
    decimal: str
    width: int
    missing: str
    as_text: set[int] = field(default_factory=set)

    def misfits(self, cells: pl.DataFrame) -> set[int]:
        """The columns that it could not have parsed as floats."""
        plain = cells["text"].str.replace(self.decimal, ".", literal=True).cast(pl.Float64, strict=False)
        return set(cells["column"].filter(plain.is_null() & (cells["text"] != self.missing)).unique())

    def split(self, block: bytes) -> pl.DataFrame | None:
        """None if the block does not fit the plan."""
        places, as_text = range(self.width), self.as_text
        if self.decimal == "," and b"." in block:  # Polars would take 1.234 for a fraction even so
            as_text = set(places)
        marks = {str(place): self.missing for place in places if place not in as_text}
        try:
            return pl.read_csv(
                block,
                has_header=False,
                schema={str(place): pl.String if place in as_text else pl.Float64 for place in places},
                separator=self.separator,
                decimal_comma=self.decimal == ",",
                null_values=marks if marks and self.missing.encode()[:1] in block else None,
            )
        except pl.exceptions.PolarsError:
            return None
