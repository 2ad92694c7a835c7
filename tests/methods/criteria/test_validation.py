import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import (
    GroupKFold,
    KFold,
    LeaveOneOut,
    ShuffleSplit,
    StratifiedKFold,
    cross_val_score,
)
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import coursekit as ck
from tests.awkward import sample

TWINS = {
    "nearest_mean": NearestCentroid(),
    "naive_bayes": GaussianNB(var_smoothing=0),
    "least_squares": LinearRegression(),
}


def problem(seed, model, n=53, d=7):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, d)) @ rng.normal(size=(d, d)) * rng.uniform(0.1, 5, d)
    y = X[:, 0] / X[:, 0].std() + rng.normal(size=n)
    return X, y if model == "least_squares" else np.digitize(y, np.quantile(y, [0.2, 0.5]))


def assert_agrees(criterion, oracle, subset=(4, 0, 2)):
    others = np.setdiff1d(range(criterion.d), subset)
    assert criterion(subset) == pytest.approx(oracle(subset))
    assert criterion.added((), others) == pytest.approx([oracle([j]) for j in others])
    assert criterion.added(subset, others) == pytest.approx([oracle([*subset, j]) for j in others])
    assert criterion.removed(subset) == pytest.approx(
        [oracle([i for i in subset if i != j]) for j in subset]
    )


@pytest.mark.parametrize("model", TWINS)
@pytest.mark.parametrize(
    ("seed", "cv"), [(0, 5), (1, 3), (2, ShuffleSplit(3, test_size=0.3, random_state=0))]
)
def test_closed_forms_equal_scikit_learn(model, seed, cv):
    X, y = problem(seed, model)
    scoring = "r2" if model == "least_squares" else "accuracy"
    criterion = ck.cross_validated(X, y, model, cv, scoring=scoring, seed=seed)
    if isinstance(cv, int):
        splitter = KFold if model == "least_squares" else StratifiedKFold
        cv = splitter(cv, shuffle=True, random_state=seed)
    assert_agrees(
        criterion, lambda s: cross_val_score(TWINS[model], X[:, list(s)], y, cv=cv).mean()
    )
    guesser = DummyRegressor() if model == "least_squares" else DummyClassifier()
    assert criterion([]) == pytest.approx(cross_val_score(guesser, X, y, cv=cv).mean())
    assert criterion.removed((3,)) == pytest.approx([criterion.empty])


@pytest.mark.parametrize("model", ["nearest_mean", "naive_bayes", SVC()])
def test_balanced_accuracy(model):
    X, y = problem(0, model)
    twin, options = (
        TWINS.get(model, model),
        {"scoring": "balanced_accuracy", "cv": StratifiedKFold(3)},
    )
    criterion = ck.cross_validated(X, y, model, **options)
    assert_agrees(criterion, lambda s: cross_val_score(twin, X[:, list(s)], y, **options).mean())


@pytest.mark.parametrize("model", TWINS)
def test_updates_stay_exact_with_copies_constants_and_more_features_than_rows(model):
    X, y = problem(1, model, n=30, d=80)
    X[:, 1], X[:, 3], X[:, 5], X[1:, 6] = X[:, 0], 0.1, X[:, 0] - X[:, 2], 0
    criterion = ck.cross_validated(X, y, model, cv=3)
    for subset in [(4, 0, 2), (0, 1, 3), tuple(range(7, 26)), tuple(range(75))]:
        assert_agrees(criterion, criterion, subset)


@pytest.mark.parametrize("seed", range(3))
def test_training_fit_equals_refitting(seed):
    X, y = problem(seed, "least_squares")
    X[:, 1], X[:, 3] = X[:, 0], 0.1
    criterion = ck.training_fit(X, y)
    for subset in [(4, 0, 2), (4, 0, 2, 1, 3), (5, 6)]:
        assert_agrees(
            criterion,
            lambda s: LinearRegression().fit(X[:, list(s)], y).score(X[:, list(s)], y),
            subset,
        )
    assert criterion.monotone and not ck.cross_validated(X, y, "least_squares").monotone


def test_updates_keep_their_digits_on_nearly_dependent_spectra():
    X, y = ck.datasets.meats()
    for criterion in (ck.training_fit(X, y), ck.cross_validated(X, y, "least_squares")):
        for step in ck.forward(criterion, 30).steps:
            assert step.value == pytest.approx(criterion(step.subset), abs=1e-7)


