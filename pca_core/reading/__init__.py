"""Files as people have them, read into `Observations` or a `Matrix`: see docs/reading.md.

`files` loads any format as a `Grid` of cells, `layout` finds the table in it, `matrices` recognises a matrix,
and otherwise `columns`, `roles` and `totals` decide what each column and row is.
"""

from pca_core.reading.encoding import ENCODINGS
from pca_core.reading.files import sheet_names
from pca_core.reading.table import column_names, read_table

__all__ = ["ENCODINGS", "column_names", "read_table", "sheet_names"]
