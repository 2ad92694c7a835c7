"""The user's own table, from a CSV, TSV or Excel file."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from ..datasets.dataset import Dataset
from ..methods.inputs import check_choice, check_count
from ..methods.types import Progress
from .body import joined_up
from .header import find_header
from .names import tidy
from .options import Options
from .sideways import upright
from .table import read_table
from .text import TextFile
from .words import as_seen
from .workbook import worksheets

WORKBOOKS = (".xlsx", ".xlsm")
ARCHIVES = (".zip", ".gz")
OTHER_FORMATS = (".xls", ".xlsb", ".ods", ".numbers", ".parquet", ".json")


def load_table(
    path: str | Path,
    target: str | None,
    *,
    sheet: str | None = None,
    encoding: str = "utf-8",
    decimal: str | None = None,
    missing: Sequence[str] = (),
    text: Sequence[str] = (),
    drop_unlabelled: bool = False,
    skip_lines: Sequence[int] = (),
    samples: str | None = None,
    row_labels: bool | None = None,
    progress: Progress | None = None,
) -> Dataset:
    """Read a table with one row a sample. The result unpacks as ``X, y``.

    The header is the first row that holds the target's name, in any letter case. Titles, empty
    rows and notes are skipped. Whatever could be read in two ways is refused, in one message
    that lists each case with its line and the option that settles it.

    Args:
        path: a .xlsx file, or text separated by commas, semicolons, tabs or bars; up to 2 GB.
            A GEO series matrix is known by its first line, and its target is a characteristic.
        target: the name of the column to predict. With None, for new rows, y is None and the
            header is the first row of two cells or more.
        sheet: the worksheet's name, if more than one has that column.
        encoding: a text file's encoding.
        decimal: "." or ",", if the file's own numbers don't show which it is.
        missing: further spellings of "no value", such as "-999", or "NA" among words.
        text: columns to keep exactly as typed, such as postcodes, or the genotypes Aa and aa.
        drop_unlabelled: leave out the rows that have no target, which are otherwise refused.
            The others keep their positions as their index.
        skip_lines: the numbers of lines to leave out, counted from 1, such as a row of totals.
        samples: "columns" if each sample is a column, as when genes are in rows; or "rows".
        row_labels: whether each row begins with a label for which the header has no cell, if the
            file doesn't show it.
        progress: called with the work done and the work in all, for each pass over the file.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = Path(folder, "mine.csv").write_text("Trial 7\\ndose;Outcome\\n0,5;ill\\n1,25;well")
    ...     X, y = load_table(Path(folder, "mine.csv"), target="outcome")
    >>> X["dose"].tolist(), y.tolist()
    ([0.5, 1.25], ['ill', 'well'])
    """
    check_choice("decimal", decimal, [None, ".", ","])
    check_choice("samples", samples, [None, "rows", "columns"])
    check_choice("row_labels", row_labels, [None, True, False])
    options = Options(
        target=None if target is None else tidy(target),
        decimal=decimal,
        missing=[as_seen(str(cell)) for cell in _listed(missing)],
        text=[tidy(name) for name in _listed(text)],
        drop_unlabelled=drop_unlabelled,
        skip_lines=frozenset(check_count("skip_lines", line) for line in _listed(skip_lines)),
        samples=samples,
        row_labels=row_labels,
        progress=progress,
    )
    if options.target == "":
        raise ValueError("target must be the name of the column to predict.")
    path = Path(path).expanduser()
    try:
        X, y = _read(path, sheet, encoding, options)
    except UnicodeError:
        raise ValueError(
            f"{path.name}: It is not {encoding} text. Save it as 'CSV UTF-8', or name its "
            "encoding: encoding='cp1252' for Excel's plain CSV in the West, 'utf-16' for its "
            "Unicode text."
        ) from None
    except ValueError as error:
        raise ValueError(f"{path.name}: {error}") from None
    X.attrs["file"] = path.name
    return Dataset(X, y, f"Read from {path.name}.")


def _read(
    path: Path, sheet: str | None, encoding: str, options: Options
) -> tuple[pd.DataFrame, pd.Series | None]:
    suffix = path.suffix.lower()
    if suffix in ARCHIVES + OTHER_FORMATS:
        advice = "Unpack it first." if suffix in ARCHIVES else "Save it as .xlsx or as CSV."
        raise ValueError(f"{path.suffix} files can't be read. {advice}")
    with (
        worksheets(path, sheet, options.progress)
        if suffix in WORKBOOKS
        else nullcontext(TextFile(path, encoding, options.progress).grids())
    ) as grids:
        grids = upright(grids, options)
        if grids[0].unit == "column":  # the turning has dealt with the lines and their labels
            options = replace(options, samples="rows", skip_lines=frozenset(), row_labels=None)
        header = find_header(grids, options)
        table = read_table(header, options)
    y = None if header.target is None else table.pop(header.names[header.target])
    return joined_up(table), y


def _listed(option: Any) -> list[Any]:
    return list(option) if pd.api.types.is_list_like(option) else [option]
