"""Of features that say the same thing, keep the most relevant."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from ..arithmetic import exceeds, ranked
from ..declarations import declare
from ..information.counting import entropies, information, normalised
from ..information.levels import BINS, level_rows, levels_and_labels
from ..inputs import check_count, check_number, feature_names
from ..results import reporter
from ..selection import Selection, Step
from ..types import Indices, Progress, Scores, Table, Target, Task

BATCH = 32  #: features whose distances to the rest come from one product
RECORDED = 100  #: picks that get a step of their own; one last step holds the rest
MOST_FEATURES = 20_000  #: without k, since every pair may have to be compared


@dataclass(frozen=True, eq=False, repr=False)
class DistinctFeatures(Selection):
    """The features that were kept, most relevant first.

    Attributes:
        relevance: each of the d features' information about y, in bits.
        stand_in: for each of them, the kept feature that speaks for it: itself if it was kept,
            and -1 if it is constant or the filter stopped at k before settling it.
    """

    relevance: Scores
    stand_in: Indices


@declare(nested=True)
def redundancy_filter(
    X: Table,
    y: Target,
    min_distance: float = 0.3,
    *,
    k: int | None = None,
    bins: int = BINS,
    task: Task | None = None,
    progress: Progress | None = None,
) -> DistinctFeatures:
    """Go down the ranking, and keep each feature farther than `min_distance` from all those kept.

    The ranking is by :func:`mutual_information`, and the distance is 1 − nMI (see
    :func:`normalised_information`). Constant columns are dropped, but noise is far from
    everything and stays: run :func:`relevance_filter` first. Time grows as n d times the number
    kept, so past 20,000 features give `k`, the most to keep.

    >>> X = [[0, 9, 0], [0, 9, 1], [1, 4, 0], [1, 4, 1]]
    >>> distinct = redundancy_filter(X, list("aabb"))
    >>> distinct.features, distinct.stand_in.tolist()
    ([0, 2], [0, 0, 2])
    """
    check_number("min_distance", min_distance, 0, 1)
    levels, labels = levels_and_labels(X, y, bins, task)
    d, progress = levels.shape[1], reporter(progress, "redundancy filter")
    if k is not None:
        check_count("k", k, 1, d)
    elif d > MOST_FEATURES:
        raise ValueError(
            f"The redundancy filter takes at most {MOST_FEATURES:,} features, not {d:,}. "
            "Give k, the most to keep, or run ck.relevance_filter first."
        )
    relevance, stand_in = information(levels, labels[None])[0], np.full(d, -1)
    kept, steps = [], []
    for best, waiting, near in islice(_sweep(levels, ranked(relevance), min_distance), k):
        kept.append(best)
        stand_in[near] = best
        if len(kept) <= RECORDED:
            steps.append(
                Step("add", tuple(kept), relevance[best], best, waiting, relevance[waiting])
            )
        progress(*((len(kept), k) if k else (d - len(waiting) + len(near), d)))
    if len(kept) > RECORDED:
        steps.append(Step("add the rest", tuple(kept), relevance[kept[-1]]))
    story = ("Redundancy filter", "relevance (bits)", feature_names(X), tuple(kept), tuple(steps))
    return DistinctFeatures(*story, relevance, stand_in)


def _sweep(
    levels: Any, order: Indices, min_distance: float
) -> Iterator[tuple[int, Indices, Indices]]:
    """Yield each feature kept, the features still waiting then, and those that it speaks for."""
    H = entropies(levels)
    queue = order[H[order] > 0]
    while len(queue):
        head, waiting = queue[:BATCH], np.ones(len(queue), bool)
        bits = information(levels[:, queue], level_rows(levels, head))
        far = exceeds(1 - normalised(bits, H[head], H[queue]), min_distance)
        for place, feature in enumerate(head):
            if waiting[place]:
                yield int(feature), queue[waiting], queue[waiting & ~far[place]]
                waiting &= far[place]
        queue = queue[waiting]
