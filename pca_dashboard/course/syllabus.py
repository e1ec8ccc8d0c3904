"""The lessons. Each is a Markdown file a language, with markers where computed blocks go.

`<!-- predict -->` opens a question whose options are a task list, and any marker ends it. `<!-- experiment -->` does
nothing more, `<!-- verdict -->` tells the student how they did, and any other names a function in `EXHIBITS`.
"""

import re
from functools import cache
from pathlib import Path
from threading import Lock

from pca_dashboard.course import experiments, geometry
from pca_dashboard.course.blocks import Part, Prediction, Prose, Verdict
from pca_dashboard.wording import Translator

LESSONS = ("variance", "eigenvectors", "units", "loadings", "how-many", "biplot")
MARKER = re.compile(r"^<!-- (\w+) -->$", re.MULTILINE)
OPTION = re.compile(r"^- \[([ x])\] (.+)$", re.MULTILINE)
EXHIBITS = {
    exhibit.__name__: exhibit
    for exhibit in (
        *(geometry.the_cloud, geometry.turning_axis, geometry.best_axis, geometry.second_axis),
        *(geometry.rotation, geometry.diagonalized, geometry.round_to_flat, geometry.parabola),
        *(experiments.changing_unit, experiments.three_units),
        *(experiments.film_share, experiments.filling_up, experiments.two_tables, experiments.live_identities),
        *(experiments.rebuilding, experiments.pure_noise),
        *(experiments.the_biplot, experiments.reading_off, experiments.cosines),
    )
}
_BUILDING = Lock()


@cache
def source(code: str, language: str) -> tuple[str, str]:
    """A lesson's title and the rest of its file."""
    text = (Path(__file__).parent / "lessons" / language / f"{code}.md").read_text(encoding="utf-8")
    title, _, body = text.partition("\n")
    return title.removeprefix("# "), body


def titles(t: Translator) -> dict[str, str]:
    return {code: f"{number}. {source(code, t.language)[0]}" for number, code in enumerate(LESSONS, 1)}


def lesson(code: str, t: Translator, narrow: bool) -> list[Part]:
    """The same for every student, and so built once, even if a whole class asks at the same moment."""
    with _BUILDING:
        return _built(code, t, narrow)


@cache
def _built(code: str, t: Translator, narrow: bool) -> list[Part]:
    opening, *rest = MARKER.split(source(code, t.language)[1])
    parts: list[Part] = [Prose(opening.strip())]
    asked: list[Prediction] = []
    for marker, text in zip(rest[::2], rest[1::2], strict=True):
        if marker == "predict":
            marks, options = zip(*OPTION.findall(text), strict=True)
            asked.append(
                Prediction(f"{code} {len(asked) + 1}", OPTION.sub("", text).strip(), options, marks.index("x"))
            )
            parts.append(asked[-1])
            continue
        if marker == "verdict":
            parts.append(Verdict(asked[-1]))
        elif marker != "experiment":
            parts += EXHIBITS[marker](t, narrow)
        if text.strip():
            parts.append(Prose(text.strip()))
    return parts
