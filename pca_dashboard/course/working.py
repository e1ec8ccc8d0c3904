"""Any analysis worked step by step. In formulas the variables are X1, X2, ..., and tables give their names."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pca_core import Analysis, PCAResult
from pca_core.inputs import Floats
from pca_dashboard.blocks import Table, Text
from pca_dashboard.course.blocks import (
    ROUNDING,
    Formula,
    Part,
    Step,
    tex,
    tex_aligned,
    tex_factor,
    tex_matrix,
    tex_sum,
    working_format,
)
from pca_dashboard.course.textbook import Textbook, printed
from pca_dashboard.study import Study
from pca_dashboard.topics import components, doubts, variables
from pca_dashboard.wording import Translator

MOST_TYPESET, MOST_TABULATED, MOST_COMPONENTS, MOST_ROWS = 13, 30, 6, 15


@dataclass(frozen=True)
class Working:
    """`covariance_symbol` is LaTeX: S for a sample, and Σ for a population."""

    analysis: Analysis
    t: Translator
    book: Textbook
    covariance_symbol: str = "S"

    @property
    def result(self) -> PCAResult:
        return self.analysis.result

    @property
    def standardized(self) -> bool:
        return self.result.basis == "correlation"

    @property
    def symbol(self) -> str:
        """The symbol of the matrix that is decomposed."""
        return "R" if self.standardized else self.covariance_symbol

    @property
    def shown(self) -> int:
        """All components of a problem that can be done by hand, and otherwise the kept ones."""
        return self.result.rank if self.result.rank <= 3 else min(self.analysis.k, MOST_COMPONENTS)

    @property
    def names(self) -> list[str]:
        return [self.result.terms[name] for name in self.result.variables]

    @property
    def correlations(self) -> Floats:
        cells = self.result.correlation_among(slice(MOST_TABULATED)).to_numpy()
        return np.where(np.abs(cells) < ROUNDING, 0, cells)

    def cleaned(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Eigenvectors or loadings with no rounding errors for zeros. Only a loading can tell, as it has no unit."""
        shown = frame.iloc[:, : self.shown]
        return shown.mask(self.result.loadings.iloc[:, : self.shown].abs() < ROUNDING, 0)

    def table(self, step: str, title: str, frame: pd.DataFrame, spec: str = "") -> Sequence[Part]:
        return self.book.beside(step, Table(title, frame, spec or working_format(frame)), self.t)

    def by_variable(self, step: str, title: str, frame: pd.DataFrame, spec: str = "") -> Sequence[Part]:
        names = [name if name == f"X{i}" else f"X{i} {name}" for i, name in enumerate(self.names[: len(frame)], 1)]
        return self.table(step, title, frame.set_axis(names), spec)

    def matrix(self, step: str, symbol: str, title: str, cells: Floats, spec: str = "") -> Sequence[Part]:
        """Typeset if it is small. It is tabulated if it is large, or has printed figures to stand beside."""
        t, p = self.t, len(self.result.variables)
        if p <= MOST_TYPESET and not printed(self.book.example, step):
            return [Formula(f"{symbol} = {tex_matrix(cells, spec)}")]
        frame = pd.DataFrame(cells, columns=[f"X{i + 1}" for i in range(len(cells))])
        parts = list(self.by_variable(step, title, frame))
        if len(cells) < p:
            note = t("The first {count} of {total:,} variables are shown.", count=len(cells), total=p)
            parts.append(Text(note, "remark"))
        return parts


StepMaker = Callable[[Working], Step | None]


def means(work: Working) -> Step:
    result, t = work.result, work.t
    if not result.has_rows:
        key = pd.DataFrame({t("Variable"): work.names}, [f"X{i + 1}" for i in range(len(work.names))])
        given = Text(t("We are given a matrix, not the rows. The components do not depend on the means."))
        return Step(t("The variables"), [given] if list(key.index) == work.names else [given, Table(t("Symbols"), key)])
    values = result.values
    terms = rf"{tex_factor(values[0, 0])} + \cdots + {tex_factor(values[-1, 0])}"
    parts: list[Part] = [Text(t("Components are axes through the centre of the data, so find the centre first."))]
    if len(values) <= MOST_ROWS and values.shape[1] <= MOST_TYPESET:
        parts.append(Formula(rf"X^\top = {tex_matrix(values.T, '.6g')}"))
    parts.append(Formula(rf"\bar x_1 = \frac{{{terms}}}{{{len(values)}}} = {tex(result.means.iloc[0])}"))
    return Step(t("Means"), [*parts, *work.by_variable("means", t("Means"), result.means.to_frame("x̄"))])


