import streamlit as st

from pca_core.applications.clustering import MOST_SUGGESTED
from pca_dashboard.topics import clustering, discriminant
from pca_dashboard.ui.view import current

view, t = current()
study, heading = view.study, st.container()
aim = study.of(clustering.Options).aim or ("discriminant" if study.result.observations.group else "clustering")
with st.container(horizontal=True, vertical_alignment="bottom"):
    view.switch("aim", aim)
    if aim == "clustering":
        view.switch("method")
        counts = {0: t("Best silhouette"), **{count: str(count) for count in range(2, MOST_SUGGESTED + 1)}}
        view.pick("clusters", counts, width=170)
    elif columns := study.about_result(discriminant.group_columns):
        view.pick("known_groups", columns, discriminant.known_groups(study), width=200)
        view.work(discriminant.VALIDATION)

topic = clustering.TOPIC if aim == "clustering" else discriminant.TOPIC
with heading:
    view.lead(topic)
view.sections(topic)
