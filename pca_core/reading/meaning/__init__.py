"""What the columns and rows are for. All of it is a suggestion, which the user can reverse.

1. `matrices` recognises a matrix, once `printouts` has removed the rows that are printed around one.
2. Otherwise `values` and `scales` turn more cells into numbers.
3. The tables of `rules` are applied to the rows by `totals`, with the help of `subtotals`, and
   to the columns by `roles`. They go by names, which `words` lists, and by `traits` of the whole table.
4. `keys` picks the label, the time and the group.
"""
