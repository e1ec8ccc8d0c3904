"""The Python interface and the command line, alternating with scikit-learn. Figures are medians."""

import sys
import time
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory

import numpy as np
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

import pca_core as pca
from benchmarks.inputs import WINE, csv_file, run, table
from tests.live import COMMAND

SHAPES = [(100_000, 50), (1_000_000, 50), (5_000, 1_000), (200, 20_000)]
ROUNDS = 5


def ours(values):
    both = pca.compare(values)
    return both.covariance.loadings.to_numpy(), both.correlation.loadings.to_numpy()


def theirs(values):
    scaler = StandardScaler()
    raw, standardized = PCA().fit(values), PCA().fit(scaler.fit_transform(values))
    return (
        raw.components_.T * np.sqrt(raw.explained_variance_) / scaler.scale_[:, None],
        standardized.components_.T * np.sqrt(standardized.explained_variance_),
    )


def seconds(work, values):
    start = time.perf_counter()
    work(values)
    return time.perf_counter() - start


def core(seed):
    """both analyses with loadings"""
    yield "Rows x variables", "scikit-learn (s)", "pca_core (s)", "Times faster", "Largest gap in a loading, PC1 to PC5"
    ratios = []
    for n, p in [(178, 13), *SHAPES]:
        values = table(n, p, seed)
        pairs = zip(ours(values), theirs(values), strict=True)
        gap = max(np.abs(np.abs(a[:, :5]) - np.abs(b[:, :5]) * np.sqrt(1 - 1 / n)).max() for a, b in pairs)
        peer, own = np.median([[seconds(work, values) for work in (theirs, ours)] for _ in range(ROUNDS)], axis=0)
        ratios.append(peer / own)
        yield f"{n:,} x {p:,}", peer, own, peer / own, gap
    yield "Geometric mean of the large four", "", "", geometric_mean(ratios[1:]), ""


def command(seed):
    """`analyze`, whole process"""
    yield "File", "Script (s)", "analyze (s)", "Times faster", "Script peak (MB)", "analyze peak (MB)"
    commands = [sys.executable, Path(__file__).with_name("baseline_script.py")], [COMMAND, "analyze"]
    with TemporaryDirectory() as folder:
        for path in (WINE, csv_file(Path(folder), 200, 20_000, seed), csv_file(Path(folder), 920_000, 50, seed)):
            peer, own = np.median([[run(*each, path) for each in commands] for _ in range(ROUNDS)], axis=0)
            yield (
                f"{path.name}, {path.stat().st_size / 1e6:.3g} MB",
                peer[0],
                own[0],
                peer[0] / own[0],
                round(peer[1]),
                round(own[1]),
            )
