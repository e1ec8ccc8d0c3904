"""Tables summed up in pieces, against NumPy on the whole and against exact arithmetic."""

import gzip
import json
import sys
import types
from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose

import pca_core as pca
from pca_core.reading import pieces
from pca_core.reading.parsing import files
from pca_dashboard.cli import main
from tests.visitor import Visitor

pytestmark = pytest.mark.filterwarnings("ignore::pca_core.PCAWarning")


@pytest.fixture(autouse=True)
def small_limits(monkeypatch):
    for name, value in {"FIRST_BYTES": 3000, "PIECE_BYTES": 5000, "PIECE_CELLS": 900}.items():
        monkeypatch.setattr(pieces, name, value)
    monkeypatch.setattr(files, "MAX_BYTES", 15_000)


@pytest.fixture
def table():
    random = np.random.default_rng(0)
    values = (random.normal(size=(600, 3)) @ random.normal(size=(3, 3)) * [1, 50, 0.1] + [5, 900, 0]).round(4)
    table = pd.DataFrame(values, columns=["a", "b", "重量"])
    table.loc[[3, 450], "b"] = np.nan
    table.insert(0, "id", np.arange(1001, 1601))
    return table.assign(note=[f"two\nlines, {row}" if row % 7 else "=1+1" for row in range(600)])


def complete(table):
    return table[["a", "b", "重量"]].dropna()


def assert_sums_up(matrix, rows):
    assert (matrix.n, matrix.variables) == (len(rows), tuple(rows.columns))
    assert_allclose(matrix.values, np.cov(rows.T), rtol=1e-12)
    assert_allclose(matrix.means, rows.mean(), rtol=1e-12)


WRITERS = {
    "plain": lambda table: table.to_csv(index=False).encode(),
    "gzip": lambda table: gzip.compress(table.to_csv(index=False).encode()),
    "utf-16": lambda table: table.to_csv(index=False, sep="\t").encode("utf-16"),
    "european, with a title and a note": lambda table: (
        f"Survey of 2020\n\n{table.to_csv(index=False, sep=';', decimal=',', na_rep='NA')}Source: us\n".encode()
    ),
    "parquet": lambda table: table.to_parquet(row_group_size=250),
}


@pytest.mark.parametrize("kind", WRITERS)
def test_a_file(table, tmp_path, kind):
    (tmp_path / "data").write_bytes(WRITERS[kind](table))
    shares = []
    matrix = pca.summarize(tmp_path / "data", progress=shares.append)
    assert_sums_up(matrix, complete(table))
    assert len(shares) > 2 and shares == sorted(shares) and shares[-1] == 1
    assert "2 of 600 rows are left out for missing cells, most of them in b." in str(matrix.notices)


def test_frames_of_any_library_and_length(table):
    numbers = table[["a", "b", "重量"]].assign(same=7.0)
    frames = [numbers[:1], numbers[1:1], pl.from_pandas(numbers[1:3]), numbers[3:4], numbers[4:]]
    matrix = pca.summarize(iter(frames))
    assert_sums_up(matrix, complete(table))
    assert "same is constant" in str(matrix.notices)


def test_large_means_cost_no_digits():
    values = np.random.default_rng(1).normal(size=(300, 3)) @ [[1, 1, 0], [0, 1, 1], [0, 0, 1]] * [1e-4, 1, 1e6] + 1.7e9
    exact = np.vectorize(Fraction)(values)
    exact = exact - exact.sum(axis=0) / 300
    matrix = pca.summarize(np.array_split(values, 17))
    assert_allclose(matrix.values, (exact.T @ exact / 299).astype(float), rtol=1e-12)
    assert_allclose(pca.fit(matrix, "covariance").loadings, pca.fit(values, "covariance").loadings, atol=1e-10)


def test_standardized_data_still_has_a_covariance_analysis(table):
    rows = complete(table)
    result = pca.fit(pca.summarize([(rows - rows.mean()) / rows.std()]), "covariance")
    assert_allclose(result.eigenvalues, np.linalg.eigvalsh(rows.corr())[::-1])


def test_a_dask_frame_on_a_local_cluster(table, monkeypatch):
    import dask.dataframe
    from dask.distributed import Client, LocalCluster

    # AppTest leaves the dashboard as the main module, which each new worker would run.
    monkeypatch.setitem(sys.modules, "__main__", types.ModuleType("__main__"))
    frame = dask.dataframe.from_pandas(table.drop(columns="id"), npartitions=7)
    local = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster, Client(cluster):
        assert_sums_up(pca.summarize(frame), complete(table))


@pytest.mark.parametrize(
    ("source", "code"),
    [([], "too_few_variables"), ([np.ones((1, 5001))], "too_many_variables"), ([np.ones((5, 2))], "too_few_rows")],
)
def test_refusals(source, code):
    with pytest.raises(pca.InputError) as refusal:
        pca.summarize(source)
    assert refusal.value.code == code


def test_analyze_sums_up_a_file_past_the_limit(table, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    table.to_csv("huge.csv", index=False)
    outputs = ["--json", "--components", "2", "--results", "scores.csv", "--save", "work.pca", "--out", "again.py"]
    assert main(["analyze", "huge.csv", *outputs]) == 0
    printed, rows = capsys.readouterr(), complete(table)
    found, (values, vectors) = json.loads(printed.out), np.linalg.eigh(rows.corr())
    assert (found["n_rows"], found["n_used"]) == (600, 598) and "huge.csv: 100%" in printed.err
    assert_allclose(found["eigenvalues"], values[::-1])

    scores = pd.read_csv("scores.csv")
    assert (scores["id"] == table["id"]).all()
    assert scores.index[scores["PC1"].isna()].tolist() == [3, 450] and scores["note"][0] == "'=1+1"
    assert_allclose(
        scores["PC1"].dropna().abs(), np.abs((rows - rows.mean()) / rows.std() @ vectors[:, -1]), atol=1e-10
    )

    visitor = Visitor("components").upload((tmp_path / "work.pca").read_bytes(), "work.pca")
    assert "598 complete rows of 600" in visitor.text
    assert_allclose(visitor.tables["Total variance explained"]["Eigenvalue"], values[::-1])
    ran = {"__name__": "__main__", "__file__": str(tmp_path / "again.py")}
    exec((tmp_path / "again.py").read_text(encoding="utf-8"), ran)
    assert_allclose(ran["result"].eigenvalues, values[::-1])


def test_analyze_refuses_a_step_that_needs_the_rows(table, tmp_path, capsys):
    table.to_csv(tmp_path / "huge.csv", index=False)
    assert main(["analyze", str(tmp_path / "huge.csv"), "--log", "b"]) == 2
    assert capsys.readouterr().err.endswith("cannot be taken: Take the logarithm of: b.\n")
