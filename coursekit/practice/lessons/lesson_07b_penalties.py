"""Checks for lesson 07b, penalties."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator

import coursekit as ck

from ..compare import close, compare, expect, numbers, pair
from ..exercise import Answer, exercise


def _aic(
    X: Any, y: Any, subset: Any, ones: int = 1, counted: int = 1, log: Any = np.log, rows: int = 1
) -> float:
    A = np.c_[np.ones((len(y), ones)), X[:, subset]]
    mse = np.mean((y - A @ np.linalg.lstsq(A, y)[0]) ** 2)
    return len(y) * log(rows * mse) + 2 * (len(subset) + counted)


@exercise(
    hints=[
        "Put a column of ones beside the subset: `A = np.c_[np.ones(len(y)), X[:, subset]]`.",
        "`np.linalg.lstsq(A, y)[0]` gives the weights, and m is the number of columns of A.",
    ]
)
def subset_aic(answer: Answer, rng: Generator) -> None:
    cases = [{"X": np.array([[0.0], [1], [2], [3]]), "y": np.array([1.0, 2, 2, 4]), "subset": [0]}]
    for n, subset in [(12, [1]), (40, [0, 2, 3])]:
        cases.append({"X": rng.normal(2, size=(n, 5)), "y": rng.normal(3, 2, n), "subset": subset})
    mistakes: dict[str, Answer] = {
        "The intercept is a weight too. Count it in m.": partial(_aic, counted=0),
        "Your fit has no intercept. Add a column of ones.": partial(_aic, ones=0),
        "Use the natural logarithm, np.log.": partial(_aic, log=np.log2),
        "You take the sum of the squared residuals. Take their mean.": (
            lambda X, y, subset: _aic(X, y, subset, rows=len(y))
        ),
        "You fit all the columns. Fit only those in the subset.": (
            lambda X, y, subset: _aic(X, y, range(X.shape[1]))
        ),
    }
    compare(answer, _aic, cases, mistakes)


def _emptying(X: Any, y: Any, size: Any = np.abs, centre: int = 1) -> float:
    return np.max(size((y - centre * y.mean()) @ X / len(y)))


@exercise(
    hints=[
        "When does soft thresholding leave a weight at zero? Think of a negative covariance.",
        "`y @ X / n` is a covariance only if y, or X, has mean 0.",
    ]
)
def emptying_penalty(answer: Answer, rng: Generator) -> None:
    cases = [{"X": np.array([[0.0, 1], [2, 0], [4, 2]]), "y": np.array([5.0, 3, 1])}]
    for sign in (1, -1):
        X = rng.normal(2, [1, 3, 1], size=(30, 3))
        cases.append({"X": X, "y": X @ [1, 2 * sign, -1] + rng.normal(5, size=30)})
    mistakes: dict[str, Answer] = {
        "A negative covariance brings a feature in too. Take the sizes.": (
            partial(_emptying, size=np.asarray)
        ),
        "These products are not covariances. Centre y first.": partial(_emptying, centre=0),
        "Both bugs are still there. Look at the signs, and at the means.": (
            partial(_emptying, size=np.asarray, centre=0)
        ),
        "You divide by n − 1, as np.cov does. The lasso's loss divides by n.": (
            lambda X, y: _emptying(X, y) * len(y) / (len(y) - 1)
        ),
        "You standardise the columns. Leave them in their own units.": (
            lambda X, y: _emptying(X / X.std(axis=0), y)
        ),
    }
    compare(answer, _emptying, cases, mistakes)


def _questions(table: Any, y: Any, penalty: float, kept: bool = True, dummies: bool = False) -> Any:
    X = pd.get_dummies(table)
    questions = np.repeat(table.columns, table.nunique())
    used = ck.group_lasso(X, y, questions, penalty) != 0
    return list((X.columns if dummies else questions)[used == kept].unique())


def _same_names(got: Any, expected: Any) -> bool:
    listed = np.iterable(got) and not isinstance(got, str | dict)
    return listed and sorted(map(str, got)) == sorted(map(str, expected))


@exercise(
    hints=[
        "`pd.get_dummies(table[name])` makes one question's columns. Put them all side by side.",
        "`column_groups` repeats each question's name, once for each of its dummy columns.",
        "A question is kept if any weight in its group is not 0. Name it once.",
    ]
)
def kept_questions(answer: Answer, rng: Generator) -> None:
    cases = []
    for penalty in (0.3, 0.3, 1.5):
        codes = rng.integers([3, 6, 2, 4], size=(200, 4))
        names = rng.permutation(["home_town", "job", "pet", "home_heating"]).tolist()
        y = 4.0 * codes[:, 0] + 2 * codes[:, 2] + rng.normal(size=200)
        table = pd.DataFrame(np.array(list("ABCDEF"))[codes], columns=names)
        cases.append({"table": table, "y": y, "penalty": penalty})
    mistakes: dict[str, Answer] = {
        "These are the dummy columns' names. Return the questions that they came from.": (
            partial(_questions, dummies=True)
        ),
        "These are the questions that were dropped. Return those that are kept.": (
            partial(_questions, kept=False)
        ),
        "You name a question once for each of its dummy columns. Name it once.": (
            lambda table, y, penalty: [
                name for name in _questions(table, y, penalty) for _ in set(table[name])
            ]
        ),
    }
    compare(answer, _questions, cases, mistakes, same=_same_names)


@exercise(
    hints=[
        "R² does not depend on a column's units. Does the lasso?",
        "A column of tiny numbers needs a huge weight, and so pays a huge penalty.",
        "Make y from both columns, mostly the first. Then divide that column by 1,000.",
    ]
)
def hide_from_lasso(answer: Answer, rng: Generator) -> None:
    for n in (200, int(rng.integers(300, 500))):
        X, y = pair(answer(n, rng))
        X, y = numbers(X, (n, 2), "X"), numbers(y, (n,), "y")
        expect(X.std(axis=0).all() and y.std() > 0, "Both columns must vary, and so must y.")
        strong, weak = ck.r_squared(X, y, task="regression")
        expect(strong > 0.8, f"Column 0 is too weak: its R² is {strong:.2f}, not above 0.8.")
        expect(weak < 0.2, f"Column 1 is too strong: its R² is {weak:.2f}, not below 0.2.")
        w = ck.lasso(X, y, 0.1)
        expect(w[0] == 0, "The lasso still keeps column 0. What could make its weight costly?")
        expect(w[1] != 0, "The lasso drops column 1 too. What could make its weight cheap?")


def _elastic(X: Any, y: Any, penalty: float, l1_ratio: float, l1: Any, l2: Any) -> Any:
    """The weights if the two penalties' strengths are these functions of the mix."""
    sizes, squares = l1(l1_ratio), l2(l1_ratio)
    return ck.elastic_net(X, y, penalty * (sizes + squares), sizes / (sizes + squares))


