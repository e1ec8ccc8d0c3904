"""Sentences in the visitor's language. English is written in the code, and Chinese in a gettext catalogue."""

import re
from functools import cache
from pathlib import Path
from typing import Any

from pca_core.errors import Message, Phrasing
from pca_core.inputs import Basis

LANGUAGES = {"en": "English", "zh": "中文"}
BETWEEN_CHINESE = re.compile("(?<=[一-鿿）])\0(?=[一-鿿])")


class Translator(Phrasing):
    """`t("{k} {k:component|components}", k=3)` gives plain text. Whatever shows it must escape it."""

    def __init__(self, language: str, catalogue: dict[str, str]) -> None:
        self.language, self.catalogue = language, catalogue

    def __call__(self, template: str, /, **values: Any) -> str:
        translated = self.catalogue.get(template, template)
        if not values:
            return translated
        if self.language == "en":
            return self.format(translated, **values)
        # Chinese sets a space beside a Latin name or a number, but none between its own characters.
        text = self.format(translated.replace(" {", "\0{").replace("} ", "}\0"), **values)
        return BETWEEN_CHINESE.sub("", text).replace("\0", " ")

    def say(self, message: Message) -> str:
        return self(message.template, **message.values)

    def join(self, names: list[str], more: int) -> str:
        if self.language == "en":
            return super().join(names, more)
        return "、".join(names) + (f" 等 {len(names) + more:,} 项" if more else "")

    def sentences(self, *parts: str) -> str:
        return (" " if self.language == "en" else "").join(filter(None, parts))

    def basis(self, basis: Basis) -> str:
        t = self
        return t("Covariance") if basis == "covariance" else t("Correlation")


@cache
def translator(language: str) -> Translator:
    if language == "en":
        return Translator(language, {})
    from babel.messages.pofile import read_po

    with Path(__file__).with_name(f"{language}.po").open("rb") as file:
        return Translator(language, {str(entry.id): str(entry.string) for entry in read_po(file) if entry.id})
