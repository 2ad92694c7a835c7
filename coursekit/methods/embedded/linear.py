"""Ridge regression on standardised features, for classes or a quantity, dense or sparse."""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg

from ..moments import column_variances
from ..standardising import centred
from ..targets import check_target, infer_task
from ..types import Matrix, Table, Target, Task, Vector

#: Sparse ridge problems with more cells than this are solved by conjugate gradients.
DENSE_CELLS = 2**18


def target_columns(X: Table, y: Target, task: Task | None) -> Matrix:
    """y as centred columns whose variances sum to 1.

    A quantity, or two classes, is one column. More classes get a 0/1 indicator each.
    """
    task = infer_task(X, y, task)
    y = check_target(X, y, task)
    many = task == "classification" and y.max() > 1
    Y = centred(y[:, None] == np.arange(y.max() + 1) if many else y[:, None])
    return Y / np.sqrt(Y.var(axis=0).sum())


def ridge(Z: Any, Y: Matrix, penalty: float) -> Matrix:
    """The weights W, d by Y's columns, that minimise |Y - ZW|² / n + penalty |W|²."""
    n, d = Z.shape
    if sparse.issparse(Z):
        if n * d > DENSE_CELLS:
            return np.column_stack([_sparse_ridge(Z.tocsc(), y, n * penalty) for y in Y.T])
        Z = centred(Z)
    if d <= n:
        return _solve(Z.T @ Z, n * penalty, Z.T @ Y)
    return Z.T @ _solve(Z @ Z.T, n * penalty, Y)  # the same weights, from n equations


def _solve(gram: Matrix, penalty: float, right: Matrix) -> Matrix:
    gram.flat[:: len(gram) + 1] += penalty
    return np.linalg.solve(gram, right)


def _sparse_ridge(Z: Any, y: Vector, penalty: float) -> Vector:
    d, transposed = Z.shape[1], Z.T
    diagonal = column_variances(Z) * len(y) + penalty

    def times(w: Vector) -> Vector:
        fitted = Z @ w
        return transposed @ (fitted - fitted.mean()) + penalty * w

    system = LinearOperator((d, d), times, dtype=float)
    return cg(system, transposed @ y, rtol=1e-6, M=sparse.diags_array(1 / diagonal))[0]
