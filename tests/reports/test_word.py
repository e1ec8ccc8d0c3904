import io
import re

import docx
import numpy as np
import openpyxl
import pandas as pd
import pytest

from pca_dashboard.export.reports import report_bytes
from pca_dashboard.figures import fonts
from tests.visitor import study_of


def word(data, language="en", **choices):
    return docx.Document(io.BytesIO(report_bytes(".docx", study_of(data, language, **choices))))


def styled(document, *styles):
    """With the text of fields, which python-docx passes over."""
    return ["".join(each._p.xpath(".//w:t/text()")) for each in document.paragraphs if each.style.name in styles]


def test_the_chapter_has_the_order_of_a_thesis():
    document = word("wine", opened=["clustering"])
    titles = " | ".join(styled(document, "Heading 1", "Heading 2", "Caption", "Table Caption"))
    order = [
        "Method",
        "KMO",
        "Total variance",
        "Scree plot",
        "Loadings",
        "The meaning",
        "Figure . +Biplot",
        "Clustering",
    ]
    assert re.search(".*".join(order), titles)
    assert "Scores" not in titles
    assert len(document.inline_shapes) == len(styled(document, "Caption")) >= 3
    assert {table.style.name for table in document.tables} == {"Three Lines"}


@pytest.mark.parametrize(("language", "table", "figure"), [("en", "Table", "Figure"), ("zh", "表", "图")])
def test_word_can_renumber_the_captions(language, table, figure):
    document = word("schoolboys", language)
    fields = document.element.xpath("//w:fldSimple/@w:instr")
    for label, style in ((table, "Table Caption"), (figure, "Caption")):
        captions = styled(document, style)
        assert [text.split()[:2] for text in captions] == [[label, str(n + 1)] for n in range(len(captions))]
        assert fields.count(rf" SEQ {label} \* ARABIC ") == len(captions) > 1


def test_long_tables_of_rows_go_to_excel_but_a_table_of_variables_is_whole():
    values = np.random.default_rng(0).normal(size=(300, 60))
    document = word(values, k=2, added=["biplot.scores"], omitted=["biplot.biplot", "components", "variables.picture"])
    assert {len(table.rows) for table in document.tables} >= {1 + 15, 1 + 60}
    assert max(len(table.rows) for table in document.tables) == 1 + 60
    assert "first 15 of 300 rows are shown. The Excel report" in " ".join(styled(document, "Note"))


def test_names_stay_text(small):
    document = word(small.set_axis(["a-b $x$", "<w:b/>", "bell\x07 中文"], axis=1))
    names = {cell.text for table in document.tables for cell in table.columns[0].cells}
    assert {"a-b $x$", "<w:b/>", "bell  中文"} <= names


def test_a_figure_that_no_font_can_write_is_named_as_missing(monkeypatch, small):
    monkeypatch.setattr(fonts, "installed", lambda: ("DejaVu Sans",))
    document = word(pd.DataFrame(small).add_prefix("量"))
    assert "The figure “Biplot” is missing. No font" in " ".join(styled(document, "Note"))


def test_a_3d_view_is_printed_as_its_plane():
    document = word("arrests", depth="PC3")
    assert "PC1 and PC2 together show 86.8% of the variance." in styled(document, "Body Text")
    assert styled(document, "Caption")[-1].endswith("Biplot")


def test_main_loadings_are_bold_in_every_format():
    study = study_of("arrests", sort_loadings=True, k=2, omitted=["components", "biplot", "variables.picture"])
    runs = docx.Document(io.BytesIO(report_bytes(".docx", study))).element.xpath("//w:tc//w:r[w:rPr/w:b]")
    expected = ["0.92", "0.86", "0.84", "0.87"]  # R's prcomp
    assert [run.text for run in runs] == expected
    assert re.findall("<strong>(.*?)</strong></td>", report_bytes(".html", study).decode()) == expected
    sheet = openpyxl.load_workbook(io.BytesIO(report_bytes(".xlsx", study)))["Loadings, sorted"]
    assert sorted(f"{sheet[str(rule.sqref)].value:.2f}" for rule in sheet.conditional_formatting) == sorted(expected)
