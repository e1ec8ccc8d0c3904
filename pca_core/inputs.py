"""The two things that can be analysed: a table of observations, or a known covariance or correlation matrix."""

import reprlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from os import PathLike
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from pca_core.errors import Cure, Doubt, InputError, Message, Notice
from pca_core.lazy import cached_property
from pca_core.row_blocks import each_block

Floats: TypeAlias = NDArray[np.float64]
Positions: TypeAlias = NDArray[np.intp]
Basis: TypeAlias = Literal["covariance", "correlation"]
MissingCodes: TypeAlias = tuple[float | str | tuple[str, float | str], ...]  # for all columns, or (column, code)
BASES: tuple[Basis, Basis] = ("covariance", "correlation")

MAX_BYTES = 500_000_000
MAX_CELLS = 100_000_000
MAX_VARIABLES = 50_000
MAX_SHORT_SIDE = 5_000

GIVE_SAMPLE_SIZE = Cure(Message("Give the sample size"), n=...)


def check_size(rows: int, variables: int) -> None:
    """Refuse a table past the stated limits."""
    if variables > MAX_VARIABLES:
        raise InputError(
            "The table has {count:,} variables; the limit is {limit:,}. Keep fewer columns.",
            code="too_many_variables",
            count=variables,
            limit=MAX_VARIABLES,
        )
    if rows * variables > MAX_CELLS:
        raise InputError(
            "The table has {count:,} cells; the limit is {limit:,}. Keep fewer rows or columns.",
            code="too_many_cells",
            count=rows * variables,
            limit=MAX_CELLS,
        )
    if min(rows, variables) > MAX_SHORT_SIDE:
        raise InputError(
            "The table has {rows:,} rows and {variables:,} variables; one of the two must be {limit:,} or fewer.",
            code="too_large_both_ways",
            rows=rows,
            variables=variables,
            limit=MAX_SHORT_SIDE,
        )


def distinct_names(names: Iterable[object]) -> list[str]:
    """Column names as text: a blank one becomes X1, X2, ... by position, and a repeat gains (2), (3), ..."""
    wanted = [str(name).strip() or f"X{place}" for place, name in enumerate(names, 1)]
    taken, repeats, distinct = set(wanted), dict.fromkeys(wanted, 0), []
    for name in wanted:
        repeats[name] += 1
        if repeats[name] > 1:
            while f"{name} ({repeats[name]})" in taken:
                repeats[name] += 1
            name = f"{name} ({repeats[name]})"
        distinct.append(name)
    return distinct


def chronological(times: pd.Index) -> Positions:
    """Times in words sort by the numbers in them, so that "2019年2月" comes before "2019年10月"."""
    if times.dtype.kind in "fiuM":
        return np.asarray(times.argsort())
    return np.asarray(times.astype(str).str.replace(r"\d+", lambda digits: digits[0].zfill(12), regex=True).argsort())


@dataclass(frozen=True)
class Reading:
    """How a file was read: the value that each option of `read_table` took, whether given or detected."""

    format: str
    sheets: tuple[str, ...] = ()
    sheet: str | tuple[str, ...] | None = None
    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    header: int | None = None
    rows: tuple[int, int] | None = None
    missing_codes: MissingCodes = ()


@dataclass(frozen=True, eq=False, repr=False)
class Observations:
    """A table with a row for each observation, and the role that each column has unless the user says otherwise.

    `table` holds every column under a distinct name: numbers as floats (NaN where missing), the rest as text.
    The `label` and the `time` together name a row, and the index does where there is neither. `annotations` are
    columns that describe the rows without being variables. `scales` gives, for each column that was written in words,
    the number that each answer became.
    """

    table: pd.DataFrame
    variables: tuple[str, ...]
    label: str | None = None
    group: str | None = None
    notices: tuple[Notice, ...] = ()
    reading: Reading | None = None
    time: str | None = None
    annotations: tuple[str, ...] = ()
    scales: Mapping[str, Mapping[str, float | None]] = field(default_factory=dict)
    is_indexed: bool = False  # whether the index is that of a pandas frame, rather than a count of the rows

    def __repr__(self) -> str:
        return (
            f"Observations({len(self.table):,} rows, {len(self.variables):,} variables: {reprlib.repr(self.variables)})"
        )

    @cached_property
    def numeric(self) -> tuple[str, ...]:
        """Every column that could be a variable, IDs and years included."""
        return _numeric_columns(self.table)

    @cached_property
    def labels(self) -> pd.Index:
        """What each row is called, as in "Beijing 2019"."""
        if self.time is None:
            return self.entities
        times = as_text(self.table[self.time]).fillna("").array
        if self.label is None:
            return pd.Index(times, name=self.time)
        return (self.entities + " " + times).str.rstrip().rename(f"{self.label} {self.time}")

    @cached_property
    def entities(self) -> pd.Index:
        """Each row's label without its time, or else its entry in the index."""
        if self.label is None:
            return self.table.index
        column = as_text(self.table[self.label])
        if column.hasnans:
            column = column.fillna(self.table.index.to_series().astype(str))
        return pd.Index(column, name=self.label)

    def require(self, names: Iterable[str]) -> None:
        require_names(names, self.table.columns)


