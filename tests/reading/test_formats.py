"""Workbooks, SPSS and Parquet, and the files that are refused."""

from datetime import date
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import polars as pl
import pytest

from pca_core.errors import InputError
from pca_core.inputs import MAX_BYTES
from pca_core.reading import read_table, sheet_names

CSV = b"name,a,b\np,1.5,20\nq,2.5,10\nr,4,35\n"


def test_the_content_decides_the_format(files, table, tmp_path):
    for format, content in files.items():
        (tmp_path / "table.xls").write_bytes(content)
        data = read_table(str(tmp_path / "table.xls"))
        assert (data.reading.format, data.reading.rows, data.label) == (format, (1, 4), "name")
        assert data.table.to_dict("list") == table.to_dict("list")
        assert read_table(content, rows=(1, 3)).table["a"].tolist() == [1.5, 2.5]


def test_the_first_usable_sheet_is_read(xlsx):
    rows = [["day", "a", "b"], [date(2020, 1, 2), 1.5, "2,5"], [date(2020, 1, 3), 7, "#N/A"], [date(2020, 1, 6), 2, 9]]
    content = xlsx({"Empty": [], "About": [["Read me"]], "Data": rows}, corner=(2, 1))
    data = read_table(content)
    assert (data.reading.sheet, data.reading.rows) == ("Data", (3, 6))
    assert data.labels.tolist() == ["2020-01-02", "2020-01-03", "2020-01-06"]
    assert data.table["b"].fillna(0).tolist() == [2.5, 0, 9]
    assert (sheet_names(content), sheet_names(CSV)) == (["Empty", "About", "Data"], [])
    with pytest.raises(InputError, match="The sheets are Empty, About and Data"):
        read_table(content, sheet="Other")


def test_the_index_of_a_filtered_frame_is_not_a_variable(table):
    data = read_table(table[["a", "b"]].set_axis([3, 8, 9]).to_parquet())
    assert (data.variables, data.labels.tolist()) == (("a", "b"), ["3", "8", "9"])


def test_spss_labels_in_gbk(sav, table):
    content = sav(
        table.assign(s=[1, 2, 1]), column_labels={"a": "12345678"}, variable_value_labels={"s": {1: "m", 2: "f"}}
    )
    data = read_table(content.replace(b"12345678", "人均收入".encode("gbk")))
    assert (data.variables, data.table[data.group].tolist()) == (("人均收入", "b"), ["m", "f", "m"])


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (b"", {}, "empty"),
        (b" \n,,\n", {}, "empty"),
        (bytes(range(256)) * 4, {}, "not a table in a known format"),
        (b"<html><table>", {}, "web page"),
        (b"PK\x03\x04 cut short", {}, "damaged"),
        (b"just,some\nplain,words\n", {}, "No column of numbers"),
        (b"a,b\n1,2\n", {}, "fewer than two rows"),
        (b"a\n1.5\n2\n7\n", {}, "Only a holds"),
        (b'a,b\n1,2\n"3,4\n5,6\n', {}, "Line 3 has a cell that never ends"),
        ("no such file.csv", {}, "no file at"),
        (".", {}, "not a folder"),
        (CSV + b"\xe9,1,2", {"encoding": "utf-8"}, "cannot be read as utf-8"),
        (CSV, {"encoding": "klingon"}, "cannot be read as klingon"),
        (CSV, {"separator": "::"}, "one character"),
        (CSV, {"decimal": "x"}, "point or a comma"),
        (CSV, {"header": -1}, "0 or more"),
        (CSV, {"rows": (3, 2)}, "in that order"),
        (CSV, {"rows": (9, 12)}, "The last line is 4"),
        (CSV, {"sheet": "Data"}, "Only a workbook"),
        (CSV, {"kind": "matrix"}, "3 rows and 2 number columns"),
        (CSV, {"pivot": ("name", "a", "c")}, "no column called c"),
    ],
)
def test_refusals_name_the_cause(content, options, cause):
    with pytest.raises(InputError, match=cause):
        read_table(content, **options)


