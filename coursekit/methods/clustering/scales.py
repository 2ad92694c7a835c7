"""Units and ridges, so that no clustering depends on how its features were measured."""

import numpy as np

from ..inputs import check_matrix, check_number
from ..standardising import spreads
from ..types import Matrix, Table, Vector

#: The share of each feature's variance that is added to every cluster's.
RIDGE = 1e-6
#: A full covariance takes d² numbers, and d³ steps to invert.
MOST_FEATURES = 1000


def check_narrow(X: Table) -> Matrix:
    """Return X as floats, column by column in memory, if it is narrow enough to cluster."""
    if len(shape := np.shape(X)) == 2 and shape[1] > MOST_FEATURES:
        raise ValueError(
            f"Full covariances are limited to {MOST_FEATURES:,} features, and X has "
            f"{shape[1]:,}. Select or extract fewer first."
        )
    return np.asfortranarray(check_matrix(X))


def ridge_for(X: Matrix, share: float | None = None) -> Vector:
    """What to add to each feature's variance in every cluster, so that none can collapse.

    It is a `share` of the feature's variance. By default it is a millionth or, if more, (h/2)² for
    a feature recorded in steps of h. Gaussians that wide on neighbouring steps blend into one
    hump, so tied values don't pass for clusters. A step is at most half the range, so that a
    feature with only two values still has two clusters.
    """
    if share is not None:
        return check_number("ridge", share, 1e-12) * spreads(X) ** 2
    steps = np.minimum(finest_steps(X), np.ptp(X, axis=0) / 2)
    return np.maximum(RIDGE * spreads(X) ** 2, (steps / 2) ** 2)


def finest_steps(X: Matrix) -> Vector:
    """The smallest gap between two different values of each column; infinity for a constant."""
    steps = np.diff(np.sort(X, axis=0), axis=0)
    return steps.min(axis=0, where=steps > 1e-10 * np.ptp(X, axis=0), initial=np.inf)


def is_coarse(X: Matrix) -> Vector:
    """Which columns spread over less than one of their own steps, as a yes-or-no column does."""
    steps = finest_steps(X)
    return np.isfinite(steps) & (steps > spreads(X))
