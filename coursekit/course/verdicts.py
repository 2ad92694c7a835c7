"""Each saved notebook's verdicts, remembered until its code or the checks change."""

import json
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

from .places import data_folder
from .workfolder import write_whole

Statuses = dict[str, str]  #: "passed", "failed" or "not attempted", by the exercise's id


def checks_version() -> str:
    """A hash of the whole library, since the checks and the answers may call any of it."""
    sources = sorted(Path(__file__).parents[1].rglob("*.py"))
    return sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()


def key(path: Path, code: list[str], version: str) -> str:
    """A hash of all that decides a notebook's verdicts, with the files that it may import."""
    beside = [
        (str(file), file.stat().st_size, file.stat().st_mtime_ns)
        for file in sorted(path.parent.rglob("*"))
        if file.suffix not in (".ipynb", ".pyc")
        and not any(part.startswith(".") for part in file.relative_to(path.parent).parts)
        and file.is_file()
    ]
    return sha256(json.dumps([version, [*filter(None, code)], beside]).encode()).hexdigest()


def recall(path: Path) -> dict[str, Any]:
    """The "key" and "statuses" of a notebook's last check."""
    try:
        return json.loads(_entry(path).read_bytes())
    except (OSError, ValueError):
        return {"key": None, "statuses": {}}


def store(path: Path, key: str, statuses: Statuses) -> None:
    """Remember a check, if there is anywhere to write."""
    with suppress(OSError):
        write_whole(_entry(path), json.dumps({"key": key, "statuses": statuses}).encode())


def _entry(path: Path) -> Path:
    return data_folder() / f"{sha256(bytes(path.resolve())).hexdigest()}.json"
