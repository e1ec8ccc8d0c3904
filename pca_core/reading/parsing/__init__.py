"""From bytes to named columns, with no guess at what they are for.

1. `files` tells the format, and has `workbooks`, `datasets` or `delimited` load it as a `grid` of cells.
   For text, `encoding`, `dialect`, `spacing` and `notation` choose how to divide it, and `blocks` does so quickly.
2. `numerals` tells what each cell is.
3. `layout` and `header` find the table among titles and notes, and `columns` holds it.
"""
