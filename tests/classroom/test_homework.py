"""Numbers, tries, marks and the file that keeps them."""

import io
import re
import shutil
import sqlite3
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from pca_core import InputError
from pca_dashboard.classroom import paper
from pca_dashboard.classroom.marks import marks, workbook
from pca_dashboard.classroom.room import Room
from pca_dashboard.cli.serve import serve
from pca_dashboard.course.exercises import EXERCISES, LAST_SET, exercise
from pca_dashboard.course.worksheet import worksheets
from pca_dashboard.wording import translator

t = translator("en")


def eigenvalues(room, homework, student):
    """The answer to question 1a, found with NumPy."""
    values = np.linalg.eigvalsh(room.gradebook.exercise(homework, student, "two-variables", t).given)
    return ", ".join(f"{value:.3f}" for value in values)


def refusal(action, *arguments):
    with pytest.raises(InputError) as caught:
        action(*arguments)
    return caught.value.code


def test_a_number_belongs_to_its_browser_until_its_code_is_given(room, join):
    ann = join("2023ab001")
    for typed in ("2023ab001", " ２０２３ＡＢ 001\u200b"):
        assert refusal(room.roster.sign_in, "other", typed, "Eve") == "number_taken"
    assert refusal(room.roster.sign_in, "other", "2023AB001", "Eve", "111111") == "number_taken"
    room.roster.sign_in("laptop", "2023AB001", "Ann", f" {ann.code.lower()}")
    assert (room.roster.student_at("laptop"), room.roster.student_at("browser of Ann")) == (ann, None)


def test_ten_wrong_codes_lock_a_number_until_it_is_released(room, join):
    ann = join("1")
    for code in ["", "111111"] * 10:
        assert refusal(room.roster.sign_in, "other", "1", "Eve", code) == "number_taken"
    assert refusal(room.roster.sign_in, "other", "1", "Eve", ann.code) == "code_locked"
    assert room.roster.student_at("browser of Ann") == ann
    room.roster.release(ann)
    room.roster.sign_in("laptop", "1", "Ann", join("1").code)
    assert room.roster.student_at("laptop").id == ann.id


def test_a_released_number_keeps_its_answers_and_gets_a_new_code(room, join, homework):
    ann = join("007")
    room.gradebook.answer(homework, ann, "two-variables", 0, eigenvalues(room, homework, ann))
    room.roster.release(ann)
    assert room.roster.student_at("browser of Ann") is None
    again = join("007", "Ann Lee")
    assert (again.id, again.name) == (ann.id, "Ann Lee") and again.code != ann.code
    assert marks(room, homework, t).iloc[0, :3].tolist() == ["007", "Ann Lee", 1]


def test_signing_out_frees_only_a_number_with_no_answers(room, join, homework):
    mistyped, _ = join("1"), room.gradebook.answer(homework, join("2", "Bo"), "two-variables", 0, "0, 0")
    for name in ("Ann", "Bo"):
        room.roster.sign_out(f"browser of {name}")
    assert [student.number for student in room.roster.students()] == ["2"]
    assert join("1", "Cy").id == mistyped.id
    assert refusal(join, "2", "Di") == "number_taken"


@pytest.mark.parametrize(("number", "name"), [("", "Ann"), ("1", " \u200b"), ("1" * 61, "Ann")])
def test_a_name_and_a_number_are_needed(join, number, name):
    assert refusal(join, number, name) == "name_missing"


def test_one_of_two_browsers_at_the_same_moment_gets_the_number(room):
    def try_to_join(browser):
        with suppress(InputError):
            room.roster.sign_in(str(browser), "1", "Ann")
            return browser

    with ThreadPoolExecutor(8) as pool:
        assert len(list(filter(None, pool.map(try_to_join, range(1, 17))))) == 1


