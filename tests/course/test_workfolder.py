import json
import shutil
from pathlib import Path

import nbformat
import pytest
from nbformat import v4

from coursekit.course import places, workfolder
from coursekit.course.command import main
from coursekit.course.start import summary
from coursekit.course.workfolder import Changes, update
from tests.notebooks.running import ROOT

A, B, C = (f"lessons/{name}.ipynb" for name in "abc")


def save(path, *sources):
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(v4.new_notebook(cells=[v4.new_code_cell(source) for source in sources]), path)


def first_cell(path):
    return nbformat.read(path, 4).cells[0].source


@pytest.fixture
def folders(tmp_path):
    source, work = tmp_path / "release", tmp_path / "work"
    save(source / A, "a = 1"), save(source / B, "b = 1")
    assert update(work, source) == Changes(added=[A, B])
    return source, work


def test_an_upgrade_adds_refreshes_and_keeps(folders):
    source, work = folders
    save(work / B, "mine")
    assert update(work, source) == Changes()
    save(source / A, "a = 2"), save(source / B, "b = 2"), save(source / C, "c = 1")
    changes = update(work, source)
    assert changes == Changes(added=[C], refreshed=[A], kept=[B]) and B in summary(work, changes)
    assert (first_cell(work / A), first_cell(work / B)) == ("a = 2", "mine")
    assert update(work, source) == Changes(kept=[B])
    (work / B).rename(work / "mine.ipynb")
    assert update(work, source) == Changes(added=[B])


def test_a_report_left_among_the_sources_is_not_handed_out(folders):
    source, work = folders
    (source / "lessons" / "checklist-report.html").write_text("someone's data")
    assert update(work, source) == Changes()


def test_running_a_notebook_is_not_a_change(folders):
    source, work = folders
    notebook = nbformat.read(work / A, 4)
    notebook.cells[0].update(execution_count=1, outputs=[v4.new_output("stream", text="1")])
    notebook.cells[0].metadata.update(tags=[], slideshow={"slide_type": ""}, trusted=True)
    notebook.cells.append(v4.new_code_cell())
    notebook.metadata.widgets = {}
    nbformat.write(notebook, work / A)
    assert update(work, source) == Changes() and nbformat.read(work / A, 4).cells[0].outputs
    save(source / A, "a = 2")
    assert update(work, source) == Changes(refreshed=[A])


@pytest.mark.parametrize("record", [None, "", "[1]", '{"format": 1}'])
def test_without_a_record_nothing_is_overwritten(folders, record):
    source, work = folders
    (work / B).write_text("half a noteb")
    (work / workfolder.RECORD).unlink()
    if record is not None:
        (work / workfolder.RECORD).write_text(record)
    save(source / A, "a = 2")
    assert update(work, source) == Changes(kept=[A, B])


def test_a_folder_from_the_first_release_upgrades(tmp_path):
    """The stored record and notebook are never regenerated."""
    stored, name = Path(__file__).parent / "stored", "exercises/02_ranking.ipynb"
    (tmp_path / "work" / "exercises").mkdir(parents=True)
    shutil.copy(stored / "record.json", tmp_path / "work" / workfolder.RECORD)
    shutil.copy(stored / "02_solved.json", tmp_path / "work" / name)
    save(tmp_path / "release" / name, "newer")
    assert update(tmp_path / "work", tmp_path / "release") == Changes(refreshed=[name])


def test_a_folder_from_a_later_release_is_left_alone(folders):
    source, work = folders
    (work / workfolder.RECORD).write_text(json.dumps({"format": 99, "files": {}}))
    with pytest.raises(ValueError, match="newer release"):
        update(work, source)


def test_the_checkout_is_never_the_work_folder(tmp_path, monkeypatch, capsys):
    assert main(["start", str(ROOT / "lessons"), "--copy-only"]) == 2
    assert "sources" in capsys.readouterr().err
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    (tmp_path / "feature-selection-course").symlink_to(ROOT)
    assert places.default_folder() == tmp_path / "feature-selection-course-work"
