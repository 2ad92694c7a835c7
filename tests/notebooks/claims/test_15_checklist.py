"""What lesson 15 and its exercises say, over many samples."""

from contextlib import chdir
from itertools import product
from math import comb

import numpy as np
import pytest
from scipy.stats import sem

import coursekit as ck
from coursekit.workflows.checklist import compare
from tests.notebooks.running import ROOT, cells, run

SEEDS = range(10)
LESSON = ROOT / "lessons" / "15_checklist.ipynb"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("lesson")


@pytest.fixture(scope="module")
def lesson(folder):
    with chdir(folder):
        return run(LESSON)[0]


def test_the_numbers_worked_by_hand():
    assert (comb(10, 2), round(comb(6830, 2), -6)) == (45, 23_000_000)
    for m, mean in [(2, 81.5), (5, 82.8125)]:
        assert np.mean([max(scores) for scores in product([77, 83], repeat=m)]) == mean


def test_the_paired_example():
    large, small = np.array([[0.70, 0.80, 0.90], [0.67, 0.78, 0.86]])
    errors = [round(sem(scores), 3) for scores in (large, small, large - small)]
    assert errors == [0.058, 0.055, 0.006] and round(0.03 / sem(large - small)) == 5
    assert (compare.LEAST, compare.MOST) == (0.005, 0.05)
    assert compare.simplest(np.c_[small, large], 0.0015, 0.015) == 1


def test_the_index_beats_weight_and_height():
    for seed in SEEDS:
        X, y = ck.datasets.messy_clinic(seed=seed)
        height, weight, index = ck.auc(X[["height", "weight"]].eval("i = weight / height**2"), y)
        assert height < 0.6 and weight < index


def test_large_units_of_noise_drown_the_nearest_mean():
    def accuracy(times, seed):
        X, y = ck.datasets.two_gaussians(n=400, relevant=1, noise_features=1, gap=3, seed=seed)
        return ck.cross_validated(X * [1, times], y, cv=[(np.r_[:40], np.r_[40:400])])([0, 1])

    assert all(accuracy(1, seed) > 0.85 and accuracy(1000, seed) < 0.6 for seed in SEEDS)


def test_a_product_solves_the_xor():
    for seed in SEEDS:
        X, y = ck.datasets.xor(seed=seed)
        assert ck.auc(X, y).max() < 0.65 and ck.auc(X.prod(axis=1)[:, None], y) > 0.95


def test_a_family_of_words_beats_its_members(lesson):
    *members, family = ck.r_squared(lesson["has"], lesson["reviews"].y)
    assert round(family / max(members)) == 3


def test_wrong_labels_are_caught_and_true_ones_accused_more_and_more(lesson):
    def shares(label_noise, seed):
        y = lesson["relabelled"](label_noise, seed)
        suspect, wrong = lesson["distance_ratios"](lesson["genes"], y) > 1, y != lesson["tissue"]
        return suspect[wrong].mean(), suspect[~wrong].mean()

    caught, accused = np.array([[shares(p, s) for p in (0.05, 0.2, 0.6)] for s in SEEDS]).T
    assert caught[1].min() > 0.9 and (np.diff(accused.mean(axis=1)) > 0.02).all()


def test_a_handful_of_measurements_and_a_straight_boundary_will_do(lesson):
    results = lesson["results"]
    assert (results["k"][1:] < 10).all() and np.ptp(results["linear"][:3]) < 0.04
    assert 0.01 < results["linear"]["probes"] - results["linear"]["top 8"] < 0.04
    assert (results["non-linear"] - results["linear"]).max() < 0.01


def test_k_and_label_noise_matter_more_than_the_method(lesson):
    def curves(label_noise):
        methods = lesson["methods"]
        return np.array([[lesson["curve"](m, label_noise, s).mean for m in methods] for s in SEEDS])

    clean = curves(0.0)
    at_2, at_5, at_20 = (clean[:, :, lesson["sizes"].index(k)] for k in (2, 5, 20))
    assert ((at_20 - at_2).min(axis=1) > np.ptp(at_20, axis=1)).all()
    assert np.ptp(at_20.mean(axis=0)) < 0.04
    assert np.mean(at_5[:, 1] - at_5[:, 0]) == pytest.approx(0.1, abs=0.04)
    assert curves(0.3).max() < 0.72


def test_several_good_genes_seldom_come_back(lesson):
    genes, y = lesson["genes"], lesson["tissues"].y
    picked = ck.mrmr(genes, y, k=10).features
    for seed in SEEDS[:3]:
        assert (
            np.sum(ck.stability(genes, y, ck.mrmr, k=10, seed=seed).frequencies[picked] < 0.5) > 2
        )


def test_twenty_genes_do_about_as_well_as_all(lesson):
    report = lesson["genes_report"]
    assert report.estimate.score > report.all_features.score - 0.03


def test_fifty_words_come_close_to_the_vocabulary(lesson):
    words, reviews = lesson["words"], lesson["reviews"]
    assert len(words.names) == 50 and {"not", "but", "was"} <= set(words.names[:5])
    assert 0 < words.all_features.score - words.estimate.score < 0.04
    assert "the largest size tried, 50" in words.verdict
    counts = dict(zip(reviews.names, np.ravel((reviews.X > 0).sum(axis=0))))
    assert np.mean([counts[word] == 1 for word in words.flagged("duplicate column")]) > 0.95


def test_the_clinic_looks_perfect_and_is_not(lesson):
    X, y, report = lesson["X"], lesson["y"], lesson["report"]
    assert X.equals(lesson["clinic"].X)
    assert (ck.auc(X[["record", "prescriptions"]], y) > 0.99).all()
    assert (report.flagged("ID"), report.flagged("leak")) == (["record"], ["prescriptions"])
    assert lesson["accuracy"]([0]) > 0.98 and lesson["accuracy"]([1]) == pytest.approx(1)
    assert 0.65 < report.estimate.score < 0.85
    assert abs(lesson["theirs"] - report.estimate.score) < 0.045
    assert [question.estimate.score > 0.95 for question in report.questions] == [True, True]


def test_the_future_is_harder_than_the_past():
    for seed in SEEDS[:2]:
        sales = ck.datasets.drifting_prices(seed=seed)
        past, future = (
            ck.checklist(*sales, time=time, methods=["trees, ensemble"]).estimate.score
            for time in (None, "day")
        )
        assert past > 0.85 and future < past


def test_the_report_is_kept_even_if_nothing_was_found(lesson, folder, tmp_path, capsys):
    assert "Predicting Diagnosis" in (folder / "checklist-report.html").read_text("utf-8")
    (cell,) = (cell for cell in cells(LESSON, "code") if "report.save" in cell)
    noise = np.random.default_rng(0).normal(size=(40, 3))
    with chdir(tmp_path):
        exec(cell, {"report": ck.checklist(noise, np.arange(40) % 2, methods=["ranking"])})
    assert "no pipeline" in capsys.readouterr().out and list(tmp_path.iterdir())


def test_a_leak_in_two_columns_is_missed():
    hide_a_leak = run(ROOT / "solutions" / "15_checklist.ipynb")[0]["hide_a_leak"]
    report = ck.checklist(*hide_a_leak(400, np.random.default_rng(0)))
    assert not report.flagged("leak") and len(report.names) == 2 and report.estimate.score > 0.95


def test_a_tiny_difference_is_not_even_found():
    y, day = np.arange(400) % 2, np.random.default_rng(0).normal(0, 100, 400)
    assert not ck.checklist(np.c_[day, day + y], y).found
