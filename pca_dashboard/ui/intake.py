"""From a dropped file to the project on screen. A file that cannot be read changes nothing."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from io import BytesIO

import streamlit as st

from pca_core import InputError, Matrix
from pca_core.errors import Message
from pca_dashboard.content import require
from pca_dashboard.project import File, Project, archive
from pca_dashboard.study import Study, title_of
from pca_dashboard.ui import internals
from pca_dashboard.ui.revisions import opening_of
from pca_dashboard.ui.second_files import Use, use_for
from pca_dashboard.ui.uploads import UPLOADS, unpacked_size
from pca_dashboard.ui.view import busy
from pca_dashboard.ui.visit import Draft, Visit
from pca_dashboard.wording import Translator

MOST_BYTES_READ_AGAIN = 20_000_000  # a larger file that is refused must not wait for two more attempts


def uploader(label: str, name: str, visit: Visit, take: Callable[[str, bytes], None]) -> None:
    """Draw the uploader. It is emptied after each file, so that it never shows a file that the server lacks."""
    key = st.session_state.setdefault(f"key of {name}", f"{name}@{internals.session_id()}")

    def on_change() -> None:
        upload = st.session_state[key]
        if isinstance(upload, internals.UploadedFile):
            st.session_state[f"key of {name}"] = f"{name}@{upload.file_id}"
            visit.dismiss()
            try:
                take(upload.name, internals.take_bytes(upload))
            except InputError as error:
                visit.refusal = _refusal(upload.name, error)

    st.file_uploader(label, key=key, on_change=on_change)


def receive(visit: Visit, name: str, content: bytes) -> None:
    if archive.is_archive(name, content[:64]):
        with UPLOADS.reserved(unpacked_size(content)):
            project, contents = archive.opened(BytesIO(content))
        for file, member in contents.items():
            UPLOADS.add(visit.key, file, member)
        visit.move_to(project)
        visit.saved = project.source
        visit.news = [Message("{name} is open. To use it as a model, drop a file of new rows next.", name=name)]
        return
    file = File.of(name, content)
    UPLOADS.add(visit.key, file, content)
    if file.digest not in {each.digest for each in visit.project.files if each != visit.project.source}:
        visit.draft = Draft(file)


def read_draft(visit: Visit, t: Translator) -> None:
    """Open the file that waits: as data of its own, as a revision of earlier data, or as a second file."""
    draft = visit.draft
    if draft is None or visit.refusal:
        return
    cancel = partial(st.button, t("Cancel"), key="cancel reading", on_click=visit.dismiss)
    with busy(t("Reading the file…"), cancel) as progress:  # a waiting click ends the run on leaving this
        try:
            opening = opening_of(draft, visit, t, progress)
        except InputError as error:
            opening = None
            visit.refusal = _refusal(title_of(draft.source, t), error)
        alone = opening.project if opening else None
        use = _second_use(draft, alone, visit, t)
        if use and use.is_likely:
            visit.take(use.project)
            visit.news = [use.news]
            visit.offer = (Message("Analyse it by itself instead"), alone) if alone else None
        elif opening:
            visit.move_to(opening.project)
            visit.news = list(opening.news)
            visit.offer = (use.action, use.project) if use else None


def _second_use(draft: Draft, alone: Project | None, visit: Visit, t: Translator) -> Use | None:
    """What else a new file could be for. `alone` is its own project, if it can be read by itself."""
    source = visit.project.source
    if not isinstance(draft.source, File) or draft.source == source:
        return None
    is_model = visit.saved == source or visit.project["new_rows"] is not None
    if not (isinstance(source, File) or is_model):
        return None  # an example takes a second file only when it serves as a model
    with suppress(InputError):
        if alone is None and len(require(draft.source, visit.find).bytes()) > MOST_BYTES_READ_AGAIN:
            return None
        data = Study(alone, t, visit.find).data if alone else None
        if not isinstance(data, Matrix):
            return use_for(draft.source, data, Study(visit.project, t, visit.find), is_model)
    return None


def _refusal(name: str, error: InputError) -> Message:
    """A copy of the error, since its traceback would keep the half-read table in memory."""
    reason = Message(error.template, **error.values)
    return Message("{name} could not be used. {reason}", name=name, reason=reason, cures=error.cures)
