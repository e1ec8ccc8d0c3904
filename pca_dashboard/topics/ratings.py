"""Questionnaires: the loading table that journals ask for, and Cronbach's alpha."""

from typing import Any

import numpy as np
import pandas as pd

from pca_core import Matrix, PCAResult, component_reliability
from pca_core.diagnostics.reliability import ComponentReliability
from pca_core.errors import Message
from pca_core.inputs import Positions
from pca_dashboard.blocks import Block, Table, Text
from pca_dashboard.project import Flag, choice, options
from pca_dashboard.solution import Solution
from pca_dashboard.study import Study
from pca_dashboard.topics.solution import shown
from pca_dashboard.topics.topic import EVERYWHERE, Section, Topic
from pca_dashboard.wording import Translator

HIGHEST_RATING, FEWEST_ITEMS, MOST_ITEMS = 10, 3, 600
USUAL_ALPHA = 0.7


@options
class Options:
    """None leaves the choice to the data: yes for ratings."""

    sort_loadings: bool | None = choice(
        None, Message("Sorted table, as in APA style"), Flag("--sort-loadings", "add a sorted table, as in APA style")
    )
    hide_below: float = choice(
        0.3,
        Message("Hide loadings below"),
        Flag("--hide-below", "hide smaller loadings there; 0.3 by default", metavar="SIZE"),
    )
    alpha: bool | None = choice(
        None, Message("Cronbach's alpha"), Flag("--alpha", "Cronbach's alpha of each component's items")
    )


def is_sorted(study: Study) -> bool:
    chosen = study.of(Options).sort_loadings
    return are_ratings(study) if chosen is None else chosen


def wants_alpha(study: Study) -> bool:
    chosen = study.of(Options).alpha
    return are_ratings(study) if chosen is None else chosen


def by_main_loading(loadings: pd.DataFrame) -> Positions:
    """Variables in the order of the component that they load most on, and then of that loading."""
    sizes = loadings.abs().to_numpy()
    return np.lexsort([-sizes.max(axis=1), sizes.argmax(axis=1)])


def sorted_table(title: str, solution: Solution, study: Study, t: Translator, how: str = "") -> list[Block]:
    """An item's main loading is never hidden. `how` names the rotation."""
    if not is_sorted(study):
        return []
    loadings, limit = solution.headed(solution.plain_loadings).iloc[:, : study.k], study.of(Options).hide_below
    sizes = loadings.abs().to_numpy()
    is_main = sizes.argmax(axis=1)[:, None] == np.arange(study.k)
    frame = loadings.where(is_main | (sizes >= limit))
    frame[t("Communality")] = study.result.communalities(study.k)
    bold = pd.DataFrame(np.pad(is_main, [(0, 0), (0, 1)]), frame.index, frame.columns)
    is_reversed = frame.index.isin(study.settings.preparation.reverse)
    frame.index = bold.index = frame.index.where(~is_reversed, frame.index + " (R)").rename(t("Item"))
    note = t.sentences(
        t("N = {n:,}.", n=study.result.n) if study.result.n else "",
        how,
        t("Each item's main loading is in bold. Others below {limit:g} are not shown.", limit=limit),
        t("(R) marks a reversed item.") if is_reversed.any() else "",
    )
    order = by_main_loading(loadings)
    return [Table(title, frame.iloc[order], ".2f", note=note, bold=bold.iloc[order])]


def reliability(study: Study, t: Translator) -> list[Block]:
    found, solution = _reliability(study), shown(study)
    alphas = found.components["alpha"].rename(index=solution.heading)
    summary = pd.DataFrame({t("Items"): found.components["items"].to_numpy(), t("Cronbach's alpha"): alphas})
    items = found.items.sort_values("component", key=solution.codes.get_indexer, kind="stable")
    details = pd.DataFrame(
        {
            t("Component"): items["component"].map(solution.heading),
            t("Reversed"): np.where(items["reversed"], t("Yes"), ""),
            t("Corrected item-total correlation"): items["item_total"],
            t("Alpha if item deleted"): items["if_dropped"],
        }
    )
    note = t("Each item counts for the component that it loads most on, and is reversed if that loading is negative.")
    if study.result.deviations is None:
        note = t.sentences(note, t("A correlation matrix gives the alpha of the standardized items."))
    return [
        Text(_verdict(alphas, t)),
        Table(t("Reliability of each component's items"), summary, note=note),
        Table(t("Each item's part in alpha"), details),
    ]


def _verdict(alphas: pd.Series, t: Translator) -> str:
    low, single = alphas.index[alphas < USUAL_ALPHA].tolist(), alphas.index[alphas.isna()].tolist()
    parts = []
    if low:
        parts.append(t("Alpha is below {usual}, the usual minimum, for {names}.", usual=USUAL_ALPHA, names=low))
    elif alphas.notna().any():
        parts.append(t("Every alpha reaches {usual}, the usual minimum.", usual=USUAL_ALPHA))
    if single:
        parts.append(t("{names} {names:has|have} no alpha, which needs at least two items.", names=single))
    return t.sentences(*parts)


def _reliability(study: Study) -> ComponentReliability:
    return component_reliability(shown(study).rotation or study.analysis)


def are_ratings(study: Study) -> bool:
    return not isinstance(study.data, Matrix) and study.about_result(_has_small_whole_numbers)


def _has_small_whole_numbers(result: PCAResult) -> bool:
    if not FEWEST_ITEMS <= len(result.variables) <= min(MOST_ITEMS, len(result.positions)):
        return False
    cells = result.measured[:1000]
    return bool(np.isin(np.abs(cells[~np.isnan(cells)]), np.arange(HIGHEST_RATING + 1)).all())


def _summary(study: Study) -> dict[str, Any]:
    alphas = _reliability(study).components["alpha"]
    return {"alpha": alphas.astype(object).where(alphas.notna(), None).to_dict()}


def _script(study: Study) -> list[str]:
    source = "rotation" if shown(study).rotation else "analysis"
    return [f"save('alpha', pca.component_reliability({source}).components)"]


TOPIC = Topic(
    "reliability",
    Message("Reliability"),
    None,
    (Section("alpha", Message("Reliability"), (reliability,), applies=wants_alpha, outputs=EVERYWHERE, level="main"),),
    options=Options,
    applies=wants_alpha,
    method=lambda _, t: t("Cronbach's alpha is that of the items which load most on each component."),
    summary=_summary,
    script=_script,
)
