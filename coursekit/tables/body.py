"""The rows below the header, read by pandas' C parser.

A regular text file goes to pandas as it is. The rows of any other are first sorted out one by
one and copied to a regular temporary file.
"""

import csv
import warnings
from array import array
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from io import TextIOBase
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from .doubts import Doubt
from .grid import Stored
from .header import Header
from .numbers import GAPS, Style, are_plain
from .options import Options
from .records import records
from .text import BLOCK, TextFile

NARROW = 100  #: with no more columns, joining them into blocks costs more than it saves
WIDE = 2000  #: with more columns, pandas is quicker in one piece than in its chunks of few rows


@dataclass(frozen=True)
class Body:
    """The cells, with rows and columns numbered from 0.

    Attributes:
        table: a column holds numbers if they are all plain, and otherwise its cells as typed.
        lines: gives each row's line, which can take a pass over the file.
    """

    table: pd.DataFrame
    lines: Callable[[], Sequence[int]]


class Counted(TextIOBase):
    """Passes text to pandas, and counts the separators in it."""

    def __init__(self, blocks: Iterator[str], separator: str) -> None:
        # What goes beyond the size that pandas asks for, it would copy again at every reading.
        self.blocks = (text[i : i + BLOCK] for text in blocks for i in range(0, len(text), BLOCK))
        self.separator, self.separators, self.quoted = separator, 0, False

    def read(self, size: int | None = -1, /) -> str:
        block = next(self.blocks, "")
        codes = np.frombuffer(block.encode(), np.uint8)  # several times quicker than str.count
        self.separators += int(np.count_nonzero(codes == ord(self.separator)))
        self.quoted |= '"' in block
        return block


def read_body(header: Header, style: Style, options: Options, doubts: list[Doubt]) -> Body:
    """Read the rows of data. Lines that don't fit the header are added to the doubts."""
    # Categories are quicker than strings in a long column that repeats itself.
    as_typed = {
        j: "category" if len(cells) > max(500, 2 * len(set(cells))) else "object"
        for j, (name, cells) in enumerate(zip(header.names, header.columns))
        if name in options.text or not are_plain(cells, style, options.missing)
    }
    parse = partial(_parse, len(header.names), as_typed, style, options.missing)
    file, separator = header.grid.file, header.grid.separator
    if file and max(options.skip_lines, default=0) < header.first:
        try:
            table, counted = parse(file, header.first, separator)
            if _is_regular(table, counted, header):
                return Body(table, cache(lambda: [n for n, _ in records(header, options, [])]))
            del table
        except pd.errors.ParserError:  # a row too long or a quote left open, found again below
            pass
    with TemporaryDirectory() as folder:
        copy, lines = TextFile(Path(folder, "rows"), "utf-8", options.progress), array("q")
        with copy.path.open("w", encoding="utf-8", newline="") as out:
            writer = csv.writer(out, delimiter="\t")
            for line, cells in records(header, options, doubts):
                if style.mark == "," and not file:
                    cells = [c.replace(".", ",") if isinstance(c, Stored) else c for c in cells]
                writer.writerow(cells)
                lines.append(line)
        return Body(parse(copy, 1, "\t")[0] if lines else pd.DataFrame(), lambda: lines)


def _parse(
    width: int,
    as_typed: dict[int, str],
    style: Style,
    missing: list[str],
    file: TextFile,
    first: int,
    separator: str,
) -> tuple[pd.DataFrame, Counted]:
    def read(stream: Counted, low_memory: bool = width < WIDE, **how: Any) -> pd.DataFrame:
        # The warnings are of mixed columns and long rows, and both are dealt with.
        with warnings.catch_warnings(action="ignore"):
            table = pd.read_csv(
                stream, sep=separator, header=None, names=range(width), index_col=False,
                skipinitialspace=True, keep_default_na=False, low_memory=low_memory, **how,
            )  # fmt: skip
        return joined_up(table)

    counted, gaps = Counted(file.blocks(first), separator), ["", *GAPS, *missing]
    # Naming the gaps for each of thousands of columns costs more than a second reading does.
    known = as_typed if width - len(as_typed) < WIDE else {}
    table = read(
        counted,
        decimal=style.assumed or "\x01",  # with no mark, fractions are left as typed
        dtype=known or None,
        na_values={j: gaps for j in range(width) if j not in known} if known else gaps,
    )
    # pandas has changed the cells of a column that began with plain numbers and went on otherwise,
    # and of categories that it took for numbers or truth values.
    changed = {
        j for j, t in enumerate(table.dtypes) if not _is_kept(t) and known.get(j) != "object"
    }
    if again := sorted(changed | (as_typed.keys() - known.keys())):
        stream = Counted(file.blocks(first), separator)
        typed = read(stream, usecols=again, dtype=object, na_filter=False, low_memory=True)
        table = replaced(table, typed)
    return table, counted


def _is_kept(dtype: Any) -> bool:
    """Whether pandas gave a column as numbers, or as categories that are still text."""
    return dtype.kind in "iuf" or (
        isinstance(dtype, pd.CategoricalDtype) and dtype.categories.inferred_type == "string"
    )


def joined_up(table: pd.DataFrame) -> pd.DataFrame:
    """A wide table with its columns joined into blocks, which makes every later use quick."""
    return table.copy() if table.shape[1] > NARROW else table


def replaced(table: pd.DataFrame, columns: pd.DataFrame) -> pd.DataFrame:
    """The table with some of its columns replaced, all at once."""
    return pd.concat([table.drop(columns=columns.columns), columns], axis=1).sort_index(axis=1)


def typed_columns(table: pd.DataFrame) -> list[int]:
    """The columns that hold their cells as they were typed."""
    return [j for j, dtype in enumerate(table.dtypes) if dtype.kind == "O"]


def _is_regular(table: pd.DataFrame, counted: Counted, header: Header) -> bool:
    """Whether every row that pandas read is a row of data, with a cell for each column."""
    # pandas fills out a short row in silence, but then the file has too few separators.
    expected = len(table) * (table.shape[1] - 1)
    for j in typed_columns(table) if counted.quoted else ():
        is_coded = table[j].dtype == "category"
        joined = "".join((table[j].cat.categories if is_coded else table[j]).to_numpy(object))
        if "\n" in joined:  # a quote left open may have swallowed a line
            return False
        if counted.separator in joined:
            expected += "".join(table[j].to_numpy(object)).count(counted.separator)
    if counted.separators != expected or _filled(table.iloc[-1:])[0] < 2:
        return False
    # An empty row has no first cell, and a repeated header has the first name.
    j, name = next((j, cell) for j, cell in enumerate(header.cells) if cell)
    is_typed = table[j].dtype.kind == "O"
    suspects = table[table[j].isin(["", name, name + " "]) if is_typed else table[j].isna()]
    return not (is_typed and (suspects[j] != "").any()) and bool(_filled(suspects).all())


def _filled(rows: pd.DataFrame) -> Any:
    """The number of filled cells in each row."""
    numbers, typed = rows.select_dtypes("number"), rows.iloc[:, typed_columns(rows)]
    return numbers.notna().to_numpy().sum(axis=1) + (typed.to_numpy(object) != "").sum(axis=1)
