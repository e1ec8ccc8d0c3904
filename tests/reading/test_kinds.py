"""Kinds of file that are easily misread: each is read right, or raises a doubt whose cure puts it right."""

import bz2
import gzip
from io import BytesIO, StringIO
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import rdata
import scipy.io
import xlsxwriter

import pca_core as pca
from pca_core.errors import Doubt, InputError
from pca_core.reading import memory_needed, read_table, sheet_names

RNG = np.random.default_rng(0)
DATA = pd.DataFrame(RNG.normal(50, 10, (24, 3)).round(1), columns=["a", "b", "c"])
ITEMS = pd.DataFrame(RNG.integers(1, 6, (40, 4)), columns=["q1", "q2", "q3", "q4"])
NAMED = DATA.assign(name=[f"s{row}" for row in range(24)])[["name", *DATA]]


def csv(table):
    return table.to_csv(index=False).encode()


def numbers(data):
    return data.table[list(data.variables)].to_numpy()


def doubts(data):
    return [notice for notice in data.notices if isinstance(notice, Doubt)]


def cured(content, code):
    (doubt,) = (notice for notice in read_table(content).notices if notice.code == code)
    return read_table(content, **doubt.cures[0].options)


def workbook(table, change):
    file = BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        for place, row in enumerate([list(table), *table.to_numpy().tolist()]):
            sheet.write_row(place, 0, row)
        change(sheet)
    return file.getvalue()


@pytest.mark.parametrize(
    "words",
    [
        "Strongly disagree,Disagree,Neutral,Agree,Strongly agree",
        "Disagree strongly,Disagree a little,Neither agree nor disagree,Agree a little,Agree strongly",
        "Very dissatisfied,Dissatisfied,Neither satisfied nor dissatisfied,Satisfied,Very Satisfied",
        "Extremely unlikely,Somewhat unlikely,Undecided,Somewhat likely,Extremely likely",
        "Not at all important,Slightly important,Moderately important,Very important,Extremely important",
        "Not important,Slightly important,Moderately important,Important,Very important",
        "Never,Rarely,Sometimes,Often,Always",
        "never,seldom,occasionally,frequently,very frequently",
        "Never,Sometimes,About half the time,Most of the time,Always",
        "Poor,Fair,Good,Very good,Excellent",
        "Not at all,A little,Moderately,Quite a bit,Extremely",
        "1 - Strongly disagree,2,3,4,5 - Strongly agree",
        "Never (1),Rarely (2),Sometimes (3),Often (4),Always (5)",
        "非常不同意,不同意,一般,同意,非常同意",
        "很不满意,不太满意,一般,比较满意,非常满意",
        "不满意,一般,基本满意,比较满意,非常满意",
        "完全不符合,比较不符合,不确定,比较符合,完全符合",
        "A.非常反对,B.反对,C.中立,D.赞同,E.非常赞同",
        "从不,很少,有时,经常,总是",
        "Never true,Rarely true,Sometimes true,Often true,Always true",
        "Much worse,Somewhat worse,About the same,Somewhat better,Much better",
        "Not satisfied at all,Slightly satisfied,Satisfied,Very satisfied,Extremely satisfied",
        "Strongly-Disagree,Disagree,Neutral,Agree,Strongly-Agree",
        "Not at all like me,Not much like me,Somewhat like me,Mostly like me,Very much like me",
        "None,Mild,Moderate,Severe,Very severe",
        "Strongly disagree,2,3,4,Strongly agree",
        "Never 1,2,3,4,Always 5",
        "极不符合,不符合,不确定,符合,极为符合",
        "1分,2分,3分,4分,5分",
    ],
)
def test_answers_become_ordered_numbers(words):
    items = ITEMS.assign(q4=ITEMS["q4"].replace(3, 4))  # nobody chose the middle of this item
    answers = items.map(lambda level: words.split(",")[level - 1])
    data = read_table(csv(answers.assign(Timestamp=[f"2024/3/1 9:{row:02}" for row in range(40)])))
    assert (data.variables, numbers(data).tolist(), doubts(data)) == (tuple(items), items.to_numpy().tolist(), [])


def test_an_unknown_answer_between_two_poles_is_the_middle_and_a_doubt():
    data = read_table(csv(ITEMS.map(lambda level: ["Very low", "Low", "So-so", "High", "Very high"][level - 1])))
    assert (numbers(data).tolist(), [doubt.code for doubt in doubts(data)]) == (ITEMS.to_numpy().tolist(), ["scale"])


