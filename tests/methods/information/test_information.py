import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats
from sklearn.metrics import mutual_info_score, normalized_mutual_info_score

import coursekit as ck
from tests.awkward import AnyScore, AnySelection, sample


def bits(a, b):
    return mutual_info_score(a, b) / np.log(2)


class TestEstimators(AnyScore):
    @pytest.fixture(params=["mutual_information", "gaussian_information", "parzen_information"])
    def score(self, request):
        return getattr(ck, request.param)

    def test_a_column_that_is_one_of_many_classes_scores_most(self, score):
        X, y = sample(n=120, classes=15)
        X[:, 4] = 0.1 * y
        assert score(X, y, task="classification").argmax() == 4

    def test_a_target_that_is_not_classes_is_refused_as_classes(self, score):
        X, _ = sample()
        with pytest.raises(ValueError, match="continuous"):
            score(X, np.linspace(0, 1, 60), task="classification")
        with pytest.raises(ValueError, match="one row per class"):
            score(X, [f"patient {i}" for i in range(60)])

    def test_a_quantity_and_a_pipeline(self, score):
        X, _ = sample()
        assert ck.Selector(score, k=1).fit(X, X[:, 2] + 0.5).selection_.features == [2]


class TestMaxDependency(AnySelection):
    @pytest.fixture
    def select(self):
        return lambda X, y, k: ck.forward(ck.max_dependency(X, y), k)


@pytest.mark.parametrize("classes", [2, 7, 50])
def test_counts_agree_with_scikit_learn(classes):
    rng = np.random.default_rng(classes)
    X, y = rng.integers(-3, 5, (300, 6)), rng.permutation(300) % classes
    expected = [bits(x, y) for x in X.T]
    for form in (X, X * 0.1, X * 1000, sparse.csr_array(X), (X + 250).astype(np.uint8)):
        assert ck.mutual_information(form, y) == pytest.approx(expected, abs=1e-12)


def test_small_integer_types_do_not_overflow():
    X, y = np.c_[[-100, 100, -100, 100]].astype(np.int8), [0, 1, 0, 1]
    assert ck.mutual_information(X, y, bins=256) == 1 == ck.mutual_information(X > 0, y)


def test_the_order_of_the_levels_does_not_change_a_single_digit():
    X, y = np.random.default_rng(0).integers(0, 7, (999, 50)), np.arange(999) % 3
    assert np.array_equal(ck.mutual_information(X, y), ck.mutual_information(-X, y))


