"""Excel and OpenDocument workbooks to grids."""

import re
from collections.abc import Iterator
from functools import reduce
from io import BytesIO
from itertools import islice
from typing import IO, TYPE_CHECKING
from zipfile import ZipFile

import numpy as np
import polars as pl

from pca_core.errors import InputError
from pca_core.inputs import MAX_BYTES, MAX_CELLS, Reading
from pca_core.reading.grid import Sheet, check_room, from_cells, listed
from pca_core.reading.options import Options

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

BYTES_A_CELL = 50  # of XML
MOST_COMPRESSION = 100  # tables of data shrink about tenfold
_ODS_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)(\s[^>]*)?>")


def open_workbook(content: bytes, format: str) -> "CalamineWorkbook":
    from python_calamine import CalamineWorkbook

    if format != "xls":
        _check_unpacked(content)
    return CalamineWorkbook.from_filelike(BytesIO(content))


def candidate_sheets(workbook: "CalamineWorkbook", wanted: str | None) -> list[str]:
    """The wanted sheet, or else all of them with the hidden ones last."""
    from python_calamine import SheetVisibleEnum

    if wanted is None:
        sheets = sorted(workbook.sheets_metadata, key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
        return [sheet.name for sheet in sheets]
    if wanted not in workbook.sheet_names:
        raise InputError(
            "There is no sheet called {name}. The sheets are {known}.", name=str(wanted), known=workbook.sheet_names
        )
    return [wanted]


def load_sheet(workbook: "CalamineWorkbook", name: str, format: str, options: Options) -> Sheet:
    sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
    span = options.span(sheet.end[0] + 1 if sheet.end else 0)
    check_room(len(span), sheet.width)
    numbers = np.full((len(span), sheet.width), np.nan, order="F")
    texts, first = [listed([], [], pl.Series(dtype=pl.String))], 0
    for batch in _batches(sheet, span):
        cells = np.array(batch, dtype=object)
        types = np.frompyfunc(type, 1, 1)(cells)
        is_number = np.equal(types, float) | np.equal(types, int)  # type: ignore[call-overload]
        numbers[first : first + len(cells)][is_number] = cells[is_number]
        rows, columns = np.nonzero(~is_number & (cells != ""))
        texts.append(listed(rows + first, columns, pl.Series(map(str, cells[rows, columns]), dtype=pl.String)))
        first += len(cells)
    reading = Reading(format, tuple(workbook.sheet_names), name, decimal=options.decimal)
    return from_cells(numbers, pl.concat(texts), (row + 1 for row in span), reading)


def _batches(sheet: "CalamineSheet", span: range) -> Iterator[list[object]]:
    rows = islice(sheet.iter_rows(), span.start, span.stop) if span else iter(())
    while batch := list[object](islice(rows, 1 + 200_000 // max(sheet.width, 1))):
        yield batch


def _check_unpacked(content: bytes) -> None:
    """Calamine sets memory aside for a sheet's whole rectangle, so each is measured before it sees the file."""
    with ZipFile(BytesIO(content)) as archive:
        size = sum(member.file_size for member in archive.infolist())
        if size > min(MAX_CELLS * BYTES_A_CELL, max(MAX_BYTES // 5, MOST_COMPRESSION * len(content))):
            raise InputError(
                "The workbook unpacks to {size:,.0f} MB, which is too much to read. Save the table alone as CSV.",
                size=size / 1e6,
            )
        for name in filter(re.compile(r"^content\.xml$|worksheets/[^/]+\.xml$").search, archive.namelist()):
            with archive.open(name) as part:
                for rows, columns in (_ods_reach if name == "content.xml" else _xlsx_reach)(part):
                    _check_reach(rows, columns)


def _check_reach(rows: int, columns: int) -> None:
    if rows * columns > MAX_CELLS:
        raise InputError(
            "A sheet reaches row {rows:,} and column {columns:,}; the limit is {limit:,} cells. "
            "Delete any stray cells far from the table, or keep fewer rows or columns.",
            rows=rows,
            columns=columns,
            limit=MAX_CELLS,
        )


def _pieces(part: IO[bytes], ending: bytes) -> Iterator[bytes]:
    rest = b""
    while piece := part.read(1 << 22):
        whole, _, rest = (rest + piece).rpartition(ending)
        yield whole + ending


def _xlsx_reach(part: IO[bytes]) -> Iterator[tuple[int, int]]:
    """How far the values have reached so far, from the address of the last one in each row."""
    address, height, letters = re.compile(rb' r="([A-Z]+)(\d+)"'), 0, {b"A"}
    for piece in _pieces(part, b"row>"):
        for row in piece.split(b"row>"):
            value = max(row.rfind(b"v>"), row.rfind(b"is>", -200), 0)
            if found := address.match(row, max(row.rfind(b' r="', 0, value), 0)):
                letters.add(found[1])
                height = max(height, int(found[2]))
        yield height, max(reduce(lambda column, letter: 26 * column + letter - 64, name, 0) for name in letters)


def _ods_reach(part: IO[bytes]) -> Iterator[tuple[int, int]]:
    """How far the values have reached so far. A row or a cell may stand for many equal ones."""
    row = column = width = 0
    for piece in _pieces(part, b">"):
        for tag, attributes in _ODS_TAG.findall(piece):
            repeated = re.search(rb'-repeated="(\d+)"', attributes) if b"-repeated" in attributes else None
            count = int(repeated[1]) if repeated else 1
            if tag == b"table":
                row = width = 0
            elif tag == b"table-row":
                row, column = row + count, 0
            else:
                column += count
                if b"value-type" in attributes:
                    width = max(width, column)
                    yield row, width
