"""What lesson 08 says, over many samples."""

import numpy as np
import pytest
from scipy.stats import false_discovery_control
from sklearn.model_selection import StratifiedKFold

import coursekit as ck
from tests.notebooks.running import ROOT, run

SEEDS = range(30)


@pytest.fixture(scope="module")
def lesson():
    return run(ROOT / "lessons" / "08_information_filters.ipynb")[0]


def test_the_numbers_worked_by_hand():
    assert (false_discovery_control([0.01, 0.03, 0.035, 0.6]) <= 0.05).sum() == 3
    a = np.arange(4)
    assert ck.normalised_information(np.c_[a, a // 2])[0, 1] == pytest.approx(2 / 3)


def test_the_bayes_error_is_at_most_half_of_the_uncertainty_left():
    rng = np.random.default_rng(0)
    for classes in (2, 2, 3, 5):
        x = rng.integers(4, size=200)
        y = np.where(rng.random(200) < 0.7, x % classes, rng.integers(classes, size=200))
        error = 1 - sum(np.bincount(y[x == v]).max() for v in range(4)) / 200
        assert error <= ck.conditional_entropy(y, given=x) / 2


def test_max_dependency_collapses_and_more_rows_only_delay_it():
    for seed in range(8):
        few, many = (
            ck.forward(ck.max_dependency(*ck.datasets.two_gaussians(n, 0, seed=seed)), 6).steps
            for n in (200, 5000)
        )
        assert few[5].value > 0.95 and many[6].value == pytest.approx(few[4].value, abs=0.1)


def test_what_each_filter_does_with_copies(lesson):
    def kinds(method):
        runs = (lesson["methods"][method](*ck.datasets.copied_signal(seed=s)) for s in SEEDS)
        return ["".join("arraaannnn"[j] for j in picked.features) for picked in runs]

    assert set(kinds("max-relevance")) == {"aaaarr"} and set(kinds("MIFS")) == {"arrnnn"}
    difference = kinds("mRMR, difference")
    assert {order[:4] for order in difference} == {"arrn"}
    assert np.mean(["a" in order[4:] for order in difference]) > 0.7
    assert np.mean([order.startswith("arra") for order in kinds("mRMR, quotient")]) > 0.8


def test_what_each_stage_gains_on_the_tumours(lesson):
    stages = [(ck.max_relevance, {}), (ck.mrmr, {}), (ck.mrmr_wrapper, {"shortlist": 15})]
    deals = [StratifiedKFold(5, shuffle=True, random_state=seed) for seed in range(4)]
    accuracy = lesson["accuracy"]
    for k in (3, 10):
        ranking, first, second = (
            np.mean([accuracy(ck.Selector(method, k, options=more), cv=cv) for cv in deals])
            for method, more in stages
        )
        assert 0.02 < first - ranking < 0.04
        assert 0.005 < second - first < 0.025
        assert second >= np.mean([accuracy("passthrough", cv=cv) for cv in deals])


def test_few_shuffles_or_few_rows_fail_a_relevant_feature():
    X, y = ck.datasets.two_gaussians(100, 200, 0, gap=2)
    assert (ck.shuffled_information(X, y, 50) < ck.mutual_information(X, y)).all()
    with pytest.raises(ValueError, match="permutations=99"):
        ck.relevance_filter(X, y, 50)
    assert ck.relevance_filter(*ck.datasets.two_gaussians(100, 200, 0, gap=0.5)).mask.mean() < 0.4


def test_noise_outnumbers_the_finds_until_false_discoveries_are_controlled(lesson):
    p = np.array([lesson["p_values"](30, seed) for seed in range(12)])
    plain, adjusted = p <= 0.05, false_discovery_control(p, axis=1)
    assert (plain[:, 30:].sum(axis=1) > 30).all() and plain[:, :30].mean() > 0.98
    assert 44 < plain[:, 30:].sum(axis=1).mean() < 50
    assert (adjusted[:, 30:] <= 0.05).sum(axis=1).mean() < 3 and (adjusted > 0.01).all()
    assert (adjusted[:, :30] <= 0.05).sum(axis=1).min() > 20


def test_the_tumours(lesson):
    X, y = lesson["by_rank"], lesson["tumours"].y
    assert X.loc[:, lesson["is_size"]].corr().min().min() >= 0.94
    kept = ck.redundancy_filter(X, y).mask
    assert (kept.sum(), kept[lesson["is_size"]].sum()) == (26, 2)


@pytest.mark.parametrize(("correlation", "nMI"), [(0.9, 0.38), (0.99, 0.7)])
def test_nmi_is_harsher_than_correlation(correlation, nMI):
    X, _ = ck.datasets.two_gaussians(100_000, 2, 0, gap=0, correlation=correlation)
    assert ck.normalised_information(X)[0, 1] == pytest.approx(nMI, abs=0.015)


def test_scikit_learn_keeps_the_same_tumour_measurements(lesson):
    *ranked, mrmr = (set(s.get_feature_names_out()) for s in lesson["selectors"].values())
    sizes = {"worst radius", "worst perimeter", "worst area"}
    assert ranked == [sizes | {"mean concave points", "worst concave points"}] * 3
    assert len(mrmr & ranked[0]) == 2


def test_scikit_learn_keeps_mostly_the_same_voice_measurements(lesson):
    kept = lesson["kept"]
    assert len(kept["SelectFpr"] & kept["ours"]) > 0.7 * len(kept["ours"])
    for plain, controlled in [("SelectFpr", "SelectFdr"), ("ours", "ours, with the rule")]:
        assert len(kept[controlled]) / len(kept[plain]) == pytest.approx(0.9, abs=0.03)
    theirs = lesson["filters"]["SelectFdr"]
    assert (theirs.get_support() == (false_discovery_control(theirs.pvalues_) <= 0.01)).all()


def test_a_blanket_needs_rows():
    found = (ck.markov_blanket(*ck.datasets.small_network(2000, s)).features for s in range(80))
    assert np.mean([features == [1, 2, 3] for features in found]) > 0.9
    kept = [2 in ck.markov_blanket(*ck.datasets.small_network(100, s)).features for s in range(80)]
    assert np.mean(kept) == pytest.approx(1 / 3, abs=0.1)
