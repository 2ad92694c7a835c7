"""Turn what was handed in into the rows of the grades file, by the roster if there is one."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace

from .identify import HandIn, Identifier
from .lookup import Lookup
from .names import kept_apart, original, some
from .platforms import Sender
from .roster import Roster
from .sheet import Row
from .unpack import Item
from .work import Work


@dataclass
class Student:
    """A row of the grades file. `work` is None for an absent student, and `row` is the roster's."""

    name: str
    work: Work | None
    row: Row | None = None


@dataclass
class Matching:
    """The students, and what the instructor should know before they trust the marks."""

    students: list[Student]
    remarks: list[str] = field(default_factory=list)
    unmatched: list[str] = field(default_factory=list)


def sort_out(items: list[Item], roster: Roster | None) -> Matching:
    """Each student's work, among all the files of a class."""
    lookup = Lookup(roster) if roster else None
    identifier = Identifier(lookup)
    hand_ins = list(identifier.hand_ins(items))
    matching = _by_roster(hand_ins, lookup) if lookup else _by_name(hand_ins)
    if not lookup and (matching.remarks or identifier.doubts):
        matching.remarks.append("With --roster, the class list decides who is who.")
    matching.remarks[:0] = identifier.remarks + identifier.doubts
    return matching


def _by_name(hand_ins: list[HandIn]) -> Matching:
    """Join only what has the very same name."""
    students = _joined(hand_ins)
    alike = defaultdict(list)
    for student in students:
        alike[original(student.name).casefold()].append(student.name)
    remarks = [kept_apart(names) for names in alike.values() if len(names) > 1]
    return Matching(_named_apart(students), remarks)


def _by_roster(hand_ins: list[HandIn], lookup: Lookup) -> Matching:
    """Give each submission to exactly one row of the roster, or to none."""
    students = [Student(lookup.roster.label(row), None, row) for row in lookup.roster.students]
    fits = [(hand_in, _candidates(hand_in, lookup)) for hand_in in hand_ins]
    accounts = defaultdict(set)
    for hand_in, numbers in fits:
        if hand_in.sender.platform:
            accounts[_place(hand_in), *sorted(numbers)].add(hand_in.sender.label)
    left, reasons, remarks = [], {}, []
    for hand_in, numbers in fits:
        sender, names = hand_in.sender, some(students[n].name for n in sorted(numbers))
        if len(numbers) != 1:
            reasons[sender.label] = f"could be {names}" if numbers else "fits no row"
        elif len(accounts[_place(hand_in), *numbers]) > 1:
            reasons[sender.label] = f"is one of several {sender.platform} users who fit {names}"
        else:
            student = students[min(numbers)]
            student.work = (student.work or Work()) + hand_in.work
            if lookup.partly(sender) and not lookup.exactly(sender):
                remarks.append(f"{sender.label} goes to {names}, by a part of its name.")
            continue
        left.append(hand_in)
    if absent := [student.name for student in students if student.work is None]:
        remarks.append(f"Absent, with no submission that fits them: {some(absent, 20)}.")
    strangers = [replace(s, name=f"unmatched: {s.name}") for s in _joined(left)]
    unmatched = [f"{label} {reason}." for label, reason in reasons.items()]
    return Matching(_named_apart(students + strangers), remarks, unmatched)


def _candidates(hand_in: HandIn, lookup: Lookup) -> set[int]:
    """Those whom its own name fits and, unless a platform gave that, its folders' names."""
    folders = [] if hand_in.sender.platform else hand_in.folders
    return lookup(hand_in.sender).union(*(lookup(Sender("", name, name)) for name in folders))


def _place(hand_in: HandIn) -> tuple[str, ...]:
    return hand_in.sender.platform, *hand_in.folders


def _joined(hand_ins: list[HandIn]) -> list[Student]:
    works: dict[tuple[str, ...], Work] = defaultdict(Work)
    for hand_in in hand_ins:
        works[hand_in.sender.label, hand_in.sender.platform] += hand_in.work
    return [Student(label, work) for (label, _), work in works.items()]


def _named_apart(students: list[Student]) -> list[Student]:
    """Number any namesakes, since the grades file has one row for each name."""
    taken, seen = {student.name for student in students}, Counter[str]()
    for student in students:
        name = student.name
        seen[name] += 1
        while seen[name] > 1 and student.name in taken:
            student.name, seen[name] = f"{name} #{seen[name]}", seen[name] + 1
        taken.add(student.name)
    return students
