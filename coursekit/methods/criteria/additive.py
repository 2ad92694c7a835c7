"""Cross-validated nearest mean and naive Bayes, without refitting.

Both give a row the class of least cost, and in both the cost is a sum with one term for each
feature. So trying a feature means adding its term.
"""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np

from ..arithmetic import ROUNDING
from ..classify import class_means, distances_to_mean, is_nearest
from ..inputs import BLOCK_CELLS, constant_columns, dense, origin
from ..moments import weighted_moments
from ..scores import by_blocks
from ..types import Fold, Indices, Labels, Matrix, Scores, Subset
from .balance import row_weights
from .criterion import Criterion


class NearestMean(Criterion):
    """The held-out accuracy of giving each row the class whose mean is nearest.

    All the folds' held-out rows are handled together. An array of distances has the axes classes,
    held-out rows and subsets. `evenly` takes the classes to be equally common.
    """

    def __init__(
        self, X: Any, y: Labels, names: Sequence[str], folds: list[Fold], scoring: str, evenly: bool
    ) -> None:
        super().__init__(names, constant_columns(X))
        self.measure = scoring.replace("_", " ")
        self.X, self.origin, classes = X, origin(X), np.arange(y.max() + 1)
        self.rows = np.concatenate([test for _, test in folds])
        self.fold = np.repeat(np.arange(len(folds)), [len(test) for _, test in folds])
        self.truth = y[self.rows]
        self.row_weights = np.concatenate(row_weights(y, folds, scoring))
        # Each class is a shade farther than the one before, so that rounding never breaks a tie.
        self.handicap = 1 + ROUNDING * classes[:, None, None]

        trains = np.array([np.bincount(train, minlength=len(y)) for train, _ in folds], float)
        members = (y == classes[:, None])[:, None] * trains  # classes by folds by rows
        sizes = members.sum(axis=2, keepdims=True)
        members[sizes[..., 0] == 0] = 1  # an absent class needs some mean, though it is never used
        sizes = sizes > 0 if evenly else sizes
        self.priors = sizes / sizes.sum(axis=0)
        self.train(members.reshape(-1, len(y)))
        self.start = self.prior_cost()[:, self.fold] * self.handicap + 1e-290 * self.handicap
        self.empty = float(self.accuracy((2 - self.priors[:, self.fold]) * self.handicap)[0])

    def train(self, members: Matrix) -> None:
        """Find each class's means in each fold: classes by folds by features."""
        means = by_blocks(lambda block: class_means(block, members), self.X, moments=True)
        self.means = means.reshape(*self.priors.shape[:2], -1)

    def prior_cost(self) -> Matrix:
        """Each class's cost before any feature is seen: nothing, if it was there to train on."""
        return np.where(self.priors > 0, 0.0, np.inf)

    def terms(self, columns: Indices) -> Matrix:
        """The distances in each of these features alone."""
        x = dense(self.X[:, columns]).take(self.rows, axis=0) - self.origin[columns]
        means = self.means.take(columns, axis=2).take(self.fold, axis=1)
        terms = distances_to_mean(x[..., None], means[..., None])
        terms *= self.handicap
        return terms

    def with_each(self, distances: Matrix, candidates: Indices) -> Scores:
        """The accuracy with each candidate j added to a subset whose distances are known."""
        terms = self.terms(candidates)  # terms[c, i, j] is (x_ij - μ_cj)², for held-out row i
        return self.share_right(distances + terms)  # feature j adds one term to each distance

    def share_right(self, distances: Matrix) -> Scores:
        """For each candidate, the share of held-out rows whose nearest class is the true one."""
        nearest = is_nearest(distances)
        right = nearest[self.truth, np.arange(len(self.truth))]  # for each row, at its true class
        return self.row_weights @ right  # for plain accuracy, each row weighs 1 / n

    def accuracy(self, distances: Matrix) -> Scores:
        """:meth:`share_right`, rounded so that equal accuracies tie exactly."""
        return self.share_right(distances).round(12)

    def added(self, subset: Subset, candidates: Indices) -> Scores:
        known, blocks = self.start + self.total(subset), self.blocks(len(candidates))
        return np.concatenate([self.with_each(known, candidates[b]) for b in blocks]).round(12)

    def removed(self, subset: Subset) -> Scores:
        if len(subset) == 1:
            return np.array([self.empty])
        return self.without_each(self.start, np.array(subset))

    def without_each(self, cost: Matrix, columns: Indices) -> Scores:
        """Leave each column out by summing the others: subtracting a huge term loses digits."""
        if len(columns) > 64:
            left, right = np.array_split(columns, 2)
            return np.r_[
                self.without_each(cost + self.total(right), left),
                self.without_each(cost + self.total(left), right),
            ]
        return self.accuracy(cost + self.terms(columns) @ (1 - np.eye(len(columns))))

    def values(self, subsets: Sequence[Subset]) -> Scores:
        values = np.empty(len(subsets))
        for block in self.blocks(len(subsets)):
            batch = subsets[block]
            sizes = np.array([len(subset) for subset in batch])
            columns, where = np.unique(np.fromiter(chain(*batch), int), return_inverse=True)
            holds = np.zeros((len(columns), len(batch)))
            holds[where, np.repeat(np.arange(len(batch)), sizes)] = 1
            cost = self.start + self.summed(columns, holds)
            values[block] = np.where(sizes > 0, self.accuracy(cost), self.empty)
        return values

    def total(self, subset: Subset | Indices) -> Matrix:
        """The sum of a subset's terms."""
        return self.summed(np.array(subset, dtype=int), np.ones((len(subset), 1)))

    def summed(self, columns: Indices, holds: Matrix) -> Matrix:
        """The sum of terms for each subset, where holds[j, s] says that s holds columns[j]."""
        nothing = np.zeros((*self.start.shape[:2], holds.shape[1]))
        return sum((self.terms(columns[b]) @ holds[b] for b in self.blocks(len(columns))), nothing)

    def blocks(self, count: int) -> list[slice]:
        """Runs of columns or subsets whose costs fit in the cache."""
        width = max(1, BLOCK_CELLS // 2 // self.start.size)
        return [slice(first, first + width) for first in range(0, count, width)]


class NaiveBayes(NearestMean):
    """The held-out accuracy of Gaussian naive Bayes. The cost is -2 log p(row, class)."""

    def train(self, members: Matrix) -> None:
        shares = members / members.sum(axis=1, keepdims=True)
        moments = by_blocks(lambda B: np.array(weighted_moments(B, shares)), self.X, moments=True)
        self.means, self.variances = moments.reshape(2, *self.priors.shape[:2], -1)

    def prior_cost(self) -> Matrix:
        with np.errstate(divide="ignore"):
            return -2 * np.log(self.priors)

    def terms(self, columns: Indices) -> Matrix:
        means, variances = self.means[:, :, columns], self.variances[:, :, columns]
        centre = (self.priors * means).sum(axis=0)
        overall = (self.priors * (variances + (means - centre) ** 2)).sum(axis=0)
        varies = overall > 1e-24 * centre**2
        overall = np.where(varies, overall, 1)
        variances = np.maximum(variances, 1e-9 * overall)  # a class with no spread has no density
        precision, log_variance = varies / variances, np.log(variances / overall) * varies
        return super().terms(columns) * precision[:, self.fold] + log_variance[:, self.fold]