class Matrix:
    """A known covariance or correlation matrix, whole or as a triangle with NaN in the other half.

    `n` is the number of rows behind it, which tests of significance need. A matrix with 1 all along its diagonal is
    a correlation matrix, and has a covariance analysis only when the standard `deviations` are given. With
    the `means` as well, new rows can be given scores.
    """

    def __init__(
        self,
        values: pd.DataFrame | ArrayLike,
        n: int | None = None,
        *,
        deviations: ArrayLike | None = None,
        means: ArrayLike | None = None,
        notices: tuple[Notice, ...] = (),
        reading: Reading | None = None,
    ) -> None:
        if n is not None and n < 2:
            raise InputError(
                "The sample size is {n}; it must be at least 2, or left out.",
                code="sample_size_too_small",
                cures=[GIVE_SAMPLE_SIZE],
                n=n,
            )
        self.values = _symmetric(_as_frame(values))
        self.variables: tuple[str, ...] = tuple(self.values.columns.tolist())
        self.n, self.notices, self.reading = n, notices, reading
        diagonal = np.diag(self.values.to_numpy())
        self.is_correlation = bool(np.allclose(diagonal, 1, rtol=0, atol=1e-9))
        self.deviations: Floats | None = None if self.is_correlation else np.sqrt(diagonal)
        if deviations is not None:
            self.deviations = self._checked(deviations)
        self.means: Floats | None = None if means is None else np.array(means, dtype=float)
        if self.means is not None and (self.means.shape != diagonal.shape or not np.isfinite(self.means).all()):
            raise InputError("Give {count} means, one for each variable.", code="bad_means", count=len(diagonal))

    def __repr__(self) -> str:
        return "\n".join([f"Matrix(n={self.n})", *map(str, self.notices), str(self.values)])

    def _checked(self, deviations: ArrayLike) -> Floats:
        if not self.is_correlation:
            raise InputError(
                "A covariance matrix holds its own standard deviations. Leave them out.",
                code="deviations_not_needed",
                cures=[Cure(Message("Leave out the standard deviations"), deviations=None)],
            )
        given = np.array(deviations, dtype=float)
        if given.shape != (len(self.variables),) or not (np.isfinite(given) & (given > 0)).all():
            raise InputError(
                "Give {count} positive standard deviations, one for each variable.",
                code="bad_deviations",
                count=len(self.variables),
            )
        return given


# An array, a data frame of any library, a file, `Observations`, a `Matrix`, or an earlier result.
Data: TypeAlias = object


def is_file(data: Data) -> bool:
    """A path or an open file. The chunks of pandas have `read` too, but are no file."""
    return isinstance(data, str | PathLike) or (
        callable(getattr(data, "read", None)) and not hasattr(data, "get_chunk")
    )


def as_input(data: Data) -> Observations | Matrix:
    """A data frame or an array is a table of observations whose number columns are all variables."""
    if isinstance(data, Observations | Matrix):
        return data
    table = _as_frame(data)
    if isinstance(data, np.ndarray):  # looking at each column's type would take a fifth of the time of a wide fit
        return Observations(table, _numbered(table.shape[1])[0])
    variables, is_indexed = _numeric_columns(table), isinstance(data, pd.DataFrame)
    if len(variables) == table.shape[1]:
        return Observations(table, variables, is_indexed=is_indexed)
    text = table.drop(columns=list(variables)).select_dtypes(["str", "object"]).head(100)
    spoilt = [name for name in text if pd.to_numeric(text[name], errors="coerce").notna().mean() > 0.5]
    doubt = Doubt(
        "{names} {names:holds|hold} numbers as text, and so {names:is|are} left out. Convert {names:it|them} first.",
        code="numbers_as_text",
        names=spoilt,
    )
    return Observations(table, variables, notices=(doubt,) if spoilt else (), is_indexed=is_indexed)


def as_text(column: pd.Series) -> pd.Series:
    """A column as labels or group names: 2020.0 becomes "2020", and a missing cell stays missing."""
    if column.dtype.kind == "f" and (column.fillna(0) % 1 == 0).all() and column.abs().max() < 2**63:
        column = column.astype("Int64")
    return column.astype("str")


def is_among(labels: pd.Index, others: pd.Index | pd.Series) -> NDArray[np.bool_]:
    """`labels.isin(others)`, which goes through text one cell at a time, and takes seconds for a million."""
    return np.asarray(pd.Index(others).unique().get_indexer(labels) >= 0)


