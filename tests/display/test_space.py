import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy.spatial.distance import pdist

import coursekit as ck

X = np.random.default_rng(0).normal(size=(20, 3))


def test_a_view_is_a_rotation_and_from_above_it_is_a_plan():
    np.testing.assert_allclose(pdist(ck.plot.view_3d(X, 70, 35)), pdist(X))
    np.testing.assert_allclose(ck.plot.view_3d(X, turn=0, tilt=90), X, atol=1e-12)
    with pytest.raises(ValueError, match="3 columns"):
        ck.plot.view_3d(X[:, :2])


def test_drawings_share_one_set_of_axes_that_holds_them_all():
    ax = Figure().add_subplot()
    ck.plot.path_3d(ax, 10 * X, label="large")
    ck.plot.cloud_3d(ax, X)
    assert [text.get_text() for text in ax.texts] == ["x0", "x1", "x2"]
    assert abs(ax.lines[0].get_xydata()).max() < ax.get_ylim()[1]


def test_a_net_joins_each_unit_to_those_beside_it():
    ax, lattice = Figure().add_subplot(), np.indices((3, 3)).reshape(2, -1).T
    ck.plot.net(ax, 2.0 * lattice, lattice)
    strokes = ax.lines[0].get_xydata().reshape(-1, 3, 2)
    assert np.linalg.norm(strokes[:, 0] - strokes[:, 1], axis=1).tolist() == [2] * 12


def test_a_diagram_curves_only_the_arrows_that_have_one_coming_back():
    ax = Figure().add_subplot()
    boxes = {"a": (0, 0), "b": (2, 0), "a ": (2, 1)}
    ck.plot.diagram(ax, boxes, [("a", "b", "there"), ("b", "a"), ("b", "a ")], notes={"n": (4, 0)})
    assert [text.get_text() for text in ax.texts if text.get_text()] == [*"aban", "there"]
    arrows = [text.arrow_patch for text in ax.texts if getattr(text, "arrow_patch", None)]
    assert [arrow.get_connectionstyle().rad > 0 for arrow in arrows] == [True, True, False]
