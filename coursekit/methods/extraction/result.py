"""The one result of every method that extracts: the new features, and the way to make more."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from ..inputs import check_new_rows, dense
from ..results import Frozen
from ..types import Matrix, Scores, Table
from .axes import signs
from .rows import Origin


@dataclass(frozen=True, eq=False)
class Round(Frozen):
    """One round of an iterative method: its objective, and the array that it is improving."""

    value: float
    state: Matrix


@dataclass(frozen=True, eq=False, repr=False)
class Extraction(Frozen):
    """The k features that a method made.

    Attributes:
        method: the method's name.
        measure: what the values are, such as "variance".
        origin: the d original features' `names`, and the `centre` that is subtracted from them.
        Z: the new features of the rows given, n by k.
        values: one number for each new feature.
        weights: for a linear method, d by k, so that Z = (X - centre) @ weights.
        history: for an iterative method, each round.
        converged: False if the rounds ran out before the method settled.
        mapping: what :meth:`transform` applies to centred rows, if the method has a mapping.
        inverse: what rebuilds centred rows from new features, if the method can.
    """

    method: str
    measure: str
    origin: Origin
    Z: Matrix
    values: Scores
    weights: Matrix | None = None
    history: tuple[Round, ...] = ()
    converged: bool = True
    mapping: Callable[[Any], Matrix] | None = None
    inverse: Callable[[Any], Matrix] | None = None

    def transform(self, X: Table) -> Matrix:
        """The new features of other rows, which took no part in the fit."""
        if self.mapping is None:
            raise ValueError(
                f"{self.method} places the rows it was given, and has no mapping for new ones. "
                "Fit it again on all the rows, or use ck.classical_mds or ck.isomap."
            )
        return np.concatenate([self.mapping(rows) for rows in self.origin.blocks(X)])

    def inverse_transform(self, Z: Table) -> Matrix:
        """Rebuild rows from their new features: by least squares, or as a map's prototypes."""
        if self.inverse is None:
            raise ValueError(f"{self.method} has no way back from its features to the rows.")
        Z = dense(check_new_rows(Z, self.Z.shape[1]))
        return self.inverse(Z) + self.origin.centre

    def __repr__(self) -> str:
        values = np.array2string(self.values, threshold=12, formatter={"all": "{:.4g}".format})
        ending = "" if self.converged else " (the rounds ran out before it settled)"
        made = f"{self.Z.shape[1]} feature(s) from {len(self.origin.names)}"
        return f"{self.method} made {made}{ending}. Each one's {self.measure}: {values}"


def linear(
    method: str,
    measure: str,
    origin: Origin,
    X: Matrix,
    weights: Matrix,
    values: Scores,
    orthonormal: bool = False,
    **more: Any,
) -> Extraction:
    """The result of projecting centred X, with each feature's largest weight made positive.

    `orthonormal` weights are their own way back. For others it is a regression of X on Z.
    """
    weights = weights * signs(weights)
    Z = X @ weights
    back = weights.T if orthonormal else np.linalg.pinv(Z.T @ Z, hermitian=True) @ (Z.T @ X)
    more.update(mapping=partial(project, weights=weights), inverse=partial(project, weights=back))
    return Extraction(method, measure, origin, Z, values, weights, **more)


def project(X: Matrix, weights: Matrix) -> Matrix:
    """The weighted sums of each row."""
    return X @ weights