@pytest.mark.parametrize("seed", range(10))
def test_bins_follow_middle_ranks_and_sparse_tables_agree(seed):
    rng = np.random.default_rng(seed)
    n, bins = rng.integers(50, 200), int(rng.integers(2, 12))
    X = (rng.normal(size=(n, 30)) * rng.uniform(0, 20, 30)).round()
    X[rng.random(X.shape) < rng.random(30)] = 0
    levels, stored = ck.discretise(X, bins), ck.discretise(sparse.csr_array(X), bins).toarray()
    for x, found, other in zip(X.T, levels.T, stored.T):
        values, places = np.unique(x, return_inverse=True)
        few = len(values) <= max(bins, 10)
        assert np.array_equal(found, places if few else (stats.rankdata(x) - 0.5) * bins // n)
        assert np.array_equal(pd.factorize(found)[0], pd.factorize(other)[0])


def test_a_column_that_names_one_of_many_classes_holds_all_their_entropy():
    y = np.arange(80) % 40
    assert ck.mutual_information(np.c_[0.1 * y], y) == pytest.approx(np.log2(40))


def test_rare_values_survive_on_either_side_of_a_common_one():
    rare = np.r_[np.zeros(980), np.arange(1, 21)]
    assert ck.mutual_information(np.c_[rare, -rare], rare > 0) == pytest.approx(
        [ck.entropy(rare > 0)] * 2
    )


def test_the_known_values():
    X, y = ck.datasets.two_gaussians(200_000, noise_features=0)
    assert ck.mutual_information(X, y, bins=60) == pytest.approx([0.485944] * 2, abs=0.005)
    assert ck.gaussian_information(X, y) == pytest.approx([0.485944] * 2, abs=0.005)
    assert ck.max_dependency(X, y, bins=30)([0, 1]) == pytest.approx(0.721452, abs=0.005)
    assert ck.mutual_information(X[:, :1], X[:, 1], 40) == pytest.approx(0.250437, abs=0.008)
    a, b = np.array([[1, 1, -1, -1], [1, -1, 1, -1]])
    assert ck.gaussian_information(np.c_[a], 0.9 * a + 0.19**0.5 * b) == pytest.approx(1.197964)


def test_parzen_windows_agree_with_scipys_densities():
    X, y = ck.datasets.two_gaussians(60, relevant=1, noise_features=0)
    x, h = X[:, 0], 0.4 * X.std()

    def density(rows):
        return stats.gaussian_kde(rows, h / rows.std(ddof=1))(x)

    own = np.where(y == 1, density(x[y == 1]), density(x[y == 0]))
    assert ck.parzen_information(X, y, 0.4) == pytest.approx(np.log2(own / density(x)).mean())


def test_entropies():
    a, b, y = np.random.default_rng(0).integers(0, 4, (3, 100))
    assert ck.entropy(a) == pytest.approx(stats.entropy(np.bincount(a), base=2))
    assert ck.entropy(["same"]) == 0
    given = pd.DataFrame({"a": a.astype(str), "b": b})
    assert ck.conditional_entropy(y, given) == pytest.approx(ck.entropy(y) - bits(4 * a + b, y))


def test_normalised_information_is_exact_at_its_ends():
    X = np.random.default_rng(0).integers(0, 4, (90, 5))
    expected = [[normalized_mutual_info_score(a, b) for a in X.T] for b in X.T]
    np.testing.assert_allclose(ck.normalised_information(X), expected, atol=1e-12)
    a, b = np.arange(105) % 3, np.arange(105) % 7
    assert ck.normalised_information(np.c_[a, -a, b, 0 * a])[0].tolist() == [1, 1, 0, 0]


def test_the_chain_rule_update_equals_a_fresh_count():
    rng = np.random.default_rng(0)
    X, y = rng.integers(0, 5, (400, 6)), rng.integers(0, 3, 400)
    for form in (X, sparse.csr_array(X)):
        for step in ck.forward(ck.max_dependency(form, y), 4).steps[1:]:
            subsets = [[*step.subset[:-1], j] for j in step.tried]
            expected = [bits(X[:, s] @ 5 ** np.arange(len(s)), y) for s in subsets]
            assert step.values == pytest.approx(expected)
    selector = ck.Selector(ck.forward, 1, criterion=ck.max_dependency).fit(X, X[:, 4])
    assert selector.selection_.features == [4]


def test_word_counts_are_never_made_dense():
    rng = np.random.default_rng(0)
    cells = rng.geometric(0.4, 200_000), rng.integers(0, [[5000], [15_000]], (2, 200_000))
    X, y = sparse.csr_array(cells), np.arange(5000) % 2
    methods = ck.mrmr, ck.relevance_filter, ck.redundancy_filter
    tracemalloc.start()
    methods[0](X, y, 3), methods[1](X, y, 20, 0.05), methods[2](X, y, k=3)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5000 * 15_000 / 2


def test_bad_options_and_sizes_are_refused():
    X, y = sample()
    for cause, attempt in {
        "bins": lambda: ck.mutual_information(X, y, bins=1),
        "task": lambda: ck.mutual_information(X, y, task="ranking"),
        "bandwidth": lambda: ck.parzen_information(X, y, 0),
        "3,000 rows": lambda: ck.parzen_information(*sample(3001)),
        "2,000": lambda: ck.normalised_information(np.tile(X, 401)),
        "NaN": lambda: ck.entropy([1, np.nan]),
        "1 or more rows": lambda: ck.entropy([]),
        "60 rows": lambda: ck.conditional_entropy(y[1:], X),
        "indexes": lambda: ck.conditional_entropy(pd.Series(y)[::-1], pd.Series(y)),
    }.items():
        with pytest.raises(ValueError, match=cause):
            attempt()
