"""The ways to select that are compared, and the models that follow them."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.decomposition import KernelPCA
from sklearn.ensemble import ExtraTreesClassifier, ExtraTreesRegressor
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import LogisticRegression, RidgeCV
from sklearn.preprocessing import FunctionTransformer, MaxAbsScaler, StandardScaler

from ...methods.arithmetic import ranked
from ...methods.embedded.elimination import l0_rescaling
from ...methods.embedded.lasso import lasso_selection
from ...methods.filters.incremental import mrmr
from ...methods.information.discrete import mutual_information
from ...methods.inputs import constant_columns, dense
from ...methods.ranking.correlation import r_squared
from ...methods.results import silent
from ...methods.standardising import standardised
from ...methods.stopping.probe_search import probe_forward
from ...methods.types import Indices, Scores, Subset, Task, Vector
from ..resampling import Trial
from ..selector import Selector

SHORTLIST = 200  #: the costlier methods choose among this many of the top-ranked features
MOST_NONLINEAR = 10  #: a model that measures distances is lost among more features


class Method(NamedTuple):
    """A way to select from the shortlist of a score, and whether a non-linear model follows."""

    score: Callable[..., Scores] | None
    select: Callable[..., Any] | None = None
    nonlinear: bool = False


def forest_importance(X: Any, y: Any, task: Task, seed: int) -> Scores:
    """How much a small forest of randomised trees leans on each feature. It can see an XOR."""
    classifies = task == "classification"
    forest = (ExtraTreesClassifier if classifies else ExtraTreesRegressor)(
        20, max_features=min(X.shape[1], 30), max_leaf_nodes=32, min_samples_leaf=2,
        random_state=seed, **({"class_weight": "balanced"} if classifies else {}),
    )  # fmt: skip
    return forest.fit(standardised(X), np.asarray(y)).feature_importances_


#: Probes get every feature: against a shortlist's lucky winners they would be no test.
METHODS = {
    "ranking": Method(r_squared),
    "probes": Method(None, probe_forward),
    "L0": Method(r_squared, l0_rescaling),
    "lasso": Method(r_squared, lasso_selection),
    "mRMR": Method(r_squared, mrmr),
    "lasso, non-linear": Method(r_squared, lasso_selection, nonlinear=True),
    "information, non-linear": Method(mutual_information, nonlinear=True),
    "trees, non-linear": Method(mutual_information, forest_importance, nonlinear=True),
}


class Selecting:
    """Training rows, on which each ranking is made once for all the methods."""

    def __init__(self, Z: Any, y: Vector, units: Indices, task: Task, seed: int) -> None:
        Z = sparse.csc_array(Z) if sparse.issparse(Z) else Z
        self.varying = np.flatnonzero(~constant_columns(Z))
        self.Z = Z if len(self.varying) == Z.shape[1] else Z[:, self.varying]
        self.y = pd.Categorical(y) if task == "classification" else y
        self.groups = units if len(np.unique(units)) < len(units) else None
        self.task, self.seed = task, seed
        self.orders: dict[Any, Indices] = {}

    def subsets(self, name: str, sizes: Sequence[int]) -> list[Subset]:
        """What a method keeps at each size. It may keep fewer."""
        if len(pd.unique(self.y)) < 2 or not len(self.varying):
            return [() for _ in sizes]
        score, select, _ = METHODS[name]
        return [tuple(self.varying[list(s)].tolist()) for s in self._pick(score, select, sizes)]

    def _pick(self, score: Any, select: Any, sizes: Sequence[int]) -> list[Any]:
        if score is None:
            picked = probe_forward(
                self.Z, self.y, min(sizes[-1], self.Z.shape[1]), groups=self.groups,
                task=self.task, seed=self.seed, progress=silent,
            )  # fmt: skip
            return [picked.subset[:k] for k in sizes]
        if score not in self.orders:
            self.orders[score] = ranked(score(self.Z, self.y, task=self.task))
        if select is None:
            return [self.orders[score][:k] for k in sizes]
        short = np.sort(self.orders[score][: max(SHORTLIST, sizes[-1])])
        options = {"seed": self.seed} if select is forest_importance else {"progress": silent}
        table = self.Z[:, short]
        table = dense(table) if len(short) < self.Z.shape[1] / 10 else table  # which is quicker
        trial = Trial(table, self.y, None, self.task, Selector(select, options=options))
        subsets = trial.subsets(np.arange(trial.n), [min(k, len(short)) for k in sizes])
        return [short[list(subset)] for subset in subsets]


def model_steps(task: Task, nonlinear: bool, n: int, seed: int) -> list[tuple[str, Any]]:
    """What follows selection, for n training rows. Every class counts alike, however rare.

    The non-linear model is the linear one, on each row's likeness to some training rows.
    """
    steps: list[tuple[str, Any]] = [("scale", StandardScaler())]
    if nonlinear:
        steps.append(("likeness", Nystroem(n_components=min(n, 50), random_state=seed)))
    if task == "regression":
        return [*steps, ("model", RidgeCV(np.logspace(-4, 6, 11)))]
    if nonlinear:
        # This cuts the penalty to a tenth. The option for that differs between scikit-learns.
        steps.append(("stretch", FunctionTransformer(partial(np.multiply, np.sqrt(10)))))
    return [*steps, ("model", LogisticRegression(class_weight="balanced", tol=1e-3, max_iter=2000))]


def all_feature_steps(task: Task, Z: Any) -> list[tuple[str, Any]]:
    """The linear model, arranged so that a sparse table stays sparse and a wide one is quick."""
    scale, model = model_steps(task, False, Z.shape[0], 0)
    if sparse.issparse(Z):
        ridge = ("model", RidgeCV(np.logspace(-1, 2, 4), cv=3, scoring="neg_mean_squared_error"))
        return [("scale", MaxAbsScaler()), ridge if task == "regression" else model]
    # n rows span n directions at most, and turning the axes changes nothing for these models.
    return [scale, ("turn", KernelPCA()), model] if Z.shape[1] > len(Z) else [scale, model]
