"""The controls that rotate and name the components, and that lay out their loadings."""

from functools import partial

import numpy as np
import streamlit as st

from pca_dashboard.topics import ratings, solution
from pca_dashboard.ui.view import View
from pca_dashboard.ui.widgets import Binding

MOST_NAMED, LONGEST_NAME = 12, 40
LIMITS = (0.0, 0.2, 0.3, 0.4, 0.5)


def choose_names(view: View) -> None:
    def store(code: str, text: str) -> None:
        view.change(component_names=solution.with_name(view.study.but(**_present_names(view)), code, text))

    with st.popover(view.t("Name the components"), icon=":material/edit:"):
        shown = solution.shown(view.study)
        loadings = shown.plain_loadings
        for code, column in zip(shown.codes[: min(view.study.k, MOST_NAMED)], loadings.to_numpy().T, strict=False):
            name = Binding(f"name {code}", shown.names.get(code, ""), partial(store, code))
            strongest = view.t("{names}", names=loadings.index[np.argsort(-np.abs(column))[:3]].tolist())
            st.text_input(code, max_chars=LONGEST_NAME, placeholder=strongest, width=380, **name.arguments())


def choose_layout(view: View) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        if view.toggle("sort_loadings", ratings.is_sorted(view.study)):
            view.pick("hide_below", sorted({*LIMITS, view.study.project["hide_below"]}), width=170)
            view.toggle("alpha", ratings.wants_alpha(view.study))


def _present_names(view: View) -> dict[str, object]:
    """Two fields can report in one run, and the second must see what the first has stored."""
    return {"component_names": view.visit.project["component_names"]}
