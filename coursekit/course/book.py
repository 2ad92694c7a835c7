"""Build the static site from a checkout: run ``make book``."""

import inspect
import re
import shutil
from collections import defaultdict
from pathlib import Path

import nbformat
from joblib import Parallel, delayed
from nbclient import NotebookClient
from nbformat import NotebookNode

import coursekit as ck

from .contents import lessons, parts
from .workfolder import HOME, PARTS

STILL = re.compile(r"<!-- still: (\w+)\((.*)\) -->")
CLASS, FUNCTION = ".. autoclass:: {}.{}\n   :members:\n", ".. autofunction:: {}.{}\n"


def execute_for_print(path: Path) -> None:
    """Run a notebook in place, and keep each demo's picture without its controls."""
    notebook = nbformat.read(path, 4)
    cells = notebook.cells
    notebook.cells = [part for cell in cells for part in [cell, *_draw_still(cell, path)]]
    NotebookClient(notebook, timeout=600, store_widget_state=False).execute()
    notebook.cells = cells
    for cell in cells:
        for output in list(cell.get("outputs", [])):
            marks = output.get("metadata", {}).get("coursekit", {})
            if "controls" in marks:
                cell.outputs.remove(output)
            elif "picture" in marks:
                # With a height as well, the picture would be squashed on a narrow page.
                width = output.metadata.pop("image/png")["width"]
                image = {"alt": output.data["text/plain"], "width": f"{width}px"}
                cell.metadata.mystnb = {"image": image}
    nbformat.write(notebook, path)


def _draw_still(cell: NotebookNode, path: Path) -> list[NotebookNode]:
    """Put a picture where an answer asks for one, and return the code that will draw it.

    A reader of the book can't move the sliders to the setting that the answer speaks of.
    """
    if not (still := STILL.search(cell.source)):
        return []
    demo, settings = still.groups()
    file = path.with_name(f"{path.stem}-{demo}.png")
    picture = f"With `{settings}`:\n\n![The demo above, at those settings]({file.name})"
    cell.source = cell.source.replace(still[0], picture)
    code = f"import pathlib; pathlib.Path({str(file)!r}).write_bytes({demo}.picture({settings}))"
    return [nbformat.v4.new_code_cell(code)]


def reference_pages() -> dict[str, str]:
    """A page of autodoc entries for each topic, covering every public name."""
    entries = defaultdict(list)
    for module in (ck, ck.datasets, ck.plot):
        for name in module.__all__:  # type: ignore[attr-defined]
            if callable(thing := getattr(module, name)):
                _, folder, *rest = thing.__module__.split(".")
                nested = len(rest) > 1 and folder in ("methods", "display")
                entry = CLASS if inspect.isclass(thing) else FUNCTION
                entries[rest[0] if nested else folder].append(entry.format(module.__name__, name))
    prefixes = {"datasets": "ck.datasets", "plot": "ck.plot"}
    return {
        topic: f"{topic.capitalize()}\n{'=' * len(topic)}\n\n"
        f"After ``import coursekit as ck``, each is ``{prefixes.get(topic, 'ck')}.name``.\n\n"
        + "\n".join(lines)
        for topic, lines in entries.items()
    }


def sidebar() -> dict[str, list[str]]:
    """The pages under each of the sidebar's captions."""
    course = {part.title: [lesson.notebook for lesson in part.lessons] for part in parts()}
    taught = [lesson for lesson in lessons() if not lesson.lab]
    return course | {
        "Exercises": [lesson.exercises for lesson in taught],
        "Manual": [f"Contents <{HOME}>", "docs/*", "CHANGELOG"],
        "Instructor's sheets": [f"docs/teaching/{lesson.name}" for lesson in taught[1:]],
        "API reference": ["api/*"],
        "Solutions": [f"solutions/{lesson.name}" for lesson in lessons()],
    }


def front_page(readme: str) -> str:
    """The README, followed by the tables of contents that make the sidebar."""
    trees = (
        "\n".join(["```{toctree}", ":hidden:", ":glob:", f":caption: {caption}", *pages, "```"])
        for caption, pages in sidebar().items()
    )
    return "\n\n".join([readme, *trees])


def build(root: Path) -> int:
    """Write the site to build/book, and return Sphinx's exit status. A warning fails it."""
    from sphinx.cmd.build import build_main

    source, site = root / "build" / "book-source", root / "build" / "book"
    for folder in (source, site):
        shutil.rmtree(folder, ignore_errors=True)
    for part in PARTS:
        shutil.copytree(root / part, source / part, ignore=shutil.ignore_patterns(".*"))
    for page in (HOME, "CHANGELOG.md"):
        shutil.copy(root / page, source)
    (source / "index.md").write_text(front_page((root / "README.md").read_text("utf-8")), "utf-8")
    (source / "api").mkdir()
    for topic, page in reference_pages().items():
        (source / "api" / f"{topic}.rst").write_text(page, "utf-8")
    notebooks = [*source.glob("lessons/*.ipynb"), *source.glob("solutions/*.ipynb")]
    Parallel(n_jobs=2)(delayed(execute_for_print)(path) for path in notebooks)
    options = ["-W", "--keep-going", "-q", "-c", root / "book", "-d", source / ".doctrees"]
    return build_main([str(argument) for argument in [*options, source, site]])


if __name__ == "__main__":
    raise SystemExit(build(Path.cwd()))
