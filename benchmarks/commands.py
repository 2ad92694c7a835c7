"""What a person waits for: help, a first cell, a check, a key press, and a class's grades."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import redirect_stdout, suppress
from itertools import product
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from unittest.mock import patch

from playwright.sync_api import TimeoutError as BrowserTimeout

from tests.browser.lab import CHROMIUM, COMMAND, chromium, command, open_notebook, run_all, served
from tests.notebooks.running import LESSONS, ROOT, SOLUTIONS, cells

from .timing import duration, new_processes, print_table, timed

STOPWATCH = """demo => {
    window.waited = null;
    document.addEventListener('keydown', key => demo.addEventListener('load',
        () => requestAnimationFrame(() => waited = (performance.now() - key.timeStamp) / 1000),
        {once: true, capture: true}), {once: true, capture: true});
}"""


def wall(*words: object, check: bool = True) -> float:
    """The median time of a whole process."""
    return timed(
        lambda: subprocess.run(list(map(str, words)), capture_output=True, check=check), 0.5
    )[0]


def checks_in(solution: Path) -> list[list[float]]:
    """Run a solution notebook's cells twice, and time those that check an answer."""
    runs: list[list[float]] = [[], []]
    variables: dict[str, object] = {}
    for seconds, code in product(runs, cells(solution, "code")):
        began = perf_counter()
        with redirect_stdout(None):
            exec(code.partition("### BEGIN HIDDEN")[0], variables)
        if code.startswith("ck.check"):
            seconds.append(perf_counter() - began)
    return runs


def check_rows() -> Iterator[list[str]]:
    """Each notebook gets a new process, so that a first check pays for whatever it imports."""
    with new_processes() as pool:
        notebooks = list(pool.map(checks_in, SOLUTIONS))
    for run, name in enumerate(["`ck.check`, first time in a new kernel", "`ck.check` again"]):
        seconds = [s for notebook in notebooks for s in notebook[run]]
        over = f"{sum(s > 0.5 for s in seconds)} of {len(seconds)} over the goal"
        yield [name, f"{spread(seconds)}; {over}", "0.5 s"]


def spread(seconds: list[float]) -> str:
    return f"median {duration(median(seconds))}, slowest {duration(max(seconds))}"


def key_presses(scratch: Path) -> Iterator[float]:
    with served(scratch) as address, chromium() as page:
        for lesson in LESSONS[2::4]:
            notebook = open_notebook(page, address, f"lessons/{lesson.name}")
            run_all(page)
            for demo in notebook.locator(".jp-OutputArea:has(.noUi-handle)").all():
                handle = demo.locator(".noUi-handle").first
                demo.scroll_into_view_if_needed()
                at_start = handle.evaluate("h => h.ariaValueNow === h.ariaValueMin")
                for key in ["ArrowLeft", "ArrowRight"][:: -1 if at_start else 1]:
                    page.wait_for_timeout(200)
                    demo.evaluate(STOPWATCH)
                    handle.press(key)
                    # A step past the end of a run draws the same picture, and none is sent.
                    with suppress(BrowserTimeout):
                        yield page.wait_for_function("waited", timeout=3000).json_value()


def progress_rows(scratch: Path) -> Iterator[list[str]]:
    """A student who has solved everything, and has changed nothing since it was checked."""
    with (
        served(scratch) as address,
        patch.dict(os.environ, JUPYTER_DATA_DIR=str(scratch / "JUPYTER_DATA_DIR")),
    ):
        for solution in SOLUTIONS:
            shutil.copy(solution, scratch / "work" / "exercises")
        subprocess.run([COMMAND, "check"], capture_output=True, check=True)
        yield ["`coursekit check`, with nothing changed", duration(wall(COMMAND, "check")), "2 s"]
        if CHROMIUM:
            with chromium() as page:
                open_notebook(page, address, f"lessons/{LESSONS[0].name}")
                began = perf_counter()
                command(page, "docmanager:open", path="home.md")
                page.get_by_text(re.compile(r"You have passed (all )?\d")).wait_for()
                yield ["Opening the home page, likewise", duration(perf_counter() - began), "2 s"]


def rows(scratch: Path) -> Iterator[list[str]]:
    yield ["`coursekit --help`", duration(wall(COMMAND, "--help")), "0.3 s"]
    first_cells = {cells(lesson, "code")[0] for lesson in LESSONS}
    slowest = max(wall(sys.executable, "-c", code) for code in first_cells)
    yield ["A lesson's first cell, with Python's start: the slowest", duration(slowest), "2 s"]
    yield from check_rows()
    if CHROMIUM:
        presses = list(key_presses(scratch))
        yield [f"Key press to new picture in Chromium, {len(presses)} presses", spread(presses), ""]
    solved = ROOT / "solutions" / "02_ranking.ipynb"
    yield ["`coursekit check` on one notebook", duration(wall(COMMAND, "check", solved)), ""]
    yield from progress_rows(scratch)
    (scratch / "class").mkdir()
    for student in range(100):
        shutil.copy(solved, scratch / "class" / f"{student}.ipynb")
    grading = wall(
        COMMAND, "grade", scratch / "class", "--out", scratch / "grades.csv", "--jobs", 2
    )
    assert (scratch / "grades.csv").read_text().count(",5,5,") == 100
    yield ["`coursekit grade` on 100 solved notebooks, two at a time", duration(grading), "180 s"]


def main() -> None:
    """Print the table."""
    with TemporaryDirectory() as scratch:
        print_table(["Wait", "Time", "Goal"], rows(Path(scratch)))
