"""Columns' names, and when two spellings are one name."""

from collections import Counter
from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any
from unicodedata import normalize


def tidy(name: Any) -> str:
    """A name with single spaces, and with each accent joined to its letter."""
    return " ".join(normalize("NFC", str(name)).split())


def plain(name: Any) -> str:
    """A name without its letter case either."""
    return tidy(name).casefold()


def unique(header: list[str]) -> list[str]:
    """Repeated names become a, a (2), a (3). A column with no name keeps none."""
    names: list[str] = []
    taken: set[str] = set()
    counts: Counter[str] = Counter()
    for name in header:
        new = name
        while name and new in taken:
            counts[name] += 1
            new = f"{name} ({counts[name] + 1})"
        names.append(new)
        taken.add(new)
    return names


def position(header: list[str], target: str) -> int:
    """Where the target is: under its exact name or, failing that, in another letter case."""
    key = plain(target)
    matches = [j for j, name in enumerate(header) if name == target]
    matches = matches or [j for j, name in enumerate(header) if plain(name) == key]
    if len(matches) > 1:
        raise ValueError(
            f"The target could be any of the columns {[header[j] for j in matches]}. "
            "Rename all but one."
        )
    return matches[0]


def nearest(target: str, names: Iterable[str]) -> list[str]:
    """The three names most like the target."""
    spelled = {plain(name): name for name in names if name}
    return [spelled[name] for name in get_close_matches(plain(target), spelled, n=3, cutoff=0)]
