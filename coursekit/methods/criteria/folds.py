"""Which rows train and which are held out."""

from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from sklearn import model_selection

from ..inputs import check_count
from ..targets import check_column
from ..types import Fold, Table, Target, Task, Vector


def make_folds(
    X: Table, y: Vector, task: Task, cv: Any = 5, groups: Target = None, seed: int = 0
) -> list[Fold]:
    """Return the folds as a list, so that every subset is judged on the same ones.

    `y` is a checked target. `cv` is a number of folds, a scikit-learn splitter, or pairs of
    training and held-out rows. A number deals the rows out at random, so that it doesn't matter
    how the file was sorted. It keeps the classes' shares, and keeps each group whole.
    """
    check_count("seed", seed, 0)
    if groups is not None:
        groups = pd.factorize(check_column(X, groups, "groups"))[0]
    if isinstance(cv, Integral | float):
        cv = _splitter(cv, y, task, groups, seed)
        if groups is not None:  # the splitters take groups by number, so this shuffles them
            groups = np.random.default_rng(seed).permutation(groups.max() + 1)[groups]
    if groups is not None and hasattr(cv, "get_metadata_routing"):
        _require_group_splitter(cv)
    rows = np.arange(len(y))
    pairs = cv.split(rows[:, None], y, groups) if hasattr(cv, "get_n_splits") else cv
    folds = [(rows[train], rows[test]) for train, test in pairs]
    if not folds:
        raise ValueError("cv holds no folds. A generator can be used only once: make it a list.")
    for train, test in folds:
        if not len(train) or not len(test):
            raise ValueError("A fold has no training rows or no held-out rows: use fewer folds.")
        if groups is not None and np.isin(groups[test], groups[train]).any():
            raise ValueError("cv puts rows of one group on both sides of a fold, which leaks.")
    return folds


def _splitter(cv: Any, y: Vector, task: Task, groups: Vector | None, seed: int) -> Any:
    if groups is not None:
        check_count("cv, with these groups,", cv, 2, groups.max() + 1)
        stratified = task == "classification" and np.bincount(y).min() >= cv
        return (model_selection.StratifiedGroupKFold if stratified else model_selection.GroupKFold)(
            cv
        )
    if task == "regression":
        return model_selection.KFold(
            check_count("cv", cv, 2, len(y)), shuffle=True, random_state=seed
        )
    check_count("cv, with classes of these sizes,", cv, 2, np.bincount(y).max())
    return model_selection.StratifiedKFold(cv, shuffle=True, random_state=seed)


def _require_group_splitter(cv: Any) -> None:
    if not cv.get_metadata_routing().consumes("split", ["groups"]):
        raise ValueError(
            f"{type(cv).__name__} ignores groups, which leaks. Use a number, or GroupKFold."
        )
