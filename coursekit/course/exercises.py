"""Generate ``exercises/``, and all that follows from the contents: run ``make exercises``."""

import re
from copy import deepcopy
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from .contents import lessons
from .derived import with_contents, with_tables
from .home import blank_page
from .workfolder import HOME

# In Markdown the markers stand in HTML comments, so that they don't show as headings.
SOLUTION = re.compile(
    r"^( *)(?:<!-- )?### BEGIN SOLUTION.*?### END SOLUTION(?: -->)?$", re.DOTALL | re.MULTILINE
)
HIDDEN_TESTS = re.compile(
    r"\n? *### BEGIN HIDDEN TESTS$.*?### END HIDDEN TESTS$", re.DOTALL | re.MULTILINE
)
STUBS = {
    "code": r"\1raise NotImplementedError  # replace this line with your answer",
    "markdown": "*Your answer: double-click here to write it, or work on paper.*",
}
#: A Markdown cell with this tag explains an answer, and is left out of the exercise.
EXPLANATION = "explanation"


def without_answers(solution: NotebookNode) -> NotebookNode:
    """The student's version of a solution notebook."""
    notebook = deepcopy(solution)
    notebook.cells = [c for c in notebook.cells if EXPLANATION not in c.metadata.get("tags", [])]
    for cell in notebook.cells:
        cell.source = SOLUTION.sub(STUBS[cell.cell_type], HIDDEN_TESTS.sub("", cell.source))
    return notebook


def without_outputs(notebook: NotebookNode) -> NotebookNode:
    """A notebook as it is committed: nothing in it comes from running it."""
    notebook = deepcopy(notebook)
    notebook.metadata.pop("widgets", None)
    notebook.metadata.language_info = {"name": "python"}
    for cell in notebook.cells:
        cell.metadata.pop("execution", None)
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    return notebook


def generated(root: Path) -> dict[Path, str]:
    """What each file of a checkout that is generated, or partly so, should hold."""
    files = {root / HOME: blank_page()}
    for path in (root / "README.md", root / "docs" / "teaching.md"):
        files[path] = with_tables(path.read_text("utf-8"))
    for lesson in lessons():
        for folder in ["solutions"] if lesson.lab else ["lessons", "solutions"]:
            path = root / folder / f"{lesson.name}.ipynb"
            notebook = with_contents(without_outputs(nbformat.read(path, 4)), lesson, folder)
            files[path] = nbformat.writes(notebook) + "\n"
            if folder == "solutions":
                files[root / lesson.exercises] = nbformat.writes(without_answers(notebook)) + "\n"
    if unlisted := {*root.glob("lessons/*.ipynb"), *root.glob("solutions/*.ipynb")} - files.keys():
        raise ValueError(f"Add {min(unlisted).stem} to coursekit/course/contents.toml.")
    return files


if __name__ == "__main__":
    for path, text in generated(Path.cwd()).items():
        path.write_text(text, "utf-8", newline="\n")
