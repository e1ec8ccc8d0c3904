"""Surveys write a grid's whole question before each of its items, which hides the only part that differs."""

import re
from collections import Counter
from collections.abc import Iterable

# As in "3、请评价学校食堂—口味", "How do you rate us? [Price]" and "How do you rate us? - Price".
_ITEM = re.compile(r"(?P<number>Q?\d+[、.:] ?)?(?P<stem>.{6,}?)(?:—+| - | ?\[)(?P<item>[^\[\]]+)\]?")
LONG_STEM = 60  # bytes, so that a Chinese character counts for more than a letter


def without_stems(names: Iterable[object]) -> list[str]:
    """The names, with "…" for their stems if some share one, unless two names would then look the same."""
    whole = [str(name) for name in names]
    found = {name: parts for name in whole if len(name) > 8 and (parts := _ITEM.fullmatch(name))}
    found = {name: parts for name, parts in found.items() if _is_question(parts)}
    if len({parts["stem"] for parts in found.values()}) == len(found):
        return whole
    short = {name: f"{parts['number'] or ''}…{parts['item']}" for name, parts in found.items()}
    uses = Counter(short.values())
    return [short[name] if uses[short.get(name, "")] == 1 else name for name in whole]


def _is_question(parts: re.Match[str]) -> bool:
    """The name in "Dissolved oxygen [mg/L]" is not one."""
    stem = parts["stem"]
    return bool(parts["number"]) or stem.endswith(tuple("?？:：")) or len(stem.encode()) >= LONG_STEM
