"""The checklist finds what was planted, nothing in noise, and gives a pipeline that works."""

import pickle
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.impute import SimpleImputer
from sklearn.metrics import balanced_accuracy_score, r2_score

import coursekit as ck
from coursekit.workflows.checklist.candidates import METHODS
from coursekit.workflows.checklist.comparison import LEFT_OUT, Comparison, simplest
from coursekit.workflows.checklist.problems import clean
from coursekit.workflows.checklist.study import LIMITS, deal_folds, read_study


def quick(X, y, **options):
    return ck.checklist(X, y, **{"methods": ["ranking"], "max_features": 5} | options)


def planted(n=150, d=12, seed=0):
    """Two classes that differ in x0 and x1. The best possible accuracy is 0.856."""
    y = np.arange(n) % 2
    X = np.random.default_rng(seed).normal(size=(n, d))
    X[:, :2] += 1.5 * y[:, None]
    return pd.DataFrame(X).add_prefix("x"), y


def problems(X, y, trust=(), groups=None):
    found = clean(read_study(X, y, None, groups, None), trust)[1]
    return {problem.kind: list(problem.where) for problem in found}


@pytest.fixture(scope="module")
def clinic():
    X, y = ck.datasets.messy_clinic()
    return X, y, quick(X, y)


NOISE = {
    "two classes": lambda rng: (rng.normal(size=(40, 300)), np.arange(40) % 2),
    "a rare class": lambda rng: (rng.normal(size=(80, 20)), np.arange(80) < 8),
    "a skewed quantity": lambda rng: (rng.normal(size=(40, 100)), rng.lognormal(size=40)),
    "sorted categories": lambda rng: (rng.choice(list("abc"), (60, 8)), np.repeat(list("pqr"), 20)),
    "rows entered twice": lambda rng: (np.tile(rng.normal(size=(30, 50)), (2, 1)), [0, 1] * 30),
}


@pytest.mark.parametrize("kind", NOISE)
def test_nothing_is_found_in_noise(kind):
    for seed in range(8):
        report = quick(*NOISE[kind](np.random.default_rng(seed)), max_features=3, seed=seed)
        assert report.verdict.startswith("Nothing was found"), seed
        assert (report.found, report.features, report.pipeline) == (False, [], None)
        assert not report.flagged("leak")


def test_choosing_among_every_method_finds_nothing_in_noise():
    report = ck.checklist(*NOISE["two classes"](np.random.default_rng(0)), max_features=5)
    assert not report.found and list(report.curves) == list(METHODS)


def test_the_planted_features_are_found_and_the_estimate_holds_on_new_rows():
    gaps = []
    for seed in range(6):
        report, (X, y) = quick(*planted(seed=seed)), planted(4000, seed=99)
        assert {"x0", "x1"} >= set(report.names[:2]) and report.stability.iloc[0] >= 0.5
        truth = balanced_accuracy_score(y, report.pipeline.predict(X))
        gaps.append(report.estimate.score - truth)
        assert report.estimate.error == pytest.approx(np.sqrt(0.856 * 0.144 / 150), rel=0.25)
    assert abs(np.mean(gaps)) < 0.03


@pytest.mark.parametrize("method", METHODS)
def test_regression_by_each_method(method):
    X = np.random.default_rng(0).normal(size=(1150, 8))
    y = 1e6 + 2 * X[:, 3] - 2 * X[:, 5] + np.random.default_rng(1).normal(size=1150)
    report = quick(X[:150], y[:150], methods=[method], max_features=3)
    assert report.measure == "R²" and {3, 5} <= set(report.features)
    truth = r2_score(y[150:], report.pipeline.predict(X[150:]))
    assert truth > 0.75 and report.estimate.score == pytest.approx(truth, abs=0.1)


def test_the_verdict_says_when_selecting_loses_to_all_features(clinic):
    X, y = planted(200, 40)
    assert "keep them all" in quick(X + 0.8 * y[:, None], y, max_features=1).verdict
    assert "keep them all" not in clinic[2].verdict


def test_an_xor_gets_a_non_linear_model():
    X, y = ck.datasets.xor(n=200)
    X = np.c_[X, np.random.default_rng(0).normal(size=(200, 4))]
    report = quick(X, y, methods=["ranking", "trees, non-linear"])
    assert report.method == "trees, non-linear" and sorted(report.features) == [0, 1]
    assert report.estimate.score > 0.9 and report.all_features.score < 0.65


