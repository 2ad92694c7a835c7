"""Mutual information without bins, from a model of the densities."""

import numpy as np
from scipy.special import logsumexp

from ..arithmetic import ratio
from ..inputs import check_number, check_table
from ..moments import class_moments
from ..ranking.correlation import pearson
from ..scores import by_blocks, feature_score
from ..standardising import standardised
from ..targets import check_target, infer_task
from ..types import Labels, Matrix, Scores, Table, Target, Task, Vector
from .counting import NEGLIGIBLE

#: Parzen windows compare every pair of rows.
MOST_ROWS = 3000


def gaussian_information(X: Table, y: Target, task: Task | None = None) -> Scores:
    r"""Score each feature by its information about y, in bits, if the densities are Gaussian.

    For a quantity, x and y are taken to be jointly Gaussian, and

    .. math:: I = -\tfrac12 \log_2 (1 - R^2)

    For classes each has a Gaussian of its own, with its own variance, and I is the mean over
    the rows of :math:`\log_2 p(x_i \mid y_i) / p(x_i)`.

    >>> gaussian_information([[1], [2], [3]], [1.5, 3.5, 2.5]).round(4)
    array([0.2075])
    """
    if infer_task(X, y, task) == "regression":
        return np.log2(ratio(1, 1 - pearson(X, y) ** 2)) / 2
    return _gaussian_classes(X, y)


def parzen_information(
    X: Table, y: Target, bandwidth: float | None = None, task: Task | None = None
) -> Scores:
    r"""Score each feature by its information about y, in bits, with a smooth bump on every row.

    .. math:: I = \frac1n \sum_i \log_2 \frac{\hat p(x_i, y_i)}{\hat p(x_i)\, \hat p(y_i)}

    `bandwidth` is the bumps' width in standard deviations, by default :math:`1.06\, n^{-1/5}`.
    A quantity y gets bumps too. Each row's own bump is counted, so narrow ones flatter noise.
    Time grows as n² d, and n may be up to 3,000.

    >>> parzen_information([[0], [1], [100], [101]], [0, 0, 1, 1], bandwidth=0.1).round(4)
    array([1.])
    """
    table, task = check_table(X), infer_task(X, y, task, in_doubt="classification")
    target, n = check_target(X, y, task), table.shape[0]
    if n > MOST_ROWS:
        raise ValueError(
            f"Parzen windows take at most {MOST_ROWS:,} rows, not {n:,}. "
            "Use a sample of the rows, or ck.mutual_information."
        )
    width = 1.06 * n**-0.2 if bandwidth is None else check_number("bandwidth", bandwidth, 1e-6)
    near_y = windows(target, width) if task == "regression" else target[:, None] == target
    bits = by_blocks(lambda B: [kernel_information(windows(x, width), near_y) for x in B.T], table)
    return np.where(bits > NEGLIGIBLE, bits, 0.0)


def windows(x: Vector, bandwidth: float) -> Matrix:
    """The height of each row's bump at each other row: n by n."""
    z = standardised(x) / bandwidth
    return np.exp(-0.5 * (z[:, None] - z) ** 2)


def kernel_information(bumps_x: Matrix, bumps_y: Matrix) -> float:
    """I(x; y), as a mean over the rows. bumps_x[i, l] is the height at row i of row l's bump."""
    p_x, p_y = bumps_x.mean(axis=1), bumps_y.mean(axis=1)  # the densities at each row
    p_xy = (bumps_x * bumps_y).mean(axis=1)  # a bump in the plane is the product of two
    return np.log2(p_xy / (p_x * p_y)).mean()


@feature_score()
def _gaussian_classes(X: Matrix, y: Labels) -> Scores:
    X = standardised(X)
    priors, means, variances = class_moments(X, y)
    variances = variances[:, None] + 1e-9  # a class may be constant
    log_density = -((X - means[:, None]) ** 2 / variances + np.log(variances)) / 2
    overall = logsumexp(log_density + np.log(priors)[:, None, None], axis=0)
    bits = (log_density[y, np.arange(len(y))] - overall).mean(axis=0) / np.log(2)
    return np.where(bits > NEGLIGIBLE, bits, 0.0)
