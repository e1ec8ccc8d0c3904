"""The rows and columns that can be analysed, with a notice for each that cannot."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pca_core.errors import MOST_NAMES, Caution, Cure, Doubt, InputError, Message, Notice
from pca_core.imputation import Missing, lost_rows
from pca_core.inputs import Floats, Matrix, Observations, Positions, as_text, require_names
from pca_core.moments import accumulate, column_ranges
from pca_core.preparation.choices import Preparation, with_roles
from pca_core.preparation.sample import Sample, learn_sample
from pca_core.preparation.transformation import (
    Transformation,
    decide_transformation,
    transformation_notices,
    with_logarithms,
)
from pca_core.progress import Progress

MANY_ROWS = 0.2
LARGEST_VALUE = 1e140  # the squares of larger ones could not be added up

FILL_GAPS = (
    Cure(Message("Estimate the missing cells"), missing="iterative"),
    Cure(Message("Fill them with the mean"), missing="mean"),
)
CHOOSE_VARIABLES = Cure(Message("Choose the variables"), variables=...)


class Prepared(NamedTuple):
    source: Sample | Matrix
    transformation: Transformation
    notices: tuple[Notice, ...]


def prepare_rows(data: Observations, choice: Preparation, progress: Progress | None) -> Prepared:
    data, notices = with_roles(data, choice), list[Notice]()
    whole = data.variables == tuple(data.table.columns.tolist())  # selecting columns costs more than a small fit
    table = data.table if whole else data.table[list(data.variables)]
    names = table.columns
    values = _blanked(table.to_numpy(dtype=float, na_value=np.nan), names, choice.blanked_cells)
    positions = _chosen_rows(data, choice, notices)
    values = values if len(positions) == len(values) else values[positions]
    require_enough(len(values), len(names))

    # Most tables are complete and wanted as they are. Their moments show it, so they are passed over only once.
    if not (choice.log or choice.log_all or choice.row_transform or choice.reverse):
        with np.errstate(invalid="ignore", over="ignore"):
            moments = accumulate(values)
        if np.isfinite(moments.squares).all():
            sample = Sample(data, positions, choice.missing, values, values, moments)
            return Prepared(sample, Transformation(names), tuple(notices))

    require_finite(values, names)
    if (gaps := np.isnan(values)).any():
        columns = _usable_columns(values, gaps, names, choice, notices)
        if not columns.all():
            values, gaps, names = values[:, columns], gaps[:, columns], names[columns]
        rows = _usable_rows(gaps, names, choice.missing, data, positions, notices)
        if len(rows) < len(values):
            values = values.T.take(rows, axis=1).T if values.flags.f_contiguous else values[rows]
            positions = positions[rows]
    transformation = decide_transformation(values, names, choice, lambda rows: data.labels[positions[rows]].tolist())
    sample = learn_sample(data, positions, choice.missing, transformation.apply(values), progress)
    return Prepared(sample, transformation, (*notices, *transformation_notices(transformation, choice)))


def prepare_matrix(matrix: Matrix, choice: Preparation) -> Prepared:
    names = matrix.variables if choice.variables is None else tuple(dict.fromkeys(choice.variables))
    require_names([*names, *choice.reverse], matrix.values.columns)
    if len(names) < 2:
        raise InputError(
            "PCA needs a matrix of at least two variables. Add or choose more.",
            code="too_few_variables",
            cures=[CHOOSE_VARIABLES],
        )
    if choice.deviations:
        matrix = Matrix(matrix.values, matrix.n, deviations=choice.deviations, means=matrix.means)
    keep, signs = matrix.values.columns.get_indexer(names), np.where(np.isin(names, choice.reverse), -1, 1)
    means = None if matrix.means is None else matrix.means[keep] * signs
    chosen = Matrix(matrix.values.iloc[keep, keep] * np.outer(signs, signs), choice.n or matrix.n, means=means)
    chosen.deviations = None if matrix.deviations is None else matrix.deviations[keep]
    transformation = Transformation(pd.Index(names), frozenset(choice.reverse))
    notices = transformation_notices(transformation, choice)
    if choice.log or choice.log_all or choice.row_transform:
        notices.append(
            Caution(
                "Logarithms and row transformations need the rows, so they are not applied to a matrix.",
                code="matrix_not_transformed",
            )
        )
    return Prepared(chosen, transformation, tuple(notices))


def prepare_column(
    sample: Sample, choice: Preparation, name: str, usual: Sequence[str]
) -> tuple[Floats, Transformation]:
    """A number column that is not among the variables, blanked, logged and reversed as if it were.

    The logarithm for all variables reaches only the `usual` ones, and so spares an annotation such as age.
    """
    names = pd.Index([name])
    values = sample.data.table[names].to_numpy(dtype=float, na_value=np.nan)
    values = _blanked(values, names, choice.blanked_cells)[sample.positions]
    require_finite(values, names)
    own = choice if name in usual or name in choice.log else replace(choice, log_all=None)
    transformation = with_logarithms(Transformation(names, frozenset(choice.reverse)), values, own)
    return transformation.apply(values)[:, 0], transformation


def require_enough(rows: int, variables: int, reasons: Sequence[Notice] = ()) -> None:
    """The last of the `reasons` says what took the other variables away."""
    if rows < 2:
        raise InputError(
            "PCA needs at least two rows, but there {rows:is|are} {rows}. Add or keep more.",
            code="too_few_rows",
            rows=rows,
        )
    if variables >= 2:
        return
    lack = Message(
        "PCA needs at least two number columns that vary, but there {count:is|are} {count}. Add or choose more.",
        count=variables,
    )
    if reasons:
        lack = Message("{first} {second}", first=reasons[-1], second=lack)
    raise InputError(lack.template, code="too_few_variables", cures=[CHOOSE_VARIABLES], **lack.values)


def require_finite(values: Floats, names: pd.Index) -> None:
    vast = np.abs(column_ranges(values)).max(axis=0) > LARGEST_VALUE
    if vast.any():
        raise InputError(
            "{names} {names:holds|hold} infinite or very large values (beyond 1e140). Blank or rescale them.",
            code="vast_values",
            names=names[vast].tolist(),
        )


def constant_notice(names: list[str]) -> Notice:
    return Caution("{names} {names:is|are} constant, and so left out.", code="constant_columns", names=names)


def _blanked(values: Floats, names: pd.Index, cells: tuple[tuple[int, str], ...]) -> Floats:
    values = values.copy(order="K") if cells else values
    for row, name in cells:
        if name in names:
            values[row, names.get_loc(name)] = np.nan
    return values


def _chosen_rows(data: Observations, choice: Preparation, notices: list[Notice]) -> Positions:
    keep = np.ones(len(data.table), dtype=bool)
    if choice.blanked_cells:
        notices.append(
            Caution("You blanked {count:,} {count:cell|cells}.", code="cells_blanked", count=len(choice.blanked_cells))
        )
    if choice.row_filter:
        data.require([choice.row_filter.column])
        keep &= choice.row_filter.passes(data.table).to_numpy()
        notices.append(
            Caution(
                "The filter on {column} keeps {count:,} of {total:,} rows.",
                code="rows_filtered",
                column=choice.row_filter.column,
                count=int(keep.sum()),
                total=len(keep),
            )
        )
    if excluded := list(choice.excluded_rows):
        keep[excluded] = False
        rows = data.labels[excluded].tolist()
        notices.append(Caution("You left out {rows:row|rows} {rows}.", code="rows_left_out", rows=rows))
    return np.flatnonzero(keep)


def _usable_columns(
    values: Floats, gaps: NDArray[np.bool_], names: pd.Index, choice: Preparation, notices: list[Notice]
) -> NDArray[np.bool_]:
    """Leave out the mostly empty columns first, so that their missing cells do not remove rows."""
    (low, high), counts = column_ranges(values), len(values) - gaps.sum(axis=0)
    if (empty := counts == 0).any():
        notices.append(
            Caution("{names} {names:is|are} empty and left out.", code="empty_columns", names=names[empty].tolist())
        )
    constant = low == high
    if choice.row_transform:  # a complete column counts towards each row's total and mean, even if it is constant
        constant &= counts < len(values)
    if constant.any():
        notices.append(constant_notice(names[constant].tolist()))
    usable: NDArray[np.bool_] = ~(empty | constant)
    require_enough(len(values), int(usable.sum()), notices)
    sparse: NDArray[np.bool_] = usable & (2 * counts <= np.count_nonzero(~gaps.all(axis=1)))
    if choice.missing != "drop" or choice.variables is not None or not sparse.any() or (usable & ~sparse).sum() < 2:
        return usable
    notices.append(
        Doubt(
            "{names} {names:is|are} at least half empty, and so left out, to lose fewer rows.",
            code="mostly_empty_columns",
            cures=[Cure(Message("Use them, and lose the rows"), variables=tuple(names[usable])), *FILL_GAPS],
            names=names[sparse].tolist(),
        )
    )
    return usable & ~sparse


def _usable_rows(
    gaps: NDArray[np.bool_],
    names: pd.Index,
    missing: Missing,
    data: Observations,
    positions: Positions,
    notices: list[Notice],
) -> Positions:
    is_lost = lost_rows(gaps, missing)
    kept, counts = np.flatnonzero(~is_lost), pd.Series(gaps.sum(axis=0), names)
    worst = counts[counts * 2 >= counts.max()].sort_values(ascending=False, kind="stable").index.tolist()
    others = tuple(names.drop(worst))
    cures = list(FILL_GAPS) if missing == "drop" else []
    if cures and len(others) >= 2:
        cures.append(Cure(Message("Leave out {names}", names=worst), variables=others))
    if len(kept) < 2:
        raise InputError(
            "Fewer than two rows are complete. Most gaps are in {names}.",
            code="no_complete_rows",
            cures=cures,
            names=worst,
        )
    if len(kept) < len(gaps):
        notices.append(_dropped_notice(data, positions[is_lost], len(gaps), worst, cures))
        notices += _lost_groups(data, positions[is_lost], positions[kept], cures)
    if missing != "drop" and (count := int(gaps[kept].sum())):
        notices.append(
            Caution(
                "{count:,} missing {count:cell is|cells are} filled with the column's mean.",
                code="cells_filled",
                count=count,
            )
            if missing == "mean"
            else Caution(
                "{count:,} missing {count:cell is|cells are} estimated by iterative PCA.",
                code="cells_filled",
                count=count,
            )
        )
    return kept


def _dropped_notice(data: Observations, lost: Positions, total: int, worst: list[str], cures: list[Cure]) -> Notice:
    count = len(lost)
    if count < MANY_ROWS * total and count <= MOST_NAMES:
        return Caution(
            "{count:,} of {total:,} rows {count:has missing cells and is|have missing cells and are} left out: "
            "{rows:row|rows} {rows}.",
            code="rows_lost",
            rows=data.labels[lost].tolist(),
            count=count,
            total=total,
        )
    if count < MANY_ROWS * total:
        return Caution(
            "{count:,} of {total:,} rows {count:is|are} left out for missing cells, most of them in {names}.",
            code="rows_lost",
            count=count,
            total=total,
            names=worst,
        )
    return Caution(
        "{count:,} of {total:,} rows ({share:.0%}) {count:is|are} left out for missing cells, most of them in {names}. "
        "The rest may not be typical.",
        code="most_rows_lost" if 2 * count > total else "many_rows_lost",
        cures=cures,
        count=count,
        total=total,
        share=count / total,
        names=worst,
    )


def _lost_groups(data: Observations, lost: Positions, kept: Positions, cures: list[Cure]) -> list[Notice]:
    """A question that does not apply to one group leaves a gap in all its rows, however few they are."""
    if data.group is None:
        return []
    groups = data.table[data.group]
    gone = pd.Index(groups.iloc[lost].dropna().unique()).difference(groups.iloc[kept].unique())
    notice = Caution(
        "Every row of {groups} in {name} has a missing cell, so {groups:that group is|those groups are} left out.",
        code="groups_lost",
        cures=cures[::2],  # estimate the cells, or leave the columns out
        name=data.group,
        groups=as_text(gone.to_series()).tolist(),
    )
    return [notice] if len(gone) else []
