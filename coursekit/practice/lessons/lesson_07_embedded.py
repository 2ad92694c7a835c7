"""Checks for lesson 07, nested subsets and embedded methods."""

from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

import coursekit as ck

from ..compare import close, compare, expect, numbers
from ..exercise import Answer, exercise


def _lasso_names(X: Any, y: Any, k: int) -> Any:
    return ck.lasso_selection(X, y, k).names


def _raw_entrants(X: Any, y: Any, k: int) -> Any:
    entries = (ck.lasso_path(X, y).weights != 0).argmax(axis=0)
    return X.columns[np.argsort(entries, kind="stable")[:k]]


@exercise(
    hints=[
        "`ck.lasso_selection` follows the path until k features are in use.",
        "Its result lists them in the order of entry, as `.features` and as `.names`.",
    ]
)
def lasso_entrants(answer: Answer, rng: Generator) -> None:
    X, y = ck.datasets.diabetes()
    cases = [{"X": X.iloc[:, rng.permutation(10)], "y": y, "k": k} for k in (2, 4, 6)]
    mistakes: dict[str, Answer] = {
        "These are column numbers. Return the names.": (
            lambda X, y, k: ck.lasso_selection(X, y, k).features
        ),
        "This ranks the features one at a time. The lasso allows for those already in use.": (
            lambda X, y, k: ck.top_k(X, y, ck.r_squared, k).names
        ),
        "You follow the path in the features' own units, so wide ones enter first. Standardise.": (
            _raw_entrants
        ),
        "The right features, but in the table's order. Give the order of entry.": (
            lambda X, y, k: X.columns[ck.lasso_selection(X, y, k).mask]
        ),
    }
    compare(answer, _lasso_names, cases, mistakes)


def _left_out(X: Any, y: Any, ones: bool = True, inflate: Any = lambda h: 1 / (1 - h)) -> Any:
    A = np.c_[np.ones(len(y)), X] if ones else X
    hat = A @ np.linalg.pinv(A)
    return (y - hat @ y) * inflate(hat.diagonal())


@exercise(
    hints=[
        "Put a column of ones beside X, for the intercept: `A = np.c_[np.ones(len(y)), X]`.",
        "The matrix `A @ np.linalg.inv(A.T @ A) @ A.T` turns y into its predictions.",
        "Its diagonal holds the leverages h. Divide each residual by 1 − h.",
    ],
    forbids=["leave_one_out"],
)
def left_out_errors(answer: Answer, rng: Generator) -> None:
    cases = [{"X": np.array([[0.0], [1], [2], [3]]), "y": np.array([1.0, 2, 2, 4])}] + [
        {"X": rng.normal(2, size=(n, d)), "y": rng.normal(3, size=n)} for n, d in [(9, 2), (30, 6)]
    ]
    mistakes: dict[str, Answer] = {
        "These are the training residuals. Each row still helps to predict itself.": (
            partial(_left_out, inflate=np.ones_like)
        ),
        "Your fit has no intercept. Add a column of ones.": partial(_left_out, ones=False),
        "You multiply by 1 − h. Leaving a row out makes its error larger.": (
            partial(_left_out, inflate=lambda h: 1 - h)
        ),
        "You divide by the leverage h. Divide by 1 − h.": (
            partial(_left_out, inflate=lambda h: 1 / h)
        ),
        "These are the squared errors. Return the errors, with their signs.": (
            lambda X, y: _left_out(X, y) ** 2
        ),
        "These are the left-out predictions. Subtract them from y.": (
            lambda X, y: y - _left_out(X, y)
        ),
        "Centring takes care of the intercept's fit, but not of its leverage, which is 1/n.": (
            partial(_left_out, inflate=lambda h: 1 / (1 - h + 1 / len(h)))
        ),
    }
    compare(answer, _left_out, cases, mistakes)


def _weakest(X: Any, y: Any, units: Any = lambda X: X.std(axis=0), size: Any = np.abs) -> int:
    w = np.linalg.lstsq(np.c_[X, np.ones(len(y))], y)[0][:-1]
    return int(np.argmin(size(w * units(X))))


