"""The controls that choose a row, leave it out and put it back. Rows are stored by their position in the table."""

import numpy as np
import streamlit as st

from pca_core import Observations
from pca_core.inputs import Positions, distinct_names
from pca_core.preparation import with_roles
from pca_dashboard.ui.view import View


def offer_return(view: View) -> None:
    """It needs no result, so it works even when too few rows are left for one."""
    t, data, excluded = view.t, view.analysis.data, view.choices.get("excluded rows", ())
    if not (excluded and isinstance(data, Observations)):
        return
    labels = with_roles(data, view.analysis.settings.preparation).labels
    names = dict(zip(excluded, distinct_names(labels[list(excluded)]), strict=True))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        row = view.choices.pick(t("Rows left out"), "returning row", names, excluded[-1], width=220)
        rest = [other for other in excluded if other != row]
        st.button(t("Put back"), key="put back", on_click=view.choices.set, args=("excluded rows", rest))
        if rest:
            st.button(t("Put all back"), key="put all back", on_click=view.choices.set, args=("excluded rows", ()))


def follow_selection(view: View, name: str, selected: tuple[int, ...]) -> None:
    """A click on a point chooses its row, once: the selection stays while the visitor picks others from the list."""
    if selected and selected != view.choices.get(f"{name} selected"):
        view.choices.set(name, selected[0])
    view.choices.set(f"{name} selected", selected)


def choose_row(view: View, name: str, offered: Positions) -> int:
    """Both `offered` and the answer are positions among the rows in use."""
    t, sample = view.t, view.analysis.result.sample
    current = np.flatnonzero(sample.positions == view.choices.get(name, -1))
    rows = list(dict.fromkeys([*offered.tolist(), *current.tolist()]))
    names = dict(zip(sample.positions[rows].tolist(), distinct_names(sample.labels[rows]), strict=True))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        position = view.choices.pick(t("Row"), name, names, width=220)
        excluded = [*view.choices.get("excluded rows", ()), position]
        st.button(t("Leave this row out"), key="leave out", on_click=view.choices.set, args=("excluded rows", excluded))
    return int(np.searchsorted(sample.positions, position))
