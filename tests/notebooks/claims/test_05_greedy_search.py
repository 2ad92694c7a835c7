"""What lesson 05 says, over many samples."""

import numpy as np
import pytest
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import coursekit as ck
from tests.notebooks.running import ROOT, run


@pytest.fixture(scope="module")
def lesson():
    return run(ROOT / "lessons" / "05_greedy_search.ipynb")[0]


def test_the_tree_and_the_svm_worked_by_hand():
    X, y = np.c_[[0, 0, 0, 1, 1, 1, 1, 1]], [0, 0, 0, 0, 1, 1, 1, 1]
    assert DecisionTreeClassifier().fit(X, y).tree_.impurity == pytest.approx([0.5, 0, 0.32])
    for far in (9, 90):
        svm = SVC(kernel="linear", C=100).fit(np.c_[[0, 1, 5, far]], [0, 0, 1, 1])
        assert svm.support_vectors_.ravel().tolist() == [1, 5]
        assert svm.decision_function([[3]]) == pytest.approx(0, abs=0.01)
    svm = SVC(gamma=0.1).fit([[1], [5]], [0, 1])
    assert svm.dual_coef_.tolist() == [[-1, 1]]
    assert svm.decision_function([[2]]) == pytest.approx(-0.50, abs=0.005)


def test_the_svm_overfits_at_high_gamma_and_underfits_at_low():
    def errors(gamma, C=1):
        samples = (ck.datasets.xor(n=600, noise=1.5, seed=seed) for seed in range(20))
        wrong = [SVC(gamma=gamma, C=C).fit(X[:100], y[:100]).predict(X) != y for X, y in samples]
        return np.array([[w[:100].mean(), w[100:].mean()] for w in wrong]).T

    training, held_out = errors(100)
    assert training.max() <= 0.02 and held_out.min() > 0.4
    assert errors(0.1).max() < 0.25 < errors(0.001).min()
    assert errors(0.1, C=100)[0].mean() < errors(0.1)[0].mean()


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
    held = [sorted(step.subset) for step in ck.plus_l_minus_r(J, 2).steps[1:]]
    assert held == [[0], [0, 1], [0], [0, 1], [0, 1, 2], [1, 2]]


def test_the_wines_first_feature_gains_most(lesson):
    start, first, *_, fourth = lesson["picked"].steps
    assert [start.value, first.value] == pytest.approx([0.33, 0.8], abs=0.01)
    assert np.ptp(fourth.values) < 0.06


def test_the_shapes_in_the_shortcut(lesson):
    J = ck.cross_validated(*lesson["wines"])
    distances, candidates = J.total((0, 1)), np.arange(2, 13)
    assert distances.shape == (3, 178, 1) and J.terms(candidates).shape == (3, 178, 11)
    assert J.with_each(distances, candidates) == pytest.approx([J([0, 1, j]) for j in candidates])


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


def test_scikit_learn_picks_what_we_do_and_the_wrapper_beats_the_ranking(lesson):
    X, y, ours = lesson["X"], lesson["y"], lesson["ours"]
    assert (lesson["theirs"].get_support() == ours.get_support()).all()
    assert round(ours.selection_.value, 3) == 0.956 and round(lesson["scores"].mean(), 3) == 0.950
    assert X[ck.top_k(X, y, ck.anova_f, k=3).names].corr().min(axis=None) > 0.8
    models = [lesson["pipeline"](selector) for selector in lesson["selectors"].values()]
    for seed in range(1, 4):
        folds = StratifiedKFold(5, shuffle=True, random_state=seed)
        *others, wrapper = (
            cross_val_score(model, X.to_numpy(), y, cv=folds, scoring="balanced_accuracy").mean()
            for model in models
        )
        assert wrapper > max(others)
