"""The catalogue of data/, and the files that a teacher adds to it."""

import os
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from pca_core import annotate
from pca_core.errors import Caution, InputError, Message, Notice
from pca_core.inputs import Matrix, Observations
from pca_core.reading.options import Options as Reading
from pca_dashboard.content import Content
from pca_dashboard.home import HOME
from pca_dashboard.project import File, Project


@dataclass(frozen=True)
class Example:
    """`aside` are number columns that are no variables. `annotations` and `new_rows` name second files in data/.

    The indicators that are `smaller_is_better` are reversed when the ranking is opened. Until then, it is as in print.
    """

    title: Message
    lesson: Message
    label: str | None = None
    group: str | None = None
    time: str | None = None
    aside: tuple[str, ...] = ()
    annotations: str = ""
    new_rows: str = ""
    smaller_is_better: tuple[str, ...] = ()
    is_matrix: bool = False
    n: int | None = None
    notices: tuple[Notice, ...] = ()
    choices: Mapping[str, Any] = field(default_factory=dict)


EXAMPLES = {
    "wine": Example(
        Message("Wine"),
        Message("178 Italian wines, 13 measurements in very different units. Try the covariance switch."),
        group="Cultivar",
    ),
    "penguins": Example(
        Message("Palmer penguins"),
        Message("344 penguins of three species: size and shape, with groups and a few gaps."),
        group="Species",
    ),
    "arrests": Example(
        Message("US arrests"),
        Message(
            "Arrest rates of 50 states in 1973. Assault is the most common, and so dominates the covariance analysis."
        ),
        label="State",
        smaller_is_better=("Murder", "Assault", "Rape"),
    ),
    "states": Example(
        Message("US states, 1977"),
        Message("Eight indicators of 50 states. Some are better when smaller, and Alaska is an outlier."),
        label="State",
        group="Region",
        smaller_is_better=("Illiteracy", "Murder"),
    ),
    "provinces": Example(
        Message("Spending in 31 provinces"),
        Message(
            "Yearly spending per head, in yuan, on eight classes of goods. One component holds most of it: rank them."
        ),
        label="Province",
    ),
    "longley": Example(
        Message("Longley's economy"),
        Message("Sixteen years of US figures that rise together: the classic case for regression on components."),
    ),
    "regions": Example(
        Message("Regions by years (simulated)"),
        Message("Seven indicators of twelve invented regions over eight years. Rank them, and follow their paths."),
        label="Region",
        group="Region",
        time="Year",
        smaller_is_better=("PM2.5", "Energy intensity"),
    ),
    "personality": Example(
        Message("Personality questionnaire"),
        Message("500 people rated 25 statements from 1 to 6. Keep five components, rotate them and name them."),
    ),
    "genes": Example(
        Message("Gene counts (simulated)"),
        Message("1,000 genes in 24 samples, with unequal total counts. Make the totals equal, and find the treatment."),
        label="Sample",
        annotations="genes_annotations",
        choices={"opened": ("associations",)},
    ),
    "spectra": Example(
        Message("Near-infrared spectra (simulated)"),
        Message("One spectrum of grain a day, for 60 days. Apply SNV, and check next week's batches as new rows."),
        label="Date",
        aside=("Moisture",),
        new_rows="spectra_next_week",
        choices={"response": "Moisture"},
    ),
    "three_variables": Example(
        Message("Three variables (textbook)"),
        Message("A covariance matrix to solve by hand. Its PC1 looks sufficient but holds nothing of X3."),
        is_matrix=True,
    ),
    "film": Example(
        Message("Colour film (textbook)"),
        Message("Nine readings in one unit. Keep three components, and covariance neglects the low-density ones."),
        is_matrix=True,
        n=108,
    ),
    "schoolboys": Example(
        Message("Ten schoolboys (textbook)"),
        Message("Height, chest and weight. Under covariance, PC1 is size and PC2 is shape."),
    ),
    "factories": Example(
        Message("Fifteen factories (textbook, corrected)"),
        Message("The correlations of six indicators of performance, made for a composite ranking."),
        is_matrix=True,
        n=15,
        smaller_is_better=("Turnover days",),
        notices=(Caution("One misprinted correlation, 0.008, is corrected to 0.808 here. The true value is unknown."),),
    ),
}


@cache
def teachers_files() -> dict[str, Content]:
    """The files of `--data FOLDER`, by name. One that cannot be read is named in the terminal and passed over."""
    folder, files = os.environ.get("PCA_DASHBOARD_DATA"), {}
    for path in sorted(Path(folder).iterdir()) if folder else ():
        if path.is_file() and not path.name.startswith((".", "~$")):
            try:
                content = Content(path)
                content.table(Reading())
                files[path.name] = content
            except InputError as error:
                print(f"{path.name}: {error}", file=sys.stderr)
    return files


def first_project(source: str | File) -> Project:
    """The project with which some data opens."""
    return Project(source).but(**EXAMPLES[source].choices) if source in EXAMPLES else Project(source)


@cache
def glossary(language: str) -> dict[str, str]:
    """The examples' English names in another language."""
    return dict(pd.read_csv(HOME / "data" / "glossary.csv")[["en", language]].to_numpy())


def example_names(source: str | File, language: str) -> Mapping[str, str]:
    """Only our own examples change their names with the language."""
    return glossary(language) if source in EXAMPLES and language != "en" else {}


@cache
def load_example(name: str, language: str = "en") -> Observations | Matrix:
    example, words = EXAMPLES[name], glossary(language)
    table = _translated(name, words, index_col=0 if example.is_matrix else None)
    if example.is_matrix:
        return Matrix(table, example.n, notices=example.notices)
    label, group, time = (words.get(column or "") for column in (example.label, example.group, example.time))
    aside, numbers = tuple(words[column] for column in example.aside), table.select_dtypes("number").columns
    table = table.astype(dict.fromkeys(numbers, float)).set_axis(pd.RangeIndex(1, len(table) + 1))
    variables = tuple(numbers.difference([*aside, time], sort=False).tolist())
    data = Observations(table, variables, label, group, time=time, annotations=aside)
    return annotate(data, _translated(example.annotations, words)) if example.annotations else data


def _translated(name: str, words: Mapping[str, str], index_col: int | None = None) -> pd.DataFrame:
    table = pd.read_csv(HOME / "data" / f"{name}.csv", index_col=index_col).rename(columns=words)
    texts = table.select_dtypes(exclude="number")
    return table.assign(**{column: texts[column].map(lambda word: words.get(word, word)) for column in texts})
