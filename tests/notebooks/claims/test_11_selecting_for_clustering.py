"""What lesson 11 says, over many samples."""

import re
from functools import partial

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

import coursekit as ck
from coursekit.methods.results import silent
from tests.notebooks.running import ROOT, cells, run

PATH = ROOT / "lessons" / "11_selecting_for_clustering.ipynb"
SEEDS = range(10)
select = partial(ck.select_for_clustering, progress=silent)
both = pytest.mark.parametrize("criterion", ["trace", "likelihood"])


@pytest.fixture(scope="module")
def lesson():
    return run(PATH)[0]


def standard(n, noise_features, seed):
    X, y = ck.datasets.rectangle(n, noise_features=noise_features, seed=seed)
    return X / X.std(axis=0), y


def test_the_rectangle_by_hand():
    X, corners = ck.datasets.rectangle(100_000)
    seen = [(X[:, [1]], corners), *((S, c) for c in (corners % 2, corners) for S in (X[:, [0]], X))]
    traces = [ck.scatter_separability(*view) for view in seen]
    assert traces == pytest.approx([9, 16, 16, 16, 25], rel=0.02)


def test_a_linear_map_moves_the_likelihood_and_not_the_trace():
    X, y = ck.datasets.rectangle()
    warped = X @ [[0.5, 0.7], [0, 1]]
    assert ck.scatter_separability(warped, y) == pytest.approx(ck.scatter_separability(X, y))
    assert round((ck.cluster_likelihood(warped, y) - ck.cluster_likelihood(X, y)) / 200, 2) == 0.69


def test_the_trace_prefers_a_cut_and_its_non_parametric_form_the_rings():
    for seed in SEEDS:
        X, ring = ck.datasets.rings(600, seed=seed)
        assert ck.scatter_separability(X, ring) < 0.05 < ck.scatter_separability(X, X[:, 0] > 0)
        assert ck.neighbour_separability(X, ring) > ck.neighbour_separability(X, X[:, 0] > 0)


def test_the_two_biases_and_that_dividing_by_size_picks_one_feature():
    sizes = np.arange(1, 23)
    for seed in SEEDS:
        rises = []
        for n in (120, 1000):
            X, y = standard(n, 20, seed)
            traces = np.array([ck.scatter_separability(X[:, :k], y) for k in sizes])
            fits = np.array([ck.cluster_likelihood(X[:, :k], y) for k in sizes])
            assert (np.diff(traces) > 0).all() and (np.diff(fits) < 0).all()
            assert (traces / sizes).argmax() == (fits / sizes).argmax() == 0
            rises.append(traces[-1] - traces[1])
        assert rises[0] > rises[1]


@pytest.mark.parametrize(
    ("correlation", "change"), [(0, -1.42), (0.95, -0.25), (0.97, 0), (0.99, 0.54)]
)
def test_a_near_copy_raises_the_likelihood(correlation, change):
    X, y = standard(20_000, 2, 0)
    X[:, 3] = correlation * X[:, 2] + np.sqrt(1 - correlation**2) * X[:, 3]
    measured = (ck.cluster_likelihood(X, y) - ck.cluster_likelihood(X[:, :3], y)) / len(X)
    assert measured == pytest.approx(change, abs=0.02)


def test_petal_width_raises_the_likelihood_of_petal_length():
    likelihood = ck.cluster_criterion(ck.datasets.iris().X, "likelihood")
    assert likelihood([2, 3]) > likelihood([2])


def test_modelling_all_features_stops_at_the_pair_unless_there_is_a_copy():
    for seed in SEEDS:
        X = ck.datasets.rectangle(noise_features=3, seed=seed).X
        assert select(X, "all_features", tolerance=1e-3).features == [0, 1]
        X[:, 2] = X[:, 0] + 0.1 * X[:, 2]
        assert not {0, 2} & set(select(X, "all_features", tolerance=1e-3).features)
        assert {0, 2} <= set(select(X, "all_features_independent", tolerance=1e-3).features)


@both
def test_cross_projection_ties_until_bic_splits_the_clusters(criterion):
    def lead(height, seed):
        X = ck.datasets.rectangle(height=height, seed=seed).X
        judge = ck.cluster_criterion(X, criterion, 5, tolerance=1e-3)
        return judge.normalised((0, 1), (0,)) - judge.normalised((0,), (0, 1))

    for seed in SEEDS:
        assert abs(lead(0, seed)) < 0.5 and abs(lead(2.5, seed)) < 0.5 and lead(4.5, seed) > 10


@both
def test_what_the_wrapper_keeps(lesson, criterion):
    def kept(normalisation, size=2.0):
        return [lesson["search"](criterion, normalisation, size, s)[1].features for s in SEEDS]

    assert {len(f) for f in kept("none")} <= ({3, 4, 5} if criterion == "trace" else {1})
    assert kept("dimension") == [[0]] * 10
    assert kept("cross_projection").count([0, 1]) >= 9
    close = kept("cross_projection", 1.0)
    assert all(f[:2] == [0, 1] for f in close) and sum(len(f) in (3, 4) for f in close) >= 7


def test_the_raw_trace_stops_only_when_bic_gives_up_a_cluster(lesson):
    for seed in SEEDS:
        data, picked = lesson["search"]("trace", "none", 2.0, seed)
        judge = ck.cluster_criterion(data.X, max_clusters=4, tolerance=1e-3)
        assert len(picked.features) == 5 or judge.mixture(range(5)).clusters < 4


