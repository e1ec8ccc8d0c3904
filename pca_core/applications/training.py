"""Components learnt from the rows where a target is known, and cross-validation that learns them again in each fold."""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Protocol

import numpy as np
import pandas as pd

from pca_core.analysis import Analysis, Settings
from pca_core.decomposition import Analysed, PCAResult, result_of
from pca_core.diagnostics.grouping import row_fingerprints, sorting_order
from pca_core.errors import InputError, NotApplicable, Notice
from pca_core.inputs import BASES, Basis, Floats, Matrix, Positions
from pca_core.lazy import cached_property
from pca_core.placement import completed
from pca_core.preparation.choices import with_roles
from pca_core.preparation.cleaning import CHOOSE_VARIABLES, require_enough
from pca_core.progress import Progress, reported, within
from pca_core.summary import Summary

FEWEST_ROWS = 4
VALIDATION_ROWS = 20_000


def column_name(target: object) -> str:
    """Check that a column's name was given. Users of scikit-learn may pass its values instead."""
    if np.ndim(target):  # type: ignore[arg-type]
        raise InputError("Give the name of a column of the data, not its values.", code="not_a_name")
    return str(target)


def without(analysis: Analysis, name: str) -> Analysis:
    """The same analysis with a column kept out of the components, so that its gaps cost no rows and are not filled."""
    data, choice = analysis.data, analysis.settings.preparation
    if isinstance(data, Matrix):
        return analysis  # it is refused, with the reason, as soon as its rows are wanted
    data.require([name])
    variables = with_roles(data, choice).variables
    others = tuple(variable for variable in variables if variable != name)
    if len(others) < 2:
        raise InputError(
            "This needs at least two number columns besides {name}. Add or choose more.",
            code="too_few_variables",
            cures=[CHOOSE_VARIABLES],
            name=name,
        )
    if others == variables:
        return analysis
    if choice.variables is None:  # they must not come to look chosen, or a mostly empty one would cost rows
        return Analysis(replace(data, variables=others), analysis.settings)
    return analysis.but(preparation=replace(choice, variables=others))


@dataclass(frozen=True, eq=False)
class Target:
    """What is predicted, for each row in use: a number or a group's code, and NaN where it is blank."""

    name: str
    values: Floats
    is_group: bool = False

    @cached_property
    def known(self) -> Positions:
        return np.flatnonzero(~np.isnan(self.values))


class Tally(Hashable, Protocol):
    def __call__(self, result: PCAResult, trained: Floats, held_out: Floats, truth: Floats, /) -> Floats:
        """Errors on the `held_out` rows with 0, 1, 2, ... components, in a form that adds up over folds."""


class Validation(NamedTuple):
    """`tallies` are summed over the folds. `rows` were held out, each once."""

    tallies: dict[Basis, Floats]
    rows: int
    folds: int

    @property
    def fewest_training_rows(self) -> int:
        return self.rows - math.ceil(self.rows / self.folds)


@dataclass(frozen=True)
class Folds:
    """Seeded folds, of all the rows or of a sample of `most_rows`."""

    count: int
    seed: int
    most_rows: int | None

    def __post_init__(self) -> None:
        if not isinstance(self.count, int | np.integer) or self.count < 2:
            raise InputError(
                "The number of folds is {count}; it must be a whole number, 2 or more.",
                code="bad_folds",
                count=self.count,
            )
        if self.most_rows is not None and self.most_rows < FEWEST_ROWS:
            raise InputError("Cross-validation needs at least {least} rows.", code="too_few_rows", least=FEWEST_ROWS)

    def split(self, result: PCAResult, target: Target) -> list[Positions]:
        """Each group is dealt evenly among the folds."""
        keys, values = row_fingerprints(result)[target.known], target.values[target.known]
        if target.is_group:
            values = _without_names(values.astype(np.intp), keys)
        order = np.random.default_rng(self.seed).permutation(sorting_order(keys, values))[: self.most_rows]
        if target.is_group:
            order = order[np.argsort(values[order], kind="stable")]
        return [target.known[order[fold :: self.count]] for fold in range(min(self.count, len(order)))]


def _without_names(codes: Positions, keys: Floats) -> Floats:
    """Number the groups by their sizes and their rows, since codes that follow the names change with the language."""
    exact_keys = np.round(keys * 1e6)  # whole numbers add up to the same in any order
    order = np.lexsort((np.bincount(codes, exact_keys**2), np.bincount(codes, exact_keys), np.bincount(codes)))
    return np.argsort(order)[codes].astype(float)


