"""Kohonen's self-organising map."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.sparse import csc_array

from ..inputs import check_choice, check_count, check_number, column_blocks
from ..results import reporter
from ..types import Indices, Matrix, Progress, Table
from .axes import principal_axes, signs
from .distances import squared_distances
from .result import Extraction, Round
from .rows import centred_rows

MOST_UNITS = 2500
#: The most numbers that the history may hold: rounds by units by features.
MOST_KEPT = 50_000_000


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Map(Extraction):
    """An extraction with its lattice.

    Attributes:
        lattice: each unit's place, units by k.
        prototypes: each unit's point among the data, units by d.
        quantisation_error: the mean distance from a row to its nearest prototype.
        topographic_error: the share of rows whose two nearest units don't touch on the lattice,
            even by a corner.
    """

    lattice: Matrix
    prototypes: Matrix
    quantisation_error: float
    topographic_error: float

    def topographic_errors(self, X: Table) -> list[float]:
        """The topographic error of these rows, for the prototypes of each round of the history."""
        rows, centre = np.concatenate(list(self.origin.blocks(X))), self.origin.centre
        return [topographic_error(rows, past.state - centre, self.lattice) for past in self.history]


def som(
    X: Table,
    k: int,
    *,
    side: int = 10,
    rounds: int = 30,
    first_width: float | None = None,
    last_width: float = 0.7,
    start: str = "pca",
    seed: int = 0,
    progress: Progress | None = None,
) -> Map:
    """Drape a k-dimensional lattice over the rows, and give each the place of its nearest unit.

    This is the batch algorithm. The lattice has `side` units each way, k is at most 3, and there
    are at most 2,500 units. The neighbourhood's width, in lattice steps, shrinks from `first_width`
    (by default a third of the side) to `last_width`. The prototypes `start` spread over the
    principal components ("pca") or at "random" rows. The `history` has the quantisation error and
    the prototypes, at the start and after each round.

    >>> som(np.arange(9)[:, None], 1, side=3, last_width=0.3).Z.ravel().tolist()
    [0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 2.0, 2.0, 2.0]
    """
    X, origin = centred_rows(X)
    check_count("k", k, 1, min(3, *X.shape))
    check_count("rounds", rounds)
    check_count("side", side, 2, int(MOST_UNITS ** (1 / k)))
    check_choice("start", start, ["pca", "random"])
    check_number("last_width", last_width, 0.01)
    first_width = max(side / 3, last_width) if first_width is None else first_width
    check_number("first_width", first_width, 0.01)
    if (kept := rounds * side**k * X.shape[1]) > MOST_KEPT:
        raise ValueError(
            f"Rounds × units × features is limited to {MOST_KEPT:,}, and here it is {kept:,}. "
            "Use a smaller side, or reduce X with ck.pca first."
        )
    lattice, progress = np.indices((side,) * k, float).reshape(k, -1).T, reporter(progress, "SOM")
    prototypes, history = _first_prototypes(X, lattice, start, seed), []
    for width in [*np.geomspace(first_width, last_width, rounds), None]:
        winners = nearest(X, prototypes)
        error = float(np.linalg.norm(X - prototypes[winners], axis=1).mean())
        history.append(Round(error, prototypes + origin.centre))
        if width is not None:
            busy, won_by = np.unique(winners, return_inverse=True)  # the units that won any rows
            won = csc_array((np.ones(len(X)), won_by, np.arange(len(X) + 1)))
            prototypes = som_update(X, won, neighbourhood(lattice, busy, width))
        progress(len(history), rounds + 1)
    Z = lattice[winners]
    return Map(
        "Self-organising map", "variance", origin, Z, Z.var(axis=0), history=tuple(history),
        mapping=partial(_locate, prototypes=prototypes, lattice=lattice),
        inverse=partial(_prototypes_at, prototypes=prototypes, lattice=lattice),
        lattice=lattice, prototypes=history[-1].state, quantisation_error=error,
        topographic_error=topographic_error(X, prototypes, lattice),
    )  # fmt: skip


def som_update(X: Matrix, won: Matrix, h: Matrix) -> Matrix:
    """The new prototypes. won[v, i] is 1 if unit v won row i; h[u, v] is how near u is to v."""
    # Rows with the same winner v have the same weight h[u, v], so add those rows up first.
    sums, counts = won @ X, won.sum(axis=1)
    return (h @ sums) / (h @ counts)[:, None]


def neighbourhood(lattice: Matrix, busy: Indices, width: float) -> Matrix:
    """h for every unit and each busy one: a Gaussian in their distance on the lattice."""
    apart = squared_distances(lattice, lattice[busy])
    # Scaling a row of h changes no mean, and keeps a far unit's weights from all rounding to 0.
    return np.exp((apart.min(axis=1, keepdims=True) - apart) / (2 * width**2))


def topographic_error(X: Matrix, prototypes: Matrix, lattice: Matrix) -> float:
    """The share of rows whose two nearest units don't touch on the lattice, even by a corner."""
    first = nearest(X, prototypes)
    second = nearest(X, prototypes, but=first)
    return float(np.mean(abs(lattice[first] - lattice[second]).max(axis=1) > 1))


def nearest(X: Matrix, prototypes: Matrix, but: Indices | None = None) -> Indices:
    """Each row's nearest prototype, other than `but`; of tied ones, the first."""
    winners = np.empty(len(X), dtype=int)
    for rows in column_blocks(len(prototypes), len(X)):
        squares = squared_distances(X[rows], prototypes)
        if but is not None:
            squares[np.arange(len(squares)), but[rows]] = np.inf
        winners[rows] = np.argmax(squares <= (1 + 1e-9) * squares.min(axis=1)[:, None], axis=1)
    return winners


def _first_prototypes(X: Matrix, lattice: Matrix, start: str, seed: int) -> Matrix:
    if start == "random":
        return X[np.random.default_rng(seed).choice(len(X), len(lattice), len(X) < len(lattice))]
    variances, axes = principal_axes(X, lattice.shape[1])
    return (4 * lattice / lattice.max() - 2) @ (axes * signs(axes) * np.sqrt(variances)).T


def _locate(X: Matrix, prototypes: Matrix, lattice: Matrix) -> Matrix:
    return lattice[nearest(X, prototypes)]


def _prototypes_at(Z: Matrix, prototypes: Matrix, lattice: Matrix) -> Matrix:
    return prototypes[nearest(Z, lattice)]
