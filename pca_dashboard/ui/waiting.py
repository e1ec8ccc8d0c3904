"""Work that is too long to start unasked."""

from collections.abc import Callable
from time import monotonic

import streamlit as st

from pca_core import Analysis
from pca_core.diagnostics.effort import Progress
from pca_dashboard.ui.view import View

UPDATE_SECONDS = 0.25


def is_requested(view: View, name: str) -> bool:
    return bool(view.choices.get(name) == _subject(view))


def on_request(
    view: View, name: str, label: str, work: Callable[[Analysis, Progress], object], subject: object = None
) -> bool:
    """Offer a button; once it is pressed, do the `work` with a progress bar. The analysis remembers what it gives.

    A request holds for its `subject`, by default the analysis on screen, so that no other choice sets off a long wait.
    """
    if view.choices.get(name) != (subject := subject or _subject(view)):
        st.button(label, key=name, type="primary", on_click=view.choices.set, args=(name, subject))
        return False
    place, shown = st.empty(), monotonic()

    def tell(share: float) -> None:
        nonlocal shown
        if monotonic() - shown > UPDATE_SECONDS:
            place.progress(share, view.t("Working…"))
            shown = monotonic()

    try:
        work(view.analysis, Progress(tell))
    finally:
        place.empty()
    return True


def _subject(view: View) -> tuple[object, ...]:
    """The numbers behind the analysis rather than their names, which change with the language."""
    result = view.analysis.result
    return result.basis, view.analysis.k, result.n, result.solution.eigenvalues.tobytes()
