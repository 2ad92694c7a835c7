"""Read a saved exercise notebook, and tell from its contents which exercises it answers."""

import json
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from ..practice.exercise import all_exercises
from .companions import Files

MOST_MEGABYTES = 20


class Unreadable(Exception):
    """A file is no exercise notebook. The message completes "The file ..."."""


@dataclass(frozen=True)
class Submission:
    """A notebook's code cells, by their place in it counted from 1, and the lessons it is for.

    `files` are those that it runs among. If it is None, they are the files beside `path`.
    """

    path: Path
    cells: dict[int, str]
    lessons: tuple[str, ...]
    files: Files | None = None

    @property
    def exercise_ids(self) -> list[str]:
        """All the exercises of its lessons, whether or not their cells are still there."""
        return exercises_of(self.lessons)


def exercises_of(lessons: tuple[str, ...]) -> list[str]:
    """The ids of these lessons' exercises, in the order of the course."""
    return [exercise.id for exercise in all_exercises().values() if exercise.lesson in lessons]


def read_submission(path: Path) -> Submission:
    """Read only the code: outputs, and the kernel that the notebook asks for, count for nothing."""
    if not path.is_file():
        raise Unreadable("is not a file." if path.exists() else "does not exist.")
    if (size := path.stat().st_size) == 0:
        raise Unreadable("is empty.")
    if size > MOST_MEGABYTES * 2**20:
        raise Unreadable(f"is too large: over {MOST_MEGABYTES} MB. Clear its outputs and save it.")
    try:
        cells = json.loads(path.read_bytes())["cells"]
        code = {n: "".join(c["source"]) for n, c in enumerate(cells, 1) if c["cell_type"] == "code"}
    except OSError as error:
        raise Unreadable(f"can't be read: {error.strerror}.") from None
    except (ValueError, KeyError, TypeError, RecursionError):
        raise Unreadable("is corrupt, or is not a Jupyter notebook.") from None
    return Submission(path, code, _lessons("\n".join(code.values())))


def read_all(paths: list[Path]) -> tuple[list[Submission], list[str]]:
    """The notebooks that can be read, and a note on each that can't."""
    submissions, notes = [], []
    for path in paths:
        try:
            submissions.append(read_submission(path))
        except Unreadable as reason:
            notes.append(f"{path.name} {reason}")
    return submissions, notes


def _lessons(code: str) -> tuple[str, ...]:
    named = set(
        re.findall(r"""(?:^def\s+|\bcheck\(\s*["']|^(?=\w+\s*=))(\w+)""", code, re.MULTILINE)
    )
    counts = Counter(e.lesson for e in all_exercises().values() if e.id in named)
    # A helper may share its name with another lesson's exercise, so one match is weak evidence.
    enough = min(2, max(counts.values(), default=0))
    if not enough or ("@ck.explore" in code and "ck.quiz(" in code):
        raise Unreadable("holds none of the course's exercises. Is it from the exercises folder?")
    return tuple(lesson for lesson, count in counts.items() if count >= enough)
