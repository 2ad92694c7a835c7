"""Checks for lesson 06, wider search."""

from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

import coursekit as ck

from ..compare import compare, expect, same_set, two_classes
from ..exercise import Answer, exercise
from ..folds import one_and_both


def _shares(weights: Any) -> Any:
    return weights / weights.sum()


def _places(values: Any) -> Any:
    return (values[:, None] >= values).sum(axis=1)


@exercise(
    hints=[
        "`values[:, None] >= values` compares every member with every other, and with itself.",
        "Sum each row of that table, then divide by the total so that the slices add up to 1.",
    ]
)
def rank_wheel(answer: Answer, rng: Generator) -> None:
    lists = [[0.8, 0.9, 0.1], [1, 1, 5], rng.normal(size=7), rng.integers(0, 4, 12)]
    mistakes: dict[str, Answer] = {
        "These are the counts. Divide by their total, so that they add up to 1.": _places,
        "The worst member has the largest slice. Count those that a member equals or beats.": (
            lambda v: _shares(_places(-v))
        ),
        "A member counts itself and its equals too, so no slice is 0.": (
            lambda v: _shares((v[:, None] > v).sum(axis=1))
        ),
        "You give tied members their average rank. Each should count all of its equals.": (
            lambda v: _shares(_places(v) - ((v[:, None] == v).sum(axis=1) - 1) / 2)
        ),
        "argsort says which member holds each place, not which place each member holds.": (
            lambda v: _shares(v.argsort() + 1)
        ),
        "This is the lesson's wheel, which uses the values. Use only their order.": (
            lambda v: _shares(v - v.min())
        ),
    }
    for kind, wording in [("stable", "Equal members"), ("quicksort", "Tied members")]:
        mistakes[f"{wording} get different slices in your code. They should get the same."] = (
            partial(lambda v, kind: _shares(v.argsort(kind=kind).argsort() + 1), kind=kind)
        )
    cases = [{"values": np.array(values, dtype=float)} for values in lists]
    compare(answer, lambda v: _shares(_places(v)), cases, mistakes)


def _chance(held: float, proposed: float, T: float) -> float:
    return float(np.exp(min(proposed - held, 0) / T))


@exercise(
    hints=[
        "Try held = 5 and proposed = 3. Is the result a probability? Which move does it favour?",
        "The loss is how far the proposal falls below the value held, and 0 if it doesn't.",
    ]
)
def acceptance_chance(answer: Answer, rng: Generator) -> None:
    triples = [(5, 3, 2), (3, 5, 2), (1, 1, 0.5), *rng.uniform(0.2, 3, (5, 3)).tolist()]
    mistakes: dict[str, Answer] = {
        "Losses are always accepted and gains seldom: this seeks the lowest value.": (
            lambda held, proposed, T: _chance(proposed, held, T)
        ),
        "A gain gets a chance above 1. A proposal that is no worse has a chance of exactly 1.": (
            lambda held, proposed, T: np.exp((proposed - held) / T)
        ),
        "A loss gets a chance above 1, so the exponent still has the wrong sign.": (
            lambda held, proposed, T: np.exp((held - proposed) / T)
        ),
        "A chance is at most 1, so `min` was right. The fault is in the exponent.": (
            lambda held, proposed, T: max(1, np.exp((held - proposed) / T))
        ),
        "Gains are penalised like losses. A proposal that is no worse is always accepted.": (
            lambda held, proposed, T: np.exp(-abs(held - proposed) / T)
        ),
        "Heat makes your search more cautious. Divide the loss by T.": (
            lambda held, proposed, T: _chance(held, proposed, 1 / T)
        ),
    }
    cases = [dict(zip(("held", "proposed", "T"), triple)) for triple in triples]
    compare(answer, _chance, cases, mistakes)


def _smallest(X: Any, y: Any, share: float, search: str = "exhaustive", slip: str = "") -> Any:
    fit = ck.training_fit(X, y)
    wanted = share * (1 if slip else fit(range(fit.d)))
    runs = (getattr(ck, search)(fit, k) for k in range(1, fit.d + 1))
    good = (run.features for run in runs if run.value >= wanted)
    return next(good) if slip == "no answer" else next(good, list(range(fit.d)))


