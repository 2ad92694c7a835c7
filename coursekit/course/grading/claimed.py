"""The files that a platform has renamed for one sender, under their own names again."""

import re
from dataclasses import replace

from ..companions import Files
from .platforms import Claim
from .rivals import are_rivals, lessons_in
from .unpack import Item
from .work import Work, work_in

#: What Canvas adds, before the suffix, when a student uploads a file of the same name again.
AGAIN = re.compile(r"-\d+(?=\.\w+$)")

Claimed = list[tuple[Item, Claim]]


def is_safe_to_join(claimed: Claimed, has_classmates: bool) -> bool:
    """Whether to believe names that a platform may have given, or a person may have typed.

    Canvas would call a file from user 2027 ml_2027_100234_dan.ipynb, and so might Dan. Believing
    that must not join him to ml_2027_100567_eve.ipynb.
    """
    uploads = [_renamed(item, claim.file) for item, claim in claimed]
    uploads = [item for item in uploads if item.is_notebook or item.inside is not None]
    if len(uploads) < 2:
        return bool(uploads) or has_classmates
    found = [pair for upload in uploads for pair in lessons_in(upload)]
    first_names = [(AGAIN.sub("", path), lesson) for path, lesson in found]
    return has_classmates and len(set(found)) == len(found) and not are_rivals(first_names)


def work_claimed(claimed: Claimed, shared: Files) -> Work:
    """A sender's work. A notebook gets all their files, those of its own attempt above others."""
    work = Work()
    for item, claim in claimed:
        own = {}
        for other, its in sorted(claimed, key=lambda pair: pair[1].attempt == claim.attempt):
            if other.path is not None:
                own[_renamed(other, its.file).name] = other.path
        first_names = {AGAIN.sub("", name): path for name, path in own.items()}
        work += work_in(item, shared | first_names | own)
    return work


def _renamed(item: Item, name: str) -> Item:
    """An item under the name that its sender gave it."""
    return replace(item, name=name if name.strip(". ") else item.name)
