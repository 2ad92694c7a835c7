"""``coursekit grade``: mark a class."""

import asyncio
import signal
from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

from ..practice.exercise import all_exercises
from .gradebook import Gradebook, feedback_folder
from .kernel import Limits
from .marking import Marks, mark
from .roster import roster
from .submission import Submission, exercises_of, read_all


def grade(folder: Path, out: Path, limits: Limits, jobs: int, only: list[str]) -> None:
    """Grade every student in a folder, on the lessons in `only` or else on all handed in."""
    if not folder.is_dir():
        raise ValueError(f"{folder} is not a folder. If it is a zip file, unpack it first.")
    if out.suffix.lower() != ".csv" or out.is_dir():
        raise ValueError(f"--out names the file to write, which must end in .csv, not {out}.")
    known = {exercise.lesson for exercise in all_exercises().values()}
    feedback = {p.resolve() for p in out.parent.glob("*-feedback")} | {
        feedback_folder(out).resolve()
    }
    work = {name: read_all(paths) for name, paths in roster(folder, known, feedback).items()}
    if not work:
        raise ValueError(f"{folder} holds no notebooks and no students' folders.")
    handed_in = {
        lesson for notebooks, _ in work.values() for s in notebooks for lesson in s.lessons
    }
    lessons = {_lesson_named(word, known) for word in only} or handed_in
    book = Gradebook(out, exercises_of(tuple(lessons)))
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    try:
        asyncio.run(_grade_all(work, lessons, book, limits, jobs))
    finally:
        print(f"Graded {len(book.rows)} of {len(work)} students: {out}, {feedback_folder(out)}")


async def _grade_all(
    work: dict[str, tuple[list[Submission], list[str]]],
    lessons: set[str],
    book: Gradebook,
    limits: Limits,
    jobs: int,
) -> None:
    waiting = iter(work.items())

    async def worker(bar: tqdm) -> None:
        for student, (notebooks, notes) in waiting:
            wanted = [
                replace(s, lessons=tuple(x for x in s.lessons if x in lessons)) for s in notebooks
            ]
            marks = [await mark(s, limits, seed=None) for s in wanted if s.lessons]
            best = _best_of_each_lesson(marks)
            notes += [
                f"{m.path.name} repeats a lesson, and the better notebook counts."
                for m in marks
                if m not in best
            ]
            notes += [] if marks or notes else ["No notebook for these lessons was handed in."]
            book.add(student, best, notes)
            for note in notes + [note for m in best for note in m.notes[:3]]:
                bar.write("".join(c if c.isprintable() else "?" for c in f"{student}: {note}"))
            bar.update()

    with tqdm(total=len(work), desc="grading", unit=" students") as bar:
        async with asyncio.TaskGroup() as workers:
            for _ in range(jobs):
                workers.create_task(worker(bar))


def _best_of_each_lesson(marks: list[Marks]) -> list[Marks]:
    best = {tuple(v.id for v in m.verdicts): m for m in sorted(marks, key=lambda m: m.passed)}
    return [m for m in marks if m in best.values()]


def _lesson_named(word: str, known: set[str]) -> str:
    for lesson in known:
        if word == lesson or word.zfill(2) == lesson[:2]:
            return lesson
    raise ValueError(f"There is no lesson {word!r}. The lessons are {', '.join(sorted(known))}.")
