"""Distances between rows, and coordinates from distances."""

import numpy as np
from scipy.spatial.distance import cdist

from ..arithmetic import ratio
from ..types import Matrix, Vector
from .axes import signs, top_eigen


def squared_distances(A: Matrix, B: Matrix) -> Matrix:
    """The squared distance from each row of A to each row of B. Neither has a large offset."""
    if A.shape[1] <= 16:
        return cdist(A, B, "sqeuclidean")
    lengths = np.einsum("ij,ij->i", A, A)[:, None] + np.einsum("ij,ij->i", B, B)
    squares = lengths - 2 * (A @ B.T)
    squares[squares < 1e-13 * lengths] = 0  # below that it is rounding
    return squares


def classical_scaling(D: Matrix, k: int) -> Matrix:
    """Find k coordinates for each item, from the distances between the items."""
    products = -0.5 * D**2
    products -= products.mean(axis=0)  # centre the columns,
    products -= products.mean(axis=1, keepdims=True)  # and then the rows
    eigenvalues, vectors = top_eigen(products, k)
    return vectors * np.sqrt(eigenvalues)


def coordinates(D: Matrix, k: int) -> Matrix:
    """:func:`classical_scaling`, in the same one of its mirror images on every machine."""
    Z = classical_scaling(D, k)
    return Z * signs(Z)


def place(D: Matrix, Z: Matrix, mean_squares: Vector) -> Matrix:
    """Coordinates for new items, from their distances D to those that classical scaling put at Z.

    `mean_squares` is each old item's mean squared distance to the old items.
    """
    return 0.5 * (mean_squares - D**2) @ ratio(Z, (Z**2).sum(axis=0))
