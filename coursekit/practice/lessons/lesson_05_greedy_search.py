"""Checks for lesson 05, greedy search."""

from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

import coursekit as ck

from ..compare import compare, expect, numbers, pair, same_set
from ..exercise import Answer, exercise
from ..folds import usual_folds


def _picked(X: Any, y: Any, k: int, model: str = "naive_bayes", **folds: Any) -> Any:
    return ck.forward(ck.cross_validated(X, y, model, **folds), k)


def _panel(X: Any, y: Any, k: int, **folds: Any) -> list[str]:
    return _picked(X, y, k, **folds).names


@exercise(
    hints=[
        "First make the criterion, with `ck.cross_validated` and the right `model`.",
        "Give the criterion and k to `ck.forward`. Its result has `.names`.",
    ]
)
def wine_panel(answer: Answer, rng: Generator) -> None:
    X, y = ck.datasets.wine()
    cases = [{"X": X.iloc[:, rng.permutation(13)[:d]], "y": y, "k": k} for d, k in [(4, 2), (9, 3)]]
    cases.append({"X": X, "y": y, "k": 5})
    mistakes: dict[str, Answer] = {
        "These are column numbers. Return the names.": lambda X, y, k: _picked(X, y, k).features,
        "These suit nearest mean, the default model. Ask for naive Bayes.": (
            lambda X, y, k: _picked(X, y, k, "nearest_mean").names
        ),
        "This is a ranking. A wrapper judges each feature beside those already picked.": (
            lambda X, y, k: ck.top_k(X, y, ck.anova_f, k).names
        ),
        "The right features, but in the table's order. Keep the order picked.": (
            lambda X, y, k: X.columns[_picked(X, y, k).mask]
        ),
        "You let the search decide when to stop. Give it k.": (
            lambda X, y, k: ck.forward(ck.cross_validated(X, y, "naive_bayes")).names
        ),
    }
    others = [partial(_panel, **folds) for folds in usual_folds()]
    compare(answer, _panel, cases, mistakes, also_right=others)


def _sum_of(worth: list[float]) -> Answer:
    def J(subset: Any) -> float:
        return float(sum(worth[j] for j in subset))

    J.__doc__ = f"the sum of the features' worths, {worth}"
    return J


def _teams(d: int, rng: Generator) -> Answer:
    worth = rng.normal(0, 0.5, (d, d)) + np.diag(rng.uniform(0, 3, d))

    def J(subset: Any) -> float:
        """a criterion in which features interact"""
        return 10 + float(sum(worth[i, j] for i in sorted(subset) for j in sorted(subset)))

    return J


def _shop(J: Answer, prices: Any, money: float, slip: str = "") -> list[int]:
    held: list[int] = []
    while True:
        left = money - (slip != "never pays") * sum(prices[j] for j in held)
        base = {"no gain": 0, "whole value": 0, "stale": J([])}.get(slip, J(held))
        limit = {"strict": left - 1e-9, "gives up": np.inf}.get(slip, left)
        ratings = {
            j: (J([*held, j]) - base) / (1 if slip == "no price" else price)
            for j, price in enumerate(prices)
            if j not in held and price <= limit
        }
        if not ratings:
            return held
        best = max(ratings, key=ratings.__getitem__)
        gain = J([*held, best]) - J(held)
        helps = {"no stop": True, "whole value": ratings[best] > 0, "tie": gain >= 0}
        if prices[best] > left or not helps.get(slip, gain > 0):
            return held
        held.append(best)


