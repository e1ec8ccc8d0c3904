"""The controls that choose which cells are analysed."""

from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from pca_core import Matrix, Observations, RowFilter, suspect_cells
from pca_core.preparation import with_roles
from pca_dashboard.blocks import Text
from pca_dashboard.project.matching import choosing
from pca_dashboard.topics import data as topic
from pca_dashboard.topics.doubts import variables_in_use
from pca_dashboard.ui.view import View
from pca_dashboard.ui.widgets import Binding

MOST_CHIPS, MOST_OPTIONS = 20, 500


def choose_variables(view: View) -> None:
    """Draw a list for choosing among a few variables, or those of a matrix. The data check serves larger tables."""
    data, choice = view.study.data, view.study.settings.preparation
    if len(data.variables) > MOST_CHIPS:
        if isinstance(data, Matrix):
            view.several("dropped", data.variables)
        return
    aside = (choice.label, choice.group, choice.time, *view.study.project.selection.supplementary)
    possible = [name for name in (data.variables if isinstance(data, Matrix) else data.numeric) if name not in aside]
    used = tuple(variables_in_use(view.study))
    binding = view.bind("variables", used, lambda names: view.change(**choosing(names, data)))
    binding.several(view.label("variables"), possible, wrap=True)


def choose_roles(view: View, data: Observations) -> None:
    roles = with_roles(data, view.study.settings.preparation)
    columns = list(
        dict.fromkeys(["", roles.label or "", roles.group or "", roles.time or "", *data.table.columns[:MOST_OPTIONS]])
    )
    with st.container(horizontal=True, width="content"):
        view.pick("label", columns, roles.label, width=240)
        view.pick("time", columns, roles.time, width=240)
        view.pick("group", columns, roles.group, width=240)


def complete_matrix(view: View, matrix: Matrix) -> None:
    t, n = view.t, view.bind("n", view.study.settings.preparation.n or matrix.n)
    st.number_input(t("Sample size of a matrix (optional)"), min_value=2, value=None, width=260, **n.arguments())
    if not matrix.is_correlation:
        return
    with st.form("deviations", border=False):
        st.caption(t("With all the standard deviations, the covariance analysis can be made as well."))
        given = dict(view.study.project.selection.standard_deviations)
        known = pd.DataFrame([[given.get(name) for name in matrix.variables]], dtype=float).rename(columns=str)
        columns = {
            str(place): st.column_config.NumberColumn(name, min_value=1e-100)
            for place, name in enumerate(matrix.variables)
        }
        typed = st.data_editor(known, column_config=columns, hide_index=True, placeholder="").iloc[0]
        if st.form_submit_button(t("Use these standard deviations")):
            if typed.isna().any() and typed.notna().any():
                view.screen.draw(Text(t("Give a standard deviation for every variable, or for none."), "refusal"))
            else:
                view.change(standard_deviations=list(typed.set_axis(matrix.variables).dropna().items()))


def choose_treatment(view: View) -> None:
    with st.container(horizontal=True):
        view.pick("missing", width=240)
        view.pick("ddof", width=160)


def filter_rows(view: View, data: Observations) -> None:
    t, chosen = view.t, view.study.project.settings.preparation.row_filter or RowFilter("")

    def part(name: str) -> Binding:
        def store(value: Any) -> None:
            view.change(row_filter=replace(view.study.project["row_filter"], **{name: value}))

        return Binding(f"filter {name}@{hash((chosen.column, t.language))}", getattr(chosen, name), store)

    def start(column: str) -> None:
        view.change(row_filter=RowFilter(column) if column else None)

    with st.container(horizontal=True):
        columns = ["", *data.table.columns[:MOST_OPTIONS]]
        view.bind("row_filter", chosen.column, start).pick(view.label("row_filter"), columns, width=240)
        if chosen.column in data.numeric:
            st.number_input(t("From"), value=None, format="%g", width=160, **part("low").arguments())
            st.number_input(t("To"), value=None, format="%g", width=160, **part("high").arguments())
        elif chosen.column:
            values = data.table[chosen.column].value_counts().index[:MOST_OPTIONS].sort_values().tolist()
            part("values").several(t("Values to keep"), values)


def review_suspects(view: View) -> None:
    t, cells = view.t, view.study.but(basis="correlation").about_result(suspect_cells)
    if cells.empty:
        view.screen.draw(
            Text(t("Among the rows and variables in use, no cell looks like a typing error or a code."), "remark")
        )
        return
    view.show(topic.suspects)
    found = list(zip(cells["position"].tolist(), cells["variable"], strict=True))
    names = [f"{cell.variable} [{cell.Index}] = {cell.value:g}" for cell in cells.head(MOST_OPTIONS).itertuples()]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        some = st.multiselect(
            t("Cells to blank"),
            range(len(names)),
            format_func=names.__getitem__,
            placeholder=t("All of them"),
            width=420,
        )
        blank = partial(view.carry_out, blanked_cells=[found[place] for place in some] or found)
        st.button(t("Blank"), type="primary", on_click=blank, key=f"blank@{hash(tuple(found))}")
