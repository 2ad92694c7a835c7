"""The checklist finds what was planted, nothing in noise, and gives a pipeline that works."""

import pickle
import tracemalloc
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.exceptions import InconsistentVersionWarning
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score, get_scorer, r2_score
from sklearn.neighbors import KNeighborsRegressor
from sklearn.svm import SVC

import coursekit as ck
from coursekit.workflows.checklist import inspect, run
from coursekit.workflows.checklist.candidates import METHODS, USUAL
from coursekit.workflows.checklist.compare import Comparison, Contest, simplest
from coursekit.workflows.checklist.folds import plan_folds
from coursekit.workflows.checklist.measures import Measure
from coursekit.workflows.checklist.read import LIMITS, read
from tests.workflows.checklist.tables import inspected, planted, quick, real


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
    """Luck wins about once in a hundred, so once in six is allowed, and twice is a fault."""
    tables = (NOISE[kind](np.random.default_rng(seed)) for seed in range(6))
    reports = [quick(*table, max_features=3, seed=seed) for seed, table in enumerate(tables)]
    empty = [r for r in reports if r.verdict.startswith("Nothing was found")]
    assert len(empty) >= 5 and not any(report.flagged("leak") for report in reports)
    assert all((r.found, r.features, r.pipeline) == (False, [], None) for r in empty)


def test_choosing_among_the_usual_methods_finds_nothing_in_noise():
    report = ck.checklist(*NOISE["two classes"](np.random.default_rng(0)), max_features=3)
    assert not report.found and tuple(report.curves) == USUAL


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
    assert truth > 0.7 and report.estimate.score == pytest.approx(truth, abs=0.1)


def test_the_verdict_says_when_selecting_loses_to_all_features(clinic):
    X, y = planted(200, 40)
    verdict = quick(X + 0.8 * y[:, None], y, max_features=1).verdict
    assert "keep them all" in verdict and "the largest size tried, 1," in verdict
    assert "keep them all" not in clinic[2].verdict
    assert "largest size" not in quick(X, y, max_features=20).verdict
    assert "largest size" not in quick(X[["x0", "x1"]], y).verdict  # there is no larger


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
    assert {"glucose", "smoker"} <= set(report.names)
    # Four columns matter, and the sizes that are tried go from three to five.
    assert len(set(report.names) - {"glucose", "smoker", "weight", "height"}) <= 1
    assert len(report.names) <= 5


def test_a_true_effect_survives_groups():
    X, y = planted()
    assert quick(X, y, groups=np.arange(150) // 5).names[0] in ("x0", "x1")


def test_neither_a_group_nor_a_copied_row_is_parted():
    X, y = planted()
    X.iloc[140:], groups = X.iloc[:10].to_numpy(), np.arange(150) // 3
    study = inspected(X, y, groups=groups).study
    for seed in range(10):
        fold = plan_folds(study, seed).of_row
        assert (np.ptp(fold.reshape(50, 3), axis=1) == 0).all()
        assert (fold[140:] == fold[:10]).all() and len(set(fold)) == 5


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


SPARSE_METHODS = {"classification": ["information, non-linear"], "regression": ["lasso"]}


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
        (lambda X, y: {"model": SVC}, "model must be"),
        (lambda X, y: {"model": SVC(), "task": "regression"}, "SVC is for classification"),
        (lambda X, y: {"scoring": "magic"}, "scoring must be"),
        (lambda X, y: {"scoring": "f1", "y": np.array(["a", "b"])[y]}, "does not suit"),
        (lambda X, y: {"time": "when"}, "must name one column"),
        (lambda X, y: {"time": y}, "2 different values"),
        (lambda X, y: {"time": ["soon"] * 150}, "not all of them are dates"),
        (lambda X, y: {"time": ["01/02/2024"] * 150}, "could be swapped"),
        (lambda X, y: {"time": np.arange(150), "groups": np.arange(150) % 5}, "without groups"),
        (lambda X, y: {"max_features": 0}, "max_features"),
        (lambda X, y: {"X": np.broadcast_to(0.0, (300, LIMITS["columns"]))}, "cells.*at most"),
        (lambda X, y: {"X": sparse.csr_array((LIMITS["rows"] + 1, 3))}, "rows.*at most"),
    ],
)
def test_bad_input_is_refused_with_its_cause(change, cause):
    X, y = planted()
    with pytest.raises(ValueError, match=cause):
        quick(**{"X": X, "y": y} | change(X, y))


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


def test_gaps_and_categories_are_learned_from_the_training_rows():
    X, y = planted(d=2)
    train = np.arange(150) < 100
    X.loc[::7, "x0"], X.loc[~train, "x0"] = np.nan, X["x0"][~train] + 1
    X["town"] = np.where(train, np.resize(["a", "b", "c"], 150), "new")
    Z, sources = read(X, y).encoded(train)
    expected = SimpleImputer(strategy="median").fit(X[["x0"]][train]).transform(X[["x0"]])
    np.testing.assert_allclose(Z[:, :1], expected)
    assert sources.tolist() == [0, 1, 2, 2, 2, 0] and not Z[~train, 2:5].any()


@pytest.mark.parametrize("time", [None, np.arange(300)])
def test_a_held_out_row_changes_nothing_for_the_rest_of_its_fold(clinic, time):
    """So it took no part in filling gaps, scaling, selecting, fitting or choosing.

    In time, no later row did either.
    """
    X = clinic[0].drop(columns=["record", "prescriptions"]).sample(frac=1, random_state=0)
    y = clinic[1][X.index]
    folds = plan_folds(read(X, y, time=time), 0)
    fold = folds.of_row
    changed = (fold == 4) & (np.arange(300) % 2 == 0) | (fold > 4)

    def predictions(X, y):
        contest = Contest({name: METHODS[name] for name in ("ranking", "lasso")}, 3, None, 0)
        comparison = Comparison(read(X, y, time=time), contest)
        comparison.folds = folds
        return comparison.run().nested[(fold == 4) & ~changed]

    other = X.copy()
    other.loc[changed, ["glucose", "pulse", "smoker"]] = 40.0, np.nan, "pipe"
    before = predictions(X, y)
    assert before.size and not np.isnan(before).any()
    np.testing.assert_allclose(before, predictions(other, y.mask(changed, "ill")))


