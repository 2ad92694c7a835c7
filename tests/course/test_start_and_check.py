"""`coursekit start` and `coursekit check`, typed as the guides have them."""

import json
import os
import re
import shutil
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import nbformat
import pytest
from nbformat import v4

from coursekit.course import check, derived, home, start, verdicts, workfolder
from coursekit.course.command import main
from coursekit.course.contents import Lesson, lessons
from coursekit.course.progress import read_progress
from coursekit.practice.exercise import all_exercises
from tests.notebooks.running import ROOT

STORED = Path(__file__).parent / "stored"
WARM_UP = "exercises/00_start_here.ipynb"


@pytest.fixture(autouse=True)
def new_user(tmp_path, monkeypatch):
    """Has a home folder of their own, and stands in the clone."""
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / ".jupyter"))
    monkeypatch.delenv("JUPYTER_SERVER_ROOT", raising=False)
    monkeypatch.chdir(ROOT)


@pytest.fixture
def coursekit(capsys):
    def run(*arguments, status=0):
        returned = main([str(argument) for argument in arguments])
        said = "".join(capsys.readouterr())
        assert returned == status, said
        return said

    return run


@pytest.fixture
def work(coursekit, tmp_path):
    coursekit("start", tmp_path / "work", "--copy-only")
    return tmp_path / "work"


def edit(path, change):
    notebook = nbformat.read(path, 4)
    change(notebook.cells)
    nbformat.write(notebook, path)


def texts(folder):
    pages = [path for path in folder.rglob("*") if path.suffix in (".md", ".ipynb")]
    return {path: path.read_text("utf-8") for path in pages}


def assert_holds_no_answer(folder):
    assert {path.name for path in folder.glob("[a-z]*")} == {
        "lessons",
        "exercises",
        "docs",
        "home.md",
    }
    for path, text in texts(folder).items():
        assert not re.search(r"\*\*Answer\.\*\*|## Misconceptions|\"[^\n]*### END SOLUTION", text)
        links = re.findall(r"\]\((?!https?:)([\w./-]+\.\w+)(?:#[\w-]+)?\)", text)
        assert [link for link in links if not (path.parent / link).exists()] == [], path


@pytest.mark.parametrize(
    "line",
    [
        "my-folder --port 9000",
        "--port 9000 my-folder",
        "--port=9000 --no-browser my-folder",
        "--no-browser my-folder --ServerApp.port 9000",
        "--ip localhost --no-solutions my-folder --port 9000",
    ],
)
def test_the_folder_may_stand_anywhere_among_the_options(coursekit, tmp_path, line):
    with patch.object(start, "open_lab") as lab:
        coursekit("start", *line.split())
    options = [word for word in line.split() if word not in ("my-folder", "--no-solutions")]
    lab.assert_called_once_with(tmp_path / "my-folder", options)


@pytest.mark.parametrize(
    ("line", "cause"),
    [("my folder", "quotes"), ("x --no-solution", "not an option"), ("--port", "needs a value")],
)
def test_a_slip_copies_nothing(coursekit, tmp_path, line, cause):
    assert cause in coursekit("start", "--copy-only", *line.split(), status=2)
    assert list(tmp_path.glob("[a-z]*")) == []


def test_a_read_only_folder_opens(coursekit, work):
    # Permissions would not stop root, who runs these tests in a container.
    refusal = PermissionError(13, "Permission denied")
    with (
        patch.object(workfolder, "write_whole", side_effect=refusal),
        patch.object(start, "open_lab") as lab,
    ):
        assert "0 files added" in coursekit("start", work)
        (work / WARM_UP).unlink()
        assert "without the course's newer files" in coursekit("start", work)
        assert "Name another" in coursekit("start", work.with_name("new"), status=2)
    assert lab.call_count == 2


def test_a_handout_holds_no_answer_and_stays_a_handout(coursekit, tmp_path, monkeypatch):
    folder = tmp_path / "handout"
    coursekit("start", "handout", "--no-solutions", "--copy-only")
    assert_holds_no_answer(folder)
    assert "worked answer]" not in "".join(texts(folder).values())
    monkeypatch.chdir(folder / "lessons")
    assert f"{folder} (0 files added, 0 refreshed)" in coursekit("start", "--copy-only")
    (folder / workfolder.RECORD).unlink()
    assert "It is a handout" in coursekit("start", folder, "--copy-only")
    assert_holds_no_answer(folder)
    coursekit("start", folder, "--solutions", "--copy-only")
    assert (folder / "solutions" / "02_ranking.ipynb").exists()


def test_no_work_folder_holds_an_exam_answer(work):
    bank = "".join(texts(ROOT / "exams").values())
    assert bank.count("**Answer.**") >= 45
    assert "**Answer.**" not in "".join(texts(work).values())


