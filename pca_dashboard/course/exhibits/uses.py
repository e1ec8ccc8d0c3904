"""Components as the input of another method: regression, discrimination and clustering."""

import numpy as np
import pandas as pd

from pca_core import cluster, discriminate, fit, regress
from pca_core.inputs import Floats
from pca_dashboard.course.blocks import Part
from pca_dashboard.course.exhibits.provinces import spending
from pca_dashboard.course.experiment import PINK, TEAL, Experiment, Readout, Scene, Slider, number, plane, rows, still
from pca_dashboard.examples import glossary, load_example
from pca_dashboard.figures.kinds import heatmap
from pca_dashboard.figures.palette import ALERT, GREY, group_colour
from pca_dashboard.marks import Axis, Chart, Labels, Line, Mark, Points
from pca_dashboard.wording import Translator

MOST_CLUSTERS = 6


def collinear(t: Translator) -> list[Part]:
    correlations = fit(load_example("longley", t.language)).correlation
    return [still(t("The correlation matrix"), heatmap(correlations.round(2)))]


def _by_count(values: pd.Series, k: int, up: Axis, t: Translator) -> Chart:
    """A curve over the number of components, with a point at k."""
    curve = np.c_[values.index, values]
    across = Axis(t("Components kept"), low=0.5, high=len(values) + 0.5, ticks="whole")
    return Chart([Line(curve, PINK), Points(curve[[k - 1]], PINK, size=1.8)], across, up)


def regression(t: Translator) -> list[Part]:
    data, response = load_example("longley", t.language), glossary(t.language)["Employed"]
    models = [regress(data, response=response, k=k) for k in range(1, 7)]
    errors = models[-1].errors["correlation"].loc[1:]
    names, scenes = Axis(names=models[0].result.variables.tolist()), []
    for k, model in enumerate(models, 1):
        standardized = model.coefficients * model.result.values.std(axis=0) / model.observed.std(ddof=0)
        panels = [
            Chart(
                [rows(standardized, TEAL)], Axis(t("Standardized coefficient"), low=-2, high=3.4, zero_line=True), names
            ),
            _by_count(errors, k, Axis(t("Cross-validated error"), low=0, high=1.5), t),
        ]
        readouts = [
            Readout(t("Largest variance inflation"), number(model.remaining_vif.max(), ",.1f"), TEAL),
            Readout(t("Cross-validated error"), number(errors[k]), PINK),
        ]
        scenes.append(Scene(panels, str(k), readouts))
    return [Experiment(t("Regression on components"), scenes, Slider(t("Components kept"), start=len(models) - 1))]


def _grouped(scores: Floats, groups: pd.Series) -> list[Mark]:
    members = (np.asarray(groups == name) for name in sorted(set(groups)))
    return [Points(scores[member], group_colour(place)) for place, member in enumerate(members)]


def discrimination(t: Translator) -> list[Part]:
    wine, scenes = load_example("wine"), []
    scores = fit(wine).scores(2).to_numpy()
    models = [discriminate(wine, groups="Cultivar", k=k) for k in range(1, 14)]
    accuracies = models[-1].accuracies["correlation"].loc[1:]
    for k, model in enumerate(models, 1):
        wrong = np.asarray(model.predicted) != np.asarray(model.observed)
        marks = [*_grouped(scores, model.observed), Points(scores[wrong], ALERT, size=2, hollow=True)]
        up = Axis(t("Cross-validated accuracy"), low=0.7, high=1.01, ticks="percent")
        readouts = [
            Readout(t("Wrong among these {n}", n=len(scores)), str(wrong.sum()), ALERT),
            Readout(t("Cross-validated accuracy"), f"{accuracies[k]:.1%}", PINK),
        ]
        scenes.append(Scene([plane(marks, ["PC1", "PC2"], 4.8), _by_count(accuracies, k, up, t)], str(k), readouts))
    return [Experiment(t("Three cultivars of wine"), scenes, Slider(t("Components kept")))]


def clustering(t: Translator) -> list[Part]:
    table, scenes = spending(t), []
    scores = fit(table).scores(2).to_numpy()
    outermost = np.argsort(-np.abs(scores / scores.std(axis=0)).max(axis=1))[:14]
    labels = Labels(scores[outermost], table.index[outermost].tolist(), GREY)
    axes = Axis("PC1", low=-4, high=9, zero_line=True), Axis("PC2", low=-2.4, high=1.8, zero_line=True)
    for count in range(2, MOST_CLUSTERS + 1):
        found = cluster(table, k=2, clusters=count, method="ward")
        chart = Chart([*_grouped(scores, found.labels), labels], *axes, equal_units=True)
        scenes.append(Scene([chart], str(count), [Readout(t("Mean silhouette"), number(found.silhouette))]))
    return [Experiment(t("The provinces, clustered on two scores"), scenes, Slider(t("Number of clusters")))]
