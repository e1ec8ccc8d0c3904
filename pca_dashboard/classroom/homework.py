"""Exercises with each student's own numbers, and every try at them."""

import json
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from string import ascii_lowercase

from pca_core import InputError
from pca_dashboard.classroom import stored_exercises
from pca_dashboard.classroom.records import Records
from pca_dashboard.classroom.roster import Student
from pca_dashboard.course.answers import Question, mark
from pca_dashboard.course.exercises import LAST_SET, Exercise, exercise
from pca_dashboard.wording import LANGUAGES, Translator, translator


def secret_seed() -> int:
    """Beyond every set that Practice shows, and within an integer of SQLite."""
    return LAST_SET + 1 + secrets.randbits(62)


def count_parts(exercises: Sequence[str]) -> dict[str, int]:
    return {name: len(exercise(name, 1, translator("en")).questions) for name in exercises}


def question_labels(parts: Mapping[str, int]) -> dict[tuple[str, int], str]:
    """A label such as "2b" for each question: the name of its exercise, and its part."""
    return {
        (name, part): f"{place}{ascii_lowercase[part]}"
        for place, name in enumerate(parts, 1)
        for part in range(parts[name])
    }


@dataclass(frozen=True)
class Answer:
    """One try. `part` counts an exercise's questions from 0, and `time` is in UTC."""

    student: int
    exercise: str
    part: int
    typed: str
    reading: str
    is_right: bool
    time: str


@dataclass(frozen=True)
class Homework:
    """`exercises` holds the name of each exercise, with its number of parts."""

    id: int
    title: str
    exercises: Mapping[str, int]
    tries: int
    seed: int
    is_open: bool

    def tries_left(self, question: Question, earlier: Sequence[Answer]) -> int:
        if not self.is_open or any(one.is_right for one in earlier):
            return 0
        # With several tries, anyone would find the right option.
        return (1 if question.options else self.tries) - len(earlier)


class Gradebook:
    """`homework` holds what has been set, the newest first. Every page asks for it, so it is kept in memory too."""

    def __init__(self, records: Records) -> None:
        self._records = records
        self._load()

    def open(self, title: str, exercises: Sequence[str], tries: int) -> None:
        title = " ".join(title.split())
        if not (title and exercises):
            raise InputError("Give a title, and choose at least one exercise.", code="homework_empty")
        with self._records.transaction():
            if self._records.run("SELECT 1 FROM homework WHERE title = ?", title):
                raise InputError("There is already homework called {title}.", code="homework_exists", title=title)
            self._records.run(
                "INSERT INTO homework (title, exercises, tries, seed, is_open) VALUES (?, ?, ?, ?, 1)",
                *(title, json.dumps(count_parts(exercises)), tries, secret_seed()),
            )
        self._load()

    def close(self, homework: Homework) -> None:
        """Close the homework. It cannot be opened again, since students then see the solutions."""
        with self._records.transaction():
            self._records.run("UPDATE homework SET is_open = 0 WHERE id = ?", homework.id)
        self._load()

    def exercise(self, homework: Homework, student: Student, name: str, t: Translator) -> Exercise:
        """The student's own exercise. It is stored when first given, so that no later release can change it."""
        run, key = self._records.run, (homework.id, student.id, name)
        query = "SELECT content FROM given WHERE homework = ? AND student = ? AND exercise = ?"
        stored = run(query, *key)
        if not stored:
            # Seeds in a row give different numbers, and the student's number plays no part.
            versions = {each: exercise(name, homework.seed + student.id, translator(each)) for each in LANGUAGES}
            with self._records.transaction():
                run("INSERT OR IGNORE INTO given VALUES (?, ?, ?, ?)", *key, stored_exercises.encode(versions))
        [(content,)] = stored or run(query, *key)
        return stored_exercises.decode(content, t.language)

    def answer(self, homework: Homework, student: Student, name: str, part: int, typed: str) -> None:
        """Record an answer; it is on the disk when this returns. The same answer given twice is one try."""
        question = self.exercise(homework, student, name, translator("en")).questions[part]
        run = self._records.run
        with self._records.transaction():
            if not run("SELECT 1 FROM homework WHERE id = ? AND is_open", homework.id):
                raise InputError("The homework has closed, so this answer was not counted.", code="homework_closed")
            earlier = [one for one in self.answers(homework, student) if (one.exercise, one.part) == (name, part)]
            if not homework.tries_left(question, earlier):
                return
            verdict = mark(question, typed)
            if (verdict.reading, verdict.right) not in [(one.reading, one.is_right) for one in earlier]:
                run(
                    "INSERT INTO answers (homework, student, exercise, part, typed, reading, is_right) "
                    "VALUES (?, ?, ?, ?, ?, ?, ?)",
                    *(homework.id, student.id, name, part, typed, verdict.reading, verdict.right),
                )

    def answers(self, homework: Homework, student: Student | None = None) -> list[Answer]:
        """The answers of one student or of all, the earliest first."""
        query = "SELECT student, exercise, part, typed, reading, is_right, time FROM answers WHERE homework = ?"
        if student:
            rows = self._records.run(f"{query} AND student = ? ORDER BY rowid", homework.id, student.id)
        else:
            rows = self._records.run(f"{query} ORDER BY rowid", homework.id)
        return [Answer(*row) for row in rows]

    def erase(self, homework: Homework, student: Student) -> None:
        """Erase the tries that someone else used up under this student's number."""
        with self._records.transaction():
            self._records.run("DELETE FROM answers WHERE homework = ? AND student = ?", homework.id, student.id)

    def _load(self) -> None:
        with self._records.transaction():
            rows = self._records.run("SELECT id, title, exercises, tries, seed, is_open FROM homework ORDER BY id DESC")
            self.homework = [Homework(key, title, json.loads(names), *rest) for key, title, names, *rest in rows]
