"""Rows that belong together: copies, and rows that share a value such as a patient's number."""

from dataclasses import replace
from hashlib import blake2b
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

from ...methods.types import Indices
from .folds import FOLDS
from .read import Study

COMPARED = 200  #: how many columns, and how many rows, the search for look-alikes takes


def first_alike(table: Any) -> Indices:
    """For each row, the first row that is equal to it."""
    if sparse.issparse(table):
        table = sparse.csr_array(table).sorted_indices()
        parts = (np.split(part, table.indptr[1:-1]) for part in (table.indices, table.data))
        contents = (at.tobytes() + cells.tobytes() for at, cells in zip(*parts))
    else:
        contents = (np.where(np.isnan(row), np.inf, row + 0.0).tobytes() for row in table)
    first: dict[bytes, int] = {}
    places = [first.setdefault(blake2b(c).digest(), i) for i, c in enumerate(contents)]
    return np.array(places, dtype=int)


def original_rows(study: Study) -> Indices:
    """The row that each row copies. With a few coarse columns, rows agree by chance: no copies."""
    originals, n = first_alike(study.values[:, study.columns]), len(study.y)
    sizes = np.bincount(originals)
    pairs = sizes @ (sizes - 1) / 2
    if pairs and len(study.columns) <= COMPARED:
        shares = (np.unique(study.column(j), return_counts=True)[1] / n for j in study.columns)
        by_chance = np.prod([p @ p for p in shares]) * n * (n - 1) / 2
        if by_chance > pairs / 2 or np.count_nonzero(sizes) < 2 * FOLDS:
            return np.arange(n)
    return originals


def tied(study: Study, partners: Indices) -> Study:
    """The study in which each row's group is merged with that of its partner."""
    own, n = study.groups[study.rows], len(study.groups)
    links = sparse.coo_array((np.ones(len(own)), (own, own[partners])), (n, n))
    return replace(study, groups=connected_components(links, directed=False)[1][study.groups])


def grouped_by(study: Study, j: int) -> Study | None:
    """The study with the rows tied that share a value, if that leaves many small groups."""
    x = study.column(j)
    _, first, value = np.unique(x, return_index=True, return_inverse=True, equal_nan=False)
    grouped = tied(study, first[value])
    sizes = np.bincount(grouped.units)
    many = 2 * FOLDS <= len(sizes) <= study.units.max() and sizes.max() <= len(x) / FOLDS
    keeps_classes = np.array_equal(class_sizes(grouped) >= FOLDS, class_sizes(study) >= FOLDS)
    return grouped if many and keeps_classes and not (x % 1 > 0).any() else None


def class_sizes(study: Study) -> Indices:
    """How many units each class has. A quantity counts as one class."""
    return pd.Series(study.units).groupby(study.y * study.classifies).nunique().to_numpy()


def look_alikes(study: Study) -> dict[int, float]:
    """For each column of codes, how often a row's value is shared by the row most like it.

    That is how a model recognises a person: likeness is judged by the other columns of numbers.
    """
    if sparse.issparse(study.values):
        return {}
    columns, n = study.columns[:COMPARED], len(study.y)
    table = pd.DataFrame(study.values[:, columns], columns=columns)
    counts = table.nunique()
    codes = columns[~(table % 1 > 0).any() & (counts >= 2 * FOLDS) & (counts <= n / 2)]
    numbers = table.drop(columns=list(study.source.levels), errors="ignore").rank(pct=True)
    numbers = numbers.fillna(0.5)
    asked = np.arange(0, n, 1 + n // COMPARED)
    distances = cdist(numbers.iloc[asked], numbers, "sqeuclidean")
    distances[study.units[asked, None] == study.units] = np.inf
    shares = {}
    for j in codes.tolist() if numbers.shape[1] > 1 else ():
        x, own = table[j].to_numpy(), numbers[j].to_numpy() if j in numbers else np.zeros(n)
        nearest = (distances - (own[asked, None] - own) ** 2).argmin(axis=1)
        shares[j] = float(np.mean(x[nearest] == x[asked]))
    return shares
