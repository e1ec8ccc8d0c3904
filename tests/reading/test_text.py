"""Delimited text: encodings, dialects, numbers and layout."""

import numpy as np
import pytest

from pca_core.errors import Caution, Doubt, InputError
from pca_core.reading import read_table
from pca_core.reading.parsing import delimited

VALUES = [[1.5, 20], [2.5, 10], [4, 35]]
ROWS = "p,1.5,20\nq,2.5,10\nr,4,35\n"


def read(text, **options):
    return read_table(text.encode(), **options)


def values(data):
    return data.table[list(data.variables)].to_numpy()


def said(data):
    return " ".join(map(str, data.notices))


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(delimited, "SAMPLE_BYTES", 100)
    monkeypatch.setattr(delimited, "BLOCK_BYTES", 100)


@pytest.mark.parametrize(
    "text",
    [
        "name,a,b\n" + ROWS,
        "name;a;b\r\np;1,5;20\r\nq;2,5;10\r\nr;4;35",
        "name\ta\tb\rp\t1.5\t20\rq\t2.5\t10\rr\t4\t35\r",
        " name a b\n p   1,5\t20 \n q   2,5  10\nNew York 4 35\n",
        "sep=:\nname:a:b\np:1.5:20\nq:2.5:10\nr:4:35\n",
        "name，a，b\np，１．５，２０\nq，２．５，１０\nr，４，３５\n",
        'name, a, b\n"p\nx", "1,5", 20\n5" disk, "2,5", 10\nKorea, Rep., 4, 35\n',
        "name,a,b,\np,1.5,20,\nq,2.5,10,\nr,4,35,\n",
        "a,b\n" + ROWS,
        "# made on 3, 4, 5, 6\nname,a,b\np,1.5,20\n# checked\nq,2.5,10\nr,4,35\n",
        "# a b\n1.5 20\n2.5 10\n4 35\n",
        "Table 1,,\nYear,2020,\n,,\nname,a,b\n" + ROWS + ",,\nSource: survey, 2020,\nn,3,\n",
        "Year,2020\nname,a,b\n" + ROWS + "Note: rounded, not audited, provisional\n",
        ",,,,\n,name,a,,b\n,p,1.5,,20\n,,,,\n,q,2.5,,10\n,r,4,,35\n",
        "name,a,b\n\np,1.5,20\n\nq,2.5,10\n\nr,4,35\n\n",
        "name,a,b\nEast,,\np,1.5,20\nq,2.5,10\nWest,,\nr,4,35\n",
        "name,a,b\np,1.5,20\nq,2.5,10\nname,a,b\nr,4,35\n",
        "name,a,b\n" + ROWS + "\nname,a,b\ns,7,8\nt,9,3\n",
        "name,a,b\n" + ROWS + "\x1a",
        "name,a,b\n,-,-\n" + ROWS,
        "Table 1\na b\n" + ROWS.replace(",", " "),
        "name,a,b\n#1,1.5,20\n#2,2.5,10\n#3,4,35\n",
        "Instrument:,X100\nGain:,3\nSlit:,2\nSpeed:,5\nStep:,1\nname,a,b\n" + ROWS,
        "Soil data of the farm\na b\np 1.5 20\nq 2.5 10\nr 4 35\n",
        "        a   b\nname\np     1.5  20\nq     2.5  10\nr     4.0  35\n",
        "name a b\n" + ROWS.replace(",", "\t"),
        "name\t\ta\tb\nlong name\t1.5\t20\nq\t\t2.5\t10\nr\t\t4\t35\n",
        "name,a,b\np,1.5 kg,20元\nq,2.5 kg,10元\nr,4kg,35元\n",
        "a;b\n1,5 mg/L;20 °C\n2,5 mg/L;10 °C\n4 mg/L;35 °C\n",
        "name a b\np 1.5 kg 20 cm\nq 2.5 kg 10 cm\nr 4 kg 35 cm\n",
        "name,a,b\np,1.5 NTU,20 ± 2\nq,2.5 NTU,10 ± 1\nr,4 NTU,35 ± 3\n",
        "| name | a | b |\n|---|--:|--:|\n" + "".join(f"|{row.replace(',', '|')}|\n" for row in ROWS.split()),
    ],
)
def test_the_same_table_in_any_dress(text):
    data = read(text)
    assert data.variables == ("a", "b")
    assert values(data).tolist() == VALUES


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("utf-8-sig", ("身高", "Größe")),
        ("utf-16", ("身高", "Größe")),
        ("gbk", ("人均收入", "消费支出")),
        ("cp1252", ("Größe", "Länge")),
    ],
)
def test_encodings(encoding, names):
    assert read_table(f"name,{','.join(names)}\n{ROWS}".encode(encoding)).variables == names


