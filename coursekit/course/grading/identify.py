"""Whose files are whose, as far as their names can tell. In doubt, they are kept apart."""

import filecmp
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from ..companions import Files
from .claimed import Claimed, is_safe_to_join, work_claimed
from .names import COPY, kept_apart, original, signature, some, stem_of, student_in
from .platforms import Sender, claims
from .rivals import are_rivals, lessons_in
from .unpack import Item, walk
from .work import Work, files_of, is_work_folder, students_own, work_in

#: The lists that Brightspace and Gradescope add to a download.
INDEXES = ("index.html", "submission_metadata.yml")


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
            yield HandIn(replace(sender, label=label), work_claimed(claimed, shared), folders)
        is_alone = len(named) == 1 and not senders and not any(folders)
        for item in named:
            name = student_in(item)
            if self._holds_several(item, is_alone):
                # A wrapper around everything, such as an export's, says nothing about anybody.
                yield from self.hand_ins(item.inside or [], (*folders, "" if is_alone else name))
            else:
                label = _path(*folders, name if original(name) else name and stem_of(item))
                yield HandIn(
                    Sender("", label or stem_of(item), name), work_in(item, shared), folders
                )

    def _without_exact_copies(self, items: list[Item]) -> list[Item]:
        """Drop "li_02_ranking (1).ipynb" if it is "li_02_ranking.ipynb", byte for byte."""
        paths = {item.name: item.path for item in items if item.is_notebook}
        kept = []
        for item in items:
            stem = COPY.sub("", stem_of(item))
            first = paths.get(f"{stem}.ipynb") if item.name != f"{stem}.ipynb" else None
            is_same = first and item.path and filecmp.cmp(first, item.path, shallow=False)
            if is_same and signature(stem):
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
            elif is_safe_to_join(claimed, has_classmates):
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
            return any(self._is_enrolled(part) for part in parts) and are_rivals(lessons_in(folder))
        if any(map(self._is_enrolled, parts)) or any(self._has_row(c.sender) for c in named):
            return True
        found = lessons_in(folder)
        if is_alone and len(found) > len({lesson for _, lesson in found}):
            self.remarks.append(f"{folder.name} is taken to hold the class, and not one student.")
            return True
        if are_rivals(found):
            self.doubts.append(kept_apart(path for path, _ in found))
        return are_rivals(found)

    def _has_row(self, sender: Sender) -> bool:
        return bool(self.lookup and self.lookup(sender))

    def _is_enrolled(self, item: Item) -> bool:
        return self._has_row(Sender("", item.name, student_in(item)))


def _path(*names: str) -> str:
    return "/".join(filter(None, names))
