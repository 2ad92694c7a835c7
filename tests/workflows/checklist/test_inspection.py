"""What the data proves is acted on. What it can't decide gets both answers, and a question."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import r2_score

import coursekit as ck
from coursekit.workflows.checklist.dates import date_formats, days
from tests.workflows.checklist.tables import (
    asked,
    inspected,
    planted,
    problems,
    quick,
    real,
    visits,
)

COLUMNS = {
    "tenths": ("constant", lambda X, y: 0.1),
    "empty": ("constant", lambda X, y: np.nan),
    "copy": ("duplicate column", lambda X, y: X["x0"]),
    "counter": ("ID", lambda X, y: np.arange(len(y))),
    "shuffled": ("counter", lambda X, y: 500 + np.random.default_rng(0).permutation(len(y))),
    "name": ("ID", lambda X, y: [f"person {i}" for i in range(len(y))]),
    "numbered by class": ("ID", lambda X, y: 500 + y.argsort(kind="stable").argsort()),
    "named twice": ("group", lambda X, y: [f"p{i * 2 // 3}" for i in range(len(y))]),
    "day": ("date", lambda X, y: pd.to_datetime(19_000 + 99 * X["x5"], unit="D")),
    "day or month": ("unclear date", lambda X, y: [f"0{1 + i % 9}/02/2024" for i in X.index]),
    "cause": ("leak", lambda X, y: pd.Series(X.index // 4).astype(str).where(y == 1)),
    "cancelled on": ("leak", lambda X, y: pd.to_datetime(X.index // 4, unit="D").where(y == 1)),
    "recoded": ("leak", lambda X, y: 7 - 3 * y),
    "worded": ("leak", lambda X, y: np.where(y, "treated", "sent home")),
    "blurred": ("leak", lambda X, y: y + X["x5"] / 10),
    "filled in later": ("leak", lambda X, y: X["x5"].where(y == 1)),
    "only for some": ("leak", lambda X, y: y * (X["x5"] > 0) * X["x6"].abs()),
    "a flag for some": ("leak", lambda X, y: y * (X["x5"] > 0)),
    "filled in for some": ("leak", lambda X, y: X["x6"].where((y == 1) & (X["x5"] > 0))),
    "one slip": ("leak", lambda X, y: y ^ (np.arange(len(y)) == 4)),
}


@pytest.mark.parametrize("name", COLUMNS)
def test_a_bad_column_is_flagged_and_no_other(name):
    (X, y), (kind, make) = planted(), COLUMNS[name]
    found = problems(X.assign(**{name: make(X, y)}), y)
    found.pop("missing values", None)
    assert found == {kind: [name]}


@pytest.mark.parametrize("leak", [lambda y: 1000 * y, np.exp, lambda y: y.round()])
def test_a_leak_of_a_quantity(leak):
    X = planted()[0]
    y = 3 * (X["x0"] + X["x2"] + X["x3"])
    assert problems(X.assign(later=leak(y)), y) == {"leak": ["later"]}


@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer", "diabetes"])
def test_no_column_of_a_sound_real_set_is_left_out(name):
    assert set(problems(*getattr(ck.datasets, name)())) <= {"duplicate row"}


def test_a_trusted_column_is_used_and_a_perfect_score_keeps_some_doubt():
    X, y = planted()
    report = quick(X.assign(test=y), y, trust="test")
    assert report.names == ["test"] and report.estimate.score == pytest.approx(1)
    assert 0.005 < report.estimate.error < 0.02


def test_a_table_of_nothing_but_faults_still_gets_a_report():
    report = quick(pd.DataFrame({"id": range(40), "site": "a"}), np.arange(40) % 2)
    assert "every column had to be left out" in report.verdict


def test_wrong_targets_are_suspected():
    X, y = planted(300)
    clearest = (X["x0"] + X["x1"]).nlargest(3).index
    assert set(clearest) <= set(quick(X, y ^ X.index.isin(clearest)).flagged("suspect label"))
    quantity = X["x0"] + X["x1"] + X["x2"] + X["x11"] / 3
    quantity[17] += 6
    assert quick(X.iloc[:, :6], quantity, max_features=3).flagged("suspect label") == [17]


def test_rows_keep_their_numbers_when_a_rare_class_is_left_out():
    X, y = planted()
    y = np.array(["a", "b"])[y]
    y[:2], X.loc[50, "x0"] = "c", 500
    report = quick(X, y)
    assert report.flagged("rare class") == ["c"] and report.flagged("extreme value") == [50]
    assert report.guessing == 0.5


@pytest.mark.parametrize("seed", range(3))
def test_groups_stop_the_model_from_recognising_the_person(seed):
    rng, person = np.random.default_rng(seed), np.repeat(np.arange(30), 6)
    X = rng.normal(size=(30, 20))[person] + 0.1 * rng.normal(size=(180, 20))
    assert quick(X, person % 2, max_features=20).found
    assert not quick(X, person % 2, max_features=20, groups=[f"p{p}" for p in person]).found


@pytest.mark.parametrize("kind", [str, int])
@pytest.mark.parametrize("task", ["classification", "regression"])
def test_a_column_that_names_the_person_groups_the_rows(kind, task):
    X, person = visits()
    y = person % 2 if task == "classification" else np.sin(person**2)
    report = quick(X.assign(who=person.astype(kind)), y, task=task, max_features=20)
    assert report.flagged("group") == ["who"] and not report.flagged("leak") and not report.found
    assert report.estimate == quick(X, y, task=task, max_features=20, groups=person).estimate
    assert asked(report, "group").found and "new values of who" in report.verdict


def test_groups_that_are_given_are_not_added_to():
    X, person = visits()
    assert "group" not in problems(X.assign(patient=person), person % 2, groups=np.arange(180))


def test_a_leaking_code_that_would_use_up_a_class_is_no_group():
    X, y = planted()
    code = np.where(y, np.arange(150) % 4, np.arange(150) % 40).astype(str)
    assert problems(X.assign(code=code), y) == {"leak": ["code"]}


def test_groups_may_be_a_columns_name():
    X, person = visits()
    by_name = quick(X.assign(cage=person), person < 15, groups="cage")
    assert by_name.estimate == quick(X, person < 15, groups=person).estimate
    with pytest.raises(ValueError, match="must name one column"):
        quick(X, person < 15, groups="cage")


def test_a_column_that_may_name_the_person_gets_both_scores():
    X, person = visits()
    y = np.sin(person**2) + np.random.default_rng(1).normal(0, 0.3, 180)
    report = quick(X.assign(q=person * 7 % 30), y, max_features=20)
    assert report.found and not asked(report, "possible group").found
    assert "groups='q'" in report.verdict and report.flagged("possible group") == ["q"]


def test_a_columns_name_decides_nothing():
    X, y = planted()
    X["x0"] = (10 * X["x0"]).round()
    assert "patient_id" in quick(X.rename(columns={"x0": "patient_id"}), y).names


MEASUREMENTS = {
    "sorted floor areas": lambda rng: np.sort(rng.choice(np.arange(40, 300), 120, replace=False)),
    "years": lambda rng: np.arange(1970, 2014),
    "different ages": lambda rng: rng.permutation(np.arange(20, 50))[:26],
}


@pytest.mark.parametrize("kind", MEASUREMENTS)
@pytest.mark.parametrize("noise", [0.35, 0.2])
def test_a_measurement_that_looks_like_a_count_is_kept(kind, noise):
    rng = np.random.default_rng(0)
    x = MEASUREMENTS[kind](rng)
    y = x / x.std() + noise * rng.normal(size=len(x))
    report = quick(pd.DataFrame({"x": x, "other": rng.normal(size=len(x))}), y)
    assert report.names[0] == "x" and report.estimate.score > 0.8 and not report.flagged("ID")
    assert not asked(report, "counter").found and "Is x a real measurement?" in report.verdict


def test_a_row_number_is_left_out_and_its_score_is_told():
    X, _ = planted()
    y = X.index / 40 + X["x5"]
    report = quick(X.assign(day=X.index + 1), y)
    assert report.flagged("ID") == ["day"] and asked(report, "ID").estimate.score > 0.95
    assert "trust=['day']" in report.verdict
    assert "day" not in quick(X.assign(day=X.index + 1), X["x5"] + X["x6"]).verdict


@pytest.mark.parametrize("others", [["x0", "x1"], ["x5", "x6"], []])
def test_a_marker_or_a_leak_gets_both_scores(others):
    X, y = planted(400)
    X = X[others].assign(mutation=y * (X["x7"] > 0.25))
    report, trusting = quick(X, y), quick(X, y, trust=["mutation"])
    both = report.estimate.score, asked(report, "leak").estimate.score
    assert both[1] == pytest.approx(trusting.estimate.score, abs=0.02) and both[1] > 0.65
    assert "When is mutation measured?" in report.verdict and "Nothing" not in report.verdict
    assert all(f"{score:.2f}" in report.verdict for score in both)
    assert "mutation" not in report.names and "mutation" in trusting.names


def test_real_leaks_are_no_groups_and_follow_up_time_is_asked_about():
    assert problems(*real("openintro/email", "spam"))["leak"] == ["sent_email"]
    X, y = real("survival/flchain", "death")
    report = quick(X[::8], y[::8])
    assert report.flagged("leak") == ["chapter"] and not report.flagged("group")
    assert asked(report, "leak").estimate.score > 0.99
    assert "futime" in report.names and "follow-up time" in " ".join(repr(report).split())


@pytest.mark.parametrize("slips", [{100: 100}, {100: 10}, {3: 100, 200: -100}])
def test_a_mistyped_target_is_named_and_the_result_given_without_it(slips):
    X, _ = planted(300)
    y = (52 + 5 * X["x2"] + 2 * X["x11"]).round(1).rename("size")
    X, wrong = X.iloc[:, :6], y * [slips.get(row, 1) for row in y.index]
    report = quick(X, wrong)
    assert sorted(report.flagged("wild target")) == list(slips) and report.estimate.score > 0.8
    assert report.estimate == quick(X.drop(index=[*slips]), y.drop(index=[*slips])).estimate
    first = report.flagged("wild target")[0]
    assert f"row {first}" in report.verdict and f"size is {wrong[first]:g}" in report.verdict
    assert asked(report, "wild target").estimate.score < 0.3
    assert not quick(X, wrong, trust="size").flagged("wild target")


def test_a_mistyped_value_does_not_hide_its_column():
    X, _ = planted(300)
    y = X["x2"] + X["x11"] / 3
    X.loc[9, "x2"] = 1e5
    report = quick(X.iloc[:, :6], y)
    assert report.names[0] == "x2" and report.flagged("extreme value") == [9]
    assert report.pipeline.score(X.iloc[10:, :6], y[10:]) > 0.6  # the value is clipped, not mended


def test_a_long_tail_is_not_taken_for_slips():
    X, _ = planted(300)
    tails = np.random.default_rng(0).lognormal(size=(40, 300))
    assert sum("wild target" in problems(X[["x0"]], y) for y in tails) <= 2


def test_honest_labels_of_a_rare_class_are_not_suspected():
    report = quick(*real("ISLR/Default", "default"))
    assert report.found and len(report.flagged("suspect label")) <= 3


@pytest.mark.parametrize("index", [np.delete(np.arange(153), [5, 6, 7]), [*map(chr, range(150))]])
def test_a_row_is_named_as_the_index_has_it_with_its_column_and_value(index):
    X, y = planted()
    X.iloc[97, 0] = 512.5
    (problem,) = quick(X.set_axis(index), y).problems
    assert problem.where == (index[97],) and problem.evidence[0].startswith("x0 is 512.5;")


def drifting(n=600, seed=0):
    """A price that follows x, and a level that wanders from day to day."""
    rng = np.random.default_rng(seed)
    x, level = rng.normal(size=n), np.cumsum(rng.normal(size=n // 10)).repeat(10)
    day = pd.Timestamp("2020-01-01") + pd.to_timedelta(np.arange(n) // 2, "D")
    return pd.DataFrame({"day": day.astype(str), "x": x}), 2 * x + level


def test_rows_in_date_order_are_scored_on_the_future_and_both_scores_are_given():
    X, y = drifting()
    options = {"methods": ["trees, ensemble"], "max_features": 2}
    report, mixed = quick(X, y, **options), quick(X, y, trust="day", **options)
    assert report.forward and report.flagged("time order") == ["day"] and not mixed.forward
    assert not report.flagged("ID") and not report.flagged("group")
    other = asked(report, "time order").estimate.score
    assert other > report.estimate.score + 0.1 and f"{other:.2f}" in report.verdict
    shuffled = np.random.default_rng(0).permutation(600)
    report = quick(X.iloc[shuffled], y[shuffled], **options)
    assert not report.forward and "time='day'" in report.verdict


def test_time_may_be_a_name_or_a_value_for_each_row_in_any_order():
    X, y = drifting()
    expected = quick(X, y, time="day").estimate.score
    for time in ("day", pd.to_datetime(X["day"][::-1]), np.arange(600)[::-1] // 2):
        assert quick(X[::-1], y[::-1], time=time).estimate.score == pytest.approx(expected)


def test_hotel_prices_are_not_promised_more_than_later_rows_give():
    X, y = (part[::6] for part in real("modeldata/hotel_rates", "avg_price_per_room"))
    cut = len(y) * 3 // 4
    report = quick(X[:cut], y[:cut], methods=["lasso"], max_features=8)
    obtained = r2_score(y[cut:], report.pipeline.predict(X[cut:]))
    assert report.forward and report.estimate.score < obtained + report.estimate.error


@pytest.mark.parametrize("form", ["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%y", "%d/%m/%Y %H:%M", "%d-%b-%Y"])
def test_dates_are_read_as_people_write_them(form):
    dates = pd.Series(pd.date_range("2024-01-01", periods=40))
    for column in (dates.dt.strftime(form), dates, dates.dt.date, dates.dt.tz_localize("UTC")):
        (found,) = date_formats(column)
        assert days(column, found).tolist() == list(range(19_723, 19_763))
    assert not any(date_formats(pd.Series([text])) for text in ("2024", "May", "1.2.3", "10-20"))


def test_a_date_gives_the_season_and_the_weekday():
    rng = np.random.default_rng(0)
    day = pd.Series(pd.to_datetime(rng.integers(18_000, 19_500, 400), unit="D"))
    y = np.sin(2 * np.pi * day.dt.day_of_year / 365) + np.cos(2 * np.pi * day.dt.day_of_week / 7)
    X = pd.DataFrame({"day": day.dt.strftime("%d.%m.%Y")})
    pipeline = quick(X[:300], y[:300]).pipeline
    assert r2_score(y[300:], pipeline.predict(X[300:])) > 0.95
    assert r2_score(y[300:], pipeline.predict(day[300:].to_frame("day"))) > 0.95
    with pytest.raises(ValueError, match=r"'day' held dates.*'soon'"):
        pipeline.predict(pd.DataFrame({"day": ["soon"]}))


def test_a_duration_is_a_number():
    X, y = planted()
    X["x0"] = pd.to_timedelta(X["x0"], unit="D")
    report = quick(X, y)
    assert "x0" in report.names and report.pipeline.score(X, y) > 0.8


def test_every_flag_has_evidence():
    found = inspected(*ck.datasets.messy_clinic()).problems
    assert len(found) == 5 and all(len(p.where) == len(p.evidence) for p in found)
    assert "in all 212 others" in found[0].evidence[0]
