"""The rotated components. Every title says "rotated", and their codes are RC1, RC2, ..., never PC."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pandas as pd

from pca_core.errors import Message
from pca_dashboard.blocks import Block, Lines, Table, Text
from pca_dashboard.project.description import in_words
from pca_dashboard.solution import Solution
from pca_dashboard.study import Study
from pca_dashboard.topics import components, curves, ratings
from pca_dashboard.topics.solution import ROTATING, Options, is_rotated, named, rotated
from pca_dashboard.topics.topic import EVERYWHERE, REPORTS, Section, Topic, by_position, has_rows
from pca_dashboard.topics.variables import further, loading_figure, readings, warning
from pca_dashboard.wording import Translator


def finding(study: Study, t: Translator) -> list[Block]:
    return [Text(_readings(study, t)[0], "finding"), *warning(study.result, study.k, t)]


def picture(study: Study, t: Translator) -> list[Block]:
    figure = loading_figure(_solution(study), study.k, t, is_sorted=ratings.is_sorted(study))
    title = t("Rotated loadings") if curves.is_ordered(study) else t("Rotated loading heatmap")
    return [replace(figure, title=title), *further(_readings(study, t), t)]


def meanings(study: Study, t: Translator) -> list[Block]:
    return [Lines(t("The meaning of the rotated components"), _readings(study, t))]


def loadings(study: Study, t: Translator) -> list[Block]:
    solution, rotation, how = _solution(study), rotated(study), _how(study, t)
    apa = ratings.sorted_table(t("Rotated loadings, sorted"), solution, study, t, how)
    if not rotation.oblique:
        note = t("SPSS calls this the rotated component matrix. Communalities do not change.")
        return [*apa, Table(t("Rotated loadings"), solution.loadings, note=t.sentences(how, note))]
    pattern = t("Each standardized variable's coefficients on the rotated components. They can exceed 1.")
    structure = t("The correlation of each variable with each rotated component.")
    return [
        *apa,
        Table(t("Pattern matrix"), solution.loadings, note=t.sentences(how, pattern)),
        Table(t("Structure matrix"), solution.signed(solution.headed(rotation.structure)), note=structure),
        Table(t("Component correlations"), solution.headed(rotation.correlations).rename(index=solution.heading)),
    ]


def variances(study: Study, t: Translator) -> list[Block]:
    """A report has the variance table in its chapter on the components."""
    solution, rotation = _solution(study), rotated(study)
    if rotation.oblique:
        turn = t("The unrotated loadings times this matrix give the structure matrix.")
    else:
        turn = t("The unrotated loadings times this matrix give the rotated ones.")
    table = [components.full_variance_table(study, t)] if t.medium == "screen" else []
    return [*table, Table(t("Rotation matrix"), solution.headed(rotation.matrix), note=turn)]


def scores(study: Study, t: Translator) -> list[Block]:
    if rotated(study).oblique:
        note = t("Rotated scores have variance 1, and may correlate.")
    else:
        note = t("Rotated scores are uncorrelated and have variance 1.")
    return [Table(t("Rotated scores"), _solution(study).scores(study.k), note=note)]


def _solution(study: Study) -> Solution:
    return named(Solution(study.result, rotated(study)), study)


def _readings(study: Study, t: Translator) -> list[str]:
    return readings(study.result, study.k, t, _solution(study))


def _how(study: Study, t: Translator) -> str:
    return t("{method} rotation with Kaiser normalization.", method=in_words("rotation", rotated(study).method, t))


def _method(study: Study, t: Translator) -> str:
    methods = {"varimax": t("varimax"), "promax": t("promax (power 4)"), "oblimin": t("direct oblimin (delta 0)")}
    return t(
        "The kept components were rotated by {method} with Kaiser normalization, giving RC1, RC2 and so on.",
        method=methods[rotated(study).method],
    )


def _columns(study: Study, t: Translator) -> pd.DataFrame:
    return by_position(_solution(study).scores(study.k), study.result.positions)


def _summary(study: Study) -> dict[str, Any]:
    rotation = rotated(study)
    oblique = {"structure": rotation.structure, "component_correlations": rotation.correlations}
    tables = {"rotated_loadings": rotation.loadings, **(oblique if rotation.oblique else {})}
    return {name: table.to_numpy().tolist() for name, table in tables.items()}


def _script(study: Study) -> Iterator[str]:
    yield f"rotation = pca.{rotated(study).method}(result, k)"
    yield "save('rotated_loadings', rotation.loadings)"
    if rotated(study).oblique:
        yield "save('structure', rotation.structure)"
        yield "save('component_correlations', rotation.correlations)"
    if has_rows(study):
        yield "save('rotated_scores', rotation.scores())"


TOPIC = Topic(
    "rotation",
    Message("Rotation"),
    finding,
    (
        Section("picture", Message("Picture"), (picture,)),
        Section("loadings", Message("Rotated loadings"), (loadings,), outputs=EVERYWHERE, level="main"),
        Section("reading", Message("Interpretation"), (meanings,), outputs=REPORTS, level="main"),
        Section("variances", Message("Variance after rotation"), (variances,)),
        Section("scores", Message("Rotated scores"), (scores,), applies=has_rows),
    ),
    options=Options,
    applies=is_rotated,
    work=ROTATING,
    method=_method,
    columns=_columns,
    summary=_summary,
    script=_script,
    figures={"rotated-loadings": picture},
)
