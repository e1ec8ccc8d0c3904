"""What the components follow, and whether groups of rows differ."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pca_core.decomposition import PCAResult, as_result, with_count
from pca_core.diagnostics.effort import affordable, check_draws
from pca_core.diagnostics.grouping import row_fingerprints
from pca_core.diagnostics.supplementary import correlations_with
from pca_core.eigen import TIE
from pca_core.errors import InputError, NotApplicable
from pca_core.inputs import Data, Floats, Positions, as_pandas, distinct_names, is_among
from pca_core.preparation.choices import as_names
from pca_core.progress import Progress, reported
from pca_core.summary import Summary


@dataclass(frozen=True, eq=False, repr=False)
class Associations(Summary):
    """Columns by components. Both tables are NaN for a column that is constant, or that gives each row its own group.

    For each column, `rows` counts those that have a value, and `is_group` tells whether it was taken as groups.
    """

    r_squared: pd.DataFrame
    pvalues: pd.DataFrame
    rows: pd.Series
    is_group: pd.Series

    def _summary(self) -> tuple[str, pd.DataFrame]:
        return "R² of each column with each component", self.r_squared


@dataclass(frozen=True, repr=False)
class Permanova(Summary):
    """`statistic` is the pseudo-F, with `df` degrees of freedom between and within the groups."""

    statistic: float
    r_squared: float
    pvalue: float
    df: tuple[int, int]
    permutations: int

    def _summary(self) -> tuple[str, pd.DataFrame]:
        values = {"statistic": self.statistic, "r_squared": self.r_squared, "pvalue": self.pvalue}
        return f"PERMANOVA, {self.permutations:,} permutations", pd.DataFrame(values, [f"df = {self.df}"])


def associations(data: Data, columns: Data = None, k: int | None = None, *, groups: Sequence[str] = ()) -> Associations:
    """Test each column against each component: by one-way ANOVA for groups, and by regression for numbers.

    Parameters
    ----------
    data : data or result
        Anything that `fit` takes.
    columns : data frame or list of str, optional
        A frame is matched to the rows by a column or an index that holds their labels, and otherwise by order. Names
        are columns of the analysed table. By default, all of its columns but the variables and the label.
    k : int, optional
        The number of components. By default, those of an `Analysis`, or enough for 85%.
    groups : list of str, optional
        Number columns that hold the codes of groups. The table's own group column is one already.

    Returns
    -------
    Associations

    Examples
    --------
    >>> pca.associations("data/wine.csv", ["Cultivar"], 2).r_squared.round(2)
              PC1   PC2
    Cultivar  0.8  0.72
    """
    from scipy.special import fdtrc

    result, k = with_count(data, k)
    table = result.observations
    if columns is None:
        columns = table.table.columns.difference([*table.variables, table.label], sort=False).tolist()
    named = isinstance(columns, str) or (
        isinstance(columns, list | tuple) and all(isinstance(name, str) for name in columns)
    )
    frame = _own_columns(result, as_names(columns)) if named else _matched(result, columns)  # type: ignore[arg-type]
    if not frame.shape[1]:
        raise NotApplicable(
            "There is no column besides the variables to compare the components with.", code="no_annotations"
        )
    coded, scores = {*as_names(groups), table.group}, result.scores(k, unit_variance=True).to_numpy()
    is_group = pd.Series([frame[name].dtype.kind not in "fiuMm" or name in coded for name in frame], frame.columns)
    tests = [(_by_groups if is_group[name] else _by_numbers)(frame[name], scores) for name in frame]
    r_squared, rows, between = (np.array(part) for part in zip(*tests, strict=True))
    within = (rows - 1 - between)[:, None]
    with np.errstate(divide="ignore", invalid="ignore"):
        pvalues = fdtrc(between[:, None], within, r_squared / between[:, None] / ((1 - r_squared) / within))
    return Associations(
        pd.DataFrame(r_squared, frame.columns, result.components[:k]),
        pd.DataFrame(pvalues, frame.columns, result.components[:k]),
        pd.Series(rows, frame.columns, name="rows"),
        is_group.rename("is_group"),
    )


def permanova(
    data: Data, groups: Data, *, permutations: int | None = None, seed: int = 0, progress: Progress | None = None
) -> Permanova:
    """Test whether groups differ, by the Euclidean distances between the rows as they are analysed.

    Parameters
    ----------
    data : data or result
        Anything that `fit` takes. All the components count.
    groups : str, series or array
        A column of the analysed table, or each row's group, matched as in `associations`. Blank rows take no part.
    permutations : int, optional
        999 by default, and down to 99 for a large table.
    seed : int, default 0
    progress : callable, optional
        It is given the share of the permutations that is done.

    Returns
    -------
    Permanova

    Examples
    --------
    >>> test = pca.permanova("data/wine.csv", "Cultivar")
    >>> round(test.r_squared, 3), test.pvalue
    (0.438, 0.001)
    """
    result = as_result(data)
    column = (_own_columns(result, [groups]) if isinstance(groups, str) else _matched(result, groups)).squeeze(axis=1)
    if column.ndim != 1:
        raise InputError("Give one column of groups.", code="several_group_columns")
    order = np.argsort(row_fingerprints(result))
    codes = _codes(column)[order]
    order, codes = order[codes >= 0], codes[codes >= 0]
    n, sizes = len(codes), np.bincount(codes)
    if not 2 <= len(sizes) < n:
        raise NotApplicable(
            "PERMANOVA needs at least two groups, and more rows than groups, but there {groups:is|are} {groups:,} "
            "for {rows:,} rows.",
            code="unusable_groups",
            groups=len(sizes),
            rows=n,
        )
    if permutations is None:
        permutations = affordable(permutation_seconds(result), seconds=2, least=100) - 1
    check_draws(permutations)
    scores = result.scores().to_numpy()[order]
    scores -= scores.mean(axis=0)
    r_squared = float(_between_squares(scores, codes).sum() / np.vdot(scores, scores))

    # The draws start from the sizes alone, so that the groups' names and order play no part.
    random, neutral = np.random.default_rng(seed), np.repeat(np.arange(len(sizes)), np.sort(sizes))
    drawn = [
        _between_squares(scores, random.permutation(neutral)).sum() for _ in reported(range(permutations), progress)
    ]
    as_large = np.count_nonzero(np.array(drawn) >= r_squared * np.vdot(scores, scores) * (1 - TIE))
    df = len(sizes) - 1, n - len(sizes)
    statistic = r_squared / df[0] / ((1 - r_squared) / df[1]) if r_squared < 1 else np.inf
    return Permanova(statistic, min(1, r_squared), (1 + int(as_large)) / (1 + permutations), df, permutations)


def permutation_seconds(result: PCAResult) -> float:
    return 1e-4 + len(result.positions) * (4e-8 + 1e-9 * result.rank)


def _own_columns(result: PCAResult, names: Sequence[str]) -> pd.DataFrame:
    result.observations.require(names)
    return result.observations.table[list(dict.fromkeys(names))].iloc[result.positions]


def _matched(result: PCAResult, given: Data) -> pd.DataFrame:
    """The rows of another table that belong to the rows in use."""
    frame = as_pandas(given)
    frame = pd.DataFrame(given) if frame is None else frame
    frame = frame.set_axis(distinct_names(frame.columns), axis=1)
    data, labels = result.observations, result.labels
    if labels.dtype.kind not in "iu" and frame.shape[1] > 1 and not is_among(labels, frame.index).all():
        for name in frame.columns:
            if frame[name].is_unique and is_among(labels, frame[name]).all():
                return frame.set_index(name).reindex(labels)
    if isinstance(given, pd.DataFrame | pd.Series) and (data.label or data.time or data.is_indexed):
        found, numbered = is_among(labels, frame.index), frame.index.equals(pd.RangeIndex(len(frame)))
        if frame.index.is_unique and (found.all() or (found.any() and not numbered)):
            return frame.reindex(labels)
        both_named = labels.dtype.kind not in "iu" and frame.index.dtype.kind not in "iu"
        if both_named and not (frame.index.equals(data.labels) or frame.index.equals(labels)):
            raise InputError(
                "No column of the annotations holds the labels of the rows, which are {names}.",
                code="no_matching_labels",
                names=labels.tolist(),
            )
    if len(frame) == len(data.table):
        return frame.iloc[result.positions]
    if len(frame) == len(result.positions):
        return frame
    raise InputError(
        "There are {count:,} values for {rows:,} rows, and no labels to match them by. Give one for each row.",
        code="unmatched_length",
        count=len(frame),
        rows=len(data.table),
    )


def _codes(column: pd.Series) -> Positions:
    """The number of each row's group, from 0. A blank gets -1."""
    return np.asarray(pd.factorize(column.mask(column.isin([""])))[0])


