"""The files that a run writes, all beside the grades file and named after it."""

import os
import re
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from ..workfolder import write_whole


class Locked(ValueError):
    """A file can't be replaced. On Windows, that is so while Excel has it open."""

    def __init__(self, path: Path) -> None:
        super().__init__(
            f"{path} can't be written. If it is open in Excel or another program, close it; "
            "otherwise check that you may write there. Then run the same command again. "
            "Nothing is lost, and the notebooks that are already marked won't be run again."
        )


@dataclass(frozen=True)
class Outputs:
    """Where the results go."""

    grades: Path

    def beside(self, ending: str) -> Path:
        """The path of "feedback", "summary.txt" or "upload.csv"."""
        return self.grades.with_name(f"{self.grades.stem}-{ending}")

    @property
    def record(self) -> Path:
        """The hidden file from which a run resumes."""
        return self.grades.with_name(f".{self.grades.stem}-marks.jsonl")

    def holds(self, path: Path) -> bool:
        """Whether a path is a result of this run or an earlier one."""
        ours = (
            rf"{re.escape(self.grades.stem)}(\.\d+)?(\.csv|-summary\.txt|-upload\.\w+)|.*-feedback"
        )
        is_named = re.fullmatch(ours, path.name, re.IGNORECASE) is not None
        return is_named and path.parent.resolve() == self.grades.parent.resolve()

    def set_aside(self) -> Path | None:
        """Keep an earlier run's results under a number: all of them, or if one is locked, none."""
        if not (paths := self._present()):
            return None
        numbered = (Outputs(self.grades.with_suffix(f".{n}{self.grades.suffix}")) for n in count(1))
        earlier = next(outputs for outputs in numbered if not outputs._present())
        moved: dict[Path, Path] = {}
        for path in paths:
            name = earlier.grades.stem + path.name.removeprefix(self.grades.stem)
            try:
                moved[path] = path.rename(path.with_name(name))
            except PermissionError:
                for old, new in moved.items():
                    new.rename(old)
                raise Locked(path) from None
        return moved[paths[0]]

    def _present(self) -> list[Path]:
        uploads = [
            path
            for path in self.grades.parent.glob("*-upload.*")
            if path.stem == self.beside("upload").name
        ]
        paths = [self.grades, *uploads, self.beside("summary.txt"), self.beside("feedback")]
        return [path for path in paths if path.exists()]


def save(path: Path, content: bytes) -> None:
    """Write a whole file, or raise Locked."""
    try:
        write_whole(path, content)
    except PermissionError:
        if os.path.exists(partial := path.with_name(f".{path.name}.{os.getpid()}")):
            partial.unlink()
        raise Locked(path) from None
