"""The user's own table, from a CSV, TSV or Excel file."""

import csv
from collections import Counter
from collections.abc import Iterator, Sequence
from io import StringIO
from pathlib import Path
from typing import Any
from unicodedata import normalize

import pandas as pd

from ..datasets.dataset import Dataset
from ..methods.inputs import check_choice
from .numbers import MISSING, ambiguous, first_in_doubt, shown_mark, typed
from .rows import Row, plain, sheet_rows, text_rows

WORKBOOKS = (".xlsx", ".xlsm")
OTHER_FORMATS = (".xls", ".xlsb", ".ods", ".numbers", ".parquet", ".json", ".zip", ".gz")
TOTALS = ("total", "totals", "grand total", "sum", "mean", "average")
PUNCTUATION = str.maketrans("‘’“”–—", "''\"\"--")
FEW_CATEGORIES = 30  #: a column with more different texts than this is free text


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
) -> Dataset:
    """Read a table with one row a sample. The result unpacks as ``X, y``.

    The header is the first row that holds the target's name, in any letter case. Titles, empty
    rows and notes are skipped. Whatever could be read in two ways is refused, with its line.

    Args:
        path: a .xlsx file, or text separated by commas, semicolons, tabs or bars; up to 200 MB.
        target: the name of the column to predict. With None, for new rows, y is None and the
            header is the first row of two cells or more.
        sheet: the worksheet's name, if more than one has that column.
        encoding: a text file's encoding.
        decimal: "." or ",", if the file's own numbers don't show which it is.
        missing: further spellings of "no value", such as "-999".
        text: columns to keep exactly as typed, such as postcodes, or the genotypes Aa and aa.
        drop_unlabelled: leave out the rows that have no target, which are otherwise refused.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = Path(folder, "mine.csv").write_text("Trial 7\\ndose;Outcome\\n0,5;ill\\n1,25;well")
    ...     X, y = load_table(Path(folder, "mine.csv"), target="outcome")
    >>> X["dose"].tolist(), y.tolist()
    ([0.5, 1.25], ['ill', 'well'])
    """
    check_choice("decimal", decimal, [None, ".", ","])
    path = Path(path).expanduser()
    target = None if target is None else " ".join(str(target).split())
    if target == "":
        raise ValueError("target must be the name of the column to predict.")
    try:
        if path.suffix.lower() in OTHER_FORMATS:
            raise ValueError(f"{path.suffix} files can't be read. Save it as .xlsx or as CSV.")
        if path.suffix.lower() in WORKBOOKS:
            rows, separator = sheet_rows(path, target, sheet), ""
        else:
            rows, separator = text_rows(path, target, encoding)
        header = [" ".join(str(cell).split()) for cell in next(rows)[1]]
        target = target and _target_name(header, target)
        table = _parse(header, rows, separator, decimal, _listed(missing), _listed(text))
        for name in table.select_dtypes(exclude=["number", "bool"]):
            is_category = name == target or table[name].nunique() <= FEW_CATEGORIES
            if is_category and name not in _listed(text):
                _check_spellings(table[name])
        kept = _labelled(table, target, drop_unlabelled).index if target else table.index
        table = _trimmed(table)[table.index.isin(kept)]
    except ValueError as error:
        raise ValueError(f"{path.name}: {error}") from None
    X, y = (table.drop(columns=target), table[target]) if target else (table, None)
    X.attrs["file"] = path.name
    return Dataset(X, y, f"Read from {path.name}.")


def _listed(option: Any) -> list[str]:
    return [str(item) for item in (option if pd.api.types.is_list_like(option) else [option])]


def _target_name(header: list[str], target: str) -> str:
    matches = [name for name in header if name == target]
    matches = matches or [name for name in header if plain(name) == plain(target)]
    if len(matches) > 1:
        raise ValueError(f"The target could be any of the columns {matches}. Rename all but one.")
    return matches[0]


def _records(header: list[str], rows: Iterator[Row], ragged: bool) -> Iterator[Row]:
    """The rows of data, each as wide as the header. A worksheet's rows are `ragged` by nature."""
    named = max(j for j, name in enumerate(header) if name) + 1
    lone: list[Row] = []  # rows of one cell: data if more data follows, and otherwise footnotes
    for line, cells in rows:
        filled = len(cells) - cells.count("")
        if not filled or cells[:named] == header[:named]:
            continue
        lone.append((line, cells))
        if filled == 1 and _is_note(cells):
            continue
        for line, cells in lone:
            if any(cell != "" for cell in cells[named:]) or (len(cells) < named and not ragged):
                raise ValueError(
                    f"Line {line} has {len(cells)} cells, and the header has {named} names. "
                    "Look for a missing name or cell, or a separator in text that isn't quoted."
                )
            yield line, cells[:named] + [""] * (named - len(cells))
        lone.clear()


