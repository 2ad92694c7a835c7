"""A folder or a zip as one tree of items, with the zips in it opened."""

import lzma
import re
import shutil
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from tempfile import mkdtemp
from unicodedata import normalize
from zipfile import BadZipFile, ZipFile, ZipInfo

from ..companions import MOST_FILES, MOST_MEGABYTES, entries, is_litter
from ..submission import Submission, Unreadable, read_submission

#: The zip of a whole class may hold this many times as much as one student's.
CLASS_SIZE = 20
MOST_DEPTH = 30  #: of folders and zips, one inside another
UTF8_NAME, ENCRYPTED = 0x800, 0x1  # flags of a zip's member


@dataclass
class Item:
    """A file has a `path`, a folder has items `inside`, and a zip has both.

    A `problem` completes "The file ...".
    """

    name: str
    path: Path | None = None
    inside: list["Item"] | None = None
    problem: str = ""

    @cached_property
    def is_notebook(self) -> bool:
        """Whether it is named as a notebook or, whatever its name, begins like one."""
        if self.path is None or self.inside is not None:
            return False
        if self.name.lower().endswith(".ipynb"):
            return True
        with suppress(OSError), self.path.open("rb") as file:
            return bool(re.match(rb'\W*"(cells|metadata|nbformat)"\s*:', file.read(100)))
        return False

    @cached_property
    def content(self) -> Submission | str:
        """A notebook's code, or else why it can't be read."""
        try:
            return self.problem or read_submission(self.path or Path())
        except Unreadable as reason:
            return str(reason)


@dataclass
class Room:
    """What a zip, with the zips inside it, may still unpack."""

    size: int = MOST_MEGABYTES * 2**20
    files: int = 5 * MOST_FILES

    def take(self, members: list[ZipInfo]) -> None:
        """Make room for these, or refuse. `zipfile` never reads past a member's stated size."""
        size = sum(member.file_size for member in members)
        if size > self.size or len(members) > self.files:
            raise Unreadable(
                f"is too large: it unpacks to {size / 2**20:,.0f} MB in {len(members):,} files. "
                "Unpack it yourself, and grade again."
            )
        self.size, self.files = self.size - size, self.files - len(members)


@dataclass
class Unpacker:
    """Opens zips into `scratch`, and passes over the paths that `skip` is true of."""

    scratch: Path
    skip: Callable[[Path], bool] = field(default=lambda _: False)

    def open(self, source: Path) -> list[Item]:
        """What a class's folder or zip holds."""
        if source.is_dir():
            return [self._item(path, 0) for path in entries(source) if not self.skip(path)]
        if not source.exists():
            raise ValueError(f"{source} does not exist.")
        if source.suffix.lower() != ".zip":
            raise ValueError(f"{source} is neither a folder nor a zip file.")
        try:
            members = self._extract(source, Room(CLASS_SIZE * Room.size, CLASS_SIZE * Room.files))
        except Unreadable as reason:
            raise ValueError(f"{source} {reason}") from None
        return self._tree(members, None, 0)

    def _item(self, path: Path, depth: int) -> Item:
        name = normalize("NFC", path.name)
        if not path.is_dir():
            return self._file(name, path, None, depth)
        if depth > MOST_DEPTH:
            return Item(name, None, [], "lies too deep in other folders.")
        try:
            paths = [p for p in entries(path) if not (p.is_symlink() or self.skip(p))]
        except OSError as error:
            return Item(name, None, [], f"can't be read: {error.strerror}.")
        return Item(name, None, [self._item(p, depth + 1) for p in paths])

    def _file(self, name: str, path: Path, room: Room | None, depth: int) -> Item:
        if not name.lower().endswith(".zip"):
            return Item(name, path)
        if depth > MOST_DEPTH:
            return Item(name, path, [], "lies too deep in other zips.")
        room = room or Room()
        try:
            return Item(name, path, self._tree(self._extract(path, room), room, depth + 1))
        except Unreadable as reason:
            return Item(name, path, [], str(reason))

    def _extract(self, path: Path, room: Room) -> list[tuple[list[str], Path | None]]:
        """Each member's name, in parts, and its file.

        The files are numbered. So no name can lead out of the scratch folder, and two that differ
        only in their case don't overwrite each other.
        """
        folder = Path(mkdtemp(dir=self.scratch))
        try:
            with ZipFile(path) as archive:
                members = [m for m in archive.infolist() if _parts(m)]
                if any(member.flag_bits & ENCRYPTED for member in members):
                    raise Unreadable("has a password.")
                room.take(members)
                for number, member in enumerate(members):
                    with archive.open(member) as data, (folder / str(number)).open("wb") as file:
                        shutil.copyfileobj(data, file)
        except (BadZipFile, EOFError, UnicodeError, zlib.error, lzma.LZMAError):
            raise Unreadable("is corrupt, or is not a zip file.") from None
        except (OSError, NotImplementedError) as error:
            raise Unreadable(f"can't be unpacked: {error}.") from None
        return [
            (_parts(m), None if m.filename.endswith(("/", "\\")) else folder / str(number))
            for number, m in enumerate(members)
        ]

    def _tree(
        self, members: list[tuple[list[str], Path | None]], room: Room | None, depth: int
    ) -> list[Item]:
        items, folders = [], dict[str, list]()
        for (name, *rest), path in members:
            if rest and depth <= MOST_DEPTH:
                folders.setdefault(name, []).append((rest, path))
            elif path is None:
                folders.setdefault(name, [])
            else:
                items.append(self._file(name, path, room, depth))
        items += [Item(name, None, self._tree(m, room, depth + 1)) for name, m in folders.items()]
        return sorted(items, key=lambda item: item.name)


def walk(items: list[Item], above: str = "") -> Iterator[tuple[str, Item]]:
    """Every item at any depth, with its path from here."""
    for item in items:
        yield above + item.name, item
        yield from walk(item.inside or [], f"{above}{item.name}/")


def _parts(member: ZipInfo) -> list[str]:
    """A member's name as a relative path, which is empty for litter."""
    name = member.filename
    if not member.flag_bits & UTF8_NAME:
        with suppress(UnicodeError):  # macOS writes UTF-8 without saying so
            name = name.encode("cp437").decode()
    parts = re.split(r"[/\\]", normalize("NFC", name).replace(":", "_"))
    parts = [part for part in parts if part.strip(". ")]
    return [] if any(map(is_litter, parts)) else parts
