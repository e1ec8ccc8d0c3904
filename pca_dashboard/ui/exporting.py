"""The export control. A report is built only when its button is pressed."""

from functools import partial

import streamlit as st

from pca_dashboard.export.delimited import file_stem
from pca_dashboard.export.reports import report_bytes
from pca_dashboard.ui.view import View


def draw_exports(view: View) -> None:
    t = view.t
    kinds = {
        ".xlsx": (t("Excel workbook"), ":material/table:"),
        ".docx": (t("Word report"), ":material/article:"),
        ".html": (t("Web page with figures"), ":material/insert_chart:"),
        ".py": (t("Python script"), ":material/code:"),
    }
    for suffix, (label, icon) in kinds.items():
        st.download_button(
            label,
            partial(report_bytes, suffix, view.analysis, t, view.source.origin, ()),
            f"pca-{file_stem(*view.screen.names)}{suffix}",
            "application/octet-stream",
            key=f"export {suffix}",
            on_click="ignore",
            icon=icon,
            width="stretch",
        )
    view.visit.switch(t("The camera on a figure saves"), "image format", {"png": "PNG", "svg": "SVG"}, width="stretch")
