"""Sentences in the visitor's language. English is written in the code, and Chinese in a gettext catalogue."""

import re
from functools import cache
from pathlib import Path
from typing import Any, Literal, TypeAlias

from pca_core.errors import Message, Phrasing
from pca_core.inputs import Basis
from pca_dashboard.wording.stems import without_stems

LANGUAGES = {"en": "English", "zh": "中文"}
BETWEEN_CHINESE = re.compile("(?<=[一-鿿）”])\0(?=[一-鿿“])")
END_OF_SENTENCE = re.compile(r"(?<=\.) |(?<=。)")
Medium: TypeAlias = Literal["screen", "terminal", "report"]


class Translator(Phrasing):
    """`t("{k} {k:component|components}", k=3)` gives plain text. Whatever shows it must escape it."""

    def __init__(self, language: str, catalogue: dict[str, str], medium: Medium = "screen") -> None:
        self.language, self.catalogue, self.medium = language, catalogue, medium

    def __call__(self, template: str, /, **values: Any) -> str:
        return self._filled(self.catalogue.get(template, template), values)

    def _filled(self, translated: str, values: dict[str, Any]) -> str:
        if not values:
            return translated
        if self.language == "en":
            return self.format(translated, **values)
        # Chinese sets a space beside a Latin name or a number, but none between its own characters.
        text = self.format(translated.replace(" {", "\0{").replace("} ", "}\0"), **values)
        return BETWEEN_CHINESE.sub("", text).replace("\0", " ")

    def hint(self, template: str, /, **values: Any) -> str:
        """A sentence that tells someone at the screen what to do next. Anywhere else it is empty."""
        return self(template, **values) if self.medium == "screen" else ""

    def say(self, message: Message) -> str:
        """A message's first sentence tells what happened, and the rest what to do. A report quotes only the first."""
        translated = self.catalogue.get(message.template, message.template)
        if self.medium == "report":
            translated = END_OF_SENTENCE.split(translated)[0]
        return self._filled(translated, message.values)

    def join(self, names: list[str], more: int) -> str:
        """A terminal gets the names whole, since its user may have to type them."""
        names = names if self.medium == "terminal" else without_stems(names)
        if self.language == "en":
            return super().join(names, more)
        is_quoted = any("、" in name for name in names)  # as in 3、您的年级, where the comma is part of the name
        listed = "".join(f"“{name}”" for name in names) if is_quoted else "、".join(names)
        return listed + (f" 等 {len(names) + more:,} 项" if more else "")

    def sentences(self, *parts: str) -> str:
        return (" " if self.language == "en" else "").join(filter(None, parts))

    def basis(self, basis: Basis) -> str:
        t = self
        return t("Covariance") if basis == "covariance" else t("Correlation")


@cache
def translator(language: str, medium: Medium = "screen") -> Translator:
    if medium != "screen":
        return Translator(language, translator(language).catalogue, medium)
    if language == "en":
        return Translator(language, {})
    from babel.messages.pofile import read_po

    with Path(__file__).with_name(f"{language}.po").open("rb") as file:
        return Translator(language, {str(entry.id): str(entry.string) for entry in read_po(file) if entry.id})
