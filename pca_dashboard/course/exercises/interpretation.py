"""Exercises on reading results: how many components, what they mean, and which matrix."""

import numpy as np
import pandas as pd

from pca_dashboard.course.answers import Question, written
from pca_dashboard.course.exercises.variants import SUBSCRIPTS, Draw, Exercise, decimals, solved
from pca_dashboard.wording import Translator


def how_many(draw: Draw, t: Translator) -> Exercise:
    p, percent = draw.between(5, 9), draw.choice([85, 80, 90, 75])
    decay = draw.between(52, 78)
    sizes = np.cumprod([(decay + draw.between(0, 15)) / 100 for _ in range(p)])
    # Whole hundredths keep every sum exact, even one that just meets the threshold.
    hundredths = np.round(100 * p * sizes / sizes.sum())
    hundredths[0] += 100 * p - hundredths.sum()
    values, running = hundredths / 100, hundredths.cumsum()
    k = 1 + int((running < percent * p).sum())
    above = values[values > 1]
    hidden = draw.choice(range(p))
    known = np.delete(values, hidden).sum()
    questions = [
        Question(
            t("Find the missing eigenvalue."),
            (values[hidden],),
            t("Each standardized variable has variance 1, and the total variance is kept."),
            (f"λ{SUBSCRIPTS[hidden]} = {p} − {written(known)} = {written(values[hidden])}",),
            tolerance=0.005,
        ),
        Question(
            t("How many components does it take to hold at least {percent}% of the variance?", percent=percent),
            (k,),
            t("Add up the eigenvalues until they reach {percent}% of the total.", percent=percent),
            (
                f"{percent}% × {p} = {written(percent * p / 100)}",
                f"{' + '.join(map(written, values[:k]))} = {written(running[k - 1] / 100)}",
                f"k = {k}",
            ),
        ),
        Question(
            t("Keep the components whose eigenvalue is above 1. What share of the variance do they hold?"),
            (above.sum() / p,),
            t("Add up those eigenvalues, and divide by the number of variables."),
            (f"({' + '.join(map(written, above))}) / {p} = {above.sum() / p:.1%}",),
            "share",
        ),
    ]
    given = decimals(pd.DataFrame([values], ["λ"], [f"PC{number}" for number in range(1, p + 1)]), 2)
    given.iat[0, hidden] = "?"
    statement = t("These are the eigenvalues of a correlation matrix of {p} variables.", p=p)
    return Exercise(draw.name, t("How many to keep"), statement, "", given, questions)


def two_pairs(draw: Draw) -> pd.DataFrame:
    """Loadings of two pairs of variables: PC1 is their level, and PC2 sets the first pair against the other."""
    across = draw.between(12, 40)
    cells = np.zeros((4, 4))
    cells[:2, 2:] = across + np.reshape(draw.several(4, range(10)), (2, 2))
    cells[[0, 2], [1, 3]] = across + np.array(draw.several(2, range(25, 51)))
    loadings = solved(np.eye(4) + (cells + cells.T) / 100).loadings.iloc[:, :2]
    return loadings * np.sign(loadings.iloc[0])


def reading_loadings(draw: Draw, t: Translator) -> Exercise:
    subjects = [t("Maths"), t("Physics"), t("History"), t("Literature")]
    loadings = (two_pairs(draw) * [1, draw.choice([1, -1])]).round(2).set_axis(subjects)
    row = loadings.iloc[draw.between(0, 3)]
    column = loadings[draw.choice(["PC1", "PC2"])]
    sciences = 2 * np.sign(loadings.iat[0, 1])
    profiles = {
        t("Strong in every subject"): (2, 0),
        t("Weak in every subject"): (-2, 0),
        t("Stronger in sciences than in arts"): (0, sciences),
        t("Stronger in arts than in sciences"): (0, -sciences),
    }
    right = draw.between(0, 3)
    first, second = map(written, list(profiles.values())[right])
    questions = [
        _sum_of_squares(
            t("Find the communality of {name}.", name=row.name), row, t("Square the loadings in its row, and add.")
        ),
        _sum_of_squares(
            t("Find the eigenvalue of {name}.", name=column.name),
            column,
            t("Square the loadings in its column, and add."),
        ),
        draw.multiple_choice(
            t(
                "A student scores {first} on PC1 and {second} on PC2. What is the student like?",
                first=first,
                second=second,
            ),
            list(profiles),
            right,
            t("A high score goes with high marks where the loading is positive, and low marks where it is negative."),
            t(
                "PC1 is the overall level. PC2 rises with {names}, and falls with the other two.",
                names=loadings.index[loadings["PC2"] > 0].tolist(),
            ),
        ),
    ]
    statement = t("These are the loadings of four exam marks, from their correlation matrix.")
    return Exercise(draw.name, t("Reading loadings"), statement, "", decimals(loadings, 2), questions)


def squares(loadings: pd.Series) -> str:
    return " + ".join(f"{written(abs(value))}²" for value in loadings)


def _sum_of_squares(prompt: str, loadings: pd.Series, hint: str) -> Question:
    """A row's sum is a communality, and so may be given in percent."""
    total = (loadings**2).sum()
    line = f"{squares(loadings)} = {written(total)}"
    return Question(prompt, (total,), hint, (line,), "share" if "PC1" in loadings.index else "numbers")


def choosing_a_matrix(draw: Draw, t: Translator) -> Exercise:
    height, weight, age = draw.between(5, 12), draw.between(40, 140) / 10, draw.between(50, 120) / 10
    changes = [t("height in millimetres"), t("weight in grams"), t("age in months")]
    outcomes = [
        t("It becomes almost height alone"),
        t("It becomes almost weight alone"),
        t("It becomes almost age alone"),
        t("It stays the same"),
    ]
    right, change = draw.between(0, 3), draw.choice(changes)
    if right < len(changes):
        change, matrix = changes[right], "S"
        deviation = (10 * height, 1000 * weight, 12 * age)[right]
        reason = t("That variance becomes {variance:,.0f}, far above the others.", variance=deviation**2)
    else:
        matrix, reason = "R", t("A correlation has no unit, so R does not change.")
    questions = [
        _variance_share(t("What share of the total variance belongs to weight?"), [height / 100, weight, age], 1, t),
        _variance_share(t("Write height in centimetres. What is its share now?"), [height, weight, age], 0, t),
        draw.multiple_choice(
            t("Write {change} instead. What happens to the PC1 of {matrix}?", change=change, matrix=matrix),
            outcomes,
            right,
            t("Work out the new variance. Does a correlation have a unit?"),
            reason,
        ),
    ]
    names = [t("Height (m)"), t("Weight (kg)"), t("Age (years)")]
    given = pd.DataFrame({t("Standard deviation"): map(written, [height / 100, weight, age])}, names)
    statement = t("A survey measures three variables, with covariance matrix S and correlation matrix R.")
    return Exercise(draw.name, t("Choosing a matrix"), statement, "", given, questions)


def _variance_share(prompt: str, deviations: list[float], index: int, t: Translator) -> Question:
    share = deviations[index] ** 2 / np.square(deviations).sum()
    line = f"{written(deviations[index])}² / ({squares(pd.Series(deviations))}) = {share:.1%}"
    return Question(prompt, (share,), t("Square the standard deviations first."), (line,), "share")
