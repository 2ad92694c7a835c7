from itertools import combinations

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, StratifiedKFold, cross_val_score
from sklearn.neighbors import NearestCentroid
from sklearn.pipeline import make_pipeline

import coursekit as ck
from tests.awkward import AnySelection, sample

METHODS = [
    ck.r_squared,
    ck.lasso_selection,
    ck.l0_rescaling,
    ck.recursive_elimination,
    ck.forward,
    ck.backward,
]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("classifies", [True, False])
def test_the_curve_equals_a_cross_validated_pipeline(method, classifies):
    X, y = ck.datasets.sparse_linear(60, 8, noise=2, correlation=0.8)
    y, model = (y > 0, NearestCentroid()) if classifies else (y, LinearRegression())
    recipe = ck.training_fit if method in (ck.forward, ck.backward) else None
    curve = ck.validation_curve(X, y, method, [5, 1, 3], cv=3, criterion=recipe)
    folds = (StratifiedKFold if classifies else KFold)(3, shuffle=True, random_state=0)
    scoring = "r2" if not classifies else curve.measure.replace(" ", "_")
    for k, scores in zip([1, 3, 5], curve.scores.T):
        pipeline = make_pipeline(ck.Selector(method, k, criterion=recipe), model)
        assert scores == pytest.approx(cross_val_score(pipeline, X, y, cv=folds, scoring=scoring))
    assert curve.mean[curve.sizes == curve.best] == curve.mean.max()
    top = curve.mean.argmax()
    assert curve.enough == curve.sizes[curve.mean >= curve.mean[top] - curve.error[top] - 1e-12][0]


def test_noise_scores_chance_inside_the_folds_and_far_more_before_them():
    inside, before = [], []
    for seed in range(20):
        X, y = ck.datasets.two_gaussians(50, relevant=0, noise_features=2000, seed=seed)
        inside.append(ck.validation_curve(X, y, ck.anova_f, [20]).mean[0])
        before.append(ck.cross_validated(X, y)(ck.top_k(X, y, ck.anova_f, 20).features))
    assert np.mean(inside) == pytest.approx(0.5, abs=0.05)
    assert np.mean(before) == pytest.approx(0.95, abs=0.03)


def test_a_method_that_keeps_nothing_scores_as_guessing():
    curve = ck.validation_curve(np.ones((60, 4)), sample()[1], ck.probe_forward)
    assert curve.sizes.tolist() == [1, 2, 3, 4] and (curve.mean == curve.guessing).all()
    assert ck.stability(np.ones((60, 4)), sample()[1], ck.probe_forward, None).features == []


def test_groups_stay_whole_and_no_row_is_seen_twice():
    X, y = sample()
    X[:, 0], groups, seen = np.arange(60), np.arange(60) % 12, []

    def spy(X, y, groups=None):
        assert np.array_equal(groups, X[:, 0] % 12) and len(set(X[:, 0])) == len(X) < 60
        seen.append(set(np.unique(groups, return_counts=True)[1]))
        return ck.anova_f(X, y)

    ck.validation_curve(X, y, spy, [1, 2], groups=groups, cv=3)
    ck.stability(X, y, spy, 2, groups, bootstraps=4)
    assert seen == [{5}] * 7


def test_the_index_is_the_mean_overlap_above_chance():
    result = ck.stability(*ck.datasets.sparse_linear(40, 30, noise=3), ck.r_squared, 5)
    overlap = np.mean([len({*a} & {*b}) for a, b in combinations(result.subsets, 2)])
    assert result.index == pytest.approx((overlap - 25 / 30) / (5 - 25 / 30))
    assert result.frequencies.sum() == pytest.approx(5)
    assert result.features == ck.ranked(result.frequencies)[:5].tolist()


def test_stability_takes_searches_scores_without_labels_and_the_selector():
    X, y = sample()
    assert ck.stability(X, y, ck.forward, 1, bootstraps=3).features == [1]
    assert ck.stability(X, None, lambda X: X.var(axis=0), 1).features == [1]
    selector = ck.Selector(ck.stability, 2, options={"method": ck.auc}).fit(X, y)
    assert selector.selection_.features == [1, 3]


class TestStability(AnySelection):
    @pytest.fixture
    def select(self):
        return lambda X, y, k: ck.stability(X, y, ck.anova_f, k, bootstraps=3)
