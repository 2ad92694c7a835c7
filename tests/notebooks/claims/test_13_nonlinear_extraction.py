"""What lesson 13 says, over many samples."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist
from sklearn.manifold import Isomap
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

import coursekit as ck
from coursekit.methods.extraction.lattice import neighbourhood, som_update
from coursekit.methods.extraction.scaling import relax
from tests.notebooks.running import ROOT, run

SEEDS = range(15)


@pytest.fixture(scope="module")
def lesson():
    return run(ROOT / "lessons" / "13_nonlinear_extraction.ipynb")[0]


def test_the_numbers_worked_by_hand():
    assert ck.stress(np.c_[[-2, -1, 3]], np.c_[[-2, -1, 2]]) == pytest.approx(0.22, abs=0.005)
    h = neighbourhood(np.c_[[0.0, 1, 2]], np.arange(3), 1)
    chain = som_update(np.c_[[0.0, 10, 2]], np.eye(3), h)
    assert chain.ravel().round(1).tolist() == [3.6, 5.1, 4.6]
    winners = abs(np.c_[[0, 10, 2]] - chain.T).argmin(axis=1)
    chain = som_update(np.c_[[0.0, 10, 2]], np.eye(3)[:, winners], h)
    assert chain.ravel().round(1).tolist() == [3.1, 5.1, 7.2]
    hook = ck.isomap([[0, 1], [0, 0], [3, 0], [3, 4]], 1, neighbours=1).Z.ravel()
    assert hook - hook[0] == pytest.approx([0, 1, 4, 8])
    roads, H = np.array([[0, 1, 1, 1], [1, 0, 2, 2], [1, 2, 0, 2], [1, 2, 2, 0]]), np.eye(4) - 1 / 4
    assert np.linalg.eigvalsh(-H @ roads**2 @ H / 2) == pytest.approx([-0.25, 0, 2, 2])


def test_the_three_towns():
    z, mistaken = np.c_[[-2.0, -1, 3]], np.c_[[-2.0, -1, 2]]
    D = abs(z - z.T)
    first = -(D**2) / 2
    second = first - first.mean(axis=0)
    assert first.mean(axis=0).round(2).tolist() == [-4.33, -2.83, -6.83]
    assert second.mean(axis=1).round(2).tolist() == [0.33, 1.83, -2.17]
    assert second - second.mean(axis=1, keepdims=True) == pytest.approx(z @ z.T)
    moved = relax(D, mistaken, abs(mistaken - mistaken.T))
    # The library also slides the map to mean 0, which changes no distance.
    assert (moved + mistaken.mean()).ravel().round(2).tolist() == [-2.33, -1.33, 2.67]


def test_the_distortion_of_the_wines(lesson):
    classical, stress = map(np.array, lesson["stresses"].values())
    assert [classical[1].round(2), stress[1].round(2)] == [0.36, 0.23]
    assert [np.sum(classical > 0.1) + 1, np.sum(stress > 0.1) + 1] == [7, 5]
    true, maps = pdist(lesson["wines"]), lesson["wine_maps"]
    assert (pdist(maps["classical"][1]) < true).all()
    assert 0.2 < np.mean(pdist(maps["stress"][1]) > true) < 0.8


def test_a_narrow_neighbourhood_leaves_a_close_but_tangled_net(lesson):
    for seed in SEEDS:
        narrow, wide = (lesson["trained"](2, width, seed)[1] for width in (0.3, 4))
        assert narrow.topographic_error > 0.8 and wide.topographic_error < 0.1
        assert narrow.quantisation_error < wide.quantisation_error
        errors = lesson["trained"](2, 4, seed)[2]
        assert errors["quantisation"][0] < 0.11 and errors["topographic"][0] > 0.8
        assert errors["topographic"][-1] == wide.topographic_error
        X, chain, _ = lesson["trained"](1, 4, seed)
        assert pdist(chain.Z)[pdist(X) < 0.1].max() >= 8


def test_only_isomap_unrolls_the_strip_and_only_without_short_circuits():
    def fit(Z, place):
        return ck.r_squared(Z, place[:, 0]).max()

    for seed in SEEDS:
        X, place = ck.datasets.swiss_roll(seed=seed)
        assert fit(ck.isomap(X, 2).Z, place) > 0.99
        assert fit(ck.pca(X, 2).Z, place) < 0.4 and fit(ck.stress_mds(X, 2).Z, place) < 0.4
        assert fit(ck.isomap(X, 2, neighbours=25).Z, place) < 0.7
        assert fit(ck.isomap(ck.datasets.swiss_roll(noise=1, seed=seed).X, 2).Z, place) < 0.8
        padded = np.c_[X, np.random.default_rng(seed).uniform(-6, 6, (400, 10))]
        assert fit(ck.isomap(padded, 2).Z, place) < 0.5
        with pytest.raises(ValueError, match="pieces"):
            ck.isomap(X, 2, neighbours=2)


def test_digits_hold_territories_on_the_map(lesson):
    Z, digit = ck.som(lesson["pixels"], 2).Z, lesson["digit"]
    touching, alike = pdist(Z) == 1, pdist(digit[:, None]) == 0
    assert alike[touching].mean() > 5 * alike.mean() and len(np.unique(Z, axis=0)) < 100


def test_on_digits_curved_maps_beat_flat_ones_and_none_beats_the_pixels(lesson):
    def accuracy(step, folds):
        model = make_pipeline(step, KNeighborsClassifier())
        return cross_val_score(model, lesson["pixels"], lesson["digit"], cv=folds).mean()

    for seed in range(3):
        folds = StratifiedKFold(5, shuffle=True, random_state=seed)
        scores = {name: accuracy(step, folds) for name, step in lesson["steps"].items()}
        assert scores.pop("Isomap, scikit-learn") == pytest.approx(scores["Isomap, ours"], abs=0.03)
        assert list(scores.values()) == sorted(scores.values())


def test_scikit_learn_draws_the_same_maps_unless_neighbours_tie(lesson):
    wines, scaling = lesson["wines"], lesson["scaling"]
    theirs = ck.stress(wines, scaling.fit_transform(wines))
    assert theirs == pytest.approx(lesson["stresses"]["stress"][1], abs=0.0005)
    assert not hasattr(scaling, "transform")

    def agree(X):
        theirs = Isomap(n_neighbors=10).fit(X[:500]).transform(X)
        return np.allclose(pdist(theirs), pdist(ck.isomap(X[:500], 2, neighbours=10).transform(X)))

    pixels = lesson["pixels"]
    assert not agree(pixels)
    assert agree(pixels + np.random.default_rng(0).normal(0, 0.1, pixels.shape))
