import streamlit as st

from pca_core.applications.clustering import MOST_SUGGESTED
from pca_dashboard.report import clustering, discriminant
from pca_dashboard.ui import applied
from pca_dashboard.ui.view import current

view, t = current()
choices, data = view.choices, view.analysis.result.sample.data
heading, controls = st.container(), st.container(horizontal=True, vertical_alignment="bottom")


def tell_known_groups_apart() -> None:
    setup, validated = applied.opened(view, applied.discriminant_setup), applied.validates(view)
    with controls:
        choices.pick(t("Column of groups"), "known groups", applied.group_columns(view), setup.groups, width=200)
    with heading:
        view.show(discriminant.finding, setup, validated)
    sections = {
        "regions": (t("Regions"), discriminant.regions),
        "accuracy": (t("Accuracy"), discriminant.accuracy),
        "predictions": (t("Predictions"), discriminant.predictions),
    }
    with view.tabs("discriminant", {code: label for code, (label, _) in sections.items()}) as tab:
        if tab == "accuracy" and not validated:
            applied.offer_validation(view)
        else:
            view.show(sections[tab][1], setup)


def find_clusters() -> None:
    setup = applied.opened(view, applied.clustering_setup)
    with controls:
        choices.switch(t("Clustering method"), "cluster method", {"kmeans": t("k-means"), "ward": t("Ward's method")})
        counts = {0: t("Best silhouette"), **{count: str(count) for count in range(2, MOST_SUGGESTED + 1)}}
        choices.pick(t("Number of clusters"), "clusters", counts, width=170)
    with heading:
        view.show(clustering.finding, setup)
    sections = {
        "picture": (t("Picture"), clustering.picture),
        **({"dendrogram": (t("Dendrogram"), clustering.dendrogram)} if setup.method == "ward" else {}),
        "profiles": (t("Cluster profiles"), clustering.profiles),
        "members": (t("Members"), clustering.members),
    }
    view.sections(setup.method, sections, setup)


with controls:
    tasks = {"discriminant": t("Tell known groups apart"), "clustering": t("Find clusters")}
    task = choices.switch(t("Aim"), "groups task", tasks, "discriminant" if data.group else "clustering")
if task == "discriminant":
    tell_known_groups_apart()
else:
    find_clusters()
