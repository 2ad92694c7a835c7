"""A file cut into rows of cells, whatever its format."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import takewhile
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .text import TextFile

Row = tuple[int, list[str]]  #: a line number, and the cells on that line

MAX_MEGABYTES = 2000  #: of a text file, or of a workbook once it is unpacked
HEADER_LINES = 200  #: how far down the header is looked for
UNSAVED = "=unsaved formula"  #: stands for a formula whose result the workbook doesn't hold


class Stored(str):
    """A fraction that a workbook stores as a number, so that its decimal mark is not in doubt."""


class Uncut(ValueError):
    """A line that can't be cut into cells."""


@dataclass(frozen=True)
class Grid:
    """One worksheet, or a text file cut at one separator.

    Attributes:
        rows: gives the rows from a line on, afresh each time that it is called.
        separator: empty for a worksheet, whose rows end at their last filled cell.
        title: a worksheet's name.
        file: the text file, if pandas can read the rows straight from it.
        unit: what the rows' numbers count.
    """

    rows: Callable[[int], Iterator[Row]]
    separator: str = ""
    title: str = ""
    file: "TextFile | None" = None
    unit: str = "line"

    def top(self) -> Iterator[Row]:
        """The rows among which the header may be."""
        with suppress(Uncut):  # with the wrong separator, a wide row is one overlong cell
            yield from takewhile(lambda row: row[0] <= HEADER_LINES, self.rows(1))


def filled(cells: list[str]) -> int:
    """How many of the cells hold something."""
    return len(cells) - cells.count("")


def check_size(size: int) -> None:
    """Refuse a file of more bytes than the limit."""
    if size > MAX_MEGABYTES * 10**6:
        raise ValueError(
            f"It holds {size / 10**6:,.0f} MB of data, and the limit is {MAX_MEGABYTES:,} MB. "
            "Save fewer rows or columns."
        )
