"""How lines of text divide into cells. Each separator is tried on a sample, and the most consistent wins."""

import csv
import re
from collections import Counter
from itertools import islice, takewhile

from pca_core.errors import Cure, Doubt, InputError, Message, Notice
from pca_core.reading.parsing.numerals import UNIT

SEPARATORS = ("\t", ";", ",", "|", "，", " ", "'")  # where several fit equally, the first wins
CLOSE = 0.9  # of the best score
_NUMBER = re.compile(
    rf"""[^\w,;|"\[\]]*(?:,(?!\d+\.))?\d(?:[\d.,'/]|\s?±\s?|\s(?=\d{{3}}(?!\d)))*(?:[eED][-+]?\d+)?\s?[万亿]*(?:元|{UNIT})?"""
    r"""[^\w,;|"]*(?<!,)"""
)
# What a wrong separator leaves inside a cell. A date with its time is not that.
_UNDIVIDED = re.compile(r'\d"?[,， ]+"?[-.]?\d(?!\d?:)|\d"?[\t;|]|[\t;|]"?[-.]?\d|\d,$|^[;,|]$')
_RULE = re.compile(r"\s*(:?-+:?)?\s*")


def detect_separator(sample: bytes) -> tuple[str, list[Notice]]:
    lines = [line for line in sample.decode().split("\n") if line.strip() and not line.startswith("# ")]
    lines = [line[:2000].replace("\r", "") for line in lines[:: len(lines) // 60 + 1]]
    scores = {separator: _consistency(lines, separator) for separator in SEPARATORS}
    best, *rivals = [separator for separator, score in scores.items() if score >= CLOSE * max(scores.values())]
    # Spaces occur inside the cells of any file, so they cast no doubt on another separator.
    rivals = [rival for rival in rivals if rival != " "]
    if not (scores[best] and rivals):
        return best if scores[best] else ",", []
    doubt = Doubt(
        "The separator {best!r} was used, but {rival!r} fits about as well.",
        code="separator",
        best=best,
        rival=rivals[0],
        cures=[Cure(Message("Use the separator {rival!r}", rival=rivals[0]), separator=rivals[0])],
    )
    return best, [doubt]


def _consistency(lines: list[str], separator: str) -> float:
    """A line scores 1 if it has the usual number of cells and leaves no numbers joined."""
    weight = 1.0
    if separator == " ":  # between tabs, spaces are mostly part of a name
        weight -= 0.5 * sum("\t" in line and " " in line for line in lines) / max(len(lines), 1)
        lines = [" ".join(line.split()) for line in lines]
    records = [next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in lines]
    records = [record for record in records if len(record) > 1]
    width, score = _usual_width(records), 0.0
    for record in records:
        others = [cell.strip() for cell in record if not (is_number(cell) or cell in ("—", "–", "-", "NA"))]
        numbers, joined = len(record) - len(others), sum(bool(_UNDIVIDED.search(cell)) for cell in others)
        numbers += separator not in " '" and not (numbers or joined)  # spaces divide words in any text
        score += (1 if len(record) == width else 0.9) * numbers / max(numbers + joined, 1)
    return weight * score


def is_number(cell: str) -> bool:
    return len(cell) < 50 and _NUMBER.fullmatch(cell) is not None


def _has_number(record: list[str]) -> bool:
    """The ends of a long record tell enough."""
    return any(map(is_number, record[:50] + record[-50:]))


def split_records(block: bytes, separator: str, first_line: int) -> list[list[str]]:
    """The cells of each line. A record with quoted line ends is followed by empty ones, to keep the count."""
    lines = block.decode().replace("\r", "").removesuffix("\n").split("\n")
    reader = csv.reader((f"{line}\n" for line in [*lines, ""]), delimiter=separator, skipinitialspace=True)
    records: list[list[str]] = []
    try:
        for record in islice(reader, len(lines)):
            if reader.line_num > len(lines):
                break
            records += [record, *[[]] * (reader.line_num - len(records) - 1)]
    except csv.Error:  # a cell so long that its closing quote must be missing
        pass
    if len(records) < len(lines):
        raise InputError(
            "Line {line:,} has a cell that never ends. Close its quotation mark, or check that the file is complete.",
            code="open_quote",
            line=first_line + len(records),
        )
    shapes = {(len(record), len(record) - record.count(""), bool(record[0])) for record in records if record}
    if separator == "\t" and len(shapes) > 1 and {shape[1:] for shape in shapes} == {(min(shapes)[1], True)}:
        records = [list(filter(None, record)) for record in records]  # short cells were typed with more tabs
    width = _usual_width(records)
    records = [_aligned(record, width, separator) for record in records]
    _pad_short_header(records, width, separator)
    return records


def _usual_width(records: list[list[str]]) -> int:
    data = [record for record in records[-200:] if _has_number(record) and not re.match(r"#(?!\d)", record[0])]
    widths = Counter(map(len, data))
    return max(widths, key=lambda width: (widths[width], width), default=0)


def _aligned(record: list[str], width: int, separator: str) -> list[str]:
    if record and record[0].startswith("#") and len(record) != width:
        is_numpy_header = record[0] == "#" and len(record) == width + 1 and not is_number(record[1])
        return record[1:] if is_numpy_header else ["# comment"]
    if separator == "|" and "--" in "".join(record[:2]) and all(map(_RULE.fullmatch, record)):  # Markdown's rule
        return []
    extra = len(record) - width
    if extra > 0 and width > 1 and is_number(record[-1]) and not any(map(is_number, record[: extra + 1])):
        # A label that holds the separator, as in New York or Korea, Rep.
        return [f"{separator.strip()} ".join(record[: extra + 1]), *record[extra + 1 :]]
    return record


def _pad_short_header(records: list[list[str]], width: int, separator: str) -> None:
    """R writes no name above the row names. Numbers that repeat are no row names, so then a name is missing."""
    at = next((at for at, record in enumerate(records) if len(record) == width and _has_number(record)), 0)
    first = records[at]
    for above in takewhile(lambda record: len(record) != width and first[-1].strip(), records[:at][::-1]):
        if len(above) == 1 and len(above[0].split()) == width and above is records[at - 1] and separator == "\t":
            above[:] = above[0].split()  # names typed with spaces over pasted cells
        elif len(above) == width - 1 > 1 and above[0]:
            years_over_labels = is_number(above[0]) and not is_number(first[0])
            labels = [record[0] for record in records[at:] if len(record) == width]
            are_labels = not is_number(first[0]) or len(set(labels)) == len(labels)
            if are_labels and (years_over_labels or not any(map(is_number, above))):
                above.insert(0, "")