def test_items_on_an_unknown_scale_and_cells_that_hide_a_number_are_doubts():
    words = ITEMS.map(lambda level: ["Nie", "Selten", "Manchmal", "Oft", "Immer"][level - 1])
    (doubt,) = doubts(read_table(csv(words.join(DATA))))
    assert (doubt.code, doubt.values["names"]) == ("unknown_scale", list(ITEMS))
    assert "“>100” (a, row 1)" in str(doubts(read_table(csv(DATA.assign(a=[">100", *DATA["a"][1:]]))))[0])


def test_two_scales_in_one_survey_and_a_mapping_of_ones_own():
    four, five = ["Strongly disagree", "Disagree", "Agree", "Strongly agree"], ["Neutral", "Don't know"]
    first, second = ITEMS.clip(1, 4), ITEMS.add_prefix("r")
    five = [*four[:2], five[0], *four[2:]]
    table = pd.concat([first.map(lambda n: four[n - 1]), second.map(lambda n: five[n - 1])], axis=1)
    table.loc[0, "q1"] = "Don't know"
    data = read_table(csv(table))
    np.testing.assert_array_equal(numbers(data)[1:], pd.concat([first, second], axis=1)[1:])
    assert np.isnan(data.table["q1"][1])
    assert data.scales["q1"] == {**dict(zip(four, [1, 2, 3, 4], strict=True)), "Don't know": None}
    own = read_table(csv(table), scales={"q2": dict(zip(four, [-2, -1, 1, 2], strict=True)), "q3": {}})
    assert own.table["q2"].tolist() == first["q2"].map({1: -2, 2: -1, 3: 1, 4: 2}).tolist()
    assert "q3" not in own.variables


@pytest.mark.parametrize("words", ["Employed,Unemployed,Retired", "low,medium,high", "Yes,No,Maybe", "男,女,其他"])
def test_groups_are_not_scales(words):
    data = read_table(csv(DATA.assign(kind=words.split(",") * 8)))
    assert (data.variables, data.group, data.notices) == (("a", "b", "c"), "kind", ())


def test_a_platforms_own_columns_and_header_rows():
    rows = np.arange(40)
    own = {"序号": rows + 1, "提交答卷时间": "2024/3/1", "所用时间": [f"{90 + row}秒" for row in rows], "来源": "微信"}
    assert read_table(csv(pd.DataFrame(own).join(ITEMS).assign(总分=ITEMS.sum(axis=1)))).variables == tuple(ITEMS)
    own = {
        "StartDate": "2024-03-01",
        "Progress": 100 - rows % 3,
        "Finished": rows % 2,
        "ResponseId": [f"R_{r}" for r in rows],
    }
    table = pd.DataFrame(own).join(ITEMS)
    top = [["Start Date", "Progress", "Finished", "Response ID", *["How far do you agree?"] * 4]]
    for more in ([], [[f'{{"ImportId":"{name}"}}' for name in table]]):
        data = read_table(csv(pd.concat([pd.DataFrame(top + more, columns=table.columns), table])))
        assert (data.variables, len(data.table), data.label, data.group) == (tuple(ITEMS), 40, "ResponseId", None)


@pytest.mark.parametrize(
    ("code", "share"), [(99, 0.03), (99, 0.3), (9, 0.1), (-1, 0.1), (-3, 0.1), (-9, 0.1), (88, 0.1), (7, 0.1), (0, 0.1)]
)
@pytest.mark.parametrize("log", [False, True])
def test_a_code_outside_a_scale_is_a_doubt_in_every_column(code, share, log):
    is_code = np.random.default_rng(1).random(ITEMS.shape) < share
    content = csv(ITEMS.mask(is_code, code))
    preparation = pca.Preparation(log=tuple(ITEMS) if log and code > 0 else ())
    analysis = pca.Analysis(read_table(content), pca.Settings(preparation=preparation))
    (doubt,) = doubts(analysis)
    assert doubt.values["count"] == is_code.sum()
    np.testing.assert_array_equal(numbers(read_table(content, **doubt.cures[0].options)), ITEMS.mask(is_code))


@pytest.mark.parametrize("code", [-1, -9, -99.9, -888])
def test_a_negative_code_among_positive_measurements(code):
    table = DATA.copy()
    table.loc[3, "a"] = table.loc[7, "c"] = code
    assert pca.suspect_cells(table).query("is_code")["position"].tolist() == [3, 7]


def test_a_logarithm_hides_no_slip_and_counts_are_not_suspect():
    table = DATA.copy()
    table.loc[3, "a"] *= 100
    assert pca.suspect_cells(pca.Analysis(table, pca.Settings(preparation=pca.Preparation(log=("a",)))).result)[
        "position"
    ].tolist() == [3]
    counts = np.random.default_rng(2).geometric(0.45, (60, 30)) - 1
    genes = np.random.default_rng(3).poisson(np.geomspace(0.5, 500, 400), (24, 400))
    for table in (counts, genes, genes[:, :60], genes[:, 60:120]):
        assert pca.suspect_cells(pca.fit(table)).query("is_code").empty
    cover = DATA.assign(birch=[0.0] * 19 + [0.02, 0.05, 0.02, 0.1, 9.5])
    assert pca.suspect_cells(cover).empty


