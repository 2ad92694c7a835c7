"""Which lessons the class is marked on."""

from collections import Counter
from functools import cache

from ...practice.exercise import all_exercises
from ..submission import Submission
from .work import Work


@cache
def all_lessons() -> tuple[str, ...]:
    """The lessons that have exercises, in the order of the course."""
    return tuple(dict.fromkeys(exercise.lesson for exercise in all_exercises().values()))


def lesson_named(word: str, lessons: tuple[str, ...]) -> str:
    """The lesson that a word names, in full or by its first part: 2, 02, 07b or 02_ranking."""
    word = word.removesuffix(".ipynb")
    fitting = [x for x in lessons if x == word] or [
        x for x in lessons if x.partition("_")[0].lstrip("0") == word.lstrip("0")
    ]
    if len(fitting) != 1:
        trouble = "More than one lesson is called" if fitting else "There is no lesson"
        raise ValueError(f"{trouble} {word!r}. Choose from {', '.join(fitting or lessons)}.")
    return fitting[0]


def lessons_set(works: list[Work]) -> tuple[list[str], Counter[str]]:
    """The lessons that the class seems to have been set, and how many students did each other one.

    One student's stray notebook, or their whole work folder, must not change what everyone is
    marked out of. So a lesson counts if a quarter of the students chose to hand it in, or if more
    than half worked on it.
    """
    works = [work for work in works if work.notebooks]
    chosen = Counter(x for work in works if not _is_everything(work) for x in _lessons(work))
    begun = Counter(x for work in works for x in _lessons(work, begun=True))
    votes = (chosen | begun) or Counter(x for work in works for x in _lessons(work))
    lessons = [
        x for x in all_lessons() if 4 * chosen[x] >= len(works) > 0 or 2 * begun[x] > len(works)
    ]
    lessons = lessons or [x for x in all_lessons() if 0 < votes[x] == max(votes.values())]
    return lessons, Counter({x: votes[x] for x in all_lessons() if votes[x] and x not in lessons})


def _is_everything(work: Work) -> bool:
    return work.is_whole or 2 * len(_lessons(work)) > len(all_lessons())


def _lessons(work: Work, begun: bool = False) -> set[str]:
    return {x for s in work.notebooks if not (begun and _is_blank(s)) for x in s.lessons}


def _is_blank(notebook: Submission) -> bool:
    stubs = sum(code.count("raise NotImplementedError") for code in notebook.cells.values())
    return stubs >= len(notebook.exercise_ids)
