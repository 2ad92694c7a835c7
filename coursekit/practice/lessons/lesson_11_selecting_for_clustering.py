"""Checks for lesson 11, selecting features for clustering."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator

import coursekit as ck

from ..compare import close, compare, expect, same_set, two_classes
from ..exercise import Answer, exercise


def _groups(rng: Generator, n: int, d: int) -> tuple[Any, Any]:
    """Three clusters of unequal size, in correlated features."""
    labels = rng.permutation(np.resize([0, 0, 0, 1, 1, 2], n))
    return (rng.normal(size=(n, d)) + 2 * rng.normal(size=(3, d))[labels]).cumsum(axis=1), labels


def _volume(
    X: Any,
    labels: Any,
    ddof: int = 0,
    equal: bool = False,
    size: Any = np.linalg.det,
    between: bool = False,
) -> float:
    parts = [X[labels == c] for c in np.unique(labels)]
    covariances = [np.cov(part.T, ddof=ddof) for part in parts]
    within = np.average(covariances, axis=0, weights=None if equal else [len(p) for p in parts])
    return size(np.cov(X.T, ddof=ddof) - between * within) / size(within)


@exercise(
    hints=[
        "S_w + S_b is the covariance of all the rows, so you never need S_b itself.",
        "Subtract from each row the mean of its own cluster. S_w is the covariance of the rest.",
        "For centred rows Z, the covariance is `Z.T @ Z / n`. Then use `np.linalg.det`.",
    ]
)
def volume_ratio(answer: Answer, rng: Generator) -> None:
    X, labels = _groups(rng, int(rng.integers(40, 60)), 3)
    square = np.array([[0.0, 0], [0, 2], [2, 0], [2, 2]])
    cases = [
        {"X": np.r_[square, square + np.array([8, 0])], "labels": np.repeat([0, 1], 4)},
        {"X": X, "labels": labels},
    ]
    mistakes: dict[str, Answer] = {
        "Your covariances divide by one less than the number of rows, as np.cov does unless it "
        "is given ddof=0.": partial(_volume, ddof=1),
        "You weight the clusters equally. Weight each by its share of the rows.": (
            partial(_volume, equal=True)
        ),
        "This is a ratio of traces. Take determinants.": partial(_volume, size=np.trace),
        "Your numerator is det(S_b). It should be det(S_w + S_b).": partial(_volume, between=True),
        "The ratio is upside down. Higher should be better.": lambda *case: 1 / _volume(*case),
    }
    compare(answer, _volume, cases, mistakes)


@exercise(
    hints=[
        "`ck.select_for_clustering` takes `k`, and `clusters` when their number is known.",
        "Its result has `.names`. Drop the columns in `ignore` before the search, not after.",
    ]
)
def grouping_columns(answer: Answer, rng: Generator) -> None:
    for n, letters in [(80, "bcde"), (100, "pqrs")]:
        # The ignored column sorts first, so that dropping it renumbers all the others.
        y, names = rng.permutation(np.arange(n) % 2), [*rng.permutation([*letters]).tolist(), "a"]
        columns = rng.normal(size=(n, 4)) * [1, 1, 50, 1] + np.outer(y, [14, 14, 0, 0])
        site = rng.permutation(y) + rng.normal(0, 0.01, n)
        table = pd.DataFrame(np.c_[columns, site], columns=names).sort_index(axis=1)
        got = answer(table, [names[4]], 2, 2)
        expect(
            isinstance(got, list | tuple | set | np.ndarray | pd.Index)
            and all(isinstance(name, str) for name in got),
            "Return the columns' names, as a list. A Selection has them as .names.",
        )
        expect(
            names[4] not in got,
            f"You return {names[4]!r}, which was to be ignored. Its groups are the clearest of "
            "all, so drop it before the search, and read the result's .names.",
        )
        shifted = [table.columns[table.columns.get_loc(name) - 1] for name in names[:2]]
        expect(
            set(got) != set(shifted),
            "Each name is one column too far left. After a column is dropped, the numbers in "
            ".features no longer fit the whole table. Use .names.",
        )
        expect(
            len(got) == 2,
            f"You return {len(got)} name(s), but k was 2. Give the search k, and drop the ignored "
            "columns before it, not after.",
        )
        expect(
            set(got) == set(names[:2]),
            f"You return {list(got)}, but the clusters are in {sorted(names[:2])}. "
            "A wide column need not be a clustered one.",
        )


@exercise(
    hints=[
        "The likelihood rewards whatever is predictable, and not only clusters.",
        "Make column 3 a near-copy of column 2, and let both ignore y.",
    ]
)
def fool_the_likelihood(answer: Answer, rng: Generator) -> None:
    for n in (200, 2 * int(rng.integers(150, 250))):
        X, y = two_classes(answer(n, rng), n, 4)
        expect((X.std(axis=0) > 0).all(), "A constant column can't be standardised.")
        J, X = ck.fisher_score(X, y), X / X.std(axis=0)
        expect(J[:2].min() > 4, "Columns 0 and 1 must each have a Fisher score above 4.")
        expect(J[2:].max() < 0.2, "Columns 2 and 3 must each have a Fisher score below 0.2.")
        useful, useless = (ck.cluster_likelihood(part, y) for part in (X[:, :2], X[:, 2:]))
        expect(
            useless > useful,
            f"The likelihood is not fooled: {useful:.0f} for columns 0 and 1, {useless:.0f} for "
            "2 and 3.\nWhat makes a standardised feature easy to predict, other than clusters?",
        )


def _winner(table: Any, small: Any, large: Any, join: Any = np.add, tie: bool = False) -> Any:
    first, second = join(*table[0]), join(*table[1])
    return large if second > first or (tie and second == first) else small


@exercise(
    hints=[
        "There are two bugs. Are these likelihoods, or their logarithms?",
        "What should happen when the two clusterings are the same?",
    ]
)
def projected_winner(answer: Answer, rng: Generator) -> None:
    a, b, c = rng.permutation(9)[:3].tolist()
    home, away, gain = rng.integers([100, 400, 20], [200, 500, 50]).tolist()
    tables = [
        [[-1, -5], [-1, -3]],
        [[-1, -3], [-1, -3]],
        [[-home, -away], [-home - gain, -away + gain - 1]],
        [[-home, -away], [-home - gain, -away + gain + 1]],
        [[-home, -away], [-home - 1, -away + gain]],
        [[-home, -away], [-home - gain, -away - gain]],
        [[-home, -9 * away], [-home, -9 * away + gain]],
    ]
    cases = [{"table": np.array(t, float), "small": [a, b], "large": [a, b, c]} for t in tables]
    mistakes: dict[str, Answer] = {
        "Both bugs are still there.": partial(_winner, join=np.multiply, tie=True),
        "You multiply log-likelihoods. Two negatives make a positive, so the worse one wins.": (
            partial(_winner, join=np.multiply)
        ),
        "You still multiply log-likelihoods. It is likelihoods that multiply, so what do their "
        "logarithms do?": partial(_winner, join=lambda home, away: -home * away),
        "The likelihoods underflow to 0 when you take exp. Stay in logarithms.": (
            partial(_winner, join=lambda home, away: np.exp(home) * np.exp(away))
        ),
        "A tie goes to the larger subset, so the search would never stop.": (
            partial(_winner, tie=True)
        ),
        "You add within a subset. Follow one clustering through both subsets: a row.": (
            lambda table, small, large: _winner(table.T, small, large)
        ),
    }
    compare(answer, _winner, cases, mistakes, same_set)


def _gain(X: Any, subset: Any, K: int, measure: str = "bic", base: Any = None) -> float:
    many, one = ck.gaussian_mixture(X[:, subset], K), ck.gaussian_mixture(X[:, subset], 1)
    return getattr(many, measure) - (getattr(one, measure) if base is None else base)


@exercise(
    hints=[
        "Write ln p(rest | S) as ln p(all) − ln p(S), both under a single Gaussian.",
        "The term for all the features is the same for every subset, so it can be left out.",
        "`ck.gaussian_mixture(X[:, subset], K).bic`, less the same with one cluster.",
    ]
)
def gain_over_one_gaussian(answer: Answer, rng: Generator) -> None:
    y = rng.permutation(np.arange(90) % 3)
    X = rng.normal(size=(90, 4)) + np.outer(y, [0, 40, 0, 30]) + np.outer(y == 1, [0, 0, 40, 0])
    cases = [{"X": X, "subset": [1], "K": 3}, {"X": X, "subset": [3, 2], "K": 3}]
    cases.append({"X": X[y < 2], "subset": [1], "K": 2})
    mistakes: dict[str, Answer] = {
        "This is the mixture's BIC alone. Subtract that of a single Gaussian.": (
            partial(_gain, base=0)
        ),
        "You compare log-likelihoods, so the clusters' parameters come free. Use BIC.": (
            partial(_gain, measure="log_likelihood")
        ),
        "You keep the BIC of one Gaussian for all the columns. It is the same for every subset, "
        "so drop it.": lambda X, subset, K: _gain(X, subset, K) + ck.gaussian_mixture(X, 1).bic,
        "Your single Gaussian covers all the columns. Fit both models to the subset.": (
            lambda X, subset, K: _gain(X, subset, K, base=ck.gaussian_mixture(X, 1).bic)
        ),
    }
    compare(answer, _gain, cases, mistakes, partial(close, tolerance=1e-3))