@pytest.mark.parametrize("scoring", [None, "roc_auc_ovr", "neg_log_loss", "f1_macro"])
def test_scores_of_classes_agree_with_scikit_learn(scoring):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(90, 2)), rng.choice(list("aaabbc"), 90)
    X[:, 0] += y == "b"
    model = LogisticRegression().fit(X, y)
    stored = np.c_[model.predict_proba(X).argmax(axis=1), model.predict_proba(X)]
    ours = Measure(read(X, y), np.full(90, True), scoring)(stored, np.arange(90))
    assert ours == pytest.approx(get_scorer(scoring or "balanced_accuracy")(model, X, y))


def test_r_squared_agrees_with_scikit_learn():
    y, noise = np.random.default_rng(0).normal(size=(2, 90))
    measure = Measure(read(np.c_[noise], y), np.full(90, True))
    assert measure(np.c_[y + noise / 2], np.arange(90)) == pytest.approx(r2_score(y, y + noise / 2))


def test_candidates_are_compared_fold_by_fold():
    hardness = np.array([[-0.1], [0.1], [0.0]])
    steadily_behind, now_and_then = [0.88, 0.88, 0.88], [0.92, 0.86, 0.89]
    scores = np.c_[steadily_behind, now_and_then, [0.9] * 3] + hardness
    assert [simplest(scores, *limits) for limits in [(0, 1), (0.03, 1), (0, 0.005)]] == [1, 0, 2]


def test_the_trees_match_boosting_on_a_real_table():
    X, y = real("modeldata/concrete", "compressive_strength")
    seen = np.random.default_rng(0).random(len(y)) < 0.7
    report = ck.checklist(X[seen], y[seen], methods=["trees, ensemble"])
    obtained = r2_score(y[~seen], report.pipeline.predict(X[~seen]))
    assert obtained > 0.88 and report.estimate.score == pytest.approx(obtained, abs=0.04)


def test_ones_own_model_and_measure():
    X, y = planted()
    report = ck.checklist(X, y, model=SVC(C=3), scoring="roc_auc", max_features=2, methods="trees")
    assert sorted(report.names) == ["x0", "x1"] and report.pipeline[-1].C == 3
    assert (report.measure, report.guessing, report.all_features_model) == ("roc_auc", 0.5, "SVC")
    obtained = get_scorer("roc_auc")(report.pipeline, *planted(3000, seed=9))
    assert report.estimate.score == pytest.approx(obtained, abs=0.06)


def test_a_measure_in_the_targets_units():
    X, _ = planted()
    y = (1e-3 * (X["x2"] + X["x3"] / 4)).rename("dose")
    report = quick(X, y, model=KNeighborsRegressor(), scoring="neg_mean_absolute_error")
    assert report.guessing == pytest.approx(-abs(y - y.mean()).mean())
    assert report.names[0] == "x2" and f"{report.estimate.score:.3g}" in report.verdict


@pytest.mark.parametrize("method", ["ranking", "trees, non-linear", "trees, ensemble"])
def test_a_rare_class_gets_true_probabilities_and_a_fair_threshold(method):
    rng = np.random.default_rng(0)
    y = rng.random(21_000) < 0.04
    X = rng.normal(size=(21_000, 2)) + 1.2 * y[:, None]
    pipeline = quick(X[:1000], y[:1000], methods=[method]).pipeline
    chance, y_new = pipeline.predict_proba(X[1000:])[:, 1], y[1000:]
    assert chance.mean() == pytest.approx(0.04, abs=0.012)
    assert chance[chance > 0.1].mean() == pytest.approx(y_new[chance > 0.1].mean(), abs=0.1)
    assert balanced_accuracy_score(y_new, pipeline.predict(X[1000:])) > 0.72


def test_a_tall_table_is_compared_on_a_sample_and_says_so(monkeypatch):
    monkeypatch.setattr(inspect, "SAMPLE", 500)
    monkeypatch.setattr(run, "FIT_ROWS", 20_000)
    rng, y = np.random.default_rng(0), np.arange(100_000) >= 99_900  # too rare for a plain sample
    X = rng.normal(size=(100_000, 30))
    X[:, 4] += 2 * y
    X[77_777, 4] = 1e4
    report = quick(X, y)
    assert report.names[0] == "x4" and report.flagged("extreme value") == [77_777]
    assert report.compared < 610 and f"sample of {report.compared} of the 100,000" in report.verdict


def test_pipelines_stored_by_version_0_1_predict_the_same():
    with warnings.catch_warnings():  # each Python is locked to its own scikit-learn
        warnings.simplefilter("ignore", InconsistentVersionWarning)
        stored = pickle.loads((Path(__file__).parent / "stored/pipelines.pickle").read_bytes())
    assert len(stored) == 6
    for name, case in stored.items():
        pipeline, rows = case["pipeline"], case["rows"]
        rows = pd.DataFrame(rows) if isinstance(rows, dict) else sparse.csr_array(np.array(rows))
        assert pipeline.predict(rows).tolist() == pytest.approx(case["predicted"]), name
        if case["chances"]:
            np.testing.assert_allclose(pipeline.predict_proba(rows), case["chances"], 1e-6)
        assert repr(clone(pipeline[:2]))
