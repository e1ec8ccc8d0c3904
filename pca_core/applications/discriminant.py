"""Linear discriminant analysis on the kept scores."""

import re
from dataclasses import dataclass
from typing import NamedTuple, Unpack

import numpy as np
import pandas as pd

from pca_core.analysis import Analysis, Settings, as_analysis
from pca_core.applications.training import (
    VALIDATION_ROWS,
    Folds,
    Predictor,
    Target,
    Training,
    Validation,
    by_count,
    column_name,
    train,
    without,
)
from pca_core.decomposition import PCAResult, keep, result_of
from pca_core.diagnostics.grouping import group_sums
from pca_core.errors import InputError
from pca_core.imputation import Missing
from pca_core.inputs import Basis, Data, Floats, Positions, as_text
from pca_core.lazy import cached_property
from pca_core.placement import place
from pca_core.preparation.choices import FitOptions
from pca_core.progress import Progress

TO_BE_PREDICTED = re.compile(r"\s*(待判.*|待分类|待预测|[?？]*)\s*")
MOST_GROUPS = 50
COUNTS_TRIED = 50
RIDGE = 1e-10  # lets a component that is constant within each group separate them, and moves no other result


def discriminate(
    data: Data,
    basis: Basis | None = None,
    *,
    groups: str,
    k: int | None = None,
    folds: int = 10,
    seed: int = 0,
    validation_rows: int | None = VALIDATION_ROWS,
    progress: Progress | None = None,
    **options: Unpack[FitOptions],
) -> "Discriminant":
    """Assign each row to a group from its first k scores, by linear discriminant analysis with the sizes as priors.

    Parameters
    ----------
    data : data or result
        Anything that `fit` takes.
    basis : {"correlation", "covariance"}, optional
        By default, that of a result, or correlation.
    groups : str
        The column of known groups. Rows where it is blank, "?" or "待判" take no part, and get a prediction.
    k : int, optional
        The number of components. By default, as an `Analysis` decides it, or enough for 85%.
    folds, seed : int, default 10 and 0
        Those of the cross-validation, which runs when first asked for.
    validation_rows : int or None, default 20,000
        With more rows, cross-validation uses a seeded sample of this size.
    progress : callable, optional
        As for `fit`.
    **options
        Those of `fit`.

    Returns
    -------
    Discriminant

    Examples
    --------
    >>> wine = pd.read_csv("data/wine.csv")
    >>> pca.discriminate(wine[:175], groups="Cultivar", k=2).predict(wine[175:]).tolist()
    ['C', 'C', 'C']
    """
    name = column_name(groups)
    analysis = without(as_analysis(data, basis, k, **options), name).run(progress)
    codes, names = pd.factorize(_known_groups(analysis, name), sort=True)
    _check_groups(name, names, np.bincount(codes[codes >= 0]))
    target = Target(name, np.where(codes < 0, np.nan, codes), is_group=True)
    training = train(analysis, target, Folds(folds, seed, validation_rows), progress)
    return _discriminant(training, names.rename(name), k)


def _known_groups(analysis: Analysis, name: str) -> pd.Series:
    column = analysis.result.column(name)
    blanked = [row for row, owner in analysis.settings.preparation.blanked_cells if owner == name]
    marks = [value for value in column.unique() if isinstance(value, str) and TO_BE_PREDICTED.fullmatch(value)]
    return column.mask(column.isin(marks).to_numpy() | np.isin(analysis.result.positions, blanked))


def _discriminant(training: Training, names: pd.Index, k: int | None) -> "Discriminant":
    target = training.target
    kept, most = training.kept(k), len(target.known) - len(names)
    if kept > most and training.analysis.settings.k is not None:
        raise InputError(
            "{rows:,} rows in {groups} groups allow at most {most:,} {most:component|components}. Keep fewer.",
            code="too_many_components",
            cures=[keep(most)],
            rows=len(target.known),
            groups=len(names),
            most=most,
        )
    return Discriminant(training, min(kept, most), names)


