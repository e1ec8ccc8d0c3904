"""Which chapters make up a report."""

from collections.abc import Callable, Sequence
from typing import Any

from pca_core.analysis import Analysis
from pca_core.errors import InputError
from pca_dashboard.report import compare, components, data, methods, overview, variables
from pca_dashboard.report.blocks import Block, Chapter, Text
from pca_dashboard.wording import Translator

Builder = Callable[[Analysis, Translator], list[Block]]


def chapters(analysis: Analysis, t: Translator, setups: Sequence[Any] = ()) -> list[Chapter]:
    """The current analysis, the comparison of both bases, and a chapter for each application that is set up."""
    plan: dict[str, list[Builder]] = {
        t("Method"): [methods.paragraph, methods.notices, methods.settings],
        t("Data"): [data.statistics, data.matrices],
        t("Components"): [overview.finding, components.variance, components.equations],
        t("Variables"): [
            variables.warning,
            variables.picture,
            variables.loadings,
            variables.eigenvectors,
            variables.communalities,
            variables.contributions,
            variables.score_coefficients,
        ],
        t("Compare"): [
            compare.finding,
            compare.variance,
            compare.loadings,
            compare.biplots,
            compare.weights,
            compare.pairing,
        ],
    }
    return [Chapter(title, gathered(builders, analysis, t)) for title, builders in plan.items()]


def gathered(builders: Sequence[Builder], analysis: Analysis, t: Translator) -> list[Block]:
    """What cannot be computed gives its reason, once."""
    blocks: list[Block] = []
    for build in builders:
        try:
            blocks += build(analysis, t)
        except InputError as error:
            if (reason := Text(t.say(error), "advice")) not in blocks:
                blocks.append(reason)
    return blocks
