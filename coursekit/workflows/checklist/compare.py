"""Stage 3: compare the candidates by nested cross-validation, and score the act of choosing."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import softmax

from ...methods.arithmetic import within_one_error
from ...methods.inputs import constant_columns, dense
from ...methods.results import silent
from ...methods.types import Indices, Matrix, Subset
from ..resampling import ValidationCurve
from .candidates import Method, orders
from .folds import Split, plan_folds
from .measures import Estimate, Measure
from .models import KERNEL, LINEAR, Balanced, Model, Steps
from .read import Study

SIZES = (1, 2, 3, 5, 8, 12, 20, 30, 50, 100)
#: Shares of the gain over guessing: a loss too small to be worth a column, and too large to risk.
LEAST, MOST = 0.005, 0.05
Candidate = tuple[str, int]  #: a method's name, and the number of columns


def simplest(scores: Matrix, least: float, most: float) -> int:
    """The first candidate that is not clearly behind the best."""
    # scores has a row for each fold, and a column for each candidate, from simple to complex.
    best = scores.mean(axis=0).argmax()
    behind = scores[:, [best]] - scores  # fold by fold, so that a hard fold cancels out
    error = behind.std(axis=0, ddof=1) / np.sqrt(len(scores))
    allowed = np.clip(error, least, most)
    return within_one_error(scores.mean(axis=0), allowed)  # the first that is at most this behind


@dataclass(frozen=True)
class Contest:
    """What is compared, and by which measure. Besides `sizes`, the largest allowed is tried."""

    methods: dict[str, Method]
    max_features: int
    scoring: Any
    seed: int
    sizes: tuple[int, ...] = SIZES

    @property
    def balanced(self) -> bool:
        """Whether the measure counts every class alike, however rare."""
        return self.scoring in (None, "balanced_accuracy")

    def steps(self, model: Model, Z: Any, classes: int) -> Steps:
        """A pipeline's last steps. A measure that counts classes alike gets a rule that does."""
        *steps, (name, last) = model.steps(Z, classes, self.seed)
        fair = classes and not model.as_given and self.balanced
        return [*steps, (name, Balanced(last) if fair else last)]


