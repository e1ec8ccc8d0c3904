"""Names cut or wrapped to fit, in such a way that different names still look different."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from os.path import commonprefix
from typing import TypeAlias

from pca_dashboard.wording.stems import without_stems

Measure: TypeAlias = Callable[[str], float]  # the width of a text, as a multiple of its font size

# A line may end after a space or after a Chinese character, but not before closing punctuation.
PIECES = re.compile(r"[（(]?[\u2e80-\u9fff][，。、；：）)]* *|（?[^ （\u2e80-\u9fff]+ *|（ *")


def text_width(text: str) -> int:
    """The width in Latin letters; a Chinese character takes two."""
    if text.isascii():
        return len(text)
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)


def estimated_width(text: str) -> float:
    """A `Measure` for the screen, whose font is not known here."""
    return 0.5 * text_width(text) + 0.12 * sum(map(str.isupper, text)) + 0.35 * text.count("%")


def one_line(name: object) -> str:
    text = " ".join(str(name).split())
    return text if text.isprintable() else "".join(filter(str.isprintable, text))


def told_apart(names: Iterable[object], width: int = 24) -> list[str]:
    """Each name in at most `width` letters, unless only the whole name tells it from another."""
    whole = [one_line(name) for name in names]
    whole = without_stems(whole) if any(text_width(name) > width for name in whole) else whole
    short = {name: _cut_in_the_middle(name, width) for name in whole}
    alike = defaultdict[str, list[str]](list)
    for name, label in short.items():
        if "…" in label:
            alike[label].append(name)
    for label, twins in alike.items():
        if len(twins) > 1:
            short |= _cut_before_the_difference(twins, len(label))
    uses = Counter(short.values())
    return [short[name] if uses[short[name]] == 1 else name for name in whole]


def wrapped(text: str, width: float, measure: Measure) -> list[str]:
    """Lines of at most `width`, as far as the text has places to break."""
    lines = [""]
    for piece in PIECES.findall(one_line(text)):
        if lines[-1] and measure(lines[-1] + piece.rstrip()) > width:
            lines.append("")
        lines[-1] += piece
    return [line.rstrip() for line in lines]


def _cut_in_the_middle(name: str, width: int) -> str:
    """Long names often differ only at their end."""
    if text_width(name) <= width:
        return name
    keep = max(2, len(name) * (width - 1) // text_width(name))
    tail = keep // 3
    return f"{name[: keep - tail]}…{name[len(name) - tail :]}"


def _cut_before_the_difference(twins: list[str], length: int) -> dict[str, str]:
    shared = commonprefix(twins)  # noqa: RUF071 (these are not paths)
    start = max(shared.rfind(" ") + 1, len(shared) - 3)
    head = min(start, length // 4)
    cuts = {name: name if head == start else f"{name[:head]}…{name[start:]}" for name in twins}
    return {name: cut if len(cut) <= length else cut[: length - 1] + "…" for name, cut in cuts.items()}
