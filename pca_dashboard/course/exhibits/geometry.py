"""A cloud of made-up points, and axes that turn in it."""

import numpy as np

from pca_core import fit
from pca_core.inputs import Floats
from pca_dashboard.blocks import Text
from pca_dashboard.course.blocks import Formula, Part, tex, tex_matrix
from pca_dashboard.course.experiment import (
    PINK,
    TEAL,
    Experiment,
    Readout,
    Scene,
    Slider,
    axis_line,
    columns,
    number,
    plane,
    still,
)
from pca_dashboard.figures.palette import GREY
from pca_dashboard.marks import Axis, Chart, Line, Mark, Points, segments
from pca_dashboard.wording import Translator

REACH = 5.2
VARIABLES, SCORES = ("X₁", "X₂"), ("Y₁", "Y₂")


def turn(degrees: float) -> Floats:
    """The unit vector at this angle, and beside it the one at a right angle to it."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.array([[cos, -sin], [sin, cos]])


def round_cloud() -> Floats:
    """Made-up points whose covariance matrix is exactly the identity."""
    points = np.random.default_rng(11).standard_normal((40, 2))
    return np.asarray(fit(points).scores(unit_variance=True))


def cloud() -> Floats:
    """Stretched along an angle at which the sliders stop, so that a student can reach the very maximum."""
    return round_cloud() * [2, 0.8] @ turn(30).T


def the_cloud(t: Translator) -> list[Part]:
    title = t("{n} made-up points, centred on their mean", n=len(cloud()))
    return [still(title, plane([Points(cloud(), GREY)], VARIABLES, REACH))]


def turning_axis(t: Translator) -> list[Part]:
    points, angles, scenes = cloud(), range(0, 181, 5), []
    variances = np.array([np.var(points @ turn(angle), axis=0, ddof=1) for angle in angles])
    axes = Axis(t("Angle (degrees)"), low=-5, high=185), Axis(t("Variance"), low=0, high=5)
    for angle, (along, across) in zip(angles, variances, strict=True):
        u = turn(angle)[:, 0]
        shadows = np.outer(points @ u, u)
        residuals = Line(segments(points, shadows), PINK, width=0.6)
        marks: list[Mark] = [residuals, axis_line(u, TEAL), Points(points, GREY), Points(shadows, TEAL, size=0.85)]
        curves: list[Mark] = []
        for curve, now, colour in zip(variances.T, (along, across), (TEAL, PINK), strict=True):
            curves += [Line(np.c_[angles, curve], colour), Points(np.c_[angle, now], colour, size=1.8)]
        readouts = [
            Readout(t("Along the axis"), number(along), TEAL),
            Readout(t("In the residuals"), number(across), PINK),
            Readout(t("Total variance"), number(along + across)),
        ]
        scenes.append(Scene([plane(marks, VARIABLES, REACH), Chart(curves, *axes)], f"{angle}°", readouts))
    return [Experiment(t("Turn the axis"), scenes, Slider(t("Angle"), start=18))]


def best_axis(t: Translator) -> list[Part]:
    result = fit(cloud(), "covariance")
    a, b = result.eigenvectors["PC1"]
    text = t(
        "The variance peaks at {angle:.0f}°, where u = ({a:.3f}, {b:.3f}). "
        "There it is {variance:.2f}, or {share:.0%} of the total.",
        angle=np.degrees(np.arctan2(b, a)),
        a=a,
        b=b,
        variance=result.eigenvalues["PC1"],
        share=result.proportion["PC1"],
    )
    return [
        Text(text, "advice"),
        still(t("The best axis"), plane([axis_line([a, b], TEAL), Points(cloud(), GREY)], VARIABLES, REACH)),
    ]


def second_axis(t: Translator) -> list[Part]:
    points, scenes = cloud(), []
    first = fit(points, "covariance").eigenvectors["PC1"].to_numpy()
    for angle in range(0, 91, 5):
        second = turn(angle) @ first
        scores = points @ np.c_[first, second]
        pair = fit(scores)
        panels = [
            plane([axis_line(first, TEAL), axis_line(second, PINK), Points(points, GREY)], VARIABLES, REACH),
            plane([Points(scores, PINK)], SCORES, REACH),
        ]
        readouts = [
            Readout(t("Variance of Y₂"), number(pair.covariance.iat[1, 1]), PINK),
            Readout(t("Correlation with Y₁"), number(pair.correlation.iat[0, 1])),
        ]
        scenes.append(Scene(panels, f"{angle}°", readouts))
    return [Experiment(t("Turn a second axis away from the first"), scenes, Slider(t("Angle"), start=1))]


def rotation(t: Translator) -> list[Part]:
    axes = Axis(names=["D(Y₁)", "D(Y₂)", "Cov"]), Axis(low=-2.4, high=4.9, zero_line=True)
    scenes = []
    for angle in range(0, 91, 5):
        points = cloud() @ turn(angle)
        (first, shared), (_, second) = fit(points).covariance.to_numpy()
        bars = Chart([columns([first, second], TEAL), columns(shared, PINK, 2)], *axes)
        readouts = [
            Readout(t("Total variance"), number(first + second), TEAL),
            Readout("Cov(Y₁, Y₂)", number(shared), PINK),
        ]
        scenes.append(Scene([plane([Points(points, GREY)], SCORES, REACH), bars], f"{angle}°", readouts))
    return [Experiment(t("Rotate the cloud"), scenes, Slider(t("Angle")))]


def diagonalized(t: Translator) -> list[Part]:
    result = fit(cloud(), "covariance")
    covariance, vectors = result.covariance.to_numpy(), result.eigenvectors.to_numpy()
    rotated = vectors.T @ covariance @ vectors
    sums = (" + ".join(tex(value, ".2f") for value in np.diag(matrix)) for matrix in (covariance, rotated))
    return [
        Formula(rf"\Sigma = {tex_matrix(covariance, '.2f')}", rf"U^\top \Sigma\,U = {tex_matrix(rotated, '.2f')}"),
        Formula(" = ".join(sums)),
    ]


def round_to_flat(t: Translator) -> list[Part]:
    axes = Axis(names=["λ₁", "λ₂"]), Axis(low=0, high=2.4)
    scenes = []
    for r in np.linspace(0, 1, 21):
        points = round_cloud() * np.sqrt([1 + r, 1 - r]) @ turn(45).T
        result = fit(points, "covariance")
        marks: list[Mark] = [] if result.ties else [axis_line(result.eigenvectors["PC1"], TEAL)]
        first, second = result.eigenvalues.reindex(["PC1", "PC2"], fill_value=0)
        label = t("Equal eigenvalues: no direction is best") if result.ties else t("Share of PC1")
        panels = [
            plane([*marks, Points(points, GREY)], VARIABLES, 3),
            Chart([columns(first, TEAL), columns(second, PINK, 1)], *axes),
        ]
        scenes.append(Scene(panels, number(r), [Readout(label, f"{result.proportion['PC1']:.1%}", TEAL)]))
    return [Experiment(t("From a disc to a line"), scenes, Slider(t("Correlation coefficient"), start=10))]


def parabola(t: Translator) -> list[Part]:
    x = np.linspace(-1, 1, 31)
    scores = fit(np.c_[x, x**2] @ turn(30).T, "covariance").scores().to_numpy()
    title = t("Correlation {r:z.2f}, yet PC1 determines PC2", r=fit(scores).correlation.iat[0, 1])
    return [still(title, plane([Points(scores, TEAL)], ["PC1", "PC2"], 1.2))]
