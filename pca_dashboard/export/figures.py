"""A study's figures by name, and as files in the style that its project holds."""

from typing import TYPE_CHECKING

from pca_core.errors import InputError, NotApplicable
from pca_dashboard.blocks import Figure, Text, flattened
from pca_dashboard.export.chapters import for_reporting
from pca_dashboard.marks import PrintStyle, Titles
from pca_dashboard.project import Project
from pca_dashboard.project.printing import Spot, Wording
from pca_dashboard.study import Study
from pca_dashboard.topics import TOPICS

if TYPE_CHECKING:
    from pca_dashboard.figures.paper import Print

FORMATS = {"pdf": "application/pdf", "svg": "image/svg+xml", "png": "image/png", "tiff": "image/tiff"}
FIGURES = {name: topic for topic in TOPICS for name in topic.figures}


def named_figure(study: Study, name: str) -> Figure:
    if name not in FIGURES:
        raise InputError(
            "There is no figure called {name}. The figures are: {names}.",
            code="unknown_figure",
            name=name,
            names=", ".join(FIGURES),
        )
    topic, study = FIGURES[name], for_reporting(study)
    build = topic.figures[name]
    if not (topic.applies(study) and all(each.applies(study) for each in topic.sections if build in each.parts)):
        raise NotApplicable(
            "The figure {name} does not apply to this data with these choices.", code="no_figure", name=name
        )
    blocks = list(flattened(build(study, study.t)))
    for block in blocks:
        if isinstance(block, Figure):
            return block
    reason = study.t.sentences(*(block.text for block in blocks if isinstance(block, Text)))
    raise NotApplicable("This analysis has no figure {name}. {reason}", code="no_figure", name=name, reason=reason)


def usual_titles(figure: Figure) -> dict[Spot, str]:
    """The titles that a user may replace. A journal prints the heading as a caption, so there is none by default."""
    first, *others = figure.drawing.panels
    titles: dict[Spot, str] = {"heading": ""} if others else {"heading": "", "x": first.x.title, "y": first.y.title}
    if first.legend_title:
        titles["legend"] = first.legend_title
    return titles


def titles_of(figure: Figure, project: Project) -> Titles:
    return project.of(Wording).titles(figure.title, usual_titles(figure))


def print_of(figure: Figure, project: Project, kind: str, titles: Titles | None = None) -> "Print":
    """The figure as a file, in the project's style and with its titles."""
    from pca_dashboard.figures.paper import printed

    return printed(figure.drawing, kind, project.of(PrintStyle), titles or titles_of(figure, project))
