"""Excel and OpenDocument workbooks to grids."""

from functools import partial
from io import BytesIO
from itertools import islice
from typing import Any

import numpy as np
import polars as pl

from pca_core.errors import Cure, Doubt, Message, Notice
from pca_core.inputs import Reading
from pca_core.progress import Progress
from pca_core.reading.options import Options
from pca_core.reading.parsing import numerals
from pca_core.reading.parsing.grid import BATCH_CELLS, Grid, Loader, Sheet
from pca_core.reading.parsing.outlines import Outline, find_outlines


def loaders(content: bytes, format: str) -> dict[str, Loader]:
    """The sheets in order, with the hidden ones last."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    outlines = find_outlines(content, format)
    for outline in outlines if format != "xlsx" else ():  # Calamine loads all the sheets of these formats at once
        outline.check_reach()
    workbook = CalamineWorkbook.from_filelike(BytesIO(content))
    sheets = sorted(enumerate(workbook.sheets_metadata), key=lambda pair: pair[1].visible != SheetVisibleEnum.Visible)
    return {
        sheet.name: partial(_load, workbook, sheet.name, format, outlines[at] if at < len(outlines) else Outline(0))
        for at, sheet in sheets
    }


def _load(workbook: Any, name: str, format: str, outline: Outline, options: Options, progress: Progress) -> Sheet:
    outline.check_reach()
    sheet = workbook.get_sheet_by_name(name, load_merged_cells=format == "xls")
    if format == "xls":
        outline.merged = [(left, top, bottom) for (top, left), (bottom, _) in sheet.merged_cell_ranges]
    span, left = options.span(sheet.end[0] + 1 if sheet.end else 0), sheet.start[1] if sheet.start else 0
    grid = Grid.blank(np.array(span, np.intp) + 1, sheet.width)
    rows, top, typed = islice(sheet.iter_rows() if span else (), span.start, span.stop), 0, []
    while batch := list(islice(rows, 1 + BATCH_CELLS // max(sheet.width, 1))):
        progress(top / len(span))
        cells = np.array(batch, dtype=object)
        types = np.frompyfunc(type, 1, 1)(cells)
        is_number = np.equal(types, float) | np.equal(types, int)  # type: ignore[call-overload]
        grid.numbers[top : top + len(cells)] = np.where(is_number, cells, np.nan)
        grid.note_numbers(slice(top, top + len(cells)))
        down, across = np.nonzero(~is_number & (cells != ""))
        typed.append((down + top, across, pl.Series(map(str, cells[down, across]), dtype=pl.String)))
        top += len(cells)
    sample = typed[0][2] if typed else pl.Series(dtype=pl.String)
    decimal, notices = (options.decimal, []) if options.decimal else numerals.decimal_mark(sample, None)
    for down, across, texts in typed:
        grid.write(down, across, texts, decimal)
    for column, top, bottom in outline.merged:  # a name merged down over rows of data belongs to each of them
        top, bottom, column = top - span.start, bottom - span.start, column - left
        if 0 <= top < len(span) and 0 <= column < grid.width and (grid.kinds[top] >= numerals.LIMIT).any():
            for part in (grid.numbers, grid.kinds, grid.codes):
                part[top : bottom + 1, column] = part[top, column]
    notices += _hidden_cells(grid, outline, span, left, skip=options.skip_hidden)
    return Sheet(grid, Reading(format, decimal=decimal), notices)


def _hidden_cells(grid: Grid, outline: Outline, span: range, left: int, *, skip: bool) -> list[Notice]:
    rows, columns = np.zeros(span.stop, bool), np.zeros(left + grid.width, bool)
    for is_hidden, parts in ((rows, outline.hidden_rows), (columns, outline.hidden_columns)):
        for part in parts:
            is_hidden[part] = True
    rows, columns = rows[span.start :], columns[left:]
    lines = grid.lines[rows][grid.kinds[rows].any(axis=1)].tolist()
    names = [str(grid.column(place).drop_nulls()[0]) for place in np.flatnonzero(columns) if grid.kinds[:, place].any()]
    hidden = [Message("{lines:line|lines} {lines}", lines=lines)] * bool(lines)
    hidden += [Message("{names:the column|the columns} {names}", names=names)] * bool(names)
    if hidden and skip:
        for cells in (np.s_[rows], np.s_[:, columns]):
            grid.numbers[cells], grid.kinds[cells], grid.codes[cells] = np.nan, numerals.EMPTY, 0
        return [Notice("Hidden in the sheet, and left out: {hidden}.", code="hidden_skipped", hidden=hidden)]
    cure = Cure(Message("Leave out what is hidden"), skip_hidden=True)
    doubt = Doubt("Hidden in the sheet, but read: {hidden}.", code="hidden", hidden=hidden, cures=[cure])
    return [doubt] if hidden else []
