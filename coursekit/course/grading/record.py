"""The marks so far, kept beside the grades file so that a run can be resumed."""

import json
import sys
from contextlib import suppress
from dataclasses import asdict
from hashlib import file_digest, sha256
from pathlib import Path

from ...practice.checker import Verdict
from ..companions import within_limits
from ..kernel import Limits
from ..marking import Marks
from ..submission import Submission


class Record:
    """Marks under a fingerprint of all that they depend on, so none outlives a change."""

    def __init__(self, path: Path, limits: Limits, fresh: bool) -> None:
        self.path, self.setting = path, [_installation(), asdict(limits)]
        self.kept: dict[str, tuple[list[Verdict], list[str]]] = {}
        self.reused = 0
        if fresh:
            path.unlink(missing_ok=True)
        for line in path.read_bytes().splitlines() if path.exists() else []:
            with suppress(ValueError, TypeError):  # a line that an interruption cut short
                key, verdicts, notes = json.loads(line)
                self.kept[key] = [Verdict(**verdict) for verdict in verdicts], notes

    def fingerprint(self, notebook: Submission) -> str:
        """A hash of a notebook's name and code, its files, the limits and the checks."""
        files = {name: _digest(path) for name, path in within_limits(notebook.files or {}).items()}
        parts = [self.setting, str(notebook.path), notebook.cells, notebook.lessons, files]
        return sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()

    def find(self, fingerprint: str, notebook: Submission) -> Marks | None:
        """The marks that an earlier run gave, if any."""
        if fingerprint not in self.kept:
            return None
        self.reused += 1
        return Marks(notebook.path, *self.kept[fingerprint])

    def add(self, fingerprint: str, marks: Marks) -> None:
        """Keep marks for a later run."""
        entry = [fingerprint, [asdict(verdict) for verdict in marks.verdicts], marks.notes]
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.open("a", encoding="ascii") as file:
            file.write("\n" + json.dumps(entry))


def _installation() -> list[str]:
    """Our own code, and the versions of the packages that a student may import."""
    sources = sorted(Path(__file__).parents[2].rglob("*.py"))
    packages = sorted({p.name for folder in sys.path for p in Path(folder).glob("*.dist-info")})
    return [sys.version, *map(_digest, sources), *packages]


def _digest(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return file_digest(file, "sha256").hexdigest()
    except OSError:
        return "unreadable"
