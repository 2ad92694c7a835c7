"""The two moves of a greedy search. Ties favour keeping the lowest-numbered feature."""

from collections.abc import Callable

import numpy as np

from ..arithmetic import first_best
from ..criteria.criterion import Criterion
from ..results import silent
from ..selection import Selection, Step
from ..types import Indices, Subset, Vector


def unpicked(subset: Subset, constant: Vector) -> Indices:
    """The features that the subset lacks. Constant ones wait until no other is left."""
    free = np.ones(len(constant), bool)
    free[list(subset)] = False
    return np.flatnonzero(free & ~constant if (free & ~constant).any() else free)


class Walk:
    """Offers a greedy search its best moves, and records each as a step.

    A move that was offered and not made is recorded under the word `declined`.
    """

    def __init__(self, criterion: Criterion, subset: Subset = (), declined: str = "stop") -> None:
        self.criterion, self.declined = criterion, declined
        self.start = Step("start", subset, criterion(subset))
        self.steps = [self.start]
        self.on_move: Callable[[int], None] = silent  #: told each size that the search reaches

    def best_addition(self, held: Step) -> Step:
        """Try adding each feature that the held subset lacks, and return the best move."""
        subset = self.rest_at(held).subset
        candidates = unpicked(subset, self.criterion.constant)
        values = self.criterion.added(subset, candidates)
        best = first_best(values)
        j = int(candidates[best])
        self.steps.append(Step("add", (*subset, j), float(values[best]), j, candidates, values))
        return self.steps[-1]

    def best_removal(self, held: Step) -> Step:
        """Try removing each feature of the held subset, and return the best move."""
        subset, constant = self.rest_at(held).subset, self.criterion.constant
        candidates, values = np.array(subset), self.criterion.removed(subset)
        order = np.argsort(-candidates)
        if constant[candidates].any():
            order = order[constant[candidates[order]]]
        at = order[first_best(values[order])]
        rest = subset[:at] + subset[at + 1 :]
        self.steps.append(Step("remove", rest, float(values[at]), subset[at], candidates, values))
        return self.steps[-1]

    def beats(self, a: Step, b: Step) -> bool:
        """Whether the criterion prefers a's subset to b's."""
        return beats(self.criterion, a, b)

    def rest_at(self, held: Step) -> Step:
        """Note where the search now is. If the last move led elsewhere, it was declined."""
        if (last := self.steps[-1]).subset != held.subset:
            tried = last.tried, last.values
            self.steps[-1] = Step(self.declined, held.subset, held.value, None, *tried)
        elif last is not self.start:
            self.on_move(len(held.subset))
        return held

    def result(self, method: str, best: Step) -> Selection:
        """The Selection of this subset, with every step."""
        return finish_at(method, self.criterion, self.steps, best)


def beats(criterion: Criterion, a: Step, b: Step) -> bool:
    """Whether the criterion prefers where step a leads to where step b does."""
    return criterion.beats(a.subset, a.value, b.subset, b.value)


def finish_at(method: str, criterion: Criterion, steps: list[Step], best: Step) -> Selection:
    """The result of a search that may have walked on past its best subset, and so goes back."""
    back = [] if steps[-1].subset == best.subset else [Step("return", best.subset, best.value)]
    return Selection(method, criterion.measure, criterion.names, best.subset, (*steps, *back))
