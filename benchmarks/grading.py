"""A class's grades beside nbgrader's autograde, and the wait for one notebook's check.

nbgrader is looked for in the environment that ``make integration`` makes, or at $NBGRADER.
"""

import csv
import os
import resource
import shutil
import subprocess
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from tests.course.classes import COMMAND
from tests.notebooks.running import ROOT, SOLUTIONS

from .timing import duration, print_table, times

NBGRADER = Path(os.environ.get("NBGRADER", ROOT / ".tools" / "nbgrader" / "bin" / "nbgrader"))
LESSONS = ["02_ranking", "07_embedded", "12_linear_extraction"]
JOBS = 2


def cost(*commands: tuple[Path, list]) -> tuple[float, float]:
    """The wall and processor seconds of commands that run side by side, each in its folder."""

    def processor() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    def run(folder: Path, command: list) -> None:
        # nbgrader finds its kernel on the PATH, and gets one BLAS thread as our kernels do.
        path = f"{NBGRADER.parent}{os.pathsep}{os.environ['PATH']}"
        environment = os.environ | {"PATH": path, "OMP_NUM_THREADS": "1"}
        subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=True)

    began, used = perf_counter(), processor()
    with ThreadPoolExecutor(len(commands)) as pool:
        list(pool.map(run, *zip(*commands)))
    return perf_counter() - began, processor() - used


def column(path: Path, name: str) -> list[float]:
    with path.open() as file:
        return [float(row[name]) for row in csv.DictReader(file)]


def ours(folder: Path, solved: Path, students: int) -> tuple[float, float]:
    (folder / "class").mkdir(parents=True, exist_ok=True)
    for student in range(students):
        shutil.copy(solved, folder / "class" / f"s{student}.ipynb")
    seconds = cost((folder, [*COMMAND, "grade", "class", "--jobs", str(JOBS)]))
    assert column(folder / "grades.csv", "total") == column(folder / "grades.csv", "out_of")
    return seconds


def theirs(folder: Path, solved: Path, students: int) -> tuple[float, float]:
    """nbgrader marks one notebook at a time, so each core gets its own part of the class."""
    parts = [folder / str(job) for job in range(JOBS)]
    submitted = [parts[n % JOBS] / "submitted" / f"s{n}" for n in range(students)]
    for place in [*submitted, *(part / "source" for part in parts)]:
        (place / "week").mkdir(parents=True)
        shutil.copy(solved, place / "week")
    cost(*((part, [NBGRADER, "generate_assignment", "week"]) for part in parts))
    seconds = cost(*((part, [NBGRADER, "autograde", "week"]) for part in parts))
    cost(*((part, [NBGRADER, "export"]) for part in parts))
    for part in parts:
        assert column(part / "grades.csv", "score") == column(part / "grades.csv", "max_score")
    return seconds


def class_rows(scratch: Path, students: int) -> Iterator[list[str]]:
    for lesson in LESSONS:
        solved = ROOT / "solutions" / f"{lesson}.ipynb"
        first, again = (ours(scratch / lesson / "ours", solved, students) for _ in range(2))
        row = [lesson, " / ".join(map(duration, first)), duration(again[0])]
        if NBGRADER.exists():
            peer = theirs(scratch / lesson / "theirs", solved, students)
            ratios = (times(a / b) for a, b in zip(peer, first))
            yield [*row, " / ".join(map(duration, peer)), " / ".join(ratios)]
        else:
            yield [*row, "not installed", ""]


def check_rows(scratch: Path) -> Iterator[list[str]]:
    copies = [shutil.copy(solved, scratch) for solved in SOLUTIONS]
    costs = [cost((scratch, [*COMMAND, "check", copy])) for copy in copies]
    for clock, seconds in zip(["Wall", "Processor"], zip(*costs)):
        yield [clock, duration(median(seconds)), duration(max(seconds)), "3 s"]


def main(students: str = "30") -> None:
    """Print the tables. Times are wall / processor."""
    with TemporaryDirectory() as scratch:
        header = [
            f"{students} students, {JOBS} at a time",
            "Ours",
            "Run again",
            "nbgrader",
            "Ratio",
        ]
        print_table(header, class_rows(Path(scratch), int(students)))
    with TemporaryDirectory() as scratch:
        header = ["`coursekit check` on each solved notebook", "Median", "Slowest", "Goal"]
        print_table(header, check_rows(Path(scratch)))
