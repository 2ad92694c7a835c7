"""What lesson 14 says, over many simulated studies."""

import re
from functools import cache, partial

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import coursekit as ck
from coursekit.methods.signals.measures import path_measures, trace_measures
from tests.notebooks.running import ROOT, run

SEEDS = range(3)
quick = partial(ck.filter_then_search, permutations=99, budget=32)


@pytest.fixture(scope="module")
def lesson():
    return run(ROOT / "lessons" / "14_stroke.ipynb")[0]


@cache
def assessed(seed):
    study = ck.datasets.stroke_study(seed=seed)
    X = ck.signal_features(study)
    return study, X, ck.unseen_and_leaky(X, study.y, study.groups, quick, cv=3)


def test_the_numbers_worked_by_hand():
    found = trace_measures(np.array([0, 2, 1, 4, 4]), rate=1)
    expected = {"mean speed": 1.5, "top speed": 3, "roughness": 2.22, "onset": 1}
    expected |= {"mean": 2.2, "spread": 1.6, "reversals": 2 / 3}
    corner = np.array([[0.0, 3, 3], [0, 0, 4], [0, 0, 0]])
    assert path_measures(corner)["detour"] == pytest.approx(1.4)
    assert {name: found[name] for name in expected} == pytest.approx(expected, abs=0.005)
    controls, patients = norm(0, 1).pdf, norm(2, 2).pdf
    assert controls([-2.57, 1.24]) == pytest.approx(patients([-2.57, 1.24]), rel=0.01)
    assert patients(-4) / (patients(-4) + controls(-4)) == pytest.approx(0.94, abs=0.005)


def test_sensor_noise_lengthens_a_path_more_than_a_stroke_does():
    def length(task, *settings):
        path = ck.datasets.stroke_trial(task, *settings).path(0, task, "thumb force")
        return np.linalg.norm(np.diff(path), axis=0).sum()

    for seed in range(20):
        well, ill = length("drink", 0, 0.005, seed), length("drink", 1, 0.005, seed)
        assert length("drink", 0, 0.05, seed) > ill > well
        assert ill / well > length("bag", 1, 0.005, seed) / length("bag", 0, 0.005, seed)


def test_shuffling_visits_passes_a_tenth_of_useless_features():
    shares = []
    for seed in range(8):
        study = ck.datasets.stroke_study(30, 3, 0, tasks=["drink"], seed=seed)
        test = partial(ck.relevance_filter, ck.signal_features(study), study.y, 99)
        shares.append([test(groups=groups).mask.mean() for groups in (study.groups, None)])
    assert np.mean(shares, axis=0) == pytest.approx([0.01, 0.1], rel=0.4)


def test_the_filter_finds_the_tasks_and_sites_that_were_planted():
    untouched = []
    for _, X, found in map(assessed, SEEDS):
        parts = ck.signal_feature_parts(X.columns)
        passed = pd.Series(np.isin(parts.index, found.picked.relevant))
        assert set(passed.groupby(parts["task"]).mean().nlargest(2).index) == {"drink", "key"}
        single = passed.groupby(parts["sensor"]).mean().filter(regex="^[^&]*$")
        assert set(single.nlargest(6).index.str.split().str[0]) == {"thumb", "index", "middle"}
        untouched.append(single.filter(regex="seat|foot|toe").mean())
    assert np.mean(untouched) == pytest.approx(0.01, abs=0.007)


def test_the_best_pair_does_worse_on_newcomers_and_misses_mild_patients(lesson):
    seen, best = lesson["X"][lesson["pair"].names], lesson["pair"].value
    tasks = sorted({name.split()[0] for name in seen})
    new = ck.datasets.stroke_study(1000, 1, tasks=tasks, seed=100)
    guess = ck.MixtureBayes().fit(seen, lesson["y"]).predict(ck.signal_features(new)[seen.columns])
    missed = new.severity[guess != new.y]
    assert np.mean(guess == new.y) < best
    assert 0.25 < np.mean(missed == 0) < 0.75 and np.mean(missed[missed > 0] < 0.6) > 2 / 3


def test_the_chain_by_hand_is_the_one_assessed_and_uses_the_foot_as_a_clock(lesson):
    four = lesson["four"]
    assert four.names == lesson["result"].picked.names
    quoted = [four.value, lesson["result"].unseen, lesson["result"].leaky]
    assert quoted == pytest.approx([0.97, 0.80, 0.96], abs=0.005)
    assert all(re.match("(drink|key) .*(thumb|index|middle)", name) for name in four.names)
    with_foot = [name for name in four.names if "foot" in name]
    assert len(with_foot) == 2
    assert all(re.search("(thumb|index|middle) .* & .* synchrony", name) for name in with_foot)


