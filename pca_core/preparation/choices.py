"""What the user can choose about the cells that are analysed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeAlias, TypedDict, get_args

import numpy as np
import pandas as pd

from pca_core.errors import InputError
from pca_core.imputation import Missing
from pca_core.inputs import Observations, check_size

Logarithm: TypeAlias = Literal["ln", "log2", "log10"]
RowTransform: TypeAlias = Literal["sum", "clr", "snv"]


@dataclass(frozen=True)
class RowFilter:
    """Keep the rows whose `column` holds one of `values` or, with no values, a number from `low` to `high`."""

    column: str
    values: tuple[str, ...] = ()
    low: float | None = None
    high: float | None = None

    def passes(self, table: pd.DataFrame) -> pd.Series:
        if self.values:
            return table[self.column].isin(self.values)
        low, high = -np.inf if self.low is None else self.low, np.inf if self.high is None else self.high
        return table[self.column].between(low, high)


@dataclass(frozen=True)
class Preparation:
    """Which cells are analysed, and in what form. `fit` describes the choices that it shares.

    None keeps the table's own choice, and "" means no label, group or time. Rows are given by their position in the
    table, from 0. `n` and `deviations` add what a matrix leaves unsaid.
    """

    variables: tuple[str, ...] | None = None
    label: str | None = None
    group: str | None = None
    missing: Missing = "drop"
    log: tuple[str, ...] = ()
    row_filter: RowFilter | None = None
    excluded_rows: tuple[int, ...] = ()
    blanked_cells: tuple[tuple[int, str], ...] = ()
    n: int | None = None
    deviations: tuple[float, ...] | None = None
    time: str | None = None
    reverse: tuple[str, ...] = ()
    log_all: Logarithm | None = None
    row_transform: RowTransform | None = None
    top: int | None = None
    pareto: bool = False

    def __post_init__(self) -> None:
        check_choice("missing", self.missing, Missing)
        if self.log_all is not None:
            check_choice("log_all", self.log_all, Logarithm)
        if self.row_transform is not None:
            check_choice("row_transform", self.row_transform, RowTransform)
        if self.top is not None and not (isinstance(self.top, int | np.integer) and self.top >= 2):
            raise InputError(
                "The number of variables to keep is {value}; it must be a whole number, 2 or more.",
                code="bad_top",
                value=self.top,
            )


class FitOptions(TypedDict, total=False):
    """The options of `fit`, which the functions that take data share."""

    ddof: int
    variables: Sequence[str] | None
    label: str | None
    group: str | None
    time: str | None
    missing: Missing
    log: Sequence[str]
    log_all: Logarithm | None
    rows: RowTransform | None
    row_transform: RowTransform | None
    reverse: Sequence[str]
    top: int | None
    pareto: bool


def with_options(preparation: Preparation, options: FitOptions) -> Preparation:
    """An option that is None keeps the choice that was already made."""
    changes: dict[str, Any] = {name: value for name, value in options.items() if value is not None and name != "ddof"}
    if unknown := changes.keys() - vars(preparation).keys() - {"rows"}:
        raise TypeError(
            f"There is no option {unknown.pop()!r}. The options are: {', '.join(FitOptions.__annotations__)}."
        )
    if "rows" in changes:
        changes["row_transform"] = changes.pop("rows")
    for name in changes.keys() & {"variables", "log", "reverse"}:
        changes[name] = as_names(changes[name])
    return replace(preparation, **changes) if changes else preparation


def as_names(names: Iterable[object]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(map(str, names))


def check_choice(name: str, value: object, literal: object) -> None:
    *others, last = get_args(literal)
    if value not in (*others, last):
        raise InputError(
            "{name} is {value}; it must be {others} or {last}.",
            code="unknown_choice",
            name=name,
            value=repr(value),
            others=", ".join(others),
            last=last,
        )


def require_numbers(data: Observations, names: Iterable[str]) -> None:
    if text := sorted(set(names).difference(data.numeric)):
        raise InputError(
            "{names} {names:holds|hold} text, not numbers. Choose other variables.", code="not_numbers", names=text
        )


def with_roles(data: Observations, choice: Preparation) -> Observations:
    """The table with the chosen label, group, time and variables. The first three are never also variables."""
    named = [choice.label, choice.group, choice.time, *(choice.variables or ()), *choice.log, *choice.reverse]
    if any(named):
        data.require(filter(None, named))
    if choice.variables is not None:
        require_numbers(data, choice.variables)

    def role(chosen: str | None, usual: str | None) -> str | None:
        if chosen is None:
            return None if usual in (choice.variables or ()) else usual
        return chosen or None

    label, group, time = role(choice.label, data.label), role(choice.group, data.group), role(choice.time, data.time)
    variables = data.variables if choice.variables is None else tuple(dict.fromkeys(choice.variables))
    if label or group or time:
        variables = tuple(name for name in variables if name not in (label, group, time))
    check_size(len(data.table), len(variables))
    if (variables, label, group, time) == (data.variables, data.label, data.group, data.time):
        return data  # with the labels that it has already made
    return replace(data, variables=variables, label=label, group=group, time=None if time == label else time)
