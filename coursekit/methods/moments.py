"""Means and variances as matrix products. X has no large offset, and may be sparse."""

import numpy as np
from scipy.sparse import issparse

from .types import Labels, Matrix, Vector


def squares(X: Matrix) -> Vector:
    """Each column's sum of squares."""
    return np.einsum("i...,i...->...", X, X)


def weighted_moments(X: Matrix, weights: Matrix) -> tuple[Matrix, Matrix]:
    """Each column's mean and variance under each row of weights, which sums to 1."""
    means, mean_squares = weights @ X, weights @ (X * X)
    variances = mean_squares - means**2
    # Where the two terms agree to 14 digits, their difference is only rounding.
    return means, np.where(variances > 1e-14 * mean_squares, variances, 0.0)


def column_variances(X: Matrix) -> Vector:
    """Each column's variance."""
    n = X.shape[0]
    totals = (X * X).sum(axis=0) if issparse(X) else squares(X)
    return totals / n - (np.ones(n) @ X / n) ** 2


def class_moments(X: Matrix, y: Labels) -> tuple[Vector, Matrix, Matrix]:
    """The share of rows in each class, and the classes' means and variances (classes by d)."""
    sizes = np.bincount(y)
    members = y == np.arange(len(sizes))[:, None]
    return sizes / len(y), *weighted_moments(X, members / sizes[:, None])
