"""Stage 5: what the checklist found, and its conclusion in words."""

from dataclasses import dataclass, field
from math import hypot
from pathlib import Path
from textwrap import fill
from typing import Any

import pandas as pd

import coursekit as ck

from ...methods.inputs import check_choice
from ...methods.results import Frozen
from ..resampling import ValidationCurve
from .candidates import Method
from .measures import Estimate
from .problems import KINDS, QUESTIONS, Problem, Question
from .read import number_text


@dataclass(frozen=True, eq=False, repr=False)
class Report(Frozen):
    """The result of ``ck.checklist``. A notebook shows it in full.

    Attributes:
        target: the name of what is predicted.
        file: the name of the table's file, if it is known.
        shape: the rows and columns of the table.
        compared: the number of rows on which the methods were compared.
        sampled: whether those were a sample.
        forward: whether scores come from training on the past and testing on the future.
        measure: "balanced accuracy", "R²", or the name of the scorer.
        about_measure: what that means.
        guessing: the score of using no column.
        classes: the number of rows in each class; empty for a quantity.
        methods: the methods that were compared.
        curves: each method's held-out score against k.
        estimate: the held-out score of the whole procedure, the choice of method and k included.
        all_features: the held-out score with no selection, of the model `all_features_model`.
        problems: what is wrong with the data.
        questions: what the data can't decide, each with the score of the other answer.
        method: the method recommended, or None if nothing was found.
        features: the recommended columns' numbers, in the order picked.
        names: their names.
        stability: for each of them, the share of bootstraps that picked it again.
        profiles: for each of them, the target's mean or classes in each category or range.
        at_limit: the best k, if it was the largest tried and more columns remain; else 0.
        pipeline: it predicts from a raw table. None if nothing was found.
        fitted: the number of rows to which it was fitted.
    """

    target: str
    file: str | None
    shape: tuple[int, int]
    compared: int
    sampled: bool
    forward: bool
    measure: str
    about_measure: str
    guessing: float
    classes: dict[Any, int]
    methods: dict[str, Method]
    curves: dict[str, ValidationCurve]
    estimate: Estimate
    all_features: Estimate
    all_features_model: str
    problems: tuple[Problem, ...] = ()
    questions: tuple[Question, ...] = ()
    method: str | None = None
    features: list[int] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    stability: pd.Series = field(default_factory=lambda: pd.Series(dtype=float))
    profiles: tuple[pd.DataFrame, ...] = ()
    at_limit: int = 0
    pipeline: Any = None
    fitted: int = 0

    @property
    def found(self) -> bool:
        """Whether some subset predicts better than luck would."""
        return self.pipeline is not None

    @property
    def verdict(self) -> str:
        """The conclusion, with every question whose answer would change it."""
        return " ".join(self._paragraphs())

    @property
    def conclusion(self) -> str:
        """The columns to keep, and how good they are."""
        rows = "later rows" if self.forward else "unseen rows"
        figure = f"{self.measure} {self.figure(self.estimate)} on {rows}"
        everything, guessing = self.number(self.all_features.score), self.number(self.guessing)
        if self.found:
            return (
                f"To predict {self.target}, keep {len(self.names)} of the {self.shape[1]:,} "
                f"columns: {listed(self.names, 12)}. Expect {figure}, against {everything} with no "
                f"selection and {guessing} for guessing."
            )
        hopes = [q.problem for q in self.questions if q.found]
        opening = f"Nothing was found that predicts {self.target}"
        if hopes:
            opening = f"Whether {self.target} can be predicted depends on a question below. As it "
            opening += "stands, no columns can be recommended"
        if not self.curves:
            return f"{opening}: every column had to be left out."
        return f"{opening}. Selection reaches {figure}, and guessing {guessing}: " + (
            "luck could explain that."
            if self.estimate.score > self.guessing
            else "it is no better."
        )

    @property
    def remarks(self) -> list[str]:
        """What qualifies the conclusion."""
        ours, everything = self.estimate, self.all_features
        loss = everything.score - ours.score
        remarks = []
        if not self.found and everything.beats(self.guessing):
            remarks.append(f"But all the columns together do predict: {self.figure(everything)}.")
        if self.found and loss > 2 * hypot(ours.error, everything.error):
            remarks.append("That loss is more than luck: if only the score matters, keep them all.")
        if self.at_limit:
            remarks.append(
                f"The best score came at the largest size tried, {self.at_limit}, so more columns "
                "may do better: raise max_features."
            )
        if self.sampled:
            fitted = f", and the model was then fitted to {self.fitted:,}" * self.found
            remarks.append(
                f"The scores come from a random sample of {self.compared:,} of the "
                f"{self.shape[0]:,} rows{fitted}."
            )
        return remarks

    def asked(self, question: Question) -> tuple[str, str]:
        """A question in words, and its two answers."""
        where, evidence = question.problem.where, question.problem.evidence
        luck = "" if question.found else " (no better than luck)"
        words = {
            "it": listed(where), "first": where[0], "trust": f"trust={list(where)}",
            "target": self.target, "evidence": f"There, {evidence[0]}",
            "score": self.number(self.estimate.score),
            "other": self.number(question.estimate.score) + luck,
        }  # fmt: skip
        ask, *answers = (part.format(**words) for part in QUESTIONS[question.problem.kind])
        return ask, " ".join(answers)

    @property
    def last_question(self) -> tuple[str, str]:
        """What no table can show, and so is asked of every recommendation."""
        return "Is every kept column known at the moment of prediction?", (
            "One that is recorded later, such as the follow-up time in a study of survival or the "
            "length of a stay, predicts well here and is of no use in practice. Remove any such "
            "column, and run this again."
        )

    def number(self, score: float) -> str:
        """A score, rounded alike wherever it is shown."""
        if abs(self.guessing) > 1 or 0 < abs(self.guessing) < 0.02:  # it has the target's units
            return number_text(score, 3)
        return f"{round(score, 2) + 0:.2f}"

    def figure(self, estimate: Estimate) -> str:
        """A score with its standard error, which is never shown as 0."""
        error = self.number(estimate.error)
        return (
            f"{self.number(estimate.score)} ± {error if float(error) else f'{estimate.error:.1g}'}"
        )

    def flagged(self, kind: str) -> list[Any]:
        """The columns, rows or classes that have one kind of problem, such as "leak"."""
        check_choice("kind", kind, KINDS)
        return [item for problem in self.problems if problem.kind == kind for item in problem.where]

    def table(self) -> pd.DataFrame:
        """Each method at its best k, which flatters it, and the three figures that don't."""
        rows: dict[str, Any] = {
            name: (curve.best, *curve.table().loc[curve.best])
            for name, curve in self.curves.items()
        }
        rows["choosing among these"] = ("", *self.estimate[:2])
        rows["all features"] = ("", *self.all_features[:2])
        rows["guessing"] = ("", self.guessing, 0.0)
        return pd.DataFrame.from_dict(
            rows, "index", columns=["best k", self.measure, "standard error"]
        )

    def save(self, path: str | Path) -> None:
        """Write the report as one HTML file, which needs no other file and no network."""
        Path(path).expanduser().write_text(ck.report_html(self, page=True), encoding="utf-8")

    def _paragraphs(self) -> list[str]:
        asked = [" ".join(self.asked(question)) for question in self.questions if question.matters]
        return [" ".join([self.conclusion, *self.remarks]), *asked]

    def _repr_html_(self) -> str:
        return ck.report_html(self)

    def __repr__(self) -> str:
        lines = self._paragraphs() + [" ".join(self.last_question)] * self.found
        lines += [f"{problem.heading}: {listed(problem.where)}" for problem in self.problems]
        return "\n".join(fill(line, 88, subsequent_indent="  ") for line in lines)


def listed(items: Any, most: int = 8) -> str:
    """Some items as text, cut short if they are many."""
    rest = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(map(str, items[:most])) + rest
