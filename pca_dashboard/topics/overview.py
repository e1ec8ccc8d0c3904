"""The analysis at a glance."""

from contextlib import suppress

from pca_core import InputError
from pca_core.errors import Cure, Message
from pca_dashboard.blocks import Block, Lines, SideBySide, Text
from pca_dashboard.figures.biplot import biplot
from pca_dashboard.study import Study
from pca_dashboard.topics import components, curves, ratings
from pca_dashboard.topics.solution import shown
from pca_dashboard.topics.topic import SCREEN, Section, Topic
from pca_dashboard.topics.variables import loading_figure, readings, swamping
from pca_dashboard.wording import Translator


def remarks(study: Study, t: Translator) -> list[str]:
    return [
        *filter(None, [swamping(study.result, t)]),
        *(text.text for text in components.caveats(study.result, t)),
    ]


def finding(study: Study, t: Translator) -> list[Block]:
    lead = swamping(study.result, t) or components.kept_sentence(study.result, study.k, t)
    return [
        Text(lead, "finding"),
        *curves.strays(study, t),
        *components.fewer(study, t),
        *components.caveats(study.result, t),
    ]


def picture(study: Study, t: Translator) -> list[Block]:
    result, solution = study.result, shown(study)
    count = min(max(study.k, 2), result.rank)
    loadings = loading_figure(solution, count, t, is_sorted=bool(solution.rotation) and ratings.is_sorted(study))
    return [
        SideBySide(components.own_scree(study, t), biplot(result, t, solution=solution)),
        *other_basis(study, t),
        SideBySide(loadings, Lines(t("What the components say"), readings(result, count, t, solution))),
    ]


def other_basis(study: Study, t: Translator) -> list[Block]:
    """Nothing for a correlation matrix alone, which has no other basis."""
    with suppress(InputError):
        other = study.other
        basis = other.settings.basis
        outcome = swamping(other.result, t) or components.kept_sentence(other.result, other.k, t)
        if basis == "covariance":
            text = t("Without standardizing (covariance): {outcome}", outcome=outcome)
            action = Message("Show this analysis") if swamping(other.result, t) else Message("Use covariance")
        else:
            text, action = t("Standardized (correlation): {outcome}", outcome=outcome), Message("Use correlation")
        return [Text(text, "advice", (Cure(action, basis=basis),))]
    return []


TOPIC = Topic(
    "overview", Message("Overview"), finding, (Section("picture", Message("Picture"), (picture,), outputs=SCREEN),)
)
