"""In whitespace text, which spaces divide cells and which lie inside a name, a label or a quantity.

Each way to divide the names is tried with each way to join the words of a label, and the most consistent pair wins.
"""

import re
from itertools import pairwise, product
from statistics import mode

from pca_core.reading.parsing.dialect import is_number
from pca_core.reading.parsing.header import LABEL_HEADING, UNIT_HEADING
from pca_core.reading.parsing.numerals import MISSING, UNIT

SAMPLE_LINES = 300
# The cost of each oddity of a reading, where 1 is a header that does not fit the rows.
UNNAMED_LABELS, JOINED_WORDS, SPLIT_LABELS, NEEDLESS_NUMBERS, RAGGED_ROWS = 0.2, 0.25, 0.3, 0.3, 0.9

_WORD = r"(?!(?i:n/?a|nan|n\.?d\.?|bdl|null)(?!\S))(?:[^\W\d]|[&(](?![\d.]))\S*"
_LABEL = rf"{_WORD}(?: {_WORD})*(?: \d+[A-Za-z]*(?: {_WORD})*)?"  # New York, Site 1, Hornet 4 Drive
_DATA = re.compile(rf"[^#]*?(?<!\S)[^\w\s]*\d\S*\s+(?:(?:{UNIT}|±)\s+)?[^\w\s]*\d")  # two numbers in a row
_YEARS = re.compile(r"( (19|20)\d\d){2}$")
_BEFORE_UNIT = re.compile(rf"(?<=\d) (?=(?:{UNIT})(?!\S)|±)|(?<=±) ")
_WIDE_GAP = r"\s\s+|\t"


def cells_quoted(content: bytes, sample: bytes) -> bytes:
    """Whitespace text with single spaces, and quotes round cells such as New York if the `sample` shows any."""
    titles, top, lines = _parts(sample.decode().split("\n")[:SAMPLE_LINES])
    if edges := _printed_edges(top, lines):
        return "\n".join(_cut(line.rstrip(), edges) for line in content.decode().split("\n")).encode()
    content = _single_spaced(content)
    if len(lines) < 2 or b'"' in sample:
        return content
    rows = [" ".join(line.split()) for line in lines]
    namings = _namings(top)
    if len(namings[-1]) <= max(row.count(" ") for row in rows) and all(map(_BEFORE_UNIT.search, rows)):
        content, rows = _BEFORE_UNIT.sub("", content.decode()).encode(), [_BEFORE_UNIT.sub("", row) for row in rows]
    tables = {label: [_cells(row, label) for row in rows] for label in _labels(rows)}
    names, label = min(product(namings, tables), key=lambda pair: _cost(pair[0], tables[pair[1]]))
    # A title becomes one cell, or else its words would be taken for names.
    quoted = {title: [title.strip()] for title in titles if len(title.split()) != len(names) or title[-1].isdigit()}
    for line, cells in (quoted | ({top: names} if names != top.split() else {})).items():
        content = content.replace(_single_spaced(line.encode()), _quoted(cells).encode(), 1)
    return label.sub(r'\1"\2"', content.decode()).encode() if label else content


def _quoted(cells: list[str]) -> str:
    return " ".join('"{}"'.format(cell.replace('"', '""')) for cell in cells)


def _printed_edges(top: str, lines: list[str]) -> list[int]:
    """Where the columns end, if every line has one length and each name is flush right, as R and pandas print them."""
    if not top[:1].isspace() or "\t" in top or {len(line) for line in lines} != {len(top)}:
        return []
    is_gutter = [not "".join(column).strip() for column in zip(top, *lines, strict=True)] + [True]
    ends = [name.end() for name in re.finditer(r"\S+", top) if is_gutter[name.end()]]
    ends = [end for end in ends if any(line[end - 1] != " " for line in lines)]  # and not the middle of a name
    after_labels = [at for at in range(len(top) - len(top.lstrip())) if is_gutter[at]][-1:]
    # With one word in each cell, the spaces say the same, and are quicker to divide at.
    is_needed = {len(top.split()) + 1, *(len(line.split()) for line in lines)} != {len(ends) + 1}
    return [0, *after_labels, *ends] if is_needed and len(ends) > 1 else []


