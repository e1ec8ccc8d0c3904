"""A Word file as a thesis wants it: three-line tables (三线表) and figures, under captions that Word renumbers.

The page, the fonts and the tables' rules are styles of template.docx. Open that in Word to change them.
"""

import io
import math
from collections.abc import Iterator, Sequence
from copy import deepcopy
from itertools import groupby
from pathlib import Path
from typing import Any

import docx
import numpy as np
from docx.enum.table import WD_TABLE_ALIGNMENT
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm

from pca_core import InputError
from pca_core.inputs import is_among
from pca_dashboard.blocks import Block, Chapter, Figure, Lines, Table, Text, flattened
from pca_dashboard.export.figures import print_of
from pca_dashboard.export.terminal import printable
from pca_dashboard.figures.layout import unnamed_note
from pca_dashboard.figures.names import text_width
from pca_dashboard.study import Study

TEMPLATE = Path(__file__).with_name("template.docx")
MOST_OBSERVATIONS, MOST_ROWS, MOST_COLUMNS = 50, 120, 24
FIRST_ROWS = 15  # what is shown of a longer table
UNBROKEN_ROWS = 25
LINE_LETTERS, TEXT_MM, LEAST_TABLE_MM = 106, 160, 90
LONG_WORD = 9
FIGURE = {"width_mm": 135, "font_size": 9, "dpi": 300}
MOST_FIGURE_HEIGHT_MM = 200


def word_bytes(title: str, chapters: Sequence[Chapter], study: Study) -> bytes:
    writer = _Writer(study)
    writer.document.core_properties.title = printable(title)[:255]
    writer.say(title, "Title")
    for chapter in chapters:
        writer.say(chapter.title, "Heading 1")
        for block in _tables_first(chapter.blocks):
            writer.add(block)
    file = io.BytesIO()
    writer.document.save(file)
    return file.getvalue()


def _tables_first(blocks: Sequence[Block]) -> Iterator[Text | Lines | Table | Figure]:
    """A page leads with the picture, but a thesis gives the numbers and then their picture."""
    for _, run in groupby(flattened(blocks), lambda block: isinstance(block, Table | Figure)):
        yield from sorted(run, key=lambda block: isinstance(block, Figure))


def _widths(cells: list[list[str]], *, is_tight: bool) -> list[int]:
    """Column widths, in digits. In a tight table a heading takes a line for each word, and letters are narrower."""
    widths = []
    for heading, *column in zip(*cells, strict=True):
        word = max(map(text_width, heading.split()), default=0)
        above = (LONG_WORD if word >= LONG_WORD else word - 1) if is_tight else min(text_width(heading), 20)
        widths.append(max(above, min(max(map(text_width, column), default=0), 45)) + 2)
    return widths


