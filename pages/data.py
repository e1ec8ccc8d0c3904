import streamlit as st

from pca_core import Matrix
from pca_dashboard.topics import curves, data
from pca_dashboard.ui import (
    column_controls,
    preparation_controls,
    reading_controls,
    second_file_controls,
    transformation_controls,
)
from pca_dashboard.ui.view import current

view, t = current()
# The controls of a refused file come first, since all that follows is about the data that stays.
first, second = st.container(), st.container()
controls, heading = (first, second) if view.visit.draft else (second, first)
with controls:
    reading_controls.draw_controls(view)
with heading:
    view.lead(data.TOPIC)

source = view.study.data
with view.tabs(data.TOPIC) as section:
    if isinstance(source, Matrix):
        if section.code == "table":
            preparation_controls.choose_variables(view)
            preparation_controls.complete_matrix(view, source)
    elif section.code == "columns":
        preparation_controls.choose_variables(view)
        column_controls.check_columns(view, source)
    elif section.code == "scales":
        column_controls.edit_scales(view, source)
    elif section.code == "table":
        with st.container(horizontal=True, vertical_alignment="bottom"):
            preparation_controls.choose_roles(view, source)
            second_file_controls.choose_annotations(view)
    elif section.code == "prepare":
        transformation_controls.choose_transformations(view, source)
        if view.rank and curves.is_ordered(view.study):
            view.show(curves.before_and_after)
        preparation_controls.choose_treatment(view)
        preparation_controls.filter_rows(view, source)
        preparation_controls.review_suspects(view)
    view.section(section)
