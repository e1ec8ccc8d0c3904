"""Rows that have a time: several entities at several times (a panel), or one series of rows."""

import numpy as np
import pandas as pd

from pca_core import Matrix, PCAResult
from pca_core.inputs import Positions, chronological
from pca_dashboard.study import Study

DATE = r"\d{4}[-/.年]\d{1,2}"


def is_panel(study: Study) -> bool:
    return not isinstance(study.data, Matrix) and study.about_result(_is_panel)


def time_column(study: Study) -> str | None:
    """The column that puts all rows in one order: their time, or a label made of dates."""
    if isinstance(study.data, Matrix) or is_panel(study):
        return None
    data = study.result.observations
    is_dated = data.label and data.entities[:100].str.match(DATE).all()
    return data.time or (data.label if is_dated else None)


def in_order(times: pd.Series) -> Positions:
    """Earliest first. Rows of one time keep the order of the file, and those of none come last."""
    codes, distinct = pd.factorize(times)
    places = np.append(np.argsort(chronological(distinct)), len(distinct))
    return np.argsort(places[codes], kind="stable")


def paths(result: PCAResult) -> list[Positions]:
    """Each entity's rows among those in use, earliest first."""
    data = result.observations
    times = result.column(str(data.time))
    order = in_order(times)[: times.count()]
    entities = data.entities[result.positions[order]]
    return [order[members] for members in pd.Series(order).groupby(entities, sort=False).indices.values()]


def _is_panel(result: PCAResult) -> bool:
    data = result.observations
    if not (data.label and data.time):
        return False
    return bool(data.entities[result.positions].has_duplicates and result.column(data.time).nunique() > 1)
