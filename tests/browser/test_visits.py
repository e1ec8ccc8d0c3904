import re

import numpy as np
from playwright.sync_api import expect

from pca_dashboard.cli import main
from tests.live import SMALL, press, serving, upload

NAMES = ["a*b*", "$x$", "<b>x</b>", "![i](u)", "<img src=u>", "%{x} :smile:"]


def table_text(names, rows=30):
    values = np.random.default_rng(0).normal(size=(rows, len(names))).round(3)
    return "\n".join(",".join(map(str, row)) for row in [names, *values.tolist()])


def test_upload_switch_and_keep_the_choices(visit, server):
    page = visit(server.url)
    expect(page.locator("p.finding")).to_contain_text("85.1%")
    upload(page, SMALL)
    expect(page.locator("header.page")).to_contain_text("mine.csv · 5 rows, 3 variables")
    expect(page.locator(".js-plotly-plot")).to_have_count(3)
    press(page, "Covariance")
    expect(page.locator("p.finding")).to_contain_text("so PC1 is almost a alone")
    expect(page.locator(".js-plotly-plot").nth(1)).to_contain_text("PC1 (>99.9%)")
    press(page, "中文")
    page.get_by_role("link", name="对比").click()
    expect(page.locator("p.advice")).to_contain_text("建议用相关阵")
    upload(page, "words only\nnothing else\n", "prose.txt")
    expect(page.locator("p.refusal")).to_contain_text("无法使用 prose.txt")
    page.get_by_role("link", name="概览").click()
    expect(page.locator("header.page")).to_contain_text("mine.csv · 5 个样品，3 个变量协方差阵")
    expect(page).to_have_url(re.compile(r"/\?data=own&basis=covariance&lang=zh$"))


def test_selected_points_show_as_rows(visit, server):
    page = visit(f"{server.url}/biplot?example=arrests", viewport={"width": 1280, "height": 1400})
    point = page.locator(".scatterlayer .trace").first.locator(".point").nth(1)
    point.hover(force=True)
    expect(page.locator(".hovertext")).to_contain_text("Alaska")
    point.click(force=True)
    expect(page.get_by_test_id("stDataFrame")).to_have_count(2)
    expect(page.get_by_test_id("stDataFrame").first.locator("tbody tr")).to_contain_text(["Alaska"])


def test_a_closed_popover_keeps_its_choices(visit, server):
    page = visit(f"{server.url}/biplot")
    press(page, "Covariance")
    expect(page.locator("p.finding")).to_contain_text("99.98%")
    page.get_by_role("button", name="More").click()
    expect(page.get_by_role("radio", name="Scores of variance 1 and loadings")).to_be_checked()
    page.get_by_text("Scores and eigenvectors").click()
    expect(page.locator("p.remark").first).to_contain_text(re.compile("Arrows are eigenvectors.*Each ellipse"))


def test_names_stay_text_on_screen_and_in_a_report(visit, server, tmp_path):
    page = visit(f"{server.url}/variables")
    upload(page, table_text(NAMES))
    (tmp_path / "odd.csv").write_text(table_text(NAMES))
    assert main(["analyze", str(tmp_path / "odd.csv"), "--out", str(tmp_path / "odd.html")]) == 0
    for shown in (page, visit((tmp_path / "odd.html").as_uri())):
        expect(shown.locator(".js-plotly-plot:has(.hm)").first.locator(".ytick text")).to_have_text(NAMES)
        for name in NAMES:
            expect(shown.locator("ul.sentences")).to_contain_text(name)
        expect(shown.locator("img[src=u]")).to_have_count(0)


def test_a_report_downloads(visit, server):
    page = visit(server.url)
    press(page, "Save or export")
    with page.expect_download() as report:
        page.get_by_role("button", name="Download the report").click()
    assert report.value.suggested_filename == "pca-wine-correlation.docx"
    assert report.value.path().read_bytes().startswith(b"PK")


def test_a_class_shares_the_teachers_files_and_nothing_else(visit, tmp_path):
    (tmp_path / "week1.csv").write_text(SMALL)
    settings = {"PCA_DASHBOARD_MEMORY_MB": "3"}
    with serving("--data", tmp_path, **settings) as server:
        first, second = visit(server.url), visit(f"{server.url}/?example=week1.csv")
        upload(first, table_text("pqrs"), "secret.csv")
        press(first, "中文")
        press(first, "协方差阵")
        expect(first.locator("header.page")).to_contain_text("secret.csv · 30 个样品，4 个变量协方差阵")

        upload(second, table_text("abcdefghij", rows=15_000), "large.csv")
        expect(second.locator("p.refusal")).to_contain_text("no memory left")
        expect(second.locator("header.page")).to_contain_text("week1.csv · 5 rows, 3 variablesCorrelation")
        second.get_by_test_id("stSidebar").get_by_role("combobox").first.click()
        expect(second.get_by_role("listbox")).to_contain_text("Wine")
        expect(second.get_by_role("listbox")).not_to_contain_text("secret")

        upload(first, table_text("pqrs", rows=5000), "next.csv")
        expect(first.locator("header.page")).to_contain_text("next.csv · 5,000 个样品")
