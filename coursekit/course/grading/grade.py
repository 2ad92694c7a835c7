"""Run the stages, and tell the instructor what came of each."""

import asyncio
import signal
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from ..kernel import Limits
from ..submission import exercises_of
from .gradebook import Gradebook
from .mark import Marker, say
from .match import Matching, Student, sort_out
from .names import some
from .outputs import Outputs, save
from .record import Record
from .roster import Roster, read_roster
from .scope import all_lessons, lesson_named, lessons_set
from .summarise import summary
from .unpack import Unpacker
from .upload import Column, choose_column, describe, with_marks


@dataclass(frozen=True)
class Request:
    """The command's options."""

    source: Path
    out: Path
    roster: Path | None
    column: str | None
    lessons: list[str]
    limits: Limits
    jobs: int
    fresh: bool


def grade(request: Request) -> None:
    """Grade a class. Whatever can be refused is refused before any file is touched."""
    outputs = _outputs(request)
    lessons = [lesson_named(word, all_lessons()) for word in request.lessons]
    roster = read_roster(request.roster) if request.roster else None
    if roster:
        kind = f"{roster.platform}'s export" if roster.platform else "a plain list"
        say(f"The roster is read as {kind}, with {len(roster.students)} students.")
    roster_path = request.roster.resolve() if request.roster else None
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    with TemporaryDirectory(prefix="ck", ignore_cleanup_errors=True) as scratch:
        unpacker = Unpacker(Path(scratch), lambda p: outputs.holds(p) or p.resolve() == roster_path)
        matching = sort_out(unpacker.open(request.source), roster)
        if not any(student.work for student in matching.students):
            raise ValueError(f"{request.source} holds no notebooks and no students' folders.")
        _say_doubts(matching)
        lessons = [x for x in all_lessons() if x in lessons] or _lessons_set(matching.students)
        book = Gradebook(outputs, exercises_of(tuple(lessons)))
        say(f"Marking {', '.join(lessons)}: {len(book.exercise_ids)} exercises.")
        title = "Exercises " + (
            lessons[0] if len(lessons) == 1 else f"{lessons[0]} to {lessons[-1]}"
        )
        column = choose_column(roster, request.column, title) if roster else None
        if column:
            say(describe(column, len(book.exercise_ids)))
        _mark(matching.students, lessons, book, request)
    text = summary(list(book.verdicts.values()), book.exercise_ids)
    save(outputs.beside("summary.txt"), f"{text}\n".encode(errors="replace"))
    say(f"\n{text}\n")
    if roster and column and request.roster:
        path = outputs.beside(f"upload{request.roster.suffix or '.csv'}")
        _write_upload(path, roster, column, matching, book)


def _outputs(request: Request) -> Outputs:
    out = request.out
    if out.suffix.lower() != ".csv" or out.is_dir():
        raise ValueError(f"--out names the file to write, which must end in .csv, not {out}.")
    if request.column and not request.roster:
        raise ValueError("--column names a column of the roster, so it needs --roster.")
    if request.roster and Outputs(out).holds(request.roster):
        raise ValueError(f"The results would replace the roster, {request.roster}. Change --out.")
    return Outputs(out)


def _say_doubts(matching: Matching) -> None:
    for remark in matching.remarks:
        say(remark)
    if matching.unmatched:
        say("Unmatched. To place one, rename it to the student's ID on the roster, and run again:")
        say("\n".join(f"  {line}" for line in matching.unmatched))


def _lessons_set(students: list[Student]) -> list[str]:
    lessons, others = lessons_set([student.work for student in students if student.work])
    if not lessons:
        notes = [note for student in students if student.work for note in student.work.notes]
        raise ValueError(f"No exercise notebook was handed in. {' '.join(notes[:5])}")
    if others:
        counts = some((f"{lesson} ({count})" for lesson, count in others.items()), 20)
        say(f"Too few students handed in {counts}. To choose the lessons yourself, use --lessons.")
    return lessons


def _mark(students: list[Student], lessons: list[str], book: Gradebook, request: Request) -> None:
    outputs = book.outputs
    if earlier := outputs.set_aside():
        say(f"The earlier results are kept, as {earlier.name}.")
    book.save()
    record = Record(outputs.record, request.limits, request.fresh)
    try:
        asyncio.run(Marker(lessons, request.limits, record, book).mark_all(students, request.jobs))
    finally:
        book.save()
        say(
            f"Graded {len(book.verdicts)} of {len(students)} students: "
            f"{outputs.grades}, {outputs.beside('feedback')}"
        )
        if len(book.verdicts) < len(students):
            say("To go on from here, run the same command again.")
    if record.reused:
        say(f"Unchanged notebooks that kept their marks: {record.reused}. --fresh runs them again.")


def _write_upload(
    path: Path, roster: Roster, column: Column, matching: Matching, book: Gradebook
) -> None:
    totals = [(s.row, sum(book.row(s.name))) for s in matching.students if s.row and s.work]
    content, replaced = with_marks(roster, column, totals, len(book.exercise_ids))
    save(path, content)
    say(f"To import: {path}, with marks for {len(totals)} of {len(roster.students)} students.")
    if replaced:
        say(f"Earlier marks in that column that it changes: {replaced}.")
    if matching.unmatched:
        say(f"Unmatched submissions, listed above, that it leaves out: {len(matching.unmatched)}.")
