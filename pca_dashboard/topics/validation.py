"""Cross-validation, as regression and discriminant analysis both show it."""

from collections.abc import Callable, Hashable

import pandas as pd

from pca_core import Discriminant, Regression
from pca_core.applications.training import VALIDATION_ROWS
from pca_core.errors import Message
from pca_core.inputs import BASES
from pca_dashboard.blocks import Figure, Table, Text
from pca_dashboard.figures.kinds import lines
from pca_dashboard.figures.palette import BASIS_COLOURS
from pca_dashboard.marks import Axis, Guide
from pca_dashboard.project import Project
from pca_dashboard.study import Progress, Study
from pca_dashboard.topics.topic import LongWork
from pca_dashboard.wording import Translator

QUICK_VALIDATION = 2e8  # multiplications to fit one fold; ten such folds take about a second
IMPUTATION_ROUNDS = 50


def long_work(code: str, model_of: Callable[[Study], Regression | Discriminant], options: type) -> LongWork:
    """One run serves both bases and every number of components."""

    def run(study: Study, progress: Progress | None) -> None:
        model_of(study).validation(progress)

    def subject(project: Project) -> Hashable:
        settings = project.settings
        return project.reading, project.selection, settings.preparation, settings.ddof, project.of(options)

    return LongWork(code, Message("Cross-validate"), run, _is_quick, subject, always_reported=True)


def _is_quick(study: Study) -> bool:
    n, p = min(len(study.result.labels), VALIDATION_ROWS), len(study.result.variables)
    rounds = IMPUTATION_ROUNDS if study.settings.preparation.missing == "iterative" else 1
    return n * p * min(n, p) * rounds <= QUICK_VALIDATION


def curve(
    title: str, by_k: pd.DataFrame, k: int, y: Axis, t: Translator, level: tuple[str, float] | None = None
) -> Figure:
    """A line for each basis against the number of components, and a named `level` to compare them with."""
    guides = [Guide("x", k), *([Guide("y", level[1], name=level[0], dash="dotted")] if level else [])]
    x, colours = Axis(t("Number of components"), ticks="whole"), [BASIS_COLOURS[basis] for basis in BASES]
    chart = lines(by_k[list(BASES)].rename(columns=t.basis), x, y, colours, guides)
    return Figure(title, chart, t("The dashed line marks the number in use."))


def table(title: str, by_k: pd.DataFrame, spec: str, note: str, t: Translator) -> Table:
    return Table(title, by_k.rename(columns=t.basis).rename_axis(t("Number of components")), spec, note=note)


def method(model: Regression | Discriminant, t: Translator) -> str:
    validation = model.validation()
    text = t(
        "Each of {folds} folds of the rows is predicted from the others. Imputation, scaling and the components are "
        "learnt afresh each time.",
        folds=validation.folds,
    )
    if validation.rows == (total := len(model.known)):
        return text
    sampled = t(
        "Cross-validation uses a random sample of {count:,} of the {total:,} rows.", count=validation.rows, total=total
    )
    return t.sentences(text, sampled)


def untested(t: Translator) -> Text:
    text = t(
        "This number comes from the training data, which many components can overfit. "
        "Only cross-validation tells how well new rows are predicted."
    )
    return Text(text, "warning")


def blank_rows(model: Regression | Discriminant, t: Translator) -> str:
    count = len(model.observed) - len(model.known)
    text = t(
        "{name} is blank in {count:,} {count:row, which takes|rows, which take} no part in the fit and "
        "{count:gets a prediction|get predictions}.",
        name=model.target,
        count=count,
    )
    return t.sentences(text, *map(t.say, model.notices)) if count else ""
