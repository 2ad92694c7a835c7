"""What every lesson and exercise notebook has."""

import re
import tomllib
from itertools import takewhile

import nbformat
import pytest

from coursekit.course.contents import lessons
from coursekit.course.exercises import generated, without_answers, without_outputs
from coursekit.display.quiz import QUIZZES
from coursekit.practice.exercise import all_exercises
from tests.notebooks.running import LESSONS, ROOT, SOLUTIONS, cells


def each(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda p: f"{p.parent.name}-{p.stem}")


@each([lesson for lesson in LESSONS if not lesson.name.startswith("00_")])
def test_lesson_has_its_parts(path):
    prose, code = "\n".join(cells(path, "markdown")), "\n".join(cells(path, "code"))
    assert len(prose.split()) >= 1500
    assert prose.count("**Predict first") >= 3
    assert prose.count("What you should have seen") >= prose.count("**Predict first")
    assert code.count("ck.quiz(") >= 5
    assert "ck.source(" in code
    for part in ("minutes", "## At work", "## Summary", "**Reading", f"../exercises/{path.name}"):
        assert part in prose
    assert sum(exercise.lesson == path.stem for exercise in all_exercises().values()) >= 4
    assert any("BEGIN SOLUTION" in c for c in cells(ROOT / "solutions" / path.name, "markdown"))


@each(LESSONS + SOLUTIONS)
def test_notebook_is_committed_without_outputs(path):
    notebook = nbformat.read(path, 4)
    assert notebook == without_outputs(notebook), "run: make exercises"


@each([*LESSONS, *SOLUTIONS, *sorted(ROOT.glob("docs/**/*.md")), *sorted(ROOT.glob("*.md"))])
def test_links_lead_somewhere(path):
    text = path.read_text("utf-8") if path.suffix == ".md" else "\n".join(cells(path, "markdown"))
    targets = re.findall(r"\]\((?!https?:)([\w./-]+\.\w+)(?:#[\w-]+)?\)", text)
    assert [target for target in targets if not (path.parent / target).exists()] == []


@each(SOLUTIONS)
def test_exercises_are_up_to_date_and_hold_no_answer(path):
    solution = nbformat.read(path, 4)
    exercise = nbformat.read(ROOT / "exercises" / path.name, 4)
    assert exercise == without_answers(solution), "run: make exercises"
    text = "\n".join(cell.source for cell in exercise.cells)
    assert not re.search("BEGIN|END SOLUTION|HIDDEN|ck.require", text)
    ids = [e.id for e in all_exercises().values() if e.lesson == path.stem]
    assert re.findall(r'^ck\.check\("(\w+)", \1\)', text, re.MULTILINE) == ids
    assert text.count("raise NotImplementedError") == len(ids)


def test_what_follows_from_the_contents_is_up_to_date():
    stale = [path for path, text in generated(ROOT).items() if path.read_text("utf-8") != text]
    assert stale == [], "run: make exercises"
    for page, folder in [("README.md", "lessons"), ("docs/teaching.md", "teaching")]:
        text = (ROOT / page).read_text("utf-8")
        assert all(f"({folder}/{lesson.stem}." in text for lesson in LESSONS[1:]), page


@each(LESSONS[1:])
def test_a_lessons_opening_agrees_with_the_contents(path):
    earlier = list(takewhile(lambda lesson: lesson.name != path.stem, lessons()))
    lesson, prose = lessons()[len(earlier)], cells(path, "markdown")
    assert prose[0].startswith(f"# {lesson.number} · {lesson.title}\n")
    opening = next(part for part in "\n\n".join(prose).split("\n\n") if "builds on" in part)
    assert f"about {lesson.minutes} minutes" in opening, "see coursekit/course/contents.toml"
    assert set(re.findall(r"\]\(([^\W_]+)_\w+\.ipynb", opening)) == set(lesson.needs)
    assert set(lesson.needs) <= {before.number for before in earlier}


def test_the_short_paths_hold_all_that_their_lessons_build_on():
    needs = {lesson.number: set(lesson.needs) for lesson in lessons()}
    order = list(needs)
    paths = re.findall(r"^- For .*, take (.*)\.$", "\n".join(cells(LESSONS[0], "markdown")), re.M)
    assert len(paths) == 2
    for path in paths:
        taken = {order[0]}
        for span in re.split(", | and ", path):
            ends = [order.index(number) for number in span.split("–")]
            taken |= set(order[ends[0] : ends[-1] + 1])
        assert {number: needs[number] - taken for number in taken if needs[number] - taken} == {}


@each(LESSONS)
def test_a_quiz_cell_holds_only_the_name_of_its_quiz(path):
    stored = tomllib.loads((QUIZZES / f"{path.stem}.toml").read_text("utf-8"))
    allowed = {f'# Quiz: run this cell\nck.quiz("{path.stem}/{number}")' for number in stored}
    quizzes = [code for code in cells(path, "code") if "ck.quiz(" in code]
    assert quizzes and set(quizzes) <= allowed and len(set(quizzes)) == len(quizzes)


def test_there_is_no_exercise_without_a_solution():
    assert sorted(p.name for p in ROOT.glob("exercises/*.ipynb")) == [p.name for p in SOLUTIONS]
