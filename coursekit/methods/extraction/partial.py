"""Partial least squares: weighted sums that are aimed at a quantity."""

import numpy as np

from ..arithmetic import ratio
from ..inputs import check_count
from ..moments import squares
from ..precision import rounding
from ..standardising import inverse_spreads, standardised
from ..targets import quantity
from ..types import Matrix, Table, Target, Vector
from .axes import beyond_rounding
from .result import Extraction, linear
from .rows import centred_rows

#: A smaller covariance between standardised values may be rounding alone.
LEAST_COVARIANCE = 1e-12


def pls(X: Table, y: Target, k: int = 2) -> Extraction:
    r"""Make k uncorrelated weighted sums, each aimed at what the earlier ones leave of y.

    .. math:: w \propto X^\top r, \qquad r = y - \text{its fit on the earlier sums}

    This is partial least squares for one quantity; two classes count as 0 and 1. Columns are
    standardised, as scikit-learn's `PLSRegression` does by default, so their units don't matter.
    The `values` are each sum's R² with y, and add up to the R² of all together. Once no column
    covaries with what is left of y, the remaining weights and values are 0.

    >>> pls([[2, 2], [-2, -2], [1, -1], [-1, 1]], [1, -1, 2, -2], 2).values.round(6).tolist()
    [0.64, 0.36]
    """
    rows, origin = centred_rows(X)
    target = standardised(quantity(X, y)[:, None])[:, 0]
    check_count("k", k, 1, min(rows.shape))
    scale = inverse_spreads(rows)
    W = pls_weights(standard := rows * scale, target, k)
    Z = standard @ W
    variances, covariances = squares(Z) / len(Z), abs(target @ Z) / len(Z)
    real = beyond_rounding(standard, variances, W, rounding(X)) & (covariances > LEAST_COVARIANCE)
    real = np.logical_and.accumulate(real)  # whatever follows a sum of rounding is rounding too
    shares = ratio(covariances**2 * real, variances)
    return linear("PLS", "R² with y", origin, rows, scale[:, None] * W * real, shares)


def pls_weights(X: Matrix, y: Vector, k: int) -> Matrix:
    """The weights of the k new features, as columns. X is standardised, and y is centred."""
    W, Z = np.zeros((X.shape[1], k)), np.zeros((len(X), k))
    residual = y
    for j in range(k):
        w = X.T @ residual  # 1. each feature's covariance with the residual, times n
        w = ratio(w, np.linalg.norm(w))
        w = w - W @ slopes_on(Z, X @ w)  # 2. take out what the earlier new features predict
        W[:, j], Z[:, j] = w, X @ w
        residual = residual - Z @ slopes_on(Z, residual)  # 3. what is still unexplained
    return W


def slopes_on(Z: Matrix, v: Vector) -> Vector:
    """The least-squares slope of v on each column z of Z: zᵀv / zᵀz, or 0 for a column of 0s."""
    return ratio(v @ Z, squares(Z))
