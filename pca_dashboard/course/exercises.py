"""Exercises drawn from a teacher's number. Each matrix is built backwards from a solution that can be found by hand.

The answers come from `pca_core`, and the solutions from the construction. All text is plain, for screen and paper.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from random import Random

import numpy as np
import pandas as pd

from pca_core import Matrix, PCAResult, fit
from pca_dashboard.course.answers import Question
from pca_dashboard.wording import Translator

LAST_SET = 999_999
SUBSCRIPTS = "₁₂₃"


@dataclass(frozen=True, eq=False)
class Exercise:
    """`given` is the matrix called `symbol` or, with no symbol, a labelled table."""

    title: str
    statement: str
    symbol: str
    given: pd.DataFrame
    questions: Sequence[Question]


def _n(value: float) -> str:
    return format(round(value, 3), "zg").replace("-", "−")


def _list(values: Sequence[float] | pd.Series) -> str:
    return ", ".join(map(_n, values))


def _eigenvalues(result: PCAResult, t: Translator, hint: str, *working: str) -> Question:
    lines = (*working, f"λ = {_list(result.eigenvalues)}")
    return Question(t("Find the eigenvalues."), tuple(result.eigenvalues), hint, lines)


def _first_vector(result: PCAResult, t: Translator, *working: str) -> Question:
    """The working ends with the vector as found by hand, whose sign may differ from ours."""
    hint = t("Subtract λ₁ from the diagonal. Find a vector that this matrix sends to zero, and scale it to length 1.")
    lines = (*working, t("The opposite sign is just as right."))
    return Question(t("Find the unit eigenvector of PC1."), tuple(result.eigenvectors["PC1"]), hint, lines, "direction")


def _first_share(result: PCAResult, t: Translator) -> Question:
    values, share = result.eigenvalues, result.proportion["PC1"]
    hint = t("Divide the largest eigenvalue by the sum of the diagonal.")
    line = f"λ₁ / Σλ = {_n(values['PC1'])} / {_n(values.sum())} = {share:.1%}"
    return Question(t("What share of the variance does PC1 hold?"), (share,), hint, (line,), "share")


def _held(result: PCAResult, index: int, t: Translator) -> Question:
    value, u, held = result.eigenvalues["PC1"], result.eigenvectors.iat[index, 0], result.communalities(1).iloc[index]
    hint = t("The communality is the squared loading: λ₁u² over the variable's variance, which is 1 in R.")
    line = f"λ₁u² / s² = {_n(value)} × {_n(u**2)} / {_n(result.spreads[index] ** 2)} ≈ {_n(held)}"
    prompt = t("With PC1 alone, what is the communality of {name}?", name=f"X{SUBSCRIPTS[index]}")
    return Question(prompt, (held,), hint, (line,), "share")


def _choice(draw: Random, prompt: str, options: Sequence[str], hint: str, *solution: str) -> Question:
    """The first option is the right one, until they are shuffled."""
    order = draw.sample(range(len(options)), len(options))
    return Question(prompt, (order.index(0),), hint, solution, options=tuple(options[place] for place in order))


def two_covariances(draw: Random, t: Translator) -> Exercise:
    a, b = draw.choice([(1, 2), (2, 1), (1, 3), (3, 1), (2, 3), (3, 2)])
    b, low, stretch = b * draw.choice([1, -1]), draw.randint(1, 6), draw.randint(1, 2)
    cells, high = low * np.eye(2) + stretch * np.outer([a, b], [a, b]), low + stretch * (a * a + b * b)
    result = fit(Matrix(cells), "covariance")
    equation = f"|S − λI| = λ² − {high + low}λ + {high * low} = (λ − {high})(λ − {low}) = 0"
    row = f"({_n(cells[0, 0])} − {high})x₁ + ({_n(cells[0, 1])})x₂ = 0"
    questions = [
        _eigenvalues(result, t, t("Solve λ² − (trace)λ + determinant = 0."), equation),
        _first_vector(result, t, row, f"u₁ = ({_list([a, b])}) / √{a * a + b * b}"),
        _first_share(result, t),
    ]
    return Exercise(t("Two variables"), t("Analyse this covariance matrix."), "S", pd.DataFrame(cells), questions)


def two_correlations(draw: Random, t: Translator) -> Exercise:
    s1, s2 = draw.choice([(2, 5), (5, 2), (1, 10), (10, 2), (4, 5), (10, 3), (5, 6)])
    r = draw.randint(2, 9) * draw.choice([1, -1]) / 10
    cells = np.array([[s1 * s1, r * s1 * s2], [r * s1 * s2, s2 * s2]]).round(1)
    result, size = fit(Matrix(cells)), _n(abs(r))
    hint = t("Divide the covariance by both standard deviations.")
    line = f"r = {_n(cells[0, 1])} / ({s1} × {s2}) = {_n(r)}"
    questions = [
        Question(t("Find the correlation."), (result.correlation.iat[0, 1],), hint, (line,)),
        _eigenvalues(
            result, t, t("R has 1 on its diagonal, so solve (1 − λ)² = r²."), f"(1 − λ)² = {size}², λ = 1 ± {size}"
        ),
        _first_vector(result, t, f"−{size}x₁ + ({_n(r)})x₂ = 0", f"u₁ = ({_list([1, np.sign(r)])}) / √2"),
    ]
    statement = t("Standardize this covariance matrix, and analyse the correlation matrix R.")
    return Exercise(t("Standardizing"), statement, "S", pd.DataFrame(cells), questions)


def three_covariances(draw: Random, t: Translator) -> Exercise:
    """A pair of variables with eigenvalues centre ± √square, and a third that is uncorrelated with both."""
    half, shared = draw.choice([(1, 1), (2, 1), (1, 2), (2, 2), (3, 1), (3, 2)])
    centre, square, shared = draw.randint(4, 7), half**2 + shared**2, shared * draw.choice([1, -1])
    alone, own = draw.randrange(3), draw.randint(1, centre)
    pair, cells, vector = [i for i in range(3) if i != alone], np.diag([float(own)] * 3), ["0"] * 3
    cells[np.ix_(pair, pair)] = [[centre + half, shared], [shared, centre - half]]
    vector[pair[0]], vector[pair[1]] = _n(shared), f"√{square} − {half}"
    result = fit(Matrix(cells), "covariance")
    u = result.eigenvectors["PC1"] * np.sign(result.eigenvectors.iat[pair[1], 0])
    hint = t("One variable is uncorrelated with the others, so its variance is an eigenvalue. A 2 × 2 problem remains.")
    equation = f"|S − λI| = ({own} − λ)(λ² − {2 * centre}λ + {centre**2 - square}) = 0"
    row = f"({half} − √{square})x{SUBSCRIPTS[pair[0]]} + ({_n(shared)})x{SUBSCRIPTS[pair[1]]} = 0"
    questions = [
        _eigenvalues(result, t, hint, equation, f"λ = {own}, {centre} ± √{square}"),
        _first_vector(result, t, row, f"u₁ ∝ ({', '.join(vector)})", f"u₁ = ({_list(u)})"),
        _held(result, draw.choice(pair), t),
    ]
    return Exercise(t("Three variables"), t("Analyse this covariance matrix."), "S", pd.DataFrame(cells), questions)


def three_correlations(draw: Random, t: Translator) -> Exercise:
    if draw.random() < 0.5:
        r = draw.randint(2, 9) / 10
        cells, vector = np.where(np.eye(3), 1, r), "(1, 1, 1) / √3"
        hint = t(
            "All rows have the same sum, which is one eigenvalue. The other two are equal, and all three sum to 3."
        )
        equation = f"|R − λI| = (1 + 2 × {r} − λ)(1 − {r} − λ)² = 0"
        row = "x₂ + x₃ = 2x₁, x₁ + x₃ = 2x₂"
    else:
        r = draw.randint(2, 6) / 10
        cells, vector = np.eye(3) + r * (np.eye(3, k=1) + np.eye(3, k=-1)), "(1, √2, 1) / 2"
        hint = t("Expand the determinant along its first row, and take out the factor 1 − λ.")
        equation = f"|R − λI| = (1 − λ)((1 − λ)² − 2 × {r}²) = 0, λ = 1, 1 ± {r}√2"
        row = "x₂ = √2 x₁ = √2 x₃"
    result = fit(Matrix(cells))
    questions = [
        _eigenvalues(result, t, hint, equation),
        _first_vector(result, t, row, f"u₁ = {vector}"),
        _held(result, 0, t),
    ]
    return Exercise(t("Three correlations"), t("Analyse this correlation matrix."), "R", pd.DataFrame(cells), questions)


def how_many(draw: Random, t: Translator) -> Exercise:
    while True:  # until no rule is on a knife's edge
        tenths = np.sort(np.diff([0, *sorted(draw.sample(range(1, 50), 4)), 50]))[::-1]
        if 10 not in tenths and len(set(tenths)) == 5:
            break
    values = tenths / 10
    result = fit(Matrix(np.diag(values)), "covariance")
    k, above = result.components_for(0.85), int((values > 1).sum())
    questions = [
        Question(
            t("Find the missing eigenvalue."),
            (values[-1],),
            t("Each standardized variable has variance 1, and the total variance is kept."),
            (f"λ₅ = 5 − {_n(values[:4].sum())} = {_n(values[-1])}",),
        ),
        Question(
            t("How many components does the 85% rule keep?"),
            (k,),
            t("Add up the eigenvalues until they reach 85% of the total."),
            (", ".join(f"{share:.0%}" for share in result.cumulative), f"k = {k}"),
        ),
        Question(
            t("How many hold more variance than one standardized variable does?"),
            (above,),
            t("Count the eigenvalues above 1."),
            (f"{_list(values[:above])} > 1", f"k = {above}"),
        ),
    ]
    given = pd.DataFrame([[*map(_n, values[:4]), "?"]], ["λ"], result.components)
    return Exercise(
        t("How many to keep"),
        t("These are the eigenvalues of a correlation matrix of five variables."),
        "",
        given,
        questions,
    )


def reading_loadings(draw: Random, t: Translator) -> Exercise:
    subjects = [t("Maths"), t("Physics"), t("History"), t("Literature")]
    sciences, arts, across = draw.randint(70, 85) / 100, draw.randint(55, 68) / 100, draw.randint(20, 40) / 100
    cells = np.full((4, 4), across) + np.diag([1 - across] * 4)
    cells[0, 1], cells[1, 0], cells[2, 3], cells[3, 2] = sciences, sciences, arts, arts
    cells[0, 3] = cells[3, 0] = across - draw.randint(5, 12) / 100
    loadings = fit(Matrix(cells)).flipped(draw.choice([[], ["PC2"]])).loadings.iloc[:, :2].round(2).set_axis(subjects)
    row = loadings.iloc[draw.randrange(4)]
    leanings = [t("Stronger in sciences than in arts"), t("Stronger in arts than in sciences")]
    high, low = leanings if loadings.iat[0, 1] > 0 else leanings[::-1]
    questions = [
        _sum_of_squares(
            t("Find the communality of {name}.", name=row.name), row, t("Square the loadings in its row, and add.")
        ),
        _sum_of_squares(
            t("Find the eigenvalue of PC1."), loadings["PC1"], t("Square the loadings in its column, and add.")
        ),
        _choice(
            draw,
            t("A student has a PC1 score near 0 and a high PC2 score. What is the student like?"),
            [high, low, t("Strong in every subject"), t("Weak in every subject")],
            t("A high score goes with high marks where the loading is positive, and low marks where it is negative."),
            t(
                "PC1 is the overall level, so the student is average. PC2 is positive for {names}.",
                names=loadings.index[loadings["PC2"] > 0].tolist(),
            ),
        ),
    ]
    statement = t("These are the loadings of four exam marks, from their correlation matrix.")
    return Exercise(
        t("Reading loadings"), statement, "", loadings.map(lambda value: f"{value:.2f}".replace("-", "−")), questions
    )


def _sum_of_squares(prompt: str, loadings: pd.Series, hint: str) -> Question:
    total = (loadings**2).sum()
    line = f"{' + '.join(f'{abs(value):.2f}²' for value in loadings)} = {_n(total)}"
    return Question(prompt, (total,), hint, (line,), "share" if total <= 1 else "numbers")


def choosing_a_matrix(draw: Random, t: Translator) -> Exercise:
    names = [t("Height (m)"), t("Weight (kg)"), t("Age (years)")]
    deviations = np.array([draw.randint(6, 9) / 100, draw.randint(9, 14), draw.randint(2, 5)])
    variances = deviations**2
    questions = [
        Question(
            t("What share of the total variance belongs to weight?"),
            (variances[1] / variances.sum(),),
            t("Square the standard deviations first."),
            (f"{variances[1]:g} / ({' + '.join(f'{v:g}' for v in variances)}) = {variances[1] / variances.sum():.1%}",),
            "share",
        ),
        _choice(
            draw,
            t("Height is rewritten in millimetres. What happens to PC1?"),
            [
                t("Under covariance it becomes almost height alone; under correlation it stays"),
                t("Under correlation it becomes almost height alone; under covariance it stays"),
                t("It stays under both"),
            ],
            t("Work out the new variance of height. Does a correlation have a unit?"),
            t(
                "The variance of height becomes {variance:,.0f}, far above the others. Correlations do not change.",
                variance=variances[0] * 1e6,
            ),
        ),
    ]
    given = pd.DataFrame({t("Standard deviation"): map(_n, deviations)}, names)
    return Exercise(t("Choosing a matrix"), t("A survey measures three variables."), "", given, questions)


MAKERS: tuple[Callable[[Random, Translator], Exercise], ...] = (
    two_covariances,
    two_correlations,
    three_covariances,
    three_correlations,
    how_many,
    reading_loadings,
    choosing_a_matrix,
)


@lru_cache(maxsize=64)
def exercise_set(number: int, t: Translator) -> list[Exercise]:
    """The number alone decides every draw, so both languages get the same exercises."""
    return [make(Random(number * 100 + place), t) for place, make in enumerate(MAKERS)]


def set_number(text: object) -> int:
    """From a link, which may hold anything."""
    digits = str(text)
    return int(digits) if digits.isdecimal() and len(digits) < 10 and 1 <= int(digits) <= LAST_SET else 1
