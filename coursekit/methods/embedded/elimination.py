"""Fit a linear model, drop the features that it leans on least, and fit again."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ..arithmetic import ranked
from ..declarations import declare
from ..inputs import check_count, check_number, check_table, feature_names
from ..results import reporter
from ..selection import Selection, Step
from ..standardising import standardised
from ..types import Indices, Matrix, Progress, Scores, Subset, Table, Target, Task, Vector
from .linear import ridge, target_columns

#: Above this many features, recursive elimination drops half of them in each round.
ONE_BY_ONE = 64


@dataclass(frozen=True, eq=False, repr=False)
class Elimination(Selection):
    """A Selection made in rounds. Each step's value is that of the weakest feature left."""

    def of_size(self, k: int) -> Subset:
        """The best k of the last round that still had k features to rank."""
        step = next(step for step in reversed(self.steps) if len(step.tried) >= k)
        return tuple(step.tried[ranked(step.values)[:k]].tolist())


def survivors(alive: Indices, values: Scores, count: int) -> Step:
    """The step that keeps the `count` best of the features still alive, best first."""
    order = ranked(values)
    kept, dropped = alive[order[:count]], alive[order[count:]]
    feature = int(dropped[0]) if len(dropped) == 1 else None
    action = "remove" if len(dropped) else "refit"
    return Step(action, tuple(kept.tolist()), values[order[count - 1]], feature, alive, values)


def eliminated(method: str, measure: str, X: Table, steps: list[Step], k: int | None) -> Selection:
    """The result of some rounds: the best k or, with no k, whatever survived."""
    result = Elimination(method, measure, feature_names(X), steps[-1].subset, tuple(steps))
    return result if k is None else replace(result, subset=result.of_size(k))


def eliminate(
    importance: Callable[[Indices], Scores], d: int, one_by_one: int, progress: Progress
) -> list[Step]:
    """Drop the least important features, and ask again, until one is left."""
    alive = np.arange(d)
    steps: list[Step] = []
    while not steps or len(alive) > 1:
        count = max(len(alive) // 2, one_by_one) if len(alive) > one_by_one else len(alive) - 1
        # Rounded, so that copies of a feature tie exactly.
        steps.append(survivors(alive, importance(alive).round(12), max(count, 1)))
        alive = np.sort(steps[-1].subset)
        progress(d - len(alive), d - 1)
    return steps


@declare(nested=True)
def recursive_elimination(
    X: Table,
    y: Target,
    k: int,
    *,
    penalty: float = 0.1,
    task: Task | None = None,
    progress: Progress | None = None,
) -> Selection:
    """Fit ridge regression to standardised features, drop the smallest weight, and repeat.

    Above 64 features, half go in each round. The steps run on to a single feature, and the
    result is the last k, strongest first. `penalty` is scikit-learn's ``alpha`` over n.

    >>> from coursekit import datasets
    >>> sorted(recursive_elimination(*datasets.sparse_linear(), k=3).features)
    [0, 1, 2]
    """
    Z, Y = standardised(check_table(X)), target_columns(X, y, task)
    d, progress = Z.shape[1], reporter(progress, "recursive elimination")
    check_count("k", k, 1, d)
    check_number("penalty", penalty, 1e-9)

    def weight_sizes(alive: Indices) -> Scores:
        return np.linalg.norm(ridge(Z[:, alive], Y, penalty), axis=1)

    steps = eliminate(weight_sizes, d, ONE_BY_ONE, progress)
    return eliminated("Recursive elimination", "size of weight", X, steps, k)


def rescale(X: Matrix, y: Matrix, z: Vector, penalty: float) -> Vector:
    """One round: fit ridge regression to the scaled features, and return their new scales."""
    w = ridge(X * z, y, penalty)  # a row for each feature, and a column for each target
    z = z * np.linalg.norm(w, axis=1)  # with one target, this is z_j |w_j|
    return z / np.linalg.norm(z)  # back to length 1, so that the scales can't all fade


def rescaling_steps(
    Z: Table, Y: Matrix, penalty: float, rounds: int, report: Progress
) -> list[Step]:
    """Rescale again and again, dropping the features whose scale has all but vanished."""
    d = Z.shape[1]
    alive, z, steps = np.arange(d), np.full(d, d**-0.5), []
    for done in range(rounds):
        z = rescale(Z[:, alive], Y, z, penalty).round(10)  # rounded, so that copies tie exactly
        keep = z >= z.max() / 1000
        steps.append(survivors(alive, z, keep.sum()))
        alive, z = alive[keep], z[keep]
        report(done + 1, rounds)
    return steps


@declare(nested=True)
def l0_rescaling(
    X: Table,
    y: Target,
    k: int | None = None,
    *,
    penalty: float | None = None,
    rounds: int = 20,
    task: Task | None = None,
    progress: Progress | None = None,
) -> Selection:
    r"""Approach the fewest features that fit, by ridge regression and rescaling (Weston 2003).

    .. math:: z_j \leftarrow z_j \, |w_j|

    w is the ridge fit to the standardised features times z. After each round z is brought to
    length 1, and features below a thousandth of the largest are dropped. With no k the result
    is the survivors, strongest first; there is always one, even in noise. With k it is the best
    k of the last round that had as many. The default `penalty` is ln(1 + d) / 4n, and a larger
    one keeps fewer.

    >>> from coursekit import datasets
    >>> sorted(l0_rescaling(*datasets.sparse_linear(d=500)).features)
    [0, 1, 2]
    """
    Z, Y = standardised(check_table(X)), target_columns(X, y, task)
    n, d = Z.shape
    if k is not None:
        check_count("k", k, 1, d)
    penalty = np.log1p(d) / (4 * n) if penalty is None else check_number("penalty", penalty, 1e-9)
    check_count("rounds", rounds)
    if abs(Y.T @ Z).max() < 1e-12 * n:  # no weight could differ from 0, so no scale would survive
        steps = [Step("stop", (), 0.0, None, np.arange(d), np.zeros(d))]
    else:
        steps = rescaling_steps(Z, Y, penalty, rounds, reporter(progress, "L0 by rescaling"))
    return eliminated("L0 by rescaling", "scale z", X, steps, k)
