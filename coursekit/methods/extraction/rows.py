"""The boundary of the extraction methods: rows are checked and centred, and limits are held."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, issparse
from scipy.sparse.linalg import aslinearoperator

from ..inputs import check_count, check_new_rows, check_table, column_blocks, dense, feature_names
from ..results import Frozen
from ..targets import class_labels, quantity
from ..types import Labels, Matrix, Table, Target, Vector

#: The most cells of a sparse table that are made dense.
MOST_CELLS = 10_000_000
#: The most rows for a method that holds a number for every pair of them.
MOST_ROWS = 4000


@dataclass(frozen=True, eq=False)
class Origin(Frozen):
    """The features that a method was fitted to. `named` says whether a DataFrame named them."""

    names: tuple[str, ...]
    centre: Vector
    named: bool

    def blocks(self, X: Table) -> Iterator[Matrix]:
        """Check new rows, and yield them centred, a few at a time."""
        table = check_new_rows(X, len(self.names), self.names if self.named else None)
        table = csr_array(table) if issparse(table) else table
        for rows in column_blocks(max(table.shape[1], 1024), table.shape[0], cells=2**20):
            yield dense(table[rows]) - self.centre


def centred_rows(X: Table, *, pairs: bool = False, stay_sparse: bool = False) -> tuple[Any, Origin]:
    """Check X, and subtract each column's mean. A constant column becomes exactly 0.

    `pairs` holds X to MOST_ROWS. A sparse table past MOST_CELLS is refused or, with `stay_sparse`,
    becomes an operator that multiplies as the centred table would.
    """
    table = check_table(X)
    n, d = table.shape
    if pairs:
        check_pairs(n)
    if issparse(table) and n * d > MOST_CELLS:
        if not stay_sparse:
            raise ValueError(
                f"This method makes a sparse table dense, which is limited to {MOST_CELLS:,} "
                f"cells, and X has {n * d:,}. Select features first, or reduce it with ck.pca."
            )
        table = table.astype(float)
        centre = table.mean(axis=0)
        means = aslinearoperator(np.ones((n, 1))) @ aslinearoperator(centre[None])
        return aslinearoperator(table) - means, _origin(X, centre)
    table = dense(table)
    centre = np.ones(n) @ table / n
    # Where a column hardly varies beside its size, shifting it first keeps the mean's digits.
    flat = abs(table[0] - centre) < 1e-5 * abs(centre)
    centre[flat] = table[0, flat] + (table[:, flat] - table[0, flat]).mean(axis=0)
    return np.subtract(table, centre, order="C"), _origin(X, centre)


def check_pairs(n: int) -> None:
    """Refuse more rows than a table of all their pairs should hold."""
    if n > MOST_ROWS:
        raise ValueError(
            f"This method holds a number for every pair of rows, so it takes at most "
            f"{MOST_ROWS:,} rows, and X has {n:,}. Fit it to a random sample of them."
        )


def check_distances(X: Table) -> tuple[Matrix, Origin]:
    """Check a table of the distance from every item to every other."""
    table = check_table(X)
    check_pairs(len(feature_names(X)))
    if table.shape[0] != table.shape[1]:
        raise ValueError(f"A table of distances must be square, but its shape is {table.shape}.")
    D = dense(table)
    rounding = 1e-6 * D.max()
    if D.min() < 0 or D.diagonal().max() > rounding or abs(D - D.T).max() > rounding:
        raise ValueError(
            "A table of distances must be symmetric and never negative, with 0 on its diagonal."
        )
    return D, _origin(X, np.zeros(len(D)))


def classes_of(X: Table, y: Target, bins: int | None) -> Labels:
    """The class numbers. With `bins`, y is a quantity, and is cut into runs of about equal size."""
    check_table(X)
    if bins is None:
        return class_labels(X, y, remedy=" To cut a quantity into classes, give bins=5.")
    y = quantity(X, y)
    shares = np.arange(1, check_count("bins", bins, 2, max(len(y) // 2, 2))) / bins
    # An edge at the largest value moves down, so that a heap of ties there has a class above it.
    edges = np.minimum(np.quantile(y, shares, method="lower"), y[y < y.max()].max())
    return np.unique(np.searchsorted(edges, y), return_inverse=True)[1]


def _origin(X: Table, centre: Vector) -> Origin:
    return Origin(feature_names(X), centre, isinstance(X, pd.DataFrame))
