"""A short Python script that gives the same numbers. Users' text enters it only through `repr`."""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any

from pca_core import InputError, Observations, __version__
from pca_dashboard.content import require
from pca_dashboard.examples import EXAMPLES
from pca_dashboard.export.delimited import file_stem
from pca_dashboard.project import File
from pca_dashboard.study import Study
from pca_dashboard.summary_file import is_summary
from pca_dashboard.topics import TOPICS
from pca_dashboard.topics.new_rows import reading_of

# A pipe on Windows has a code page that cannot hold every name. A notebook's output has no `reconfigure`.
SETTING_UP = """
import sys
from pathlib import Path

if hasattr(sys.stdout, "reconfigure"):
    sys.stdout.reconfigure(encoding="utf-8")
print("Python", sys.version.split()[0], sys.executable)
try:
    import pandas as pd

    import pca_core as pca
    from pca_dashboard.export.delimited import write_csv
except ImportError:
    print({wrong_python!r})
    raise

folder = Path({folder!r})
folder.mkdir(exist_ok=True)


def save(name, table):
    path = folder / f"{{name}}.csv"
    write_csv(path, table)
    print(path)

"""


def script(study: Study) -> str:
    t = study.t
    wrong_python = t("This Python lacks PCA Dashboard. The top of this script says which one to use.")
    lines = [
        *_instructions(study),
        SETTING_UP.format(wrong_python=wrong_python, folder=file_stem("pca", study.title.rsplit(".", 1)[0], "tables")),
        *_loading(study),
        f"settings = {_source(study.analysis.settings, always=('basis',))}",
        "analysis = pca.Analysis(data, settings)",
        "result, k = analysis.result, analysis.k",
        "print(*analysis.notices, sep='\\n')",
        "",
        *_topics(study),
    ]
    return "\n".join(lines) + "\n"


def _instructions(study: Study) -> list[str]:
    t = study.t
    lines = [
        t("Made by PCA Dashboard {version}. It writes each table to a CSV file.", version=__version__),
        t("Run it in the folder of the data files, with the Python in which pca-dashboard is installed."),
        t("If you start the dashboard with run.py, that Python is in the dashboard's own folder:"),
        "    .venv/bin/python (macOS, Linux)    .venv\\Scripts\\python.exe (Windows)",
    ]
    return [f"# {line}" for line in lines]


def _loading(study: Study) -> Iterator[str]:
    source = study.project.source
    if source in EXAMPLES:
        yield "from pca_dashboard.examples import load_example\n"
        yield f"data = load_example({source!r}, {study.t.language!r})"
    elif isinstance(source, File) and is_summary(require(source, study.find).source):
        given = [
            f"variables={study.data.variables!r}",
            f"ddof={study.settings.ddof}",
            *_keywords(study.project.reading),
        ]
        yield f"data = pca.summarize({', '.join([repr(source.name), *given])})"
    else:
        yield f"data = pca.read_table({', '.join([_where(source, study), *_keywords(study.project.reading)])})"
    if study.is_annotated:
        if isinstance(study.data, Observations) and study.project["label"] and study.data.label:
            yield f"import dataclasses\n\ndata = dataclasses.replace(data, label={study.data.label!r})"
        yield f"annotations = pca.read_table({_where(study.project['annotations'], study)}, kind='annotations')"
        yield "data = pca.annotate(data, annotations)"
    if file := study.project["new_rows"]:
        yield f"new_rows = pca.read_table({', '.join([_where(file, study), *_keywords(reading_of(file, study))])})"


def _where(source: str | File, study: Study) -> str:
    """Typed numbers have no file, so they stand in the script."""
    if isinstance(source, str):
        return repr(source)
    content = require(source, study.find)
    if source.is_typed:
        return repr(content.bytes())
    return repr(str(content.source) if isinstance(content.source, Path) else source.name)


def _topics(study: Study) -> Iterator[str]:
    """A step that the data does not allow gives its reason instead, so that the script runs to its end."""
    for topic in TOPICS:
        try:
            yield from list(topic.script(study)) if topic.is_reported(study) else ()
        except InputError as error:
            yield f"print({study.t.say(error)!r})"


def _keywords(options: Any, always: tuple[str, ...] = ()) -> list[str]:
    """Only what differs from the defaults is written."""
    values = {each.name: getattr(options, each.name) for each in fields(options)}
    changed = [each.name for each in fields(options) if each.name in always or values[each.name] != each.default]
    return [f"{name}={_source(values[name])}" for name in changed]


def _source(value: Any, always: tuple[str, ...] = ()) -> str:
    return f"pca.{type(value).__name__}({', '.join(_keywords(value, always))})" if is_dataclass(value) else repr(value)
