"""Exercises on paper: one HTML file with no script, and nothing to fetch."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from html import escape
from pathlib import Path

from pca_dashboard.course.answers import LETTERS, Question, written
from pca_dashboard.course.exercises import Exercise, exercise_set
from pca_dashboard.wording import Translator

STYLE = Path(__file__).with_name("worksheet.css").read_text(encoding="utf-8")


def worksheets(
    title: str, sheets: Iterable[tuple[str, Sequence[Exercise]]], t: Translator, *, key: bool = False
) -> bytes:
    """Each sheet is a heading and its exercises: on a new page with room to work or, in the `key`, with solutions."""
    body = "".join(_sheet(heading, exercises, t, key) for heading, exercises in sheets)
    return (
        f'<!doctype html><html lang="{t.language}"><head><meta charset="utf-8">'
        f'<meta name="viewport" content="width=device-width, initial-scale=1"><title>{escape(title)}</title>'
        f'<style>{STYLE}</style></head><body class="{"key" if key else "sheets"}">{body}</body></html>'
    ).encode()


def practice_sheet(number: int, t: Translator, *, key: bool) -> bytes:
    title = t("Answer key, set {number}", number=number) if key else t("PCA worksheet, set {number}", number=number)
    return worksheets(title, [(title, exercise_set(number, t))], t, key=key)


def _sheet(heading: str, exercises: Sequence[Exercise], t: Translator, key: bool) -> str:
    lead = "" if key else f"{t('Name:')} {'_' * 24}\n" + t("Answer to two decimals, but keep more while you work.")
    sections = (
        f"<section><small>{escape(heading)}</small><h2>{place}. {escape(exercise.title)}</h2>"
        f"<p>{escape(exercise.statement)}</p>{given_html(exercise)}"
        f'<ol type="a">{"".join(_question(question, key) for question in exercise.questions)}</ol></section>'
        for place, exercise in enumerate(exercises, 1)
    )
    return f"<article><h1>{escape(heading)}</h1><p>{escape(lead)}</p>{''.join(sections)}</article>"


@lru_cache(64)  # a whole class is sent the same one with a vote
def given_html(exercise: Exercise) -> str:
    if not exercise.symbol:
        return str(exercise.given.to_html(border=0))
    cells = exercise.given.map(written).to_html(header=False, index=False, border=0)
    return f'<div class="matrix"><span><i>{exercise.symbol}</i> =</span>{cells}</div>'


def _question(question: Question, key: bool) -> str:
    options = "".join(
        f"<div>{letter}. {escape(option)}</div>" for letter, option in zip(LETTERS, question.options, strict=False)
    )
    solution = "".join(f'<div class="solution">{escape(line)}</div>' for line in question.solution)
    room = "" if options else '<div class="room"></div>'
    return f"<li>{escape(question.prompt)}{options}{solution if key else room}</li>"