@exercise(
    hints=[
        "In each round, list the features that you don't hold and can still afford.",
        "A candidate j is rated by `(J(held + [j]) - J(held)) / prices[j]`.",
        "Stop if that list is empty, or if its best rating is not above 0.",
    ]
)
def forward_with_prices(answer: Answer, rng: Generator) -> None:
    cases = [
        {"J": _sum_of([5, 4, 3]), "prices": [4, 1, 2], "money": 4},
        {"J": _sum_of([1, -1, 3]), "prices": [1, 1, 1], "money": 5},
        {"J": _sum_of([1, 3]), "prices": [1, 2], "money": 3},
        {"J": _sum_of([9, 1, 6]), "prices": [1, 1, 3], "money": 4},
        {"J": _sum_of([9, 1, 6, 0]), "prices": [2, 1, 3, 1], "money": 4},
        *(
            {"J": _teams(d, rng), "prices": rng.integers(1, 6, d).tolist(), "money": 2 * d}
            for d in (5, 8, 9)
        ),
    ]
    slips = {
        "no price": "You take the largest gain. Take the largest gain for each unit of price.",
        "no gain": "You divide the subset's whole value by the price. Divide only the gain.",
        "whole value": "You choose, and stop, by the subset's whole value. Use the gain for both.",
        "stale": "You measure every gain from the empty set. Measure it from the subset held.",
        "gives up": "You stop when the best buy is too dear. A cheaper feature may still help.",
        "tie": "You buy a feature that gains nothing. It must raise the value.",
        "never pays": "You overspend: each feature bought must reduce the money left.",
        "no stop": "You go on buying when no feature raises the value. Stop there.",
        "strict": "A feature whose price is exactly the money left is affordable.",
    }
    mistakes: dict[str, Answer] = {text: partial(_shop, slip=slip) for slip, text in slips.items()}
    mistakes["The right features, but sorted. Keep the order bought."] = lambda *a: sorted(
        _shop(*a)
    )
    compare(answer, _shop, cases, mistakes)


def _eliminate(J: Answer, d: int, slip: str = "") -> list[int]:
    held = list(range(d))
    value = {"first": -np.inf, "zero": 0}.get(slip, J(held))
    while len(held) > (slip == "last"):
        smaller = max(([i for i in held if i != j] for j in held), key=J)
        if J(smaller) < value or (slip == "tie" and J(smaller) == value):
            break
        held, value = smaller, value if slip == "stale" else J(smaller)
    return held


@exercise(
    hints=[
        "Follow the first round by hand, for features worth 1, 2 and 3.",
        "What should the first removal be compared with?",
    ],
    forbids=["backward", "plus_l_minus_r"],
)
def mended_backward(answer: Answer, rng: Generator) -> None:
    worths: list[list[float]] = [[1, 2, 3], [2, 0, 1], [-3, 1, 4], [-1, -2]]
    cases = [{"J": _sum_of(worth), "d": len(worth)} for worth in worths]
    cases += [{"J": _teams(d, rng), "d": d} for d in (4, 7, 9)]
    slips = {
        "first": "The first removal is still made whatever it costs.",
        "zero": "You compare the first removal with 0. Compare it with the subset then held.",
        "last": "You never try removing the last feature. The empty set has a value too.",
        "tie": "You keep a feature whose removal costs nothing. On a tie it should go.",
        "stale": "You compare every removal with the full set. Compare it with the subset held.",
    }
    mistakes: dict[str, Answer] = {t: partial(_eliminate, slip=slip) for slip, t in slips.items()}
    compare(answer, _eliminate, cases, mistakes, same_set)


@exercise(
    hints=[
        "Let y be an exact function of columns 1 and 2, with neither of much use alone.",
        "Make column 0 a noisy copy of y: the best single feature, but far from perfect.",
        "Try column 1 = y + z and column 2 = z, where z is loud noise.",
    ]
)
def trap_forward(answer: Answer, rng: Generator) -> None:
    for n in (500, int(rng.integers(600, 1000))):
        X, y = pair(answer(n, rng))
        X, y = numbers(X, (n, 3), "X"), numbers(y, (n,), "y")
        expect(np.ptp(y) > 0, "y is constant, so there is nothing to predict.")
        fit = ck.training_fit(X, y)
        best, greedy = max(map(fit, [(0, 1), (0, 2), (1, 2)])), ck.forward(fit, 2)
        expect(best > 0.95, f"No pair is good enough: the best has R² = {best:.3f}.")
        expect(
            greedy.value < 0.7,
            f"Forward search is not trapped: it picks {greedy.features}, with R² = "
            f"{greedy.value:.3f}.\nIts first pick must be a feature outside the good pair.",
        )
