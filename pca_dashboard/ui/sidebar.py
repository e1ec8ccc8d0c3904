"""The choices that hold on every page."""

import streamlit as st

from pca_core.inputs import BASES
from pca_dashboard.examples import EXAMPLES
from pca_dashboard.ui.sources import OwnFile, adopt, own_files
from pca_dashboard.ui.typing_in import ask_for_numbers
from pca_dashboard.ui.view import View
from pca_dashboard.wording import LANGUAGES

MOST_COMPONENTS = 50


def draw_sidebar(view: View) -> None:
    t, visit, settings = view.t, view.visit, view.analysis.settings
    _choose_data(view)
    visit.switch(t("Matrix analysed"), "basis", {basis: t.basis(basis) for basis in BASES}, width="stretch")
    counts = {count: str(count) for count in (*range(min(view.rank, MOST_COMPONENTS) + 1), settings.k or 0)}
    counts[0] = t("Enough for {threshold:.0%}", threshold=settings.threshold)
    view.choices.pick(t("Components kept"), "k", counts, settings.k)
    visit.switch(t("Language"), "lang", LANGUAGES, width="stretch")


def _choose_data(view: View) -> None:
    t, visit = view.t, view.visit
    own = {slot: f"▸ {file.source.title}" for slot, file in own_files().items() if file.source}

    def choose() -> None:
        visit.set("source", st.session_state["source"])
        visit.set("latest", st.session_state["source"])

    def upload() -> None:
        if file := st.session_state["upload"]:
            adopt("upload", OwnFile(file.name, file.getvalue()))
        else:
            own_files().pop("upload", None)

    visit.pick(
        t("Data"), "source", own | {name: t.say(example.title) for name, example in EXAMPLES.items()}, on_change=choose
    )
    st.file_uploader(t("Or drop your own: CSV, Excel, SPSS…"), key="upload", on_change=upload)
    if st.button(t("Type or paste numbers"), icon=":material/edit:", width="stretch", key="type"):
        st.dialog(t("Type or paste numbers"), width="large")(ask_for_numbers)(t)
