"""Cells that only their column can explain: quantities, values below a limit, and marks and codes for missing.

Each function changes the cells of the columns that it is given, and returns what there is to say about that.
"""

import re

import numpy as np

from pca_core.errors import Caution, Cure, Doubt, Message, Notice
from pca_core.reading.options import Options
from pca_core.reading.parsing import numerals
from pca_core.reading.parsing.columns import Columns
from pca_core.reading.parsing.numerals import LIMIT, MARK, NUMBER, QUANTITY, WORD

BELOW_LIMIT = {
    "half": (0.5, Message("half the limit")),
    "limit": (1, Message("the limit")),
    "zero": (0, Message("zero")),
    "missing": (np.nan, Message("missing values")),
}


def read_quantities(columns: Columns, decimal: str) -> list[Notice]:
    """1.5 kg is a number if most of its column has that unit and none has another; 1/2 is, unless it may be a date."""
    body, notices = columns.body, list[Notice]()
    places = np.flatnonzero(body.count(lambda kind: kind == QUANTITY)).tolist()
    if not places:
        return []
    amounts, units = numerals.quantities(body.texts.fill_null(""), decimal)
    is_square, shares = len(body.lines) == len(columns.numeric), []
    for place in places:
        numbers, kinds, codes = body.numbers[:, place], body.kinds[:, place], body.codes[:, place]
        is_plain, is_percent = kinds >= NUMBER, (kinds == QUANTITY) & np.isfinite(numbers)
        if is_plain.any() and is_percent.any():
            # A workbook stores a true percentage as 0.125, so 12.5% takes the size of the numbers around it.
            plain, percent = np.abs(numbers[is_plain]).mean(), np.abs(numbers[is_percent]).mean()
            if 0 < plain <= 1.5 and percent > 10 * plain:
                numbers[is_percent] /= 100
                shares.append(columns.names.get(place))
        unit = np.where(is_plain | is_percent | (kinds == LIMIT), "", units[codes])
        is_read, has_unit = (unit == "/") & (is_square or is_plain.any()), (unit != "") & (unit != "/")
        found, firsts = np.unique(unit[has_unit], return_index=True)
        if 2 * has_unit.sum() >= np.count_nonzero(kinds >= WORD):
            is_read |= has_unit & (len(found) == 1)
            if len(found) > 1:
                cells = body.texts.gather(codes[has_unit][np.sort(firsts)[:2]]).to_list()
                notices.append(
                    Caution("The column with {cells} mixes units, and is left out. Use one.", code="units", cells=cells)
                )
        numbers[is_read] = amounts[codes[is_read]]
        kinds[kinds == QUANTITY] = WORD
        kinds[is_read | is_percent] = NUMBER
    divided = Notice("In {names}, 12.5% means 0.125, to match the other cells.", code="percentages", names=shares)
    return [*notices, divided] if shares else notices


def read_limits(columns: Columns, options: Options, decimal: str) -> tuple[list[int], list[Notice]]:
    """Also returns the columns that are mostly below. ND takes the column's stated limit, or its smallest value."""
    body, numeric = columns.body, set(columns.numeric)
    places = np.flatnonzero(body.count(lambda kind: kind == LIMIT)).tolist()
    stated = numerals.limits(body.texts.fill_null(""), decimal) if places else np.empty(0)
    share, value = BELOW_LIMIT[options.below_limit]
    mostly, counts, unstated = [], {}, list[str]()
    for place in places:
        numbers, kinds = body.numbers[:, place], body.kinds[:, place]
        is_below, known = kinds == LIMIT, numbers[kinds >= NUMBER]
        if place not in numeric or not len(known) or known.min() < 0:
            kinds[is_below] = WORD
            continue
        limits = stated[body.codes[is_below, place]]
        is_stated = np.isfinite(limits)
        limits[~is_stated] = limits[is_stated].min() if is_stated.any() else known.min()
        numbers[is_below], kinds[is_below] = limits * share, NUMBER
        if len(limits) > len(known):
            mostly.append(place)
        else:
            counts[columns.names[place]] = len(limits)
            unstated += [] if is_stated.any() else [columns.names[place]]
    said = Message(
        "{count:,} {count:cell|cells} below the detection limit, in {names}, {count:was|were} read as {value}."
    )
    is_default = options.below_limit == "half"
    cures = [Cure(Message("Count them as missing"), below_limit="missing")] * is_default
    kind = Doubt if unstated and is_default else Caution  # ND may also mean "no data"
    if unstated and share > 0:
        value = Message(
            "{value} (no limit is stated in {names}, so the smallest value stands for it)", value=value, names=unstated
        )
    notice = kind(
        said.template, code="below_limit", cures=cures, count=sum(counts.values()), names=[*counts], value=value
    )
    return mostly, [notice] if counts else []


def read_marks(columns: Columns, options: Options) -> list[Notice]:
    """In a column of text, NA can be Namibia or North America, and - can stand beside + and ++."""
    body, notices = columns.body, list[Notice]()
    for place in columns.textual:
        is_mark = body.kinds[:, place] == MARK
        if not is_mark.any():
            continue
        cells, name = body.column(place), columns.names[place]
        marks, words = cells.filter(is_mark).unique(), cells.filter(~is_mark).drop_nulls()
        mark, others = marks[0], words.unique_counts()
        if (
            len(marks) > 1
            or not re.fullmatch("NA|N/A|null|-+", mark)
            or {mark, (name, mark)} & set(options.missing_codes)
        ):
            continue
        is_alike = words.str.contains("^[A-Z]{2}$" if mark == "NA" else r"^[-+±/]+$").sum() > len(words) / 2
        is_common = 2 * is_mark.sum() >= np.median(others) > 1 and len(others) > 1
        if is_alike or is_common or cells.n_unique() == len(cells):
            body.kinds[is_mark, place] = WORD
        if is_common and not is_alike:
            cure = Cure(Message("Count them as missing"), missing_codes=(*options.missing_codes, (name, mark)))
            said = Message("In {name}, “{mark}” was read as the name of a group, not as a missing value.")
            notices.append(Doubt(said.template, code="mark_as_group", name=name, mark=mark, cures=[cure]))
    return notices


def blank_codes(columns: Columns, keys: set[int], options: Options) -> list[Notice]:
    """A code with no column's name holds in all columns but the `keys`, since an ID may well be 99."""
    body, count, everywhere = columns.body, 0, columns.names.keys() - keys
    for entry in options.missing_codes:
        name, code = entry if isinstance(entry, tuple) else (None, entry)
        named = [columns.places[name]] if name in columns.places else []
        for place in everywhere if name is None else named:
            cells = body.column(place).to_numpy() if isinstance(code, str) else body.numbers[:, place]
            is_code = cells == code
            body.numbers[is_code, place], body.kinds[is_code, place] = np.nan, MARK
            count += int(is_code.sum())
    return [Notice("{count:,} {count:cell holds|cells hold} a declared missing code.", code="declared", count=count)]
