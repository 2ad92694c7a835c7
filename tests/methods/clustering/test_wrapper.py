"""The measures of a clustering, their biases, and the search that uses them."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.stats import multivariate_normal, norm
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score
from sklearn.pipeline import make_pipeline

import coursekit as ck
from coursekit.methods.results import silent
from tests.awkward import AnySelection, sample

quick = partial(ck.select_for_clustering, max_clusters=4, tolerance=1e-3, progress=silent)
both = pytest.mark.parametrize("criterion", ["trace", "likelihood"])
MEASURES = [ck.scatter_separability, ck.cluster_likelihood, ck.neighbour_separability]


def far_apart(seed=0, noise_features=2):
    return ck.datasets.rectangle(160, 20, 12, noise_features, seed)


def test_the_trace_on_iris_and_wine():
    X, y = ck.datasets.iris()
    values = [ck.scatter_separability(*d) for d in [(X, y), (X.iloc[:, 2:], y), ck.datasets.wine()]]
    assert values == pytest.approx([32.47732, 19.78205, 13.21021], abs=1e-5)


def test_the_trace_is_fishers_score_and_ignores_linear_maps_copies_and_constants():
    X, y = sample(classes=3)
    assert ck.scatter_separability(X[:, [1]], y) == pytest.approx(ck.fisher_score(X, y)[1])
    mixed = X @ np.random.default_rng(0).normal(size=(5, 5))
    for table in (mixed, np.c_[X, X], np.c_[X, np.full(60, 0.1)], X + 1e9):
        assert ck.scatter_separability(table, y) == pytest.approx(ck.scatter_separability(X, y))


def test_the_likelihood_is_the_true_mixtures_after_one_m_step():
    rng = np.random.default_rng(0)
    X, memberships = rng.normal(size=(300, 2)), rng.dirichlet([0.3] * 3, 300)
    density = sum(
        r.mean() * multivariate_normal(r @ X / r.sum(), np.cov(X.T, aweights=r, ddof=0)).pdf(X)
        for r in memberships.T
    )
    assert ck.cluster_likelihood(X, memberships) == pytest.approx(np.log(density).sum())


def test_the_non_parametric_trace_against_a_loop():
    X, y = ck.datasets.rings(40)
    X = X / X.std(axis=0)

    def offset(x, pool):
        return x - np.mean(sorted(pool, key=lambda p: np.linalg.norm(p - x))[:3], axis=0)

    inner = np.array([offset(x, X[(y == c) & (x != X).any(axis=1)]) for x, c in zip(X, y)])
    outer = np.array([offset(x, X[y != c]) for x, c in zip(X, y)])
    weights = [a @ a / (a @ a + b @ b) for a, b in zip(inner, outer)]
    between = np.average([np.outer(b, b) for b in outer], axis=0, weights=weights)
    expected = np.trace(np.linalg.inv(inner.T @ inner / 40) @ between)
    assert ck.neighbour_separability(X, y) == pytest.approx(expected)


@pytest.mark.parametrize("measure", MEASURES)
def test_measures_take_any_labels_and_refuse_bad_ones(measure):
    X, y = sample()
    for labels in (np.array(["a", "b"])[y], y == 1, y + 1, np.eye(2)[y], np.eye(3)[y]):
        assert measure(X, labels) == pytest.approx(measure(X, y))
    assert np.isfinite([measure(X, 0 * y), measure(np.c_[y], y), measure(0 * X, y)]).all()
    for cause, labels in [("60 rows", y[1:]), ("continuous", range(60)), ("sum to 1", X)]:
        with pytest.raises(ValueError, match=cause):
            measure(X, labels)


@pytest.mark.parametrize("seed", range(3))
def test_each_bias_and_that_cross_projection_removes_it(seed):
    X = far_apart(seed).X
    assert len(quick(X, "trace", normalise="none").features) > 2
    assert quick(X, "likelihood", normalise="none").features == [0]
    for criterion in ("trace", "likelihood"):
        assert quick(X, criterion, normalise="dimension").features == [0]
        assert quick(X, criterion).features == [0, 1]
        assert quick(X, criterion, search="backward").features == [0, 1]


@both
def test_the_same_clustering_gets_the_same_value_and_the_smaller_subset_wins(criterion):
    judge, small, large = ck.cluster_criterion(far_apart().X, criterion), (0, 1), (0, 1, 2)
    assert judge(small) != pytest.approx(judge(large), rel=1e-4)
    assert judge.normalised(small, large) == pytest.approx(judge.normalised(large, small), 1e-11)
    assert judge.beats(small, judge(small), large, judge(large))
    assert not judge.beats(large, judge(large), small, judge(small))


def test_four_class_data_gives_the_relevant_pair_first_and_four_clusters():
    samples = (ck.datasets.dy_brodley("4-class", seed=seed).X for seed in range(10))
    runs = [ck.select_for_clustering(X, progress=silent) for X in samples]
    assert sum(set(run.features[:2]) == {0, 1} and run.clusters == 4 for run in runs) >= 9


def test_the_all_features_criteria_are_the_bic_of_one_model():
    X = far_apart().X
    X, charge = (X - X.mean(axis=0)) / X.std(axis=0), np.log(160) / 2
    rests = {
        "all_features": multivariate_normal(cov=np.cov(X[:, 2:].T, ddof=0)).logpdf(X[:, 2:]).sum()
        - 5 * charge,
        "all_features_independent": norm.logpdf(X[:, 2:]).sum() - 4 * charge,
    }
    for criterion, rest in rests.items():
        expected = ck.merge_down(X[:, :2]).best.bic + rest
        assert ck.cluster_criterion(X, criterion)([0, 1]) == pytest.approx(expected)
        assert quick(X, criterion).features == [0, 1]


@both
def test_the_result_labels_old_and_new_rows_in_their_own_units(criterion):
    (X, y), (new, truth) = far_apart(), far_apart(seed=1)
    picked = quick(np.c_[np.full(160, 0.1), X[:, ::-1] * 1000 + 5], criterion)
    assert picked.features == [4, 3] and picked.clusters == 4 and "4 cluster" in repr(picked)
    found = np.r_[picked.labels, picked.mixture.predict(new[:, :2] * 1000 + 5)]
    assert adjusted_rand_score(found, np.r_[y, truth]) == 1


@both
def test_backward_search_sheds_constants_and_noise_has_one_cluster(criterion):
    X = np.c_[np.zeros(160), far_apart(noise_features=0).X]
    assert quick(X, criterion, search="backward").features == [1, 2]
    assert quick(np.random.default_rng(0).normal(size=(200, 3)), criterion).clusters == 1


def test_it_works_in_a_pipeline_with_no_y():
    X, y = far_apart()
    selector = ck.Selector(ck.select_for_clustering, criterion="likelihood")
    labels = make_pipeline(selector, KMeans(4, random_state=0)).fit_predict(pd.DataFrame(X))
    assert selector.selection_.features == [0, 1] and adjusted_rand_score(labels, y) == 1
    searcher = ck.Selector(ck.forward, k=1, criterion=ck.cluster_criterion)
    assert searcher.fit(X).selection_.features == [0]


def test_a_wide_sparse_table_is_clustered_a_few_columns_at_a_time():
    X = sparse.hstack([sparse.csc_array((160, 50_000)), sparse.csc_array(far_apart().X)])
    assert quick(X).features == [50_000, 50_001]


def test_bad_options_are_refused_with_their_cause():
    X = far_apart().X
    for name in ("criterion", "search", "normalise", "max_clusters", "clusters", "tolerance"):
        with pytest.raises(ValueError, match=f"{name} must"):
            quick(X, **{name: -1})
    with pytest.raises(ValueError, match="constant"):
        quick(0 * X)


class TestAwkwardInput(AnySelection):
    @pytest.fixture
    def select(self):
        return lambda X, y, k: quick(X, k=k, max_clusters=2)

    def test_the_first_of_tied_features_wins(self, select):
        assert select(far_apart().X[:, [2, 0, 0, 0]], None, 1).features == [1]
