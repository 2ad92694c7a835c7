"""Ranking by how well a straight line fits."""

import numpy as np

from ..arithmetic import ratio
from ..declarations import declare
from ..moments import column_variances
from ..scores import feature_score
from ..targets import infer_task, shifted_quantity
from ..types import Matrix, Scores, Table, Target, Task, Vector
from .fisher import fisher_score


@declare(signed=True)
@feature_score(shifted_quantity, moments=True, within=(-1, 1))
def pearson(X: Matrix, y: Vector) -> Scores:
    r"""Return each feature's correlation with y, from -1 to 1.

    .. math:: R = \operatorname{cov}(x, y) \big/ \sqrt{\operatorname{var}(x) \operatorname{var}(y)}

    R is signed, so rank by :func:`r_squared`. X is n by d; y is n numbers, or two classes.

    >>> pearson([[1, 3], [2, 2], [3, 1]], [10, 20, 30]).round(6).tolist()
    [1.0, -1.0]
    """
    covariance = (y - y.mean()) @ X / len(y)  # centring y is enough: its deviations sum to 0
    return ratio(covariance, np.sqrt(column_variances(X) * y.var()))  # a / b, with 0 / 0 = 0


def r_squared(X: Table, y: Target, task: Task | None = None) -> Scores:
    r"""Score each feature by the share of variance that it and y explain in each other.

    For a quantity this is the square of :func:`pearson`. For classes it is the share of the
    feature's variance that lies between them, :math:`J / (1 + J)` with J the
    :func:`fisher_score`. With two classes the two agree.

    >>> r_squared([[1], [2], [3], [4], [5], [6], [8], [11]], [0, 0, 0, 1, 0, 1, 1, 1]).round(4)
    array([0.5329])
    """
    if infer_task(X, y, task) == "regression":
        return pearson(X, y) ** 2
    return 1 / (1 + ratio(1, fisher_score(X, y)))