class Rule(NamedTuple):
    """Normal groups with one pooled covariance matrix. Multiplying scores by `whitening` makes it the identity.

    The whitening is triangular, so its first k columns are the rule for the first k scores. One fit thus serves every
    k, where scikit-learn's would have to be repeated for each.
    """

    whitening: Floats
    centres: Floats
    log_priors: Floats

    def functions(self, k: int) -> tuple[Floats, Floats]:
        """The k x g slopes and g constants of the classification functions: a row goes to the largest."""
        centres = self.centres[:, :k]
        return self.whitening[:k, :k] @ centres.T, self.log_priors - (centres**2).sum(axis=1) / 2

    def posteriors(self, scores: Floats) -> Floats:
        slopes, constants = self.functions(scores.shape[1])
        values = slopes.T @ scores.T + constants[:, None]  # NumPy is slow along short rows, so the groups are in rows
        odds = np.exp(values - values.max(axis=0))
        return np.asarray(odds / odds.sum(axis=0)).T


class Discriminant(Predictor):
    """`groups` are sorted by name, which is the order of every table and of the `rule`."""

    def __init__(self, training: Training, k: int, groups: pd.Index) -> None:
        super().__init__(training, k)
        self.groups = groups

    def predict(self, new: Data, *, missing: Missing | None = None) -> pd.Series:
        """The most probable group of new rows, which are taken as in `PCAResult.transform`."""
        probabilities = self.predict_proba(new, missing=missing)
        best = pd.Series(self.groups[probabilities.to_numpy().argmax(axis=1)], probabilities.index, name="predicted")
        return best.mask(probabilities.isna().any(axis=1).to_numpy())

    def predict_proba(self, new: Data, *, missing: Missing | None = None) -> pd.DataFrame:
        """The probability of each group, for each new row."""
        placed = place(self.result._model, new, missing)
        probabilities = self.rule.posteriors(self.result.project(placed.values, self.k))
        return placed.for_every_row(pd.DataFrame(probabilities, columns=self.groups))

    def under(self, settings: Settings) -> "Discriminant":
        """The same model with another basis, k, rule or flips. It keeps its preparation and its cross-validation."""
        return _discriminant(self._training.under(settings), self.groups, None)

    @cached_property
    def scores(self) -> pd.DataFrame:
        """The scores of every row in use. Even for k = 1 there are two columns, if two exist, to give a plane."""
        count = min(max(self.k, 2), self.result.rank)
        if len(self.known) == len(self.labels):
            return self.result.scores(count)
        scores = self.result.project(self._training.values, count)
        return pd.DataFrame(scores, self.labels, self.result.components[:count], copy=False)

    @cached_property
    def rule(self) -> Rule:
        target = self._training.target
        scores = self.scores.to_numpy()[:, : self.k]
        known = scores if len(target.known) == len(scores) else scores[target.known]
        codes, count = target.values[target.known].astype(np.intp), len(self.groups)
        return _learn_rule(self.result, group_sums(known, codes, count), np.bincount(codes, minlength=count))

    @cached_property
    def posteriors(self) -> pd.DataFrame:
        """The probability of each group, for each row."""
        probabilities = self.rule.posteriors(self.scores.to_numpy()[:, : self.k])
        return pd.DataFrame(probabilities, self.labels, self.groups, copy=False)

    @property
    def predicted(self) -> pd.Series:
        return pd.Series(self.groups[self.posteriors.to_numpy().argmax(axis=1)], self.labels, name="predicted")

    @property
    def observed(self) -> pd.Series:
        codes = np.nan_to_num(self._training.target.values, nan=-1).astype(int)
        return pd.Series(pd.Categorical.from_codes(codes, self.groups.tolist()), self.labels, name="observed")

    def validation(self, progress: Progress | None = None) -> Validation:
        """The cross-validation reaches the usual k of both bases, so that one run serves both."""
        model, threshold = self.result._model, self._training.analysis.settings.threshold
        usual = (result_of(model, basis).components_for(threshold) for basis in model.bases)
        return self._training.cross_validate(_Confusions(len(self.groups), max(COUNTS_TRIED, self.k, *usual)), progress)

    @property
    def accuracies(self) -> pd.DataFrame:
        """The cross-validated share of rows placed right under each basis, by k. 0 is guessing the largest group."""
        validation = self.validation()
        shares = by_count(validation, lambda tally: tally.trace(axis1=1, axis2=2) / validation.rows, self.k)
        # Guess the largest group of all rows. Among equal groups, a fold's own guess never picks the held-out one.
        shares.loc[0] = validation.tallies["correlation"][0].sum(axis=1).max() / validation.rows
        return shares

    @property
    def accuracy(self) -> float:
        return float(self.accuracies.at[self.k, self.result.basis])

    @property
    def confusion(self) -> pd.DataFrame:
        """Cross-validated counts, with the true groups in rows and the predicted ones in columns."""
        counts = self.validation().tallies[self.result.basis][: self.k + 1][-1]
        return pd.DataFrame(counts.astype(int), self.groups.rename("observed"), self.groups.rename("predicted"))

    def _summary(self) -> tuple[str, pd.DataFrame]:
        heading = f"Discriminant analysis of {self.target} on {self.k} {self.result.basis} components (fitted rows)"
        return heading, pd.crosstab(self.observed.reset_index(drop=True), self.predicted.reset_index(drop=True))


