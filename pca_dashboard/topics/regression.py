"""Principal component regression: the equation, how well it predicts, and the collinearity that it tames."""

from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from pca_core.applications.regression import Regression, regress
from pca_core.errors import Cure, InputError, Message
from pca_dashboard.blocks import (
    Block,
    Figure,
    Lines,
    SideBySide,
    Table,
    Text,
    as_factors,
    format_for,
    linear_combination,
    strongest,
    strongest_note,
    terms_left_out,
)
from pca_dashboard.figures.kinds import bars
from pca_dashboard.figures.palette import BASIS_COLOURS, GREY
from pca_dashboard.figures.scores import drawn_rows, sample_note
from pca_dashboard.marks import Axis, Chart, Line, Points
from pca_dashboard.project import Flag, choice, options
from pca_dashboard.study import Study
from pca_dashboard.topics import validation
from pca_dashboard.topics.components import terms_note
from pca_dashboard.topics.topic import EVERYWHERE, Section, Topic, by_position, script_lines
from pca_dashboard.wording import Translator

HIGH_VIF = 10
WORTH_A_CHANGE = 0.95
MOST_BARS = 15
MOST_TERMS = 200
PRIME = "′"  # it marks the components that are made without the response


@options
class Options:
    response: str | None = choice(
        None,
        Message("Response to predict"),
        Flag("--regress", "principal component regression", metavar="RESPONSE"),
        names="numbers",
    )


def response(study: Study) -> str:
    """The last variable, unless another column is chosen."""
    return study.of(Options).response or str(study.result.variables[-1])


def fitted(study: Study) -> Regression:
    return study.fitted_model(regress, response=response(study))


VALIDATION = validation.long_work("regression", fitted, Options)


def finding(study: Study, t: Translator) -> list[Block]:
    model, other = fitted(study), fitted(study.other)
    lead = t(
        "{k} {k:component|components} of the other {p:,} variables {k:explains|explain} {share:.1%} of the variance "
        "of {name}.",
        k=model.k,
        p=len(model.coefficients),
        share=model.r_squared,
        name=model.response,
    )
    line = t(
        "With the matrix set to {basis}, {k} {k:component|components} would explain {share:.1%}.",
        basis=t.basis(other.result.basis),
        k=other.k,
        share=other.r_squared,
    )
    verdict, advice = "", list[Block]([validation.untested(t)])
    if VALIDATION.is_due(study):
        with suppress(InputError):  # `cross_validation` gives the reason
            verdict, advice = _verdict(model, t), _advice(model, t)
    return [Text(lead, "finding"), Text(t.sentences(verdict, line, validation.blank_rows(model, t))), *advice]


def equation(study: Study, t: Translator) -> list[Block]:
    model = fitted(study)
    slopes, deviations = model.coefficients.set_axis(model.terms), np.asarray(model.result.deviations)
    in_components = model.component_coefficients.add_suffix(PRIME)
    lines = [
        f"{model.response} = {_precisely(slopes, model.intercept, deviations)}",
        f"{model.response} = {linear_combination(in_components, model.observed.mean(), MOST_TERMS)}",
    ]
    meaning = t(
        "The first equation is in the original units. The second uses PC1′, PC2′ and so on, which are made without "
        "{name}, and so differ from PC1 and PC2.",
        name=model.response,
    )
    note = t.sentences(
        meaning, terms_left_out(len(slopes), t, MOST_TERMS), t.hint("The table's CSV file has every digit.")
    )
    columns = {t("Coefficient"): [model.intercept, *slopes]}
    columns[t("Standardized")] = [np.nan, *slopes * deviations / model.observed.std(ddof=study.settings.ddof)]
    with suppress(InputError):  # `collinearity` gives the reason
        columns[t("Least squares")] = [model.intercept_for(model.ols), *model.ols]
    frame = pd.DataFrame(columns, [t("Constant"), *model.terms])
    table = Table(t("Regression coefficients"), frame, ".6g", {t("Standardized"): ".3f"})
    return [Lines(t("The regression equation"), lines, note, equations=True), SideBySide(_scatter(model, t), table)]


