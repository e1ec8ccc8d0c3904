"""The order of answers such as "Strongly agree" or 很少. answers.toml lists the words."""

import re
import tomllib
from collections import Counter
from functools import lru_cache
from importlib.resources import files
from unicodedata import normalize

PLAIN = 4  # the strength of a word with no adverb
_WORDS = tomllib.loads(files("pca_core.reading").joinpath("answers.toml").read_text(encoding="utf-8"))
_LADDERS = {
    family: {words: rank for rank, level in enumerate(levels) for words in level.split("|")}
    for family, levels in _WORDS["ladders"].items()
}
_STRENGTHS = {words: int(strength) for strength, level in _WORDS["strengths"].items() for words in level.split("|")}
_OPPOSITES, _PATTERNS = _WORDS["opposites"], _WORDS["patterns"]
_STATED = re.compile(r"\(?(\d{1,2})(?:分|\s*[-=.:)、]\s*|\s+)\(?(\D*?)\)?|(\D+?)\s*[(\[= -]\s*(\d{1,2})分?[)\]]?")


def wording(answer: str) -> tuple[str, float | None]:
    """The words of an answer, and the number that it states, as in "5 - Strongly agree"."""
    text = " ".join(normalize("NFKC", answer).lower().replace("’", "'").split())
    text = re.sub(r"^not (.+) at all$", r"not at all \1", re.sub(r"_|(?<=[a-z])-(?=[a-z])", " ", text))
    text = re.sub(r"^[a-g][.、)] ?", "", text).rstrip(".。")
    found = _STATED.fullmatch(text)
    return (found[2] or found[3] or "", float(found[1] or found[4])) if found else (text, None)


def is_refusal(answer: str) -> bool:
    """Whether it says "Don't know" or the like."""
    return bool(re.fullmatch(_PATTERNS["no_answer"], wording(answer)[0]))


def is_answer(answer: str) -> bool:
    """SurveyMonkey writes Response below each question."""
    return not is_refusal(answer) and wording(answer)[0] != "response"


def _graded(words: str) -> tuple[str, int]:
    """The quality that an answer names, and its signed strength."""
    if re.fullmatch(_PATTERNS["neutral"], words):
        return "", 0
    adverbs = [adverb for adverb in _STRENGTHS if words.startswith(adverb) or words.endswith(f" {adverb}")]
    adverb = max(adverbs, key=len, default="")
    strength, rest = _STRENGTHS.get(adverb, PLAIN), words.replace(adverb, "", 1).strip()
    quality = re.sub(_PATTERNS["negation"], "", rest)
    is_negative = quality != rest or quality in _OPPOSITES or adverb.startswith(("not ", "不"))
    quality = re.sub("^(赞同|赞成|认同)$", "同意", _OPPOSITES.get(quality, quality))
    return quality, -strength if is_negative else strength


@lru_cache(256)  # many columns hold the same words
def ranked(answers: tuple[str, ...]) -> tuple[str, dict[str, int]]:
    """The family of scales that explains most of the answers, and the rank of each of those."""
    words = {answer: wording(answer)[0] for answer in answers}
    stems = {answer: re.sub(" (true|like me).*", "", text) for answer, text in words.items()}
    readings = {
        family: {answer: ladder[stem] for answer, stem in stems.items() if stem in ladder}
        for family, ladder in _LADDERS.items()
    }
    graded = {answer: _graded(text) for answer, text in words.items()}
    for quality, _ in Counter(quality for quality, _ in graded.values() if quality).most_common(1):
        ranks = {answer: rank for answer, (its, rank) in graded.items() if its in (quality, "")}
        if any(abs(rank) != PLAIN for rank in ranks.values()) or quality in ("agree", "同意", "satisfied", "满意"):
            readings[quality] = ranks  # but Employed and Unemployed are groups
    return max(readings.items(), key=lambda reading: len(reading[1]))


def is_scale(answers: list[str]) -> bool:
    return len(answers) >= 3 and len(ranked(tuple(answers))[1]) > len(answers) / 2
