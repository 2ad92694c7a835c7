"""Rivals: notebooks that one student is unlikely to have handed in together."""

from pathlib import PurePosixPath

from .names import original, signature, without_lesson
from .unpack import Item
from .work import is_work_folder, students_own


def lessons_in(item: Item, above: str = "") -> list[tuple[str, str]]:
    """Each notebook's path with each lesson that it is for. A work folder counts as one path."""
    if item.is_notebook and not isinstance(item.content, str):
        return [(above + item.name, lesson) for lesson in item.content.lessons]
    path = f"{above}{item.name}/"
    found = [pair for part in students_own(item.inside or []) for pair in lessons_in(part, path)]
    if is_work_folder(item.inside or []):
        return sorted({(f"{path}exercises", lesson) for _, lesson in found})
    return found


def are_rivals(found: list[tuple[str, str]]) -> bool:
    """Whether two notebooks for one lesson are not named as copies, or two are signed unalike."""
    paths = [(PurePosixPath(path), lesson) for path, lesson in found]
    signatures = {original(signature(path.stem)).casefold() for path, _ in paths} - {""}
    names = {(path.parent, original(without_lesson(path.stem)), x) for path, x in paths}
    return len(names) > len({lesson for _, lesson in found}) or len(signatures) > 1
