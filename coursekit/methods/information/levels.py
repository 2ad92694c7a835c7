"""From numbers to a few levels, 0, 1, 2, ..., which can be counted."""

from typing import Any

import numpy as np
from scipy import sparse

from ..inputs import check_count, check_table, column_blocks
from ..targets import check_target, infer_task
from ..types import Indices, Labels, Matrix, Table, Target, Task, Vector

BINS = 5
MOST_BINS = 256

#: A column with no more values than this, and four rows or more to a value, is taken as it is.
FEW_VALUES = 10


def discretise(X: Table, bins: int = BINS) -> Matrix:
    """Replace each column's values by the numbers of `bins` bins that hold equally many rows.

    Equal values share the bin of their middle rank. A column with few values (at most `bins`,
    or at most ten and n/4) keeps a level for each. A sparse table stays sparse, with the bin
    that holds its zeros renumbered 0.

    >>> discretise([[0.1, 7], [900, 7], [0.3, 9], [0.2, 7]], bins=2).T.tolist()
    [[0, 1, 1, 0], [0, 0, 1, 0]]
    """
    table = check_table(X)
    return _sorted_levels(table, bins, _few(table, bins)).astype(int)


def as_levels(table: Any, bins: int, classes: int = 0) -> Any:
    """Like :func:`discretise`, for a checked table, in as few bytes and as little time as may be.

    A column with no more values than there are `classes` keeps them all, since it may name the
    class. Whole numbers in a narrow range need no sort, though they may leave a level empty.
    """
    few = max(_few(table, bins), classes)
    if table.dtype.kind in "biu" and not sparse.issparse(table):
        low, small = table.min(), np.min_scalar_type(-few)
        if int(table.max()) - int(low) < few:
            # Large numbers overflow the small type, but all by the same amount, which cancels.
            levels = table.astype(small, copy=False)
            return levels - low.astype(small) if low else levels
    return _sorted_levels(table, bins, few)


def levels_and_labels(X: Table, y: Target, bins: int, task: Task | None) -> tuple[Any, Labels]:
    """Check X and y, and return both as levels. A quantity is binned as a feature is."""
    table, task = check_table(X), infer_task(X, y, task, in_doubt="classification")
    target = check_target(X, y, task)
    if task == "regression":
        return as_levels(table, bins), discretise(target[:, None], bins)[:, 0]
    return as_levels(table, bins, target.max() + 1), target


def level_rows(levels: Any, features: Any) -> Labels:
    """Some columns of a table of levels, each as a dense row."""
    columns = levels[:, list(features)]
    return (columns.toarray() if sparse.issparse(columns) else columns).T.astype(int)


def joint_states(variables: Labels) -> Labels:
    """Number the combinations that occur among some variables, given as rows of levels."""
    states = np.zeros(variables.shape[1], dtype=int)
    for variable in variables:
        states = np.unique(states * (variable.max() + 1) + variable, return_inverse=True)[1]
    return states


def _few(table: Any, bins: int) -> int:
    return max(check_count("bins", bins, 2, MOST_BINS), min(FEW_VALUES, table.shape[0] // 4))


def _sorted_levels(table: Any, bins: int, few: int) -> Any:
    if sparse.issparse(table):
        return _sparse_levels(table, bins, few)
    n, d = table.shape
    levels = np.empty((n, d), np.min_scalar_type(-few))
    for block in column_blocks(n, d):
        columns = np.ascontiguousarray(table[:, block].T)
        starts = n * np.arange(len(columns))
        order = (columns.argsort(axis=1) + starts[:, None]).ravel()
        found = np.empty(columns.size, levels.dtype)
        found[order] = _cut(columns.ravel()[order], np.arange(len(order) + 1), starts, bins, few)
        levels[:, block] = found.reshape(-1, n).T
    return levels


def _sparse_levels(table: Any, bins: int, few: int) -> Any:
    """Sort the stored cells only, with one more in each column that stands for all its zeros."""
    (n, d), stored = table.shape, np.diff(table.indptr)
    gappy = np.flatnonzero(stored < n)
    values = np.r_[table.data, np.zeros(len(gappy), table.dtype)]
    column = np.r_[np.repeat(np.arange(d), stored), gappy]
    rows = np.r_[np.ones(table.nnz, int), n - stored[gappy]]
    order = np.lexsort((values, column))
    starts = np.searchsorted(column[order], np.arange(d))
    found, zero = np.empty(len(order), int), np.zeros(d, int)
    found[order] = _cut(values[order], np.r_[0, rows[order].cumsum()], starts, bins, few)
    zero[gappy] = found[table.nnz :]
    found, zero = found[: table.nnz], np.repeat(zero, stored)
    cells = np.where(found == zero, 0, found + (found < zero)).astype(np.min_scalar_type(-few))
    return sparse.csc_array((cells, table.indices.copy(), table.indptr.copy()), (n, d))


def _cut(values: Vector, before: Indices, starts: Indices, bins: int, few: int) -> Labels:
    """The level of each value, for sorted columns that are laid end to end from `starts`.

    `before` is the number of rows that come before each value, and last the number in all.
    """
    n = before[-1] // len(starts)
    is_new = np.r_[True, values[1:] != values[:-1], True]
    is_new[starts] = True
    edges = np.flatnonzero(is_new)  # of the runs of equal values
    first = edges.searchsorted(np.append(starts, len(values)))
    distinct, rows = np.diff(first), before[edges]
    twice_rank = rows[:-1] + rows[1:] - np.repeat(2 * before[starts], distinct)
    place = np.arange(first[-1]) - np.repeat(first[:-1], distinct)
    level = np.where(np.repeat(distinct <= few, distinct), place, twice_rank * bins // (2 * n))
    return np.repeat(level, np.diff(edges))
