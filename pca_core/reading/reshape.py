"""Tables that lie the wrong way: variables in rows, one value a row, or a part on each of several sheets."""

import re
from collections import Counter
from collections.abc import Mapping

import numpy as np
import pandas as pd
import polars as pl

from pca_core.errors import Cure, Doubt, InputError, Message, Notice
from pca_core.inputs import check_size, require_names
from pca_core.reading.meaning import words
from pca_core.reading.meaning.roles import assign_roles
from pca_core.reading.meaning.rules import Column
from pca_core.reading.meaning.traits import Traits
from pca_core.reading.parsing.columns import Columns
from pca_core.reading.parsing.grid import Grid
from pca_core.reading.parsing.layout import Layout


def samples_in_columns(traits: Traits) -> list[Notice]:
    """A doubt if the rows are called features, or the columns are named like samples or like replicates."""
    columns, names = traits.columns, list(traits.names.values())[:200]
    is_labelled, is_tall = min(columns.names) in columns.textual, traits.height > len(columns.names)
    labels = [str(columns.body.column(place).max()) for place in columns.textual[:1]]
    replicates = Counter(words.ITEM_NUMBER.sub("", name) for name in names[1:]).values()
    are_replicates = len(replicates) > 1 and set(replicates) <= {3, 4, 5, 6}
    are_ratings = (columns.body.numbers[:100] > 11).mean() <= 0.2  # whose items are numbered too
    is_gene_span = is_labelled and {"start", "end"} <= {traits.names[place] for place in columns.numeric[:3]}
    corner = Column(columns.body.numbers[:5000, min(columns.names)])
    is_axis = corner.is_axis() and not (corner.is_run() or corner.within(1800, 2100))  # nor row numbers, nor dates

    def count(pattern: str, texts: list[str]) -> int:
        return sum(re.fullmatch(pattern, text) is not None for text in texts)

    signs = (
        count(words.AXIS_HEADINGS, names[:1]) or count(words.FEATURE_LABELS, labels),
        is_labelled and count(words.FEATURE_HEADINGS, names[:1]),  # over numbers, Protein is a measurement
        is_tall and (count(words.SURE_FEATURE_FACTS, names[:6]) or is_gene_span),
        is_tall and count(f"{words.SAMPLE_FILES}|{words.SAMPLE_NAMES}", names) >= max(2, len(names) / 4),
        not names[0] and is_tall and is_axis,
        is_labelled and traits.height >= 100 and are_replicates and not are_ratings,
    )
    doubt = Doubt(
        "Columns such as {name} look like samples. If each row is a variable, transpose the table.",
        code="samples_in_columns",
        name=columns.names[columns.numeric[-1]],
        cures=[Cure(Message("Transpose"), transpose=True)],
    )
    return [doubt] if any(signs) else []


def transposed(grid: Grid, layout: Layout, columns: Columns, *, all_rows: bool) -> tuple[Columns, list[Notice]]:
    """The row labels become the names, and each header row becomes a column of text."""
    roles = assign_roles(Traits(columns, will_transpose=True))
    label = roles.keys.label if roles.keys.label is not None else next(iter(columns.textual), None)
    samples = [place for place in columns.numeric if place != label and (all_rows or place not in roles.aside)]
    turned = grid.take(np.array([*layout.header, *layout.body], np.intp)).transposed()
    headings = turned.row(label) if label is not None else [""] * turned.width
    body = turned.take(np.array(samples, np.intp))
    for place in range(len(layout.header)):  # years or sample numbers in the header label the rows
        body.set_words(place, body.column(place))
    others = [columns.names[place] for place in sorted(columns.names.keys() - {label, *samples})]
    cures = [Cure(Message("Keep those with numbers"), all_rows=True)] * bool(roles.aside.keys() - {label, *samples})
    notice = Notice("Left out before transposing: {names}.", code="not_samples", names=others, cures=cures)
    return Columns(body, headings), [notice] if others else []


def pivoted(columns: Columns, pivot: tuple[str, ...]) -> tuple[Columns, list[Notice]]:
    """Rows and variables come in the order in which they first appear."""
    require_names(pivot, pd.Index(columns.places))
    *places, value_place = (columns.places[name] for name in pivot)
    cells = pl.DataFrame({str(place): columns.body.column(place) for place in places})
    is_keyed = cells.select(pl.all_horizontal(pl.all().is_not_null())).to_series().to_numpy()
    cells = cells.filter(is_keyed)
    keys = cells[:, :-1]
    rows = pd.factorize(keys.to_struct().rank("dense").to_numpy())[0]
    variables, names = pd.factorize(cells[:, -1].to_numpy())
    keys = keys.unique(maintain_order=True)
    check_size(len(keys), len(names))
    if len(repeats := cells.filter(cells.is_duplicated())):
        raise InputError(
            "{row} has more than one value for {variable}. Choose columns that tell the rows apart, "
            "or remove the repeats.",
            code="repeated_keys",
            row=" ".join(repeats.row(0)[:-1]),
            variable=repeats[0, -1],
        )
    body = Grid.blank(np.arange(1, len(keys) + 1), keys.width + len(names))
    body.numbers[:] = np.nan
    body.paste((rows, variables + keys.width), columns.body, (is_keyed, value_place))
    for place, key in enumerate(keys):
        body.set_words(place, key)
    unkeyed = columns.body.lines[~is_keyed].tolist()
    notice = Notice("Lines that name no row or no variable were left out: {lines}.", code="no_key", lines=unkeyed)
    return Columns(body, [*pivot[:-2], *names]), [notice] if unkeyed else []


def stacked(sheets: Mapping[str, Columns]) -> Columns:
    """The rows of each sheet in turn, matched by column name, after a column with the sheet's name."""
    parts = list(sheets.values())
    for name, part in sheets.items():
        if not are_alike(parts[0], part):
            raise InputError(
                "The sheets {first} and {other} have different columns, so they cannot be stacked.",
                code="unlike_sheets",
                first=next(iter(sheets)),
                other=name,
            )
    names = list(dict.fromkeys(name for part in parts for name in part.names.values()))
    places = {name: place for place, name in enumerate(names, 1)}
    body, top = Grid.blank(np.concatenate([part.body.lines for part in parts]), len(names) + 1), 0
    body.numbers[:] = np.nan
    for part in parts:
        rows = slice(top, top + len(part.body.lines))
        body.paste((rows, [places[name] for name in part.names.values()]), part.body, np.s_[:, list(part.names)])
        top = rows.stop
    body.set_words(0, pl.Series([name for name, part in sheets.items() for _ in part.body.lines]))
    return Columns(body, ["Sheet", *names])


def are_alike(first: Columns, other: Columns) -> bool:
    ours, theirs = ({part.names[place] for place in part.numeric} or {*part.names.values()} for part in (first, other))
    return 2 * len(ours & theirs) > len(ours | theirs)
