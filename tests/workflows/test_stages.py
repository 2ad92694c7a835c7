from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GroupKFold, GroupShuffleSplit, cross_val_predict
from sklearn.pipeline import make_pipeline

import coursekit as ck
from tests.awkward import sample

quick = partial(ck.filter_then_search, k=2, permutations=99, budget=10, population=5)


def visits(seed=0):
    """Thirty subjects, twice each. Columns 20 to 24 are useful, and 25 is a copy of 24."""
    rng, subject = np.random.default_rng(seed), np.arange(60) // 2
    y = subject % 2
    X = rng.normal(size=(60, 25)) + np.outer(y, [0] * 20 + [2, 2, 2, 2, 4])
    return np.c_[X, X[:, 24]], y, subject


def test_the_stages_are_the_library_s_own_in_turn():
    X, y, subject = visits()
    picked = quick(pd.DataFrame(X).add_prefix("f"), y, groups=subject)
    assert picked.relevant == ck.relevance_filter(X, y, 99, groups=subject).subset
    assert set(picked.subset) < set(picked.distinct) < set(picked.relevant)
    assert 25 in picked.relevant and 25 not in picked.distinct and picked.distinct[0] == 24
    assert picked.names == [f"f{j}" for j in picked.features]
    tried = [subset for step in picked.steps for subset in step.tried]
    assert len(tried) == 10 and set().union(*tried) <= set(picked.distinct)
    accuracy = ck.cross_validated(X, y, ck.MixtureBayes(), 3, subject)
    assert picked.value == pytest.approx(accuracy(picked.subset), abs=0.02)


def test_any_number_of_survivors_prints_and_replays():
    X, y, _ = visits()
    for columns, kept in [(np.ones((60, 3)), 0), (np.c_[np.ones(60), X[:, 24]], 1), (X, 2)]:
        picked = quick(columns, y)
        assert len(picked.features) == kept and f"kept {kept} of" in repr(picked)
        assert ck.replay(picked).png.startswith(b"\x89PNG")


@pytest.mark.parametrize("k", [0, 6, 1.5])
def test_an_impossible_k_is_refused_with_the_range(k):
    with pytest.raises(ValueError, match="from 1 to 5"):
        quick(*sample(), k=k)


def test_the_estimates_equal_scikit_learn_s_with_selection_inside_and_outside():
    X, y, subject = visits()
    X, y, cv = X[:, :24], np.array(["well", "ill"])[y], GroupKFold(3)
    found = ck.unseen_and_leaky(X, y, subject, quick, cv=cv)
    chain = make_pipeline(ck.Selector(quick), ck.MixtureBayes())
    predict = partial(cross_val_predict, y=y, groups=subject, cv=cv)
    inside = predict(chain, X, params={"selector__groups": subject})
    outside = predict(ck.MixtureBayes(), X[:, found.picked.mask])
    assert np.array_equal(found.predicted, inside)
    assert (found.unseen, found.leaky) == (np.mean(inside == y), np.mean(outside == y))
    assert found.standard_error == pytest.approx(
        pd.Series(inside == y).groupby(subject).mean().sem()
    )


def test_a_held_out_subject_has_no_say_in_its_fold():
    X, y, subject = visits()
    first, second = np.split(np.arange(60), 2)
    folds = [(first, second), (second, first)]
    changed, test = X.copy(), folds[0][1]
    changed[test, :5] = 9 * y[test, None]
    before, after = (ck.unseen_and_leaky(Z, y, subject, quick, cv=folds) for Z in (X, changed))
    assert before.subsets[0] == after.subsets[0] and before.subsets[1] != after.subsets[1]


def test_with_nothing_kept_the_commonest_class_is_predicted():
    subject = np.arange(60) // 2
    found = ck.unseen_and_leaky(np.ones((60, 4)), subject % 3 == 0, subject)
    assert found.unseen == found.leaky == pytest.approx(2 / 3)


def test_folds_that_split_or_skip_subjects_are_refused():
    X, y, subject = visits()
    halves = np.arange(0, 60, 2), np.arange(1, 60, 2)
    for cause, groups, cv in [
        ("leaks", subject, [halves, halves[::-1]]),
        ("exactly once", subject, GroupShuffleSplit(2, random_state=0)),
        ("groups", None, 5),
    ]:
        with pytest.raises(ValueError, match=cause):
            ck.unseen_and_leaky(X, y, groups, cv=cv)
