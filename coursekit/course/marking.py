"""Run one notebook and check its answers: the code behind both ``check`` and ``grade``."""

import asyncio
import json
from dataclasses import dataclass
from pathlib import Path
from secrets import token_hex
from tempfile import TemporaryDirectory
from time import monotonic

from ..practice.checker import Verdict
from .companions import MOST_FILES, MOST_MEGABYTES, beside, copy_into
from .kernel import Kernel, KernelLost, Limits
from .submission import Submission

INSIDE = "__import__('coursekit.course.inside').course.inside"
#: All of a notebook's cells together may take this many times the limit for one.
CELLS_IN_ALL = 10


@dataclass(frozen=True)
class Marks:
    """A verdict on each of a notebook's exercises, and notes on cells that did not run."""

    path: Path
    verdicts: list[Verdict]
    notes: list[str]

    @property
    def passed(self) -> int:
        """How many exercises passed."""
        return sum(map(bool, self.verdicts))

    def __str__(self) -> str:
        headline = f"{self.path.name}: {self.passed} of {len(self.verdicts)} passed"
        return "\n".join(
            [headline, *(f"! {note}" for note in self.notes), *map(str, self.verdicts)]
        )


class Session:
    """A kernel that, when some code loses it, is started again and brought back to where it was."""

    def __init__(self, kernel: Kernel) -> None:
        self.kernel = kernel
        self.history: list[str] = []

    async def run(self, code: str, remember: bool) -> str | None:
        """Run code, and return its error as text, or None. Raises KernelLost."""
        try:
            if self.kernel.process is None:
                await self._start()
                for earlier in self.history:
                    await self.kernel.run(earlier)
            error = await self.kernel.run(code)
        except KernelLost:
            self.kernel.stop()
            raise
        if remember:
            self.history.append(code)
        return error

    async def _start(self) -> None:
        """Trouble before any of the student's code has run is no fault of theirs, and no mark."""
        self.kernel.start()
        try:
            error = await self.kernel.run(f"{INSIDE}.prepare()", seconds=120)
        except KernelLost as lost:
            error = f"loading them {lost}"
        if error:
            raise ChildProcessError(f"The checks could not be loaded: {error}")


async def mark(submission: Submission, limits: Limits, seed: int | None) -> Marks:
    """Run a notebook's cells among copies of its files, then our checks on what they defined."""
    files = beside(submission.path) if submission.files is None else submission.files
    with TemporaryDirectory(prefix="ck", ignore_cleanup_errors=True) as scratch:
        left_out = await asyncio.to_thread(copy_into, Path(scratch), files)
        session = Session(Kernel(Path(scratch), limits))
        try:
            notes = await _run_cells(session, submission.cells, CELLS_IN_ALL * limits.seconds)
            verdicts = [await _check(session, name, seed) for name in submission.exercise_ids]
        finally:
            session.kernel.stop()
    if left_out and (notes or any(verdict.status == "failed" for verdict in verdicts)):
        notes.append(
            f"It ran without {left_out[0]}{' and other files' * (len(left_out) > 1)}: at most "
            f"{MOST_FILES} readable files and {MOST_MEGABYTES} MB are copied from beside it."
        )
    return Marks(submission.path, verdicts, notes)


async def _run_cells(session: Session, cells: dict[int, str], seconds: float) -> list[str]:
    notes, deadline = [], None
    for number, code in cells.items():
        cell = f"Cell {number} ({code.strip().partition(chr(10))[0][:40]})"
        if deadline and monotonic() > deadline:
            return [*notes, f"{cell} and those after it were not run: {seconds:g} seconds were up."]
        try:
            error = await session.run(code, remember=True)
        except KernelLost as lost:
            notes.append(f"{cell} {lost} It was left out.")
        else:
            notes += [f"{cell} {_explained(error)}"] if error else []
        deadline = deadline or monotonic() + seconds
    return notes


def _explained(error: str) -> str:
    if error.startswith("StdinNotImplementedError"):
        return "calls input(), and nobody is there to answer."
    return "calls exit()." if error.startswith("SystemExit") else f"raised {error}"


async def _check(session: Session, exercise_id: str, seed: int | None) -> Verdict:
    path = session.kernel.folder / f".{token_hex(8)}"
    try:
        error = await session.run(
            f"{INSIDE}.report({exercise_id!r}, {seed}, {str(path)!r})", remember=False
        )
    except KernelLost as lost:
        return Verdict(exercise_id, "failed", f"Your function {lost}")
    if error or not path.exists():
        return Verdict(exercise_id, "failed", f"The check could not finish: {error}")
    return Verdict(**json.loads(path.read_bytes()))
