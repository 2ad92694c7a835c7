import numpy as np
import pandas as pd
import pytest
from scipy.stats import multivariate_normal, norm
from sklearn.exceptions import NotFittedError

import coursekit as ck
from tests.awkward import forms, sample


def test_the_form_of_the_table_does_not_matter():
    X, y = sample()
    expected = ck.MixtureBayes().fit(X, y).predict_proba(X)
    for name, form in forms(X).items():
        got = ck.MixtureBayes().fit(form, y).predict_proba(form)
        np.testing.assert_allclose(got, expected, atol=1e-4, err_msg=name)


def test_one_gaussian_a_class_is_bayes_rule_by_hand():
    X, y = (part[20:] for part in map(np.asarray, ck.datasets.iris()))
    ridge = np.diag(0.05 * X.var(axis=0))
    joint = np.column_stack(
        [
            len(rows) * multivariate_normal(rows.mean(0), np.cov(rows.T, bias=True) + ridge).pdf(X)
            for rows in (X[y == c] for c in np.unique(y))
        ]
    )
    found = ck.MixtureBayes(clusters=1).fit(X, y).predict_proba(X)
    np.testing.assert_allclose(found, joint / joint.sum(axis=1, keepdims=True), atol=1e-9)


@pytest.mark.parametrize("seed", range(5))
def test_it_nears_the_bayes_error_on_xor(seed):
    rng = np.random.default_rng(seed)
    corners = rng.choice([-1.5, 1.5], (4000, 2))
    X, y = corners + rng.normal(size=(4000, 2)), corners.prod(axis=1) > 0
    error = 1 - ck.MixtureBayes().fit(X[:500], y[:500]).score(X[500:], y[500:])
    assert error == pytest.approx(2 * norm.cdf(1.5) * norm.cdf(-1.5), abs=0.025)


def test_units_constants_and_far_rows_do_no_harm():
    X, y = sample()
    X[:, 0], X[:, 2] = 0.1, np.where(y, X[:, 2], 3)
    model, units = ck.MixtureBayes().fit(X, y), np.array([1, 1e6, 1e-6, 1, 1])
    rescaled = ck.MixtureBayes().fit(X * units, y).predict_proba(X * units)
    np.testing.assert_allclose(rescaled, model.predict_proba(X), atol=1e-8)
    assert model.predict_proba(X[:1] + 1e6).sum() == pytest.approx(1)


def test_a_class_of_one_row_is_learnt():
    assert ck.MixtureBayes().fit([[0], [1], [2], [9]], list("aaab")).predict([[9]]) == ["b"]


def test_misuse_is_refused():
    X, y = sample()
    X = pd.DataFrame(X, columns=list("abcde"))
    with pytest.raises(NotFittedError):
        ck.MixtureBayes().predict(X)
    with pytest.raises(ValueError, match="same order"):
        ck.MixtureBayes().fit(X, y).predict(X.iloc[:, ::-1])
    with pytest.raises(ValueError, match="clusters"):
        ck.MixtureBayes(clusters=0).fit(X, y)
    with pytest.raises(ValueError, match="continuous"):
        ck.MixtureBayes().fit(X, np.linspace(0, 1, 60))
