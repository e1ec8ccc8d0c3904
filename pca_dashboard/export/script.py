"""A short Python script that gives the same numbers. Users' text enters it only through `repr`."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields, is_dataclass
from typing import Any

from pca_core.analysis import Analysis
from pca_dashboard.report import clustering, discriminant, ranking, regression, stability
from pca_dashboard.report.contents import Extras
from pca_dashboard.wording import Translator

NEW_LINE = repr("\n")
CALLS: dict[type, tuple[str, str, tuple[str, ...]]] = {
    ranking.Setup: ("ranking", "composite_ranking", ("weights", "table")),
    regression.Setup: ("regression", "regress", ("intercept", "coefficients", "error")),
    discriminant.Setup: ("discriminant", "discriminate", ("accuracy", "confusion", "predicted")),
    clustering.Setup: ("clustering", "cluster", ("labels",)),
}


@dataclass(frozen=True)
class Origin:
    """Where the data came from: a `file` (its path, or typed bytes) read with `options`, or else an `example`."""

    title: str
    file: str | bytes | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    example: str | None = None


def script(analysis: Analysis, t: Translator, origin: Origin, extras: Extras) -> str:
    lines = [
        "# " + t("Run this beside the data file, in a Python where pca-dashboard is installed."),
        "import pca_core as pca",
    ]
    if origin.file is None:
        lines += [
            "from pca_dashboard.examples import load_example",
            "",
            f"data = load_example({origin.example!r}, {t.language!r})",
        ]
    else:
        lines += ["", f"data = pca.read_table({', '.join([repr(origin.file), *_keywords(origin.options)])})"]
    lines += [
        f"settings = {_source(analysis.settings, always=('basis',))}",
        "analysis = pca.Analysis(data, settings)",
        "result, k = analysis.result, analysis.k",
        "",
        "print(*analysis.notices, sep='\\n')",
        "print(result.eigenvalues, result.cumulative, sep='\\n')",
        "print(result.loadings.iloc[:, :k], result.communalities(k), sep='\\n')",
    ]
    if analysis.result.has_rows:
        lines += ["scores = result.scores(k, unit_variance=settings.unit_variance)", "print(scores)"]
    if analysis.result.deviations is not None:
        lines += ["print(analysis.comparison.score_correlations)"]
    return "\n".join([*lines, *_further(analysis, extras)]) + "\n"


def _further(analysis: Analysis, extras: Extras) -> Iterator[str]:
    if extras.varimax and analysis.k > 1:
        yield "print(pca.varimax(result, k).loadings)"
    if extras.bootstrap:
        yield f"print(pca.bootstrap(result, {len(stability.assessed(analysis))}).shares)"
    if extras.supplementary:
        matrix = "" if analysis.result.has_rows else ", matrix=data"
        yield f"print(pca.supplementary_variables(result, {extras.supplementary!r}, k{matrix}))"
    for setup in extras.setups:
        name, function, shown = CALLS[type(setup)]
        yield f"\n{name} = pca.{function}({', '.join(['analysis', *_keywords(vars(setup))])})"
        printed = shown if analysis.result.has_rows else shown[:1]
        yield f"print({', '.join(f'{name}.{part}' for part in printed)}, sep={NEW_LINE})"


def _keywords(values: Mapping[str, Any]) -> list[str]:
    return [f"{name}={_source(value)}" for name, value in values.items()]


def _source(value: Any, always: tuple[str, ...] = ()) -> str:
    """Settings are written with only what differs from their defaults."""
    if not is_dataclass(value):
        return repr(value)
    chosen = {
        f.name: getattr(value, f.name) for f in fields(value) if f.name in always or getattr(value, f.name) != f.default
    }
    return f"pca.{type(value).__name__}({', '.join(_keywords(chosen))})"
