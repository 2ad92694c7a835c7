"""Everything in a file that can be read in two ways, gathered into one message."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any

EXAMPLES = 20  #: findings of one kind that are spelled out; the rest are only named
NAMED = 200  #: columns or lines that a message names


class Remedy(Enum):
    """The kinds of doubt, each with what settles it."""

    WIDTH = (
        "Look for a missing name or cell, or a separator in text that isn't quoted. "
        "To leave such lines out, pass skip_lines={lines}."
    )
    FORMULA = "Open the workbook in a spreadsheet program, and save it again."
    NO_SAMPLE = "If so, pass skip_lines={lines}."
    UNNAMED = "Name that column in the header."
    UNLABELLED = "Fill them in, or pass drop_unlabelled=True."
    STRAY = (
        "Correct it. Or pass missing={cells} for what means no value, or text={columns} for "
        "columns that hold categories."
    )
    MARK = (
        "That is ambiguous: the mark could set off decimals or thousands. Say which is the "
        "decimal mark, with decimal=',' or decimal='.'."
    )
    LIST = (
        "That is ambiguous: it could be a number or a list. Pass decimal=',' for numbers, or "
        "text={columns} for lists."
    )
    GAP = (
        "That could be a category or a gap. Pass missing={cells} for gaps, and text={columns} "
        "for columns where it is a category."
    )
    SPELLING = "Spell them alike or, if they do differ, pass text={columns}."


@dataclass(frozen=True)
class Doubt:
    """One finding. It reads as "Line 3", then `has` the `cells` in the `column`, then `finding`.

    Its place is a `row` of the table or, for what never became a row, a `line` of the file.
    """

    remedy: Remedy
    finding: str = ""
    row: int = 0
    line: int | None = None
    column: str | None = None
    cells: Sequence[str] = ()


def message(doubts: list[Doubt], unit: str, line_of: Callable[[int], int]) -> str:
    """A paragraph for each kind of doubt: where it arises, and what settles it."""
    paragraphs = []
    for remedy in Remedy:
        if found := [doubt for doubt in doubts if doubt.remedy is remedy]:
            lines = [doubt.line or line_of(doubt.row) for doubt in found]
            said = [_sentence(d, f"{unit.title()} {n}") for d, n in zip(found[:EXAMPLES], lines)]
            said += [f"There are {len(found) - EXAMPLES:,} more."] * (len(found) > EXAMPLES)
            advice = remedy.value.format(
                lines=_listing(lines),
                columns=_listing([doubt.column for doubt in found]),
                cells=_listing([cell for doubt in found for cell in doubt.cells], EXAMPLES),
            )
            if unit != "line" and remedy is Remedy.NO_SAMPLE:
                advice = "If so, delete it."
            paragraphs.append((" " if len(said) == 1 else "\n").join([*said, advice]))
    opening = [f"{len(doubts):,} things need settling."] * (len(doubts) > 1)
    return "\n\n".join(opening + paragraphs)


def _sentence(doubt: Doubt, place: str) -> str:
    if doubt.cells:
        return f"{place} has {doubt.cells[0]!r} in column {doubt.column!r}{doubt.finding}."
    return f"{place} {doubt.finding}."


def _listing(items: list[Any], most: int = NAMED) -> str:
    items = list(dict.fromkeys(items))
    return str(items) if len(items) <= most else f"{str(items[:most])[:-1]}, ...]"
