"""Where a student is: what is passed, where they stopped, and what is next.

This reads files and runs nothing, and it imports nothing slow, so that it answers at once.
"""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from . import verdicts
from .contents import Lesson, lessons
from .verdicts import Statuses
from .workfolder import material

TICKS = {"not attempted": "○", "failed": "✗", "passed": "✓"}  #: from worst to best
Cells = list[dict[str, Any]]


@dataclass(frozen=True)
class Place:
    """The notebook that was saved last, and the cell and section that it was run up to."""

    lesson: Lesson
    notebook: str
    cell: str = ""
    heading: str = ""

    @property
    def label(self) -> str:
        """What a link to it says."""
        return _label(self.lesson, self.notebook)


@dataclass(frozen=True)
class Step:
    """What to do next: a notebook, and the end of a sentence that names it."""

    label: str
    notebook: str
    detail: str


@dataclass
class Progress:
    """A work folder's state.

    Attributes:
        ids: each lesson's exercises, by its name.
        statuses: each notebook's verdicts at its last check.
        unchecked: the key of each notebook that has changed since.
        notes: on the notebooks that can't be read.
    """

    ids: dict[str, list[str]]
    stopped: Place | None
    statuses: dict[Path, Statuses] = field(default_factory=dict)
    unchecked: dict[Path, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def of(self, lesson: Lesson) -> Statuses:
        """The best verdict on each exercise, in whichever notebook it was answered."""
        return {
            name: max(
                ["not attempted", *(s[name] for s in self.statuses.values() if name in s)],
                key=list(TICKS).index,
            )
            for name in self.ids[lesson.name]
        }

    def to_do(self, lesson: Lesson) -> list[str]:
        """The exercises that are not passed."""
        return [name for name, status in self.of(lesson).items() if status != "passed"]

    def is_begun(self, lesson: Lesson) -> bool:
        """Whether any of a lesson's exercises has been attempted."""
        return any(status != "not attempted" for status in self.of(lesson).values())

    def ticks(self, lesson: Lesson) -> str:
        """A sign for each exercise."""
        return "".join(TICKS[status] for status in self.of(lesson).values())

    def count(self, some: list[Lesson]) -> str:
        """How many of these lessons' exercises are passed, such as "2 of 5"."""
        statuses = [status for lesson in some for status in self.of(lesson).values()]
        return f"{statuses.count('passed')} of {len(statuses)}"

    def next_step(self) -> Step | None:
        """Go on from where the student stopped, and at the end go back for what was skipped."""
        course, place = lessons(), self.stopped
        here = course.index(place.lesson) if place else 0
        lesson = next((one for one in course[here:] + course[:here] if self.to_do(one)), None)
        if lesson is None:
            return None
        if not self.is_begun(lesson):
            if not place or place.lesson != lesson:
                return Step(lesson.label, lesson.notebook, f", about {lesson.minutes} minutes")
            if place.cell and place.notebook != lesson.exercises:
                return Step(f"the rest of {lesson.label}", lesson.notebook, "")
        label = _label(lesson, lesson.exercises)
        return Step(label, lesson.exercises, f", from `{self.to_do(lesson)[0]}`")


def read_progress(folder: Path) -> Progress:
    """What is known of a work folder without running anything."""
    blank = {one.name: answer_cells(material() / one.exercises) for one in lessons()}
    ids = {
        name: re.findall(r'^ck\.check\("(\w+)"', "\n".join(cells.values()), re.MULTILINE)
        for name, cells in blank.items()
    }
    answers = re.compile(rf"\b({'|'.join(name for names in ids.values() for name in names)})\b")
    progress, version = Progress(ids, _stopped(folder)), verdicts.checks_version()
    # Renamed copies count, and so does the exercise that is set in the tour itself.
    for path in [
        *folder.glob(lessons()[0].notebook),
        *sorted(folder.glob("exercises/[!.]*.ipynb")),
    ]:
        name = path.relative_to(folder).as_posix()
        try:
            code = list(answer_cells(path).values())
        except ValueError:
            progress.notes.append(f"{name} can't be read as a notebook, so it is not counted.")
            continue
        # On Binder the work folder is a clone, but the course is also installed apart from it.
        ours = material() / name
        if ours.is_file() and code == list(answer_cells(ours).values()):
            continue
        if answers.search("\n".join(code)):
            key, last = verdicts.key(path, code, version), verdicts.recall(path)
            progress.statuses[path] = last["statuses"]
            if last["key"] != key:
                progress.unchecked[path] = key
    return progress


def answer_cells(path: Path) -> dict[int, str]:
    """A notebook's code by the cell's place, counted from 1. A lesson's demos are left out."""
    shown = ("@ck.explore", "ck.quiz(") if path.parent.name == "lessons" else ()
    return {
        number: cell["source"]
        for number, cell in enumerate(_cells(path), 1)
        if cell["is_code"] and cell["source"] and not any(s in cell["source"] for s in shown)
    }


def _cells(path: Path) -> Cells:
    try:
        return [
            {
                "id": str(cell.get("id", "")),
                "is_code": cell["cell_type"] == "code",
                "source": "".join(cell["source"]),
                "has_run": cell.get("execution_count") is not None,
            }
            for cell in json.loads(path.read_bytes())["cells"]
        ]
    except (OSError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise ValueError(f"{path} is not a notebook.") from error


def _stopped(folder: Path) -> Place | None:
    saved = [
        (folder / name, lesson, name)
        for lesson in lessons()
        for name in (lesson.notebook, lesson.exercises)
        if (folder / name).is_file()
    ]
    for path, lesson, name in sorted(saved, key=lambda one: -one[0].stat().st_mtime_ns):
        try:
            cells = _cells(path)
        except ValueError:
            continue
        if ran := [i for i, cell in enumerate(cells) if cell["has_run"]]:
            if not any(cell["is_code"] and cell["source"] for cell in cells[ran[-1] + 1 :]):
                return Place(lesson, name)  # after Run All there is no telling how far they read
            prose = "\n".join(cell["source"] for cell in cells[: ran[-1]] if not cell["is_code"])
            headings = ["", *re.findall(r"^## (.+)", prose, re.MULTILINE)]
            return Place(lesson, name, cells[ran[-1]]["id"], headings[-1])
    return None


def _label(lesson: Lesson, notebook: str) -> str:
    return lesson.label if notebook == lesson.notebook else f"the exercises of {lesson.label}"
