"""The nearest-mean classifier, trained once and applied to new rows."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from .inputs import check_new_rows, check_table, dense, feature_names
from .targets import check_column, class_labels
from .types import Matrix, Table, Target, Vector

#: The most cells of a sparse table that will be made dense.
SPARSE_CELLS = 10**7


def class_means(X: Matrix, members: Matrix) -> Matrix:
    """Train. members[c, i] is 1 if row i is in class c, and 0 if it is not."""
    return members @ X / members.sum(axis=1, keepdims=True)


def distances_to_mean(rows: Matrix, mean: Vector) -> Matrix:
    """Measure: the squared distance from each row to one class's mean."""
    return ((rows - mean) ** 2).sum(axis=-1)  # the last axis runs over the features


def is_nearest(distances: Matrix) -> Matrix:
    """Decide. distances[c] holds what was measured for class c. Mark the least with True."""
    return distances == distances.min(axis=0)


def nearest_mean(X: Table, y: Target) -> Callable[[Table], Vector]:
    r"""Train on X and y, and return a function that gives each new row the nearest class.

    .. math:: \hat y(x) = \arg\min_c \lVert x - \mu_c \rVert

    X is n by d, and y is n labels. The new rows have the same d columns. A row that is as near
    to two means gets the class that sorts first. Sparse tables of over 10 million cells are
    refused: ``cross_validated`` takes those.

    >>> classify = nearest_mean([[0, 0], [2, 0], [4, 3], [6, 3]], ["well", "well", "ill", "ill"])
    >>> classify([[2, 2], [4, 2]]).tolist()
    ['well', 'ill']
    """
    rows, labels = _training_rows(X, y)
    classes, names = np.unique(labels), feature_names(X) if isinstance(X, pd.DataFrame) else None
    means = class_means(rows, 1.0 * (labels == classes[:, None]))

    def classify(new: Table) -> Vector:
        new = _small_matrix(check_new_rows(new, rows.shape[1], names))
        distances = np.array([distances_to_mean(new, mean) for mean in means])
        return classes[is_nearest(distances).argmax(axis=0)]  # of tied classes, the first

    return classify


def _training_rows(X: Table, y: Target) -> tuple[Matrix, Vector]:
    rows, labels = _small_matrix(check_table(X)), check_column(X, y)
    if len(labels) > 2 or labels[0] == labels[1]:  # one row of each of two classes is enough
        class_labels(X, y)
    return rows, labels


def _small_matrix(X: Any) -> Matrix:
    if sparse.issparse(X) and np.prod(X.shape) > SPARSE_CELLS:
        raise ValueError(
            f"nearest_mean takes sparse tables of up to {SPARSE_CELLS:,} cells, and this one has "
            f"{np.prod(X.shape):,}. Use ck.cross_validated, or scikit-learn's NearestCentroid."
        )
    return dense(X)
