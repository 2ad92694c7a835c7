"""Least-squares criteria. A new feature helps only by its part that the subset can't explain."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..arithmetic import ratio
from ..inputs import check_table, column_blocks, constant_columns, dense, feature_names, shifted
from ..moments import column_variances, squares
from ..precision import collinear
from ..projection import least_squares, new_directions, pseudo_inverse
from ..standardising import centred, inverse_spreads, unit_length
from ..targets import quantity
from ..types import Fold, Indices, Matrix, Scores, Subset, Table, Target, Vector
from .criterion import Criterion


def refitted_saliency(w: Vector, H_inverse: Matrix) -> Scores:
    """How much the loss rises without each feature, if the other weights are refitted."""
    return w**2 / (2 * np.diag(H_inverse))


class Span(NamedTuple):
    """A subset's orthonormal basis Q, and what is left of every feature outside it.

    `outside` is that part's sum of squares, and `towards_y` its dot product with y.
    """

    subset: Subset
    Q: Matrix
    outside: Vector
    towards_y: Vector


class TrainingFit(Criterion):
    """The R² of least squares on the rows that it was fitted to."""

    measure = "training R²"
    empty = 0.0
    monotone = True

    def __init__(self, X: Any, y: Vector, names: Sequence[str], collinear: float) -> None:
        super().__init__(names, constant_columns(X))
        self.X, self.y, self.collinear = shifted(X), unit_length(centred(y)), collinear
        self.lengths = column_variances(self.X) * len(y)
        self.scales = ratio(self.lengths > 0, np.sqrt(self.lengths))
        self.blank = Span((), np.empty((len(y), 0)), self.lengths, self.y @ self.X)
        self.last = self.blank

    def unit_columns(self, subset: Subset | Indices) -> Matrix:
        """Some columns, centred and scaled to length 1."""
        return centred(self.X[:, list(subset)]) * self.scales[list(subset)]

    def value(self, subset: Subset) -> float:
        A = self.unit_columns(subset)
        return float(1 - squares(self.y - A @ least_squares(A, self.y, self.collinear)))

    def span(self, subset: Subset) -> Span:
        """The last span is kept, so that a forward step costs one pass of Gram-Schmidt."""
        extends = subset[: len(self.last.subset)] == self.last.subset
        known, Q, outside, towards_y = self.last if extends else self.blank
        for j in subset[len(known) :]:
            if (q := new_directions(self.unit_columns((j,)), Q, self.collinear)[:, 0]).any():
                Q, along = np.c_[Q, q], q @ self.X
                outside, towards_y = outside - along**2, towards_y - along * (q @ self.y)
        self.last = Span(subset, Q, outside, towards_y)
        return self.last

    def added(self, subset: Subset, candidates: Indices) -> Scores:
        _, Q, outside, towards_y = self.span(subset)
        residual = self.y - Q @ (self.y @ Q)
        gain = ratio(towards_y**2, outside)[candidates]
        # Where nearly all of a column was subtracted, rounding is what's left: project it afresh.
        close = np.flatnonzero((outside <= 1e-6 * self.lengths)[candidates])
        for block in column_blocks(len(Q), len(close)):
            U = new_directions(self.unit_columns(candidates[close[block]]), Q, self.collinear)
            gain[close[block]] = (residual @ U) ** 2
        return np.minimum(1 - squares(residual) + gain, 1)

    def removed(self, subset: Subset) -> Scores:
        A = self.unit_columns(subset)
        inverse = pseudo_inverse(A, self.collinear)
        if inverse is None or len(subset) == 1:
            return super().removed(subset)
        w, H_inverse = inverse @ self.y, inverse @ inverse.T / 2  # H is 2 AᵀA
        return 1 - squares(self.y - A @ w) - refitted_saliency(w, H_inverse)


class HeldOutFit(Criterion):
    """The R² of least squares on held-out rows, averaged over the folds."""

    measure = "R²"

    def __init__(
        self, X: Any, y: Vector, names: Sequence[str], folds: list[Fold], collinear: float
    ) -> None:
        super().__init__(names, constant_columns(X))
        self.X, self.y, self.folds, self.collinear = X, y, folds, collinear
        self.empty = self.value(())

    def mean_r_squared(self, errors: list[Matrix]) -> Scores:
        """Turn each fold's held-out errors (rows by candidates) into one value a candidate."""
        spreads = [squares(centred(self.y[test])) for _, test in self.folds]
        return np.mean([1 - squares(e) / spread for e, spread in zip(errors, spreads)], axis=0)

    def value(self, subset: Subset) -> float:
        return float(self.mean_r_squared([self.refit(subset, *fold) for fold in self.folds]))

    def refit(self, subset: Subset, train: Indices, test: Indices) -> Vector:
        """One fold's held-out errors, from an ordinary fit."""
        A, y = self.columns(subset, train), centred(self.y, train)
        collinear = self.collinear if len(subset) < len(train) else 0
        return y[test] - A[test] @ least_squares(A[train], y[train], collinear)

    def columns(self, subset: Subset, train: Indices) -> Matrix:
        """The subset's columns, with mean 0 and length 1 in the training rows.

        Once the features outnumber the rows the fit depends on their units, so those stay.
        """
        A = centred(self.X[:, list(subset)], train)
        scales = inverse_spreads(A[train]) / np.sqrt(len(train))
        return A * scales if len(subset) < len(train) else A

    def added(self, subset: Subset, candidates: Indices) -> Scores:
        fits = [self.fit(subset, train) for train, _ in self.folds]
        if any(inverse is None for _, inverse, _ in fits):
            return super().added(subset, candidates)
        values = []
        for block in column_blocks(len(self.y), len(candidates)):
            columns, errors = dense(self.X[:, candidates[block]]), []
            for (train, test), (A, inverse, residual) in zip(self.folds, fits):
                C = centred(columns, train)
                Z = C - A @ (inverse @ C[train])  # the part that the subset can't explain
                new = squares(Z[train]) > self.collinear**2 * squares(C[train])
                w = ratio(new * (residual[train] @ Z[train]), squares(Z[train]))
                errors.append(residual[test, None] - w * Z[test])
                for i in np.flatnonzero(~new & C[train].any(axis=0)):
                    errors[-1][:, i] = self.refit((*subset, candidates[block][i]), train, test)
            values.append(self.mean_r_squared(errors))
        return np.concatenate(values)

    def removed(self, subset: Subset) -> Scores:
        errors = []
        for train, test in self.folds:
            A, inverse, residual = self.fit(subset, train)
            if inverse is None:
                return super().removed(subset)
            w, H_inverse = inverse @ centred(self.y, train)[train], inverse @ inverse.T
            errors.append(residual[test, None] + A[test] @ H_inverse * w / H_inverse.diagonal())
        return self.mean_r_squared(errors)

    def fit(self, subset: Subset, train: Indices) -> tuple[Matrix, Any, Vector]:
        """The subset's centred columns, their pseudo-inverse, and the residual on every row."""
        A, y = self.columns(subset, train), centred(self.y, train)
        inverse = pseudo_inverse(A[train], self.collinear)
        return A, inverse, y if inverse is None else y - A @ (inverse @ y[train])


def training_fit(X: Table, y: Target) -> Criterion:
    """Value a subset by the R² of least squares on the training rows.

    It is monotone, so branch and bound accepts it, and for the same reason it can't say how many
    features to keep. y is a quantity, or two classes.

    >>> round(training_fit([[0, 1], [1, 0], [2, 2], [3, 0]], [1, 1, 4, 3])([0, 1]), 6)
    1.0
    """
    return TrainingFit(check_table(X), quantity(X, y), feature_names(X), collinear(X))
