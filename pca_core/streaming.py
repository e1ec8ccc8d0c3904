"""A table of any length summed up in one pass. Cross-products add up, so only a piece of it is ever in memory."""

from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import reduce
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pca_core.errors import Caution, Cure, InputError, Message, Notice, warn
from pca_core.inputs import MAX_SHORT_SIDE, Matrix, Observations, as_input, is_file
from pca_core.moments import Moments, accumulate
from pca_core.progress import Progress
from pca_core.reading import read_table
from pca_core.reading.pieces import read_pieces
from pca_core.row_blocks import one_blas_thread

FEW_VARIABLES = 200  # their cross-products take less time than parsing does


def summarize(
    source: Any,
    *,
    variables: Sequence[str] | None = None,
    ddof: int = 1,
    progress: Progress | None = None,
    **options: Any,
) -> Matrix:
    """Sum up a table that may be too large for memory, in one pass and as exactly as `fit`.

    Parameters
    ----------
    source : path, iterable of data frames, lazy Polars frame, or Dask frame
        A path leads to a text file, plain or gzipped, or to a Parquet file. Dask uses its own cluster.
    variables : sequence of str, optional
        By default, the variables of the first piece. There may be up to 5,000.
    ddof : {1, 0}, default 1
        The covariances have the divisor n - ddof.
    progress : callable, optional
        Called with the share of a file that has been read.
    **options
        Those of `read_table`, except `sheet`, `rows`, `transpose` and `pivot`.

    Returns
    -------
    Matrix
        The covariances, with `means` and `n`, for `fit` or `compare`. Rows with a missing cell and constant columns are
        left out, and named in its `notices`. To get scores, pass each piece to the result's `transform`.

    Examples
    --------
    >>> summary = pca.summarize(pd.read_csv("data/wine.csv", chunksize=50))
    >>> summary.n, round(float(pca.fit(summary).proportion.iloc[0]), 3)
    (178, 0.362)
    """
    if hasattr(source, "to_delayed"):
        names = _checked(variables, as_input(source._meta))
        return _matrix(_dask_tally(source, names), names, ddof)
    if isinstance(source, str | PathLike):
        source = read_pieces(Path(source), progress=progress, **options)
    elif is_file(source):
        source = [read_table(source, **{**options, "kind": "observations"})]
    elif hasattr(source, "collect_batches"):  # a lazy frame of Polars
        source = source.collect_batches()
    elif hasattr(source, "shape"):
        source = [source]
    pieces = iter(source)
    first = as_input(next(pieces, pd.DataFrame()))
    names = _checked(variables, first)
    # After a product, the threads of BLAS spin for a while, on the cores that should be parsing the next piece.
    with one_blas_thread() if len(names) <= FEW_VARIABLES else nullcontext():
        tally = reduce(_Tally.joined, (_tally(piece, names) for piece in chain([first], pieces)))
    roles = [notice for notice in first.notices if notice.code == "role" and variables is None]
    settled = (type(each)(each.template, code="first_roles", cures=each.cures, **each.values) for each in roles)
    return _matrix(replace(tally, notices=(*settled, *tally.notices)), names, ddof)


@dataclass(frozen=True)
class _Tally:
    """Some `rows`: the `moments` of those that are complete, each variable's `gaps`, and the reader's `notices`."""

    rows: int
    gaps: np.ndarray
    moments: Moments | None
    notices: tuple[Notice, ...]

    def joined(self, later: "_Tally") -> "_Tally":
        """The tally of both pieces. A caution of the later piece is kept only if it is of a new kind."""
        known = {notice.code for notice in self.notices}
        news = tuple(
            Caution("In the lines after row {row:,}: {notice}", code=notice.code, row=self.rows, notice=notice)
            for notice in later.notices
            if isinstance(notice, Caution) and notice.code not in known
        )
        both = [moments for moments in (self.moments, later.moments) if moments]
        moments = reduce(_pooled, both) if both else None
        return _Tally(self.rows + later.rows, self.gaps + later.gaps, moments, self.notices + news)