def test_sparse_and_dense_agree_where_a_class_has_no_spread():
    X, y = np.random.default_rng(0).poisson(0.1, (60, 30)), np.arange(60) % 3
    for model in ("nearest_mean", "naive_bayes"):
        a, b = (
            ck.cross_validated(form, y, model).added((0, 1), np.arange(2, 30))
            for form in (X, sparse.csr_array(X))
        )
        assert a == pytest.approx(b)


@pytest.mark.parametrize("model", ["nearest_mean", "naive_bayes"])
def test_a_column_that_is_the_class_is_perfect_and_a_constant_changes_nothing(model):
    X, y = sample(classes=3)
    criterion = ck.cross_validated(np.c_[X, 0.1 * y, np.full(60, 0.1)], y, model)
    assert criterion([5]) == pytest.approx(1) and criterion([3, 6]) == criterion([3])


@pytest.mark.parametrize("model", ["nearest_mean", KNeighborsClassifier(1)])
def test_generators_and_groups_serve_every_step(model):
    X, y = sample()
    groups = np.arange(60) // 6
    runs = [
        ck.forward(ck.cross_validated(X, y, model, cv, groups), 3)
        for cv in (GroupKFold(3), GroupKFold(3).split(X, y, groups))
    ]
    oracle = cross_val_score(
        TWINS.get(model, model), X[:, runs[0].features], y, groups=groups, cv=GroupKFold(3)
    )
    assert runs[0].value == runs[1].value == pytest.approx(oracle.mean())


def test_groups_stop_the_leak_by_default():
    rng = np.random.default_rng(0)
    groups = np.tile(np.arange(60), 5)
    X, y = rng.normal(size=(60, 3))[groups], groups % 2
    assert ck.cross_validated(X, y, KNeighborsClassifier(1))([0, 1, 2]) > 0.98
    assert ck.cross_validated(X, y, KNeighborsClassifier(1), groups=groups)([0, 1, 2]) < 0.75
    for cv in (KFold(5), list(KFold(5).split(X))):
        with pytest.raises(ValueError, match="leaks"):
            ck.cross_validated(X, y, cv=cv, groups=groups)


def test_a_wrapper_passes_nan_to_a_pipeline_that_imputes():
    X, y = sample()
    X = pd.DataFrame(X, columns=list("abcde"))
    X.iloc[::7, 1] = np.nan
    assert ck.forward(ck.cross_validated(X, y, make_pipeline(SimpleImputer(), SVC())), 1).names == [
        "b"
    ]
    with pytest.raises(ValueError, match=r"\['b'\].*NaN"):
        ck.forward(ck.cross_validated(X, y, SVC()), 1)


def test_a_random_estimator_gives_one_value_for_any_n_jobs():
    X, y = sample(classes=3)
    tree, subsets = DecisionTreeClassifier(splitter="random"), [(0, 1), (1, 0), (2, 3)]
    one, two = (ck.cross_validated(X, y, tree, n_jobs=jobs).values(subsets) for jobs in (1, 2))
    assert list(one) == list(two) and one[0] == one[1] and tree.random_state is None


def test_bad_options_name_their_cause():
    X, y = sample()
    for cause, options in [
        ("nearest_mean", {"model": "nearest mean"}),
        ("from 2 to 30", {"cv": 1}),
        ("no folds", {"cv": iter([])}),
        ("undefined", {"model": "least_squares", "cv": LeaveOneOut()}),
    ]:
        with pytest.raises(ValueError, match=cause):
            ck.cross_validated(X, y, **options)
    with pytest.raises(ValueError, match="from 0 to 4"):
        ck.cross_validated(X, y)([5])


@pytest.mark.parametrize("model", ["nearest_mean", "naive_bayes"])
@pytest.mark.parametrize("n", [35, 60, 77])
def test_equal_accuracies_are_the_same_number_in_a_batch_or_alone(model, n):
    criterion = ck.cross_validated(*ck.datasets.two_gaussians(n, gap=6), model)
    subsets = [(j, (j + 1) % 10) for j in range(10)]
    assert criterion.values(subsets).tolist() == list(map(criterion, subsets))
    assert criterion([0, 1]) == 1
