from functools import partial

import numpy as np
import pytest
from scipy import sparse
from sklearn.feature_selection import RFE
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.preprocessing import scale

import coursekit as ck
from coursekit.methods.embedded.linear import ridge, target_columns
from coursekit.methods.standardising import standardised
from tests.awkward import AnyScore, AnySelection, sample

METHODS = [ck.l0_rescaling, ck.recursive_elimination, ck.prune, partial(ck.prune, refit=False)]


@pytest.mark.parametrize("seed", range(10))
def test_saliencies_equal_real_changes(seed):
    X, y = ck.datasets.sparse_linear(40, 6, correlation=0.9, seed=seed)
    X = X * np.arange(1, 7)
    full = LinearRegression().fit(X, y)
    for j in range(6):
        rest, silenced = np.delete(X, j, axis=1), np.where(np.arange(6) == j, X.mean(axis=0), X)
        refitted = LinearRegression().fit(rest, y).score(rest, y)
        assert ck.saliency(X, y)[j] == pytest.approx(full.score(X, y) - refitted)
        fixed = full.score(X, y) - full.score(silenced, y)
        assert ck.saliency(X, y, refit=False)[j] == pytest.approx(fixed)
    assert set(ck.prune(X, y, 4).features) == set(ck.backward(ck.training_fit(X, y), 4).features)


@pytest.mark.parametrize("seed", range(5))
def test_recursive_elimination_agrees_with_scikit_learn(seed):
    X, y = ck.datasets.sparse_linear(20, 30, noise=2, seed=seed)
    expected = RFE(Ridge(0.1 * 20), n_features_to_select=6).fit(scale(X), y).support_
    assert (ck.recursive_elimination(X, y, 6).mask == expected).all()


def test_ridge_on_a_large_sparse_table_agrees_with_scikit_learn():
    X, y = sparse.random_array((500, 600), density=0.03, rng=0), np.arange(500) % 3
    Y = target_columns(X, y, "classification")
    expected = Ridge(0.1 * 500).fit(scale(X.toarray()), Y).coef_.T
    np.testing.assert_allclose(ridge(standardised(X.tocsc()), Y, 0.1), expected, atol=1e-6)


def test_rescaling_recovers_a_sparse_truth_from_fewer_rows_than_features():
    samples = (ck.datasets.sparse_linear(100, 500, 5, seed=seed) for seed in range(30))
    assert sum(sorted(ck.l0_rescaling(*s).features) == [0, 1, 2, 3, 4] for s in samples) >= 27


@pytest.mark.parametrize("method", [*METHODS, ck.lasso_selection, ck.probe_forward])
def test_many_classes_work_through_the_selector(method):
    y = np.arange(200) % 4
    X = np.random.default_rng(0).normal(size=(200, 30))
    X[:, 5:9] += 3 * np.eye(4)[y]
    for table in (X, sparse.csr_array(X)):
        selector = ck.Selector(method, 4, options={"task": "classification"}).fit(table, y)
        assert selector.get_support(indices=True).tolist() == [5, 6, 7, 8]


@pytest.mark.parametrize("method", METHODS)
def test_one_column_and_constant_tables(method):
    X, y = sample()
    assert method(X[:, :1], y, 1).features == [0]
    assert method(np.ones((60, 3)), y, 2).features == [0, 1]


def test_pruning_refuses_a_wide_table():
    with pytest.raises(ValueError, match="more rows than features"):
        ck.prune(*ck.datasets.sparse_linear(10, 20), 2)


class TestSelections(AnySelection):
    @pytest.fixture(params=METHODS)
    def select(self, request):
        return request.param


class TestSaliency(AnyScore):
    @pytest.fixture(params=[True, False])
    def score(self, request):
        return partial(ck.saliency, refit=request.param)

    # A saliency depends on the other columns by design, and needs more rows than features.
    test_a_score_does_not_depend_on_the_other_columns = test_a_shuffled_id_scores_like_noise = None