def _checked(variables: Sequence[str] | None, first: Observations | Matrix) -> list[str]:
    names = list(dict.fromkeys(first.variables if variables is None else variables))
    if not 2 <= len(names) <= MAX_SHORT_SIDE:
        raise InputError(
            "The table has {count:,} {count:variable|variables}; one that is summed up in pieces needs from 2 "
            "to {limit:,}.",
            code="too_many_variables" if len(names) > 2 else "too_few_variables",
            cures=[Cure(Message("Choose the variables"), variables=...)],
            count=len(names),
            limit=MAX_SHORT_SIDE,
        )
    if isinstance(first, Observations):
        first.require(names)
    return names


def _tally(piece: Any, names: list[str]) -> _Tally:
    data = as_input(piece)
    if isinstance(data, Matrix):
        raise InputError("Each piece must be a table of observations.", code="not_a_table")
    table = data.table.reindex(columns=names)  # the reader drops a column that is blank all through a piece
    text = table.columns.difference(data.numeric)
    values = table.assign(**{name: pd.to_numeric(table[name], errors="coerce") for name in text}).to_numpy(
        float, na_value=np.nan
    )
    known = np.isfinite(values)
    complete = values if known.all() else values[known.all(axis=1)]
    moments = accumulate(complete) if len(complete) else None
    notices = tuple(notice for notice in data.notices if notice.code != "role")  # the first piece settled the roles
    return _Tally(len(values), len(values) - known.sum(axis=0), moments, notices)


def _dask_tally(frame: Any, names: list[str]) -> _Tally:
    """Partitions are joined in pairs, so that no one worker has to hold all their matrices."""
    from dask.delayed import delayed

    tallies = [delayed(_tally)(partition, names) for partition in frame[names].to_delayed()]
    while len(tallies) > 1:
        pairs = zip(tallies[::2], tallies[1::2], strict=False)
        tallies = [delayed(_Tally.joined)(*pair) for pair in pairs] + tallies[len(tallies) // 2 * 2 :]
    tally: _Tally = tallies[0].compute()
    return tally


def _pooled(first: Moments, second: Moments) -> Moments:
    """Chan's update. Shifts and offsets are subtracted apart, which keeps the digits of a small gap in large means."""
    n, gap = first.n + second.n, (second.shift - first.shift) + (second.offset - first.offset)
    products = _products(first) + _products(second) + np.outer(gap, gap * (first.n * second.n / n))
    offset = first.offset + gap * (second.n / n)
    return Moments(n, first.shift, offset, np.diag(products), np.ones(len(gap)), products=products)


def _products(moments: Moments) -> np.ndarray:
    products = moments.products if moments.centred is None else moments.centred.T @ moments.centred
    return np.asarray(np.outer(moments.unit, moments.unit) * np.asarray(products))


def _matrix(tally: _Tally, names: list[str], ddof: int) -> Matrix:
    moments, notices = tally.moments, [*tally.notices, *_about_rows(tally, names)]
    if moments is None or moments.n < 2 or (~moments.constant).sum() < 2:
        raise InputError(
            "PCA needs at least two complete rows, and two variables that vary in them. {notice}",
            code="too_few_rows",
            notice=notices[-1],
            cures=notices[-1].cures,
        )
    variables = pd.Index(names)
    if moments.constant.any():
        constant = variables[moments.constant].tolist()
        notices.append(Caution("{names} {names:is|are} constant, and so left out.", code="constant", names=constant))
    variables, moments = variables[~moments.constant], moments.of(np.flatnonzero(~moments.constant))
    covariance = pd.DataFrame(_products(moments) / (moments.n - ddof), variables, variables)
    matrix = Matrix(covariance, moments.n, means=moments.means, notices=tuple(notices))
    matrix.deviations = moments.deviations(ddof)  # variances that are all 1 would pass for a correlation matrix
    warn(notices)
    return matrix


def _about_rows(tally: _Tally, names: list[str]) -> Iterable[Notice]:
    yield Notice("The {total:,} rows were summed up in one pass, and are not kept.", code="summed_up", total=tally.rows)
    lost = tally.rows - (tally.moments.n if tally.moments else 0)
    if lost:
        is_worst = 2 * tally.gaps >= tally.gaps.max()
        others = tuple(name for name, worst in zip(names, is_worst, strict=True) if not worst)
        yield Caution(
            "{count:,} of {total:,} rows {count:is|are} left out for missing cells, most of them in {names}.",
            code="rows_lost",
            cures=[Cure(Message("Leave those variables out"), variables=others)] if len(others) > 1 else [],
            count=lost,
            total=tally.rows,
            names=[name for name in names if name not in set(others)],
        )
