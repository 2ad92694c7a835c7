"""One notebook in its kernel: it runs as in Jupyter, among copies of the files beside it."""

import asyncio

import psutil

from coursekit.course import companions
from coursekit.course.kernel import Limits
from coursekit.course.marking import mark
from coursekit.course.submission import read_submission
from tests.course.classes import answer, contents, write


def test_a_notebook_runs_as_in_jupyter_and_cannot_spoil_its_files(tmp_path, monkeypatch):
    def refuse(_):
        raise OSError(22, "Invalid argument")  # what macOS does for some processes

    monkeypatch.setattr(psutil.Process, "environ", refuse)
    monkeypatch.setattr(companions, "MOST_MEGABYTES", 1)
    cells = [
        "%matplotlib inline\n%load_ext autoreload\n%autoreload 2\nimport matplotlib.pyplot as plt",
        "%%time\nplt.plot([1, 2])\nplt.show()\ndisplay('é')",
        "!echo noise\nimport asyncio, os, sys\nos.write(1, b'null\\n')\nawait asyncio.sleep(0)",
        "import ipywidgets, pickle\nipywidgets.interact(lambda n: n, n=3)\nsys.stdin.read()",
        "if hasattr(os, 'fork'): os.fork()",
        "import json, helper\nassert json.dumps(helper.TWO) == open('data/two.txt').read()",
        "open('helper.py', 'w').close()\nos.remove('data/two.txt')",
        "def inner():\n    return [][0]\nassert pickle.loads(pickle.dumps(inner)) is inner",
    ]
    files = {
        "w.ipynb": answer("return inner()", *cells),
        "helper.py": "TWO = 2",
        "json.py": "raise ImportError",
        "data/two.txt": "2",
        "video.mp4": bytes(2**20 + 1),
    }
    before = contents(write(tmp_path, files))
    marks = asyncio.run(mark(read_submission(tmp_path / "w.ipynb"), Limits(), seed=0))
    assert [note.partition(":")[0] for note in marks.notes] == ["It ran without video.mp4"]
    assert "In inner, line 2:  return [][0]" in str(marks)
    assert contents(tmp_path) == before
