from functools import partial

import numpy as np
import pytest
from sklearn import inspection
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures
from sklearn.tree import DecisionTreeClassifier

import coursekit as ck
from tests.awkward import sample

SCORES = [
    partial(ck.sensitivity, model=LinearRegression()),
    partial(ck.permutation_importance, model=LinearRegression()),
    partial(ck.tree_importance, trees=3),
]


def test_sensitivity_is_the_mean_squared_slope():
    X = np.random.default_rng(0).normal(size=(50, 3)) * [1, 5, 2]
    model = make_pipeline(PolynomialFeatures(), LinearRegression())
    expected = np.array([np.mean((2 * X[:, 0]) ** 2), 9, 0]) * X.var(axis=0)
    assert ck.sensitivity(X, X[:, 0] ** 2 + 3 * X[:, 1], model) == pytest.approx(expected)


def test_permutation_importance_agrees_with_scikit_learn():
    X, y = ck.datasets.two_gaussians(400, noise_features=2)
    train, test = np.arange(200), np.arange(200, 400)
    model = LinearDiscriminantAnalysis().fit(X[train], y[train])
    expected = inspection.permutation_importance(
        model, X[test], y[test], n_repeats=60, random_state=0
    )
    ours = ck.permutation_importance(X, y, model, cv=[(train, test)], repeats=60)
    assert ours == pytest.approx(expected.importances_mean, abs=0.015)


def test_an_overfitted_model_gives_noise_no_permutation_importance():
    X, y = ck.datasets.two_gaussians(400, relevant=0, noise_features=5)
    assert abs(ck.permutation_importance(X, y, DecisionTreeClassifier())).max() < 0.06


def test_one_tree_by_hand():
    X = [[0, 0], [0, 0], [0, 1], [0, 1], [1, 0], [1, 0], [1, 1], [1, 1]]
    assert ck.tree_importance(X, [0.5, 0.5, 1.5, 1.5, 3.5, 3.5, 4.5, 4.5], 1) == pytest.approx(
        [0.9, 0.1]
    )


@pytest.mark.parametrize("score", SCORES)
def test_a_constant_scores_nothing_and_the_selector_works(score):
    X, y = sample()
    X[:, 0] = 0.1
    assert score(X, y)[0] == 0
    assert ck.Selector(score, 1).fit(X, y).selection_.features == [1]


def test_a_wide_table_or_a_model_that_is_none_is_refused():
    with pytest.raises(ValueError, match="at most 2,000"):
        ck.sensitivity(*ck.datasets.sparse_linear(5, 2001), LinearRegression())
    with pytest.raises(TypeError, match="estimator"):
        ck.permutation_importance(*sample(), "forest")
