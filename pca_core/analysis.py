"""Data and settings as one lazy object: each quantity is computed when first needed, and only once."""

from dataclasses import dataclass, replace
from typing import Any, Literal, TypeAlias, Unpack

import pandas as pd

from pca_core.decomposition import USUAL_THRESHOLD, Analysed, PCAResult, as_result, result_of
from pca_core.diagnostics.comparison import Comparison
from pca_core.diagnostics.retention import ParallelAnalysis, average_eigenvalue, parallel_analysis
from pca_core.diagnostics.suspects import suspect_notices
from pca_core.diagnostics.totals import row_total_notices
from pca_core.errors import Notice
from pca_core.inputs import Basis, Data, Matrix, Observations
from pca_core.lazy import cached_property
from pca_core.model import Model, as_table, learn
from pca_core.preparation.choices import FitOptions, Preparation, check_choice, with_options
from pca_core.progress import Progress
from pca_core.summary import Summary

Retention: TypeAlias = Literal["cumulative", "average", "parallel"]


@dataclass(frozen=True)
class Settings:
    """Every choice that shapes an analysis.

    With no `k`, the `retention` rule decides it: the cumulative `threshold`, eigenvalues above the average, or parallel
    analysis. At least one component is kept. `flipped` names components with their basis, as in ("correlation", "PC2").
    """

    basis: Basis = "correlation"
    k: int | None = None
    threshold: float = USUAL_THRESHOLD
    ddof: int = 1
    unit_variance: bool = False
    flipped: tuple[tuple[Basis, str], ...] = ()
    preparation: Preparation = Preparation()
    retention: Retention = "cumulative"

    def __post_init__(self) -> None:
        check_choice("retention", self.retention, Retention)


class Analysis(Analysed, Summary):
    """Data with its preparation, basis and number of components. It can be passed in place of data or a result.

    Parameters
    ----------
    data : data or result
        Anything that `fit` takes.
    settings : Settings, optional
        By default, those that made the result, or the usual ones.

    Examples
    --------
    >>> analysis = pca.Analysis("data/wine.csv", pca.Settings(retention="parallel"))
    >>> analysis.k, analysis.but(retention="cumulative").k
    (3, 6)
    """

    def __init__(self, data: Data, settings: Settings | None = None) -> None:
        if isinstance(data, Analysis):
            work, usual = data._work, data.settings
        elif isinstance(data, PCAResult | Analysed):
            result = as_result(data)
            usual = _settings_of(result)
            work = _Work(result._model.data, usual, result._model)
        else:
            usual = settings or Settings()
            work = _Work(as_table(data), usual)
        self.settings: Settings = settings or usual
        self.data: Observations | Matrix = work.data
        same_numbers = (self.settings.preparation, self.settings.ddof) == (usual.preparation, usual.ddof)
        self._work: _Work = work if same_numbers else _Work(self.data, self.settings)

    def but(self, settings: Settings | None = None, **changes: Any) -> "Analysis":
        """The same data under other settings. The work so far is shared if the preparation and ddof are the same."""
        return Analysis(self, replace(settings or self.settings, **changes))

    def run(self, progress: Progress | None) -> "Analysis":
        """Do the slow steps now and report on each: iterative imputation, and parallel analysis if it decides k."""
        self._work.model(progress)
        if self.settings.k is None and self.settings.retention == "parallel":
            self.parallel(progress)
        return self

    @cached_property
    def result(self) -> PCAResult:
        basis = self.settings.basis
        return result_of(self._work.model(), basis).flipped(self._flipped(basis))

    @cached_property
    def k(self) -> int:
        """The number of components kept."""
        settings = self.settings
        if settings.k is not None:
            return self.result.checked(settings.k)
        if settings.retention == "cumulative":
            return self.result.components_for(settings.threshold)
        rule = self.parallel() if settings.retention == "parallel" else average_eigenvalue(self.result)
        return max(1, rule.k)

    def parallel(self, progress: Progress | None = None) -> ParallelAnalysis:
        """The parallel analysis that the retention rule uses."""
        known, basis = self._work.parallel, self.settings.basis
        if basis not in known:
            known[basis] = parallel_analysis(self.result, progress=progress)
        return known[basis]

    @cached_property
    def notices(self) -> tuple[Notice, ...]:
        """The result's notices, and two more checks: suspect cells, and a PC1 that follows the row totals."""
        model, basis = self._work.model(), self.settings.basis
        totals = row_total_notices(self.result) if basis in model.bases else ()
        return model.notices + model.scaling_notices(basis) + self._work.suspects + totals

    @property
    def other(self) -> "Analysis":
        """The same choices under the other basis."""
        return self.but(basis="correlation" if self.settings.basis == "covariance" else "covariance")

    @cached_property
    def comparison(self) -> Comparison:
        """Both analyses with their signs aligned. A flip of either component turns its partner too."""
        both, partners = self._work.comparison, self._work.comparison.pairs["partner"]
        turned = partners[
            partners.index.isin(self._flipped("covariance")) | partners.isin(self._flipped("correlation"))
        ]
        if turned.empty:
            return both
        return Comparison(both.covariance.flipped(turned.index), both.correlation.flipped(turned))

    def _flipped(self, basis: Basis) -> tuple[str, ...]:
        return tuple(name for owner, name in self.settings.flipped if owner == basis)

    def _summary(self) -> tuple[str, pd.DataFrame]:
        heading, table = self.result._summary()
        return f"{heading}\nComponents kept: {self.k}", table


def as_analysis(data: Data, basis: Basis | None, k: int | None, **options: Unpack[FitOptions]) -> Analysis:
    """An option that is None keeps the choice of an `Analysis` or a result, or the default for plain data."""
    analysis = Analysis(data)
    given = {"basis": basis, "k": k, "ddof": options.get("ddof")}
    changes = {name: value for name, value in given.items() if value is not None}
    return analysis.but(None, preparation=with_options(analysis.settings.preparation, options), **changes)


def _settings_of(result: PCAResult) -> Settings:
    agreement = (result.loadings * result_of(result._model, result.basis).loadings).sum()
    flipped = tuple((result.basis, name) for name in result.components[agreement < 0])
    return Settings(result.basis, ddof=result.ddof, flipped=flipped, preparation=result._model.preparation)


class _Work:
    """What all analyses of the same prepared numbers have in common."""

    def __init__(self, data: Observations | Matrix, settings: Settings, model: Model | None = None) -> None:
        self.data, self.preparation, self.ddof = data, settings.preparation, settings.ddof
        self.parallel: dict[Basis, ParallelAnalysis] = {}
        self._model = model

    def model(self, progress: Progress | None = None) -> Model:
        if self._model is None:
            self._model = learn(self.data, self.preparation, self.ddof, progress)
        return self._model

    @cached_property
    def suspects(self) -> tuple[Notice, ...]:
        return suspect_notices(result_of(self.model(), "correlation"))

    @cached_property
    def comparison(self) -> Comparison:
        return Comparison(result_of(self.model(), "covariance"), result_of(self.model(), "correlation")).aligned()
