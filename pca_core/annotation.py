"""A second table that describes the rows, joined to the first by their labels."""

from dataclasses import replace

import numpy as np
import pandas as pd

from pca_core.decomposition import Analysed, PCAResult, as_result
from pca_core.errors import Caution, Cure, InputError, Message, Notice, warn
from pca_core.inputs import Data, Matrix, Observations, as_text, distinct_names, is_among
from pca_core.model import as_table

MOST_GROUPS = 20


def annotate(data: Data, annotations: Data, *, on: str | None = None) -> Observations:
    """Add the columns of a second table to the rows that have the same label. They do not become variables.

    Parameters
    ----------
    data : data or result
        Anything that `fit` takes. Without a label, its index or any text column may match. Where rows have a time,
        a label alone matches all its times.
    annotations : data frame, path, open file or Observations
    on : str, optional
        The column of `annotations` that holds the labels. By default the column, or the index, that matches most.

    Returns
    -------
    Observations
        Its notices name the rows that found no partner, on either side. If `data` has no group column, the first
        annotation with a few repeated words becomes that.

    Examples
    --------
    >>> counts = pd.DataFrame({"a": [1, 2, 4], "b": [3, 1, 7]}, index=["s1", "s2", "s3"])
    >>> about = pd.DataFrame({"sample": ["s3", "s1", "s2"], "diet": ["fat", "lean", "fat"]})
    >>> pca.annotate(counts, about).table["diet"].tolist()
    ['lean', 'fat', 'fat']
    """
    main = as_result(data).data if isinstance(data, PCAResult | Analysed) else as_table(data)
    second = as_table(annotations, is_rows=True)
    if isinstance(main, Matrix) or isinstance(second, Matrix):
        raise InputError("Annotations describe rows, and a matrix has none.", code="annotated_matrix")
    labels, keys, extra = _best_match(main, second, on)
    is_copy = extra.assign(**{"": keys}).duplicated().to_numpy()
    extra = extra.set_axis(keys)[keys.notna() & ~is_copy]
    if clashing := labels.intersection(extra.index[extra.index.duplicated()]).tolist():
        raise InputError(
            "The annotations have several different rows for {names}. Keep one for each.",
            code="repeated_annotations",
            names=clashing,
        )
    notices = _unmatched(labels, extra.index)
    warn(notices)
    names = distinct_names([*main.table.columns, *extra.columns])[main.table.shape[1] :]
    joined = extra[~extra.index.duplicated()].reindex(labels).set_axis(main.table.index).set_axis(names, axis=1)
    return replace(
        main,
        table=pd.concat([main.table, joined], axis=1),
        group=main.group or next((name for name in names if _looks_like_groups(joined[name])), None),
        annotations=(*main.annotations, *names),
        notices=(*main.notices, *notices),
    )


def _best_match(main: Observations, second: Observations, on: str | None) -> tuple[pd.Index, pd.Index, pd.DataFrame]:
    """The first table's labels, the second's keys, and its other columns. Row numbers are no labels."""
    second.require([on] if on else [])
    table = second.table
    offers = [(_keys(table[name]), [name]) for name in ([on] if on else table.columns.tolist())]
    if not on and _has_named_rows(second):
        offers.append((_keys(table.index), []))
    if not on and main.label in table.columns and main.time in table.columns:
        offers.append((_keys(replace(second, label=main.label, time=main.time).labels), [main.label, main.time]))
    if main.label:
        wanted = [_keys(main.labels), _keys(main.entities)] if main.time else [_keys(main.labels)]
    else:
        columns = [on] if on in main.table.columns else main.table.columns.difference(main.numeric, sort=False)
        wanted = [_keys(main.table.index)] if _has_named_rows(main) else []
        wanted += [_keys(main.table[name]) for name in columns]
    if not wanted:
        raise InputError(
            "Annotations are matched by label, but the rows have none. Choose the column that names them.",
            code="no_labels",
            cures=[Cure(Message("Choose the label"), label=...)],
        )
    matches = [(labels, keys, used) for labels in wanted for keys, used in offers]
    counts = [np.count_nonzero(is_among(labels, keys.dropna())) for labels, keys, _ in matches]
    if not any(counts):
        raise InputError(
            "No column of the annotations holds the labels of the rows, which are {names}.",
            code="no_matching_labels",
            names=wanted[0].tolist(),
        )
    labels, keys, used = matches[int(np.argmax(counts))]
    return labels, keys, table.drop(columns=used)


def _has_named_rows(data: Observations) -> bool:
    index = data.table.index
    return index.dtype.kind not in "iu" or (data.is_indexed and not isinstance(index, pd.RangeIndex))


def _keys(labels: pd.Index | pd.Series) -> pd.Index:
    return pd.Index(as_text(pd.Series(labels)).str.strip())


def _unmatched(labels: pd.Index, keys: pd.Index) -> list[Notice]:
    notices: list[Notice] = []
    if bare := labels.difference(keys, sort=False).tolist():
        notices.append(Caution("{names} {names:has|have} no annotation.", code="rows_not_annotated", names=bare))
    if spare := keys.difference(labels, sort=False).tolist():
        notices.append(
            Caution(
                "{names} {names:is|are} in the annotations, but not in the data.",
                code="annotations_not_used",
                names=spare,
            )
        )
    return notices


def _looks_like_groups(column: pd.Series) -> bool:
    return column.dtype.kind not in "fiuMm" and 2 <= column.nunique() <= min(MOST_GROUPS, column.count() - 1)
