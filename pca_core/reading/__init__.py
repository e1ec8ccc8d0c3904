"""Files as people have them, read into `Observations` or a `Matrix`: see docs/reading.md.

Start at `table`, which holds the steps. `parsing` finds the named columns in any format, `reshape` turns or stacks
them, and `meaning` suggests what each column and row is for.
"""

from pca_core.reading.parsing.encoding import ENCODINGS
from pca_core.reading.parsing.files import memory_needed
from pca_core.reading.table import column_names, read_table, sheet_names

__all__ = ["ENCODINGS", "column_names", "memory_needed", "read_table", "sheet_names"]