@exercise(
    hints=[
        "`fit = ck.training_fit(X, y)` is monotone, and `fit(range(fit.d))` is the full set's R².",
        "Try k = 1, 2, ... with `ck.branch_and_bound(fit, k)`, and look at each `.value`.",
    ]
)
def smallest_good_subset(answer: Answer, rng: Generator) -> None:
    X, y = (part.to_numpy() for part in ck.datasets.diabetes())
    target, loud, noise = rng.normal(size=(3, 200))
    trap = np.c_[target + noise, target + 3 * loud, loud][:, rng.permutation(3)]
    square = np.array([[1.0, 1], [1, -1], [-1, 1], [-1, -1]])
    cases = [
        {"X": square, "y": np.array([6.5, -0.5, -2.5, -3.5]), "share": 0.65},
        {"X": X[:, [0, 2, 8]], "y": y, "share": 0.9},
        {"X": trap, "y": target, "share": 0.95},
        {"X": X[:, rng.permutation([2, 3, 5, 6, 7, 9])], "y": y, "share": 0.97},  # floating fails
    ]
    mistakes: dict[str, Answer] = {
        "Forward search can miss the best subset of a size. Use a search that can't.": (
            partial(_smallest, search="forward")
        ),
        "You compare R² with `share` itself. Compare it with that share of the full set's R².": (
            partial(_smallest, slip="absolute")
        ),
        "You ask for an R² of `share` itself, which may be out of reach. Take a share of the R².": (
            partial(_smallest, slip="no answer")
        ),
        "Floating search usually finds the best subset, but not always. Use an exact search.": (
            partial(_smallest, search="floating")
        ),
    }
    compare(answer, _smallest, cases, mistakes, same_set)


@exercise(
    hints=[
        "Nearest mean adds up squared differences in the features' own units.",
        "Let column 0 separate the classes well, and column 1 be noise on a far larger scale.",
    ]
)
def break_the_bound(answer: Answer, rng: Generator) -> None:
    for n in (400, 2 * int(rng.integers(250, 400))):
        X, y = two_classes(answer(n, rng), n, 2)
        alone, both = one_and_both(X, y, lambda alone, both: alone > 0.9 and both < 0.7)
        expect(alone > 0.9, f"Column 0 is too weak: alone it has an accuracy of {alone:.3f}.")
        expect(
            both < 0.7,
            f"Column 1 does too little harm: with both the accuracy is {both:.3f}.\n"
            "What decides how much say a feature has in a distance?",
        )


def _pair_worths(worth: Any, about: str) -> Answer:
    def J(subset: Any) -> float:
        return float(sum(worth[i, j] for i in sorted(subset) for j in sorted(subset)))

    J.__doc__ = about
    return J


def _hilltops(kept: int) -> Answer:
    """From {0, 1}, three swaps help. The best keeps this feature, and the other two lose it."""
    worth: dict[Any, int] = {(0, 1): 1, (1 - kept, 2): 3, (kept, 3): 5, (1 - kept, 4): 2}

    def J(subset: Any) -> float:
        return worth.get(tuple(sorted(subset)), 0)

    J.__doc__ = f"0, but for the pairs {worth}"
    return J


def _climb(J: Answer, d: int, start: list[int], rounds: int = 1000) -> Any:
    held = list(start)
    for _ in range(rounds):
        swaps = [[*(set(held) - {i}), j] for i in held for j in range(d) if j not in held]
        better = [subset for subset in swaps if J(subset) > J(held)]
        if not better:
            break
        held = max(better, key=J)
    return sorted(held)


@exercise(
    hints=[
        "A swap drops one feature that you hold and adds one that you don't: two nested loops.",
        "`max(swaps, key=J)` is the best swap. Make it if it beats the subset held, and repeat.",
    ],
    forbids=["best_first", "exhaustive"],
)
def swap_climb(answer: Answer, rng: Generator) -> None:
    summed = _pair_worths(np.diag([1, 2, 4, 8]), "the sum of the features' worths, [1, 2, 4, 8]")
    cases = [{"J": summed, "d": 4, "start": start} for start in ([0, 1], [3, 2], [0, 1, 2, 3])]
    cases += [{"J": _hilltops(kept), "d": 5, "start": [0, 1]} for kept in (0, 1)]
    for d in rng.integers(8, 12, 8).tolist():
        J = _pair_worths(rng.normal(size=(d, d)), "a criterion in which features interact")
        cases.append({"J": J, "d": d, "start": rng.permutation(d)[:4].tolist()})

    def climb_on(J: Answer, d: int, start: list[int]) -> Any:
        """Agrees with the answer wherever that ends on a hilltop."""
        end = list(answer(J, d, list(start)))
        return _climb(J, d, end if len(end) == len(start) else start)

    mistakes: dict[str, Answer] = {
        "You stop after one swap. Go on until no swap helps.": partial(_climb, rounds=1),
        "You return the start. Is the best swap ever kept?": partial(_climb, rounds=0),
        "You reach another hilltop. Don't make the first swap that helps: make the best.": climb_on,
    }
    compare(answer, _climb, cases, mistakes, same_set)
