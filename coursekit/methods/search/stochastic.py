"""Random search, and simulated annealing."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.random import Generator

from ..criteria.criterion import Criterion
from ..declarations import declare
from ..inputs import check_number
from ..selection import Selection
from ..types import Progress, Subset
from .ledger import RandomLedger


@declare(search=True)
def random_search(
    criterion: Criterion,
    k: int | None = None,
    *,
    budget: int = 1000,
    seed: int = 0,
    progress: Progress | None = None,
) -> Selection:
    """Value `budget` different subsets drawn at random, and keep the best.

    Every subset of size k or, with no k, of any size is as likely as any other. Each step draws 50.

    >>> from coursekit import criterion
    >>> random_search(criterion(sum, 5), k=2).features
    [3, 4]
    """
    ledger = RandomLedger("Random search", criterion, k, budget, seed, progress)
    while ledger.left:
        ledger.evaluate(ledger.draw(50))
        ledger.record("draw")
    return ledger.result()


@declare(search=True)
def annealing(
    criterion: Criterion,
    k: int | None = None,
    *,
    budget: int = 1000,
    temperature: float = 1.0,
    seed: int = 0,
    progress: Progress | None = None,
) -> Selection:
    """Wander from subset to subset, growing ever less willing to step downhill.

    It sets out from the best of ten random subsets. A move adds or removes one feature or, given
    k, swaps one; if that subset has been valued it moves on until it finds a new one. There is one
    step a move, and the result is the best subset seen.

    Args:
        criterion: what values the subsets.
        k: their size, if it is fixed.
        budget: how many different subsets to value, or all of them if there are fewer.
        temperature: where it starts, in standard deviations of the first ten values, so that the
            criterion's units don't matter. It falls to a hundredth of that.
        seed: fixes the random choices.
        progress: called with the subsets valued and the budget.

    >>> from coursekit import criterion
    >>> annealing(criterion(sum, 5), k=2).features
    [3, 4]
    """
    ledger = RandomLedger("Simulated annealing", criterion, k, budget, seed, progress)
    check_number("temperature", temperature)
    values = ledger.evaluate(ledger.draw(10))
    ledger.record("start")
    finite = values[np.isfinite(values)]
    hottest = max(temperature * finite.std() if len(finite) else 0.0, 1e-300)  # it is a divisor
    temperatures = np.geomspace(hottest, hottest / 100, ledger.left).tolist()
    held = ledger.leader().subset
    for now in anneal(ledger.value, ledger.new_near, held, temperatures, ledger.rng):
        ledger.record("reject" if now == held else "accept", held := now)
    return ledger.result()


def anneal(
    J: Callable[[Subset], float],
    neighbour: Callable[[Subset], Subset],
    held: Subset,
    temperatures: list[float],
    rng: Generator,
) -> Iterator[Subset]:
    """Propose one random move at each temperature T, and yield the subset then held."""
    for T in temperatures:
        proposal = neighbour(held)
        old, new = J(held), J(proposal)
        if new >= old or rng.random() < np.exp((new - old) / T):
            held = proposal
        yield held
