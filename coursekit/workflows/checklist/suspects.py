"""Rows that deserve a second look."""

from collections.abc import Iterable

import numpy as np

from ...methods.types import Indices, Matrix, Vector
from .problems import Problem, problem
from .read import Study, number_text

GAP = 4  #: stragglers are this many times as far from the median as any other value
UNLIKELY = 0.02  #: a label is suspect only if its probability is lower than this
FALSE_ALARMS = 0.2  #: the share of the suspect labels that may be expected to be right


def stragglers(x: Vector) -> Indices:
    """The few values that are cut off from all the rest, the farthest first.

    A long tail has none, since each of its values has another not far behind it.
    """
    present = np.flatnonzero(~np.isnan(x))
    if len(present) < 10:
        return present[:0]
    distance = abs(x[present] - np.median(x[present]))
    far = np.argsort(-distance, kind="stable")[: max(3, len(present) // 100) + 1]
    rest = distance[far[1:]]
    cuts = np.flatnonzero((distance[far[:-1]] > GAP * rest) & (rest > 0))
    return present[far[: cuts[-1] + 1 if len(cuts) else 0]]


def out_of_range(name: str, x: Vector, far: Indices) -> list[str]:
    """For each straggler, its value beside the range of the others."""
    others = np.delete(x, far)
    low, high = number_text(np.nanmin(others)), number_text(np.nanmax(others))
    return [f"{name} is {number_text(v)}; the others are from {low} to {high}." for v in x[far]]


def extreme_values(study: Study, columns: Iterable[int]) -> Problem:
    """The stragglers of some columns. One that is usual in its own class is none."""
    seen: dict[int, list[str]] = {}
    for j in columns:
        if j not in study.source.levels and j not in study.source.dates:
            far = stragglers(x := study.column(j))
            if study.classifies:
                own = study.y[far]
                far = far[np.bincount(own)[own] < np.bincount(study.y)[own] / 2]
            for row, text in zip(far.tolist(), out_of_range(study.source.names[j], x, far)):
                seen.setdefault(row, []).append(text)
    return problem("extreme value", zip(study.row_names(list(seen)), map(" ".join, seen.values())))


def suspect_labels(study: Study, predictions: Matrix) -> Problem:
    """The rows whose target surprises a model that had not seen them, the worst first."""
    target = study.source.target
    if study.classifies:
        chances = predictions[:, 1:]
        own = chances[np.arange(len(chances)), study.y]
        rows = _too_unlikely(own, chances)
        seen = [
            f"{target} is {study.labels[i]}, to which the model gives a chance of {own[i]:.2%}."
            for i in rows
        ]
    else:
        rows = stragglers(study.y - predictions[:, 0])
        seen = [
            f"{target} is {number_text(study.y[i])}, and the model expects "
            f"{number_text(predictions[i, 0], 3)}."
            for i in rows
        ]
    return problem("suspect label", zip(study.row_names(rows), seen))


def _too_unlikely(own: Vector, chances: Matrix) -> Indices:
    """Unlikely labels do occur. Keep the least likely only while they far outnumber their due.

    The number of right labels expected to be as unlikely as p is the sum of all chances up to p.
    A class that the training rows lacked has the chance 0, which says nothing.
    """
    rows = np.flatnonzero((own > 0) & (own < UNLIKELY))
    rows = rows[np.argsort(own[rows], kind="stable")]
    small = np.sort(chances[chances < UNLIKELY])
    due = np.cumsum(small)[np.searchsorted(small, own[rows], side="right") - 1]
    enough = np.flatnonzero(due <= FALSE_ALARMS * np.arange(1, len(rows) + 1))
    return rows[: enough[-1] + 1 if len(enough) else 0]
