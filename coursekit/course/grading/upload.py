"""The roster with the marks added and nothing else changed, for the platform to import."""

import re
from dataclasses import dataclass

from .gradebook import as_text
from .roster import END_OF_LINE, NUMBER, WORTH, Roster
from .sheet import Row

#: What the platforms add to an assignment's title to make the heading of its column.
AFTER_TITLE = re.compile(r" \(\d+\)$| \[.*\] ?\|\d+$| ?\|\d+$| Points Grade\b.*")


@dataclass(frozen=True)
class Column:
    """The column that takes the marks. `worth` is its full marks as the roster writes them."""

    place: int
    heading: str
    is_new: bool
    worth: str = ""


def choose_column(roster: Roster, wanted: str | None, title: str) -> Column:
    """The column that `wanted` names, or else a new one, which is called `title` by default."""
    headings = roster.header.cells if roster.header else []
    if roster.grade is not None:
        worth = roster.students[0][roster.grade + 1]
        return Column(roster.grade, headings[roster.grade], False, worth)
    name = (wanted or title).strip()
    places = [n for n, heading in enumerate(headings) if heading == name] or [
        n for n, h in enumerate(headings) if AFTER_TITLE.sub("", h).casefold() == name.casefold()
    ]
    if len(places) > 1:
        raise ValueError(
            f"--column fits several. Give one in full: {[headings[n] for n in places]}"
        )
    if places:
        return _existing(roster, places[0], headings[places[0]])
    if roster.platform == "Brightspace":
        return Column(headings.index(END_OF_LINE), f"{name} Points Grade", True)
    return Column(max(len(row.fields) for row in roster.sheet.rows), name, True)


def describe(column: Column, out_of: int) -> str:
    """Where the marks go, in a sentence."""
    if column.is_new:
        return (
            f'The marks go in a new column of the roster, "{column.heading}". '
            "To fill one that it already has, give its title with --column."
        )
    scale = f", scaled from {out_of} to its {column.worth} points" if column.worth else ""
    return f'The marks go in the roster\'s column "{column.heading}"{scale}.'


def with_marks(
    roster: Roster, column: Column, totals: list[tuple[Row, int]], out_of: int
) -> tuple[bytes, int]:
    """The file, and how many earlier marks were replaced. A student with no total keeps theirs."""
    sheet, replaced = roster.sheet, 0
    if column.is_new:
        first = roster.header.line if roster.header else 0
        for row in sheet.rows:
            if row.line >= first and (row.filled or len(row.fields) > 1):
                sheet.put(row, column.place, "", insert=True)
        if roster.header:
            sheet.put(roster.header, column.place, as_text(column.heading))
        if roster.points:
            sheet.put(roster.points, column.place, str(out_of))
    for row, total in totals:
        mark, earlier = _scaled(total, out_of, column.worth), row[column.place]
        if earlier != "EX":  # Canvas's word for a student who is excused
            replaced += bool(NUMBER.fullmatch(earlier)) and _number(earlier) != _number(mark)
            sheet.put(row, column.place, mark)
    return bytes(sheet), replaced


def _existing(roster: Roster, place: int, heading: str) -> Column:
    worth = roster.points[place] if roster.points else "".join(WORTH.findall(heading)[-1:])
    is_names = place < roster.identity and any(
        row[place] and not re.fullmatch(r"\d{1,3}([.,]\d+)?|-", row[place])
        for row in roster.students
    )
    is_identity = (
        place == 0 or is_names or (roster.platform == "Canvas" and place < roster.identity)
    )
    if is_identity or (worth and not NUMBER.fullmatch(worth)):
        raise ValueError(f'The roster\'s column "{heading}" is not one that takes marks.')
    return Column(place, heading, False, worth if worth and _number(worth) else "")


def _scaled(total: int, out_of: int, worth: str) -> str:
    if not worth:
        return str(total)
    mark = f"{total / out_of * _number(worth):.2f}".rstrip("0").rstrip(".")
    return mark.replace(".", ",") if "," in worth else mark


def _number(text: str) -> float:
    return float(text.replace(",", "."))
