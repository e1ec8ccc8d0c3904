"""Both analyses side by side, whichever one is chosen."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from pca_core.decomposition import PCAResult
from pca_core.diagnostics.comparison import GOOD_PARTNER
from pca_core.errors import Message, NotApplicable
from pca_core.inputs import BASES, Matrix
from pca_core.model import GIVE_DEVIATIONS
from pca_dashboard.blocks import Block, Figure, SideBySide, Table, Text, format_for, strongest, strongest_note
from pca_dashboard.figures.biplot import biplot
from pca_dashboard.figures.kinds import bars, heatmap
from pca_dashboard.figures.palette import BASIS_COLOURS
from pca_dashboard.solution import Solution
from pca_dashboard.study import Study
from pca_dashboard.topics import components, curves, variables
from pca_dashboard.topics.topic import Section, Topic
from pca_dashboard.topics.variables import swamping
from pca_dashboard.wording import Translator

ALIKE_SPREADS, WILD_SPREADS = 1.5, 5
AGREEING, SIMILAR = 0.95, 0.85
MOST_COMPONENTS = 6


def finding(study: Study, t: Translator) -> list[Block]:
    if isinstance(study.data, Matrix) and study.data.deviations is None and not study.settings.preparation.deviations:
        raise NotApplicable(
            "The comparison needs the variances, and a correlation matrix does not hold them.",
            code="no_deviations",
            cures=[GIVE_DEVIATIONS],
        )
    both = study.analysis.comparison
    r = abs(both.score_correlations.iat[0, 0])
    if r >= AGREEING:
        lead = t("The two analyses find nearly the same first component (r = {r:.2f}).", r=r)
    elif r >= SIMILAR:
        lead = t("The two analyses find similar first components (r = {r:.2f}).", r=r)
    else:
        lead = t("The two analyses find different first components (r = {r:.2f}).", r=r)
    if swamped := swamping(both.covariance, t):
        lead = t.sentences(lead, t("Under covariance: {sentence}", sentence=swamped))
    elif neglected := _neglected_by_covariance(study):
        lead = t.sentences(
            lead,
            t("The first two components neglect {names} under covariance, but not under correlation.", names=neglected),
        )
    return [Text(lead, "finding"), Text(advice(study, t), "advice")]


def _neglected_by_covariance(study: Study) -> list[str]:
    raw, standardized = (result.communalities(min(2, result.rank)) for result in _results(study))
    return list(raw.index[(raw < variables.LOW_COMMUNALITY / 2) & (standardized >= variables.LOW_COMMUNALITY)])


def advice(study: Study, t: Translator) -> str:
    """Advise a basis from the units and the spreads. The two totals differ, so the shares cannot decide."""
    spreads, units = pd.Series(study.analysis.comparison.covariance.deviations), study.analysis.comparison.units
    ratio = spreads.max() / spreads.min()
    spread = t(
        "The standard deviation of {top} is {ratio:,} times that of {bottom}.",
        top=spreads.idxmax(),
        ratio=round(ratio, 1 if ratio < 100 else None),
        bottom=spreads.idxmin(),
    )
    if t.medium == "report":
        return spread
    if len(known := list(dict.fromkeys(filter(None, units)))) > 1:
        reason = t(
            "Use correlation: the variables have different units ({units}), and a change of unit would change the "
            "covariance analysis.",
            units=known,
        )
        return t.sentences(reason, spread)
    if ratio <= ALIKE_SPREADS:
        return t("Either will do: the variables have similar standard deviations, so standardizing changes little.")
    if all(units) or curves.is_ordered(study):
        reason = t(
            "Covariance is justified, as all variables share one unit. "
            "Use correlation if those that vary less should count equally."
        )
    elif ratio >= WILD_SPREADS:
        reason = t(
            "Use correlation, unless all variables share one unit and a larger spread really means greater importance."
        )
    else:
        reason = t(
            "Use covariance if all variables share one unit and their spreads matter; otherwise use correlation."
        )
    return t.sentences(reason, spread)


def variance(study: Study, t: Translator) -> list[Block]:
    threshold = study.settings.threshold
    needed = {
        t("For {threshold:.0%}", threshold=level): [result.components_for(level) for result in _results(study)]
        for level in sorted({0.8, threshold, 0.9, 0.95})
    }
    tables = [components.variance_table(result, t) for result in _results(study)]
    frame = _joined([table.frame for table in tables], t)
    formats = {
        name: components.eigenvalue_format(result)
        for name, result in zip(frame.columns[::3], _results(study), strict=True)
    }
    note = t("The totals differ, so a larger share does not make one analysis better.")
    return [
        _pair(study, t, lambda result: components.scree(result, _kept(study, result), threshold, t)),
        Table(t("Components needed"), pd.DataFrame(needed, [t.basis(basis) for basis in BASES])),
        Table(t("Eigenvalues and shares under both"), frame, ".2%", formats, note),
    ]


def loadings(study: Study, t: Translator) -> list[Block]:
    results, count = _results(study), _shown(study)
    frames = [Solution(result).loadings.iloc[:, :count] for result in results]
    rows = strongest(sum((frame**2).sum(axis=1) for frame in frames), variables.MOST_HEATMAP_ROWS)
    held = {
        t("{basis}, {k} kept", basis=t.basis(result.basis), k=_kept(study, result)): result.communalities(
            _kept(study, result)
        )
        for result in results
    }
    note = t("The share of each variable's variance that the kept components hold.")
    return [
        _pair(study, t, lambda result: variables.loading_heatmap(Solution(result).loadings.iloc[:, :count], t, rows)),
        _signs(t),
        Table(t("Communalities under both"), pd.DataFrame(held), note=note),
        Table(t("Loadings under both"), _joined(frames, t)),
    ]


def biplots(study: Study, t: Translator) -> list[Block]:
    return [_pair(study, t, lambda result: biplot(result, t)), _signs(t)]


def weights(study: Study, t: Translator) -> list[Block]:
    both = study.analysis.comparison
    shares, deviation = both.variance_shares, t("Standard deviation")
    frame = pd.DataFrame({t.basis("covariance"): shares, t.basis("correlation"): 1 / len(shares)})
    largest = frame.iloc[np.argsort(-shares.to_numpy(), kind="stable")[: variables.MOST_HEATMAP_ROWS]]
    notes = [t("Covariance weighs each variable by its variance. Correlation weighs all alike.")]
    notes.append(strongest_note(len(largest), len(frame), t))
    title, colours = t("Each variable's share of the total variance"), [BASIS_COLOURS[basis] for basis in BASES]
    table = frame.assign(**{deviation: both.covariance.deviations}).rename(index=both.covariance.terms)
    return [
        Figure(title, bars(largest, colours), t.sentences(*notes)),
        Table(title, table, ".2%", {deviation: format_for(table[deviation])}),
    ]


def pairing(study: Study, t: Translator) -> list[Block]:
    both, count = study.analysis.comparison, _shown(study)
    pairs = both.pairs.iloc[:count]
    verdicts = np.select(
        [pairs["r"].abs() >= AGREEING, pairs["good"]], [t("Nearly the same"), t("Related")], t("No good partner")
    )
    frame = pd.DataFrame({t.basis("correlation"): pairs["partner"], "|r|": pairs["r"].abs(), t("Match"): verdicts})
    note = t(
        "Pairs are chosen for the largest total |r|. Below {limit} a component has no good partner.", limit=GOOD_PARTNER
    )
    figure = Figure(
        t("Correlations between the components"),
        heatmap(both.score_correlations.iloc[:count, :count], titles=(t.basis("correlation"), t.basis("covariance"))),
        t("Rows are covariance components and columns are correlation components. Their numbers need not correspond."),
    )
    return [
        SideBySide(
            figure, Table(t("Which component pairs with which"), frame.rename_axis(t.basis("covariance")), note=note)
        )
    ]


def _results(study: Study) -> tuple[PCAResult, PCAResult]:
    return study.analysis.comparison.covariance, study.analysis.comparison.correlation


def _kept(study: Study, result: PCAResult) -> int:
    return study.but(basis=result.basis).k


def _shown(study: Study) -> int:
    kept = max(3, *(_kept(study, result) for result in _results(study)))
    return min(kept, MOST_COMPONENTS, study.analysis.comparison.correlation.rank)


def _signs(t: Translator) -> Text:
    return Text(
        t("In this comparison, each covariance component is turned to point the same way as its partner."), "remark"
    )


def _joined(frames: list[pd.DataFrame], t: Translator) -> pd.DataFrame:
    return pd.concat(
        [frame.add_prefix(f"{t.basis(basis)} · ") for basis, frame in zip(BASES, frames, strict=True)], axis=1
    )


def _pair(study: Study, t: Translator, draw: Callable[[PCAResult], Block]) -> SideBySide:
    left, right = map(draw, _results(study))
    if isinstance(left, Figure) and isinstance(right, Figure):
        right = replace(
            right, title=f"{t.basis('correlation')} · {right.title}", note="" if right.note == left.note else right.note
        )
        left = replace(left, title=f"{t.basis('covariance')} · {left.title}")
    return SideBySide(left, right)


def _script(study: Study) -> list[str]:
    return [] if study.result.deviations is None else ["save('comparison', analysis.comparison.score_correlations)"]


TOPIC = Topic(
    "compare",
    Message("Compare"),
    finding,
    (
        Section("variance", Message("Variance"), (variance,)),
        Section("loadings", Message("Loadings"), (loadings,)),
        Section("biplots", Message("Biplots"), (biplots,)),
        Section("weights", Message("Weights"), (weights,)),
        Section("pairing", Message("Pairing"), (pairing,)),
    ),
    script=_script,
    figures={"variance-shares": weights, "pairing": pairing},
)
