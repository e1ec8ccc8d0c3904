"""Rows that are not observations: totals, means and codes. Left in, one such row can make a component of its own."""

import re
from dataclasses import replace
from itertools import product

import numpy as np

from pca_core.errors import Caution, Cure, Doubt, Message, Notice
from pca_core.inputs import Floats
from pca_core.reading.meaning import words
from pca_core.reading.meaning.rules import ROW_RULES, RowRule, Rows
from pca_core.reading.parsing.columns import Columns
from pca_core.reading.parsing.numerals import EMPTY

FOOT_ROWS = 6
MOST_COLUMNS = 12  # that are added up
MOST_LABELS = 40  # from each end that are tried, since trying one may add up whole columns
END_ROWS = 2000  # at each end of a long table, whose labels are read
LONGEST_RUN = 500  # of rows with one subtotal


def without_summaries(columns: Columns, *, keep: bool) -> tuple[Columns, list[Notice]]:
    """Rows that are known by their name alone are a caution, and those known by their numbers a doubt."""
    height, places = len(columns.body.lines), columns.numeric
    if len(places) < 2 or height < 3:
        return columns, []
    numbers = [columns.body.numbers[:, place] for place in places[:: len(places) // (MOST_COLUMNS + 1) + 1]]
    subtotals = _subtotals(np.column_stack(numbers)) if height <= END_ROWS else []
    fitting: dict[int, RowRule] = {}
    if subtotals:  # the grand total is the sum of the other rows alone
        numbers = [np.where(np.isin(np.arange(height), subtotals), np.nan, column) for column in numbers]
    candidates = _candidates(columns, numbers)
    for rule, (label, candidate) in product(ROW_RULES, candidates):
        if candidate.places[0] not in fitting and re.fullmatch(rule.labels, label) and rule.test(candidate):
            fitting |= dict.fromkeys(candidate.places, rule)
    rows = sorted({*fitting, *subtotals})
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


def _subtotals(numbers: Floats) -> list[int]:
    """Rows that cut the table into runs, each with its sums below it or each with its sums above it."""
    every = np.arange(len(numbers))
    for order in (every, every[1:], every[::-1], every[-2::-1]):  # a grand total may stand at either end
        if sums := _sums_of_runs(np.nan_to_num(numbers[order])):
            return order[sums].tolist()  # type: ignore[no-any-return]
    return []


def _sums_of_runs(numbers: Floats) -> list[int]:
    """By chance one row may be the sum of a few others, but not run after run in the same columns."""
    sums, start, is_summed = list[int](), 0, np.ones(numbers.shape[1], bool)
    while len(numbers) - start >= 2:
        run = numbers[start : start + LONGEST_RUN]
        is_sum = is_summed & (np.abs(run[1:] - run.cumsum(axis=0)[:-1]) < 0.002 * np.abs(run[1:]))
        ends = np.flatnonzero(is_sum.sum(axis=1) >= max(2, numbers.shape[1] / 3))
        if not len(ends):
            break
        sums.append(start + 1 + int(ends[0]))
        start, is_summed = sums[-1] + 1, is_sum[ends[0]]
    are_runs = len(sums) >= 2 and np.median(np.diff([-1, *sums])) > 2  # and not just pairs of equal rows
    return sums if are_runs and len(numbers) - start <= 2 else []


def _candidates(columns: Columns, numbers: list[Floats]) -> list[tuple[str, Rows]]:
    """The rows that are worth a look, by their label or by their numbers."""
    height, labels = len(columns.body.lines), _labels(columns)
    foot = {label: rows[0] for label, rows in labels.items() if len(rows) == 1 and rows[0] >= height - FOOT_ROWS}
    means = [row for label, row in foot.items() if re.fullmatch(words.MEAN, label)]
    extremes = [row for label, row in foot.items() if re.fullmatch(words.EXTREME, label)]
    footer = min(means + extremes) if means or len(extremes) == 2 else height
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
