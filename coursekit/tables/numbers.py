"""Numbers as people write them."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from .doubts import Remedy
from .grid import Stored

#: No value, among numbers. Among words each could be a category: NA is also North America.
GAPS = ("NA", "N/A", "n/a", "NaN", "nan", "NULL", "null")
#: No value, among numbers, in any letter case.
NO_NUMBER = re.compile(r"[-–—?.]+|n\.?/?a\.?|nan|none|null|\\n|#[a-z/0]+[!?]", re.IGNORECASE)

#: 1,234 and 1.234 are each a thousand times more in one country than in another.
TWO_WAYS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
#: 1,2 is also how a survey records that the first two boxes were ticked.
CHOICES = re.compile(r"\d\d?(?:,[1-9]\d?)*")
#: A number with something around it, such as <0.5, (12) or 70 kg.
WITH_UNIT = re.compile(r"([<>≤≥~(=] ?=?|[A-Z]{3} |)[-+]?\d[\d.,' ]*(?<![., ])( ?[^\d\s.,:-]\D*|)")
SIGNS = "$€£¥%"
SPELLINGS = str.maketrans("−’\u00a0\u202f\u2009", "-'   ", SIGNS)


@dataclass(frozen=True)
class Style:
    """How a file writes its numbers.

    Attributes:
        mark: the decimal mark, if the caller `stated` it or the first rows show it.
        separator: what sets the cells apart.
    """

    mark: str | None
    stated: bool
    separator: str

    @property
    def assumed(self) -> str | None:
        """The decimal mark, which is a point unless semicolons suggest that it may not be."""
        return self.mark or (None if self.separator == ";" else ".")


def find_style(columns: Iterable[Sequence[str]], decimal: str | None, separator: str) -> Style:
    """The stated decimal mark or else, given the first rows, the one that most columns show."""
    if decimal:
        return Style(decimal, True, separator)
    votes = Counter(_shown_mark(cells, separator) for cells in columns if not _are_lists(cells))
    mark = max(",." if separator == ";" else ".,", key=votes.__getitem__)
    return Style(mark if votes[mark] else None, False, separator)


def are_plain(cells: Sequence[str], style: Style, missing: list[str]) -> bool:
    """Whether these cells need nothing more than pandas' own reading of numbers."""
    given = set(cells).difference(GAPS, missing)
    pattern = _plain(style.assumed or "\x01")
    return not _are_lists(cells) and all(
        pattern.fullmatch(cell) or isinstance(cell, Stored) for cell in given
    )


def is_number(cell: str) -> bool:
    """Whether a cell is a number with one decimal mark or the other."""
    return _number(cell, ".") is not None or _number(cell, ",") is not None


def are_numbers(cells: Sequence[str], counts: Sequence[int]) -> bool:
    """Whether a column is meant as numbers, given its different cells and how often each occurs.

    It is if half of it is numbers, or most of it is numbers and those with one and the same unit.
    """
    numbers = {cell: count for cell, count in zip(cells, counts) if is_number(cell)}
    others = (WITH_UNIT.fullmatch(cell) for cell in cells if cell not in numbers)
    sharing = max(Counter(m.groups() for m in others if m and any(m.groups())).values(), default=0)
    if sharing > 1 and 2 * (len(numbers) + sharing) > len(cells):
        return True
    return 2 * len(numbers) >= len(cells) or 2 * sum(numbers.values()) >= sum(counts)


def read_numbers(cells: list[str], style: Style) -> tuple[list[float], Remedy | None, list[str]]:
    """The values of a column's different cells; or a kind of doubt, and the cells in doubt."""
    shown = _shown_mark(cells, style.separator)
    mark = style.mark or shown or "."
    values = [_number(cell, mark) for cell in cells]
    if not style.stated and (_are_lists(cells) or not (style.mark or shown)):
        if lists := [cell for cell in cells if "," in cell and CHOICES.fullmatch(cell)]:
            return [], Remedy.LIST, lists
    signs = next((_signs(c) for c, value in zip(cells, values) if value is not None), set())
    if strays := [c for c, value in zip(cells, values) if value is None or _signs(c) != signs]:
        return [], Remedy.STRAY, strays
    if not style.stated and shown != mark:
        sure = style.assumed or " "  # the mark that needs no proof from this column
        if unsure := [c for c in cells if sure not in c and TWO_WAYS.fullmatch(_bare(c))]:
            return [], Remedy.MARK, unsure
    return [v / 100 if "%" in signs else v for v in values if v is not None], None, []


def _shown_mark(cells: Iterable[str], separator: str) -> str | None:
    """The decimal mark of the first cell that can be read with only one: 0.5, or 1,234,567."""
    for cell in cells:
        if ("." not in cell and "," not in cell) or isinstance(cell, Stored):
            continue
        # Between commas or in a worksheet, a decimal comma is no likelier than a list.
        if separator in ("", ",") and CHOICES.fullmatch(cell):
            continue
        if len(marks := [mark for mark in ".," if _number(cell, mark) is not None]) == 1:
            return marks[0]
    return None


def _are_lists(cells: Iterable[str]) -> bool:
    """Whether every cell could be choices numbered from 1 and in order, some one and some more.

    If the only second choice is 5, they are halves: 1, 1,5 and 2 bathrooms.
    """
    later = set()
    for cell in cells:
        if cell and cell not in GAPS:
            if not CHOICES.fullmatch(cell):
                return False
            choices = [0, *map(int, cell.split(","))]
            if any(a >= b for a, b in pairwise(choices)):
                return False
            later.add(tuple(choices[2:]))
    return len(set(map(len, later))) > 1 and later != {(), (5,)}


@cache
def _plain(mark: str) -> re.Pattern[str]:
    return re.compile(rf"(?:[-+]?(?:\d+[{mark}]?\d*|[{mark}]\d+)(?:[eE][-+]?\d+)?)?")


@cache
def _grammar(mark: str) -> re.Pattern[str]:
    gap = f"[{',' if mark == '.' else '.'}' ]"
    whole = rf"[1-9]\d{{0,2}}(?:{gap}\d{{2,3}})*{gap}\d{{3}}|\d*"
    digits = rf"(?=[{mark}]?\d)(?:{whole})(?:[{mark}]\d*)?(?:e[-+]?\d+)?"
    return re.compile(rf"[-+]?(?:{digits}|inf|infinity)", re.IGNORECASE)


def _number(cell: str, mark: str) -> float | None:
    if not _grammar(mark).fullmatch(cell := _bare(cell)):
        return None
    digits = cell.replace("," if mark == "." else ".", "").replace("'", "").replace(" ", "")
    return float(digits.replace(mark, "."))


def _bare(cell: str) -> str:
    return cell.translate(SPELLINGS).strip(" ")


def _signs(cell: str) -> Collection[str]:
    return set(cell).intersection(SIGNS)
