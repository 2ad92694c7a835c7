"""Every other method: on small and large input, in each form, and beside scikit-learn's twin."""

import inspect
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn import cross_decomposition, decomposition, feature_selection, linear_model, manifold
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier
from sklearn.inspection import permutation_importance
from sklearn.mixture import GaussianMixture
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.neighbors import NearestCentroid
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import scale

import coursekit as ck

from .timing import duration, peak_megabytes, print_table, timed, times

Job = Callable[[Any, Any], Any]
WIDE, SOME, FEW = (200, 20_000), (200, 2000), (200, 200)
TALL, ROWS = (5000, 20), (1000, 10)


@dataclass
class Case:
    """A method, and its large size. The small one has a tenth of the longer side (or columns)."""

    name: str
    size: tuple[int, int]
    options: dict[str, Any] = field(default_factory=dict)
    twin: Job | None = None
    wrapper: Any = ck.Selector
    recipe: Any = None

    def function(self, X: Any, y: Any) -> Any:
        method = getattr(ck, self.name)
        if self.recipe:
            return method(self.recipe(X, y), **self.options)
        supervised = "y" in inspect.signature(method).parameters
        return method(*((X, y) if supervised else (X,)), **self.options)

    def transformer(self, X: Any, y: Any) -> Any:
        options, recipe = dict(self.options), {"criterion": self.recipe} if self.recipe else {}
        step = self.wrapper(getattr(ck, self.name), options.pop("k", 2), options=options, **recipe)
        return step.fit(X, y)


def fit(model: Any) -> Job:
    return lambda X, y: model.fit(X, y)


def forest_importances(X: Any, y: Any) -> Any:
    return RandomForestClassifier().fit(X, y).feature_importances_


def importance_in_folds(X: Any, y: Any) -> Any:
    return [
        permutation_importance(NearestCentroid().fit(X[a], y[a]), X[b], y[b])
        for a, b in StratifiedKFold(5).split(X, y)
    ]


def search(
    name: str, size: tuple[int, int], recipe: Any = ck.cross_validated, **options: Any
) -> Case:
    return Case(name, size, {"k": 2} | options, recipe=recipe)


def extraction(name: str, size: tuple[int, int], twin: Job | None = None, k: int = 2) -> Case:
    return Case(name, size, {"k": k}, twin, None if "mds" in name else ck.Extractor)


def other(name: str, size: tuple[int, int], twin: Job | None = None, **options: Any) -> Case:
    return Case(name, size, options, twin, None)


