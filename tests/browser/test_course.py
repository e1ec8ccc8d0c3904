"""The lessons as a lecturer and a student use them."""

import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from pca_dashboard.home import HOME

SPENDING = pd.read_csv(HOME / "data" / "provinces.csv", index_col=0)
PHONE = {"viewport": {"width": 390, "height": 640}, "is_mobile": True, "has_touch": True}


def progress(page):
    return page.locator("p.progress")


def live_numbers(page):
    return [float(text.strip("%").replace("−", "-")) for text in page.locator(".readouts b").all_inner_texts()]


def font_size(element):
    return element.first.evaluate("element => parseFloat(getComputedStyle(element).fontSize)")


def test_a_clicker_moves_through_steps_that_fill_the_projector(visit, server):
    page = visit(f"{server.url}/lessons?lesson=variance&presenting=true")
    expect(progress(page)).to_have_text("1 / 7")
    expect(page.get_by_test_id("stSidebar")).to_have_count(0)
    page.get_by_text("across the cloud").click()
    page.keyboard.press("PageDown")
    page.get_by_role("slider").fill("6")
    expect(page.locator(".readouts b").first).to_have_text("4.00")
    figure = page.locator("figure").bounding_box()
    assert (
        figure["height"] > 480 and figure["y"] + figure["height"] < page.locator(".st-key-stepper").bounding_box()["y"]
    )
    assert font_size(page.locator(".readouts b")) >= 1.5 * font_size(page.locator(".stMarkdown p"))
    page.get_by_role("button", name="Full screen").click()
    expect(page.locator("figure:fullscreen")).to_be_visible()
    page.get_by_role("slider").click()
    for key, step in [("ArrowRight", 3), ("ArrowDown", 4), ("PageUp", 3)]:
        page.keyboard.press(key)
        expect(progress(page)).to_have_text(f"{step} / 7")
    page.wait_for_url(lambda url: "step=3" in url)  # the tab keeps its copy a moment after the step is drawn
    page.reload()
    expect(page.get_by_test_id("stAlert")).to_contain_text("You chose C.")


def test_the_axes_follow_a_dragged_point(visit, server):
    page = visit(f"{server.url}/lessons?lesson=why&step=6&presenting=true")
    circles = page.locator(".panels circle")
    expect(circles).to_have_count(31)
    before, beijing = live_numbers(page), circles.first.bounding_box()
    page.mouse.move(beijing["x"] + beijing["width"] / 2, beijing["y"] + beijing["height"] / 2)
    page.mouse.down()
    page.mouse.move(beijing["x"] - 400, beijing["y"] - 200, steps=3)
    page.mouse.up()
    table = SPENDING[["Food", "Clothing"]]
    moved = ((table - table.mean()) / table.std()).to_numpy(copy=True)
    moved[0] = -5.5, 5.5  # the corner of the panel
    values = np.linalg.eigvalsh(np.cov(moved.T))
    share, r = live_numbers(page)
    assert share == pytest.approx(100 * values[1] / values.sum(), abs=0.1)
    assert r == pytest.approx(np.corrcoef(moved.T)[0, 1], abs=0.01)
    x0, y0, x1, y1 = map(float, re.findall(r"-?[0-9.]+", page.locator(".panels svg svg path").first.get_attribute("d")))
    u = np.linalg.eigh(np.cov(moved.T))[1][:, 1]
    assert (y0 - y1) / (x1 - x0) == pytest.approx(u[1] / u[0], abs=0.01)
    page.get_by_role("button", name="Put the points back").click()
    assert live_numbers(page) == before


def test_the_cloud_turns_to_the_plane_of_two_components(visit, server):
    page = visit(f"{server.url}/lessons?lesson=why&step=8&presenting=true")
    expect(page.locator(".panels circle")).to_have_count(31)
    first = live_numbers(page)[0]
    page.mouse.move(600, 400)
    page.mouse.down()
    page.mouse.move(680, 430, steps=3)
    page.mouse.up()
    assert live_numbers(page)[0] != first
    page.get_by_role("button", name="Show the best view").click()
    values = np.linalg.eigvalsh(SPENDING[["Food", "Health care", "Transport"]].corr())
    expect(page.locator(".readouts b").first).to_have_text(f"{values[1:].sum() / 3:.1%}")


def test_a_finger_drags_a_point_and_scrolls_the_page_elsewhere(visit, server):
    page = visit(f"{server.url}/lessons?lesson=why&step=6", **PHONE)
    expect(page.locator(".panels circle")).to_have_count(31)
    touch, main = page.context.new_cdp_session(page), page.get_by_test_id("stMain")

    def swipe(x, y, down):
        for kind, moved in [("touchStart", 0), *(("touchMove", down * part / 5) for part in range(1, 6))]:
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y + moved}]})
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    before, point = page.locator(".readouts").inner_text(), page.locator(".panels circle").first.bounding_box()
    swipe(point["x"], point["y"], -60)
    expect(page.locator(".readouts")).not_to_have_text(before, use_inner_text=True)
    assert main.evaluate("main => main.scrollTop") == 0
    swipe(100, point["y"], -150)
    page.wait_for_function("document.querySelector('[data-testid=stMain]').scrollTop > 0")


def test_on_a_phone_next_lands_at_the_top(visit, server):
    page = visit(f"{server.url}/lessons?lesson=eigenvectors&step=9", **PHONE)
    expect(page.locator(".panels circle")).to_have_count(31)
    for title in ("Two clerks, ten schoolboys", "From metres to millimetres"):
        page.locator(".st-key-next button").tap()
        expect(page.get_by_role("heading", name=title)).to_be_in_viewport()
        page.wait_for_function("document.querySelector('[data-testid=stMain]').scrollTop === 0")
        if "clerks" in title:
            page.get_by_text("a unit is only a label").tap()


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_summary_prints_on_one_page(visit, server, language):
    page = visit(f"{server.url}/lessons?lesson=summary&lang={language}")
    expect(page.locator(".st-key-handout li .katex").last).to_be_visible()
    page.evaluate("() => { window.print = () => { document.title = 'printed' } }")
    page.locator(".st-key-print button").click()
    expect(page).to_have_title("printed")
    assert len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) == 1
