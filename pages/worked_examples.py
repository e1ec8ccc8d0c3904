import streamlit as st

from pca_dashboard.course import steps, worked
from pca_dashboard.course.blocks import OnChosenData
from pca_dashboard.examples import EXAMPLES
from pca_dashboard.ui.choices import Choices
from pca_dashboard.ui.frame import page_path
from pca_dashboard.ui.teaching import column, teach
from pca_dashboard.ui.view import current

view, t = current()
titles = {name: t.say(EXAMPLES[name].title) for name in worked.PROBLEMS} | {"own": t("The data in the sidebar")}
with column():
    with st.container(horizontal=True):
        name = view.visit.pick(t("Worked examples"), "worked", titles, label_visibility="collapsed")
        view.visit.set("worked", name)
        problem = worked.PROBLEMS.get(name)
        if problem and st.button(t("Open in the Analyse pages"), "open", icon=":material/open_in_new:"):
            for choice, value in {"source": name, "latest": name, "basis": problem.basis}.items():
                view.visit.set(choice, value)
            Choices(name).set("k", problem.k)
            st.switch_page(page_path("overview"))
    teach(view, worked.solution(name, t) if problem else [OnChosenData(steps.own_data)])
