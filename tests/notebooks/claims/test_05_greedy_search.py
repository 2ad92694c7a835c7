"""What lesson 05 says, over many samples."""

import numpy as np
import pytest

import coursekit as ck
from tests.notebooks.running import ROOT, run


@pytest.fixture(scope="module")
def lesson():
    return run(ROOT / "lessons" / "05_greedy_search.ipynb")[0]


def test_what_is_useful_depends_on_the_predictor(lesson):
    def accuracies(name, data, subsets):
        split, model = [(np.arange(200), np.arange(200, 600))], lesson["predictors"][name]
        criteria = (ck.cross_validated(*data(n=600, seed=s), model, split) for s in range(10))
        return np.array([J.values(subsets) for J in criteria]).T

    shift, spread = accuracies("nearest mean", ck.datasets.shift_and_spread, [(0,), (1,)])
    assert (shift > spread).all() and abs(spread.mean() - 0.5) < 0.05
    shift, spread = accuracies("naive Bayes", ck.datasets.shift_and_spread, [(0,), (1,)])
    assert (shift < spread).all() and abs(spread.mean() - 0.82) < 0.02
    for name in lesson["predictors"]:
        both = accuracies(name, ck.datasets.xor, [(0, 1)])
        assert both.min() > 0.8 if name in ("tree", "SVM", "MLP") else both.mean() < 0.6


def test_the_table_worked_by_hand():
    table = {(0,): 84, (1,): 73, (2,): 72, (0, 1): 88, (0, 2): 87, (1, 2): 99, (0, 1, 2): 95}
    J = ck.criterion(lambda S: table[tuple(sorted(S))], 3, empty=50)
    assert ck.forward(J).features == [0, 1, 2]
    assert ck.backward(J).features == ck.floating(J).features == [1, 2]


def test_the_wines_first_feature_gains_most(lesson):
    start, first, *_, fourth = lesson["picked"].steps
    assert first.value - start.value == pytest.approx(0.47, abs=0.02)
    assert np.ptp(fourth.values) * 178 < 10


def test_only_forward_search_is_trapped_and_only_by_the_correlation(lesson):
    for seed in range(20):
        for name in lesson["searches"]:
            picked = lesson["best_pair"](name, -0.9, seed)
            if name == "forward":
                assert 0 in picked.features and 0.85 < picked.value < 0.91
            else:
                assert set(picked.features) == {1, 2} and round(picked.value, 2) >= 0.99
            assert len(picked.steps) <= 9
        J = ck.cross_validated(*ck.datasets.decoy(correlation=0, seed=seed))
        assert ck.forward(J, 2).value == pytest.approx(ck.exhaustive(J, 2).value)


def test_forward_search_finds_the_toys_two_features_47_times_in_100(lesson):
    def share(count, **options):
        return lesson["shares"](range(count), **options)["just {0, 1}"]

    assert share(2000) == pytest.approx(0.47, abs=0.025)
    assert share(150, noise_features=40) < 0.4 and share(150, noise=2.0) < 0.3


def test_with_little_noise_one_feature_is_usually_perfect_and_the_other_is_missed(lesson):
    picks = [ck.forward(lesson["toy"](seed, noise=0.5)) for seed in range(300)]
    assert np.mean([len(p.features) == 1 and p.value == 1 for p in picks]) > 0.55


def test_the_reported_error_is_often_below_the_bayes_error(lesson):
    lowest = [1 - max(s.value for s in ck.forward(lesson["toy"](i), 10).steps) for i in range(60)]
    assert np.mean(np.array(lowest) < 0.0786) > 0.6


def test_the_counts_of_evaluations(lesson):
    J = lesson["toy"](0, noise_features=98)
    assert ck.forward(J, 5).evaluations == 490 and ck.backward(J, 5).evaluations == 5035
    assert 490 < ck.floating(J, 5).evaluations < 2 * 490
    assert ck.forward(lesson["toy"](0, noise_features=53), 5).evaluations == 265


def test_a_ranking_beats_the_wrapper_when_rows_are_few(lesson):
    few = np.array([lesson["contest"](40, 50, seed) for seed in range(600)])
    assert few.mean(axis=0) == pytest.approx([0.91, 0.75, 0.81], abs=0.01)
    assert np.mean(few[:, 2] > few[:, 1]) == pytest.approx(0.8, abs=0.06)
    assert np.ptp(np.mean([lesson["contest"](400, 50, seed) for seed in range(30)], axis=0)) < 0.02