def test_numbers_differ_between_students_and_cannot_be_foreseen(room, join, homework):
    students = [join(str(number), f"S{number}") for number in range(40)]

    def matrices(homework):
        return [room.gradebook.exercise(homework, student, "two-variables", t).given.to_json() for student in students]

    assert len(set(matrices(homework))) == 40
    for week in range(2, 6):
        room.gradebook.open(f"Week {week}", homework.exercises, 3)
    assert len({tuple(matrices(each)) for each in room.gradebook.homework}) >= 3
    assert min(each.seed for each in room.gradebook.homework) > LAST_SET


def test_tries_run_out_and_a_repeat_or_a_slip_costs_none(room, join, homework):
    ann = join("1")
    assert refusal(room.gradebook.answer, homework, ann, "two-variables", 0, "what?") == "unreadable_answer"
    for typed in ("0, 0", "0, 0", "0.0 0", "0, -1", "0, -2", eigenvalues(room, homework, ann)):
        room.gradebook.answer(homework, ann, "two-variables", 0, typed)
    tries = room.gradebook.answers(homework, ann)
    assert [(one.typed, one.is_right) for one in tries] == [("0, 0", False), ("0, -1", False), ("0, -2", False)]
    room.gradebook.erase(homework, ann)
    assert room.gradebook.answers(homework) == []


def test_options_cannot_be_tried_one_by_one(room, join, homework):
    ann = join("1")
    questions = room.gradebook.exercise(homework, ann, "loadings", t).questions
    part = next(part for part, question in enumerate(questions) if question.options)
    for letter in sorted("ABC", key=questions[part].key.__eq__):
        room.gradebook.answer(homework, ann, "loadings", part, letter)
    assert [one.is_right for one in room.gradebook.answers(homework)] == [False]


def test_a_page_drawn_before_the_close_cannot_answer_after_it(room, join, homework):
    room.gradebook.close(homework)
    assert refusal(room.gradebook.answer, homework, join("1"), "two-variables", 0, "1, 2") == "homework_closed"


def test_a_double_click_opens_homework_once(room, homework):
    assert refusal(room.gradebook.open, "Week 1 ", ["loadings"], 3) == "homework_exists"
    assert refusal(room.gradebook.open, "Week 2", [], 3) == "homework_empty"


def test_the_workbook_keeps_names_and_numbers_as_text(room, join, homework):
    right, wrong, _ = join("202312345678", "=1+1"), join("007", "{=A1}"), join("1E5", "http://x.invalid")
    for student, typed in (
        (right, "0, 0"),
        (right, eigenvalues(room, homework, right)),
        (right, "1, 1"),
        (wrong, "+0, 0"),
    ):
        room.gradebook.answer(homework, student, "two-variables", 0, typed)
    book = openpyxl.load_workbook(io.BytesIO(workbook(room, homework, t)))
    assert [row[:5] for row in book["Marks"].values] == [
        ("Student number", "Student name", f"Total of {book['Marks'].max_column - 3}", "1a", "1b"),
        ("007", "{=A1}", 0, 0, None),
        ("1E5", "http://x.invalid", 0, None, None),
        ("202312345678", "=1+1", 1, 1, None),
    ]
    assert [(row[0], row[2], row[5]) for row in book["Every try"].values][1:] == [
        ("202312345678", "1a", 0),
        ("202312345678", "1a", 1),
        ("007", "1a", 0),
    ]
    cells = [cell for sheet in book for row in sheet for cell in row]
    assert not any(cell.data_type == "f" or cell.hyperlink for cell in cells)


def test_a_class_with_no_students_has_an_empty_workbook(room, homework):
    assert openpyxl.load_workbook(io.BytesIO(workbook(room, homework, translator("zh")))).active.max_row == 1


@pytest.fixture
def version_1(tmp_path):
    """Its homework has every exercise. The student at "browser 1" saw them all, and answered the first."""
    return Room(Path(shutil.copy(Path(__file__).with_name("version-1.sqlite"), tmp_path)))