def predictors(study: Study, t: Translator) -> list[Block]:
    model = fitted(study)
    vectors = model.result.eigenvectors.iloc[:, : model.k].set_axis(model.terms).add_suffix(PRIME)
    note = t.sentences(t("Each column holds the coefficients of one component."), terms_note(model.result, t))
    return [Table(t("The components of the predictors"), vectors, note=note)]


def cross_validation(study: Study, t: Translator) -> list[Block]:
    model, title = fitted(study), t("Cross-validated error")
    try:
        errors = model.errors
    except InputError as error:
        return [Text(t.say(error), "advice")]
    try:
        level, reason = (t("Least squares"), model.ols_error), ""
    except InputError as error:
        level, reason = None, t.say(error)
    y = Axis(t("Root mean square error"), low=0, grid=True)
    note = t.sentences(validation.method(model, t), t("With 0 components the mean is predicted."), reason)
    return [
        SideBySide(
            validation.curve(title, errors, model.k, y, t, level),
            validation.table(title, errors, format_for(errors), note, t),
        )
    ]


def collinearity(study: Study, t: Translator) -> list[Block]:
    model, title = fitted(study), t("Variance inflation factors")
    try:
        vif = model.vif
    except InputError as error:
        return [Text(t.sentences(t.say(error), t("Regression on components is not affected.")), "advice")]
    text = t("No factor exceeds {limit}, so least squares suffers little from collinearity here.", limit=HIGH_VIF)
    if vif.max() > HIGH_VIF:
        text = t(
            "Under least squares, collinearity multiplies the variance of the coefficient of {name} by {vif:,.0f}. "
            "With the kept components no factor exceeds {left:,.2f}, at the price of some bias.",
            name=vif.idxmax(),
            vif=vif.max(),
            left=np.ceil(model.remaining_vif.max() * 100) / 100,
        )
    frame = pd.DataFrame({t("Least squares"): vif, t("Kept components"): model.remaining_vif})
    shown = frame.iloc[strongest(vif, MOST_BARS)]
    note = strongest_note(len(shown), len(frame), t)
    picture = bars(shown, [GREY, BASIS_COLOURS[model.result.basis]], ",.2f", title)
    rule = t(
        "1 is the factor of an uncorrelated predictor. Above {limit} is commonly taken as serious.", limit=HIGH_VIF
    )
    return [Text(text), SideBySide(Figure(title, picture, note), Table(title, frame, ".2f", note=rule))]


def fit_picture(study: Study, t: Translator) -> list[Block]:
    return [_scatter(fitted(study), t)]


def fitted_values(study: Study, t: Translator) -> list[Block]:
    model = fitted(study)
    observed, values = model.observed.to_numpy(), model.fitted.to_numpy()
    columns = {t("Observed"): observed, t("Fitted"): values, t("Residual"): observed - values}
    return [Table(t("Fitted values"), pd.DataFrame(columns, model.fitted.index), format_for(values[:1000]))]


def _precisely(slopes: pd.Series, intercept: float, deviations: np.ndarray) -> str:
    """Six significant digits, as three decimals times a year would miss the response by a mile."""
    shown = slopes.iloc[strongest(slopes.abs() * deviations, MOST_TERMS)]
    shown = shown.set_axis(as_factors(shown.index))
    terms = [f"{'−' if value < 0 else '+'}\u00a0{abs(value):.6g}\u00a0{name}" for name, value in shown.items()]
    return " ".join([f"{intercept:.6g}".replace("-", "−"), *terms, *(["+ …"] if len(shown) < len(slopes) else [])])


def _size(value: float) -> str:
    return f"{value:,.0f}" if 100 <= value < 1e9 else f"{value:.3g}"


