"""Checks for lesson 03, ranking by information."""

from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

import coursekit as ck

from ..compare import compare, expect, numbers, pair
from ..exercise import Answer, exercise


def _share(X: Any, y: Any) -> Any:
    return ck.mutual_information(X, y) / ck.entropy(y)


@exercise(
    hints=[
        "The uncertainty that a feature removes is its mutual information with y.",
        "The uncertainty there was to begin with is `ck.entropy(y)`.",
    ]
)
def share_of_doubt(answer: Answer, rng: Generator) -> None:
    wines, cultivar = ck.datasets.wine()
    rows = rng.permutation(len(cultivar))[:120]
    cases = [
        {"X": np.array([[0, 0], [0, 1], [0, 0], [1, 1]]), "y": np.array([0, 0, 0, 1])},
        {"X": wines.to_numpy()[rows], "y": cultivar.to_numpy(str)[rows]},
    ]
    mistakes: dict[str, Answer] = {
        "These are bits. Divide by the uncertainty there was to remove.": ck.mutual_information,
        "You divide by log₂ C, which is the entropy only of equally common classes.": (
            lambda X, y: ck.mutual_information(X, y) / np.log2(len(set(y)))
        ),
        "This is the share that is left, not the share removed.": lambda X, y: 1 - _share(X, y),
        "These are percentages. Return shares from 0 to 1.": lambda X, y: 100 * _share(X, y),
        "You divide by the sum of the scores. Divide by the entropy of the classes.": (
            lambda X, y: _share(X, y) / _share(X, y).sum()
        ),
        "You count every different measurement as a value of its own, which flatters. Bin them, "
        "as `ck.mutual_information` does.": (
            lambda X, y: [1 - ck.conditional_entropy(y, x) / ck.entropy(y) for x in X.T]
        ),
    }
    compare(answer, _share, cases, mistakes)


def _table_bits(counts: Any, empty: float = 0.0) -> float:
    joint = counts / counts.sum()
    seen, independent = joint > 0, np.outer(joint.sum(axis=1), joint.sum(axis=0))
    bits = joint[seen] @ np.log2(joint[seen] / independent[seen])
    return bits if seen.all() else bits + empty


@exercise(
    hints=[
        "Divide by the total to get P(v, c). Its row and column sums are P(v) and P(c).",
        "`np.outer` of those two sums gives P(v) P(c) for every cell.",
        "Sum over the cells where the count is above 0 only.",
    ],
    forbids=["mutual_information", "entropy", "conditional_entropy"],
)
def table_information(answer: Answer, rng: Generator) -> None:
    tables = [
        [[3, 1], [1, 3]],
        [[2, 0], [2, 4]],
        rng.integers(1, 30, (4, 3)),
        np.r_[rng.integers(1, 9, (2, 4)), np.zeros((1, 4), int)],
    ]
    mistakes: dict[str, Answer] = {
        "This is in nats. Use np.log2 for bits.": lambda counts: _table_bits(counts) * np.log(2),
        "An empty cell gives you NaN. It should add nothing, since 0 log 0 = 0.": (
            partial(_table_bits, empty=np.nan)
        ),
        "You weight each cell by its count. Weight it by its share of the rows.": (
            lambda counts: _table_bits(counts) * counts.sum()
        ),
        "You put counts into a formula for probabilities. Divide the table by its total first.": (
            lambda counts: (_table_bits(counts) - np.log2(counts.sum())) * counts.sum()
        ),
    }
    compare(answer, _table_bits, [{"counts": np.array(table)} for table in tables], mistakes)


def _corrected(x: Any, y: Any, scale: float = 1.0, levels: Any = lambda v: len(set(v))) -> float:
    bias = (levels(x) - 1) * (levels(y) - 1) / (2 * len(x) * np.log(2))
    return ck.entropy(y) - ck.conditional_entropy(y, x) - scale * bias


