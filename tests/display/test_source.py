"""A listing is found by its name, wherever its file lies."""

import re
import sys

import pytest

import coursekit as ck
from coursekit.display.source import listing, named
from tests.notebooks.running import LESSONS, SOLUTIONS, cells


def test_a_name_finds_the_function_that_runs():
    assert named("forward") is ck.forward
    assert named("Selection.table") is ck.Selection.table
    assert listing(named("e_step")).startswith("def e_step(")


def test_an_unknown_name_is_refused():
    with pytest.raises(ValueError, match="no functions named 'forwar'"):
        ck.source("forwar")


@pytest.mark.parametrize("path", LESSONS + SOLUTIONS, ids=lambda p: f"{p.parent.name}-{p.stem}")
def test_a_notebook_imports_nothing_from_inside_the_package(path):
    assert not re.search(r"\bcoursekit\.|from coursekit", "\n".join(cells(path, "code")))


def test_cross_validation_runs_the_nearest_mean_that_is_listed():
    ran = set()
    X, y = ck.datasets.iris()
    sys.setprofile(lambda frame, *_: ran.add(frame.f_code))
    try:
        ck.forward(ck.cross_validated(X, y), 2)
    finally:
        sys.setprofile(None)
    names = ["class_means", "distances_to_mean", "is_nearest", "NearestMean.with_each"]
    assert {named(name).__code__ for name in names} <= ran
