"""Pick features one by one, trading relevance to the target against redundancy with each other."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from ..arithmetic import first_best
from ..declarations import declare
from ..information.counting import information
from ..information.discrete import mutual_information
from ..information.levels import BINS, level_rows, levels_and_labels
from ..inputs import check_choice, check_count, check_number, constant_columns, feature_names
from ..ranking.top import top_k
from ..results import reporter
from ..search.moves import unpicked
from ..selection import Selection, Step
from ..types import Progress, Scores, Subset, Table, Target, Task

#: A feature's worth, from its relevance, its summed redundancy and the number already picked.
Merit = Callable[[Scores, Scores, int], Scores]

SCHEMES: dict[str, Merit] = {
    "difference": lambda relevance, redundancy, m: relevance - redundancy / m,
    "quotient": lambda relevance, redundancy, m: relevance / (redundancy / m + 0.0001),
}


def pick_by_merit(
    relevance: Scores, information_with: Callable[[int], Scores], merit: Merit
) -> Iterator[tuple[int, Scores]]:
    """Keep picking the best feature. information_with(s) is I(x_j; x_s) for every feature j."""
    picked: list[int] = []
    merits, total_redundancy = relevance, np.zeros(len(relevance))
    while len(picked) < len(relevance):
        best = first_best(merits)  # the arg max
        picked.append(best)
        yield best, merits  # hand this pick to the caller, who stops after k
        total_redundancy += information_with(best)
        merits = merit(relevance, total_redundancy, len(picked))  # mRMR divides the sum by this |S|
        merits[picked] = -np.inf  # so that none is picked twice


@declare(nested=True)
def mrmr(
    X: Table,
    y: Target,
    k: int = 10,
    scheme: str = "difference",
    *,
    bins: int = BINS,
    task: Task | None = None,
    progress: Progress | None = None,
) -> Selection:
    r"""Pick k features by minimum redundancy and maximum relevance (Peng, Long and Ding 2005).

    The first is the most relevant. With S those picked so far, the next has the highest

    .. math:: I(x_j; y) - \frac{1}{|S|} \sum_{s \in S} I(x_j; x_s)

    or, with ``scheme="quotient"``, the first term over (the second + 0.0001). Binning is as in
    :func:`mutual_information`. Time grows as n d k.

    >>> X = [[0, 0, 0], [0, 0, 1], [1, 1, 0], [1, 1, 1]] * 2
    >>> mrmr(X, list("abcd") * 2, k=2).features
    [0, 2]
    """
    check_choice("scheme", scheme, SCHEMES)
    measure = f"relevance {'−' if scheme == 'difference' else '/'} redundancy"
    return _first_picks("mRMR", measure, SCHEMES[scheme], X, y, k, bins, task, progress)


@declare(nested=True)
def mifs(
    X: Table,
    y: Target,
    k: int = 10,
    beta: float = 0.5,
    *,
    bins: int = BINS,
    task: Task | None = None,
    progress: Progress | None = None,
) -> Selection:
    r"""Pick k features by Battiti's (1994) mutual information feature selection.

    .. math:: I(x_j; y) - \beta \sum_{s \in S} I(x_j; x_s)

    This is :func:`mrmr` with a fixed weight `beta` in place of :math:`1/|S|`.

    >>> X = [[0, 0, 0], [0, 0, 1], [1, 1, 0], [1, 1, 1]] * 2
    >>> [mifs(X, list("abcd") * 2, k=2, beta=beta).features for beta in (0, 0.5)]
    [[0, 1], [0, 2]]
    """
    check_number("beta", beta)

    def merit(relevance: Scores, redundancy: Scores, _: int) -> Scores:
        return relevance - beta * redundancy

    return _first_picks("MIFS", "relevance − β redundancy", merit, X, y, k, bins, task, progress)


@declare(nested=True)
def max_relevance(
    X: Table, y: Target, k: int = 10, *, bins: int = BINS, task: Task | None = None
) -> Selection:
    """Keep the k features with the highest :func:`mutual_information`, repeats and all.

    >>> max_relevance([[0, 0, 0], [0, 0, 1], [1, 1, 0], [1, 1, 1]], list("aabb"), k=2).features
    [0, 1]
    """
    best = top_k(X, y, mutual_information, k, bins=bins, task=task)
    return replace(best, method="Max-relevance", measure="relevance (bits)")


def _first_picks(
    method: str,
    measure: str,
    merit: Merit,
    X: Table,
    y: Target,
    k: int,
    bins: int,
    task: Task | None,
    progress: Progress | None,
) -> Selection:
    levels, labels = levels_and_labels(X, y, bins, task)
    k, progress = check_count("k", k, 1, levels.shape[1]), reporter(progress, method)
    constant, relevance = constant_columns(levels), information(levels, labels[None])[0]

    def information_with(s: int) -> Scores:
        return information(levels, level_rows(levels, [s]))[0]

    # Constant columns wait until no other is left, and then come in order, with a merit of 0.
    picks = pick_by_merit(np.where(constant, -np.inf, relevance), information_with, merit)
    constants = ((int(j), 0 * relevance) for j in np.flatnonzero(constant))
    subset: Subset = ()
    steps = []
    for best, merits in islice(chain(islice(picks, int((~constant).sum())), constants), k):
        tried, subset = unpicked(subset, constant), (*subset, best)
        steps.append(Step("add", subset, float(merits[best]), best, tried, merits[tried]))
        progress(len(subset), k)
    return Selection(method, measure, feature_names(X), subset, tuple(steps))
