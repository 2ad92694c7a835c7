"""The wrapper's criterion: how well a predictor does on rows that it has not seen."""

from typing import Any

import numpy as np
from sklearn.base import is_classifier

from ..inputs import check_choice, check_table, feature_names, for_estimator
from ..precision import collinear
from ..targets import check_target, infer_task, own_labels
from ..types import Table, Target, Task
from .additive import NaiveBayes, NearestMean
from .balance import ACCURACIES, default_scoring, evened, has_rare_class
from .criterion import Criterion
from .estimator import EstimatorCriterion, check_estimator
from .folds import make_folds
from .least_squares import HeldOutFit

CLASSIFIERS = {"nearest_mean": NearestMean, "naive_bayes": NaiveBayes}


def cross_validated(
    X: Table,
    y: Target,
    model: Any = "nearest_mean",
    cv: Any = 5,
    groups: Target = None,
    *,
    scoring: Any = None,
    seed: int = 0,
    n_jobs: int | None = None,
) -> Criterion:
    """Value a subset by a predictor's mean held-out accuracy or, for a quantity, R².

    By default every class counts alike, however few its rows: the value is balanced accuracy,
    the mean of the classes' hit rates. If one class has over twice the rows of another, the
    model also learns them as equally common. The empty set is worth what guessing earns.

    Args:
        X: n rows by d features. NaN is passed on to an estimator, which may impute it.
        y: n labels or numbers.
        model: "nearest_mean", "naive_bayes" or "least_squares", which have closed forms, or any
            scikit-learn estimator. One with no `random_state` is given 0.
        cv: a number of folds, a scikit-learn splitter, or pairs of training and held-out rows.
            A number deals the rows out at random. For rows in time order, give
            ``TimeSeriesSplit(5)``, which trains on the past and holds out the future.
        groups: n labels; rows with the same one, such as one patient's, stay in one fold.
        scoring: "accuracy", "balanced_accuracy" or, for an estimator, any scikit-learn scorer.
            With a scoring, the model is trained on the rows as they are.
        seed: fixes how the rows are dealt out.
        n_jobs: how many subsets an estimator is fitted to at once, through joblib.

    >>> from coursekit import datasets
    >>> round(cross_validated(*datasets.iris())(["petal width (cm)"]), 2)
    0.96
    """
    task = task_of(model)
    if isinstance(model, str):
        known = ACCURACIES if task == "classification" else ["r2"]
        check_choice(f"scoring for {model}", scoring, [None, *known])
    table = check_table(X) if isinstance(model, str) else for_estimator(X)
    target = check_target(X, y, task)
    folds = make_folds(X, target, task, cv, groups, seed)
    if task == "regression":
        if scoring in (None, "r2") and any(np.ptp(target[test]) == 0 for _, test in folds):
            raise ValueError(
                "y is constant in a held-out fold, so its R² is undefined. Use fewer folds."
            )
        if isinstance(model, str):
            return HeldOutFit(table, target, feature_names(X), folds, collinear(X))
        return EstimatorCriterion(X, target, model, folds, scoring or "r2", n_jobs)

    evenly, scoring = scoring is None and has_rare_class(target), scoring or default_scoring(target)
    if isinstance(model, str):
        return CLASSIFIERS[model](table, target, feature_names(X), folds, scoring, evenly)
    folds = evened(target, folds, seed) if evenly else folds
    return EstimatorCriterion(X, own_labels(X, y), model, folds, scoring, n_jobs)


def task_of(model: Any) -> Task:
    """Whether a model, named or given as an estimator, predicts classes or a quantity."""
    if isinstance(model, str):
        check_choice("model", model, [*CLASSIFIERS, "least_squares"])
        return "classification" if model in CLASSIFIERS else "regression"
    check_estimator(model, otherwise="a name or ")
    return "classification" if is_classifier(model) else "regression"


def model_and_task(X: Table, y: Target, model: Any, task: Task | None) -> tuple[Any, Task]:
    """Fill in whichever is None. The default model is nearest mean, or least squares."""
    task = infer_task(X, y, task or (None if model is None else task_of(model)))
    default = "nearest_mean" if task == "classification" else "least_squares"
    return default if model is None else model, task
