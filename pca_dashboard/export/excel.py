"""A workbook with a sheet of text, and a sheet for each table."""

import io
import math
import re
from collections.abc import Sequence
from functools import cache
from typing import Any

import xlsxwriter

from pca_dashboard.export.terminal import printable
from pca_dashboard.report.blocks import Chapter, Facts, Lines, Table, Text, flattened
from pca_dashboard.report.charts import text_width
from pca_dashboard.wording import Translator

TOP = 3  # rows above a table's numbers: its title, its note and its header
MOST_ROWS, MOST_COLUMNS, MOST_CELLS = 2**20 - TOP, 2**14 - 1, 10_000_000
TEXT_WIDTH = 110


def excel_bytes(title: str, chapters: Sequence[Chapter], t: Translator) -> bytes:
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True, "use_zip64": True}) as workbook:
        book = _Book(workbook, t)
        book.say(title, bold=True, font_size=14)
        for chapter in chapters:
            book.say("")
            book.say(chapter.title, bold=True, bottom=1)
            for block in flattened(chapter.blocks):
                match block:
                    case Text():
                        book.say(block.text)
                    case Facts():
                        book.say("; ".join(f"{name}: {value}" for name, value in block.items.items()))
                    case Lines():
                        for line in filter(None, (block.title, *block.lines, block.note)):
                            book.say(line)
                    case Table():
                        book.add(block)
    return file.getvalue()


class _Book:
    """Text is only ever written with `write_string`, so none of it becomes a formula or a link."""

    def __init__(self, workbook: Any, t: Translator) -> None:
        self.workbook, self.t, self.line = workbook, t, 0
        self.style = cache(lambda **properties: workbook.add_format(properties))
        self.summary = self._sheet(t("Summary and notices"))
        self.summary.set_column(0, 0, TEXT_WIDTH)

    def say(self, text: str, **style: Any) -> None:
        self.summary.write_string(self.line, 0, printable(text), self.style(text_wrap=True, valign="top", **style))
        self.summary.set_row(self.line, 16 * (text_width(text) // TEXT_WIDTH + 1) + 2)
        self.line += 1

    def add(self, whole: Table) -> None:
        columns = min(whole.frame.shape[1], MOST_COLUMNS)
        table = whole.cut(min(MOST_ROWS, MOST_CELLS // max(1, columns)), columns, self.t)
        sheet = self._sheet(table.title)
        place = f"internal:'{sheet.name}'!A1"
        self.summary.write_url(self.line, 0, place, string=printable(f"→ {table.title}"))
        self.line += 1
        if table is not whole:
            self.say(table.note)
        sheet.write_string(0, 0, printable(table.title), self.style(bold=True, font_size=12))
        sheet.write_string(1, 0, printable(table.note), self.style(font_color="#5b6470"))
        sheet.freeze_panes(TOP, 1)
        samples = zip(*table.cut(50, columns, self.t).cells(), strict=True)
        contents = [(table.frame.index, None), *((table.frame[name], table.format_of(name)) for name in table.frame)]
        for number, (sample, (values, spec)) in enumerate(zip(samples, contents, strict=True)):
            width = min(60, max(9, *map(text_width, sample)) + 2)
            sheet.set_column(number, number, width)
            heading = self.style(bold=True, top=1, bottom=1, align="right" if spec else "left")
            sheet.write_string(TOP - 1, number, printable(sample[0]), heading)
            self._fill(
                sheet,
                number,
                values.tolist(),
                self.style(num_format=_number_format(spec), align="right" if spec else "left"),
            )

    def _fill(self, sheet: Any, column: int, values: list[Any], style: Any) -> None:
        for row, value in enumerate(values, TOP):
            if type(value) in (float, int) and math.isfinite(value):
                sheet.write_number(row, column, value, style)
            elif (value is not None and (text := str(value)) not in ("nan", "<NA>")) or isinstance(value, str):
                sheet.write_string(row, column, text, style)

    def _sheet(self, title: str) -> Any:
        """Excel wants a distinct name of at most 31 characters, without some marks."""
        stem = re.sub(r"[\[\]:*?/\\'\s]+", " ", printable(title)).strip()
        taken = {sheet.name.lower() for sheet in self.workbook.worksheets()}
        names = (stem[:31], *(f"{stem[:26]} ({number})" for number in range(2, len(taken) + 3)))
        sheet = self.workbook.add_worksheet(next(name for name in names if name.lower() not in taken))
        sheet.hide_gridlines(2)
        return sheet


def _number_format(spec: str | None) -> str:
    if not (found := re.fullmatch(r",?\.(\d+)([f%])", spec or "")):
        return "General"
    return f"0.{'0' * int(found[1])}".rstrip(".") + found[2].strip("f")
