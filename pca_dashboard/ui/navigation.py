"""The pages, and the menu along the top."""

from copy import copy
from functools import cache
from pathlib import Path

import streamlit as st

from pca_core.errors import Message
from pca_dashboard.home import HOME
from pca_dashboard.ui.seat import current_seat
from pca_dashboard.wording import Translator

ANALYSE = {
    "overview": Message("Overview"),
    "data": Message("Data"),
    "components": Message("Components"),
    "variables": Message("Variables"),
    "biplot": Message("Biplot"),
    "compare": Message("Compare"),
    "outliers": Message("Outliers"),
}
APPLY = {"ranking": Message("Ranking"), "regression": Message("Regression"), "groups": Message("Groups")}
LEARN = {
    "lessons": Message("Lessons"),
    "worked-examples": Message("Worked examples"),
    "practice": Message("Practice"),
    "homework": Message("Homework"),
    "class": Message("Class"),
}
OWN_WORKING = "own"


def is_about_data(page: str, worked: str) -> bool:
    """Whether a page shows the data that is chosen in the sidebar. A lesson brings its own."""
    return page not in LEARN or (page, worked) == ("worked-examples", OWN_WORKING)


def page_path(name: str) -> Path:
    return HOME / "pages" / f"{name.replace('-', '_')}.py"


def chosen_page(t: Translator) -> st.Page:
    seat = current_seat()
    absent = ("homework", "class") if seat is None else () if seat.is_teacher else ("class",)
    # A page is slow to make, and holds a run's state.
    pages = {heading: list(map(copy, pages)) for heading, pages in _pages(t, absent).items()}
    return st.navigation(pages, position="top", expanded=True)


@cache
def _pages(t: Translator, absent: tuple[str, ...]) -> dict[str, list[st.Page]]:
    learn = {name: title for name, title in LEARN.items() if name not in absent}
    # A group with no heading is spread along the top, which leaves the Analyse pages one click apart.
    return {
        heading: [st.Page(page_path(name), title=t.say(title), url_path=name) for name, title in pages.items()]
        for heading, pages in {"": ANALYSE, t("Apply"): APPLY, t("Learn"): learn}.items()
    }
