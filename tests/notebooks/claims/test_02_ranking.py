"""What lesson 02 says, over many samples."""

from itertools import combinations
from math import comb

import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.feature_selection import f_classif

import coursekit as ck
from tests.notebooks.running import ROOT, run

SEEDS = range(40)


@pytest.fixture(scope="module")
def lesson():
    return run(ROOT / "lessons" / "02_ranking.ipynb")[0]


def test_the_numbers_worked_by_hand():
    assert comb(6830, 20) > 10**58
    assert ck.pearson([[1], [2], [3]], [1, 3, 2]) == pytest.approx(0.5)
    assert ck.break_even(np.c_[[1, 2, 3, 5, 4, 6, 8, 11]], [0] * 4 + [1] * 4) == 0.75
    (slope, _), (squared_errors,), *_ = np.polyfit([1, 2, 3], [1, 3, 2], 1, full=True)
    assert (slope, squared_errors) == pytest.approx((0.5, 1.5))


def test_the_table_of_thresholds():
    negatives, positives = np.array([1, 2, 3, 5]), np.array([4, 6, 8, 11])
    thresholds = np.c_[[12, 5.5, 4.5, 3.5, 0]]
    assert (negatives > thresholds).mean(axis=1).tolist() == [0, 0, 0.25, 0.25, 1]
    assert (positives > thresholds).mean(axis=1).tolist() == [0, 0.75, 0.75, 1, 1]
    assert ck.auc(np.c_[np.r_[negatives, positives]], [0] * 4 + [1] * 4) == 15 / 16


def test_a_line_misses_a_u_and_a_spline_does_not():
    for seed in SEEDS:
        X, y = ck.datasets.bent_line(curvature=1, seed=seed)
        assert ck.r_squared(X, y) < 0.15 and ck.spline_r_squared(X, y) > 0.85


def test_more_pieces_lift_the_noise_and_more_rows_sink_it():
    def scores(n, pieces):
        samples = (ck.datasets.four_gaussians(n, noise_features=9, seed=seed) for seed in SEEDS)
        return np.array([ck.spline_r_squared(*data, pieces) for data in samples])

    stiff, supple = scores(50, 2), scores(50, 25)
    assert (stiff.argmax(axis=1) == 0).all()
    assert (stiff[:, 0] - stiff[:, 1:].max(axis=1) > supple[:, 0] - supple[:, 1:].max(axis=1)).all()
    assert 0.44 < supple[:, 1:].mean() < 0.56 and scores(400, 25)[:, 1:].mean() < 0.1


def test_scores_add_up_for_fishers_discriminant_when_features_are_uncorrelated():
    y = np.arange(100_000) % 2
    X = np.random.default_rng(0).normal(size=(len(y), 3)) * [1, 2, 3] + np.outer(y, [1, 3, 2])
    for pair in combinations(range(3), 2):
        projected = LinearDiscriminantAnalysis().fit_transform(X[:, pair], y)
        assert ck.fisher_score(projected, y) == pytest.approx(
            ck.fisher_score(X[:, pair], y).sum(), rel=0.02
        )


def test_with_unequal_classes_the_error_rate_flatters_a_useless_feature():
    X, y = np.random.default_rng(0).normal(size=(1000, 100)), np.arange(1000) < 50
    assert ck.threshold_accuracy(X, y).min() >= 0.95 and ck.auc(X, y).max() < 0.65


def test_ranking_beforehand_flatters(lesson):
    true, shuffled = (
        np.array([lesson["accuracy_curves"](s, seed) for seed in range(12)]) for s in (False, True)
    )
    twenty = lesson["sizes"].index(20)
    assert np.quantile(true[:, 0, twenty], [0.25, 0.75]) == pytest.approx(0.45, abs=0.05)
    assert np.quantile(true[:, 0, -1], [0.25, 0.75]) == pytest.approx(0.65, abs=0.05)
    assert true[:, 1, twenty].mean() == pytest.approx(0.65, abs=0.03)
    assert (true[:, 1, twenty] > true[:, 0, twenty] + 0.05).all()
    assert shuffled[:, 0].mean() == pytest.approx(1 / 8, abs=0.04)
    assert (shuffled[:, 1].max(axis=1) > 3 / 8).all()


def test_the_best_tumour_features_repeat_each_other(lesson):
    sizes = [name for name in lesson["best"].names if "concave" not in name]
    assert len(sizes) == 3 and lesson["tumours"].X[sizes].corr().round(2).min().min() >= 0.97


def test_scikit_learn_agrees_at_work(lesson):
    X, y = lesson["X_train"], lesson["y_train"]
    assert f_classif(X, y)[0] == pytest.approx(ck.anova_f(X, y))
    assert all(lesson["theirs"] == lesson["ours"]) and all(lesson["ours"] == lesson["y_test"])
