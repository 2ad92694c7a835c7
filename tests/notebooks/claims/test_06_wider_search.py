"""What lesson 06 says, over many samples."""

from math import comb

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.model_selection import cross_validate

import coursekit as ck
from coursekit.methods.search.genetic import roulette
from tests.notebooks.running import ROOT, run

SEEDS = range(20)


@pytest.fixture(scope="module")
def lesson():
    return run(ROOT / "lessons" / "06_wider_search.ipynb")[0]


def test_the_numbers_worked_by_hand():
    assert comb(24, 12) == 2_704_156 and comb(10, 6) == 210
    chances = np.exp(-np.c_[[0.1, 1]] / [2, 0.5, 0.1])
    assert chances.round(2).tolist() == [[0.95, 0.82, 0.37], [0.61, 0.14, 0]]
    assert roulette(np.array([0.80, 0.82, 0.86])) == pytest.approx([0, 0.25, 0.75])
    sums = ck.criterion(lambda S: sum([8, 5, 2, 1][j] for j in S), 4, monotone=True)
    assert [(step.action, step.value) for step in ck.branch_and_bound(sums, 2).steps[1:5]] == [
        ("branch", 14),
        ("record", 13),
        ("prune", 11),
        ("prune", 8),
    ]
    assert 1 + ck.branch_and_bound(sums, 2).evaluations == comb(4, 2)  # the root counts too


def test_the_diabetes_plateau(lesson):
    assert lesson["everything"].value - lesson["greedy"].value == pytest.approx(0.002, abs=0.0005)
    for seed in range(1, 5):
        fit = ck.cross_validated(*ck.datasets.diabetes(), "least_squares", seed=seed)
        assert ck.exhaustive(fit).value - ck.forward(fit).value < 0.005
    fit = ck.training_fit(*ck.datasets.diabetes())
    assert ck.exhaustive(fit, 2).value < 0.9 * fit(range(10)) < ck.exhaustive(fit, 3).value


def test_patience_crosses_the_valley(lesson):
    J = ck.criterion(lesson["team"], 4, empty=0)
    assert ck.forward(J).features == ck.best_first(J, patience=1).features == [0, 3]
    assert [set(step.subset) for step in ck.best_first(J).steps[3:5]] == [{0, 3}, {0, 1, 3}]
    assert [ck.best_first(J, patience=patience).value for patience in (2, 3, 5)] == [8, 8, 8]


def test_unequal_features_are_pruned_sooner(lesson):
    unequal, alike = (
        np.array([lesson["best_three"](8, decay, seed).evaluations for seed in range(100)])
        for decay in (0.5, 1.0)
    )
    assert (alike.reshape(5, 20).mean(axis=1) > 1.2 * unequal.reshape(5, 20).mean(axis=1)).all()
    assert np.mean(unequal < alike) > 0.65 and (alike > comb(8, 3)).any()


def test_heat_makes_annealing_wander(lesson):
    runs = {
        T: [ck.annealing(lesson["problem"](s), 6, budget=600, temperature=T, seed=s) for s in SEEDS]
        for T in (0, 1, 3, 100)
    }
    *mild, hot = np.array([[picked.value for picked in row] for row in runs.values()])
    assert np.mean(hot < mild[2]) > 0.7 and np.max(mild) < 52
    assert np.ptp(np.mean(mild, axis=1)) < np.std(mild[0] - mild[2])
    assert all((np.diff([step.value for step in picked.steps]) >= 0).all() for picked in runs[0])
    assert np.mean([s.action == "accept" for picked in runs[100] for s in picked.steps[:300]]) > 0.9


def test_children_improve_unless_mutation_drowns_inheritance(lesson):
    def growth(mutation):
        runs = [lesson["evolve"](mutation, seed).steps for seed in SEEDS]
        return np.array([steps[30].values.mean() / steps[0].values.mean() for steps in runs])

    assert growth(0.03).min() > 1.2 and growth(0).mean() >= growth(0.03).mean()
    assert growth(0.5).mean() == pytest.approx(1, abs=0.08)


def test_the_race(lesson):
    rows = []
    for seed in range(12, 42):
        J = lesson["problem"](seed)
        row = {name: curve[-1] for name, curve in lesson["race"](J, 600, seed).items()}
        rows.append(row | {s.__name__: s(J, 6).value for s in (ck.forward, ck.floating)})
    assert ck.forward(J, 6).evaluations == 165 and ck.floating(J, 6).evaluations < 600
    mean = {name: np.mean([row[name] for row in rows]) for name in rows[0]}
    assert 0.9 < mean["forward"] / mean["random"] < 1.02
    assert 0.88 < mean["floating"] / max(mean.values()) < 0.97
    spent = [ck.floating(lesson["problem"](seed), 6).evaluations for seed in SEEDS]
    assert np.mean(spent) / 600 == pytest.approx(0.5, abs=0.1)
    for name in ("genetic", "annealing", "best-first", "floating"):
        assert np.mean([row[name] > max(row["forward"], row["random"]) for row in rows]) > 0.6


def test_harder_search_overfits_few_rows(lesson):
    claimed, real = np.mean([lesson["overfit"](40, 30, seed) for seed in range(40)], axis=0)
    assert [claimed[-1], real[-1]] == pytest.approx([0.93, 0.79], abs=0.01)
    assert real[-1] - real[0] < 0.03 and claimed[-1] - claimed[0] > 0.06
    claimed, real = np.mean([lesson["overfit"](400, 30, seed) for seed in range(10)], axis=0)
    assert claimed[-1] - real[-1] < 0.05
    assert ck.datasets.two_gaussians(relevant=3, gap=1.2).bayes_error == pytest.approx(0.15, 0.01)
    assert ck.datasets.parkinsons().y.value_counts(normalize=True).max() == pytest.approx(
        0.75, 0.01
    )


def test_a_wider_search_wins_by_less_than_one_wine(lesson):
    theirs, forward, wider, best = (
        selector.get_support(indices=True).tolist() for selector in lesson["selectors"].values()
    )
    assert theirs == forward != wider == best
    assert 0 < lesson["J"](best) - lesson["J"](forward) < 0.003


def test_on_the_voices_both_searches_claim_too_much_and_neither_wins(lesson):
    X, y, folds = lesson["X"].to_numpy(), lesson["y"], lesson["folds"]
    model = clone(lesson["model"]).set_params(selector=ck.Selector(ck.forward, k=5))
    outer = cross_validate(
        model, X, y, cv=folds, scoring="balanced_accuracy", return_estimator=True
    )
    runs = [fitted[1].selection_ for fitted in outer["estimator"]]
    forward, genetic = outer["test_score"], lesson["achieved"]
    assert runs[0].evaluations == 3745
    assert np.mean([run.value for run in runs]) > forward.mean() + 0.08
    assert lesson["claimed"] > genetic.mean() + 0.08
    assert abs(forward.mean() - genetic.mean()) < min(np.ptp(forward), np.ptp(genetic)) / 2
