"""A lasso that keeps or drops whole groups of columns (Yuan and Lin 2006)."""

from collections.abc import Collection, Hashable

import numpy as np
import pandas as pd
from scipy.linalg import block_diag

from ..inputs import check_matrix, check_number
from ..precision import collinear
from ..standardising import centred, inverse_spreads
from ..targets import quantity
from ..types import Indices, Matrix, Table, Target, Vector
from .homotopy import check_active
from .lasso import likeliest_to_enter, soft_threshold


def shrink_group(b: Vector, penalty: float) -> Vector:
    """Shorten the vector b by the penalty, and stop at 0. Its direction stays."""
    length = np.sqrt(b @ b)
    return b * soft_threshold(length, penalty) / (length or 1)


def group_lasso(X: Table, y: Target, column_groups: Collection[Hashable], penalty: float) -> Vector:
    r"""Return the d weights of the group lasso, which are 0 for whole groups of columns.

    .. math:: \min_w \; \tfrac{1}{2n} \lVert y - Xw - b \rVert^2
              + \lambda \sum_g \sqrt{m_g} \; \operatorname{sd}(X_g w_g)

    `column_groups` names each column's group, as in ``["age", "town", "town"]``. Group g pays for
    the standard deviation of its part of the prediction, and m is its number of independent
    columns. For standardised, uncorrelated columns that deviation is the length of their weights.
    So the fit depends neither on units nor on which dummy column is left out, if any, and X need
    not be standardised. y is a quantity, or two classes. A sparse X is made dense.

    >>> X = [[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]]
    >>> group_lasso(X, [7.5, -1.5, 0.5, -6.5], ["a", "a", "b"], 2.5 / 2**0.5).round(6).tolist()
    [1.5, 2.0, 0.0]
    """
    Z, y, least = centred(check_matrix(X)), centred(quantity(X, y)), collinear(X)
    members = _members(column_groups, Z.shape[1])
    check_number("penalty", penalty, 1e-9)
    turns = [_uncorrelating(Z[:, at], least) for at in members]
    blocks = [Z[:, at] @ turn for at, turn in zip(members, turns)]
    w = np.zeros(Z.shape[1])
    for at, turn, v in zip(members, turns, _descend(blocks, y, penalty)):
        w[at] = turn @ v
    return w


def _members(column_groups: Collection[Hashable], d: int) -> list[Indices]:
    """The column numbers in each group."""
    labels = np.asarray(column_groups, dtype=object)
    if labels.shape != (d,) or pd.isna(labels).any() or not all(map(np.isscalar, labels)):
        raise ValueError(
            f"column_groups must name a group for each of the {d} columns of X, "
            'as ["age", "town", "town"] does for three.'
        )
    codes = pd.factorize(labels)[0]
    return np.split(np.argsort(codes, kind="stable"), np.bincount(codes).cumsum()[:-1])


def _uncorrelating(Z: Matrix, least: float) -> Matrix:
    """What turns centred columns into as many standardised, uncorrelated ones as they span."""
    scales = inverse_spreads(Z)
    _, spreads, axes = np.linalg.svd(Z * scales / np.sqrt(len(Z)), full_matrices=False)
    kept = spreads > least * spreads[0]
    return scales[:, None] * axes[kept].T / spreads[kept]


def _descend(blocks: list[Matrix], y: Vector, penalty: float) -> list[Vector]:
    """Coordinate descent, a group at a time, until the lasso's balance holds for every group."""
    Q, n, sizes = np.hstack(blocks), len(y), np.array([block.shape[1] for block in blocks])
    group, prices = np.repeat(np.arange(len(sizes)), sizes), penalty * np.sqrt(sizes.clip(min=1))
    v = np.zeros(len(group))
    parts = np.split(v, sizes.cumsum()[:-1])  # views of v

    def lengths(values: Vector) -> Vector:
        return np.sqrt(np.bincount(group, values**2, len(sizes)))

    for _ in range(1000):
        residual, held = y - Q @ v, lengths(v)
        pull = residual @ Q / n
        excess = lengths(pull - v * (prices / np.where(held, held, 1))[group]) - prices * (
            held == 0
        )
        if excess.max() <= 1e-7 * penalty + 1e-12 * y.std():
            return parts
        for g in np.r_[
            np.flatnonzero(held), likeliest_to_enter(lengths(pull) / prices, held, 1, n)
        ]:
            residual += blocks[g] @ parts[g]  # what the other groups leave unexplained
            parts[g][:] = shrink_group(residual @ blocks[g] / n, prices[g])
            residual -= blocks[g] @ parts[g]
        while (used := (lengths(v) > 0)[group]).any():
            v[used] = _newton_step(Q[:, used], y, v[used], group[used], prices)
            if lengths(v)[group[used]].all():  # or else step again, without the group that left
                break
    raise ValueError("The group lasso is lost among near-copies. Use a larger penalty.")


def _newton_step(Q: Matrix, y: Vector, v: Vector, group: Indices, prices: Vector) -> Vector:
    """Move the groups in use all together, where sweeps would only creep along a valley."""
    check_active(len(v))
    used, group = np.unique(group, return_inverse=True)
    n, prices, lengths = len(y), prices[used], np.sqrt(np.bincount(group, v**2))
    unit = v / lengths[group]
    across = [np.eye(len(u)) - np.outer(u, u) for u in np.split(unit, np.bincount(group).cumsum())]
    H = Q.T @ Q / n + (prices / lengths)[group] * block_diag(*across) + 1e-10 * np.eye(len(v))
    step = np.linalg.solve(H, (y - Q @ v) @ Q / n - prices[group] * unit)

    def cost(v: Vector) -> float:
        return np.mean((y - Q @ v) ** 2) / 2 + prices @ np.sqrt(np.bincount(group, v**2))

    # A group that the step would turn right round may be better stopped at 0.
    fall = -np.bincount(group, unit * step) / lengths
    shares = [1, 1 / max(fall.max(), 1), 1 / 2, 1 / 4, 1 / 16, 1 / 256, 0]
    return min(((v + t * step) * (t * fall < 1 - 1e-12)[group] for t in shares), key=cost)
