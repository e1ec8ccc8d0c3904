"""Clusters of rows from their kept scores, by k-means or by Ward's method."""

import warnings
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias, Unpack

import numpy as np
import pandas as pd

from pca_core.analysis import Analysis, as_analysis
from pca_core.decomposition import Analysed, PCAResult
from pca_core.diagnostics.grouping import fingerprints, group_sums
from pca_core.errors import Cure, InputError, Message, NotApplicable
from pca_core.imputation import Missing
from pca_core.inputs import Basis, Data, Floats, Positions
from pca_core.lazy import cached_property
from pca_core.placement import place
from pca_core.preparation.choices import FitOptions, check_choice
from pca_core.summary import Summary

Method: TypeAlias = Literal["kmeans", "ward"]

MOST_WARD_ROWS = 5_000
SAMPLE_ROWS = 2_000
MOST_SUGGESTED = 8
MOST_CLUSTERS = 100
STARTS = 10


def cluster(
    data: Data | Analysis,
    basis: Basis | None = None,
    *,
    k: int | None = None,
    clusters: int | None = None,
    method: Method = "kmeans",
    seed: int = 0,
    **options: Unpack[FitOptions],
) -> "Clustering":
    """Cluster the rows by the Euclidean distance between their first k scores.

    Parameters
    ----------
    data : data or result
        Anything that `fit` takes.
    basis : {"correlation", "covariance"}, optional
        By default, that of a result, or correlation.
    k : int, optional
        The number of components. By default, as an `Analysis` decides it, or enough for 85%.
    clusters : int, optional
        By default, the count from 2 to 8 with the best mean silhouette.
    method : {"kmeans", "ward"}, default "kmeans"
        Ward's method takes up to 5,000 rows.
    seed : int, default 0
    **options
        Those of `fit`.

    Returns
    -------
    Clustering

    Examples
    --------
    >>> pca.cluster("data/wine.csv", k=2).clusters
    3
    """
    check_choice("method", method, Method)
    analysis = as_analysis(data, basis, k, **options).but(flipped=())
    return Clustering(analysis, method, _search(analysis.result, analysis.k, method, seed), clusters)


@dataclass(frozen=True, eq=False)
class Search:
    """What all counts of clusters, up to `most`, share. Rows are in an `order` that does not depend on the file's.

    `tree` is Ward's linkage matrix, whose leaves are positions in that order. The `points` at the `sampled` positions
    give the silhouettes and the first centres of k-means.
    """

    order: Positions
    most: int
    seed: int
    sampled: Positions
    points: Floats
    tree: Floats | None

    @cached_property
    def silhouettes(self) -> pd.Series:
        counts, distances = (
            pd.RangeIndex(2, min(self.most, MOST_SUGGESTED) + 1, name="clusters"),
            _distances(self.points),
        )
        partitions = (
            _kmeans(self.points, count, self.seed)[0] if self.tree is None else _cut(self.tree, count)[self.sampled]
            for count in counts
        )
        return pd.Series([_silhouette(distances, codes) for codes in partitions], counts, name="silhouette")

    @property
    def suggested(self) -> int:
        return int(self.silhouettes.fillna(-1).round(9).idxmax())


class Profiles(NamedTuple):
    """Variables by clusters: their means, and how many standard deviations each lies from the mean of all rows."""

    means: pd.DataFrame
    standardized: pd.DataFrame


