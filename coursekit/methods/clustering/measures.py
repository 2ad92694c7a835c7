"""How good is a clustering, seen in these features? Higher is better.

Each measure takes X (n by d) and `clusters`: n labels, or n by K soft memberships.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from ..inputs import check_count
from ..standardising import standardised
from ..targets import check_column
from ..types import Matrix, Table, Target
from .mixture import Mixture, log_likelihood, mixture_of
from .scales import check_narrow, ridge_for

Measure = Callable[..., float]


def check_memberships(X: Table, clusters: Target) -> Matrix:
    """Return labels or memberships as n by K memberships."""
    if np.ndim(clusters) < 2 or np.shape(clusters)[1] == 1:
        labels, kinds = pd.factorize(check_column(X, clusters, "clusters"), sort=True)
        if len(kinds) > max(len(labels) // 2, 2):
            raise ValueError(
                f"clusters has {len(kinds)} different labels for {len(labels)} rows: "
                "it looks like an ID or a continuous target."
            )
        return (labels[:, None] == np.arange(len(kinds))).astype(float)
    shares = np.asarray(clusters, dtype=float)
    if len(shares) != np.shape(X)[0] or shares.min() < 0 or not np.allclose(shares.sum(axis=1), 1):
        raise ValueError(
            f"Memberships need a row for each of the {np.shape(X)[0]} rows of X, "
            "of numbers that are at least 0 and sum to 1."
        )
    return shares


def cluster_measure(formula: Measure) -> Measure:
    """Turn a formula for clean X and memberships into a measure of any table and labels."""

    @wraps(formula)
    def measure(X: Table, clusters: Target, *args: Any, **options: Any) -> float:
        return formula(check_narrow(X), check_memberships(X, clusters), *args, **options)

    return measure


@cluster_measure
def scatter_separability(X: Matrix, clusters: Matrix) -> float:
    r"""How far apart the clusters' means are, relative to the spread within them.

    .. math:: \operatorname{trace}(S_w^{-1} S_b), \quad S_w = \sum_c \pi_c \Sigma_c, \quad
        S_b = \sum_c \pi_c (\mu_c - \mu)(\mu_c - \mu)^T

    >>> from coursekit import datasets
    >>> round(scatter_separability(*datasets.iris()), 2)
    32.48
    """
    X = standardised(X)
    return float(scatter_trace(mixture_of(X, clusters, ridge_for(X, 1e-10))))


def scatter_trace(mixture: Mixture) -> float:
    """The trace of S_w⁻¹ S_b, from the clusters' weights, means and covariances."""
    gaps = mixture.means - mixture.weights @ mixture.means  # from the overall mean
    within = sum(weight * cov for weight, cov in zip(mixture.weights, mixture.covariances))
    between = sum(weight * np.outer(gap, gap) for weight, gap in zip(mixture.weights, gaps))
    return np.trace(np.linalg.solve(within, between))


@cluster_measure
def cluster_likelihood(X: Matrix, clusters: Matrix) -> float:
    r"""The log-likelihood of the mixture that one M-step fits to these clusters.

    .. math:: \sum_i \ln \sum_c \pi_c N(x_i; \mu_c, \Sigma_c)

    It depends on the units of X.

    >>> round(cluster_likelihood([[1], [2], [3], [7], [8], [9]], [0, 0, 0, 1, 1, 1]), 2)
    -11.59
    """
    return log_likelihood(X, mixture_of(X, clusters, ridge_for(X)))


@cluster_measure
def neighbour_separability(X: Matrix, clusters: Matrix, neighbours: int = 3) -> float:
    r"""Scatter separability with each row's nearest neighbours in place of the clusters' means.

    :math:`S_w` is the scatter of the rows about the mean of their `neighbours` nearest rows in
    their own cluster, and :math:`S_b` about that of their nearest rows in any other. With a and
    b a row's two squared offsets, its weight in :math:`S_b` is proportional to a / (a + b), so
    the rows where clusters meet count most. Distances are between standardised rows, and each
    row belongs to its most probable cluster. A single cluster scores 0.

    >>> round(neighbour_separability([[0], [1], [4], [5]], [0, 0, 1, 1], neighbours=1), 2)
    11.59
    """
    check_count("neighbours", neighbours)
    X, labels = standardised(X), clusters.argmax(axis=1)
    if labels.min() == labels.max():
        return 0.0
    inner, outer = np.zeros_like(X), np.zeros_like(X)
    for c in np.unique(labels):
        own, others = X[labels == c], X[labels != c]
        inner[labels == c] = own - _local_means(own, own, neighbours, skip=1)
        outer[labels == c] = own - _local_means(own, others, neighbours)
    within = inner.T @ inner / len(X) + np.diag(ridge_for(X, 1e-10))
    near, far = (inner**2).sum(axis=1) + 1e-10, (outer**2).sum(axis=1)
    frontier = near / (near + far)
    between = (frontier * outer.T) @ outer / frontier.sum()
    return float(np.trace(np.linalg.solve(within, between)))


def _local_means(rows: Matrix, pool: Matrix, neighbours: int, skip: int = 0) -> Matrix:
    """The mean of each row's nearest rows in the pool, leaving out the `skip` very nearest."""
    places = list(range(skip + 1, min(skip + neighbours, len(pool)) + 1)) or [1]
    return pool[KDTree(pool).query(rows, places)[1]].mean(axis=1)
