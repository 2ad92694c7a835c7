"""What is left of a name that a person typed, without its lesson and the marks of a copy."""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath

from .scope import all_lessons
from .unpack import Item

#: What a browser, Jupyter or a file manager adds to the name of a second copy.
COPY = re.compile(r"(?: ?\(\d{1,2}\)|-Copy\d+| - Copy| copy(?: \d+)?)+$")


def student_in(item: Item) -> str:
    """What is left of a file's name without its suffix and its lesson. A folder's name is whole."""
    return item.name if item.path is None else without_lesson(stem_of(item))


def original(name: str) -> str:
    """A name without the marks of a copy."""
    return COPY.sub("", name).strip(" _-.")


def signature(stem: str) -> str:
    """What stands beside a lesson's name, as "li" does in "li_02_ranking"."""
    return "" if without_lesson(stem) == stem.strip(" _-.") else without_lesson(stem)


def without_lesson(stem: str) -> str:
    """A name without any lesson's name in it."""
    lessons = "|".join(map(re.escape, sorted(all_lessons(), key=len, reverse=True)))
    return re.sub(f"[ _.-]?(?:{lessons})", "", stem).strip(" _-.")


def stem_of(item: Item) -> str:
    """A name without its suffix."""
    return PurePosixPath(item.name).stem


def some(names: Iterable[str], most: int = 6) -> str:
    """A list that is cut short if it is long."""
    names = list(names)
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" * (len(names) > most))


def kept_apart(names: Iterable[str]) -> str:
    """The remark on names that can't decide."""
    return f"These may be from one student or several, so they are kept apart: {some(names)}."
