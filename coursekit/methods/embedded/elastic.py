"""The lasso's penalty and ridge's together, so that twins share a weight (Zou and Hastie 2005)."""

import numpy as np
from scipy.sparse import issparse

from ..inputs import check_number, check_table, shifted
from ..standardising import centred
from ..targets import quantity
from ..types import Matrix, Table, Target, Vector
from .lasso import lasso, likeliest_to_enter
from .linear import ridge


def elastic_net(X: Table, y: Target, penalty: float, l1_ratio: float = 0.5) -> Vector:
    r"""Return the d weights of the elastic net, in which correlated features enter together.

    .. math:: \min_w \; \tfrac{1}{2n} \lVert y - Xw - b \rVert^2
              + \lambda \sum_j \big(r |w_j| + \tfrac12 (1 - r) w_j^2\big)

    The penalty λ is scikit-learn's ``alpha``. r is `l1_ratio`: 1 gives the lasso, and 0 ridge
    regression. X is taken in its own units: standardise it first. y is a quantity, or two classes.

    >>> elastic_net([[1, 1], [1, -1], [-1, 1], [-1, -1]], [4, 2, -2, -4], 3).round(6).tolist()
    [0.6, 0.0]
    """
    table, y = check_table(X), centred(quantity(X, y))
    X, (n, d) = shifted(table) if issparse(table) else centred(table), table.shape
    l1 = check_number("penalty", penalty, 1e-9) * check_number("l1_ratio", l1_ratio, 0, 1)
    if l1_ratio == 0:
        return ridge(X, y[:, None], penalty)[:, 0]
    # Only the features that could enter are fitted, since each one costs two more rows.
    w, tried, residual = np.zeros(d), np.zeros(d, dtype=bool), y
    while len(entering := likeliest_to_enter(~tried * (residual @ X) / n, w, l1, n)):
        tried[entering] = True
        A = centred(X[:, np.flatnonzero(tried)])
        w[tried] = lasso_with_ridge(A, y, l1, penalty - l1)
        residual = y - A @ w[tried]
    return w


def lasso_with_ridge(X: Matrix, y: Vector, l1: float, l2: float) -> Vector:
    """The lasso, with extra rows whose squared errors are ridge's penalty. X and y are centred."""
    n, d = X.shape
    extra = np.sqrt(n * l2 / 2) * np.eye(d)
    rows = np.vstack([X, extra, -extra])  # with both signs, the columns stay centred
    return lasso(rows, np.r_[y, np.zeros(2 * d)], l1 * n / len(rows))
