"""The home page: the contents, and in JupyterLab the student's progress through them."""

import re
from collections.abc import Iterable, Sequence

from .contents import COURSE, Lesson, lessons, parts
from .progress import Progress

TITLE = f"# {COURSE}\n"
MANUAL = "[Glossary](docs/glossary.md) · [How to study](docs/studying.md)"


def blank_page() -> str:
    """The page as it is stored, which is what any other program shows."""
    first = lessons()[0]
    opening = (
        f"Begin with [{first.label}]({first.notebook}). In the course's JupyterLab this page also "
        "shows what you have passed, where you stopped and what is next. "
        "Elsewhere, `coursekit check` tells you."
    )
    return _page([opening], {lesson.name: "Exercises" for lesson in lessons()})


def page(progress: Progress) -> str:
    """The page for one student."""
    opening = []
    if step := progress.next_step():
        opening.append(f"**Next:** [{step.label}]({step.notebook}){step.detail}.")
    if place := progress.stopped:
        section = f", at “{_plain(place.heading)}”" if place.heading else ""
        anchor = f"#cell-id={place.cell}" if re.fullmatch(r"[\w-]+", place.cell) else ""
        opening.append(f"**You stopped** in [{place.label}{section}]({place.notebook}{anchor}).")
    total = f"**You have passed** {progress.count(lessons())} exercises."
    if progress.unchecked:
        total += f" *Checking {_plain(', '.join(path.name for path in progress.unchecked))}…*"
    notes = [f"**Note:** {_plain(note)}" for note in progress.notes]
    marks = {
        lesson.name: f"{progress.count([lesson])} {progress.ticks(lesson)}".replace(" ", "&nbsp;")
        for lesson in lessons()
    }
    return _page([*opening, total, *notes], marks, "✓ passed · ✗ not yet · ○ not attempted")


def table(header: str, rows: Iterable[Sequence[str]]) -> str:
    """A Markdown table."""
    rule = "|" + "---|" * (header.count("|") - 1)
    return "\n".join([header, rule, *(f"| {' | '.join(row)} |" for row in rows)])


def _page(opening: list[str], marks: dict[str, str], *closing: str) -> str:
    def row(lesson: Lesson) -> list[str]:
        link = f"[{lesson.label}]({lesson.notebook})"
        exercises = f"[{marks[lesson.name]}]({lesson.exercises})"
        return [link, lesson.teaches, str(lesson.minutes), exercises]

    rows = []
    for part in parts():
        rows += [[f"**{part.title}**", f"**{part.question}**", "", ""], *map(row, part.lessons)]
    contents = table("| Lesson | What it teaches | Minutes | Exercises |", rows)
    return TITLE + "\n" + "\n\n".join([*opening, MANUAL, contents, *closing]) + "\n"


def _plain(text: str) -> str:
    """A student's own text, in a form that Markdown, HTML and MathJax leave alone."""
    return re.sub(r"[^\w .,:]|_", lambda sign: f"&#{ord(sign[0])};", text.replace("$", ""))
