"""The provinces' spending: why we reduce dimension, and the way from a raw table to a ranking."""

import numpy as np
import pandas as pd

from pca_core import PCAResult, composite_ranking, fit
from pca_dashboard.blocks import Table
from pca_dashboard.course.blocks import Formula, Part, tex, tex_aligned, tex_factor, tex_sum
from pca_dashboard.course.experiment import (
    PINK,
    TEAL,
    Dragging,
    Experiment,
    Readout,
    Scene,
    Slider,
    Turning,
    axis_line,
    columns,
    number,
    plane,
    rows,
    still,
)
from pca_dashboard.examples import load_example
from pca_dashboard.figures.kinds import heatmap
from pca_dashboard.figures.palette import GREY
from pca_dashboard.marks import Arrows, Axis, Chart, Labels, Line, Mark, Points
from pca_dashboard.wording import Translator

FOOD, CLOTHING, HEALTH, TRANSPORT = 0, 1, 3, 4


def spending(t: Translator) -> pd.DataFrame:
    result = fit(load_example("provinces", t.language))
    return pd.DataFrame(result.values, result.labels, result.variables)


def _standardized(t: Translator, *indicators: int) -> pd.DataFrame:
    table = spending(t).iloc[:, list(indicators)]
    return (table - table.mean()) / table.std()


def raw_table(t: Translator) -> list[Part]:
    table = spending(t)
    title = t("Yearly spending per head, in yuan: 6 of {n} provinces", n=len(table))
    return [Table(title, table.iloc[[0, 4, 7, 8, 18, 20]], ",.0f")]


def correlations(t: Translator) -> list[Part]:
    return [still(t("The correlation matrix"), heatmap(fit(spending(t)).correlation.round(2)))]


def _shares_chart(result: PCAResult, k: int) -> Chart:
    """A bar for each component, pale beyond the first k."""
    bars = columns(result.proportion, TEAL, 1, ".0%", pale=[place >= k for place in range(result.rank)])
    return Chart(
        [bars], Axis("PC", low=0.4, high=result.rank + 0.6, ticks="whole"), Axis(low=0, high=1, ticks="percent")
    )


def new_variables(t: Translator) -> list[Part]:
    result, scenes = fit(spending(t)), []
    axes = Axis(t("Coefficient"), low=-1.2, high=1.2, zero_line=True), Axis(names=result.variables.tolist())
    for k, name in enumerate(result.components, 1):
        readouts = [
            Readout(t("Variance kept"), f"{result.cumulative[name]:.1%}", TEAL),
            Readout(t("Coefficients shown"), name, PINK),
        ]
        coefficients = Chart([rows(result.eigenvectors[name], PINK)], *axes)
        scenes.append(Scene([_shares_chart(result, k), coefficients], str(k), readouts))
    return [Experiment(t("The variance of each component"), scenes, Slider(t("Components kept")))]


def first_component(t: Translator) -> list[Part]:
    first, *terms = tex_sum(fit(spending(t)).eigenvectors["PC1"], "X^*", most=8).split()
    return [
        Formula(
            tex_aligned(
                [f"Y_1 &= {first} {' '.join(terms[:2])}", f"&{' '.join(terms[2:5])}", f"&{' '.join(terms[5:])}"]
            )
        )
    ]


def dragging(t: Translator) -> list[Experiment]:
    table = _standardized(t, FOOD, CLOTHING)
    result = fit(table, "covariance")
    marks: list[Mark] = [
        Points(table.to_numpy(), GREY, size=1.3),
        axis_line(result.eigenvectors["PC1"], TEAL),
        axis_line(result.eigenvectors["PC2"], PINK),
    ]
    bars = [columns(result.eigenvalues["PC1"], TEAL), columns(result.eigenvalues["PC2"], PINK, 1)]
    variances = Chart(bars, Axis(names=["PC1", "PC2"]), Axis(t("Variance"), low=0, high=2.5))
    readouts = [
        Readout(t("Share of PC1"), f"{result.proportion['PC1']:.1%}", TEAL),
        Readout(t("Correlation coefficient"), number(result.correlation.iat[0, 1])),
    ]
    scene = Scene([plane(marks, table.columns, 5.5), variances], readouts=readouts)
    return [Experiment(t("Drag a point"), [scene], Dragging(t("Put the points back")))]


def two_indicators(t: Translator) -> list[Part]:
    return [dragging(t)[0].at_rest(t("Two indicators, standardized"))]


