"""Columns that give the target away: alone, they predict it, or one class, almost surely."""

from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from scipy.stats import hypergeom, rankdata
from sklearn.metrics import mutual_info_score
from sklearn.tree import DecisionTreeClassifier

import coursekit as ck

from ...methods.types import Labels, Vector
from .read import Study

TOO_GOOD = 0.975  #: balanced accuracy, or R²
MUCH = 0.25  #: the share of a class that a column must give away
FIRST, TOP = 100, 25  #: a wide table's first columns are examined, and its best by two scores


class Leak(NamedTuple):
    """What was seen, and how the column gives the target away.

    That is by being usual in all but one class, by its order, or by each value having a target
    of its own, as a person's name does.
    """

    evidence: str
    how: Literal["one-sided", "order", "value"]


def leaks(study: Study) -> dict[int, Leak]:
    """The columns that give the target away."""
    suspects = [*study.columns[:FIRST], *study.source.levels]
    if len(study.columns) > FIRST:
        Z, sources = study.encoded()
        y = pd.Categorical(study.y) if study.classifies else study.y
        for score in (ck.r_squared, ck.mutual_information):
            suspects += [*sources[ck.ranked(score(Z, y, task=study.source.task))[:TOP]]]
    examined = np.intersect1d(suspects, study.columns).astype(int).tolist()
    return {j: leak for j in examined if (leak := _leak(study, j))}


def _leak(study: Study, j: int) -> Leak | None:
    x, y = study.column(j), study.y
    filled, d = ~np.isnan(x), len(study.columns)
    if not filled.any():
        return None
    if study.classifies and (seen := _one_sided(study, j)):
        return Leak(seen, "one-sided")
    trials = [(np.where(filled, x, np.nanmax(x) + np.ptp(x[filled]) + 1), y)]
    if 0.5 <= filled.mean() < 1 and np.ptp(y[filled]):
        trials.append((x[filled], y[filled]))
    ways = [False] * (j not in study.source.levels) + [True] * (not (x[filled] % 1).any())
    for by_value in ways:
        for x, y in trials:
            fit = _class_fit(x, y, by_value, d) if study.classifies else _fit(x, y, by_value)
            if fit >= TOO_GOOD:
                what = "sorts {:.0%} of each class rightly" if study.classifies else "has R² {:.3f}"
                how = "With an answer for each of its values" if by_value else "Alone"
                return Leak(f"{how}, it {what.format(fit)}.", "value" if by_value else "order")
    return None


def _one_sided(study: Study, j: int) -> str:
    """Whether it has one value outside some class, and leaves that value in much of the class.

    So does a column that is filled in only after the outcome, such as a refund.
    """
    x, y = np.nan_to_num(study.column(j), nan=np.inf), study.y
    for c in np.unique(y):
        inside, outside = x[y == c], x[y != c]
        marked = np.sum(inside != outside[0])
        if (outside == outside[0]).all() and marked >= MUCH * len(inside):
            # The chance that luck puts all the marked rows in this class.
            if hypergeom.pmf(marked, len(y), len(inside), marked) < 1e-3 / len(study.columns):
                usual = study.source.text(j, study.column(j)[y != c][0])
                return (
                    f"It is not {usual} in {marked:,} of the {len(inside):,} rows where "
                    f"{study.source.target} is {study.labels[y == c][0]}, and it is {usual} in "
                    f"all {len(outside):,} others."
                )
    return ""


def _class_fit(x: Vector, y: Labels, by_value: bool, d: int) -> float:
    """The balanced accuracy of its values, or of C ranges of them; 0 if luck could do as well."""
    y, cells = np.unique(y, return_inverse=True)[1], np.unique(x, return_inverse=True)[1]
    C = y.max() + 1
    if not by_value:
        tree = DecisionTreeClassifier(max_leaf_nodes=C, class_weight="balanced", random_state=0)
        cells = np.unique(tree.fit(cells[:, None], y).apply(cells[:, None]), return_inverse=True)[1]
    counts = np.zeros((cells.max() + 1, C))
    np.add.at(counts, (cells, y), 1)
    # Luck fits so well with a chance of about exp(-n I), times the ways to label the cells.
    surprise = len(y) * mutual_info_score(None, None, contingency=counts) - len(counts) * np.log(C)
    counts = counts[counts.sum(axis=1) > 1]
    sizes = counts.sum(axis=0)
    if surprise < np.log(100 * d) or sizes.sum() < len(y) / 2 or not sizes.all():
        return 0
    # Each row is classified by the other rows of its cell, so it can't vote for itself.
    rivals = np.sort(counts / sizes, axis=1)[:, [-2]]
    return np.sum(counts / sizes * ((counts - 1) / sizes > rivals)) / C


def _fit(x: Vector, y: Vector, by_value: bool) -> float:
    """The R² of a mean for each value, or else of a line or a curve that only rises or falls."""
    if not by_value:
        pairs = [(x, y), (rankdata(x), rankdata(y))]
        return max(ck.r_squared(np.c_[a], b, task="regression")[0] for a, b in pairs)
    n, values = len(y), len(np.unique(x))
    residual = y - pd.Series(y).groupby(x).transform("mean").to_numpy()
    return 1 - (residual @ residual / (n - values)) / y.var(ddof=1) if values <= n / 2 else 0