@pytest.mark.parametrize("name", ["Größe", "Année", "µg/L", "°C", "Produção", "身高", "市", "GDP(亿元)"])
def test_one_word_shows_the_encoding(name):
    for encoding in ("gbk" if max(name) > "ÿ" else "cp1252", "utf-8", "utf-16", "utf-16-le"):
        assert read_table(f"name,weight,{name}\n{ROWS}".encode(encoding)).variables == ("weight", name)


@pytest.mark.parametrize("top", ["name a b\n", "plot a b\n", "a b\n", "Soil data from 2020\n\nplot a b\n", ""])
@pytest.mark.parametrize(
    "labels",
    [
        ["Site 1", "Site 2", "Site 3"],
        ["Site 4", "Site 12", "Site 7"],
        ["Site 1", "Site 2", "Control"],
        ["New York", "Boston", "Salt Lake City"],
        ["北 京", "天 津", "内蒙古"],
    ],
)
def test_labels_with_spaces_in_whitespace_text(top, labels):
    data = read(top + "".join(f"{label} {a} {b}\n" for label, (a, b) in zip(labels, VALUES, strict=True)))
    assert (data.labels.tolist(), values(data).tolist()) == (labels, VALUES)
    assert data.variables == (("a", "b") if top else ("X2", "X3"))


@pytest.mark.parametrize(
    ("text", "names", "label"),
    [
        ("a b\nMazda RX4 21 6\nDatsun 710 22 4\nHornet 4 Drive 19 8\nValiant 18 5", ("a", "b"), "Datsun 710"),
        ("city a b\nNew York 1.5 20\nLos Angeles 2.5 10\nSan Diego 4 35", ("a", "b"), "Los Angeles"),
        ("id city a b\n1 Boston 1.5 20\n2 New York 2.5 10\n3 Paris 4 35", ("a", "b"), "New York"),
        ("Site name  Total N  Total P\nSite 1  1.5  20\nSite 2  2.5  10", ("Total N", "Total P"), "Site 2"),
        ("name a (cm) b (kg)\np 1.5 20\nq 2.5 10\nr 4 35", ("a (cm)", "b (kg)"), "q"),
        ("name a b\n(cm) (kg)\np 1.5 20\nq 2.5 10\nr 4 35", ("a (cm)", "b (kg)"), "q"),
        ("place 2019 2020\nSite 1 1.5 20\nSite 2 2.5 10\nSite 3 4 35", ("2019", "2020"), "Site 2"),
        ("       Income Life Exp\nAlaska   6315    69.31\nOhio     4561    70.82", ("Income", "Life Exp"), "Ohio"),
        ("         kind   a  b\np     big cat 1.5 20\nq r small dog 2.5 10\ns          ox 4.0 35", ("a", "b"), "q r"),
        ("id kind a b\n1 7 new 1 20\n2 8 old 2 10\n3 9 new 4 35", ("a", "b"), "2"),
        ("a b kind\nDa Vinci 15 16 x\nTitian 12 15 y\nVan Dyck 9 10 x", ("a", "b"), "Titian"),
        ("n a b\np 1 15 20\nq 2 25 10\nr 3 4 35", ("n", "a", "b"), "q"),
        ("kind a b\np x 15 20\nq x 25 10\nr y 4 35", ("a", "b"), "q"),
        ("a b\np NA 3\nq 2.5 10\nr 4 35\ns 1 1", ("a", "b"), "q"),
    ],
)
def test_which_spaces_divide_cells(text, names, label):
    data = read(text)
    assert (data.variables, data.labels[1]) == (names, label)


@pytest.mark.usefixtures("small_blocks")
def test_spaced_labels_and_units_hold_to_the_end_of_a_long_file():
    data = read("name a b\n" + "".join(f"Site {row} {row % 7}.5 kg {row % 11}万\n" for row in range(1, 901)))
    assert (len(data.table), data.labels[-1], values(data)[-1].tolist()) == (900, "Site 900", [4.5, 90_000])


def test_mixed_units_and_labels_that_start_with_a_number_are_not_variables():
    data = read("k,c,d,w,a,b\n1st,1班,1 Jan,1.5 kg,1.5,20\n2nd,1班,5 Jan,250 g,2.5,10\n5th,2班,9 Jan,4 kg,4,35\n")
    assert data.variables == ("a", "b")
    assert "The column with 1.5 kg and 250 g mixes units" in said(data)
    assert read("name,5 mg,10 mg\n" + ROWS).variables == ("5 mg", "10 mg")


