"""The dashboard's figures in Python."""

import warnings
from typing import Any, Literal

from pca_core import Analysis, Comparison, InputError, Rotation
from pca_core.errors import PCAWarning
from pca_core.inputs import Data
from pca_dashboard.content import Content
from pca_dashboard.export.figures import named_figure
from pca_dashboard.figures.layout import unnamed_note
from pca_dashboard.figures.screen import Viewport, on_white, plotly_spec
from pca_dashboard.marks import PrintStyle
from pca_dashboard.project import CHOICES, File, Project
from pca_dashboard.project.matching import by_name
from pca_dashboard.study import Study
from pca_dashboard.wording import translator

NOTEBOOK = Viewport(width=720, tallest=460)


def plot(
    data: Data, name: str, library: Literal["matplotlib", "plotly"] = "matplotlib", *, lang: str = "en", **choices: Any
) -> Any:
    """One of the dashboard's figures, as a `matplotlib.figure.Figure` or a `plotly.graph_objects.Figure`.

    Parameters
    ----------
    data : result, Rotation, Comparison, Analysis, or anything that `pca_core.fit` takes
    name : str
        Such as "scree", "scores", "biplot", "loadings" or "circle". The error for a wrong name lists them all.
    library : {"matplotlib", "plotly"}
    lang : {"en", "zh"}
    **choices
        Any choice of a project, such as `basis`, `k`, `colour`, `arrows`, `outlines`, `row_labels` or `width_mm`.

    Examples
    --------
    >>> figure = plot("data/wine.csv", "scores", outlines="hull", width_mm=85)
    >>> figure.axes[0].get_xlabel()
    'PC1 (36.2%)'
    """
    if unknown := [choice for choice in choices if choice not in CHOICES]:
        raise InputError("There is no choice called {names}.", code="unknown_choice", names=unknown)
    if isinstance(data, Rotation):
        choices = {"rotation": data.method, "k": len(data.matrix), **choices}
        data = data.result
    elif isinstance(data, Comparison):
        data = data.correlation
    study = _study(Analysis(data), lang, choices)
    figure = named_figure(study, name)
    if library == "plotly":
        from plotly.graph_objects import Figure

        spec, unnamed = plotly_spec(figure.drawing, NOTEBOOK)
        drawn = Figure(on_white(spec)).update_layout(width=NOTEBOOK.width)
    elif library == "matplotlib":
        from pca_dashboard.figures.paper import matplotlib_figure

        drawn, unnamed = matplotlib_figure(figure.drawing, study.of(PrintStyle))
    else:
        raise ValueError(f'library must be "matplotlib" or "plotly", not {library!r}')
    if unnamed:
        warnings.warn(unnamed_note(unnamed, study.t), PCAWarning, stacklevel=2)
    return drawn


def _study(analysis: Analysis, language: str, choices: dict[str, Any]) -> Study:
    """A project names the rows and variables that the core's settings give by position."""
    project, content = Project(File("data"), settings=analysis.settings), Content(b"")
    content.readings[project.reading] = analysis.data
    preparation = vars(analysis.settings.preparation)
    positional = {name: value for name, value in preparation.items() if value and name not in CHOICES}
    project = project.but(**by_name(positional, analysis.data, project)).but(**choices)
    return Study(project, translator(language), lambda _: content, insisted=frozenset(choices))
