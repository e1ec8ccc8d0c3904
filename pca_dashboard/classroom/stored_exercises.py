"""An exercise as the records hold it: JSON with its data, questions, answers and solutions in each language."""

from collections.abc import Mapping
from functools import lru_cache

import msgspec
import pandas as pd

from pca_dashboard.course.answers import Question
from pca_dashboard.course.exercises import Exercise


def encode(versions: Mapping[str, Exercise]) -> str:
    plain = {language: vars(each) | {"given": each.given.to_dict("split")} for language, each in versions.items()}
    return msgspec.json.encode(plain, enc_hook=float).decode()  # the hook takes NumPy's numbers


@lru_cache(1024)
def decode(content: str, language: str) -> Exercise:
    """A language that was added after the exercise was given gets the English text."""
    versions = msgspec.json.decode(content)
    fields = versions.get(language, versions["en"])
    fields["given"] = pd.DataFrame(**fields["given"])
    fields["questions"] = msgspec.convert(fields["questions"], list[Question])
    return Exercise(**fields)