def covariances(work: Working) -> Step | None:
    result, t = work.result, work.t
    if result.deviations is None:
        return None
    deviations = result.deviations.to_numpy()[:MOST_TABULATED]
    parts: list[Part] = [Text(t("Variances lie on the diagonal, and covariances off it."))]
    if result.has_rows:
        divisor = "n-1" if result.ddof else "n"
        products = r"\sum_{r=1}^n (x_{ri} - \bar x_i)(x_{rj} - \bar x_j)"
        parts.append(Formula(rf"s_{{ij}} = \frac{{1}}{{{divisor}}}{products}"))
    title, cells = t("The covariance matrix"), work.correlations * np.outer(deviations, deviations)
    return Step(title, [*parts, *work.matrix("covariances", work.covariance_symbol, title, cells)])


def correlations(work: Working) -> Step | None:
    """An analysis of the covariance matrix has no need of R."""
    if not work.standardized:
        return None
    t, deviations, cells = work.t, work.result.deviations, work.correlations
    formulas = [r"X^*_i = \frac{X_i - \bar x_i}{s_i}", r"r_{ij} = \frac{s_{ij}}{s_i\,s_j}"]
    if deviations is not None and len(cells) > 1:
        (a, b), r = deviations.iloc[:2], cells[0, 1]
        formulas.append(rf"r_{{12}} = \frac{{{tex(r * a * b)}}}{{{tex(a)} \times {tex(b)}}} = {tex(r, '.3f')}")
    parts = [
        Text(t("Dividing each variable by its standard deviation removes its unit, and turns S into R.")),
        Formula(*formulas),
        *work.matrix("", "R", t("The correlation matrix"), cells, ".3f"),
    ]
    return Step(t("Standardizing, and the correlation matrix"), parts)


def eigenvalues(work: Working) -> Step:
    result, t = work.result, work.t
    values, p, trace = result.eigenvalues.to_numpy(), len(result.variables), np.sum(result.spreads**2)
    equations = [rf"\lvert {work.symbol} - \lambda I \rvert = 0"]
    if p in (2, 3) and result.rank == p:  # the roots are positive, so the signs alternate
        powers = [r"\lambda^3", r"\lambda^2", r"\lambda", ""][-p - 1 :]
        terms = (f"{'+-'[i % 2]} {tex(abs(c))}{powers[i]}" for i, c in enumerate(np.poly(values)) if i)
        equations.append(f"{powers[0]} {' '.join(terms)} = 0")
    parts = [
        Text(t("The roots of the characteristic equation, largest first, are the variances of the components.")),
        Formula(*equations),
        *work.table("eigenvalues", t("Eigenvalues"), result.eigenvalues.to_frame("λ")),
        *components.caveats(result, t),
        Text(t("As a check, they add up to the diagonal: the total variance is kept.")),
        Formula(rf"\sum \lambda_k = {tex(values.sum())}", rf"\operatorname{{tr}} {work.symbol} = {tex(trace)}"),
    ]
    return Step(t("Eigenvalues"), parts)


def eigenvectors(work: Working) -> Step:
    t, vectors = work.t, work.cleaned(work.result.eigenvectors)
    parts: list[Part] = [
        Text(t("Put each eigenvalue back in, solve, and scale the solution to length 1.")),
        Formula(rf"({work.symbol} - \lambda_k I)\,u_k = 0", r"u_k^\top u_k = 1"),
    ]
    if len(vectors) <= 3:
        parts.append(_first_system(work))
    return Step(t("Eigenvectors"), [*parts, *work.by_variable("eigenvectors", t("Eigenvectors"), vectors)])


def _first_system(work: Working) -> Formula:
    """λ₁ gets the digits that it takes to follow the subtraction, which are many when one variance is nearly λ₁."""
    value, spreads = work.result.eigenvalues["PC1"], work.result.spreads
    cells = work.correlations * np.outer(spreads, spreads) - value * np.eye(len(spreads))
    cancelled = np.log10(value / np.abs(cells.diagonal()).clip(value * 1e-10).min())
    return Formula(rf"\lambda_1 = {tex(value, f'.{5 + int(cancelled)}g')}", f"{tex_matrix(cells)} u_1 = 0")


def equations(work: Working) -> Step:
    t, vectors = work.t, work.cleaned(work.result.eigenvectors)
    letter = "X^*" if work.standardized else "X"
    lines = (rf"Y_{k} &= {tex_sum(vectors[name], letter)}" for k, name in enumerate(vectors, 1))
    text = t("Each eigenvector holds the coefficients of one component, for variables measured from their means.")
    return Step(t("The components"), [Text(text), Formula(tex_aligned(lines))])