@dataclass(frozen=True, eq=False)
class Training:
    """An `analysis` of all rows in use that leaves the target out, and the same `fitted` to those where it is known."""

    analysis: Analysis
    fitted: Analysis
    target: Target
    folds: Folds
    validations: dict[Tally, Validation] = field(default_factory=dict)

    def under(self, settings: Settings) -> "Training":
        own = self.analysis.settings
        settings = replace(settings, preparation=own.preparation, ddof=own.ddof)
        return replace(self, analysis=self.analysis.but(settings), fitted=self.fitted.but(settings))

    def kept(self, asked: int | None) -> int:
        """A k that was `asked` for must exist. An `Analysis` chose its k with the target still among the variables."""
        result, chosen = self.fitted.result, self.fitted.settings.k
        if asked is not None:
            return result.checked(asked)
        return self.fitted.k if chosen is None else result.checked(min(chosen, result.rank))

    @cached_property
    def values(self) -> Floats:
        """Every row in use, whether its target is known or not, as the fitted analysis prepares it."""
        model, sample = self.fitted.result._model, self.analysis.result._model.sample
        return model.values if model.source is sample else completed(model, sample.measured, sample.missing)

    def cross_validate(self, tally: Tally, progress: Progress | None) -> Validation:
        """Cross-validate under both bases at once, as they share most of the work of each fold."""
        if tally not in self.validations:
            self.validations[tally] = _cross_validate(self.analysis.result, self.target, self.folds, tally, progress)
        return self.validations[tally]


def train(analysis: Analysis, target: Target, folds: Folds, progress: Progress | None) -> Training:
    if (count := len(target.known)) < FEWEST_ROWS:
        raise InputError(
            "{name} is known in {count} {count:row|rows}; at least {least} are needed.",
            code="too_few_rows",
            name=target.name,
            count=count,
            least=FEWEST_ROWS,
        )
    if count == len(target.values):
        return Training(analysis, analysis, target, folds)
    model = analysis.result._model.refit(target.known, progress)
    require_enough(count, len(model.columns), model.notices)
    return Training(analysis, Analysis(result_of(model, "correlation"), analysis.settings), target, folds)


class Predictor(Analysed, Summary):
    """What regression and discriminant analysis have in common."""

    def __init__(self, training: Training, k: int) -> None:
        self._training, self._k = training, k

    @property
    def k(self) -> int:
        return self._k

    @property
    def result(self) -> PCAResult:
        """The components of the other variables, in the rows where the target is known."""
        return self._training.fitted.result

    @property
    def target(self) -> str:
        """The name of the column that is predicted."""
        return self._training.target.name

    @property
    def known(self) -> Positions:
        """The positions, among the rows in use, of those where the target is not blank."""
        return self._training.target.known

    @property
    def labels(self) -> pd.Index:
        """What each row in use is called, whether its target is known or not."""
        return self._training.analysis.result.labels

    @property
    def positions(self) -> Positions:
        """Where each of those rows stands in the table."""
        return self._training.analysis.result.positions

    @property
    def notices(self) -> tuple[Notice, ...]:
        """What fitting to the known rows alone has changed."""
        usual = set(map(str, self._training.analysis.result.notices))
        return tuple(notice for notice in self.result.notices if str(notice) not in usual)


def _cross_validate(
    result: PCAResult, target: Target, plan: Folds, tally: Tally, progress: Progress | None
) -> Validation:
    model, sample = result._model, result._model.sample
    folds, tallies = plan.split(result, target), {basis: list[Floats]() for basis in model.bases}
    for index, held_out in enumerate(reported(folds, progress)):
        trained = np.sort(np.concatenate(folds[:index] + folds[index + 1 :]))
        refitted = model.refit(trained, within(progress, index / len(folds), (index + 1) / len(folds)))
        if len(refitted.columns) < 2:
            raise NotApplicable(
                "Cross-validation is impossible: with some rows held out, fewer than two variables vary. "
                "Add more rows.",
                code="validation_impossible",
            )
        values = completed(refitted, sample.measured[held_out], sample.missing)
        for basis, each in tallies.items():
            each.append(tally(result_of(refitted, basis), target.values[trained], values, target.values[held_out]))
    return Validation({basis: _summed(each) for basis, each in tallies.items()}, sum(map(len, folds)), len(folds))


def _summed(tallies: list[Floats]) -> Floats:
    """A fold that has fewer than k components uses all that it has."""
    counts = np.arange(max(map(len, tallies)))
    return np.sum([tally[np.minimum(counts, len(tally) - 1)] for tally in tallies], axis=0)  # type: ignore[no-any-return]


def by_count(validation: Validation, measure: Callable[[Floats], Floats], k: int) -> pd.DataFrame:
    """A `measure` of the tallies under each basis, for 0, 1, 2, ... components and at least up to k."""
    frame = pd.DataFrame(
        {basis: measure(tally) for basis, tally in validation.tallies.items()}, columns=BASES, dtype=float
    )
    return frame.reindex(range(max(len(frame), k + 1)), method="ffill").rename_axis("k")
