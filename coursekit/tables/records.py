"""The rows of data, without the empty rows, repeated headers and footnotes among them."""

from collections.abc import Iterator

from .doubts import Doubt, Remedy
from .grid import UNSAVED, Row, filled
from .header import Header
from .options import Options


def records(header: Header, options: Options, doubts: list[Doubt]) -> Iterator[Row]:
    """Each row of data, as wide as the header. One that doesn't fit is added to the doubts."""
    width, named = len(header.names), _length(header.names)
    repeated = header.cells[: _length(header.cells)]
    # A cell that the first full rows also hold is a value, even if it stands alone.
    values = {cell for cells in header.sample if filled(cells) > 1 for cell in cells}
    waiting: list[Row] = []  # rows of one phrase: data if more data follows, and otherwise notes
    for line, cells in header.grid.rows(header.first):
        if not any(cells) or cells[: len(repeated)] == repeated or line in options.skip_lines:
            continue
        waiting.append((line, cells))
        if filled(cells) == 1 and _is_note(cells, header, values):
            continue
        for line, cells in waiting:
            if any(cells[width:]) or (len(cells) < named and header.grid.file):
                finding = f"has {len(cells)} cells, and the header calls for {named}"
                doubts.append(Doubt(Remedy.WIDTH, finding, line=line))
            elif not header.grid.file and UNSAVED in cells:
                finding = "holds a formula with no saved result"
                doubts.append(Doubt(Remedy.FORMULA, finding, line=line))
            else:
                yield line, cells[:width] + [""] * (width - len(cells))
        waiting.clear()


def _length(cells: list[str]) -> int:
    """The number of cells up to the last filled one."""
    return max(j for j, cell in enumerate(cells) if cell) + 1


def _is_note(cells: list[str], header: Header, values: set[str]) -> bool:
    """Whether a row's one filled cell is a phrase, and not all that is known of a sample."""
    j = _length(cells) - 1
    is_sample = cells[j] in values or (j == header.target and any(header.names[:j]))
    return not is_sample and any(map(str.isalpha, cells[j]))
