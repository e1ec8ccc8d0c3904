"""The four textbook examples: what each asks, why its printed figures differ, and the steps that it alone has."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from pca_core import Analysis, Matrix, Settings, composite_ranking
from pca_core.errors import Message
from pca_core.feasibility import mending_cells
from pca_core.inputs import BASES, Basis, Floats
from pca_dashboard.blocks import Table, Text
from pca_dashboard.course.blocks import Formula, Part, Step, tex, tex_aligned, tex_matrix, tex_sum
from pca_dashboard.course.textbook import Textbook, printed
from pca_dashboard.course.working import MATRIX, SOLUTION, StepMaker, Working, covariances, means, worked
from pca_dashboard.examples import load_example
from pca_dashboard.wording import Translator


def factorizing(work: Working) -> Step:
    t, cells = work.t, work.result.covariance.to_numpy()
    (a, b, _), (_, d, _), (*_, alone) = cells
    centre, determinant = (a + d) / 2, a * d - b * b
    shifted = (
        " & ".join(rf"{tex(cell)} - \lambda" if i == j else tex(cell) for j, cell in enumerate(row))
        for i, row in enumerate(cells.round(9))
    )
    lines = [
        r"\lvert \Sigma - \lambda I \rvert &= \begin{vmatrix}" + r" \\ ".join(shifted) + r"\end{vmatrix}",
        rf"&= -(\lambda - {tex(alone)})(\lambda^2 - {tex(a + d)}\lambda + {tex(determinant)})",
    ]
    # The root is taken of a number four times smaller, to write √8 as 2√2.
    root = rf"2\sqrt{{{tex((centre**2 - determinant) / 4)}}}"
    parts: list[Part] = [
        Text(t("X3 is uncorrelated with the others, so expand the determinant along the third row. It factorizes.")),
        Formula(tex_aligned(lines)),
        Formula(
            rf"\lambda_1 = {tex(centre)} + {root}", rf"\lambda_2 = {tex(alone)}", rf"\lambda_3 = {tex(centre)} - {root}"
        ),
    ]
    return Step(t("The characteristic equation, by hand"), parts)


def _interpretation(work: Working, text: str) -> Step:
    t, loadings = work.t, work.cleaned(work.result.loadings).iloc[:, : work.analysis.k]
    return Step(t("Interpretation"), [Text(text), *work.by_variable("", t("Loadings"), loadings, ".3f")])


def meaning_of_three(work: Working) -> Step:
    t, result = work.t, work.result
    text = t(
        "PC1 contrasts X2 with X1 and holds {share:.1%} of the variance, so it may look sufficient. But it holds "
        "nothing of X3, which is uncorrelated with the others and forms PC2 by itself. Keep two.",
        share=result.proportion["PC1"],
    )
    return _interpretation(work, text)


def meaning_of_film(work: Working) -> Step:
    t = work.t
    text = t(
        "PC1 is the overall level of the six readings at high and medium density. PC2 sets red against blue, and PC3 "
        "sets high density against the rest. The low-density readings vary so little that they are mostly left out."
    )
    return _interpretation(work, text)


def film_standardized(work: Working) -> Step:
    t, k, analysis = work.t, work.analysis.k, work.analysis
    held = pd.DataFrame({t.basis(basis): analysis.but(basis=basis).result.communalities(k) for basis in BASES})
    other, pair = analysis.other.result, analysis.comparison.pairs.loc["PC2"]
    text = t(
        "The textbook leaves this to the reader. Three components of R hold {share:.1%}, much as before, but they are "
        "not the same three: the low-density communalities rise from about {before:.2f} to {after:.3f}. "
        "The covariance PC2 reappears as {partner} (|r| = {r:.3f}).",
        share=other.cumulative.iloc[k - 1],
        before=held.iloc[-3:, 0].mean(),
        after=held.iloc[-3:, 1].tolist(),
        partner=pair["partner"],
        r=abs(pair["r"]),
    )
    return Step(t("The same film, standardized"), [Text(text), *work.by_variable("", t("Communalities"), held)])


def film_loadings(work: Working) -> Step:
    t, other = work.t, work.analysis.other.result
    text = t("Under R, the low-density readings get a component of their own.")
    return Step(t("Loadings under R"), [Text(text), *work.by_variable("", t("Loadings"), other.loadings.iloc[:, :3])])


def divisor_n(work: Working) -> Step:
    t, result = work.t, work.analysis.but(ddof=0).result
    parts: list[Part] = [
        Text(t("Dividing by n instead gives the book's matrix and its eigenvalues:")),
        Formula(rf"\tfrac{{n-1}}{{n}}\,S = {tex_matrix(result.covariance, '.2f')}"),
        Formula(rf"\lambda = {tex_matrix(result.eigenvalues, '.2f')}"),
    ]
    return Step(t("Dividing by n"), parts)


def meaning_of_boys(work: Working) -> Step:
    t = work.t
    text = t(
        "All coefficients of PC1 have one sign: it is size. PC2 contrasts height with chest and weight: it is shape, "
        "with tall, thin boys at one end. Centimetres and kilograms are mixed here, so other units would give "
        "other components."
    )
    return _interpretation(work, text)


def _as_printed(work: Working) -> Floats:
    cells: Floats = work.result.correlation.to_numpy(copy=True)
    cells[0] = cells[:, 0] = printed("factories", "correlations")["X1"].values
    return cells


def printed_matrix(work: Working) -> Step:
    t = work.t
    text = t("This is the matrix as printed. Can you see a correlation that does not fit the others?")
    return Step(t("Find the misprint"), [Text(text), Formula(f"R = {tex_matrix(_as_printed(work), '.3f')}")])


def misprint(work: Working) -> Step:
    t, cells = work.t, _as_printed(work)
    (mend,) = mending_cells(Matrix(cells))
    names = [f"X{i + 1}" for i in range(len(cells))]
    without = [np.linalg.eigvalsh(np.delete(np.delete(cells, i, 0), i, 1))[0] for i in range(len(cells))]
    found = t(
        "Only leaving out {a} or {b} removes the negative eigenvalue, so the fault is in the cell that they share. "
        "It is printed as {value}, but must lie from {low} to {high}. We use {used:.3f}, which changes one digit; "
        "the true value is unknown.",
        **mend.printed,
        used=work.result.correlation.iat[names.index(mend.a), names.index(mend.b)],
    )
    parts: list[Part] = [
        Formula(rf"\lambda_{{\min}} = {tex(np.linalg.eigvalsh(cells)[0], '.3f')} < 0"),
        Text(t("An eigenvalue is a variance, so no data can have this matrix. Leave out each variable in turn:")),
        Table(t("Smallest eigenvalue without each variable"), pd.DataFrame({"λ": without}, names), ".4f"),
        Text(found, "advice"),
    ]
    return Step(t("The impossible cell"), parts)


def meaning_of_factories(work: Working) -> Step:
    t = work.t
    text = t(
        "PC1 rises with all five returns and falls with turnover days: it is overall performance. PC2 is high where "
        "the return on cost is high but turnover is slow, which is neither plainly good nor plainly bad."
    )
    return _interpretation(work, text)


def ranking_formula(work: Working) -> Step:
    t = work.t
    parts: list[Part] = [
        Text(t("The composite score weights each kept component by its share of the variance.")),
        Formula(f"Z = {tex_sum(composite_ranking(work.analysis).shares, 'Y')}"),
        Text(t("The book has the same formula, with its own shares:")),
        Formula(f"Z = {tex_sum(printed('factories', 'shares')['f'].values, 'Y')}"),
    ]
    return Step(t("The ranking formula"), parts)


def ranking_weights(work: Working) -> Step:
    t, plain = work.t, composite_ranking(work.analysis)
    directed = composite_ranking(work.analysis, smaller_is_better=[work.result.variables[-1]])
    measured = directed.weights * np.where(work.result.variables.isin(directed.smaller_is_better), -1, 1)
    weights = pd.DataFrame({t("The book's signs"): plain.weights, t("X6 negated first"): measured})
    caveat = t(
        "Fewer turnover days are better. Our ranking negates such an indicator first, and then points each "
        "component towards “better”. That reverses PC2, though its loadings sum to almost zero. "
        "Both columns are reasonable, so do not trust small gaps between ranks. "
        "This example has no raw data, so we cannot rank the factories."
    )
    parts: list[Part] = [
        Text(t("Substituting the components gives the weight of each standardized indicator.")),
        *work.by_variable("", t("Weights in the composite score"), weights),
        Text(caveat, "advice"),
    ]
    return Step(t("The weight of each indicator"), parts)


@dataclass(frozen=True)
class Problem:
    task: Message
    basis: Basis
    k: int
    steps: tuple[StepMaker, ...]
    cause: Message
    covariance_symbol: str = "S"


PROBLEMS = {
    "three_variables": Problem(
        Message("Find the components of a known 3 × 3 covariance matrix. Is one component enough?"),
        "covariance",
        2,
        (covariances, factorizing, *SOLUTION, meaning_of_three),
        Message("The book works from eigenvalues and coefficients that it has already rounded."),
        r"\Sigma",
    ),
    "film": Problem(
        Message("Colour film is checked by nine readings. Can three numbers do the same job?"),
        "covariance",
        3,
        (*MATRIX, *SOLUTION, meaning_of_film, film_standardized, film_loadings),
        Message("The eigenvalues agree, so the book had the same matrix: this is rounding in its later steps."),
    ),
    "schoolboys": Problem(
        Message("Ten schoolboys were measured in three ways. What do the components say about their bodies?"),
        "covariance",
        2,
        (*MATRIX, divisor_n, *SOLUTION, meaning_of_boys),
        Message(
            "The book says that it divides by n − 1, as we do, but its figures divide by n. "
            "That scales S and the eigenvalues alike, and leaves eigenvectors and shares as they are."
        ),
    ),
    "factories": Problem(
        Message("Fifteen factories are to be ranked on six indicators, but the printed matrix has a mistake."),
        "correlation",
        2,
        (means, printed_matrix, misprint, *SOLUTION, meaning_of_factories, ranking_formula, ranking_weights),
        Message(
            "We start from the corrected matrix, not the one that the author used. No value of the corrected cell "
            "gives the book's figures exactly, so another cell may be slightly off too."
        ),
    ),
}


@cache
def solution(name: str, t: Translator) -> list[Step]:
    problem = PROBLEMS[name]
    analysis = Analysis(load_example(name, t.language), Settings(problem.basis, problem.k))
    work = Working(analysis, t, Textbook(name, t.say(problem.cause)), problem.covariance_symbol)
    about = t("“The book” stands for the figures as Chinese textbooks commonly print them. Yours may differ.")
    return worked(work, [Text(t.say(problem.task), "finding"), Text(about)], problem.steps)
