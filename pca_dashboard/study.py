"""A project with its data: what every topic is handed."""

from collections.abc import Callable, Hashable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import partial
from typing import Any, TypeAlias, TypeVar

import pandas as pd

from pca_core import Analysis, Discriminant, InputError, Matrix, Observations, PCAResult, Regression, Settings, annotate
from pca_core.errors import Caution, Cure, Message
from pca_core.lazy import cached_property
from pca_core.reading.options import Options as Reading
from pca_dashboard.blocks import Block, Table, flattened
from pca_dashboard.cache import CACHE
from pca_dashboard.content import Finder, require
from pca_dashboard.examples import EXAMPLES, example_names, load_example, teachers_files
from pca_dashboard.project import File, Project
from pca_dashboard.project.matching import match
from pca_dashboard.wording import Translator

Result = TypeVar("Result")
Model = TypeVar("Model", Regression, Discriminant)
Builder: TypeAlias = Callable[..., list[Block]]
Progress: TypeAlias = Callable[[float], object]
SMALL_BYTES = 50_000
ANNOTATIONS_READING = Reading(kind="annotations")


class Study:
    """Making one reads the data, or raises an `InputError`. Everything else is computed when first asked for.

    Attributes
    ----------
    stored : the project as it was given.
    project : the same with an example's names in the language of `t`, and less the choices that are `lapsed`.

    `find` gives the content of each of the project's files. Choices that are `insisted` on never lapse. Work that
    the cache does not hold is done within `waiting()`, which may give a function to be told its progress.
    """

    def __init__(
        self,
        project: Project,
        t: Translator,
        find: Finder = lambda _: None,
        insisted: frozenset[str] = frozenset(),
        waiting: Callable[[], AbstractContextManager[Progress | None]] = nullcontext,
    ) -> None:
        self.stored, self.t, self.find, self.insisted, self.waiting = project, t, find, insisted, waiting
        self.data, self.title, token = self._load(project)
        names = example_names(project.source, t.language)
        self._data_tokens = frozenset([token])
        self._all_tokens = self._data_tokens | {content.token for content in map(find, project.files) if content}
        self.is_annotated = False
        if project.selection.annotations and isinstance(self.data, Observations):
            self._annotate(self.data, project.selection.annotations, project.renamed(names)["label"])
        found = self._cached((match, project, insisted), lambda: match(project.renamed(names), self.data, insisted))
        self.project, self.lapsed, self._settings = found.project, found.lapsed, found.settings

    def of(self, group: type[Result]) -> Result:
        """One group of options, such as `study.of(ranking.Options)`."""
        return self.project.of(group)

    def but(self, **values: Any) -> "Study":
        return Study(self.stored.but(**values), self.t, self.find, self.insisted)

    @cached_property
    def other(self) -> "Study":
        """The same choices under the other basis."""
        return self.but(basis="correlation" if self._settings.basis == "covariance" else "covariance")

    @cached_property
    def analysis(self) -> Analysis:
        """The project's analysis. If it has fewer components than the project asks for, it keeps all."""
        analysis = self._cached((Analysis, self._settings), lambda: self._shared.but(self._settings))
        if self._settings.k is None or "k" in self.insisted or self._settings.k <= analysis.result.rank:
            return analysis
        return analysis.but(k=analysis.result.rank)

    @property
    def result(self) -> PCAResult:
        return self.analysis.result

    @property
    def k(self) -> int:
        return self.analysis.k

    @property
    def settings(self) -> Settings:
        return self._settings

    @property
    def rank(self) -> int:
        """The number of components, or 0 if the analysis is refused."""
        return self._cached(("rank", self._settings), self._rank)

    def second_table(self, file: File, reading: Reading) -> Observations | Matrix:
        return require(file, self.find).table(reading)

    def about_data(self, function: Callable[..., Result], *args: Hashable) -> Result:
        """`function(self.data, *args)`, from the cache while the file is read in the same way."""
        return self._cached((function, args), lambda: function(self.data, *args))

    def about_result(
        self, function: Callable[..., Result], *args: Hashable, progress: Progress | None = None
    ) -> Result:
        """`function(self.result, *args)`, from the cache while the result stays the same. `progress` is passed on."""
        settings = replace(self._settings, k=None, threshold=1, retention="cumulative", unit_variance=False)
        key = (function, settings, args)
        listening = {"progress": progress} if progress else {}
        return self._cached(key, lambda: function(self.result, *args, **listening), self._table_bytes // 8)

    def about_analysis(self, function: Callable[..., Result], *args: Hashable) -> Result:
        """`function(self.analysis, *args)`, from the cache while the settings stay the same."""
        key = (function, self._settings, args)
        return self._cached(key, lambda: function(self.analysis, *args), self._table_bytes // 4)

    def fitted_model(self, function: Callable[..., Model], **options: Hashable) -> Model:
        """`function(self.analysis, **options)`. Its cross-validation serves both bases and every k."""
        key = (function, tuple(options.items()), self._shared.settings)
        shared = self._cached(key, partial(function, self._shared, **options), self._table_bytes)
        return self._cached((key, self._settings), lambda: shared.under(self.analysis.settings))

    def blocks(self, build: Builder, *args: Hashable) -> list[Block]:
        """`build(self, t, *args)`. The blocks of an example are shared by all visitors: never change one in place."""
        key = (build, self.stored, self.t, args)
        return CACHE.get(self._all_tokens, key, partial(self._built, build, args), _bytes_of)

    def _annotate(self, data: Observations, file: File, label: str | None) -> None:
        """Annotations that fit a revised file no longer are left aside, unless they are insisted on."""
        content = require(file, self.find)
        self._data_tokens |= {content.token, f"joined by {label}"}
        labelled = replace(data, label=label) if label in data.table.columns else data
        try:
            self.data = self._cached(
                annotate, lambda: annotate(labelled, content.table(ANNOTATIONS_READING)), self._table_bytes
            )
            self.is_annotated = True
        except InputError as error:
            if "annotations" in self.insisted:
                raise
            cures = [*error.cures, Cure(Message("Remove the annotations"), annotations=None)]
            reason = Caution(error.template, code=error.code, cures=cures, **error.values)
            self.data = replace(data, notices=(*data.notices, reason))

    def _rank(self) -> int:
        try:
            with self.waiting() as progress:
                self._shared.but(self._settings).run(progress)
                return self.result.rank
        except InputError:
            return 0

    def _built(self, build: Builder, args: tuple[Hashable, ...]) -> list[Block]:
        with self.waiting():
            return build(self, self.t, *args)

    def _cached(self, key: Hashable, compute: Callable[[], Result], size: int = 0) -> Result:
        return CACHE.get(self._data_tokens, (self.stored.reading, key), compute, lambda _: size + SMALL_BYTES)

    @cached_property
    def _shared(self) -> Analysis:
        """The analysis that holds the decomposition, which all analyses of the same prepared numbers share."""
        settings = Settings(ddof=self._settings.ddof, preparation=self._settings.preparation)
        return self._cached(settings, partial(Analysis, self.data, settings), self._table_bytes)

    @property
    def _table_bytes(self) -> int:
        return 8 * int((self.data.values if isinstance(self.data, Matrix) else self.data.table).size)

    def _load(self, project: Project) -> tuple[Observations | Matrix, str, str]:
        """The data, its title, and its token in the cache."""
        source, t = project.source, self.t
        if isinstance(source, str) and source in EXAMPLES:
            return load_example(source, t.language), t.say(EXAMPLES[source].title), f"{source} {t.language}"
        content = require(source, self.find) if isinstance(source, File) else teachers_files().get(source)
        if content is None:
            raise InputError(
                "There is no example called {name} here. Choose other data, or drop a file on the uploader.",
                code="unknown_example",
                name=source,
            )
        with nullcontext() if project.reading in content.readings else self.waiting() as progress:
            return content.table(project.reading, progress), title_of(source, t), content.token


def changed_variables(earlier: Study, revised: Study) -> list[Message]:
    """The same choices can put other variables in use, and a count that stays the same would hide it."""
    before, after = (
        pd.Index(each.settings.preparation.variables or each.data.variables) for each in (earlier, revised)
    )
    joined, left = after.difference(before, sort=False).tolist(), before.difference(after, sort=False).tolist()
    news = [Message("New among the variables: {names}.", names=joined)] if joined else []
    return news + ([Message("No longer among the variables: {names}.", names=left)] if left else [])


def title_of(source: str | File, t: Translator) -> str:
    if isinstance(source, File):
        return t("Typed data") if source.is_typed else source.name
    return t.say(EXAMPLES[source].title) if source in EXAMPLES else source


def _bytes_of(blocks: list[Block]) -> int:
    return sum(SMALL_BYTES + (8 * block.frame.size if isinstance(block, Table) else 0) for block in flattened(blocks))
