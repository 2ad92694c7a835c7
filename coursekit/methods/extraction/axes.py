"""The eigenproblems behind the extraction methods. X is centred throughout."""

from typing import Any

import numpy as np
from scipy.sparse.linalg import LinearOperator, eigsh, svds

from ..moments import squares
from ..standardising import inverse_spreads, unit_length
from ..types import Matrix, Vector

#: An eigenvalue below this share of the largest may be rounding alone.
NEGLIGIBLE = 1e-13


def signs(columns: Matrix) -> Vector:
    """The ±1 that makes each column's largest entry positive; of tied entries, the first."""
    size = abs(columns)
    largest = np.argmax(size >= (1 - 1e-6) * size.max(axis=0), axis=0)
    return np.where(columns[largest, np.arange(columns.shape[1])] < 0, -1.0, 1.0)


def top_eigen(A: Matrix, k: int) -> tuple[Vector, Matrix]:
    """The k largest eigenvalues of a symmetric matrix, and their eigenvectors as columns.

    An eigenvalue that is negative or negligible is returned as 0, with a vector of zeros.
    """
    size = len(A)
    if size > max(200, 20 * k) and A.any():
        values, vectors = eigsh(A, k, which="LA", v0=_start(size), tol=1e-12)
    else:
        values, vectors = np.linalg.eigh(A)
    values, vectors = values[::-1][:k], vectors[:, ::-1][:, :k]
    real = values > NEGLIGIBLE * abs(values[0])
    return np.where(real, values, 0.0), vectors * real


def principal_components(X: Matrix, k: int) -> tuple[Vector, Matrix]:
    """The k largest variances of centred rows, and the unit directions that have them."""
    n, d = X.shape
    if d <= n:
        return top_eigen(X.T @ X / n, k)  # the covariance matrix, d by d
    variances, U = top_eigen(X @ X.T / n, k)  # n by n, with the same eigenvalues
    return variances, unit_length(X.T @ U)  # if XXᵀu = λu, then XᵀX (Xᵀu) = λ (Xᵀu)


def principal_axes(X: Any, k: int) -> tuple[Vector, Matrix]:
    """:func:`principal_components`, by other routes where squaring X would cost time or digits."""
    if isinstance(X, LinearOperator) or (min(X.shape) > max(500, 50 * k) and X.any()):
        _, lengths, axes = svds(X, k, v0=_start(min(X.shape)), tol=1e-5)
        lengths, axes = lengths[::-1], axes[::-1]
    else:
        variances, axes = principal_components(X, k)
        if variances[-1] >= 1e-9 * variances[0]:
            return variances, axes
        _, lengths, axes = np.linalg.svd(X, full_matrices=False)
    real = lengths[:k] > NEGLIGIBLE * lengths[0]
    return lengths[:k] ** 2 / X.shape[0] * real, axes[:k].T * real


def beyond_rounding(X: Any, variances: Vector, axes: Matrix, rounding: Vector) -> Vector:
    """Which principal axes of X vary by more than its columns' :func:`rounding` accounts for."""
    if not rounding.any() or isinstance(X, LinearOperator):
        return variances > 0
    n, d = X.shape
    return variances > (1 + d / n) * (rounding**2 * squares(X) / n) @ axes**2


def standard_axes(X: Matrix, rounding: Vector) -> tuple[Vector, Matrix]:
    """The principal variances of standardised X that are not 0, and the weights on X for them."""
    scale = inverse_spreads(X)
    variances, axes = principal_components(Z := X * scale, min(X.shape))
    variances = variances * beyond_rounding(Z, variances, axes, rounding)
    if not variances.any():
        raise ValueError("Every column of X is constant, so there is no direction to find.")
    return variances[variances > 0], scale[:, None] * axes[:, variances > 0]


def orthonormal(W: Matrix) -> Matrix:
    """The nearest matrix whose columns have length 1 and are at right angles."""
    left, _, right = np.linalg.svd(W, full_matrices=False)
    return left @ right


def _start(size: int) -> Vector:
    """A fixed first guess, so that an iterative eigensolver repeats itself."""
    return np.random.default_rng(0).normal(size=size)
