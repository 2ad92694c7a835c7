"""The kinds of trouble that a table can have, and the questions that only its owner can answer."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from .measures import Estimate


class Kind(NamedTuple):
    """What is done about one kind of trouble, why, and what it is found in."""

    action: str
    advice: str
    found_in: str = "column"


KINDS = {
    "leak": Kind(
        "left out",
        "Alone it gives away the target, or much of one class. It may be a leak: something that "
        "is recorded after the outcome, and won't be there for a new row. Or it may be a true "
        "marker. The data can't tell which.",
    ),
    "wild target": Kind(
        "left out",
        "The target is so far from all the others that it would decide every score by itself.",
        "row",
    ),
    "ID": Kind("left out", "It names or numbers the rows, which says nothing about a new row."),
    "group": Kind(
        "left out",
        "It seems to say which rows belong together, as a patient's name does. Rows that share a "
        "value were never split between training and testing.",
    ),
    "unclear date": Kind(
        "left out", "Day and month could be swapped. To use it, write the dates as 2024-12-31."
    ),
    "constant": Kind("left out", "It is the same in every row."),
    "duplicate column": Kind("left out", "It is an exact copy of an earlier column."),
    "rare class": Kind("left out", "A class needs five independent rows or groups.", "class"),
    "time order": Kind(
        "followed",
        "The rows are in the order of this date, so every score comes from training on earlier "
        "rows and testing on later ones.",
    ),
    "date": Kind(
        "kept", "It was offered as a point in time, and as a time of year, of week and of day."
    ),
    "counter": Kind(
        "kept",
        "It could be a measurement, such as a year or an age, or it could just number the rows.",
    ),
    "possible group": Kind(
        "kept",
        "Rows that share a value are alike in the other columns too, as one person's visits are.",
    ),
    "many perfect features": Kind(
        "kept",
        "With so many columns that each give away the target, the task is probably easy. But "
        "check that the classes were not measured in different batches.",
    ),
    "missing values": Kind(
        "filled in",
        "A missing number was given the middle value of the training rows. Where gaps are "
        "frequent, the model was also told where they are.",
    ),
    "duplicate row": Kind(
        "kept", "It repeats an earlier row. No row was tested on its own copy.", "row"
    ),
    "suspect label": Kind(
        "kept",
        "Check the record: a model that had not seen the row firmly disagrees with its target.",
        "row",
    ),
    "extreme value": Kind(
        "kept", "Check the record: a value is far from all the others in its column.", "row"
    ),
}

#: For each kind that the data can't settle: the question, what was done, and the other answer.
QUESTIONS = {
    "leak": (
        "When is {it} measured?",
        "Alone it gives away much or all of {target}, so it was left out: the score without it "
        "is {score}.",
        "If it is known before {target} is, the score with it is {other}: keep it with {trust}.",
    ),
    "wild target": (
        "Is {target} mistyped in row {it}?",
        "{evidence} The score without it is {score}.",
        "If it is right, the score with it is {other}: keep it with trust=[{target!r}].",
    ),
    "ID": (
        "Does {it} only number the rows?",
        "It was left out: the score without it is {score}.",
        "If it is a real measurement, the score with it is {other}: keep it with {trust}.",
    ),
    "group": (
        "Will new rows have new values of {it}?",
        "It was left out, and testing was on values that the model had not seen: that scores "
        "{score}.",
        "If new rows will share its values, and it is known before {target} is, the score is "
        "{other}: keep it with {trust}.",
    ),
    "time order": (
        "Will you predict later rows?",
        "The rows are in the order of {it}, so the past was used to predict the future: that "
        "scores {score}.",
        "For other rows of the same period the score is {other}: ask for that with {trust}.",
    ),
    "date": (
        "Will you predict rows with a later {it}?",
        "The score {score} is for other rows of the same period.",
        "From the past to the future it is {other}: ask for that with time={first!r}.",
    ),
    "counter": (
        "Is {it} a real measurement?",
        "It was kept: the score with it is {score}.",
        "If it only numbers the rows, the score without it is {other}: remove the column.",
    ),
    "possible group": (
        "Will new rows have new values of {it}?",
        "The score {score} is for more rows with the values seen here.",
        "For new values it is {other}: ask for that with groups={first!r}.",
    ),
}
#: The others reach the verdict only if the answer matters.
ALWAYS_ASKED = ("leak", "wild target", "time order")


@dataclass(frozen=True)
class Problem:
    """One kind of trouble.

    Attributes:
        where: the columns by name, the rows as the table's index has them, or the classes.
        evidence: for each of those, what was seen.
    """

    kind: str
    where: tuple[Any, ...]
    evidence: tuple[str, ...]

    @property
    def advice(self) -> str:
        """What was done about it, and why."""
        return f"{KINDS[self.kind].action.capitalize()}. {KINDS[self.kind].advice}"

    @property
    def heading(self) -> str:
        """The kind, and in a word or two what was done."""
        return f"{self.kind} ({KINDS[self.kind].action})"


@dataclass(frozen=True)
class Question:
    """Something that the data can't decide, with the score that the other answer would give.

    Attributes:
        problem: what raised it.
        estimate: the held-out score under the other answer.
        found: whether that score beats luck.
        matters: whether it is worth a place in the verdict.
    """

    problem: Problem
    estimate: Estimate
    found: bool
    matters: bool


def problem(kind: str, evidence: Any) -> Problem:
    """Make one from pairs of a place and what was seen there."""
    pairs = list(evidence)
    return Problem(kind, tuple(where for where, _ in pairs), tuple(seen for _, seen in pairs))
