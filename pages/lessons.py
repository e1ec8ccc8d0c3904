import streamlit as st

from pca_dashboard.course import syllabus
from pca_dashboard.ui.frame import page_path
from pca_dashboard.ui.teaching import column, teach
from pca_dashboard.ui.view import current

view, t = current()
with column():
    code = view.visit.pick(t("Lesson"), "lesson", syllabus.titles(t), label_visibility="collapsed")
    view.visit.set("lesson", code)
    if teach(view, syllabus.lesson(code, t, view.on_phone)):
        if later := syllabus.LESSONS[syllabus.LESSONS.index(code) + 1 :]:
            label = t("Next: {title}", title=syllabus.source(later[0], t.language)[0])
            st.button(label, "next", on_click=view.visit.set, args=("lesson", later[0]), type="primary")
        else:
            st.page_link(page_path("worked-examples"), label=t("Next: {title}", title=t("Worked examples")))
