"""Make a class's submissions, and grade them through the real command."""

import csv
import io
import json
import subprocess
import sys
from zipfile import ZIP_DEFLATED, ZipFile

from tests.notebooks.running import ROOT

COMMAND = [sys.executable, "-m", "coursekit"]
SOLVED = (ROOT / "tests" / "course" / "stored" / "02_solved.json").read_bytes()


def notebook(*cells):
    cells = [{"cell_type": "code", "source": code, "metadata": {}} for code in cells]
    return json.dumps({"cells": cells}).encode()


def answer(body, *cells):
    """A notebook for lesson 02 that answers pairwise_auc alone, and so is quick to mark."""
    return notebook(*cells, f"def pairwise_auc(x, y):\n    {body}")


AUC = "d = x[y == 1][:, None] - x[y == 0]; return (d > 0).mean() + (d == 0).mean() / 2"
RIGHT, WRONG = answer(AUC), answer("return 1 / 0")


def course_file(name):
    return (ROOT / name).read_bytes()


def zipped(files):
    content = io.BytesIO()
    with ZipFile(content, "w", ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def write(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
    return folder


def grade(folder, *arguments, status=0, command=COMMAND, **options):
    """Run the command in a folder, and return all that it printed."""
    run = subprocess.run(
        [*command, "grade", *map(str, arguments)],
        cwd=folder, capture_output=True, encoding="utf-8", **options,
    )  # fmt: skip
    assert run.returncode == status and "Traceback" not in run.stderr, run.stdout + run.stderr
    return run.stdout + run.stderr


def read_grades(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def totals(path):
    return {name: int(row["total"]) for name, row in read_grades(path).items()}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
