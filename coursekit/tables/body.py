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
from .text import TextFile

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
        self.blocks, self.separator, self.separators, self.quoted = blocks, separator, 0, False

    def read(self, size: int | None = -1, /) -> str:
        block = next(self.blocks, "")
        codes = np.frombuffer(block.encode(), np.uint8)  # several times quicker than str.count
        self.separators += int(np.count_nonzero(codes == ord(self.separator)))
        self.quoted |= '"' in block
        return block


def read_body(header: Header, style: Style, options: Options, doubts: list[Doubt]) -> Body:
    """Read the rows of data. Lines that don't fit the header are added to the doubts."""
    as_typed = {
        j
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
    as_typed: set[int],
    style: Style,
    missing: list[str],
    file: TextFile,
    first: int,
    separator: str,
) -> tuple[pd.DataFrame, Counted]:
    def read(stream: Counted, **how: Any) -> pd.DataFrame:
        # The warnings are of mixed columns and long rows, and both are dealt with.
        with warnings.catch_warnings(action="ignore"):
            return pd.read_csv(
                stream, sep=separator, header=None, names=range(width), index_col=False,
                skipinitialspace=True, keep_default_na=False, low_memory=width < WIDE, **how,
            )  # fmt: skip

    counted, gaps = Counted(file.blocks(first), separator), ["", *GAPS, *missing]
    # Naming the gaps column by column is slow in a wide table, and reading twice in a long one.
    known = as_typed if width < WIDE else set()
    table = read(
        counted,
        decimal=style.assumed or "\x01",  # with no mark, fractions are left as typed
        dtype=dict.fromkeys(known, object) or None,
        na_values={j: gaps for j in range(width) if j not in known} if known else gaps,
    )
    failed = {j for j, dtype in enumerate(table.dtypes) if dtype.kind not in "iuf"}
    if again := sorted((failed | as_typed) - known):
        stream = Counted(file.blocks(first), separator)
        typed = read(stream, usecols=again, dtype=object, na_filter=False)
        table = pd.concat([table.drop(columns=again), typed], axis=1).sort_index(axis=1)
    return table, counted


def _is_regular(table: pd.DataFrame, counted: Counted, header: Header) -> bool:
    """Whether every row that pandas read is a row of data, with a cell for each column."""
    texts = {j: table[j].to_numpy() for j, dtype in enumerate(table.dtypes) if dtype.kind == "O"}
    # pandas fills out a short row in silence, but then the file has too few separators.
    expected = len(table) * (table.shape[1] - 1)
    for cells in texts.values() if counted.quoted else ():
        if "\n" in (joined := "".join(cells)):  # a quote left open may have swallowed a line
            return False
        expected += joined.count(counted.separator)
    if counted.separators != expected or _filled(table.iloc[-1:])[0] < 2:
        return False
    # An empty row has no first cell, and a repeated header has the first name.
    j, name = next((j, cell) for j, cell in enumerate(header.cells) if cell)
    if j not in texts:
        return bool(_filled(table[table[j].isna()]).all())
    suspects = table[table[j].isin(["", name, name + " "])]
    return bool((suspects[j] == "").all() and _filled(suspects).all())


def _filled(rows: pd.DataFrame) -> Any:
    """The number of filled cells in each row."""
    if not len(rows):
        return np.zeros(0)
    cells = rows.to_numpy(object)
    return (pd.notna(cells) & (cells != "")).sum(axis=1)
