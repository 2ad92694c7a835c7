"""Whose files are whose, as far as their names can tell. In doubt, they are kept apart."""

import filecmp
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from ..companions import Files
from .platforms import Claim, Sender, claims
from .scope import all_lessons
from .unpack import Item, walk
from .work import Work, files_of, is_work_folder, students_own, work_in

#: What a browser, Jupyter or a file manager adds to the name of a second copy.
COPY = re.compile(r"(?: ?\(\d{1,2}\)|-Copy\d+| - Copy| copy(?: \d+)?)+$")
#: What Canvas adds, before the suffix, when a student uploads a file of the same name again.
AGAIN = re.compile(r"-\d+(?=\.\w+$)")
#: The lists that Brightspace and Gradescope add to a download.
INDEXES = ("index.html", "submission_metadata.yml")

Claimed = list[tuple[Item, Claim]]


@dataclass
class HandIn:
    """Work that is one student's for certain, and the folders that it was found in."""

    sender: Sender
    work: Work
    folders: tuple[str, ...] = ()


@dataclass
class Identifier:
    """Sorts a class's files by student, and collects `remarks` for the instructor.

    `lookup` gives the roster's rows that a sender may be. `doubts` are the remarks on what
    a roster could decide.
    """

    lookup: Callable[[Sender], set[int]] | None = None
    remarks: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)

    def hand_ins(self, items: list[Item], folders: tuple[str, ...] = ()) -> Iterator[HandIn]:
        """The students in a folder that holds more than one student's work, or may."""
        items = self._without_exact_copies(students_own(items))
        senders = self._believed(items)
        taken = {id(item) for claimed in senders.values() for item, _ in claimed}
        rest = [item for item in items if id(item) not in taken]
        named = [item for item in rest if item.is_notebook or item.inside is not None]
        shared = self._shared(rest)
        for sender, claimed in senders.items():
            # Only an ID that a platform is sure to have given joins files across folders.
            is_sure = sender.platform and any(claim.proved for _, claim in claimed)
            label = sender.label if is_sure else _path(*folders, sender.label)
            yield HandIn(replace(sender, label=label), _work_claimed(claimed, shared), folders)
        is_alone = len(named) == 1 and not senders and not any(folders)
        for item in named:
            name = student_in(item)
            if self._holds_several(item, is_alone):
                # A wrapper around everything, such as an export's, says nothing about anybody.
                yield from self.hand_ins(item.inside or [], (*folders, "" if is_alone else name))
            else:
                label = _path(*folders, name if original(name) else name and _stem(item))
                yield HandIn(Sender("", label or _stem(item), name), work_in(item, shared), folders)

    def _without_exact_copies(self, items: list[Item]) -> list[Item]:
        """Drop "li_02_ranking (1).ipynb" if it is "li_02_ranking.ipynb", byte for byte."""
        paths = {item.name: item.path for item in items if item.is_notebook}
        kept = []
        for item in items:
            stem = COPY.sub("", _stem(item))
            first = paths.get(f"{stem}.ipynb") if item.name != f"{stem}.ipynb" else None
            if (
                first
                and item.path
                and _signature(stem)
                and filecmp.cmp(first, item.path, shallow=False)
            ):
                self.remarks.append(f"{item.name} is an exact copy of {stem}.ipynb: one student.")
            else:
                kept.append(item)
        return kept

    def _shared(self, items: list[Item]) -> Files:
        """The files that are nobody's by name, which may be any notebook's helpers."""
        loose = [item for item in items if not any(i.is_notebook for _, i in walk([item]))]
        if strays := [i.name for i in loose if i.inside is None and i.name not in INDEXES]:
            self.remarks.append(
                f"No name says whose these are: {some(strays)}. "
                "Every notebook that lies beside them gets a copy."
            )
        return dict(files_of([item for item in loose if item.name not in INDEXES]))

    def _believed(self, items: list[Item]) -> dict[Sender, Claimed]:
        """Each sender's items, where a platform must have named them or the roster agrees."""
        senders: dict[Sender, Claimed] = defaultdict(list)
        for item, claim in claims(items):
            senders[claim.sender].append((item, claim))
        # With a roster, only those who are on it show that the folder is a platform's download.
        witnesses = [s for s in senders if self.lookup is None or self.lookup(s)]
        believed = {}
        for sender, claimed in senders.items():
            has_classmates = any(
                other.platform == sender.platform and other.name != sender.name
                for other in witnesses
            )
            if any(claim.proved for _, claim in claimed) or self._has_row(sender):
                believed[sender] = claimed
            elif self.lookup and not has_classmates:
                continue  # the roster may yet find a student's ID in the name as it stands
            elif _is_safe_to_join(claimed, has_classmates):
                believed[sender] = claimed
            elif len(claimed) > 1:
                self.doubts.append(kept_apart(item.name for item, _ in claimed))
        return believed

    def _holds_several(self, folder: Item, is_alone: bool) -> bool:
        """Whether an item is a folder or zip that may be a class's, or the latecomers'."""
        if folder.inside is None or is_work_folder(folder.inside):
            return False
        parts = [i for _, i in walk(folder.inside) if i.is_notebook or i.inside is not None]
        named = [claim for item in [folder, *parts] for _, claim in claims(item.inside or [])]
        if any(claim.proved for claim in named):
            return True
        if self._is_enrolled(folder):
            return any(self._is_enrolled(part) for part in parts) and _are_rivals(_lessons(folder))
        if any(map(self._is_enrolled, parts)) or any(self._has_row(c.sender) for c in named):
            return True
        found = _lessons(folder)
        if is_alone and len(found) > len({lesson for _, lesson in found}):
            self.remarks.append(f"{folder.name} is taken to hold the class, and not one student.")
            return True
        if _are_rivals(found):
            self.doubts.append(kept_apart(path for path, _ in found))
        return _are_rivals(found)

    def _has_row(self, sender: Sender) -> bool:
        return bool(self.lookup and self.lookup(sender))

    def _is_enrolled(self, item: Item) -> bool:
        return self._has_row(Sender("", item.name, student_in(item)))