def _check_groups(column: str, names: pd.Index, sizes: np.ndarray) -> None:
    if not 2 <= len(names) <= MOST_GROUPS:
        raise InputError(
            "{name} has {count:,} distinct {count:value|values}, but discriminant analysis needs from 2 to {limit} "
            "groups. Choose another column.",
            code="unusable_groups",
            name=column,
            count=len(names),
            limit=MOST_GROUPS,
        )
    if alone := as_text(pd.Series(names[sizes == 1])).tolist():
        raise InputError(
            "In {name}, {groups} {groups:has|have} only one row, and a group needs at least two. "
            "Merge such groups, blank them or leave their rows out.",
            code="lone_groups",
            name=column,
            groups=alone,
        )


def _learn_rule(result: PCAResult, sums: Floats, sizes: Positions) -> Rule:
    """From each group's `sums` of scores. The scores are uncorrelated, so the eigenvalues give their total scatter."""
    n, means = sizes.sum(), sums / np.maximum(sizes, 1)[:, None]
    total = np.diag(result._solution.eigenvalues[: sums.shape[1]] * (n - result.ddof))
    within = (1 + RIDGE) * total - (means.T * sizes) @ means
    lower = np.linalg.cholesky(within / max(1, n - np.count_nonzero(sizes)))
    whitening = np.linalg.inv(lower.T)
    with np.errstate(divide="ignore"):  # a group that a fold lacks is never predicted
        return Rule(whitening, means @ whitening, np.log(sizes / n))


@dataclass(frozen=True)
class _Confusions:
    """A confusion matrix of so many `groups` for each count of components, from 0 up to `most`."""

    groups: int
    most: int

    def __call__(self, result: PCAResult, trained: Floats, held_out: Floats, truth: Floats) -> Floats:
        most = max(1, min(self.most, result.rank, len(trained) - len(np.unique(trained))))
        codes, weights = trained.astype(np.intp), result._weights(most) * result._roots(most)
        sums = group_sums(result._model.centre(result.values), codes, self.groups) @ weights
        rule = _learn_rule(result, sums, np.bincount(codes, minlength=self.groups))
        whitened = result.project(held_out, most) @ rule.whitening
        evidence = np.tile(rule.log_priors, (len(truth), 1))
        counts = np.zeros((most + 1, self.groups, self.groups))
        for k in range(most + 1):
            if k:
                evidence -= (whitened[:, k - 1, None] - rule.centres[:, k - 1]) ** 2 / 2
            cells = truth.astype(np.intp) * self.groups + evidence.argmax(axis=1)
            counts[k].flat = np.bincount(cells, minlength=self.groups**2)
        return counts
