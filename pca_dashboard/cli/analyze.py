"""Analyse a file in the terminal."""

import json
import sys
import warnings
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NoReturn

from pca_core import InputError, Matrix
from pca_core.errors import Cure, PCAWarning
from pca_dashboard.blocks import Block, Text
from pca_dashboard.cli import large_files
from pca_dashboard.cli.destinations import check_destination, save
from pca_dashboard.cli.figure import add_figure_flags, check_figure_flags, write_figure
from pca_dashboard.cli.flags import add_flags, as_flags, check_choices, given_choices
from pca_dashboard.cli.sections import check_sections, checklist
from pca_dashboard.content import open_path
from pca_dashboard.export.chapters import builders, for_reporting
from pca_dashboard.export.reports import DATA_SUFFIXES, SUFFIXES, data_bytes, project_bytes, report_bytes
from pca_dashboard.export.terminal import plain_text, printable
from pca_dashboard.project import CHOICES, archive
from pca_dashboard.project.description import lapsed_sentence
from pca_dashboard.study import Study, changed_variables
from pca_dashboard.summary_file import rows_behind
from pca_dashboard.topics import TOPICS, doubts, overview
from pca_dashboard.topics.topic import Topic
from pca_dashboard.wording import LANGUAGES, Translator, translator


def analyze(arguments: list[str]) -> int:
    options = _parser().parse_args(arguments)
    t = translator(options.lang)
    warnings.filterwarnings("ignore", category=PCAWarning)  # the notices say the same
    try:
        check_figure_flags(options)
        if options.out and not options.figure:
            check_destination(options.out, SUFFIXES, spared=[options.file])
        if options.results:
            check_destination(options.results, DATA_SUFFIXES, spared=[options.file])
        if options.save:
            check_destination(options.save, (archive.SUFFIX,), spared=[])
        study = _study(options, t)
        check_choices(study)
        check_sections(study, getattr(options, "added", ()), getattr(options, "omitted", ()))
        news = _news(study, options.like)
        caption = write_figure(study, options) if options.figure else ""
        if options.sections:
            output = plain_text([checklist(study)], t, most_rows=1000)
        else:
            output = (
                _json(study, news) if options.json else caption or plain_text([*map(Text, news), *_blocks(study)], t)
            )
        if options.out and not options.figure:
            save(options.out, report_bytes(options.out.suffix.lower(), study))
        if options.results:
            save(options.results, _results(options, study))
        if options.save:
            save(options.save, project_bytes(study))
    except InputError as error:
        print(printable(_with_flags(t.say(error), error.cures, t)), file=sys.stderr)
        return 2
    print(output)
    return 0


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see --help)\n")


def _parser() -> ArgumentParser:
    parser = _Parser(
        "pca-dashboard analyze", "%(prog)s FILE [options]", "Print the principal components of a table or a matrix."
    )
    parser.add_argument("file", type=Path, metavar="FILE", help="a table, a matrix or a saved project")
    parser.add_argument("--like", type=Path, metavar="PROJECT", help="make the choices of this saved project")
    add_flags(parser)
    add = parser.add_argument_group("output").add_argument
    add("--lang", choices=LANGUAGES, default="en")
    add("--json", action="store_true", help="print one JSON object")
    add("--out", type=Path, metavar="REPORT", help=f"also write a report: {', '.join(SUFFIXES)}")
    add("--sections", action="store_true", help="list the sections that each report holds")
    add("--results", type=Path, metavar="TABLE", help=f"also write the data with results: {', '.join(DATA_SUFFIXES)}")
    add("--save", type=Path, metavar="PROJECT", help="also save the data and every choice: .pca")
    add_figure_flags(parser)
    return parser