class Clustering(Analysed, Summary):
    """`labels` count from 1, the largest cluster first and equal ones along PC1."""

    def __init__(self, analysis: Analysis, method: Method, search: Search, clusters: int | None) -> None:
        count = search.suggested if clusters is None else clusters
        if not (isinstance(count, int | np.integer) and 2 <= count <= search.most):
            raise InputError(
                "The number of clusters is {count}; for these rows it must be a whole number from 2 to {most}.",
                code="bad_cluster_count",
                count=count,
                most=search.most,
            )
        self.analysis, self.method, self.clusters, self._search = analysis, method, int(count), search
        codes = _partition(analysis.result, analysis.k, search, self.clusters)
        self.labels = pd.Series(codes + 1, analysis.result.labels, name="cluster")

    @property
    def k(self) -> int:
        return self.analysis.k

    @property
    def result(self) -> PCAResult:
        return self.analysis.result

    @property
    def suggested(self) -> int:
        """The count of clusters with the best silhouette."""
        return self._search.suggested

    @property
    def most(self) -> int:
        """The largest count of clusters that these rows allow."""
        return self._search.most

    @property
    def tree(self) -> Floats | None:
        """Ward's linkage matrix, as SciPy has it; None for k-means. Its leaf i is the row at `order[i]`."""
        return self._search.tree

    @property
    def order(self) -> Positions:
        return self._search.order

    @property
    def silhouette_rows(self) -> int:
        """The number of rows behind the silhouettes."""
        return len(self._search.sampled)

    def with_clusters(self, count: int | None) -> "Clustering":
        """Another count of clusters, or the suggested one for None, without a new search."""
        return Clustering(self.analysis, self.method, self._search, count)

    @property
    def sizes(self) -> pd.Series:
        return self.labels.value_counts().sort_index().rename("rows")

    @property
    def silhouettes(self) -> pd.Series:
        """The mean silhouette for each count that was tried, of a seeded sample if there are over 2,000 rows."""
        return self._search.silhouettes.copy()

    @cached_property
    def silhouette(self) -> float:
        """The same for these clusters."""
        if self.clusters in self.silhouettes:
            return float(self.silhouettes[self.clusters])
        rows = self._search.order[self._search.sampled]
        return _silhouette(_distances(self._search.points), self.labels.to_numpy()[rows])

    @cached_property
    def profiles(self) -> Profiles:
        result, sizes = self.analysis.result, self.sizes
        sums = group_sums(result.values, self.labels.to_numpy() - 1, len(sizes))
        means = pd.DataFrame(sums.T / sizes.to_numpy(), result.variables, sizes.index)
        return Profiles(means, means.sub(result.means, axis=0).div(result.deviations, axis=0))

    @cached_property
    def other(self) -> "Clustering":
        """The clustering under the other basis, with as many clusters."""
        return cluster(self.analysis.other, clusters=self.clusters, method=self.method, seed=self._search.seed)

    @cached_property
    def centres(self) -> pd.DataFrame:
        """The mean scores of each cluster."""
        return self.result.scores(self.k).groupby(self.labels.to_numpy()).mean().rename_axis("cluster")

    def predict(self, new: Data, *, missing: Missing | None = None) -> pd.Series:
        """The cluster with the nearest centre, for new rows that are taken as in `PCAResult.transform`."""
        placed, centres = place(self.result._model, new, missing), self.centres.to_numpy()
        closeness = self.result.project(placed.values, self.k) @ centres.T - (centres**2).sum(axis=1) / 2
        nearest = pd.DataFrame({"cluster": self.centres.index[closeness.argmax(axis=1)]}, dtype="Int64")
        return placed.for_every_row(nearest)["cluster"]

    def agreement(self, labels: pd.Series) -> float:
        """The share of rows that another grouping places alike, once its groups are matched to the clusters."""
        from scipy.optimize import linear_sum_assignment

        codes, names = pd.factorize(labels)
        cells = (codes * self.clusters + self.labels.to_numpy() - 1)[codes >= 0]
        counts = np.bincount(cells, minlength=len(names) * self.clusters).reshape(-1, self.clusters)
        return float(counts[linear_sum_assignment(counts, maximize=True)].sum() / counts.sum())

    def _summary(self) -> tuple[str, pd.DataFrame]:
        heading = f"{self.clusters} clusters by {self.method}, on {self.k} {self.result.basis} components"
        return heading, pd.concat([self.sizes, self.centres], axis=1)


def _search(result: PCAResult, k: int, method: Method, seed: int) -> Search:
    from scipy.cluster.hierarchy import linkage

    n = len(result.values)
    if n < 3:
        raise NotApplicable("Clustering needs at least three rows. Add or keep more.", code="too_few_rows")
    if method == "ward" and n > MOST_WARD_ROWS:
        raise InputError(
            "Ward's method compares every pair of rows and takes up to {limit:,}, but there are {rows:,}. "
            "Use k-means, or keep fewer rows.",
            code="too_many_rows_for_ward",
            cures=[Cure(Message("Use k-means"), method="kmeans")],
            limit=MOST_WARD_ROWS,
            rows=n,
        )
    scores = result.scores(k).to_numpy()
    keys = fingerprints(scores)
    order = np.argsort(keys)
    most = min(MOST_CLUSTERS, n - 1, 1 + int(np.count_nonzero(np.diff(keys[order]))))
    sampled = np.sort(np.random.default_rng(seed).choice(n, min(n, SAMPLE_ROWS), replace=False))
    tree = linkage(scores[order], "ward") if method == "ward" else None
    return Search(order, most, seed, sampled, scores[order[sampled]], tree)


def _partition(result: PCAResult, k: int, search: Search, count: int) -> Positions:
    scores = np.ascontiguousarray(result.scores(k)).take(search.order, axis=0)
    if search.tree is not None:
        found = _cut(search.tree, count)
    else:
        found, centres = _kmeans(search.points, count, search.seed)
        if len(search.sampled) < len(scores):
            found, _ = _kmeans(scores, count, search.seed, centres)
    sizes, along_pc1 = np.bincount(found), np.bincount(found, scores[:, 0])
    codes = np.empty(len(scores), np.intp)
    codes[search.order] = np.argsort(np.lexsort((along_pc1, -sizes)))[found]
    return codes


def _kmeans(points: Floats, count: int, seed: int, start: Floats | None = None) -> tuple[Positions, Floats]:
    """Each point's cluster, and the centres: the best of several random starts, or from the given `start`."""
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning
    from threadpoolctl import threadpool_limits

    starts = {"n_init": STARTS} if start is None else {"init": start, "n_init": 1}
    # A sample may have too few distinct rows, and threads that wait for each other on a busy server take far longer.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning), threadpool_limits(1, "openmp"):
        model = KMeans(count, random_state=seed, **starts).fit(points)
    return model.labels_, model.cluster_centers_


def _cut(tree: Floats, count: int) -> Positions:
    """Cut the tree by the order of its merges, so that equal heights still give `count` clusters."""
    from scipy.cluster.hierarchy import fcluster

    steps = np.arange(len(tree), dtype=float)
    return fcluster(tree, len(tree) - count, "monocrit", monocrit=steps) - 1  # type: ignore[no-any-return]


def _distances(points: Floats) -> Floats:
    from scipy.spatial.distance import cdist

    return cdist(points, points)  # type: ignore[no-any-return]


def _silhouette(distances: Floats, codes: Positions) -> float:
    """The mean silhouette, or NaN if a sample happens to hold one cluster alone."""
    from sklearn.metrics import silhouette_score

    return float(silhouette_score(distances, codes, metric="precomputed")) if np.ptp(codes) else np.nan
