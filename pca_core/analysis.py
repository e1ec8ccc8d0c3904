"""Data and settings as one lazy object: each quantity is computed when first needed, and only once."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Any, Concatenate, ParamSpec, TypeVar

from pca_core.decomposition import Decomposition, PCAResult
from pca_core.diagnostics.comparison import Comparison
from pca_core.diagnostics.suspects import suspect_notices
from pca_core.errors import Notice
from pca_core.inputs import Basis, Data, as_input
from pca_core.lazy import cached_property
from pca_core.preparation import Preparation

Options = ParamSpec("Options")
Quantity = TypeVar("Quantity")


@dataclass(frozen=True)
class Settings:
    """Every choice that shapes an analysis. With no `k`, the cumulative `threshold` decides it.

    `flipped` names components with their basis, as in ("correlation", "PC2").
    """

    basis: Basis = "correlation"
    k: int | None = None
    threshold: float = 0.85
    ddof: int = 1
    unit_variance: bool = False
    flipped: tuple[tuple[Basis, str], ...] = ()
    preparation: Preparation = Preparation()


class Analysis:
    def __init__(self, data: Data, settings: Settings = Settings()) -> None:
        self.data, self.settings = as_input(data), settings
        self._work = lru_cache(maxsize=2)(partial(_Work, self.data))

    def but(self, settings: Settings | None = None, **changes: Any) -> "Analysis":
        """The same data under other settings, with all the work so far that still holds."""
        other = Analysis(self.data, replace(settings or self.settings, **changes))
        other._work = self._work
        return other

    @property
    def decomposition(self) -> Decomposition:
        return self._shared.decomposition

    @cached_property
    def result(self) -> PCAResult:
        basis = self.settings.basis
        return self.decomposition.result(basis).flipped(self._flipped(basis))

    @cached_property
    def k(self) -> int:
        """The number of components kept."""
        if self.settings.k is None:
            return self.result.components_for(self.settings.threshold)
        return self.result.checked(self.settings.k)

    @property
    def notices(self) -> tuple[Notice, ...]:
        return self._shared.notices

    @property
    def other(self) -> "Analysis":
        """The same choices under the other basis."""
        return self.but(basis="correlation" if self.settings.basis == "covariance" else "covariance")

    @cached_property
    def comparison(self) -> Comparison:
        """Both analyses with their signs aligned. A flip of either component turns its partner too."""
        both, partners = self._shared.comparison, self._shared.comparison.pairs["partner"]
        turned = partners[
            partners.index.isin(self._flipped("covariance")) | partners.isin(self._flipped("correlation"))
        ]
        if turned.empty:
            return both
        return Comparison(both.covariance.flipped(turned.index), both.correlation.flipped(turned))

    def once(
        self,
        function: Callable[Concatenate[PCAResult, Options], Quantity],
        *args: Options.args,
        **options: Options.kwargs,
    ) -> Quantity:
        """`function(self.result, ...)`, remembered for as long as the result stays the same."""
        basis, known = self.settings.basis, self._shared.quantities
        key = (function, basis, self._flipped(basis), args, tuple(options.items()))
        if (quantity := known.get(key)) is None:
            if len(known) >= _Work.MOST_QUANTITIES:
                known.clear()
            quantity = known[key] = function(self.result, *args, **options)
        return quantity

    def _flipped(self, basis: Basis) -> tuple[str, ...]:
        return tuple(name for owner, name in self.settings.flipped if owner == basis)

    @cached_property
    def _shared(self) -> "_Work":
        return self._work(self.settings.preparation, self.settings.ddof)


class _Work:
    """What all analyses of the same prepared numbers have in common."""

    MOST_QUANTITIES = 32

    def __init__(self, data: Data, preparation: Preparation, ddof: int) -> None:
        self.decomposition = Decomposition(data, preparation, ddof)
        self.quantities: dict[Hashable, Any] = {}

    @cached_property
    def notices(self) -> tuple[Notice, ...]:
        return self.decomposition.notices + suspect_notices(self.decomposition.result("correlation"))

    @cached_property
    def comparison(self) -> Comparison:
        return Comparison(self.decomposition.result("covariance"), self.decomposition.result("correlation")).aligned()
