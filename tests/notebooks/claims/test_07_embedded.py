"""What lesson 07 says, over many samples."""

import numpy as np
import pytest
from sklearn.feature_selection import RFE
from sklearn.linear_model import Ridge
from sklearn.preprocessing import scale

import coursekit as ck
from tests.notebooks.running import ROOT, run

SEEDS = range(100)


@pytest.fixture(scope="module")
def lesson():
    return run(ROOT / "lessons" / "07_embedded.ipynb")[0]


def test_the_numbers_worked_by_hand():
    assert 5 * sum(range(6, 101)) == pytest.approx(25_000, rel=0.01)
    G, w = np.array([[1, 0.9], [0.9, 1]]), np.array([0.6, 0.3])
    signs = np.array([[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]])
    X = signs[:, :2] @ np.linalg.cholesky(G).T
    y = X @ w + np.sqrt(1 - w @ G @ w) * signs[:, 2]
    assert ck.saliency(X, y, refit=False)[0] == pytest.approx(0.36)
    assert ck.saliency(X, y)[0] == pytest.approx(0.36 * 0.19)
    assert np.linalg.inv(2 * G)[0] == pytest.approx([2.63, -2.37], abs=0.005)
    assert ck.training_fit([[2], [1], [0]], [3, 1, 2])([0]) == pytest.approx(0.5 / 2)


def test_the_star_pulls_harder_from_far_away():
    for position, leverage, residual in [(0, 0.1, 3.6), (8, 0.89, 0.46)]:
        x, y = np.r_[position, np.linspace(-1.5, 1.5, 9)], np.r_[4, np.zeros(9)]
        predicted = np.polynomial.Polynomial.fit(x, y, 1)(position)
        assert (predicted / 4, 4 - predicted) == pytest.approx((leverage, residual), abs=0.005)


def test_a_copy_takes_three_quarters_of_the_credit():
    for seed in SEEDS[:10]:
        X, y = ck.datasets.sparse_linear(n=500, d=3, seed=seed)
        alone, shared = (ck.permutation_importance(T, y, Ridge()) for T in (X, X[:, [0, 1, 2, 0]]))
        assert alone.argmax() == 0 and shared[0] < shared[1:3].min()
        assert shared[0] == pytest.approx(alone[0] / 4, rel=0.05)


def test_only_the_refitted_saliency_falls_with_correlation():
    for seed in SEEDS[:30]:
        X, y = ck.datasets.sparse_linear(200, 2, 1, correlation=0.95, seed=seed)
        assert ck.saliency(X, y)[0] < 0.15 and ck.saliency(X, y, refit=False)[0] > 0.55


def test_twins_share_a_weight_until_one_has_gone():
    survivors = []
    for seed in range(300):
        data = ck.datasets.sparse_linear(n=300, d=6, correlation=0.999, seed=seed)
        picked = ck.recursive_elimination(*data, k=2)
        assert set(ck.ranked(picked.steps[0].values)[:2]) == {1, 2}
        (twin,) = set(picked.features) & {0, 3}
        assert len(picked.steps[3].subset) == 2
        survivors.append(twin)
        assert picked.steps[3].values.max() > 1.7 * picked.steps[0].values[twin]
    assert survivors[0] == 3 and survivors.count(3) / 300 == pytest.approx(1 / 7, abs=0.05)


def test_leave_one_out_turns_down_but_too_late():
    peaks = []
    for seed in SEEDS[:30]:
        X, y = ck.datasets.sparse_linear(n=40, d=25, noise=1.5, seed=seed)
        order, left_out = ck.forward(ck.training_fit(X, y), k=25).features, ck.leave_one_out(X, y)
        peaks.append(1 + np.argmax([left_out(order[:k]) for k in range(1, 26)]))
    assert max(peaks) < 25 and np.mean(np.array(peaks) > 3) > 0.9


def test_impurity_flatters_noise_and_permutation_does_not(lesson):
    for seed in SEEDS[:5]:
        slope, shuffled, impurity = lesson["three_importances"](seed).values()
        assert slope.argmax() == shuffled.argmax() == impurity.argmax() == 0
        assert impurity[2:].max() > 0.9 * impurity[1] and slope[2:].min() > 0
        assert shuffled[1] > abs(shuffled[2:]).max()


def test_the_meat(lesson):
    assert lesson["spectra"].shape == (193, 100)
    worse = []
    for seed in SEEDS[:3]:
        curves, everything = lesson["meat_curves"](seed)
        ranking, pruning, elimination = curves.values()
        assert pruning[3] > 0.9
        assert ranking[1] < 0.3 and min(pruning[1], elimination[1]) > 0.75
        assert (pruning - ranking)[2:] == pytest.approx(0.015, abs=0.025)
        assert 0 < (ranking - elimination)[2:].mean() < 0.05
        worse.append(everything < pruning[3])
    assert sum(worse) >= 2
    assert np.ptp(ck.top_k(lesson["spectra"], lesson["fat"], ck.r_squared, 3).features) == 2


def test_scikit_learn_agrees(lesson):
    X, y, ridge = lesson["X_train"], lesson["y_train"], lesson["ridge"]
    theirs = RFE(ridge, n_features_to_select=4).fit(scale(X), y).support_
    assert np.array_equal(theirs, ck.recursive_elimination(X, y, k=4).mask)
    top = lesson["both"].nlargest(4, "scikit-learn")
    assert top["ours"].is_monotonic_decreasing
    assert top["ours"].to_numpy() == pytest.approx(top["scikit-learn"].to_numpy(), abs=0.03)


def test_a_linear_filter_finds_a_trend_and_misses_a_product(lesson):
    curve, product = np.mean([lesson["filtered"](seed) for seed in SEEDS[:6]], axis=0)
    assert curve[1] == pytest.approx(curve[2], abs=0.01) and curve[1] > curve[0] + 0.3
    assert product[1] < 0.2 and product[2] > 0.7
