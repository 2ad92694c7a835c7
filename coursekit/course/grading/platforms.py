"""What a learning platform's name for a file proves about who sent it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import takewhile

import yaml

from .unpack import Item

MOODLE = re.compile(r"(?P<name>.+)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
BRIGHTSPACE = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<name>.+?) - (?P<when>.*?\b20\d\d\b.*?\d.*?)(?: - (?P<file>.*))?"
)
BLACKBOARD = re.compile(
    r"(?P<task>[^_]+)_(?P<user>.+?)_(?P<word>[^_]+)_(?P<when>\d{4}(?:-\d\d){5})[_.](?P<file>.*)"
)
CANVAS_ANONYMOUS = re.compile(r"(?:LATE_)?(?P<id>anon_[A-Za-z0-9]{5})_\d+_(?P<file>.+)")
CANVAS_QUIZ = re.compile(r"(?P<name>[-\w]*?)(?P<id>\d+)_question_\d+_\d+_(?P<file>.+)")
CANVAS = re.compile(r"(?P<name>[^A-Z]+?)(?:_LATE|_late)?_(?P<id>\d+)_\d{3,}_(?P<file>.+)")
GRADESCOPE = re.compile(r"submission_\d+")


@dataclass(frozen=True)
class Sender:
    """Whom some files are from. Files with the same `platform` and `label` are one student's.

    With no platform, the `name` is only what somebody called a file or folder. `ids` are what a
    roster may know the student by.
    """

    platform: str
    label: str
    name: str = ""
    ids: tuple[str, ...] = ()


@dataclass(frozen=True)
class Claim:
    """What an item's name says: its sender, what they called the file, and which attempt it is.

    It is `proved` unless a person might have typed such a name.
    """

    sender: Sender
    file: str
    attempt: str = ""
    proved: bool = True


def claims(items: list[Item]) -> Iterator[tuple[Item, Claim]]:
    """The claims of the items in one folder. A team's submission has one for each member."""
    teams, blackboard = _gradescope_teams(items), _Blackboard(items)
    for item in items:
        if GRADESCOPE.fullmatch(item.name) and item.inside is not None:
            for sender in teams.get(item.name) or [Sender("", item.name)]:
                yield item, Claim(sender, item.name)
        elif claim := _moodle_or_brightspace(item) or blackboard.claim(item) or _canvas(item):
            yield item, claim


def _moodle_or_brightspace(item: Item) -> Claim | None:
    if m := MOODLE.fullmatch(item.name):
        sender = Sender("Moodle", f"{m['name']}_{m['id']}", m["name"], (m["id"],))
        return Claim(sender, m["file"] or item.name)
    if m := BRIGHTSPACE.fullmatch(item.name):
        sender = Sender("Brightspace", f"{m['id']} - {m['name']}", m["name"])
        return Claim(sender, m["file"] or item.name, m["when"])
    return None


def _canvas(item: Item) -> Claim | None:
    if item.path is None:  # Canvas makes no folders
        return None
    if m := CANVAS_ANONYMOUS.fullmatch(item.name):
        return Claim(Sender("Canvas", m["id"]), m["file"])
    if m := CANVAS_QUIZ.fullmatch(item.name) or CANVAS.fullmatch(item.name):
        sender = Sender("Canvas", f"{m['name']}_{m['id']}", m["name"], (m["id"],))
        return Claim(sender, m["file"], proved=m.re is CANVAS_QUIZ or "_LATE_" in item.name)
    return None


class _Blackboard:
    """Both a task and a user may have underscores in their names, so a name alone won't part them.

    The receipt that comes with each attempt does. Without one, the task is taken to end at the
    first underscore, which may leave some of it in a label but never drops a part of the user.
    """

    def __init__(self, items: list[Item]) -> None:
        named = [(item, m) for item in items if (m := BLACKBOARD.fullmatch(item.name))]
        self.receipts = {
            (m["task"], m["user"]): receipt for item, m in named if (receipt := _receipt(item, m))
        }
        self.users: dict[tuple[str, str], set[str]] = {}
        for _, m in named:
            self.users.setdefault((m["task"], m["word"]), set()).add(m["user"])
        self.shared = {task: _parts_in_common(users) for task, users in self.users.items()}

    def claim(self, item: Item) -> Claim | None:
        if not (m := BLACKBOARD.fullmatch(item.name)):
            return None
        if receipt := self.receipts.get((m["task"], m["user"])):
            return Claim(receipt, m["file"], m["when"])
        user, users = m["user"].split("_"), self.users[m["task"], m["word"]]
        # What all the users' names begin with may be the rest of the task's.
        ids = tuple("_".join(user[cut:]) for cut in range(self.shared[m["task"], m["word"]] + 1))
        # The word is "attempt" in the site's language. In a name that a person typed, it may be
        # the one part that tells two students apart.
        if m["word"] in ("attempt", "poging"):
            return Claim(Sender("Blackboard", m["user"], ids=ids), m["file"], m["when"])
        sender = Sender("Blackboard", f"{m['user']}_{m['word']}", ids=ids)
        return Claim(sender, m["file"], m["when"], proved=len(users) > 1)


def _parts_in_common(users: set[str]) -> int:
    places = zip(*(name.split("_")[:-1] for name in users)) if len(users) > 1 else []
    return len(list(takewhile(lambda parts: len(set(parts)) == 1, places)))


def _receipt(item: Item, name: re.Match[str]) -> Sender | None:
    """The sender on the first line of a receipt, such as "Name: Anna Smith (anna_smith)"."""
    if item.path is None or not item.name.endswith(f"{name['when']}.txt"):
        return None
    with suppress(OSError), item.path.open(encoding="utf-8", errors="replace") as file:
        m = re.fullmatch(r"[^:]+: (.*) \((.+)\)", file.readline(500).strip())
        if m and f"_{name['user']}".endswith(f"_{m[2]}"):
            return Sender("Blackboard", m[2], m[1], (m[2],))
    return None


def _gradescope_teams(items: list[Item]) -> dict[str, list[Sender]]:
    """The students behind each submission's folder, from the list that comes with an export."""
    path = next((item.path for item in items if item.name == "submission_metadata.yml"), None)
    if path is None:
        return {}
    try:
        # The base loader makes only text, so an ID keeps its leading zeros.
        listed = yaml.load(path.read_bytes(), getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        return {
            folder: [_submitter(person, folder) for person in details[":submitters"]]
            for folder, details in listed.items()
        }
    except (yaml.YAMLError, AttributeError, KeyError, TypeError):
        raise ValueError(
            "Gradescope's submission_metadata.yml is damaged. Export the submissions again, or "
            "delete that file to grade them by their numbers."
        ) from None


def _submitter(person: dict[str, str], folder: str) -> Sender:
    ids = tuple(filter(None, [person.get(":sid"), person.get(":email")]))
    return Sender("Gradescope", f"{person[':name']}_{(*ids, folder)[0]}", person[":name"], ids)
