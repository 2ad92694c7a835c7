from functools import partial

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.decomposition import PCA
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.neighbors import NearestCentroid
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

import coursekit as ck

EXTRACTORS = [
    *(ck.Extractor(m, 1) for m in (ck.pca, ck.factor_analysis, ck.ica, ck.lda, ck.classical_mds)),
    ck.Extractor(ck.torkkola, 1, {"starts": 1}),
    ck.Extractor(ck.som, 1, {"rounds": 5}),
]


def isomap_of_all(X, k):
    """scikit-learn's checks use separate blobs, which few neighbours would leave in pieces."""
    return ck.isomap(X, k, neighbours=max(X.shape[0] - 1, 1))


@pytest.mark.parametrize(
    "extractor", [*EXTRACTORS, ck.Extractor(isomap_of_all, 1)], ids=lambda e: e.method.__name__
)
def test_it_passes_scikit_learns_checks(extractor):
    check_estimator(extractor, on_skip=None)


def test_it_is_tuned_in_a_pipeline():
    model = make_pipeline(ck.Extractor(ck.pca, 1), NearestCentroid())
    grid = {"extractor__method": [ck.pca, ck.lda], "extractor__k": [1, 2]}
    search = GridSearchCV(model, grid, error_score="raise").fit(*ck.datasets.wine())
    assert search.best_params_ == {"extractor__method": ck.lda, "extractor__k": 2}


def test_held_out_noise_stays_at_chance():
    X, y = np.random.default_rng(0).normal(size=(200, 500)), np.arange(200) % 2
    model = make_pipeline(ck.Extractor(ck.lda, 1), NearestCentroid())
    assert model.fit(X, y).score(X, y) == 1 and cross_val_score(model, X, y).mean() < 0.62


def test_a_table_of_distances_is_cut_both_ways_by_the_folds():
    X, y = ck.datasets.iris()
    scaling = ck.Extractor(ck.classical_mds, 2, {"distances": True})
    np.testing.assert_allclose(
        cross_val_score(make_pipeline(scaling, NearestCentroid()), cdist(X, X), y),
        cross_val_score(make_pipeline(ck.Extractor(ck.pca, 2), NearestCentroid()), X, y),
    )


def test_names_go_in_and_come_out():
    X = ck.datasets.iris().X[::-1]
    extractor = ck.Extractor(partial(ck.ica, seed=1), 2).set_output(transform="pandas")
    with pytest.raises(NotFittedError):
        extractor.get_feature_names_out()
    for Z in (extractor.fit_transform(X), extractor.transform(X)):
        assert list(Z.columns) == ["ica0", "ica1"] and Z.index.equals(X.index)
    assert extractor.extraction_.origin.names == tuple(X.columns)
    with pytest.raises(ValueError, match="input_features"):
        extractor.get_feature_names_out(list("abcd"))


def test_what_cannot_be_done_is_explained():
    X, y = ck.datasets.iris()
    extractor = ck.Extractor(ck.stress_mds, 2)
    assert extractor.fit_transform(X).shape == (150, 2)
    with pytest.raises(ValueError, match="no mapping"):
        extractor.transform(X)
    with pytest.raises(TypeError, match="must be a function"):
        ck.Extractor("pca", 2).fit(X)
    with pytest.raises(TypeError, match="use Selector"):
        ck.Extractor(partial(ck.top_k, score=ck.anova_f), 2).fit(X, y)


def test_the_way_back_is_scikit_learns_for_pca_and_least_squares_otherwise():
    X, y = (np.asarray(part) for part in ck.datasets.iris())
    ours, theirs = ck.Extractor(ck.pca, 2).fit(X), PCA(2).fit(X)
    rebuilt = theirs.inverse_transform(theirs.transform(X))
    np.testing.assert_allclose(ours.inverse_transform(ours.transform(X)), rebuilt)
    for method in (ck.ica, ck.lda, ck.factor_analysis, ck.torkkola):
        Z = (extractor := ck.Extractor(method, 2)).fit_transform(X, y)
        expected = LinearRegression().fit(Z, X).predict(Z[:1])
        np.testing.assert_allclose(extractor.inverse_transform(Z[:1]), expected)


def test_a_map_goes_back_to_its_prototypes_and_isomap_has_no_way_back():
    X = np.random.default_rng(0).normal(size=(80, 3)) + 5
    som = ck.Extractor(ck.som, 2).fit(X)
    found = som.extraction_
    np.testing.assert_allclose(som.inverse_transform(found.lattice), found.prototypes)
    assert not hasattr(ck.Extractor(ck.isomap, 2).fit(X), "inverse_transform")
