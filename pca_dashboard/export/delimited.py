"""One table as a CSV file for a spreadsheet."""

import re

import pandas as pd

from pca_dashboard.report.blocks import Table

FORMULA_START = r"^(?=\s*[=+\-@]|[\t\r])"


def csv_bytes(table: Table) -> bytes:
    """Every row at full precision. The byte-order mark makes Excel read UTF-8, and an apostrophe disarms a formula."""
    frame = table.frame.reset_index(names=table.frame.index.name or "", allow_duplicates=True)
    for place, dtype in enumerate(frame.dtypes):
        if dtype.kind not in "fiub":
            frame.isetitem(place, _disarmed(frame.iloc[:, place]))
    header = _disarmed(pd.Series(frame.columns)).tolist()
    return str(frame.to_csv(index=False, header=header)).encode("utf-8-sig")


def file_stem(*parts: str) -> str:
    """Such as "wine-correlation-scree-plot", safe on every system."""
    return re.sub(r"[\W_]+", "-", "-".join(parts)).strip("-").lower()[:100]


def _disarmed(texts: pd.Series) -> pd.Series:
    return texts.astype("str").astype(object).str.replace(FORMULA_START, "'", regex=True)