def test_missing_codes_for_some_columns_or_all():
    content = b"id,a,b,kind\n99,99,1.5,x\n7,2.5,99,refused\n8,4,3,x\n"
    assert read_table(content, missing_codes=[99, "refused"]).table.isna().sum().tolist() == [0, 1, 1, 1]
    assert read_table(content, missing_codes=[("b", 99)]).table.isna().sum().tolist() == [0, 0, 1, 0]
    assert "given for c, which the table lacks" in str(read_table(content, missing_codes=[("c", 99)]).notices[0])


@pytest.mark.parametrize(
    "header",
    [
        "Geneid,Start,End,Length,x.bam,y.bam,z.bam",
        "Compound,m/z,RT (min),Mass,QC1,Sample 1,Sample 2",
        "Symbol,Start,End,Length,liver,heart,lung",
        "Name,m/z,RT [min],Mass,x,y,z",
        "代谢物,质荷比,保留时间,分子量,甲,乙,丙",
    ],
)
def test_samples_in_columns(header):
    facts = pd.DataFrame({"name": NAMED["name"], "p": DATA["a"] * 10 // 1, "q": DATA["b"] // 1, "r": DATA["c"] // 1})
    data = cured(csv(facts.join(DATA).set_axis(header.split(","), axis=1)), "samples_in_columns")
    assert (data.labels.tolist(), doubts(data)) == (header.split(",")[4:], [])
    np.testing.assert_array_equal(numbers(data), DATA.T)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        ("<0.02 < 0.04 ND", [0.01, 0.02, 0.01]),
        ("BDL n.d. 未检出", [0.15] * 3),
        ("ND(0.2) 未检出(<0.4) <检出限", [0.1, 0.2, 0.1]),
        ("N/D <L.O.D. undetected", [0.15] * 3),
        ("<LOD 0.1L ≤0,2", [0.05, 0.05, 0.1]),
    ],
)
def test_values_below_a_detection_limit(cells, values):
    table = DATA[:7].assign(d=[*cells.replace("< ", "<_").split(), "0.3", "0.5", "1", "2"], e=["<1"] * 5 + ["2", "3"])
    content = csv(table).replace(b"_", b" ")
    data = read_table(content)
    assert (data.variables, data.table["d"][:3].tolist()) == (("a", "b", "c", "d"), values)
    assert "3 cells below the detection limit" in str(data.notices[0])
    assert read_table(content, below_limit="missing").table["d"].isna().sum() == 3


@pytest.mark.parametrize(
    "extra",
    [
        {"Latitude": DATA["a"] / 3, "Longitude": DATA["b"] * 2},
        {"Easting (m)": DATA["a"] * 10_000, "Northing (m)": DATA["b"] * 100_000},
        {"经度": DATA["a"] * 2, "纬度": DATA["b"] / 2},
        {"POINT_X": DATA["a"], "POINT_Y": DATA["b"]},
        {"E": DATA["a"] * 10_000, "N": DATA["b"] * 100_000},
        {"owner": [1, 2] * 12},
        {"文化程度": [1, 2, 3] * 8},
        {"Sex": [1, 2] * 12},
        {"treatment": [0, 1, 2] * 8},
        {"您的性别": [1, 2] * 12},
        {"dose": range(24)},
    ],
)
def test_numbers_that_may_not_be_measurements(extra):
    data = read_table(csv(DATA.assign(**extra)))
    (doubt,) = doubts(data)
    assert (data.variables, doubt.cures[0].options) == (("a", "b", "c"), {"variables": ("a", "b", "c", *extra)})


def test_x_and_y_beside_named_measurements_may_be_a_map():
    named = DATA.set_axis(["zinc", "lead", "copper"], axis=1).assign(x=DATA["a"] / 7, y=DATA["b"] / 3)
    (doubt,) = doubts(read_table(csv(named)))
    assert doubt.cures[0].options == {"variables": ("zinc", "lead", "copper")}
    assert doubts(read_table(csv(named.assign(z=DATA["c"] / 2)))) == []


def test_years_under_another_name_stay_a_variable_with_a_doubt():
    data = read_table(csv(DATA.assign(Opened=[*range(2005, 2023), *range(2008, 2014)])))
    assert (data.variables[-1], doubts(data)[0].cures[0].options) == ("Opened", {"variables": ("a", "b", "c")})


