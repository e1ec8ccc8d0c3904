"""Exercises on a small matrix, built backwards from a solution that can be found by hand.

The answers come from `pca_core` and the working from the construction, so each checks the other.
"""

from math import gcd

import numpy as np
import pandas as pd

from pca_core import PCAResult
from pca_dashboard.course.answers import Question, written
from pca_dashboard.course.exercises.variants import SIGNS, SUBSCRIPTS, Draw, Exercise, factor, solved
from pca_dashboard.wording import Translator

DIRECTIONS = [(a, b) for b in range(1, 6) for a in (2, 1, 3, 4, 5) if a != b and gcd(a, b) == 1]


def eigenvalue_question(result: PCAResult, t: Translator, hint: str, *working: str) -> Question:
    lines = (*working, f"λ = {written(*result.eigenvalues)}")
    return Question(t("Find the eigenvalues."), tuple(result.eigenvalues), hint, lines, "roots")


def quadratic_question(result: PCAResult, t: Translator, high: float, low: float) -> Question:
    expanded = f"λ² − {written(high + low)}λ + {written(high * low)}"
    equation = f"|S − λI| = {expanded} = (λ − {written(high)})(λ − {written(low)}) = 0"
    return eigenvalue_question(result, t, t("Solve λ² − (trace)λ + determinant = 0."), equation)


def _vector_question(result: PCAResult, t: Translator, symbol: str, *working: str) -> Question:
    """The working ends with the vector as found by hand, whose sign may differ from ours."""
    hint = t("Solve ({symbol} − λ₁I)u = 0, and scale the solution to length 1.", symbol=symbol)
    prompt = t("Find the unit eigenvector of PC1. Either sign is right.")
    return Question(prompt, tuple(result.eigenvectors["PC1"]), hint, working, "direction")


def _communality_question(result: PCAResult, t: Translator, index: int, variance: float) -> Question:
    value, u = result.eigenvalues["PC1"], result.eigenvectors.iat[index, 0]
    held = result.communalities(1).iloc[index]
    prompt = t("With PC1 alone, what is the communality of {name}?", name=f"X{SUBSCRIPTS[index]}")
    hint = t("The communality is the squared loading: λ₁u² divided by the variable's variance, which is 1 in R.")
    line = f"λ₁u² / s² = {written(value)} × {written(abs(u))}² / {written(variance)} ≈ {written(held)}"
    return Question(prompt, (held,), hint, (line,), "share")


def two_covariances(draw: Draw, t: Translator) -> Exercise:
    a, b = draw.choice(DIRECTIONS)
    b *= draw.choice(SIGNS)
    low, stretch = draw.between(4, 30), draw.between(1, 3)
    high = low + stretch * (a * a + b * b)
    cells = low * np.eye(2) + stretch * np.outer([a, b], [a, b])
    result = solved(cells, "covariance")
    share = result.proportion["PC1"]
    row = f"({written(cells[0, 0])} − {high})x₁ + {factor(cells[0, 1])}x₂ = 0"
    questions = [
        quadratic_question(result, t, high, low),
        _vector_question(result, t, "S", row, f"u₁ = ({written(a, b)}) / √{a * a + b * b}"),
        Question(
            t("What share of the variance does PC1 hold?"),
            (share,),
            t("Divide the largest eigenvalue by the sum of the diagonal."),
            (f"λ₁ / Σλ = {high} / {high + low} = {share:.1%}",),
            "share",
        ),
    ]
    statement = t("Analyse this covariance matrix.")
    return Exercise(draw.name, t("Two variables"), statement, "S", pd.DataFrame(cells), questions)


