"""What lesson 12b says, over many samples."""

import numpy as np
import pytest
from scipy.stats import norm
from sklearn.base import clone
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, cross_val_score
from sklearn.neighbors import NearestCentroid
from sklearn.pipeline import make_pipeline

import coursekit as ck
from tests.notebooks.running import ROOT, run

SEEDS = range(30)


@pytest.fixture(scope="module")
def lesson():
    return run(ROOT / "lessons" / "12b_extraction_with_a_target.ipynb")[0]


def test_lda_subtracts_a_useless_feature():
    for seed in SEEDS:
        X, y = ck.datasets.gaussian_classes([2, 0], [[1, 0.9], [0.9, 1]], n=400, seed=seed)
        found = ck.lda(X, y, 1)
        assert found.weights[1] / found.weights[0] == pytest.approx(-0.9, abs=0.12)
        assert 4 < found.values < 7 and ck.fisher_score(ck.pca(X, 1).Z, y) < 0.7


def test_the_three_terms_by_hand_are_the_integrals():
    grid, step = np.linspace(-5, 8, 2000, retstep=True)
    bumps = norm.pdf(grid, [[0], [1], [3]], 0.5)
    assert (bumps @ bumps.T * step)[1].round(3).tolist() == [0.208, 0.564, 0.01]
    joint = np.array([bumps[0] + bumps[1], bumps[2]]) / 3
    apart = np.outer([2 / 3, 1 / 3], bumps.mean(axis=0))
    terms = step * np.sum([joint**2, apart**2, joint * apart], axis=(1, 2))
    assert terms.round(3).tolist() == [0.234, 0.131, 0.136]
    places = np.arange(-1, 4.1, 0.25)
    at = {c: ck.quadratic_information([[0], [1], [c]], [0, 0, 1]) for c in places}
    assert round(at[3], 3) == 0.093 and min(at, key=at.get) == 0.5 and at[4] - at[3] < 0.002


def test_pls_by_hand():
    X, y = np.array([[2, 2], [-2, -2], [1, -1], [-1, 1]]), [1, -1, 2, -2]
    table = np.array([[2, -2, 1, -1], [0.8, -0.8, -1.6, 1.6]]).T  # the library flips z1's sign
    assert ck.pls(X, y, 2).Z * X.std() == pytest.approx(table)
    assert ck.pls(X, y, 2).values == pytest.approx([0.64, 0.36])
    assert ck.r_squared(ck.pca(X, 1).Z, y) == pytest.approx(0.2)


def test_nca_usually_finds_xor_among_eight_noise_features_and_not_among_32(lesson):
    def scores(noise_features):
        results = (lesson["nca_on_xor"](noise_features, seed)[2] for seed in SEEDS)
        return np.array([list(result.values()) for result in results]).T

    plain, learned = scores(8)
    assert plain.mean() == pytest.approx(0.85, abs=0.02) and 0.65 < np.mean(learned > 0.9) < 0.95
    assert np.mean(scores(32)[1] > 0.7) < 0.35


def test_lda_piles_up_shuffled_labels_and_predicts_nothing(lesson):
    genes, scores = lesson["genes"], []
    for seed in SEEDS:
        y = np.random.default_rng(seed).permutation(lesson["cancer"])
        out = np.isin(np.arange(57), np.argsort(y, kind="stable")[::3])
        found = ck.lda(genes[~out], y[~out], 2)
        assert found.values.min() > 1e6
        scores.append(
            NearestCentroid().fit(found.Z, y[~out]).score(found.transform(genes[out]), y[out])
        )
    assert np.mean(scores) < 0.2


def test_torkkola_finds_the_sandwich_unless_its_bumps_are_wide():
    rows = []
    for seed in SEEDS:
        X, y = ck.datasets.sandwich(noise_features=4, seed=seed)
        lda, narrow, wide = ck.lda(X, y, 1), ck.torkkola(X, y, 1), ck.torkkola(X, y, 1, width=20)
        shifted, _ = ck.datasets.sandwich(shift=1, noise_features=4, seed=seed)
        assert ck.r_squared(narrow.Z, X[:, 0]) > 0.95
        assert ck.r_squared(ck.lda(shifted, y, 1).Z, shifted[:, 0]) > 0.4
        rows.append([ck.r_squared(lda.Z, X[:, 0]) < 0.5, ck.r_squared(wide.Z, lda.Z[:, 0]) > 0.95])
    assert np.mean(rows, axis=0).min() >= 0.85


def test_on_digits_only_lda_beats_all_the_pixels(lesson):
    pixels, digit = lesson["pixels"], lesson["digit"]
    for seed in range(6):
        lda, pca, best = lesson["digit_curves"](seed).values()
        folds = lesson["StratifiedKFold"](3, shuffle=True, random_state=seed)
        everything = ck.cross_validated(pixels, digit, cv=folds)(range(64))
        assert everything == pytest.approx(0.9, abs=0.007) and pca.max() < everything
        assert lda[-1] == pytest.approx(0.95, abs=0.01) and (np.minimum(lda, pca) > best).all()


def test_the_fat_is_in_a_quiet_direction(lesson):
    spectra, fat = lesson["spectra"], lesson["fat"]
    first = ck.pca(spectra, 1)
    aimed = ck.pls(spectra, fat, 1)
    assert ck.r_squared(aimed.Z, spectra.mean(axis=1)) > 0.999
    assert spectra.shape == (193, 100)
    assert ck.r_squared(spectra, fat).max() < 1 / 3
    assert first.values / spectra.var(axis=0).sum() > 0.98
    assert ck.r_squared(first.Z, spectra.mean(axis=1)) > 0.999
    for seed in range(4):
        folds = KFold(5, shuffle=True, random_state=seed)
        one, pca, pls, lda = (
            cross_val_score(make_pipeline(step, LinearRegression()), spectra, fat, cv=folds).mean()
            for step in lesson["steps"].values()
        )
        assert max(pca, pls) < one < 1 / 3 and lda > 0.9
    for ridge in (1e-6, 1e-5, 1e-3):
        step = ck.Extractor(ck.lda, 1, {"bins": 5, "ridge": ridge})
        model = make_pipeline(step, LinearRegression())
        assert cross_val_score(model, spectra, fat, cv=folds).mean() > 0.9


def test_pls_needs_fewer_features_and_ends_no_higher(lesson):
    wins = []
    for seed in range(8):
        pls, pcr = lesson["meat_curves"](seed).values()
        assert pls[1] == pytest.approx(0.6, abs=0.08) and pcr[1] < 0.25
        assert abs(pls - pcr)[3:].max() < 0.03
        assert [pls[-1], pcr[-1]] == pytest.approx([0.95, 0.95], abs=0.015)
        folds = KFold(5, shuffle=True, random_state=seed)
        fit = ck.cross_validated(lesson["spectra"], lesson["fat"], "least_squares", cv=folds)
        wins.append(fit(range(100)) < min(pls[-1], pcr[-1]))
    assert np.mean(wins) >= 0.75


def test_scikit_learn_agrees_and_needs_classes(lesson):
    steps, X = lesson["extractors"], lesson["StandardScaler"]().fit_transform(lesson["wines"])
    theirs, ours = (steps[name].fit_transform(X, lesson["grape"]) for name in ("LDA", "our LDA"))
    assert abs(np.corrcoef(theirs.T, ours.T).diagonal(2)) == pytest.approx(1)
    for name in ("LDA", "NCA"):
        with pytest.raises(ValueError, match="Unknown label type"):
            clone(steps[name]).fit(lesson["spectra"], lesson["fat"])
