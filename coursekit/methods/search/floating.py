"""Greedy searches that can take a move back."""

from ..criteria.criterion import Criterion, check_search
from ..declarations import declare
from ..inputs import check_count
from ..results import reporter
from ..selection import Selection, Step
from ..types import Progress
from .moves import Walk
from .space import best_of


@declare(search=True)
def plus_l_minus_r(
    criterion: Criterion,
    k: int | None = None,
    *,
    plus: int = 2,
    minus: int = 1,
    progress: Progress | None = None,
) -> Selection:
    """Go in rounds of l = `plus` best additions and r = `minus` best removals.

    If l > r it starts with nothing and adds first; if l < r it starts with everything and removes
    first. A round is cut short where it would run out of features or end beyond k. With no k, it
    stops at the first round that doesn't pay, by the rule of forward or of backward search.

    >>> from coursekit import criterion
    >>> worth = {(0,): 3, (0, 1): 4, (1, 2): 6, (0, 1, 2): 5}
    >>> plus_l_minus_r(criterion(lambda s: worth.get(tuple(sorted(s)), 1), 3), k=2).features
    [1, 2]
    """
    check_search(criterion, k)
    if check_count("plus", plus, 0) == check_count("minus", minus, 0):
        raise ValueError(
            f"plus and minus are both {plus}, so the subset's size would never change."
        )
    d, grows, progress = criterion.d, plus > minus, reporter(progress, "plus-l-minus-r search")
    first, last = (0, k or d) if grows else (d, k or 0)
    walk = Walk(criterion, tuple(range(first)))
    held = walk.start
    for size in [*range(first, last, plus - minus), last][1:]:
        turn = _go_to(walk, held, min(size + minus, d) if grows else max(size - plus, 0))
        end = _go_to(walk, turn, size)
        if k is None and (not walk.beats(end, held) if grows else walk.beats(held, end)):
            progress(1, 1)
            break
        held = end
        progress(abs(size - first), abs(last - first))
    return walk.result(f"Plus-{plus}-minus-{minus} search", held)


def _go_to(walk: Walk, held: Step, size: int) -> Step:
    """Make the best addition, or the best removal, until the subset has this size."""
    while len(held.subset) != size:
        held = walk.best_addition(held) if len(held.subset) < size else walk.best_removal(held)
    return held


@declare(search=True)
def floating(
    criterion: Criterion,
    k: int | None = None,
    *,
    lookahead: int = 1,
    progress: Progress | None = None,
) -> Selection:
    """After each addition, remove features for as long as that sets a record for the smaller size.

    This is the forward floating search of Pudil, Novovičová and Kittler (1994). It stops once it
    rests `lookahead` features beyond k or, with no k, beyond the best subset seen, and returns
    the record holder.

    >>> from coursekit import criterion
    >>> worth = {(0,): 3, (0, 1): 4, (1, 2): 6, (0, 1, 2): 5}
    >>> floating(criterion(lambda s: worth.get(tuple(sorted(s)), 1), 3)).features
    [1, 2]
    """
    check_search(criterion, k)
    check_count("lookahead", lookahead, 0 if k else 1)
    walk, progress = _NoCircles(criterion, declined="keep"), reporter(progress, "floating search")
    held, records, goal = walk.start, {0: walk.start}, k or 0
    while len(held.subset) < min(goal + lookahead, criterion.d):
        held = walk.rest_at(add_and_float(walk, held, records))
        if k is None:
            goal = len(best_of(criterion, records.values()).subset)
        end = min(goal + lookahead, criterion.d)
        progress(min(len(held.subset), end), end)
    return walk.result("Floating search", records[goal])


def add_and_float(walk: Walk, current: Step, records: dict[int, Step]) -> Step:
    """One round of floating search. records[size] is the best subset of that size so far."""
    current = walk.best_addition(current)
    size = len(current.subset)
    if size not in records or walk.beats(current, records[size]):
        records[size] = current
    while size > 2:  # the best single feature is known from the very first step
        smaller = walk.best_removal(current)
        if not walk.beats(smaller, records[size - 1]):
            break
        current, size = smaller, size - 1
        records[size] = current
    return current


class _NoCircles(Walk):
    """A subset that was held before sets no record, lest preferences that form a circle loop."""

    def beats(self, a: Step, b: Step) -> bool:
        earlier = (set(step.subset) for step in self.steps if step is not a)
        return super().beats(a, b) and set(a.subset) not in earlier
