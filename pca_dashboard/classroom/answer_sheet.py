"""The questions of a student's homework as plain HTML forms, since a whole class hands in answers at the same time.

All that they show is read back from the records, so what is on the screen is on the disk.
"""

from collections.abc import Mapping
from html import escape
from string import ascii_lowercase

from pca_dashboard.blocks import Lines, Text
from pca_dashboard.classroom.homework import Answer, Gradebook, Homework
from pca_dashboard.classroom.roster import Student
from pca_dashboard.course.answers import LETTERS, MOST_CHARACTERS, Question
from pca_dashboard.course.exercises import Exercise
from pca_dashboard.markup import markup
from pca_dashboard.wording import Translator


def answer_sheet(
    gradebook: Gradebook,
    homework: Homework,
    student: Student,
    exercise: Exercise,
    t: Translator,
    refused: Mapping[int, tuple[str, str]] = {},
) -> str:
    """`refused` gives, by its part, an answer that could not be marked and the reason."""
    answers, forms = gradebook.answers(homework, student), []
    for part, question in enumerate(exercise.questions):
        tries = [one for one in answers if (one.exercise, one.part) == (exercise.name, part)]
        typed, reason = refused.get(part, (tries[-1].typed if tries else "", ""))
        place = question_key(homework, student, exercise.name, part)
        is_done = not homework.tries_left(question, tries)
        forms.append(
            f'<form class="question"><input type="hidden" name="question" value="{escape(place)}">'
            f"<fieldset{' disabled' if is_done else ''}>{_field(question, ascii_lowercase[part], typed)}"
            f"<button>{escape(t('Hand in'))}</button></fieldset>"
            f"{markup(Text(reason, 'warning')) if reason else ''}{_mark(homework, question, tries, t)}</form>"
        )
    right, count = sum(one.is_right for one in answers), sum(homework.exercises.values())
    score = t("{title}: {right} of {count} right.", title=homework.title, right=right, count=count)
    state = t("Solutions appear when your teacher closes it.") if homework.is_open else t("It has closed.")
    return "".join(forms) + markup(Text(t.sentences(score, state), "advice"))


def question_key(homework: Homework, student: Student, exercise: str, part: int) -> str:
    """A form names its student too, so that one left open cannot answer for whoever joins next in that browser."""
    return f"{homework.id} {student.id} {exercise} {part}"


def _field(question: Question, letter: str, typed: str) -> str:
    prompt = f"<b>({letter}) {escape(question.prompt)}</b>"
    if not question.options:
        return f"<label>{prompt}{text_field(typed)}</label>"
    return f"<legend>{prompt}</legend>" + "".join(
        f'<label class="option"><input type="radio" name="answer" value="{letter}" required'
        f"{' checked' if letter == typed else ''}> {letter}. {escape(option)}</label>"
        for letter, option in zip(LETTERS, question.options, strict=False)
    )


def text_field(typed: str) -> str:
    return f'<input name="answer" value="{escape(typed)}" maxlength="{MOST_CHARACTERS}" autocomplete="off" required>'


def _mark(homework: Homework, question: Question, tries: list[Answer], t: Translator) -> str:
    blocks: list[Text | Lines] = []
    if tries and tries[-1].is_right:
        blocks.append(Text(t("Saved, and right: {answer}.", answer=tries[-1].reading), "success"))
    elif tries:
        wrong = t("Saved, but not right: {answer}.", answer=tries[-1].reading)
        blocks.append(Text(t.sentences(wrong, question.hint), "warning"))
    if left := homework.tries_left(question, tries):
        blocks.append(Text(t("{count} {count:try|tries} left.", count=left), "remark"))
    if not homework.is_open:
        blocks.append(Lines(t("Solution"), (*question.solution, t("The answer is {answer}.", answer=question.key))))
    return "".join(map(markup, blocks))
