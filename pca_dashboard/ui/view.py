"""What a page is handed: the study on screen, and the means to show its topics and to change its choices."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from time import monotonic
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pca_core import InputError
from pca_core.errors import Cure, NotApplicable
from pca_core.lazy import cached_property
from pca_core.reading.options import Options as Reading
from pca_dashboard.blocks import Block, Figure, Text
from pca_dashboard.examples import example_names
from pca_dashboard.project import CHOICES, Contents, Project
from pca_dashboard.project.matching import by_name
from pca_dashboard.project.model import renamed
from pca_dashboard.study import Builder, Progress, Study, title_of
from pca_dashboard.topics.topic import LongWork, Section, Topic
from pca_dashboard.ui.navigation import page_path
from pca_dashboard.ui.room import viewport
from pca_dashboard.ui.screen import Screen
from pca_dashboard.ui.visit import Visit
from pca_dashboard.ui.widgets import Binding, literal
from pca_dashboard.wording import Translator, translator

UPDATE_SECONDS = 0.25


class View:
    """`status` is where work under way is shown. Among the results it would shift them, and so have them redrawn."""

    def __init__(self, visit: Visit, page: str, status: DeltaGenerator | None = None) -> None:
        self._status = status
        self.visit, self.page, self.place = visit, page, visit.place
        self.project = visit.project  # if drawing changes it, the page is drawn again
        self.t = t = translator(visit.place.lang)
        self.title = title_of(visit.project.source, t)
        names = (self.title.rsplit(".", 1)[0], t.basis(visit.project.settings.basis))
        self.screen = Screen(t, names, viewport(self.place.presenting), self.place.presenting, self._offer, self._save)
        self.refusals: set[str] = set()

    @cached_property
    def study(self) -> Study:
        """The visit's study. Asking for it raises an `InputError` if the data is not there."""
        return Study(self.visit.project, self.t, self.visit.find, waiting=partial(_busy_in, self._status, self.t))

    @cached_property
    def _drawn(self) -> Study:
        """The topics that were opened shape only reports and predictions. Without them, more visitors share blocks."""
        project = self.visit.project
        if project["new_rows"] or not project["opened"]:
            return self.study
        return Study(project.but(opened=()), self.t, self.visit.find, waiting=self.study.waiting)

    @property
    def has_data(self) -> bool:
        try:
            return bool(self.study)
        except InputError:
            return False

    @cached_property
    def rank(self) -> int:
        """The number of components, or 0 if there is no analysis."""
        return self.study.rank if self.has_data else 0

    def change(self, **values: Any) -> None:
        """Change choices, given with the names that are on screen."""
        english = {shown: name for name, shown in self._names.items()}
        try:
            self.visit.change(**renamed(values, english))
        except InputError as error:
            self.visit.refusal = error.with_traceback(None)

    def carry_out(self, **options: Any) -> None:
        """Change choices, given as options of the core. Rows that they leave out or blank join those already chosen."""
        is_reading = all(name in CHOICES and CHOICES[name].group is Reading for name in options)
        self.change(**(options if is_reading else by_name(options, self.study.data, self.study.project)))

    def bind(self, name: str, shown: Any = ..., store: Callable[[Any], object] | None = None) -> Binding:
        """Tie a widget to a choice. It may show another value than the choice's, and hand a new one to `store`."""
        value = self._project(name)[name] if shown is ... else shown
        data = hash((self.visit.project.source, self.visit.project.reading, self.t.language, self.page))
        key = name if name == "basis" else f"{name}@{data}"  # a list of options must never outlive its data
        return Binding(key, value, store or (lambda value: self.change(**{name: value})))

    def label(self, name: str) -> str:
        return self.t.say(CHOICES[name].about.label)

    def pick(self, name: str, options: Iterable[Any] | None = None, shown: Any = ..., **settings: Any) -> Any:
        """A select box for a choice, with its own label and, unless others are given, its own values."""
        return self.bind(name, shown).pick(
            self.label(name), self.values(name) if options is None else options, **settings
        )

    def switch(self, name: str, shown: Any = ..., **settings: Any) -> Any:
        return self.bind(name, shown).switch(self.label(name), self.values(name), **settings)

    def several(self, name: str, options: Iterable[Any], **settings: Any) -> Any:
        return self.bind(name).several(self.label(name), options, **settings)

    def toggle(self, name: str, shown: Any = ...) -> bool:
        return st.toggle(self.label(name), **self.bind(name, shown).arguments())

    def values(self, name: str) -> dict[Any, str]:
        return {value: self.t.say(label) for value, label in (CHOICES[name].about.values or {}).items()}

    def blocks(self, build: Builder, *args: Hashable) -> list[Block]:
        """`build(study, t, *args)`, from the cache if anyone has asked this of the same data before."""
        return self._drawn.blocks(build, *args)

    def show(self, build: Builder, *args: Hashable) -> None:
        self.screen.draw(*self.blocks(build, *args))

    def open(self, topic: Topic, **first_choices: Any) -> None:
        """A topic that is reported on request goes into the reports from now on, and may make some choices once."""
        visit = self.visit
        opened = visit.project.of(Contents).opened
        if topic.on_request is None or topic.code in opened:
            return
        before, past = visit.project, visit.past
        visit.project = before.but(opened=(*opened, topic.code))
        self.change(**first_choices)  # a step of its own, so that Undo does not open the topic again
        if visit.project.settings != before.settings:
            st.rerun()  # now, or the page would be built for the old analysis and then again for the new one
        self.project, visit.past = visit.project, past  # these only record what is on the screen

    def lead(self, topic: Topic) -> None:
        """Open a topic, and show its finding."""
        self.open(topic)
        if topic.finding:
            self.show(topic.finding)

    def section(self, section: Section) -> None:
        if section.needs is None or self.work(section.needs):
            for build in section.parts:
                self.show(build)

    def sections(self, *topics: Topic) -> None:
        """Tabs that need no controls."""
        with self.tabs(*topics) as section:
            self.section(section)

    @contextmanager
    def tabs(self, *topics: Topic) -> Iterator[Section]:
        """A tab for each section. It enters the open one and gives its section; the closed ones cost nothing."""
        every = (section for topic in topics for section in topic.sections)
        sections = {each.code: each for each in every if "screen" in each.outputs and each.applies(self.study)}
        if not sections:
            yield Section("", topics[0].title, ())
            return
        with self.tab_bar({code: self.t.say(section.title) for code, section in sections.items()}) as code:
            yield sections[code]

    @contextmanager
    def tab_bar(self, labels: Mapping[str, str]) -> Iterator[str]:
        """Enter the open one of the page's tabs, and give its code."""
        codes, opened = {label: code for code, label in labels.items()}, self.place.tabs
        wanted = labels.get(opened.get(self.page, "")) or next(iter(codes))
        binding = Binding(
            f"tabs {hash((self.page, *codes))}", wanted, lambda label: opened.update({self.page: codes[label]})
        )
        tabs = st.tabs(list(codes), **binding.arguments(codes))
        code, tab = next((code, tab) for code, tab in zip(labels, tabs, strict=True) if tab.open)
        with tab, self.refusing():
            yield code

    def work(self, work: LongWork) -> bool:
        """Offer its button or, once it is due, do it with a progress bar. Say whether it is done."""
        if not work.is_due(self.study):
            requested = (*self.study.of(Contents).requested, work.code)
            ask = partial(self.change, requested=requested)
            st.button(self.t.say(work.button), key=work.code, type="primary", on_click=ask)
            return False
        with progress_bar(self.t("Working…")) as progress, suppress(InputError):  # its section gives the reason
            work.run(self.study, progress)
        return True

    @contextmanager
    def refusing(self) -> Iterator[None]:
        """An `InputError` ends the block with its sentence, which a page shows only once."""
        try:
            yield
        except InputError as error:
            text = self.t.say(error)
            if text not in self.refusals:
                self.refusals.add(text)
                self.screen.draw(Text(text, "advice" if isinstance(error, NotApplicable) else "refusal", error.cures))

    def _save(self, figure: Figure) -> None:
        from pca_dashboard.ui.figure_dialog import draw_figure_dialog  # it loads Matplotlib, which few visits need

        st.dialog(self.t("Save figure"), width="large", on_dismiss="rerun")(draw_figure_dialog)(self, figure)

    def _offer(self, cure: Cure, key: str) -> None:
        """A cure as a button. A number that only the user knows gets a field, and anything larger the Data page."""
        label = literal(self.t.say(cure.action))
        unknown = [name for name, value in cure.options.items() if value is ...]
        if not unknown:
            st.button(label, key=key, on_click=partial(self.carry_out, **cure.options))
        elif unknown == ["n"] and self.page != "data":
            field = Binding(key, None, lambda n: self.change(n=n))
            st.number_input(label, min_value=2, value=None, width=220, **field.arguments())
        elif self.page != "data":
            st.page_link(page_path("data"), label=label, icon=":material/arrow_forward:")

    def _project(self, name: str) -> Project:
        """The project whose value a widget shows. A draft has only its reading."""
        draft, project = self.visit.draft, self.visit.project
        if CHOICES[name].group is Reading:
            return Project(draft.source, draft.reading or Reading()) if draft else project
        return self.study.project if CHOICES[name].about.names else project

    @property
    def _names(self) -> Mapping[str, str]:
        return example_names(self.visit.project.source, self.t.language)


@contextmanager
def progress_bar(text: str, beside: Callable[[], object] | None = None) -> Iterator[Progress]:
    """Drawing the bar also ends the run when the visitor has moved on or left. `beside` is drawn once, with it."""
    place, below, shown = st.empty(), st.empty(), monotonic()

    def tell(share: float) -> None:
        nonlocal shown, beside
        if monotonic() - shown > UPDATE_SECONDS:
            place.progress(min(share, 1.0), text)
            if beside:
                with below:
                    beside()
            shown, beside = monotonic(), None

    yield tell
    place.empty()
    below.empty()


@contextmanager
def busy(text: str, beside: Callable[[], object] | None = None) -> Iterator[Progress]:
    """A spinner for work of any kind, and a bar below it for work that tells its progress."""
    with st.spinner(text, show_time=True), progress_bar("", beside) as progress:
        yield progress


@contextmanager
def _busy_in(place: DeltaGenerator | None, t: Translator) -> Iterator[Progress]:
    with place or nullcontext(), busy(t("Working…")) as progress:
        yield progress


def current() -> tuple[View, Translator]:
    view: View = st.session_state["view"]
    return view, view.t
