"""A genetic algorithm that chooses parents by roulette wheel."""

import numpy as np
from numpy.random import Generator

from ..criteria.criterion import Criterion
from ..declarations import declare
from ..inputs import check_count, check_number
from ..selection import Selection
from ..types import Matrix, Progress, Scores, Subset
from .ledger import RandomLedger


@declare(search=True)
def genetic(
    criterion: Criterion,
    k: int | None = None,
    *,
    budget: int = 1000,
    population: int = 20,
    mutation: float | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Selection:
    """Breed subsets: in each generation, the best of the parents and their children survive.

    There is one step a generation. It holds the best subset so far, and tried the new ones.

    Args:
        criterion: what values the subsets.
        k: their size. With none, the first generation holds each feature with chance ½.
        budget: how many different subsets to value, or all of them if there are fewer.
        population: how many survive, and how many children they have.
        mutation: the chance that each feature of a child is flipped; by default 1/d.
        seed: fixes the random choices.
        progress: called with the subsets valued and the budget.

    >>> from coursekit import criterion
    >>> worth = [0.1, 0.5, -0.2, 0.3]
    >>> genetic(criterion(lambda subset: sum(worth[j] for j in subset), 4)).features
    [0, 1, 3]
    """
    ledger = RandomLedger("Genetic search", criterion, k, budget, seed, progress)
    check_count("population", population, 2)
    rate = 1 / criterion.d if mutation is None else check_number("mutation", mutation, 0, 1)
    alive: list[Subset] = []
    while ledger.left:
        children = _children(ledger, alive, rate) if alive else ledger.draw(population)
        ledger.evaluate(children)
        ledger.record("generation")
        alive = sorted(alive + children, key=lambda s: (-ledger.values[s], len(s)))[:population]
    return ledger.result()


def breed(parents: Matrix, values: Scores, count: int, mutation: float, rng: Generator) -> Matrix:
    """Make `count` children. A subset is a row of booleans, true for the features that it holds."""
    wheel = roulette(values)  # each parent's chance of being chosen
    mothers = rng.choice(parents, count, p=wheel)
    fathers = rng.choice(parents, count, p=wheel)
    from_mother = rng.random(mothers.shape) < 0.5
    children = np.where(from_mother, mothers, fathers)  # crossover
    flipped = rng.random(children.shape) < mutation
    return np.where(flipped, ~children, children)  # mutation


def _children(ledger: RandomLedger, parents: list[Subset], mutation: float) -> list[Subset]:
    """One generation within the budget, none of which has been valued before."""
    values, count = np.array([ledger.values[s] for s in parents]), min(len(parents), ledger.left)
    children = breed(ledger.masks(parents), values, count, mutation, ledger.rng)
    return [ledger.new_near(child) for child in ledger.subsets(children)]


def roulette(values: Scores) -> Scores:
    """Each parent's share of the wheel: its lead over the worst, as a share of all the leads.

    If all are equal they share it equally. Infinity takes the wheel, and minus infinity none.

    >>> roulette(np.array([5.0, 6.0, 8.0])).tolist()
    [0.0, 0.25, 0.75]
    """
    finite = np.isfinite(values)
    leads = np.where(finite, values, 0) - finite * values[finite].min(initial=np.finfo(float).max)
    if np.isposinf(values).any() or not leads.any():
        leads = 1.0 * (values == values.max())
    return leads / leads.sum()
