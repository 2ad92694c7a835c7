"""Find the rows of a roster that a sender may be."""

import re
from collections import defaultdict
from collections.abc import Iterator
from unicodedata import combining, normalize

from .names import original
from .platforms import CANVAS, Sender
from .roster import Roster
from .sheet import Row


def words(text: str) -> list[str]:
    """A text's words, without case, accents or leading zeros, which files and exports lose."""
    plain = "".join(c for c in normalize("NFKD", text.casefold()) if not combining(c))
    return [word.lstrip("0") or "0" for word in re.findall(r"[^\W_]+", plain)]


def key(parts: list[str]) -> str:
    """Words run together, as Canvas writes a name. Two numbers stay two."""
    return re.sub(r"(?<!\d) | (?!\d)", "", " ".join(parts))


class Lookup:
    """An index of a roster. Students are numbered from 0, in its order."""

    def __init__(self, roster: Roster) -> None:
        self.roster = roster
        self.columns = [c for c in range(roster.identity) if _tells_apart(roster.students, c)]
        self.known: dict[str, set[int]] = defaultdict(set)
        #: The keys that are too particular to turn up in a file's name by chance.
        self.particular: set[str] = set()
        self.own_ids: dict[str, set[int]] = defaultdict(set)
        self.usernames: dict[str, set[int]] = defaultdict(set)
        username = _username_column(roster)
        for number, row in enumerate(roster.students):
            for parts in self._names(row):
                self.known[key(parts)].add(number)
                if len(parts) > 1 or (len(parts[0]) > 3 and not parts[0].isalpha()):
                    self.particular.add(key(parts))
            self.own_ids[self._own_id(row)].add(number)
            if username is not None:
                self.usernames[row[username].casefold()].add(number)

    def exactly(self, sender: Sender) -> set[int]:
        """The students who have a sender's ID or, where the roster has no such IDs, their name."""
        if sender.platform == self.roster.platform == "Canvas":
            return self.own_ids.get(_canvas_id(sender.name, "".join(sender.ids)), set())
        if sender.platform == self.roster.platform == "Moodle":
            return {n for n in self.own_ids.get(sender.ids[0], ()) if self._is_called(n, sender)}
        if sender.platform == "Blackboard" and self.usernames:
            return {n for user in sender.ids for n in self.usernames.get(user.casefold(), ())}
        # Canvas's and Moodle's own numbers mean nothing in another list, but Gradescope's do.
        ids = sender.ids if sender.platform in ("Gradescope", "Blackboard") else ()
        by_id = {n for text in ids for n in self.known.get(key(words(text)), ())}
        return by_id or self.known.get(key(words(original(sender.name))), set())

    def partly(self, sender: Sender) -> set[int]:
        """The students whose ID or full name is among the words of a name that a person typed."""
        # A Canvas name that fits no row is a stranger's, whatever the number of its file may be.
        if sender.platform or (self.roster.platform == "Canvas" and CANVAS.fullmatch(sender.name)):
            return set()
        parts, found = words(original(sender.name)), set()
        for start in range(len(parts)):
            for end in range(start + 1, len(parts) + 1):
                run, rest = key(parts[start:end]), parts[:start] + parts[end:]
                # "smith" is no proof in "anna_smith", but is in "smith_hw2".
                stands_alone = run.isalpha() and not any(map(str.isalpha, rest))
                if run in self.particular or stands_alone:
                    found |= self.known.get(run, set())
        return found

    def __call__(self, sender: Sender) -> set[int]:
        return self.exactly(sender) or self.partly(sender)

    def _names(self, row: Row) -> Iterator[list[str]]:
        """A student's IDs and addresses, and their name with the family name first or last."""
        for column in range(self.roster.identity):
            cell, neighbour = words(_whole(row[column])), words(row[column + 1])
            if column in self.columns and cell:
                yield from _turns(cell) if "@" not in row[column] else [cell]
                if user := words(row[column].rpartition("@")[0]):
                    yield user
            is_name = "".join(cell + neighbour).isalpha() and column + 1 < self.roster.identity
            if cell and neighbour and is_name:
                yield from (cell + neighbour, neighbour + cell)

    def _is_called(self, number: int, sender: Sender) -> bool:
        """A Moodle group's number may equal a student's, so the name has to agree too.

        In anonymous marking that is the word before the number, "Participant".
        """
        row = self.roster.students[number]
        names = [row[0].rstrip("0123456789"), row[1]]
        return any(key(words(name)) in key(words(sender.name)) for name in names if name)

    def _own_id(self, row: Row) -> str:
        """What the roster's own platform calls a student in the names of files."""
        if self.roster.platform == "Canvas":
            *name, number = (row[column] for column in range(self.roster.names))
            return _canvas_id("".join(name), _whole(number))
        return re.sub(r"\D", "", row[0])


def _username_column(roster: Roster) -> int | None:
    """Blackboard's usernames: under that heading, or third in its export in any language."""
    headings = roster.header.cells if roster.header else []
    for column, heading in enumerate(headings):
        if key(words(heading)) == "username":
            return column
    return 2 if roster.platform == "Blackboard" else None


def _tells_apart(students: list[Row], column: int) -> bool:
    """A column of sections or of marks names nobody, even where one of its cells is unique."""
    cells = [_whole(row[column]) for row in students if row[column]]
    are_marks = all(re.fullmatch(r"\d{1,3}|\d+[.,]\d+", cell) for cell in cells)
    return 2 * len(set(cells)) > len(cells) and not (are_marks and column > 0)


def _whole(cell: str) -> str:
    """An ID without the ".0" that a program adds when it takes it for a quantity."""
    return re.sub(r"^(\d+)\.0$", r"\1", cell)


def _turns(parts: list[str]) -> list[list[str]]:
    is_name = "".join(parts).isalpha()
    return [parts[n:] + parts[:n] for n in range(len(parts) if is_name else 1)]


def _canvas_id(name: str, number: str) -> str:
    """Canvas drops a name's punctuation, and in a quiz all that is not ASCII."""
    return re.sub(r"[^a-z0-9]", "", normalize("NFC", name).lower()) + number
