"""Writers of the binary formats."""

from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pandas as pd
import pyreadstat
import pytest
import xlsxwriter

ODS = "application/vnd.oasis.opendocument.spreadsheet"


@pytest.fixture
def xlsx():
    def write(sheets, corner=(0, 0), far=None):
        file = BytesIO()
        with xlsxwriter.Workbook(file, {"default_date_format": "yyyy-mm-dd"}) as workbook:
            for name, rows in sheets.items():
                sheet = workbook.add_worksheet(name)
                for place, row in enumerate(rows):
                    sheet.write_row(corner[0] + place, corner[1], row)
            if far:
                sheet.write(*far, "stray")
        return file.getvalue()

    return write


@pytest.fixture
def ods():
    def cell(value):
        if isinstance(value, str):
            return f'<table:table-cell office:value-type="string"><text:p>{value}</text:p></table:table-cell>'
        return f'<table:table-cell office:value-type="float" office:value="{value}"/>'

    def write(rows, more=""):
        body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
        file = BytesIO()
        with ZipFile(file, "w", ZIP_DEFLATED) as archive:
            archive.writestr("mimetype", ODS)
            archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
            archive.writestr("content.xml", f'<table:table table:name="Data">{body}{more}</table:table>')
        return file.getvalue()

    return write


@pytest.fixture
def sav(tmp_path):
    def write(table, **options):
        pyreadstat.write_sav(table, tmp_path / "table.sav", **options)
        return (tmp_path / "table.sav").read_bytes()

    return write


@pytest.fixture
def table():
    return pd.DataFrame({"name": ["p", "q", "r"], "a": [1.5, 2.5, 4], "b": [20.0, 10, 35]})


@pytest.fixture
def files(table, xlsx, ods, sav):
    """The same table in each format."""
    rows = [list(table), *table.to_numpy().tolist()]
    return {
        "text": table.to_csv(index=False).encode(),
        "xlsx": xlsx({"Data": rows}),
        "ods": ods(rows),
        "sav": sav(table),
        "parquet": table.to_parquet(),
    }
