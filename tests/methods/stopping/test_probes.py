from functools import partial

import numpy as np
import pytest
from scipy import sparse, stats

import coursekit as ck
from coursekit.methods.embedded.linear import target_columns
from coursekit.methods.standardising import standardised
from coursekit.methods.stopping.probe_search import ProbedFit, row_orders
from tests.awkward import AnySelection, sample


def cos_squared(chosen, probes, Y):
    """The share of the residual that each probe explains, by plain least squares."""
    A = np.c_[np.ones(len(Y)), chosen]
    P, R = (M - A @ np.linalg.lstsq(A, M)[0] for M in (probes, Y))
    return ((R.T @ P) ** 2).sum(axis=0) / (P**2).sum(axis=0) / (R**2).sum()


def test_the_analytic_chances_and_risk_agree_with_simulation():
    X, y = ck.datasets.sparse_linear(25, 8, noise=3)
    picked = ck.probe_forward(X, y, 4, risk=100, kind="gaussian")
    probes = ck.make_probes(X, 40_000, "gaussian", seed=1)
    wins = np.array(
        [cos_squared(X[:, s.subset[:-1]], probes, y[:, None]) > s.value for s in picked.steps]
    )
    assert picked.chances[-1] > 0.05
    assert picked.chances == pytest.approx(wins.mean(axis=1), abs=0.006)
    fresh = np.random.default_rng(2).permuted(wins, axis=1)  # another probe at every step
    risk = ck.probe_risk(picked.chances)
    assert risk == pytest.approx(np.maximum.accumulate(fresh).mean(axis=1), abs=0.008)
    assert (risk >= np.maximum.accumulate(wins).mean(axis=1) - 0.006).all()
    assert picked.fakes == pytest.approx(np.cumsum(picked.chances * [8, 7, 6, 5]) / [1, 2, 3, 4])


@pytest.mark.parametrize("classes", [2, 4])
def test_probes_that_are_never_built_equal_real_shuffles(classes):
    X, y = sample(classes=classes)
    Y = target_columns(X, y, "classification")
    orders = row_orders(np.arange(60), 2, np.random.default_rng(0))
    fit = ProbedFit(standardised(X), Y, orders, size=5)
    fit.add(1)
    fit.add(2)  # the third of those left, which is feature 3
    features, probes = fit.squared_cosines()
    assert features == pytest.approx(cos_squared(X[:, [1, 3]], X[:, ::2], Y))
    shuffled = X[np.argsort(orders[2]), ::2]
    assert probes[1] == pytest.approx(cos_squared(X[:, [1, 3]], shuffled, Y))


def test_the_order_is_that_of_forward_least_squares():
    X, y = ck.datasets.sparse_linear(40, 30, correlation=0.9)
    assert (
        ck.probe_forward(X, y, 8, risk=1e6).features
        == ck.forward(ck.training_fit(X, y), 8).features
    )


def noise(kind, rng):
    if kind == "rare words":
        return rng.random((200, 200)) < 0.01, np.arange(200) < 10, {}
    if kind == "groups":
        groups = rng.permutation(60) // 5
        X = rng.normal(size=(12, 50))[groups] + 0.3 * rng.normal(size=(60, 50))
        return X, groups % 2, {"groups": groups}
    if kind == "classes":
        return rng.normal(size=(40, 200)), np.arange(40) % 5, {"task": "classification"}
    return rng.normal(size=(40, 200)), rng.normal(size=40), {"kind": kind}


@pytest.mark.parametrize("kind", ["shuffled", "gaussian", "classes", "groups", "rare words"])
def test_noise_yields_something_about_as_often_as_the_risk(kind):
    cases = (noise(kind, np.random.default_rng(seed)) for seed in range(200))
    found = [
        ck.probe_forward(X, y, seed=s + 999, **o).subset != () for s, (X, y, o) in enumerate(cases)
    ]
    assert np.mean(found) <= 0.09


def test_the_share_of_fakes_is_held_and_the_truth_is_found():
    samples = (ck.datasets.sparse_linear(100, 100, 5, seed=seed) for seed in range(100))
    picks = [np.array(ck.probe_forward(*s, risk=0.2).features) for s in samples]
    assert all(np.sum(p < 5) == 5 for p in picks)
    assert 0.08 < np.mean([np.mean(p >= 5) for p in picks]) < 0.22


def test_shuffled_probes_keep_their_values_and_sparsity():
    X = sample()[0].clip(min=0)
    probes = ck.make_probes(X, 70)
    assert {tuple(np.sort(p)) for p in probes.T} == {tuple(np.sort(x)) for x in X.T}
    assert np.array_equal(ck.make_probes(sparse.csr_array(X), 70).toarray(), probes)


@pytest.mark.parametrize("kind", ["shuffled", "gaussian"])
def test_the_filter_passes_about_the_risk_of_the_noise(kind):
    X, y = ck.datasets.sparse_linear(200, 3000)
    selector = ck.Selector(ck.probe_filter, options={"risk": 0.05, "kind": kind, "seed": 1})
    picked = selector.fit(X, y).selection_
    assert sorted(picked.features[:3]) == [0, 1, 2] and 90 < len(picked.features) < 220
    assert ck.replay(picked).png


def test_nothing_kept_prints_and_replays():
    for method in (ck.probe_forward, ck.probe_filter):
        picked = method(np.ones((60, 3)), sample()[1])
        assert "0 of 3" in repr(picked) and ck.replay(picked).png


def test_impossible_options_are_refused():
    with pytest.raises(ValueError, match="more probes"):
        ck.probe_filter(*sample(), probes=10)
    with pytest.raises(ValueError, match="shuffled"):
        ck.probe_forward(*ck.datasets.iris(), kind="gaussian")
    with pytest.raises(ValueError, match="from 0 to 1"):
        ck.probe_chance(1.5, 10)


def test_with_no_overlap_the_t_test_is_the_ordinary_one():
    differences = np.random.default_rng(0).normal(0.3, size=10)
    ordinary = stats.ttest_1samp(differences, 0)
    assert ck.split_t_test(differences, 0) == pytest.approx(ordinary.pvalue)
    allowed = 2 * stats.t.sf(abs(ordinary.statistic) / np.sqrt(1 + 10 / 4), 9)
    assert ck.split_t_test(differences, 0.2) == pytest.approx(allowed)
    assert ck.split_t_test([0, 0, 0], 0.2) == 1


class TestForward(AnySelection):
    @pytest.fixture(params=["shuffled", "gaussian"])
    def select(self, request):
        return partial(ck.probe_forward, risk=1e6, kind=request.param)


@pytest.mark.parametrize("method", [ck.probe_forward, ck.probe_filter])
def test_both_rules_work_through_the_selector(method):
    X, y = ck.datasets.sparse_linear(n=300)
    selector = ck.Selector(method, options={"risk": 0.005}).fit(X, y)
    assert np.array_equal(selector.transform(X), X[:, :3])
