from functools import cache, partial

import numpy as np
import pytest
from scipy.stats import false_discovery_control
from sklearn.linear_model import Ridge
from sklearn.metrics import mutual_info_score, normalized_mutual_info_score

import coursekit as ck
from coursekit.methods.filters.blanket import conditional_test
from coursekit.methods.filters.relevance import shuffles
from tests.awkward import AnySelection, sample

SELECTIONS = {
    "difference": ck.mrmr,
    "quotient": partial(ck.mrmr, scheme="quotient"),
    "mifs": ck.mifs,
    "max_relevance": ck.max_relevance,
    "two stages": ck.mrmr_wrapper,
    "blanket": ck.markov_blanket,
    "redundancy": lambda X, y, k: ck.redundancy_filter(X, y, k=k),
}


class TestSelections(AnySelection):
    @pytest.fixture(params=SELECTIONS)
    def select(self, request):
        return SELECTIONS[request.param]

    def test_it_works_in_a_selector_and_on_a_quantity(self, select):
        X, _ = sample(200)
        assert ck.Selector(select, k=1).fit(X, X[:, 2] + 0.5).selection_.features == [2]


def related_columns(seed, d=12):
    rng = np.random.default_rng(seed)
    hidden = rng.integers(0, 4, (150, 3))
    faulty = rng.random((150, d)) < rng.uniform(0, 0.7, d)
    X = np.where(faulty, rng.integers(0, 4, (150, d)), hidden[:, np.arange(d) % 3])
    return X, hidden.sum(axis=1) // 4


@pytest.mark.parametrize("seed", range(4))
def test_the_incremental_filters_agree_with_an_obvious_loop(seed):
    X, y = related_columns(seed)
    columns = [*X.T, y]
    bits = cache(lambda a, b: mutual_info_score(columns[a], columns[b]) / np.log(2))
    for name, merit in {
        "difference": lambda relevance, shared: relevance - np.mean(shared),
        "quotient": lambda relevance, shared: relevance / (np.mean(shared) + 0.0001),
        "mifs": lambda relevance, shared: relevance - 0.5 * sum(shared),
        "max_relevance": lambda relevance, shared: relevance,
    }.items():
        picked = []
        for _ in range(8):
            free = [j for j in range(12) if j not in picked]
            merits = [merit(bits(j, -1), [bits(j, s) for s in picked] or [0]) for j in free]
            picked.append(free[np.argmax(merits)])
        assert SELECTIONS[name](X, y, 8).features == picked


def test_the_second_stage_searches_the_shortlist_in_the_tables_own_numbers():
    X, y = ck.datasets.copied_signal(200, noise_features=20)
    X, groups = X[:, ::-1], np.arange(200) // 10
    picked = ck.mrmr_wrapper(X, y, shortlist=6, groups=groups)
    assert picked.shortlist.features == ck.mrmr(X, y, 6).features
    assert set(picked.steps[1].tried) == set(picked.shortlist.features)
    assert picked.value == pytest.approx(ck.cross_validated(X, y, groups=groups)(picked.features))
    assert ck.mrmr_wrapper(X, X[:, 7], 1, model=Ridge()).features == [7]


def test_noise_passes_at_about_the_level_and_p_is_never_zero():
    X, y = ck.datasets.two_gaussians(100, 5, 4000, gap=4)
    passed = ck.relevance_filter(np.c_[X, np.full(100, 0.1)], y, 500, alpha=0.05)
    assert 0.035 < passed.mask[5:].mean() < 0.06 and set(passed.features[:5]) == set(range(5))
    assert passed.p_values.min() == 1 / 501 and passed.p_values[-1] == 1
    assert (np.diff(passed.p_values[passed.features]) >= 0).all()


def test_p_values_match_the_exact_test():
    y = np.arange(8) < 4  # two of the 70 ways to choose four rows separate the classes
    assert ck.relevance_filter(np.c_[y], y, 20_000, 0.05).p_values == pytest.approx(
        2 / 70, abs=0.004
    )


@pytest.mark.parametrize(("alpha", "needed"), [(0.01, 99), (0.05, 19), (0.003, 333)])
def test_too_few_permutations_are_refused_with_the_number_that_works(alpha, needed):
    y = np.arange(60) % 2
    with pytest.raises(ValueError, match=f"permutations={needed} "):
        ck.relevance_filter(np.c_[y], y, needed - 1, alpha)
    assert ck.relevance_filter(np.c_[y], y, needed, alpha).features == [0]


def test_false_discovery_control_asks_for_the_permutations_that_would_decide():
    y = np.arange(60) % 2
    X = np.c_[y, y, np.random.default_rng(0).normal(size=(60, 48))]
    with pytest.raises(ValueError, match=r"2 feature.*permutations=499 "):
        ck.relevance_filter(X, y, 200, 0.05, false_discovery=True)
    assert ck.relevance_filter(X, y, 499, 0.05, false_discovery=True).features == [0, 1]


def test_too_few_groups_to_shuffle_are_refused():
    people = np.arange(120) // 20  # three of six are ill: 20 choices, in mirrored pairs
    with pytest.raises(ValueError, match="only 10 way"):
        ck.relevance_filter(np.c_[people % 2], people % 2, groups=people)
    assert ck.relevance_filter(np.c_[people % 2], people % 2, alpha=0.2, groups=people).features


