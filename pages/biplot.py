from dataclasses import replace

import streamlit as st

from pca_dashboard.report import biplot
from pca_dashboard.report.blocks import Figure
from pca_dashboard.ui.view import current

view, t = current()
result, choices = view.analysis.result, view.choices
names, look, z, colour = result.components[:50].tolist(), biplot.Look(), "", ""
heading = st.container()

with st.container(horizontal=True, vertical_alignment="bottom"):
    x = choices.pick(t("Across"), "x", names, width=105)
    y = choices.pick(t("Up"), "y", [name for name in names if name != x] or names, width=105)
    if result.has_rows:
        data = result.sample.data
        z = choices.pick(t("Depth (3-D)"), "z", ["", *(name for name in names if name not in (x, y))], width=105)
        colour = choices.pick(t("Colour by"), "colour", ["", *data.table.columns[:500]], data.group, width=190)
    with st.popover(t("More"), icon=":material/tune:"):
        st.multiselect(t("Flip the sign of"), names, placeholder="—", **choices.bind(f"flipped {result.basis}", []))
        if result.has_rows:
            scalings = {
                "correlations": t("Angles show correlations"),
                "distances": t("Distances between rows are true"),
            }
            ellipses = {"none": t("None"), "data": t("Around 95% of the data"), "mean": t("95% confidence of the mean")}
            few_names = bool(data.label) and len(data.table) <= 60
            look = biplot.Look(
                scaling=choices.pick(t("Scaling"), "scaling", scalings, widget=st.radio),
                ellipses=choices.pick(t("Ellipses"), "ellipses", ellipses, "data" if data.group else "none", st.radio),
                row_labels=st.toggle(t("Label the rows"), **choices.bind("row labels", few_names)),
            )

look = replace(look, axes=tuple(dict.fromkeys(names.index(name) for name in (x, y, z) if name)))
if not view.on_phone:
    look = replace(look, height=520, pixels=420)
with heading:
    view.show(biplot.finding, look.axes)
(picture,) = view.blocks(biplot.picture, look, colour)
if not (isinstance(picture, Figure) and result.has_rows and not z):
    view.screen.draw(picture)
elif selected := view.screen.selectable(picture):
    view.show(biplot.scores, selected)

if result.has_rows:
    with view.tabs("biplot", {"scores": t("Scores"), "quality": t("Contributions and cos²")}) as tab:
        if tab == "scores":
            st.toggle(t("Scale the scores to variance 1, as SPSS does"), **view.visit.bind("unit variance", False))
        view.show(biplot.scores if tab == "scores" else biplot.row_quality)
