from pca_dashboard.report import variables
from pca_dashboard.ui.view import current

view, t = current()
view.show(variables.finding)
tabs = {
    "picture": t("Picture"),
    "loadings": t("Loadings"),
    "coefficients": t("Coefficients"),
    "shares": t("Communalities"),
}
with view.tabs("variables", tabs) as tab:
    if tab == "picture":
        view.show(variables.picture)
    elif tab == "loadings":
        view.show(variables.loadings)
    elif tab == "coefficients":
        view.show(variables.eigenvectors)
        view.show(variables.score_coefficients)
    else:
        view.show(variables.communalities)
        view.show(variables.contributions)