def test_shuffled_scores_are_those_of_the_shuffled_labels():
    X, y = related_columns(0)
    groups = np.arange(150) // 7
    for labels in (y, groups % 2, np.arange(150) % 50):
        drawn = shuffles(labels, groups, 5, np.random.default_rng(3))
        expected = [ck.mutual_information(X, shuffled) for shuffled in drawn]
        np.testing.assert_allclose(
            ck.shuffled_information(X, labels, 5, 3, groups=groups), expected
        )


def test_false_discovery_control_is_scipys():
    X, y = ck.datasets.two_gaussians(100, 30, 170, gap=1)
    passed = ck.relevance_filter(X, y, alpha=0.05, false_discovery=True)
    assert np.array_equal(passed.mask, false_discovery_control(passed.p_values) <= 0.05)
    assert 15 < len(passed.features) < (passed.p_values <= 0.05).sum()


@pytest.mark.parametrize("one_label_each", [True, False])
def test_groups_keep_p_values_valid(one_label_each):
    rng = np.random.default_rng(0)
    person = rng.integers(0, 30, 300)
    y = (person % 2 == 1) ^ (rng.random(300) < (0 if one_label_each else 0.15))
    X = np.c_[y, rng.normal(size=(30, 1000))[person] + rng.normal(size=(300, 1000))]
    selector = ck.Selector(ck.relevance_filter, options={"permutations": 200, "alpha": 0.05})
    assert selector.fit(X, y).get_support().mean() > 0.15
    passed = selector.fit(X, y, groups=person).get_support()
    assert passed[0] and 0.025 < passed[1:].mean() < 0.075
    for shuffled in shuffles(y * 1, person, 5, rng):
        shares = [np.bincount(person, labels) / np.bincount(person) for labels in (y, shuffled)]
        assert np.array_equal(*(np.sort(shares) if one_label_each else shares))


@pytest.mark.parametrize("distance", [0.1, 0.5, 0.8])
def test_the_redundancy_filter_agrees_with_an_obvious_loop(distance):
    X, y = related_columns(0, d=40)
    kept, stand_in = [], {}
    for j in ck.ranked(ck.mutual_information(X, y)):
        near = (s for s in kept if 1 - normalized_mutual_info_score(X[:, j], X[:, s]) <= distance)
        stand_in[j] = next(near, j)
        kept += [j] * int(stand_in[j] == j)
    distinct = ck.redundancy_filter(X, y, distance)
    assert distinct.features == kept and dict(enumerate(distinct.stand_in)) == stand_in


def test_a_long_redundancy_filter_keeps_a_short_history():
    X, y = ck.datasets.two_gaussians(100, 0, 300)
    distinct = ck.Selector(ck.redundancy_filter).fit(np.c_[X, -X], y).selection_
    assert sorted(distinct.features) == list(range(300)) and len(distinct.steps) == 101
    assert ck.replay(distinct).picture(step=100).startswith(b"\x89PNG")


def test_nothing_selected_prints_and_replays():
    X, y = np.full((20, 3), 0.1), np.arange(20) % 2
    for method in (ck.relevance_filter, ck.redundancy_filter, ck.markov_blanket):
        picked = method(X, y)
        assert "kept 0 of 3" in repr(picked) and ck.replay(picked).png.startswith(b"\x89PNG")


def test_elimination_recovers_a_known_blanket():
    networks = (ck.datasets.small_network(seed=seed) for seed in range(50))
    found = [ck.markov_blanket(*data).features for data in networks]
    assert all({1, 2, 3} <= set(f) for f in found) and found.count([1, 2, 3]) > 45
    toys = (ck.datasets.two_gaussians(seed=seed) for seed in range(20))
    assert [ck.markov_blanket(*data).features for data in toys].count([0, 1]) >= 17


@pytest.mark.parametrize(("n", "least"), [(30, 0), (60, 0.002), (500, 0.03)])
def test_the_conditional_test_never_exceeds_its_level_and_reaches_it_with_rows(n, least):
    rng = np.random.default_rng(0)
    states = np.arange(n) % 9
    p = [conditional_test(*rng.integers(0, [[3], [2]], (2, n)), states)[1] for _ in range(1000)]
    assert least <= np.mean(np.less_equal(p, 0.05)) < 0.07
    assert np.median(p) == pytest.approx(0.5, abs=0.1)


def test_the_conditional_test_reports_the_conditional_information():
    rng = np.random.default_rng(0)
    x, y, states = rng.integers(0, 3, (3, 60))
    gain = ck.conditional_entropy(y, states) - ck.conditional_entropy(y, np.c_[states, x])
    assert conditional_test(x, y, states)[0] == pytest.approx(gain)


def test_bad_options_and_sizes_are_refused():
    X, y = sample()
    for method, option, value in [
        (partial(ck.mrmr, k=2), "scheme", "sum"),
        (ck.mifs, "beta", -1),
        (ck.mrmr_wrapper, "shortlist", 0),
        (ck.relevance_filter, "permutations", 0),
        (ck.relevance_filter, "alpha", 5),
        (ck.relevance_filter, "groups", [1, 2]),
        (ck.redundancy_filter, "min_distance", 2),
        (ck.markov_blanket, "neighbours", -1),
    ]:
        with pytest.raises(ValueError, match=option):
            method(X, y, **{option: value})
    for method, limit in [(ck.redundancy_filter, "20,000"), (ck.markov_blanket, "2,000")]:
        with pytest.raises(ValueError, match=limit):
            method(np.zeros((60, 20_001), np.int8), y)