def turning(t: Translator) -> list[Part]:
    table = _standardized(t, FOOD, HEALTH, TRANSPORT)
    result = fit(table)
    marks: list[Mark] = [
        Points(table.to_numpy(), TEAL, size=1.3),
        Arrows(2.6 * np.eye(3), GREY, names=table.columns.tolist()),
    ]
    reach = Axis(low=-4.6, high=4.6)
    readouts = [
        Readout(t("Variance in this view"), "", TEAL),
        Readout(t("The most that any view shows"), f"{result.cumulative['PC2']:.1%}"),
    ]
    scene = Scene([Chart(marks, reach, Axis(low=-2.9, high=2.9), z=reach, equal_units=True)], readouts=readouts)
    control = Turning(t("Show the best view"), result.eigenvectors.to_numpy().T[:2])
    return [Experiment(t("Turn the cloud"), [scene], control)]


def negating(t: Translator) -> list[Part]:
    table = spending(t)
    food_share = table.iloc[:, FOOD] / table.sum(axis=1)
    found = {}
    for heading, sign in {t("As measured"): 1, t("Negated"): -1}.items():
        result = fit(table.assign(**{t("Engel's coefficient"): sign * food_share}))
        found[heading] = pd.concat([result.eigenvectors["PC1"], pd.Series({"λ₁": result.eigenvalues["PC1"]})])
    return [Table(t("The coefficients and the variance of PC1"), pd.DataFrame(found))]


def variance_explained(t: Translator) -> list[Part]:
    result = fit(spending(t))
    frame = pd.DataFrame({"λ": result.eigenvalues, "f": result.proportion, "F": result.cumulative})
    return [Table(t("Total variance explained"), frame, ".1%", {"λ": ".3f"})]


def component_matrix(t: Translator) -> list[Part]:
    result = fit(spending(t))
    value, loadings = result.eigenvalues["PC1"], result.loadings.iloc[:, :2]
    vectors = loadings / np.sqrt(result.eigenvalues.iloc[:2])
    quotient = rf"\frac{{{tex(loadings.iat[0, 0], '.3f')}}}{{\sqrt{{{tex(value, '.3f')}}}}}"
    frame = pd.concat([loadings.set_axis(["ρ₁", "ρ₂"], axis=1), vectors.set_axis(["u₁", "u₂"], axis=1)], axis=1)
    return [
        Formula(f"u_{{11}} = {quotient} = {tex(vectors.iat[0, 0], '.3f')}"),
        Table(t("The component matrix, and the eigenvectors"), frame),
    ]


def ranking(t: Translator) -> list[Part]:
    ranked = composite_ranking(spending(t))
    frame = ranked.result.scores(ranked.k).set_axis(["Y₁", "Y₂"], axis=1)
    frame["Z"], frame[t("Rank")] = ranked.table["score"], ranked.table["rank"]
    frame = frame.sort_values("Z", ascending=False)
    first = [rf"{f:.3f} \times {tex_factor(y, '.3f')}" for f, y in zip(ranked.shares, frame.iloc[0], strict=False)]
    lines = (
        f"Z &= {tex_sum(ranked.shares, 'Y')}",
        f"&= {first[0]}",
        rf"&\quad + {first[1]}",
        f"&= {frame['Z'].iloc[0]:.3f}",
    )
    return [Formula(tex_aligned(lines)), Table(t("The first six and the last three"), frame.iloc[np.r_[:6, -3:0]])]


def other_rankings(t: Translator) -> list[Part]:
    ranked = composite_ranking(spending(t))
    usual, scenes = ranked.table["rank"], []
    others = {
        t("As above"): usual,
        t("PC1 alone"): ranked.stability["pc1_alone"],
        t("Equal weights"): ranked.stability["equal_weights"],
    }
    others |= {t.say(change): ranks for change, ranks in ranked.alternatives.items() if change.values.get("k") is None}
    axes = [Axis(title, low=0, high=len(usual) + 1) for title in (t("Rank by Z"), t("Rank after the change"))]
    for label, ranks in others.items():
        moves = (ranks - usual).abs()
        moved = moves[moves > 0].sort_values(ascending=False).index
        at = np.c_[usual[moved], ranks[moved]].astype(float)
        marks: list[Mark] = [
            Line(np.outer([0, len(usual) + 1], [1.0, 1.0]), GREY, width=0.5),
            Points(np.c_[usual, ranks].astype(float), TEAL, hover=usual.index.tolist()),
            Points(at, PINK, size=1.2, hover=moved.tolist()),
            Labels(at[:6], moved[:6].tolist()),
        ]
        readouts = [
            Readout(t("Provinces that move"), str(len(moved)), PINK),
            Readout(t("Largest move"), str(moves.max())),
        ]
        scenes.append(Scene([Chart(marks, *axes)], label, readouts))
    return [Experiment(t("Other reasonable rankings"), scenes, Slider(t("Change")))]
