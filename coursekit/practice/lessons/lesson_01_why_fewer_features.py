"""Checks for lesson 01, why fewer features."""

from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

import coursekit as ck

from ..compare import compare, expect, two_classes
from ..exercise import Answer, exercise
from ..folds import one_and_both, usual_folds


def _nearest(X: Any, y: Any, new: Any, centre: Any = np.median, power: int = 1) -> Any:
    centres = np.array([centre(X[y == c], axis=0) for c in np.unique(y)])
    return np.unique(y)[(abs(new[:, None] - centres) ** power).sum(axis=2).argmin(axis=1)]


@exercise(
    hints=[
        "`np.median(X[y == c], axis=0)` is the centre of class c.",
        "`np.abs(new - centre).sum(axis=1)` is every new row's distance to one centre.",
        "`argmin` gives a position in your list of classes. Turn it back into a label.",
    ]
)
def nearest_median(answer: Answer, rng: Generator) -> None:
    y = rng.permutation(np.repeat([2, 5, 7], [9, 14, 11]))
    cases = [
        {
            "X": np.array([[0.0], [1], [50], [5], [6], [7]]),
            "y": np.array([0, 0, 0, 1, 1, 1]),
            "new": np.array([[2.0], [8]]),
        },
        {
            "X": np.array([[3.0, 0], [3, 0], [2, 2], [2, 2]]),
            "y": np.array([1, 1, 2, 2]),
            "new": np.array([[0.0, 0], [2, 3]]),
        },
        {"X": rng.normal(size=(34, 4)), "y": y, "new": rng.normal(size=(60, 4))},
    ]
    mistakes: dict[str, Answer] = {
        "Your centres are means, which an outlier drags away. Use medians.": (
            partial(_nearest, centre=np.mean)
        ),
        "You square the differences. Add up their absolute values.": partial(_nearest, power=2),
        "This is still nearest mean. Change both the centre and the distance.": (
            partial(_nearest, centre=np.mean, power=2)
        ),
        "You return each class's position, 0, 1, …, and not its label.": (
            lambda X, y, new: np.searchsorted(np.unique(y), _nearest(X, y, new))
        ),
        "You take one median of all a class's cells. Take one for each feature, with axis=0.": (
            partial(_nearest, centre=lambda rows, axis: [np.median(rows)])
        ),
    }
    compare(answer, _nearest, cases, mistakes)


def _fold_errors(X: Any, y: Any, fold: Any, train: Any = np.not_equal) -> Any:
    errors = []
    for number in np.unique(fold):
        rows, held = train(fold, number), fold == number
        errors.append(np.mean(_nearest(X[rows], y[rows], X[held], np.mean, 2) != y[held]))
    return np.array(errors)


def _fold_error(X: Any, y: Any, fold: Any, train: Any = np.not_equal) -> float:
    return _fold_errors(X, y, fold, train).mean()


@exercise(
    hints=[
        "Loop over `np.unique(fold)`. The mask `held = fold == number` picks one fold's rows.",
        "`~held` picks the others. Train with `ck.nearest_mean(X[~held], y[~held])`.",
    ],
    forbids=["cross_validated"],
)
def error_over_folds(answer: Answer, rng: Generator) -> None:
    cases = [
        {
            "X": np.array([[0.0], [4], [3], [9], [1], [8]]),
            "y": np.array([0, 1, 0, 1, 0, 1]),
            "fold": np.array([0, 0, 1, 1, 1, 1]),
        }
    ]
    for sizes in ([10, 16, 24], [8, 12, 8, 20, 14]):
        order = rng.permutation(sum(sizes))
        y, fold = order % 2, np.repeat(np.arange(len(sizes)), sizes)[order]
        cases.append({"X": rng.normal(size=(len(y), 12)) + 0.4 * y[:, None], "y": y, "fold": fold})
    mistakes: dict[str, Answer] = {
        "This is the accuracy. Return the share that is wrong.": lambda *a: 1 - _fold_error(*a),
        "The held-out rows help to train, so this is a training error.": (
            partial(_fold_error, train=lambda fold, _: fold >= 0)
        ),
        "You train on the very fold that you test. Train on all the other rows.": (
            partial(_fold_error, train=np.equal)
        ),
        "You pool all the rows, so large folds count for more. Average the folds' error rates.": (
            lambda X, y, fold: _fold_errors(X, y, fold) @ np.bincount(fold) / len(y)
        ),
        "You add the folds' error rates up. Average them.": (lambda *a: _fold_errors(*a).sum()),
        "You count each fold's mistakes. Divide by the size of the fold to get a rate.": (
            lambda X, y, fold: np.mean(_fold_errors(X, y, fold) * np.bincount(fold))
        ),
        "The last fold is never held out: `range(fold.max())` stops one short.": (
            lambda *a: _fold_errors(*a)[:-1].mean()
        ),
    }
    compare(answer, _fold_error, cases, mistakes)


def _accuracy_curve(X: Any, y: Any, **folds: Any) -> Any:
    prefixes = [tuple(range(k + 1)) for k in range(X.shape[1])]
    return ck.cross_validated(X, y, **folds).values(prefixes).round(9)  # so that equals tie


def _single_accuracies(X: Any, y: Any) -> Any:
    return ck.cross_validated(X, y).values([(j,) for j in range(X.shape[1])])


def _fewest(
    X: Any,
    y: Any,
    tolerance: float,
    good: Any = lambda curve, tolerance: curve >= curve.max() - tolerance,
    accuracies: Any = _accuracy_curve,
) -> int:
    return 1 + int(np.argmax(good(accuracies(X, y), tolerance)))


