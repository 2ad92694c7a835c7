"""Mark every student's notebooks, several at a time."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, replace
from time import monotonic

from tqdm import tqdm

from ...practice.checker import Verdict
from ..kernel import Limits
from ..marking import Marks, mark
from ..submission import Submission, exercises_of
from .gradebook import Gradebook
from .match import Student
from .outputs import Locked
from .record import Record


def say(text: str) -> None:
    """Print above the progress bar. A name or an error must not steer the terminal."""
    tqdm.write("".join(c if c.isprintable() or c == "\n" else "?" for c in text))


@dataclass
class Marker:
    """Marks students on `lessons`, and enters them in the `book`."""

    lessons: list[str]
    limits: Limits
    record: Record
    book: Gradebook
    saved: float = 0

    async def mark_all(self, students: list[Student], jobs: int) -> None:
        """Mark them all, `jobs` at a time."""
        waiting = iter(students)

        async def worker(bar: tqdm) -> None:
            for student in waiting:
                await self._mark_student(student)
                bar.update()

        # With disable=None there is a bar only on a terminal.
        with tqdm(total=len(students), desc="grading", unit=" students", disable=None) as bar:
            try:
                async with asyncio.TaskGroup() as workers:
                    for _ in range(jobs):
                        workers.create_task(worker(bar))
            except ExceptionGroup as errors:
                raise errors.exceptions[0] from None

    async def _mark_student(self, student: Student) -> None:
        if student.work is None:
            self.book.add(student.name, [], [], ["Nothing that was handed in has this name."])
            return
        marks = [
            await self._marks(replace(notebook, lessons=lessons))
            for notebook in student.work.notebooks
            if (lessons := tuple(x for x in notebook.lessons if x in self.lessons))
        ]
        verdicts, best = _best_of_each_lesson(marks, self.lessons)
        notes = student.work.notes + [
            f"{m.path} repeats a lesson, and the better notebook counts."
            for m in marks
            if not any(m is counted for counted in best)
        ]
        notes += [] if marks or notes else ["No notebook for these lessons was handed in."]
        self.book.add(student.name, verdicts, best, notes)
        if monotonic() - self.saved > 1:  # a resumed run enters hundreds of students a second
            self.saved = monotonic()
            # If the file is locked now, it may not be at the end, and the record has the marks.
            with suppress(Locked):
                self.book.save()
        for note in notes + [note for m in best for note in m.notes[:3]]:
            say(f"{student.name}: {note}".replace("\n", " "))

    async def _marks(self, notebook: Submission) -> Marks:
        fingerprint = await asyncio.to_thread(self.record.fingerprint, notebook)
        if (marks := self.record.find(fingerprint, notebook)) is None:
            marks = await mark(notebook, self.limits, seed=None)
            self.record.add(fingerprint, marks)
        return marks


def _best_of_each_lesson(
    marks: list[Marks], lessons: list[str]
) -> tuple[list[Verdict], list[Marks]]:
    """The verdicts that count, and the notebooks that they come from."""
    verdicts, counted = [], set()
    for lesson in lessons:
        ids = exercises_of((lesson,))
        tries = [[verdict for verdict in m.verdicts if verdict.id in ids] for m in marks]
        if places := [n for n, found in enumerate(tries) if found]:
            best = max(places, key=lambda n: sum(map(bool, tries[n])))
            verdicts += tries[best]
            counted.add(best)
    return verdicts, [marks[n] for n in sorted(counted)]