@pytest.mark.parametrize("name", ["index", "Subject"])
def test_numbers_of_subjects_who_have_unequal_counts_of_rows(name):
    data = read_table(csv(DATA.assign(**{name: [*range(3, 11), *range(1, 17)]})))
    assert (data.variables, doubts(data)[0].values["names"]) == (("a", "b", "c"), [name])


def test_background_questions_beside_items():
    data = read_table(csv(ITEMS.assign(age=np.arange(40) % 23 + 18, school=[1, 2, 3, 4] * 10)))
    assert (data.variables, [doubt.values["names"] for doubt in doubts(data)]) == (tuple(ITEMS), [["age", "school"]])


def test_items_need_no_numbered_names():
    items = ITEMS.set_axis(["Staff listen", "Fair prices", "Clean rooms", "Good food"], axis=1)
    data = read_table(csv(items.assign(seconds=np.arange(40) ** 2 + 60)))
    assert (data.variables, doubts(data)[0].values["names"]) == (tuple(items), ["seconds"])


def test_a_measurement_beside_a_spectrum():
    bands = pd.DataFrame(np.random.default_rng(4).random((24, 30)), columns=map(str, range(900, 1200, 10)))
    data = read_table(csv(bands.assign(fat=DATA["a"])))
    assert (data.variables, doubts(data)[0].values["names"]) == (tuple(bands), ["fat"])


@pytest.mark.parametrize("name", ["Total", "全市合计", "All regions", "Norway", ""])
@pytest.mark.parametrize("at", [0, 9, 24])
def test_a_total_beside_rates(name, at):
    total = pd.DataFrame([[name, DATA["a"].sum(), DATA["b"].sum(), DATA["c"].mean()]], columns=NAMED.columns)
    content = csv(pd.concat([NAMED[:at], total, NAMED[at:]]))
    np.testing.assert_array_equal(numbers(read_table(content)), DATA)
    assert len(cured(content, "totals").table) == 25


@pytest.mark.parametrize(
    "row", ["Transform:,5,5,1", "tcode,1,2,1", "指标方向,1,-1,1", "Weight,0.2,0.5,0.3", "flag:,1,0,1"]
)
def test_a_row_of_codes(row):
    content = csv(NAMED).replace(b"\n", f"\n{row}\n".encode(), 1)
    np.testing.assert_array_equal(numbers(read_table(content)), DATA)
    assert len(cured(content, "totals").table) == 25


@pytest.mark.parametrize(
    "row", ["x,unknown,unknown,4", "x,refused,refused,refused", "x,lost,broken,4", "x,1900,1905,1910"]
)
@pytest.mark.parametrize("title", ["", "Table 2\n"])
def test_an_odd_first_observation_is_no_header(row, title):
    data = read_table(title.encode() + csv(NAMED).replace(b"\n", f"\n{row}\n".encode(), 1))
    assert (data.variables, len(data.table)) == (("a", "b", "c"), 25)


def test_a_first_row_that_could_be_either():
    content = b"1900,1905,1910\n1950,1978,1885\n2072,2012,2040\n2004,1995,2026\n"
    assert (len(read_table(content).table), cured(content, "header").variables) == (4, ("1900", "1905", "1910"))


@pytest.mark.parametrize(
    ("words", "count"),
    [("-,+,++", 3), ("NA,EU,AS", 3), ("-,low,high", 3), ("null,het,wt", 3), ("待判,甲,乙", 2), ("?,1,2", 2)],
)
def test_groups_named_like_a_mark_for_missing(words, count):
    data = read_table(csv(DATA.assign(group=words.split(",") * 8)))
    assert (data.group, data.table["group"].nunique(), data.variables) == ("group", count, ("a", "b", "c"))


def test_a_rare_mark_among_groups_is_missing():
    assert read_table(csv(DATA.assign(sex=["NA"] * 2 + ["M", "F"] * 11))).table["sex"].isna().sum() == 2


def test_percentages_and_fractions_among_numbers():
    assert read_table(b"a,b\n0.25,1\n12.5%,1/2\n0.4,2 1/4\n").table.to_dict("list") == {
        "a": [0.25, 0.125, 0.4],
        "b": [1, 0.5, 2.25],
    }
    assert read_table(b"a,b,day\n25,1,1/2\n12.5%,7,3/4\n40,2,5/6\n9,3,7/8\n").table.iloc[1].tolist() == [12.5, 7, "3/4"]


