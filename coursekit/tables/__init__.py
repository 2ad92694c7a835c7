"""Reading the user's own file.

`text` and `workbook` cut a file into a `grid` of cells, and `sideways` turns one whose samples
are columns. `header` finds the names, `records` the rows of data, and `body` hands those to
pandas. What pandas leaves as text goes through `columns` to `numbers` or `words`. Whatever can
be read in two ways is gathered in `doubts`, and `load` runs it all.
"""
