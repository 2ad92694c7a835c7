"""The methods that are compared. Each puts the columns in order, and feeds one kind of model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.ensemble import ExtraTreesClassifier, ExtraTreesRegressor, GradientBoostingRegressor
from sklearn.preprocessing import minmax_scale, scale
from sklearn.utils.class_weight import compute_sample_weight

import coursekit as ck

from ...methods.inputs import constant_columns, dense
from ...methods.results import silent
from ...methods.types import Indices, Matrix, Subset, Task, Vector
from .models import KERNEL, LINEAR, TREES, Model

SHORTLIST = 200  #: the costlier methods choose among this many of the top-ranked features
FOREST_CELLS = 2_500_000  #: up to this size, a forest sees every feature of a dense table


@dataclass(frozen=True, eq=False)
class Training:
    """Encoded training rows. `sources` has the table's column for each feature of Z."""

    Z: Any
    sources: Indices
    y: Any
    units: Indices
    task: Task
    seed: int

    @cached_property
    def by_r_squared(self) -> Indices:
        return ck.ranked(ck.r_squared(self.Z, self.y, task=self.task))

    def shortlist(self) -> tuple[Any, Indices]:
        """The top-ranked features, dense, and their columns."""
        short = np.sort(self.by_r_squared[:SHORTLIST])
        return dense(self.Z[:, short]), self.sources[short]

    @cached_property
    def by_forest(self) -> Indices:
        """By how much a forest of randomised trees leans on each column. It can see an XOR."""
        n, d = self.Z.shape
        whole = not sparse.issparse(self.Z) and n * d <= FOREST_CELLS and d <= 10 * SHORTLIST
        Z, sources = (self.Z, self.sources) if whole else self.shortlist()
        classifies = self.task == "classification"
        forest = (ExtraTreesClassifier if classifies else ExtraTreesRegressor)(
            30, max_features=min(len(sources), max(10, len(sources) // 3), 60), max_leaf_nodes=128,
            max_depth=16, min_samples_leaf=3, random_state=self.seed,
        )  # fmt: skip
        return self.by_importance(forest, Z, sources)

    def by_importance(self, trees: Any, Z: Matrix, sources: Indices) -> Indices:
        """Fit the trees, and rank each column by the importance of all its features."""
        classifies = self.task == "classification"
        y = self.y.codes if classifies else scale(self.y - self.y[0])
        weights = compute_sample_weight("balanced", y) if classifies else None
        # Trees round to seven digits, so the offset and the unit have to go first.
        trees.fit(np.asfortranarray(minmax_scale(Z - Z[0]), np.float32), y, weights)
        columns, place = np.unique(sources, return_inverse=True)
        return columns[ck.ranked(np.bincount(place, np.nan_to_num(trees.feature_importances_)))]


Order = Callable[[Training, int], Indices]  #: gives columns, the best first; it is told the most


def by_correlation(rows: Training, k: int) -> Indices:
    return rows.sources[rows.by_r_squared]


def by_information(rows: Training, k: int) -> Indices:
    return rows.sources[ck.ranked(ck.mutual_information(rows.Z, rows.y, task=rows.task))]


def by_probes(rows: Training, k: int) -> Indices:
    """Probes get every feature: against a shortlist's lucky winners they would be no test."""
    groups = rows.units if len(np.unique(rows.units)) < len(rows.units) else None
    picked = ck.probe_forward(
        rows.Z, rows.y, min(k, rows.Z.shape[1]), groups=groups, task=rows.task, seed=rows.seed,
        progress=silent,
    )  # fmt: skip
    return rows.sources[picked.features]


def by_method(name: str, rows: Training, k: int) -> Indices:
    """The order in which one of the course's methods takes the features, as its k grows."""
    Z, sources = rows.shortlist()
    # A category is many features, so k columns may take more than k of them.
    most = min(k + len(sources) - len(set(sources)), 2 * k, len(sources))
    picked = getattr(ck, name)(Z, rows.y, most, task=rows.task, progress=silent)
    subsets = [picked.of_size(size) for size in range(1, most + 1) if picked.subset]
    return np.r_[sources[[j for subset in subsets for j in subset]], by_correlation(rows, k)]


def by_forest(rows: Training, k: int) -> Indices:
    return rows.by_forest


def by_boosting(rows: Training, k: int) -> Indices:
    """Each tree mends the errors of those before it, so a column that repeats another earns less.

    Boosting is slow on many features or classes, so the forest makes its shortlist.
    """
    if rows.task == "classification" and len(rows.y.categories) > 2:
        return rows.by_forest
    at = np.arange(len(rows.sources))
    if len(at) > SHORTLIST:
        at = np.flatnonzero(np.isin(rows.sources, rows.by_forest[: max(k, 60)]))
    boosting = GradientBoostingRegressor(
        n_estimators=40, learning_rate=0.2, max_depth=4, min_samples_leaf=10, max_features=0.3,
        subsample=min(0.7, 1500 / len(rows.y)), random_state=rows.seed,
    )  # fmt: skip
    return rows.by_importance(boosting, dense(rows.Z[:, at]), rows.sources[at])


class Method(NamedTuple):
    """A way to put the columns in order, what that is in plain words, and the model after it."""

    order: Order
    about: str
    model: Model = LINEAR


_LASSO = Method(
    partial(by_method, "lasso_selection"),
    "takes the columns in the order in which a weighted sum comes to need them",
)
_FOREST = Method(by_forest, "takes the columns that a forest of random decision trees uses most")
METHODS = {
    "ranking": Method(by_correlation, "takes the columns that follow the target best alone"),
    "probes": Method(by_probes, "adds columns for as long as they beat shuffled copies"),
    "L0": Method(
        partial(by_method, "l0_rescaling"),
        "shrinks a weighted sum's weak columns until they vanish",
    ),
    "lasso": _LASSO,
    "mRMR": Method(
        partial(by_method, "mrmr"), "takes informative columns that don't repeat each other"
    ),
    "trees": _FOREST,
    "lasso, non-linear": _LASSO._replace(model=KERNEL),
    "information, non-linear": Method(
        by_information, "takes the columns that tell most about the target alone", KERNEL
    ),
    "trees, non-linear": _FOREST._replace(model=KERNEL),
    "trees, ensemble": Method(
        by_boosting, "takes the columns that a series of decision trees uses most", TREES
    ),
}
USUAL = ("ranking", "lasso", "trees, non-linear", "trees, ensemble")
USUAL_IF_SPARSE = USUAL[:3]  #: there the ensemble would take half of the time, for a shortlist
USUAL_FOR_OWN_MODEL = ("ranking", "lasso", "trees")


def orders(
    Z: Any, sources: Indices, y: Vector, units: Indices, task: Task, seed: int,
    wanted: Sequence[Order], k: int,
) -> dict[Order, Subset]:  # fmt: skip
    """The first k columns of each order, from these training rows. An order may stop sooner."""
    Z = sparse.csc_array(Z) if sparse.issparse(Z) else Z
    varying = np.flatnonzero(~constant_columns(Z))
    if len(pd.unique(y)) < 2 or not len(varying):
        return dict.fromkeys(wanted, ())
    if len(varying) < Z.shape[1]:
        Z, sources = Z[:, varying], sources[varying]
    y = pd.Categorical(y) if task == "classification" else y
    rows = Training(Z, sources, y, units, task, seed)
    return {order: tuple(pd.unique(order(rows, k))[:k].tolist()) for order in set(wanted)}
