from functools import partial

import numpy as np
import pytest
import sklearn
from sklearn.exceptions import NotFittedError
from sklearn.feature_selection import f_classif
from sklearn.model_selection import GridSearchCV, GroupKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

import coursekit as ck
from coursekit.methods.declarations import declared
from tests.awkward import sample


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "selector",
    [
        ck.Selector(ck.fisher_score, k=1),
        ck.Selector(ck.auc, k=1),
        ck.Selector(ck.pearson, k=1),
        ck.Selector(ck.forward, k=1),
        ck.Selector(ck.backward, k=1, criterion=ck.training_fit),
    ],
    ids=lambda selector: selector.method.__name__,
)
def test_scikit_learns_own_checks(selector):
    results = check_estimator(selector, on_fail=None)
    assert {r["check_name"]: str(r["exception"]) for r in results if r["status"] == "failed"} == {}


def test_names_are_kept_in_the_columns_order():
    X, y = ck.datasets.wine()
    selector = ck.Selector(ck.forward, k=3, criterion="naive_bayes").set_output(transform="pandas")
    kept = selector.fit_transform(X, y)
    assert selector.selection_.names == ck.forward(ck.cross_validated(X, y, "naive_bayes"), 3).names
    assert list(kept) == [name for name in X if name in selector.selection_.names]


def test_grid_search_reaches_k_and_the_inner_model():
    X, y = ck.datasets.xor(n=120, noise_features=2)
    pipeline = make_pipeline(
        ck.Selector(ck.backward, criterion=KNeighborsClassifier()), KNeighborsClassifier()
    )
    grid = {"selector__k": [1, 2], "selector__criterion__n_neighbors": [3]}
    search = GridSearchCV(pipeline, grid, cv=2).fit(X, y)
    assert search.best_estimator_[0].selection_.features == [0, 1]


def test_selection_in_a_pipeline_scores_chance_on_noise():
    X, y = np.random.default_rng(0).normal(size=(100, 2000)), np.arange(100) % 2
    pipeline = make_pipeline(ck.Selector(ck.anova_f, k=20), NearestCentroid())
    assert 0.3 < cross_val_score(pipeline, X, y).mean() < 0.7


def test_groups_reach_the_inner_folds():
    (X, y), seen = sample(), []

    def recipe(X, y, groups=None):
        seen.append(len(groups))
        return ck.cross_validated(X, y, cv=2, groups=groups)

    pipeline = make_pipeline(ck.Selector(ck.forward, 1, criterion=recipe), NearestCentroid())
    groups = np.arange(60) // 10
    pipeline.fit(X, y, selector__groups=groups)
    with sklearn.config_context(enable_metadata_routing=True):
        cross_val_score(pipeline, X, y, cv=GroupKFold(2), params={"groups": groups})
    assert seen == [60, 30, 30]


def test_misuse_is_explained():
    X, y = sample()
    with pytest.raises(TypeError, match="leak"):
        ck.Selector(ck.forward, criterion=ck.cross_validated(X, y)).fit(X, y)
    with pytest.raises(ValueError, match="k must be"):
        ck.Selector(ck.auc).fit(X, y)
    with pytest.raises(ValueError, match="for a search"):
        ck.Selector(ck.auc, 1, criterion=partial(ck.cross_validated, cv=3)).fit(X, y)


@pytest.mark.parametrize("score", [ck.pearson, ck.t_statistic])
def test_a_signed_score_is_ranked_by_size_through_any_partial(score):
    X = np.random.default_rng(0).normal(size=(200, 2))
    y = -3 * X[:, 0] + X[:, 1] > 0
    for form in (score, partial(score), partial(partial(score))):
        assert ck.top_k(X, y, form, 1).features == [0]
        assert ck.Selector(form, 1).fit(X, y).selection_.features == [0]
        assert ck.probe_filter(X, y, form).features[0] == 0


def test_a_search_is_known_by_its_declaration_and_not_by_a_name():
    def mine(crit, k):
        return ck.forward(crit, k)

    X, y = sample()
    expected = ck.forward(ck.cross_validated(X, y), 2).features
    with pytest.raises(TypeError, match=r"ck\.declare"):
        ck.Selector(mine, 2).fit(X, y)
    for search in (ck.declare(search=True)(mine), partial(mine)):
        assert ck.Selector(search, 2).fit(X, y).selection_.features == expected


NESTED = [name for name in ck.__all__ if declared(getattr(ck, name), "nested")]


@pytest.mark.parametrize("name", NESTED)
def test_what_is_declared_nested_is_nested_and_has_scores(name):
    X, y = ck.datasets.sparse_linear(80, 7, correlation=0.9)
    recipe = "least_squares" if name == "forward" else None
    options = {"score": ck.r_squared} if name == "top_k" else {}
    selector = ck.Selector(getattr(ck, name), criterion=recipe, options=options)
    whole = selector.set_params(k=6).fit(X, y).selection_
    for k in (1, 2, 4):
        assert whole.of_size(k) == selector.set_params(k=k).fit(X, y).selection_.subset
    assert selector.scores_.shape == (7,) and selector.scores_.argmax() in (0, 1, 2, 3)


def test_scores_are_scikit_learns_and_a_search_of_subsets_has_none():
    X, y = sample()
    assert ck.Selector(ck.anova_f, 2).fit(X, y).scores_ == pytest.approx(f_classif(X, y)[0])
    relevance = ck.mutual_information(X, y)
    for method in (ck.mrmr, ck.relevance_filter):
        assert ck.Selector(method, 2).fit(X, y).scores_ == pytest.approx(relevance)
    assert not hasattr(ck.Selector(ck.genetic, 2).fit(X, y), "scores_")


@pytest.mark.parametrize(
    "model",
    [ck.Selector(ck.anova_f, 2), ck.Extractor(ck.lda, 1), ck.MixtureBayes()],
    ids=lambda model: type(model).__name__,
)
@pytest.mark.parametrize("fitted_before", [False, True])
def test_after_a_failed_fit_it_is_not_fitted(model, fitted_before):
    X, y = sample()
    model = sklearn.clone(model).fit(X, y) if fitted_before else sklearn.clone(model)
    with pytest.raises(ValueError, match="one class"):
        model.fit(X, 0 * y)
    with pytest.raises(NotFittedError):
        (model.transform if hasattr(model, "transform") else model.predict)(X)


def test_the_manuals_call_keeps_groups_whole_in_outer_and_inner_folds():
    (X, y), people, seen = sample(), np.arange(60) // 6, []

    def recipe(X, y, groups=None):
        seen.append(np.bincount(groups, minlength=10))
        return ck.cross_validated(X, y, cv=2, groups=groups)

    pipeline = make_pipeline(ck.Selector(ck.forward, criterion=recipe), NearestCentroid())
    grid = GridSearchCV(pipeline, {"selector__k": [1]}, cv=GroupKFold(2))
    grid.fit(X, y, groups=people, selector__groups=people)
    assert [sorted(set(rows)) for rows in seen] == [[0, 6], [0, 6], [6]]