def test_a_fraction_or_a_footnote_mark_never_joins_the_digits_before_it():
    data = read_table("a,b\n7½,1.5\n6¾,4\n5,2.25\n8,3.5²\n".encode())
    np.testing.assert_array_equal(numbers(data), [[7.5, 1.5], [6.75, 4], [5, 2.25], [8, np.nan]])
    assert "3.5²" in str(doubts(data)[0])
    assert read_table(rb"\begin{pmatrix}1 & \frac12 \\ \frac{1}2 & 1\end{pmatrix}").values.iat[0, 1] == 0.5


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize("has_grand_total", [False, True])
def test_subtotals_under_any_name_above_or_below_their_rows(step, has_grand_total):
    def summed(rows, name):
        return pd.DataFrame([{"name": name, "a": rows["a"].sum(), "b": rows["b"].sum(), "c": rows["c"].mean()}])

    runs = {"North": NAMED[:7], "Island": NAMED[7:8], "South": NAMED[8:]}
    parts = [part for name, rows in runs.items() for part in (rows, summed(rows, name))]
    content = csv(pd.concat(parts + [summed(NAMED, "Country")] * has_grand_total)[::step].round(1))
    data = read_table(content)
    np.testing.assert_array_equal(numbers(data), DATA[::step])
    assert len(cured(content, "totals").table) == 27 + has_grand_total


def with_rows(*parts):
    """Rows of NAMED, and between them pairs of a name and its numbers."""
    frames = [
        part if isinstance(part, pd.DataFrame) else pd.DataFrame([{"name": part[0], **part[1]}]) for part in parts
    ]
    return csv(pd.concat(frames).round(1))


FIRST, SECOND, THIRD = DATA[:7], DATA[7:12], DATA[12:]
SUMMARIES = {
    "group means": [NAMED[:7], ("N", FIRST.mean()), NAMED[7:12], ("E", SECOND.mean()), NAMED[12:], ("", THIRD.mean())],
    "nested": [
        *(("North", DATA[:12].sum()), ("NW", FIRST.sum()), NAMED[:7], ("NE", SECOND.sum()), NAMED[7:12]),
        *(("South", THIRD.sum()), NAMED[12:]),
    ],
    "regions first": [("全国", DATA.sum()), ("东部", DATA[::2].sum()), ("西部", DATA[1::2].sum()), NAMED],
    "a footer of unknown words": [NAMED, ("Mean", DATA.mean()), ("LSD (5%)", DATA.std() * 2), ("F", DATA.min())],
    "a named mean": [NAMED, ("OECD average", FIRST.mean())],
    "a part of a row": [NAMED[:3], ("其中：市区", DATA.iloc[2] / 3), NAMED[3:]],
    "unused formulas": [NAMED, ("", DATA.min() * 0), ("", DATA.min() * 0)],
}


@pytest.mark.parametrize("kind", SUMMARIES)
def test_rows_that_sum_up_others_are_a_doubt(kind):
    data = read_table(with_rows(*SUMMARIES[kind]))
    np.testing.assert_array_equal(numbers(data), DATA)
    assert [doubt.code for doubt in doubts(data)] == ["totals"]


def test_ratings_and_rows_of_zeros_are_not_summaries():
    rated = NAMED.assign(grade=["Above average", "Below average", *["Good", "Fair"] * 11])[["name", "grade", *DATA]]
    noted = pd.concat([DATA, DATA[:2] * 0], ignore_index=True).assign(note=["", "wet", *[""] * 24])
    assert [len(read_table(csv(table)).table) for table in (rated, noted)] == [24, 26]


def test_a_value_that_is_labelled_response_is_kept(tmp_path):
    table = DATA.assign(effect=[0.0, 1, 2, 3] * 6)
    pyreadstat.write_sav(table, tmp_path / "a.sav", variable_value_labels={"effect": {0: "None", 3: "Response"}})
    assert read_table(tmp_path / "a.sav").table["effect"].tolist() == [0, 1, 2, 3] * 6


def test_plain_tables_have_no_subtotals_by_chance():
    rng = np.random.default_rng(1)
    for rows, columns in rng.integers((6, 2), (60, 7), (150, 2)):
        level = rng.lognormal(2, 0.5, (rows, 1))
        values = (level * rng.lognormal(0, 0.1, (rows, columns))).round(rng.integers(2))
        assert len(read_table(csv(pd.DataFrame(values).add_prefix("v")), kind="observations").table) == rows


def test_a_column_of_totals_and_an_unknown_notation_are_doubts():
    (doubt,) = doubts(read_table(csv(NAMED.assign(Total=DATA.sum(axis=1).round(1)))))
    assert doubt.cures[0].options == {"variables": ("a", "b", "c")}
    assert not doubts(read_table(csv(NAMED.assign(Total=DATA["a"] * DATA["b"]))))
    (doubt,) = doubts(read_table(csv(NAMED.assign(d=[f"{value} (3.0)" for value in DATA["a"]]))))
    assert (doubt.code, doubt.values["names"]) == ("unread_numbers", ["d"])


