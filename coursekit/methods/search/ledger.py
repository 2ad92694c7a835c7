"""The bookkeeping that the wide searches share, so that each can be written as its idea alone."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import compress

import numpy as np
from numpy.random import Generator

from ..criteria.criterion import Criterion, check_search
from ..inputs import check_count
from ..results import reporter
from ..selection import Selection, Step
from ..types import Matrix, Progress, Scores, Subset
from .moves import finish_at
from .space import count_subsets, preferred, usable_features


class Ledger:
    """Remembers every subset valued, the best of them, and the steps taken.

    Attributes:
        features: those that a subset may hold.
        values: the value of each subset valued so far.
        best: the best subset of the size wanted, once there is one.
    """

    def __init__(self, method: str, criterion: Criterion, k: int | None) -> None:
        check_search(criterion, k)
        self.method, self.criterion, self.k = method, criterion, k
        self.features = usable_features(criterion, k)
        self.values: dict[Subset, float] = {}
        self.best: Step | None = None
        self.steps: list[Step] = []
        self.unrecorded: list[Subset] = []

    def evaluate(self, subsets: Sequence[Subset]) -> Scores:
        """Value some new subsets, in one batch."""
        values = self.criterion.values(subsets) if subsets else np.empty(0)
        for subset, value in zip(subsets, values.tolist()):
            self.values[subset] = value
            if self.k in (None, len(subset)):
                found = Step("best", subset, value)
                self.best = found if preferred(self.criterion, found, self.best) else self.best
        self.unrecorded += subsets
        return values

    def value(self, subset: Subset) -> float:
        """One subset's value, which is worked out only if it is new."""
        if subset not in self.values:
            self.evaluate([subset])
        return self.values[subset]

    def record(self, action: str, subset: Subset | None = None) -> None:
        """Close a step, which holds this subset or else the best, and tried all that is new."""
        held = self.leader().subset if subset is None else subset
        tried, self.unrecorded = tuple(self.unrecorded), []
        values = np.array([self.values[s] for s in tried])
        self.steps.append(Step(action, held, self.values[held], None, tried, values))

    def leader(self) -> Step:
        """The best subset so far."""
        assert self.best is not None
        return self.best

    def result(self) -> Selection:
        """The best subset, with every step."""
        return finish_at(self.method, self.criterion, self.steps, self.leader())


class RandomLedger(Ledger):
    """A ledger with a budget, which also draws subsets that have not been valued."""

    def __init__(
        self,
        method: str,
        criterion: Criterion,
        k: int | None,
        budget: int,
        seed: int,
        progress: Progress | None,
    ) -> None:
        super().__init__(method, criterion, k)
        self.budget = min(check_count("budget", budget), count_subsets(len(self.features), k))
        self.rng: Generator = np.random.default_rng(check_count("seed", seed, 0))
        self.progress = reporter(progress, method.lower())
        self.drawn: set[Subset] = set()

    @property
    def left(self) -> int:
        """How many more subsets may be drawn."""
        return self.budget - len(self.drawn)

    def record(self, action: str, subset: Subset | None = None) -> None:
        super().record(action, subset)
        self.progress(len(self.values), self.budget)

    def draw(self, count: int) -> list[Subset]:
        """This many new subsets, or all that the budget allows, each as likely as any other."""
        subsets: list[Subset] = []
        while wanted := min(count - len(subsets), self.left):
            for subset in self.subsets(self.rng.random((wanted, len(self.features))) < 0.5):
                if subset not in self.drawn:
                    self.drawn.add(subset)
                    subsets.append(subset)
        return subsets

    def new_near(self, subset: Subset) -> Subset:
        """The subset itself if it is new, or else the first new one on a random walk from it."""
        while subset in self.drawn:
            j = self.pick(self.features)
            if self.k is None:
                subset = toggled(subset, j)
            elif j not in subset:
                subset = toggled(toggled(subset, self.pick(subset)), j)
        self.drawn.add(subset)
        return subset

    def pick(self, features: Subset) -> int:
        """One of these features, at random."""
        return features[int(self.rng.random() * len(features))]

    def masks(self, subsets: Iterable[Subset]) -> Matrix:
        """A row for each subset, true for the usable features that it holds."""
        subsets = list(subsets)
        masks = np.zeros((len(subsets), self.criterion.d), dtype=bool)
        for mask, subset in zip(masks, subsets):
            mask[list(subset)] = True
        return masks[:, list(self.features)]

    def subsets(self, masks: Matrix) -> list[Subset]:
        """The subset in each row. Given k, features are dropped or added at random to make k."""
        if self.k is not None:
            keep = np.argsort(-(masks + self.rng.random(masks.shape)), axis=1)[:, : self.k]
            masks = np.zeros_like(masks)
            np.put_along_axis(masks, keep, True, axis=1)
        return [tuple(compress(self.features, mask)) for mask in masks.tolist()]


def toggled(subset: Subset, feature: int) -> Subset:
    """The subset without the feature if it has it, and with it if it hasn't."""
    at = bisect_left(subset, feature)
    if subset[at : at + 1] == (feature,):
        return subset[:at] + subset[at + 1 :]
    return (*subset[:at], feature, *subset[at:])