def test_the_clinic_s_faults_are_each_named(clinic):
    report = clinic[2]
    expected = {
        "constant": ["site"], "ID": ["record"], "leak": ["prescriptions"],
        "missing values": ["glucose"], "duplicate row": [295, 296, 297, 298, 299],
        "extreme value": [7],
    }  # fmt: skip
    assert {kind: report.flagged(kind) for kind in expected} == expected
    assert {"glucose", "smoker"} <= set(report.names) <= {"glucose", "smoker", "weight", "height"}


COLUMNS = {
    "tenths": ("constant", lambda X, y: 0.1),
    "empty": ("constant", lambda X, y: np.nan),
    "copy": ("duplicate column", lambda X, y: X["x0"]),
    "counter": ("ID", lambda X, y: np.arange(len(y))),
    "shuffled": ("ID", lambda X, y: 500 + np.random.default_rng(0).permutation(len(y))),
    "name": ("ID", lambda X, y: [f"person {i}" for i in range(len(y))]),
    "patient_id": ("group", lambda X, y: np.arange(len(y)) // 3 * 17),
    "recoded": ("leak", lambda X, y: 7 - 3 * y),
    "worded": ("leak", lambda X, y: np.where(y, "treated", "sent home")),
    "blurred": ("leak", lambda X, y: y + X["x5"] / 10),
    "filled in later": ("leak", lambda X, y: X["x5"].where(y == 1)),
    "only for some": ("leak", lambda X, y: y * (X["x5"] > 0) * X["x6"].abs()),
    "a flag for some": ("leak", lambda X, y: y * (X["x5"] > 0)),
    "filled in for some": ("leak", lambda X, y: X["x6"].where((y == 1) & (X["x5"] > 0))),
    "one slip": ("leak", lambda X, y: y ^ (np.arange(len(y)) == 4)),
}


@pytest.mark.parametrize("name", COLUMNS)
def test_a_bad_column_is_flagged_and_no_other(name):
    (X, y), (kind, make) = planted(), COLUMNS[name]
    found = problems(X.assign(**{name: make(X, y)}), y)
    found.pop("missing values", None)
    assert found == {kind: [name]}


@pytest.mark.parametrize("leak", [lambda y: 1000 * y, np.exp, lambda y: y.round()])
def test_a_leak_of_a_quantity(leak):
    X = planted()[0]
    y = 3 * (X["x0"] + X["x2"] + X["x3"])
    assert problems(X.assign(later=leak(y)), y) == {"leak": ["later"]}


@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer", "diabetes"])
def test_no_column_of_a_sound_real_set_is_left_out(name):
    assert set(problems(*getattr(ck.datasets, name)())) <= {"duplicate row"}


def test_a_trusted_column_is_used_and_a_perfect_score_keeps_some_doubt():
    X, y = planted()
    report = quick(X.assign(test=y), y, trust="test")
    assert report.names == ["test"] and report.estimate.score == pytest.approx(1)
    assert 0.005 < report.estimate.error < 0.02


def test_a_table_of_nothing_but_faults_still_gets_a_report():
    report = quick(pd.DataFrame({"id": range(40), "site": "a"}), np.arange(40) % 2)
    assert "every column had to be left out" in report.verdict


def test_wrong_targets_are_suspected():
    X, y = planted(300)
    clearest = (X["x0"] + X["x1"]).nlargest(3).index
    assert set(clearest) <= set(quick(X, y ^ X.index.isin(clearest)).flagged("suspect label"))
    quantity = X["x0"] + X["x1"] + X["x2"] + X["x11"] / 3
    quantity[17] += 8
    assert quick(X.iloc[:, :6], quantity).flagged("suspect label") == [17]


def test_rows_keep_their_numbers_when_a_rare_class_is_left_out():
    X, y = planted()
    y = np.array(["a", "b"])[y]
    y[:2], X.loc[50, "x0"] = "c", 500
    report = quick(X, y)
    assert report.flagged("rare class") == ["c"] and report.flagged("extreme value") == [50]
    assert report.guessing == 0.5


@pytest.mark.parametrize("seed", range(3))
def test_groups_stop_the_model_from_recognising_the_person(seed):
    rng, person = np.random.default_rng(seed), np.repeat(np.arange(30), 6)
    X = rng.normal(size=(30, 20))[person] + 0.1 * rng.normal(size=(180, 20))
    assert quick(X, person % 2, max_features=20).found
    assert not quick(X, person % 2, max_features=20, groups=[f"p{p}" for p in person]).found


def test_a_true_effect_survives_groups():
    X, y = planted()
    assert quick(X, y, groups=np.arange(150) // 5).names[0] in ("x0", "x1")


def test_neither_a_group_nor_a_copied_row_is_parted():
    X, y = planted()
    X.iloc[140:], groups = X.iloc[:10].to_numpy(), np.arange(150) // 3
    study = clean(read_study(X, y, None, groups, None), ())[0]
    for seed in range(10):
        fold = deal_folds(study, seed)
        assert (np.ptp(fold.reshape(50, 3), axis=1) == 0).all()
        assert (fold[140:] == fold[:10]).all() and len(set(fold)) == 5


def test_gaps_and_categories_are_learned_from_the_training_rows():
    X, y = planted(d=2)
    train = np.arange(150) < 100
    X.loc[::7, "x0"], X.loc[~train, "x0"] = np.nan, X["x0"][~train] + 1
    X["town"] = np.where(train, np.resize(["a", "b", "c"], 150), "new")
    study = read_study(X, y, None, None, None)
    Z, encoder = study.encoded(train)
    expected = SimpleImputer(strategy="median").fit(X[["x0"]][train]).transform(X[["x0"]])
    np.testing.assert_allclose(Z[:, :1], expected)
    names = [study.describe(encoder, j) for j in range(Z.shape[1])]
    assert names == ["x0", "x1", "town = a", "town = b", "town = c", "x0 is missing"]


def test_a_held_out_row_changes_nothing_for_the_rest_of_its_fold(clinic):
    """So it took no part in filling gaps, scaling, selecting, fitting or choosing."""
    X, y = clinic[0].drop(columns=["record", "prescriptions"]), clinic[1]
    fold = np.arange(300) % 5
    changed = (fold == 0) & (np.arange(300) < 200)

    def predictions(X, y):
        sizes = {"ranking": [1, 3], "lasso": [2]}
        comparison = Comparison(read_study(X, y, None, None, None), fold, sizes, 0)
        for left_out in LEFT_OUT:
            comparison.run(left_out)
        everything = [comparison.nested(), *comparison.predicted.values()]
        return np.array(everything)[:, :, (fold == 0) & ~changed]

    other = X.copy()
    other.loc[changed, ["glucose", "pulse", "smoker"]] = 40.0, np.nan, "pipe"
    np.testing.assert_allclose(predictions(X, y), predictions(other, y.mask(changed, "ill")))


def test_scores_agree_with_scikit_learn():
    rng = np.random.default_rng(0)
    for y, metric in [
        (rng.choice(list("aaabbc"), 90), balanced_accuracy_score),
        (rng.normal(size=90), r2_score),
    ]:
        study = read_study(rng.normal(size=(90, 2)), y, None, None, None)
        predicted = np.where(rng.random(90) < 0.6, study.y, rng.permutation(study.y))
        estimate = Comparison(study, deal_folds(study, 0), {}, 0).estimate(predicted)
        assert estimate.score == pytest.approx(metric(study.y, predicted))


def test_the_simplest_candidate_within_a_standard_error_wins():
    candidates = [("ranking", 1), ("trees, non-linear", 2), ("lasso", 2), ("ranking", 9)]
    scores = np.array([0.7, 0.89, 0.88, 0.9]) + np.array([[-0.03], [0.03]])
    assert simplest(candidates, scores) == ("lasso", 2)


def test_the_pipeline_predicts_from_raw_rows_and_can_be_stored_and_refitted(clinic):
    X, y, report = clinic
    expected = report.pipeline.predict(X)
    for pipeline in (pickle.loads(pickle.dumps(report.pipeline)), clone(report.pipeline).fit(X, y)):
        assert (pipeline.predict(X) == expected).all()
    for table in (X[X.columns[::-1]], X[report.names], X.to_numpy()):
        assert (report.pipeline.predict(table) == expected).all()
    assert report.pipeline.predict(X[:1].assign(smoker="pipe", glucose=None))[0] in ("ill", "well")
    with pytest.raises(ValueError, match="glucose"):
        report.pipeline.predict(X.drop(columns="glucose"))
    new = ck.datasets.messy_clinic(2000, seed=1)
    assert balanced_accuracy_score(new.y, report.pipeline.predict(new.X)) > 0.65


@pytest.mark.parametrize("dtypes", [pd.DataFrame.convert_dtypes, lambda X: X.astype(object)])
def test_the_types_of_the_columns_change_nothing(clinic, dtypes):
    X, y, report = clinic
    again = quick(dtypes(X).astype({"smoker": "category"}), y)
    assert (again.names, again.estimate) == (report.names, report.estimate)


SPARSE_METHODS = {"classification": ["probes", "information, non-linear"], "regression": None}


@pytest.mark.parametrize("task", SPARSE_METHODS)
def test_a_sparse_table_is_never_made_dense(task):
    rng, (n, d) = np.random.default_rng(0), (600, 30_000)
    noise = sparse.random_array((n, d - 2), density=0.002, rng=rng)
    words = rng.random((n, 2)) < 0.3
    X, y = sparse.hstack([words * 1.0, noise]).tocsr(), words.sum(axis=1) + rng.normal(0, 0.3, n)
    y = y if task == "regression" else y > 0.5
    tracemalloc.start()
    try:
        report = ck.checklist(X, y, max_features=2, methods=SPARSE_METHODS[task])
        predicted = report.pipeline.predict(X)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert sorted(report.names) == ["x0", "x1"] and predicted.shape == (n,)
    assert peak < 8 * n * d / 3


def test_the_input_is_left_alone_and_the_result_repeats(clinic):
    X, y, report = clinic
    assert repr(quick(X, y)) == repr(report)
    pd.testing.assert_frame_equal(X, ck.datasets.messy_clinic().X)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda X, y: {"X": X[:10], "y": y[:10]}, "at least 20"),
        (lambda X, y: {"X": X["x0"]}, "rows and columns"),
        (lambda X, y: {"X": X.assign(x3=np.inf)}, "'x3' contains infinity"),
        (lambda X, y: {"y": y[1:]}, "149"),
        (lambda X, y: {"y": 0 * y}, "class"),
        (lambda X, y: {"y": np.arange(150) < 3}, "two classes with at least 5"),
        (lambda X, y: {"y": np.arange(150) % 4}, "task="),
        (lambda X, y: {"groups": np.arange(150) % 3}, "3 independent groups"),
        (lambda X, y: {"names": ["a"]}, "12 columns"),
        (lambda X, y: {"trust": ["x99"]}, "x99"),
        (lambda X, y: {"methods": ["magic"]}, "ranking"),
        (lambda X, y: {"max_features": 0}, "max_features"),
        (lambda X, y: {"X": np.broadcast_to(0.0, (150, LIMITS["columns"]))}, "cells.*at most"),
        (lambda X, y: {"X": sparse.csr_array((LIMITS["rows"] + 1, 3))}, "rows.*at most"),
    ],
)
def test_bad_input_is_refused_with_its_cause(change, cause):
    X, y = planted()
    with pytest.raises(ValueError, match=cause):
        quick(**{"X": X, "y": y} | change(X, y))


