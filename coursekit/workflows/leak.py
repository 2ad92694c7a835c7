"""What a selection and a classifier earn on unseen subjects, beside what they seem to earn."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.dummy import DummyClassifier

from ..methods.clustering.bayes import MixtureBayes
from ..methods.criteria.folds import make_folds
from ..methods.inputs import by_position, check_table, dense, for_estimator
from ..methods.results import Frozen, reporter
from ..methods.selection import Selection
from ..methods.targets import check_column, class_labels
from ..methods.types import Indices, Progress, Subset, Table, Target, Vector
from .stages import filter_then_search


@dataclass(frozen=True, eq=False, repr=False)
class Assessment(Frozen):
    """Two estimates of accuracy, from the same folds.

    Attributes:
        unseen: with the features chosen anew inside each fold. This is the one to report.
        leaky: with the features chosen once, from all the rows.
        standard_error: of `unseen`, counting each group once. It is rough, and tends to be too
            small, since the folds share training rows.
        picked: the selection from all the rows, which is the one to use on new subjects.
        subsets: the columns that each fold chose.
        predicted: each row's class, as predicted by the fold that held it out.
    """

    unseen: float
    leaky: float
    standard_error: float
    picked: Selection
    subsets: tuple[Subset, ...]
    predicted: Vector

    def __repr__(self) -> str:
        return (
            f"accuracy on unseen subjects {self.unseen:.2f} ± {self.standard_error:.2f}; "
            f"leaky estimate {self.leaky:.2f}"
        )


def unseen_and_leaky(
    X: Table,
    y: Target,
    groups: Target,
    select: Callable[..., Selection] = filter_then_search,
    *,
    model: Any = None,
    cv: Any = 5,
    seed: int = 0,
    progress: Progress | None = None,
) -> Assessment:
    """Cross-validate selection and classifier by subject, with selection inside and outside.

    ``select(X, y, groups=groups)`` returns a Selection; set its options with
    ``functools.partial``. `model` classifies from the features kept, and is by default
    :class:`MixtureBayes`. Where none is kept, the commonest class is predicted. `cv` and `seed`
    are as for :func:`cross_validated`, and `cv` must hold each row out once.
    """
    check_table(X)
    table, labels = by_position(for_estimator(X)), class_labels(X, y)
    classes, subjects = check_column(X, y), check_column(X, groups, "groups")
    folds = make_folds(X, labels, "classification", cv, subjects, seed)
    held_out = np.concatenate([test for _, test in folds])
    if not np.array_equal(np.sort(held_out), np.arange(len(labels))):
        raise ValueError("cv must hold each row out exactly once. Use a number, or GroupKFold.")
    model, progress = MixtureBayes() if model is None else model, reporter(progress, "folds")

    def predict(subset: Subset, train: Indices, test: Indices) -> Vector:
        columns = table[:, sorted(subset) or [0]]
        columns = columns.iloc if isinstance(columns, pd.DataFrame) else dense(columns)
        classifier = clone(model) if subset else DummyClassifier()
        return classifier.fit(columns[train], classes[train]).predict(columns[test])

    picked, subsets = select(X, y, groups=subjects), []
    unseen, leaky = classes.copy(), classes.copy()
    for train, test in folds:
        subsets.append(select(table[train], classes[train], groups=subjects[train]).subset)
        unseen[test] = predict(subsets[-1], train, test)
        leaky[test] = predict(picked.subset, train, test)
        progress(len(subsets), len(folds))
    right = unseen == classes
    surplus = np.bincount(pd.factorize(subjects)[0], right - right.mean())
    error = np.sqrt(len(surplus) * surplus.var(ddof=1)) / len(right)
    scores = float(right.mean()), float(np.mean(leaky == classes)), float(error)
    return Assessment(*scores, picked, tuple(subsets), unseen)
