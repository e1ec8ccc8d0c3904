"""Components that show plain forms, which `endpoints` answers."""

from pathlib import Path
from typing import Any

import streamlit as st

from pca_dashboard.wording import Translator


def forms_component(name: str, html: str | None = None) -> Any:
    """Its script is the file of that name."""
    css, shared, own = (
        Path(__file__).with_name(file).read_text(encoding="utf-8") for file in ("forms.css", "forms.js", f"{name}.js")
    )
    return st.components.v2.component(f"pca_{name}", html=html, css=css, js=shared + own, isolate_styles=False)


def form_words(t: Translator) -> dict[str, str]:
    return {"lang": t.language, "failure": t("The server did not answer, so this may not be saved. Try again.")}
