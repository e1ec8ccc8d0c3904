"""Columns of answers on a rating scale, as ordered numbers."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import polars as pl

from pca_core.errors import Cure, Doubt, Message, Notice
from pca_core.reading.answers import PLAIN, is_answer, ranked, wording
from pca_core.reading.options import Options, Scale
from pca_core.reading.parsing.columns import Columns
from pca_core.reading.parsing.numerals import MARK, NUMBER

Mapped: TypeAlias = dict[str, float | None]
Answers: TypeAlias = Mapping[int, Counter[str]]  # for the place of each column, how often each answer was given
MOST_ANSWERS, SAMPLE_ROWS = 16, 200
ENOUGH_ANSWERS = 100  # to be sure that a level which nobody chose was not on offer
FEWEST_SHARING = 3  # columns with the same answers, to be taken for items


def read_scales(columns: Columns, options: Options) -> tuple[dict[str, Mapped], list[Notice]]:
    """Turn answers into numbers. The user's own mapping comes first, and an empty one keeps a column as text."""
    body = columns.body
    chosen = {columns.places[name]: dict(scale) for name, scale in options.scales if name in columns.places}
    sample = body.take(np.arange(min(len(body.lines), SAMPLE_ROWS)))
    answers: dict[int, Counter[str]] = {}
    sharing: dict[tuple[str, ...], list[int]] = {}
    for place in sorted(set(columns.wordy) - chosen.keys()):
        words = tuple(sorted(set(sample.column(place).to_list()) - {None}))
        sharing.setdefault(words, []).append(place)
        if not words or (len(words) <= MOST_ANSWERS and (ranked(words)[1] or words[0].endswith("分"))):
            counts = columns.text(place).drop_nulls().alias("answer").value_counts().sort("answer")
            answers |= {place: Counter(dict(counts.rows()))} if len(counts) <= MOST_ANSWERS else {}
    mappings = _anchored(answers) | _stated(answers)
    mappings |= _worded({place: counts for place, counts in answers.items() if place not in mappings}) | chosen
    named = {columns.names[place]: mapped for place, mapped in sorted(mappings.items()) if mapped}
    for name, mapped in named.items():
        _apply(columns, columns.places[name], mapped)
    notices = _notices(named, options)
    for words, places in sharing.items():
        unread = [columns.names[place] for place in places if place not in mappings]
        if len(unread) >= FEWEST_SHARING and 4 <= len(words) <= min(MOST_ANSWERS, len(body.lines) / 3):
            said = Message("{names} share the answers {answers}, which are not a known scale and were left as text.")
            notices.append(Doubt(said.template, code="unknown_scale", names=unread, answers=words))
    return named, notices


def _apply(columns: Columns, place: int, mapped: Mapped) -> None:
    cells, numbers, kinds = columns.body.column(place), columns.body.numbers[:, place], columns.body.kinds[:, place]
    numbers[:] = cells.replace_strict(mapped, default=pl.Series(numbers), return_dtype=pl.Float64).to_numpy()
    is_mapped = cells.is_in(list(mapped)).fill_null(False).to_numpy()
    kinds[is_mapped] = np.where(np.isnan(numbers[is_mapped]), MARK, NUMBER)


def _anchored(answers: Answers) -> dict[int, Mapped]:
    """Items with words at the two ends only, as in Never, 2, 3, 4, Always."""
    places = [place for place, counts in answers.items() if any(map(str.isdecimal, counts))]
    given = {answer for place in places for answer in answers[place] if is_answer(answer)}
    steps = sorted(filter(str.isdecimal, given), key=int)
    ends = tuple(sorted(given.difference(steps)))
    if len(places) < FEWEST_SHARING or len(ends) != 2 or len(set(ranked(ends)[1].values())) != 2:
        return {}
    low, high = sorted(ends, key=ranked(ends)[1].__getitem__)
    mapped: Mapped = {low: float(steps[0]) - 1, **{step: float(step) for step in steps}, high: float(steps[-1]) + 1}
    return dict.fromkeys(places, mapped)


def _stated(answers: Answers) -> dict[int, Mapped]:
    """Items whose answers all carry their own number, as in "5 - Strongly agree" or 5分."""
    found: dict[int, Mapped] = {}
    for place, counts in answers.items():
        given = tuple(filter(is_answer, counts))
        stated = {answer: float(answer) if answer.isdecimal() else wording(answer)[1] for answer in given}
        if given and None not in stated.values() and (ranked(given)[1] or all(each.endswith("分") for each in given)):
            found[place] = {answer: stated.get(answer) for answer in sorted(counts, key=lambda a: stated.get(a) or 0)}
    return found


