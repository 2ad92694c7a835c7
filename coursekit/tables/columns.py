"""A column that pandas left as typed, read as numbers, as true and false, or as words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from .doubts import EXAMPLES, Doubt, Remedy
from .numbers import GAPS, NO_NUMBER, Style, are_numbers, read_numbers
from .options import Options
from .text import TextFile
from .words import FEW_CATEGORIES, as_seen, near_twins

EMPTY = ("", "#N/A", "<NA>")  #: no value, in any column
TRUTHS = {"true": True, "false": False}
JUDGED = 1000  #: about how many different cells decide whether a column holds numbers


@dataclass
class Column:
    """A column as its different `cells`, and for each of the `rows` the code of its cell."""

    name: str
    rows: pd.Index
    codes: Any
    cells: list[str]
    doubts: list[Doubt] = field(default_factory=list)

    @classmethod
    def of(cls, typed: pd.Series, name: str) -> "Column":
        """Take a column apart, so that each different cell is looked at only once."""
        codes, cells = pd.factorize(typed)
        cells = [cell.strip() if cell.isascii() else as_seen(cell) for cell in cells.tolist()]
        return cls(name, typed.index, codes, cells)

    def census(self) -> Iterator[tuple[str, int]]:
        """Cells with their counts. If there are many, each stands for others about as common."""
        counts = np.bincount(self.codes)
        order = np.argsort(-counts, kind="stable")
        starts = np.arange(0, len(order), 1 + len(order) // JUDGED)
        return zip((self.cells[i] for i in order[starts]), np.add.reduceat(counts[order], starts))

    def doubt(self, remedy: Remedy, cells: Sequence[str], finding: str = "") -> None:
        """Note a doubt about these cells, at the first row that has the first of them."""
        row = self.rows[np.argmax(self.codes == self.cells.index(cells[0]))]
        self.doubts.append(
            Doubt(remedy, finding, row, column=self.name, cells=cells[: EXAMPLES + 1])
        )

    def without(self, gaps: set[str]) -> list[Any]:
        """The different cells, with NaN for these."""
        return [np.nan if cell in gaps else cell for cell in self.cells]


class Reader:
    """Reads the columns of one file."""

    def __init__(self, style: Style, options: Options, file: TextFile | None) -> None:
        self.style, self.options = style, options
        self.is_quoted = cache(file.quotes if file else lambda _: False)

    def read(self, typed: pd.Series, name: str, is_target: bool) -> tuple[pd.Series, list[Doubt]]:
        """The column's values, and the doubts about them."""
        column = Column.of(typed, name)
        values = pd.Series(self._values(column, is_target)).array.take(column.codes)
        return pd.Series(values, typed.index, copy=False), column.doubts

    def gaps(self, typed: pd.Series, name: str) -> Any:
        """Which rows have no value."""
        column = Column.of(typed, name)
        return pd.Series(self._values(column, False)).isna().to_numpy()[column.codes]

    def _values(self, column: Column, is_target: bool) -> Any:
        """A value for each different cell."""
        cells, gaps = column.cells, {*EMPTY, *self.options.missing}
        if column.name in self.options.text:
            bare = [gap for gap in GAPS if gap in cells and self._is_bare(gap, column)]
            return column.without({"", *bare} | set(self.options.missing).difference(GAPS))
        if all(c in gaps or c in GAPS or c.lower() in TRUTHS for c in cells):
            return np.array([TRUTHS.get(cell.lower(), np.nan) for cell in cells])
        some = {c: n for c, n in column.census() if c not in gaps and not NO_NUMBER.fullmatch(c)}
        if some and are_numbers(list(some), list(some.values())):
            return self._numbers(column, gaps)
        return self._words(column, gaps, is_target)

    def _numbers(self, column: Column, gaps: set[str]) -> Any:
        given = np.array([c not in gaps and not NO_NUMBER.fullmatch(c) for c in column.cells])
        cells = [cell for cell, is_given in zip(column.cells, given) if is_given]
        numbers, remedy, unsure = read_numbers(cells, self.style)
        if remedy:
            finding = f", which is no plain number (the decimal mark is {self.style.mark or '.'!r})"
            column.doubt(remedy, unsure, finding if remedy is Remedy.STRAY else "")
            return column.without(gaps.union(GAPS))
        values = np.full(len(given), np.nan)
        values[given] = numbers
        codes = pd.to_numeric(pd.Series(self.options.missing, dtype=object), errors="coerce")
        values[np.isin(values, codes)] = np.nan
        if np.isnan(values).any() or not all(c.removeprefix("-").isdecimal() for c in cells):
            return values
        whole = np.array([int(cell) for cell in cells])
        # Whole numbers too long for 64 bits are codes, and a float would merge them.
        return whole if whole.dtype.kind in "iu" else cells

    def _words(self, column: Column, gaps: set[str], is_target: bool) -> list[Any]:
        present = set(GAPS).intersection(column.cells) - gaps
        if unsure := sorted(cell for cell in present if not self._is_bare(cell, column)):
            column.doubt(Remedy.GAP, unsure)
        if is_target or len(column.cells) <= 3 * FEW_CATEGORIES:  # before spaces are stripped
            words = [c for c in dict.fromkeys(column.cells) if c not in gaps | present]
            if (is_target or len(words) <= FEW_CATEGORIES) and (twins := near_twins(words)):
                column.doubt(Remedy.SPELLING, twins[1:], f", and others have {twins[0]!r}")
        return column.without(gaps | present.difference(unsure))

    def _is_bare(self, gap: str, column: Column) -> bool:
        """Whether the file quotes this column's words but not this one, as R marks a gap."""
        need_quotes = {self.style.separator, '"', "\n"}
        words = (c for c in column.cells if c and c not in GAPS and need_quotes.isdisjoint(c))
        word = next(words, None)
        return word is not None and self.is_quoted(word) and not self.is_quoted(gap)