def shares(work: Working) -> Step:
    result, t = work.result, work.t
    values, share = result.eigenvalues.to_numpy(), tex(result.proportion.iloc[0], ".3%")
    quotient = rf"\frac{{{tex(values[0])}}}{{{tex(values.sum())}}}"
    frame = pd.DataFrame({"f": result.proportion, "F": result.cumulative})
    decimals = int(np.clip(-np.log10(result.proportion.iloc[work.shown - 1]), 3, 12))
    parts = [
        Text(t("A component's share f is its eigenvalue divided by the total. F adds up the shares so far.")),
        Formula(rf"f_1 = \frac{{\lambda_1}}{{\sum \lambda_k}} = {quotient} = {share}"),
        *work.table("shares", t("Total variance explained"), frame, f".{decimals}%"),
        Text(components.kept_sentence(result, work.analysis.k, t)),
    ]
    return Step(t("Shares of the variance"), parts)


def loadings(work: Working) -> Step:
    result, t = work.result, work.t
    u, table = work.cleaned(result.eigenvectors).iat[0, 0], work.cleaned(result.loadings)
    general, first = r"\sqrt{\lambda_k}\,u_{ik}", rf"\sqrt{{{tex(result.eigenvalues['PC1'])}}} \times {tex_factor(u)}"
    if not work.standardized:
        general, first = rf"\frac{{{general}}}{{s_i}}", rf"\frac{{{first}}}{{{tex(result.spreads[0])}}}"
    parts = [
        Text(t("A loading is the correlation of a variable with a component.")),
        Formula(rf"\rho_{{ik}} = {general}", rf"\rho_{{11}} = {first} = {tex(table.iat[0, 0], '.3f')}"),
        *work.by_variable("loadings", t("Loadings"), table),
    ]
    return Step(t("Loadings"), parts)


def communalities(work: Working) -> Step:
    result, t, k = work.result, work.t, work.analysis.k
    squares = [f"({tex(value, '.3f')})^2" for value in result.loadings.iloc[0, :k]]
    terms = " + ".join(squares if k <= 3 else [squares[0], r"\cdots", squares[-1]])
    held = pd.DataFrame({f"m = {m}": result.communalities(m) for m in range(max(1, k - 2), k + 1)})
    text = t(
        "Square a variable's loadings and add them over the m kept components: that share of its variance is kept."
    )
    parts = [
        Text(text),
        Formula(rf"v_1 = {terms} = {tex(held.iat[0, -1], '.3f')}"),
        *work.by_variable("communalities", t("Communalities"), held, ".4f"),
    ]
    return Step(t("Communalities"), parts)


def scores(work: Working) -> Step | None:
    result, t = work.result, work.t
    if not result.has_rows:
        return None
    table = result.scores(min(work.analysis.k, MOST_COMPONENTS)).iloc[:MOST_ROWS]
    u, row = work.cleaned(result.eigenvectors)["PC1"], result.values[0]
    terms = []
    for i in range(min(len(u), 3)):
        centred = f"{tex(row[i], '.8g')} - {tex_factor(result.means.iloc[i], '.8g')}"
        deviation = None if result.deviations is None or not work.standardized else result.deviations.iloc[i]
        value = f"({centred})" if deviation is None else rf"\frac{{{centred}}}{{{tex(deviation)}}}"
        terms.append(rf"{tex_factor(u.iloc[i], '.4f')} \times {value}")
    lines = [f"y_1 &= {terms[0]}", *(rf"&\quad + {term}" for term in terms[1:] + [r"\cdots"] * (len(u) > 3))]
    parts = [
        Text(t("Put an observation into a component's equation to get its score. For the first one:")),
        Formula(tex_aligned([*lines, f"&= {tex(table.iat[0, 0], '.4g')}"])),
        *work.table("", t("Scores"), table.rename_axis(None)),
    ]
    if len(table) < len(result.values):
        note = t("The first {count:,} of {total:,} rows are shown.", count=len(table), total=len(result.values))
        parts.append(Text(note, "remark"))
    return Step(t("Scores"), parts)


def interpretation(work: Working) -> Step:
    t, k = work.t, work.analysis.k
    readings = map(Text, variables.readings(work.result, k, t))
    return Step(t("Interpretation"), [*readings, *variables.warning(work.result, k, t)])


MATRIX: tuple[StepMaker, ...] = (means, covariances, correlations)
SOLUTION: tuple[StepMaker, ...] = (eigenvalues, eigenvectors, equations, shares, loadings, communalities, scores)


def worked(work: Working, lead: Sequence[Part], makers: Sequence[StepMaker]) -> list[Step]:
    """The steps that apply. The first begins with the `lead`."""
    first, *rest = filter(None, (make(work) for make in makers))
    return [Step(first.title, [*lead, *first.parts]), *rest]


def own_data(study: Study, t: Translator) -> list[Step]:
    work = Working(study.analysis, t, Textbook())
    return worked(work, doubts.cautions(study, t), (*MATRIX, *SOLUTION, interpretation))
