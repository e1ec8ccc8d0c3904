"""The choice of a rotation and of names for the components, which hold wherever components are shown."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

import pandas as pd

from pca_core import InputError, NotApplicable, PCAResult, Rotation, oblimin, promax, varimax
from pca_core.decomposition import keep
from pca_core.errors import Message
from pca_dashboard.project import Flag, choice, options
from pca_dashboard.solution import Solution
from pca_dashboard.study import Progress, Study
from pca_dashboard.topics.topic import LongWork, always

ROTATIONS = {"varimax": varimax, "promax": promax, "oblimin": oblimin}
STILL_MARKS = 0.7  # of a component's largest loading


@dataclass(frozen=True)
class Name:
    """Another k, basis or rotation renumbers the components, so a name follows its `marker`.

    That is the variable which loaded most on the component when it was named. Without one, the name stays on the code.
    """

    code: str
    text: str
    marker: str = ""

    def __str__(self) -> str:
        return f"{self.code} = {self.text}"


def code_and_name(text: str) -> Name:
    code, name = text.split("=", 1)
    return Name(code.strip().upper(), name.strip())


@options
class Options:
    rotation: Literal["none", "varimax", "promax", "oblimin"] = choice(
        "none",
        Message("Rotation"),
        Flag("--varimax", "rotate the kept components", action="store_const", const="varimax"),
        Flag("--promax", "rotate them by promax, which lets them correlate", action="store_const", const="promax"),
        Flag("--oblimin", "rotate them by direct oblimin, which does too", action="store_const", const="oblimin"),
        values={
            "none": Message("None"),
            "varimax": Message("Varimax"),
            "promax": Message("Promax"),
            "oblimin": Message("Oblimin"),
        },
    )
    component_names: tuple[Name, ...] = choice(
        (),
        Message("Names of the components"),
        Flag("--name", "name a component; repeat it for each", action="append", type=code_and_name, metavar="PC1=NAME"),
        names="cells",
    )


def is_rotated(study: Study) -> bool:
    return study.of(Options).rotation != "none"


def rotated(study: Study, progress: Progress | None = None) -> Rotation:
    if study.k == 1:
        cures = [keep(2)] if study.result.rank > 1 else []
        raise NotApplicable("One component cannot be rotated.", code="one_component", cures=cures)
    outcome = study.about_result(_attempt, study.of(Options).rotation, study.k, progress=progress)
    if isinstance(outcome, InputError):
        raise outcome.with_traceback(None)
    return outcome


ROTATING = LongWork("rotation", Message("Rotate"), rotated, is_quick=always)  # the core bounds its time


def shown(study: Study) -> Solution:
    """The solution to show. If the rotation is refused, it is unrotated, and the rotation's section says why."""
    with suppress(InputError):
        if is_rotated(study):
            return named(Solution(study.result, rotated(study)), study)
    return unrotated(study)


def unrotated(study: Study) -> Solution:
    return named(Solution(study.result), study)


def named(solution: Solution, study: Study) -> Solution:
    if not study.of(Options).component_names:
        return solution
    names = {code: name.text for code, name in _holders(solution.plain_loadings, study).items()}
    return Solution(solution.result, solution.rotation, names)


def with_name(study: Study, code: str, text: str) -> list[Name]:
    """The choice of names after one of the shown components gets a new name, or none for an empty text."""
    loadings = shown(study).plain_loadings
    former = _holders(loadings, study).get(code)
    others = [name for name in study.of(Options).component_names if name != former]
    return [*others, Name(code, text.strip(), loadings[code].abs().idxmax())] if text.strip() else others


def _attempt(result: PCAResult, method: str, k: int, progress: Progress | None = None) -> Rotation | InputError:
    """A refusal is cached too, since it can take as long as a rotation."""
    try:
        return ROTATIONS[method](result, k, progress=progress)
    except InputError as error:
        return error


def _holders(loadings: pd.DataFrame, study: Study) -> dict[str, Name]:
    """The name of each kept component that has one. Names of rotated components never pass to unrotated ones."""
    sizes, holders = loadings.iloc[:, : study.k].abs(), dict[str, Name]()
    for name in reversed(study.of(Options).component_names):
        if name.marker in sizes.index and name.code[:2] == sizes.columns[0][:2]:
            marked = sizes.loc[name.marker] / sizes.max()
            if marked.max() >= STILL_MARKS:
                holders.setdefault(name.code if marked.get(name.code) == 1 else marked.idxmax(), name)
        elif not name.marker and name.code in loadings:
            holders.setdefault(name.code, name)
    return holders
