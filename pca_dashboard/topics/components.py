"""How much each component holds: the scree plot, the variance table and the equations."""

from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from pca_core.decomposition import PCAResult
from pca_core.diagnostics.retention import average_eigenvalue, cuts_close_pair
from pca_core.errors import Cure, Message
from pca_core.inputs import Floats
from pca_dashboard.blocks import Block, Figure, Lines, Table, Text, components_note, linear_combination, terms_left_out
from pca_dashboard.figures import kinds
from pca_dashboard.figures.palette import BASIS_COLOURS
from pca_dashboard.study import Study
from pca_dashboard.topics import ratings
from pca_dashboard.topics.solution import shown, unrotated
from pca_dashboard.topics.topic import EVERYWHERE, Section, Topic
from pca_dashboard.topics.variables import swamping
from pca_dashboard.wording import Translator

MOST_BARS = 30
MOST_EQUATIONS = 10
MANY_COMPONENTS, FAR_FEWER = 8, 2 / 3
MANY_FACTORS = 5  # for a questionnaire
QUICK_VARIABLES = 60  # for which parallel analysis takes no time that a reader would notice


def kept_sentence(result: PCAResult, k: int, t: Translator) -> str:
    if k == 1:
        return t(
            "One component holds {share:.1%} of the variance of {p:,} variables.",
            share=result.cumulative.iloc[0],
            p=len(result.variables),
        )
    return t(
        "{k} components hold {share:.1%} of the variance of {p:,} variables, and PC1 alone holds {first:.1%}.",
        k=k,
        share=result.cumulative.iloc[k - 1],
        p=len(result.variables),
        first=result.proportion.iloc[0],
    )


def finding(study: Study, t: Translator) -> list[Block]:
    swamped = [Text(sentence) for sentence in [swamping(study.result, t)] if sentence]
    return [
        Text(kept_sentence(study.result, study.k, t), "finding"),
        *swamped,
        *fewer(study, t),
        *caveats(study.result, t),
        *close_cut(study, t),
    ]


def fewer(study: Study, t: Translator) -> list[Block]:
    """Advise fewer components. With many weakly related variables, the threshold keeps mostly noise."""
    result, settings = study.result, study.settings
    many = t.hint("So many components are hard to read, and most may be noise.")
    if not many or settings.k or settings.retention != "cumulative" or study.k < MANY_FACTORS:
        return []
    if study.k < MANY_COMPONENTS and not ratings.are_ratings(study):
        return []
    sentences, cures = [], []
    is_known = bool(result.n and result.n > result.rank)
    horn = study.analysis.parallel().k if is_known and len(result.variables) <= QUICK_VARIABLES else None
    if horn and horn <= FAR_FEWER * study.k:
        sentences.append(t("By parallel analysis, {k} {k:stands|stand} out from noise.", k=horn))
        cures.append(Cure(Message("Keep {k}, by parallel analysis", k=horn), retention="parallel"))
    above = average_eigenvalue(result).k
    if 0 < above <= FAR_FEWER * study.k and above != horn:
        sentences.append(t("{k} {k:has|have} an eigenvalue above the average.", k=above))
        cures.append(Cure(Message("Keep {k}, by eigenvalue", k=above), retention="average"))
    if is_known and horn is None:
        cures.append(Cure(Message("Let parallel analysis decide"), retention="parallel"))
    text = t.sentences(many, *sentences)
    return [Text(text, "advice", tuple(cures))] if cures else []


def close_cut(study: Study, t: Translator) -> list[Block]:
    result, k = study.result, study.k
    if not cuts_close_pair(result, k):
        return []
    text = t(
        "PC{k} is kept and PC{next} is not, but their shares are nearly equal ({last:.1%} and {following:.1%}).",
        k=k,
        next=k + 1,
        last=result.proportion.iloc[k - 1],
        following=result.proportion.iloc[k],
    )
    return [Text(t.sentences(text, t.hint("Keep or drop them together.")), "advice")]


def caveats(result: PCAResult, t: Translator) -> list[Text]:
    """Eigenvalues that are zero or equal."""
    p, zeros = len(result.variables), len(result.variables) - result.rank
    texts = [
        t(
            "{components} have equal eigenvalues, so their directions are not unique "
            "and they have a meaning only together.",
            components=run,
        )
        for run in result.ties[:3]
    ]
    if zeros and result.rank + 1 == result.n:
        texts.append(
            t(
                "{n:,} rows allow only {rank:,} {rank:component|components} of the {p:,} variables. "
                "The other eigenvalues are zero.",
                n=result.n,
                rank=result.rank,
                p=p,
            )
        )
    elif zeros:
        texts.append(
            t(
                "{count:,} {count:eigenvalue is|eigenvalues are} zero and not shown, because some variables are exact "
                "combinations of others.",
                count=zeros,
            )
        )
    return [Text(text, "advice") for text in texts]


