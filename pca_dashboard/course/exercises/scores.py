"""Exercises that end in scores: from raw data, from standardized data, and a composite from SPSS's output."""

from itertools import permutations

import numpy as np
import pandas as pd

from pca_core import fit
from pca_dashboard.course.answers import Question, written
from pca_dashboard.course.exercises.interpretation import squares, two_pairs
from pca_dashboard.course.exercises.matrices import DIRECTIONS, quadratic_question
from pca_dashboard.course.exercises.variants import SIGNS, Draw, Exercise, decimals, products, solved
from pca_dashboard.wording import Translator

# The places of five points along PC1 and along PC2. Both lists sum to 0, and so do their products.
LAYOUTS = [
    ((-2, -1, 0, 1, 2), (1, -1, 0, -1, 1)),
    ((-3, -1, 0, 1, 3), (1, -1, 0, -1, 1)),
    ((-2, -2, 1, 1, 2), (1, -1, 1, -1, 0)),
    ((-3, -1, 0, 2, 2), (0, 0, 0, 1, -1)),
    ((-3, -3, 1, 1, 4), (1, -1, 1, -1, 0)),
]
ORDERS = list(permutations(range(5)))
# A score adds up several rounded products, so it is marked less strictly than other numbers.
SCORE_TOLERANCE = 0.03


def raw_data(draw: Draw, t: Translator) -> Exercise:
    a, b = draw.choice([pair for pair in DIRECTIONS if sum(pair) <= 5])
    b *= draw.choice(SIGNS)
    layout = np.array(draw.choice(LAYOUTS)).T
    means = np.array([draw.between(20, 60), draw.between(30, 70)])
    centred = layout[list(draw.choice(ORDERS))] @ [[a, b], [-b, a]]
    table = pd.DataFrame(means + centred, list("ABCDE"), ["X₁", "X₂"])
    result = fit(table, "covariance")
    square = a * a + b * b
    high, low = square * (layout**2).sum(axis=0) / 4
    scores = result.scores(1)["PC1"].to_numpy() * np.sign(result.eigenvectors.iat[0, 0])
    row = draw.choice(np.flatnonzero(centred @ [a, b]).tolist())
    sums = centred.T @ centred
    questions = [
        Question(
            t("Find the two means."),
            tuple(result.means),
            t("Add up each variable, and divide by 5."),
            (f"x̄ = ({written(*table.sum())}) / 5 = ({written(*means)})",),
        ),
        Question(
            t("Find s₁₁, s₁₂ and s₂₂ of the covariance matrix S."),
            tuple(result.covariance.to_numpy()[np.triu_indices(2)]),
            t("Subtract the means. Add up the squares and the products, and divide by n − 1 = 4."),
            (
                f"X₁ − x̄₁: {written(*centred[:, 0])}",
                f"X₂ − x̄₂: {written(*centred[:, 1])}",
                f"({written(*sums[np.triu_indices(2)])}) / 4 = ({written(*sums[np.triu_indices(2)] / 4)})",
            ),
        ),
        quadratic_question(result, t, high, low),
        Question(
            t("Find the PC1 score of {name}. Give X₁ a positive coefficient.", name=table.index[row]),
            (scores[row],),
            t("Solve (S − λ₁I)u = 0 for a unit vector. Subtract the means, then take the dot product with u."),
            (
                f"u₁ = ({written(a, b)}) / √{square}",
                f"y₁ = ({products([a, b], centred[row])}) / √{square} ≈ {written(scores[row])}",
            ),
            tolerance=SCORE_TOLERANCE,
        ),
    ]
    statement = t("Five observations of two variables in one unit. Analyse their covariance matrix.")
    return Exercise(draw.name, t("From raw data"), statement, "", table.T.map(written), questions)


