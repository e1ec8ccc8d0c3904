"""Delimited text to a grid, a block of lines at a time.

The csv module divides the first block, where titles and ragged lines live, and any other that `blocks` hands back.
"""

import re
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate, chain, pairwise
from typing import Any, NamedTuple, TypeVar

import numpy as np
import polars as pl

from pca_core.errors import InputError, Notice
from pca_core.inputs import Reading
from pca_core.progress import Progress
from pca_core.reading.options import Options
from pca_core.reading.parsing import dialect, notation, numerals, spacing
from pca_core.reading.parsing.blocks import MOST_COLUMNS, Texts, store_numbers
from pca_core.reading.parsing.encoding import Content, as_utf8, detect_encoding
from pca_core.reading.parsing.grid import BATCH_CELLS, Grid, Mask, Sheet

Result = TypeVar("Result")

SAMPLE_BYTES = 1 << 17
SAMPLE_LINES = 8
BLOCK_BYTES = 1 << 21
BLOCK_CELLS = 500_000
FEWEST_BLOCKS = 40


class _Block(NamedTuple):
    span: slice  # of bytes
    rows: slice


def load_text(content: Content, options: Options, progress: Progress) -> Sheet:
    if content[-1:] == b"\x1a":  # the end-of-file mark of DOS
        content = content[:-1]
    encoding, notices = (options.encoding, []) if options.encoding else detect_encoding(content)
    content, declared = _plain_lines(as_utf8(content, encoding))
    separator = options.separator or declared
    if options.rows:
        starts = [0, *(end.end() for end in re.finditer(rb"\n(?!\Z)", content)), len(content)]
        span = options.span(len(starts) - 1)
        content = content[starts[span.start] : starts[span.stop]]
    if len(content) < SAMPLE_BYTES and not separator and (typed := notation.matrix_rows(content[:].decode())):
        content = typed.encode()
    if not separator:
        separator, doubts = dialect.detect_separator(content[: _sample_end(content)])
        notices += doubts
    divider = separator if separator.isascii() else "\x1f"  # Polars divides at one byte
    if separator == " ":
        content = spacing.cells_quoted(content[:], content[: _sample_end(content)])
    elif divider != separator:
        content = content[:].replace(separator.encode(), divider.encode())
    grid, decimal, doubts = _parse(content, divider, options, progress)
    return Sheet(grid, Reading("text", encoding=encoding, separator=separator, decimal=decimal), notices + doubts)


def _plain_lines(content: Content) -> tuple[Content, str | None]:
    """The text with a line feed at each line end, and the separator that Excel's `sep=` line declares."""
    if re.match(rb"(?i)\s*<(!doctype|html|\?xml|table|meta|head)", content):
        raise InputError(
            "The file is a web page or XML. Open it in a spreadsheet program and save it as xlsx or CSV.", code="markup"
        )
    if re.search(rb"\r[^\r\n]", content[:SAMPLE_BYTES]) or content.find(b"\n") < 0:
        content = content[:].replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if declared := re.match(rb'(?i)"?sep=([\t -!#-~])[^\w\n]*(?=\n)', content):
        return content[declared.end() :], declared[1].decode()
    return content, None


