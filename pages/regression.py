import streamlit as st

from pca_dashboard.report import regression
from pca_dashboard.ui import applied
from pca_dashboard.ui.view import current

view, t = current()
setup, validated = applied.opened(view, applied.regression_setup), applied.validates(view)
heading = st.container()
view.choices.pick(
    t("Response to predict"), "response", view.analysis.result.sample.data.numeric, setup.response, width=280
)
with heading:
    view.show(regression.finding, setup, validated)

sections = {
    "equation": (t("Equation"), regression.equation),
    "validation": (t("Cross-validation"), regression.cross_validation),
    "collinearity": (t("Collinearity"), regression.collinearity),
    "fitted": (t("Fitted values"), regression.fitted_values),
}
with view.tabs("regression", {code: label for code, (label, _) in sections.items()}) as tab:
    if tab == "validation" and not validated:
        applied.offer_validation(view)
    else:
        view.show(sections[tab][1], setup)
