"""A classifier that describes each class by a mixture of Gaussians, and applies Bayes' rule."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from ..inputs import check_count, check_new_rows, check_number, dense, feature_names
from ..standardising import spreads, standardised
from ..targets import check_column, class_labels
from ..types import Labels, Matrix, Table, Target, Vector
from .em import em
from .mixture import Mixture, mixture_of
from .scales import check_narrow
from .starts import k_means

#: EM stops when a round gains less than this for each row. A boundary needs no finer fit.
TOLERANCE = 1e-2


def class_mixtures(X: Matrix, y: Labels, clusters: int, ridge: float, seed: int) -> list[Mixture]:
    """Fit a mixture to the rows of each class, by EM from one run of k-means."""
    added = ridge * spreads(X) ** 2
    mixtures: list[Mixture] = []
    for rows in (np.asfortranarray(X[y == c]) for c in range(y.max() + 1)):
        members = k_means(standardised(rows), min(clusters, len(rows)), 1, seed)[0]
        mixtures.append(em(rows, mixture_of(rows, members, added), added, tolerance=TOLERANCE))
    return mixtures


def class_posteriors(X: Matrix, priors: Vector, mixtures: Sequence[Mixture]) -> Matrix:
    r"""The probability of each class for each row (n by C), by Bayes' rule.

    .. math:: P(c \mid x) = \pi_c \, p(x \mid c) \Big/ \sum_{c'} \pi_{c'} \, p(x \mid c')
    """
    log_densities = np.column_stack([mixture.log_density(X) for mixture in mixtures])
    log_joint = np.log(priors) + log_densities
    return softmax(log_joint, axis=1)  # exp, and then each row over its sum


class MixtureBayes(ClassifierMixin, BaseEstimator):
    """Bayes' rule on a Gaussian mixture for each class, as a scikit-learn classifier.

    Args:
        clusters: the most Gaussians for one class. With 1 this is quadratic discriminant analysis.
        ridge: the share of each feature's variance, over all classes, that is added to its
            variance in every Gaussian, so that none collapses onto a few rows.
        seed: for k-means, which gives EM its start.

    Attributes:
        priors_: each class's share of the training rows, in the order of `classes_`.
        mixtures_: each class's :class:`Mixture`.

    >>> MixtureBayes().fit([[0], [1], [5], [6], [10], [11]], list("aabbaa")).predict([[5.5], [9]])
    array(['b', 'a'], dtype=object)
    """

    def __init__(self, clusters: int = 2, ridge: float = 0.05, seed: int = 0) -> None:
        self.clusters = clusters
        self.ridge = ridge
        self.seed = seed

    def fit(self, X: Table, y: Target) -> Self:
        """Fit each class's mixture to its rows of X, which may have up to 1,000 features."""
        self.__dict__.pop("mixtures_", None)  # so that a failed fit leaves no stale result
        clusters = check_count("clusters", self.clusters)
        ridge = check_number("ridge", self.ridge, 1e-12)
        rows, labels = check_narrow(X), class_labels(X, y)
        self.n_features_in_ = rows.shape[1]
        self.names_ = feature_names(X) if isinstance(X, pd.DataFrame) else None
        self.classes_ = check_column(X, y)[np.unique(labels, return_index=True)[1]]
        self.priors_ = np.bincount(labels) / len(labels)
        self.mixtures_ = class_mixtures(rows, labels, clusters, ridge, self.seed)
        return self

    def predict_proba(self, X: Table) -> Matrix:
        """The posterior probability of each class for each row (n by C)."""
        check_is_fitted(self)
        rows = dense(check_new_rows(X, self.n_features_in_, self.names_))
        return class_posteriors(rows, self.priors_, self.mixtures_)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "mixtures_")

    def predict(self, X: Table) -> Any:
        """The most probable class of each row."""
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]
