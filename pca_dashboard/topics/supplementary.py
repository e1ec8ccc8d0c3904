"""Variables that are shown among the components without shaping them."""

import pandas as pd

from pca_core import Matrix, PCAResult, supplementary_variables
from pca_dashboard.blocks import Block, Table
from pca_dashboard.study import Study
from pca_dashboard.topics.solution import unrotated
from pca_dashboard.wording import Translator


def arrows(study: Study, k: int) -> pd.DataFrame | None:
    """The supplementary variables that can be drawn among the first k components."""
    if not study.project.selection.supplementary:
        return None
    frame = _correlations(study, k).dropna()
    return None if frame.empty else frame


def correlations(study: Study, t: Translator) -> list[Block]:
    if not study.project.selection.supplementary:
        return []
    frame = unrotated(study).headed(_correlations(study, study.k))
    notes = [t("Correlations with the components, over the rows where the variable has a value.")]
    if flat := frame.index[frame.isna().all(axis=1)].tolist():
        notes.append(t("{names} {names:has|have} no correlation, being constant or nearly all blank.", names=flat))
    return [Table(t("Supplementary variables"), frame, note=t.sentences(*notes))]


def _correlations(study: Study, k: int) -> pd.DataFrame:
    return study.about_result(_correlated, study.project.selection.supplementary, k)


def _correlated(result: PCAResult, names: tuple[str, ...], k: int) -> pd.DataFrame:
    return supplementary_variables(result, names, k, matrix=result.data if isinstance(result.data, Matrix) else None)
