"""The linear algebra behind both analyses, accurate whatever the units."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from pca_core.inputs import Floats
from pca_core.moments import EPSILON, Moments

TIE = 1e-9
TRUSTED_SPAN = 1e-3


class Solution(NamedTuple):
    """r components of p variables. `mixing` (r x r) correlates the components of R, in rows, with these."""

    eigenvalues: Floats
    eigenvectors: Floats
    loadings: Floats
    mixing: Floats


def falling_eigh(symmetric: Floats) -> tuple[Floats, Floats]:
    values, vectors = np.linalg.eigh(symmetric)
    return values[::-1], np.ascontiguousarray(vectors[:, ::-1])


def solve_correlation(correlation: Floats) -> Solution:
    """The rank is decided here, on R, where units play no part."""
    values, vectors = _above_rounding(correlation)
    return Solution(values, vectors, vectors * np.sqrt(values), np.eye(len(values)))


def solve_rows(moments: Moments) -> Solution:
    """The same for a table. A wide one is solved from its n x n Gram matrix, which has R's non-zero eigenvalues."""
    if moments.centred is None:
        return solve_correlation(moments.correlation())
    unit_columns = np.divide(moments.centred, np.sqrt(moments.squares), order="C")
    values, rows = _above_rounding(unit_columns @ unit_columns.T)
    loadings = (rows.T @ unit_columns).T
    vectors = np.divide(loadings, np.sqrt(values), out=unit_columns[: len(values)].T)  # each is as large as the table
    return Solution(values, vectors, loadings, np.eye(len(values)))


def solve_covariance(correlation: Solution, deviations: Floats) -> Solution:
    """With L the loadings of R, S = (DL)(DL)ᵀ: the SVD of DL solves S without squaring the spread of the units."""
    scaled = correlation.loadings.T * deviations
    vectors, singular, mixing = _graded_svd(scaled)
    loadings = np.multiply(vectors, singular[:, None], out=scaled)
    loadings /= deviations  # only numbers of the same variable were ever added up, so none has lost its digits
    return Solution(singular**2, vectors.T, loadings.T, mixing.T)


def _above_rounding(symmetric: Floats) -> tuple[Floats, Floats]:
    values, vectors = falling_eigh(symmetric)
    rank = int((values > values.max(initial=0) * EPSILON * max(len(values), 64)).sum())
    return values[:rank], vectors[:, :rank]


def _graded_svd(rows: Floats) -> tuple[Floats, Floats, Floats]:
    """Unit rows U, lengths Σ and an orthogonal W with W · rows = ΣU, each length to its own relative accuracy.

    An eigensolver is accurate only relative to its largest eigenvalue. So each round keeps the components within
    TRUSTED_SPAN of the largest, removes them from the rest, and solves the rest again at its own scale. That matches
    LAPACK's careful drivers (gesvd, gejsv) at the speed of its careless one (gesdd).
    """
    values, turn = falling_eigh(rows @ rows.T)
    vectors, lengths, mixing = turn.T @ rows, np.empty(len(rows)), turn.T
    done = 0
    while len(values):
        new = slice(done, done + int(np.count_nonzero(values >= values[0] * TRUSTED_SPAN)))
        lengths[new] = np.sqrt(np.einsum("ij,ij->i", vectors[new], vectors[new]))
        vectors[new] /= lengths[new, None]
        done = new.stop
        if done == len(vectors):
            break
        kept, rest = vectors[:done], vectors[done:]
        overlaps = rest @ kept.T
        rest -= overlaps @ kept
        if (np.abs(overlaps).max(axis=1) > TIE * np.abs(rest).max(axis=1)).any():
            rest -= (rest @ kept.T) @ kept  # the rounding of a large overlap can dwarf what is left
        values, turn = falling_eigh(rest @ rest.T)
        vectors[done:], mixing[done:] = turn.T @ rest, turn.T @ mixing[done:]
    return vectors, lengths, mixing


def tied_runs(eigenvalues: Floats) -> list[slice]:
    """Each run of two or more eigenvalues that are equal within rounding."""
    apart = eigenvalues[:-1] - eigenvalues[1:] > TIE * eigenvalues[:-1]
    edges = [] if apart.all() else [0, *np.flatnonzero(apart) + 1, len(eigenvalues)]
    return [slice(start, stop) for start, stop in pairwise(edges) if stop - start > 1]


def oriented(solution: Solution, names: pd.Index) -> Solution:
    """Settle what the mathematics leaves open, in a way that the order of rows and columns cannot change.

    Tied components are turned towards the variables in the order of their names. Then each component's loadings sum
    to a positive number; if the sum is zero the largest loading is positive, and among equals the first name decides.
    """
    values, *matrices = solution
    vectors, loadings, _ = matrices
    for run in tied_runs(values):
        places = np.argsort(names.argsort())
        _, turn = np.linalg.eigh((vectors[:, run].T * np.sqrt(places + 1)) @ vectors[:, run])
        for matrix in matrices:
            matrix[:, run] = matrix[:, run] @ turn
    deciders = loadings.sum(axis=0)
    for balanced in np.flatnonzero(np.abs(deciders) < TIE):
        sizes = np.abs(loadings[:, balanced])
        largest = np.flatnonzero(sizes >= sizes.max() - TIE)
        deciders[balanced] = loadings[largest[names[largest].argmin()], balanced]
    signs = np.sign(deciders)
    for matrix in matrices:
        matrix *= signs
    loadings.clip(-1, 1, out=loadings)
    return Solution(np.minimum.accumulate(values), *matrices)
