"""``coursekit check``: a student's progress."""

import asyncio
from pathlib import Path

from .kernel import Limits
from .marking import mark
from .submission import read_all


def check(paths: list[Path], limits: Limits) -> bool:
    """Print the progress in each notebook, and return whether everything passed."""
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
        marks = asyncio.run(mark(submission, limits, seed=0))
        passed, total = passed + marks.passed, total + len(marks.verdicts)
        print(f"{marks}\n", flush=True)
    if len(submissions) > 1:
        print(f"In all, {passed} of {total} passed.")
    return passed == total and not notes
