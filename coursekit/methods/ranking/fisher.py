"""Ranking by the gap between class means, measured against the spread within classes."""

import numpy as np

from ..arithmetic import ratio
from ..declarations import declare
from ..moments import class_moments
from ..scores import feature_score
from ..targets import class_labels
from ..types import Labels, Matrix, Scores, Table, Target


@feature_score(moments=True)
def fisher_score(X: Matrix, y: Labels) -> Scores:
    r"""Score each feature by how far apart it puts the classes, relative to their spread.

    .. math:: J = \sum_c \pi_c (\mu_c - \mu)^2 \Big/ \sum_c \pi_c \sigma_c^2

    X is n by d, and y is n labels. A feature that is constant within each class, and differs
    between them, scores infinity. Some books use :math:`(\mu_1 - \mu_0)^2 / (\sigma_1^2 +
    \sigma_0^2)`, which ranks alike only for two classes of equal size.

    >>> fisher_score([[1], [3], [5], [7]], ["a", "a", "b", "b"])
    array([4.])
    """
    priors, means, variances = class_moments(X, y)  # π_c, μ_c and σ_c², a row for each class
    overall_mean = priors @ means
    between = priors @ ((means - overall_mean) ** 2)
    within = priors @ variances
    return ratio(between, within)


def anova_f(X: Table, y: Target) -> Scores:
    r"""Score each feature by the F statistic of a one-way analysis of variance.

    .. math:: F = J \, (n - C) / (C - 1)

    J is the :func:`fisher_score`, n the number of rows and C the number of classes.

    >>> anova_f([[1], [3], [5], [7]], [0, 0, 1, 1])
    array([8.])
    """
    J, labels = fisher_score(X, y), class_labels(X, y)
    n, C = len(labels), labels.max() + 1
    return J * (n - C) / (C - 1)


@declare(signed=True)
@feature_score(moments=True)
def t_statistic(X: Matrix, y: Labels) -> Scores:
    r"""Return Student's t for each feature: positive where the second of two classes is higher.

    .. math:: t = (\mu_1 - \mu_0) \big/ \big(s \sqrt{1/n_0 + 1/n_1}\big)

    s is the pooled standard deviation. t is signed, so rank by its square, :func:`anova_f`.
    """
    priors, means, variances = class_moments(X, y)
    if len(priors) > 2:
        raise ValueError(f"t compares two classes, and y has {len(priors)}. Use anova_f.")
    n = len(y)
    pooled = n * (priors @ variances) / (n - 2)
    return ratio(means[1] - means[0], np.sqrt(pooled * (1 / (n * priors)).sum()))
