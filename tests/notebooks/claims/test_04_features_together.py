"""What lesson 04 says, by closed forms and over many samples."""

from math import comb

import numpy as np
import pytest
from matplotlib.figure import Figure
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

import coursekit as ck
from tests.notebooks.running import ROOT, run

SEEDS = range(20)


@pytest.fixture(scope="module")
def lesson():
    return run(ROOT / "lessons" / "04_features_together.ipynb")[0]


def last_panel(demo, **settings):
    axes = np.ravel(Figure().subplots(1, demo.canvas.panels))
    demo.paint(*axes, **settings)
    return axes[-1]


def bars(demo, **settings):
    return [float(text.get_text()) for text in last_panel(demo, **settings).texts]


def test_the_turn(lesson):
    shown = [last_panel(lesson["turn"], angle=a).get_title()[12:] for a in (0, 45, 90, 135)]
    assert shown == ["15.9%", "7.9%", "15.9%", "50.0%"]


def test_averaging_copies_is_the_best_that_can_be_done_with_them(lesson):
    def exact(m, rho):
        return ck.bayes_error([2] * m, np.where(np.eye(m), 1, rho))

    for rho in (0, 0.5, 1):
        curve = last_panel(lesson["many_readings"], correlation=rho).lines[0].get_ydata()
        assert curve == pytest.approx([100 * exact(m, rho) for m in range(1, 31)])
    assert exact(2, 0) < exact(1000, 0.5) < 0.08


def test_the_numbers_worked_by_hand(lesson):
    assert last_panel(lesson["made_round"]).get_title() == "means 2.31 apart"
    assert round(ck.bayes_error([2, 2], [[1, 0.5], [0.5, 1]]), 3) == 0.124
    assert round(ck.bayes_error([4], [[1]]), 3) == 0.023


def test_the_summary_table(lesson):
    assert bars(lesson["twins"]) == [15.9, 15.9, 7.9]
    assert bars(lesson["twins"], correlation=0.9) == [15.9, 15.9, 15.2]
    assert bars(lesson["twins"], correlation=-0.9) == [15.9, 15.9, 0]
    for rho in (0.9, -0.9):
        assert bars(lesson["reference"], correlation=rho) == [15.9, 50, 1.1]
    assert bars(lesson["corners"])[:3] == [50, 50, 4.4]


def test_opposite_gaps_prefer_positive_correlation():
    errors = [ck.bayes_error([2, -2], [[1, rho], [rho, 1]]) for rho in (0.9, 0, -0.9)]
    assert errors == sorted(errors)


def test_fisher_uses_the_feature_without_a_gap_and_nearest_mean_does_not(lesson):
    for seed in SEEDS:
        X, y = ck.datasets.gaussian_classes([2, 0], [[1, 0.9], [0.9, 1]], 20_400, seed)
        weights, midpoint = lesson["fisher"](X[:400], y[:400])
        says_1 = (X[400:] - midpoint) @ weights > 0
        peer = LinearDiscriminantAnalysis().fit(X[:400], y[:400])
        assert np.array_equal(says_1, peer.predict(X[400:]))
        assert np.mean(says_1 != y[400:]) == pytest.approx(0.011, abs=0.004)
        nearest = ck.nearest_mean(X[:400], y[:400])(X[400:])
        assert np.mean(nearest != y[400:]) == pytest.approx(0.159, abs=0.04)


def test_fisher_fails_on_xor_until_it_has_the_product(lesson):
    for seed in SEEDS:
        assert bars(lesson["corners"], seed=seed)[-1] == pytest.approx(50, abs=3)
        assert bars(lesson["corners"], seed=seed, add_product=True)[-1] == pytest.approx(4.4, abs=1)


def test_the_best_pair_leaves_out_the_best_sensor(lesson):
    assert bars(lesson["factory"], correlation=0.75)[2] > 10.6
    assert bars(lesson["factory"], correlation=0.8) == [10.6, 15.9, 10.6]
    assert bars(lesson["factory"], correlation=0.9) == [10.6, 15.9, 4.3]


def test_a_real_feature_that_is_useless_alone(lesson):
    (X, y), pair, accuracy = lesson["tumours"], lesson["pair"], lesson["accuracy"]
    assert X.columns[ck.ranked(ck.anova_f(X, y))[27]] == pair[1] and comb(30, 2) == 435
    assert all(rows.corr().iloc[0, 1] > 0.5 for _, rows in X[pair].groupby(y))
    assert accuracy(pair[1:]) <= accuracy([]) + 0.02
    assert accuracy(pair) - accuracy(pair[:1]) == pytest.approx(0.1, abs=0.02)
    assert accuracy(lesson["top_two"]) > accuracy(pair)


def test_scikit_learn_agrees_at_work(lesson):
    assert all(lesson["theirs"] == lesson["ours"])
    assert lesson["their_error"] == lesson["our_error"] < 0.05
