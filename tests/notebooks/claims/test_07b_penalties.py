"""What lesson 07b says, over many samples."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import coursekit as ck
from coursekit.methods.embedded.grouped import shrink_group
from tests.notebooks.running import ROOT, run

SEEDS = range(100)


@pytest.fixture(scope="module")
def lesson():
    return run(ROOT / "lessons" / "07b_penalties.ipynb")[0]


def test_the_numbers_worked_by_hand():
    for p, expected in [(2, [1, 0.2]), (1, [1.5, 0]), (0, [2, 0])]:
        assert ck.lp_weights([2, 0.4], p, 0.5) == pytest.approx(expected, abs=1e-3)
    G = np.array([[1, 0.5], [0.5, 1]])
    X = np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]]) @ np.linalg.cholesky(G).T
    y = X @ np.linalg.solve(G, [2, 1.2])
    assert ck.lasso(X, y, 0.5) == pytest.approx([1.5, 0])
    assert ck.lasso(X[:, 1:], y, 0.5) == pytest.approx([0.7])
    assert shrink_group(np.array([3, 4]), 1) == pytest.approx([2.4, 3.2])
    assert not shrink_group(np.array([3, 4]), 5).any()


def test_only_p_up_to_one_gives_zeros():
    for p in np.arange(0.25, 2.1, 0.25):
        assert (ck.lp_weights([2, 0.8], p, 0.9)[1] == 0) == (p <= 1)


def test_the_lasso_often_prefers_a_close_twin():
    def sample(correlation, seed):
        return ck.datasets.sparse_linear(n=50, noise=1.5, correlation=correlation, seed=seed)

    weights = np.array([ck.lasso(*sample(0.99, seed), 0.4) for seed in range(300)])
    assert np.mean(weights[:, 3] > weights[:, 0]) == pytest.approx(1 / 3, abs=0.07)
    firsts = [set(ck.lasso_selection(*sample(0.1, seed), 3).features) for seed in SEEDS]
    assert firsts.count({0, 1, 2}) > 65


def test_rescaling_repairs_its_first_round(lesson):
    def right(noise, at):
        steps = (lesson["rescaled"](noise, seed)[at] for seed in SEEDS)
        return np.mean([set(s.subset[: None if at else 5]) == set(range(5)) for s in steps])

    assert right(0.5, 0) < 0.35 and right(0.5, 9) == pytest.approx(0.9, abs=0.05)
    assert right(2.0, 9) < 0.2


def test_the_penalty_that_predicts_best_keeps_too_many(lesson):
    used = []
    for seed in SEEDS[:30]:
        X, y = ck.datasets.sparse_linear(n=80, d=100, relevant=5, noise=1.0, seed=seed)
        used.append(ck.lasso(X, y, lesson["penalties"][lesson["held_out_errors"](X, y).argmin()]))
    counts = np.count_nonzero(used, axis=1)
    assert counts[0] == 12 and 17 <= np.median(counts) <= 24
    assert np.array(used)[:, :5].all(axis=1).mean() > 0.95


def test_the_elastic_net_keeps_both_twins_and_more_noise():
    samples = [ck.datasets.sparse_linear(50, noise=1.5, correlation=0.99, seed=s) for s in SEEDS]
    lasso, net = (np.array([ck.elastic_net(*s, 0.4, a) for s in samples]) for a in (1, 0.5))
    assert lasso[:, [0, 3]].all(axis=1).mean() == pytest.approx(0.3, abs=0.06)
    assert net[:, [0, 3]].all(axis=1).mean() > 0.95 and np.mean(abs(net[:, 0] - net[:, 3])) < 0.2
    assert np.count_nonzero(lasso[:, 4:]) < 100 and 150 < np.count_nonzero(net[:, 4:]) < 250


def test_the_group_lasso_keeps_the_towns_and_drops_the_jobs(lesson):
    samples, groups = [lesson["towns_and_jobs"](seed) for seed in SEEDS], [0] * 5 + [1] * 5
    lasso = np.array([ck.lasso(X, y, 0.15) for X, y in samples])
    grouped = np.array([ck.group_lasso(X, y, groups, 0.15) for X, y in samples])
    assert grouped[:, :5].all() and grouped[:, 5:].any(axis=1).mean() < 0.05
    assert not lasso[:, :5].all(axis=1).any()
    assert lasso[:, 5:].any(axis=1).mean() == pytest.approx(0.3, abs=0.06)
    weakest = np.array([ck.lasso(X, y, 0.01) for X, y in samples])
    assert np.count_nonzero(weakest.reshape(-1, 5), axis=1).max() == 4


def test_eight_measurements_of_a_tumour_do_as_well_as_sixteen(lesson):
    (X, y), counts, scores = ck.datasets.breast_cancer(), [], []
    for C in (0.01, 0.1, 1):
        logistic = LogisticRegression(C=C, l1_ratio=1, solver="liblinear", random_state=0)
        model = make_pipeline(StandardScaler(), logistic).fit(X, y)
        counts.append(np.count_nonzero(logistic.coef_))
        folds = lesson["class_folds"]
        scores.append(cross_val_score(model, X, y, cv=folds, scoring="balanced_accuracy").mean())
    assert counts == [4, 8, 16] and scores == pytest.approx([0.94, 0.97, 0.97], abs=0.006)


def test_cp_follows_leave_one_out(lesson):
    assert lesson["cp"].argmin() == lesson["aic"].argmin() == 5
    assert lesson["cp"] == pytest.approx(lesson["left_out"], rel=0.005)


def test_scikit_learn_keeps_the_same_features(lesson):
    ours = ck.lasso(lesson["Z"], lesson["y"], lesson["alpha"])
    assert np.array_equal(lesson["model"][1].get_support(), ours != 0)
