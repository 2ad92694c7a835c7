"""Centring and scaling of checked columns. A constant column always becomes exactly 0."""

from typing import Any

import numpy as np
from scipy import sparse

from .inputs import dense, shifted
from .moments import column_variances, squares
from .types import Indices, Matrix, Vector


def centred(X: Any, rows: Indices | slice = slice(None)) -> Matrix:
    """Subtract from each column its mean over the given rows."""
    X = dense(X)
    Z = X - X[0 if isinstance(rows, slice) else rows[0]]  # so that a huge offset costs no digits
    Z -= Z[rows].mean(axis=0)
    return Z


def inverse_spreads(Z: Any) -> Vector:
    """One over each centred (or sparse) column's standard deviation, or 0 for a constant."""
    variances = column_variances(Z) if sparse.issparse(Z) else squares(Z) / len(Z)
    return np.where(variances > 0, variances, np.inf) ** -0.5


def spreads(X: Matrix) -> Vector:
    """Each column's standard deviation, or 1 for a constant."""
    inverse = inverse_spreads(centred(X))
    return 1 / np.where(inverse > 0, inverse, 1)


def standardised(X: Any) -> Any:
    """Give each column variance 1 and mean 0.

    A sparse table is scaled but not centred, which would fill it in. Its means drop out of any
    product with a centred vector.
    """
    if sparse.issparse(X):
        Z = shifted(X)
        Z.data = Z.data * np.repeat(inverse_spreads(Z), np.diff(Z.indptr))
        return Z
    Z = centred(X)
    Z *= inverse_spreads(Z)
    return Z


def unit_length(X: Matrix) -> Matrix:
    """Scale each column to length 1, unless it is all zeros."""
    return X * (inverse_spreads(X) / np.sqrt(len(X)))
