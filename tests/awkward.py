"""Inputs on which other libraries have failed, as test classes for any score or selection method.

Subclass one in a test file, and give it a fixture named ``score`` or ``select``. What holds for
any function of a table, such as the forms that X and y may take, is in test_every_function.py.
"""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import coursekit as ck


def sample(n=60, classes=2, seed=0):
    """Whole numbers, so that every dtype holds them exactly. Columns 1 and 3 are useful."""
    y = np.arange(n) % classes
    X = np.random.default_rng(seed).normal(size=(n, 5)) + np.outer(y, [0, 3, 0, 1.5, 0])
    return (8 * X).round(), y


def forms(X):
    frame, read_only = pd.DataFrame(X), X.copy()
    read_only.flags.writeable = False
    return {
        "list": X.tolist(),
        "int8": X.astype(np.int8),
        "float32": X.astype(np.float32),
        "object": X.astype(object),
        "read-only": read_only,
        "Fortran order": np.asfortranarray(X),
        "nullable": frame.astype("Int64"),
        "categorical": frame.astype("category"),
        "duplicate names": frame.set_axis(["a"] * X.shape[1], axis=1),
        "csr": sparse.csr_matrix(X),
        "coo": sparse.coo_array(X),
        "offset": X + 1e9,
        "sparse offset": sparse.csr_array(X + 1e9),
    }


class AnyScore:
    """Needs a fixture ``score``."""

    def test_a_constant_scores_least(self, score):
        X, y = sample()
        X[:, 0] = 0.1
        halves = (ck.auc, ck.break_even, ck.threshold_accuracy)
        assert score(X, y)[0] == (0.5 if score in halves else 0)

    def test_a_column_that_is_the_class_scores_most(self, score):
        X, y = sample()
        X[:, 4] = 0.1 + 0.3 * y
        scores = score(X, y)
        assert not np.isnan(scores).any() and scores[4] >= scores.max() - 1e-9

    def test_a_shuffled_id_scores_like_noise(self, score):
        rng, y = np.random.default_rng(0), np.arange(100) % 2
        ids = abs(score(rng.permuted(np.tile(np.arange(100), (200, 1)), axis=1).T, y))
        noise = abs(score(rng.uniform(size=(100, 200)), y))
        assert abs(ids.mean() - noise.mean()) <= 0.4 * noise.std()

    def test_a_rare_indicator_keeps_both_levels(self, score):
        y = np.arange(100) >= 97
        rare, constant = score(np.c_[y * 1.0, np.zeros(100)], y)
        assert rare > constant

    def test_a_score_does_not_depend_on_the_other_columns(self, score):
        X, y = sample()
        wide = score(np.tile(X, 500), y)
        np.testing.assert_allclose(wide, np.tile(score(X, y), 500), 1e-9, 1e-12)
        np.testing.assert_allclose(score(X[:, :1], y), wide[:1], 1e-9, 1e-12)
        assert (np.diff(ck.ranked(wide)[:500]) > 0).all()


class AnyClassScore(AnyScore):
    """For a score that takes classes only, and any number of them."""

    def test_a_column_that_is_one_of_many_classes_scores_most(self, score):
        X, y = sample(n=64, classes=8)
        X[:, 4] = 0.1 * y
        assert score(X, y).argmax() == 4

    def test_a_target_that_is_not_classes_is_refused(self, score):
        X, _ = sample()
        with pytest.raises(ValueError, match="continuous"):
            score(X, np.linspace(0, 1, 60))
        with pytest.raises(ValueError, match="one row per class"):
            score(X, [f"patient {i}" for i in range(60)])


class AnySelection:
    """Needs a fixture ``select``: a function of X, y and k that gives a Selection."""

    @pytest.mark.parametrize("k", [0, 6, -1, 1.5])
    def test_an_impossible_k_is_refused_with_the_range(self, select, k):
        with pytest.raises(ValueError, match="from 1 to 5"):
            select(*sample(), k)

    def test_a_constant_is_not_picked_ahead_of_a_useful_feature(self, select):
        X, y = sample()
        X = np.c_[np.full(60, 0.1), X[:, 1] + 100 * y, X[:, 3]]
        assert 0 not in select(X, y, 2).features

    def test_the_first_of_tied_features_wins(self, select):
        X, y = sample()
        assert select(X[:, [0, 1, 1, 1]], y, 1).features == [1]

    @pytest.mark.parametrize("k", [1, 5])
    def test_the_result_keeps_names_and_prints_and_replays(self, select, k):
        X, y = sample()
        names = ["<b>", "$x^$", "c", "d", "e"]
        picked = select(pd.DataFrame(X, columns=names), y, k)
        assert (
            picked.names == [names[j] for j in picked.features] and len(set(picked.features)) == k
        )
        assert picked.names[0] in repr(picked) and "<b>" not in picked._repr_html_()
        demo = ck.replay(picked)
        for step in (0, len(picked.steps) - 1) if demo.controls else ():
            assert demo.picture(step=step).startswith(b"\x89PNG")
