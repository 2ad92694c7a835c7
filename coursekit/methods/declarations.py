"""What a function is, where that can't be seen from calling it."""

from collections.abc import Callable
from functools import partial
from inspect import Parameter, signature
from typing import Any, Literal, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])
Trait = Literal["signed", "search", "nested"]


def declare(
    *, signed: bool = False, search: bool = False, nested: bool = False
) -> Callable[[Function], Function]:
    """Decorate your own score or search, to tell the rest of the library how to use it.

    A declaration holds for a ``functools.partial`` of the function too.

    Args:
        signed: it is a score whose sign is only a direction, as a correlation's is. Features
            are then ranked by the score's size.
        search: its first argument is a criterion, and not X. ``ck.Selector`` then builds the
            criterion from each fit's own rows.
        nested: a run for k features also tells what it would keep for any smaller k, through
            the result's ``of_size``. ``ck.validation_curve`` then runs it once a fold.

    >>> from coursekit import top_k
    >>> @declare(signed=True)
    ... def covariance(X, y):
    ...     return (y - y.mean()) @ X / len(y)
    >>> import numpy as np
    >>> top_k(np.array([[0, 9], [1, 0]]), np.array([0, 1]), covariance, k=1).features
    [1]
    """

    def decorate(function: Function) -> Function:
        vars(function)["traits"] = {"signed": signed, "search": search, "nested": nested}
        return function

    return decorate


def declared(function: Any, trait: Trait) -> bool:
    """Whether a function, or the one inside a partial, was declared to have this trait."""
    if hasattr(function, "traits"):
        return function.traits[trait]
    return isinstance(function, partial) and declared(function.func, trait)


def name_of(function: Any, default: str) -> str:
    """What to call a function in a result: its own name, or that of the one inside a partial."""
    inner = function.func if isinstance(function, partial) else function
    return getattr(inner, "__name__", default)


def takes(function: Callable[..., Any], argument: str) -> bool:
    """Whether a function has an argument of this name, such as k or groups."""
    return argument in signature(function).parameters


def takes_target(function: Callable[..., Any]) -> bool:
    """Whether a function's second argument is a target: it is called y, or is a required one."""
    second = list(signature(function).parameters.values())[1:2]
    return any(
        p.name == "y" or (p.name != "k" and p.default is p.empty and p.kind < p.KEYWORD_ONLY)
        for p in second
    )


def needs(function: Callable[..., Any], argument: str) -> bool:
    """Whether a function has an argument of this name with no default."""
    return takes(function, argument) and (
        signature(function).parameters[argument].default is Parameter.empty
    )
