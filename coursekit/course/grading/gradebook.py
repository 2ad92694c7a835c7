"""The grades file and the feedback files. Both are whole at every moment."""

import csv
import io
import re
from pathlib import Path
from zlib import crc32

from ...practice.checker import Verdict
from ..marking import Marks
from .outputs import Outputs, save


def as_text(cell: str) -> str:
    """Stop a spreadsheet from taking a name for a formula."""
    return (
        f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) or cell[:1].isspace() else cell
    )


class Gradebook:
    """The verdicts that count, for each student graded so far."""

    def __init__(self, outputs: Outputs, exercise_ids: list[str]) -> None:
        self.outputs, self.exercise_ids = outputs, exercise_ids
        self.verdicts: dict[str, dict[str, Verdict]] = {}
        self.feedback_names: set[str] = set()

    def row(self, student: str) -> list[int]:
        """1 or 0 for each exercise."""
        return [int(bool(self.verdicts[student].get(name))) for name in self.exercise_ids]

    def add(
        self, student: str, verdicts: list[Verdict], marks: list[Marks], notes: list[str]
    ) -> None:
        """Enter the verdicts that count, and write the student's feedback."""
        self.verdicts[student] = {verdict.id: verdict for verdict in verdicts}
        row = self.row(student)
        parts = [f"{student}: {sum(row)} of {len(row)}", *notes, *map(str, marks)]
        text = "\n\n".join(parts) + "\n"
        save(self._feedback_path(student), text.encode(errors="replace"))

    def save(self) -> None:
        """Write the grades file, or raise Locked."""
        table = io.StringIO()
        writer = csv.writer(table, quoting=csv.QUOTE_NONNUMERIC)
        table.write(",".join(["student", "total", "out_of", *self.exercise_ids]) + "\r\n")
        rows = {name: self.row(name) for name in sorted(self.verdicts)}
        writer.writerows([as_text(name), sum(row), len(row), *row] for name, row in rows.items())
        text = table.getvalue()
        # Excel reads accented names rightly only after a byte-order mark.
        encoding = "ascii" if text.isascii() else "utf-8-sig"
        save(self.outputs.grades, text.encode(encoding, "replace"))

    def _feedback_path(self, student: str) -> Path:
        name = re.sub(r"[^\w -]", "_", student)[:60].strip()
        if name.casefold() in self.feedback_names or name != student:
            name += f"-{crc32(student.encode(errors='replace')):08x}"
        self.feedback_names.add(name.casefold())
        return self.outputs.beside("feedback") / f"{name}.txt"
