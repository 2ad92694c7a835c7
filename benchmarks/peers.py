"""Ours beside the fastest peers, on simulated data. A row counts only if the answers agree."""

import io
import warnings
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import Any

import ipywidgets
import matplotlib
import matplotlib.pyplot as plt
import numba
import numpy as np
from fast_select import mRMR
from fast_select.mutual_information import _mi_pair_cpu
from fastcan import FastCan
from mlxtend.feature_selection import SequentialFeatureSelector as MlxtendSelector
from scipy.stats import mannwhitneyu
from sklearn.feature_selection import (
    SequentialFeatureSelector,
    f_classif,
    mutual_info_classif,
    r_regression,
)
from sklearn.metrics import accuracy_score, make_scorer
from sklearn.mixture import GaussianMixture
from sklearn.model_selection import StratifiedKFold
from sklearn.neighbors import NearestCentroid
from sklearn.svm import SVC

import coursekit as ck
from coursekit.display.explore import Demo
from coursekit.display.plot.style import STYLE

from .timing import duration, peak_megabytes, print_table, timed, times

LN2 = np.log(2)


@dataclass
class Race:
    """One job, done by us and by a peer. The peer may do only 1/`scale` of it."""

    job: str
    peer: str
    goal: float
    ours: Callable[[], Any]
    theirs: Callable[[], Any]
    agree: Callable[[Any, Any], bool] = np.allclose
    scale: float = 1


@numba.njit(parallel=True)
def compiled_information(X: Any, y: Any) -> Any:
    """fast-select's kernel on every column, in parallel, as its own mRMR calls it."""
    bits = np.empty(X.shape[1])
    for j in numba.prange(X.shape[1]):
        bits[j] = _mi_pair_cpu(X[:, j], y, LN2)
    return bits


def looped_information(X: Any, y: Any) -> Any:
    """The same kernel, called from Python for each column."""
    return np.array([_mi_pair_cpu(x, y, LN2) for x in X.T])


KERNEL_LOOPS = {
    "fast-select's kernel, in a Python loop": looped_information,
    "fast-select's kernel, in a compiled parallel loop": compiled_information,
}


def starts_alike(ours: Any, theirs: Any) -> bool:
    """Whether the peer's slice is the start of our answer."""
    return np.allclose(ours[: len(theirs)], theirs, atol=1e-7)


def levels(n: int, d: int) -> tuple[Any, Any]:
    """Five-level features, the first 50 of which lean towards the class."""
    rng, y = np.random.default_rng(0), np.arange(n) % 2
    X = rng.integers(0, 5, (n, d), dtype=np.int8)
    X[:, :50] = np.where(rng.random((n, 50)) < 0.3, 4 * y[:, None], X[:, :50])
    return X, y.astype(np.int8)


def scores() -> Iterator[Race]:
    X, y = ck.datasets.two_gaussians(200, 10, 59_990, gap=1)
    job = "Pearson, 200 × 60,000"
    yield Race(job, "scikit-learn", 1, partial(ck.pearson, X, y), partial(r_regression, X, y))

    def only_ours_is_right(ours: Any, theirs: Any) -> bool:
        exact = r_regression(X, y)
        return np.allclose(ours, exact, atol=1e-6) and not np.allclose(theirs, exact, atol=1e-6)

    far = X + 1e9
    ours, theirs = partial(ck.pearson, far, y), partial(r_regression, far, y)
    job = "The same plus 1e9, where the peer is wrong"
    yield Race(job, "scikit-learn", 1, ours, theirs, only_ours_is_right)
    ours = partial(ck.anova_f, X, y)
    yield Race("ANOVA F, 200 × 60,000", "scikit-learn", 2, ours, lambda: f_classif(X, y)[0])

    def area() -> Any:
        return 0.5 + abs(mannwhitneyu(X[y == 0], X[y == 1]).statistic / 100**2 - 0.5)

    yield Race("AUC, 200 × 60,000", "SciPy", 2, partial(ck.auc, X, y), area)


def information() -> Iterator[Race]:
    X, y = levels(200, 60_000)
    job, ours = "Information, 200 × 60,000, 5 levels", partial(ck.mutual_information, X, y)
    for peer, loop in KERNEL_LOOPS.items():
        yield Race(job, peer, 2, ours, partial(loop, X, y), starts_alike)

    def in_bits() -> Any:
        return mutual_info_classif(X[:, :600], y, discrete_features=True) / np.log(2)

    yield Race(job, "scikit-learn", 1000, ours, in_bits, starts_alike, scale=100)


def permutations() -> Iterator[Race]:
    X, y = levels(100, 13_248)

    def ours() -> Any:
        return ck.relevance_filter(X, y, permutations=1000).p_values

    def theirs(loop: Any) -> Any:
        rng, seen = np.random.default_rng(1), loop(X, y)
        return np.mean([loop(X, rng.permutation(y)) >= seen - 1e-9 for _ in range(99)], axis=0)

    def same_up_to_chance(ours: Any, theirs: Any) -> bool:
        return abs(ours - theirs).mean() < 0.05

    job = "Permutation filter, 1,000 × (100 × 13,248)"
    for peer, loop in KERNEL_LOOPS.items():
        yield Race(job, peer, 50, ours, partial(theirs, loop), same_up_to_chance, scale=10)


def mrmr() -> Iterator[Race]:
    X, y = levels(200, 5000)
    mRMR(2).fit(X[:, :10], y)  # compiles it
    ours, theirs = lambda: ck.mrmr(X, y, 50).features, lambda: mRMR(50).fit(X, y).top_features_
    yield Race("mRMR, 50 of 5,000, n = 200", "fast-select", 100, ours, theirs)


