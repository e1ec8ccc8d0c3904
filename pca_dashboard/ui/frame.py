"""Everything around a page."""

from functools import cache
from pathlib import Path

import streamlit as st

from pca_dashboard.markup import STYLE
from pca_dashboard.ui.heading import draw_heading
from pca_dashboard.ui.intake import read_draft
from pca_dashboard.ui.navigation import chosen_page, is_about_data
from pca_dashboard.ui.seat import awaited
from pca_dashboard.ui.sidebar import draw_sidebar
from pca_dashboard.ui.tab import current_tab
from pca_dashboard.ui.turns import TURNS
from pca_dashboard.ui.view import View
from pca_dashboard.ui.voting import follow_votes
from pca_dashboard.wording import Translator, translator

HERE = Path(__file__).parent
ICON = (HERE / "icon.svg").read_text(encoding="utf-8")
STYLES = STYLE + (HERE / "screen.css").read_text(encoding="utf-8")
PRESENTING = (HERE / "presenting.css").read_text(encoding="utf-8")


@TURNS.take()
def run() -> None:
    tab = current_tab()
    t = translator(tab.visit.place.lang)
    st.set_page_config(t("PCA Dashboard"), ICON, "wide")
    page = chosen_page(t)
    tab.arrive(page.url_path or "overview")
    st.html(_style(t, tab.visit.place.presenting))
    keeper, status = st.container(key="keeper"), st.container(key="status")
    if not tab.waiting:
        with status:
            read_draft(tab.visit, t)
    with keeper:
        kept = tab.keep("tab", measures_room=True)  # before the page, which may take long
    if tab.waiting:
        return
    view = st.session_state["view"] = View(tab.visit, tab.page, status)
    awaited().clear()
    if is_about_data(tab.page, view.place.worked):
        with st.sidebar:
            draw_sidebar(view)
    with st.container():
        draw_heading(view, page.title)
    with view.refusing():
        page.run()
    follow_votes(view)
    if tab.visit.project != view.project:
        st.rerun()
    if tab.visit.to_json() != kept:
        with keeper:
            tab.keep("after the page")


@cache
def _style(t: Translator, presenting: bool) -> str:
    """The style sheet, with the words that screen.css shows where Streamlit has none, or only English ones."""
    words = {
        "product": t("PCA Dashboard"),
        "menu": t("Menu"),
        "choose": t("Choose a file"),
        "rejected": t("The limit is {limit} MB, or the server is full.", limit=st.get_option("server.maxUploadSize")),
    }
    variables = "".join(f'--{name}: "{text}";' for name, text in words.items())
    return f"<style>{STYLES}{PRESENTING if presenting else ''}:root {{ {variables} }}</style>"
