import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import mahalanobis

import coursekit as ck


@pytest.mark.parametrize("d", [6, 600])
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_agrees_with_scipy_for_unequal_classes(d, form):
    X, y = ck.datasets.tangled(90, d)
    y[:30], S = 0, [4, 0, 2]
    a, b = X[y == 0][:, S], X[y == 1][:, S]
    within = (len(a) * np.cov(a.T, ddof=0) + len(b) * np.cov(b.T, ddof=0)) / 90
    expected = mahalanobis(a.mean(0), b.mean(0), np.linalg.inv(within)) ** 2
    assert ck.mahalanobis(form(X), y)(S) == pytest.approx(expected)


def test_three_equal_classes_give_three_times_the_scatter_trace():
    J = ck.mahalanobis(*ck.datasets.iris())
    assert J.values([(0, 1, 2, 3), (2, 3)]) / 3 == pytest.approx([32.47732, 19.78205])


def test_it_is_monotone_with_copies_and_constants():
    for seed in range(20):
        X, y = ck.datasets.tangled(30, 6, seed=seed)
        J = ck.mahalanobis(np.c_[X, X[:, 0], np.full(30, 0.1)], y)
        order = np.random.default_rng(seed).permutation(8)
        assert (np.diff([J(order[:k]) for k in range(9)]) > -1e-9).all()
        assert J([7]) == 0 and J([0, 6]) == pytest.approx(J([0]))


def test_a_column_that_is_the_class_is_worth_most():
    X, y = ck.datasets.two_gaussians(gap=20)
    assert ck.forward(ck.mahalanobis(np.c_[X, 0.1 + 0.3 * y], y), 1).features == [10]


def test_a_quantity_is_refused():
    with pytest.raises(ValueError, match="continuous"):
        ck.mahalanobis(*ck.datasets.diabetes())


@pytest.mark.parametrize("subset", [(), (3,), (0, 5), (4, 0, 6, 2)])
def test_adding_a_feature_equals_starting_afresh_even_with_copies_and_constants(subset):
    y = np.arange(60) % 3
    X = np.random.default_rng(0).normal(size=(60, 5)) + np.outer(y, [1, 0, 2, 0, -1])
    criterion = ck.mahalanobis(np.c_[X, X[:, 0], X[:, 1] - X[:, 2], np.ones(60)], y)
    others = np.setdiff1d(range(8), subset)
    afresh = [criterion((*subset, j)) for j in others]
    np.testing.assert_allclose(criterion.added(subset, others), afresh, rtol=1e-6)
