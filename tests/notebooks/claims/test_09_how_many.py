"""What lesson 09 says, over many samples."""

import numpy as np
import pytest
from scipy import stats
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, TimeSeriesSplit, train_test_split

import coursekit as ck
from tests.notebooks.running import ROOT, run

SEEDS = range(20)
ROLES = ("relevant", "noise")


@pytest.fixture(scope="module")
def lesson():
    return run(ROOT / "lessons" / "09_how_many.ipynb")[0]


def test_the_numbers_worked_by_hand():
    assert np.sum(1 - stats.binom.cdf(range(50), 50, 0.5) ** 2000) == pytest.approx(37, abs=0.5)
    differences = [0.02, 0.04, 0.01, 0.05, 0.03]
    assert [round(ck.split_t_test(differences, h), 3) for h in (0, 0.2)] == [0.013, 0.047]
    tenfold_splits = stats.t.isf(0.2 / 2, 9) * np.sqrt(10)
    assert round(2 * stats.t.sf(tenfold_splits, 99), 5) == 0.00003
    variance = np.var(differences, ddof=1)
    assert [round(0.03 / np.sqrt(variance * term), 1) for term in (0.2, 0.45)] == [4.2, 2.8]
    shares = np.cumsum([100 * 0, 99 / 2000, 98 / 200]) / [1, 2, 3]
    assert shares == pytest.approx([0, 0.025, 0.18], abs=0.001)


def test_surplus_features_cost_more_in_noise_and_the_rule_is_steadier_than_the_peak():
    def curves(n, noise):
        samples = (ck.datasets.sparse_linear(n, 100, 5, noise, seed=seed) for seed in SEEDS)
        return [ck.validation_curve(*s, ck.lasso_selection, [3, 4, 5, 7, 10, 25]) for s in samples]

    quiet, loud = (np.mean([c.mean[2] - c.mean[-1] for c in curves(100, z)]) for z in (0.5, 3))
    assert quiet < 0.03 and loud > 0.15
    large = curves(400, 1)
    assert sum(c.enough == 5 for c in large) >= 19 and any(c.best > 5 for c in large)
    assert len({c.enough for c in curves(60, 3)}) >= 3


def test_bias_grows_with_d_and_outlasts_more_rows():
    def before(n, d):
        samples = (ck.datasets.two_gaussians(n, 0, d, seed=seed) for seed in SEEDS)
        return np.mean(
            [ck.cross_validated(*s)(ck.top_k(*s, ck.anova_f, 20).subset) for s in samples]
        )

    assert before(50, 20) == pytest.approx(0.5, abs=0.04)
    assert before(50, 2000) == pytest.approx(0.95, abs=0.03)
    assert before(200, 2000) == pytest.approx(0.8, abs=0.03)
    samples = (ck.datasets.two_gaussians(50, 0, 2000, seed=seed) for seed in SEEDS)
    inside = [ck.validation_curve(*s, ck.anova_f, [20]).mean[0] for s in samples]
    assert np.mean(inside) == pytest.approx(0.5, abs=0.05)
    assert np.std(inside) == pytest.approx(0.1, abs=0.03)


def test_the_plain_test_raises_false_alarms(lesson):
    plain, repaired = np.mean([np.less(lesson["p_values"](s), 0.05) for s in range(400)], axis=0)
    assert plain == pytest.approx(0.5, abs=0.06) and repaired < 0.1


def test_the_noise_that_beats_m_probes():
    def passed(probes, seed):
        X, y = ck.datasets.sparse_linear(50, 200, 0, seed=seed)
        bar = ck.r_squared(ck.make_probes(X, probes, seed=10**6 + seed), y).max()
        return np.mean(ck.r_squared(X, y) > bar)

    assert stats.kstest([passed(1, seed) for seed in range(300)], "uniform").statistic < 0.1
    assert np.mean([passed(9, seed) for seed in range(300)]) == pytest.approx(0.1, abs=0.02)


