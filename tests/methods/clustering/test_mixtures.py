"""EM, and the choice of the number of clusters."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.stats import multivariate_normal
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture

import coursekit as ck
from coursekit.methods.clustering.counts import cheapest_merger
from coursekit.methods.clustering.mixture import e_step, m_step
from tests.awkward import forms, sample

PATHS = [ck.merge_down, ck.split_up]


def four_class(seed=0, noise_features=1):
    X = ck.datasets.dy_brodley("4-class", 300, noise_features, seed).X
    return (X - X.mean(axis=0)) / X.std(axis=0)


@pytest.mark.parametrize("seed", range(4))
def test_em_agrees_with_scikit_learn_from_the_same_start(seed):
    X, new, K = four_class(seed), four_class(seed + 10), seed + 3
    fit = ck.gaussian_mixture(X, K, start=X[:K], rounds=15, tolerance=0, ridge=1e-6)
    start = fit.history[0]
    theirs = GaussianMixture(
        K, tol=0, max_iter=15, weights_init=start.weights, means_init=start.means,
        precisions_init=np.linalg.inv(start.covariances), init_params="random",
    )  # fmt: skip
    with pytest.warns(ConvergenceWarning):
        theirs.fit(X)
    for ours, expected in [
        (fit.weights, theirs.weights_),
        (fit.means, theirs.means_),
        (fit.covariances, theirs.covariances_),
        (fit.log_density(new), theirs.score_samples(new)),
        (fit.memberships(new), theirs.predict_proba(new)),
        (fit.labels, theirs.predict(X)),
        (fit.bic, -theirs.bic(X) / 2),
    ]:
        np.testing.assert_allclose(ours, expected, 1e-7, 1e-9)


@pytest.mark.parametrize("seed", range(5))
def test_the_two_steps_never_lower_the_likelihood(seed):
    X = four_class(seed)
    memberships, values = np.random.default_rng(seed).dirichlet(np.ones(3), len(X)), []
    for _ in range(60):
        memberships, log_density = e_step(X, m_step(X, memberships, np.zeros(3)))
        values.append(log_density.sum())
    assert np.diff(values).min() > -1e-9 and values[-1] > values[0] + 10


def test_the_history_is_what_its_likelihoods_say_and_rises_on_rounded_data():
    X = ck.datasets.iris().X.round()
    fit = ck.gaussian_mixture(X, 3, tolerance=0)
    values = [mixture.log_density(X).sum() for mixture in fit.history]
    np.testing.assert_allclose(values, fit.log_likelihoods)
    assert (np.diff(fit.log_likelihoods) >= 0).all() and (fit.history[-1].means == fit.means).all()


def test_one_new_row_has_a_density_however_far_out():
    fit = ck.gaussian_mixture(X := four_class(), 1)
    expected = multivariate_normal(fit.means[0], fit.covariances[0]).logpdf(row := X[:1] + 1000)
    for form in (row, row.tolist(), pd.DataFrame(row), sparse.csr_array(row)):
        assert fit.log_density(form) == pytest.approx([expected])
    assert ck.gaussian_mixture(X, 4).memberships(row).sum() == pytest.approx(1)


def test_copies_constants_units_and_offsets_leave_the_clusters_alone():
    X, y = ck.datasets.rectangle(width=14, height=12)
    for table in (np.c_[X, X], np.c_[X, np.full(200, 0.1)], X * [1e-8, 1e8], X + 1e9):
        assert adjusted_rand_score(ck.gaussian_mixture(table, 4).labels, y) == 1
        for path in PATHS:
            assert adjusted_rand_score(path(table).best.labels, y) == 1


def test_tied_rows_and_emptied_clusters():
    tied = np.repeat([[0.0, 1], [5, 2]], 20, axis=0)
    assert ck.gaussian_mixture(tied, 5).clusters == 2
    assert ck.gaussian_mixture(np.ones((9, 2)), 3).clusters == 1
    for path in PATHS:
        assert path(tied).best.clusters == 2 and path(np.ones((9, 2))).best.clusters == 1
        assert path([[0, 1, 2], [1, 5, 3]]).best.clusters == 1
    emptied = ck.gaussian_mixture(four_class(), 2, start=[[0, 0, 0], [1e4, 0, 0]])
    assert emptied.clusters == 1 and np.isfinite(emptied.bic)


def test_the_form_of_x_does_not_matter():
    X = sample()[0]
    expected = ck.gaussian_mixture(X, 2).log_likelihood
    for name, form in forms(X).items():
        assert ck.gaussian_mixture(form, 2).log_likelihood == pytest.approx(expected), name


def test_merging_matches_the_moments_of_the_pair():
    X = four_class()
    fit = ck.gaussian_mixture(X, 2)
    before, after = m_step(X, fit.memberships(X), np.zeros(3)), cheapest_merger(X, fit, np.zeros(3))
    shares, gap = before.weights, before.means[0] - before.means[1]
    spread = np.tensordot(shares, before.covariances, 1) + shares.prod() * np.outer(gap, gap)
    np.testing.assert_allclose(after.means[0], shares @ before.means, atol=1e-12)
    np.testing.assert_allclose(after.covariances[0], spread)


@pytest.mark.parametrize("path", PATHS)
def test_bic_finds_the_number_of_clusters(path):
    assert [path(four_class(seed, 0)).best.clusters for seed in range(4)] == [4] * 4
    assert "BIC chooses 4" in repr(path(four_class(0, 0)))


@pytest.mark.parametrize("path", PATHS)
def test_neither_ties_nor_a_handful_of_rows_pass_for_a_cluster(path):
    for seed in range(4):
        rng = np.random.default_rng(seed)
        assert path(rng.normal(0, 1.5, (200, 1)).round()).best.clusters == 1
        assert path(rng.normal(size=(100, 14))).best.clusters == 1


@pytest.mark.parametrize("spread", [0.8, 1.5, 3])
@pytest.mark.parametrize("n", [200, 2000])
def test_a_rounded_gaussian_is_one_cluster_and_two_are_two(spread, n):
    rng = np.random.default_rng(0)
    X = rng.normal(0, spread, (n, 1))
    assert ck.merge_down(X.round(), tolerance=1e-4).best.clusters == 1
    X[::2] += round(10 * spread)
    assert ck.merge_down(X.round(), tolerance=1e-4).best.clusters == 2


def test_bad_input_is_refused_with_its_cause():
    X = four_class()
    for cause, call in {
        "from 1 to 300": lambda: ck.gaussian_mixture(X, 0),
        "ridge": lambda: ck.gaussian_mixture(X, 2, ridge=0),
        r"shape \(2, 3\)": lambda: ck.gaussian_mixture(X, 2, start=X[:3]),
        "'x1'": lambda: ck.gaussian_mixture(X * [1, np.nan, 1], 2),
        "1,000 features": lambda: ck.gaussian_mixture(sparse.eye_array(10**5), 2),
        "rows of 3": lambda: ck.gaussian_mixture(X, 2).predict(X[:, :2]),
        "from 1 to 30": lambda: ck.merge_down(X, 31),
        "tolerance": lambda: ck.split_up(X, tolerance=-1),
    }.items():
        with pytest.raises(ValueError, match=cause):
            call()