def test_a_file_that_is_too_large(tmp_path):
    with (tmp_path / "large.csv").open("wb") as file:
        file.truncate(MAX_BYTES + 1_000_000)
    with pytest.raises(InputError, match=r"501\.0 MB; the limit is 500 MB"):
        read_table(tmp_path / "large.csv")


def test_too_many_variables_or_cells():
    with pytest.raises(InputError, match="50,001 variables"):
        read_table(b"\n".join(b",".join([cell] * 50_001) for cell in (b"1.5", b"2.5")))
    with pytest.raises(InputError, match="cells; the limit is 100,000,000"):
        read_table(b"1," * 999 + b"1\n" + b"1,2\n" * 200_000)


def test_a_far_cell_is_refused_before_the_sheet_is_built(xlsx, ods):
    rows = [["a", "b"], [1, 5], [4, 2]]
    far = (
        '<table:table-row table:number-rows-repeated="999996"><table:table-cell/></table:table-row><table:table-row>'
        '<table:table-cell table:number-columns-repeated="999"/>'
        '<table:table-cell office:value-type="float" office:value="1"/></table:table-row>'
    )
    for content in (xlsx({"Data": rows}, far=(999_999, 999)), ods(rows, far)):
        with pytest.raises(InputError, match="row 1,000,000 and column 1,000"):
            read_table(content)


def test_small_files_that_unpack_to_a_great_deal():
    bomb = BytesIO()
    with ZipFile(bomb, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/workbook.xml", bytes(120_000_000))
    with pytest.raises(InputError, match="unpacks to 120 MB"):
        read_table(bomb.getvalue())


def test_parquet_and_spss_are_refused_from_their_metadata(sav, table, monkeypatch):
    parquet, zeros = BytesIO(), pl.zeros(1_000_000, pl.Int8, eager=True)
    pl.DataFrame({f"x{place}": zeros for place in range(101)}).write_parquet(parquet, statistics=False)
    monkeypatch.delattr(pl.LazyFrame, "slice")  # unpacking would now be reported as damage
    with pytest.raises(InputError, match="101,000,000 cells"):
        read_table(parquet.getvalue())
    spss = sav(table, compress=True)  # bytes 80 to 84 hold the count of rows
    with pytest.raises(InputError, match="102,000,000 cells"):
        read_table(spss[:80] + (51_000_000).to_bytes(4, "little") + spss[84:])


def test_an_spss_file_that_does_not_state_its_rows_is_unpacked_only_up_to_the_limit(sav, table, monkeypatch):
    spss = sav(table.loc[[0, 1, 2] * 20])
    spss = spss[:80] + b"\xff" * 4 + spss[84:]
    assert len(read_table(spss).table) == 60
    for module in ("inputs", "reading.parsing.datasets"):
        monkeypatch.setattr(f"pca_core.{module}.MAX_CELLS", 20)
    with pytest.raises(InputError, match="has 22 cells"):
        read_table(spss)


def test_a_legacy_workbook(table):
    data = read_table(Path(__file__).with_name("table.xls"))
    assert (data.reading.format, data.table.to_dict("list")) == ("xls", table.to_dict("list"))


def test_a_mapped_file_reads_like_its_bytes(files, table, tmp_path, monkeypatch):
    monkeypatch.setattr("pca_core.reading.parsing.files._WORTH_MAPPING", 0)
    texts = [CSV.replace(*change) for change in [(b"\n", b"\r\n"), (b"\n", b"\r"), (b",", b"  ")]]
    texts += [b"sep=,\n" + CSV, CSV + b"\x1a", ("各地区主要指标\n" + CSV.decode()).encode("gbk")]
    for number, content in enumerate([*files.values(), *texts]):
        (path := tmp_path / str(number)).write_bytes(content)
        for rows in (None, read_table(content).reading.rows):
            assert read_table(path, rows=rows).table.to_dict("list") == table.to_dict("list")