@dataclass
class _Shared:
    """A scale: its family of words, the ranks in use, and the places of its items."""

    family: str
    levels: set[int]
    places: list[int]

    def admits(self, other: "_Shared", answer_count: int) -> bool:
        """With enough answers, items that never use the middle level do not have it."""
        skips_a_level = any(min(other.levels) < level < max(other.levels) for level in self.levels - other.levels)
        is_near = self.family == other.family and len(self.levels | other.levels) <= max(5, len(self.levels) + 1)
        return is_near and not (skips_a_level and answer_count >= ENOUGH_ANSWERS)


def _worded(answers: Answers) -> dict[int, Mapped]:
    """Items in words alone. Those that share a scale are numbered together, since one may leave a level unused."""
    ranks: dict[int, dict[str, int]] = {}
    alike: dict[tuple[str, frozenset[int]], list[int]] = {}
    for place, counts in answers.items():
        family, ranks[place] = _known_ranks(counts)
        if ranks[place]:
            alike.setdefault((family, frozenset(ranks[place].values())), []).append(place)
    scales: list[_Shared] = []
    for family, levels in sorted(alike, key=lambda kind: -len(kind[1])):  # the longest scales first
        places = alike[family, levels]
        own, count = _Shared(family, set(levels), places), sum(answers[place].total() for place in places)
        if scale := next((scale for scale in scales if scale.admits(own, count)), None):
            scale.levels |= levels
            scale.places += places
        else:
            scales.append(own)
    found: dict[int, Mapped] = {}
    for scale in scales:
        top = max(scale.levels)
        if top > PLAIN and scale.levels - {0} in ({-top, PLAIN, top}, {-top, -PLAIN, top}):
            scale.levels |= {-PLAIN, PLAIN}  # beside Agree and Strongly disagree, Disagree was on offer too
        numbers = {rank: float(number) for number, rank in enumerate(sorted(scale.levels), 1)}
        pairs = sorted({(rank, answer) for place in scale.places for answer, rank in ranks[place].items()})
        mapped: Mapped = {answer: numbers[rank] for rank, answer in pairs}
        mapped |= {answer: None for place in scale.places for answer in answers[place] if answer not in mapped}
        found |= dict.fromkeys(scale.places, mapped) if len(numbers) >= 3 else {}
    return found


def _known_ranks(counts: Counter[str]) -> tuple[str, dict[str, int]]:
    """The family of an item's answers and their ranks. There are none unless most of the answers are known."""
    given = tuple(filter(is_answer, counts))
    family, ranks = ranked(given)
    unknown, levels = [answer for answer in given if answer not in ranks], ranks.values()
    if len(unknown) == 1 and ranks and min(levels) < 0 < max(levels) and 0 not in levels:
        ranks = {**ranks, unknown[0]: 0}  # between two poles, the one word that is not known is the middle
    is_mostly_known = 2 * sum(counts[answer] for answer in ranks) > sum(counts[answer] for answer in given)
    return family, ranks if is_mostly_known else {}


def _notices(scales: dict[str, Mapped], options: Options) -> list[Notice]:
    """A doubt where a word was not known, or where a single such column may be meant as groups."""
    uses: dict[Scale, list[str]] = {}
    for name, mapped in scales.items():
        uses.setdefault(tuple(mapped.items()), []).append(name)
    notices: list[Notice] = []
    for scale, names in uses.items():
        steps = [f"{answer} = {'–' if number is None else format(number, 'g')}" for answer, number in scale]
        given = tuple(answer for answer, _ in scale if wording(answer)[1] is None and is_answer(answer))
        has_unknown = any(not answer.isdecimal() for answer in set(given) - ranked(given)[1].keys())
        is_doubtful = (has_unknown or len(scales) == 1) and names[0] not in dict(options.scales)
        as_text = Cure(Message("Keep them as text"), scales=(*options.scales, *((name, ()) for name in names)))
        cures = [as_text, Cure(Message("Change the numbers"), scales=...)] * is_doubtful
        said, kind = Message("In {names}, answers were read as numbers: {steps}."), Doubt if is_doubtful else Notice
        notices.append(kind(said.template, code="scale", cures=cures, names=names, steps=steps))
    return notices
