"""What a handout without solutions leaves out."""

import posixpath
import re

WITHHELD = ("solutions/", "docs/teaching/", "docs/teaching.md", "docs/.ipynb_checkpoints/teaching-")
LINK = re.compile(r"\[([^][]+)\]\(([\w./-]+)(?:#[\w-]+)?\)")
COMPARE = re.compile(r" Compare your work with the \[worked answer\]\([\w./-]+\)\.")


def is_withheld(name: str) -> bool:
    """Whether a file, named from the top of the course, is for the instructor alone."""
    return name.startswith(WITHHELD)


def for_students(files: dict[str, bytes]) -> dict[str, bytes]:
    """The course's files, without those that are withheld or any link to them."""
    return {
        name: _unlinked(name, text.decode()).encode() if name.endswith((".md", ".ipynb")) else text
        for name, text in files.items()
        if not is_withheld(name)
    }


def _unlinked(name: str, text: str) -> str:
    def alive(link: re.Match[str]) -> str:
        target = posixpath.normpath(posixpath.join(posixpath.dirname(name), link[2]))
        return link[1] if is_withheld(target) else link[0]

    return LINK.sub(alive, COMPARE.sub("", text))
