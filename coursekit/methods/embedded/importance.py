"""How much a fitted predictor, linear or not, leans on each feature."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import is_classifier

from ..criteria.balance import ACCURACIES, default_scoring, evened, row_weights
from ..criteria.estimator import check_estimator, seeded
from ..criteria.folds import make_folds
from ..inputs import (
    check_choice,
    check_count,
    check_table,
    column_blocks,
    dense,
    for_estimator,
    shifted,
)
from ..results import reporter
from ..targets import check_target, infer_task, own_labels
from ..types import Matrix, Progress, Scores, Table, Target, Task, Vector

#: Nudging or shuffling predicts every row again for each feature, from a dense table.
MOST_FEATURES = 2000


def sensitivity(X: Table, y: Target, model: Any, *, progress: Progress | None = None) -> Scores:
    r"""Fit a smooth model, and score each feature by the mean squared slope of its output.

    .. math:: \frac1n \sum_i \big(\sigma_j \, \partial f(x_i) / \partial x_j\big)^2

    The slope is per standard deviation σ, by central differences. For a classifier f is the
    ``decision_function``, or failing that ``predict_proba``. Trees are flat almost everywhere:
    use :func:`permutation_importance` for them. X may have up to 2,000 features.

    >>> from sklearn.linear_model import LinearRegression
    >>> X = [[1, 1], [1, -1], [-1, 1], [-1, -1]]
    >>> sensitivity(X, [4, 2, -2, -4], LinearRegression()).round(6).tolist()
    [9.0, 1.0]
    """
    table, y, _, named = _problem(X, y, model)
    fitted, progress = seeded(model).fit(named(table), y), reporter(progress, "sensitivity")
    outputs = ("decision_function", "predict_proba", "predict")
    f = next(getattr(fitted, name) for name in outputs if hasattr(fitted, name))
    (n, d), step = table.shape, 0.05
    scores = np.zeros(d)
    for j, spread in enumerate(shifted(table).std(axis=0)):
        nudge = step * spread * (np.arange(d) == j)
        slopes = (f(named(table + nudge)) - f(named(table - nudge))) / (2 * step)
        scores[j] = np.sum(slopes**2) / n
        progress(j + 1, d)
    return scores


def permutation_importance(
    X: Table,
    y: Target,
    model: Any,
    *,
    cv: Any = 5,
    repeats: int = 5,
    groups: Target = None,
    scoring: str | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Scores:
    """Score each feature by the held-out accuracy, or R², lost when its column is shuffled.

    The model is fitted once in each fold, and not again after a shuffle. `cv`, `groups` and
    `seed` are as in ``cross_validated``, and so is the care for a rare class, unless `scoring` is
    "accuracy" or "balanced_accuracy". R² is measured against the variance of all of y. X may have
    up to 2,000 features.

    >>> from sklearn.linear_model import LinearRegression
    >>> from coursekit import datasets
    >>> lost = permutation_importance(*datasets.sparse_linear(), LinearRegression())
    >>> np.flatnonzero(lost > 0.05).tolist()
    [0, 1, 2]
    """
    table, y, task, named = _problem(X, y, model)
    check_count("repeats", repeats)
    check_choice("scoring", scoring, [None, *(ACCURACIES if task == "classification" else ["r2"])])
    target = y if task == "regression" else pd.factorize(y, sort=True)[0]
    folds, rng = make_folds(X, target, task, cv, groups, seed), np.random.default_rng(seed)
    if task == "classification" and scoring is None:
        folds, scoring = evened(target, folds, seed), default_scoring(target)
    weights = row_weights(target, folds, scoring)
    d, progress = table.shape[1], reporter(progress, "permutation importance")

    def loss(fitted: Any, rows: Matrix, fold: int) -> Scores:
        truth = y[folds[fold][1]]
        predicted = np.reshape(fitted.predict(named(rows)), (-1, repeats, len(truth)))
        wrong = (predicted - truth) ** 2 / y.var() if task == "regression" else predicted != truth
        return wrong.mean(axis=1) @ weights[fold]

    lost = np.zeros((len(folds), d))
    for fold, (train, test) in enumerate(folds):
        fitted = seeded(model).fit(named(table[train]), y[train])
        rows = np.tile(table[test], (repeats, 1))
        shuffled = table[np.concatenate([rng.permutation(test) for _ in range(repeats)])]
        intact = loss(fitted, rows, fold)
        for block in column_blocks(rows.size, d):  # many shuffled tables in one prediction
            swapped = np.arange(d) == np.arange(d)[block, None, None]
            tables = np.where(swapped, shuffled, rows).reshape(-1, d)
            lost[fold, block] = loss(fitted, tables, fold) - intact
        progress(fold + 1, len(folds))
    return np.where(np.ptp(table, axis=0) > 0, lost.sum(axis=0), 0)


def tree_importance(
    X: Table, y: Target, trees: int = 100, *, task: Task | None = None, seed: int = 0
) -> Scores:
    """Score each feature by its share of the impurity that a random forest's splits remove.

    With ``trees=1`` it is one plain tree, grown on all the rows. The score is measured on the
    training rows, so it flatters features with many values, and copies split it at random.

    >>> from coursekit import datasets
    >>> np.flatnonzero(tree_importance(*datasets.sparse_linear(n=300), trees=1) > 0.1).tolist()
    [0, 1, 2]
    """
    from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

    table, task = shifted(check_table(X)), infer_task(X, y, task)  # trees round to 7 digits
    y = check_target(X, y, task)
    forest = RandomForestClassifier if task == "classification" else RandomForestRegressor
    many = check_count("trees", trees) > 1
    model = forest(trees, bootstrap=many, max_features="sqrt" if many else None, random_state=seed)
    return model.fit(table, y if task == "classification" else y - y[0]).feature_importances_


def _problem(X: Table, y: Target, model: Any) -> tuple[Matrix, Vector, Task, Callable[..., Any]]:
    """X as floats, y, the task, and what gives rows their columns' names back for the model."""
    check_estimator(model)
    table = check_table(X)
    if table.shape[1] > MOST_FEATURES:
        raise ValueError(
            f"This takes at most {MOST_FEATURES:,} features, and X has {table.shape[1]:,}. "
            "Use tree_importance or recursive_elimination."
        )
    named: Callable[..., Any] = np.asarray
    if isinstance(for_estimator(X), pd.DataFrame):
        named = partial(pd.DataFrame, columns=X.columns, copy=False)
    if is_classifier(model):
        check_target(X, y, "classification")
        return dense(table), own_labels(X, y), "classification", named
    return dense(table), check_target(X, y, "regression"), "regression", named