def test_powers_of_ten_and_marked_numbers():
    cells = {"6.2×10^4": 62000, "3.5×10⁻³": 0.0035, "2x10⁵": 2e5, "94·2": 94.2, "7.5†": 7.5, "41.4 ab": 41.4}
    content = "a,b\n" + "".join(f"{cell},{row * row}.5\n" for row, cell in enumerate(cells))
    assert read_table(content.encode()).table["a"].tolist() == list(cells.values())


def test_what_a_file_declares_about_answers_factors_and_periods(tmp_path):
    labels = {"q1": {1: "Never", 5: "Always", 6: "Don't know"}}
    items = ITEMS.astype(float).assign(q1=[6.0, 6.0, *ITEMS["q1"][2:]])
    pyreadstat.write_sav(items, tmp_path / "a.sav", variable_value_labels=labels)
    assert read_table(tmp_path / "a.sav").table["q1"].isna().tolist() == [True] * 2 + [False] * 38
    pyreadstat.write_dta(DATA.assign(m=720.0 + np.arange(24) * 2), tmp_path / "a.dta", variable_format={"m": "%tm"})
    rdata.write_rds(tmp_path / "a.rds", DATA.assign(m=pd.Categorical(["4", "6", "8"] * 8)))
    assert read_table(tmp_path / "a.dta").variables == read_table(tmp_path / "a.rds").variables == ("a", "b", "c")


def test_a_level_that_nobody_chose_keeps_its_number():
    words = np.array(["Strongly disagree", "Neutral", "Neutral", "Agree", "Strongly agree"])
    np.testing.assert_array_equal(
        numbers(read_table(csv(ITEMS.map(lambda level: words[level - 1])))), ITEMS.replace(2, 3)
    )


@pytest.mark.parametrize("heading", ["Wavenumber (cm-1)", "波长/nm", ""])
def test_spectra_in_columns_are_named_by_their_axis(heading):
    spectra = pd.DataFrame(RNG.random((40, 5)).round(3), 4000 - 3.5 * np.arange(40), list("PQRST"))
    data = cured(spectra.to_csv(index_label=heading).encode(), "samples_in_columns")
    assert (data.variables[:2], data.labels.tolist()) == (("4000.0", "3996.5"), list("PQRST"))
    np.testing.assert_array_equal(numbers(data), spectra.T)


def test_a_codebook_gives_way_and_remarks_are_no_groups(xlsx):
    rows = [["地区", "您的建议", "a", "b"], ["北京", "无", 1.5, 9], ["黑龙江", "无", 4, 2], ["上海", "好", 3, 5]]
    data = read_table(xlsx({"Codebook": [["item", "low", "high"], ["a", 1, 5], ["b", 2, 9]], "Data": rows}))
    assert (data.labels.tolist(), data.group) == (["北京", "黑龙江", "上海"], None)


def test_hidden_rows_and_columns():
    def hide(sheet):
        sheet.set_row(3, options={"hidden": True})
        sheet.set_column(2, 2, options={"hidden": True})

    content = workbook(NAMED, hide)
    assert "line 4 and the column b" in str(doubts(read_table(content))[0])
    np.testing.assert_array_equal(numbers(cured(content, "hidden")), DATA.drop(index=2, columns="b"))


def test_hidden_cells_on_the_second_sheet_of_a_legacy_workbook():
    content = Path(__file__).with_name("hidden.xls").read_bytes()  # as LibreOffice saves it
    assert "line 4 and the column b" in str(doubts(read_table(content))[0])
    assert numbers(cured(content, "hidden")).tolist() == [[1.5, 30], [2.5, 10], [4.5, 20]]


def test_merged_and_hidden_cells_in_ods(ods):
    first = '<table:table-cell office:value-type="string" table:number-rows-spanned="2">'
    first += "<text:p>y</text:p></table:table-cell>"
    cells = '<table:table-cell office:value-type="float" office:value="7"/>' * 2
    more = f"<table:table-row>{first}{cells}</table:table-row>"
    more += f'<table:table-row table:visibility="filter"><table:covered-table-cell/>{cells}</table:table-row>'
    data = read_table(ods([["kind", "a", "b"], ["x", 1.5, 2], ["x", 3, 9]], more))
    assert (data.table["kind"].tolist(), [doubt.code for doubt in doubts(data)]) == (list("xxyy"), ["hidden"])