@exercise(
    hints=[
        "Make `accuracy = ck.cross_validated(X, y)` once. `accuracy(range(k))` judges k columns.",
        "List the accuracies for k = 1, …, d. Find the first that is at least max − tolerance.",
        "Position 0 of that list stands for k = 1.",
    ]
)
def fewest_good_columns(answer: Answer, rng: Generator) -> None:
    # Accuracies here are whole hundredths, so these tolerances leave no case on the edge.
    y, cases = rng.permutation(100) % 2, []
    settings: list[tuple[list[float], float]] = [
        ([0, 9], 0.015),
        ([9, 0, 0], 0.015),
        ([2, 1, 1, 6, 0], 0.455),
        ([0, 0.5, 1, 2, 0, 0], 0.035),
        ([0.0] * int(rng.integers(2, 6)) + [9, 0], 0.025),
    ]
    for gaps, tolerance in settings:
        X = rng.normal(size=(100, len(gaps))) + np.outer(y, gaps)
        X[:, -1] *= 1 if gaps[-1] else 1000
        cases.append({"X": X, "y": y, "tolerance": tolerance})
    noise = rng.normal(size=(100, 2))
    drowned, weak = noise * [1e6, 1] + np.outer(y, [0, 9]), noise + np.outer(y, [0, 2])
    cases += [
        {"X": drowned, "y": y, "tolerance": 0.105},
        {"X": weak, "y": y, "tolerance": round(np.ptp(_accuracy_curve(weak, y)) + 0.005, 3)},
        {"X": noise + np.outer(y, [0, 30]), "y": y, "tolerance": 0},
    ]
    mistakes: dict[str, Answer] = {
        "You are one short. Position 0 of the accuracies stands for k = 1.": (
            lambda *a: _fewest(*a) - 1
        ),
        "You return the k with the best accuracy. A smaller k within the tolerance wins.": (
            lambda X, y, tolerance: _fewest(X, y, 0)
        ),
        "You compare with the accuracy of all d columns, which need not be the best.": (
            partial(_fewest, good=lambda curve, tolerance: curve >= curve[-1] - tolerance)
        ),
        "You judge each column alone. Judge the first k together, with `range(k)`.": (
            partial(_fewest, accuracies=_single_accuracies)
        ),
        "You take the tolerance as a share of the best accuracy. Subtract it as it is.": (
            partial(_fewest, good=lambda curve, tolerance: curve >= curve.max() * (1 - tolerance))
        ),
        "With a tolerance of 0, the best accuracy itself must qualify. Compare with >=.": (
            partial(_fewest, good=lambda curve, tolerance: curve > curve.max() - tolerance)
        ),
    }
    others = [partial(_fewest, accuracies=partial(_accuracy_curve, **f)) for f in usual_folds()]
    compare(answer, _fewest, cases, mistakes, also_right=others)


@exercise(
    hints=[
        "For column 0, two Gaussians with means 5 standard deviations apart will do.",
        "Think of proline among the wines. What let one feature decide every distance?",
        "Make column 1 pure noise, with a standard deviation in the thousands.",
    ]
)
def one_bad_feature(answer: Answer, rng: Generator) -> None:
    for n in (600, 2 * int(rng.integers(301, 500))):
        X, y = two_classes(answer(n, rng), n, 2)
        alone, both = one_and_both(X, y, lambda alone, both: alone >= 0.9 and both <= 0.65)
        expect(alone >= 0.9, f"Column 0 is too weak: alone, its accuracy is {alone:.3f}.")
        expect(
            both <= 0.65,
            f"Column 1 does too little harm: with both, the accuracy is still {both:.3f}.\n"
            "What would make it count for far more than column 0 in a distance?",
        )


def _standardised(X: Any, y: Any, new: Any, centre: str = "X", spread: str = "X") -> Any:
    rows = {"X": X, "new": new}
    new = (new - rows[centre].mean(axis=0)) / rows[spread].std(axis=0)
    return _nearest((X - X.mean(axis=0)) / X.std(axis=0), y, new, np.mean, 2)


def _standardised_together(X: Any, y: Any, new: Any) -> Any:
    spread = np.r_[X, new].std(axis=0)
    return _nearest(X / spread, y, new / spread, np.mean, 2)


@exercise(
    hints=[
        "After `standardised(ward)`, where is the ward's mean? Where is the boundary?",
        "Compute one mean and one standard deviation for each feature, from X, and use them twice.",
    ]
)
def standardised_nearest_mean(answer: Answer, rng: Generator) -> None:
    y, units = rng.permutation(40) % 2, np.array([1, 30, 0.1])
    cases = [
        {
            "X": np.array([[0.0], [2], [8], [10]]),
            "y": np.array([0, 0, 1, 1]),
            "new": np.array([[7.0], [9]]),
        },
        {
            "X": (rng.normal(size=(40, 3)) + 2 * y[:, None]) * units,
            "y": y,
            "new": rng.normal(1.5, [0.5, 1, 5], (200, 3)) * units,
        },
    ]
    mistakes: dict[str, Answer] = {
        "The new rows are still standardised by their own mean and spread.": (
            partial(_standardised, centre="new", spread="new")
        ),
        "The new rows are still centred on their own mean.": partial(_standardised, centre="new"),
        "The centre is right, but the new rows are still divided by their own spread.": (
            partial(_standardised, spread="new")
        ),
        "You no longer standardise, so the feature with the largest numbers decides.": (
            partial(_nearest, centre=np.mean, power=2)
        ),
        "The new rows help to set the scale. Learn it from the training rows alone.": (
            _standardised_together
        ),
        "You standardise the training rows but not the new ones.": (
            lambda X, y, new: _nearest((X - X.mean(axis=0)) / X.std(axis=0), y, new, np.mean, 2)
        ),
    }
    compare(answer, _standardised, cases, mistakes)
