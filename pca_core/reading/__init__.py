"""Files as people have them, read into `Observations` or a `Matrix`."""

from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pca_core.inputs import Matrix, Observations, Reading

ENCODINGS = ("utf-8", "utf-16", "gb18030", "cp1252")


def read_table(source: str | Path | bytes, **options: Any) -> Observations | Matrix:
    table = pd.read_csv(BytesIO(source) if isinstance(source, bytes) else source)
    numbers = table.select_dtypes("number").columns.tolist()
    table = table.astype(dict.fromkeys(numbers, float)).set_axis(pd.RangeIndex(1, len(table) + 1))
    reading = Reading("text", encoding="utf-8", separator=",", decimal=".", header=1, rows=(1, len(table) + 1))
    if len(numbers) == len(table) and np.allclose(table[numbers], table[numbers].to_numpy().T):
        return Matrix(table[numbers], reading=reading)
    texts = [name for name in table.columns if name not in numbers]
    label = next((name for name in texts if table[name].is_unique), None)
    group = next((name for name in texts if table[name].nunique() <= 12 and name != label), None)
    return Observations(table, tuple(numbers), label, group, reading=reading)


def column_names(source: str | Path | bytes, **options: Any) -> list[str]:
    return list(read_table(source, **options).variables)


def sheet_names(source: str | Path | bytes) -> list[str]:
    return []
