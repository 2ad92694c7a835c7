import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.neighbors import NearestCentroid

import coursekit as ck
from tests.awkward import sample


@pytest.mark.parametrize("seed", range(5))
def test_it_agrees_with_scikit_learn_and_with_cross_validated(seed):
    X, y = sample(n=90, classes=4, seed=seed)
    y, (train, test) = np.array(list("dbca"))[y], np.split(np.arange(90), [50])
    predicted = ck.nearest_mean(X[train], y[train])(X[test])
    assert np.array_equal(predicted, NearestCentroid().fit(X[train], y[train]).predict(X[test]))
    accuracy = ck.cross_validated(X, y, cv=[(train, test)])
    assert accuracy(range(5)) == pytest.approx(np.mean(predicted == y[test]))


@pytest.mark.parametrize("form", [list, np.array, pd.DataFrame, sparse.csr_array])
def test_one_new_row_and_a_tie_goes_to_the_first_class(form):
    classify = ck.nearest_mean([[0.0], [2.0]], ["b", "a"])
    assert [classify(form([[x]])).tolist() for x in (0.5, 1.0)] == [["b"], ["a"]]


def test_unusable_input_is_refused_with_its_cause():
    X, y = sample()
    table = pd.DataFrame(X, columns=list("abcde"))
    for cause, new in [
        ("same order", table[list("edcba")]),
        (r"\(rows, 5\)", X[:, :4]),
        (r"pass \[row\]", X[0]),
        ("'a' contains NaN", table[:1] * np.nan),
    ]:
        with pytest.raises(ValueError, match=cause):
            ck.nearest_mean(table, y)(new)
    with pytest.raises(ValueError, match="continuous"):
        ck.nearest_mean(X, np.linspace(0, 1, 60))
    with pytest.raises(ValueError, match="10,000,000 cells"):
        ck.nearest_mean(sparse.csr_array((60, 10**6)), y)