def _verdict(model: Regression, t: Translator) -> str:
    errors = {"error": _size(model.error), "mean": _size(model.errors.iat[0, 0])}
    try:
        return t(
            "The cross-validated error is {error}, against {ols} for ordinary least squares and {mean} for the mean "
            "alone.",
            ols=_size(model.ols_error),
            **errors,
        )
    except InputError:
        return t("The cross-validated error is {error}, against {mean} for the mean alone.", **errors)


def _advice(model: Regression, t: Translator) -> list[Block]:
    errors, blocks = model.errors[model.result.basis], list[Block]()
    if model.error >= errors[0]:
        blocks.append(Text(t("These components predict new rows no better than the mean does."), "warning"))
    best = int((errors <= errors.min() + 1e-9 * errors[0]).idxmax())
    if best and errors[best] + 1e-9 * errors[0] < WORTH_A_CHANGE * min(model.error, errors[0]):
        text = t(
            "The error is lowest with {k} {k:component|components} ({error}).",
            k=best,
            error=_size(errors[best]),
        )
        every = t("That is all of them, and so ordinary least squares.") if best == len(model.coefficients) else ""
        blocks.append(Text(t.sentences(text, every), "advice", (Cure(Message("Keep {k}", k=best), k=best),)))
    return blocks


def _scatter(model: Regression, t: Translator) -> Figure:
    known = model.known
    points = np.array([model.observed, model.fitted]).take(known, axis=1).T
    rows = drawn_rows(points - points.mean(axis=0))
    notes = [t("A perfect fit would lie on the line."), sample_note(len(rows), len(points), t)]
    diagonal = Line(np.array([[points.min()] * 2, [points.max()] * 2]), GREY, width=0.6)
    dots = Points(points[rows], BASIS_COLOURS[model.result.basis], hover=model.fitted.index[known[rows]])
    x, y = Axis(t("Observed {name}", name=model.response)), Axis(t("Fitted {name}", name=model.response))
    return Figure(t("Fitted against observed"), Chart([diagonal, dots], x, y, equal_units=True), t.sentences(*notes))


def _method(study: Study, t: Translator) -> str:
    model = fitted(study)
    return t(
        "{name} was regressed on {k} {k:component|components} of a separate analysis of the other {p:,} variables.",
        name=model.response,
        k=model.k,
        p=len(model.coefficients),
    )


def _columns(study: Study, t: Translator) -> pd.DataFrame:
    model = fitted(study)
    return by_position(model.fitted.rename(t("Predicted {name}", name=model.response)), model.positions)


def _summary(study: Study) -> dict[str, Any]:
    model = fitted(study)
    fit = {"k": model.k, "r_squared": model.r_squared, "cross_validated_error": model.error}
    return {"regression": {"intercept": model.intercept, "coefficients": model.coefficients.to_dict(), **fit}}


def _script(study: Study) -> list[str]:
    parts = ("intercept", "coefficients", "error")
    return script_lines("regression", "regress", fitted(study), parts, response=response(study))


TOPIC = Topic(
    "regression",
    Message("Regression"),
    finding,
    (
        Section("equation", Message("Equation"), (equation, predictors), outputs=EVERYWHERE, level="main"),
        Section(
            "validation",
            Message("Cross-validation"),
            (cross_validation,),
            applies=VALIDATION.is_due,
            outputs=EVERYWHERE,
            level="main",
        ),
        Section("collinearity", Message("Collinearity"), (collinearity,), outputs=EVERYWHERE),
        Section("fitted", Message("Fitted values"), (fitted_values,), outputs=EVERYWHERE),
    ),
    options=Options,
    on_request=(),
    work=VALIDATION,
    summary=_summary,
    script=_script,
    figures={"fitted": fit_picture, "errors": cross_validation, "collinearity": collinearity},
    method=_method,
    columns=_columns,
)
