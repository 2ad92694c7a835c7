"""Isomap: classical scaling of the distances along the data."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, dijkstra

from ..inputs import check_count, column_blocks
from ..results import reporter
from ..types import Matrix, Progress, Table, Vector
from .axes import signs
from .distances import classical_scaling, place, squared_distances
from .result import Extraction
from .rows import centred_rows


def neighbour_graph(X: Table, neighbours: int = 8) -> Any:
    """Link each row to its nearest rows, both ways. Returns the links' lengths, sparse, n by n.

    Rows tied for the last place are all linked, so the rows' order doesn't matter. At most 4,000.

    >>> neighbour_graph([[0], [1], [3]], 1).toarray().tolist()
    [[0.0, 1.0, 0.0], [1.0, 0.0, 2.0], [0.0, 2.0, 0.0]]
    """
    X, _ = centred_rows(X, pairs=True)
    check_count("neighbours", neighbours, 1, len(X) - 1)
    squares = squared_distances(X, X)
    np.fill_diagonal(squares, np.inf)
    linked = _nearest(squares, neighbours)
    ends = np.nonzero(linked | linked.T)
    return csr_array((np.sqrt(squares[ends]), ends), squares.shape)


def isomap(
    X: Table, k: int, *, neighbours: int = 8, progress: Progress | None = None
) -> Extraction:
    """Find k coordinates that keep the lengths of the shortest paths between the rows.

    A :func:`neighbour_graph` in several pieces is refused. At most 4,000 rows. A new row joins the
    graph through its own nearest neighbours.

    >>> bend = [[0, 1], [0, 0], [3, 0], [3, 4]]
    >>> isomap(bend, 1, neighbours=1).Z.ravel().round(6).tolist()
    [-3.25, -2.25, 0.75, 4.75]
    """
    X, origin = centred_rows(X, pairs=True)
    check_count("k", k, 1, min(X.shape))
    D, Z = isomap_steps(X, k, neighbours, reporter(progress, "Isomap"))
    Z = Z * signs(Z)
    mapping = _join(X, D, Z, neighbours)
    return Extraction("Isomap", "variance", origin, Z, Z.var(axis=0), mapping=mapping)


def isomap_steps(X: Matrix, k: int, neighbours: int, progress: Progress) -> tuple[Matrix, Matrix]:
    """Isomap's three steps. Return the distances along the data, and k coordinates for each row."""
    graph = neighbour_graph(X, neighbours)  # 1. link each row to its nearest rows
    D = geodesics(graph, progress)  # 2. find the shortest path between every two rows
    return D, classical_scaling(D, k)  # 3. lay the rows out to keep those lengths


def geodesics(graph: Any, progress: Progress) -> Matrix:
    """The length of the shortest path between every two rows."""
    n, pieces = graph.shape[0], connected_components(graph, directed=False)[0]
    if pieces > 1:
        raise ValueError(
            f"The neighbour graph falls into {pieces} pieces, with no path between them. "
            "Raise neighbours or, if these are separate clusters, map each by itself."
        )
    D = np.empty((n, n))
    for rows in column_blocks(n, n, cells=2**20):
        D[rows] = dijkstra(graph, indices=np.arange(n)[rows])
        progress(min(rows.stop, n), n)
    return D


def _nearest(squares: Matrix, count: int) -> Matrix:
    return squares <= (1 + 1e-6) * np.partition(squares, count - 1, axis=1)[:, [count - 1]]


def _join(X: Matrix, D: Matrix, Z: Matrix, neighbours: int) -> Callable[[Matrix], Matrix]:
    """The mapping of new rows. It runs once for each block, so the pass over D is made here."""
    return partial(_place_joined, X, D, Z, np.einsum("ij,ij->j", D, D) / len(D), neighbours)


def _place_joined(
    X: Matrix, D: Matrix, Z: Matrix, mean_squares: Vector, neighbours: int, new: Matrix
) -> Matrix:
    squares = squared_distances(new, X)
    paths = [
        (np.sqrt(row[near])[:, None] + D[near]).min(axis=0)
        for row, near in zip(squares, _nearest(squares, neighbours))
    ]
    return place(np.array(paths), Z, mean_squares)
