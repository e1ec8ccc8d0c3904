"""A short Python script that gives the same numbers. Users' text enters it only through `repr`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, is_dataclass
from typing import Any

from pca_core.analysis import Analysis
from pca_dashboard.wording import Translator


@dataclass(frozen=True)
class Origin:
    """Where the data came from: a `file` (its path, or typed bytes) read with `options`, or else an `example`."""

    title: str
    file: str | bytes | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    example: str | None = None


def script(analysis: Analysis, t: Translator, origin: Origin, setups: Sequence[Any] = ()) -> str:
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
    return "\n".join(lines) + "\n"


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
