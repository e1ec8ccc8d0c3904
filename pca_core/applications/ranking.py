"""The composite score (综合得分) Z = Σ f_k Y_k, the ranks that it gives, and how firm they are."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Literal, Unpack

import numpy as np
import pandas as pd

from pca_core import eigen
from pca_core.analysis import Analysis, Settings, as_analysis
from pca_core.decomposition import Analysed, PCAResult
from pca_core.errors import Message, NotApplicable
from pca_core.imputation import Missing
from pca_core.inputs import Basis, Data, Floats, Positions, as_text, chronological
from pca_core.lazy import cached_property
from pca_core.placement import place
from pca_core.preparation.choices import FitOptions, as_names
from pca_core.rotation import Rotation, varimax
from pca_core.summary import Summary

WEAK_ORIENTATION = 0.2
MOST_REVERSALS = 3
SAME_SCORE = 1e-11  # relative to the weights: well above rounding, and well below the gaps among a million rows


def composite_ranking(
    data: Data,
    basis: Basis | None = None,
    *,
    smaller_is_better: Sequence[str] = (),
    k: int | None = None,
    rotated: bool = False,
    **options: Unpack[FitOptions],
) -> "Ranking":
    """Rank the rows by their first k scores, each weighted by its component's share of the total variance.

    Parameters
    ----------
    data : data or result
        Anything that `fit` takes.
    basis : {"correlation", "covariance"}, optional
        By default, that of a result, or correlation.
    smaller_is_better : list of str, optional
        Indicators to negate, besides those in `reverse`. The sign rule then points each component towards "better".
    k : int, optional
        The number of components. By default, as an `Analysis` decides it, or enough for 85%.
    rotated : bool, default False
        Use the varimax scores, which have variance 1, weighted by the rotated shares.
    **options
        Those of `fit`.

    Returns
    -------
    Ranking

    Examples
    --------
    >>> ranking = pca.composite_ranking("data/states.csv", smaller_is_better=["Illiteracy", "Murder"], k=3)
    >>> ranking.table.columns.tolist(), ranking.smaller_is_better
    (['score', 'rank'], ('Illiteracy', 'Murder'))
    """
    analysis = as_analysis(data, basis, k, **options)
    choice = analysis.settings.preparation
    added = tuple(name for name in as_names(smaller_is_better) if name not in choice.reverse)
    return Ranking(analysis.but(preparation=replace(choice, reverse=choice.reverse + added)), rotated)


class Ranking(Analysed, Summary):
    """`result` holds the components of the indicators after negation, and `rotation` their varimax if that is used.

    Tables keep the rows in the data's order.
    """

    def __init__(self, analysis: Analysis, rotated: bool = False) -> None:
        self.analysis = analysis.but(flipped=())  # a flip is for display, and must not turn "better" around
        self.rotation: Rotation | None = varimax(self.analysis) if rotated else None

        # The components that are added up, in terms of the unrotated scores of variance 1.
        self._components = self.rotation.matrix.to_numpy() if self.rotation else np.diag(self.result._roots(self.k))

    def under(self, settings: Settings) -> "Ranking":
        """The same ranking with another basis, k or rule. It keeps its preparation."""
        own = self.analysis.settings
        return Ranking(self.analysis.but(settings, preparation=own.preparation, ddof=own.ddof), bool(self.rotation))

    @property
    def result(self) -> PCAResult:
        return self.analysis.result

    @property
    def k(self) -> int:
        return self.analysis.k

    @property
    def smaller_is_better(self) -> tuple[str, ...]:
        variables = self.result.variables
        return tuple(variables[variables.isin(self.analysis.settings.preparation.reverse)].tolist())

    @property
    def shares(self) -> pd.Series:
        """The weight f of each kept component in the score."""
        return self.rotation.proportion if self.rotation else self.result.proportion.iloc[: self.k]

    @property
    def weights(self) -> pd.Series:
        """The weight of each indicator after negation, so a positive one agrees with its direction: Σ f_k u_ik."""
        return (self.result.score_coefficients.iloc[:, : self.k] @ self._recipe).rename("weight")

    @property
    def weight_shares(self) -> pd.Series:
        """The weights over their sum, which theses give as percentages."""
        weights = self.weights
        if weights.sum() <= eigen.TIE * weights.abs().sum():
            raise NotApplicable(
                "The weights cannot be given as percentages, because their sum is not positive. "
                "Check the directions of {names}.",
                code="weights_cancel",
                names=self.contradicting,
            )
        return (weights / weights.sum()).rename("share")

    @property
    def contradicting(self) -> list[str]:
        """The indicators for which doing better lowers the score."""
        eigenvalues = self.result._solution.eigenvalues[: self.k]
        rounding = eigen.TIE * self.result.spreads * (np.abs(self._recipe) / eigenvalues).sum()
        return list(self.result.variables[self.weights < -rounding])

    @property
    def orientation(self) -> pd.Series:
        """Σ loadings / Σ |loadings|: 1 where all indicators agree on which end is better, and 0 where they balance."""
        loadings = self.rotation.loadings if self.rotation else self.result.loadings.iloc[:, : self.k]
        return (loadings.sum() / loadings.abs().sum()).abs().rename("orientation")

    @property
    def weakly_oriented(self) -> list[str]:
        return list(self.shares.index[self.orientation < WEAK_ORIENTATION])

    @cached_property
    def table(self) -> pd.DataFrame:
        """Each row's `score` and `rank`, and its `rank_in_time` if the rows have a time.

        Rank 1 is the best, and equal scores share the better rank: 1, 2, 2, 4.
        """
        (scores,), (ranks,) = self._ranked(self._on_indicators(self._recipe))
        table, time = pd.DataFrame({"score": scores, "rank": ranks}, self.result.labels), self.result.observations.time
        if time:
            times = self.result.column(time).to_numpy()
            table["rank_in_time"] = table["rank"].groupby(times).rank(method="min").astype("Int64").array
        return table

    def by_time(self, column: Literal["score", "rank", "rank_in_time"] = "score") -> pd.DataFrame:
        """A column of `table`, with the entities in rows and the times in columns, earliest first."""
        data, positions = self.result.observations, self.result.positions
        if not (data.time and data.label):
            raise NotApplicable(
                "This needs a column that names the rows, and one that gives their time.", code="no_time"
            )
        times = self.result.column(data.time)
        dated = times.notna().to_numpy()
        values = self.table[column].set_axis(pd.MultiIndex.from_arrays([data.entities[positions], times.array]))[dated]
        if repeated := self.result.labels[dated][values.index.duplicated()].unique().tolist():
            raise NotApplicable(
                "{names} {names:has|have} more than one row. Keep one for each time.",
                code="repeated_times",
                names=repeated,
            )
        wide = (values if column == "score" else values.astype("Int64")).unstack().reindex(values.index.unique(0))
        wide = wide.iloc[:, chronological(wide.columns)]
        return wide.set_axis(pd.Index(as_text(wide.columns.to_series()), name=data.time), axis=1)

    def predict(self, new: Data, *, missing: Missing | None = None) -> pd.Series:
        """The composite score of new rows, which are taken as in `PCAResult.transform`."""
        placed = place(self.result._model, new, missing)
        scores = self.result.project(placed.values, self.k) @ (self._recipe / self.result._roots(self.k))
        return placed.for_every_row(pd.DataFrame({"score": scores}))["score"]

    @cached_property
    def other(self) -> "Ranking":
        """The same ranking under the other basis."""
        return self.under(self.analysis.other.settings)

    @cached_property
    def alternatives(self) -> dict[Message, pd.Series]:
        """The ranks after each change that could be defended just as well."""
        result, shares, recipes = self.result, self.shares, dict[Message, Floats]()
        for count in (self.k - 1, self.k + 1):
            if 1 <= count <= result.rank:
                neighbour = self.under(replace(self.analysis.settings, k=count))
                recipes[Message("{k} {k:component|components}", k=count)] = neighbour._recipe
        for name in self.weakly_oriented[:MOST_REVERSALS]:
            signs = np.where(shares.index == name, -1, 1)
            recipes[Message("{name} reversed", name=name)] = self._components @ (shares.to_numpy() * signs)
        if self.rotation:
            recipes[Message("Unrotated components")] = Ranking(self.analysis)._recipe
        else:
            recipes[Message("Scores of variance 1")] = shares.to_numpy()
        _, every = self._ranked(*map(self._on_indicators, recipes.values()))
        ranks = {
            change: pd.Series(each, result.labels, name="rank") for change, each in zip(recipes, every, strict=True)
        }
        if len(result._model.bases) > 1:
            ranks[Message("The other basis")] = self.other.table["rank"]
        return ranks

    @cached_property
    def stability(self) -> pd.DataFrame:
        """Each row's best and worst rank over the `alternatives`, and its ranks by PC1 alone and by equal weights."""
        ranks = self.table["rank"]
        every = np.array([ranks, *self.alternatives.values()])
        _, (alone, equal) = self._ranked(self._on_indicators(np.ones(1)), np.ones(len(self.result.variables)))
        return ranks.to_frame().assign(
            best=every.min(axis=0), worst=every.max(axis=0), pc1_alone=alone, equal_weights=equal
        )

    @property
    def _recipe(self) -> Floats:
        """The composite score's coefficients on the unrotated scores of variance 1."""
        return np.asarray(self._components @ self.shares.to_numpy())

    def _on_indicators(self, recipe: Floats) -> Floats:
        return self.result.standardized_coefficients(len(recipe)) @ recipe

    def _ranked(self, *weights: Floats) -> tuple[Floats, list[Positions]]:
        """The scores and ranks by each set of weights on the standardized indicators, from one pass over the rows."""
        result = self.result
        scores = result._weighted(result.values, (np.array(weights) / result._model.deviations).T).T
        with ThreadPoolExecutor(2) as pool:
            return scores, list(pool.map(_ranks, scores, SAME_SCORE * np.abs(weights).sum(axis=1)))

    def _summary(self) -> tuple[str, pd.DataFrame]:
        heading = f"Composite score of {self.k} {'rotated ' if self.rotation else ''}{self.result.basis} components"
        return heading, self.table.sort_values("rank") if self.result.has_rows else self.weights.to_frame()


def _ranks(scores: Floats, rounding: float) -> Positions:
    order, places = np.argsort(-scores), np.arange(1, len(scores) + 1)
    places[1:][np.diff(scores[order]) >= -rounding] = 0  # a row that ties takes the place of the one before it
    ranks = np.empty_like(order)
    ranks[order] = np.maximum.accumulate(places)
    return ranks
