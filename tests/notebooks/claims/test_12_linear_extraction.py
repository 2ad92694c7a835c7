"""What lesson 12 says, over many samples."""

import numpy as np
import pytest

import coursekit as ck
from tests.notebooks.running import ROOT, run

SEEDS = range(30)


@pytest.fixture(scope="module")
def lesson():
    return run(ROOT / "lessons" / "12_linear_extraction.ipynb")[0]


def pair(correlation, seed):
    covariance = [[1, correlation], [correlation, 1]]
    return ck.datasets.gaussian_classes([0, 0], covariance, n=400, seed=seed).X


def test_the_numbers_worked_by_hand():
    X = np.array([[2, 2], [-2, -2], [1, -1], [-1, 1]])
    assert np.cov(X.T, bias=True).tolist() == [[2.5, 1.5], [1.5, 2.5]]
    assert ck.pca(X, 2).values == pytest.approx([4, 1])
    assert ck.excess_kurtosis([[1, 2], [1, 0], [-1, 0], [-1, -2]]) == pytest.approx([-2, -1])
    white = ck.pca(np.random.default_rng(0).normal(size=(50, 3)), 3).Z
    three = white / white.std(axis=0) @ np.linalg.cholesky(0.64 + 0.36 * np.eye(3)).T
    found = ck.factor_analysis(three, 1, tolerance=1e-12)
    assert found.loadings == pytest.approx(0.8, 1e-4) and found.noise == pytest.approx(0.36, 1e-4)


def test_the_first_component_stays_at_45_degrees_until_the_units_change():
    for seed in SEEDS:
        X = pair(0.4, seed)
        X = X / X.std(axis=0)
        found, stretched = ck.pca(X, 1), ck.pca(X * [1, 2], 1)
        assert found.weights == pytest.approx(0.5**0.5) and abs(found.values - 1.4) < 0.15
        assert stretched.weights[1] > 0.93


def test_pca_follows_the_worst_gauge_and_factor_analysis_ignores_it():
    for seed in SEEDS:
        X, truth = ck.datasets.noisy_gauges(noise=4, seed=seed)
        factor = ck.factor_analysis(X, 1)
        assert ck.pca(X, 1).weights[4] > 0.95 and abs(factor.weights[4]) < 0.02
        assert ck.r_squared(factor.Z, truth) > 0.9
        X = ck.datasets.noisy_gauges(noise=0.5, seed=seed).X
        assert ck.r_squared(ck.pca(X, 1).Z, ck.factor_analysis(X, 1).Z[:, 0]) > 0.99


def test_one_outlier_misleads_kurtosis_and_not_negentropy():
    for rng in map(np.random.default_rng, SEEDS):
        X = np.c_[rng.uniform(size=5000), rng.laplace(size=5000), np.r_[15, rng.normal(size=4999)]]
        assert abs(ck.excess_kurtosis(X)).argmax() == ck.negentropy(X).argmin() == 2
        for order, expected in {"kurtosis": [2, 1, 0], "negentropy": [1, 0, 2]}.items():
            Z = ck.ica(X @ (np.eye(3) + 1), 3, order=order).Z
            assert [ck.r_squared(X, z).argmax() for z in Z.T] == expected


def test_only_ica_unmixes_and_only_what_is_not_gaussian():
    def match(method, gaussian):
        samples = (ck.datasets.mixed_signals(mixing=0.6, gaussian=gaussian, seed=s) for s in SEEDS)
        return np.array([[ck.r_squared(method(X, 2).Z, s).max() for s in S.T] for X, S in samples])

    assert match(ck.ica, False).min() > 0.98 and match(ck.pca, False).mean(axis=1).max() < 0.6
    assert match(ck.ica, True).min() < 0.6 < 0.9 < match(ck.ica, True).max()


def test_the_wines_need_eight_components_for_nine_tenths(lesson):
    assert np.sum(lesson["shares"].cumsum() < 0.9) + 1 == 8


def test_the_digits_need_21_components_for_nine_tenths(lesson):
    explained = lesson["variances"].cumsum() / lesson["pixels"].var(axis=0).sum()
    assert explained[19] < 0.9 < explained[20] and round(explained[9], 2) == 0.74


def test_fastica_by_hand_and_the_rounds_that_follow():
    coins = np.array([[1, 1], [-1, -1], [1, -1], [-1, 1]])

    def angles(w):
        for _ in range(4):
            moved = np.mean(coins * (coins @ w)[:, None] ** 3, axis=0) - 3 * w
            assert moved == pytest.approx(-2 * w**3, abs=1e-12)
            w = moved / np.linalg.norm(moved)
            yield round(np.degrees(np.arctan2(abs(w[1]), abs(w[0]))))

    assert list(angles(np.array([0.8, 0.6]))) == [23, 4, 0, 0]
    assert list(angles(np.array([np.cos(np.radians(50)), np.sin(np.radians(50))])))[-1] == 90


def test_scikit_learn_makes_the_same_features(lesson):
    X = lesson["StandardScaler"]().fit_transform(lesson["wines"])
    for theirs, ours in lesson["rivals"]:
        Z = theirs.fit_transform(X)
        assert min(ck.r_squared(Z, z).max() for z in ours.fit_transform(X).T) > 0.9995