def test_more_candidates_cost_real_features_and_more_risk_buys_fakes(lesson):
    def picks(d, risk):
        runs = (lesson["twelve_picks"](d, 1.0, seed) for seed in range(60))
        kept = [roles[: lesson["kept_by"](share, risk)] for roles, share in runs]
        return np.array([[np.sum(roles == role) for roles in kept] for role in ROLES])

    few, many, bold = picks(100, 0.1), picks(5000, 0.1), picks(100, 0.4)
    assert np.mean(many[0] < few[0]) == pytest.approx(0.8, abs=0.1)
    assert many[1].mean() < few[1].mean() + 0.2
    assert (bold - few)[1].mean() > (bold - few)[0].mean() >= 0


def test_the_true_share_of_fakes_is_near_the_risk_only_on_average():
    samples = (ck.datasets.sparse_linear(50, 100, 5, 1.0, seed=seed) for seed in range(200))
    kept = [np.array(ck.probe_forward(*sample, risk=0.1).features) for sample in samples]
    shares = np.array([np.sum(picks >= 5) / max(len(picks), 1) for picks in kept])
    assert shares.mean() == pytest.approx(0.1, abs=0.025) and np.mean(shares > 0.1) > 0.25


def test_the_picture_of_the_rule_keeps_what_the_rule_does(lesson):
    for seed in SEEDS:
        data = ck.datasets.sparse_linear(50, 100, 5, 1.0, seed=seed)
        _, share = lesson["twelve_picks"](100, 1.0, seed)
        for risk in (0.05, 0.1, 0.2, 0.4):
            kept = ck.probe_forward(*data, k=12, risk=risk).features
            assert len(kept) == lesson["kept_by"](share, risk)


def test_on_pure_noise_the_rule_seldom_keeps_anything():
    samples = (ck.datasets.sparse_linear(50, 100, 0, seed=seed) for seed in range(400))
    kept = [len(ck.probe_forward(*sample, risk=0.05).features) > 0 for sample in samples]
    assert np.mean(kept) == pytest.approx(0.05, abs=0.025)


def test_the_wedges_empty_as_the_dimensions_grow():
    assert ck.probe_chance(0.75, [2, 3, 10]) == pytest.approx([1 / 3, 0.134, 0], abs=0.001)
    assert 1 / ck.probe_chance(0.25, 49) == pytest.approx(5000, rel=0.1)


def test_the_risk_from_one_probe_misses_pure_noise():
    samples = (ck.datasets.sparse_linear(50, 200, 0, seed=seed) for seed in range(200))
    runs = [ck.probe_forward(*s, k=8, risk=1000, kind="gaussian") for s in samples]
    passes = np.mean([ck.probe_risk(r.chances) < 0.1 for r in runs], axis=0)
    assert passes[4] >= 0.95 and passes[7] == pytest.approx(2 / 3, abs=0.07)
    assert min(r.fakes[-1] for r in runs) > 0.2


def test_twins_cost_stability_and_not_accuracy():
    def bars(correlation=0.1, n=60, noise=1.0):
        samples = [ck.datasets.sparse_linear(n, 12, 3, noise, correlation, seed) for seed in SEEDS]
        index = [ck.stability(*s, ck.lasso_selection, 3).index for s in samples]
        fit = [ck.validation_curve(*s, ck.lasso_selection, [3]).mean[0] for s in samples]
        return np.mean([index, fit], axis=1)

    plain = bars()
    index, fit = plain - bars(correlation=0.999)
    assert index > 0.08 and fit < index / 2
    assert (bars(n=30) < plain - 0.05).all() and (bars(noise=3) < plain - 0.2).all()


def test_even_noise_is_somewhat_stable():
    samples = (ck.datasets.sparse_linear(60, 200, 0, seed=seed) for seed in SEEDS[:10])
    assert min(ck.stability(*s, ck.r_squared, 10).index for s in samples) > 0.05


def test_folds_cut_from_a_sorted_file_ruin_the_score():
    X, y = ck.datasets.diabetes()
    X, y = X.iloc[np.argsort(y)], y.iloc[np.argsort(y)]
    assert ck.cross_validated(X, y, "least_squares", KFold(5))(range(10)) < -10
    for seed in SEEDS:
        assert 0.45 < ck.cross_validated(X, y, "least_squares", seed=seed)(range(10)) < 0.52


