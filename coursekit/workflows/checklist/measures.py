"""How predictions are scored, how sure that score is, and whether luck could explain it."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.metrics import get_scorer, get_scorer_names

from ...methods.arithmetic import exceeds
from ...methods.types import Indices, Matrix, Vector
from .read import Study

#: Folds share their training rows, which makes luck look rarer than it is. So the level is strict.
LEVEL = 0.002
SHUFFLES, RESAMPLES = 999, 200
ABOUT = {
    "balanced accuracy": "the share of each class that is classified rightly, averaged over the "
    "classes so that a rare one counts as much as a common one. 1 is perfect",
    "R²": "the share of the target's variation that the predictions account for. 1 is perfect, "
    "and 0 is no better than always answering the average",
    "other": "the measure that was asked for, as scikit-learn computes it. Higher is better, so "
    "an error is shown with a minus sign",
}


class Estimate(NamedTuple):
    """A held-out score, its standard error, and how often shuffled targets did as well."""

    score: float
    error: float
    p_value: float

    def beats(self, guessing: float) -> bool:
        """Whether it is higher than guessing by more than luck."""
        return bool(self.score > guessing and self.p_value <= LEVEL)


class Measure:
    """Balanced accuracy, R², or a scikit-learn scorer, applied to stored predictions.

    Predictions have a row for each row scored. It holds the predicted value or class number and
    then, for classes, the probability of each.
    """

    def __init__(self, study: Study, scored: Vector, scoring: Any = None) -> None:
        self.study, self.scored, self.scorer = study, np.flatnonzero(scored), _scorer(scoring)
        self.classes = np.unique(study.labels) if study.classifies else np.array([])
        self.spread = study.y[scored].var() or 1.0
        usual = "balanced accuracy" if study.classifies else "R²"
        named = scoring if isinstance(scoring, str) else getattr(scoring, "__name__", "score")
        self.name = usual if scoring is None else named
        self.about = ABOUT[usual if scoring is None else "other"]
        try:
            self.guessing = self(self.guess(self.scored, len(self.scored)), self.scored)
        except (ValueError, AttributeError, TypeError) as error:
            raise ValueError(f"scoring={scoring!r} does not suit this target: {error}") from None

    def __call__(self, predictions: Matrix, rows: Indices) -> float:
        """The score of the predictions for some rows."""
        y, predicted = self.study.y[rows], predictions[:, 0]
        if self.scorer is not None:
            stored = _StoredClasses(self.classes) if self.study.classifies else _StoredNumbers()
            return float(self.scorer(stored, predictions, self.study.labels[rows]))
        if not self.study.classifies:
            return float(1 - np.mean((predicted - y) ** 2) / self.spread)
        sizes = np.bincount(y)
        return float(np.mean(np.bincount(y, predicted == y)[sizes > 0] / sizes[sizes > 0]))

    def guess(self, train: Indices, count: int) -> Matrix:
        """Predictions that use no column: the training rows' mean, or their classes' shares."""
        y = self.study.y[train]
        if not self.study.classifies:
            return np.full((count, 1), y.mean())
        shares = np.bincount(y, minlength=len(self.classes)) / len(y)
        return np.tile([shares.argmax(), *shares], (count, 1))

    def estimate(self, predictions: Matrix, units: Indices, seed: int) -> Estimate:
        """Score predictions for the whole study. Units, not rows, are resampled and shuffled."""
        rows, rng = self.scored, np.random.default_rng(seed)
        units, predictions = pd.factorize(units[rows])[0], predictions[rows]
        score, count, places = self(predictions, rows), units.max() + 1, np.arange(len(rows))
        again = []
        for _ in range(RESAMPLES):
            drawn = places.repeat(np.bincount(rng.choice(count, count), minlength=count)[units])
            again.append(self(predictions[drawn], rows[drawn]))
        # With no miss at all, resampling would show no doubt at all.
        error = max(np.nanstd(again), 1 / len(rows) if self.study.classifies else 0)
        lucky, in_units = 0, rows[np.argsort(units, kind="stable")]
        for done in range(1, SHUFFLES + 1):
            shuffled = np.argsort(rng.permutation(count)[units] + rng.random(len(rows)))
            lucky += not exceeds(score, self(predictions[shuffled], in_units))
            if lucky == 20:  # luck explains it, and more shuffles won't change that
                return Estimate(score, float(error), lucky / done)
        return Estimate(score, float(error), (lucky + 1) / (SHUFFLES + 1))


def _scorer(scoring: Any) -> Any:
    if not (scoring is None or callable(scoring) or scoring in get_scorer_names()):
        raise ValueError(
            f"scoring must be a scorer of scikit-learn, or the name of one such as 'roc_auc' or "
            f"'neg_mean_absolute_error', not {scoring!r}."
        )
    return None if scoring is None else get_scorer(scoring)


class _StoredNumbers(RegressorMixin, BaseEstimator):
    """A scorer wants a model to ask. This one is given its own predictions as X."""

    def predict(self, predictions: Matrix) -> Vector:
        return predictions[:, 0]


class _StoredClasses(ClassifierMixin, BaseEstimator):
    def __init__(self, classes: Vector) -> None:
        self.classes = self.classes_ = classes

    def predict(self, predictions: Matrix) -> Vector:
        return self.classes_[predictions[:, 0].astype(int)]

    def predict_proba(self, predictions: Matrix) -> Matrix:
        return predictions[:, 1:]
