"""What holds for every extraction method."""

import pickle
import tracemalloc
from dataclasses import FrozenInstanceError

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import coursekit as ck
from coursekit.methods.extraction.rows import MOST_ROWS
from tests.awkward import sample

SUPERVISED = ["lda", "torkkola"]
MAPPING = ["pca", "factor_analysis", "ica", "classical_mds", "isomap", "som", "pls", *SUPERVISED]
ALL = [*MAPPING, "stress_mds"]


def fit(name, X, y, k=1, **options):
    options |= {"neighbours": 15} if name == "isomap" else {}
    return getattr(ck, name)(*((X, y) if name in ("pls", *SUPERVISED) else (X,)), k, **options)


class TestSupervised:
    @pytest.fixture(params=SUPERVISED)
    def result(self, request):
        return lambda X, y: fit(request.param, X, y).Z

    def test_a_quantity_is_refused_with_the_remedy(self, result):
        with pytest.raises(ValueError, match=r"continuous.*bins=5"):
            result(sample()[0], np.linspace(0, 1, 60))

    def test_a_column_that_is_the_class_is_found(self, result):
        X, y = sample()
        X[:, 4] = 0.1 + 0.3 * y
        assert ck.r_squared(result(X, y), y) > 0.999


@pytest.mark.parametrize("name", ALL)
class TestAll:
    def test_constant_columns_change_nothing(self, name):
        X, y = sample(classes=3)
        padded, plain = fit(name, np.c_[np.full(60, 0.1), X], y), fit(name, X, y)
        assert ck.pearson(padded.Z, plain.Z[:, 0]) > 0.999
        assert padded.weights is None or abs(padded.weights[0, 0]) < 1e-12

    def test_copied_columns_and_rows_are_coped_with(self, name):
        X, y = sample(classes=3)
        found = fit(name, np.tile(X, (2, 4)), np.tile(y, 2), 2)
        assert np.isfinite(found.Z).all() and found.Z.std(axis=0).all()
        np.testing.assert_allclose(found.Z[:60], found.Z[60:], atol=1e-6)

    def test_nothing_but_constants_gives_zeros_or_says_why(self, name):
        X, y = np.full((20, 3), 0.1), np.arange(20) % 2
        if name in ("ica", *SUPERVISED):
            with pytest.raises(ValueError, match="constant"):
                fit(name, X, y)
        else:
            assert not fit(name, X, y).Z.any()

    def test_wide_data_needs_no_d_by_d_matrix(self, name):
        X, y = np.random.default_rng(0).normal(size=(57, 6830)), np.arange(57) % 8
        fit(name, X[:, :5], y)
        tracemalloc.start()
        found = fit(name, X, y, 2, **({"side": 3} if name == "som" else {}))
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert found.Z.shape == (57, 2) and peak < 6830**2  # an eighth of that matrix

    @pytest.mark.parametrize("k", [0, 6, 1.5, None])
    def test_an_impossible_k_is_refused_with_the_range(self, name, k):
        with pytest.raises(ValueError, match="k must be a whole number from 1 to"):
            fit(name, *sample(), k)

    def test_the_result_is_frozen_and_prints(self, name):
        found = fit(name, *sample(classes=3), 2)
        assert isinstance(found, ck.Extraction) and found.values.shape == (2,)
        assert found.method in repr(found) and not found.Z.flags.writeable
        with pytest.raises(FrozenInstanceError):
            found.Z = None
        iterates = name in ("factor_analysis", "ica", "torkkola", "stress_mds", "som")
        assert bool(found.history) == iterates

    def test_signs_are_fixed(self, name):
        found = fit(name, *sample(classes=3), 2)
        columns = found.Z if found.weights is None else found.weights
        assert (columns.max(axis=0) >= -columns.min(axis=0)).all()


@pytest.mark.parametrize("name", MAPPING)
def test_mapping_the_training_rows_gives_their_features(name):
    X, y = sample(classes=3)
    frame = pd.DataFrame(X, columns=list("abcde"))
    found = pickle.loads(pickle.dumps(fit(name, frame, y, 2)))
    for rows in (frame, X, sparse.coo_array(X), frame[:1], X[:1].tolist(), sparse.csr_array(X[:1])):
        Z = found.transform(rows)
        np.testing.assert_allclose(Z, found.Z[: np.shape(rows)[0]], atol=1e-8)
    with pytest.raises(ValueError, match="same order"):
        found.transform(frame[list("edcba")])
    with pytest.raises(ValueError, match=r"\(rows, 5\), not \(60, 4\)"):
        found.transform(X[:, :4])


def test_stress_mds_says_that_it_has_no_mapping():
    with pytest.raises(ValueError, match="no mapping"):
        ck.stress_mds(sample()[0], 2).transform(sample()[0])


def test_limits_are_held():
    X, y = np.zeros((MOST_ROWS + 1, 2)), np.arange(MOST_ROWS + 1) % 2
    for call in (
        lambda: ck.isomap(X, 1),
        lambda: ck.neighbour_graph(X),
        lambda: ck.stress_mds(X, 1),
        lambda: ck.stress(X, X),
        lambda: ck.torkkola(X, y, 1),
        lambda: ck.quadratic_information(X, y),
        lambda: ck.classical_mds(sparse.csr_array((len(X), len(X))), 1, distances=True),
    ):
        with pytest.raises(ValueError, match="at most 4,000 rows"):
            call()
    with pytest.raises(ValueError, match=r"ck\.pca"):
        ck.lda(sparse.eye_array(len(y)), y, 1)
    with pytest.raises(ValueError, match="from 2 to 50"):
        ck.som(X, 2, side=51)
    with pytest.raises(ValueError, match="50,000,000"):
        ck.som(np.eye(700), 2, side=50)


@pytest.mark.parametrize(
    "name", ["factor_analysis", "ica", "torkkola", "stress_mds", "som", "isomap"]
)
def test_progress_reaches_its_end(name):
    calls = []
    fit(name, *sample(), progress=lambda done, total: calls.append(done / total))
    assert calls == sorted(calls) and calls[-1] == 1
