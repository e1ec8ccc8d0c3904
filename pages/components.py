import streamlit as st

from pca_dashboard.report import components
from pca_dashboard.ui.view import current

view, t = current()
view.show(components.finding)
with view.tabs("components", {"variance": t("Variance"), "equations": t("Equations")}) as tab:
    if tab == "variance":
        st.slider(t("Cumulative threshold"), 50, 100, format="%d%%", width=320, **view.visit.bind("threshold", 85))
        view.show(components.variance)
    else:
        view.show(components.equations)