def test_text_that_is_ascii_for_a_long_time():
    text = "name,a,b\n" + ROWS * 12_000 + "黑龙江省,1,2\n北京市,3,4\n"
    assert read(text).table["name"].tolist()[-2:] == ["黑龙江省", "北京市"]
    with pytest.raises(InputError, match="Choose the encoding"):
        read_table(text.encode("gbk"))
    assert read_table(text.encode("gbk"), encoding="gb18030").table["name"].iloc[-1] == "北京市"


@pytest.mark.parametrize(
    ("cell", "number"),
    {
        **{"1,234.5": 1234.5, "1.234,5": 1234.5, "1\xa0234,5": 1234.5, "1'234.5": 1234.5, "12,34,567": 1234567},
        **{"12%": 12, "$1,200.50": 1200.5, "-€3": -3, "3,5 €": 3.5, "(300)": -300, "($30)": -30, "−2.5": -2.5},
        **{"1E-3": 0.001, "15.": 15, "4.2 p": 4.2, "1.5D+02": 150, '="1.5"': 1.5, "5.2±0.3ab": 5.2},
        **{"1.5万": 15_000, "2.3亿元": 230_000_000, "1.2万亿": 1.2e12},
    }.items(),
)
def test_numbers_as_people_write_them(cell, number):
    assert values(read(f"a\tb\n{cell}\t3\n7\t9\n4\t8\n"))[0, 0] == number


def test_a_comma_that_could_mean_two_things_is_pointed_out():
    text = "a\tb\n1,234\t5\n2,500\t9\n870\t4\n"
    assert values(read(text))[0, 0] == 1234
    assert [type(notice) for notice in read(text).notices] == [Doubt]
    assert values(read(text, decimal=","))[0, 0] == 1.234
    settled = read(text + "0,5\t2\n")
    assert (values(settled)[0, 0], settled.notices, settled.reading.decimal) == (1.234, (), ",")


def test_missing_marks_pass_quietly_and_other_words_are_listed():
    cells = ["NA", "?", "-", "..", "#N/A", "缺失", "", "lost", "5x", "inf", "3", "4", "6", "9"]
    data = read("NA,b\n" + "".join(f"{cell},{row**2}\n" for row, cell in enumerate(cells)))
    np.testing.assert_array_equal(data.table["NA"], [np.nan] * 10 + [3, 4, 6, 9])
    assert said(data).endswith("missing: “lost” (NA, row 8), “5x” (NA, row 9) and “inf” (NA, row 10).")


@pytest.mark.parametrize(
    ("top", "names"),
    [
        ("", ("X2", "X3")),
        ("name,a,a\n", ("a", "a (2)")),
        (",X1,X2\n", ("X1", "X2")),
        ("name,a,b\n,(cm),kg\n", ("a (cm)", "b kg")),
        ("name,size,\n,long,wide\n", ("size long", "size wide")),
        ("Output,,in tonnes\nplace,a,b\n", ("a", "b")),
        ("单位：万人,,(10 000 persons)\n地区,人口,\n,城镇,乡村\n", ("人口 城镇", "人口 乡村")),
        ("place,2019,2020\n", ("2019", "2020")),
        (",400,410\n", ("400", "410")),
        ("name,$x$,<b>x</b>\n", ("$x$", "<b>x</b>")),
    ],
)
def test_headers(top, names):
    data = read(top + ROWS)
    assert (data.variables, values(data).tolist()) == (names, VALUES)


def test_a_first_row_with_gaps_is_not_a_header():
    assert read("?,audi,gas,88.6,3\n164,bmw,gas,94.5,1\n158,bmw,oil,99.8,2\n").table.shape == (3, 5)


def test_rows_of_data_are_not_taken_for_years_or_notes():
    assert values(read("a,b\n1950,1955\n12,40\n30,7\n"))[0].tolist() == [1950, 1955]
    assert read("name,a,b\n" + ROWS + "s,n.d.,n.d.\nt,4,\n").labels.tolist() == list("pqrst")


def test_lines_are_counted_as_in_an_editor():
    text = 'Title\nname,a,b\n"p\np",9,9\nq,7,3\n\nname,c,d\n' + ROWS
    assert read(text).reading.rows == (2, 5)
    assert "Another table starts at line 7" in said(read(text))
    assert read(text, rows=(7, 99)).variables == ("c", "d")
    assert values(read(text, rows=(8, 10), header=0)).tolist() == VALUES


