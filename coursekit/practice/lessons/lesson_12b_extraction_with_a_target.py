"""Checks for lesson 12b, extraction with a target."""

from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

import coursekit as ck

from ..compare import compare, expect, numbers, pair
from ..exercise import Answer, exercise


def _predicted(
    X: Any, y: Any, new: Any, k: int, extract: Any = ck.pls, mean: bool = True, first: int = 0
) -> Any:
    found = extract(X, y, k)
    slopes = np.linalg.lstsq(found.Z[:, first:], y - y.mean())[0]
    return found.transform(new)[:, first:] @ slopes + mean * y.mean()


@exercise(
    hints=[
        "`found = ck.pls(X, y, k)` has the training rows' features in `.Z`, and `.transform`.",
        "Fit `LinearRegression` to `found.Z` and y. Then predict from the new rows' features.",
    ]
)
def predict_by_pls(answer: Answer, rng: Generator) -> None:
    four = np.array([[2.0, 2], [-2, -2], [1, -1], [-1, 1]])
    X = rng.normal(size=(40, 6)) @ (np.eye(6) + 0.5) * rng.uniform(1, 5, 6) + 3
    y = X[:30] @ rng.normal(size=6) + rng.normal(size=30) + 20
    cases = [{"X": four, "y": np.array([11.0, 9, 12, 8]), "new": 1 + four[:2], "k": 1}]
    cases += [{"X": X[:30], "y": y, "new": X[30:], "k": k} for k in (2, 3)]
    mistakes: dict[str, Answer] = {
        "Your predictions lack the mean of y. The features are centred, so add an intercept.": (
            partial(_predicted, mean=False)
        ),
        "These features are principal components, which never saw y. Use ck.pls.": (
            partial(_predicted, extract=lambda X, y, k: ck.pca(X, k))
        ),
        "You use only the last new feature. Least squares should have all k.": (
            partial(_predicted, first=-1)
        ),
        "This is least squares on all the original features. Fit it to the k new ones.": (
            lambda X, y, new, k: _predicted(X, y, new, X.shape[1])
        ),
        "You centre the new rows on their own mean. `.transform` uses the training rows'.": (
            lambda X, y, new, k: _predicted(X, y, new - new.mean(0) + X.mean(0), k)
        ),
    }
    compare(answer, _predicted, cases, mistakes)


def _chance(Z: Any, y: Any, itself: bool = False, power: int = 2, axis: Any = 1) -> float:
    closeness = np.exp(-(np.linalg.norm(Z[:, None] - Z, axis=2) ** power))
    np.fill_diagonal(closeness, itself)
    chances = closeness / closeness.sum(axis=axis, keepdims=True)
    return float(np.sum(chances * (y[:, None] == y)) / len(y))


@exercise(
    hints=[
        "`((Z[:, None] - Z) ** 2).sum(axis=2)` is the n by n table of squared distances.",
        "Set the diagonal of exp(-distance²) to 0, and divide each row of it by its sum. "
        "`y[:, None] == y` marks the classmates.",
    ]
)
def classmate_chance(answer: Answer, rng: Generator) -> None:
    cases = [{"Z": np.array([[0.0], [1], [3]]), "y": np.array([0, 0, 1])}]
    cases += [{"Z": rng.normal(size=(n, 2)), "y": rng.permutation(n) % 3} for n in (8, 25)]
    mistakes: dict[str, Answer] = {
        "A row can pick itself, which flatters any weights. Set the diagonal to 0.": (
            partial(_chance, itself=True)
        ),
        "You use the distance, where its square is wanted.": partial(_chance, power=1),
        "You divide by the sum of the whole table. Each row's chances must add up to 1.": (
            partial(_chance, axis=None)
        ),
        "This is the sum over the rows. Return the mean.": lambda Z, y: len(y) * _chance(Z, y),
    }
    compare(answer, _chance, cases, mistakes)


def _terms(G: Any, y: Any, power: int = 2, equal: bool = False) -> Any:
    members = y == np.unique(y)[:, None]
    shares = np.full(len(members), 1 / len(members)) if equal else members.mean(axis=1)
    sums = [np.sum(members @ G * members), np.sum(shares**power) * G.sum()]
    return np.array([*sums, shares @ members @ G.sum(axis=1)]) / len(y) ** 2


