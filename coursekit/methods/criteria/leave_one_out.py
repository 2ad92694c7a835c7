"""Leave-one-out cross-validation of least squares, from a single fit."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..inputs import check_table, column_blocks, feature_names
from ..moments import squares
from ..precision import collinear
from ..projection import new_directions, pseudo_inverse
from ..standardising import unit_length
from ..targets import quantity
from ..types import Indices, Matrix, Scores, Subset, Table, Target, Vector
from .criterion import Criterion
from .least_squares import TrainingFit


def left_out_r_squared(residual: Matrix, leverage: Matrix) -> Scores:
    """1 - Σ (e / (1 - h))² down each column, for a target of length 1."""
    return 1 - squares(residual / np.maximum(1 - leverage, 1e-9)) - _unpredictable(leverage)


class LeaveOneOut(TrainingFit):
    """The R² of predicting each row by least squares on all the others."""

    measure = "leave-one-out R²"
    monotone = False

    def __init__(self, X: Any, y: Vector, names: Sequence[str], collinear: float) -> None:
        super().__init__(X, y, names, collinear)
        self.empty = self.value(())

    def fit(self, subset: Subset) -> tuple[Matrix, Matrix, Matrix]:
        """An orthonormal basis of the subset, and the residuals and leverages as columns."""
        Q = self.span(tuple(subset)).Q
        return Q, (self.y - Q @ (self.y @ Q))[:, None], (1 / len(Q) + squares(Q.T))[:, None]

    def value(self, subset: Subset) -> float:
        return float(left_out_r_squared(*self.fit(subset)[1:])[0])

    def added(self, subset: Subset, candidates: Indices) -> Scores:
        """A new direction u takes u (u·y) from the residuals, and adds u² to the leverages."""
        (Q, residual, leverage), values = self.fit(subset), []
        for block in column_blocks(len(Q), len(candidates)):
            U = new_directions(self.unit_columns(candidates[block]), Q, self.collinear)
            values.append(left_out_r_squared(residual - U * (residual.T @ U), leverage + U**2))
        return np.concatenate(values)

    def removed(self, subset: Subset) -> Scores:
        """Each row of the pseudo-inverse is the direction that only its feature supplies."""
        inverse = pseudo_inverse(self.unit_columns(subset), self.collinear)
        if inverse is None:
            return Criterion.removed(self, subset)
        U, (_, residual, leverage) = unit_length(inverse.T), self.fit(subset)
        return left_out_r_squared(residual + U * (self.y @ U), leverage - U**2)


def leave_one_out(X: Table, y: Target) -> Criterion:
    r"""Value a subset by the leave-one-out R² of least squares, without n refits.

    .. math:: 1 - \sum_i \big(e_i / (1 - h_i)\big)^2 \Big/ \sum_i (y_i - \bar y)^2

    e is the training residual and h the row's leverage. y is a quantity, or two classes. If some
    row alone decides a weight, as with n - 1 features, the others can't predict it and the value
    is minus infinity. For rows in groups, use ``cross_validated``.

    >>> round(leave_one_out([[0], [1], [2], [3]], [0, 1, 1, 3])([0]), 4)
    0.3746
    """
    return LeaveOneOut(check_table(X), quantity(X, y), feature_names(X), collinear(X))


def _unpredictable(leverage: Matrix) -> Scores:
    return np.where(leverage.max(axis=0) > 1 - 1e-9, np.inf, 0)
