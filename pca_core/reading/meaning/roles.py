"""Which columns are variables, by the table of `rules`, and what to tell the user of the others."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from pca_core.errors import Cure, Doubt, Message, Notice
from pca_core.reading.meaning import words
from pca_core.reading.meaning.keys import MOST_TRIED, Keys
from pca_core.reading.meaning.rules import RULES, Column, Role, Rule
from pca_core.reading.meaning.traits import Traits
from pca_core.reading.parsing.columns import Columns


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
    unused = [place for place in columns.textual if place not in (keys.label, keys.time, keys.group)]
    if unused:
        names = [columns.names[place] for place in unused]
        notices.append(Notice("Set aside as text, not variables: {names}.", code="text_columns", names=names))
    notices += _unread_numbers(columns, sorted(set(unused) - set(traits.from_a_platform() if unused else ())))
    return Roles(variables, aside, keys, notices)


def _unread_numbers(columns: Columns, places: list[int]) -> list[Notice]:
    """Measurements in a notation that is not known, such as 27.1 (3.0) or 2:35.4, must not pass for words."""
    top, cells = columns.body.take(np.arange(min(len(columns.body.lines), 50))), {}
    for place in places[:MOST_TRIED]:
        texts = top.column(place).drop_nulls()
        if texts.n_unique() > len(top.lines) / 2 and texts.str.contains(words.UNREAD_NUMBERS).sum() > 0.8 * len(texts):
            cells[columns.names[place]] = texts[0][:20]
    if not cells:
        return []
    return [
        Doubt(
            "{names} {names:is|are} left out, since cells such as “{cell}” cannot be read as one number.",
            code="unread_numbers",
            names=[*cells],
            cell=next(iter(cells.values())),
        )
    ]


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