@exercise(
    hints=[
        "For a positive w, set the slope of the cost to zero, and solve for w.",
        "With the others fixed, b is `w[j] + X[:, j] @ (y - X @ w) / n`.",
        "Soft-threshold b by the L1 part of the penalty. Then divide by 1 plus the other part.",
    ],
    forbids=["elastic_net", "lasso", "lasso_path", "group_lasso"],
)
def elastic_descent(answer: Answer, rng: Generator) -> None:
    square = np.array([[1.0, 1], [1, -1], [-1, 1], [-1, -1]])
    cases = [{"X": square, "y": square @ [-3.0, 0.4], "penalty": 2.0, "l1_ratio": 0.25}]
    for d, penalty, l1_ratio in [(3, 0.3, 0.8), (5, 0.8, 0.4)]:
        X = rng.normal(size=(60, d)) + 0.8 * rng.normal(size=(60, 1))
        y = X[:, :3] @ [2, 1.5, -2] + rng.normal(size=60)
        X = (X - X.mean(axis=0)) / X.std(axis=0)
        cases.append({"X": X, "y": y - y.mean(), "penalty": penalty, "l1_ratio": l1_ratio})
    mistakes: dict[str, Answer] = {
        "You threshold, but the squared penalty has no effect yet. It divides the weight.": (
            partial(_elastic, l1=lambda a: a, l2=lambda a: 0)
        ),
        "This is the plain lasso. Use l1_ratio.": partial(_elastic, l1=lambda a: 1, l2=lambda a: 0),
        "You threshold by the whole penalty. Only its L1 share has a corner.": (
            partial(_elastic, l1=lambda a: 1, l2=lambda a: 1 - a)
        ),
        "Your squared penalty is twice too strong. The slope of ½w² is w.": (
            partial(_elastic, l1=lambda a: a, l2=lambda a: 2 * (1 - a))
        ),
        "The two shares are swapped. l1_ratio is the share of the sizes.": (
            partial(_elastic, l1=lambda a: 1 - a, l2=lambda a: a)
        ),
    }
    compare(answer, ck.elastic_net, cases, mistakes, same=lambda a, b: close(a, b, 1e-2))
