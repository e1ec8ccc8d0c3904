"""What Calamine does not tell of a sheet, or tells too late: how far it reaches, and what is hidden or merged."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import reduce
from io import BytesIO
from struct import unpack
from typing import IO
from xml.etree.ElementTree import fromstring
from zipfile import ZipFile

from pca_core.errors import InputError
from pca_core.inputs import MAX_BYTES, MAX_CELLS

BYTES_A_CELL = 50  # of XML
MOST_COMPRESSION = 100  # tables of data shrink about tenfold
SMALL_SHEET = 1_000_000  # cells; a larger one must have some bytes in the file for each
_ODS_TAG = re.compile(rb"<table:(table|table-row|table-column|table-cell|covered-table-cell)(\s[^>]*)?/?>")
# Records of the format BIFF8. Each starts with its type and its length.
_XLS_SHEET = re.compile(rb"(?s)\x85\0.\0(....)[\0-\x02][\0-\x06][\x01-\x1f][\0\x01]")
_XLS_DIMENSIONS = re.compile(rb"(?s)\0\x02\x0e\0..\0\0(..[\0\x01]\0).\0(.[\0\x01])\0\0")
_XLS_ROW = re.compile(rb"(?s)\x08\x02\x10\0(..).\0.[\0\x01]..\0\0..(.)\x01")
_XLS_COLUMNS = re.compile(rb"(?s)\x7d\0\x0c\0(.\0.[\0\x01])....(.)")


@dataclass
class Outline:
    """`size` is in bytes. Rows and columns are counted from 0."""

    size: int
    height: int = 0
    width: int = 0
    hidden_rows: list[slice] = field(default_factory=list)
    hidden_columns: list[slice] = field(default_factory=list)
    merged: list[tuple[int, int, int]] = field(default_factory=list)  # column, top row, bottom row

    def check_reach(self) -> None:
        """Calamine sets memory aside for a sheet's whole rectangle, however empty it is."""
        if self.height * self.width > min(MAX_CELLS, max(SMALL_SHEET, self.size / 4)):
            raise InputError(
                "A sheet reaches row {rows:,} and column {columns:,}, which is too far to read. "
                "Delete any stray cells far from the table, or keep fewer rows or columns.",
                code="sheet_too_large",
                rows=self.height,
                columns=self.width,
            )


def most_unpacked(packed: int) -> int:
    return max(MAX_BYTES // 5, MOST_COMPRESSION * packed)


def find_outlines(content: bytes, format: str) -> list[Outline]:
    """The outline of each sheet, in order."""
    if format == "xls":
        return list(_xls_outlines(content))
    with ZipFile(BytesIO(content)) as archive:
        size = sum(member.file_size for member in archive.infolist())
        if size > min(MAX_CELLS * BYTES_A_CELL, most_unpacked(len(content))):
            raise InputError(
                "The workbook unpacks to {size:,.0f} MB, which is too much to read. Save the table alone as CSV.",
                code="too_large",
                size=size / 1e6,
            )
        if format == "ods":
            return list(_ods_outlines(archive.open("content.xml"), size))
        links = {
            link.get("Id"): link.get("Target", "") for link in fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        }
        sheets = fromstring(archive.read("xl/workbook.xml")).findall(".//{*}sheet")
        targets = [links[value] for sheet in sheets for key, value in sheet.items() if key.endswith("}id")]
        parts = [archive.getinfo(target[1:] if target[0] == "/" else f"xl/{target}") for target in targets]
        return [_xlsx_outline(archive.open(part), part.file_size) for part in parts]


def _xls_outlines(content: bytes) -> Iterator[Outline]:
    from olefile import OleFileIO

    with OleFileIO(BytesIO(content)) as container:
        stream = container.openstream("Workbook").read() if container.exists("Workbook") else b""
    first_sheet = stream.find(b"\x09\x08\x10\0\0\x06", 1)
    starts = [int.from_bytes(start, "little") for start in _XLS_SHEET.findall(stream, 0, first_sheet)]
    for start in starts:
        sheet = stream[start : min((other for other in starts if other > start), default=None)]
        outline, dimensions = Outline(len(content)), _XLS_DIMENSIONS.search(sheet)
        if dimensions:
            outline.height, outline.width = unpack("<IH", b"".join(dimensions.groups()))
            for ends, flags in _XLS_COLUMNS.findall(sheet, 0, dimensions.start()):
                first, last = unpack("<HH", ends)
                outline.hidden_columns += [slice(first, last + 1)] * (flags[0] & 1)
        rows = [int.from_bytes(row, "little") for row, flags in _XLS_ROW.findall(sheet) if flags[0] & 0x20]
        outline.hidden_rows = [slice(row, row + 1) for row in rows]
        yield outline


def _pieces(part: IO[bytes], ending: bytes) -> Iterator[bytes]:
    rest = b""
    while piece := part.read(1 << 22):
        whole, found, rest = (rest + piece).rpartition(ending)
        yield whole + found
    yield rest


def _xlsx_outline(part: IO[bytes], size: int) -> Outline:
    def number(letters: bytes) -> int:
        return reduce(lambda column, letter: 26 * column + letter - 64, letters, 0)

    outline, address, letters = Outline(size), re.compile(rb' r="([A-Z]+)(\d+)"'), {b"A"}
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


def _ods_outlines(part: IO[bytes], size: int) -> Iterator[Outline]:
    """A row, a column or a cell may stand for many equal ones."""
    outline, row, column = Outline(size), 0, 0
    for piece in _pieces(part, b">"):
        for tag, attributes in _ODS_TAG.findall(piece):
            repeated = re.search(rb'-repeated="(\d+)"', attributes) if b"-repeated" in attributes else None
            count = int(repeated[1]) if repeated else 1
            if tag == b"table":
                outline, row, column = Outline(size), 0, 0
                yield outline
            row, column = (row + count, 0) if tag == b"table-row" else (row, column + count * (tag != b"table"))
            if b"value-type" in attributes:
                outline.height, outline.width = row, max(outline.width, column)
            if b'rows-spanned="' in attributes and (spanned := re.search(rb'rows-spanned="(\d+)', attributes)):
                outline.merged.append((column - 1, row - 1, row + int(spanned[1]) - 2))
            if b'visibility="collapse"' in attributes or b'visibility="filter"' in attributes:
                spans, end = (outline.hidden_rows, row) if tag == b"table-row" else (outline.hidden_columns, column)
                spans.append(slice(end - count, end))