def _between_squares(centred: Floats, codes: Positions) -> Floats:
    """Each column's sum of squares between the groups."""
    from scipy.sparse import csc_array

    membership = csc_array((np.ones(len(codes)), codes, np.arange(len(codes) + 1)))
    return np.asarray((1 / np.bincount(codes)) @ (membership @ centred) ** 2)


def _by_groups(column: pd.Series, scores: Floats) -> tuple[Floats, int, int]:
    """R² for each component, the number of rows, and the degrees of freedom of the column."""
    codes = _codes(column)
    known, between = codes >= 0, int(codes.max())
    if not 1 <= between < known.sum() - 1:
        return np.full(scores.shape[1], np.nan), int(known.sum()), between
    centred = scores[known] - scores[known].mean(axis=0)
    total = (centred**2).sum(axis=0)
    r_squared = _between_squares(centred, codes[known]) / np.where(total > 0, total, np.nan)
    return np.minimum(r_squared, 1), int(known.sum()), between


def _by_numbers(column: pd.Series, scores: Floats) -> tuple[Floats, int, int]:
    if column.dtype.kind in "Mm":
        column = (column - column.min()).dt.total_seconds()
    values = column.to_numpy(dtype=float, na_value=np.nan)
    return correlations_with(values, scores) ** 2, int(np.isfinite(values).sum()), 1
