"""Which rows train, which choose, and which judge the choice."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...methods.types import Indices, Vector
from .read import Study

FOLDS = 5
CUTS = np.arange(3, 10) / 10  #: in time, each tenth after the first three is a fold
CHOOSING = 2  #: how many of those come before the first that is scored
STRETCHES = 40  #: neighbours in time are alike, so errors count stretches of time and not rows


class Split(NamedTuple):
    """Train without the folds `left_out`, and score on one of them."""

    left_out: tuple[int, ...]
    fold: int


@dataclass(frozen=True, eq=False)
class Folds:
    """A plan for nested cross-validation.

    Attributes:
        of_row: each row's fold.
        inner: for each split that is scored, the splits that choose its candidate.
        final: the splits that choose the recommendation.
        units: rows that share a number count as one piece of evidence.
    """

    of_row: Indices
    inner: dict[Split, list[Split]]
    final: list[Split]
    units: Indices

    @property
    def scored(self) -> Vector:
        """Which rows the estimate comes from."""
        return np.isin(self.of_row, [split.fold for split in self.inner])

    @property
    def fits(self) -> dict[tuple[int, ...], list[int]]:
        """Each set of folds that is left out, with the folds that are then scored."""
        fits: dict[tuple[int, ...], list[int]] = {}
        for left_out, fold in sorted({*self.final}.union(*self.inner.values())):
            fits.setdefault(left_out, []).append(fold)
        return fits


def plan_folds(study: Study, seed: int) -> Folds:
    """Shuffled folds or, if the study has a time, folds that are predicted from their past."""
    return _shuffled(study, seed) if study.time is None else _forward(study.time[study.rows])


def spans_enough(time: Vector) -> bool:
    """Whether the times are many enough to train, to choose and to score."""
    return _periods(time, CUTS).max() > CHOOSING


def _shuffled(study: Study, seed: int) -> Folds:
    """Units are shuffled, sorted by target, and dealt out like cards.

    So the order of the rows doesn't matter, and every fold gets its share of each class. A unit
    that mixes classes counts as its rarest one.
    """
    y = study.y
    key = np.bincount(y).argsort().argsort()[y] if study.classifies else y
    of_unit = pd.Series(key).groupby(study.units).agg("min" if study.classifies else "mean")
    order = np.lexsort((np.random.default_rng(seed).random(len(of_unit)), of_unit))
    # Leaving out i and j scores j for the outer fold i, and i for j: ten fits do for twenty.
    inner = {
        Split((i,), i): [Split((min(i, j), max(i, j)), j) for j in range(FOLDS) if j != i]
        for i in range(FOLDS)
    }
    return Folds((order.argsort() % FOLDS)[study.units], inner, list(inner), study.units)


def _forward(time: Vector) -> Folds:
    if not spans_enough(time):
        raise ValueError(
            f"time has {len(np.unique(time))} different values, too few or too bunched to train "
            "on the past and score on the future. It needs five, spread over the rows."
        )
    fold = _periods(time, CUTS)
    splits = [Split(tuple(range(f, fold.max() + 1)), f) for f in range(1, fold.max() + 1)]
    inner = {splits[i]: splits[:i] for i in range(CHOOSING, len(splits))}
    stretches = _periods(time, np.arange(1, STRETCHES) / STRETCHES)
    # A few long periods, such as years, are too few to shuffle, so there the rows count.
    many = stretches.max() >= STRETCHES / 2
    return Folds(fold, inner, splits, stretches if many else np.arange(len(time)))


def _periods(time: Vector, cuts: Vector) -> Indices:
    """Number the periods between some shares of the rows. Rows of one moment stay together."""
    earlier = np.searchsorted(np.sort(time), time) / len(time)
    return np.unique(np.searchsorted(cuts, earlier, side="right"), return_inverse=True)[1]
