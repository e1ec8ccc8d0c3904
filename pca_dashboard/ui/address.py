"""The address bar as a link to the same view. It holds codes, never translated labels and never a visitor's data."""

import streamlit as st

from pca_core.inputs import BASES
from pca_dashboard.examples import is_example
from pca_dashboard.ui.choices import Choices
from pca_dashboard.ui.view import View
from pca_dashboard.wording import LANGUAGES

# Choices of the visit that a page adds to its address, as text. The page checks their values.
PAGE_CHOICES = {"lessons": ("lesson",), "worked-examples": ("worked",), "practice": ("set",)}


def follow_link(visit: Choices) -> None:
    """On arrival, take what the link says. Anything unknown falls back to its default."""
    link = st.query_params.to_dict()
    browser = "zh" if (st.context.locale or "").lower().startswith("zh") else "en"
    visit.set("lang", link["lang"] if link.get("lang") in LANGUAGES else browser)
    visit.set("basis", link["basis"] if link.get("basis") in BASES else "correlation")
    visit.set("source", link["example"] if is_example(link.get("example")) else "wine")
    if link.get("k", "").isdecimal() and len(link["k"]) < 5:
        Choices(visit.get("source")).set("k", int(link["k"]))
    for name in link.keys() & {name for names in PAGE_CHOICES.values() for name in names}:
        visit.set(name, link[name])


def write_link(view: View, page: str) -> None:
    settings, source = view.analysis.settings, view.visit.get("source")
    link = {"example": source, "k": settings.k} if is_example(source) else {}
    link |= {name: view.visit.get(name) for name in ("basis", "lang", *PAGE_CHOICES.get(page, ()))}
    link = {name: str(value) for name, value in link.items() if value is not None}
    if link != st.query_params.to_dict():
        st.query_params.from_dict(link)
