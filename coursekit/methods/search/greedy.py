"""Hill climbing, one feature at a time."""

from ..criteria.criterion import Criterion, check_search
from ..declarations import declare
from ..results import reporter
from ..selection import Selection, Step
from ..types import Progress
from .moves import Walk


@declare(search=True, nested=True)
def forward(
    criterion: Criterion, k: int | None = None, *, progress: Progress | None = None
) -> Selection:
    """Start with nothing, and keep adding the feature that helps most.

    Stops at k features or, with no k, when no addition improves the criterion.

    >>> from coursekit import criterion
    >>> worth = [0.1, 0.5, -0.2, 0.3]
    >>> forward(criterion(lambda subset: sum(worth[j] for j in subset), 4)).features
    [1, 3, 0]
    """
    check_search(criterion, k)
    walk, progress = Walk(criterion), reporter(progress, "forward search")
    walk.on_move = lambda size: progress(size, k or criterion.d)
    return walk.result("Forward search", walk.rest_at(forward_search(walk, criterion.d, k)))


def forward_search(walk: Walk, d: int, k: int | None) -> Step:
    """Add features until there are k or, with no k, until the best addition is no gain."""
    limit = d if k is None else k
    current = walk.start  # a Step holds a subset S and its value J(S); this one is empty
    while len(current.subset) < limit:
        larger = walk.best_addition(current)  # the arg max over the features not in S
        if k is None and not walk.beats(larger, current):  # J did not rise
            break
        current = larger
    return current


@declare(search=True)
def backward(
    criterion: Criterion, k: int | None = None, *, progress: Progress | None = None
) -> Selection:
    """Start with everything, and keep removing the feature that is missed least.

    Stops at k features or, with no k, when every removal makes the criterion worse.

    >>> from coursekit import criterion
    >>> worth = [0.1, 0.5, -0.2, 0.3]
    >>> backward(criterion(lambda subset: sum(worth[j] for j in subset), 4)).features
    [0, 1, 3]
    """
    check_search(criterion, k)
    d, progress = criterion.d, reporter(progress, "backward search")
    walk = Walk(criterion, tuple(range(d)))
    walk.on_move = lambda size: progress(d - size, d - (k or 0))
    held = walk.start
    while len(held.subset) > (k or 0):
        smaller = walk.best_removal(held)
        if k is None and walk.beats(held, smaller):
            break
        held = smaller
    return walk.result("Backward search", walk.rest_at(held))
