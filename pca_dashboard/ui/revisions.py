"""A file that revises earlier data keeps the choices that were made for it. Any other file starts afresh."""

from collections.abc import Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace
from functools import partial

from pca_core import InputError
from pca_core.errors import Message
from pca_core.reading.options import Options as Reading
from pca_dashboard.project import File, Project
from pca_dashboard.project.description import lapsed_sentence
from pca_dashboard.study import Progress, Study, changed_variables
from pca_dashboard.ui.visit import Draft, Visit
from pca_dashboard.wording import Translator


@dataclass(frozen=True)
class Opening:
    """The project with which a file opens, and the `news` of what became of the earlier choices."""

    project: Project
    news: Sequence[Message] = ()


def opening_of(draft: Draft, visit: Visit, t: Translator, progress: Progress) -> Opening:
    """Read the file, or raise an `InputError`."""
    previous = visit.project
    read = partial(Study, t=t, find=visit.find, waiting=partial(nullcontext, progress))
    if draft.source == previous.source:
        return Opening(read(replace(previous, reading=draft.reading or previous.reading)).stored)
    assert isinstance(draft.source, File)
    earlier = _predecessor(draft.source, visit)
    if earlier:
        readings = [draft.reading] if draft.reading else dict.fromkeys([earlier.reading, Reading()])
        for reading in readings:
            with suppress(InputError):
                revised = read(replace(earlier.revised(draft.source), reading=reading))
                if _is_revision(revised, earlier, visit):
                    return Opening(revised.stored, _news(revised, earlier) if earlier is previous else ())
    fresh = Project(draft.source, draft.reading or Reading()).but(basis=previous.settings.basis)
    return Opening(read(fresh).stored)


def _predecessor(file: File, visit: Visit) -> Project | None:
    """The latest project of this very file; or else of a file with its name; or else of any upload."""
    own = [project for project in (*visit.shelf, visit.project) if isinstance(project.source, File)]
    same = [project for project in own if project.source == file]
    namesakes = [project for project in own if str(project.source) == file.name]
    return (same or namesakes or own)[-1] if own else None


def _is_revision(revised: Study, earlier: Project, visit: Visit) -> bool:
    """Most of the earlier variables must be there. X1, X2, ... are no names, so they need the file's name too."""
    source = revised.stored.source
    is_namesake = earlier.source == source or str(earlier.source) == str(source)
    try:
        names = Study(earlier, revised.t, visit.find).data.variables
    except InputError:
        return is_namesake or earlier is visit.project  # the page has asked for this file
    shared = [name for name in set(names) & set(revised.data.variables) if is_namesake or not _is_made_up(name)]
    return 2 * len(shared) >= len(names)


def _is_made_up(name: str) -> bool:
    return name.startswith("X") and name[1:].isdecimal()


def _news(revised: Study, earlier: Project) -> list[Message]:
    if earlier.chosen.keys() <= {"basis", "opened"}:
        return []
    t, project = revised.t, revised.stored
    news = [Message("Your choices were kept for {name}, matched by name.", name=str(project.source))]
    gone = {name: value for name, value in earlier.chosen.items() if name not in project.chosen}
    if gone:
        news.append(Message("{names}", names=[lapsed_sentence(gone, t)]))
    with suppress(InputError):  # the server may no longer hold the earlier file
        news += changed_variables(Study(earlier, t, revised.find), revised)
    return news
