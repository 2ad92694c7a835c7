"""The case study's pipeline: two filters, then a genetic search around a Bayes classifier."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..methods.clustering.bayes import MixtureBayes
from ..methods.criteria.validation import cross_validated
from ..methods.filters.redundancy import redundancy_filter
from ..methods.filters.relevance import relevance_filter
from ..methods.inputs import (
    by_position,
    check_count,
    check_number,
    check_table,
    feature_names,
    for_estimator,
)
from ..methods.search.genetic import genetic
from ..methods.selection import Selection, Step
from ..methods.targets import class_labels
from ..methods.types import Subset, Table, Target, Task


@dataclass(frozen=True, eq=False, repr=False)
class Funnel(Selection):
    """The features left after three stages. The steps are those of the search.

    Attributes:
        relevant: the columns that passed the relevance filter.
        distinct: those of them that the redundancy filter kept, among which the search chose.
    """

    relevant: Subset
    distinct: Subset


def filter_then_search(
    X: Table,
    y: Target,
    k: int = 4,
    *,
    groups: Target = None,
    permutations: int = 199,
    alpha: float = 0.01,
    min_distance: float = 0.7,
    candidates: int = 30,
    model: Any = None,
    cv: Any = 3,
    scoring: Any = None,
    population: int = 16,
    budget: int = 128,
    seed: int = 0,
) -> Funnel:
    """Keep at most k features: filter by relevance, then by redundancy, then search genetically.

    The redundancy filter stops once it has kept `candidates` features. The search values `budget`
    subsets of those, by the accuracy of `model` (by default :class:`MixtureBayes`), with `cv` and
    `scoring` as in ``cross_validated``. If no more than k survive the filters, they are kept
    without a search. `groups`, such as subjects, stay whole in the permutations and the folds.
    The result's value has seen every row, so it flatters: measure accuracy with
    :func:`unseen_and_leaky`.

    >>> from coursekit import datasets
    >>> filter_then_search(*datasets.iris(), k=1).names
    ['petal width (cm)']
    """
    table, labels = check_table(X), class_labels(X, y)
    check_count("k", k, 1, table.shape[1])
    check_count("candidates", candidates, k)
    check_count("population", population, 2)
    check_count("budget", budget)
    check_number("min_distance", min_distance, 0, 1)
    names, model = feature_names(X), MixtureBayes(seed=seed) if model is None else model
    task: Task = "classification"

    relevant = relevance_filter(X, y, permutations, alpha, seed, groups=groups, task=task).subset
    distinct: Subset = ()
    if columns := sorted(relevant):
        most = min(candidates, len(columns))
        apart = redundancy_filter(table[:, columns], labels, min_distance, k=most, task=task)
        distinct = tuple(columns[j] for j in apart.subset)
    kept, measure, steps = distinct, "accuracy", [Step("filter", distinct, np.nan)]
    if len(distinct) > k:
        survivors = by_position(for_estimator(X))[:, list(distinct)]
        accuracy = cross_validated(survivors, y, model, cv, groups, scoring=scoring, seed=seed)
        found = genetic(accuracy, k, budget=budget, population=population, seed=seed)
        kept, measure = tuple(distinct[j] for j in found.subset), found.measure
        steps = [step.renumbered(distinct) for step in found.steps]
    return Funnel("Filters and search", measure, names, kept, tuple(steps), relevant, distinct)
