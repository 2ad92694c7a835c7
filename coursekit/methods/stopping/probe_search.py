"""Forward least squares that stops when too many of its picks could be fakes."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil
from typing import Any

import numpy as np
import pandas as pd

from ..arithmetic import ROUNDING, first_best
from ..declarations import declare
from ..embedded.linear import target_columns
from ..inputs import check_choice, check_count, check_number, check_table, feature_names
from ..moments import column_variances
from ..precision import COLLINEAR
from ..projection import new_directions
from ..results import reporter
from ..selection import Selection, Step
from ..standardising import centred, standardised, unit_length
from ..targets import check_column
from ..types import Indices, Matrix, Progress, Scores, Subset, Table, Target, Task, Vector
from .probes import KINDS, probe_chance


@dataclass(frozen=True, eq=False, repr=False)
class ProbeSelection(Selection):
    """A Selection with one more record for each step, the last and refused one included.

    Attributes:
        chances: the share of probes that matched or beat the step's best feature.
        fakes: the estimated share of fakes among the picks, had that feature been taken.
    """

    chances: Vector
    fakes: Vector


class ProbedFit:
    """Gram-Schmidt on the real features and on shuffled copies of them, all at once.

    A shuffled column times a vector is the column times the vector shuffled back, so the
    probes are never built. Row 0 of each table is for the real features.
    """

    def __init__(self, Z: Any, Y: Matrix, orders: Indices, size: int) -> None:
        self.n = n = len(Y)
        self.Z, self.orders, self.size, self.basis = Z, orders, size, np.empty((n, 0))
        self.held: Subset = ()
        self.candidates = np.arange(Z.shape[1])
        self.residual = Y / np.sqrt(n)
        self.outside = np.tile(column_variances(Z), (len(orders), 1))
        self.overlap: Any = sum(self.products(r) ** 2 for r in self.residual.T)

    def products(self, vector: Vector) -> Matrix:
        """A centred vector's dot product with every feature and probe, each of length 1."""
        return (vector / np.sqrt(len(vector)))[self.orders] @ self.Z

    def can_grow(self) -> bool:
        """Whether there is room for a feature, and one that would explain some of the residual."""
        useful = (self.outside[0] > 1e-9) & (self.overlap[0] > 0)
        left = np.sum(self.residual**2)
        return len(self.held) < self.size and left >= 1e-10 and useful[self.candidates].any()

    def squared_cosines(self) -> tuple[Scores, Matrix]:
        """The share of the residual that each candidate, and each probe, would explain."""
        outside = np.where(self.outside > 1e-9, self.outside * np.sum(self.residual**2), np.inf)
        table = (self.overlap / outside).clip(0, 1)[:, self.candidates]
        return table[0].copy(), table[1:] * (1 + 1e-9)  # a probe that ties must not lose

    def add(self, place: int) -> None:
        """Project a candidate out of the residual, the other features and the probes."""
        j, self.candidates = int(self.candidates[place]), np.delete(self.candidates, place)
        q = new_directions(unit_length(centred(self.Z[:, [j]])), self.basis, COLLINEAR)[:, 0]
        along, fit = self.products(q), q @ self.residual
        if len(fit) == 1:
            self.overlap = self.products(self.residual[:, 0] - fit * q) ** 2
        else:  # expanding the square takes one product, however many classes there are
            self.overlap += along * self.products((fit @ fit) * q - 2 * self.residual @ fit)
        self.outside -= along**2
        self.held = (*self.held, j)
        self.residual, self.basis = self.residual - np.outer(q, fit), np.c_[self.basis, q]


def forward_with_probes(fit: ProbedFit, risk: float) -> Iterator[tuple[Scores, float, float]]:
    """Add the best feature for as long as the estimated share of fakes stays below the risk."""
    k, fakes = 1, 0.0
    while fit.can_grow():
        feature_scores, probe_scores = fit.squared_cosines()  # each one's cos² with the residuals
        best = feature_scores.max()
        if probe_scores.size > 0:
            chance = (probe_scores >= best).mean()
        else:  # for Gaussian probes there is a formula, so none were drawn
            chance = probe_chance(best, dimensions=fit.n - k)
        fakes += len(feature_scores) * chance
        yield feature_scores, chance, fakes / k  # tell the caller about this step
        if fakes / k >= risk:
            break
        fit.add(first_best(feature_scores))
        k += 1


@declare(nested=True)
def probe_forward(
    X: Table,
    y: Target,
    k: int | None = None,
    *,
    risk: float = 0.05,
    kind: str = "shuffled",
    groups: Target = None,
    task: Task | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> ProbeSelection:
    r"""Select forwards by least squares, until the estimated share of fakes reaches `risk`.

    .. math:: \text{share of fakes after } k \text{ picks} = \frac1k \sum_{i \le k} d_i \, p_i

    At step i there are d_i candidates, and a share p_i of the probes match or beat the best. So
    on pure noise the chance of keeping anything is about `risk`. `k` is the most to keep.

    "shuffled" probes are 1/risk copies of every feature (at least 20), and with `groups` whole
    groups change places. For "gaussian" probes p is exact, by :func:`probe_chance`, and costs
    nothing; they need independent rows, and a quantity or two classes. More classes are fitted
    as one 0/1 column each.

    >>> from coursekit import datasets
    >>> sorted(probe_forward(*datasets.sparse_linear(d=500)).features)
    [0, 1, 2]
    """
    Z, Y = standardised(check_table(X)), target_columns(X, y, task)
    n, d = Z.shape
    size = min(d if k is None else check_count("k", k, 1, d), n - 2)
    check_number("risk", risk, 0.001)
    check_choice("kind", kind, KINDS)
    if kind == "gaussian" and (Y.shape[1] > 1 or groups is not None):
        raise ValueError("With groups, or more than two classes, use kind='shuffled'.")
    shuffles = max(20, ceil(1 / risk)) if kind == "shuffled" else 0
    members = np.arange(n) if groups is None else pd.factorize(check_column(X, groups, "groups"))[0]
    fit = ProbedFit(Z, Y, row_orders(members, shuffles, np.random.default_rng(seed)), size)
    rounds, progress = [], reporter(progress, "forward with probes")
    for record in forward_with_probes(fit, risk * (1 - ROUNDING)):
        rounds.append((fit.candidates, *record))
        progress(len(fit.held), size)
    progress(size, size)
    steps = []
    for i, (tried, values, *_) in enumerate(rounds):
        action, feature = ("add", fit.held[i]) if i < len(fit.held) else ("stop", None)
        steps.append(Step(action, fit.held[: i + 1], values.max(), feature, tried, values))
    chances, fakes = np.reshape([record[2:] for record in rounds], (-1, 2)).T
    about = "Forward with probes", "cos²", feature_names(X)
    return ProbeSelection(*about, fit.held, tuple(steps), chances, fakes)


def row_orders(groups: Indices, shuffles: int, rng: np.random.Generator) -> Indices:
    """The rows as they are, then shuffles that move groups as wholes and mix the rows in each."""
    n, by_group = len(groups), np.argsort(groups, kind="stable")
    orders = np.tile(np.arange(n), (1 + shuffles, 1))
    for order in orders[1:]:
        order[by_group] = np.argsort(rng.permutation(groups.max() + 1)[groups] + rng.random(n))
    return orders