@exercise(
    hints=[
        "I = H(y) − H(y | x), and noise earns (L − 1)(C − 1) / (2 n ln 2).",
        "`len(np.unique(x))` is L. The values need not be 0, 1, 2, …",
    ]
)
def corrected_information(answer: Answer, rng: Generator) -> None:
    cases = [
        {"x": np.array([0, 0, 1, 1]), "y": np.array([0, 0, 1, 1])},
        {"x": np.array([0, 0, 7, 7]), "y": np.array([0, 1, 0, 1])},
        {"x": 3 * rng.integers(0, 15, 90), "y": rng.integers(1, 4, 90)},
    ]
    mistakes: dict[str, Answer] = {
        "This is the plain count. Subtract what noise would earn.": partial(_corrected, scale=0),
        "You add the bias. Counting overestimates, so subtract it.": partial(_corrected, scale=-1),
        "Your correction is in nats. It needs ln 2 below the line, which is np.log(2).": (
            partial(_corrected, scale=np.log(2))
        ),
        "L and C count the values that occur, which is not the largest value plus 1.": (
            partial(_corrected, levels=lambda v: v.max() + 1)
        ),
        "You cut the result off at 0. Leave it negative, or noise is flattered again.": (
            lambda x, y: max(_corrected(x, y), 0)
        ),
        "L counts the values that occur, which is not the largest value plus 1.": (
            lambda x, y: _corrected(x, y, scale=x.max() / (len(set(x)) - 1))
        ),
        "Your correction lacks the factor C − 1, which matters with three classes or more.": (
            lambda x, y: _corrected(x, y, scale=1 / (len(set(y)) - 1))
        ),
        "Your correction grows with n. Put brackets round all of 2 n ln 2.": (
            lambda x, y: _corrected(x, y, scale=(len(x) * np.log(2)) ** 2)
        ),
        "You subtract H(x | y) from H(y). Use `ck.conditional_entropy(y, given=x)`.": (
            lambda x, y: _corrected(x, y) + ck.entropy(y) - ck.entropy(x)
        ),
    }
    compare(answer, _corrected, cases, mistakes)


def _parts(x: Any, y: Any) -> Any:
    return np.array([ck.entropy(y[x == v]) for v in np.unique(x)])


def _remaining(x: Any, y: Any) -> float:
    return ck.entropy(np.c_[x, y]) - ck.entropy(x)


@exercise(
    hints=[
        "Two reviews say 'love' and six don't. Should those two cases count equally?",
        "`np.mean(x == v)` is P(v).",
    ],
    forbids=["conditional_entropy", "mutual_information"],
)
def remaining_entropy(answer: Answer, rng: Generator) -> None:
    cases = [
        {"x": np.array([1, 0, 0]), "y": np.array([1, 1, 0])},
        {"x": rng.choice([2, 5, 6, 9], 50, p=[0.6, 0.2, 0.1, 0.1]), "y": rng.integers(0, 3, 50)},
    ]
    mistakes: dict[str, Answer] = {
        "A rare value still counts as much as a common one.": lambda x, y: _parts(x, y).mean(),
        "You add the entropies up. Weight each by its value's share of the rows.": (
            lambda x, y: _parts(x, y).sum()
        ),
        "You weight by counts. Divide by n to make them shares.": (
            lambda x, y: len(x) * _remaining(x, y)
        ),
        "The weights are right, but they already sum to 1: add the terms, don't average them.": (
            lambda x, y: _remaining(x, y) / len(set(x))
        ),
        "This is H(x | y). The uncertainty should be about y.": lambda x, y: _remaining(y, x),
    }
    compare(answer, _remaining, cases, mistakes)


@exercise(
    hints=[
        "Each fifth of the rows, in order of x, must hold both classes about equally.",
        "Let the class alternate in stripes along x: finer than 5 bins, coarser than 40.",
    ]
)
def hide_from_bins(answer: Answer, rng: Generator) -> None:
    for n in (2000, 200 * int(rng.integers(11, 20))):
        x, y = pair(answer(n, rng), "x, y")
        x, y = numbers(x, (n,), "x"), numbers(y, (n,), "y")
        expect(set(y) == {0, 1}, "y should hold 0s and 1s, and some of each.")
        coarse, fine = (ck.mutual_information(x[:, None], y, bins)[0] for bins in (5, 40))
        expect(
            coarse < 0.05,
            f"Five bins still find {coarse:.2f} bits. Each must hold the classes in the same "
            "shares.\n(A feature with ten values or fewer is not binned at all.)",
        )
        expect(fine > 0.6, f"Forty bins find only {fine:.2f} bits. Most should hold one class.")