def standardized_scores(draw: Draw, t: Translator) -> Exercise:
    z = np.array(draw.several(3, range(10, -11, -1))) / 5
    means = np.array(draw.several(3, range(60, 76)))
    deviations = np.array(draw.several(3, [5, 10]))
    cells = np.zeros((3, 3))
    cells[np.triu_indices(3, 1)] = np.array(draw.several(3, range(30, 71))) / 100
    result = solved(np.eye(3) + cells + cells.T)
    u, value = result.eigenvectors["PC1"].round(3).tolist(), round(result.eigenvalues["PC1"], 2)
    marks, score = means + z * deviations, z @ u
    working = (f"({written(x)} − {mean}) / {s}" for x, mean, s in zip(marks, means, deviations, strict=True))
    questions = [
        Question(
            t("Standardize the student's three marks."),
            tuple(z),
            t("Subtract the mean, and divide by the standard deviation."),
            (", ".join(working), f"x* = ({written(*z)})"),
        ),
        Question(
            t("Find the student's PC1 score."),
            (score,),
            t("Multiply each standardized mark by its coefficient, and add."),
            (f"y₁ = {products(u, z)} ≈ {written(score)}",),
        ),
        Question(
            t("SPSS saves scores of variance 1. What does it save for this student?"),
            (score / np.sqrt(value),),
            t("The variance of PC1 is λ₁, so its standard deviation is √λ₁."),
            (f"y₁ / √λ₁ = {written(score)} / √{value} ≈ {written(score / np.sqrt(value))}",),
        ),
    ]
    columns = {t("Mean"): means, t("Standard deviation"): deviations, "u₁": u, t("The student"): marks}
    given = pd.DataFrame(columns, [t("Maths"), t("Physics"), t("Chemistry")]).map(written)
    statement = t("The correlation matrix of three exam marks has λ₁ = {value}, with eigenvector u₁.", value=value)
    return Exercise(draw.name, t("Scores"), statement, "", given, questions)


def composite(draw: Draw, t: Translator) -> Exercise:
    measured = np.array(draw.several(4, [*range(20, 1, -1), *range(-20, -1)])) / 10
    directed = measured * [1, 1, 1, -1]
    loadings = two_pairs(draw).round(3)
    loadings *= np.sign(loadings.sum()).replace(0, 1)
    values = (loadings**2).sum().to_numpy()
    scores = directed @ loadings.to_numpy() / np.sqrt(values)
    total = values / 4 @ scores
    score_lines = (
        f"y{index} = ({products(loadings[name], directed)}) / √{written(value)}"
        for index, name, value in zip("₁₂", loadings, values, strict=True)
    )
    questions = [
        Question(
            t("Find λ₁ and λ₂."),
            tuple(values),
            t("Square the loadings in its column, and add."),
            (f"λ₁ = {squares(loadings['PC1'])}", f"λ₂ = {squares(loadings['PC2'])}", f"λ = {written(*values)}"),
        ),
        Question(
            t("Find the firm's scores on PC1 and PC2."),
            tuple(scores),
            t("A column divided by √λ is an eigenvector. Negate the firm's debt, as was done for the analysis."),
            (*score_lines, f"y = ({written(*scores)})"),
            tolerance=SCORE_TOLERANCE,
        ),
        Question(
            t("Find its composite score Z = f₁Y₁ + f₂Y₂, where f is a component's share of the total variance."),
            (total,),
            t("Four standardized indicators have a total variance of 4, so f = λ / 4."),
            (f"Z = ({products(values, scores)}) / 4 ≈ {written(total)}",),
            tolerance=SCORE_TOLERANCE,
        ),
    ]
    given = decimals(loadings, 3).set_axis([t("Profit"), t("Growth"), t("Cash"), t("Debt")])
    given[t("A firm, standardized")] = list(map(written, measured))
    statement = t(
        "This is SPSS's component matrix for four indicators. Less debt is better, so debt was negated before the "
        "analysis. The firm's debt is not yet negated."
    )
    return Exercise(draw.name, t("A composite score"), statement, "", given, questions)
