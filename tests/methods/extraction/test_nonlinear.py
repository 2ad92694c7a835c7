"""Scaling, the self-organising map and Isomap, against scikit-learn and known answers."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.decomposition import KernelPCA
from sklearn.manifold import Isomap, smacof

import coursekit as ck
from coursekit.methods.extraction.lattice import neighbourhood, som_update


@pytest.mark.parametrize("n", [20, 100, 300])
@pytest.mark.parametrize("metric", ["euclidean", "cityblock"])
def test_classical_scaling_is_kernel_pca_of_the_squared_distances(n, metric):
    X = np.random.default_rng(n).normal(size=(n, 4))
    D = cdist(X, X[5:], metric)
    theirs = KernelPCA(2, kernel="precomputed").fit(-(D[5:] ** 2) / 2).transform(-(D**2) / 2)
    ours = ck.classical_mds(D[5:], 2, distances=True)
    np.testing.assert_allclose(ours.transform(D), theirs, atol=1e-7)
    np.testing.assert_allclose(ours.Z, theirs[5:], atol=1e-7)
    if metric == "euclidean":
        np.testing.assert_allclose(abs(ck.classical_mds(X[5:], 2).Z), abs(ours.Z), atol=1e-7)


@pytest.mark.parametrize("n", [5, 60, 250])
def test_equal_distances_are_scaled_although_their_eigenvalues_tie(n):
    found = ck.classical_mds(1 - np.eye(n), 3, distances=True)
    np.testing.assert_allclose(found.values, 0.5 / n)


@pytest.mark.parametrize(
    "D", [[[0, 1, 2], [1, 0, 3]], [[0, 1], [2, 0]], [[0, -1], [-1, 0]], [[1, 0.5], [0.5, 1]]]
)
def test_a_table_that_is_not_of_distances_is_refused(D):
    for method in (ck.classical_mds, ck.stress_mds):
        with pytest.raises(ValueError, match="table of distances must be"):
            method(D, 1, distances=True)


@pytest.mark.parametrize("d", [5, 30])
def test_stress_mds_takes_scikit_learns_steps_and_never_rises(d):
    X = np.random.default_rng(d).normal(size=(40, d))
    ours = ck.stress_mds(X, 2, rounds=10, tolerance=0)
    start = ours.history[0].state.copy()
    theirs = smacof(cdist(X, X), init=start, n_init=1, max_iter=10, eps=1e-300)[0]
    np.testing.assert_allclose(ours.Z, theirs, atol=1e-8)
    values = [past.value for past in ours.history]
    assert (np.diff(values) < 0).all() and not ours.converged
    assert values[-1] == pytest.approx(ck.stress(cdist(X, X), ours.Z, distances=True))


@pytest.mark.parametrize("extra", [0, 20])
def test_isomap_is_scikit_learns_on_old_rows_and_new(extra):
    X = np.c_[ck.datasets.swiss_roll(300).X, np.zeros((300, extra))]
    ours, theirs = ck.isomap(X[20:], 2), Isomap(n_neighbors=8).fit(X[20:])
    np.testing.assert_allclose(ours.Z, theirs.embedding_, atol=1e-6)
    np.testing.assert_allclose(ours.transform(X[:20]), theirs.transform(X[:20]), atol=1e-6)


def test_a_graph_in_pieces_is_refused():
    with pytest.raises(ValueError, match=r"3 pieces.*Raise neighbours"):
        ck.isomap(np.c_[[0, 1, 10, 11, 20, 21]], 1, neighbours=1)


def test_tied_neighbours_do_not_depend_on_the_order_of_the_rows():
    X, order = np.indices((5, 5)).reshape(2, -1).T, np.random.default_rng(0).permutation(25)
    graph = ck.neighbour_graph(X, 3).toarray()
    np.testing.assert_allclose(ck.neighbour_graph(X[order], 3).toarray(), graph[order][:, order])


def test_a_round_of_the_map_is_its_formula():
    rng, lattice = np.random.default_rng(0), np.indices((3, 3), float).reshape(2, -1).T
    X, winners = rng.normal(size=(12, 4)), rng.integers(0, 6, 12)
    h = np.exp(-cdist(lattice, lattice[winners], "sqeuclidean") / (2 * 0.8**2))
    busy = np.unique(winners)
    won = 1.0 * (winners == busy[:, None])
    moved = som_update(X, won, neighbourhood(lattice, busy, 0.8))
    np.testing.assert_allclose(moved, h @ X / h.sum(axis=1)[:, None])
    assert np.isfinite(som_update(X, won, neighbourhood(lattice, busy, 0.01))).all()


@pytest.mark.parametrize("seed", range(5))
def test_a_map_covers_a_square_in_order(seed):
    X = np.random.default_rng(seed).uniform(5, 6, (1500, 2))
    found = ck.som(X, 2)
    assert found.topographic_errors(X)[-1] == found.topographic_error
    apart = cdist(X, found.prototypes)
    first, second = found.lattice[apart.argsort(axis=1)[:, :2].T]
    assert found.quantisation_error == pytest.approx(apart.min(axis=1).mean())
    assert found.topographic_error == np.mean(abs(first - second).max(axis=1) > 1)
    # In a perfect grid of squares, the mean distance to a centre is 0.3826 of a side.
    assert found.quantisation_error < 1.2 * 0.03826 and found.topographic_error < 0.1