class Comparison:
    """Every candidate's predictions for rows that no step of its fitting saw."""

    def __init__(self, study: Study, contest: Contest) -> None:
        self.study, self.contest = study, contest
        self.folds = plan_folds(study, contest.seed)
        self.measure = Measure(study, self.folds.scored, contest.scoring)
        self.most = min(contest.max_features, len(study.columns))
        self.sizes = {
            name: sorted({min(k, self.most, m.model.most) for k in (*contest.sizes, self.most)})
            for name, m in contest.methods.items()
            if self.most
        }
        self.candidates = [(name, k) for name in self.sizes for k in self.sizes[name]]
        self.scores: dict[Split, dict[Candidate, float]] = {}
        self.subsets: dict[Split, dict[Candidate, Subset]] = {}
        self.predicted: dict[Split, dict[Candidate | Model, Matrix]] = {}

    def run(self, tick: Callable[[], None] = silent, baselines: bool = False) -> "Comparison":
        """Make every fit. The `baselines` are the models with all the columns."""
        self.baselines = self._baselines() if baselines else []
        fits = self.folds.fits
        if len(self.candidates) == 1:  # there is nothing to choose
            fits = {left_out: [fold] for left_out, fold in self.folds.inner}
        for left_out, scored in fits.items() if self.candidates else ():
            self._fit(left_out, scored)
            tick()
        return self

    def choice(self, splits: list[Split]) -> Candidate:
        """The candidate with the fewest columns, and then the plainest model, that will do."""
        if len(self.candidates) == 1:
            return self.candidates[0]
        methods = self.contest.methods
        means = {c: np.mean([self.scores[s][c] for s in splits]) for c in self.candidates}
        in_order = sorted(
            self.candidates, key=lambda c: (c[1], methods[c[0]].model.complexity, -means[c])
        )
        scores = np.array([[self.scores[s][c] for c in in_order] for s in splits])
        gain = max(max(means.values()) - self.measure.guessing, 0)
        return in_order[simplest(scores, LEAST * gain, MOST * gain)]

    def best(self) -> Candidate:
        """The candidate with the highest mean score."""
        return max(self.candidates, key=lambda c: sum(self.scores[s][c] for s in self.folds.inner))

    @cached_property
    def nested(self) -> Matrix:
        """Each fold's predictions by the candidate that was chosen without that fold."""
        return self._joined({s: self.choice(inner) for s, inner in self.folds.inner.items()})

    @cached_property
    def estimate(self) -> Estimate:
        """The score of the whole procedure."""
        if not self.candidates:
            return Estimate(self.measure.guessing, 0.0, 1.0)
        return self.measure.estimate(self.nested, self.folds.units, self.contest.seed)

    @property
    def found(self) -> bool:
        return self.estimate.beats(self.measure.guessing)

    def all_features(self) -> tuple[Model, Estimate]:
        """The best of the models with all the columns, and its score."""
        if not self.candidates:
            return LINEAR, self.estimate
        rows = self.measure.scored
        joined = {m: self._joined(dict.fromkeys(self.folds.inner, m)) for m in self.baselines}
        best = max(joined, key=lambda model: self.measure(joined[model][rows], rows))
        return best, self.measure.estimate(joined[best], self.folds.units, self.contest.seed)

    def curve(self, name: str) -> ValidationCurve:
        """One method's scores on the outer folds, at each size."""
        sizes, outer = self.sizes[name], self.folds.inner
        scores = np.array([[self.scores[s][name, k] for k in sizes] for s in outer])
        subsets = tuple(tuple(self.subsets[s][name, k] for k in sizes) for s in outer)
        measure = self.measure
        return ValidationCurve(measure.name, np.array(sizes), scores, measure.guessing, subsets)

    def _baselines(self) -> list[Model]:
        """The models that can take the whole table. The linear one takes any."""
        models = dict.fromkeys(method.model for method in self.contest.methods.values())
        d = np.inf if sparse.issparse(self.study.values) else len(self.study.columns)
        able = [model for model in models if d <= model.most and model is not KERNEL]
        return able if any(m.as_given for m in able) else list(dict.fromkeys([LINEAR, *able]))

    def _fit(self, left_out: tuple[int, ...], scored: list[int]) -> None:
        """Encode, select and fit without some folds, and predict those of them that are scored."""
        study, methods, fold = self.study, self.contest.methods, self.folds.of_row
        test = np.flatnonzero(np.isin(fold, scored))
        train = np.flatnonzero(~np.isin(fold, left_out) & ~np.isin(study.units, study.units[test]))
        if len(train) < 2:
            raise ValueError(
                "The groups of the later rows take up all the earlier rows too, so nothing is left "
                "to train on. To predict the future of the same groups, give time without groups."
            )
        Z, sources = study.encoded(train)
        seen, unseen = Z[train], Z[test]
        ordered = orders(
            seen, sources, study.y[train], study.units[train], study.source.task,
            self.contest.seed, [method.order for method in methods.values()], self.most,
        )  # fmt: skip

        @cache
        def predict(columns: frozenset[int], model: Model) -> Matrix:
            at = np.flatnonzero(np.isin(sources, list(columns)))
            return self._predict(model, dense(seen[:, at]), dense(unseen[:, at]), train)

        subsets = {(name, k): ordered[methods[name].order][:k] for name, k in self.candidates}
        results: dict[Any, Matrix] = {
            c: predict(frozenset(subset), methods[c[0]].model) for c, subset in subsets.items()
        }
        for f in scored:
            split, here = Split(left_out, f), fold[test] == f
            # Rounded, so that equals tie on every machine. A fold that has no score, as one of a
            # single class has no AUC, favours nobody.
            scores = [self.measure(results[c][here], test[here]) for c in subsets]
            self.scores[split] = dict(zip(subsets, np.nan_to_num(scores).round(9)))
            if split in self.folds.inner:
                results |= {m: self._predict(m, seen, unseen, train) for m in self.baselines}
                self.subsets[split], self.predicted[split] = subsets, results

    def _predict(self, model: Model, seen: Any, unseen: Any, train: Indices) -> Matrix:
        """Fit a model, and give its predictions in the form that a Measure takes."""
        classes, labels = self.measure.classes, self.study.labels[train]
        if not seen.shape[1] or constant_columns(seen).all() or (labels == labels[0]).all():
            return self.measure.guess(train, unseen.shape[0])
        *steps, (_, last) = self.contest.steps(model, seen, len(classes))
        for _, step in steps:
            seen, unseen = step.fit_transform(seen), step.transform(unseen)
        predicted = last.fit(seen, labels).predict(unseen)
        if not len(classes):
            return predicted.reshape(-1, 1)
        chances = np.zeros((len(predicted), len(classes)))
        chances[:, np.searchsorted(classes, last.classes_)] = _chances(last, unseen, predicted)
        return np.column_stack([np.searchsorted(classes, predicted), chances])

    def _joined(self, chosen: dict[Split, Any]) -> Matrix:
        predictions = np.full((len(self.study.y), 1 + len(self.measure.classes)), np.nan)
        for split, key in chosen.items():
            predictions[self.folds.of_row == split.fold] = self.predicted[split][key]
        return predictions


def _chances(model: Any, X: Matrix, predicted: Any) -> Matrix:
    """Probabilities or, from a user's model that has none, numbers that rank the rows alike."""
    if hasattr(model, "predict_proba"):
        return model.predict_proba(X)
    if not hasattr(model, "decision_function"):
        return 1.0 * (predicted[:, None] == model.classes_)
    margins = model.decision_function(X)
    return softmax(margins if margins.ndim == 2 else np.c_[0 * margins, margins], axis=1)