def _cut(line: str, edges: list[int]) -> str:
    cells = [line[start:end].strip() for start, end in pairwise(edges)]
    return _quoted(cells if len(line) == edges[-1] else [line.strip()])


def _single_spaced(content: bytes) -> bytes:
    content = content.replace(b"\t", b" ").replace("\u3000".encode(), b" ").replace("\xa0".encode(), b" ")
    while b"  " in content:
        content = content.replace(b"  ", b" ")
    return content.replace(b"\r", b"").replace(b"\n ", b"\n").replace(b" \n", b"\n").strip(b" ")


def _parts(lines: list[str]) -> tuple[list[str], str, list[str]]:
    """The titles, the line of names or "", and the lines of data."""
    lines = [line.rstrip() for line in lines if line[:1] != "#" and len(line.split()) > 1]
    data = [line for line in lines if _DATA.match(line)]
    above = lines[: lines.index(data[0])] if data else []
    while above and _ends_as_data(above[-1]):
        above.pop()
    if data and _YEARS.search(" ".join(data[0].split())):
        return above, "", data[1:]
    *titles, top = above or [""]
    are_units = top and all(map(UNIT_HEADING.fullmatch, top.split()))  # then the line above holds the names
    return [] if are_units else titles, top, data


def _ends_as_data(line: str) -> bool:
    """True of the tip of a triangle, and of a row with gaps."""
    end = (re.split(_WIDE_GAP, line.strip())[1:] or line.split())[-1]
    return is_number(end) or end.lower() in MISSING


def _namings(top: str) -> list[list[str]]:
    """Names are divided by any gap, by any that no bracket follows, or only by wide ones."""
    others = (re.split(gap, top.strip()) for gap in (r"\s+(?![\s(（\[])", _WIDE_GAP))
    return [top.split(), *(names for names in others if len(names) > 1)]


def _labels(rows: list[str]) -> list[re.Pattern[str] | None]:
    """None joins no words. The others join those that have some cells before them, and enough after them."""
    fewest = min(row.count(" ") for row in rows)
    shapes = [(before, fewest - before - extra) for before in range(3) for extra in range(3)]
    pattern = r"(?m)^(?=[^#\n]*\d)((?:\S+ ){%d})(%s)(?=(?: \S+){%d}(?!\S))"
    return [None, *(re.compile(pattern % (before, _LABEL, after)) for before, after in shapes if after >= 2)]


def _cells(row: str, label: re.Pattern[str] | None) -> list[str]:
    found = label and label.match(row)
    return [*found[1].split(), found[2], *row[found.end() :].split()] if found else row.split()


def _cost(names: list[str], rows: list[list[str]]) -> float:
    width = mode(map(len, rows))
    first, second = [row[0] for row in rows], [row[1] for row in rows]
    are_words = [all(re.fullmatch(_WORD, cell) for cell in column) for column in (first, second)]
    are_distinct = [len(set(column)) == len(rows) for column in (first, second)]
    cost = RAGGED_ROWS * any(len(row) != width for row in rows)
    cost += JOINED_WORDS * any(" " in cell for row in rows for cell in row[:3])
    stems = {found[1] for cell in first if (found := re.fullmatch(r"(.+) \d+", cell))}
    cost += NEEDLESS_NUMBERS * (len(stems) == len(rows))  # the words alone tell the rows apart
    if len(names) == width:
        return cost
    # With no name over it, a first column such as Site, Site, Site or New, Los, San is half of a label.
    is_numbered = len(set(first)) == 1 or (not are_distinct[0] and second[:2] == ["1", "2"])
    cost += SPLIT_LABELS * ((are_words[0] and is_numbered) or (bool(names) and all(are_words + are_distinct)))
    is_as_in_r = (
        len(names) == width - 1 and are_distinct[0] and not (are_words[0] and LABEL_HEADING.fullmatch(names[0]))
    )
    return cost + (UNNAMED_LABELS if is_as_in_r else 1)
