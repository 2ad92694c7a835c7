"""A text file: its lines, cut into cells or handed to pandas whole."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from io import TextIOWrapper
from itertools import chain, islice
from pathlib import Path

from ..methods.results import reporter
from ..methods.types import Progress
from .grid import Grid, Row, Uncut, check_size

SEPARATORS = ",;\t|"
BLOCK = 2**16  #: characters read at a time


@dataclass(frozen=True)
class TextFile:
    """A file that is read from the disk again for each pass, so that it is never held whole."""

    path: Path
    encoding: str
    progress: Progress | None

    def grids(self) -> list[Grid]:
        """The file as each separator would cut it."""
        check_size(self.path.stat().st_size)
        # R's write.table sets quoted names apart with spaces. In any other file they are text.
        top = next(self.blocks(), "").partition("\n")[0]
        spaced = top.startswith('"') and '" "' in top
        return [Grid(partial(self.rows, s), s, file=self) for s in SEPARATORS + " " * spaced]

    def blocks(self, first: int = 1) -> Iterator[str]:
        """The text from a line on, in pieces that end where a line does."""
        report, size = reporter(self.progress, "Reading"), self.path.stat().st_size
        with self.path.open("rb") as raw, TextIOWrapper(raw, self.encoding) as file:
            for _ in islice(file, first - 1):
                pass
            while block := file.read(BLOCK) + file.readline():
                yield block.removeprefix("\ufeff")
                report(raw.tell(), size)

    def rows(self, separator: str, first: int) -> Iterator[Row]:
        """The rows from a line on. A quoted cell may run over several lines."""
        pieces = (block.removesuffix("\n").split("\n") for block in self.blocks(first))
        lines = (line + "\n" for line in chain.from_iterable(pieces))
        # From the very top it is lenient, since a title may use quotes as it likes.
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=first > 1)
        line = first
        try:
            for cells in reader:
                yield line, list(map(str.strip, cells))
                line = first + reader.line_num
        except csv.Error as error:
            raise Uncut(f"Line {line} can't be read ({error}). Is a quote left open?") from None

    def quotes(self, cell: str) -> bool:
        """Whether this cell stands in quotes anywhere in the file."""
        return any(f'"{cell}"' in block for block in self.blocks())
