"""A filter draws up a shortlist, and a wrapper chooses from it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..criteria.validation import cross_validated, model_and_task
from ..information.levels import BINS
from ..inputs import by_position, check_count, check_table, for_estimator
from ..search.greedy import forward
from ..selection import Selection
from ..targets import check_column
from ..types import Progress, Table, Target, Task
from .incremental import mrmr


@dataclass(frozen=True, eq=False, repr=False)
class ShortlistedFeatures(Selection):
    """The wrapper's choice and its steps, with mRMR's own result as `shortlist`."""

    shortlist: Selection


def mrmr_wrapper(
    X: Table,
    y: Target,
    k: int | None = None,
    shortlist: int = 30,
    *,
    model: Any = None,
    cv: Any = 5,
    groups: Target = None,
    scheme: str = "difference",
    bins: int = BINS,
    scoring: Any = None,
    seed: int = 0,
    task: Task | None = None,
    progress: Progress | None = None,
) -> ShortlistedFeatures:
    """Shortlist features by :func:`mrmr`, then search forward among them with a predictor.

    The shortlist is never shorter than k, nor longer than d. `model`, `cv`, `groups`, `scoring`
    and `seed` are as in :func:`cross_validated`; the default model is the nearest mean, or least
    squares for a quantity. The steps' values guided the choice and so flatter it: to measure the
    result, cross-validate a pipeline that holds ``ck.Selector(ck.mrmr_wrapper)``.

    >>> from coursekit import datasets
    >>> mrmr_wrapper(*datasets.iris(), k=1, shortlist=2).names
    ['petal width (cm)']
    """
    d = check_table(X).shape[1]
    size = max(check_count("shortlist", shortlist), 1 if k is None else check_count("k", k, 1, d))
    model, task = model_and_task(X, y, model, task)
    groups = None if groups is None else check_column(X, groups, "groups")

    listed = mrmr(X, y, min(size, d), scheme, bins=bins, task=task, progress=progress)
    columns = np.sort(listed.features)
    shortlisted = by_position(for_estimator(X))[:, columns]
    criterion = cross_validated(shortlisted, y, model, cv, groups, scoring=scoring, seed=seed)
    chosen = forward(criterion, k, progress=progress)
    steps = tuple(step.renumbered(columns) for step in chosen.steps)
    return ShortlistedFeatures(
        "mRMR and wrapper", chosen.measure, listed.all_names, steps[-1].subset, steps, listed
    )
