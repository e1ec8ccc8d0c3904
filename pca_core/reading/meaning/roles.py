"""Which columns are variables, by the table of `rules`, and what to tell the user of the others."""

import re
from dataclasses import dataclass
from typing import Any

from pca_core.errors import Cure, Doubt, Message, Notice
from pca_core.reading.meaning.keys import Keys
from pca_core.reading.meaning.rules import RULES, Column, Role, Rule
from pca_core.reading.meaning.traits import Traits


@dataclass(frozen=True)
class Roles:
    """Places of columns in the grid. `aside` has the role of each column of numbers that is not a variable."""

    variables: list[int]
    aside: dict[int, Role]
    keys: Keys
    notices: list[Notice]


def assign_roles(traits: Traits) -> Roles:
    columns, fitting = traits.columns, _fitting_rules(traits)
    aside: dict[int, Role] = {place: rule.role for place, rule in fitting.items() if rule.role != "variable"}
    variables = [place for place in columns.numeric if place not in aside]
    keys, notices = Keys(traits, aside), _notices(columns.names, fitting, variables)
    if unused := [
        columns.names[place] for place in columns.textual if place not in (keys.label, keys.time, keys.group)
    ]:
        notices.append(Notice("Set aside as text, not variables: {names}.", code="text_columns", names=unused))
    return Roles(variables, aside, keys, notices)


def _fitting_rules(traits: Traits) -> dict[int, Rule]:
    """The first rule that fits each column of numbers, if any does."""
    unruled = {place: Column(traits.columns.body.numbers[:, place]) for place in traits.every()}
    fitting: dict[int, Rule] = {}
    for rule in RULES:
        matches = re.compile(rule.names).fullmatch
        for place in rule.among(traits):
            if place in unruled and matches(traits.names[place]) and rule.test(unruled[place]):
                fitting[place] = rule
                del unruled[place]
    # A doubtful rule gives way where it would leave nothing to analyse, unless this may be a long table.
    if len(unruled) < 2 and not (traits.columns.textual and traits.width == 2):
        fitting = {place: rule for place, rule in fitting.items() if not rule.is_doubtful or place in traits.below}
    return dict(sorted(fitting.items()))


def _notices(names: dict[int, str], fitting: dict[int, Rule], variables: list[int]) -> list[Notice]:
    alike: dict[tuple[Message, bool, bool], list[int]] = {}
    for place, rule in fitting.items():
        alike.setdefault((rule.reason, rule.role == "variable", rule.is_doubtful), []).append(place)
    notices: list[Notice] = []
    for (reason, is_kept, is_doubtful), places in alike.items():
        values: dict[str, Any] = {"code": "role", "reason": reason, "names": [names[place] for place in places]}
        others = tuple(names[place] for place in sorted(set(variables).symmetric_difference(places)))
        if is_kept:
            cure = Cure(Message("Set them aside"), variables=others)
            notices.append(Doubt("Kept as variables, though they may be {reason}: {names}.", cures=[cure], **values))
        else:
            cure = Cure(Message("Make {count:it a variable|them variables}", count=len(places)), variables=others)
            notice = Notice("Set aside as {reason}, not variables: {names}.", **values)
            notices.append(Doubt(notice.template, cures=[cure], **values) if is_doubtful else notice)
    return notices
