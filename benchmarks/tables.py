"""The checklist on large tables, each in a new process."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

import coursekit as ck

from .timing import duration, new_processes, print_table, process_megabytes, timed


def classes(_: Path) -> Callable[[], Any]:
    """`checklist`, 200 × 60,000, two simulated classes"""
    return partial(ck.checklist, *ck.datasets.two_gaussians(200, 10, 59_990, gap=1))


def quantity(_: Path) -> Callable[[], Any]:
    """`checklist`, the same size, a simulated quantity"""
    X = ck.datasets.two_gaussians(200, 1, 60_001).X
    return partial(ck.checklist, X[:, 2:], X[:, 1:7].sum(axis=1))


def reviews(_: Path) -> Callable[[], Any]:
    """`checklist`, the sparse reviews"""
    return partial(ck.checklist, *ck.datasets.reviews())


def _curved(n: int, d: int) -> Callable[[], Any]:
    X = np.random.default_rng(0).normal(size=(n, d + 1))
    y = X[:, 0] * X[:, 1] + np.sin(2 * X[:, 2]) + X[:, 3:12].sum(axis=1) / 3 + X[:, d] / 2
    return partial(ck.checklist, X[:, :d], y)


def middling(_: Path) -> Callable[[], Any]:
    """`checklist`, 5,000 × 50, a simulated quantity"""
    return _curved(5000, 50)


def tall(_: Path) -> Callable[[], Any]:
    """`checklist`, 1,000,000 × 30, a simulated quantity"""
    return _curved(1_000_000, 30)


def row(case: Callable[[Path], Callable[[], Any]]) -> list[str]:
    with TemporaryDirectory() as scratch:
        job = case(Path(scratch))
        with threadpool_limits(1):
            alone, _ = timed(job)
        seconds, _ = timed(job)
    megabytes = process_megabytes()
    return [str(case.__doc__), duration(alone), duration(seconds), f"{megabytes:.0f}"]


def main() -> None:
    """Print the table."""
    with new_processes() as pool:
        rows = pool.map(row, [classes, quantity, reviews, middling, tall])
        print_table(["Call", "One thread", "Default threads", "Peak MB"], rows)
