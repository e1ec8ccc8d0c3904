"""A text or Parquet file of any size, read a piece at a time.

Each piece is made into a small file of the same format, so that it is read by the same rules as a whole one.
"""

import codecs
import gzip
import io
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import IO, Any

from pca_core.errors import InputError
from pca_core.inputs import Observations
from pca_core.progress import Progress
from pca_core.reading.options import Options
from pca_core.reading.table import read_table

FIRST_BYTES, PIECE_BYTES, PIECE_CELLS = 2_000_000, 24_000_000, 3_000_000
MOST_LINES_IN_A_CELL = 200
WHOLE_FILE_OPTIONS = ("sheet", "rows", "transpose", "pivot")


def read_pieces(path: str | Path, *, progress: Progress | None = None, **options: Any) -> Iterator[Observations]:
    """The rows of a file, in order. The first piece is small, and settles the header and the roles of the columns."""
    chosen = replace(Options(**options), kind="observations")
    if refused := [name for name in WHOLE_FILE_OPTIONS if getattr(chosen, name)]:
        raise InputError(
            "A file that is read in pieces cannot take these options: {names}.", code="needs_whole_file", names=refused
        )
    try:
        with Path(path).open("rb") as file:
            size, start = Path(path).stat().st_size, file.peek(4)[:4]
            if start == b"PAR1":
                pieces = _parquet_pieces(file, chosen)
            elif start in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"$FL2", b"$FL3"):
                raise InputError(
                    "Only text and Parquet files can be read in pieces. Save the table as CSV.", code="not_in_pieces"
                )
            else:
                text = gzip.GzipFile(fileobj=file) if start.startswith(b"\x1f\x8b") else file
                pieces = ((piece, file.tell() / size) for piece in _text_pieces(text, chosen))
            for piece, share in pieces:
                yield piece
                if progress:
                    progress(share)
    except (OSError, EOFError, UnicodeError) as error:
        reason = getattr(error, "strerror", None) or str(error)
        raise InputError(
            "{path} cannot be read ({reason}).", code="cannot_open", path=str(path), reason=reason
        ) from error


def _read(content: bytes, options: Options) -> Observations:
    piece = read_table(content, **vars(options))
    assert isinstance(piece, Observations)
    return piece


def _parquet_pieces(file: IO[bytes], options: Options) -> Iterator[tuple[Observations, float]]:
    import pyarrow as pa
    from pyarrow import parquet

    try:
        source, done = parquet.ParquetFile(file, pre_buffer=False, buffer_size=1 << 16), 0
        for batch in source.iter_batches(max(2, PIECE_CELLS // source.metadata.num_columns)):
            small, done = io.BytesIO(), done + len(batch)
            table = pa.Table.from_batches([batch], source.schema_arrow)
            parquet.write_table(table, small, compression="none", use_dictionary=False, write_statistics=False)
            yield _read(small.getvalue(), options), done / source.metadata.num_rows
    except pa.ArrowInvalid as error:
        raise OSError(str(error)) from error


def _text_pieces(file: Any, options: Options) -> Iterator[Observations]:
    if file.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):  # a line feed is two bytes there
        file, options = codecs.EncodedFile(file, "utf-8", "utf-16"), replace(options, encoding="utf-8")
    start = _whole_records(file, b"", FIRST_BYTES)
    first = _read(start, options)
    reading = first.reading
    assert reading and reading.rows and reading.header is not None
    top = reading.rows[0] - 1
    header = b"".join(islice(io.BytesIO(start), top, top + reading.header))
    size = min(PIECE_BYTES, PIECE_CELLS * len(start) // first.table.size)
    has_fractions = (first.table[list(first.numeric)].to_numpy() % 1 > 0).any()
    options = replace(
        options,
        # Plain ASCII and whole numbers tell nothing yet, so a later piece may still find the encoding or the mark.
        encoding=options.encoding or (None if start.isascii() else reading.encoding),
        decimal=options.decimal or (reading.decimal if reading.decimal == "," or has_fractions else None),
        separator=reading.separator,
        header=reading.header,
        scales=tuple((name, tuple(scale.items())) for name, scale in first.scales.items()) or options.scales,
    )
    yield first
    with ThreadPoolExecutor(1) as pool:  # the next piece is fetched while this one is parsed
        fetched = pool.submit(_whole_records, file, header, size)
        while (piece := fetched.result()) != header:
            fetched = pool.submit(_whole_records, file, header, size)
            try:
                yield _read(piece, options)
            except InputError as error:
                is_footnote = len(piece) < FIRST_BYTES and error.code in ("empty", "no_numbers", "too_few_rows")
                if not is_footnote:
                    raise


def _whole_records(file: IO[bytes], header: bytes, size: int) -> bytes:
    """The header and about `size` more bytes, up to a line end that is outside quotes."""
    parts = [file.read(size), file.readline(PIECE_BYTES)]
    quotes = sum(part.count(b'"') for part in parts if b'"' in part)
    while quotes % 2 and parts[-1] and len(parts) < MOST_LINES_IN_A_CELL:
        parts.append(file.readline(PIECE_BYTES))
        quotes += parts[-1].count(b'"')
    return b"".join([header, *parts])
