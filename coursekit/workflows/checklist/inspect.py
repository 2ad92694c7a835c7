"""Stage 2: what is wrong with the table, before any model is fitted.

What the data proves is acted on. What it can't decide gets the careful answer, and a Doubt that
holds the other answer, so that both can be scored.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from ...methods.inputs import constant_columns
from ...methods.types import Indices, Vector
from .folds import FOLDS, spans_enough
from .problems import KINDS, Problem, problem
from .read import Study
from .related import class_sizes, first_alike, grouped_by, look_alikes, original_rows, tied
from .suspects import out_of_range, stragglers
from .too_good import Leak, leaks

SAMPLE = 5_000  #: the most rows on which the methods are compared
CLASS_SAMPLE = 200  #: a sample holds this many rows of each class, if there are so many
MOST_LEAKS = 10  #: more perfect features than this mean an easy problem, not a leak

Change = Callable[[Study], Study]


class Doubt(NamedTuple):
    """A problem that could be read the other way, and the change that would read it so."""

    problem: Problem
    otherwise: Change


class Inspection:
    """The study as it will be compared, with what was found on the way there.

    Attributes:
        usable: all the rows that could be used. Those of the study may be a sample of them.
    """

    def __init__(self, study: Study, trust: Collection[str], balanced: bool, seed: int) -> None:
        self.source, self.study = study.source, study
        if unknown := sorted({*trust} - {*self.source.names, self.source.target}):
            raise ValueError(f"trust names {unknown}, and X has no such columns.")
        self.trusted = {j for j, name in enumerate(self.source.names) if name in trust}
        self.may_group = not self.source.related
        self.found: dict[str, Problem] = {}
        self.doubts: list[Doubt] = []

        self.check_classes()
        if not study.classifies and self.source.target not in trust:
            self.check_wild_targets()
        self.check_columns()
        self.usable = self.study.rows
        self.study = sampled(self.study, SAMPLE, CLASS_SAMPLE if balanced else 2 * FOLDS, seed)
        ids, leaking = self.check_giveaways()
        self.check_copied_rows()
        self.check_groups(ids, leaking)
        self.check_look_alikes()
        self.check_dates()
        self.check_gaps()
        if (count := self.study.units.max() + 1) < FOLDS:
            raise ValueError(
                f"There are {count} independent groups of rows (groups that share an identical "
                f"row count as one), and the checklist needs at least {FOLDS}."
            )

    @property
    def problems(self) -> list[Problem]:
        return [self.found[kind] for kind in KINDS if kind in self.found]

    def check_classes(self) -> None:
        study = self.study
        if not study.classifies or study.units.max() + 1 < FOLDS:
            return
        sizes = class_sizes(study)
        if np.sum(sizes >= FOLDS) < 2:
            raise ValueError(
                f"The checklist needs two classes with at least {FOLDS} independent rows or "
                f"groups each, and the largest two have {sorted(sizes.tolist())[-2:]}."
            )
        classes = zip(np.unique(study.labels).tolist(), sizes)
        self.note("rare class", [(c, f"It has {size}.") for c, size in classes if size < FOLDS])
        self.study = replace(study, rows=study.rows[sizes[study.y] >= FOLDS])

    def check_wild_targets(self) -> None:
        study, far = self.study, stragglers(self.study.y)
        squares = (study.y - np.median(study.y)) ** 2
        if squares[far].sum() > squares.sum() / 10:
            wild = study.rows[far]
            self.note(
                "wild target",
                zip(study.row_names(far), out_of_range(self.source.target, study.y, far)),
                lambda study: replace(study, rows=np.union1d(study.rows, wild)),
            )
            self.study = replace(study, rows=np.delete(study.rows, far))

    def check_columns(self) -> None:
        """Constants, copies, and dates that can't be read."""
        source, values = self.source, self.study.values
        same = constant_columns(values)  # a value and gaps is not constant: gaps may say something
        if not sparse.issparse(values):
            same |= np.isnan(values).all(axis=0)
        first = values[[0]].toarray()[0] if sparse.issparse(values) else values[0]
        constant = np.intersect1d(np.flatnonzero(same), self.study.columns).tolist()
        self.leave_out("constant", {j: f"It is {source.text(j, first[j])}." for j in constant})
        columns = self.study.columns
        # Categories are numbered as they appear, so two columns of names have the same codes.
        originals = columns[first_alike(values[:, columns].T)].tolist()
        copies = {
            j: f"It repeats {source.names[i]}."
            for j, i in zip(columns.tolist(), originals)
            if i != j and j not in self.trusted and source.levels.get(i) == source.levels.get(j)
        }
        self.leave_out("duplicate column", copies)

    def check_giveaways(self) -> tuple[dict[int, str], dict[int, Leak]]:
        """Bar IDs and leaks. They are noted later, once it is known which of them are groups."""
        study, source = self.study, self.source
        leaking = {j: leak for j, leak in leaks(study).items() if j not in self.trusted}
        if len(leaking) > MOST_LEAKS:
            self.note_columns("many perfect features", {j: k.evidence for j, k in leaking.items()})
            leaking = {}
        ids, counters = {}, {}
        whole = replace(study, rows=self.usable)
        for j in sorted({*_without_fractions(study)} - self.trusted):
            x = whole.column(j)
            x = x[~np.isnan(x)]
            count = len(pd.unique(x))
            if j in source.levels:
                if j not in leaking and j not in source.unclear and count > max(9, len(x) / 2):
                    ids[j] = f"It has {count:,} different texts in {len(x):,} rows."
            elif count == len(x) > len(whole.y) / 2 and (seen := _counts(x)):
                leak = leaking.pop(j, None)
                if len(x) == len(whole.y) and np.isin(x - whole.rows, [0, 1]).all():
                    ids[j] = "It is the row's number."
                elif leak and (study.classifies or _in_order(study.y[study.column(j).argsort()])):
                    ids[j] = f"{seen} They follow {source.target}, as in a sorted file."
                else:
                    counters[j] = seen
        unclear = {*source.unclear} & {*study.columns.tolist()} - {*leaking} - self.trusted
        self.leave_out("unclear date", {j: f"It has {source.levels[j][0]}." for j in unclear})
        self.note_columns("counter", counters, lambda study: without(study, counters))
        self.study = without(self.study, [*ids, *leaking])
        return ids, leaking

    def check_copied_rows(self) -> None:
        """A copy may have got a number of its own, so counters are not compared."""
        counters = self.found.get("counter", problem("counter", [])).where
        study = without(self.study, [self.source.names.index(name) for name in counters])
        originals = original_rows(study)
        copies = np.flatnonzero(originals != np.arange(len(originals)))
        seen = (f"It repeats row {name}." for name in study.row_names(originals[copies]))
        self.note("duplicate row", zip(study.row_names(copies), seen))
        self.study = tied(self.study, originals)

    def check_groups(self, ids: dict[int, str], leaking: dict[int, Leak]) -> None:
        """Leaving a patient's name out is not enough: a model knows them by their measurements."""
        apart, groups = self.study.groups, {}
        leaks = {j: leak.evidence for j, leak in leaking.items()}
        codes = [*ids, *(j for j, leak in leaking.items() if leak.how != "one-sided")]
        for j in sorted(codes, key=lambda j: len(np.unique(self.study.column(j)))):
            if self.may_group and (grouped := grouped_by(self.study, j)):
                self.study = grouped
                if j in ids or leaking[j].how == "value":
                    seen = (ids if j in ids else leaks).pop(j)
                    groups[j] = f"{seen} It makes {grouped.units.max() + 1:,} groups."
                else:
                    leaks[j] += " Rows that share its value were kept together."

        def taken_as_they_are(columns: Collection[int]) -> Change:
            ties = self.study.groups if groups and columns is not groups else apart
            return lambda study: replace(with_columns(study, columns), groups=ties)

        self.note_columns("leak", leaks, taken_as_they_are(leaks))
        self.note_columns("group", groups, taken_as_they_are(groups))
        self.note_columns("ID", ids)
        # A text that hardly repeats is of no use to any model, so only a number leaves a doubt.
        numbers = {j: seen for j, seen in ids.items() if j not in self.source.levels}
        self.doubt("ID", numbers, lambda study: with_columns(study, numbers))

    def check_look_alikes(self) -> None:
        shares = look_alikes(self.study) if self.may_group and "group" not in self.found else {}
        likely = [j for j, share in shares.items() if share > 0.5 and j not in self.trusted]
        if likely := [j for j in likely if grouped_by(self.study, j)]:
            j = max(likely, key=shares.__getitem__)
            seen = {j: f"{shares[j]:.0%} of the rows share it with the row most like them."}
            self.doubt("possible group", seen, lambda s: without(grouped_by(s, j) or s, [j]))

    def check_dates(self) -> None:
        """A date in whose order the rows stand is their time. Any date is a feature too."""
        source, study = self.source, self.study
        dates = {j: study.column(j) for j in source.dates if j in study.columns}
        spans = {
            j: f"It runs from {source.text(j, np.nanmin(x))} to {source.text(j, np.nanmax(x))}."
            for j, x in dates.items()
            if not np.isnan(x).all()
        }
        self.note_columns("date", spans)
        clocks = [
            j
            for j, x in dates.items()
            if j not in self.trusted and not np.isnan(x).any() and spans_enough(x)
        ]
        if not clocks or not self.may_group or "group" in self.found:
            return
        j = max(clocks, key=lambda j: _in_order(dates[j]))
        time = source.values[:, j]
        if _in_order(dates[j]) and not (study.classifies and _in_order(study.y)):
            self.note_columns("time order", {j: spans[j]}, lambda study: replace(study, time=None))
            self.study = replace(study, time=time)
        else:
            self.doubt("date", {j: spans[j]}, lambda study: replace(study, time=time))

    def check_gaps(self) -> None:
        values, columns = self.source.values, self.study.columns.tolist()
        if not sparse.issparse(values):
            gaps, n = np.isnan(values).sum(axis=0), len(values)
            seen = {j: f"It is empty in {gaps[j]:,} of {n:,} rows." for j in columns if gaps[j]}
            self.note_columns("missing values", seen)

    def named(self, kind: str, evidence: Mapping[int, str]) -> Problem:
        return problem(kind, ((self.source.names[j], evidence[j]) for j in sorted(evidence)))

    def note(self, kind: str, evidence: Any, otherwise: Any = None) -> None:
        if (found := problem(kind, evidence)).where:
            self.found[kind] = found
            self.doubts += [Doubt(found, otherwise)] if otherwise else []

    def note_columns(self, kind: str, evidence: Mapping[int, str], otherwise: Any = None) -> None:
        found = self.named(kind, evidence)
        self.note(kind, zip(found.where, found.evidence), otherwise)

    def doubt(self, kind: str, evidence: Mapping[int, str], otherwise: Change) -> None:
        self.doubts += [Doubt(self.named(kind, evidence), otherwise)] if evidence else []

    def leave_out(self, kind: str, evidence: Mapping[int, str]) -> None:
        self.note_columns(kind, evidence)
        self.study = without(self.study, evidence)


