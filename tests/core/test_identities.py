"""What holds for every input."""

import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import pca_core as pca

bases = st.sampled_from(["covariance", "correlation"])


@st.composite
def tables(draw):
    """Tall or wide, of full rank or not, in units a thousand times apart."""
    n, p, seed = draw(st.integers(3, 25)), draw(st.integers(2, 9)), draw(st.integers(0, 2**32))
    rng, rank = np.random.default_rng(seed), draw(st.integers(1, p + 2))
    mixing = np.linalg.qr(rng.normal(size=(p + 2, p + 2)))[0][:rank, :p]
    values = (rng.normal(size=(n, rank)) @ mixing + rng.normal(size=p)) * 10 ** rng.uniform(-1.5, 1.5, p)
    return pd.DataFrame(values, columns=list("abcdefghi"[:p])), min(n - 1, p, rank)


@given(tables(), bases, st.sampled_from([0, 1]))
def test_definitions(table, basis, ddof):
    frame, rank = table
    result = pca.fit(frame, basis, ddof=ddof)
    analysed = (frame - frame.mean()) / (frame.std(ddof=ddof) if basis == "correlation" else 1)
    scores, unit = result.scores(), result.scores(unit_variance=True)
    assert result.rank == rank
    assert_allclose(unit.cov(ddof=ddof), np.eye(rank), atol=1e-6)
    assert_allclose(scores, analysed @ result.eigenvectors, atol=1e-7)
    assert_allclose(unit, analysed @ result.score_coefficients, atol=1e-5)
    assert_allclose(result.eigenvectors.T @ result.eigenvectors, np.eye(rank), atol=1e-7)
    assert_allclose(result.loadings, np.corrcoef(frame.T, scores.T)[: frame.shape[1], frame.shape[1] :], atol=1e-6)
    assert_allclose(analysed.var(ddof=ddof) @ result.loadings**2, result.eigenvalues, rtol=1e-6)
    assert_allclose(result.eigenvalues.sum(), analysed.var(ddof=ddof).sum())
    assert_allclose(result.cos2.sum(axis=1), 1)
    assert (result.loadings.sum() > -1e-9).all()


@given(tables(), bases, st.randoms(use_true_random=False))
def test_order_changes_nothing(table, basis, random):
    frame, _ = table
    shuffled = frame.iloc[
        random.sample(range(len(frame)), len(frame)), random.sample(range(frame.shape[1]), frame.shape[1])
    ]
    first, second = pca.fit(frame, basis), pca.fit(shuffled, basis)
    assert_allclose(second.loadings.loc[frame.columns], first.loadings, atol=1e-7)
    assert_allclose(second.scores().loc[frame.index], first.scores(), atol=1e-6)


@given(tables(), st.floats(-8, 8), st.floats(-1000, 1000))
def test_correlation_ignores_units_and_offsets(table, power, offset):
    frame, _ = table
    moved = frame.assign(a=(frame["a"] + offset) * 10**power)
    assert_allclose(pca.fit(moved).loadings, pca.fit(frame).loadings, atol=1e-6)


@given(tables())
def test_comparison_needs_no_rows(table):
    frame, rank = table
    both = pca.compare(frame)
    observed = np.corrcoef(both.covariance.scores().T, both.correlation.scores().T)[:rank, rank:]
    assert_allclose(both.score_correlations, observed, atol=1e-6)
    assert_allclose(pca.compare(pca.Matrix(frame.cov())).score_correlations, observed, atol=1e-6)
    assert (both.aligned().pairs["r"] >= 0).all()


@given(tables(), bases)
def test_new_rows_are_projected_on_the_eigenvectors(table, basis):
    frame, _ = table
    result, new = pca.fit(frame, basis), frame.to_numpy()[:2] * np.arange(1, frame.shape[1] + 1)
    analysed = (new - frame.mean().to_numpy()) / (frame.std().to_numpy() if basis == "correlation" else 1)
    assert_allclose(result.project(new), analysed @ result.eigenvectors.to_numpy(), atol=1e-5)
