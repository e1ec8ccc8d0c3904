"""Excel and OpenDocument workbooks to grids."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial, reduce
from io import BytesIO
from itertools import islice
from typing import IO, Any
from xml.etree.ElementTree import fromstring
from zipfile import ZipFile

import numpy as np
import polars as pl

from pca_core.errors import Cure, Doubt, InputError, Message, Notice
from pca_core.inputs import MAX_BYTES, MAX_CELLS, Reading
from pca_core.progress import Progress
from pca_core.reading.options import Options
from pca_core.reading.parsing import numerals
from pca_core.reading.parsing.grid import BATCH_CELLS, Grid, Loader, Sheet

BYTES_A_CELL = 50  # of XML
MOST_COMPRESSION = 100  # tables of data shrink about tenfold
SMALL_SHEET = 1_000_000  # cells; a larger one must have some bytes in the file for each
_XLS_DIMENSIONS = re.compile(rb"(?s)\0\x02\x0e\0..\0\0(..[\0\x01]\0).\0(.[\0\x01])\0\0")  # a record of each sheet
_ODS_TAG = re.compile(rb"<table:(table|table-row|table-column|table-cell|covered-table-cell)(\s[^>]*)?/?>")


@dataclass
class _Outline:
    """What a sheet's XML tells before its cells are loaded. Spans are of rows or columns, counted from 0."""

    size: int
    height: int = 0
    width: int = 0
    hidden_rows: list[slice] = field(default_factory=list)
    hidden_columns: list[slice] = field(default_factory=list)
    merged: list[tuple[int, int, int]] = field(default_factory=list)  # column, top row, bottom row


