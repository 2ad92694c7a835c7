import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.linear_model import ElasticNet, Lasso, Ridge
from sklearn.preprocessing import scale

import coursekit as ck


def problem(seed):
    rng = np.random.default_rng(seed)
    n, d = rng.integers(10, 60, 2)
    X = (rng.normal(size=(n, d)) + rng.normal(size=(n, 1))) * rng.uniform(0.5, 2, d) + 3
    return X, X[:, :3] @ rng.normal(size=3) + rng.normal(size=n), rng.integers(d // 3, size=d)


def assert_groups_balance(X, y, groups, penalty):
    """A group's fit to the residual is at most its price, and in use is that price, along it."""
    w, X = ck.group_lasso(X, y, groups, penalty), X - X.mean(axis=0)
    residual = y - y.mean() - X @ w
    for g in set(groups):
        A, part = X[:, groups == g], X[:, groups == g] @ w[groups == g]
        pull = A @ np.linalg.lstsq(A, residual)[0] / (penalty * np.linalg.matrix_rank(A) ** 0.5)
        assert pull.std() <= 1 + 1e-4
        if part.any():
            np.testing.assert_allclose(pull, part / part.std(), atol=1e-4)


@pytest.mark.parametrize("seed", range(8))
def test_the_elastic_net_agrees_with_scikit_learn(seed):
    X, y, _ = problem(seed)
    for penalty, ratio in [(100, 0.5), (0.5, 0.5), (0.1, 0.05), (0.2, 1)]:
        theirs = ElasticNet(penalty, l1_ratio=ratio, tol=1e-12, max_iter=10**6).fit(X, y).coef_
        ours = ck.elastic_net(X, y, penalty, ratio)
        np.testing.assert_allclose(ours, theirs, atol=1e-6)
        assert np.array_equal(ours == 0, theirs == 0)
    for table in (X, sparse.csr_array(X)):
        ridge = Ridge(0.3 * len(y)).fit(X, y).coef_
        np.testing.assert_allclose(ck.elastic_net(table, y, 0.3, 0), ridge, atol=1e-8)


def test_the_elastic_net_shares_between_copies_and_can_keep_more_features_than_rows():
    X, y = ck.datasets.sparse_linear(n=10, d=40)
    w = ck.elastic_net(np.c_[X, X[:, 0], np.full(10, 0.1)], y, 0.5, 0.1)
    assert w[0] == pytest.approx(w[40]) and w[0] and w[41] == 0 and np.count_nonzero(w) > 10


@pytest.mark.parametrize("seed", range(8))
def test_the_group_lasso_is_optimal(seed):
    for penalty in (100, 0.3, 0.01):
        assert_groups_balance(*problem(seed), penalty)


def test_the_group_lasso_is_optimal_among_near_copies():
    X, y = (part.to_numpy() for part in ck.datasets.meats())
    for width in (1, 5):
        assert_groups_balance(X, y, np.arange(100) // width, 0.05)


def test_groups_of_one_standardised_column_are_the_lasso():
    X, y, _ = problem(0)
    theirs = Lasso(0.1, tol=1e-12, max_iter=10**6).fit(scale(X), y).coef_
    np.testing.assert_allclose(
        ck.group_lasso(scale(X), y, range(len(theirs)), 0.1), theirs, 0, 1e-6
    )


def test_the_group_lasso_minds_neither_units_nor_the_dummy_left_out_nor_a_constant():
    rng = np.random.default_rng(0)
    town, age = rng.integers(4, size=80), rng.normal(size=80)
    y, fits = age + (town == 0) + rng.normal(size=80), []
    for first, unit in [(0, 1), (1, 1e6)]:
        X = np.c_[unit * age, np.full(80, 0.1), pd.get_dummies(town).iloc[:, first:]]
        w = ck.group_lasso(X, y, ["age", "constant"] + ["town"] * (4 - first), 0.1)
        assert w[1] == 0 and w[2:].all()
        fits.append(X @ w - np.mean(X @ w))
    np.testing.assert_allclose(*fits, atol=1e-6)
    assert not ck.group_lasso(np.ones((80, 2)), y, [0, 1], 0.1).any()


@pytest.mark.parametrize("groups", [[0, 1], "abc", None, [0, 1, None], [[0], [1, 2], []], 3])
def test_groups_that_do_not_name_each_column_are_refused(groups):
    with pytest.raises(ValueError, match="each of the 3 columns"):
        ck.group_lasso(*ck.datasets.sparse_linear(d=3), groups, 0.1)


def test_impossible_options_are_refused_by_name():
    X, y = ck.datasets.sparse_linear(d=3)
    with pytest.raises(ValueError, match="l1_ratio"):
        ck.elastic_net(X, y, 0.1, 1.5)
    with pytest.raises(ValueError, match="penalty"):
        ck.elastic_net(X, y, -1)
    with pytest.raises(ValueError, match="penalty"):
        ck.group_lasso(X, y, [0, 0, 1], 0)
