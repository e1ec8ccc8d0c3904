"""The rows that drive the analysis: how far the kept subspace turns when one is left out."""

import numpy as np
import pandas as pd

from pca_core.decomposition import PCAResult, keep, with_count
from pca_core.diagnostics.effort import affordable, moments_suffice, refitting_seconds
from pca_core.eigen import TIE, falling_eigh
from pca_core.errors import NotApplicable
from pca_core.inputs import Data, Floats
from pca_core.progress import Progress, reported
from pca_core.row_blocks import each_block

MOST_PAIRS = 32
MOST_WIDE_ROWS = 400
AMPLE_ROWS = 50_000  # among more, a row turns the components so little that the estimate is nearly exact


def influence(
    data: Data, k: int | None = None, *, candidates: int | None = None, progress: Progress | None = None
) -> pd.DataFrame:
    """Find how far the first k components turn when a row is left out, by an exact refit.

    Parameters
    ----------
    data : data or result
        Anything that `fit` takes.
    k : int, optional
        The number of components. By default, those of an `Analysis`, or enough for 85%.
    candidates : int, optional
        How many rows to refit: 1,000 by default, 100 of over 50,000 rows, and down to 20 for many variables.
        A cheaper estimate picks which.
    progress : callable, optional
        It is given the share of the refits that is done.

    Returns
    -------
    DataFrame
        By row label, largest first: the `angle` in degrees, and the `row`'s position among those in use.

    Examples
    --------
    >>> pca.influence("data/wine.csv", 3).columns.tolist()
    ['angle', 'row']
    """
    result, k = with_count(data, k)
    rows, eigenvalues = np.arange(len(result.positions)), result._solution.eigenvalues
    if k == result.rank:
        raise NotApplicable(
            "Every component is kept, so no row can change the space that they span. Keep fewer components.",
            code="all_components_kept",
            cures=[keep(k - 1)] if k > 1 else [],
        )
    if eigenvalues[k] >= eigenvalues[k - 1] * (1 - TIE):
        raise NotApplicable(
            "The last kept eigenvalue equals the next, so the kept directions are not unique. "
            "Keep more components or fewer.",
            code="tied_cut",
        )
    most = 1000 if len(rows) <= AMPLE_ROWS else 100
    count = max(1, candidates or affordable(refit_seconds(result), seconds=0.5, least=20, most=most))
    if count < len(rows):
        few_rows = len(rows) <= min(MOST_WIDE_ROWS, len(result.variables))
        rows = np.argpartition(-(_turns_among_scores if few_rows else _first_order_turns)(result, k), count)[:count]
    kept, angles = _directions(result, k), np.empty(len(rows))
    for place, row in enumerate(reported(rows.tolist(), progress)):
        angles[place] = _angle(kept, _directions(_without(result, row), k))
    table = pd.DataFrame({"angle": angles, "row": rows}, result.labels[rows])
    return table.sort_values(["angle", "row"], ascending=[False, True])


def refit_seconds(result: PCAResult) -> float:
    n, p = result.values.shape
    return 2 * refitting_seconds(result, min(n, p) if moments_suffice(result) else n)


def _angle(kept: Floats, other: Floats) -> float:
    """The angle is found from its sine, since a cosine cannot tell a tiny angle from none."""
    off = kept - other @ (other.T @ kept)
    return float(np.degrees(np.arcsin(np.sqrt(np.clip(np.linalg.eigvalsh(off.T @ off)[-1], 0, 1)))))


def _directions(result: PCAResult, k: int) -> Floats:
    """The first eigenvectors over all candidates, since a refit may have other variables."""
    vectors = result._solution.eigenvectors[:, :k]
    directions = np.zeros((len(result._model.transformation.names), vectors.shape[1]))
    directions[result._model.columns] = vectors
    return directions


def _without(result: PCAResult, row: int) -> PCAResult:
    sample = result._model.sample
    moments = sample.moments.without(sample.filled[row]) if moments_suffice(result) else None
    return result._refit(moments or np.delete(np.arange(len(sample.positions)), row))


def _turns_among_scores(result: PCAResult, k: int) -> Floats:
    """Wide data is refitted in the small space of its scores. That ignores only the change of standard deviations."""
    scores = result.scores().to_numpy()
    products, kept, n = scores.T @ scores, np.eye(result.rank, k), len(scores)
    return np.array(
        [_angle(kept, falling_eigh(products - np.outer(row, row * n / (n - 1)))[1][:, :k]) for row in scores]
    )


def _first_order_turns(result: PCAResult, k: int) -> Floats:
    """To first order, a row turns component j towards l by its scores' product over the gap between their eigenvalues.

    Under correlation it also changes the standard deviations; that is allowed for in the pairs that turn most easily.
    The estimates only pick the rows to refit, so single precision is enough, once the scores have variance 1.
    """
    values, (eigenvalues, vectors, *_) = result.values, result._solution
    kept, dropped = eigenvalues[:k, None], eigenvalues[k:]
    ease = np.sqrt(kept) * np.sqrt(dropped) / (kept - dropped)
    easiest = np.argsort(-ease, axis=None)[: MOST_PAIRS if result.basis == "correlation" else 0]
    first, second = np.unravel_index(easiest, ease.shape)
    ratios = np.sqrt(eigenvalues[first] / dropped[second])
    rescaling = (vectors[:, first] * vectors[:, k + second] * (ratios + 1 / ratios) / 2).T.astype(np.float32)
    coefficients = result.standardized_coefficients().T.astype(np.float32)
    weights = ((ease / ease.max()) ** 2).astype(np.float32)
    estimates = np.empty(len(values))

    def estimate(rows: slice) -> None:
        standardized = (result._model.centre(values[rows]) / result._model.deviations).T.astype(np.float32)
        scores = coefficients @ standardized
        squares, shifts = scores**2, rescaling @ standardized**2
        estimates[rows] = np.einsum("ji,ji->i", squares[:k], weights @ squares[k:])
        estimates[rows] += weights[first, second] @ (shifts * (shifts - 2 * scores[first] * scores[k + second]))

    each_block(estimate, values.shape)
    return estimates
