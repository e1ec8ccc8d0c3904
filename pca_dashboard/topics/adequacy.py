"""Whether the correlations suit a PCA, and what the kept components leave of them."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from pca_core.diagnostics.adequacy import bartlett, kmo, reproduce
from pca_core.errors import InputError, Message
from pca_dashboard.blocks import Block, Figure, Table, Text, strongest, strongest_note
from pca_dashboard.figures.kinds import heatmap
from pca_dashboard.study import Study
from pca_dashboard.topics.topic import Section, Topic
from pca_dashboard.wording import Translator

LOW_KMO, LARGE_RESIDUAL, SIGNIFICANT = 0.5, 0.05, 0.05
MOST_TABULATED, MOST_DRAWN = 100, 30


def tests(study: Study, t: Translator) -> list[Block]:
    """KMO and Bartlett's test. Whichever is undefined gives its reason in place of its figures."""
    sentences, reasons, figures, each = list[str](), list[Text](), dict[str, float](), list[Block]()
    try:
        measure = study.about_result(kmo)
        figures[t("KMO")] = measure.overall
        sentences.append(_kmo_sentence(measure.overall, t))
        each = _kmo_by_variable(measure.per_variable, t)
    except InputError as error:
        reasons.append(Text(t.say(error), "advice", error.cures))
    try:
        test = bartlett(study.result)
        figures |= {t("Bartlett's χ²"): test.statistic, t("df"): test.df, t("p"): test.pvalue}
        sentences.append(_bartlett_sentence(test.pvalue, t))
    except InputError as error:
        if Text(t.say(error), "advice") not in reasons:
            reasons.append(Text(t.sentences(t("Bartlett's test is not shown."), t.say(error)), "advice", error.cures))
    if not figures:
        return [*reasons]
    note = t("Both describe the correlation matrix, whichever matrix is analysed. A p of 0.000 means p < 0.001.")
    table = Table(t("KMO and Bartlett's test"), pd.DataFrame(figures, [t("Value")]), note=note)
    return [Text(t.sentences(*sentences)), *reasons, table, *each]


def residuals(study: Study, t: Translator) -> list[Block]:
    result, k = study.result, study.k
    communalities = result.communalities(k)
    fit = reproduce(result, k, columns=strongest(communalities, MOST_TABULATED))
    off_diagonal = fit.residuals.mask(np.eye(len(fit.residuals), dtype=bool))
    count = int((off_diagonal.abs() > LARGE_RESIDUAL).to_numpy().sum()) // 2
    pairs = len(off_diagonal) * (len(off_diagonal) - 1) // 2
    summary = t(
        "With {k} {k:component|components}, {count:,} of {pairs:,} correlations ({share:.0%}) "
        "{count:is|are} missed by more than 0.05.",
        k=k,
        count=count,
        pairs=pairs,
        share=count / pairs,
    )
    some = strongest_note(len(off_diagonal), len(communalities), t)
    drawn = strongest(off_diagonal.abs().max(), MOST_DRAWN)
    limit = max(0.2, off_diagonal.abs().max().max())
    meaning = t("A residual is the observed correlation minus the reproduced one.")
    chart = heatmap(off_diagonal.iloc[drawn, drawn], limit)
    title, diagonal = t("Residual correlations"), t("The diagonal holds the communalities.")
    return [
        Text(t.sentences(summary, some)),
        Figure(title, chart, t.sentences(meaning, strongest_note(len(drawn), len(communalities), t))),
        Table(t("Reproduced correlations"), fit.reproduced, note=t.sentences(diagonal, some)),
        Table(title, off_diagonal, note=some),
    ]


def _kmo_sentence(value: float, t: Translator) -> str:
    if value >= 0.8:
        return t("KMO is {value:.3f}: the variables have much in common, and suit a PCA well.", value=value)
    if value >= 0.6:
        return t("KMO is {value:.3f}: the variables have enough in common for a PCA.", value=value)
    if round(value, 3) >= LOW_KMO:
        return t("KMO is {value:.3f}: the variables have barely enough in common for a PCA.", value=value)
    low = t("KMO is {value:.3f}, below the usual minimum of 0.5.", value=value)
    return t.sentences(low, t.hint("Expect components that are hard to interpret."))


def _bartlett_sentence(pvalue: float, t: Translator) -> str:
    p = "p < 0.001" if pvalue < 0.001 else f"p = {pvalue:.3f}"
    if pvalue < SIGNIFICANT:
        return t("Bartlett's test shows that the variables are correlated ({p}).", p=p)
    return t("Bartlett's test does not show that the variables are correlated ({p}).", p=p)


def _kmo_by_variable(values: pd.Series, t: Translator) -> list[Block]:
    notes = []
    if low := values.index[values.round(3) < LOW_KMO].tolist():
        notes.append(t("{names} {names:is|are} below 0.5, and {names:fits|fit} poorly with the rest.", names=low))
    if alone := values.index[values.isna()].tolist():
        notes.append(t("{names} {names:has|have} no KMO, being correlated with no other variable.", names=alone))
    return [Table(t("KMO by variable"), values.to_frame(t("KMO")), note=t.sentences(*notes))]


def _script(study: Study) -> Iterator[str]:
    study.about_result(kmo)
    yield "save('kmo', pca.kmo(result).per_variable)"


TOPIC = Topic(
    "adequacy",
    Message("Adequacy"),
    None,
    (
        Section("adequacy", Message("KMO and Bartlett"), (tests,), level="main"),
        Section("residuals", Message("Residuals"), (residuals,)),
    ),
    figures={"residuals": residuals},
    script=_script,
)
