"""How lines of text divide into fields."""

import csv
import re
from collections import Counter
from itertools import islice, takewhile

from pca_core.errors import InputError
from pca_core.reading.numerals import UNIT

SEPARATORS = ("\t", ";", ",", "|", " ", "，", "'")  # where several fit, the first wins
_NUMBER = re.compile(rf"""[^\w,;|"\[\]]*,?\d[\d.,'±\s]*(?:[eED][-+]?\d+)?[万亿]*(?:元|{UNIT})?[^\w,;|"]*(?<!,)""")
_UNDIVIDED = re.compile(r"[-\d.,]*\d(?:[\t;| ]+[-\d.,]+)+")
_CUT_DECIMALS = re.compile(r'\w*\d"?[\t;| ]+"?[-\d]')  # what commas make of 1,5 2,5
_LITERAL = re.compile(rb"(?:\w+ *= *)?(?:[\w.]+\()?([-+\d.,;eE\s\[\]{}&\\]+)\)?;?")
_RULE = re.compile(r"\s*(:?-+:?)?\s*")


def unbracketed(content: bytes) -> bytes:
    """A matrix typed as in Python, MATLAB or LaTeX, as plain rows. Any other text is left as it is."""
    if not (literal := _LITERAL.fullmatch(content.strip().replace("−".encode(), b"-"))):
        return content
    text = literal[1]
    if re.match(rb"[\[{](?!,)|[^\n]*(&|\\\\)", text):
        is_nested = re.match(rb"[\[{]\s*[\[{]", text)  # NumPy wraps long rows
        rows = re.split(rb"[\]}]" if is_nested else rb"[\]};\n]|\\\\", text)
        return b"\n".join(filter(None, (b"\t".join(re.findall(rb"[^\s,;&\[{]+", row)) for row in rows)))
    rows = re.split(rb";\s*", text.rstrip(b";"))
    is_square = len(rows) > 1 and max(len(re.split(rb"[\s,]+", row.strip())) for row in rows) == len(rows)
    is_ended = text.count(b";") <= text.count(b"\n") + 1 if b"\n" in text else is_square
    return b"\n".join(rows) if is_ended and not any(b"\n" in row for row in rows) else content


def detect_separator(sample: bytes) -> str:
    lines = [line for line in sample.decode().split("\n") if line.strip() and not line.startswith("# ")]
    lines = [line[:2000] for line in lines[:: len(lines) // 100 + 1]]
    scores = [sum(_fit(line, separator) for line in lines) for separator in SEPARATORS]
    if not any(scores):
        return ","
    return next(separator for separator, score in zip(SEPARATORS, scores, strict=True) if score >= 0.8 * max(scores))


def _fit(line: str, separator: str) -> float:
    """1 if the separator sets numbers apart in the line, and a half if it leaves others joined."""
    line = line.replace("\r", "")
    has_both = " " in line and "\t" in line
    if separator == " ":
        line = single_spaced(line.encode()).decode()
    fields = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    if len(fields) < 2 or not any(map(is_number, fields)):
        return 0
    if (separator == " " and has_both) or (separator == "," and any(map(_CUT_DECIMALS.match, fields[1:]))):
        return 0.5
    return 0.5 if any(_UNDIVIDED.fullmatch(field.strip()) for field in fields) else 1


def is_number(field: str) -> bool:
    return len(field) < 50 and _NUMBER.fullmatch(field) is not None


def single_spaced(content: bytes) -> bytes:
    """Runs of whitespace as one space, and none at either end of a line."""
    content = content.replace(b"\t", b" ").replace("\u3000".encode(), b" ").replace("\xa0".encode(), b" ")
    while b"  " in content:
        content = content.replace(b"  ", b" ")
    return content.replace(b"\r", b"").replace(b"\n ", b"\n").replace(b" \n", b"\n").strip(b" ")


def split_records(block: bytes, separator: str, first_line: int) -> list[list[str]]:
    """The fields of each line. A record with quoted line ends is followed by empty ones, to keep the count."""
    lines = block.decode().replace("\r", "").removesuffix("\n").split("\n")
    reader = csv.reader((f"{line}\n" for line in [*lines, ""]), delimiter=separator, skipinitialspace=True)
    records: list[list[str]] = []
    try:
        for record in islice(reader, len(lines)):
            if reader.line_num > len(lines):
                break
            records += [record, *[[]] * (reader.line_num - len(records) - 1)]
    except csv.Error:  # a field so long that its closing quote must be missing
        pass
    if len(records) < len(lines):
        raise InputError(
            "Line {line:,} has a cell that never ends. Close its quotation mark, or check that the file is complete.",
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
    data = [record for record in records[-200:] if any(map(is_number, record)) and not re.match(r"#(?!\d)", record[0])]
    widths = Counter(map(len, data))
    return max(widths, key=lambda width: (widths[width], width), default=0)


def _aligned(record: list[str], width: int, separator: str) -> list[str]:
    if record and record[0].startswith("#") and len(record) != width:
        # A comment, unless it is the header that NumPy writes.
        return record[1:] if record[0] == "#" and len(record) == width + 1 and not is_number(record[1]) else []
    if separator == "|" and "--" in "".join(record[:2]) and all(map(_RULE.fullmatch, record)):  # Markdown's rule
        return []
    extra = len(record) - width
    if extra > 0 and width > 1 and is_number(record[-1]) and not any(map(is_number, record[: extra + 1])):
        # A label that holds the separator, as in New York or Korea, Rep.
        return [f"{separator.strip()} ".join(record[: extra + 1]), *record[extra + 1 :]]
    return record


def _pad_short_header(records: list[list[str]], width: int, separator: str) -> None:
    """R writes no name above the row names."""
    at = next((at for at, record in enumerate(records) if len(record) == width and any(map(is_number, record))), 0)
    first = records[at]
    for above in takewhile(lambda record: len(record) != width and first[-1].strip(), records[:at][::-1]):
        if len(above) == 1 and len(above[0].split()) == width and above is records[at - 1] and separator == "\t":
            above[:] = above[0].split()  # names typed with spaces over pasted cells
        elif len(above) == width - 1 > 1 and above[0]:
            years_over_labels = is_number(above[0]) and not is_number(first[0])
            if years_over_labels or not any(map(is_number, above)):
                above.insert(0, "")
