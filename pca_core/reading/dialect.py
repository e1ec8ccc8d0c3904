"""How lines of text divide into fields."""

import csv
import re
from collections import Counter
from itertools import islice, pairwise, takewhile

from pca_core.errors import InputError
from pca_core.reading.header import LABEL_HEADING, UNIT_HEADING
from pca_core.reading.numerals import MISSING, UNIT

SEPARATORS = ("\t", ";", ",", "|", " ", "，", "'")  # where several fit, the first wins
_NUMBER = re.compile(rf"""[^\w,;|"\[\]]*,?\d[\d.,'±\s]*(?:[eED][-+]?\d+)?[万亿]*(?:元|{UNIT})?[^\w,;|"]*(?<!,)""")
_UNDIVIDED = re.compile(r"[-\d.,]*\d(?:[\t;| ]+[-\d.,]+)+")
_CUT_DECIMALS = re.compile(r'\w*\d"?[\t;| ]+"?[-\d]')  # what commas make of 1,5 2,5
_LITERAL = re.compile(rb"(?:\w+ *= *)?(?:[\w.]+\()?([-+\d.,;eE\s\[\]{}&\\]+)\)?;?")
_RULE = re.compile(r"\s*(:?-+:?)?\s*")
_WORD = r"(?!(?i:n/?a|nan|n\.?d\.?|null)(?!\S))(?:[^\W\d]|[&(](?![\d.]))\S*"
_LEAD = re.compile(rf"(.*?)(?<!\S)({_WORD}(?: {_WORD})*)(.*)")
_YEARS = re.compile(r"( (19|20)\d\d){2}$")
_DATA = re.compile(rf"[^#]*?(?<!\S)[^\w\s]*\d\S*\s+(?:(?:{UNIT}|±)\s+)?[^\w\s]*\d")
_BEFORE_UNIT = re.compile(rf"(?<=\d) (?=(?:{UNIT})(?!\S)|±)|(?<=±) ")
_GAPS = (r"\s+", r"\s+(?![\s(（\[])", r"\s\s+|\t")  # between names: any, unless a unit follows, or only wide ones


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
        line = _single_spaced(line.encode()).decode()
    fields = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    if len(fields) < 2 or not any(map(_is_number, fields)):
        return 0
    if (separator == " " and has_both) or (separator == "," and any(map(_CUT_DECIMALS.match, fields[1:]))):
        return 0.5
    return 0.5 if any(_UNDIVIDED.fullmatch(field.strip()) for field in fields) else 1


def _is_number(field: str) -> bool:
    return len(field) < 50 and _NUMBER.fullmatch(field) is not None


def _single_spaced(content: bytes) -> bytes:
    """Runs of whitespace as one space, and none at either end of a line."""
    content = content.replace(b"\t", b" ").replace("\u3000".encode(), b" ").replace("\xa0".encode(), b" ")
    while b"  " in content:
        content = content.replace(b"  ", b" ")
    return content.replace(b"\r", b"").replace(b"\n ", b"\n").replace(b" \n", b"\n").strip(b" ")


def cells_quoted(content: bytes, sample: bytes) -> bytes:
    """Whitespace text with single spaces, and quotes round cells such as New York if the `sample` shows any."""
    content, lines = _single_spaced(content), [line.rstrip() for line in sample.decode().split("\n")[:300]]
    rows = {at: " ".join(line.split()) for at, line in enumerate(lines) if _DATA.match(line)}
    if len(rows) < 2 or b'"' in sample:
        return content
    data = [row for at, row in rows.items() if at > min(rows) or not _YEARS.search(row)]
    above = [line for line in lines[: min(rows)] if line[:1] != "#" and len(line.split()) > 1]
    ends = [(re.split(_GAPS[-1], line.strip())[1:] or line.split())[-1].lower() for line in above]
    while ends and (_is_number(end := ends.pop()) or end in MISSING):
        above.pop()  # the tip of a triangle, or a row with gaps
    *titles, top = above if above and len(data) == len(rows) else [*above, ""]
    titles = [] if all(map(UNIT_HEADING.fullmatch, top.split() or [""])) else titles
    widest = max((lines[at] for at in rows), key=lambda line: len(line.split()))
    names = _names(top, widest)
    # A title becomes one cell, or else its words would be taken for names.
    cells = {title: [title.strip()] for title in titles if len(title.split()) != len(names) or title[-1].isdigit()}
    for line, parts in (cells | ({top: names} if top and names != top.split() else {})).items():
        content = content.replace(_single_spaced(line.encode()), " ".join(f'"{part}"' for part in parts).encode(), 1)
    if len(names) < len(widest.split()) and all(map(_BEFORE_UNIT.search, data)):
        content, data = _BEFORE_UNIT.sub("", content.decode()).encode(), [_BEFORE_UNIT.sub("", row) for row in data]
    label = _label_pattern(data, names)
    return label.sub(r'\1"\2"', content.decode()).encode() if label else content