def forward(job: str, goal: float, model: Any, twin: Any, k: int, d: int) -> Iterator[Race]:
    X, y = ck.datasets.two_gaussians(200, d // 4, d - d // 4, gap=0.4)

    def ours() -> Any:
        return sorted(ck.forward(ck.cross_validated(X, y, model), k).features)

    # Counting the right rows ranks subsets as accuracy does, and leaves no tie to rounding.
    right = make_scorer(accuracy_score, normalize=False)
    same = {"scoring": right, "cv": StratifiedKFold(5, shuffle=True, random_state=0)}  # our folds
    theirs = SequentialFeatureSelector(twin, n_features_to_select=k, **same)
    peers = {
        "scikit-learn": lambda: theirs.fit(X, y).get_support(True),
        "mlxtend": lambda: MlxtendSelector(twin, k, **same).fit(X, y).k_feature_idx_,
    }
    for peer, search in peers.items():
        yield Race(job, peer, goal, ours, search, np.array_equal)


def least_squares() -> Iterator[Race]:
    rng = np.random.default_rng(0)
    X = rng.normal(size=(500, 5000))
    y = X[:, :50] @ rng.normal(size=50) + rng.normal(size=500)
    yield Race(
        "Forward least squares, 50 of 5,000, n = 500",
        "fastcan",
        5,
        lambda: ck.forward(ck.training_fit(X, y), 50).features,
        lambda: FastCan(50, verbose=0).fit(X, y).indices_,
    )


def mixtures() -> Iterator[Race]:
    rng = np.random.default_rng(0)
    X = rng.uniform(-4, 4, (6, 3))[np.arange(500) % 6] + rng.normal(size=(500, 3))
    start = ck.gaussian_mixture(X, 6, rounds=0)
    theirs = GaussianMixture(6, max_iter=30, tol=0, reg_covar=0, init_params="random_from_data")
    theirs.weights_init, theirs.means_init = start.weights, start.means
    theirs.precisions_init = np.linalg.inv(start.covariances)
    yield Race(
        "EM, 500 × 3, 6 clusters, 30 rounds",
        "scikit-learn",
        5,
        lambda: ck.gaussian_mixture(X, 6, start=start, rounds=30, tolerance=0, ridge=1e-12).means,
        lambda: theirs.fit(X).means_,
    )


def redrawing() -> Iterator[Race]:
    def paint(left: Any, right: Any, correlation: float = 0.0) -> None:
        X, y = ck.datasets.correlated_pair(correlation=correlation)
        ck.plot.classes(left, X, y, limit=5)
        ck.plot.subset_values(right, ck.cross_validated(X, y), [[0], [1], [0, 1]])

    def with_pyplot(correlation: float = 0.0) -> None:
        with plt.rc_context(STYLE):
            figure, axes = plt.subplots(1, 2, figsize=(9.6, 3.6), dpi=200)
            paint(*axes, correlation)
            figure.savefig(io.BytesIO(), bbox_inches="tight")  # as the inline backend does
        plt.close(figure)

    def nudge(slider: Any) -> float:
        slider.value = next(ticks) % 17 / 20
        return 0

    matplotlib.use("agg")
    ticks, demo = count(1), Demo(paint, {"correlation": (-0.9, 0.9)})
    with redirect_stdout(io.StringIO()):  # it prints the codes that clear a line
        plain = ipywidgets.interactive(with_pyplot, correlation=(-0.9, 0.9, 0.05))
    plain.clear_output = False
    ours, theirs = partial(nudge, demo.controls["correlation"]), partial(nudge, plain.children[0])
    yield Race("Redrawing a demo", "`interact`", 2, ours, theirs, lambda *_: demo.error is None)


def races() -> Iterator[Race]:
    for group in (scores, information, permutations, mrmr):
        yield from group()
    yield from forward(
        "Forward, 10 of 100, n = 200, nearest mean",
        2000,
        "nearest_mean",
        NearestCentroid(),
        10,
        100,
    )
    yield from least_squares()
    yield from forward("Forward, 5 of 30, n = 200, SVC", 2, SVC(), SVC(), 5, 30)
    yield from mixtures()
    yield from redrawing()


def row(race: Race) -> list[str]:
    (ours, our_answer), (theirs, their_answer) = timed(race.ours), timed(race.theirs)
    assert race.agree(our_answer, their_answer), f"{race.job}: {race.peer} gives another answer"
    ratio, scaled = race.scale * theirs / ours, " (scaled)" if race.scale > 1 else ""
    memory = [
        f"{peak_megabytes(job):.0f}" if t < 3 else "–"
        for job, t in [(race.ours, ours), (race.theirs, theirs)]
    ]
    verdict = f"{race.goal:,}x" + ("" if ratio >= race.goal else ", **missed**")
    return [
        race.job,
        race.peer,
        duration(ours),
        duration(race.scale * theirs) + scaled,
        times(ratio),
        verdict,
        " / ".join(memory),
    ]


def main(*words: str) -> None:
    """Print the table, or only the rows whose job has one of these words."""
    warnings.simplefilter("ignore")
    compiled_information(*levels(100, 50))  # compiles it
    chosen = (race for race in races() if not words or any(word in race.job for word in words))
    print_table(
        ["Job", "Peer", "Ours", "Theirs", "Ratio", "Goal", "Peak MB, ours / theirs"],
        map(row, chosen),
    )
