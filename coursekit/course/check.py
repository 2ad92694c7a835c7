"""``coursekit check``: a student's progress.

What runs a notebook is slow to import, and is not needed when nothing has changed.
"""

from pathlib import Path
from typing import TYPE_CHECKING

from . import verdicts
from .contents import lessons
from .places import folder_to_check, is_work_folder
from .progress import Progress, answer_cells, read_progress
from .workfolder import is_source

if TYPE_CHECKING:
    from .marking import Marks
    from .submission import Submission

Limits = tuple[int, int]  #: the seconds for each cell or check, and the megabytes


def check(paths: list[Path], limits: Limits) -> bool:
    """Report on a work folder in brief, or on notebooks in full. Return whether all passed."""
    paths = [_located(path) for path in paths]
    if not paths:
        return check_folder(folder_to_check(), limits)
    folder = paths[0].resolve()
    folder = folder.parent if folder.name == "exercises" else folder
    if len(paths) == 1 and is_work_folder(folder):
        return check_folder(folder, limits)
    return check_notebooks(paths, limits)


def check_folder(folder: Path, limits: Limits) -> bool:
    """Run the notebooks that have changed, and print a line for each lesson that is begun."""
    print(f"Your work folder is {folder}.", flush=True)
    progress = read_progress(folder)
    for path, key in progress.unchecked.items():
        print(f"Checking {path.relative_to(folder)}…", flush=True)
        progress.statuses[path] = _statuses(path, limits)
        verdicts.store(path, key, progress.statuses[path])
    print(f"\n{summary(progress)}")
    return progress.next_step() is None


def summary(progress: Progress) -> str:
    """The home page, for a terminal."""
    lines = [
        f"{lesson.label}: {progress.count([lesson])} passed  {progress.ticks(lesson)}"
        for lesson in filter(progress.is_begun, lessons())
    ]
    lines += [f"! {note}" for note in progress.notes]
    lines.append(f"In all, {progress.count(lessons())} passed.")
    if step := progress.next_step():
        lines.append(f"Next: {step.label}{step.detail} ({step.notebook}).")
    failing = [lesson for lesson in lessons() if "failed" in progress.of(lesson).values()]
    lines += [f"To see what is wrong: coursekit check {one.exercises}" for one in failing[-1:]]
    return "\n".join(lines)


def check_notebooks(paths: list[Path], limits: Limits) -> bool:
    """Run each notebook afresh, and print the verdict on each of its exercises."""
    from .submission import read_all

    paths = [
        p
        for path in paths
        for p in (sorted(path.glob("*.ipynb")) if path.is_dir() else []) or [path]
    ]
    submissions, notes = read_all(paths)
    for note in notes:
        print(note)
    passed = total = 0
    for submission in submissions:
        path, folder = submission.path.resolve(), submission.path.resolve().parent.parent
        marks = _mark(submission, limits)
        passed, total = passed + marks.passed, total + len(marks.verdicts)
        print(f"{marks}\n", flush=True)
        if is_work_folder(folder) and path.parent.name == "exercises":
            key = verdicts.key(path, list(submission.cells.values()), verdicts.checks_version())
            verdicts.store(path, key, {verdict.id: verdict.status for verdict in marks.verdicts})
    if len(submissions) > 1:
        print(f"In all, {passed} of {total} passed.")
    return passed == total and not notes


def _located(path: Path) -> Path:
    """A path such as ``exercises`` is the work folder's, unless the student has one right here."""
    if path.parts[:1] == ("exercises",) and (is_source(path) or not path.exists()):
        folder = folder_to_check()
        if path.suffix:  # a folder's report names the work folder itself
            print(f"Your work folder is {folder}.")
        return folder / path
    return path


def _statuses(path: Path, limits: Limits) -> verdicts.Statuses:
    from .submission import Submission, read_all

    if path.parent.name == "lessons":
        submissions = [Submission(path, answer_cells(path), (path.stem,))]
    else:
        submissions, notes = read_all([path])
        for note in notes:
            print(f"! {note}")
    return {v.id: v.status for one in submissions for v in _mark(one, limits).verdicts}


def _mark(submission: "Submission", limits: Limits) -> "Marks":
    import asyncio

    from . import kernel, marking

    return asyncio.run(marking.mark(submission, kernel.Limits(*limits), seed=0))
