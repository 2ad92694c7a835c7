"""Each instructor's sheet agrees with its lesson's slides, and with the plans."""

import re
from unicodedata import normalize

import nbformat
import pytest

from tests.notebooks.running import LESSONS, ROOT, cells

pytestmark = pytest.mark.parametrize("lesson", LESSONS[1:], ids=lambda path: path.stem)
GUIDE = (ROOT / "docs" / "teaching.md").read_text("utf-8")
PLANS = {
    "In one lecture": {n: m for m, n in re.findall(r"^\| (\d\d?) \| (\d\w+) \|", GUIDE, re.M)},
    "In three lectures": dict(re.findall(r"(\d\w+) \((\d+)\)", GUIDE)),
}


def sheet_of(lesson):
    return (ROOT / "docs" / "teaching" / f"{lesson.stem}.md").read_text("utf-8")


def words(text):
    return "".join(filter(str.isalnum, normalize("NFKC", text)))


def test_a_sheet_links_its_lesson_and_names_demos_as_the_slides_do(lesson):
    sheet = sheet_of(lesson)
    assert f"](../../lessons/{lesson.name})" in sheet
    shown = [
        words(cell.source)
        for cell in nbformat.read(lesson, 4).cells
        if cell.metadata.slideshow.slide_type != "notes" and "Predict first" in cell.source
    ]
    asked = re.findall(r"asks\s“(.*?)…”", sheet, re.DOTALL)
    assert asked and [q for q in asked if not any(words(q) in slide for slide in shown)] == []
    demos = re.findall(r"@ck.explore.*?\ndef (\w+)", "\n".join(cells(lesson, "code")), re.DOTALL)
    assert [name for name in demos if f"`{name}`" in sheet] == [], "slides don't show these names"


def test_a_sheets_cuts_fit_the_plans(lesson):
    lines = re.search(r"^\| Part .*\n(\|.*\n)+", sheet_of(lesson), re.M)[0].splitlines()
    header, _, *rows, totals = (line.strip("| ").split(" | ") for line in lines)
    for column, total in enumerate(totals[1:], 1):
        assert sum(int(row[column].replace("cut", "0")) for row in rows) == int(total)
    number = lesson.stem.partition("_")[0]
    planned = {plan: minutes[number] for plan, minutes in PLANS.items() if number in minutes}
    assert dict(zip(header[2:], totals[2:])) == planned


def test_the_exam_answers_are_in_the_bank_alone(lesson):
    assert (ROOT / "exams" / f"{lesson.stem}.md").read_text("utf-8").count("**Answer.**") >= 3
    assert "**Answer.**" not in sheet_of(lesson)
