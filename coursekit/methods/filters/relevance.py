"""Keep the features that hold more information than they would about shuffled labels."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import gammaln
from scipy.stats import false_discovery_control

from ..arithmetic import ROUNDING, exceeds, ranked
from ..information.counting import MANY_CLASSES, NEGLIGIBLE, information
from ..information.levels import BINS, levels_and_labels
from ..inputs import check_choice, check_count, check_number, constant_columns, feature_names
from ..results import reporter
from ..selection import Selection, Step
from ..targets import check_column
from ..types import Labels, Matrix, Progress, Scores, Table, Target, Task

#: Cells in the largest table that one batch of shuffles makes.
BATCH_CELLS = 2**21


@dataclass(frozen=True, eq=False, repr=False)
class RelevantFeatures(Selection):
    """The features that passed, lowest p first and then most relevant first.

    Attributes:
        relevance: each of the d features' information about y, in bits.
        p_values: each one's p-value, not adjusted for the number of tests.
    """

    relevance: Scores
    p_values: Scores


def relevance_filter(
    X: Table,
    y: Target,
    permutations: int = 1000,
    alpha: float = 0.01,
    seed: int = 0,
    *,
    groups: Target = None,
    false_discovery: bool = False,
    bins: int = BINS,
    task: Task | None = None,
    progress: Progress | None = None,
) -> RelevantFeatures:
    """Keep each feature whose :func:`mutual_information` is seldom matched with y shuffled.

    If b of the B `permutations` match or beat it, then p = (b + 1) / (B + 1), and the feature is
    kept if p ≤ `alpha`. A test that no feature could pass is refused: B must be at least
    1/alpha − 1, and there must be enough rows, or groups, to shuffle.

    Args:
        groups: n labels that say which rows belong together, such as one subject's trials. If
            each group has one class, whole groups swap classes. Otherwise classes are shuffled
            within each group.
        false_discovery: make `alpha` the expected share of irrelevant features among those kept
            (Benjamini–Hochberg). To keep m of d features then takes B ≥ d / (m alpha). If some
            beat every shuffle and still fail, the test is refused with the B that would decide.

    >>> y = np.arange(40) % 2
    >>> passed = relevance_filter(np.c_[np.arange(40), y], y, permutations=99)
    >>> passed.features, passed.p_values.tolist()
    ([1], [1.0, 0.01])
    """
    check_number("alpha", alpha, 1e-12, 1)
    _check_enough(check_count("permutations", permutations), alpha, "No feature could pass")
    check_choice("false_discovery", false_discovery, [False, True])
    levels, labels = levels_and_labels(X, y, bins, task)
    groups = _group_numbers(X, groups)
    _check_arrangements(labels, groups, alpha)
    relevance, progress = information(levels, labels[None])[0], reporter(progress, "shuffling")
    matched, done = np.zeros(len(relevance), int), 0
    for null in _null_batches(levels, labels, groups, permutations, seed):
        matched += (null >= relevance - NEGLIGIBLE).sum(axis=0)
        progress(done := done + len(null), permutations)
    p = (matched + 1) / (permutations + 1)

    passes = ~exceeds(false_discovery_control(p) if false_discovery else p, alpha)
    if (unbeaten := int(np.sum((matched == 0) & ~passes))) > 0:
        trouble = f"{unbeaten} feature(s) beat every shuffle, and still can't pass"
        _check_enough(permutations, alpha * unbeaten / len(p), f"{trouble} among {len(p):,}")
    order = ranked(np.where(constant_columns(levels), -1, relevance))
    order = order[np.argsort(p[order], kind="stable")]
    kept = tuple(order[passes[order]].tolist())
    least = relevance[list(kept)].min() if kept else np.nan
    step = Step("rank", kept, least, tried=np.arange(len(p)), values=relevance)
    names = feature_names(X)
    return RelevantFeatures(
        "Relevance filter", "relevance (bits)", names, kept, (step,), relevance, p
    )


def shuffled_information(
    X: Table,
    y: Target,
    permutations: int = 1000,
    seed: int = 0,
    *,
    groups: Target = None,
    bins: int = BINS,
    task: Task | None = None,
) -> Matrix:
    """Return what :func:`relevance_filter` compares with: permutations by d scores, in bits.

    >>> shuffled_information([[0], [0], [1], [1]], [0, 0, 1, 1], permutations=50).shape
    (50, 1)
    """
    levels, labels = levels_and_labels(X, y, bins, task)
    batches = _null_batches(levels, labels, _group_numbers(X, groups), permutations, seed)
    return np.vstack(list(batches))


def shuffles(labels: Labels, groups: Labels, count: int, rng: np.random.Generator) -> Labels:
    """Shuffle the labels `count` times: between groups if each has one label, or else within."""
    if (of_group := _label_of_each(groups, labels)) is not None:
        return rng.permuted(np.tile(of_group, (count, 1)), axis=1)[:, groups]
    mixed = np.argsort(groups + rng.random((count, len(labels))) / 2, axis=1)
    return labels[mixed][:, np.argsort(np.argsort(groups, kind="stable"))]


def _label_of_each(groups: Labels, labels: Labels) -> Labels | None:
    """Each group's label, or None if some group has several."""
    of_group = np.zeros(groups.max() + 1, int)
    of_group[groups] = labels
    return of_group if (of_group[groups] == labels).all() else None


def _check_enough(permutations: int, level: float, trouble: str) -> None:
    if exceeds(1 / (permutations + 1), level):
        raise ValueError(
            f"{trouble}: with {permutations:,} permutations the smallest p-value is "
            f"1/{permutations + 1:,}, and it must reach {level:.3g}. "
            f"Use permutations={ceil((1 - ROUNDING) / level) - 1} or more, or a higher alpha."
        )


def _check_arrangements(labels: Labels, groups: Labels, alpha: float) -> None:
    """Refuse so few rows or groups that the shuffles would too often repeat the true labels."""
    of_group = _label_of_each(groups, labels)
    blocks, labels = (groups, labels) if of_group is None else (0 * of_group, of_group)
    cells = np.unique(blocks * (labels.max() + 1) + labels, return_counts=True)[1]
    log_ways = gammaln(np.bincount(blocks) + 1).sum() - gammaln(cells + 1).sum()
    if of_group is not None:  # two classes of one size can swap names, which changes no score
        log_ways -= gammaln(np.unique(cells, return_counts=True)[1] + 1).sum()
    if exceeds(np.exp(-log_ways), alpha):
        ways = round(np.exp(log_ways))
        raise ValueError(
            f"No feature could pass: with so few rows or groups, the labels can be arranged in "
            f"only {ways} way(s), so the smallest p-value is about 1/{ways}. That is above "
            f"alpha = {alpha:g}, however many permutations are made."
        )


def _group_numbers(X: Table, groups: Target) -> Labels:
    if groups is None:
        return np.arange(np.shape(X)[0])
    return pd.factorize(check_column(X, groups, "groups"))[0]


def _null_batches(
    levels: Any, labels: Labels, groups: Labels, permutations: int, seed: int
) -> Iterator[Matrix]:
    check_count("permutations", permutations)
    rng, (n, d) = np.random.default_rng(check_count("seed", seed, 0)), levels.shape
    size = max(1, BATCH_CELLS // max(d, n * min(labels.max() + 1, MANY_CLASSES)))
    for done in range(0, permutations, size):
        yield information(levels, shuffles(labels, groups, min(size, permutations - done), rng))
