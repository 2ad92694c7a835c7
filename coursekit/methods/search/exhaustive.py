"""Try every subset."""

from itertools import combinations

import numpy as np

from ..arithmetic import first_best
from ..criteria.criterion import Criterion, check_search
from ..declarations import declare
from ..results import reporter
from ..selection import Selection, Step
from ..types import Progress
from .moves import finish_at
from .space import MOST_SUBSETS, best_of, count_subsets, usable_features

BATCH = 2048  #: subsets valued between reports of progress


@declare(search=True)
def exhaustive(
    criterion: Criterion, k: int | None = None, *, progress: Progress | None = None
) -> Selection:
    """Value every subset of size k or, with no k, of every size, and keep the best.

    There is one step a size. More than 2²⁰ = 1,048,576 subsets are refused.

    >>> from coursekit import criterion
    >>> exhaustive(criterion(sum, 5), k=2).features
    [3, 4]
    """
    check_search(criterion, k)
    features = usable_features(criterion, k)
    total = count_subsets(len(features), k)
    if total > MOST_SUBSETS:
        raise ValueError(
            f"{len(features):,} features have more than {MOST_SUBSETS:,} subsets"
            f"{f' of size {k}' if k else ''}, the limit of exhaustive search. Use ck.floating or "
            "ck.genetic or, with a monotone criterion, ck.branch_and_bound."
        )
    progress, done = reporter(progress, "exhaustive search"), 0
    steps: list[Step] = []
    for size in range(len(features) + 1) if k is None else [k]:
        subsets, batches = tuple(combinations(features, size)), []
        for first in range(0, len(subsets), BATCH):
            batches.append(criterion.values(subsets[first : first + BATCH]))
            progress(done := done + len(batches[-1]), total)
        values = np.concatenate(batches)
        top = first_best(values)
        steps.append(Step(f"size {size}", subsets[top], float(values[top]), None, subsets, values))
    return finish_at("Exhaustive search", criterion, steps, best_of(criterion, steps))
