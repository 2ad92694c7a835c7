"""The links and tables that follow from the contents. ``make exercises`` writes them."""

import re
from copy import deepcopy

from nbformat import NotebookNode, v4

from .contents import Lesson, lessons, parts
from .home import table
from .workfolder import HOME

FOOTER = "footer"  #: the id of a notebook's last cell


def footer(lesson: Lesson, folder: str) -> str:
    """The links that end a lesson's notebook in this folder: what comes next, and the way home."""
    course = lessons()
    place = course.index(lesson)
    onward = [f"[{after.label}](../{after.notebook})" for after in course[place + 1 :][:1]]
    if folder == "lessons":
        onward.insert(0, f"[the exercises](../{lesson.exercises})")
        back = course[:place][-1:]
    else:
        back = [] if lesson.lab else [lesson]
    links = [f"[← {before.label}](../{before.notebook})" for before in back]
    links += [f"[Home](../{HOME})", "[Glossary](../docs/glossary.md)"]
    ending = f"**Next:** {', then '.join(onward)}." if onward else "That is the end of the course."
    return f"{ending}\n\n{' · '.join(links)}"


def with_contents(notebook: NotebookNode, lesson: Lesson, folder: str) -> NotebookNode:
    """A notebook with its footer, and any table of the contents, up to date."""
    notebook = deepcopy(notebook)
    notebook.cells = [cell for cell in notebook.cells if cell.id != FOOTER]
    for cell in notebook.cells:
        cell.source = with_tables(cell.source)
    metadata = {"slideshow": {"slide_type": "notes"}} if folder == "lessons" else {}
    last = v4.new_markdown_cell(footer(lesson, folder), id=FOOTER, metadata=metadata)
    notebook.cells.append(last)
    return notebook


def with_tables(text: str) -> str:
    """Markdown with new rows in each table of the contents, which is known by its header."""
    for header, rows in _tables().items():
        old = re.search(rf"^{re.escape(header)}\n\|[-|]+(\n\|.*)*", text, re.MULTILINE)
        if old:
            text = text.replace(old[0], table(header, rows))
    return text


def _tables() -> dict[str, list[list[str]]]:
    taught = [lesson for lesson in lessons()[1:] if not lesson.lab]
    return {
        "| Lesson | What it teaches |": [
            [f"[{lesson.label}]({lesson.notebook})", lesson.teaches] for lesson in lessons()
        ],
        "| Sheet | Builds on |": [
            [f"[{lesson.label}](teaching/{lesson.name}.md)", ", ".join(lesson.needs)]
            for lesson in taught
        ],
        "| Part | Lessons | The question |": [
            [part.title, _span(part.lessons), part.question] for part in parts()
        ],
    }


def _span(some: list[Lesson]) -> str:
    numbers = [lesson.number for lesson in some if not lesson.lab]
    return "–".join(numbers[:1] + numbers[1:][-1:])