def test_the_header_can_be_set():
    assert read("7,3\n1.5,20\n2.5,10\n4,35\n", header=1).variables == ("7", "3")
    assert read("name,a,b\nwho,first,second\n" + ROWS, header=2).variables == ("a first", "b second")


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "line",
    [
        '"x, ""y""","1.5",""',
        ",,",
        "",
        "x,3",
        "é, 2 ,-inf",
        '"x\ny",1,2',
        '5" disk,1,2',
        "Korea, Rep.,1,2",
        "# a,1",
        "007,1_0,0x1F",
        "NA,NA,NA",
        "x,1.5abc,1e",
        "x,<0.5,12%",
        'x,"1,234.5",+.5',
    ],
)
def test_a_line_is_read_the_same_in_any_block(line, end, monkeypatch):
    rows = [f"p{row},{row % 5}.5,{row % 7}" for row in range(30)]
    text = end.join(["name,a,b", *rows, line, *rows, line, "z,1,"])
    whole = read(text)
    monkeypatch.setattr(delimited, "SAMPLE_BYTES", 100)
    monkeypatch.setattr(delimited, "BLOCK_BYTES", 200)
    assert (read(text).table.to_csv(), said(read(text))) == (whole.table.to_csv(), said(whole))


@pytest.mark.usefixtures("small_blocks")
def test_surprises_late_in_a_file():
    rows = [f"{row:04};{row},5;{row % 7}" for row in range(2000)]
    rows[700], rows[1200], rows[1900] = "0700;oops;1", "1200;1.234;2", "1900;3;4;see note"
    data = read("\n".join(["code;a;b", *rows, "Source: survey"]))
    assert data.table.shape == (2000, 3)
    assert data.table["code"][1501] == "1500"
    np.testing.assert_array_equal(data.table["a"][[700, 701, 1201, 2000]], [699.5, np.nan, 1234, 1999.5])
    assert "“oops” (a, row 701)" in said(data)
    assert "left out on line 1902" in said(data)


def test_variables_come_out_without_a_copy():
    data = read("id,a,kind,b\n7,1.5,x,20\n8,2.5,y,10\n9,4,x,35\n")
    assert list(data.table) == ["id", "a", "kind", "b"]
    assert data.table.index.tolist() == [1, 2, 3]
    assert np.shares_memory(values(data), values(data))


@pytest.mark.parametrize(
    ("text", "caution"),
    [
        (
            "name,a,b,,k,c,d\np,1.5,20,,s,3,4\nq,2.5,10,,t,5,9\nr,4,35,,,,",
            "second table seems to start at the column k",
        ),
        ("name,a,b,name,a,b\np,1.5,20,s,3,4\nq,2.5,10,t,5,9\nr,4,35,u,6,1", "at the column name (2)"),
        ("name,a,b\np,7,5,20,1\nq,2,5,10,9\nr,4,1,35,3", "too few cells on lines 2, 3 and 4"),
        ("a level b\n1.5 >= 5 20\n1.5 >= 5 10\n4 < 5 35", "too few cells on lines 2, 3 and 4"),
        ("name a b c\np 1.5 20 3\nq     10 4\nr 4   35 9\ns 5   5  1", "too few cells on line 3"),
    ],
)
def test_columns_that_may_be_misaligned_are_pointed_out(text, caution):
    assert any(caution in str(notice) for notice in read(text).notices if isinstance(notice, Caution))


def test_rows_below_the_detection_limit_are_observations():
    data = read("name,a,b\no,ND,ND\n" + ROWS + "s,<0.5,<0.1\n")
    assert (data.variables, data.labels.tolist()) == (("a", "b"), list("opqrs"))


def test_numbers_near_2000_in_no_order_are_not_years():
    assert values(read("a,b,c\n1950,1960,1955\n1800,2500,2200\n1700,2300,2900\n"))[0].tolist() == [1950, 1960, 1955]


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize(("label", "mark"), [("", "NA"), ("p,", "NA"), ("", "NaN")])
def test_a_late_row_of_missing_cells_is_counted(label, mark):
    rows = [f"{label}{row % 5}.5,{row % 7}" for row in range(900)]
    rows[500], rows[600] = f"{label}{mark},{mark}", ""
    data = read("\n".join(["a,b", *rows]))
    assert (len(data.table), np.isnan(values(data)).sum()) == (899, 2)


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize("separator", ";\t,")
def test_the_decimal_mark_may_first_show_late(separator):
    data = read(f"7{separator}3\n" * 500 + f'"1,234"{separator}"0,5"')
    assert (values(data)[-1].tolist(), data.reading.decimal) == ([1.234, 0.5], ",")