def without(study: Study, columns: Collection[int]) -> Study:
    """The study with these columns barred from selection."""
    return replace(study, columns=np.setdiff1d(study.columns, list(columns)).astype(int))


def with_columns(study: Study, columns: Collection[int]) -> Study:
    """The study with these columns allowed again."""
    return replace(study, columns=np.union1d(study.columns, list(columns)).astype(int))


def sampled(study: Study, size: int, of_each_class: int, seed: int) -> Study:
    """The study of about so many random rows, with a rare class topped up."""
    if len(study.rows) <= size:
        return study
    order = np.random.default_rng(seed).permutation(len(study.rows))
    keep = np.arange(len(order)) < size
    if study.classifies:
        keep |= pd.Series(order).groupby(study.y[order]).cumcount().to_numpy() < of_each_class
    return replace(study, rows=study.rows[np.sort(order[keep])])


def _without_fractions(study: Study) -> list[int]:
    """The columns of text, and of whole numbers that spread widely enough to count the rows."""
    values, n = study.values, len(study.y)
    if sparse.issparse(values):
        wide = np.bincount(values.indices, minlength=values.shape[1]) >= n - 1
    else:
        wide = ~(values[:3] % 1 > 0).any(axis=0)
        wide[wide] = np.fmax.reduce(values[:, wide]) - np.fmin.reduce(values[:, wide]) >= n / 2
    wide[list(study.source.levels)], wide[list(study.source.dates)] = True, False
    columns: Indices = study.columns[wide[study.columns]]
    return columns.tolist()


def _counts(x: Vector) -> str:
    """What makes these different numbers look like a count of the rows, if anything does."""
    if (x % 1).any() or not (_in_order(x) or np.ptp(x) < 1.2 * len(x)):
        return ""
    how = "in order" if _in_order(x) else "with hardly a gap"
    return f"Its whole numbers run from {x.min():.0f} to {x.max():.0f}, {how}, and none repeats."


def _in_order(x: Vector) -> bool:
    return bool((np.diff(x) >= 0).all() or (np.diff(x) <= 0).all())