K, SIZES = {"k": 10}, [1, 2, 5, 10]
RANKED = make_pipeline(feature_selection.SelectKBest(), NearestCentroid())
CASES = [
    Case("r_squared", WIDE, twin=feature_selection.f_regression),
    Case("fisher_score", WIDE, twin=feature_selection.f_classif),
    Case("variance", WIDE, twin=fit(feature_selection.VarianceThreshold())),
    Case("mutual_information", SOME, twin=lambda X, y: feature_selection.mutual_info_classif(X, y)),
    *(
        Case(name, WIDE)
        for name in ("t_statistic", "auc", "margin", "loadings", "gaussian_information")
    ),
    *(Case(name, SOME) for name in ("threshold_accuracy", "break_even", "spline_r_squared")),
    *(Case(name, SOME) for name in ("parzen_information", "relevance_filter", "redundancy_filter")),
    *(Case(name, WIDE, K) for name in ("mrmr", "mifs", "max_relevance", "l0_rescaling")),
    *(
        Case(name, SOME)
        for name in ("mrmr_wrapper", "probe_forward", "probe_filter", "filter_then_search")
    ),
    Case("markov_blanket", FEW),
    Case(
        "lasso_selection",
        SOME,
        K,
        lambda X, y: linear_model.lars_path(scale(X), y - y.mean(), max_iter=10, method="lasso"),
    ),
    other("lasso", SOME, fit(linear_model.Lasso(0.05)), penalty=0.05),
    other(
        "lasso_path",
        TALL,
        lambda X, y: linear_model.lars_path(X - X.mean(0), y - y.mean(), method="lasso"),
    ),
    Case(
        "recursive_elimination",
        FEW,
        K,
        fit(feature_selection.RFE(linear_model.Ridge(), n_features_to_select=10)),
    ),
    Case("prune", TALL, {"k": 2}),
    Case("saliency", TALL),
    Case("sensitivity", FEW, {"model": linear_model.LogisticRegression()}),
    Case("permutation_importance", (200, 50), {"model": NearestCentroid()}, importance_in_folds),
    Case("tree_importance", FEW, twin=forest_importances),
    *(search(name, SOME, k=10) for name in ("forward", "floating", "plus_l_minus_r", "genetic")),
    *(search(name, SOME, k=10) for name in ("annealing", "random_search")),
    *(search(name, FEW) for name in ("backward", "exhaustive", "best_first")),
    search("branch_and_bound", (2000, 16), ck.training_fit, k=8),
    *(
        search("forward", SOME, recipe, k=10)
        for recipe in (ck.leave_one_out, ck.mahalanobis, ck.max_dependency)
    ),
    *(
        search("forward", SOME, partial(ck.cross_validated, model=m), k=10)
        for m in ("naive_bayes", "least_squares")
    ),
    other(
        "validation_curve",
        WIDE,
        fit(GridSearchCV(RANKED, {"selectkbest__k": SIZES})),
        method=ck.anova_f,
        sizes=SIZES,
    ),
    other("stability", WIDE, method=ck.anova_f, k=10),
    other(
        "gaussian_mixture",
        ROWS,
        fit(GaussianMixture(3, tol=1e-3, random_state=0)),
        clusters=3,
        starts=1,
        tolerance=1e-3,
    ),
    *(other(name, (1000, 3)) for name in ("merge_down", "split_up")),
    Case("select_for_clustering", (1000, 4), {"k": 2}),
    extraction("pca", TALL, fit(decomposition.PCA(2))),
    extraction("pca", WIDE, fit(decomposition.PCA(2))),
    extraction("factor_analysis", TALL, fit(decomposition.FactorAnalysis(2))),
    extraction("ica", (5000, 4), fit(decomposition.FastICA(4, random_state=0)), k=4),
    extraction("lda", TALL, fit(LinearDiscriminantAnalysis()), k=1),
    extraction("pls", TALL, fit(cross_decomposition.PLSRegression(2))),
    extraction("torkkola", ROWS),
    extraction("som", TALL),
    extraction("classical_mds", ROWS, fit(manifold.ClassicalMDS(2))),
    extraction("stress_mds", ROWS, fit(manifold.MDS(2, init="classical_mds"))),
    extraction("isomap", ROWS, fit(manifold.Isomap(n_neighbors=8))),
]


def data(n: int, d: int) -> tuple[Any, Any]:
    """Simulated classes. The values are cubed, which gives ICA something to find."""
    X, y = ck.datasets.two_gaussians(n, max(2, d // 20), d - max(2, d // 20), gap=1)
    return X + 0.1 * X**3, y


def row(case: Case) -> list[str]:
    n, d = case.size
    X, y = data(n, d)
    small = data(n // 10, d) if n >= 1000 else data(n, max(d // 10, 10))

    def seconds(job: Job | None, *arguments: Any) -> float | None:
        return job and timed(lambda: job(*arguments), 0.15)[0]

    ours, ours_small = seconds(case.function, X, y), seconds(case.function, *small)
    thin = sparse.csr_array(np.where(abs(X) > 1.5, X, 0))
    forms = [
        seconds(case.wrapper and case.transformer, X, y),
        seconds(case.function, pd.DataFrame(X), y),
        seconds(case.function, thin, y) if d >= n else None,
    ]
    ratios = [
        times(seconds(case.twin, *arguments) / own) if case.twin else ""
        for own, arguments in [(ours_small, small), (ours, (X, y))]
    ]
    recipe = getattr(case.recipe, "keywords", {}).get("model") or getattr(
        case.recipe, "__name__", ""
    )
    name = f"`{case.name}`" + (f" on {recipe}" if recipe not in ("", "cross_validated") else "")
    durations = [duration(t) if t else "" for t in (ours_small, ours, *forms)]
    memory = f"{peak_megabytes(lambda: case.function(X, y)):.0f}"
    return [name, f"{n:,} × {d:,}", *durations, memory, " / ".join(ratios) if case.twin else ""]


def main(*names: str) -> None:
    """Print the table, or only these methods' rows."""
    warnings.simplefilter("ignore")
    header = [
        "Method",
        "Large size",
        "Small",
        "Large",
        "As a transformer",
        "DataFrame",
        "Sparse",
        "Peak MB",
        "Against scikit-learn, small / large",
    ]
    print_table(header, (row(case) for case in CASES if not names or case.name in names))
