"""Least squares as projection. Columns are centred, and have length 1.

`collinear` is the length below which what is left of a column counts as nothing.
"""

import numpy as np

from .moments import squares
from .standardising import unit_length
from .types import Matrix, Vector


def new_directions(A: Matrix, Q: Matrix, collinear: float) -> Matrix:
    """Gram-Schmidt: each column's part outside the orthonormal columns Q, at length 1 or 0."""
    for _ in range(2):  # the second pass removes the rounding of the first
        A = A - Q @ (Q.T @ A)
    return unit_length(A) * (squares(A) > collinear**2)


def least_squares(A: Matrix, y: Vector, collinear: float) -> Vector:
    """The weights that fit y best; of equally good ones, the smallest."""
    w, _, rank, lengths = np.linalg.lstsq(A, y)
    if rank and lengths[rank - 1] < collinear < lengths[0]:
        return np.linalg.lstsq(A, y, rcond=collinear / lengths[0])[0]
    return w


def pseudo_inverse(A: Matrix, collinear: float) -> Matrix | None:
    """(AᵀA)⁻¹Aᵀ, or None if the columns of A are too nearly dependent for an exact update."""
    if A.shape[1] >= len(A):
        return None
    U, lengths, Vt = np.linalg.svd(A, full_matrices=False)
    return Vt.T / lengths @ U.T if np.all(lengths > collinear) else None