def _is_note(cells: list[Any]) -> bool:
    return any(isinstance(cell, str) and any(map(str.isalpha, cell)) for cell in cells)


def _parse(
    header: list[str],
    rows: Iterator[Row],
    separator: str,
    decimal: str | None,
    missing: list[str],
    text: list[str],
) -> pd.DataFrame:
    """The table, indexed by line number, with every column of numbers read as numbers."""
    if unknown := [name for name in text if name not in header]:
        raise ValueError(f"text= names {unknown}, and there are no such columns.")
    words = [j for j, name in enumerate(header) if name in text]
    records = _records(header, rows, ragged=not separator)
    mark = decimal
    if not separator:  # a worksheet's floats are given the decimal mark of its text cells
        sheet = list(records)
        mark = mark or shown_mark(c for _, cells in sheet for c in _without(cells, words)) or "."
        records = ((line, [_written(cell, str(mark)) for cell in cells]) for line, cells in sheet)
    tidy, lines, doubt, totals = StringIO(), [], None, []
    for line, cells in records:
        mark = mark or shown_mark(_without(cells, words))
        if not mark and separator == ";":  # where 1.234 may well be a thousand and more
            doubt = doubt or first_in_doubt(line, _without(cells, words))
        if plain(next(filter(None, cells))).rstrip(":") in TOTALS:
            totals.append(line)
        csv.writer(tidy).writerow(cells)
        lines.append(line)
    if not lines:
        raise ValueError("There are no rows below the header.")
    if doubt and not mark:
        raise ambiguous(doubt)
    if totals and totals == lines[-len(totals) :] and len(totals) <= 2:
        raise ValueError(f"Line {totals[0]} looks like a row of totals, not a sample. Delete it.")
    tidy.seek(0)
    table = pd.read_csv(
        tidy, header=None, decimal=mark or ".", dtype=dict.fromkeys(words, str) or None,
        keep_default_na=False, na_values=[*MISSING, *missing], low_memory=False,
    ).copy()  # fmt: skip
    # The copy joins the columns into blocks, which makes every later use of a wide table quick.
    table.columns, table.index = _unique(header)[: table.shape[1]], lines
    for name in table.select_dtypes(exclude=["number", "bool"]):
        if name not in text:
            table[name] = typed(table[name], mark or ".", stated=decimal is not None)
    return table


def _without(cells: list[Any], columns: list[int]) -> list[Any]:
    return [cell for j, cell in enumerate(cells) if j not in columns] if columns else cells


def _written(cell: Any, mark: str) -> str:
    return repr(cell).replace(".", mark) if isinstance(cell, float) else cell


def _check_spellings(column: pd.Series) -> None:
    """Refuse "never" beside "Never.", which would count as two categories."""
    spellings: dict[str, str] = {}
    for label in column.dropna().unique():
        key = plain(normalize("NFKC", str(label))).translate(PUNCTUATION).rstrip(".")
        if (first := spellings.setdefault(key, label)) != label:
            raise ValueError(
                f"Line {column.eq(label).idxmax()} has {label!r} in column {column.name!r}, and "
                f"others have {first!r}. Spell them alike or, if they do differ, pass "
                f"text=[{column.name!r}]."
            )


def _unique(header: list[str]) -> list[str]:
    """Repeated names become a, a (2), a (3)."""
    names: dict[str, None] = {}
    counts: Counter[str] = Counter()
    for name in header:
        new = name
        while new in names:
            counts[name] += 1
            new = f"{name} ({counts[name] + 1})"
        names[new] = None
    return list(names)


def _labelled(table: pd.DataFrame, target: str, drop_unlabelled: bool) -> pd.DataFrame:
    """The rows that have a target."""
    unlabelled = table.index[table[target].isna()]
    if len(unlabelled) and (not drop_unlabelled or len(unlabelled) == len(table)):
        raise ValueError(
            f"{len(unlabelled)} row(s) have no {target!r}, the first on line {unlabelled[0]}. "
            "Fill them in, or pass drop_unlabelled=True."
        )
    return table.drop(index=unlabelled)


def _trimmed(table: pd.DataFrame) -> pd.DataFrame:
    """The table without empty margins. An unnamed first column labels the rows."""
    unnamed = [name for name in table.columns.tolist() if not name or name.startswith(" (")]
    table = table.drop(columns=[n for n in unnamed if table[n].isna().all()])
    unnamed = [name for name in unnamed if name in table]
    if stray := [name for name in unnamed if name != table.columns[0]]:
        raise ValueError(
            f"Line {table[stray[0]].first_valid_index()} has a value in a column with no name. "
            "Name that column in the header."
        )
    return table.set_index(unnamed).rename_axis(None) if unnamed else table.reset_index(drop=True)
