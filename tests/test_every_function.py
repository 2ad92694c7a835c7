"""Every public function of a table, on awkward input: the same answer or a clear error."""

import dataclasses
import inspect
import traceback
from copy import deepcopy

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.linear_model import LinearRegression, LogisticRegression

import coursekit as ck
from tests.awkward import forms, sample

#: What a function needs besides X and y.
NEEDS = {"k": 2, "model": LogisticRegression(max_iter=1000), "penalty": 0.1, "probes": 3}
NEEDS |= {"score": ck.auc, "method": ck.anova_f, "clusters": 2}
NEEDS |= {"column_groups": ["a", "a", "b", "c", "c"]}
SPECIAL = {name: {"k": 2} for name in ("lasso_selection", "max_relevance", "mifs", "mrmr")} | {
    "checklist": {"methods": ["ranking"], "max_features": 2},
    "cluster_criterion": {"max_clusters": 2},
    "select_for_clustering": {"max_clusters": 2},
    "lda": {"k": 1},
    "filter_then_search": {"budget": 16, "population": 4},
    "permutation_importance": {"cv": 2, "repeats": 1},
    "tree_importance": {"trees": 5},
    "torkkola": {"starts": 1, "rounds": 5},
    "unseen_and_leaky": {"select": lambda X, y, groups: ck.top_k(X, y, ck.auc, 1), "cv": 2},
}
FUNCTIONS = [
    name
    for name in ck.__all__
    if inspect.isfunction(function := getattr(ck, name))
    and next(iter(inspect.signature(function).parameters)) == "X"
]
#: These two are documented: categories are not numbers, and a sparse table keeps its zeros.
DIFFER = {("checklist", "categorical"), ("discretise", "csr"), ("discretise", "coo")}
#: Options that take another route through a function, and so are tried as well.
ROUTES = {
    "cross_validated": [{"model": m} for m in ("naive_bayes", "least_squares", LinearRegression())],
    "saliency": [{"refit": False}],
    "probe_forward": [{"kind": "gaussian"}],
    "mrmr": [{"scheme": "quotient"}],
}
#: These hand X to a model that is not ours, or return values of X itself.
MIND_AN_OFFSET = {"sensitivity", "permutation_importance", "make_probes", "checklist"}
CASES = [(name, route) for name in FUNCTIONS for route in [{}, *ROUTES.get(name, [])]]


def each(cases):
    ids = [" ".join([name, *map(str, route.values())]) for name, route in cases]
    return pytest.mark.parametrize("case", cases, ids=ids)


every = each(CASES)
supervised = each([c for c in CASES if "y" in inspect.signature(getattr(ck, c[0])).parameters])


def call(case, X, y):
    name, route = case
    function, rows = getattr(ck, name), np.arange(np.shape(X)[0])
    known = NEEDS | {"X": X, "y": y, "groups": rows // 4, "Z": np.c_[rows, rows % 7]}
    if name.endswith(("_separability", "_likelihood")):
        known["clusters"] = y
    parameters = inspect.signature(function).parameters.values()
    required = [p.name for p in parameters if p.default is p.empty and p.kind < p.VAR_KEYWORD]
    return numbers(function(**{p: known[p] for p in required} | SPECIAL.get(name, {}) | route), X)


def numbers(result, X):
    """Any result, as a flat array."""
    if isinstance(result, ck.Criterion):
        held, others = (0,), np.arange(1, result.d)
        moves = [result.added(held, others), result.removed((0, 1))] if len(others) else []
        return np.concatenate([result.values([(j,) for j in range(result.d)]), *moves])
    if callable(result):
        return np.unique(result(X), return_inverse=True)[1]
    for part in ("features", "Z", "weights", "best"):
        if hasattr(result, part):
            return numbers(getattr(result, part), X)
    if dataclasses.is_dataclass(result) or hasattr(result, "_asdict"):
        parts = result._asdict() if hasattr(result, "_asdict") else vars(result)
        kept = [p for p in parts.values() if isinstance(p, float | np.ndarray)]
        kept = [
            np.unique(p, return_inverse=True)[1] if p is parts.get("predicted") else p for p in kept
        ]
        return np.concatenate([np.ravel(p) for p in kept]).astype(float)
    return np.ravel(result.toarray() if hasattr(result, "toarray") else result).astype(float)


def answer_or_refusal(case, X, y):
    """None if it is refused clearly: by a ValueError that the course itself raised."""
    try:
        got = call(case, X, y)
    except ValueError as error:
        last = traceback.extract_tb(error.__traceback__)[-1]
        assert "coursekit" in last.filename and last.line.startswith("raise"), error
        return None
    assert not np.isnan(got).any()
    return got


def assert_same(got, expected, label=""):
    np.testing.assert_allclose(got, expected, 1e-5, 1e-6, err_msg=label)


@every
def test_the_form_of_the_table_does_not_matter_and_it_is_not_changed(case):
    (X, y), name = sample(), case[0]
    expected = call(case, X, y)
    assert expected.size and np.array_equal(X, sample()[0]) and np.array_equal(y, sample()[1])
    for label, form in forms(X).items():
        if (name, label) in DIFFER or ("offset" in label and name in MIND_AN_OFFSET):
            continue
        before = deepcopy(form)
        got = answer_or_refusal(case, form, y) if name == "checklist" else call(case, form, y)
        assert_same(expected if got is None else got, expected, label)
        assert not isinstance(form, np.ndarray | pd.DataFrame) or np.all(form == before), label


@supervised
def test_the_form_of_the_labels_does_not_matter(case):
    X, y = sample()
    words, expected = np.array(["healthy", "ill"])[y], call(case, X, y)
    numeric = [y == 1, y + 1, y * 1.0, y[:, None], pd.Series(y, dtype="Int8")]
    for labels in [words, list(words), pd.Categorical(words), *numeric]:
        assert_same(call(case, X, labels), expected, repr(labels)[:40])


@every
def test_small_unsigned_numbers_do_not_wrap_round(case):
    X, y = sample()
    X = 3 * (X - X.min())
    assert 128 < X.max() < 256
    assert_same(call(case, X.astype(np.uint8), y.astype(np.uint8)), call(case, X, y))


@every
@pytest.mark.parametrize("shape", [(1, 5), (2, 5), (60, 1), (0, 5), (60, 0)])
def test_the_smallest_tables(case, shape):
    X, y = sample()
    got = answer_or_refusal(case, X[: shape[0], 1:][:, : shape[1]], y[: shape[0]])
    assert got is None or 0 not in shape


@each([case for case in CASES if case[0] != "checklist"])
@pytest.mark.parametrize("bad", [np.nan, np.inf, "heavy"])
def test_a_cell_that_is_no_number_is_refused_by_column(case, bad):
    X, y = sample()
    frame = pd.DataFrame(X, columns=["a", "b", "weight", "c", "d"])
    frame["weight"] = [bad, *X[1:, 2]]
    with pytest.raises(ValueError, match="'weight'"):
        call(case, frame, y)
    if bad != "heavy":
        with pytest.raises(ValueError, match="'x2'"):
            call(case, sparse.csr_array(frame.to_numpy()), y)


@supervised
def test_an_unusable_target_is_refused_with_its_cause(case):
    X, y = sample()
    for cause, *arguments in [
        ("one class", X, 0 * y),
        ("60 rows", X, y[:-1]),
        ("NaN", X, np.r_[np.nan, y[1:]]),
        ("indexes", pd.DataFrame(X), pd.Series(y)[::-1]),
    ]:
        with pytest.raises(ValueError, match=cause):
            call(case, *arguments)
