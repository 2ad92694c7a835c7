"""Multidimensional scaling: coordinates that keep the distances between the rows."""

from dataclasses import replace
from functools import partial

import numpy as np
from scipy.spatial.distance import cdist

from ..arithmetic import ratio
from ..inputs import check_count, check_matrix, check_number
from ..results import reporter
from ..types import Matrix, Progress, Table
from .components import pca
from .distances import coordinates, place, squared_distances
from .result import Extraction, Round
from .rows import Origin, centred_rows, check_distances


def classical_mds(X: Table, k: int, *, distances: bool = False) -> Extraction:
    r"""Find k coordinates whose dot products best match those that the distances imply.

    .. math:: B = -\tfrac12 H D^{(2)} H \approx Z Z^\top

    With `distances`, X is an n by n table of them (n at most 4,000), and a new item is mapped
    from its n distances to these. Otherwise they are the Euclidean distances between the rows,
    for which the answer is PCA's. A coordinate whose eigenvalue is not positive is 0.

    >>> D = [[0, 1, 5], [1, 0, 4], [5, 4, 0]]
    >>> classical_mds(D, 1, distances=True).Z.round(6).tolist()
    [[-2.0], [-1.0], [3.0]]
    """
    if not distances:
        return replace(pca(X, k), method="Classical MDS")
    D, origin = check_distances(X)
    Z = coordinates(D, check_count("k", k, 1, len(D)))
    mapping = partial(place, Z=Z, mean_squares=np.mean(D**2, axis=0))
    return Extraction("Classical MDS", "variance", origin, Z, Z.var(axis=0), mapping=mapping)


def stress(X: Table, Z: Table, *, distances: bool = False) -> float:
    r"""How much the coordinates Z distort the distances between the rows of X. 0 is not at all.

    .. math:: \sqrt{\sum (D_{ii'} - \|z_i - z_{i'}\|)^2 \Big/ \sum D_{ii'}^2}

    With `distances`, X is the table D itself. At most 4,000 rows.

    >>> stress([[0, 0], [3, 4]], [[0], [4]])
    0.2
    """
    D, Z = _distances(X, distances)[0], check_matrix(Z)
    if len(Z) != len(D):
        raise ValueError(f"Z needs one row for each of the {len(D)} rows of X, but has {len(Z)}.")
    return _stress(D, cdist(Z, Z))


def stress_mds(
    X: Table,
    k: int,
    *,
    distances: bool = False,
    rounds: int = 300,
    tolerance: float = 1e-4,
    progress: Progress | None = None,
) -> Extraction:
    """Start from classical scaling, and move the points to lower the :func:`stress` (SMACOF).

    The `history` has the stress, which never rises, and the coordinates. It stops, near a local
    minimum, when a round gains less than the share `tolerance`. With `distances`, X is an n by n
    table of them. At most 4,000 rows. There is no mapping for new rows.

    >>> corners = np.eye(4)
    >>> stress_mds(corners, 3).history[-1].value < 1e-9
    True
    """
    D, origin = _distances(X, distances)
    check_count("k", k, 1, min(len(D), len(origin.names)))
    check_count("rounds", rounds)
    check_number("tolerance", tolerance)
    Z, progress = coordinates(D, k), reporter(progress, "stress MDS")
    apart = cdist(Z, Z)
    history, converged = [Round(_stress(D, apart), Z)], False
    while not converged and len(history) <= rounds:
        Z = relax(D, Z, apart)
        history.append(Round(_stress(D, cdist(Z, Z, out=apart)), Z))
        converged = history[-1].value >= (1 - tolerance) * history[-2].value - 1e-12
        progress(rounds if converged else len(history) - 1, rounds)
    return Extraction(
        "Stress MDS", "variance", origin, Z, Z.var(axis=0), None, tuple(history), converged
    )


def relax(D: Matrix, Z: Matrix, apart: Matrix) -> Matrix:
    """Move each point to the mean of the places where the others would like it to be."""
    stretch = np.divide(D, apart, out=np.zeros_like(D), where=apart > 0)
    return (stretch.sum(axis=1)[:, None] * Z - stretch @ Z) / len(Z)


def _stress(D: Matrix, apart: Matrix) -> float:
    errors = D - apart
    return float(np.sqrt(ratio(np.vdot(errors, errors), np.vdot(D, D))))


def _distances(X: Table, distances: bool) -> tuple[Matrix, Origin]:
    if distances:
        return check_distances(X)
    X, origin = centred_rows(X, pairs=True)
    return np.sqrt(squared_distances(X, X)), origin