def _names(top: str, row: str) -> list[str]:
    """The names over a row. R and pandas print each flush right with its values, which shows where it ends."""
    ends = [0, *(cell.end() for cell in re.finditer(r"\S+", row))]
    flush = [name for start, end in pairwise(ends) if (name := top[start:end].strip())]
    if top[:2].isspace() and len(top) == len(row) and " ".join(flush).split() == top.split():
        return flush
    splits = [re.split(gap, top.strip()) for gap in _GAPS]
    return next((names for names in splits if 1 < len(names) < len(ends)), splits[0])


def _label_pattern(rows: list[str], names: list[str]) -> re.Pattern[str] | None:
    """The first words of a line, as many as leave a cell for each other column. None if labels are single words."""
    leads = [lead.groups() for lead in map(_LEAD.match, rows) if lead]
    if len(leads) < len(rows):
        return None
    starts, stems, rests = zip(*leads, strict=True)
    before, spaces = min(start.count(" ") for start in starts), {stem.count(" ") for stem in stems}
    tails, shortest = [rest.count(" ") for rest in rests], min(row.count(" ") + 1 for row in rows)
    serials = [found[1] for rest in rests if (found := re.match(r" (\d+) ", rest))]
    is_numbered = len(set(stems)) == 1 and len(set(serials)) == len(rows)
    is_numbered |= len(set(stems)) < len(rows) and serials[:2] == ["1", "2"]
    least = before + 1 + min(n - (is_numbered and stems.count(stem) > 1) for stem, n in zip(stems, tails, strict=True))
    is_triangle = {b - a for a, b in pairwise(tails)} in ({1}, {-1})
    if is_triangle:
        width = before + 2
    elif len(names) >= max(2, least - 1):
        # R writes no name over its row names. If a column of text follows them, it has repeats.
        is_two_words = spaces == {1} and len({stem.split()[1] for stem in stems}) == len(rows)
        is_named = LABEL_HEADING.fullmatch(names[0]) or (is_two_words and least <= len(names))
        width = len(names) + (shortest > len(names) and not is_named and (least > len(names) or not is_numbered))
    else:
        width = least if is_numbered or len(spaces) > 1 else shortest
    number = rf"(?: \d+[A-Za-z]*(?: {_WORD})*)?" if is_numbered or (max(spaces) and not is_triangle) else ""
    more, rest = "*" if max(spaces) else "{0}", rf"(?=(?: \S+){{{max(width - 1 - before, 0)}}}(?!\S))"
    label = re.compile(rf"(?m)^(?=[^#\n]*\d)((?:\S+ ){{{before}}})({_WORD}(?: {_WORD}){more}{number}){rest}")
    return label if any(" " in found[2] for found in map(label.match, rows) if found) else None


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
    data = [record for record in records[-200:] if any(map(_is_number, record)) and not re.match(r"#(?!\d)", record[0])]
    widths = Counter(map(len, data))
    return max(widths, key=lambda width: (widths[width], width), default=0)


def _aligned(record: list[str], width: int, separator: str) -> list[str]:
    if record and record[0].startswith("#") and len(record) != width:
        # A comment, unless it is the header that NumPy writes.
        return record[1:] if record[0] == "#" and len(record) == width + 1 and not _is_number(record[1]) else []
    if separator == "|" and "--" in "".join(record[:2]) and all(map(_RULE.fullmatch, record)):  # Markdown's rule
        return []
    extra = len(record) - width
    if extra > 0 and width > 1 and _is_number(record[-1]) and not any(map(_is_number, record[: extra + 1])):
        # A label that holds the separator, as in New York or Korea, Rep.
        return [f"{separator.strip()} ".join(record[: extra + 1]), *record[extra + 1 :]]
    return record


def _pad_short_header(records: list[list[str]], width: int, separator: str) -> None:
    """R writes no name above the row names."""
    at = next((at for at, record in enumerate(records) if len(record) == width and any(map(_is_number, record))), 0)
    first = records[at]
    for above in takewhile(lambda record: len(record) != width and first[-1].strip(), records[:at][::-1]):
        if len(above) == 1 and len(above[0].split()) == width and above is records[at - 1] and separator == "\t":
            above[:] = above[0].split()  # names typed with spaces over pasted cells
        elif len(above) == width - 1 > 1 and above[0]:
            years_over_labels = _is_number(above[0]) and not _is_number(first[0])
            if years_over_labels or not any(map(_is_number, above)):
                above.insert(0, "")
