"""The ways of cross-validating that an exercise on "the default folds" accepts.

A saved answer may spell out its folds and its measure, with ``ck`` or with scikit-learn, whose
own default takes the rows in their order and scores plain accuracy. It is right with any of these.
"""

from collections.abc import Callable
from typing import Any

import coursekit as ck


def usual_folds() -> list[dict[str, Any]]:
    """Options for ``ck.cross_validated`` on classes. The first is the default."""
    from sklearn.model_selection import StratifiedKFold  # slow to import, and few checks need it

    in_order, plain = {"cv": StratifiedKFold(5)}, {"scoring": "accuracy"}
    return [{}, plain, in_order, in_order | plain]


def one_and_both(X: Any, y: Any, wanted: Callable[[float, float], bool]) -> tuple[float, float]:
    """Nearest mean's accuracy with column 0 and with both columns, on folds that show `wanted`.

    If none do, they are the default folds.
    """
    results = [ck.cross_validated(X, y, **folds).values([(0,), (0, 1)]) for folds in usual_folds()]
    alone, both = next((result for result in results if wanted(*result)), results[0])
    return alone, both