@exercise(
    hints=[
        "What happens to a feature's weight if you measure it in units a thousand times smaller?",
        "Standardise the columns, or multiply each weight by its column's standard deviation.",
        "There is a second bug. Is a weight of −5 weaker than one of 0.1?",
    ]
)
def weakest_weight(answer: Answer, rng: Generator) -> None:
    cases = []
    for d, shift in [(3, 0), (3, 1), (5, int(rng.integers(5))), (7, int(rng.integers(7)))]:
        Z = rng.normal(size=(40, d))
        weights, units = np.r_[0.2, 3, -2, np.ones(d - 3)], np.r_[1, 1000, 0.001, np.ones(d - 3)]
        cases.append({"X": np.roll((Z + 2) * units, shift, axis=1), "y": Z @ weights + 5})
    twins = rng.normal(size=(40, 3)) @ [[1, 1, 0], [0, 0.01, 0], [0, 0, 1]]
    cases.append({"X": twins, "y": twins @ [2, 2, 0.5]})
    mistakes: dict[str, Answer] = {
        "The size of a raw weight depends on its feature's units. Put them on one scale.": (
            partial(_weakest, units=lambda X: 1)
        ),
        "You return the most negative weight. A large negative weight is a strong one.": (
            partial(_weakest, size=np.asarray)
        ),
        "This is the feature missed least after a refit. Elimination reads the weights alone.": (
            lambda X, y: np.argmin(ck.saliency(X, y))
        ),
    }
    compare(answer, _weakest, cases, mistakes)


@exercise(
    hints=[
        "The first feature to enter is the one most correlated with y.",
        "Make column 2 resemble the whole sum, more than either of its parts does.",
        "Try x0 + x1 plus noise with a standard deviation of 0.6.",
    ]
)
def lasso_decoy(answer: Answer, rng: Generator) -> None:
    for n in (200, int(rng.integers(300, 500))):
        X = numbers(answer(n, rng), (n, 3), "X")
        y = X[:, 0] + X[:, 1]
        expect(X.std(axis=0).all() and y.std() > 0, "Every column must vary, and so must y.")
        fit = ck.r_squared(X, y, task="regression")
        expect(
            fit.max() < 0.95,
            f"Column {fit.argmax()} is too nearly a copy of y: its R² is {fit.max():.3f}. "
            "Keep each below 0.95.",
        )
        kept = ck.lasso_selection(X, y, 2, task="regression").features
        expect(
            2 in kept,
            f"The lasso is not fooled: it keeps {kept}.\nWhich feature does it always take first?",
        )


def _descent(X: Any, y: Any, penalty: float, shrink: Any, sweeps: int = 200, own: int = 1) -> Any:
    w = np.zeros(X.shape[1])
    for j in list(range(len(w))) * sweeps:
        w[j] = shrink(own * w[j] + X[:, j] @ (y - X @ w) / len(y), penalty)
    return w


def _soft(b: float, penalty: float) -> float:
    return np.sign(b) * max(abs(b) - penalty, 0)


@exercise(
    hints=[
        "Loop over the sweeps, and inside that over j. Use the newest weights each time.",
        "With the others fixed, the best unpenalised weight is `w[j] + X[:, j] @ (y - X @ w) / n`.",
        "Soft thresholding is `np.sign(b) * max(abs(b) - penalty, 0)`.",
    ],
    forbids=["lasso", "lasso_path", "elastic_net", "group_lasso"],
)
def coordinate_lasso(answer: Answer, rng: Generator) -> None:
    square = np.array([[1.0, 1], [1, -1], [-1, 1], [-1, -1]])
    cases = [{"X": square, "y": square @ [-3.0, 1], "penalty": 1.5}]
    for d, penalty in [(3, 0.2), (5, 0.5)]:
        X = rng.normal(size=(60, d)) + 0.8 * rng.normal(size=(60, 1))
        y = X[:, :3] @ [2, 1.5, -2] + rng.normal(size=60)
        X = (X - X.mean(axis=0)) / X.std(axis=0)
        cases.append({"X": X, "y": y - y.mean(), "penalty": penalty})
    mistakes: dict[str, Answer] = {
        "Small weights go to zero, but the others must shrink by the penalty too.": (
            partial(_descent, shrink=lambda b, t: b * (abs(b) > t))
        ),
        "Negative weights are lost. Threshold the size, then restore the sign.": (
            partial(_descent, shrink=lambda b, t: max(b - t, 0))
        ),
        "You fit each feature to y itself. Fit it to what the other features leave of y.": (
            lambda X, y, penalty: [_soft(b, penalty) for b in y @ X / len(y)]
        ),
        "Your residuals already allow for feature j. Put its own contribution back first.": (
            partial(_descent, shrink=_soft, own=0)
        ),
        "One sweep is not enough: each change alters what the other features should do.": (
            partial(_descent, shrink=_soft, sweeps=1)
        ),
    }
    compare(answer, ck.lasso, cases, mistakes, same=lambda a, b: close(a, b, 1e-2))
