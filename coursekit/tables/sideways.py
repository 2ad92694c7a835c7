"""Tables with one column a sample, such as genes in rows, turned to have one row a sample."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import dropwhile, islice

import numpy as np

from .grid import Grid, Row, Stored, filled
from .header import no_table
from .names import nearest, plain
from .options import Options


def upright(grids: list[Grid], options: Options) -> list[Grid]:
    """The grids as they are or, if the samples are columns, the one that is turned."""
    for grid in grids:
        _, cells = next(grid.top(), (1, []))
        if cells and re.fullmatch(r"!(Series|Sample)_\w+", cells[0]):
            return [_turned(grid, _series_matrix(grid, options.target), options)]
    if options.samples != "columns":
        return grids
    if len(titles := [grid.title for grid in grids if grid.title and _shape(grid)[0]]) > 1:
        raise ValueError(f"The sheets {titles} all have a table. Choose one with sheet=.")
    grid = max(grids, key=_shape)
    return [_turned(grid, _table(grid, options), options)]


def _shape(grid: Grid) -> tuple[int, int]:
    """How many of the first rows share the commonest width, and that width."""
    widths = Counter(len(cells) for _, cells in islice(grid.top(), 20) if filled(cells) > 1)
    return max(((count, width) for width, count in widths.items()), default=(0, 0))


def _table(grid: Grid, options: Options) -> Iterator[Row]:
    """The rows without titles and notes. The first names the samples, unless it is the target."""
    width = _shape(grid)[1]
    rows = (r for r in grid.rows(1) if filled(r[1]) > 1 and r[0] not in options.skip_lines)
    line, cells = next(dropwhile(lambda row: len(row[1]) < width - 1, rows), (0, []))
    if not cells:
        raise no_table()
    if options.target is None or plain(cells[0]) != plain(options.target):
        cells = ["", *(cells if grid.file and len(cells) < width else cells[1:])]
    yield line, cells
    yield from rows


def _series_matrix(grid: Grid, target: str | None) -> Iterator[Row]:
    """The table of a GEO series matrix, and the target from the samples' descriptions above it."""
    rows = (row for row in grid.rows(1) if any(row[1]))
    described: dict[str, dict[int, str]] = {}
    for _, (field, *cells) in rows:
        if field == "!series_matrix_table_begin":
            break
        for j, cell in enumerate(cells if field.startswith("!Sample_") else []):
            # A characteristic is "name: value", and samples may list theirs in different orders.
            name, colon, value = cell.partition(":")
            if not (colon and field.startswith("!Sample_characteristics")):
                name, value = field.removeprefix("!Sample_"), cell
            if value.strip():
                known = described.setdefault(plain(name), {})
                known[j] = f"{known[j]}; {value.strip()}" if j in known else value.strip()
    line, header = next(rows, (0, []))
    yield line, ["", *header[1:]]
    if target is not None:
        if (values := described.get(plain(target).removeprefix("!sample_"))) is None:
            varying = [name for name, known in described.items() if len(set(known.values())) > 1]
            raise ValueError(
                f"It is a GEO series matrix, whose samples have no {target!r}. "
                f"They differ in {varying}."
            )
        yield line, [target, *(values.get(j, "") for j in range(len(header) - 1))]
    for probes, row in enumerate(rows):
        if row[1][0] == "!series_matrix_table_end":
            if probes:
                return
            raise ValueError("It is a GEO series matrix that describes samples but has no values.")
        yield row
    raise ValueError("It is a GEO series matrix that is cut short. Download it again.")


def _turned(grid: Grid, rows: Iterator[Row], options: Options) -> Grid:
    _, top = next(rows)
    width = max((j + 1 for j, cell in enumerate(top) if cell), default=0)
    # Arrays of strings take a quarter of the memory that lists of them do.
    kept, stored, uneven = [np.array(top[:width], "T")], [np.zeros(width, bool)], []
    for line, cells in rows:
        if any(cells[width:]) or (len(cells) < width and grid.file):
            uneven.append(line)
        cells = (cells + [""] * width)[:width]
        kept.append(np.array(cells, "T"))
        if not grid.file:
            stored.append(np.array([isinstance(cell, Stored) for cell in cells]))
    if uneven:
        raise ValueError(
            f"{len(uneven)} line(s) don't have a name and a cell for each of the {width - 1} "
            f"samples. Correct them, or pass skip_lines={uneven[:200]}."
        )
    table, is_stored = np.stack(kept, axis=1), np.stack(stored, axis=1)
    names = table[0].tolist()
    if options.target and plain(options.target) not in map(plain, names):
        raise ValueError(
            f"No row is named {options.target!r}. The nearest names are "
            f"{nearest(options.target, names)}."
        )

    def columns(first: int) -> Iterator[Row]:
        for j in range(first - 1, width):
            cells = table[j].tolist()
            for i in np.flatnonzero(is_stored[j]):
                cells[i] = Stored(cells[i])
            yield j + 1, cells

    return Grid(columns, grid.separator, unit="column")
