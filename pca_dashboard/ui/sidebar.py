"""The choices that hold on every page."""

from functools import partial
from typing import Literal

import streamlit as st

from pca_core.inputs import distinct_names
from pca_dashboard.examples import EXAMPLES, teachers_files
from pca_dashboard.project import File
from pca_dashboard.study import title_of
from pca_dashboard.ui import intake, invitation
from pca_dashboard.ui.export_dialog import draw_exports
from pca_dashboard.ui.link import link_to
from pca_dashboard.ui.paste_dialog import ask_for_numbers
from pca_dashboard.ui.seat import current_seat
from pca_dashboard.ui.view import View
from pca_dashboard.ui.widgets import Binding, attribute
from pca_dashboard.wording import LANGUAGES

MOST_COMPONENTS = 50


def draw_sidebar(view: View) -> None:
    t = view.t
    _choose_data(view)
    view.bind("basis").switch(t("Matrix (correlation = standardized)"), view.values("basis"), width="stretch")
    _choose_count(view, view.rank)
    if st.button(
        t("Save or export"), icon=":material/download:", width="stretch", key="export", disabled=not view.has_data
    ):
        st.dialog(t("Save or export"), on_dismiss="rerun")(draw_exports)(view)
    draw_settings(view, "stretch")


def draw_settings(view: View, width: Literal["stretch", "content"]) -> None:
    """What has nothing to do with the data. A page with no sidebar has it in its heading."""
    t, seat = view.t, current_seat()
    attribute(view.place, "lang").switch(t("Language"), LANGUAGES, width=width, label_visibility="collapsed")
    if seat and st.button(t("Invite the class"), icon=":material/qr_code:", width=width, key="invite"):
        st.dialog(t("Invite the class"))(invitation.invite)(seat, t, view.page, link_to(view.visit, view.page))
    st.toggle(t("Presentation mode"), **attribute(view.place, "presenting").arguments())


def _choose_count(view: View, rank: int) -> None:
    """A rule, or a number."""

    def store(value: str | int) -> None:
        view.change(**({"k": value} if isinstance(value, int) else {"k": None, "retention": value}))

    t, settings = view.t, view.visit.project.settings
    k = min(settings.k or 0, rank)
    offered = view.values("retention") | {"cumulative": t("Enough for {threshold:.0%}", threshold=settings.threshold)}
    offered |= {"average": t("Eigenvalue above 1")} if settings.basis == "correlation" else {}
    offered |= {count: str(count) for count in (*range(min(rank, MOST_COMPONENTS) + 1), k) if count}
    view.bind("k", k or settings.retention, store).pick(view.label("k"), offered)


def _choose_data(view: View) -> None:
    t, visit, source = view.t, view.visit, view.visit.project.source
    own = [each.source for each in (visit.project, *reversed(visit.shelf)) if isinstance(each.source, File)]
    sources = {_code(each): each for each in (*filter(str, own), *teachers_files(), *EXAMPLES, source)}
    titles = distinct_names(f"▸ {title_of(each, t)}" if each in own else title_of(each, t) for each in sources.values())
    # A new file makes a new menu. The old one's value, sent with a click already under way, would undo the upload.
    menu = Binding(f"source@{hash((*own, t.language))}", _code(source), lambda code: visit.open(sources[code]))
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False, gap="xsmall"):
        menu.pick(t("Data"), dict(zip(sources, titles, strict=True)))
        if isinstance(source, File) and source.digest:
            about = t("Remove this data and its choices from the server")
            st.button("", f"remove@{source.digest}", about, visit.remove, (source,), icon=":material/delete:")
    intake.uploader(t("Or drop a data file or a saved project"), "upload", visit, partial(intake.receive, visit))
    if not own:
        st.caption(t("Names in the first row, then one row for each observation, with one variable in each column."))
    if st.button(t("Type or paste numbers"), icon=":material/edit:", width="stretch", key="type"):
        st.dialog(t("Type or paste numbers"), width="large")(ask_for_numbers)(visit, t)


def _code(source: str | File) -> str:
    return f"{source.name}/{source.digest}" if isinstance(source, File) else source
