"""Cross-validation of any scikit-learn estimator, treated as a black box."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn import config_context
from sklearn.base import clone, is_classifier
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.metrics import get_scorer

from ..inputs import by_position, constant_columns, feature_names, for_estimator
from ..results import reporter
from ..types import Fold, Scores, Subset, Table, Vector
from .balance import ACCURACIES, row_weights
from .criterion import Criterion


class EstimatorCriterion(Criterion):
    """The mean held-out score of an estimator that is refitted for every subset and fold."""

    def __init__(
        self, X: Table, y: Vector, model: Any, folds: list[Fold], scoring: Any, n_jobs: int | None
    ) -> None:
        self.X = for_estimator(X)
        super().__init__(feature_names(X), _constant(self.X))
        self.y, self.model, self.folds, self.n_jobs = y, seeded(model), folds, n_jobs
        self.scoring = scoring
        self.measure = measure_of(scoring)
        if scoring in ACCURACIES:
            self.weights = row_weights(pd.factorize(y)[0], folds, scoring)
        guesser = DummyClassifier() if is_classifier(model) else DummyRegressor()
        self.empty = self.score(guesser, np.zeros((len(y), 1)))
        self.options_checked = False

    def score(self, model: Any, X: Any) -> float:
        """Fit a copy of the model to each fold's training rows, and score it on the others."""
        rows, total = by_position(X), 0.0
        for fold, (train, test) in enumerate(self.folds):
            fitted, truth = deepcopy(model).fit(rows[train], self.y[train]), self.y[test]
            # The usual scores are worked out here, since a scorer's checks cost more than a fit.
            if self.scoring in ACCURACIES:
                total += self.weights[fold] @ (np.ravel(fitted.predict(rows[test])) == truth)
            elif self.scoring == "r2":
                errors = truth - np.ravel(fitted.predict(rows[test]))
                total += (1 - np.mean(errors**2) / truth.var()) / len(self.folds)
            else:
                total += get_scorer(self.scoring)(fitted, rows[test], truth) / len(self.folds)
        return float(total)

    def value(self, subset: Subset) -> float:
        if not subset:
            return self.empty
        try:
            with config_context(skip_parameter_validation=self.options_checked):
                value = self.score(self.model, by_position(self.X)[:, sorted(subset)])
        except ValueError as error:
            names = [self.names[j] for j in subset]
            raise ValueError(f"The model failed on the columns {names}: {error}") from error
        if np.isnan(value):
            raise ValueError(f"The {self.measure} is NaN for the subset {list(subset)}.")
        self.options_checked = True
        return value

    def values(self, subsets: Sequence[Subset]) -> Scores:
        jobs = Parallel(self.n_jobs, return_as="generator")(delayed(self.value)(s) for s in subsets)
        progress, values = reporter(None, "fitting"), []
        for value in jobs:
            values.append(value)
            progress(len(values), len(subsets))
        return np.array(values)


def measure_of(scoring: Any) -> str:
    """What to call a scorer's values in tables and on axes."""
    names = {"balanced_accuracy": "balanced accuracy", "r2": "R²"}
    return names.get(scoring, scoring) if isinstance(scoring, str) else "score"


def check_estimator(model: Any, otherwise: str = "") -> None:
    """Refuse a model that is no scikit-learn estimator, or is only the class of one."""
    if isinstance(model, type) or not hasattr(model, "get_params"):
        raise TypeError(f"model must be {otherwise}an estimator, such as SVC(), not {model!r}.")


def seeded(model: Any) -> Any:
    """A copy that gives a subset the same value every time, which a search relies on."""
    unseeded = [
        name
        for name, v in model.get_params().items()
        if name.endswith("random_state") and v is None
    ]
    return clone(model).set_params(**dict.fromkeys(unseeded, 0))


def _constant(X: Any) -> Vector:
    if isinstance(X, pd.DataFrame):
        return X.nunique(dropna=False).to_numpy() == 1
    return constant_columns(X)
