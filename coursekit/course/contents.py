"""The lessons, in order, as ``contents.toml`` lists them."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

COURSE = "Feature selection and extraction"


@dataclass(frozen=True)
class Lesson:
    """A lesson or a lab. ``contents.toml`` explains the fields."""

    name: str
    title: str
    teaches: str
    minutes: int
    needs: Sequence[str] = ()
    lab: bool = False

    @property
    def number(self) -> str:
        """Such as "07", "07b" or "lab1"."""
        return self.name.partition("_")[0]

    @property
    def label(self) -> str:
        """What a link to it says."""
        return self.title if self.lab else f"{self.number} {self.title}"

    @property
    def exercises(self) -> str:
        """Its notebook of exercises, from the top of the course."""
        return f"exercises/{self.name}.ipynb"

    @property
    def notebook(self) -> str:
        """The notebook to open first, from the top of the course."""
        return self.exercises if self.lab else f"lessons/{self.name}.ipynb"


@dataclass(frozen=True)
class Part:
    """The lessons that answer one question."""

    title: str
    question: str
    lessons: list[Lesson]


@cache
def parts() -> list[Part]:
    """The parts of the course."""
    listed = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))["part"]
    return [
        Part(part["title"], part["question"], [Lesson(**lesson) for lesson in part["lesson"]])
        for part in listed
    ]


def lessons() -> list[Lesson]:
    """Every lesson and lab."""
    return [lesson for part in parts() for lesson in part.lessons]
