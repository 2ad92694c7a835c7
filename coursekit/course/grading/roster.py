"""The class list: which rows of a platform's export are students, and whose export it is."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from statistics import median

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


@dataclass
class Roster:
    """A sheet, with its `header` if it has one and a row for each student.

    The first `identity` columns say who a student is. In Canvas, `points` is the row of what each
    column is worth. In Moodle's worksheet, `grade` is the one column that takes marks.
    """

    sheet: Sheet
    platform: str
    header: Row | None
    students: list[Row]
    identity: int
    points: Row | None = None
    grade: int | None = None

    def label(self, row: Row) -> str:
        """What a student is called in the grades file."""
        most = {"Moodle": 2, "Brightspace": 4}.get(self.platform, 3)
        cells = row.cells[: min(most, self.identity)]
        if self.platform == "Canvas" and self.header:
            cells = row.cells[: self.header.cells.index("ID") + 1]
        return (
            " ".join(filter(None, (cell.removeprefix("#") for cell in cells))) or f"line {row.line}"
        )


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
        return Roster(sheet, "", None, rows, width)
    headings = header.cells
    if "ID" in headings[1:3] and "Section" in headings and headings[0] in ("Student", "LastName"):
        points = next((row for row in rows if row[0] == "Points Possible"), None)
        students = [row for row in rows if row[headings.index("ID")]]
        if points or "SIS Login ID" in headings:
            return Roster(sheet, "Canvas", header, students, headings.index("Section") + 1, points)
    if grade := _moodle_grade(rows, width):
        return Roster(sheet, "Moodle", header, rows, grade, grade=grade)
    graded = (n for n, h in enumerate(headings) if WORTH.search(h) or h == "End-of-Line Indicator")
    platform = "Brightspace" if "End-of-Line Indicator" in headings else ""
    return Roster(sheet, platform, header, rows, next(graded, width))


def _moodle_grade(rows: list[Row], width: int) -> int | None:
    """The Grade column of a grading worksheet, whose headings are in the site's language.

    Its rows begin like "Participant 5501". The grade stands before the maximum, which is the same
    for everyone, and at least two more columns follow.
    """
    words = Counter(re.sub(r"\d+$", "#", row[0]) for row in rows)
    if len(words) > 1 or not re.fullmatch(r"\D+#", next(iter(words))):
        return None
    for column in range(2, width - 3):
        maxima = {row[column + 1] for row in rows}
        are_marks = all(NUMBER.fullmatch(row[column] or "0") for row in rows)
        if are_marks and len(maxima) == 1 and NUMBER.fullmatch(maxima.pop()):
            return column
    return None
