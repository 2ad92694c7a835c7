"""Any score or method of the course as a scikit-learn transformer."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from ..methods.criteria.criterion import Criterion
from ..methods.criteria.validation import cross_validated
from ..methods.declarations import declared, name_of, needs, takes, takes_target
from ..methods.inputs import check_count
from ..methods.ranking.top import keep_best
from ..methods.selection import Selection
from ..methods.types import Scores, Table, Target, Vector

DECLARE = "If your method is a search, put @ck.declare(search=True) above its definition."


class Selector(SelectorMixin, BaseEstimator):
    """Select features as a step of a pipeline, so that selection happens inside the folds.

    Args:
        method: a score such as ``ck.auc``, a method such as ``ck.mrmr``, or a search such as
            ``ck.forward``. Mark a search of your own with ``@ck.declare(search=True)``.
        k: how many features to keep. A score needs it. Other methods may decide for themselves,
            and for a filter with its own stopping rule it is the most to keep.
        criterion: for a search, the recipe that is built on each fit's own rows: a function
            of X and y such as ``ck.training_fit``, or a model for ``ck.cross_validated``
            (by default "nearest_mean"). For other folds, use
            ``functools.partial(ck.cross_validated, model=..., cv=...)``.
        options: further keyword arguments for the method.

    Attributes:
        selection_: the :class:`Selection` of the last fit, which has the order picked.
            ``transform`` keeps the columns in their original order.
        scores_: for a score, or a method that ranks, what each feature was first ranked by.

    >>> import coursekit as ck
    >>> ck.Selector(ck.anova_f, k=2).fit(*ck.datasets.iris()).get_feature_names_out().tolist()
    ['petal length (cm)', 'petal width (cm)']
    """

    # With scikit-learn's metadata routing on, groups arrive without being asked for.
    __metadata_request__fit: ClassVar = {"groups": True}

    def __init__(
        self,
        method: Callable[..., Any],
        k: int | None = None,
        *,
        criterion: Any = None,
        options: dict[str, Any] | None = None,
    ) -> None:
        self.method = method
        self.k = k
        self.criterion = criterion
        self.options = options

    def fit(self, X: Table, y: Target = None, groups: Target = None) -> Self:
        """Run the method on these rows. `groups` reach a method's or criterion's inner folds."""
        self.__dict__.pop("selection_", None)  # so that a failed fit leaves no stale result
        if not callable(self.method):
            raise TypeError(f"method must be a function, such as ck.mrmr, not {self.method!r}.")
        if isinstance(X, pd.DataFrame):
            validate_data(self, X, skip_check_array=True)
        else:
            X = validate_data(self, X, accept_sparse=True, ensure_all_finite=False)
        if self.k is not None:
            check_count("k", self.k, 1, self.n_features_in_)
        self.selection_ = self._select(X, y, groups)
        return self

    @property
    def scores_(self) -> Scores:
        """Each feature's value in the method's first ranking; minus infinity if it was left out."""
        check_is_fitted(self)
        if not self.ranks():
            raise AttributeError(
                f"{name_of(self.method, 'This method')} values whole subsets, so it has no "
                "scores_. Its selection_.steps hold all that it tried."
            )
        scores = np.full(self.n_features_in_, -np.inf)
        for step in [step for step in self.selection_.steps if len(step.values)][:1]:
            scores[np.asarray(step.tried)] = step.values
        return scores

    def ranks(self) -> bool:
        """Whether the method puts the features in order, so that one run serves every k."""
        return declared(self.method, "nested") or not (takes(self.method, "k") or self._searches())

    def _select(self, X: Table, y: Target, groups: Target) -> Selection:
        method, options = self.method, dict(self.options or {})
        if needs(method, "k") or (takes(method, "k") and self.k):
            options["k"] = self.k
        if self._searches():
            result = method(self._recipe(X, y, groups), **options)
        else:
            try:
                result = _run(method, X, y, groups, options | self._criterion_as_option())
            except (AttributeError, TypeError) as error:
                if not takes_target(method):
                    error.add_note(f"The method was given X, and no criterion. {DECLARE}")
                raise
        if not isinstance(result, Selection):
            return keep_best(X, method, result, self.k)
        return result if takes(method, "k") else replace(result, subset=result.subset[: self.k])

    def _searches(self) -> bool:
        return declared(self.method, "search")

    def _criterion_as_option(self) -> dict[str, Any]:
        if self.criterion is not None and not takes(self.method, "criterion"):
            raise ValueError(f"criterion is for a search. {DECLARE}")
        return {} if self.criterion is None else {"criterion": self.criterion}

    def _recipe(self, X: Table, y: Target, groups: Target) -> Criterion:
        recipe = "nearest_mean" if self.criterion is None else self.criterion
        if isinstance(recipe, Criterion):
            raise TypeError(
                "This criterion is already tied to its rows, which would leak them into every "
                "fold. Give its recipe: ck.cross_validated itself, or a model for it."
            )
        if not callable(recipe):
            return cross_validated(X, y, recipe, groups=groups)
        return _run(recipe, X, y, groups, {})

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "selection_")

    def _get_support_mask(self) -> Vector:
        check_is_fitted(self)
        return np.asarray(self.selection_.mask)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        model = getattr(self.criterion, "keywords", {}).get("model", self.criterion)
        tags.input_tags.allow_nan = isinstance(model, BaseEstimator)  # it may impute
        tags.target_tags.required = self._searches() or takes_target(self.method)
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


def _run(function: Callable[..., Any], X: Table, y: Target, groups: Target, options: Any) -> Any:
    """Call a function with X, and with y and the groups if it takes them."""
    if groups is not None and takes(function, "groups"):
        options = options | {"groups": groups}
    return function(*((X, y) if takes_target(function) else (X,)), **options)