def _parse(content: Content, separator: str, options: Options, progress: Progress) -> tuple[Grid, str, list[Notice]]:
    start, first_line = _sample_end(content), options.rows[0] if options.rows else 1
    records = dialect.split_records(content[:start], separator, first_line)
    height, width, sample = len(records), max(map(len, records)), _cells(records, 0)
    decimal, doubts = (options.decimal, []) if options.decimal else _decimal_mark(sample, content, start, separator)
    most_cells = BLOCK_CELLS if width <= MOST_COLUMNS else BLOCK_CELLS // 2  # cell by cell takes more memory
    size = min(BLOCK_BYTES, most_cells * start // max(height * width, 1))
    size = min(max(size, len(content) // FEWEST_BLOCKS), 4 * size)  # larger blocks are quicker, where memory allows
    blocks = _blocks(content, start, height, size)
    grid = Grid.blank(np.arange(blocks[-1].rows.stop if blocks else height) + first_line, width)
    grid.numbers[:height] = np.nan
    grid.write(*sample, decimal)
    is_label = _are_labels(grid.take(np.arange(height // 2, height)))

    def store(block: _Block) -> Texts | None:
        return store_numbers(grid, block.rows, content[block.span], separator, decimal, is_label)

    irregular, waiting = [], []
    for block, texts in zip(blocks, _in_threads(store, blocks), strict=True):
        if texts is None:
            irregular.append(block)
        else:
            waiting.append(texts)
        # Each write has a fixed cost, so a few words a block are saved up.
        if waiting and (block is blocks[-1] or sum(len(each.rows) for each in waiting) > BATCH_CELLS):
            rows, columns, cells = zip(*waiting, strict=True)
            places, waiting = np.concatenate(columns), []
            grid.write(np.concatenate(rows), places, pl.concat(cells), decimal, is_label[places])
        progress((block.span.stop - size * len(irregular)) / len(content))
    for done, block in enumerate(irregular, 1):
        records = dialect.split_records(content[block.span], separator, grid.lines[block.rows.start])
        grid, texts = _widened(grid, max(map(len, records))), _cells(records, block.rows.start)
        grid.numbers[block.rows], grid.kinds[block.rows] = np.nan, numerals.EMPTY
        grid.write(*texts, decimal, np.isin(texts.columns, np.flatnonzero(is_label)))
        progress(1 - size * (len(irregular) - done) / len(content))
    return grid, decimal, doubts


def _cells(records: list[list[str]], top: int) -> Texts:
    widths = np.array([len(record) for record in records])
    rows = np.repeat(np.arange(len(records)), widths)
    columns = np.arange(len(rows)) - (widths.cumsum() - widths)[rows]
    return Texts(rows + top, columns, pl.Series(list(chain.from_iterable(records)), dtype=pl.String))


def _are_labels(sample: Grid) -> Mask:
    """The columns whose spelling matters even in a number."""
    words, numbers = (sample.kinds == numerals.WORD).sum(axis=0), sample.is_number.sum(axis=0)
    return np.asarray((words >= np.maximum(numbers, 1)) | (sample.kinds == numerals.CODE).any(axis=0))


def _in_threads(work: Callable[[Any], Result], blocks: list[Any]) -> Iterator[Result]:
    """Only a few blocks are under way at once, which bounds the memory and the wait to cancel."""
    with ThreadPoolExecutor(2) as pool:
        pending = []
        for block in blocks:
            pending.append(pool.submit(work, block))
            if len(pending) > 4:
                yield pending.pop(0).result()
        yield from (future.result() for future in pending)


def _widened(grid: Grid, width: int) -> Grid:
    if width <= grid.width:
        return grid
    wider = Grid.blank(grid.lines, width)
    wider.numbers[:, grid.width :] = np.nan
    wider.paste(np.s_[:, : grid.width], grid)
    return wider


def _decimal_mark(first: Texts, content: Content, rest: int, separator: str) -> tuple[str, list[Notice]]:
    """The decimal mark of the first cells or, if those are all whole, of the first fractions in the `rest`."""
    sample = first.cells.tail(30_000)
    if rest < len(content) and not sample.str.contains(r"^\W*\d*[.,]\d[\d.,]*\W*$").any():
        patterns = {b'"': rb'"[-\d.]+,\d'} if separator == "," else {b",": rb",\d", b".": rb"\.\d"}
        cells: list[bytes] = []
        for mark, pattern in patterns.items():
            if (at := content.find(mark, rest)) >= 0 and (found := re.compile(pattern).search(content, at)):
                at = content.rfind(b"\n", 0, found.start()) + 1
                lines = content[at : _record_end(content, at, found.end() + SAMPLE_BYTES)]
                cells += re.findall(rb'"[^"\n]*"|[^\n%b]+' % re.escape(separator.encode()), lines)
        sample = pl.Series([cell.decode().strip('"\r') for cell in cells], dtype=pl.String)
    return numerals.decimal_mark(sample, separator)


def _sample_end(content: Content) -> int:
    end = 0
    for _ in range(SAMPLE_LINES):
        end = content.find(b"\n", end) + 1 or len(content)
    return _record_end(content, 0, max(end - 1, SAMPLE_BYTES))


def _blocks(content: Content, start: int, top: int, size: int) -> list[_Block]:
    """Whole records, about `size` bytes at a time, from the byte `start` and the row `top` on."""
    edges = [start]
    while edges[-1] < len(content):
        edges.append(_record_end(content, edges[-1], edges[-1] + size))
    spans = [slice(*ends) for ends in pairwise(edges)]

    def height(span: slice) -> int:
        return 1 + int(np.count_nonzero(np.frombuffer(content, np.uint8)[span][:-1] == ord("\n")))

    tops = accumulate(_in_threads(height, spans), initial=top)
    return [_Block(span, slice(*ends)) for span, ends in zip(spans, pairwise(tops), strict=True)]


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
