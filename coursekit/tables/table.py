"""From the cells below the header to the finished table, or to one message of all its doubts."""

import pandas as pd

from ..methods.results import reporter
from .body import read_body, replaced, typed_columns
from .columns import Reader
from .doubts import Doubt, Remedy, message
from .header import Header
from .names import plain
from .numbers import find_style
from .options import Options

TOTALS = ("total", "totals", "grand total", "sum", "mean", "average")


def read_table(header: Header, options: Options) -> pd.DataFrame:
    """The named columns, indexed by the rows' labels or else by their positions."""
    names, grid = header.names, header.grid
    if unknown := [name for name in options.text if name not in names]:
        raise ValueError(f"text= names {unknown}, and there are no such columns.")
    samples = (cells for name, cells in zip(names, header.columns) if name not in options.text)
    style = find_style(samples, options.decimal, grid.separator)
    doubts: list[Doubt] = []
    body = read_body(header, style, options, doubts)
    table, reader = body.table, Reader(style, options, grid.file)
    if len(table):
        table = _labelled(table, header, reader, doubts)
    if len(table):
        table = _read_columns(_without_totals(table, doubts), header, reader, doubts)
        table = _named(table, names, doubts)
    if doubts:
        raise ValueError(message(doubts, grid.unit, lambda row: body.lines()[row]))
    if not len(table):
        raise ValueError("There are no rows below the header.")
    return table


def _labelled(
    table: pd.DataFrame, header: Header, reader: Reader, doubts: list[Doubt]
) -> pd.DataFrame:
    """The rows that have a target. The others go first, so that a row of units raises no doubt."""
    if header.target is None:
        return table
    y, name = table[header.target], header.names[header.target]
    rows = table.index[reader.gaps(y, name) if y.dtype.kind == "O" else y.isna()]
    if len(rows) == len(table):
        advice = "For rows with no target, pass target=None."
        if len(header.names) > len(header.cells):
            advice += " If the rows' first cells are no labels, pass row_labels=False."
        raise ValueError(f"Column {name!r} is empty. {advice}")
    if len(rows) and not reader.options.drop_unlabelled:
        others = f", and nor have {len(rows) - 1:,} later rows" * (len(rows) > 1)
        doubts.append(Doubt(Remedy.UNLABELLED, f"has no {name!r}{others}", rows[0]))
    return table.drop(index=rows) if len(rows) else table


def _without_totals(table: pd.DataFrame, doubts: list[Doubt]) -> pd.DataFrame:
    """Doubt a last row that begins with a word such as Total, which no row above it has."""
    while len(table) > 1:
        last = table.iloc[-1].dropna()
        j, cell = next(((j, cell) for j, cell in last.items() if cell != ""), (0, ""))
        if plain(cell).rstrip(":") not in TOTALS or table[j].eq(cell).sum() > 1:
            break
        doubts.append(Doubt(Remedy.NO_SAMPLE, "looks like a row of totals", table.index[-1]))
        table = table.iloc[:-1]
    return table


def _read_columns(
    table: pd.DataFrame, header: Header, reader: Reader, doubts: list[Doubt]
) -> pd.DataFrame:
    """The table with the columns that pandas left as typed read too."""
    typed = typed_columns(table)
    report, columns, found = reporter(reader.options.progress, "Checking"), {}, []
    for done, j in enumerate(typed, 1):
        columns[j], raised = reader.read(table[j], header.names[j], j == header.target)
        found += raised if header.names[j] else []  # a label can be anything
        report(done, len(typed))
    # Text that stands above the numbers of most columns is the wording of questions, or units.
    strays = [doubt for doubt in found if doubt.remedy is Remedy.STRAY]
    above = {d.column for d in strays if d.row == table.index[0] and len(d.cells) == 1}
    if len(above) > max(1, (table.shape[1] - len(typed) + len(strays)) / 2):
        finding = f"has text above the numbers of {len(above)} columns, and may be a second header"
        doubts.append(Doubt(Remedy.NO_SAMPLE, finding, table.index[0]))
        found = [doubt for doubt in found if doubt.column not in above]
    doubts += found
    return replaced(table, pd.DataFrame(columns, table.index, copy=False))


def _named(table: pd.DataFrame, names: list[str], doubts: list[Doubt]) -> pd.DataFrame:
    """The table under its names, without empty margins. An unnamed first column labels the rows."""
    unnamed = [j for j, name in enumerate(names) if not name]
    used = [j for j in unnamed if table[j].notna().any()]
    if used and not any(names[: used[0]]):
        labels = pd.Index(table[used.pop(0)]).rename(None)
    else:
        labels = table.index
    for j in used:
        finding = "has a value in a column with no name"
        doubts.append(Doubt(Remedy.UNNAMED, finding, table[j].first_valid_index()))
    return table.drop(columns=unnamed).set_axis(list(filter(None, names)), axis=1).set_axis(labels)