def scree(
    result: PCAResult, k: int, threshold: float | None, t: Translator, rules: Mapping[str, Floats] | None = None
) -> Figure:
    """`rules` are eigenvalues to beat, drawn in place of the cumulative curve."""
    eigenvalues = result.eigenvalues.to_numpy()
    chart = kinds.scree(eigenvalues[:MOST_BARS], eigenvalues.sum(), k, BASIS_COLOURS[result.basis], t, threshold, rules)
    return Figure(
        t("Scree plot"), chart, t.sentences(t("Solid bars are kept."), components_note(MOST_BARS, result.rank, t))
    )


def own_scree(study: Study, t: Translator) -> Figure:
    """The threshold is not drawn where another rule has taken its place."""
    settings = study.settings
    return scree(study.result, study.k, settings.threshold if settings.retention == "cumulative" else None, t)


def variance_table(result: PCAResult, t: Translator) -> Table:
    eigenvalue = t("Eigenvalue")
    frame = pd.DataFrame(
        {eigenvalue: result.eigenvalues, t("Share"): result.proportion, t("Cumulative"): result.cumulative}
    )
    return Table(t("Total variance explained"), frame, ".2%", {eigenvalue: eigenvalue_format(result)})


def full_variance_table(study: Study, t: Translator) -> Table:
    """After a rotation it has the initial, the kept and the rotated columns side by side, as in SPSS."""
    solution, plain = shown(study), variance_table(study.result, t)
    if solution.rotation is None:
        return replace(plain, frame=plain.frame.rename(index=solution.heading))
    initial, shares = plain.frame.reset_index(drop=True), solution.proportion.to_numpy()
    initial.columns = ["λ", "%", t("cum. %")]  # short, so that ten columns fit on a page
    after = pd.DataFrame({"": solution.proportion.index, t("variance"): solution.rotation.variances.array, "%": shares})
    if solution.rotation.oblique:
        note = t("These rotated components correlate, so their variances overlap and do not add up.")
    else:
        after[t("cum. %")] = shares.cumsum()
        note = t("Rotation spreads the same total differently. These variances are not eigenvalues.")
    stages = {t("Initial"): initial, t("Kept"): initial.iloc[: study.k], t("Rotated"): after}
    frame = pd.concat(stages, axis=1).set_axis(pd.RangeIndex(1, len(initial) + 1))
    headings = [f"{stage} {column}".strip() for stage, column in frame.columns]
    is_variance = frame.columns.get_level_values(1).isin(["λ", t("variance")])
    formats = dict.fromkeys(pd.Index(headings)[is_variance], eigenvalue_format(study.result))
    return Table(plain.title, frame.set_axis(headings, axis=1), plain.format, formats, note)


def eigenvalue_format(result: PCAResult) -> str:
    values = result.eigenvalues.to_numpy()
    return ".4f" if values[-1] >= 5e-4 and values[0] < 1e7 else ".5g"


def variance(study: Study, t: Translator) -> list[Block]:
    return [own_scree(study, t), full_variance_table(study, t)]


def terms_note(result: PCAResult, t: Translator) -> str:
    if result.basis == "correlation":
        return t("Each name stands for the variable minus its mean, divided by its standard deviation.")
    return t("Each name stands for the variable minus its mean, in its own unit.")


def equations(study: Study, t: Translator) -> list[Block]:
    result = study.result
    vectors = unrotated(study).headed(result.eigenvectors).iloc[:, : min(study.k, MOST_EQUATIONS)]
    vectors = vectors.rename(index=result.terms)
    notes = [
        terms_note(result, t),
        t("The coefficients are the eigenvectors, not the loadings."),
    ]
    notes += [components_note(MOST_EQUATIONS, study.k, t), terms_left_out(len(vectors), t)]
    lines = [f"{name} = {linear_combination(vectors[name])}" for name in vectors]
    return [Lines(t("The components as equations"), lines, t.sentences(*notes), equations=True)]


def _script(study: Study) -> list[str]:
    return ["save('variance', pd.concat([result.eigenvalues, result.proportion, result.cumulative], axis=1))"]


TOPIC = Topic(
    "components",
    Message("Components"),
    finding,
    (
        Section("variance", Message("Variance"), (variance,), outputs=EVERYWHERE, level="main"),
        Section("equations", Message("Equations"), (equations,), level="main"),
    ),
    script=_script,
    figures={"scree": variance},
)
