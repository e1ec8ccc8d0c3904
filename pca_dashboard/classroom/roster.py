"""Who holds which student number. There are no accounts: a number belongs to a browser."""

import secrets
import unicodedata
from collections import Counter
from dataclasses import dataclass

from pca_core import InputError
from pca_dashboard.classroom.records import Records

MOST_CHARACTERS = 60
CODE_LETTERS, CODE_LENGTH = "23456789ABCDEFGHJKMNPQRSTUVWXYZ", 6  # none that looks like another
MOST_WRONG_CODES = 10


@dataclass(frozen=True)
class Student:
    """The `id` counts students as they join. The `code` moves a number to another browser; a free number has none."""

    id: int
    number: str
    name: str
    code: str | None


class Roster:
    def __init__(self, records: Records) -> None:
        self._records = records
        self._wrong_codes: Counter[str] = Counter()  # by student number

    def students(self) -> list[Student]:
        """All who hold a number or have answered, in the order of their numbers."""
        return self._where("code IS NOT NULL OR id IN (SELECT student FROM answers) ORDER BY length(number), number")

    def student_at(self, browser: str) -> Student | None:
        return next(iter(self._where("browser = ?", browser)), None)

    def sign_in(self, browser: str, number: str, name: str, code: str = "") -> None:
        number, name = _compact(number), _visible(" ".join(name.split()))
        if not (0 < len(number) <= MOST_CHARACTERS and 0 < len(name) <= MOST_CHARACTERS):
            raise InputError(
                "Give your name and your student number, in at most {most} characters each.",
                code="name_missing",
                most=MOST_CHARACTERS,
            )
        run = self._records.run
        with self._records.transaction():
            known = run("SELECT code, browser FROM students WHERE number = ?", number)
            its_code, its_browser = known[0] if known else (None, None)
            if its_code and its_browser != browser:
                self._check_code(number, _compact(code), its_code)
            del self._wrong_codes[number]
            its_code = its_code or "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))
            run("UPDATE students SET browser = NULL WHERE browser = ?", browser)
            run(
                "INSERT INTO students (number, name, code, browser) VALUES (?, ?, ?, ?) ON CONFLICT (number) "
                "DO UPDATE SET name = excluded.name, code = excluded.code, browser = excluded.browser",
                *(number, name, its_code, browser),
            )

    def sign_out(self, browser: str) -> None:
        """A number with no answers becomes free, since it may be a typing error that locks out someone else."""
        run = self._records.run
        with self._records.transaction():
            run(
                "UPDATE students SET code = NULL WHERE browser = ? AND id NOT IN (SELECT student FROM answers)", browser
            )
            run("UPDATE students SET browser = NULL WHERE browser = ?", browser)

    def release(self, student: Student) -> None:
        """The next browser to give this number gets it, with its answers and a new code."""
        with self._records.transaction():
            self._records.run("UPDATE students SET browser = NULL, code = NULL WHERE id = ?", student.id)

    def _check_code(self, number: str, typed: str, code: str) -> None:
        if self._wrong_codes[number] >= MOST_WRONG_CODES:
            raise InputError(
                "Too many wrong codes were given for this number. Ask your teacher to release it.", code="code_locked"
            )
        if typed != code:
            self._wrong_codes[number] += bool(typed)
            raise InputError(
                "This number is in use. Give the code that was shown with it, or ask your teacher to release it.",
                code="number_taken",
            )

    def _where(self, condition: str, *values: object) -> list[Student]:
        rows = self._records.run(f"SELECT id, number, name, code FROM students WHERE {condition}", *values)
        return [Student(*row) for row in rows]


def _compact(typed: str) -> str:
    """A number is the same however it is typed: in full-width digits, with spaces, or in small letters."""
    return _visible(unicodedata.normalize("NFKC", typed)).upper().replace(" ", "")


def _visible(text: str) -> str:
    return "".join(filter(str.isprintable, text))