@pytest.mark.parametrize("language", ["en", "zh"])
def test_an_exercise_comes_back_from_the_records_as_it_was_made(room, join, language):
    room.gradebook.open("All", list(EXERCISES), 3)
    [homework], ann, t = room.gradebook.homework, join("1"), translator(language)
    made = [exercise(name, homework.seed + ann.id, t) for name in EXERCISES]
    stored = [room.gradebook.exercise(homework, ann, name, t) for name in EXERCISES]
    assert [each.questions for each in stored] == [each.questions for each in made]
    assert worksheets("", [("", stored)], t) == worksheets("", [("", made)], t)


def test_a_version_1_file_gives_its_marks_and_questions_with_no_generator(version_1, monkeypatch):
    monkeypatch.delattr("pca_dashboard.classroom.homework.exercise")
    room, [homework] = version_1, version_1.gradebook.homework
    assert marks(room, homework, t).iloc[:, :3].to_numpy().tolist() == [["007", "Ann", 0], ["202312345678", "张三", 1]]
    student = room.roster.student_at("browser 1")
    assert room.gradebook.answers(homework, student)[-1].typed == eigenvalues(room, homework, student)
    for name in homework.exercises:
        for part, question in enumerate(room.gradebook.exercise(homework, student, name, translator("zh")).questions):
            room.gradebook.answer(homework, student, name, part, question.key)
    assert marks(room, homework, t).iloc[1, 2] == 31


def test_a_late_student_can_still_do_version_1_homework(version_1):
    """An exercise that gains or loses a part needs a new name, since the table of marks has a column for each."""
    [homework] = version_1.gradebook.homework
    version_1.roster.sign_in("late", "3", "Cy")
    student = version_1.roster.student_at("late")
    for name, parts in homework.exercises.items():
        assert len(version_1.gradebook.exercise(homework, student, name, t).questions) == parts


@pytest.mark.parametrize(
    ("change", "code"), [("user_version = 2", "records_newer"), ("application_id = 0", "records_foreign")]
)
def test_a_file_that_is_not_ours_to_change_is_left_alone(room, change, code):
    with closing(sqlite3.connect(room.records.path)) as connection:
        connection.execute(f"PRAGMA {change}")
    before = room.records.path.read_bytes()
    assert refusal(Room, room.records.path) == code
    assert room.records.path.read_bytes() == before


def test_a_wrong_path_is_refused(tmp_path):
    (tmp_path / "marks.csv").write_text("a,b\n1,2\n")
    for path in (tmp_path / "marks.csv", tmp_path, tmp_path / "absent" / "class.sqlite"):
        assert refusal(Room, path) == "records_unusable"
    with pytest.raises(SystemExit, match=r"marks\.csv cannot hold .* --records"):
        serve(["--records", str(tmp_path / "marks.csv"), "--server.address=127.0.0.1", "--no-such-flag"])
    assert (tmp_path / "marks.csv").read_text() == "a,b\n1,2\n"


def test_paper_has_a_sheet_for_each_student_and_a_key_to_the_same_numbers():
    students = paper.class_list("001\t<b>Ann</b>\n\n002\t张三\r\n")
    archive = zipfile.ZipFile(io.BytesIO(paper.personal_worksheets(students, ["two-variables"], t)))
    sheets, key = (archive.read(name).decode() for name in ("worksheets.html", "key.html"))

    def matrices(page):
        return [part.partition("</table>")[0] for part in page.split("<table")[1:]]

    assert matrices(sheets) == matrices(key) and len(set(matrices(key))) == 2
    assert "1. 001 &lt;b&gt;Ann&lt;/b&gt;" in sheets and "2. 002 张三" in key
    assert 'class="solution"' in key and 'class="solution"' not in sheets
    _, _, second = openpyxl.load_workbook(archive.open("answers.xlsx")).active.values
    cells = np.array(re.findall(r"<td>(.*?)<", matrices(sheets)[1].replace("−", "-")), float).reshape(2, 2)
    assert second[0].startswith("2. 002 张三") and second[1] == "{1:g}, {0:g}".format(*np.linalg.eigvalsh(cells))
    assert refusal(paper.class_list, "x\n" * 501) == "class_too_large"
