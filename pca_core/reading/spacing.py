"""In whitespace text, which spaces divide cells and which lie inside a name, a label or a quantity."""

import re
from itertools import pairwise

from pca_core.reading.dialect import is_number, single_spaced
from pca_core.reading.header import LABEL_HEADING, UNIT_HEADING
from pca_core.reading.numerals import MISSING, UNIT

_WORD = r"(?!(?i:n/?a|nan|n\.?d\.?|null)(?!\S))(?:[^\W\d]|[&(](?![\d.]))\S*"
_LEAD = re.compile(rf"(.*?)(?<!\S)({_WORD}(?: {_WORD})*)(.*)")
_YEARS = re.compile(r"( (19|20)\d\d){2}$")
_DATA = re.compile(rf"[^#]*?(?<!\S)[^\w\s]*\d\S*\s+(?:(?:{UNIT}|±)\s+)?[^\w\s]*\d")
_BEFORE_UNIT = re.compile(rf"(?<=\d) (?=(?:{UNIT})(?!\S)|±)|(?<=±) ")
_GAPS = (r"\s+", r"\s+(?![\s(（\[])", r"\s\s+|\t")  # between names: any, unless a unit follows, or only wide ones


def cells_quoted(content: bytes, sample: bytes) -> bytes:
    """Whitespace text with single spaces, and quotes round cells such as New York if the `sample` shows any."""
    content, lines = single_spaced(content), [line.rstrip() for line in sample.decode().split("\n")[:300]]
    rows = {at: " ".join(line.split()) for at, line in enumerate(lines) if _DATA.match(line)}
    if len(rows) < 2 or b'"' in sample:
        return content
    data = [row for at, row in rows.items() if at > min(rows) or not _YEARS.search(row)]
    above = [line for line in lines[: min(rows)] if line[:1] != "#" and len(line.split()) > 1]
    ends = [(re.split(_GAPS[-1], line.strip())[1:] or line.split())[-1].lower() for line in above]
    while ends and (is_number(end := ends.pop()) or end in MISSING):
        above.pop()  # the tip of a triangle, or a row with gaps
    *titles, top = above if above and len(data) == len(rows) else [*above, ""]
    titles = [] if all(map(UNIT_HEADING.fullmatch, top.split() or [""])) else titles
    widest = max((lines[at] for at in rows), key=lambda line: len(line.split()))
    names = _names(top, widest)
    # A title becomes one cell, or else its words would be taken for names.
    cells = {title: [title.strip()] for title in titles if len(title.split()) != len(names) or title[-1].isdigit()}
    for line, parts in (cells | ({top: names} if top and names != top.split() else {})).items():
        content = content.replace(single_spaced(line.encode()), " ".join(f'"{part}"' for part in parts).encode(), 1)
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