def visits():
    """Thirty people, each seen six times, with a label that their measurements don't cause."""
    rng, person = np.random.default_rng(0), np.repeat(np.arange(30), 6)
    X = rng.normal(size=(30, 20))[person] + 0.3 * rng.normal(size=(180, 20))
    return pd.DataFrame(X).add_prefix("x"), person


@pytest.mark.parametrize("name, kind", [("who", str), ("Patient", int), ("animal_id", int)])
@pytest.mark.parametrize("task", ["classification", "regression"])
def test_a_column_that_names_the_person_groups_the_rows(name, kind, task):
    X, person = visits()
    y = person % 2 if task == "classification" else np.sin(person**2)
    report = quick(X.assign(**{name: person.astype(kind)}), y, task=task, max_features=20)
    assert report.flagged("group") == [name] and not report.flagged("leak") and not report.found
    assert report.estimate == quick(X, y, task=task, max_features=20, groups=person).estimate


def test_groups_that_are_given_are_not_added_to():
    X, person = visits()
    assert "group" not in problems(X.assign(patient=person), person % 2, groups=np.arange(180))


def test_a_leaking_code_that_would_use_up_a_class_is_no_group():
    X, y = planted()
    code = np.where(y, np.arange(150) % 4, np.arange(150) % 40).astype(str)
    assert problems(X.assign(code=code), y) == {"leak": ["code"]}


def test_groups_may_be_a_columns_name():
    X, person = visits()
    by_name = quick(X.assign(cage=person), person < 15, groups="cage")
    assert by_name.estimate == quick(X, person < 15, groups=person).estimate
    with pytest.raises(ValueError, match="must name one column"):
        quick(X, person < 15, groups="cage")


def test_categories_that_come_back_as_numbers_are_refused():
    X, y = planted()
    X = X[["x5"]].assign(postcode=np.where(X["x0"] > 0.75, "00100", "33720"))
    pipeline = quick(X, y).pipeline
    assert len(pipeline.predict(X.assign(postcode=np.nan))) == 150
    with pytest.raises(ValueError, match="'postcode' held text"):
        pipeline.predict(X.astype({"postcode": int}))


def test_the_short_report_says_what_was_done(clinic):
    assert "leak (left out): prescriptions" in repr(clinic[2])
    assert "missing values (filled in): glucose" in repr(clinic[2])