class _Writer:
    def __init__(self, study: Study) -> None:
        self.study, self.t = study, study.t
        self.document: Any = docx.Document(str(TEMPLATE))
        self.body_style = "Body Text First Indent" if study.t.language == "zh" else "Body Text"
        self.tables = self.figures = 0

    def say(self, text: str, style: str) -> Any:
        return self.document.add_paragraph(printable(text), style)

    def add(self, block: Text | Lines | Table | Figure) -> None:
        match block:
            case Text():
                self.say(block.text, "Note" if block.tone == "remark" else self.body_style)
            case Lines():
                self.say(block.title, "Heading 2")
                for line in block.lines:
                    self.say(line, "Equation" if block.equations else self.body_style)
                if block.note:
                    self.say(block.note, "Note")
            case Table():
                self._table(self._shortened(block))
            case Figure():
                self._figure(block)

    def _caption(self, name: str, title: str, style: str) -> Any:
        """The number in a name such as "图 2" is a field, which Word counts along with a thesis's own captions."""
        label, number = name.split()
        caption = self.say(f"{label} ", style)
        field = OxmlElement("w:fldSimple", {qn("w:instr"): rf" SEQ {label} \* ARABIC "})
        caption._p.append(field)
        field.append(caption.add_run(number)._r)
        caption.add_run(f"  {printable(title)}")
        return caption

    def _figure(self, figure: Figure) -> None:
        t = self.t
        try:
            printed = print_of(figure, self.study.project.but(**FIGURE), "png")
        except InputError as error:
            self.say(t.sentences(t("The figure “{title}” is missing.", title=figure.title), t.say(error)), "Note")
            return
        before = self.document.paragraphs[-1]
        if before.style.name == self.body_style:  # the sentence that brings in the figure
            before.paragraph_format.keep_with_next = True
        height = Mm(min(printed.height_mm, MOST_FIGURE_HEIGHT_MM))
        picture = self.say("", "Figure").add_run().add_picture(io.BytesIO(printed.data), height=height)
        picture._inline.docPr.set("descr", printable(figure.title))
        self.figures += 1
        caption = self._caption(t("Figure {number}", number=self.figures), figure.title, "Caption")
        if note := t.sentences(figure.note, unnamed_note(printed.unnamed, t)):
            caption.paragraph_format.keep_with_next = True
            self.say(note, "Note")

    def _shortened(self, table: Table) -> Table:
        """Nobody reads 300 scores on paper, but a table of 100 items has to be whole."""
        result, names = self.study.result, table.frame.index
        is_long = result.has_rows and len(names) > MOST_OBSERVATIONS
        is_of_observations = is_long and is_among(names[:FIRST_ROWS], result.labels).all()
        most = MOST_OBSERVATIONS if is_of_observations else MOST_ROWS
        rest = self.t("The Excel report has more of this table.")
        return table.cut(most if len(names) <= most else FIRST_ROWS, MOST_COLUMNS, self.t, rest)

    def _table(self, table: Table) -> None:
        """Columns that do not fit across the page go on in a continued table."""
        cells, t = table.cells(), self.t
        needs = _widths(cells, is_tight=False)
        if sum(needs) > LINE_LETTERS:
            needs = _widths(cells, is_tight=True)
        count = math.ceil(sum(needs[1:]) / (LINE_LETTERS - needs[0]))
        self.tables += 1
        self._caption(t("Table {number}", number=self.tables), table.title, "Table Caption")
        for number, some in enumerate(np.array_split(np.arange(1, len(needs)), count)):
            if number:
                self.say(t("Table {number} (continued)", number=self.tables), "Table Caption")
            self._grid(table, cells, {place: needs[place] for place in (0, *some.tolist())})
        self.say(table.note, "Note")

    def _grid(self, table: Table, cells: list[list[str]], needs: dict[int, int]) -> None:
        """`needs` gives the width in letters of each column that is wanted."""
        grid = self.document.add_table(1, len(needs), "Three Lines")
        grid.alignment, grid.autofit = WD_TABLE_ALIGNMENT.CENTER, False
        letters = sum(needs.values())
        whole = min(TEXT_MM, max(LEAST_TABLE_MM, 1.3 * TEXT_MM * letters / LINE_LETTERS))
        model, is_number, bold = grid.rows[0], table.numeric, table.bold_cells
        for column, cell, (place, need) in zip(grid.columns, model.cells, needs.items(), strict=True):
            column.width = cell.width = Mm(whole * need / letters)
            (paragraph,) = cell.paragraphs
            is_right = any(is_number[: place + 1])  # text set to the left would touch the number before it
            paragraph.style, paragraph.alignment = "Cell", WD_ALIGN_PARAGRAPH.RIGHT if is_right else None
            paragraph.add_run(" ")
        grid._tbl.remove(model._tr)
        for number, texts in enumerate(cells):  # copying a row is many times quicker than building one
            grid._tbl.append(row := deepcopy(model._tr))
            is_held = number < 2 or number == len(cells) - 1 or len(cells) <= UNBROKEN_ROWS
            for cell, place in zip(row.tc_lst, needs, strict=True):
                (paragraph,) = cell.p_lst
                paragraph.pPr.keepNext_val = is_held
                text = texts[place].replace("-", "−") if number and is_number[place] else texts[place]
                paragraph.r_lst[0].text = printable(text)
                if (number, place) in bold:
                    paragraph.r_lst[0].get_or_add_rPr().get_or_add_b()
        grid._tbl.tr_lst[0].get_or_add_trPr().append(OxmlElement("w:tblHeader"))