def test_features_at_a_distance_of_a_half_are_strongly_correlated():
    for _, X, found in map(assessed, SEEDS):
        top = X.iloc[:, list(found.picked.relevant[:150])]
        near = abs(np.asarray(ck.normalised_information(top)) - 0.5) < 0.03
        assert np.median(abs(top.corr().to_numpy())[near]) > 0.9


def test_the_leaky_estimate_and_the_fitness_flatter():
    results = [assessed(seed)[2] for seed in SEEDS]
    assert all(found.unseen > 0.75 and found.picked.value > 0.9 for found in results)
    assert 0.03 < np.mean([found.leaky - found.unseen for found in results]) < 0.12
    assert all(len(set(found.subsets)) == 3 for found in results)

    new = ck.datasets.stroke_study(200, 1, seed=100)
    fresh, gaps = ck.signal_features(new), []
    for study, X, found in map(assessed, SEEDS):
        names = found.picked.names
        accuracy = ck.MixtureBayes().fit(X[names], study.y).score(fresh[names], new.y)
        gaps.append([found.picked.value - accuracy, found.unseen - accuracy])
    flattered, honest = np.mean(gaps, axis=0)
    assert flattered > 0.02 and abs(honest) < 0.05


def test_with_no_impairment_unseen_subjects_score_chance():
    estimates = []
    for seed in range(12):
        study = ck.datasets.stroke_study(30, 2, 0, tasks=["drink", "key"], seed=seed)
        found = ck.unseen_and_leaky(ck.signal_features(study), study.y, study.groups, quick, cv=2)
        estimates.append([found.unseen, found.leaky])
    unseen, leaky = np.mean(estimates, axis=0)
    assert unseen == pytest.approx(0.5, abs=0.06) and leaky > 0.7


def test_the_posterior_follows_a_fast_recovery_on_quiet_sensors_only():
    def weeks(course, noise):
        patients = [ck.datasets.stroke_recovery(course, 12, noise, seed) for seed in range(4)]
        features = pd.concat(map(ck.signal_features, patients))
        posteriors = []
        for study, X, found in map(assessed, SEEDS):
            names = found.picked.names
            model = ck.MixtureBayes().fit(X[names], study.y)
            posteriors.append(model.predict_proba(features[names])[:, 0].reshape(-1, 13))
        return np.mean(posteriors, axis=(0, 1)), np.mean([p.score for p in patients], axis=0)

    (fast, _), (poor, score), (noisy, _) = map(
        weeks, ["fast", "poor", "fast"], [0.005, 0.005, 0.05]
    )
    assert fast[0] < 0.05 and fast[6:].min() > 0.6
    assert (
        poor.mean() < 0.02 and poor.max() < 0.1 and score[-1] - score[0] == pytest.approx(10, abs=3)
    )
    assert noisy.max() < 0.2


def test_one_poor_recovery_in_eight_has_a_stray_week(lesson):
    posteriors = np.array([lesson["follow"]("poor", 0.005, seed)[0] for seed in range(100, 140)])
    stray = posteriors > 0.1
    assert stray.mean() < 0.06 and stray.any(axis=1).mean() == pytest.approx(1 / 8, abs=0.06)


def test_on_the_real_recordings_six_features_beat_guessing_and_lose_to_all():
    watch = ck.datasets.smartwatch()
    W, y, subject = ck.signal_features(watch), watch.y, watch.groups
    found = ck.unseen_and_leaky(W, y, subject, partial(quick, k=6, budget=16, seed=1))
    plain = make_pipeline(StandardScaler(), LogisticRegression())
    assert 0.6 < found.unseen < cross_val_score(plain, W, y, groups=subject, cv=GroupKFold()).mean()
    assert len(found.picked.relevant) > 0.8 * 192
    swaps = [{a, b} in ({"IR", "ER"}, {"ABD", "FEL"}) for a, b in zip(y, found.predicted) if a != b]
    assert np.mean(swaps) > 0.5


def test_scikit_learns_nearest_pipeline_agrees_with_ours(lesson):
    W, y = lesson["W"], lesson["watch"].y
    theirs, ours, _ = (make_pipeline(StandardScaler(), *s) for s in lesson["rivals"].values())
    guesses = [cross_val_predict(model, W, y, **lesson["by_subject"]) for model in (theirs, ours)]
    assert np.sum(guesses[0] != guesses[1]) == 1
    for train, _ in GroupKFold(5).split(W, y, lesson["watch"].groups):
        kept = [model.fit(W.iloc[train], y[train])[1].get_support() for model in (theirs, ours)]
        assert kept[0].tolist() == kept[1].tolist()
