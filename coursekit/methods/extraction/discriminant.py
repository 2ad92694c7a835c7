"""Fisher's linear discriminants."""

import numpy as np
from scipy.linalg import eigh

from ..inputs import check_count, check_number
from ..moments import class_moments
from ..precision import rounding
from ..types import Labels, Matrix, Table, Target, Vector
from .axes import standard_axes
from .result import Extraction, linear
from .rows import centred_rows, classes_of

RIDGE = 1e-9


def lda(
    X: Table, y: Target, k: int, *, ridge: float = RIDGE, bins: int | None = None
) -> Extraction:
    r"""Project the rows onto the k weighted sums with the largest Fisher's criterion.

    .. math:: S_b w = J \, (S_w + \text{ridge} \cdot \operatorname{diag} \Sigma) \, w

    With C classes, k is at most C - 1. The `values` are the J, and each new feature has variance
    1 within the classes, ridge included. `ridge` is a share of each feature's total variance; the
    default only keeps the problem solvable. Wide data needs no d by d matrix. With `bins`, y is a
    quantity that is cut into that many classes of about equal size.

    >>> from coursekit import datasets
    >>> lda(*datasets.iris(), 2).values.round(2).tolist()
    [32.19, 0.29]
    """
    y, (X, origin), rounded = classes_of(X, y, bins), centred_rows(X), rounding(X)
    basis = standard_axes(X, rounded)[1]
    check_count("k", k, 1, min(y.max(), basis.shape[1]))
    check_number("ridge", ridge, 1e-10)
    J, directions = discriminants(X @ basis, y, ridge)
    return linear("LDA", "criterion J", origin, X, basis @ directions[:, :k], J[:k].clip(min=0))


def discriminants(X: Matrix, y: Labels, ridge: float) -> tuple[Vector, Matrix]:
    """Each direction's J, largest first, and the directions as columns. X is centred."""
    priors, means, _ = class_moments(X, y)
    deviations = X - means[y]  # each row less the mean of its own class
    within = deviations.T @ deviations / len(X)
    within += ridge * np.eye(X.shape[1])  # so that it always has an inverse
    between = means.T @ np.diag(priors) @ means  # Σ_c π_c μ_c μ_cᵀ, as the overall mean is 0
    J, directions = eigh(between, within)  # solves between @ w = J * within @ w
    return J[::-1], directions[:, ::-1]  # eigh puts the smallest first
