import pytest
from playwright.sync_api import expect, sync_playwright

from tests.live import CHROMIUM, QUIET, serving

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def browser():
    if CHROMIUM is None:
        pytest.skip("Chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture(scope="session")
def server(browser):
    with serving() as server:
        yield server


@pytest.fixture
def visit(browser):
    """Opens an address as a new visitor. A request to any other host is stopped, and fails the test."""
    contexts, strays = [], []

    def is_stray(url):
        return not url.startswith(("http://127.0.0.1:", "file:"))

    def visit(url, line=None, **settings):
        contexts.append(browser.new_context(**{"viewport": {"width": 1280, "height": 720}, **settings}))
        contexts[-1].route(is_stray, lambda route: (strays.append(route.request.url), route.abort()))
        page = contexts[-1].new_page()
        if line:
            page.route_web_socket("**/stream", line.connect)
        page.goto(url)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert strays == []
