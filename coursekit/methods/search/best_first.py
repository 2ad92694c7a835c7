"""Best-first search: hill climbing that remembers the turnings it did not take."""

from heapq import heappop, heappush

from ..criteria.criterion import Criterion
from ..declarations import declare
from ..inputs import check_count
from ..results import reporter
from ..selection import Selection
from ..types import Progress, Subset
from .ledger import Ledger, toggled


@declare(search=True)
def best_first(
    criterion: Criterion,
    k: int | None = None,
    *,
    patience: int = 5,
    progress: Progress | None = None,
) -> Selection:
    """Keep expanding the best subset not yet expanded, wherever it lies (Kohavi and John 1997).

    To expand a subset is to value its neighbours: those with one feature more or one fewer. Given
    k, it climbs straight to that size, and there the neighbours are the k (d - k) swaps. It stops
    when `patience` expansions in a row have found nothing better. No subset is valued twice.

    >>> from coursekit import criterion
    >>> only_together = criterion(lambda s: {1, 2} <= set(s), 4, empty=0)
    >>> best_first(only_together).features
    [1, 2]
    """
    ledger = Ledger("Best-first search", criterion, k)
    check_count("patience", patience)
    progress, stale = reporter(progress, "best-first search"), 0
    ledger.evaluate([()])
    ledger.record("start", ())
    waiting: list[tuple[int, float, int, Subset]] = [(0, 0.0, 0, ())]
    while waiting and stale < patience:
        subset, record = heappop(waiting)[-1], ledger.best
        new = [s for s in neighbours(subset, ledger.features, k) if s not in ledger.values]
        for s, value in zip(new, ledger.evaluate(new)):
            heappush(waiting, (k - len(s) if k else 0, -value, len(s), s))
        ledger.record("expand", subset)
        stale = stale + 1 if record is not None and ledger.best is record else 0
        done = len(ledger.steps) - 1
        progress(done, done + (patience - stale if waiting else 0))
    return ledger.result()


def neighbours(subset: Subset, features: Subset, k: int | None) -> list[Subset]:
    """The subsets one move away."""
    if k is None:
        return [toggled(subset, j) for j in features]
    bases = [subset] if len(subset) < k else [toggled(subset, j) for j in subset]
    return [toggled(base, j) for base in bases for j in features if j not in subset]
