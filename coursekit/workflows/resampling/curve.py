"""How many features help: the held-out score at each size, selecting inside every fold."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ...methods.arithmetic import first_best, within_one_error
from ...methods.criteria.folds import make_folds
from ...methods.criteria.validation import cross_validated, model_and_task
from ...methods.inputs import check_count
from ...methods.results import Frozen, reporter
from ...methods.types import Indices, Matrix, Progress, Subset, Table, Target, Task, Vector
from ..selector import Selector
from .trial import Trial

SIZES = (1, 2, 3, 5, 10, 20, 50, 100)


@dataclass(frozen=True, eq=False, repr=False)
class ValidationCurve(Frozen):
    """Held-out scores against the number of features, selected inside each fold.

    Attributes:
        measure: what the scores are.
        sizes: the values of k, rising.
        scores: folds by sizes.
        guessing: the mean score with no features.
        subsets: for each fold, the features kept at each size.
    """

    measure: str
    sizes: Indices
    scores: Matrix
    guessing: float
    subsets: tuple[tuple[Subset, ...], ...]

    @property
    def mean(self) -> Vector:
        """The mean score at each size."""
        return self.scores.mean(axis=0)

    @property
    def error(self) -> Vector:
        """The folds' standard deviation over √folds: a rough guide, since folds share rows."""
        folds = len(self.scores)
        return self.scores.std(axis=0, ddof=min(1, folds - 1)) / np.sqrt(folds)

    @property
    def best(self) -> int:
        """The size with the highest mean. That mean, being the best of several, flatters."""
        return int(self.sizes[first_best(self.mean)])

    @property
    def enough(self) -> int:
        """The smallest size whose mean is within one standard error of the best."""
        return int(self.sizes[within_one_error(self.mean, self.error[first_best(self.mean)])])

    def table(self) -> pd.DataFrame:
        """The mean and its standard error, one size to a row."""
        columns = {self.measure: self.mean, "standard error": self.error}
        return pd.DataFrame(columns, index=pd.Index(self.sizes, name="k"))

    def __repr__(self) -> str:
        headline = f"best at k = {self.best}; within one standard error at k = {self.enough}"
        return f"{headline}\n{self.table().round(3)}"


def validation_curve(
    X: Table,
    y: Target,
    method: Callable[..., Any],
    sizes: Sequence[int] | None = None,
    *,
    model: Any = None,
    cv: Any = 5,
    groups: Target = None,
    scoring: Any = None,
    seed: int = 0,
    task: Task | None = None,
    criterion: Any = None,
    options: dict[str, Any] | None = None,
    progress: Progress | None = None,
) -> ValidationCurve:
    """Cross-validate "select k features, then fit the model" for each k, selecting in each fold.

    `method`, `criterion` and `options` are as in :class:`Selector`. `model`, `cv`, `groups`,
    `scoring` and `seed` are as in ``cross_validated``; the model is by default "nearest_mean" for
    classes and "least_squares" for a quantity. `sizes` is by default 1, 2, 3, 5, 10, ... up to
    100 or d. A score, or a method that is declared nested, runs once a fold. Any other runs once
    for each size too.

    >>> import coursekit as ck
    >>> validation_curve(*ck.datasets.sparse_linear(), ck.lasso_selection).enough
    3
    """
    model, task = model_and_task(X, y, model, task)
    trial = Trial(X, y, groups, task, Selector(method, criterion=criterion, options=options))
    wanted = [min(k, trial.d) for k in SIZES] if sizes is None else sizes
    sizes = sorted({check_count("Each size", k, 1, trial.d) for k in wanted})
    if not sizes:
        raise ValueError("sizes must hold at least one number of features.")
    folds = make_folds(X, trial.target, task, cv, groups, seed)
    scores, kept, progress = [], [], reporter(progress, "validation curve")
    for train, test in folds:
        subsets = trial.subsets(train, sizes)
        used = sorted(set().union(*subsets)) or [0]
        columns = trial.columns(used)
        fold = [(train, test)]
        held_out = cross_validated(columns, trial.y, model, fold, scoring=scoring, seed=seed)
        places = [tuple(np.searchsorted(used, subset).tolist()) for subset in subsets]
        scores.append([held_out.empty, *held_out.values(places)])
        kept.append(tuple(subsets))
        progress(len(kept), len(folds))
    table = np.array(scores)
    guessing = float(table[:, 0].mean())
    return ValidationCurve(held_out.measure, np.array(sizes), table[:, 1:], guessing, tuple(kept))
