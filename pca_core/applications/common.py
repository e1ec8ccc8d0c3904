"""What the applications share: how they take their data, and an order of rows that the file's order cannot change."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypedDict

import numpy as np

from pca_core.analysis import Analysis
from pca_core.decomposition import as_names
from pca_core.imputation import Missing
from pca_core.inputs import Basis, Data, Floats, Positions
from pca_core.moments import blocks


class FitOptions(TypedDict, total=False):
    """The options of `fit`."""

    ddof: int
    variables: Sequence[str] | None
    missing: Missing


def as_analysis(
    data: Data | Analysis,
    basis: Basis | None,
    k: int | None,
    *,
    ddof: int | None = None,
    variables: Sequence[str] | None = None,
    missing: Missing | None = None,
) -> Analysis:
    """An option that is None keeps the setting of the `Analysis`, or the default for plain data."""
    analysis = data if isinstance(data, Analysis) else Analysis(data)
    choice = analysis.settings.preparation
    choice = replace(
        choice,
        variables=choice.variables if variables is None else as_names(variables),
        missing=missing or choice.missing,
    )
    given = {"basis": basis, "k": k, "ddof": ddof}
    return analysis.but(None, preparation=choice, **{name: value for name, value in given.items() if value is not None})


def fingerprints(scores: Floats) -> Floats:
    """One number for each row, the same only for equal rows. Sorted by it, a shuffled table gets the same draws."""
    mixed = scores @ np.sqrt(1 / (np.pi + np.arange(scores.shape[1])))
    return np.round(mixed / np.abs(mixed).max(), 10)  # type: ignore[no-any-return]


def group_sums(values: Floats, codes: Positions, count: int) -> Floats:
    """count x p, for rows coded from 0 to count - 1."""
    sums = np.zeros((count, values.shape[1]))
    for rows in blocks(len(values)):
        sums += (codes[rows] == np.arange(count)[:, None]).astype(float) @ values[rows]
    return sums
