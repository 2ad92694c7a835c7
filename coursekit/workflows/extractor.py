"""Any extraction method of the course as a scikit-learn transformer."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted, validate_data

from ..methods.declarations import name_of, takes_target
from ..methods.extraction.result import Extraction
from ..methods.types import Matrix, Table, Target, Vector


class Extractor(TransformerMixin, BaseEstimator):
    """Extract features as a step of a pipeline, so that extraction happens inside the folds.

    Args:
        method: an extraction method, such as ``ck.pca``, ``ck.lda`` or ``ck.isomap``.
            ``ck.stress_mds`` can't map new rows, so with it only ``fit_transform`` works.
        k: how many features to make.
        options: further keyword arguments for the method.

    Attributes:
        extraction_: the :class:`Extraction` of the last fit.

    >>> import coursekit as ck
    >>> ck.Extractor(ck.lda, k=2).fit(*ck.datasets.iris()).get_feature_names_out().tolist()
    ['lda0', 'lda1']
    """

    def __init__(
        self, method: Callable[..., Extraction], k: int, options: dict[str, Any] | None = None
    ) -> None:
        self.method = method
        self.k = k
        self.options = options

    def fit(self, X: Table, y: Target = None) -> Self:
        """Run the method on these rows. One that needs no target ignores y."""
        self.__dict__.pop("extraction_", None)  # so that a failed fit leaves no stale result
        if not callable(self.method):
            raise TypeError(f"method must be a function, such as ck.pca, not {self.method!r}.")
        X = self._checked(X, reset=True)
        data = (X, y) if takes_target(self.method) else (X,)
        found = self.method(*data, k=self.k, **(self.options or {}))
        if not isinstance(found, Extraction):
            raise TypeError(
                "method must extract features, as ck.pca does. To select, use Selector."
            )
        self.extraction_ = found
        return self

    def fit_transform(self, X: Table, y: Target = None) -> Matrix:
        """Run the method, and return the new features of these rows."""
        return self.fit(X, y).extraction_.Z.copy()

    def transform(self, X: Table) -> Matrix:
        """The new features of any rows."""
        check_is_fitted(self)
        return self.extraction_.transform(self._checked(X, reset=False))

    @available_if(lambda self: not hasattr(self, "extraction_") or self.extraction_.inverse)
    def inverse_transform(self, Z: Table) -> Matrix:
        """Rebuild rows from their new features. The linear methods and ``ck.som`` can."""
        check_is_fitted(self)
        return self.extraction_.inverse_transform(Z)

    def get_feature_names_out(self, input_features: Any = None) -> Vector:
        """The method's name and a number from 0, for each new feature."""
        OneToOneFeatureMixin.get_feature_names_out(self, input_features)  # checks them
        name = name_of(self.method, "z")
        return np.array([f"{name}{j}" for j in range(self.extraction_.Z.shape[1])], dtype=object)

    def _checked(self, X: Table, reset: bool) -> Table:
        if isinstance(X, pd.DataFrame):
            return validate_data(self, X, reset=reset, skip_check_array=True)
        return validate_data(self, X, reset=reset, accept_sparse=True, ensure_all_finite=False)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "extraction_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        options = getattr(self.method, "keywords", {}) | (self.options or {})
        tags.input_tags.sparse = True
        tags.input_tags.pairwise = bool(options.get("distances"))
        tags.target_tags.required = callable(self.method) and takes_target(self.method)
        return tags
