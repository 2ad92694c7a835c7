"""A column that pandas left as typed, read as numbers, as true and false, or as words."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from .doubts import Doubt, Remedy
from .numbers import GAPS, NO_NUMBER, Style, are_numbers, read_numbers
from .options import Options
from .text import TextFile
from .words import FEW_CATEGORIES, as_seen, near_twins

EMPTY = ("", "#N/A", "<NA>")  #: no value, in any column
JUDGED = 1000  #: about how many different cells decide whether a column holds numbers


@dataclass
class Column:
    """A column as its different `cells`, and for each of the `rows` the code of its cell."""

    name: str
    rows: pd.Index
    codes: Any
    cells: list[str]
    doubts: list[Doubt] = field(default_factory=list)

    def doubt(self, remedy: Remedy, cells: Sequence[str], finding: str = "") -> None:
        """Note a doubt about these cells, at the first row that has the first of them."""
        row = self.rows[np.argmax(self.codes == self.cells.index(cells[0]))]
        self.doubts.append(Doubt(remedy, finding, row, column=self.name, cells=cells[:5]))

    def spread(self, values: Any) -> pd.Series:
        """The whole column, given a value for each of its different cells."""
        return pd.Series(pd.Series(values).array.take(self.codes), self.rows, copy=False)


class Reader:
    """Reads the columns of one file."""

    def __init__(self, style: Style, options: Options, file: TextFile | None) -> None:
        self.style, self.options, self.file = style, options, file
        self.is_quoted = cache(file.quotes) if file else None

    def read(self, typed: pd.Series, name: str, is_target: bool) -> tuple[pd.Series, list[Doubt]]:
        """The column's values, and the doubts about them."""
        codes, cells = pd.factorize(typed.to_numpy())
        cells = [cell.strip() if cell.isascii() else as_seen(cell) for cell in cells.tolist()]
        column = Column(name, typed.index, codes, cells)
        if name in self.options.text:
            return _without(column, {"", *self.options.missing}.difference(GAPS)), []
        gaps = {*EMPTY, *self.options.missing}
        # Evenly spaced, from the commonest cell to the rarest, so that long columns cost no more.
        counts = np.bincount(codes)
        some = np.argsort(-counts, kind="stable")[:: 1 + len(cells) // JUDGED].tolist()
        some = [i for i in some if cells[i] not in gaps and not NO_NUMBER.fullmatch(cells[i])]
        if not some and gaps.union(GAPS).issuperset(cells):
            values = column.spread(np.full(len(cells), np.nan))
        elif some and are_numbers([cells[i] for i in some], counts[some].tolist()):
            values = self._numbers(column, gaps)
        elif all(
            cell.lower() in ("true", "false") or cell in gaps or cell in GAPS for cell in cells
        ):
            truths = [{"true": True, "false": False}.get(cell.lower(), np.nan) for cell in cells]
            values = column.spread(np.array(truths))
        else:
            values = self._words(column, gaps, is_target)
        return values, column.doubts

    def _numbers(self, column: Column, gaps: set[str]) -> pd.Series:
        given = np.array([c not in gaps and not NO_NUMBER.fullmatch(c) for c in column.cells])
        cells = [cell for cell, is_given in zip(column.cells, given) if is_given]
        numbers, remedy, unsure = read_numbers(cells, self.style)
        if remedy:
            mark = self.style.mark or "."
            finding = f", which is not a plain number with the decimal mark {mark!r}"
            column.doubt(remedy, unsure, finding if remedy is Remedy.STRAY else "")
            return column.spread(column.cells)
        if given.all() and all(cell.removeprefix("-").isdecimal() for cell in cells):
            whole = np.array([int(cell) for cell in cells])
            # Whole numbers too long for 64 bits are codes, and a float would merge them.
            return column.spread(whole if whole.dtype.kind in "iu" else cells)
        values = np.full(len(given), np.nan)
        values[given] = numbers
        codes = pd.to_numeric(pd.Series(self.options.missing, dtype=object), errors="coerce")
        return column.spread(np.where(np.isin(values, codes), np.nan, values))

    def _words(self, column: Column, gaps: set[str], is_target: bool) -> pd.Series:
        unsure = [cell for cell in GAPS if cell not in gaps and cell in column.cells]
        gaps = gaps.union(unsure)
        if unsure := [cell for cell in unsure if not self._is_bare(cell, column)]:
            column.doubt(Remedy.GAP, unsure)
            return column.spread(column.cells)
        if is_target or len(column.cells) <= 3 * FEW_CATEGORIES:
            words = list(dict.fromkeys(cell for cell in column.cells if cell not in gaps))
            if (is_target or len(words) <= FEW_CATEGORIES) and (twins := near_twins(words)):
                column.doubt(Remedy.SPELLING, twins[1:], f", and others have {twins[0]!r}")
        return _without(column, gaps)

    def _is_bare(self, gap: str, column: Column) -> bool:
        """Whether the file quotes this column's words but not this one, as R marks a gap."""
        if not (self.file and self.is_quoted):
            return False
        words = (c for c in column.cells[:JUDGED] if c and self.style.separator not in c)
        return any(f'"{word}"' in self.file.start for word in words) and not self.is_quoted(gap)


def _without(column: Column, gaps: set[str]) -> pd.Series:
    return column.spread([np.nan if cell in gaps else cell for cell in column.cells])
