"""A set of exercises on paper: one HTML file with no script, and nothing to fetch."""

from html import escape
from pathlib import Path

from pca_dashboard.course.answers import Question
from pca_dashboard.course.exercises import Exercise, exercise_set
from pca_dashboard.wording import Translator

STYLE = Path(__file__).with_name("worksheet.css").read_text(encoding="utf-8")


def worksheet(number: int, t: Translator, *, key: bool) -> bytes:
    """With room to work or, as the `key`, with the solutions."""
    title = t("Answer key, set {number}", number=number) if key else t("PCA worksheet, set {number}", number=number)
    lead = "" if key else f"{t('Name:')} {'_' * 24}\n" + t("Answer to two decimals, but keep more while you work.")
    sections = (
        f"<section><h2>{place}. {escape(exercise.title)}</h2><p>{escape(exercise.statement)}</p>{_given(exercise)}"
        f'<ol type="a">{"".join(_question(question, key) for question in exercise.questions)}</ol></section>'
        for place, exercise in enumerate(exercise_set(number, t), 1)
    )
    return (
        f'<!doctype html><html lang="{t.language}"><head><meta charset="utf-8">'
        f'<meta name="viewport" content="width=device-width, initial-scale=1"><title>{escape(title)}</title>'
        f"<style>{STYLE}</style></head><body><h1>{escape(title)}</h1><p>{escape(lead)}</p>{''.join(sections)}</body></html>"
    ).encode()


def _given(exercise: Exercise) -> str:
    if not exercise.symbol:
        return str(exercise.given.to_html(border=0))
    cells = exercise.given.map(lambda cell: f"{cell:g}".replace("-", "−")).to_html(header=False, index=False, border=0)
    return f'<div class="matrix"><span><i>{exercise.symbol}</i> =</span>{cells}</div>'


def _question(question: Question, key: bool) -> str:
    options = "".join(
        f"<div>{'●' if key and place == question.answer[0] else '○'} {escape(option)}</div>"
        for place, option in enumerate(question.options)
    )
    solution = "".join(f'<div class="solution">{escape(line)}</div>' for line in question.solution)
    room = "" if options else '<div class="room"></div>'
    return f"<li>{escape(question.prompt)}{options}{solution if key else room}</li>"
