"""Give a rare class its say, both in a model's training and in its score.

With one row in twenty positive, a model that always says "no" is 95% accurate. Most models learn
to do just that from any subset of weak features, so accuracy can't tell such subsets apart.
"""

from typing import Any

import numpy as np

from ..types import Fold, Indices, Labels, Vector

ACCURACIES = ("accuracy", "balanced_accuracy")
#: A class is rare if another has more than this many times its rows.
RARE = 2
#: Evening out the classes never thins one to fewer rows than this.
ENOUGH_ROWS = 100


def default_scoring(y: Labels) -> str:
    """Balanced accuracy, which for classes of one size is plain accuracy."""
    return "accuracy" if np.ptp(np.bincount(y)) <= 1 else "balanced_accuracy"


def has_rare_class(y: Labels) -> bool:
    """Whether the classes are so unequal that a model might learn to ignore one."""
    sizes = np.bincount(y)
    return bool(sizes.max() > RARE * sizes.min())


def row_weights(y: Labels, folds: list[Fold], scoring: Any) -> list[Vector]:
    """What each held-out row of each fold adds to the score, if it is classified rightly.

    Balanced accuracy is the mean of the classes' hit rates. Each class's rate is averaged over
    the folds that hold it, so the classes count alike even if a fold is a single row.
    """
    if scoring != "balanced_accuracy":
        return [np.full(len(test), 1 / (len(test) * len(folds))) for _, test in folds]
    sizes = np.array([np.bincount(y[test], minlength=y.max() + 1) for _, test in folds])
    appearances = np.count_nonzero(sizes, axis=0)
    shares = appearances * np.count_nonzero(appearances) * sizes
    return [1 / share[y[test]] for share, (_, test) in zip(shares, folds)]


def evened(y: Labels, folds: list[Fold], seed: int) -> list[Fold]:
    """The folds, with equally many training rows of each class if one of them is rare.

    Common classes are thinned at random, and the rows of a small one are repeated. Unlike
    weights, that works for every model, and also for one that weighs its classes already.
    """
    if not has_rare_class(y):
        return folds
    rng = np.random.default_rng(seed)
    return [(_even_rows(y, train, rng), test) for train, test in folds]


def _even_rows(y: Labels, rows: Indices, rng: np.random.Generator) -> Indices:
    classes = [rng.permutation(rows[y[rows] == c]) for c in np.unique(y[rows])]
    sizes = sorted(map(len, classes))
    size = max(sizes[(len(sizes) - 1) // 2], min(ENOUGH_ROWS, sizes[-1]))
    return np.sort(np.concatenate([np.resize(members, size) for members in classes]))