def kept_apart(names: Iterable[str]) -> str:
    """The remark on names that can't decide."""
    return f"These may be from one student or several, so they are kept apart: {some(names)}."


def _is_safe_to_join(claimed: Claimed, has_classmates: bool) -> bool:
    """Whether to believe names that a platform may have given, or a person may have typed.

    Canvas would call a file from user 2027 ml_2027_100234_dan.ipynb, and so might Dan. Believing
    that must not join him to ml_2027_100567_eve.ipynb.
    """
    uploads = [_renamed(item, claim.file) for item, claim in claimed]
    uploads = [item for item in uploads if item.is_notebook or item.inside is not None]
    if len(uploads) < 2:
        return bool(uploads) or has_classmates
    found = [pair for upload in uploads for pair in _lessons(upload)]
    first_names = [(AGAIN.sub("", path), lesson) for path, lesson in found]
    return has_classmates and len(set(found)) == len(found) and not _are_rivals(first_names)


def student_in(item: Item) -> str:
    """What is left of a file's name without its suffix and its lesson. A folder's name is whole."""
    return item.name if item.path is None else _without_lesson(_stem(item))


def original(name: str) -> str:
    """A name without the marks of a copy."""
    return COPY.sub("", name).strip(" _-.")


def some(names: Iterable[str], most: int = 6) -> str:
    """A list that is cut short if it is long."""
    names = list(names)
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" * (len(names) > most))


def _renamed(item: Item, name: str) -> Item:
    """An item under the name that its sender gave it."""
    return replace(item, name=name if name.strip(". ") else item.name)


def _work_claimed(claimed: Claimed, shared: Files) -> Work:
    """A sender's work. A notebook gets all their files, those of its own attempt above others."""
    work = Work()
    for item, claim in claimed:
        files = dict(shared)
        for other, its in sorted(claimed, key=lambda pair: pair[1].attempt == claim.attempt):
            if other.path is not None:
                name = _renamed(other, its.file).name
                files |= dict.fromkeys([AGAIN.sub("", name), name], other.path)
        work += work_in(item, files)
    return work


def _lessons(item: Item, above: str = "") -> list[tuple[str, str]]:
    """Each notebook's path with each lesson that it is for. A work folder counts as one path."""
    if item.is_notebook and not isinstance(item.content, str):
        return [(above + item.name, lesson) for lesson in item.content.lessons]
    path = f"{above}{item.name}/"
    found = [pair for part in students_own(item.inside or []) for pair in _lessons(part, path)]
    if is_work_folder(item.inside or []):
        return sorted({(f"{path}exercises", lesson) for _, lesson in found})
    return found


def _are_rivals(found: list[tuple[str, str]]) -> bool:
    """Whether two notebooks for one lesson are not named as copies, or two are signed unalike."""
    paths = [(PurePosixPath(path), lesson) for path, lesson in found]
    signatures = {original(_signature(path.stem)).casefold() for path, _ in paths} - {""}
    names = {(path.parent, original(_without_lesson(path.stem)), x) for path, x in paths}
    return len(names) > len({lesson for _, lesson in found}) or len(signatures) > 1


def _signature(stem: str) -> str:
    """What stands beside a lesson's name, as "li" does in "li_02_ranking"."""
    return "" if _without_lesson(stem) == stem.strip(" _-.") else _without_lesson(stem)


def _without_lesson(stem: str) -> str:
    lessons = "|".join(map(re.escape, sorted(all_lessons(), key=len, reverse=True)))
    return re.sub(f"[ _.-]?(?:{lessons})", "", stem).strip(" _-.")


def _stem(item: Item) -> str:
    return PurePosixPath(item.name).stem


def _path(*names: str) -> str:
    return "/".join(filter(None, names))