def test_shuffled_folds_find_a_signal_in_unrelated_series(lesson):
    def scores(memory, cv):
        samples = (lesson["drifting"](memory, seed) for seed in SEEDS)
        return np.array([ck.cross_validated(*s, "least_squares", cv)(range(20)) for s in samples])

    assert scores(0.99, 5).mean() == pytest.approx(0.8, abs=0.05) and scores(0.99, 5).min() > 0.5
    assert scores(0.99, TimeSeriesSplit(5)).max() < 0 and scores(0.0, 5).mean() < 0


def test_the_voices(lesson):
    X, y = lesson["voices"], lesson["diagnosis"]
    assert y.value_counts(normalize=True).max() == pytest.approx(0.75, abs=0.01)
    curves = [
        ck.validation_curve(X, y, ck.lasso_selection, model=lesson["scaled"], seed=seed)
        for seed in SEEDS[:4]
    ]
    at = dict(zip(curves[0].sizes, np.mean([c.mean for c in curves], axis=0)))
    assert [at[1], at[20]] == pytest.approx([0.65, 0.77], abs=0.015)
    assert max(at[50], at[100]) < at[20]
    assert curves[0].enough == 20 and {c.enough for c in curves} == {5, 10, 20}
    assert len(ck.probe_forward(X, y).features) == 4
    for seed in SEEDS[:4]:
        assert 2 <= len(ck.probe_forward(X, y, seed=seed).features) <= 8
        shares = ck.stability(X, y, ck.lasso_selection, 10, seed=seed).frequencies
        assert 2 <= np.sum(shares > 0.5) <= 8 and np.sum(shares > 0) > 30


def test_holding_the_illness_fixed_sets_the_effect_apart(lesson):
    for seed in SEEDS[:5]:
        seen, illness = lesson["clinic"](seed, n=100_000)
        everyone, equally_ill = seen.corr()["toxin"], seen[abs(illness - 1) < 0.1].corr()["toxin"]
        assert everyone["prescription"] > 0.2 and abs(equally_ill["prescription"]) < 0.05
        assert abs(everyone["fever"]) < 0.02 and equally_ill["fever"] < -0.3


def test_a_fever_that_caused_the_illness_would_look_the_same(lesson):
    toxin, fever, *chance = np.random.default_rng(1).normal(size=(4, 100_000))
    illness = 0.3 * toxin + 0.958 * fever + 0.577 * chance[0]
    rival = np.corrcoef([toxin, fever, illness + 0.5 * chance[1], illness])
    ours = np.corrcoef(np.column_stack(lesson["clinic"](0, n=100_000)).T)
    assert rival == pytest.approx(ours, abs=0.015)


def test_the_cause_is_left_out(lesson):
    for seed in SEEDS:
        assert "toxin" not in ck.lasso_selection(*lesson["clinic"](seed), 2).names


def test_scikit_learn_agrees(lesson):
    X, y, grid, ours = (lesson[name] for name in ("X_train", "y_train", "grid", "ours"))
    ranking = ck.validation_curve(X, y, ck.r_squared, range(1, 11))
    assert grid.cv_results_["mean_test_score"] == pytest.approx(ranking.mean)
    assert (grid.best_params_["select__k"], ranking.best, ranking.enough) == (10, 10, 2)
    kept = ck.recursive_elimination(X, y, ours.best, **lesson["off"]).names
    assert set(lesson["theirs"][:-1].get_feature_names_out()) == set(kept)


def test_one_test_set_is_a_noisy_judge():
    X, y = ck.datasets.diabetes()
    splits = (train_test_split(X, y, random_state=seed) for seed in SEEDS)
    scores = [LinearRegression().fit(A, a).score(B, b) for A, B, a, b in splits]
    assert scores[0] < 0.4 < np.median(scores) and max(scores) > 0.5
