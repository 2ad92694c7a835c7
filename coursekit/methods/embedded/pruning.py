"""What a least-squares fit would lose without each feature, from a quadratic in its weights."""

import numpy as np

from ..criteria.least_squares import TrainingFit
from ..declarations import declare
from ..inputs import check_count, check_matrix, check_table, feature_names
from ..moments import squares
from ..precision import collinear
from ..projection import least_squares
from ..results import reporter
from ..selection import Selection
from ..standardising import standardised
from ..types import Matrix, Progress, Scores, Table, Target, Task
from .elimination import eliminate, eliminated
from .linear import target_columns

#: Pruning fits all the features at once, and again after every removal.
MOST_FEATURES = 300


def saliency(X: Table, y: Target, refit: bool = True, task: Task | None = None) -> Scores:
    r"""Score each feature by the training R² that least squares loses when its weight is zeroed.

    .. math:: \tfrac12 H_{jj} w_j^2 \quad\text{or, with refit,}\quad w_j^2 / (2 (H^{-1})_{jj})

    H is the Hessian of the loss 1 - R². The first form holds the other weights fixed, and the
    second lets them move. X needs more rows than features, and at most 300 features.

    >>> saliency([[1, 1], [1, -1], [-1, 1], [-1, -1]], [4.5, 2.5, -1.5, -3.5]).round(6).tolist()
    [0.9, 0.1]
    """
    return _saliency(_narrow(X), target_columns(X, y, task), refit, collinear(X))


@declare(nested=True)
def prune(
    X: Table,
    y: Target,
    k: int,
    *,
    refit: bool = True,
    task: Task | None = None,
    progress: Progress | None = None,
) -> Selection:
    """Remove the feature of least :func:`saliency`, fit again, and repeat; keep the last k.

    With `refit` this is backward search on ``training_fit``. The steps run on to one feature.

    >>> from coursekit import datasets
    >>> sorted(prune(*datasets.sparse_linear(), k=3).features)
    [0, 1, 2]
    """
    Z, Y = _narrow(X), target_columns(X, y, task)
    d, progress = Z.shape[1], reporter(progress, "pruning")
    check_count("k", k, 1, d)
    # A constant goes before a copy, though neither is missed.
    last = np.where(Z.any(axis=0), 0, 1e-9)
    least = collinear(X)
    steps = eliminate(lambda at: _saliency(Z[:, at], Y, refit, least) - last[at], d, d, progress)
    return eliminated("Quadratic pruning", "training R² lost", X, steps, k)


def _saliency(Z: Matrix, Y: Matrix, refit: bool, collinear: float) -> Scores:
    lost, varying = np.zeros(Z.shape[1]), tuple(np.flatnonzero(Z.any(axis=0)).tolist())
    if varying and refit:
        for y in Y.T:
            fit = TrainingFit(Z, y, feature_names(Z), collinear)
            lost[list(varying)] += y.var() * (fit(varying) - fit.removed(varying))
    elif varying:  # H_jj is 2 for a standardised feature
        lost[list(varying)] = squares(
            least_squares(Z[:, varying], Y, collinear * np.sqrt(len(Z))).T
        )
    return lost.clip(min=0)


def _narrow(X: Table) -> Matrix:
    n, d = check_table(X).shape
    if d >= n or d > MOST_FEATURES:
        raise ValueError(
            f"Pruning needs more rows than features, and at most {MOST_FEATURES} features, but X "
            f"is {n} by {d}. Use recursive_elimination or l0_rescaling."
        )
    return standardised(check_matrix(X))
