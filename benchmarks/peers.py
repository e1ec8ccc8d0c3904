"""The Python interface and the command line, alternating with scikit-learn. Figures are medians."""

import sys
import time
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

import pca_core as pca
from benchmarks.inputs import WINE, csv_file, run, table
from pca_dashboard.blocks import Chapter, Table
from pca_dashboard.export.excel import excel_bytes
from pca_dashboard.wording import translator
from tests.live import COMMAND

SHAPES = [(100_000, 50), (1_000_000, 50), (5_000, 1_000), (200, 20_000), (150, 15_000)]
ROUNDS = 5
PAUSE = 0.2  # seconds; the threads of one library's BLAS spin for a while, and would slow the other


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


def seconds(work, values, pause=0.0):
    time.sleep(pause)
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
        rounds, pause = (ROUNDS, PAUSE) if n * p > 10_000 else (100 * ROUNDS, 0)
        peer, own = np.median(
            [[seconds(work, values, pause) for work in (theirs, ours)] for _ in range(rounds)], axis=0
        )
        ratios.append(peer / own)
        yield f"{n:,} x {p:,}", peer, own, peer / own, gap
    yield "Geometric mean of the large five", "", "", geometric_mean(ratios[1:]), ""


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


def beyond_memory(seed):
    """`analyze` past the limits, whole process, once"""
    yield "File", "IncrementalPCA (s)", "analyze (s)", "Times faster", "Its peak (MB)", "analyze peak (MB)"
    with TemporaryDirectory() as folder:
        header, _, body = csv_file(Path(folder), 500_000, 50, seed).read_bytes().partition(b"\n")
        for copies in (5, 15):
            path = Path(folder) / "large.csv"
            with path.open("wb") as file:
                file.writelines([header, b"\n", *[body] * copies])
            size = f"{500_000 * copies:,} x 50, {path.stat().st_size / 1e9:.1f} GB"
            own = run(COMMAND, "analyze", path)
            if copies > 5:  # only to see that memory stays level
                yield size, "", own[0], "", "", round(own[1])
                continue
            peer = run(sys.executable, Path(__file__).with_name("baseline_chunks.py"), path)
            yield size, peer[0], own[0], peer[0] / own[0], round(peer[1]), round(own[1])


def excel(seed):
    """a workbook of 100,000 x 50, in one process, once"""
    yield "Work", "pandas (s)", "Ours (s)", "Times faster"
    frame = pd.DataFrame(table(100_000, 50, seed).round(4)).add_prefix("v")
    chapters, t = [Chapter("Data", [Table("Data", frame)])], translator("en")
    with TemporaryDirectory() as folder:
        path = Path(folder) / "book.xlsx"
        rivals = {
            "Writing, against XlsxWriter": (
                lambda path: frame.to_excel(path, index=False, engine="xlsxwriter"),
                lambda _: excel_bytes("Data", chapters, t),
            ),
            "Reading, against openpyxl (the default)": (pd.read_excel, pca.read_table),
            "Reading, against calamine": (lambda path: pd.read_excel(path, engine="calamine"), pca.read_table),
        }
        for name, works in rivals.items():
            peer, own = (seconds(work, path) for work in works)
            yield name, peer, own, peer / own