def test_a_name_merged_over_its_rows():
    def merge(sheet):
        for top in (1, 13):
            sheet.merge_range(top, 0, top + 11, 0, f"from {top}")

    content = workbook(DATA.assign(kind="")[["kind", *DATA]], merge)
    assert read_table(content).table["kind"].value_counts().tolist() == [12, 12]


def test_other_sheets_are_named_and_like_ones_stack(xlsx):
    def rows(table):
        return [list(table), *table.to_numpy().tolist()]

    later = NAMED.assign(a=DATA["a"] + 1)[["name", "c", "b", "a"]]
    content = xlsx({"About": [["Read me"]], "2020": rows(NAMED), "2021": rows(later), "Items": rows(ITEMS)})
    assert doubts(read_table(content))[0].values["others"] == ["2021", "Items"]
    data = cured(content, "other_sheets")
    assert (data.label, data.time, data.labels[24], doubts(data)) == ("name", "Sheet", "s0 2021", [])
    np.testing.assert_array_equal(numbers(data), pd.concat([DATA, later[list(DATA)]]))
    with pytest.raises(InputError, match="2020 and Items have different columns"):
        read_table(content, sheet=["2020", "Items"])
    for refused, cause in [
        ([[1, 0.5, 0.2], [0.5, 1, 0.3], [0.2, 0.8, 1]], "not symmetric"),
        (rows(long()), "pivot it"),
    ]:
        with pytest.raises(InputError, match=f"Sheet first: .*{cause}"):
            read_table(xlsx({"first": refused, "second": rows(NAMED)}))


def long():
    return DATA.assign(place=list("pqrs") * 6, year=np.arange(24) // 4 + 2001).melt(["place", "year"])


def test_a_long_table_with_two_keys_is_a_panel():
    data = read_table(csv(long()), pivot=("place", "year", "variable", "value"))
    assert (data.label, data.time, data.labels[5]) == ("place", "year", "q 2002")
    np.testing.assert_array_equal(numbers(data), DATA)


@pytest.mark.parametrize(
    "keys",
    [
        {"地区": list("甲乙丙丁") * 6, "年份": np.arange(24) // 4 + 2015},
        {"firm id": [7, 12, 30, 41] * 6, "when": [f"2020Q{n // 4}" for n in range(24)]},
        {"subject": np.arange(24) // 3 + 1, "wave": [1, 2, 3] * 8},
    ],
)
def test_entities_at_several_times(keys):
    data = read_table(csv(pd.DataFrame(keys).join(DATA)))
    assert (data.label, data.time, data.variables, data.labels.is_unique) == (*keys, ("a", "b", "c"), True)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2 3\n3 2", "negative eigenvalue"),
        ("4\n9 1\n7 8 2", "negative eigenvalue"),
        ("4 1 0\n-3 0\n2", "variance of -3"),
        ("1 .5 .3 .2\n1 .1\n1 .4\n1", "line 2 has 2 numbers where it needs 3"),
        ("a 9\nb 2 4\nc 1 3 5 16\nd 1 2 3 25", "line 3 has 4 numbers where it needs 3"),
        ("a,1\nb,.4,1\nc,.2,.3,1\nd,.1,.5,1", "line 4 has 3 numbers where it needs 4"),
        ("1 .5 .3\n1 .2\n.3 .2 1", "line 2 has 2 numbers where it needs 3"),
        ("9 2 1 5\n2 4 3 6\n1 16 7\n5 6 7 25", "line 3 has 3 numbers where it needs 4"),
    ],
)
def test_an_impossible_matrix_is_never_rows(text, cause):
    with pytest.raises(InputError, match=cause):
        pca.fit(read_table(text.encode()))


@pytest.mark.parametrize(
    "text",
    [
        "1/2 1/4\n1/4 1",
        "1/2\n1/4 1",
        "[½ ¼; ¼ 1]",
        ",a,b\na,1/2,1/4\nb,1/4,1",
        r"\begin{pmatrix}\frac{1}{2} & \frac{1}{4} \\ \frac{1}{4} & 1\end{pmatrix}",
    ],
)
def test_a_matrix_with_fractions(text):
    assert read_table(text.encode()).values.to_numpy().tolist() == [[0.5, 0.25], [0.25, 1]]


def zipped(members):
    file = BytesIO()
    with ZipFile(file, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def test_more_formats_and_open_files(tmp_path):
    pyreadstat.write_dta(NAMED, tmp_path / "a.dta")
    pyreadstat.write_dta(NAMED, tmp_path / "old.dta", version=10)
    rdata.write_rds(tmp_path / "a.rds", NAMED.astype({"name": object}), compression="xz")
    rdata.write_rda(tmp_path / "a.rda", {"n": 3, "d": DATA})
    scipy.io.savemat(tmp_path / "a.mat", {"title": "x", "n": 3, "X": DATA.to_numpy()}, do_compression=True)
    packed = [gzip.compress(csv(DATA)), bz2.compress(csv(DATA)), zipped({"README": "Hello", "d/a.csv": csv(DATA)})]
    packed.append(zipped({"a.xlsx": workbook(DATA, id), "__MACOSX/._a.xlsx": "x"}))
    for source in [*tmp_path.iterdir(), *packed, BytesIO(csv(DATA)), StringIO(csv(DATA).decode())]:
        data = read_table(source)
        assert (numbers(data).tolist(), doubts(data)) == (DATA.to_numpy().tolist(), [])
    assert sheet_names(packed[2]) == ["README", "d/a.csv"]


def test_archives_keep_to_the_limits(monkeypatch):
    monkeypatch.setattr("pca_core.reading.parsing.files.MAX_BYTES", 1_000_000)
    with pytest.raises(InputError, match="unpacks to more than 1 MB"):
        read_table(gzip.compress(b"1,2\n" * 300_000))
    with pytest.raises(InputError, match="packed more than once"):
        read_table(gzip.compress(gzip.compress(csv(DATA))))
    with pytest.raises(InputError, match="damaged"):
        read_table(gzip.compress(csv(DATA))[:50])


def test_what_spss_and_parquet_declare(sav):
    labels = {name: dict(enumerate("abcde", 1)) for name in ("q1", "q2")} | {"q3": dict(enumerate("vwxyz", 1))}
    levels = {"q1": "ordinal", "q2": "ordinal", "q3": "nominal", "q4": "scale"}
    data = read_table(sav(ITEMS, variable_value_labels=labels, variable_measure=levels))
    assert (data.variables, data.group) == (("q1", "q2", "q4"), "q3")
    data = read_table(DATA.assign(plot=np.arange(24) ** 2).set_index("plot").to_parquet())
    assert (data.variables, data.label) == (("a", "b", "c"), "plot")


def test_a_file_of_annotations_needs_no_numbers():
    data = read_table(b"sample;diet;cage\ns1;fat;A\ns2;lean;A\ns3;fat;B\n", kind="annotations")
    assert (data.label, data.annotations, data.table["diet"].tolist()) == (
        "sample",
        ("diet", "cage"),
        ["fat", "lean", "fat"],
    )


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp932", "身長,握力"),
        ("cp949", "인구,면적"),
        ("cp1251", "Рост,Вес"),
        ("cp1250", "Długość,Głębokość"),
    ],
)
def test_a_legacy_encoding_is_shown_with_a_name(encoding, names):
    data = read_table(f"{names}\n1.5,20\n2.5,10\n4,35\n".encode(encoding))
    assert data.variables == tuple(names.split(","))
    assert f"“{data.variables[0]}”" in str(data.notices[0])


