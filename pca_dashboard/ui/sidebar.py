"""The choices that hold on every page."""

import streamlit as st

from pca_core.inputs import BASES
from pca_dashboard.examples import EXAMPLES, teachers_files
from pca_dashboard.ui import classroom
from pca_dashboard.ui.choices import Choices
from pca_dashboard.ui.exporting import draw_exports
from pca_dashboard.ui.sources import own_files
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
    visit.switch(t("Language"), "lang", LANGUAGES, width="stretch", label_visibility="collapsed")
    if st.button(t("Export"), icon=":material/download:", width="stretch", key="export", disabled=not view.rank):
        st.dialog(t("Export"), on_dismiss="rerun")(draw_exports)(view)
    if classroom.addresses() and st.button(t("Invite the class"), icon=":material/qr_code:", width="stretch"):
        st.dialog(t("Invite the class"))(classroom.invite)(t)
    st.toggle(t("Presentation mode"), **visit.bind("presenting", False))


def _choose_data(view: View) -> None:
    t, visit = view.t, view.visit
    titles = {slot: f"▸ {file.source.title}" for slot, file in own_files().items() if file.source}
    titles |= {name: name for name in teachers_files()} | {name: t.say(each.title) for name, each in EXAMPLES.items()}

    # A new file makes a new menu. The old one's value, sent with a click already under way, would undo the upload.
    menu = Choices("menu " + " ".join(file.source.token for file in own_files().values() if file.source))

    def choose(source: str) -> None:
        for name in ("source", "latest"):
            visit.set(name, source)

    menu.pick(t("Data"), "source", titles, visit.get("source"), store=choose)
    st.file_uploader(t("Or drop a CSV, Excel or SPSS file"), key="upload")
    if st.button(t("Type or paste numbers"), icon=":material/edit:", width="stretch", key="type"):
        st.dialog(t("Type or paste numbers"), width="large")(ask_for_numbers)(t)
