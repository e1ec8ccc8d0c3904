"""The cells of a workbook's tables, spelled a column at a time. Cell by cell, XlsxWriter takes minutes for millions."""

import io
import re
from collections.abc import Iterator, Mapping
from zipfile import ZIP_DEFLATED, ZipFile

import polars as pl

BATCH_CELLS = 500_000
LAST_ROW = re.compile(r'(.*)<row r="(\d+)"[^>]*>(.*?)</row>(</sheetData>.*)', re.DOTALL)


def filled(workbook: bytes, bodies: Mapping[int, pl.DataFrame]) -> bytes:
    """Put each body into the sheet of that number, in place of a last row of blank cells that carry its styles."""
    parts, file = {f"xl/worksheets/sheet{number}.xml": body for number, body in bodies.items()}, io.BytesIO()
    with ZipFile(io.BytesIO(workbook)) as source, ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as target:
        for name in source.namelist():
            with target.open(name, "w") as part:
                part.writelines(
                    _sheet(source.read(name).decode(), parts[name]) if name in parts else [source.read(name)]
                )
    return file.getvalue()


def _sheet(xml: str, body: pl.DataFrame) -> Iterator[bytes]:
    found = LAST_ROW.fullmatch(xml)
    assert found
    before, first, blanks, after = found.groups()
    styles = re.findall(r'<c r="([A-Z]+)\d+" s="(\d+)"', blanks)
    last = f"{styles[-1][0]}{int(first) + body.height - 1}"
    yield re.sub('<dimension ref="[^"]*"', f'<dimension ref="A1:{last}"', before, count=1).encode()
    row = pl.col("row").cast(pl.String)
    cells = [_cell(column, row, letters, style) for column, (letters, style) in zip(body, styles, strict=True)]
    line = pl.concat_str(pl.lit('<row r="'), row, pl.lit('">'), *cells, pl.lit("</row>"), ignore_nulls=True)
    for batch in body.with_row_index("row", int(first)).iter_slices(1 + BATCH_CELLS // body.width):
        yield batch.select(line.str.join().cast(pl.Binary)).item()
    yield after.encode()


def _cell(column: pl.Series, row: pl.Expr, letters: str, style: str) -> pl.Expr:
    """Null for an empty cell. Text is an inline string, which is never a formula or a link."""
    value, start = pl.col(column.name), (pl.lit(f'<c r="{letters}'), row)
    if column.dtype.is_numeric():
        number = pl.when(value.is_finite()).then(value.cast(pl.String))
        return pl.concat_str(*start, pl.lit(f'" s="{style}"><v>'), number, pl.lit("</v></c>"))
    text = value.str.head(32_767).str.replace_all(r"[\x00-\x08\x0b-\x1f\x{fffe}\x{ffff}]", " ")
    text = text.str.replace_many(["&", "<", ">"], ["&amp;", "&lt;", "&gt;"])
    text = text.str.replace_all("_(x[0-9A-Fa-f]{4}_)", "_x005F_${1}")  # which Excel would take for an escape
    opening = pl.lit(f'" s="{style}" t="inlineStr"><is><t xml:space="preserve">')
    return pl.concat_str(*start, opening, text, pl.lit("</t></is></c>"))
