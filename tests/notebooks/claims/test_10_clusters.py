"""What lesson 10 says, over many samples."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

import coursekit as ck
from coursekit.methods.clustering.mixture import e_step, log_likelihood, m_step
from tests.notebooks.running import ROOT, run

SEEDS = range(10)


@pytest.fixture(scope="module")
def lesson():
    return run(ROOT / "lessons" / "10_clusters.ipynb")[0]


def test_a_round_of_em_by_hand():
    X, start = np.c_[[0.0, 2, 4]], ck.Mixture(np.full(2, 0.5), np.c_[[0.0, 4]], np.ones((2, 1, 1)))
    memberships = e_step(X, start)[0]
    assert memberships[1] == pytest.approx(0.5)
    assert memberships[0, 0] / memberships[0, 1] == pytest.approx(3000, rel=0.01)
    moved = m_step(X, memberships, np.zeros(1))
    assert moved.means.round(2).tolist() == [[0.67], [3.33]]
    assert moved.covariances.round(2).ravel().tolist() == [0.89, 0.89]
    assert [round(log_likelihood(X, mixture), 1) for mixture in (start, moved)] == [-6.1, -5.5]


@pytest.mark.parametrize(("d", "parameters", "charge"), [(2, 6, 16), (10, 66, 175), (12, 91, 241)])
def test_the_price_of_one_more_cluster(d, parameters, charge):
    X = np.random.default_rng(0).normal(size=(200, d))
    one, two = (ck.gaussian_mixture(X, K) for K in (1, 2))
    assert two.parameters - one.parameters == parameters
    assert round((two.log_likelihood - two.bic) - (one.log_likelihood - one.bic)) == charge


def test_units_fool_both_scores_and_copied_noise_fools_the_loadings():
    for seed in range(30):
        X = ck.datasets.blobs(clusters=2, separation=6, noise_features=4, seed=seed).X
        for score in (ck.variance, ck.loadings):
            assert set(ck.top_k(X, None, score, 2).features) == {0, 1}
            assert score(X * [1, 1, 4, 1, 1, 1]).argmax() == 2
        assert set(ck.top_k(X / X.std(axis=0), None, ck.loadings, 2).features) == {0, 1}
        X[:, 3:5] = 0.95 * X[:, [2]] + 0.3 * X[:, 3:5]
        assert set(ck.top_k(X / X.std(axis=0), None, ck.loadings, 3).features) == {2, 3, 4}


def test_em_climbs_and_about_one_bad_start_in_six_is_stuck(lesson):
    stuck = []
    for seed in range(60):
        fit = lesson["em_run"](3, 5.0, seed)[1]
        assert (np.diff(fit.log_likelihoods) >= 0).all()
        stuck.append(adjusted_rand_score(fit.labels, np.arange(300) % 3) < 0.7)
    assert stuck[0] and 6 <= sum(stuck) <= 14


def test_six_clusters_fit_better_than_the_true_three(lesson):
    for seed in SEEDS:
        X, six = lesson["em_run"](6, 5.0, seed)
        assert six.clusters == 6 and six.log_likelihood > ck.gaussian_mixture(X, 3).log_likelihood


def test_narrower_spikes_win_on_seen_rows_and_lose_on_others(lesson):
    models = list(lesson["models"].values())
    seen, unseen = ([m.log_density(lesson[X]).sum() for m in models] for X in ("seen", "unseen"))
    assert (np.diff(seen) > 0).all() and (np.diff(unseen) < 0).all()


@pytest.mark.parametrize("path", [ck.merge_down, ck.split_up])
@pytest.mark.parametrize(
    ("separation", "noise", "K", "at_least"),
    [(5, 0, 3, 10), (5, 4, 2, 7), (5, 10, 1, 10), (2, 0, 1, 10)],
)
def test_noise_and_overlap_hide_clusters_from_bic(path, separation, noise, K, at_least):
    samples = (ck.datasets.blobs(200, 3, separation, noise, seed).X for seed in SEEDS)
    assert sum(path(X, 6, tolerance=1e-3).best.clusters == K for X in samples) >= at_least


def test_each_feature_shows_two_clusters_and_the_pair_four():
    def counts(seed):
        X = ck.datasets.dy_brodley("4-class", noise_features=0, seed=seed).X
        return [ck.merge_down(X[:, subset]).best.clusters for subset in ([0], [1], [0, 1])]

    assert sum(counts(seed) == [2, 2, 4] for seed in SEEDS) >= 9


@pytest.mark.parametrize("seed", range(3))
def test_a_good_pair_of_wine_features_beats_all_thirteen(lesson, seed):
    X, y = lesson["wines"]
    fits = (ck.merge_down(X[names], seed=seed).best for names in lesson["subsets"].values())
    every, widest, pair, ash = (pd.crosstab(f.labels, y).max(axis=1).sum() / 178 for f in fits)
    assert pair > max(every, widest) + 0.1 and round(ash, 2) == 0.40


def test_rings_and_skew_need_many_gaussians_and_logarithms_mend_the_skew():
    for seed in range(4):
        Z = np.random.default_rng(seed).normal(size=(300, 2))
        tables = ck.datasets.rings(seed=seed).X, np.exp(0.8 * Z), Z
        rings, skewed, logged = (ck.merge_down(X, 8, tolerance=1e-4).best for X in tables)
        assert rings.clusters >= 5 and skewed.clusters >= 3 and logged.clusters == 1


def test_scikit_learn_agrees_up_to_three_clusters_and_chooses_three(lesson):
    Z = lesson["Z"]
    theirs = [model[-1].bic(Z) / -2 for model in lesson["models_by_K"].values()]
    ours = [ck.gaussian_mixture(Z, K).bic for K in range(1, 6)]
    assert theirs[:3] == pytest.approx(ours[:3], abs=0.05)
    assert np.argmax(theirs) == np.argmax(ours) == 2 and ours[2] - ours[3] < 2
    assert adjusted_rand_score(lesson["theirs"], lesson["ours"]) == 1


@pytest.mark.parametrize("separation", [1.0, 8.0])
@pytest.mark.parametrize("path", ["merge down", "split up"])
def test_the_gains_stay_on_their_axis_with_ten_noise_features(lesson, separation, path):
    lesson["how_many"].picture(separation=separation, noise_features=10, path=path)
    ax = lesson["how_many"].canvas.axes[1]
    gains, (low, high) = np.concatenate([line.get_ydata() for line in ax.lines]), ax.get_ylim()
    assert low < gains.min() < -150 and gains.max() < high


def test_the_first_sample_is_at_a_local_maximum_and_some_others_only_on_a_plateau(lesson):
    def agreement(seed):
        X, fit = lesson["em_run"](3, 5.0, seed)
        longer = ck.gaussian_mixture(X, 3, start=fit, tolerance=1e-10)
        return [adjusted_rand_score(f.labels, np.arange(300) % 3) > 0.7 for f in (fit, longer)]

    assert agreement(0) == [False, False]
    assert [False, True] in map(agreement, range(60))


@pytest.mark.parametrize(("d", "fewest", "most"), [(9, 18, 20), (10, 4, 16), (11, 0, 3)])
def test_chance_gains_keep_the_paper_questions_clusters_until_ten_or_eleven(d, fewest, most):
    def kept(seed):
        X, y = np.random.default_rng(seed).normal(size=(200, d)), np.arange(200) % 2
        X[:, 0] = 0.25 * X[:, 0] + (2 * y - 1) * np.sqrt(1 - 0.25**2)
        gain = ck.cluster_likelihood(X, y) - ck.gaussian_mixture(X, 1).log_likelihood
        return gain > (1 + d + d * (d + 1) / 2) * np.log(200) / 2

    assert fewest <= sum(map(kept, range(20))) <= most
