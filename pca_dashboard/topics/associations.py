"""What the components follow among the other columns, and whether groups of rows differ."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from pca_core import Matrix, NotApplicable, PCAResult, associations, permanova
from pca_core.diagnostics.associations import Associations, permutation_seconds
from pca_core.errors import Message
from pca_core.progress import within
from pca_dashboard.blocks import Block, Figure, Table, Text, components_note
from pca_dashboard.figures.groups import as_colours
from pca_dashboard.figures.kinds import share_heatmap
from pca_dashboard.project import Contents, Flag
from pca_dashboard.study import Progress, Study
from pca_dashboard.topics.solution import unrotated
from pca_dashboard.topics.topic import EVERYWHERE, LongWork, Section, Topic
from pca_dashboard.wording import Translator

LEVELS = (0.05, 0.01, 0.001)  # each earns a star
MOST_COLUMNS, MOST_COMPONENTS, MOST_GROUPINGS = 30, 10, 6
NOTABLE_SHARE = 0.25
QUICK_PERMUTATION = 1e-3  # seconds, for all the groupings


def columns(result: PCAResult) -> list[str]:
    """The columns that describe the rows. A variable that was left out is not one of them."""
    data = result.observations
    text = data.table.columns.difference(data.numeric, sort=False).tolist()
    taken = {None, data.label, *data.variables}
    names = dict.fromkeys([data.group, data.time, *data.annotations, *text])
    return [str(name) for name in names if name not in taken][:MOST_COLUMNS]


def has_columns(study: Study) -> bool:
    return not isinstance(study.data, Matrix) and bool(study.about_result(columns))


def is_called_for(study: Study) -> bool:
    """One column of groups alone is already told by the colours and the group centres."""
    return has_columns(study) and (len(study.about_result(columns)) > 1 or TOPIC.code in study.of(Contents).opened)


def finding(study: Study, t: Translator) -> list[Block]:
    """The test is corrected for the number of pairs, since the strongest of them is picked."""
    shares, pvalues = _tables(study)
    notable = shares.where((shares >= NOTABLE_SHARE) & (pvalues * pvalues.count().sum() < LEVELS[0]))
    sentences = [
        t("{component} follows {name} (R² = {share:.2f}).", component=name, name=column.idxmax(), share=column.max())
        for name, column in notable.dropna(axis=1, how="all").items()
    ]
    nothing = t("No kept component closely follows {names}.", names=study.about_result(columns))
    return [Text(t.sentences(*sentences[:3]) or nothing, "finding")]


def picture(study: Study, t: Translator) -> list[Block]:
    shares, pvalues = _tables(study)
    if shares.empty:
        return []
    stars = np.char.multiply("*", np.sum([pvalues < level for level in LEVELS], axis=0))
    notes = [
        t("R² is the share of a component's variance that a column explains: by ANOVA for groups, else by regression."),
        t("* p < 0.05, ** p < 0.01, *** p < 0.001, each test by itself."),
        components_note(MOST_COMPONENTS, study.k, t),
    ]
    return [Figure(t("What each component follows"), share_heatmap(shares, stars), t.sentences(*notes))]


def tables(study: Study, t: Translator) -> list[Block]:
    found, solution = _tested(study), unrotated(study)
    has_blanks = found.r_squared.isna().any(axis=None)
    note = t("A column is blank if it is constant, or if it gives each row a group of its own.") if has_blanks else ""
    return [
        Table(t("R² with each component"), solution.headed(found.r_squared), note=note),
        Table(t("p-value with each component"), solution.headed(found.pvalues), ".3g"),
    ]


def permuted(study: Study, progress: Progress | None = None) -> pd.DataFrame:
    return study.about_result(_permuted, progress=progress)


def differences(study: Study, t: Translator) -> list[Block]:
    if not PERMUTING.is_due(study) or permuted(study).empty:
        return []
    tests = permuted(study)
    is_different = tests["pvalue"] < LEVELS[0]
    differing, others = tests.index[is_different].tolist(), tests.index[~is_different].tolist()
    verdict = t.sentences(
        t("By PERMANOVA, the groups of {names} differ (p < 0.05).", names=differing) if differing else "",
        t("PERMANOVA finds no difference between the groups of {names}.", names=others) if others else "",
    )
    headings = {"groups": t("Number of groups"), "statistic": t("Pseudo-F"), "r_squared": "R²", "pvalue": "p"}
    note = t(
        "Each column is tested by itself, on the Euclidean distances of the analysed data, with {count:,} "
        "permutations. Groups of unequal spread can also give a small p.",
        count=tests["permutations"].min(),
    )
    return [Text(verdict), Table("PERMANOVA", tests[list(headings)].rename(columns=headings), note=note)]


def _tested(study: Study) -> Associations:
    return study.about_result(_associations, study.k)


def _associations(result: PCAResult, k: int) -> Associations:
    return associations(result, columns(result), k, groups=_codes(result))


def _codes(result: PCAResult) -> list[str]:
    """Number columns that stand for groups, such as batch 1, 2 and 3. They are groups in a figure too."""
    data = result.observations
    numbers = [name for name in columns(result) if name in data.numeric and name != data.time]
    return [name for name in numbers if as_colours(data.table[name]).dtype == "category"]


def _tables(study: Study) -> tuple[pd.DataFrame, pd.DataFrame]:
    found, solution = _tested(study), unrotated(study)
    shares = found.r_squared.iloc[:, :MOST_COMPONENTS].dropna(how="all")
    return solution.headed(shares), solution.headed(found.pvalues.reindex_like(shares))


def _groupings(result: PCAResult) -> list[str]:
    data = result.observations
    coded = {data.group, *_codes(result)}
    return [name for name in columns(result) if name in coded or name not in data.numeric][:MOST_GROUPINGS]


def _permuted(result: PCAResult, progress: Progress | None = None) -> pd.DataFrame:
    names, rows = _groupings(result), {}
    for place, name in enumerate(names):
        with suppress(NotApplicable):  # such as a column of remarks, in which no two rows agree
            test = permanova(result, name, progress=within(progress, place / len(names), (place + 1) / len(names)))
            rows[name] = {"groups": test.df[0] + 1, **{key: value for key, value in vars(test).items() if key != "df"}}
    return pd.DataFrame.from_dict(rows, orient="index")


def _is_quick(study: Study) -> bool:
    return permutation_seconds(study.result) * len(study.about_result(_groupings)) < QUICK_PERMUTATION


def _summary(study: Study) -> dict[str, Any]:
    found = _tested(study)
    parts = {"r_squared": found.r_squared, "pvalues": found.pvalues}
    return {
        "associations": {name: frame.dropna().to_dict("index") for name, frame in parts.items()},
        "permanova": permuted(study).replace(np.inf, None).to_dict("index"),
    }


def _script(study: Study) -> Iterator[str]:
    names, groups = study.about_result(columns), study.about_result(_codes)
    yield f"associations = pca.associations(result, {names!r}, k, groups={groups!r})"
    yield "save('associations_r_squared', associations.r_squared)"
    yield "save('associations_p', associations.pvalues)"
    for name in permuted(study).index:
        yield f"print({name!r}, pca.permanova(result, {name!r}))"


PERMUTING = LongWork("permanova", Message("Test whether the groups differ"), permuted, _is_quick, always_reported=True)
TOPIC = Topic(
    "associations",
    Message("Associations"),
    finding,
    (
        Section(
            "associations",
            Message("Associations"),
            (picture, differences, tables),
            applies=is_called_for,
            outputs=EVERYWHERE,
            level="main",
        ),
    ),
    applies=has_columns,
    on_request=(Flag("--associations", "test the other columns against the components, and groups by PERMANOVA"),),
    work=PERMUTING,
    summary=_summary,
    script=_script,
    figures={"associations": picture},
)
