"""Least squares with a price on the sum of the weights' sizes (Tibshirani 1996)."""

from collections.abc import Iterator
from dataclasses import dataclass
from heapq import merge
from itertools import repeat
from typing import Any

import numpy as np
from scipy.linalg.lapack import dposv
from scipy.sparse import issparse

from ..declarations import declare
from ..inputs import (
    check_count,
    check_number,
    check_table,
    dense,
    feature_names,
    has_offset,
    shifted,
)
from ..precision import collinear
from ..results import Frozen, reporter
from ..selection import Selection, Step
from ..standardising import centred, standardised
from ..targets import quantity
from ..types import Indices, Matrix, Progress, Subset, Table, Target, Task, Vector
from .homotopy import check_active, homotopy
from .linear import target_columns


def soft_threshold(b: float, penalty: float) -> float:
    """Move b towards 0 by the penalty, and stop at 0."""
    if abs(b) <= penalty:
        return 0.0
    return b - penalty if b > 0 else b + penalty


def coordinate_descent(X: Matrix, y: Vector, w: Vector, penalty: float) -> Vector:
    """One sweep: give each weight in turn its best value, with the others fixed. X is centred."""
    n, w, residual = len(y), w.copy(), y - X @ w
    for j, x in enumerate(X.T):
        residual += w[j] * x  # what the other features leave unexplained
        covariance, variance = x @ residual / n, x @ x / n
        w[j] = soft_threshold(covariance, penalty) / variance
        residual -= w[j] * x
    return w


def lasso(X: Table, y: Target, penalty: float) -> Vector:
    r"""Return the d weights of the lasso, most of them exactly 0.

    .. math:: \min_w \; \tfrac{1}{2n} \lVert y - Xw - b \rVert^2 + \lambda \sum_j |w_j|

    The penalty λ is scikit-learn's ``alpha``, and as there X is taken in its own units:
    standardise it first. y is a quantity, or two classes. Exact copies share a weight.

    Each round is a sweep of coordinate descent over the features most likely to enter. More
    sweeps would creep towards the best weights with the signs found, so it solves for those.

    >>> lasso([[1, 1], [1, -1], [-1, 1], [-1, -1]], [4, 2, -2, -4], penalty=1.5).round(6).tolist()
    [1.5, 0.0]
    """
    table, y = check_table(X), centred(quantity(X, y))
    # The residuals sum to 0, so only the columns in use need centring, short of a huge offset.
    X = shifted(table) if issparse(table) or has_offset(table) else dense(table)
    penalty, w, residual = check_number("penalty", penalty, 1e-12), np.zeros(X.shape[1]), y
    for _ in range(1000):
        covariance = residual @ X / len(y)
        entering = likeliest_to_enter(covariance, w, penalty, len(y))
        if not len(entering):
            return w
        tried = np.concatenate([np.flatnonzero(w), entering])
        A, swept = np.asfortranarray(centred(X[:, tried])), w[tried]
        new = slice(-len(entering), None)  # the weights in use are already at their best
        swept[new] = coordinate_descent(A[:, new], residual, swept[new], penalty)
        covariance = (y - A @ swept) @ A / len(y)
        signs = np.sign(np.where(swept, swept, covariance * _reaches(covariance, penalty)))
        w[tried] = signed_fit(A, y, swept, signs, penalty)
        before, residual = residual, y - A @ w[tried]
        if not w[entering].any() and abs(residual - before).max() <= 1e-9 * abs(y).max():
            return w  # the newcomers only touched the penalty, and changed nothing
    raise ValueError("The lasso is lost in rounding among near-copies. Use a larger penalty.")


