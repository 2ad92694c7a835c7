"""The lasso's exact path. Between bends every weight is a straight line in the penalty."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy.linalg.lapack import dpotrs, dtrtrs

from ..arithmetic import first_best
from ..standardising import centred
from ..types import Subset, Vector

#: The most features that a lasso may hold at once.
MOST_ACTIVE = 2000


class Bend(NamedTuple):
    """A point where the path turns.

    Attributes:
        penalty: where it is.
        active: the features in the model just below it, in the order of entry.
        weights: their weights at the bend.
        entries: for each of the d features, the penalty at which it was due to enter.
    """

    penalty: float
    active: Subset
    weights: Vector
    entries: Vector


class ActiveSet:
    """The features in the model, with the Cholesky factor R of their covariance kept up to date."""

    def __init__(self, X: Any, collinear: float) -> None:
        self.X, self.n, self.least_share = X, X.shape[0], max(collinear**2, 1e-13)
        self.features: list[int] = []
        self.columns, self.R = np.empty((16, self.n)), np.empty((0, 0))
        self.signs, self.weights = np.empty(0), np.empty(0)

    def add(self, j: int, sign: float) -> bool:
        """Take a feature in with weight 0, unless it is a mixture of those already there."""
        size = len(self.features)
        check_active(size + 1)
        x = self.X[:, j] if isinstance(self.X, np.ndarray) else centred(self.X[:, [j]])[:, 0]
        shared = dtrtrs(self.R, self.columns[:size] @ x / self.n, trans=1)[0] if size else x[:0]
        variance = x @ x / self.n
        if (own := variance - shared @ shared) <= self.least_share * variance:
            return False
        R = np.zeros((size + 1, size + 1), order="F")
        R[:size, :size], R[:size, size], R[size, size] = self.R, shared, np.sqrt(own)
        if size == len(self.columns):
            self.columns = np.concatenate([self.columns, self.columns])
        self.R, self.columns[size] = R, x
        self.features.append(j)
        self.signs = np.concatenate([self.signs, [sign]])
        self.weights = np.concatenate([self.weights, [0.0]])
        return True

    def remove(self, place: int) -> None:
        """Drop the feature at this place in the order of entry."""
        del self.features[place]
        size = len(self.features)
        self.columns[place:size] = self.columns[place + 1 : size + 1]
        R = np.delete(self.R, place, axis=1)
        if place < size:  # only the corner past the gap is no longer triangular
            R[place:size, place:] = np.linalg.qr(R[place:, place:], mode="r")
        self.R = np.asfortranarray(R[:size])
        self.signs, self.weights = np.delete(self.signs, place), np.delete(self.weights, place)

    def direction(self) -> tuple[Vector, Vector]:
        """As the penalty falls by 1: the rise in the weights, and the fall in all d covariances."""
        if not self.features:
            return np.empty(0), np.zeros(self.X.shape[1])
        rise = dpotrs(self.R, self.signs)[0]
        return rise, (rise @ self.columns[: len(rise)] / self.n) @ self.X


def homotopy(X: Any, y: Vector, collinear: float) -> Iterator[Bend]:
    """Yield each bend, from the penalty that keeps nothing down to 0. Dense X and y are centred."""
    held, barred = ActiveSet(X, collinear), np.zeros(X.shape[1], dtype=bool)
    covariance = y @ X / len(y)  # of each feature with the residual
    penalty = abs(covariance).max()
    floor = 1e-11 * penalty
    rise, fall = held.direction()
    for _ in range(100 + 50 * min(X.shape)):
        at_zero = covariance - penalty * fall
        closing = 1 - np.sign(at_zero) * fall
        entries = abs(at_zero) / np.where(barred | (closing < 1e-9), np.inf, closing)
        shrinking = held.signs * rise < 0
        exits = shrinking * (penalty + held.weights / np.where(shrinking, rise, 1))
        j, leaving = first_best(entries), exits.max(initial=0)
        bend = min(max(entries[j], leaving), penalty)
        bend = bend if bend > floor else 0.0
        held.weights = held.weights + (penalty - bend) * rise
        covariance, penalty = at_zero + bend * fall, bend
        if penalty > 0 and leaving > entries[j]:
            held.remove(int(exits.argmax()))
            barred[:] = False
            barred[held.features] = True
        elif penalty > 0:
            barred[j] = True
            if not held.add(j, np.sign(at_zero[j])):
                continue
        yield Bend(penalty, tuple(held.features), held.weights, entries)
        if penalty == 0:
            return
        rise, fall = held.direction()
    raise ValueError("The lasso path is lost in rounding among near-copies. Use a larger penalty.")


def check_active(size: int) -> None:
    """Refuse a lasso that holds too many features."""
    if size > MOST_ACTIVE:
        raise ValueError(
            f"The lasso could hold over {MOST_ACTIVE:,} features at once. Use a larger penalty."
        )
