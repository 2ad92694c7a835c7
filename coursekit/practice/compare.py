"""The tools that checks are written with: compare values, and name the likely mistake."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from textwrap import shorten
from typing import Any

import numpy as np

from ..datasets.dataset import Dataset
from .exercise import Answer

Case = Mapping[str, Any]  #: one call's arguments, by name and in order


class Mistake(Exception):
    """An answer is wrong. The message leads with the diagnosis."""


def expect(condition: Any, diagnosis: str) -> None:
    """Fail the check, with this diagnosis, unless the condition holds."""
    if not condition:
        raise Mistake(diagnosis)


def numbers(value: Any, shape: tuple[int | None, ...], name: str = "Your result") -> Any:
    """Return a result as finite floats of this shape, where None is any length, or fail."""
    array = _floats(value)
    expect(array is not None, f"{name} should be made of numbers, but is {show(value)}.")
    fits = array.ndim == len(shape) and all(
        want in (None, got) for want, got in zip(shape, array.shape)
    )
    wanted = f"have the shape {shape}".replace("None", "any") if shape else "be one number"
    expect(fits, f"{name} should {wanted}, but its shape is {array.shape}.")
    expect(np.isfinite(array).all(), f"{name} holds NaN or infinity. Is something divided by 0?")
    return array


def pair(value: Any, names: str = "X, y") -> tuple[Any, Any]:
    """Return the two parts of a result, or fail."""
    value = tuple(value) if isinstance(value, Dataset) else value
    is_pair = isinstance(value, tuple | list) and len(value) == 2
    expect(is_pair, f"Return two things, as in `return {names}`.")
    return value[0], value[1]


def two_classes(value: Any, n: int, d: int) -> tuple[Any, Any]:
    """Return a result as X, n by d, and y, half 0s and half 1s, or fail."""
    X, y = pair(value)
    X, y = numbers(X, (n, d), "X"), numbers(y, (n,), "y")
    expect(set(y) == {0, 1} and y.sum() == n / 2, "y should be half 0s and half 1s.")
    return X, y


def close(got: Any, expected: Any, tolerance: float = 1e-6) -> bool:
    """Whether two results have the same values, whatever containers they come in."""
    if isinstance(expected, tuple) and isinstance(got, tuple | list):
        return len(got) == len(expected) and all(
            close(a, b, tolerance) for a, b in zip(got, expected)
        )
    a, b = _floats(got), _floats(expected)
    if a is None or b is None:
        return bool(
            np.array_equal(np.asarray(got, dtype=object), np.asarray(expected, dtype=object))
        )
    return a.shape == b.shape and np.allclose(a, b, tolerance, tolerance / 100, equal_nan=True)


def same_set(got: Any, expected: Any) -> bool:
    """Whether two results hold the same numbers, in any order."""
    a = _floats(list(got) if isinstance(got, set | frozenset) else got)
    return a is not None and a.ndim == 1 and close(np.sort(a), np.sort(list(expected)))


def compare(
    answer: Answer,
    right: Answer,
    cases: Sequence[Case],
    mistakes: Mapping[str, Answer],
    same: Callable[[Any, Any], bool] = close,
    also_right: Sequence[Answer] = (),
) -> None:
    """Fail unless the answer agrees with `right` on every case. Put the smallest case first.

    `mistakes` maps a diagnosis to a function that makes that mistake. The one that behaves like
    the answer on all the cases is reported, with the first case that shows it. An answer that
    agrees throughout with one of `also_right` passes too.
    """
    for case in cases:
        got, expected = call(answer, case), call(right, case)
        if not same(got, expected):
            results = [_try(answer, c) for c in cases]

            def behaves_like(other: Answer, results: list[Any] = results) -> bool:
                return all(_alike(r, _try(other, c), same) for r, c in zip(results, cases))

            if any(map(behaves_like, also_right)):
                return
            likely = (diagnosis for diagnosis, wrong in mistakes.items() if behaves_like(wrong))
            diagnosis = next(likely, None) or _general_diagnosis(got, expected, results)
            raise Mistake(
                f"{diagnosis}\nFor {describe(case)} you returned {show(got)}; "
                f"expected {show(expected)}."
            )


def call(function: Answer, case: Case) -> Any:
    """Call a function on its own copy of a case's arrays and lists."""
    return function(*(v if callable(v) else deepcopy(v) for v in case.values()))


def describe(case: Case) -> str:
    """A case's arguments as text."""
    return ", ".join(f"{name} = {show(value)}" for name, value in case.items())


def show(value: Any) -> str:
    """A value as short text."""
    if callable(value):
        return f"<{(value.__doc__ or 'a function').splitlines()[0].rstrip('.')}>"
    if isinstance(value, tuple):
        return "(" + ", ".join(map(show, value)) + ")"
    if np.prod(getattr(value, "shape", ())) > 30:
        return f"<{type(value).__name__.replace('ndarray', 'array')} of shape {value.shape}>"
    array = _floats(value)
    if array is None:
        plain = value.tolist() if hasattr(value, "tolist") else value
        return shorten(repr(plain).partition("\n")[0], 120, placeholder=" …")
    if array.size > 30:
        return f"<array of shape {array.shape}>"
    if array.ndim:
        return "[" + ", ".join(map(show, np.asarray(value))) + "]"
    return str(value) if isinstance(value, bool | np.bool_) else f"{float(array):.5g}"


def _floats(value: Any) -> Any:
    try:
        array = np.asarray(value)
        return None if value is None or array.dtype.kind in "USc" else array.astype(float)
    except (TypeError, ValueError):
        return None


def _try(function: Answer, case: Case) -> Any:
    with warnings.catch_warnings(action="ignore"):
        try:
            return call(function, case)
        except Exception as error:
            return error


def _alike(a: Any, b: Any, same: Callable[[Any, Any], bool]) -> bool:
    if isinstance(a, Exception) or isinstance(b, Exception):
        return isinstance(a, Exception) and isinstance(b, Exception)
    return same(a, b)


def _general_diagnosis(got: Any, expected: Any, results: list[Any]) -> str:
    a, b = _floats(got), _floats(expected)
    if len(results) > 1 and all(close(result, got) for result in results):
        return "You return the same thing whatever the input. Compute it from the arguments."
    if hasattr(got, "steps") and hasattr(got, "features"):
        return "You return a whole Selection. Take its .features (numbers) or its .names."
    if a is None or b is None:
        return "Your result is not the expected one. Check what the task says to return."
    if a.ndim == b.ndim == 1 and len(a) != len(b):
        return f"Your result has too {'few' if len(a) < len(b) else 'many'} entries."
    if a.shape != b.shape:
        wanted = f"{b.shape}" if b.ndim else "a single number"
        return f"Your result has the shape {a.shape}, where {wanted} is wanted."
    if not np.isfinite(a).all():
        return "Your result holds NaN or infinity. Look for 0/0, or the logarithm of 0."
    if close(-a, b):
        return "Your result has the right size and the wrong sign."
    return (
        "Your values differ from the expected ones. Hold each line of your code against the task."
    )
