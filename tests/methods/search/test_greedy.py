from dataclasses import FrozenInstanceError

import numpy as np
import pytest
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold

import coursekit as ck
from tests.awkward import AnySelection


class TestGreedy(AnySelection):
    @pytest.fixture(params=["nearest_mean", "naive_bayes", "least_squares", "training_fit"])
    def recipe(self, request):
        if request.param == "training_fit":
            return ck.training_fit
        return lambda X, y: ck.cross_validated(X, y, request.param)

    @pytest.fixture(params=[ck.forward, ck.backward])
    def select(self, request, recipe):
        return lambda X, y, k: request.param(recipe(X, y), k)


def additive(worth):
    return ck.criterion(lambda subset: sum(worth[j] for j in subset), len(worth), empty=0)


@pytest.mark.parametrize("direction", ["forward", "backward"])
def test_agrees_with_scikit_learn(direction):
    X, y = ck.datasets.diabetes()
    theirs = SequentialFeatureSelector(
        LinearRegression(), n_features_to_select=5, direction=direction
    )
    ours = getattr(ck, direction)(ck.cross_validated(X, y, "least_squares", KFold(5)), 5)
    assert list(ours.mask) == list(theirs.fit(X.to_numpy(), y).get_support())


def test_forward_keeps_the_order_picked_and_stops_on_a_tie():
    picked = ck.forward(additive([1, 0, 3, 2]))
    assert picked.features == [2, 3, 0] and picked.steps[-1].action == "stop"
    assert picked.value == 6 and picked.evaluations == 4 + 3 + 2 + 1


def test_the_first_removal_is_compared_with_the_full_set():
    assert ck.backward(additive([1, 2, 3])).features == [0, 1, 2]
    assert ck.backward(additive([1, 0, 3])).features == [0, 2]


@pytest.mark.parametrize("search", [ck.forward, ck.backward])
def test_selecting_nothing_prints_and_plots(search):
    picked = search(additive([-1, -2]))
    assert picked.features == [] and "0 of 2" in repr(picked) and ck.replay(picked).png


def test_a_selection_is_frozen():
    picked = ck.forward(additive([1, 2]))
    with pytest.raises(FrozenInstanceError):
        picked.subset = ()
    with pytest.raises(ValueError, match="read-only"):
        picked.steps[1].values[0] = 9


def test_a_search_explains_what_it_needs():
    with pytest.raises(TypeError, match=r"ck\.criterion"):
        ck.forward(len)
    with pytest.raises(ValueError, match="NaN"):
        ck.forward(additive([1, np.nan]))


def test_progress_is_reported():
    calls = []
    ck.forward(additive([1, 2, 3]), 2, progress=lambda *call: calls.append(call))
    assert calls == [(1, 2), (2, 2)]