def two_correlations(draw: Draw, t: Translator) -> Exercise:
    sign, size = draw.choice(SIGNS), draw.between(4, 19) / 20
    s1, s2 = draw.between(2, 10), draw.between(5, 12)
    x1, x2 = draw.between(1, 9), draw.between(2, 9) * draw.choice(SIGNS)
    r = sign * size
    cells = np.array([[s1 * s1, r * s1 * s2], [r * s1 * s2, s2 * s2]]).round(2)
    result = solved(cells)
    u = result.eigenvectors["PC1"].to_numpy()
    score = np.sign(u[0]) * u @ [x1 / s1, x2 / s2]
    questions = [
        Question(
            t("Find the correlation."),
            (result.correlation.iat[0, 1],),
            t("Divide the covariance by both standard deviations."),
            (f"r = {written(cells[0, 1])} / ({s1} × {s2}) = {written(r)}",),
        ),
        eigenvalue_question(
            result, t, t("R has 1 on its diagonal, so solve (1 − λ)² = r²."), f"(1 − λ)² = {size}²", f"λ = 1 ± {size}"
        ),
        Question(
            t(
                "Both means are 0. Find the PC1 score of the point ({point}). Give X₁ a positive coefficient.",
                point=written(x1, x2),
            ),
            (score,),
            t("Solve (R − λ₁I)u = 0 for a unit vector. Standardize the point, then take the dot product with u."),
            (
                f"u₁ = ({written(1, sign)}) / √2",
                f"y₁ = ({x1}/{s1} {'+' if sign > 0 else '−'} {factor(x2)}/{s2}) / √2 ≈ {written(score)}",
            ),
            tolerance=0.02,
        ),
    ]
    statement = t("Find the correlation matrix R from this covariance matrix, and analyse R.")
    return Exercise(draw.name, t("Standardizing"), statement, "S", pd.DataFrame(cells), questions)


def three_covariances(draw: Draw, t: Translator) -> Exercise:
    """A pair of variables with eigenvalues centre ± √square, and a third that is uncorrelated with both."""
    half, shared = draw.choice([(a, b) for a in range(1, 5) for b in (2, 1, 3, 4) if a * a + b * b < 32])
    shared *= draw.choice(SIGNS)
    centre, alone = draw.between(6, 15), draw.between(0, 2)
    own = centre - draw.between(0, 5)
    square = half**2 + shared**2
    first, second = pair = [index for index in range(3) if index != alone]
    asked = draw.choice(pair)
    cells = np.diag([float(own)] * 3)
    cells[np.ix_(pair, pair)] = [[centre + half, shared], [shared, centre - half]]
    result = solved(cells, "covariance")
    u = result.eigenvectors["PC1"] * np.sign(result.eigenvectors.iat[second, 0])
    entries = {first: written(shared), second: f"√{square} − {half}", alone: "0"}
    vector = ", ".join(entries[index] for index in range(3))
    hint = t("One variable is uncorrelated with the others, so its variance is an eigenvalue. A 2 × 2 problem remains.")
    equation = f"|S − λI| = ({own} − λ)(λ² − {2 * centre}λ + {centre**2 - square}) = 0"
    row = f"({half} − √{square})x{SUBSCRIPTS[first]} + {factor(shared)}x{SUBSCRIPTS[second]} = 0"
    questions = [
        eigenvalue_question(result, t, hint, equation, f"λ = {own}, {centre} ± √{square}"),
        _vector_question(result, t, "S", row, f"u₁ ∝ ({vector})", f"u₁ = ({written(*u)})"),
        _communality_question(result, t, asked, cells[asked, asked]),
    ]
    statement = t("Analyse this covariance matrix.")
    return Exercise(draw.name, t("Three variables"), statement, "S", pd.DataFrame(cells), questions)


def three_correlations(draw: Draw, t: Translator) -> Exercise:
    """One variable is correlated with the two others, which are not correlated with each other."""
    hub = draw.between(0, 2)
    a, b = (size / 100 * draw.choice(SIGNS[::-1]) for size in draw.several(2, range(20, 70)))
    first, second = others = [index for index in range(3) if index != hub]
    cells = np.eye(3)
    cells[hub, others] = cells[others, hub] = a, b
    result = solved(cells)
    u = result.eigenvectors["PC1"] * np.sign(result.eigenvectors.iat[hub, 0])
    root = f"√{a * a + b * b:.4g}"
    entries = {hub: root, first: written(a), second: written(b)}
    vector = ", ".join(entries[index] for index in range(3))
    hint = t("Expand the determinant along a row that holds a 0, and take out the factor 1 − λ.")
    equation = f"|R − λI| = (1 − λ)((1 − λ)² − {abs(a)}² − {abs(b)}²) = 0"
    rows = ", ".join(f"{entries[index]}x{SUBSCRIPTS[hub]} = ({root})x{SUBSCRIPTS[index]}" for index in others)
    questions = [
        eigenvalue_question(result, t, hint, equation, f"λ = 1, 1 ± {root}"),
        _vector_question(result, t, "R", rows, f"u₁ ∝ ({vector})", f"u₁ = ({written(*u)})"),
        _communality_question(result, t, draw.choice(others), 1),
    ]
    statement = t("Analyse this correlation matrix.")
    return Exercise(draw.name, t("Three correlations"), statement, "R", pd.DataFrame(cells), questions)
