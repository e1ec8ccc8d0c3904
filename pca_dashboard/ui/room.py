"""The room that the visitor's browser has for figures. room.js tells it, as a part of the tab's script."""

import streamlit as st

from pca_dashboard.figures.screen import Viewport

# There are only a few steps, so that a class shares each finished figure.
PHONE, LAPTOP = 340, 880
STEPS = (280, PHONE, 520, 700, LAPTOP, 1100, 1340)


def viewport(presenting: bool = False) -> Viewport:
    """The browser speaks up only if the guess from its name is wrong, which spares most visits a second run."""
    is_phone = "Mobi" in st.context.headers.get("User-Agent", "")
    told = st.session_state.get("told room")
    if isinstance(told, dict) and told.get("width") in STEPS:
        width, touch = int(told["width"]), bool(told.get("touch"))
    else:
        width, touch = PHONE if is_phone else LAPTOP, is_phone
    font_size = 12 if width <= PHONE else 15 if presenting else 13
    return Viewport(width, 330 if width <= LAPTOP else 420, font_size, touch)


def assumed() -> dict[str, object]:
    known = viewport()
    return {"steps": STEPS, "width": known.width, "touch": known.touch}


def remember(key: str) -> None:
    st.session_state["told room"] = st.session_state[key].room
