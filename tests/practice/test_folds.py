"""An answer that spelt out scikit-learn's folds and plain accuracy stays right."""

import numpy as np
import pytest
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import NearestCentroid

import coursekit as ck
from coursekit.practice.checker import judge


def panel_by_scikit_learn(X, y, k):
    def accuracy(subset):
        return cross_val_score(GaussianNB(), X.to_numpy()[:, subset], y, cv=5).mean()

    return ck.forward(ck.criterion(accuracy, X.columns), k).names


def panel_with(**options):
    return lambda X, y, k: ck.forward(ck.cross_validated(X, y, "naive_bayes", **options), k).names


def fewest_by_scikit_learn(X, y, tolerance):
    sizes = range(1, X.shape[1] + 1)
    curve = np.round([cross_val_score(NearestCentroid(), X[:, :k], y).mean() for k in sizes], 9)
    return 1 + np.argmax(curve >= curve.max() - tolerance)


@pytest.mark.parametrize(
    ("exercise", "answer", "seeds"),
    [
        ("wine_panel", panel_by_scikit_learn, 1),
        ("wine_panel", panel_with(cv=StratifiedKFold(5)), 8),
        ("wine_panel", panel_with(cv=5, scoring="accuracy"), 8),
        ("fewest_good_columns", fewest_by_scikit_learn, 4),
    ],
)
def test_it_passes(exercise, answer, seeds):
    for seed in range(seeds):
        assert (verdict := judge(exercise, answer, seed)), str(verdict)


def test_other_folds_do_not():
    assert not judge("wine_panel", panel_with(cv=2))
