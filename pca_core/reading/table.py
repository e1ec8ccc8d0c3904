"""The steps from a file to its data, in order."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, NoReturn

import numpy as np

from pca_core.errors import Caution, Cure, Doubt, InputError, Message, Notice
from pca_core.inputs import Matrix, Observations, Reading, check_size
from pca_core.progress import Progress
from pca_core.reading import reshape
from pca_core.reading.meaning import values, words
from pca_core.reading.meaning.matrices import find_matrix
from pca_core.reading.meaning.roles import assign_roles
from pca_core.reading.meaning.scales import read_scales
from pca_core.reading.meaning.totals import without_summaries
from pca_core.reading.meaning.traits import Traits
from pca_core.reading.options import Options
from pca_core.reading.parsing import header
from pca_core.reading.parsing.columns import Columns
from pca_core.reading.parsing.files import Source, open_sheets
from pca_core.reading.parsing.grid import Loader, Sheet
from pca_core.reading.parsing.layout import Layout, find_layout

MOST_COMPARED, PEEKED_LINES = 40, 500  # of the other sheets
# A sheet refused for one of these is a cover or a note, and gives way to the next. No other refusal does.
_NO_TABLE = ("empty", "no_numbers", "only_ids", "too_few_rows", "one_variable", "unknown_format", "no_table")


@dataclass(frozen=True)
class _Table:
    """The named columns of one sheet, before anything is known of what they mean."""

    columns: Columns
    reading: Reading
    notices: list[Notice]


def read_table(source: Source, *, progress: Progress | None = None, **options: Any) -> Observations | Matrix:
    """Read a table or a matrix from a file of any format that docs/reading.md lists.

    Parameters
    ----------
    source : a path, an open file, or bytes
    progress : called with the share that is done; it may raise to cancel
    sheet : a name, or several to stack them; by default the first that holds a table
    encoding, separator, decimal : for text; the separator " " stands for any run of whitespace
    header : the number of header rows, 0 for none
    rows : the first and the last line to read, from 1, header included; totals among them are kept
    transpose : the rows of the file are the variables
    pivot : for a long table, the columns that name the rows, then those of the variables and of the values
    kind : "observations", "matrix", or "annotations" for a table that needs no numbers
    missing_codes : values that mean "missing", as 99 for every column or ("age", 999) for one
    scales : {column: {answer: number}}; an empty mapping keeps a column as text
    below_limit : what a cell such as <0.5 becomes: "half", "limit", "zero" or "missing"
    all_rows : keep the rows that look like totals, codes or notes
    skip_hidden : leave out a workbook's hidden rows and columns

    Returns
    -------
    Observations or Matrix. Its `reading` tells what was detected, and its `notices` what was left out or guessed.

    Examples
    --------
    >>> read_table(b"id,a,b\\n1,2.5,30\\n2,1.5,99\\n3,4,20", missing_codes=[99]).variables
    ('a', 'b')
    """
    chosen, sheets = Options(**options), _covers_last(open_sheets(source))
    refusals: list[InputError] = []
    for names in _candidates(sheets, chosen):
        try:
            tables = {name: located(sheets[name](chosen, progress or _ignore), chosen) for name in names}
            others = [] if chosen.sheets else _other_sheets(sheets, names[0], tables[names[0]].columns, chosen)
            sheet, every = names if len(names) > 1 else names[0] or None, tuple(filter(None, sheets))
            reading = replace(tables[names[0]].reading, sheets=every, sheet=sheet, missing_codes=chosen.missing_codes)
            return _understood(tables, reading, others, chosen)
        except InputError as error:
            if len(sheets) == 1:
                raise
            cause, another = Message(error.template, **error.values), Cure(Message("Choose another sheet"), sheet=...)
            cures = [*error.cures, another]
            refusals.append(InputError("Sheet {name}: {cause}", code=error.code, name=names, cause=cause, cures=cures))
            if error.code not in _NO_TABLE:
                raise refusals[-1] from error
    raise min(refusals, key=lambda refusal: refusal.code in ("empty", "no_numbers"))


def sheet_names(source: Source) -> list[str]:
    """The sheets of a workbook, the tables of an R or MATLAB file, or the files of an archive."""
    return list(filter(None, open_sheets(source)))


def column_names(source: Source, **options: Any) -> list[str]:
    """The names that `pivot` can refer to, even in a file that `read_table` refuses without one."""
    chosen, sheets = replace(Options(**options), pivot=None), _covers_last(open_sheets(source))
    for names in _candidates(sheets, chosen):
        with suppress(InputError):
            columns = located(sheets[names[0]](chosen, _ignore), chosen).columns
            if columns.numeric or len(sheets) == 1:
                return list(columns.names.values())
    return []


def _ignore(share: float) -> None:
    """The progress that nobody asked for."""


def _covers_last(sheets: dict[str, Loader]) -> dict[str, Loader]:
    """A codebook can be a table of numbers too."""
    names = sorted(sheets, key=lambda name: bool(re.fullmatch(words.COVER_SHEETS, words.plain_name(name))))
    return {name: sheets[name] for name in names}


def _candidates(sheets: dict[str, Loader], options: Options) -> list[tuple[str, ...]]:
    if not sheets:
        raise InputError(
            "The file holds no data frame or matrix, except perhaps inside a list or a struct.", code="no_table"
        )
    for name in options.sheets:
        if "" in sheets:
            raise InputError("Only a workbook has sheets, and this file is not one.", code="no_sheets")
        if name not in sheets:
            raise InputError(
                "There is no sheet called {name}. The sheets are {known}.",
                code="no_sheet",
                name=str(name),
                known=[*sheets],
            )
    return [options.sheets] if options.sheets else [(name,) for name in sheets]


def _other_sheets(sheets: dict[str, Loader], name: str, columns: Columns, options: Options) -> list[Notice]:
    """A doubt that names the later sheets which hold a table too."""
    later = list(sheets)[list(sheets).index(name) + 1 :]
    peek, alike, covers = replace(options, rows=options.rows or (1, PEEKED_LINES)), [name], set()
    for other in later[:MOST_COMPARED]:
        try:
            theirs = located(sheets[other](peek, _ignore), options).columns
        except InputError as error:
            is_cover = error.code in (*_NO_TABLE, "past_the_end")
        else:
            is_cover = len(theirs.numeric) < 2
            alike += [other] if reshape.are_alike(columns, theirs) else []
        if is_cover and other not in alike:
            covers.add(other)
    others = [other for other in later if other not in covers]
    stack = (
        [Cure(Message("Stack the {count} similar sheets", count=len(alike)), sheet=tuple(alike))] if alike[1:] else []
    )
    doubt = Doubt(
        "Only the sheet {name} was read. {others} also {others:holds|hold} data.",
        code="other_sheets",
        name=name,
        others=others,
        cures=stack + [Cure(Message("Read {name}", name=other), sheet=other) for other in others[:1]],
    )
    return [doubt] if others else []


def located(sheet: Sheet, options: Options) -> _Table:
    grid = sheet.grid
    layout = Layout((0,), np.arange(1, len(grid.lines)), []) if sheet.reading.header else find_layout(grid, options)
    _require_rows(len(layout.body), 1)
    headings = header.names([grid.row(row) for row in layout.header] or [[""] * grid.width])
    columns, notices = Columns(grid.take(layout.body), headings, sheet.index), [*sheet.notices, *layout.notices]
    if options.transpose:
        columns, more = reshape.transposed(grid, layout, columns, all_rows=options.all_rows)
        notices += more
    if options.pivot:
        columns, more = reshape.pivoted(columns, options.pivot)
        notices += more
    _require_rows(len(columns.body.lines), 1)
    first, last = grid.lines[[min([*layout.header, layout.body[0]]), layout.body[-1]]].tolist()
    notices += values.read_quantities(columns, sheet.reading.decimal or ".")
    return _Table(replace(columns), replace(sheet.reading, header=len(layout.header), rows=(first, last)), notices)


def _understood(
    tables: dict[str, _Table], reading: Reading, notices: list[Notice], options: Options
) -> Observations | Matrix:
    parts = {}
    for name, table in tables.items():
        body, headings = table.columns.body, table.columns.headings
        could_be_matrix = options.kind == "matrix" or (options.kind is None and len(tables) == 1 and not options.pivot)
        if could_be_matrix and (matrix := find_matrix(body, headings, insist=options.kind == "matrix")):
            matrix.reading = reading
            matrix.notices = (*notices, *(n for n in table.notices if n.code != "header"), *matrix.notices)
            return matrix
        parts[name], more = without_summaries(table.columns, keep=options.all_rows or options.rows is not None)
        notices = [*notices, *table.notices, *more]
    if not reading.header and options.header is None:
        cure = Cure(Message("Read it as a header"), header=1)
        notices.append(
            Notice("No header was found, so the first row was read as data.", code="no_header", cures=[cure])
        )
    columns = reshape.stacked(parts) if len(parts) > 1 else parts[name]
    return _observations(columns, reading, notices, options)


def _observations(columns: Columns, reading: Reading, notices: list[Notice], options: Options) -> Observations:
    named = [entry[0] for entry in (*options.missing_codes, *options.scales) if isinstance(entry, tuple)]
    if absent := [name for name in dict.fromkeys(named) if name not in columns.places]:  # as in a revised file
        notices.append(
            Caution("Codes or scales were given for {names}, which the table lacks.", code="absent", names=absent)
        )
    if options.missing_codes:
        keys = {place for place, role in assign_roles(Traits(columns)).aside.items() if role in ("id", "time")}
        notices += values.blank_codes(columns, keys, options)
    mostly_below, more = values.read_limits(columns, options, reading.decimal or ".")
    scales, about_scales = read_scales(columns, options)
    columns = replace(columns)
    notices += [*more, *about_scales, *values.read_marks(columns, options)]
    traits = Traits(columns, rated={columns.places[name] for name in scales}, below=mostly_below)
    roles = assign_roles(traits)
    if columns.numeric and options.kind is None:  # rows that are asked for as such may be one new row
        _require_rows(len(columns.body.lines), 2)
    check_size(len(columns.body.lines), len(roles.variables))
    if options.kind != "annotations" and len(roles.variables) < 2:
        _refuse(columns, roles.variables, notices)
    notices += [*roles.notices, *columns.notices(roles.variables)]
    if len(roles.variables) > 1 and not (options.transpose or options.pivot):
        notices += reshape.samples_in_columns(traits)
        notices += columns.misalignments(roles.variables, is_spaced=reading.separator == " ")
    places = (roles.keys.label, roles.keys.time, roles.keys.group)
    label, time, group = (None if place is None else columns.names[place] for place in places)
    variables = tuple(columns.names[place] for place in roles.variables)
    used = {*variables, label, time}
    annotations = tuple(name for name in columns.names.values() if name not in used)
    table = columns.table(roles.variables)
    return Observations(table, variables, label, group, tuple(notices), reading, time, annotations, scales)


def _require_rows(count: int, fewest: int) -> None:
    if count < fewest:
        raise InputError(
            "The table has fewer than two rows of data. Add rows, or check the header and the lines.",
            code="too_few_rows",
        )


def _refuse(columns: Columns, variables: list[int], notices: list[Notice]) -> NoReturn:
    """Say why there are fewer than two variables."""
    if scales := [notice for notice in notices if notice.code == "unknown_scale"]:
        raise InputError("{cause} Give each answer a number.", code="no_numbers", cause=scales[0])
    names = [columns.names[place] for place in variables or columns.numeric]
    if not names:
        raise InputError(
            "No column of numbers was found. Check the separator and the sheet, or choose another file.",
            code="no_numbers",
        )
    if not variables:
        raise InputError(
            "The only numbers are IDs or dates: {names}. Add at least two measurements.", code="only_ids", names=names
        )
    if len(columns.names) >= 3:
        raise InputError(
            "Only {name} holds measurements. If this is a long table, with one value in each row, pivot it.",
            code="long_table",
            name=names[0],
            cures=[Cure(Message("Choose the columns of the rows, the variables and the values"), pivot=...)],
        )
    raise InputError(
        "Only {name} holds measurements, and PCA needs two. Add a column, or check the separator.",
        code="one_variable",
        name=names[0],
    )
