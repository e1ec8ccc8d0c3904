"""A vote as a student's phone shows it: plain HTML, since a whole class asks for it at the same moment."""

from html import escape

from pca_dashboard.blocks import Lines, Text
from pca_dashboard.classroom.answer_sheet import text_field
from pca_dashboard.classroom.votes import Vote
from pca_dashboard.course.answers import LETTERS, Mark, Question
from pca_dashboard.course.worksheet import given_html
from pca_dashboard.markup import markup
from pca_dashboard.wording import Translator


def ballot_html(vote: Vote, browser: str, t: Translator, *, typed: str = "", refusal: str = "") -> str:
    """An answer that was `typed` stays in its field. Nothing here holds the key until the vote is revealed."""
    (question, exercise), ballot = vote.pose(t), vote.ballot(browser)
    parts = [
        f'<form method="dialog">{markup(Text(t("Your teacher asks the class. Votes are anonymous."), "remark"))}',
        f"<button>{escape(t('Hide for now'))}</button></form>",
        markup(Text(exercise.statement, "finding")) + given_html(exercise) if exercise else "",
        f'<h4 tabindex="-1" autofocus>{escape(question.prompt)}</h4>',  # or a second Enter would hide the ballot
        f'<form class="answer"><input type="hidden" name="vote" value="{vote.id}">',
        _options(question, ballot, vote.is_revealed) or ("" if vote.is_revealed else _field(typed, t)),
        "</form>",
        markup(Text(refusal, "warning")) if refusal else "",
        _outcome(question, ballot, vote.is_revealed, t),
    ]
    back = f'<button class="back">{escape(t("Back to the vote"))}</button>'
    return f'<dialog id="{vote.id}">{"".join(parts)}</dialog>{back}'


def _options(question: Question, ballot: Mark | None, is_closed: bool) -> str:
    chosen = ballot.reading if ballot else ""
    return "".join(
        f'<button name="answer" value="{letter}" aria-pressed="{str(letter == chosen).lower()}"'
        f"{' disabled' if is_closed else ''}><b>{letter}.</b> {escape(option)}</button>"
        for letter, option in zip(LETTERS, question.options, strict=False)
    )


def _field(typed: str, t: Translator) -> str:
    return f"<label>{escape(t('Your answer'))}{text_field(typed)}</label><button>{escape(t('Vote'))}</button>"


def _outcome(question: Question, ballot: Mark | None, is_revealed: bool, t: Translator) -> str:
    if not is_revealed:
        counted = ballot and t("Counted: {answer}. You can change it until the answer is shown.", answer=ballot.reading)
        return markup(Text(counted, "advice")) if counted else ""
    if ballot and ballot.right:
        verdict = t("You were right: {answer}.", answer=ballot.reading)
    else:
        yours = t("You said {answer}.", answer=ballot.reading) if ballot else ""
        verdict = t.sentences(yours, t("The answer is {answer}.", answer=question.key))
    solution = markup(Lines(t("Solution"), question.solution)) if question.solution else ""
    return markup(Text(verdict, "success" if ballot and ballot.right else "advice")) + solution
