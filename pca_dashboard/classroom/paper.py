"""Homework for a class with no server."""

import io
import zipfile
from collections.abc import Sequence

import pandas as pd

from pca_core import InputError
from pca_dashboard.classroom.homework import count_parts, question_labels, secret_seed
from pca_dashboard.classroom.marks import excel_bytes
from pca_dashboard.course.exercises import exercise
from pca_dashboard.course.worksheet import worksheets
from pca_dashboard.wording import Translator

MOST_STUDENTS = 500


def class_list(text: str) -> list[str]:
    """One student a line, as pasted from a spreadsheet."""
    students = [" ".join(line.split()) for line in text.splitlines() if line.strip()]
    if len(students) > MOST_STUDENTS:
        raise InputError("A list may have {most} students.", code="class_too_large", most=MOST_STUDENTS)
    return students


def personal_worksheets(students: Sequence[str], exercises: Sequence[str], t: Translator) -> bytes:
    """A ZIP file with a sheet for each student, and the key: in full, and as one table.

    They come together, since each call draws new numbers.
    """
    first = secret_seed()
    # The label tells which key goes with which sheets.
    label = t("Batch {label}", label=f"{first % 16**4:04X}")
    sheets = [
        (f"{place}. {student} · {label}", [exercise(name, first + place, t) for name in exercises])
        for place, student in enumerate(students, 1)
    ]
    answers = [[heading, *(one.key for each in sheet for one in each.questions)] for heading, sheet in sheets]
    table = pd.DataFrame(answers, columns=[t("Student name"), *question_labels(count_parts(exercises)).values()])
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("worksheets.html", worksheets(label, sheets, t))
        archive.writestr("key.html", worksheets(label, sheets, t, key=True))
        archive.writestr("answers.xlsx", excel_bytes({label: table}))
    return file.getvalue()
