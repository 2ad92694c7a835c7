"""Numbers as people write them. What could be read in two ways is refused."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from typing import Any

import pandas as pd

#: Missing in any column.
MISSING = ("", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null")
#: Missing among numbers, in any letter case. Among words they may be categories.
NO_NUMBER = re.compile(r"[-–—?.]+|n\.?/?a\.?|nan|none|null|\\n|#[a-z/0]+[!?]", re.IGNORECASE)

#: 1,234 and 1.234 are each a thousand times more in one country than in another.
TWO_WAYS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
DECIMAL = re.compile(r"[-+]?(?:\d[\d.,' ]*)?([.,])\d+(?:[eE][-+]?\d+)?")
#: A number with anything around it: <0.5, (12), 70 kg. But 1st and 2nd are words.
NUMBER_LIKE = re.compile(
    r"(?!\d\d?\.\d\d?\.\d{4}$|\d+(?:st|nd|rd|th)$)(?:[^\w#]{0,3}|[A-Z]{3} )\d[\d.,'’\s]*"
    r"(?:[eE][-+]?\d+)?(?:[^\d\s]{0,6}|(?<=\s)\S+)"
)
SIGNS = "$€£¥%"
SPELLINGS = str.maketrans("−’\u00a0\u202f\u2009", "-'   ", SIGNS)


def shown_mark(cells: Iterable[Any]) -> str | None:
    """The decimal mark of the first cell that leaves no doubt about it, such as 0,5."""
    for cell in dict.fromkeys(cells):
        match = isinstance(cell, str) and DECIMAL.fullmatch(_bare(cell))
        if match and not TWO_WAYS.fullmatch(match[0]) and _number(match[0], match[1]) is not None:
            return match[1]
    return None


def typed(column: pd.Series, mark: str, stated: bool) -> pd.Series:
    """Return a column that pandas left as text as numbers, or as it is if it holds words.

    Its index is the line numbers. `stated` says that the user gave the decimal `mark`.
    """
    if column.dropna().map(type).eq(bool).all():
        return column.astype(float)
    column = column.map(lambda cell: str(cell).replace("\u00a0", " "), na_action="ignore")
    counts = Counter(cell for cell in column.dropna() if not NO_NUMBER.fullmatch(cell))
    cells, numbers = list(counts), [n for cell, n in counts.items() if NUMBER_LIKE.fullmatch(cell)]
    if not cells or (2 * len(numbers) < len(cells) and 2 * sum(numbers) < counts.total()):
        return column
    values = {cell: _number(_bare(cell), mark) for cell in cells}
    settled = stated or any(_shows_thousands(_bare(cell), mark) for cell in cells)
    for cell, value in values.items():
        if value is None or _signs(cell) != _signs(cells[0]):
            raise ValueError(
                f"{_where(column, cell)}, which is not a number like the others (the decimal mark "
                f"is {mark!r}). Correct it; or pass missing=[{cell!r}] if it means no value, or "
                f"text=[{column.name!r}] if the column holds categories."
            )
        if TWO_WAYS.fullmatch(_bare(cell)) and mark not in cell and not settled:
            raise ambiguous(_where(column, cell))
    return column.map(values).astype(float) / (100 if "%" in cells[0] else 1)


def first_in_doubt(line: int, cells: Iterable[str]) -> str | None:
    """Where a row has a number such as 1.234, if it has one."""
    return next((f"Line {line} has {c!r}" for c in cells if TWO_WAYS.fullmatch(_bare(c))), None)


def ambiguous(where: str) -> ValueError:
    """The error for a number such as 1,234."""
    return ValueError(
        f"{where}, which is ambiguous: its mark could set off decimals or thousands. "
        "Say which is the decimal mark, with decimal=',' or decimal='.'."
    )


def _number(cell: str, mark: str) -> float | None:
    gap = f"[{',' if mark == '.' else '.'}' ]"
    whole = rf"[1-9]\d{{0,2}}(?:{gap}\d{{2,3}})*{gap}\d{{3}}|\d*"
    if not re.fullmatch(rf"[-+]?(?=[{mark}]?\d)(?:{whole})(?:[{mark}]\d*)?(?:[eE][-+]?\d+)?", cell):
        return None
    return float(re.sub(gap, "", cell).replace(mark, "."))


def _shows_thousands(cell: str, mark: str) -> bool:
    return ("," if mark == "." else ".") in cell and not TWO_WAYS.fullmatch(cell)


def _bare(cell: str) -> str:
    return cell.translate(SPELLINGS).strip(" ")


def _signs(cell: str) -> Collection[str]:
    return set(cell) & set(SIGNS)


def _where(column: pd.Series, cell: str) -> str:
    return f"Line {column.eq(cell).idxmax()} has {cell!r} in column {column.name!r}"
