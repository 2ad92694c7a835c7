"""The models that follow selection. Users' pickles name this module and its class."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np
from scipy import sparse
from sklearn import ensemble
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.decomposition import KernelPCA
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import LogisticRegression, RidgeCV
from sklearn.preprocessing import FunctionTransformer, MaxAbsScaler, StandardScaler

from ...methods.types import Matrix, Vector

Steps = list[tuple[str, Any]]
MANY_ROWS = 10_000  #: only the last fit sees more than this, and can afford more trees


class Model(NamedTuple):
    """A kind of predictor.

    Attributes:
        name: what the report calls it.
        about: what that means.
        steps: makes a pipeline's last steps from the training table, the number of classes
            (0 for a quantity) and a seed.
        complexity: of two equally good candidates, the lower wins.
        most: the most columns that it is tried with.
        as_given: whether it is the user's own, and so decides the class by its own rule.
    """

    name: str
    about: str
    steps: Callable[[Any, int, int], Steps]
    complexity: int = 0
    most: int = 200
    as_given: bool = False


class Balanced(ClassifierMixin, BaseEstimator):
    """A classifier whose probabilities are left true, and whose `predict` is fair to rare classes.

    It names the class whose probability most exceeds that class's share of the training rows.
    """

    def __init__(self, model: Any) -> None:
        self.model = model

    def fit(self, X: Matrix, y: Vector) -> Self:
        self.model_ = clone(self.model).fit(X, y)
        self.classes_, counts = np.unique(y, return_counts=True)
        self.shares_ = counts / len(y)
        return self

    def predict_proba(self, X: Matrix) -> Matrix:
        return self.model_.predict_proba(X)

    def predict(self, X: Matrix) -> Vector:
        return self.classes_[(self.predict_proba(X) / self.shares_).argmax(axis=1)]


def _weighted_sum(classes: int) -> Any:
    if classes:
        return LogisticRegression(tol=1e-4, max_iter=2000)
    return RidgeCV(np.logspace(-4, 6, 11))


def _linear(Z: Any, classes: int, seed: int) -> Steps:
    if sparse.issparse(Z):
        ridge = RidgeCV(np.logspace(-1, 2, 4), cv=3, scoring="neg_mean_squared_error")
        return [("scale", MaxAbsScaler()), ("model", _weighted_sum(classes) if classes else ridge)]
    # n rows span n directions at most, and turning the axes changes nothing for these models.
    turn = [("turn", KernelPCA())] * (Z.shape[1] > 2 * len(Z))
    return [("scale", StandardScaler()), *turn, ("model", _weighted_sum(classes))]


def _kernel(Z: Matrix, classes: int, seed: int) -> Steps:
    likeness = Nystroem(n_components=min(len(Z), 100), random_state=seed)
    # This cuts the penalty to a tenth. The option for that differs between scikit-learns.
    stretch = FunctionTransformer(partial(np.multiply, np.sqrt(10)))
    steps = [("scale", StandardScaler()), ("likeness", likeness), ("stretch", stretch)]
    return [*steps, ("model", _weighted_sum(classes))]


def _trees(Z: Matrix, classes: int, seed: int) -> Steps:
    if classes > 2:  # boosting would grow its trees once for each class
        forest = ensemble.ExtraTreesClassifier(
            40, max_features=0.5, min_samples_leaf=2 + len(Z) // 5000, random_state=seed
        )
        return [("scale", StandardScaler()), ("model", forest)]
    boosting = (
        ensemble.HistGradientBoostingClassifier if classes
        else ensemble.HistGradientBoostingRegressor
    )  # fmt: skip
    if len(Z) > MANY_ROWS:
        return [("model", boosting(max_iter=300, l2_regularization=10, random_state=seed))]
    # Classes get a gentler fit, since one that runs on makes the probabilities too confident.
    rate, rounds, penalty = (0.15, 50, 10) if classes else (0.2, 60, 1)
    model = boosting(
        learning_rate=rate, max_iter=rounds, l2_regularization=penalty, max_leaf_nodes=12,
        max_bins=127, min_samples_leaf=10, random_state=seed,
    )  # fmt: skip
    return [("model", model)]


LINEAR = Model("linear model", "a weighted sum of the columns", _linear)
KERNEL = Model(
    "kernel model", "a smooth curve, made from each row's likeness to some training rows",
    _kernel, complexity=1, most=20,
)  # fmt: skip
TREES = Model(
    "tree ensemble", "many small sets of yes-or-no questions, whose answers are combined",
    _trees, complexity=2,
)  # fmt: skip


def own_model(estimator: Any) -> Model:
    """The user's estimator, given standardised columns."""

    def steps(Z: Any, classes: int, seed: int) -> Steps:
        return [("scale", StandardScaler()), ("model", clone(estimator))]

    return Model(type(estimator).__name__, "the model that was asked for", steps, as_given=True)
