"""The student's copy of the course, and how it is kept up to date without losing work.

The folder's ``.coursekit.json`` records a fingerprint of each file as it was handed out. A file
that still has that fingerprint is untouched, and only such a file is ever replaced.
"""

import json
import os
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path

from .handout import for_students, is_withheld

FORMAT = 1
RECORD = ".coursekit.json"
PARTS = ("lessons", "exercises", "solutions", "docs")
HOME = "home.md"


@dataclass
class Changes:
    """What an update did, by file.

    `kept` are the student's files that have a newer version. `left` are files that don't belong
    in a handout, but hold somebody's work.
    """

    added: list[str] = field(default_factory=list)
    refreshed: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    left: list[str] = field(default_factory=list)


def material() -> Path:
    """Where the course is: in the package if that came from a wheel, or else in its checkout."""
    packaged = Path(__file__).parent / "material"
    return packaged if packaged.is_dir() else Path(__file__).parents[2]


def is_source(folder: Path) -> bool:
    """Whether a folder is in the course's own sources, which a student must not work in."""
    folder = folder.resolve()
    return any(
        (f / "coursekit" / "course" / "workfolder.py").is_file() for f in (folder, *folder.parents)
    )


def fingerprint(path: Path, content: bytes | None = None) -> str:
    """A hash of what a person wrote in a file. Running a notebook doesn't change it."""
    content = path.read_bytes() if content is None else content
    if path.suffix == ".ipynb":
        try:
            cells = [
                [
                    cell["cell_type"],
                    "".join(cell["source"]),
                    cell["metadata"].get("tags") or None,
                    cell["metadata"].get("slideshow", {}).get("slide_type") or None,
                ]
                for cell in json.loads(content)["cells"]
                if "".join(cell["source"])  # Shift+Enter on the last cell adds an empty one
            ]
            content = json.dumps(cells).encode()
        except (ValueError, KeyError, TypeError, AttributeError):
            pass  # a damaged notebook may still hold work, and its bytes match nothing of ours
    return sha256(content).hexdigest()


def is_handout(folder: Path) -> bool:
    """Whether a folder was given the course without its solutions."""
    if handed_out := _read_record(folder):
        return not any(name.startswith("solutions/") for name in handed_out)
    # A zip or an upload may lose the record, which is hidden.
    return any(folder.glob("exercises/00_*.ipynb")) and not (folder / "solutions").exists()


def update(folder: Path, source: Path, solutions: bool = True) -> Changes:
    """Copy what is new into a work folder, and refresh what is untouched."""
    if is_source(folder):
        raise ValueError(f"{folder} is in the course's sources. Choose a work folder outside them.")
    record, changes = _read_record(folder), Changes()
    # A lesson that was run among the sources leaves checkpoints there, and may leave a report.
    ours = [name for name in _files(source) if "/." not in name and not name.endswith(".html")]
    originals = {name: (source / name).read_bytes() for name in ours}
    handed_out = dict(record)
    if not solutions:
        _withdraw(folder, originals, record, changes)
        handed_out = {name: mark for name, mark in record.items() if not is_withheld(name)}
        originals = for_students(originals)
    # Solutions go first, so that a copy that was interrupted is not taken for a handout.
    for name in sorted(originals, key=lambda name: not name.startswith("solutions/")):
        copy, content = folder / name, originals[name]
        newest = fingerprint(copy, content)
        current = fingerprint(copy) if copy.exists() else None
        if current not in (None, newest, record.get(name)):
            if record.get(name) != newest:
                changes.kept.append(name)
            continue
        if current != newest:
            write_whole(copy, content)
            (changes.refreshed if current else changes.added).append(name)
        handed_out[name] = newest
    if handed_out != record:  # a folder that is up to date may be read-only
        text = json.dumps({"format": FORMAT, "files": handed_out}, indent=1)
        write_whole(folder / RECORD, text.encode())
    return changes


def write_whole(path: Path, content: bytes) -> None:
    """Write a file so that an interruption leaves the old one or the new, never half."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}")
    partial.write_bytes(content)
    partial.replace(path)


def _files(folder: Path) -> list[str]:
    paths = [folder / HOME, *(path for part in PARTS for path in (folder / part).rglob("*"))]
    return sorted(path.relative_to(folder).as_posix() for path in paths if path.is_file())


def _withdraw(
    folder: Path, originals: dict[str, bytes], record: dict[str, str], changes: Changes
) -> None:
    """Delete the answers from a folder, with Jupyter's checkpoints of them, but nobody's work."""
    for name in filter(is_withheld, _files(folder)):
        path, ours = (
            folder / name,
            name.replace(".ipynb_checkpoints/", "").replace("-checkpoint", ""),
        )
        if fingerprint(path) in (record.get(ours), fingerprint(path, originals.get(ours, b""))):
            path.unlink()
            changes.removed.append(name)
        else:
            changes.left.append(name)
    for name in changes.removed:
        with suppress(OSError):  # raised by the first folder that isn't empty
            for parent in Path(name).parents[:-1]:
                (folder / parent).rmdir()


def _read_record(folder: Path) -> dict[str, str]:
    try:
        record = json.loads((folder / RECORD).read_bytes())
        version, files = int(record["format"]), dict(record["files"])
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return {}  # with no record, every file that differs from ours counts as the student's
    if version > FORMAT:
        raise ValueError(f"{folder} was made by a newer release of the course. Upgrade this one.")
    return files
