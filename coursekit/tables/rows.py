"""From a text file or a workbook to a header and the numbered rows below it."""

import csv
import heapq
import warnings
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from datetime import datetime, time
from difflib import get_close_matches
from itertools import islice
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile

Row = tuple[int, list[Any]]  #: a line number, and the cells on that line

MAX_MEGABYTES = 200  #: of a text file, or of a workbook once it is unpacked
HEADER_LINES = 200  #: how far down the header is looked for
SEPARATORS = ",;\t|"


def plain(name: Any) -> str:
    """A name without its letter case or its spacing."""
    return " ".join(str(name).split()).casefold()


def text_rows(path: Path, target: str | None, encoding: str) -> tuple[Iterator[Row], str]:
    """The rows from the header on, and the separator that makes the target a cell of its own."""
    _check_size(path.stat().st_size)
    try:
        with path.open(encoding=encoding) as file:
            lines = file.readlines() or [""]
    except UnicodeError:
        raise ValueError(
            f"It is not {encoding} text. Save it as 'CSV UTF-8', or name its encoding: "
            "encoding='cp1252' for Excel's plain CSV in the West, 'utf-16' for its Unicode text."
        ) from None
    lines[0] = lines[0].removeprefix("\ufeff")
    readings = [_top_rows(lines, separator) for separator in SEPARATORS]
    seen = []
    for line, cells, separator in heapq.merge(*readings, key=lambda row: (row[0], -len(row[1]))):
        if _is_header(cells, target):
            return _split(lines, separator, first=line, strict=True), separator
        seen.append(cells)
    raise _no_header(target, seen)


def sheet_rows(path: Path, target: str | None, sheet: str | None) -> Iterator[Row]:
    """The rows from the header on, in the one worksheet that has the target."""
    import openpyxl

    try:
        with ZipFile(path) as archive:
            _check_size(sum(member.file_size for member in archive.infolist()))
        with (
            warnings.catch_warnings(action="ignore"),  # about styles that openpyxl doesn't know
            closing(openpyxl.load_workbook(path, read_only=True, data_only=True)) as values,
            closing(openpyxl.load_workbook(path, read_only=True)) as formulas,
        ):
            title, first = _find_sheet(values, target, sheet)
            rows, unsaved = [], set()
            for line, row in enumerate(_cells(values[title], first), first):
                rows.append((line, [_value(cell) for cell in row]))
                unsaved |= {cell.coordinate for cell in row if _may_be_unsaved_formula(cell)}
            for row in _cells(formulas[title], first) if unsaved else ():
                for cell in row:
                    if cell.data_type == "f" and cell.coordinate in unsaved:
                        raise ValueError(
                            f"Cell {cell.coordinate} holds a formula with no saved result. "
                            "Open the workbook in a spreadsheet program, and save it again."
                        )
    except (BadZipFile, KeyError, ParseError) as error:
        raise ValueError(
            f"It is not a readable workbook ({error}). If it has a password, or is in another "
            "format under this name, save it again as plain .xlsx or as CSV."
        ) from None
    return iter(rows)


def _split(lines: list[str], separator: str, first: int = 1, strict: bool = False) -> Iterator[Row]:
    reader = csv.reader(
        islice(lines, first - 1, None), delimiter=separator, skipinitialspace=True, strict=strict
    )
    line = first
    try:
        for cells in reader:
            yield line, list(map(str.strip, cells))
            line = first + reader.line_num
    except csv.Error as error:
        raise ValueError(f"Line {line} can't be read ({error}). Is a quote left open?") from None


def _top_rows(lines: list[str], separator: str) -> Iterator[tuple[int, list[str], str]]:
    with suppress(ValueError):  # with the wrong separator, a wide row is one overlong cell
        for line, cells in _split(lines[:HEADER_LINES], separator):
            yield line, cells, separator


def _find_sheet(book: Any, target: str | None, sheet: str | None) -> tuple[str, int]:
    titles = [page.title for page in book.worksheets]
    if sheet is not None and sheet not in titles:
        raise ValueError(f"There is no sheet {sheet!r}. The sheets are {titles}.")
    found, seen = {}, []
    for title in titles if sheet is None else [sheet]:
        for line, row in enumerate(islice(_cells(book[title]), HEADER_LINES), 1):
            seen.append([_value(cell) for cell in row])
            if _is_header(seen[-1], target):
                found[title] = line
                break
    if len(found) > 1:
        held = repr(target) if target else "a table"
        raise ValueError(f"The sheets {list(found)} all have {held}. Choose one with sheet=.")
    if not found:
        raise _no_header(target, seen)
    return found.popitem()


def _cells(page: Any, first: int = 1) -> Iterable[Any]:
    page.reset_dimensions()  # some programs record the wrong size, which would cut the table short
    return page.iter_rows(min_row=first)


def _value(cell: Any) -> Any:
    """A cell as text, unless it is a float, whose decimal mark is not in doubt."""
    value = cell.value
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    return "" if value is None else value if isinstance(value, float) else str(value).strip()


def _may_be_unsaved_formula(cell: Any) -> bool:
    return cell.value is None and cell.data_type == "n" and hasattr(cell, "coordinate")


def _is_header(cells: list[Any], target: str | None) -> bool:
    """A title fills one cell, so it is no header even if it is the target's name."""
    has_target = target is None or plain(target) in map(plain, cells)
    return len(cells) - cells.count("") > 1 and has_target


def _no_header(target: str | None, rows: list[list[Any]]) -> ValueError:
    def words(cells: list[Any]) -> int:
        return sum(any(map(str.isalpha, str(cell))) for cell in cells)

    header = max(rows, key=words, default=[])
    if len(header) - header.count("") < 2:
        return ValueError(
            f"There is no table in the first {HEADER_LINES} lines. It needs a header of two names "
            "or more, separated in a text file by commas, semicolons, tabs or bars."
        )
    names = {plain(cell): str(cell) for cell in header if cell != ""}
    nearest = [names[name] for name in get_close_matches(plain(target), names, n=3, cutoff=0)]
    return ValueError(f"No column is named {target!r}. The nearest names are {nearest}.")


def _check_size(size: int) -> None:
    if size > MAX_MEGABYTES * 10**6:
        raise ValueError(
            f"It holds {size / 10**6:,.0f} MB of data, and the limit is {MAX_MEGABYTES} MB. "
            "Save fewer rows, or read it with pandas."
        )
