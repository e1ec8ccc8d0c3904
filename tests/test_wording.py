"""The Chinese catalogue covers exactly the sentences in the source."""

import ast
import json
import re
from functools import cache
from string import Formatter

from pca_core.errors import Message
from pca_dashboard.home import HOME
from pca_dashboard.wording import translator

KEYWORDS = {
    "t",
    "hint",
    "Message",
    "Notice",
    "Caution",
    "Doubt",
    "NoRoom",
    "MissingFile",
    "InputError",
    "NotApplicable",
}
CHINESE = translator("zh").catalogue


@cache
def sentences():
    files = [
        path for folder in ("pca_core", "pca_dashboard", "pages") for path in sorted((HOME / folder).rglob("*.py"))
    ]
    calls = (
        (path, node) for path in files for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.Call)
    )
    return {
        call.args[0].value: path
        for path, call in calls
        if ast.unparse(call.func).split(".")[-1] in KEYWORDS and call.args and isinstance(call.args[0], ast.Constant)
    }


def blanks(template):
    """Each value that is written out, with its format. A choice of plural is not one."""
    return {(name, spec) for _, name, spec, _ in Formatter().parse(template) if name and "|" not in spec}


def test_every_sentence_has_a_translation():
    missing = [
        f'# {path.relative_to(HOME)}\nmsgid {json.dumps(sentence, ensure_ascii=False)}\nmsgstr ""'
        for sentence, path in sentences().items()
        if sentence not in CHINESE
    ]
    assert not missing, "\n".join(["Add to the catalogue:", *missing])


def test_no_translation_is_left_over():
    assert CHINESE.keys() - sentences().keys() == set()


def test_translations_have_the_same_blanks():
    assert [english for english, chinese in CHINESE.items() if blanks(english) != blanks(chinese)] == []


def test_translated_sentences_are_chinese():
    sentences = [
        chinese for english, chinese in CHINESE.items() if len(re.findall(r"(?<![{\w])[a-z]{3,} ", english)) > 1
    ]
    assert [sentence for sentence in sentences if not re.search("[一-鿿]", sentence)] == []


def test_lists_and_plurals():
    message = Message("{names} {names:is|are} constant, and so left out.", names=["a"])
    assert str(message) == "a is constant, and so left out."
    message.values["names"] = list("abcdefghij")
    assert str(message) == "a, b, c, d, e, f, g, h and 2 more are constant, and so left out."
    assert translator("zh").say(message).startswith("a、b、c、d、e、f、g、h 等 10 项")


def test_a_question_that_items_share_is_left_out_where_they_stay_distinct():
    grid = [f"3、请评价学校食堂的情况—{item}" for item in ("口味", "价格")]
    assert translator("zh")("{names}", names=[*grid, "性别"]) == "“3、…口味”“3、…价格”“性别”"
    assert translator("en", "terminal")("{names}", names=grid) == " and ".join(grid)
    units = ["Dissolved oxygen in water [mg/L]", "Dissolved oxygen in water [%]"]
    assert translator("en")("{names}", names=units) == " and ".join(units)
    twice = [f"How {asked} is it to you? [{item}]" for asked in ("important", "good") for item in ("Price", "Speed")]
    assert translator("en")("{names}", names=twice[:2]) == "…Price and …Speed"
    assert all(name in translator("en")("{names}", names=twice) for name in twice)