def most_unpacked(packed: int) -> int:
    return max(MAX_BYTES // 5, MOST_COMPRESSION * packed)


def loaders(content: bytes, format: str) -> dict[str, Loader]:
    """The sheets in order, with the hidden ones last."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    for rows, columns in _XLS_DIMENSIONS.findall(content) if format == "xls" else ():
        _check_reach(_Outline(len(content), int.from_bytes(rows, "little"), int.from_bytes(columns, "little")))
    outlines = [] if format == "xls" else _outlines(content, format)
    workbook = CalamineWorkbook.from_filelike(BytesIO(content))
    sheets = sorted(enumerate(workbook.sheets_metadata), key=lambda pair: pair[1].visible != SheetVisibleEnum.Visible)
    return {
        sheet.name: partial(_load, workbook, sheet.name, format, outlines[at] if outlines else _Outline(0))
        for at, sheet in sheets
    }


def _load(workbook: Any, name: str, format: str, outline: _Outline, options: Options, progress: Progress) -> Sheet:
    _check_reach(outline)
    sheet = workbook.get_sheet_by_name(name, load_merged_cells=format == "xls")
    if format == "xls":
        outline.merged = [(left, top, bottom) for (top, left), (bottom, _) in sheet.merged_cell_ranges]
    span, left = options.span(sheet.end[0] + 1 if sheet.end else 0), sheet.start[1] if sheet.start else 0
    grid = Grid.blank(np.array(span, np.intp) + 1, sheet.width)
    rows, top, typed = islice(sheet.iter_rows() if span else (), span.start, span.stop), 0, []
    while batch := list(islice(rows, 1 + BATCH_CELLS // max(sheet.width, 1))):
        progress(top / len(span))
        cells = np.array(batch, dtype=object)
        types = np.frompyfunc(type, 1, 1)(cells)
        is_number = np.equal(types, float) | np.equal(types, int)  # type: ignore[call-overload]
        grid.numbers[top : top + len(cells)] = np.where(is_number, cells, np.nan)
        grid.note_numbers(slice(top, top + len(cells)))
        down, across = np.nonzero(~is_number & (cells != ""))
        typed.append((down + top, across, pl.Series(map(str, cells[down, across]), dtype=pl.String)))
        top += len(cells)
    sample = typed[0][2] if typed else pl.Series(dtype=pl.String)
    decimal, notices = (options.decimal, []) if options.decimal else numerals.decimal_mark(sample, None)
    for down, across, texts in typed:
        grid.write(down, across, texts, decimal)
    for column, top, bottom in outline.merged:  # a name merged down over rows of data belongs to each of them
        top, bottom, column = top - span.start, bottom - span.start, column - left
        if 0 <= top < len(span) and 0 <= column < grid.width and (grid.kinds[top] >= numerals.LIMIT).any():
            for part in (grid.numbers, grid.kinds, grid.codes):
                part[top : bottom + 1, column] = part[top, column]
    notices += _hidden_cells(grid, outline, span, left, skip=options.skip_hidden)
    return Sheet(grid, Reading(format, decimal=decimal), notices)


def _hidden_cells(grid: Grid, outline: _Outline, span: range, left: int, *, skip: bool) -> list[Notice]:
    rows, columns = np.zeros(span.stop, bool), np.zeros(left + grid.width, bool)
    for is_hidden, parts in ((rows, outline.hidden_rows), (columns, outline.hidden_columns)):
        for part in parts:
            is_hidden[part] = True
    rows, columns = rows[span.start :], columns[left:]
    lines = grid.lines[rows][grid.kinds[rows].any(axis=1)].tolist()
    names = [str(grid.column(place).drop_nulls()[0]) for place in np.flatnonzero(columns) if grid.kinds[:, place].any()]
    hidden = [Message("{lines:line|lines} {lines}", lines=lines)] * bool(lines)
    hidden += [Message("{names:the column|the columns} {names}", names=names)] * bool(names)
    if hidden and skip:
        for cells in (np.s_[rows], np.s_[:, columns]):
            grid.numbers[cells], grid.kinds[cells], grid.codes[cells] = np.nan, numerals.EMPTY, 0
        return [Notice("Hidden in the sheet, and left out: {hidden}.", code="hidden_skipped", hidden=hidden)]
    cure = Cure(Message("Leave out what is hidden"), skip_hidden=True)
    doubt = Doubt("Hidden in the sheet, but read: {hidden}.", code="hidden", hidden=hidden, cures=[cure])
    return [doubt] if hidden else []


def _outlines(content: bytes, format: str) -> list[_Outline]:
    """Calamine sets memory aside for a sheet's whole rectangle, and does not tell what is hidden."""
    with ZipFile(BytesIO(content)) as archive:
        size = sum(member.file_size for member in archive.infolist())
        if size > min(MAX_CELLS * BYTES_A_CELL, most_unpacked(len(content))):
            raise InputError(
                "The workbook unpacks to {size:,.0f} MB, which is too much to read. Save the table alone as CSV.",
                code="too_large",
                size=size / 1e6,
            )
        if format == "ods":
            outlines = list(_ods_outlines(archive.open("content.xml"), size))
            for outline in outlines:  # Calamine loads all the sheets of this format at once
                _check_reach(outline)
            return outlines
        links = {
            link.get("Id"): link.get("Target", "") for link in fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        }
        sheets = fromstring(archive.read("xl/workbook.xml")).findall(".//{*}sheet")
        targets = [links[value] for sheet in sheets for key, value in sheet.items() if key.endswith("}id")]
        parts = [archive.getinfo(target[1:] if target[0] == "/" else f"xl/{target}") for target in targets]
        return [_xlsx_outline(archive.open(part), part.file_size) for part in parts]


def _check_reach(outline: _Outline) -> None:
    if outline.height * outline.width > min(MAX_CELLS, max(SMALL_SHEET, outline.size / 4)):
        raise InputError(
            "A sheet reaches row {rows:,} and column {columns:,}, which is too far to read. "
            "Delete any stray cells far from the table, or keep fewer rows or columns.",
            code="sheet_too_large",
            rows=outline.height,
            columns=outline.width,
        )


def _pieces(part: IO[bytes], ending: bytes) -> Iterator[bytes]:
    rest = b""
    while piece := part.read(1 << 22):
        whole, found, rest = (rest + piece).rpartition(ending)
        yield whole + found
    yield rest


def _xlsx_outline(part: IO[bytes], size: int) -> _Outline:
    def number(letters: bytes) -> int:
        return reduce(lambda column, letter: 26 * column + letter - 64, letters, 0)

    outline, address, letters = _Outline(size), re.compile(rb' r="([A-Z]+)(\d+)"'), {b"A"}
    for piece in _pieces(part, b"row>"):
        for row in piece.split(b"row>"):  # the address of the last value in each row
            value = max(row.rfind(b"v>"), row.rfind(b"is>", -200), 0)
            if found := address.match(row, max(row.rfind(b' r="', 0, value), 0)):
                letters.add(found[1])
                outline.height = max(outline.height, int(found[2]))
        if b'hidden="1"' in piece or b'hidden="true"' in piece:
            for tag in re.findall(rb'<(?:\w+:)?(?:row|col) [^>]*hidden="(?:1|true)"[^>]*>', piece):
                ends = [int(end) for end in re.findall(rb' (?:r|min|max)="(\d+)"', tag)] or [0]
                (outline.hidden_columns if b"col " in tag else outline.hidden_rows).append(
                    slice(min(ends) - 1, max(ends))
                )
        for column, top, bottom in re.findall(rb'mergeCell ref="([A-Z]+)(\d+):[A-Z]+(\d+)"', piece):
            outline.merged.append((number(column) - 1, int(top) - 1, int(bottom) - 1))
    outline.width = max(map(number, letters))
    return outline


def _ods_outlines(part: IO[bytes], size: int) -> Iterator[_Outline]:
    """A row, a column or a cell may stand for many equal ones."""
    outline, row, column = _Outline(size), 0, 0
    for piece in _pieces(part, b">"):
        for tag, attributes in _ODS_TAG.findall(piece):
            repeated = re.search(rb'-repeated="(\d+)"', attributes) if b"-repeated" in attributes else None
            count = int(repeated[1]) if repeated else 1
            if tag == b"table":
                outline, row, column = _Outline(size), 0, 0
                yield outline
            row, column = (row + count, 0) if tag == b"table-row" else (row, column + count * (tag != b"table"))
            if b"value-type" in attributes:
                outline.height, outline.width = row, max(outline.width, column)
            if b'rows-spanned="' in attributes and (spanned := re.search(rb'rows-spanned="(\d+)', attributes)):
                outline.merged.append((column - 1, row - 1, row + int(spanned[1]) - 2))
            if b'visibility="collapse"' in attributes or b'visibility="filter"' in attributes:
                spans, end = (outline.hidden_rows, row) if tag == b"table-row" else (outline.hidden_columns, column)
                spans.append(slice(end - count, end))
