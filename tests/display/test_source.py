"""A listing is found by its name, wherever its file lies."""

import pytest

import coursekit as ck
from coursekit.display.source import listing, named


def test_a_name_finds_the_function_that_runs():
    assert named("forward") is ck.forward
    assert named("Selection.table") is ck.Selection.table
    assert listing(named("e_step")).startswith("def e_step(")


def test_an_unknown_name_is_refused():
    with pytest.raises(ValueError, match="no functions named 'forwar'"):
        ck.source("forwar")
