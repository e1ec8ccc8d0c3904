"""Rows that are not observations: totals, means and codes. Left in, one such row can make a component of its own."""

import re
from dataclasses import replace
from itertools import product

import numpy as np

from pca_core.errors import Caution, Cure, Doubt, Message, Notice
from pca_core.inputs import Floats
from pca_core.reading.meaning import words
from pca_core.reading.meaning.rules import ROW_RULES, RowRule, Rows
from pca_core.reading.meaning.subtotals import subtotals, sums_up_those_above
from pca_core.reading.parsing.columns import Columns
from pca_core.reading.parsing.numerals import EMPTY

FOOT_ROWS, FEWEST_ROWS = 8, 6
MOST_COLUMNS = 12  # that are added up
MOST_LABELS = 40  # from each end that are tried, since trying one may add up whole columns
END_ROWS = 2000  # at each end of a long table, whose labels are read


def without_summaries(columns: Columns, *, keep: bool) -> tuple[Columns, list[Notice]]:
    """Rows that are known by their name alone are a caution, and those known by their numbers a doubt."""
    height, places = len(columns.body.lines), columns.numeric
    if len(places) < 2 or height < 3:
        return columns, []
    numbers = [columns.body.numbers[:, place] for place in places[:: len(places) // (MOST_COLUMNS + 1) + 1]]
    fitting: dict[int, RowRule] = {}
    candidates = _candidates(columns, numbers)
    for rule, (label, candidate) in product(ROW_RULES, candidates):
        if candidate.places[0] not in fitting and re.fullmatch(rule.labels, label) and rule.test(candidate):
            fitting |= dict.fromkeys(candidate.places, rule)
    unnamed = _unnamed(columns, np.column_stack(numbers), list(fitting)) if height <= END_ROWS else []
    rows = sorted({*fitting, *unnamed})
    guessed = len(rows) > len(fitting) or any(rule.is_doubtful for rule in fitting.values())
    if not rows or height - len(rows) < 2:
        return columns, []
    cells = [columns.body.row(row)[min(columns.textual)] if columns.textual else "" for row in rows]
    shown = [cell or Message("row {row:,}", row=row + 1) for cell, row in zip(cells, rows, strict=True)]
    if keep:
        kept = Caution("Kept, though they look like totals or codes: {rows}.", code="totals_kept", rows=shown)
        return columns, [kept]
    said, kind = Message("Left out as totals, averages or codes: {rows}."), Doubt if guessed else Caution
    notice = kind(said.template, code="totals", rows=shown, cures=[Cure(Message("Keep these rows"), all_rows=True)])
    return replace(columns, body=columns.body.take(np.delete(np.arange(height), rows))), [notice]


def _unnamed(columns: Columns, numbers: Floats, named: list[int]) -> list[int]:
    """Subtotals, whatever follows a table's own total or mean, and the zeros of formulas in its unused rows."""
    height = len(numbers)
    foot = max(height - FOOT_ROWS, 2 * height / 3)
    end = min((row for row in named if row >= foot and sums_up_those_above(numbers, row)), default=height)
    end = min(end, _used_height(columns))
    tried = [rows for rows in (np.arange(height), np.setdiff1d(np.arange(end), named)) if len(rows) >= FEWEST_ROWS]
    found = (rows[subtotals(numbers[rows])].tolist() for rows in tried[: 1 + bool(named or end < height)])
    return [*next(filter(None, found), []), *range(end, height)]


def _used_height(columns: Columns) -> int:
    """Where all other rows have a name, those at the end with no name and only zeros hold formulas, not data."""
    body = columns.body
    is_named = np.asarray(body.kinds[:, columns.textual].any(axis=1))
    named = int(is_named.sum())
    are_unused = named and is_named[:named].all() and (body.numbers[named:, columns.numeric] == 0).all()
    return named if are_unused else len(is_named)


def _candidates(columns: Columns, numbers: list[Floats]) -> list[tuple[str, Rows]]:
    """The rows that are worth a look, by their label or by their numbers."""
    height, labels = len(columns.body.lines), _labels(columns)
    foot = {label: rows[0] for label, rows in labels.items() if len(rows) == 1 and rows[0] >= height - FOOT_ROWS}
    means = [row for label, row in foot.items() if re.fullmatch(words.MEAN, label)]
    extremes = [row for label, row in foot.items() if re.fullmatch(words.EXTREME, label)]
    footer = min(means + extremes) if means or len(extremes) == 2 else height
    footer -= footer < height and footer - 1 in (foot.get("n"), foot.get("count"))
    blanks = [np.flatnonzero(columns.body.kinds[:, place] == EMPTY) for place in columns.textual[:3]]
    unlabelled = {int(rows[0]) for rows in blanks if len(rows) == 1 and height > 3}
    largest = [int(np.argmax(column == np.fmax.reduce(column))) for column in numbers]
    telling = dict.fromkeys([*labels][:MOST_LABELS] + [*labels][-MOST_LABELS:])
    return [
        *((label, Rows(labels[label], numbers, largest, footer)) for label in telling),
        *(("", Rows([row], numbers, largest, footer, row in unlabelled)) for row in sorted({0, *largest, *unlabelled})),
    ]


def _labels(columns: Columns) -> dict[str, list[int]]:
    """The rows that carry each telling word in the first columns, without its spaces and brackets."""
    labels: dict[str, list[int]] = {}
    every = np.arange(len(columns.body.lines))
    looked_at = np.union1d(every[:END_ROWS], every[-END_ROWS:]) if len(every) > END_ROWS else every
    for place in set(list(columns.names)[:3]).intersection(columns.wordy):
        cells = columns.body.column(place).gather(looked_at).str.to_lowercase().str.replace_all(r"[\s.:：]|[(（].*", "")
        rows = cells.str.contains(f"^({words.ROW_LABELS})$").arg_true()
        for row, label in zip(looked_at[rows.to_numpy()].tolist(), cells[rows], strict=True):
            labels.setdefault(label, []).append(row)
    return labels