def require_names(names: Iterable[str], columns: pd.Index) -> None:
    known = columns.tolist()
    if unknown := sorted(set(names).difference(known), key=str):
        raise InputError(
            "There is no column called {names}. The columns are {known}.",
            code="unknown_column",
            names=unknown,
            known=known,
        )


def _numeric_columns(table: pd.DataFrame) -> tuple[str, ...]:
    names = zip(table.columns.tolist(), table.dtypes.tolist(), strict=True)
    return tuple(name for name, dtype in names if dtype.kind in "fiu")


def _as_frame(values: Any) -> pd.DataFrame:
    """Later edits of the caller's data cannot reach the frame: pandas copies on write, and an array is copied."""
    frame = None if isinstance(values, np.ndarray | list | tuple) else as_pandas(values)
    if frame is not None:
        return frame.infer_objects().set_axis(distinct_names(frame.columns.tolist()), axis=1)
    if not (isinstance(values, Sequence) or hasattr(values, "__array__")):
        raise InputError(
            "A {kind} is not a table. Give a data frame, an array, a file, or the result of a fit.",
            code="not_a_table",
            kind=type(values).__name__,
        )
    try:
        array = np.ma.filled(values.astype(float), np.nan) if np.ma.isMaskedArray(values) else np.asarray(values, float)
    except (TypeError, ValueError) as error:
        raise InputError(
            "The data must be a table of numbers with rows of equal length.", code="not_a_table"
        ) from error
    if array.ndim != 2:
        raise InputError(
            "The data must have rows and columns, but its shape is {shape}.",
            code="not_two_dimensions",
            shape=str(array.shape),
        )
    own = np.empty_like(array)
    each_block(lambda rows: np.copyto(own[rows], array[rows]), array.shape)
    return pd.DataFrame(own, columns=_numbered(array.shape[1])[1].view(), copy=False)


@lru_cache(8)
def _numbered(count: int) -> tuple[tuple[str, ...], pd.Index]:
    """Making these names would take a tenth of the time of a small fit."""
    names = tuple(f"X{place + 1}" for place in range(count))
    return names, pd.Index(names)


def as_pandas(values: Any) -> pd.DataFrame | None:
    """A frame or a series of any library, or a dict of columns. Anything else gives None."""
    if isinstance(values, pd.DataFrame | pd.Series | dict):
        return pd.DataFrame(values)
    import narwhals as nw

    frame = nw.from_native(values, pass_through=True, allow_series=True)
    if isinstance(frame, nw.Series):
        frame = frame.to_frame()
    if isinstance(frame, nw.LazyFrame):
        frame = frame.collect()
    if not isinstance(frame, nw.DataFrame):
        return None
    decimals = [nw.col(name).cast(nw.Float64) for name, dtype in frame.schema.items() if dtype == nw.Decimal]
    return frame.with_columns(decimals).to_pandas()


def _symmetric(frame: pd.DataFrame) -> pd.DataFrame:
    names = frame.columns.tolist()
    if len(frame) != len(names) or len(_numeric_columns(frame)) != len(names):
        raise InputError(
            "A matrix must be a square of numbers, but this one has {rows} rows and {columns} number columns.",
            code="matrix_not_square",
            rows=len(frame),
            columns=len(_numeric_columns(frame)),
        )
    check_size(*frame.shape)
    given = frame.to_numpy(dtype=float, na_value=np.nan)
    cells = np.where(np.isnan(given), given.T, given)
    if not np.isfinite(cells).all():
        i, j = np.argwhere(~np.isfinite(cells))[0]
        raise InputError(
            "The matrix has no number for {a} and {b}. Fill in that cell.",
            code="matrix_cell_blank",
            a=names[i],
            b=names[j],
        )
    if (variances := np.diag(cells)).min(initial=1) <= 0:
        raise InputError(
            "The diagonal gives {name} a variance of {value:g}. A variance must be positive: correct or remove it.",
            code="variance_not_positive",
            name=names[variances.argmin()],
            value=variances.min(),
        )
    gaps = np.abs(cells - cells.T) / np.outer(np.sqrt(variances), np.sqrt(variances))
    if gaps.max(initial=0) > 1e-9:
        i, j = np.argwhere(gaps == gaps.max())[0]
        raise InputError(
            "The matrix is not symmetric: {a} with {b} is {upper:.10g}, but {b} with {a} is {lower:.10g}. "
            "Correct one of them.",
            code="matrix_not_symmetric",
            a=names[i],
            b=names[j],
            upper=cells[i, j],
            lower=cells[j, i],
        )
    return pd.DataFrame((cells + cells.T) / 2, index=names, columns=names)
