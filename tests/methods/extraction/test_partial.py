"""Partial least squares, against scikit-learn and against least squares."""

import numpy as np
import pandas as pd
import pytest
from sklearn.cross_decomposition import PLSRegression
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline

import coursekit as ck


def simulated(n, d, seed, rank=None):
    rng = np.random.default_rng(seed)
    hidden = rng.normal(size=(n, rank or d))
    X = hidden @ rng.normal(size=(rank or d, d)) * rng.uniform(0.1, 10, d) + rng.normal(size=d)
    return X, hidden[:, 0] + rng.normal(size=n)


@pytest.mark.parametrize("shape", [(80, 6), (20, 300), "meats"])
def test_features_and_predictions_are_those_of_scikit_learn(shape):
    X, y = map(np.asarray, ck.datasets.meats()) if shape == "meats" else simulated(*shape, 0)
    new, X, y, k = X[:5], X[5:], y[5:], 30 if shape == "meats" else 5
    theirs = PLSRegression(k).fit(X, y)
    ours = make_pipeline(ck.Extractor(ck.pls, k), LinearRegression(tol=0)).fit(X, y)
    np.testing.assert_allclose(ours.predict(new), theirs.predict(new), 1e-6)
    # Their standard deviations divide by n - 1.
    expected = theirs.transform(new) * np.sqrt(len(X) / (len(X) - 1))
    np.testing.assert_allclose(abs(ours[0].transform(new)), abs(expected), 1e-5)


@pytest.mark.parametrize("seed", range(5))
def test_all_the_features_are_uncorrelated_and_make_least_squares(seed):
    X, y = simulated(60, 5, seed)
    found = ck.pls(X, y, 5)
    np.testing.assert_allclose(np.corrcoef(found.Z.T), np.eye(5), atol=1e-9)
    assert found.values == pytest.approx(ck.r_squared(found.Z, y))
    assert found.values.sum() == pytest.approx(LinearRegression().fit(X, y).score(X, y))


def test_units_do_not_matter():
    X, y = simulated(60, 5, 0)
    rescaled = ck.pls(X * [1e-9, 1, 1e9, 1, 1], 1e-20 * y, 3)
    np.testing.assert_allclose(abs(rescaled.Z), abs(ck.pls(X, y, 3).Z), atol=1e-9)


@pytest.mark.parametrize("form", [np.asarray, pd.DataFrame])
@pytest.mark.parametrize("shape", [(500, 12), (30, 400)])
def test_rounding_in_float32_makes_no_new_feature(shape, form):
    for seed in range(5):
        X, y = simulated(*shape, seed, rank=4)
        narrow, wide = ck.pls(form(X.astype("float32")), y, 7), ck.pls(X, y, 7)
        assert narrow.values[:4].all() and not narrow.weights[:, 4:].any()
        np.testing.assert_allclose(narrow.Z, wide.Z, atol=1e-3)


def test_it_stops_when_nothing_is_left_to_explain():
    X, y = simulated(60, 5, 0)
    Z = ck.pca(X, 5).Z  # on uncorrelated columns the first sum is least squares already
    found = ck.pls(Z, y, 3)
    assert found.values[0] == pytest.approx(LinearRegression().fit(X, y).score(X, y))
    assert not found.Z[:, 1:].any() and not found.values[1:].any()


def test_three_named_classes_are_refused():
    with pytest.raises(ValueError, match="3 named classes"):
        ck.pls(np.eye(6), list("abcabc"))