def test_an_existing_folder_loses_its_answers_but_nobodys_work(coursekit, work):
    mine = work / "solutions" / "02_ranking.ipynb"
    (mine.parent / ".ipynb_checkpoints").mkdir()
    shutil.copy(mine, mine.parent / ".ipynb_checkpoints" / "02_ranking-checkpoint.ipynb")
    edit(mine, lambda cells: cells.append(v4.new_markdown_cell("My own notes")))
    said = coursekit("start", work, "--no-solutions", "--copy-only", status=1)
    assert "solutions/02_ranking.ipynb" in said and list(mine.parent.iterdir()) == [mine]
    assert "My own notes" in mine.read_text("utf-8")
    shutil.rmtree(mine.parent)
    coursekit("start", work, "--no-solutions", "--copy-only")
    assert_holds_no_answer(work)


def test_a_released_handout_loses_its_sheets_and_its_saved_work_counts(coursekit, tmp_path):
    folder, sheet = tmp_path / "old", "docs/teaching/02_ranking.md"
    workfolder.write_whole(folder / sheet, b"**Answer.** As it was released.")
    record = json.loads((STORED / "record.json").read_bytes())
    record["files"][sheet] = workfolder.fingerprint(folder / sheet)
    (folder / workfolder.RECORD).write_text(json.dumps(record))
    workfolder.write_whole(
        folder / "exercises/mine.ipynb", (STORED / "02_solved.json").read_bytes()
    )
    assert "1 removed" in coursekit("start", folder, "--copy-only")
    assert not (folder / sheet).exists() and not (folder / "solutions").exists()
    assert "02 Ranking one feature at a time: 5 of 5 passed" in coursekit("check", status=1)


def test_check_finds_the_work_folder_and_runs_only_what_changed(coursekit, work, monkeypatch):
    fresh = coursekit("check", status=1)
    assert str(work) in fresh and "Next: 00 Start here" in fresh and "Checking" not in fresh
    assert f"0 of {len(all_exercises())} passed" in fresh

    shutil.copy(ROOT / "solutions" / "00_start_here.ipynb", work / WARM_UP)
    assert "00 Start here: 1 of 1 passed" in coursekit("check", status=1)
    edit(work / WARM_UP, lambda cells: cells.append(v4.new_markdown_cell("A note is no code.")))
    with patch.object(check, "_mark", side_effect=AssertionError("ran a notebook")):
        for place in (ROOT, work / "lessons", work.parent):
            monkeypatch.chdir(place)
            for arguments in ([], ["exercises"], [work]):
                assert "Next: 01 Why fewer" in coursekit("check", *arguments, status=1)

    with patch.object(verdicts, "checks_version", return_value="a later release"):
        assert list(read_progress(work).unchecked) == [work / WARM_UP]
    (work / "exercises" / "helper.py").write_text("")
    assert list(read_progress(work).unchecked) == [work / WARM_UP]
    edit(work / WARM_UP, lambda cells: cells.append(v4.new_code_cell("gaps_between_means = max")))
    monkeypatch.chdir(ROOT)
    assert "✗ gaps_between_means" in coursekit("check", WARM_UP, status=1)
    said = coursekit("check", status=1)
    assert "0 of 1 passed  ✗" in said and "Checking" not in said


def test_check_says_when_there_is_no_work_folder(coursekit):
    for arguments in ([], ["exercises"]):
        assert "coursekit start" in coursekit("check", *arguments, status=2)


def test_the_home_page_says_where_the_student_stopped(work):
    def run_half(cells):
        cells[1:1] = [
            v4.new_markdown_cell("## My <b>own</b> [part](x)"),
            v4.new_code_cell("1", id="here", execution_count=1),
        ]

    lesson = work / "lessons" / "05_greedy_search.ipynb"
    edit(lesson, run_half)
    (work / "exercises" / "03_information.ipynb").write_text("half a noteb")
    page = home.page(read_progress(work))
    assert (
        "**Next:** [the rest of 05 Wrappers" in page and "greedy_search.ipynb#cell-id=here" in page
    )
    assert "My &#60;b&#62;own" in page and "information.ipynb can&#39;t be read" in page

    later = work / "exercises" / "02_ranking.ipynb"
    edit(later, run_half)
    os.utime(lesson, (0, 0))
    assert "**You stopped** in [the exercises of 02" in home.page(read_progress(work))


def test_a_second_sitting_and_a_lab_take_their_places():
    first, last = lessons()[7:9]
    sitting = replace(first, name="07b_penalties", title="Penalties")
    lab = Lesson("lab3_client", "Lab 3: the client", "", 90, lab=True)
    with patch.object(derived, "lessons", return_value=[first, sitting, lab, last]):
        assert "[07b Penalties](../lessons/07b_penalties.ipynb)" in derived.footer(first, "lessons")
        assert "[Lab 3: the client](../exercises/lab3_client.ipynb)" in derived.footer(
            sitting, "solutions"
        )
        assert "lessons/lab3" not in derived.footer(lab, "solutions") + derived.footer(
            last, "lessons"
        )