def _study(options: Namespace, t: Translator) -> Study:
    """Flags win over a project's choices. A flag that does not fit the data is refused, and never lapses."""
    project, contents = open_path(options.file, with_digest=bool(options.save))
    if options.like:
        model, second_files = open_path(options.like, must_be_project=True)
        project, contents = replace(model, source=project.source), {**second_files, **contents}
    given = given_choices(options, project)
    for name in [name for name, value in given.items() if isinstance(value, Path)]:
        second, content = open_path(given[name], with_digest=True)
        if second.source not in content:
            raise InputError("{name} is a saved project, but a table is needed.", code="not_a_table", name=given[name])
        given[name], contents = second.source, contents | content
    project = project.but(**given)
    try:
        return Study(project, t, contents.get, insisted=frozenset(given))
    except InputError as error:
        if error.code not in large_files.PAST_THE_LIMITS:
            raise
    if options.results and options.results.suffix.lower() != ".csv":
        raise InputError("The scores of a large file can be written only as CSV.")
    project, summary = large_files.summed_up(options.file, project, t)
    return Study(project, t, (contents | summary).get, insisted=frozenset(given))


def _news(study: Study, like: Path | None) -> list[str]:
    """The choices that the data does not allow, and the variables that differ from those of the project `like`."""
    t = study.t
    news = [lapsed_sentence(study.lapsed, t)] if study.lapsed else []
    if like:
        model, contents = open_path(like, must_be_project=True)
        news += map(t.say, changed_variables(Study(model, t, contents.get), study))
    return news


def _results(options: Namespace, study: Study) -> bytes | Iterator[bytes]:
    if isinstance(study.data, Matrix) and study.data.means is not None and options.file.suffix != archive.SUFFIX:
        return large_files.scores_csv(options.file, study)
    return data_bytes(options.results.suffix.lower(), study)


def _blocks(study: Study) -> Iterator[Block]:
    study = for_reporting(study, "terminal")
    t = study.t
    for topic in TOPICS:
        try:
            blocks = [block for build in builders(topic, study, "terminal") for block in build(study, t)]
        except InputError as error:
            blocks = [Text(_passed_over(topic, study, error))]
        for block in blocks:
            yield Text(_with_flags(block.text, block.cures, t)) if isinstance(block, Text) else block


def _json(study: Study, news: list[str]) -> str:
    result, t = study.result, translator(study.t.language, "terminal")
    table = result.observations if result.has_rows else None
    notices = [_with_flags(t.say(notice), notice.cures, t) for notice in doubts.notices(study)]
    summary: dict[str, Any] = {
        "kind": "observations" if table else "matrix",
        "n_rows": len(table.table) if table else rows_behind(result),
        "n_used": result.n,
        "variables": result.variables.tolist(),
        "label": table.label if table else None,
        "time": table.time if table else None,
        "basis": result.basis,
        "k": study.k,
        "eigenvalues": result.eigenvalues.tolist(),
        "proportion": result.proportion.tolist(),
        "loadings": result.loadings.iloc[:, : study.k].to_numpy().tolist(),
        "notices": [*news, *notices, *overview.remarks(study, t)],
        "doubts": [_with_flags(t.say(doubt), doubt.cures, t) for doubt in doubts.open_doubts(study)],
    }
    for topic in TOPICS:
        try:
            summary |= topic.summary(study) if topic.is_reported(study) else {}
        except InputError as error:
            summary["notices"].append(_passed_over(topic, study, error))
    return json.dumps(summary, ensure_ascii=False)


def _passed_over(topic: Topic, study: Study, error: InputError) -> str:
    """Say why a project's application does not suit this data. What a flag has asked for is refused instead."""
    if (
        topic.on_request is None
        or not study.rank
        or any(CHOICES[name].group is topic.options for name in study.insisted)
    ):
        raise error
    return study.t("{label}: {value}", label=topic.title, value=error)


def _with_flags(sentence: str, cures: tuple[Cure, ...], t: Translator) -> str:
    return " ".join([sentence, *(f"[{flags}]" for flags in (as_flags(cure, t) for cure in cures) if flags)])
