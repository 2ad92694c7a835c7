import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import Lasso, lars_path
from sklearn.preprocessing import scale

import coursekit as ck
from tests.awkward import AnySelection


def problem(seed):
    rng = np.random.default_rng(seed)
    n, d = rng.integers(10, 60, 2)
    X = (rng.normal(size=(n, d)) + rng.normal(size=(n, 1))) * rng.uniform(0.5, 2, d) + 3
    return X, X[:, :3] @ rng.normal(size=3) + rng.normal(size=n)


def assert_optimal(X, y, w, penalty, tolerance=1e-6):
    residual = y - X @ w
    pull = (residual - residual.mean()) @ X / len(y) / penalty
    assert abs(pull).max() <= 1 + tolerance
    used = abs(w) > 1e-9
    np.testing.assert_allclose(pull[used], np.sign(w[used]), atol=tolerance)


@pytest.mark.parametrize("seed", range(20))
def test_weights_and_path_agree_with_scikit_learn(seed):
    X, y = problem(seed)
    path = ck.lasso_path(X, y)
    for penalty in (100, 0.5, 0.03):
        expected = Lasso(penalty, tol=1e-12, max_iter=10**6).fit(X, y).coef_
        np.testing.assert_allclose(ck.lasso(X, y, penalty), expected, atol=1e-7)
        np.testing.assert_allclose(path.at(penalty), expected, atol=1e-7)
    bends = lars_path(X - X.mean(axis=0), y - y.mean(), method="lasso")[0]
    np.testing.assert_allclose(path.penalties[path.penalties > 1e-3], bends[bends > 1e-3])


@pytest.mark.parametrize("seed", range(40))
def test_copies_and_ties_still_reach_the_optimum(seed):
    rng = np.random.default_rng(seed)
    X, y = rng.integers(0, 2, (12, 30)), rng.permutation(12) % 2
    X = np.c_[X, X[:, :5], 1 - X[:, :3], np.ones(12)]
    for table in (X, sparse.csr_array(X)):
        for penalty in (0.05, 0.001):
            assert_optimal(X, y, ck.lasso(table, y, penalty), penalty)
            assert_optimal(X, y, ck.lasso_path(table, y).at(penalty), penalty)


def test_nearly_collinear_spectra_reach_the_optimum():
    X, y = (np.asarray(part) for part in ck.datasets.meats())
    for penalty in (0.1, 1e-4):
        assert_optimal(X, y, ck.lasso(X, y, penalty), penalty, 1e-3)
        assert_optimal(X, y, ck.lasso_path(X, y, penalty).at(penalty), penalty, 1e-3)


@pytest.mark.parametrize("seed", range(10))
def test_selection_is_the_support_on_standardised_data(seed):
    X, y = problem(seed)
    support = np.flatnonzero(Lasso(0.05, tol=1e-12, max_iter=10**6).fit(scale(X), scale(y)).coef_)
    assert sorted(ck.lasso_selection(X, y, penalty=0.05).features) == support.tolist()
    assert ck.lasso_selection(X, y, 7).of_size(4) == ck.lasso_selection(X, y, 4).subset


def test_many_classes_keep_the_union_of_their_lassos():
    X, y = ck.datasets.wine()
    Y = (y.to_numpy()[:, None] == np.unique(y)) * 1.0
    weights = Lasso(0.15, tol=1e-10).fit(scale(X), Y / np.sqrt(Y.var(axis=0).sum())).coef_
    assert (ck.lasso_selection(X, y, penalty=0.15).mask == weights.any(axis=0)).all()


def test_limits_and_empty_results():
    X, y = ck.datasets.sparse_linear(n=8, d=30)
    assert len(ck.lasso_selection(X, y, 20).features) == 7
    nothing = ck.lasso_selection(X, y, penalty=1)
    assert nothing.features == [] and "0 of 30" in repr(nothing) and ck.replay(nothing).png
    with pytest.raises(ValueError, match="k or a penalty"):
        ck.lasso_selection(X, y)
    with pytest.raises(ValueError, match="2,000 features"):
        ck.lasso_path(sparse.eye_array(3000), np.arange(3000.0))


@pytest.mark.parametrize("correlation", [-0.6, 0, 0.8])
def test_the_search_for_two_weights_matches_closed_forms(correlation):
    G, b = np.array([[1, correlation], [correlation, 1]]), np.array([2, 0.7])
    X = np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]]) @ np.linalg.cholesky(G).T
    for penalty in (0.1, 0.5, 1.2):
        ridge = np.linalg.solve(G + 2 * penalty * np.eye(2), G @ b)
        fits = [b, [G[0] @ b, 0], [0, G[1] @ b], [0, 0]]
        count = min(fits, key=lambda w: (w - b) @ G @ (w - b) / 2 + penalty * np.count_nonzero(w))
        for p, expected in [(2, ridge), (1, ck.lasso(X, X @ b, penalty)), (0, count)]:
            assert ck.lp_weights(b, p, penalty, correlation) == pytest.approx(expected, abs=1e-3)


class TestSelection(AnySelection):
    @pytest.fixture
    def select(self):
        return ck.lasso_selection
