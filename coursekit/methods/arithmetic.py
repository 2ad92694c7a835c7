"""Division and comparison that give the same answer on every machine."""

from typing import Any

import numpy as np

from .types import Indices, Scores

#: Values closer than this, relative to their size, differ only by rounding, and so are tied.
ROUNDING = 1e-11


def ratio(top: Any, bottom: Any) -> Scores:
    """Divide, with 0/0 = 0 (a constant says nothing) and x/0 = infinity (a perfect split)."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(top == 0, 0.0, np.divide(top, bottom))


def exceeds(a: Any, b: Any) -> Any:
    """Whether a is greater than b by more than rounding."""
    return a * (1 - ROUNDING * np.sign(a)) > b


def tied(a: float, b: float) -> bool:
    """Whether two values differ by no more than rounding."""
    return not (exceeds(a, b) or exceeds(b, a))


def first_best(values: Scores) -> int:
    """The position of the highest value; of tied values, the first."""
    return int(np.argmin(exceeds(np.max(values), values)))


def within_one_error(means: Scores, errors: Any) -> int:
    """The one-standard-error rule, for candidates in order from the simplest.

    Return the place of the first whose mean falls short of the best by no more than its error.
    """
    good_enough = ~exceeds(means.max() - errors, means)
    return int(np.flatnonzero(good_enough)[0])


def ranked(scores: Scores) -> Indices:
    """Return the features from the highest score to the lowest; of tied ones, the first first.

    >>> ranked([0.2, 0.9, 0.2, 0.5]).tolist()
    [1, 3, 0, 2]
    """
    scores = np.asarray(scores, dtype=float)
    if scores.ndim != 1:
        raise ValueError(f"ranked takes one score for each feature, not the shape {scores.shape}.")
    order = np.argsort(-scores, kind="stable")
    in_order = scores[order]
    rank = np.cumsum(exceeds(np.r_[in_order[:1], in_order[:-1]], in_order))
    return order[np.lexsort((order, rank))]
