"""The distance between class means, measured against the spread within the classes."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..arithmetic import ratio
from ..inputs import check_table, column_blocks, constant_columns, dense, feature_names, shifted
from ..moments import class_moments, squares
from ..targets import class_labels
from ..types import Indices, Labels, Matrix, Scores, Subset, Table, Target
from .criterion import Criterion

#: The share of each feature's variance that is added within the classes, so that Σ has an inverse.
RIDGE = 1e-9
#: With up to this many features all their covariances are kept; with more, made when needed.
FEW_FEATURES = 500


class Mahalanobis(Criterion):
    """The squared Mahalanobis distance between class means, averaged over pairs of classes."""

    measure = "Mahalanobis Δ²"
    empty = 0.0
    monotone = True

    def __init__(self, X: Any, y: Labels, names: Sequence[str]) -> None:
        super().__init__(names, constant_columns(X))
        self.X, self.y = shifted(X), y
        priors, self.means, variances = class_moments(self.X, y)
        gaps = self.means - priors @ self.means
        self.scale = ratio(1.0 * ~self.constant, np.sqrt(priors @ (variances + gaps**2)))
        # A weighted sum over pairs of classes equals this sum over gaps from the overall mean.
        self.gaps = (gaps * self.scale).T * np.sqrt(2 * priors / (1 - priors @ priors))
        self.kept = self.covariance(np.arange(self.d)) if self.d <= FEW_FEATURES else None

    def deviations(self, columns: Indices) -> Matrix:
        """Some columns less their classes' means, in units of their whole spread."""
        return (dense(self.X[:, columns]) - self.means[:, columns][self.y]) * self.scale[columns]

    def covariance(self, columns: Indices) -> Matrix:
        """Some columns' pooled covariance within the classes."""
        Z = self.deviations(columns)
        return Z.T @ Z / len(Z) + RIDGE * np.eye(len(columns))

    def distances(self, S: Indices) -> Scores:
        """The value of each row of S, a stack of subsets of one size."""
        if self.kept is None:
            within = np.array([self.covariance(columns) for columns in S])
        else:
            within = self.kept[S[:, :, None], S[:, None]]
        return (self.gaps[S] * np.linalg.solve(within, self.gaps[S])).sum(axis=(1, 2))

    def values(self, subsets: Sequence[Subset]) -> Scores:
        values, sizes = np.zeros(len(subsets)), [len(subset) for subset in subsets]
        for size in set(sizes) - {0}:
            same = [i for i, other in enumerate(sizes) if other == size]
            for block in column_blocks(size**2, len(same)):
                stack = np.array([sorted(subsets[i]) for i in same[block]])
                values[same[block]] = self.distances(stack)
        return values

    def added(self, subset: Subset, candidates: Indices) -> Scores:
        """A feature adds the Δ² of that part of it which the subset can't explain."""
        S, gains = np.array(subset, dtype=int), []
        A, within = self.deviations(S), self.covariance(S)
        for block in column_blocks(len(A), len(candidates)):
            Z = self.deviations(candidates[block])
            B = np.linalg.solve(within, A.T @ Z / len(Z))
            gaps = self.gaps[candidates[block]] - B.T @ self.gaps[S]
            variance = squares(Z - A @ B) / len(Z) + RIDGE * (1 + squares(B))
            gains.append(squares(gaps.T) / variance)
        return self(subset) + np.concatenate(gains)


def mahalanobis(X: Table, y: Target) -> Criterion:
    r"""Value a subset by the squared Mahalanobis distance between the class means.

    .. math:: \Delta^2 = (\mu_1 - \mu_0)^T \Sigma^{-1} (\mu_1 - \mu_0)

    Σ is the pooled covariance within the classes, with divisor n. With more classes it is the mean
    over pairs, each weighted by the product of its classes' shares. It is monotone, so branch and
    bound accepts it. Where the classes differ in a direction with no spread, as they do once a
    subset has about as many features as there are rows, the value is huge and not infinite.

    >>> round(mahalanobis([[0], [2], [4], [6]], [0, 0, 1, 1])([0]), 3)
    16.0
    """
    return Mahalanobis(check_table(X), class_labels(X, y), feature_names(X))
