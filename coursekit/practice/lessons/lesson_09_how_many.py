"""Checks for lesson 09, how many features."""

from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

import coursekit as ck

from ..compare import compare, expect, numbers, pair
from ..exercise import Answer, exercise


def _enough(sizes: Any, scores: Any, divisor: Any = np.sqrt, end: int = 0, ddof: int = 1) -> Any:
    mean = scores.mean(axis=0)
    error = scores[:, mean.argmax()].std(ddof=ddof) / divisor(len(scores))
    return sizes[mean >= mean.max() - error][end]


def _each_its_own(sizes: Any, scores: Any) -> Any:
    mean, errors = scores.mean(axis=0), scores.std(axis=0, ddof=1) / np.sqrt(len(scores))
    return sizes[mean >= mean.max() - errors][0]


@exercise(
    hints=[
        "Average over the folds, which are the rows, and find the best column.",
        "Its standard error is `std(ddof=1)` over the square root of the number of folds.",
        "Of the sizes whose mean is at least the best mean less that, return the smallest.",
    ]
)
def smallest_good_size(answer: Answer, rng: Generator) -> None:
    cases = []
    for folds, sizes in [(2, [1, 2, 5, 10, 20]), (5, np.cumsum(rng.integers(3, 9, 5)))]:
        wobble = rng.normal(size=(folds, 1))
        wobble = (wobble - wobble.mean()) / wobble.std(ddof=1) * np.sqrt(folds)
        scores = 0.8 + 0.04 * (wobble - [1.25, 0.95, 0.4, 0, 0.5])
        cases.append({"sizes": np.array(sizes), "scores": scores})
    cases.append({"sizes": np.array([3, 6]), "scores": np.array([[0.4, 0.9], [0.5, 0.88]])})
    uneven = np.array([[0.5, 0.78, 0.83], [0.9, 0.8, 0.85]])
    cases.append({"sizes": np.array([1, 2, 4]), "scores": uneven})
    mistakes: dict[str, Answer] = {
        "You allow each size its own standard error. Use that of the best size for all.": (
            _each_its_own
        ),
        "You divide by the root of the number of sizes. The folds are the rows.": (
            lambda sizes, scores: _enough(sizes, scores, lambda _: np.sqrt(len(sizes)))
        ),
        "This is the peak. A smaller size comes within one standard error of it.": (
            lambda sizes, scores: sizes[scores.mean(axis=0).argmax()]
        ),
        "You allow a whole standard deviation. Divide it by the root of the number of folds.": (
            partial(_enough, divisor=lambda m: 1)
        ),
        "This is the largest size that is good enough. Return the smallest.": (
            partial(_enough, end=-1)
        ),
        "Your standard error is a little too small. Use ddof=1.": partial(_enough, ddof=0),
        "This is a position. Return the size that stands there.": (
            lambda sizes, scores: _enough(np.arange(len(sizes)), scores)
        ),
    }
    compare(answer, _enough, cases, mistakes)


def _share(real: Any, probes: Any, k: int) -> float:
    return np.mean(probes >= np.sort(real)[-k]) * len(real) / k


@exercise(
    hints=[
        "The threshold is the k-th highest real score. The scores are not sorted.",
        "The share of probes at or above it is the chance that a useless feature passes.",
        "Multiply that by the number of real features, and divide by the number kept.",
    ]
)
def fakes_in_top(answer: Answer, rng: Generator) -> None:
    cases = [{"real": np.array([1.0, 9, 5]), "probes": np.array([0.0, 5, 2, 1, 3, 0]), "k": 2}] + [
        {"real": rng.normal(0.5, size=d), "probes": rng.normal(size=m), "k": k}
        for d, m, k in [(40, 500, 10), (100, 60, 45)]
    ]
    mistakes: dict[str, Answer] = {
        "This is the expected number of fakes. Divide it by the number of picks.": (
            lambda real, probes, k: _share(real, probes, k) * k
        ),
        "This is the chance that one useless feature passes. How many have that chance?": (
            lambda real, probes, k: _share(real, probes, k) * k / len(real)
        ),
        "You count the probes as if there were as many of them as real features.": (
            lambda real, probes, k: _share(real, probes, k) * len(probes) / len(real)
        ),
        "Your threshold is the k-th lowest score. The best features have the highest.": (
            lambda real, probes, k: np.mean(probes >= np.sort(real)[k - 1]) * len(real) / k
        ),
        "A probe that ties with the last pick counts too.": (
            lambda real, probes, k: _share(real, probes - 1e-12, k)
        ),
    }
    compare(answer, _share, cases, mistakes)


