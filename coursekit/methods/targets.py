"""Checks on y: is it classes or a quantity, and does it belong to these rows?"""

import numpy as np
import pandas as pd

from .inputs import check_choice
from .types import Labels, Table, Target, Task, Vector

#: Whole numbers with more values than this, some seen only once, are taken for a quantity.
MANY_VALUES = 20


def check_column(X: Table, y: Target, name: str = "y") -> Vector:
    """Return y (or groups) as a flat array with one present value for each row of X."""
    if y is None:
        raise ValueError(
            f"This method requires {name} to be passed, but the target {name} is None."
        )
    if isinstance(X, pd.DataFrame) and isinstance(y, pd.Series | pd.DataFrame):
        if len(X) == len(y) and not X.index.equals(y.index):
            raise ValueError(
                f"X and {name} have different indexes, so their rows may not match. "
                f"Use {name}.loc[X.index], or {name}.to_numpy() if the order is right."
            )
    # NumPy would turn a NaN in a list of words into the word "nan".
    column = np.asarray(pd.Series(y) if isinstance(y, list) and np.ndim(y) == 1 else y)
    if column.ndim == 2 and column.shape[1] == 1:
        column = column[:, 0]
    rows = np.shape(X)[0]
    if column.shape != (rows,):
        raise ValueError(
            f"{name} needs one value for each of the {rows} rows of X, "
            f"but its shape is {column.shape}."
        )
    if column.dtype == object:
        column = np.asarray(pd.Series(column).infer_objects())
    bad = ~np.isfinite(column) if column.dtype.kind == "f" else pd.isna(column)
    if bad.any():
        raise ValueError(f"{name} contains NaN or infinity, first in row {bad.argmax()}.")
    return column


def class_labels(X: Table, y: Target, remedy: str = "") -> Labels:
    """Return the classes numbered 0, 1, ... in the sorted order of their labels.

    `remedy` ends the message that refuses a quantity, if the caller has a way to take one.
    """
    column = check_column(X, y)
    labels, classes = pd.factorize(column, sort=True)
    if len(classes) == 1:
        raise ValueError(f"y has only one class ({classes[0]}); at least two are needed.")
    if len(classes) == len(labels) and not _has_fractions(column):
        raise ValueError(
            "y has one row per class: it looks like an ID or a continuous target, "
            f"and this method needs classes.{remedy}"
        )
    if len(classes) > 2 and not _is_named(y, column) and _is_quantity(column):
        raise ValueError(
            f"y looks continuous ({len(classes)} different numbers), and this method needs "
            f"classes. If they are classes, pass them as text: y.astype(str).{remedy}"
        )
    return labels


def own_labels(X: Table, y: Target) -> Vector:
    """The classes for an estimator: the user's own labels, since ``class_weight`` names those."""
    column = check_column(X, y)
    return class_labels(X, y) if _has_fractions(column) else column


def quantity(X: Table, y: Target) -> Vector:
    """Return y as floats. Two named classes count as 0 and 1."""
    column = check_column(X, y)
    if column.dtype.kind not in "biuf":
        column, classes = pd.factorize(column, sort=True)
        if len(classes) > 2:
            raise ValueError(
                f"y holds {len(classes)} named classes, and this method needs numbers."
            )
    if column.min() == column.max():
        raise ValueError("y is constant (one class, or one value), so there is nothing to predict.")
    return column.astype(float)


def shifted_quantity(X: Table, y: Target) -> Vector:
    """Return :func:`quantity` less its first value, so that a huge offset costs no digits."""
    y = quantity(X, y)
    return y - y[0]


def infer_task(
    X: Table, y: Target, task: Task | None = None, *, in_doubt: Task | None = None
) -> Task:
    """Return `task` if given, or else what y plainly is.

    A few whole numbers could be class codes or counts. Then the answer is `in_doubt`, for a
    method that treats both alike, and otherwise an error that asks.
    """
    if task is not None:
        check_choice("task", task, ["classification", "regression"])
        return task
    column = check_column(X, y)
    if _is_named(y, column) or len(pd.unique(column)) <= 2:
        return "classification"
    if _is_quantity(column):
        return "regression"
    if in_doubt is None:
        raise ValueError(
            f"y holds {len(pd.unique(column))} different whole numbers, which could be classes or "
            "a quantity. Say which: task='classification' or task='regression'."
        )
    return in_doubt


def check_target(X: Table, y: Target, task: Task) -> Vector:
    """Return class numbers or floats, as the task needs."""
    return class_labels(X, y) if task == "classification" else quantity(X, y)


def _is_named(y: Target, column: Vector) -> bool:
    return column.dtype.kind not in "iuf" or isinstance(
        getattr(y, "dtype", None), pd.CategoricalDtype
    )


def _has_fractions(column: Vector) -> bool:
    return column.dtype.kind == "f" and bool((column % 1).any())


def _is_quantity(column: Vector) -> bool:
    counts = np.unique(column, return_counts=True)[1]
    rarely_repeats = counts.max() == 1 or (len(counts) > MANY_VALUES and counts.min() == 1)
    return _has_fractions(column) or bool(rarely_repeats)
