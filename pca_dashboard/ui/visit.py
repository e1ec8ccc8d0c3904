"""All that one browser tab remembers: the project, its history, and where the visitor stands."""

import secrets
from dataclasses import dataclass, field
from typing import Any

import msgspec

from pca_core.errors import Message
from pca_core.reading.options import Options as Reading
from pca_dashboard.content import Content
from pca_dashboard.examples import first_project
from pca_dashboard.project import CHOICES, Contents, File, Project
from pca_dashboard.project.archive import VERSION, Written
from pca_dashboard.topics import TOPICS
from pca_dashboard.ui.uploads import UPLOADS

FIRST_EXAMPLE = "wine"
MOST_UNDOS, MOST_OWN_FILES = 30, 5
MOST_HISTORY_BYTES = 20_000  # the browser is sent its copy with every click


@dataclass
class Place:
    """Where the visitor stands, apart from the analysis. The browser keeps it, so none of it can be trusted."""

    lang: str = "en"
    presenting: bool = False
    tabs: dict[str, str] = field(default_factory=dict)
    pasted: str = ""
    lesson: str = "why"
    worked: str = "three_variables"
    steps: dict[str, int] = field(default_factory=dict)
    set: int = 1
    predictions: dict[str, int] = field(default_factory=dict)
    settled: list[str] = field(default_factory=list)
    tries: dict[str, tuple[str, ...]] = field(default_factory=dict)


@dataclass(frozen=True)
class Draft:
    """A file, or a new way to read one, that replaces the project only once it has been read."""

    source: str | File
    reading: Reading | None = None


@dataclass
class Visit:
    """The `shelf` holds the project last used with each other set of data. Only the `key` finds its uploads."""

    project: Project = field(default_factory=lambda: first_project(FIRST_EXAMPLE))
    place: Place = field(default_factory=Place)
    key: str = field(default_factory=secrets.token_urlsafe)
    shelf: list[Project] = field(default_factory=list)
    past: list[Project] = field(default_factory=list)
    future: list[Project] = field(default_factory=list)
    draft: Draft | None = None
    refusal: Message | None = None
    news: list[Message] = field(default_factory=list)
    offer: tuple[Message, Project] | None = None  # another use of the file that was just dropped
    saved: str | File | None = None  # the data of the saved project that was opened last
    shows_new_rows: bool = False  # a file of new rows has just come, so the next run goes to their results

    def find(self, file: File) -> Content | None:
        """Typed numbers outlive the server, since the browser keeps the last of them."""
        if file.is_typed and not UPLOADS.find(self.key, file):
            content = self.place.pasted.encode()
            if File.of(file.name, content).digest == file.digest:
                UPLOADS.add(self.key, file, content)
        return UPLOADS.find(self.key, file)

    def change(self, **values: Any) -> None:
        """Change some choices, as one step that can be undone."""
        reading = {name: values.pop(name) for name in list(values) if CHOICES[name].group is Reading}
        if values:
            waiting = None if self.refusal else self.draft  # a click may arrive with a file, or while it is read
            self.move_to(_with_live_requests(self.project, self.project.but(**values)))
            self.draft = waiting
        if reading:
            draft = self.draft or Draft(self.project.source, self.project.reading)
            wanted = Project(draft.source, draft.reading or Reading()).but(**reading)
            self.draft, self.refusal = Draft(draft.source, wanted.reading), None

    def open(self, source: str | File) -> None:
        """Go to other data as it was left. The basis stays, since its switch is in plain view."""
        known = {project.source: project for project in (*self.shelf, self.project)}
        self.move_to((known.get(source) or first_project(source)).but(basis=self.project.settings.basis))

    def move_to(self, project: Project) -> None:
        if project != self.project:
            self.past, self.future = [*self.past[1 - MOST_UNDOS :], self.project], []
        self._show(project)

    def take(self, project: Project) -> None:
        """Move to a project that a dropped file has made."""
        self.shows_new_rows = project["new_rows"] not in (None, self.project["new_rows"])
        self.move_to(project)

    def undo(self) -> None:
        if self.past:
            self.future.append(self.project)
            self._show(self.past.pop())

    def redo(self) -> None:
        if self.future:
            self.past.append(self.project)
            self._show(self.future.pop())

    def remove(self, file: File) -> None:
        """Forget a file and every trace of it, so that nothing can bring it back."""
        if self.project.source == file:
            examples = [project.source for project in self.shelf if isinstance(project.source, str)]
            self.open(examples[-1] if examples else FIRST_EXAMPLE)
        self.project = _without(self.project, file)
        self.shelf, self.past, self.future = (
            [_without(project, file) for project in projects if project.source != file]
            for projects in (self.shelf, self.past, self.future)
        )
        self.place.pasted = "" if file.is_typed else self.place.pasted

    def dismiss(self) -> None:
        self.draft, self.refusal, self.news, self.offer = None, None, [], None

    def track_files(self, session: str) -> None:
        drafted = [self.draft.source] if self.draft and isinstance(self.draft.source, File) else []
        kept = (file for project in (*self.shelf, *self.past, *self.future) for file in project.files)
        UPLOADS.track(self.key, session, [*self.project.files, *drafted], kept)

    def to_json(self) -> str:
        """The undo history is left out when it is long."""
        history = [_written(self.past), _written(self.future)]
        is_short = len(msgspec.json.encode(history)) <= MOST_HISTORY_BYTES
        saved = _Saved(
            self.key, self.place, _written([*self.shelf, self.project]), *(history if is_short else [[], []])
        )
        return msgspec.json.encode(saved).decode()

    @classmethod
    def from_json(cls, text: str) -> "Visit | None":
        """The visit that `to_json` wrote, or None for any other text."""
        try:
            saved = msgspec.json.decode(text, type=_Saved)
            (*shelf, project), past, future = (
                [each.project() for each in written] for written in (saved.projects, saved.past, saved.future)
            )
        except (KeyError, TypeError, ValueError):
            return None
        return cls(project, saved.place, saved.key, shelf, past, future)

    def _show(self, project: Project) -> None:
        if project.source != self.project.source:
            shelf = [each for each in (*self.shelf, self.project) if each.source != project.source]
            too_old = [each for each in shelf if isinstance(each.source, File)][:-MOST_OWN_FILES]
            self.shelf = [each for each in shelf if each not in too_old]
        self.project = project
        self.dismiss()


@dataclass
class _Saved:
    key: str
    place: Place
    projects: list[Written]
    past: list[Written]
    future: list[Written]


def _written(projects: list[Project]) -> list[Written]:
    return [Written(VERSION, project.source, project.chosen) for project in projects]


def _without(project: Project, file: File) -> Project:
    return project.but(**{name: None for name, value in project.chosen.items() if value == file})


def _with_live_requests(before: Project, after: Project) -> Project:
    works = (topic.work for topic in TOPICS if topic.work)
    ended = {work.code for work in works if work.subject(before) != work.subject(after)}
    requested = after.of(Contents).requested
    return after.but(requested=[code for code in requested if code not in ended]) if requested else after
