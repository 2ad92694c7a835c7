"""What lesson 03 says, over many samples."""

import numpy as np
import pytest
from scipy.special import entr, ndtr
from scipy.stats import hypergeom, norm
from sklearn.feature_selection import mutual_info_classif

import coursekit as ck
from tests.notebooks.running import ROOT, run

SEEDS = range(30)
ESTIMATORS = ck.gaussian_information, ck.mutual_information, ck.parzen_information


@pytest.fixture(scope="module")
def lesson():
    return run(ROOT / "lessons" / "03_information.ipynb")[0]


def test_the_numbers_worked_by_hand(lesson):
    h = lesson["coin"]
    assert h(np.array([1 / 3, 0.1, 0.05])) == pytest.approx([0.918, 0.469, 0.286], abs=5e-4)
    assert pytest.approx(0.42, abs=0.005) == 1.06 * 100**-0.2
    assert (h(0.109) - 0.99 * h(0.1)) / h(0.01) == pytest.approx(0.4, abs=0.005)
    joint, independent = np.array([2, 2, 4]) / 8, np.array([1, 3, 3]) / 8
    assert joint * np.log2(joint / independent) == pytest.approx([0.25, -0.146, 0.208], abs=5e-4)
    assert np.ravel(ck.discretise(np.c_[[1, 2, 3, 100]], 2)).tolist() == [0, 0, 1, 1]


def test_the_kernel_estimate_is_the_lessons_formula():
    x, y = np.random.default_rng(0).multivariate_normal([0, 0], [[1, 0.8], [0.8, 1]], 40).T
    K_x, K_y = (norm.pdf(v[:, None] - v, scale=0.5 * v.std()) for v in (x, y))
    ratios = (K_x * K_y).mean(axis=1) / (K_x.mean(axis=1) * K_y.mean(axis=1))
    assert ck.parzen_information(x[:, None], y, 0.5) == pytest.approx(np.log2(ratios).mean())


def test_a_postcode_earns_more_by_chance_than_the_formula_says(lesson):
    positives = np.arange(6)  # among the five rows of a postcode
    left = hypergeom(200, 100, 5).pmf(positives) @ lesson["coin"](positives / 5)
    assert round(1 - left, 2) == 0.16


def test_fine_bins_overshoot_and_coarse_ones_fall_short(lesson):
    few, many = (
        np.mean([lesson["binned_curves"](n, seed)[2:] for seed in seeds], axis=0)
        for n, seeds in [(100, SEEDS), (5000, range(5))]
    )
    assert few[0, 0] < 0.43 and few[0, -1] > 0.7 and few[1, -1] == pytest.approx(0.5, abs=0.04)
    assert many[0, 2:] == pytest.approx(0.486, abs=0.04)


def test_narrow_bumps_flatter_noise_and_wide_ones_blur(lesson):
    useful, noise = np.mean([lesson["parzen_curves"](100, seed)[2] for seed in SEEDS], axis=0)
    assert noise[0] == pytest.approx(0.7, abs=0.04) and useful[-1] < 0.2


def test_which_shapes_each_estimator_sees():
    def estimates(shape):
        samples = [ck.datasets.shaped_pair(shape=shape, seed=seed) for seed in range(15)]
        scores = ck.gaussian_information, lambda X, y: ck.mutual_information(X, y, 8), ESTIMATORS[2]
        return np.array([[score(*data)[0] for data in samples] for score in scores])

    assert (estimates("line").argmax(axis=0) == 0).all() and estimates("ring")[1:].min() > 0.5
    bias = estimates("cloud").max(axis=1)
    for shape in ("U", "wave", "ring"):
        found = estimates(shape)
        assert found[0].max() < 0.05 and (found[1:].min(axis=1) > 2 * bias[1:]).all()


def test_the_truth_about_the_line_lies_between_the_estimates():
    y, step = np.linspace(-2, 2, 4001, retstep=True)
    density = (ndtr((y + 1) / 0.1) - ndtr((y - 1) / 0.1)) / 2
    truth = (entr(density).sum() * step - np.log(2 * np.pi * np.e * 0.1**2) / 2) / np.log(2)
    assert round(truth, 1) == 2.4
    for seed in range(15):
        X, y = ck.datasets.shaped_pair(seed=seed)
        blurred = max(ck.mutual_information(X, y, 8)[0], ck.parzen_information(X, y)[0])
        assert blurred < truth < ck.gaussian_information(X, y)[0]


def test_the_arch():
    samples = [ck.datasets.four_gaussians(noise_features=9, seed=seed) for seed in SEEDS]
    gaussian, bins, parzen = (np.array([score(*d) for d in samples]) for score in ESTIMATORS)
    assert gaussian[:, 0].max() < 0.05 and bins[:, 1:].mean() > 0.25
    assert min((bins.argmax(axis=1) == 0).mean(), (parzen.argmax(axis=1) == 0).mean()) > 0.9
    assert parzen[:, 1:].mean() / bins[:, 1:].mean() == pytest.approx(0.5, abs=0.06)


def test_the_reviews(lesson):
    reviews, bits = lesson["reviews"], lesson["word_bits"]
    best = [reviews.names[j] for j in lesson["best"]]
    assert best[:3] == ["not", "but", "love"] and {"the", "disappointed"} < set(best)
    assert round(bits.max(), 3) == 0.045
    great, length = (reviews.y == "great").to_numpy(), np.ravel(reviews.X.sum(axis=1))
    assert length[~great].mean() > 1.1 * length[great].mean()
    common, rare = (
        reviews.X[:, reviews.names.index(word)].nonzero()[0] for word in ("not", "disappointed")
    )
    assert great[rare].mean() < great[common].mean() and len(rare) < len(common) / 5


def test_scikit_learn_agrees_at_work(lesson):
    X, y, ours = lesson["X"], lesson["y"], ck.mutual_information(lesson["X"], lesson["y"])
    counted = mutual_info_classif(lesson["binned"], y, discrete_features=True) / np.log(2)
    assert counted == pytest.approx(ours)
    neighbours, best = mutual_info_classif(X, y, random_state=0) / np.log(2), ck.ranked(ours)[:5]
    assert set(ck.ranked(neighbours)[:5]) == set(best) and all(neighbours[best] > ours[best])