def _recurring(X: Any, y: Any, k: int, share: float) -> Any:
    return list(X.columns[ck.stability(X, y, ck.anova_f, k).frequencies >= share])


def _same_names(got: Any, expected: Any) -> bool:
    return np.iterable(got) and sorted(map(str, got)) == sorted(map(str, expected))


@exercise(
    hints=[
        "`ck.stability(X, y, ck.anova_f, k)` does the resampling.",
        "Its `.frequencies` has one share for each column. Use it to index `X.columns`.",
    ]
)
def recurring_genes(answer: Answer, rng: Generator) -> None:
    X, y = ck.datasets.tissues()
    cases = [
        {"X": X.iloc[:, rng.permutation(500)[:60]], "y": y, "k": k, "share": share}
        for k, share in [(3, 0.05), (15, 1.0)]
    ]
    mistakes: dict[str, Answer] = {
        "These are the k most frequent genes. Return all that reach the share, however many.": (
            lambda X, y, k, share: ck.stability(X, y, ck.anova_f, k).names
        ),
        "A gene whose frequency equals the share counts too.": (
            lambda X, y, k, share: _recurring(X, y, k, share + 1e-9)
        ),
        "These are column numbers. Return the names.": (
            lambda X, y, k, share: X.columns.get_indexer(_recurring(X, y, k, share))
        ),
    }
    compare(answer, _recurring, cases, mistakes, same=_same_names)


@exercise(
    hints=[
        "Along which axis does the code shuffle? What does a probe's column then hold?",
        "Each column must keep its own values, in a new order of the rows.",
    ],
    forbids=["make_probes"],
)
def shuffled_probes(answer: Answer, rng: Generator) -> None:
    for n, d in [(30, 2), (int(rng.integers(40, 80)), 6)]:
        X = rng.normal(size=(n, d)) * 10.0 ** np.arange(d)
        given = X.copy()
        probes = numbers(answer(given, rng), (n, d), "The table of probes")
        expect(np.array_equal(given, X), "You changed X itself, and so spoiled the real features.")
        expect(
            np.allclose(np.sort(probes, axis=0), np.sort(X, axis=0)),
            "A probe doesn't hold its own column's values. Shuffle within each column.",
        )
        expect(
            np.mean(probes == X, axis=0).max() < 0.5,
            "A probe is still in its column's order, so it is as useful as the real feature.",
        )
        again = numbers(answer(given, rng), (n, d), "The table of probes")
        expect(not np.array_equal(again, probes), "The order is not random. Draw it from rng.")


@exercise(
    hints=[
        "The ranking is unstable when many features are about equally good.",
        "Exact copies tie, and a tie always goes the same way. Give each its own noise.",
        "Try y plus Gaussian noise with a standard deviation of 0.3, in every column.",
    ]
)
def accurate_but_unstable(answer: Answer, rng: Generator) -> None:
    from sklearn.model_selection import KFold

    for n in (60, int(rng.integers(80, 150))):
        X, y = pair(answer(n, rng))
        X, y = numbers(X, (n, 200), "X"), numbers(y, (n,), "y")
        expect(len(set(y)) == n, "y should be a quantity, with a different value in every row.")
        curves = (ck.validation_curve(X, y, ck.r_squared, [5], cv=cv) for cv in (5, KFold(5)))
        fit = max(curve.mean[0] for curve in curves)  # shuffled folds, or the rows in order
        expect(fit > 0.8, f"Five features predict too poorly: their held-out R² is {fit:.2f}.")
        index = ck.stability(X, y, ck.r_squared, 5).index
        expect(
            index < 0.7,
            f"The selection is too steady: its stability is {index:.2f}.\n"
            "What would make many features almost, but not exactly, as good as each other?",
        )
