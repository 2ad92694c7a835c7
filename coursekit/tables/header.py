"""Which row names the columns, and where the data begins."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from .grid import HEADER_LINES, Grid, Row, filled
from .names import nearest, plain, position, tidy, unique
from .numbers import is_number
from .options import Options

SAMPLE_CELLS = 50_000  #: about how many cells are looked at before pandas reads them all
SURVEY_CODE = '{"ImportId":'  #: begins each cell in the last of a Qualtrics export's header rows


@dataclass(frozen=True)
class Header:
    """The top of a table.

    Attributes:
        cells: the header as it was typed.
        names: one for each cell of a row of data; empty where the header gives none.
        target: the target's position among them.
        first: the line on which the data begins.
        sample: the first rows of data.
    """

    grid: Grid
    cells: list[str]
    names: list[str]
    target: int | None
    first: int
    sample: list[list[str]]

    @cached_property
    def columns(self) -> list[tuple[str, ...]]:
        """The sample, a column at a time."""
        width = len(self.names)
        return list(zip(*[(cells + [""] * width)[:width] for cells in self.sample]))


def find_header(grids: list[Grid], options: Options) -> Header:
    """The first row that holds the target's name, and what the rows below it show about it."""
    grid, (line, cells), above = _search(grids, options)
    names = [tidy(cell) for cell in cells]
    target = None if options.target is None else position(names, options.target)
    count = min(1000, max(10, SAMPLE_CELLS // len(cells)))
    below = list(islice(_data(grid, line, cells, options), count + 2))
    for i, (_, row) in enumerate(below[:2]):
        if any(cell.startswith(SURVEY_CODE) for cell in row):
            below = below[i + 1 :]
    sample = [row for _, row in below]
    if options.samples is None and target is not None and not any(names[:target]):
        _check_upright(line, names[target:], above, [row[target:] for row in sample])
    if not below:
        raise ValueError("There are no rows below the header.")
    if _lacks_a_name_for_labels(grid, below[0][0], cells, target, options):
        names, target = ["", *names], None if target is None else target + 1
    return Header(grid, cells, unique(names), target, below[0][0], sample)


def _search(grids: list[Grid], options: Options) -> tuple[Grid, Row, list[str]]:
    """The grid with the header, the header, and the filled row above it."""
    key = options.target and plain(options.target)
    found: dict[str, tuple[Grid, Row, list[str]]] = {}
    above: dict[int, list[str]] = {}
    seen: list[list[str]] = []
    for title in dict.fromkeys(grid.title for grid in grids):
        # Of the ways to cut a text file, the earliest header wins, and then the widest.
        cuts = [_numbered(i, grid) for i, grid in enumerate(grids) if grid.title == title]
        for i, (line, cells) in heapq.merge(*cuts, key=lambda c: (c[1][0], -len(c[1][1]))):
            if filled(cells) < 2 or line in options.skip_lines:  # a title fills one cell
                continue
            if key is None or key in map(plain, cells):
                found[title] = grids[i], (line, cells), above.get(i, [])
                break
            above[i] = cells
            if len(seen) < 20:
                seen.append(cells)
    if len(found) > 1:
        held = repr(options.target) if key else "a table"
        raise ValueError(f"The sheets {list(found)} all have {held}. Choose one with sheet=.")
    if found:
        return found.popitem()[1]
    if not seen:
        raise no_table()
    wordiest = max(seen, key=lambda cells: sum(any(map(str.isalpha, cell)) for cell in cells))
    raise ValueError(
        f"No column is named {options.target!r}. The nearest names are "
        f"{nearest(str(options.target), wordiest)}. If it names a row, pass samples='columns'."
    )


def no_table() -> ValueError:
    """The error for a file in which no row has two cells."""
    return ValueError(
        f"There is no table in the first {HEADER_LINES} lines. It needs a header of two names "
        "or more, separated in a text file by commas, semicolons, tabs or bars."
    )


def _numbered(i: int, grid: Grid) -> Iterator[tuple[int, Row]]:
    return ((i, row) for row in grid.top())


def _data(grid: Grid, line: int, header: list[str], options: Options) -> Iterator[Row]:
    """The filled rows below the header, which is on this line."""
    rows = grid.rows(line)
    return (r for r in rows if any(r[1]) and r[1] != header and r[0] not in options.skip_lines)


def _check_upright(line: int, names: list[str], above: list[str], rows: list[list[str]]) -> None:
    """Refuse a target in the first column that may be the name of its row instead.

    Then the cells below it are the other rows' names, and so all differ. And either the samples'
    names stand above it, or the cells beside it are values: they repeat, or are numbers.
    """
    below, beside = [cells[0] for cells in rows if cells], list(filter(None, names[1:]))
    are_values = len(set(beside)) < len(beside) or all(map(is_number, beside))
    is_row = filled(above) >= max(2, len(beside)) or (are_values and not all(map(is_number, below)))
    if is_row and len(set(below)) == len(below):
        raise ValueError(
            f"{names[0]!r} begins line {line}, and could name that row or its column. If each "
            "sample is a column, as when genes are in rows, pass samples='columns'. If each "
            "sample is a row, pass samples='rows'."
        )


def _lacks_a_name_for_labels(
    grid: Grid, first: int, header: list[str], target: int | None, options: Options
) -> bool:
    """Whether each row has one cell more than the header, a label, as R's write.table gives it."""
    if options.row_labels is not None:
        return options.row_labels and header[0] != ""
    if not grid.file or not header[0] or not header[-1]:
        return False
    labels: set[str] = set()
    last_is_filled = False
    for line, cells in grid.rows(first):
        if filled(cells) < 2 or cells == header or line in options.skip_lines:
            continue
        if len(cells) != len(header) + 1 or cells[0] in labels or not cells[0]:
            return False
        labels.add(cells[0])
        last_is_filled |= cells[-1] != ""
        if last_is_filled and len(labels) >= HEADER_LINES:
            break
    if last_is_filled:
        return True
    # The last cell is always empty: an empty column, or a separator that ends each line.
    if labels and grid.separator.isspace() and not any(map(is_number, labels)):
        return True
    if not labels or (target == len(header) - 1 and not grid.separator.isspace()):
        return False
    raise ValueError(
        f"From line {first} on, each row has one cell more than the header, and ends in an empty "
        "one. If the first cell labels the row, pass row_labels=True. If the lines merely end in "
        "a separator, pass row_labels=False."
    )