def test_backward_search_sheds_the_noise_while_the_trace_falls():
    samples = (ck.datasets.rectangle(200, 16, 12, 3, seed).X for seed in SEEDS)
    runs = [select(X, search="backward") for X in samples]
    exact = [picked for picked in runs if picked.features == [0, 1]]
    assert len(exact) >= 8
    assert all((np.diff([step.value for step in picked.steps[:4]]) < 0).all() for picked in exact)


def test_the_puzzle(lesson):
    X, y = lesson["hidden"]
    picked = select(X)
    assert set(picked.features[:5]) == set(range(5)) and picked.features[5:] == [5]
    assert adjusted_rand_score(picked.labels, y) == 1
    for seed in range(5):
        X = ck.datasets.dy_brodley("5-class, 5 relevant", seed=seed).X
        assert ck.merge_down(X).best.clusters <= 2


def test_the_table_of_experiments_is_the_manuals():
    manual = (ROOT / "docs" / "clustering-experiments.md").read_text("utf-8")
    without_clusters = re.sub(r"( ± [\d.]+)? / [\d.]+ / ", " / ", manual)
    table = next(cell for cell in cells(PATH, "markdown") if "Trace, ours" in cell)
    rows = [line for line in table.splitlines() if re.search(r"\d / \d", line)]
    assert len(rows) == 7 and all(row in without_clusters for row in rows)


def test_each_criterions_blind_spot():
    X, y = ck.datasets.dy_brodley("3-class", 20_000, 0)
    assert ck.scatter_separability(X, y) == pytest.approx(
        ck.scatter_separability(X, y == 2), rel=0.01
    )
    assert ck.cluster_likelihood(X, y) > ck.cluster_likelihood(X, y == 2) + 500
    wines = ck.datasets.wine().X
    assert select(wines, "likelihood", k=1).names == ["malic_acid"] and wines.malic_acid.skew() > 1


def test_the_pots_outbid_the_petals():
    X, species = ck.datasets.iris()
    picked = select(X)
    assert picked.features[:2] == [2, 3] and adjusted_rand_score(picked.labels, species) > 0.85
    for seed in range(5):
        coin = np.random.default_rng(seed).integers(0, 2, 150)
        pot = 300 * coin + np.random.default_rng(seed).normal(0, 10, 150)
        assert select(X.assign(pot=pot), k=1).names == ["pot"]
        with pytest.raises(ValueError, match="'coin'"):
            select(X.assign(coin=coin))


def test_the_pots_split_every_cluster_and_hide_a_species(lesson):
    picked, species = lesson["picked"], np.asarray(lesson["species"])
    assert picked.names[0] == "pot" and len(picked.names) == 5 and picked.clusters == 4
    assert adjusted_rand_score(picked.labels, 2 * lesson["heavy"] + (species == "setosa")) == 1


def test_both_pipelines_keep_the_petals(lesson):
    for selector in lesson["selectors"].values():
        assert selector.get_support(indices=True).tolist() == [2, 3]


def with_a_copy(n, seed):
    X, y = ck.datasets.rectangle(n, noise_features=1, seed=seed)
    X = np.c_[X[:, :2], X[:, 0] + 0.6 * X[:, 2]]
    return X / X.std(axis=0), y


def test_the_gains_of_modelling_every_feature_with_a_near_copy():
    X, y = with_a_copy(100_000, 0)
    assert round(np.corrcoef(X.T)[0, 2], 2) == 0.99

    def gain(subset, clusters):
        rest = np.delete(X, subset, axis=1)
        outside = ck.cluster_likelihood(rest, 0 * y) if rest.size else 0
        inside = ck.cluster_likelihood(X[:, subset], clusters)
        return (inside + outside) / len(X) + 1.5 * np.log(2 * np.pi * np.e)

    gains = [gain([0], y % 2), gain([1], y // 2), gain([0, 1], y), gain([0, 1, 2], y)]
    assert gains == pytest.approx([0.72, 2.42, 1.18, 3.14], abs=0.03)


def test_a_near_copy_keeps_x0_out_or_follows_it_in():
    for seed in range(5):
        X = with_a_copy(200, seed)[0]
        assert select(X, "all_features", tolerance=1e-3).features == [1]
        assert set(select(X, "all_features_independent", tolerance=1e-3).features[:2]) == {0, 2}


def test_noise_costs_about_1_42_with_many_rows_and_less_with_few():
    def slope(n, seed):
        X, y = standard(n, 20, seed)
        return (ck.cluster_likelihood(X, y) - ck.cluster_likelihood(X[:, :2], y)) / n / 20

    assert all(-1.42 < slope(1000, seed) < -1.37 < slope(120, seed) for seed in range(5))


def test_clusters_that_show_in_no_single_feature_can_be_missed():
    def found(seed):
        X = np.random.default_rng(seed).normal(size=(200, 6))
        X[:, 5] = (-1) ** np.arange(200) * X[:, 4] + 0.1 * X[:, 5]  # two lines that cross
        assert ck.merge_down(X[:, 4:], tolerance=1e-3).best.clusters > 1
        return {4, 5} <= set(select(X, "likelihood", tolerance=1e-3).features)

    assert sum(map(found, range(5))) <= 1


def test_a_feature_that_splits_each_cluster_pays_a_further_ln_2():
    X, y = standard(20_000, 0, 0)
    change = (ck.cluster_likelihood(X, y) - ck.cluster_likelihood(X[:, :1], y)) / len(X)
    assert change == pytest.approx(-0.5 * np.log(2 * np.pi * np.e / 10) - np.log(2), abs=0.02)