def likeliest_to_enter(covariance: Vector, w: Vector, penalty: float, n: int) -> Indices:
    """Some unused features whose covariance with the residual reaches the penalty."""
    waiting = np.flatnonzero(_reaches(covariance, penalty) & (w == 0))
    held = np.count_nonzero(w)
    check_active(int(held))
    room = max(20 + held // 2, min(n // 10, 200))  # with many rows, few will be dropped again
    return waiting[np.argsort(-abs(covariance[waiting]), kind="stable")[:room]]


def _reaches(covariance: Vector, penalty: float) -> Vector:
    """The margin lets in a copy of a feature in use, whose covariance equals the penalty."""
    return abs(covariance) >= penalty * (1 - 1e-9)


def signed_fit(A: Matrix, y: Vector, w: Vector, signs: Vector, penalty: float) -> Vector:
    """Move w towards the best weights with these signs, dropping each weight that reaches 0."""
    gram, pull = A.T @ A / len(y), y @ A / len(y) - penalty * signs
    gram.flat[:: len(w) + 1] *= 1 + 1e-12  # so that copies leave it solvable
    w, free = w.copy(), np.flatnonzero(signs)
    while len(free):
        goal, now = dposv(gram[free][:, free], pull[free])[1], w[free]
        crossing = goal * signs[free] < 0
        if not crossing.any():
            w[free] = goal
            break
        reach = np.where(crossing, now / np.where(crossing, now - goal, 1), np.inf)
        stays = reach > reach.min()
        w[free] = np.where(stays, now + reach.min() * (goal - now), 0)
        free = free[stays]
    return w


@dataclass(frozen=True, eq=False)
class LassoPath(Frozen):
    """The lasso's weights at every bend. Between bends they are straight lines.

    Attributes:
        penalties: the bends, from the largest down.
        weights: bends by d.
    """

    penalties: Vector
    weights: Matrix

    def at(self, penalty: float) -> Vector:
        """The d weights at any penalty that the path reaches."""
        check_number("penalty", penalty, self.penalties[-1])
        place = np.interp(-penalty, -self.penalties, np.arange(len(self.penalties)))
        above, below = self.weights[int(place)], self.weights[int(np.ceil(place))]
        return above + place % 1 * (below - above)


def lasso_path(X: Table, y: Target, smallest: float = 0.0) -> LassoPath:
    """Return the exact :func:`lasso` weights for every penalty down to `smallest`, or just past it.

    >>> lasso_path([[1, 1], [1, -1], [-1, 1], [-1, -1]], [4, 2, -2, -4]).penalties.tolist()
    [3.0, 1.0, 0.0]
    """
    (X, y), least = _centred_problem(X, y), collinear(X)
    if check_number("smallest", smallest) == 0:
        check_active(min(X.shape))
    bends = []
    for penalty, active, w, _ in homotopy(X, y, least):
        bends.append((penalty, active, w))
        if penalty <= smallest:
            break
    weights = np.zeros((len(bends), X.shape[1]))
    for row, (_, active, w) in zip(weights, bends):
        row[list(active)] = w
    return LassoPath(np.array([bend[0] for bend in bends]), weights)


@dataclass(frozen=True, eq=False, repr=False)
class LassoSelection(Selection):
    """A walk down the lasso's path. Each step's value is the penalty at which it happens."""

    def of_size(self, k: int) -> Subset:
        """The first k features to be in the model together."""
        return next((step.subset for step in self.steps if len(step.subset) == k), self.subset)


@declare(nested=True)
def lasso_selection(
    X: Table,
    y: Target,
    k: int | None = None,
    *,
    penalty: float | None = None,
    task: Task | None = None,
    progress: Progress | None = None,
) -> Selection:
    """Lower the lasso's penalty until it holds k features, or until it reaches `penalty`.

    Features and target are standardised, so the penalty lies between 0 and 1. With more than
    two classes each has its own lasso, against the rest, and a feature is held while any of
    them uses it. A path that fits y exactly sooner, as it does by n - 1 features, keeps fewer.

    >>> from coursekit import datasets
    >>> sorted(lasso_selection(*datasets.sparse_linear(), k=3).features)
    [0, 1, 2]
    """
    Z, Y = standardised(check_table(X)), target_columns(X, y, task)
    if k is None and penalty is None:
        raise ValueError("Give k or a penalty. ck.validation_curve can choose k.")
    size = Z.shape[1] if k is None else check_count("k", k, 1, Z.shape[1])
    lowest = 0 if penalty is None else check_number("penalty", penalty, 0, 1)
    if lowest == 0:
        check_active(min(size, len(Y)))
    steps, progress = [], reporter(progress, "lasso")
    for step in _entries_and_exits(Z, Y, lowest, collinear(X)):
        steps.append(step)
        progress(len(step.subset), size)
        if len(step.subset) == k:
            break
    progress(size, size)
    kept = steps[-1].subset if steps else ()
    return LassoSelection("Lasso", "penalty", feature_names(X), kept, tuple(steps))


def _entries_and_exits(Z: Any, Y: Matrix, lowest: float, least: float) -> Iterator[Step]:
    paths = [zip(repeat(c), homotopy(Z, y, least)) for c, y in enumerate(Y.T)]
    used: list[set[int]] = [set() for _ in paths]
    held: Subset = ()
    everything = np.arange(Z.shape[1])
    for c, bend in merge(*paths, key=lambda event: -event[1].penalty):
        if bend.penalty <= lowest:
            return
        used[c] = set(bend.active)
        for j in set().union(*used) ^ set(held):
            action = "remove" if j in held else "add"
            held = tuple(i for i in held if i != j) if j in held else (*held, j)
            yield Step(action, held, bend.penalty, j, everything, bend.entries)


def _centred_problem(X: Table, y: Target) -> tuple[Any, Vector]:
    table = shifted(check_table(X))
    if not issparse(table):
        table -= np.ones(len(table)) @ table / len(table)
    return table, centred(quantity(X, y))
