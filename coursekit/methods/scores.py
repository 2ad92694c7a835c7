"""What every score shares: input is checked once, then scored a block of columns at a time."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np
from scipy.sparse import issparse

from .inputs import BLOCK_CELLS, check_table, column_blocks, dense, has_offset, shifted
from .targets import class_labels
from .types import Matrix, Scores, Table, Target, Vector

Score = Callable[..., Scores]


def by_blocks(
    formula: Callable[[Matrix], Any], X: Any, *, moments: bool = False, cells: int = BLOCK_CELLS
) -> Any:
    """Apply a formula to the columns of a checked table, and join the results on the last axis.

    A formula built on `moments` (sums and sums of squares) gets its columns shifted by the
    first row, and a sparse table stays sparse for it. Any other gets dense floats.
    """
    if moments and issparse(X):
        return formula(shifted(X))
    n, d = X.shape
    prepare, blocks = shifted if moments else dense, column_blocks(n, d, cells)
    return np.concatenate([formula(prepare(X[:, b])) for b in blocks], axis=-1)


def feature_score(
    target: Callable[[Table, Target], Vector] = class_labels,
    *,
    moments: bool = False,
    within: tuple[float, float] | None = None,
) -> Callable[[Score], Score]:
    """Turn a formula for a clean block of columns into a score for any table.

    `target` checks and converts y. For `moments`, see :func:`by_blocks`. Scores are kept `within`
    their range, which rounding could overstep.
    """

    def decorate(formula: Score) -> Score:
        @wraps(formula)
        def score(X: Table, y: Target, *args: Any, **options: Any) -> Scores:
            table, y = check_table(X), target(X, y)

            def of_block(block: Matrix) -> Scores:
                scores = formula(block, y, *args, **options)
                return scores if within is None else scores.clip(*within)

            if moments and not issparse(table) and table.dtype == float and not has_offset(table):
                # With nothing to subtract there is no copy to keep in the cache.
                return by_blocks(of_block, table, cells=8 * BLOCK_CELLS)
            return by_blocks(of_block, table, moments=moments)

        return score

    return decorate