def test_big5_can_be_chosen_and_a_close_encoding_is_one_click_away():
    rows = "\n1.5,20\n2.5,10\n4,35\n"
    assert read_table(f"身高,體重{rows}".encode("big5"), encoding="big5hkscs").variables == ("身高", "體重")
    assert cured(f"身高,體重{rows}".encode("big5"), "encoding").variables == ("身高", "體重")
    content = f"Févr,Août{rows}".encode("cp1252")
    assert ("Févr", "Août") in (read_table(content).variables, cured(content, "encoding").variables)
    assert "“Août”" in str(doubts(read_table(content))[0])


def test_a_stray_cell_within_the_limits_is_refused_at_once(xlsx):
    with pytest.raises(InputError, match="row 1,000,000 and column 99"):
        read_table(xlsx({"Data": [["a", "b"], [1, 5], [4, 2]]}, far=(999_999, 98)))


def test_the_memory_that_reading_takes_follows_the_cells():
    dense, sparse = b"Y,N\n" * 50_000, b"3.14159265,2.71828183\n" * 10_000
    assert memory_needed(dense) == memory_needed(gzip.compress(dense)) == memory_needed(zipped({"a": dense}))
    assert memory_needed(dense) > 2 * memory_needed(sparse) >= 10 * len(sparse)


def test_progress_is_told_and_may_cancel(monkeypatch):
    class Cancelled(Exception):
        pass

    def cancel(share):
        raise Cancelled

    monkeypatch.setattr("pca_core.reading.parsing.delimited.BLOCK_BYTES", 50_000)
    content, shares = b"a,b\n" + b"1.5,20\n2.5,10\n" * 20_000, []
    read_table(content, progress=shares.append)
    assert (len(shares) > 2, sorted(shares), shares[-1]) == (True, shares, 1)
    for source in (content, workbook(DATA, id)):
        with pytest.raises(Cancelled):
            read_table(source, progress=cancel)