@exercise(
    hints=[
        "For class c, `G[y == c]` holds its lines of the table, and `G[y == c][:, y == c]` its "
        "framed cells. Its share is `np.mean(y == c)`.",
        "Loop over the classes, add each one's part to the three sums, and divide them by n².",
    ]
)
def three_terms(answer: Answer, rng: Generator) -> None:
    tiny = np.array([[0.564, 0.208, 0], [0.208, 0.564, 0.01], [0, 0.01, 0.564]])
    z, y = rng.normal(size=12), rng.permutation([0] * 6 + [1] * 4 + [2] * 2)
    G = np.exp(-((z[:, None] - z) ** 2)) / np.sqrt(np.pi)
    cases = [{"G": tiny, "y": np.array([0, 0, 1])}, {"G": G, "y": y}]
    mistakes: dict[str, Answer] = {
        "Divide each sum by n², since each of the two densities is divided by n.": (
            lambda G, y: _terms(G, y) * len(y) ** 2
        ),
        "You divide by n, where n² is wanted.": lambda G, y: _terms(G, y) * len(y),
        "V_all weights the table by the sum of the squared shares.": partial(_terms, power=1),
        "You take the classes to be equal in size. Use their shares.": partial(_terms, equal=True),
        "Return V_between itself. The 2 belongs to the formula for I_Q.": (
            lambda G, y: _terms(G, y) * [1, 1, 2]
        ),
        "A row is also paired with itself. Keep the diagonal.": (
            lambda G, y: _terms(G - np.diag(G.diagonal()), y)
        ),
    }
    compare(answer, _terms, cases, mistakes)


@exercise(
    hints=[
        "Think of the spectra: columns that rise and fall together, and differ only a little.",
        "Give both columns the same loud noise, and put most of y in their difference. Add a "
        "little of the loud noise to y, so that both columns get a positive weight.",
    ]
)
def hide_from_pls(answer: Answer, rng: Generator) -> None:
    for n in (5000, int(rng.integers(4000, 5000))):
        X, y = pair(answer(n, rng))
        X, y = numbers(X, (n, 2), "X"), numbers(y, (n,), "y")
        expect(np.ptp(y) > 0, "y is constant, so there is nothing to predict.")
        one, both = ck.pls(X, y, 2).values.cumsum()
        expect(
            both > 0.95,
            f"Even two features have an R² of only {both:.2f}. Make y a weighted sum of the two "
            "columns, or nearly so.",
        )
        expect(
            one < 0.3,
            f"One feature already has an R² of {one:.2f}.\n"
            "Its weights are the covariances with y. When are those far from the best weights?",
        )


def _accuracy(X: Any, y: Any, train: Any, test: Any, slip: str = "") -> float:
    seen = np.r_[train, test] if slip == "leak" else train
    Z = ck.lda(X[seen], y[seen], 1).transform(X)
    if slip == "refit":
        Z[test] = ck.lda(X[test], y[test], 1).Z
    scored = train if slip == "training" else test
    return float(np.mean(ck.nearest_mean(Z[train], y[train])(Z[scored]) == y[scored]))


@exercise(
    hints=[
        "Which rows' labels does `ck.lda` see?",
        "Fit LDA to the training rows alone, and project the others with its `.transform`.",
    ]
)
def lda_accuracy(answer: Answer, rng: Generator) -> None:
    cases, y = [], np.arange(60) % 2
    for d, gap in [(80, 0.0), (80, 0.2), (20, 0.3), (4, 0.6)]:
        X = rng.normal(size=(60, d)) + gap * y[:, None]
        rows = (2 * rng.permutation(30)[:, None] + [0, 1]).ravel()  # keeps the classes equal
        cases.append({"X": X, "y": y, "train": rows[:36], "test": rows[36:]})
    mistakes: dict[str, Answer] = {
        "LDA still sees the labels of the held-out rows.": partial(_accuracy, slip="leak"),
        "You fit a second LDA to the held-out rows. Project them with the first.": (
            partial(_accuracy, slip="refit")
        ),
        "This is the accuracy on the training rows.": partial(_accuracy, slip="training"),
    }
    compare(answer, _accuracy, cases, mistakes)
