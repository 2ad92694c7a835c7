"""The notebooks among one student's files, and the files that each of them runs among."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..companions import Files
from ..submission import Submission
from .unpack import Item


@dataclass
class Work:
    """What one student handed in: notebooks, and a note on each file that can't be read.

    A notebook's `path` is here only its name. `is_whole` says that they handed in their whole work
    folder, and so didn't choose among the lessons.
    """

    notebooks: list[Submission] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    is_whole: bool = False

    def __add__(self, other: "Work") -> "Work":
        return Work(
            self.notebooks + other.notebooks,
            self.notes + other.notes,
            self.is_whole or other.is_whole,
        )


def work_in(item: Item, files: Files, above: str = "") -> Work:
    """The work in one item. If that is a notebook, it runs among `files`."""
    name = above + item.name
    if item.problem or item.is_notebook:
        if isinstance(item.content, str):
            return Work(notes=[f"{name} {item.content}"])
        return Work([replace(item.content, path=Path(name), files=files)])
    inside = students_own(item.inside or [])
    around = dict(files_of(inside))
    parts = (work_in(part, around, f"{name}/") for part in inside)
    return sum(parts, Work(is_whole=is_work_folder(item.inside or [])))


def is_work_folder(items: list[Item]) -> bool:
    """Whether these are the contents of a folder that ``coursekit start`` made."""
    folders = {item.name for item in items if item.path is None}
    return "exercises" in folders and bool(folders & {"lessons", "solutions"})


def students_own(items: list[Item]) -> list[Item]:
    """A work folder comes with our solutions in it, and those are not the student's."""
    if not is_work_folder(items):
        return items
    return [item for item in items if item.name not in ("solutions", "lessons", "docs")]


def files_of(items: list[Item], above: str = "") -> Iterator[tuple[str, Path]]:
    """The files among these items and in their folders. A zip stays a zip."""
    for item in items:
        if item.path is None:
            yield from files_of(item.inside or [], f"{above}{item.name}/")
        else:
            yield above + item.name, item.path
