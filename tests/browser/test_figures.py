"""Figures and tables as a mouse and a finger meet them."""

from io import BytesIO

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.live import SMALL, upload

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True, "user_agent": "Mobile"}


def overlap(one, other):
    a, b = one.bounding_box(), other.bounding_box()
    return all(a[at] < b[at] + b[size] and b[at] < a[at] + a[size] for at, size in (("x", "width"), ("y", "height")))


def test_on_a_phone_a_swipe_scrolls_no_toolbar_shows_and_the_uploader_is_in_sight(server, visit):
    page = visit(f"{server.url}/biplot", **PHONE)
    plot = page.locator(".js-plotly-plot")
    expect(plot.locator(".legend")).to_be_visible()
    ends, box = "plot => plot._fullLayout.yaxis.range", plot.bounding_box()
    before, finger = plot.evaluate(ends), page.context.new_cdp_session(page)
    for step, kind in enumerate(["touchStart", *["touchMove"] * 8]):
        touch = {"x": 200, "y": box["y"] + 220 - 20 * step}
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [touch]})
    finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    page.wait_for_function("document.querySelector('[data-testid=stMain]').scrollTop > 60")
    assert plot.evaluate(ends) == before

    page.get_by_test_id("stDataFrame").first.tap()
    expect(page.locator(".modebar-btn:visible, [data-testid=stElementToolbar]:visible")).to_have_count(0)
    page.get_by_test_id("stExpandSidebarButton").tap()
    expect(page.get_by_test_id("stSidebar").get_by_test_id("stFileUploaderDropzone")).to_be_in_viewport(ratio=1)


def test_a_table_has_no_download_but_ours_and_toolbars_cover_nothing(server, visit):
    page = visit(f"{server.url}/components")
    plot, table = page.locator(".js-plotly-plot"), page.get_by_test_id("stDataFrame").first
    table.hover()
    expect(table.locator("button[aria-label^=Search]")).to_be_visible()
    shown = table.locator("[data-testid=stElementToolbar] button:visible").evaluate_all(
        "all => all.map(b => b.ariaLabel)"
    )
    assert not [label for label in shown if "download" in label.lower() or "csv" in label.lower()]
    assert not overlap(table.get_by_test_id("stElementToolbar"), page.get_by_test_id("stDownloadButton").first)
    plot.hover()
    assert not overlap(plot.locator(".modebar"), plot.locator(".legend"))


@pytest.mark.parametrize("example", ["states", "wine"])
def test_no_column_of_the_ranking_is_cut_off(server, visit, example):
    scroller = visit(f"{server.url}/ranking?example={example}").locator(".dvn-scroller").first
    expect(scroller).to_be_visible()
    scroller.page.wait_for_function("it => it.scrollWidth <= it.clientWidth + 1", arg=scroller.element_handle())


def test_a_figure_is_saved_as_it_was_just_set_and_a_reload_keeps_the_style(server, visit):
    page = visit(server.url)
    page.get_by_role("button", name="Save figure").first.click()
    page.get_by_role("button", name="Two columns").click()
    expect(page.get_by_role("dialog")).to_contain_text("170 ×")
    with page.expect_download() as saved:
        page.get_by_role("button", name="TIFF").last.click()
    assert Image.open(BytesIO(saved.value.path().read_bytes())).width == int(170 / 25.4 * 600)

    page.get_by_text("Titles", exact=True).click()
    page.get_by_label("Horizontal axis").fill(r"Cost in $ \ and $")
    with page.expect_download() as saved:
        page.get_by_role("button", name="SVG").last.click()
    assert r">Cost in $ \ and $<" in saved.value.path().read_text(encoding="utf-8")
    assert saved.value.suggested_filename.endswith("plot.svg")

    page.reload()
    expect(page.get_by_role("button", name="Undo")).to_be_enabled()
    page.get_by_role("button", name="Save figure").first.click()
    expect(page.get_by_role("dialog")).to_contain_text("170 ×")


def test_figures_are_laid_out_again_for_a_narrow_window(server, visit):
    page = visit(f"{server.url}/biplot")
    plot = page.locator(".js-plotly-plot")
    expect(plot.locator(".annotation").first).to_be_visible()
    before = plot.bounding_box()["height"]
    page.set_viewport_size({"width": 950, "height": 720})
    page.wait_for_function(f"document.querySelector('.js-plotly-plot')?.offsetHeight < {0.8 * before}")


def test_a_page_that_only_grows_taller_starts_no_run(visit, server):
    """Each such run would end long work and start it over, for ever."""
    page = visit(server.url, viewport={"width": 1600, "height": 900})
    page.wait_for_function("window.pcaRoom && 'awaited' in pcaRoom && !pcaRoom.awaited")  # the width is taken up
    expect(page.locator("[data-test-script-state=notRunning]")).to_have_count(1)
    page.evaluate("""() => {
        const send = WebSocket.prototype.send;
        WebSocket.prototype.send = function (message) { window.sent = true; send.call(this, message) };
        document.querySelector("[data-testid=stMainBlockContainer]").style.minHeight = "5000px";
    }""")
    page.wait_for_timeout(1500)
    assert not page.evaluate("window.sent")


def test_on_a_phone_the_menu_closes_once_a_page_or_a_file_is_chosen(server, visit):
    page = visit(server.url, **PHONE)
    for choose in (page.get_by_test_id("stSidebarNavLink").nth(1).tap, lambda: upload(page, SMALL)):
        page.get_by_test_id("stExpandSidebarButton").tap()
        expect(page.get_by_test_id("stSidebar")).to_have_attribute("data-collapsed", "false")
        choose()
        expect(page.get_by_test_id("stSidebar")).to_have_attribute("data-collapsed", "true")
        page.wait_for_selector("[data-test-script-state=notRunning]")
    expect(page.locator("header.page")).to_contain_text("mine.csv")
