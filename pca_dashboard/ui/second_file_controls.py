"""The controls for a file of annotations, and for a file of new rows."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from pca_core.inputs import distinct_names
from pca_dashboard.examples import EXAMPLES
from pca_dashboard.home import HOME
from pca_dashboard.project import Contents, File
from pca_dashboard.topics import new_rows, outliers, regression
from pca_dashboard.ui import intake
from pca_dashboard.ui.second_files import with_annotations
from pca_dashboard.ui.uploads import UPLOADS
from pca_dashboard.ui.view import View
from pca_dashboard.ui.widgets import Binding

MOST_OFFERED = 2000


def choose_annotations(view: View) -> None:
    def take(file: File) -> None:
        view.visit.move_to(with_annotations(view.study, file).stored)

    t = view.t
    about = t("A second file that describes the rows, such as a sample sheet. It is joined by their labels.")
    with st.popover(view.label("annotations"), icon=":material/attach_file:"):
        _choose_file(view, "annotations", about, t("Remove the annotations"), take)


def show_new_rows(view: View) -> None:
    """The whole tab: the file, what to predict, the results, and any one row explained."""

    def take(file: File) -> None:
        new_rows.table_of(file, view.study)
        view.change(new_rows=file)

    t, source = view.t, view.visit.project.source
    about = t(
        "This analysis is a model for new rows. Drop a file with the same column names to get their scores, "
        "distances and predictions. The components do not change."
    )
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        _choose_file(view, "new_rows", about, t("Remove the new rows"), take)
        if new_rows.has_new_rows(view.study):
            _choose_predictions(view)
    if not new_rows.has_new_rows(view.study):
        if isinstance(source, str) and source in EXAMPLES and EXAMPLES[source].new_rows:
            path = HOME / "data" / f"{EXAMPLES[source].new_rows}.csv"
            sample = partial(_receive, view, take, path.name, path.read_bytes())
            st.button(t("Try the example's new rows"), key="example rows", type="primary", on_click=sample)
        return
    view.show(new_rows.results)
    found = new_rows.distances(view.study)
    rows = outliers.farthest(found, outliers.MOST_LISTED).tolist()
    names = dict(zip(rows, distinct_names(found.t2.index[rows]), strict=True))
    key = f"new row@{hash(view.study.project['new_rows'])}"
    view.show(new_rows.one_row, st.selectbox(t("Row"), rows, format_func=names.__getitem__, key=key, width=220))


def _choose_predictions(view: View) -> None:
    t, opened = view.t, view.study.of(Contents).opened
    labels = {topic.code: t.say(label) for topic, (label, _) in new_rows.PREDICTIONS.items()}
    others, chosen = [code for code in opened if code not in labels], tuple(code for code in labels if code in opened)
    binding = Binding(f"predictions@{t.language}", chosen, lambda codes: view.change(opened=[*others, *codes]))
    st.pills(t("Predict"), list(labels), selection_mode="multi", format_func=labels.__getitem__, **binding.arguments())
    if regression.TOPIC.code in opened:
        response = regression.response(view.study)
        view.pick("response", [response, *view.study.result.observations.numeric[:MOST_OFFERED]], response, width=180)


def _choose_file(view: View, choice: str, about: str, removal: str, take: Callable[[File], None]) -> None:
    file = view.study.project[choice]
    if file:
        with st.container(horizontal=True, vertical_alignment="center", width="content", gap="xsmall"):
            st.text(file.name)
            st.button("", f"drop {choice}", removal, _remove, (view, choice, file), icon=":material/delete:")
    if not (file and view.visit.find(file)):
        intake.uploader(about, f"{choice} file", view.visit, partial(_receive, view, take))


def _receive(view: View, take: Callable[[File], None], name: str, content: bytes) -> None:
    file = File.of(name, content)
    UPLOADS.add(view.visit.key, file, content)
    take(file)


def _remove(view: View, choice: str, file: File) -> None:
    if file == view.visit.project.source:
        view.change(**{choice: None})
    else:
        view.visit.remove(file)
