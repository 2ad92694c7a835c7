"""The class list: which rows of a platform's export are students, and whose export it is."""

import re
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from statistics import median
from string import digits

from .sheet import Row, Sheet, read_sheet

#: A cell made only of such words is a heading, and not a student.
HEADING = re.compile(
    r"(?:(?:student|first|last|full|sur|user|name|login|e-?mail|address|number|id(?:entifier)?)s?"
    r"[\W_]*)+",
    re.IGNORECASE,
)
NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
#: The headings of grade columns in Blackboard and Brightspace, with the points that they are worth.
WORTH = re.compile(r"(?:\[[^]:]*: [^]\d]*|MaxPoints:)(\d+(?:[.,]\d+)?)")

END_OF_LINE = "End-of-Line Indicator"  #: the last heading in Brightspace


@dataclass
class Roster:
    """A sheet, with its `header` if it has one and a row for each student.

    The first `identity` columns say who a student is, and the first `names` of them make a label.
    In Canvas, `points` is the row of what each column is worth. In Moodle's worksheet, `grade` is
    the one column that takes marks.
    """

    sheet: Sheet
    platform: str
    header: Row | None
    students: list[Row]
    identity: int
    names: int
    points: Row | None = None
    grade: int | None = None

    def label(self, row: Row) -> str:
        """What a student is called in the grades file."""
        cells = (cell.removeprefix("#") for cell in row.cells[: min(self.names, self.identity)])
        return " ".join(filter(None, cells)) or f"line {row.line}"


def read_roster(path: Path) -> Roster:
    """Read a gradebook export, or a plain list with a student on each line."""
    try:
        sheet = read_sheet(path)
        rows = [row for row in sheet.rows if row.filled]
        header = _header(rows)
        students = [row for row in rows if header is None or row.line > header.line]
        roster = _recognised(sheet, header, students) if students else None
        if not (roster and roster.students):
            raise ValueError("lists no students.")
    except ValueError as error:
        raise ValueError(f"The roster {path} {error}") from None
    return roster


def _header(rows: list[Row]) -> Row | None:
    """The row of headings, below any title. A plain list may have none."""
    if rows and median(row.filled for row in rows) >= 2:
        rows = [row for row in rows if row.filled > 1]
    for row in rows[:5]:
        if any(HEADING.fullmatch(cell) or WORTH.search(cell) for cell in row.cells):
            return row
    # In any language, a heading stands over a column of IDs or addresses without being one.
    for column in range(len(rows[0].fields) if len(rows) > 1 else 0):
        is_id = [bool(re.search(r"[\d@]", row[column])) for row in rows]
        if rows[0][column] and not is_id[0] and all(is_id[1:]) and rows[0].filled > 1:
            return rows[0]
    return None


def _recognised(sheet: Sheet, header: Row | None, rows: list[Row]) -> Roster:
    width = max(len(row.fields) for row in rows)
    if header is None:
        return Roster(sheet, "", None, rows, width, 3)
    return (
        _canvas(sheet, header, rows) or _moodle(sheet, header, rows) or _other(sheet, header, rows)
    )


def _canvas(sheet: Sheet, header: Row, rows: list[Row]) -> Roster | None:
    """Its rows about the assignments, such as "Points Possible", have no ID."""
    headings = [heading.casefold() for heading in header.cells]
    if not ("id" in headings[1:3] and "section" in headings and "sis login id" in headings):
        return None
    names, identity = headings.index("id") + 1, headings.index("section") + 1
    about = takewhile(lambda row: not row[names - 1], rows)
    points = next((row for row in about if any(map(NUMBER.fullmatch, row.cells))), None)
    students = [row for row in rows if row[names - 1]]
    return Roster(sheet, "Canvas", header, students, identity, names, points=points)


def _moodle(sheet: Sheet, header: Row, rows: list[Row]) -> Roster | None:
    """A grading worksheet, whose headings are in the site's language.

    Its rows begin like "Participant 5501". The grade stands before the maximum, which is the same
    for everyone and has two decimals, and at least two more columns follow.
    """
    students = [row for row in rows if re.fullmatch(r"\D{3,}\d+", row[0])]
    if len({row[0].rstrip(digits) for row in students}) != 1 or 2 * len(students) <= len(rows):
        return None
    for column in range(2, len(header.fields) - 3):
        maximum, *others = {row[column + 1] for row in students}
        is_named = header[column + 1].casefold() == "maximum grade"
        if others or not re.fullmatch(NUMBER if is_named else r"\d+[.,]\d\d", maximum):
            continue
        if all(NUMBER.fullmatch(row[column] or "0") for row in students):
            return Roster(sheet, "Moodle", header, students, column, 2, grade=column)
    return None


def _other(sheet: Sheet, header: Row, rows: list[Row]) -> Roster:
    headings = header.cells
    graded = (n for n, h in enumerate(headings) if WORTH.search(h) or h == END_OF_LINE)
    identity = next(graded, max(len(row.fields) for row in rows))
    if END_OF_LINE in headings:
        return Roster(sheet, "Brightspace", header, rows, identity, 4)
    is_blackboard = any(re.search(r"\|\d+$", heading) for heading in headings)
    return Roster(sheet, "Blackboard" * is_blackboard, header, rows, identity, 3)
