"""From a score to a subset: keep the k features that score highest."""

from typing import Any

import numpy as np

from ..arithmetic import ranked
from ..declarations import declare, declared, name_of, takes_target
from ..inputs import check_count, check_table, constant_columns, feature_names
from ..scores import Score
from ..selection import Selection, Step
from ..types import Scores, Table, Target


@declare(nested=True)
def top_k(X: Table, y: Target, score: Score, k: int, **options: Any) -> Selection:
    """Rank the features by a score, such as ``ck.auc``, and keep the best k.

    `options` go to the score. One that takes no y, or that also returns p-values as
    scikit-learn's do, works too. One that is declared signed, as R and t are, is ranked by size.

    >>> from coursekit import fisher_score
    >>> top_k([[5, 1], [6, 2], [6, 8], [5, 9]], [0, 0, 1, 1], fisher_score, k=1).names
    ['x1']
    """
    scores = score(X, y, **options) if takes_target(score) else score(X, **options)
    return keep_best(X, score, scores, k)


def keep_best(X: Table, score: Score, scores: Scores, k: int | None) -> Selection:
    """The Selection of the k best of scores already computed. Constant columns come last."""
    table = check_table(X, allow_nan=True)
    d = table.shape[1]
    k = check_count("k", k, 1, d)
    scores = np.asarray(scores[0] if isinstance(scores, tuple) else scores, dtype=float)
    if scores.shape != (d,):
        raise ValueError(f"A score gives one number for each of {d} features, not {scores.shape}.")
    if declared(score, "signed"):
        scores = abs(scores)
    order = ranked(np.where(np.isnan(scores) | constant_columns(table), -np.inf, scores))
    best = tuple(order[:k].tolist())
    step = Step("rank", best, scores[best[-1]], tried=np.arange(d), values=scores)
    name = name_of(score, "score")
    return Selection(f"Ranking by {name}", name, feature_names(X), best, (step,))
