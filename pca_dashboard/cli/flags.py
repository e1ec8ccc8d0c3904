"""The flags of `analyze` that make choices, built from the choices' own declarations."""

import csv
import shlex
from argparse import SUPPRESS, ArgumentParser, Namespace
from typing import Any, Literal, get_args, get_origin

from pca_core.errors import Cure, InputError
from pca_core.reading.options import Options as Reading
from pca_dashboard.marks import PrintStyle
from pca_dashboard.project import CHOICES, Choice, Contents, Project
from pca_dashboard.project.description import lapsed_sentence
from pca_dashboard.project.matching import match
from pca_dashboard.study import Study
from pca_dashboard.topics import TOPICS, biplot, solution
from pca_dashboard.wording import Translator

LONGEST_VALUE = 300  # in a cure; thousands of names would bury the sentence
REQUESTED_TOPICS = [topic for topic in TOPICS if topic.on_request is not None]


def add_flags(parser: ArgumentParser) -> None:
    """A flag that is not given sets nothing, so that a project keeps its own choice."""
    analysis = parser.add_argument_group("analysis")
    applications = parser.add_argument_group("applications")
    groups = {topic.options: applications for topic in REQUESTED_TOPICS}
    groups[Contents] = parser.add_argument_group("contents of a report")
    groups[Reading] = parser.add_argument_group("reading (detected unless given)")
    groups[biplot.Options] = parser.add_argument_group("score plot and biplot")
    groups[PrintStyle] = parser.add_argument_group("print style of figures")
    for topic in REQUESTED_TOPICS:
        for flag in topic.on_request or ():
            applications.add_argument(
                flag.name, dest="opened", action="append_const", const=topic.code, **flag.settings
            )
    for choice in CHOICES.values():
        group = groups.get(choice.group, analysis)
        if sum(flag.settings.get("action") == "store_const" for flag in choice.about.flags) > 1:
            group = group.add_mutually_exclusive_group()
        for flag in choice.about.flags:
            settings = flag.settings if "action" in flag.settings else _parsing(choice) | flag.settings
            target = f"{choice.name} {flag.opens}".strip()
            group.add_argument(flag.name, dest=target, default=SUPPRESS, **settings)


def given_choices(options: Namespace, project: Project) -> dict[str, Any]:
    """A flag of a topic's options also opens that topic. Sections are added to and omitted from the project's own."""
    given, opened = dict[str, Any](), list(options.opened or ())
    for target, value in vars(options).items():
        name, *topics = target.split()
        if name in CHOICES and name != "opened":
            given[name] = (*given[name], *value) if name in given else value  # two flags for one list add up
            opened += topics
    if "threshold" in given:
        given.setdefault("retention", "cumulative")
    if "retention" in given:
        given.setdefault("k", None)  # a project's fixed number would win over the rule
    groups = {CHOICES[name].group for name in given}
    opened += [topic.code for topic in REQUESTED_TOPICS if topic.options in groups]
    contents = project.of(Contents)
    contents = contents.ticked([code for code in opened if code in contents.omitted], None)
    contents = contents.ticked(given.get("added", ()), True).ticked(given.get("omitted", ()), False)
    return given | {
        "opened": list(dict.fromkeys([*contents.opened, *opened])),
        "added": contents.added,
        "omitted": contents.omitted,
        **({"dropped": ()} if "variables" in given else {}),
    }


def check_choices(study: Study) -> None:
    """Refuse the flags that the core never sees, and that would otherwise do nothing in silence."""
    lapsed = match(study.project, study.data).lapsed
    idle = {name: value for name, value in lapsed.items() if not CHOICES[name].about.names}
    if idle:
        raise InputError("{names}", code="idle_flag", names=[lapsed_sentence(idle, study.t)])
    given = {name: study.project[name] for name in study.insisted}
    axes = [given[name] for name in ("across", "up") if name in given]
    named = [name.code for name in given.get("component_names", ())]
    if not axes and not named:
        return
    codes = list(dict.fromkeys([*solution.shown(study).codes, *solution.unrotated(study).codes]))
    for code in (*axes, *named):
        if code not in codes:
            raise InputError(
                "There is no component called {name}. The components are {names}.",
                code="unknown_component",
                name=code,
                names=codes,
            )


def as_flags(cure: Cure, t: Translator) -> str:
    """A cure as flags, such as "Fill with the mean: --missing mean", or nothing if no flag can do it."""
    spelled = [_spelled(name, value) for name, value in cure.options.items()]
    return t("{label}: {value}", label=t.say(cure.action), value=" ".join(spelled)) if all(spelled) else ""


def names(text: str) -> tuple[str, ...]:
    """Separated by commas; a name with a comma of its own goes in double quotes."""
    return tuple(name.strip() for name in next(csv.reader([text], skipinitialspace=True), []) if name.strip())


def _parsing(choice: Choice) -> dict[str, Any]:
    is_optional = type(None) in get_args(choice.type)
    kind = get_args(choice.type)[0] if is_optional else choice.type
    if kind is bool:
        return {"action": "store_true"}
    if get_origin(kind) is Literal:
        return {"choices": get_args(kind)}
    return {"type": names if get_origin(kind) is tuple else kind}


def _spelled(name: str, value: Any) -> str:
    for flag in CHOICES[name].about.flags if name in CHOICES else ():
        if value is True or flag.settings.get("const", ...) == value is not ...:
            return flag.name
        if "const" not in flag.settings and value is not None and value is not False:
            is_repeated = flag.settings.get("action") == "append" and isinstance(value, tuple)
            words = ["..." if each is ... else flag.spell(each) for each in (value if is_repeated else [value])]
            return " ".join(
                f"{flag.name} {shlex.quote(word) if len(word) < LONGEST_VALUE else '...'}" for word in words
            )
    return ""
