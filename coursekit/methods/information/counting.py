"""Information from counts, for many features and many targets at once."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import entr

from ..arithmetic import ratio
from ..inputs import column_blocks
from ..types import Labels, Matrix, Scores, Vector

#: Fewer bits than this are rounding.
NEGLIGIBLE = 1e-12

#: With more classes than this, the table of who is in which is mostly zeros, and is kept sparse.
MANY_CLASSES = 32

#: With no more than this, BLAS is quicker taking them one at a time.
FEW_CLASSES = 5


def counted_entropy(counts: Matrix, n: int) -> Scores:
    """The entropy of each column of counts, which add up to n."""
    terms = entropy_terms(n)  # terms[m] is p log₂(1 / p), for the share p = m / n
    return terms.take(counts).sum(axis=0)  # terms.take(counts) is terms[counts]


def counted_information(x_counts: Matrix, y_counts: Matrix, xy_counts: Matrix, n: int) -> Scores:
    """I(x; y), from the counts of each value of x, of each class, and of each pair of the two."""
    H_x, H_y = counted_entropy(x_counts, n), counted_entropy(y_counts, n)
    H_xy = counted_entropy(xy_counts, n)  # all the table's cells, as one column
    return H_x + H_y - H_xy


@lru_cache(maxsize=8)
def entropy_terms(n: int) -> Vector:
    """A table of p log₂(1 / p), for p = 0/n, 1/n, ..., n/n."""
    # On a common grid the entries add without rounding, so the order of the levels can't matter.
    grid = 2.0**-47
    return (entr(np.arange(n + 1) / n) / np.log(2) / grid).round() * grid


def memberships(targets: Labels) -> Any:
    """For B targets with C classes, C·B rows of n flags: which rows are in each class of each."""
    (B, n), C = targets.shape, targets.max() + 1
    exact = np.float32 if n < 2**24 else np.float64
    if C <= MANY_CLASSES:
        return (targets == np.arange(C)[:, None, None]).reshape(C * B, n).astype(exact, order="F")
    rows = (targets * B + np.arange(B)[:, None]).T.ravel()
    return sparse.csc_array((np.ones(B * n, exact), rows, B * np.arange(n + 1)), (C * B, n))


def _product(members: Any, flags: Any) -> Matrix:
    if members.shape[0] <= FEW_CLASSES and not sparse.issparse(flags):
        return members[:, None] @ flags
    product = members @ flags
    return product.toarray() if sparse.issparse(product) else product


def cell_counts(levels: Any, top: int, members: Any, sizes: Labels) -> Labels:
    """How many rows have each level and class: levels by classes by targets by features."""
    counts = np.empty((top + 1, *sizes.shape[:2], levels.shape[1]), np.intp)
    counts[0] = sizes  # level 0 is what the others leave, so a sparse table's zeros are never read
    for level in range(1, top + 1):
        flags = (levels == level).astype(members.dtype)
        counts[level] = _product(members, flags).reshape(counts.shape[1:])
        counts[0] -= counts[level]
    return counts


def _tables(levels: Any, targets: Labels) -> Iterator[tuple[Labels, Labels, Labels]]:
    """For each block of columns: the counts of the levels, of the classes, and in the cells."""
    members, (n, d), top = memberships(targets), levels.shape, int(levels.max())
    sizes = members.sum(axis=1).astype(np.intp).reshape(-1, len(targets), 1)
    height = sizes.size if sparse.issparse(levels) else max(sizes.size, n // 4)
    for block in column_blocks(height, d):
        counts = cell_counts(levels[:, block], top, members, sizes)
        yield counts[:, :, :1].sum(axis=1), sizes, counts.reshape(-1, *counts.shape[2:])


def information(levels: Any, targets: Labels) -> Matrix:
    """The bits that each of d columns of levels shares with each of B targets: B by d.

    `targets` is B by n, and holds classes numbered from 0.
    """
    n = levels.shape[0]
    bits = np.hstack([counted_information(*table, n) for table in _tables(levels, targets)])
    return np.where(bits > NEGLIGIBLE, bits, 0.0)


def entropies(levels: Any) -> Scores:
    """The entropy of each column of levels."""
    n = levels.shape[0]
    tables = _tables(levels, np.zeros((1, n), int))
    return np.hstack([counted_entropy(by_level, n) for by_level, _, _ in tables])[0]


def normalised(bits: Matrix, row_entropies: Scores, column_entropies: Scores) -> Matrix:
    """nMI = 2 I / (H + H), from 0 to 1, for a table of the information between variables."""
    return ratio(2 * bits, row_entropies[:, None] + column_entropies).clip(0, 1)
