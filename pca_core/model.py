"""All that is learnt from one set of rows, and the one way to learn it again from some of them."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from pca_core import eigen
from pca_core.errors import Caution, Cure, InputError, Message, NotApplicable, Notice, warn
from pca_core.feasibility import check_possible, correlation_of
from pca_core.inputs import BASES, Basis, Data, Floats, Matrix, Observations, Positions, as_input, is_file
from pca_core.lazy import cached_property
from pca_core.moments import Moments
from pca_core.preparation.choices import Preparation
from pca_core.preparation.cleaning import constant_notice, prepare_matrix, prepare_rows, require_enough
from pca_core.preparation.sample import Sample
from pca_core.preparation.transformation import Transformation
from pca_core.progress import Progress

SMALLEST_SPREAD = 1e-140  # an eigenvalue is about its square, and floating point ends at 1e-308

GIVE_DEVIATIONS = Cure(Message("Give the standard deviations"), deviations=...)
USE_CORRELATION = Cure(Message("Use the correlation matrix"), basis="correlation")
USE_COVARIANCE = Cure(Message("Use the covariance matrix"), basis="covariance")


def as_table(data: Data, *, is_rows: bool = False) -> Observations | Matrix:
    """The same as `as_input`, but a file is read, and a symmetric square is a matrix unless it `is_rows`."""
    if is_file(data):
        from pca_core.reading import read_table

        return read_table(data)  # type: ignore[arg-type]
    table = as_input(data)
    if is_rows or table is data or not isinstance(table, Observations) or not _is_matrix(table):
        return table
    notice = Caution(
        "The table is a symmetric square, so it was read as a matrix and not as rows of data.", code="symmetric"
    )
    return Matrix(table.table[list(table.variables)], notices=(notice,))


def _is_matrix(data: Observations) -> bool:
    """A table such as `frame.corr()` gives. One that is tiny or diagonal must also name its rows as its columns."""
    if len(data.table) != len(data.variables):
        return False
    square = data.table[list(data.variables)].to_numpy(float, na_value=np.nan)
    is_named = tuple(data.table.index.astype(str)) == data.variables
    is_telling = is_named or (np.triu(square, 1).any() and (len(square) > 2 or (np.diag(square) == 1).all()))
    return bool(is_telling and (np.diag(square) > 0).all() and np.allclose(square, square.T, rtol=1e-10, atol=0))


def learn(data: Observations | Matrix, preparation: Preparation, ddof: int, progress: Progress | None) -> "Model":
    if ddof not in (0, 1):
        raise InputError(
            "ddof is {value}; it must be 1 (divisor n-1) or 0 (divisor n).", code="bad_ddof", value=repr(ddof)
        )
    if isinstance(data, Matrix):
        source, transformation, notices = prepare_matrix(data, preparation)
    else:
        source, transformation, notices = prepare_rows(data, preparation, progress)
    if isinstance(source, Matrix):
        notices += check_possible(source)
    model = Model(data, preparation, ddof, transformation, source, data.notices + notices)
    require_enough(model.n or 2, len(model.columns), model.notices)
    warn(model.notices)
    return model


@dataclass(frozen=True, eq=False)
class Model:
    """What both analyses of the same numbers share. Each is solved when first asked for.

    The columns of the `source` are candidates. Those that become variables, their scaling and the components all follow
    from the source alone, so a model with another source has learnt everything afresh.
    """

    data: Observations | Matrix
    preparation: Preparation
    ddof: int
    transformation: Transformation
    source: Sample | Matrix | Moments
    source_notices: tuple[Notice, ...]

    def refit(self, rows: Positions | Moments, progress: Progress | None = None) -> "Model":
        """The same analysis of some of the rows, which may repeat. Where the caller has their moments, they suffice."""
        source = rows if isinstance(rows, Moments) else self.sample.subset(rows, progress)
        return replace(self, source=source, source_notices=())

    @property
    def sample(self) -> Sample:
        if not isinstance(self.source, Sample):
            raise NotApplicable(
                "This needs the rows, and a matrix has none. Use a table of observations.", code="no_rows"
            )
        return self.source

    @property
    def candidates(self) -> Moments | Matrix:
        return self.source.moments if isinstance(self.source, Sample) else self.source

    @property
    def n(self) -> int | None:
        return self.candidates.n

    @cached_property
    def columns(self) -> Positions:
        """The candidates that are variables: those that vary and, of these, the top N. Names settle a tie."""
        names, top, candidates = self.transformation.names, self.preparation.top, self.candidates
        varying = np.arange(len(names)) if isinstance(candidates, Matrix) else np.flatnonzero(~candidates.constant)
        if top is None or top >= len(varying):
            return varying
        sizes = np.round(np.log(_required(self._all_deviations)[varying]), 10)
        cut = np.partition(sizes, -top)[-top]
        above, tied = varying[sizes > cut], varying[sizes == cut]
        return np.sort(np.concatenate([above, tied[names[tied].argsort()][: top - len(above)]]))

    @cached_property
    def variables(self) -> pd.Index:
        names = self.transformation.names
        return names if len(names) == len(self.columns) else names[self.columns]

    def of_variables(self, values: Floats) -> Floats:
        """The variables' columns, from an array with a column for each candidate."""
        return values if values.shape[1] == len(self.columns) else values[:, self.columns]

    @cached_property
    def values(self) -> Floats:
        return _read_only(self.of_variables(self.sample.filled))

    @cached_property
    def kept_scores(self) -> dict[Basis, tuple[eigen.Solution, pd.DataFrame]]:
        """The latest scores under each basis, with the solution that gave them. Nearly every view needs them."""
        return {}

    @cached_property
    def measured(self) -> Floats:
        return self.values if self.sample.imputer is None else _read_only(self.of_variables(self.sample.measured))

    @cached_property
    def origin(self) -> tuple[Floats, Floats]:
        """The means, as the shift and the offset of `Moments`."""
        if isinstance(self.candidates, Moments):
            return self.candidates.shift[self.columns], self.candidates.offset[self.columns]
        if self.candidates.means is None:
            raise NotApplicable("This needs the means of the variables, and the matrix has none.", code="no_means")
        return self.candidates.means[self.columns], np.zeros(len(self.columns))

    def centre(self, values: Floats) -> Floats:
        shift, offset = self.origin
        centred = values - shift
        centred -= offset
        return centred

    @cached_property
    def deviations(self) -> Floats:
        return _required(self._all_deviations)[self.columns]

    @property
    def has_deviations(self) -> bool:
        return self._all_deviations is not None

    def spreads(self, basis: Basis) -> Floats:
        """The standard deviation of each variable as it is analysed."""
        if basis == "correlation":
            return np.ones(len(self.columns))
        return np.sqrt(self.deviations) if self.preparation.pareto else self.deviations

    @property
    def bases(self) -> tuple[Basis, ...]:
        """The analyses that can be made."""
        possible = self.has_deviations and self.spreads("covariance").min(initial=1) >= SMALLEST_SPREAD
        return BASES if possible else ("correlation",)

    def correlation(self, among: slice | Positions = slice(None)) -> Floats:
        columns = self.columns[among]
        if isinstance(self.candidates, Matrix):
            return correlation_of(self.candidates)[np.ix_(columns, columns)]
        return self.candidates.correlation(columns)

    @cached_property
    def correlation_solution(self) -> eigen.Solution:
        if isinstance(self.candidates, Moments):
            solution = eigen.solve_rows(self.candidates.of(self.columns))
        else:
            solution = eigen.solve_correlation(self.correlation())
        solution = eigen.oriented(solution, self.variables)
        return solution._replace(mixing=np.eye(len(solution.eigenvalues)))

    @cached_property
    def covariance_solution(self) -> eigen.Solution:
        spreads = self.spreads("covariance")
        if "covariance" not in self.bases:
            raise NotApplicable(
                "{names} {names:varies|vary} by less than 1e-140, too little for a variance to be computed. "
                "Rescale {names:it|them}.",
                code="tiny_variance",
                cures=[USE_CORRELATION],
                names=self.variables[spreads < SMALLEST_SPREAD].tolist(),
            )
        return eigen.oriented(eigen.solve_covariance(self.correlation_solution, spreads), self.variables)

    @cached_property
    def notices(self) -> tuple[Notice, ...]:
        notices, names = list(self.source_notices), self.transformation.names
        constant = self.candidates.constant if isinstance(self.candidates, Moments) else np.zeros(len(names), bool)
        if constant.any():
            notices.append(self._constant_notice(names[constant].tolist()))
        if len(self.columns) < (varying := np.count_nonzero(~constant)):
            notices.append(
                Caution(
                    "Of {total:,} variables, the {count:,} with the largest variance are analysed.",
                    code="top_variables",
                    total=int(varying),
                    count=len(self.columns),
                )
            )
        return tuple(notices)

    def scaling_notices(self, basis: Basis) -> tuple[Notice, ...]:
        if not self.preparation.pareto:
            return ()
        if basis == "covariance":
            return (Caution("Each variable is divided by the root of its standard deviation (Pareto).", code="pareto"),)
        return (
            Caution(
                "Pareto scaling has no effect on the correlation analysis.",
                code="pareto_ignored",
                cures=[USE_COVARIANCE],
            ),
        )

    @cached_property
    def _all_deviations(self) -> Floats | None:
        candidates = self.candidates
        return candidates.deviations if isinstance(candidates, Matrix) else candidates.deviations(self.ddof)

    def _constant_notice(self, names: list[str]) -> Notice:
        dropped = any(notice.code.endswith("rows_lost") for notice in self.source_notices)
        if not dropped or self.preparation.row_transform:
            return constant_notice(names)
        return Caution(
            "{names} {names:is|are} constant once the rows with missing cells are dropped, and so left out.",
            code="constant_columns",
            names=names,
        )


def _required(deviations: Floats | None) -> Floats:
    if deviations is None:
        raise NotApplicable(
            "This needs the variances, and a correlation matrix does not hold them.",
            code="no_deviations",
            cures=[GIVE_DEVIATIONS, USE_CORRELATION],
        )
    return deviations


def _read_only(values: Floats) -> Floats:
    view = values.view()
    view.flags.writeable = False
    return view
