"""Data to measure on, and the measuring of a whole process."""

import contextlib
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor, wait

import numpy as np
import pandas as pd
import polars as pl
import psutil

from pca_dashboard.home import HOME

WINE = HOME / "data" / "wine.csv"


def table(n, p, seed):
    """Five factors plus noise, in units up to 10,000 times apart."""
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(n, 5)) @ rng.normal(size=(5, p))
    values += rng.normal(size=(n, p))
    values += rng.uniform(0, 10, p)
    values *= 10 ** rng.uniform(-1.5, 2.5, p)
    return values


def csv_file(folder, n, p, seed, *, gaps=0.0, groups=False, **dialect):
    values = table(n, p, seed).round(4)
    if gaps:
        values[np.random.default_rng(seed).random(values.shape) < gaps] = np.nan
    frame = pl.from_numpy(values, schema=[f"v{place}" for place in range(p)]).fill_nan(None)
    if groups:
        thirds = pd.qcut(values[:, 0] / values[:, 0].std() + values[:, 1] / values[:, 1].std(), 3, labels=False)
        frame = frame.with_columns(kind=pl.Series(np.array(["low", "middle", "high"])[thirds]))
    path = folder / f"{n}x{p}.csv"
    frame.write_csv(path, **dialect)
    return path


def run(*command):
    """Seconds and peak megabytes. The peak is read from outside, since a child inherits its parent's own record."""
    peak, start = 0, time.perf_counter()
    process = psutil.Popen(command, stdout=subprocess.DEVNULL)
    with ThreadPoolExecutor(1) as pool:
        ended = pool.submit(lambda: (process.wait(), time.perf_counter()))
        while not wait([ended], timeout=0.03).done:  # seldom, so as not to take a core's time from it
            with contextlib.suppress(psutil.Error):
                peak = max(peak, process.memory_info().rss)
    status, end = ended.result()
    if status:
        raise RuntimeError(f"{command} failed")
    return end - start, peak / 1e6
