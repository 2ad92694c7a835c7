"""Checks on the gap between two Gaussian classes, and on the covariance within them."""

from typing import Any

import numpy as np

from ..arithmetic import ratio
from ..inputs import check_count
from ..types import Matrix, Vector

#: Added to the diagonal of a correlation matrix, so that exact copies can be solved for.
RIDGE = 1e-12


def standardised_part(gap: Any, covariance: Any, subset: Any = None) -> tuple[Vector, Matrix]:
    """Check a gap and a covariance, and return a subset's part, in units of each one's spread."""
    gap, covariance = check_gap(gap), np.asarray(covariance, dtype=float)
    d = len(gap)
    if covariance.shape != (d, d):
        raise ValueError(f"For {d} gaps, covariance must be {d} by {d}, not {covariance.shape}.")
    if subset is not None:
        columns = [check_count("A feature's number", j, 0, d - 1) for j in subset]
        gap, covariance = gap[columns], covariance[np.ix_(columns, columns)]
    if not np.isfinite(covariance).all() or (covariance.diagonal() < 0).any():
        raise ValueError("covariance must be finite, with no negative variance on its diagonal.")
    spread = np.sqrt(covariance.diagonal())
    correlation = ratio(covariance, np.outer(spread, spread)) + RIDGE * np.eye(len(gap))
    if not _is_positive_definite(correlation):
        raise ValueError(
            "No features can have this covariance: it must be symmetric, and give no weighted "
            "sum of them a negative variance."
        )
    return np.where(spread > 0, ratio(gap, spread), np.sign(gap)), correlation


def check_gap(gap: Any) -> Vector:
    """Return the differences between two classes' means as floats."""
    gap = np.asarray(gap, dtype=float)
    if gap.ndim != 1 or not len(gap) or not np.isfinite(gap).all():
        raise ValueError("gap must be a list of finite numbers, one for each feature.")
    return gap


def _is_positive_definite(matrix: Matrix) -> bool:
    if not np.isfinite(matrix).all() or abs(matrix - matrix.T).max(initial=0) > 1e-6:
        return False
    try:
        np.linalg.cholesky(matrix)
    except np.linalg.LinAlgError:
        return False
    return True
