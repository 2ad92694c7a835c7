"""An Excel workbook: its sheets as rows of text."""

import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime, time
from functools import cache, partial
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile

from ..methods.results import reporter
from ..methods.types import Progress
from .grid import UNSAVED, Grid, Row, Stored, check_size


@contextmanager
def worksheets(path: Path, sheet: str | None, progress: Progress | None) -> Iterator[list[Grid]]:
    """The named worksheet, or all of them."""
    import openpyxl

    try:
        with ZipFile(path) as archive:
            check_size(sum(member.file_size for member in archive.infolist()))
        with warnings.catch_warnings(), path.open("rb") as file:
            warnings.filterwarnings("ignore", module="openpyxl")  # styles that it doesn't know
            formulas = cache(partial(openpyxl.load_workbook, file, read_only=True))
            with closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as book:
                titles = [page.title for page in book.worksheets]
                if sheet is not None and sheet not in titles:
                    raise ValueError(f"There is no sheet {sheet!r}. The sheets are {titles}.")
                yield [
                    Grid(partial(_rows, page, page.max_row, formulas, progress), title=page.title)
                    for page in book.worksheets
                    if sheet in (None, page.title)
                ]
    except (BadZipFile, KeyError, ParseError) as error:
        raise ValueError(
            f"It is not a readable workbook ({error}). If it has a password, or is in another "
            "format under this name, save it again as plain .xlsx or as CSV."
        ) from None


def _rows(
    page: Any, last: int | None, formulas: Any, progress: Progress | None, first: int
) -> Iterator[Row]:
    report, written = reporter(progress, "Reading"), None
    for line, row in _cells(page, first):
        cells = [_text(cell.value) for cell in row]
        # An empty cell may be a formula never worked out, which only a second reading can tell.
        if blanks := [j for j, cell in enumerate(row) if cells[j] == "" and _may_be_formula(cell)]:
            written = written or _cells(formulas()[page.title], line)
            typed = next(cells for at, cells in written if at == line)
            for j in blanks:
                cells[j] = UNSAVED if typed[j].data_type == "f" else ""
        yield line, cells
        if last and line < last:
            report(line, last)
    report(last or 1, last or 1)


def _cells(page: Any, first: int) -> Iterator[tuple[int, Any]]:
    page.reset_dimensions()  # some programs record the wrong size, which would cut the table short
    return enumerate(page.iter_rows(min_row=first), first)


def _text(value: Any) -> str:
    if isinstance(value, float):
        return Stored(value)
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    return "" if value is None else str(value).strip()


def _may_be_formula(cell: Any) -> bool:
    return cell.value is None and cell.data_type == "n" and hasattr(cell, "coordinate")
