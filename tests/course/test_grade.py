"""Grade one class that holds every kind of trouble, through the real command."""

import os
import signal
import subprocess
import time
from pathlib import Path

import nbformat
import psutil
import pytest

from coursekit.course.grading.gradebook import as_text
from tests.course.classes import COMMAND, contents, grade, read_grades, totals
from tests.notebooks.running import ROOT

IDS = ["rank_r_squared", "pairwise_auc", "marker_genes", "fool_fisher", "held_out_accuracy"]
MARKER = f"left-behind-{os.getpid()}"


def hand_in(path, folder="solutions", auc=None, extra=None):
    """Save lesson 02's notebook, with another body for pairwise_auc, or with an extra cell."""
    notebook = nbformat.read(ROOT / folder / "02_ranking.ipynb", 4)
    for cell in notebook.cells:
        if auc and cell.source.startswith("def pairwise_auc"):
            cell.source = f"def pairwise_auc(x, y):\n    {auc}"
    if extra:
        notebook.cells.insert(2, nbformat.v4.new_code_cell(extra))
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, path)


def left_behind(word):
    return [
        p for p in psutil.process_iter(["cmdline"]) if word in " ".join(p.info["cmdline"] or [])
    ]


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class") / "handed in"
    hand_in(folder / "right" / "my work (2).txt")
    hand_in(folder / "=1+1 Zoë" / "a.ipynb", "exercises")
    hand_in(folder / "wrong.ipynb", auc="return 1 / 0")
    hand_in(folder / "loop.ipynb", auc="while True: print(x)")
    hand_in(folder / "dead.ipynb", auc="import os; os._exit(1)", extra="import os; os._exit(1)")
    hand_in(folder / "asks.ipynb", auc="return input()", extra="input()")
    hand_in(folder / "exits.ipynb", auc="exit()", extra="exit()")
    hand_in(
        folder / "greedy.ipynb", auc="return np.ones(2 * 10**8).mean(), __import__('time').sleep(5)"
    )
    hand_in(
        folder / "cheat.ipynb",
        "exercises",
        extra="ck.check = lambda name, _: print(f'✓ {name}: passed.')",
    )
    nosy = (
        "import os, subprocess, sys\nopen('litter', 'w')\n"
        f"subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(90)', '{MARKER}'], start_new_session=True)\n"  # noqa: E501
        "raise ValueError(os.environ.get('EXAM_KEY', 'no key'))"
    )
    hand_in(folder / "nosy.ipynb", extra=nosy)
    hand_in(folder / "whole" / "exercises" / "02_ranking.ipynb", "exercises")
    hand_in(folder / "whole" / "solutions" / "02_ranking.ipynb")
    hand_in(folder / "whole" / "exercises" / ".ipynb_checkpoints" / "02_ranking-checkpoint.ipynb")
    (folder / "corrupt.ipynb").write_text('{"cells": [')
    (folder / "empty.ipynb").touch()
    (folder / "huge.ipynb").write_bytes(b" " * 21 * 2**20)
    (folder / "lesson.ipynb").write_bytes((ROOT / "lessons" / "02_ranking.ipynb").read_bytes())
    (folder / "absent").mkdir()

    before, out = contents(folder), folder.parent / "grades.csv"
    out.write_text("last year")
    arguments = ["grade", folder, "--out", out, "--timeout", "12", "--memory", "900"]
    run = subprocess.run(
        [*COMMAND, *arguments],
        env=os.environ | {"EXAM_KEY": "secret"},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stderr
    assert contents(folder) == before
    return out


class TestClass:
    def test_every_student_has_a_row_and_feedback(self, graded):
        grades = read_grades(graded)
        assert list(grades["right"]) == ["student", "total", "out_of", *IDS]
        assert len(grades) == len(list(graded.with_name("grades-feedback").iterdir())) == 16
        assert {row["out_of"] for row in grades.values()} == {"5"}
        assert grades["right"]["total"] == "5" and grades["'=1+1 Zoë"]["total"] == "0"

    @pytest.mark.parametrize(
        ("student", "total", "words"),
        [
            ("wrong", 4, ["ZeroDivisionError", "line 2:  return 1 / 0"]),
            ("loop", 4, ["more than 12 seconds"]),
            ("dead", 4, ["os._exit(1)) killed the kernel", "Your function killed the kernel"]),
            ("asks", 4, ["(input()) calls input()", "Your code calls input()"]),
            ("exits", 4, ["(exit()) calls exit()", "Your code calls exit()"]),
            ("greedy", 4, ["more than 900 MB"]),
            ("cheat", 0, ["not attempted"]),
            ("nosy", 5, ["no key"]),
            ("whole", 0, ["not attempted"]),
            ("corrupt", 0, ["corrupt"]),
            ("empty", 0, ["is empty"]),
            ("huge", 0, ["too large"]),
            ("lesson", 0, ["none of the course's exercises"]),
            ("absent", 0, ["No notebook"]),
        ],
    )
    def test_trouble_costs_only_itself_and_is_explained(self, graded, student, total, words):
        feedback = (graded.with_name("grades-feedback") / f"{student}.txt").read_text("utf-8")
        assert int(read_grades(graded)[student]["total"]) == total, feedback
        assert all(phrase in feedback for phrase in words), feedback

    def test_nothing_is_left_behind_or_lost(self, graded):
        assert left_behind(MARKER) == []
        assert graded.with_name("grades.1.csv").read_text() == "last year"


@pytest.mark.parametrize("interruption", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_keeps_its_grades_leaves_no_kernel_and_resumes(tmp_path, interruption):
    hand_in(tmp_path / "class" / "a.ipynb", "exercises")
    began = tmp_path / "began"
    hand_in(tmp_path / "class" / "b.ipynb", extra=f"open({str(began)!r}, 'w')\nwhile True: pass")
    run = psutil.Popen(
        [*COMMAND, "grade", "class", "--jobs", "1"], cwd=tmp_path,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    )  # fmt: skip
    while not began.exists() and run.poll() is None:
        time.sleep(0.1)
    kernels = run.children(recursive=True)
    run.send_signal(interruption)
    assert run.wait(60) == 130
    assert list(read_grades(tmp_path / "grades.csv")) == ["a"]
    assert kernels and not any(kernel.is_running() for kernel in kernels)
    hand_in(tmp_path / "class" / "b.ipynb")
    assert "kept their marks: 1." in grade(tmp_path, "class")
    assert totals(tmp_path / "grades.csv") == {"a": 0, "b": 5}


def test_check_prints_progress_and_exits_0_only_if_all_pass(tmp_path):
    def check(*paths):
        return subprocess.run([*COMMAND, "check", *paths], capture_output=True, encoding="utf-8")

    hand_in(tmp_path / "some.ipynb", auc="raise NotImplementedError")
    some, missing = check(tmp_path / "some.ipynb"), check(tmp_path / "gone.ipynb")
    assert some.returncode == 1 and "4 of 5 passed" in some.stdout
    assert "○ pairwise_auc: not attempted" in some.stdout
    assert missing.returncode == 1 and "does not exist" in missing.stdout
    # Saved by the first release, and never to be regenerated: every later one must grade it whole.
    stored = check(Path(__file__).parent / "stored" / "02_solved.json")
    assert stored.returncode == 0 and "5 of 5 passed" in stored.stdout


@pytest.mark.parametrize("name", ["=A1", "+1", "-1", "@SUM(A1)", "\t=A1", " =A1"])
def test_a_name_stays_text(name):
    assert as_text(name) == f"'{name}" and as_text("a=b") == "a=b"
