"""Torkkola's projection, which keeps the most information about the classes."""

import numpy as np

from ..arithmetic import first_best, ranked
from ..inputs import check_count, check_matrix, check_number
from ..precision import rounding
from ..results import reporter
from ..targets import class_labels
from ..types import Labels, Matrix, Progress, Table, Target
from .axes import orthonormal, signs, standard_axes, top_eigen
from .discriminant import RIDGE, discriminants
from .distances import squared_distances
from .result import Extraction, Round, linear
from .rows import centred_rows, check_pairs, classes_of


def quadratic_information(X: Table, y: Target, width: float = 0.5) -> float:
    r"""Torkkola's quadratic information between all the columns together and the class.

    .. math:: I_Q = \sum_c \int (p(z, c) - p(z) \pi_c)^2 dz = V_{in} + V_{all} - 2 V_{between}

    The densities are Parzen estimates, whose `width` is in the units of X. The result is not in
    bits, and is comparable only for the same number of columns. At most 4,000 rows.

    >>> round(quadratic_information([[-1.2], [-0.3], [0.1], [0.8], [1.5]], [0, 0, 1, 1, 1]), 5)
    0.05817
    """
    Z, y = check_matrix(X), class_labels(X, y)
    check_pairs(len(Z))
    check_number("width", width, 1e-6)
    return float(information_forces(Z - Z[0], pair_weights(y), width)[0])


def pair_weights(y: Labels) -> Matrix:
    """What each pair of rows counts for in V_in + V_all - 2 V_between."""
    priors = np.bincount(y) / len(y)
    return ((y[:, None] == y) + priors @ priors - priors[y][:, None] - priors[y]) / len(y) ** 2


def information_forces(Z: Matrix, brackets: Matrix, width: float) -> tuple[float, Matrix]:
    """I_Q, and its gradient for each row of Z. `brackets` has each pair's bracket, over n²."""
    variance = 2 * width**2  # two Parzen bumps overlap as one Gaussian of twice the variance
    peak = (2 * np.pi * variance) ** (-Z.shape[1] / 2)
    G = peak * np.exp(squared_distances(Z, Z) / (-2 * variance))  # n by n
    terms = brackets * G
    totals = terms.sum(axis=1, keepdims=True)
    pulls = (terms @ Z - totals * Z) / variance  # for row i: Σ_l term_il (z_l - z_i) / variance
    return totals.sum(), 2 * pulls  # each pair is in I_Q twice, as (i, l) and as (l, i)


def torkkola(
    X: Table,
    y: Target,
    k: int,
    *,
    width: float = 0.5,
    starts: int = 5,
    rounds: int = 100,
    bins: int | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Extraction:
    """Find the k weighted sums with the most :func:`quadratic_information` about the class.

    The sums are uncorrelated and have variance 1, so `width` is in standard deviations. Gradient
    ascent finds a local maximum: the first of the `starts` is LDA's answer, the second is where
    the classes' spreads differ most, the rest are random, and the best is kept. Its `history` has
    the information and the weights, before they are ordered and their signs fixed. The `values`
    are each sum's information alone. With `bins`, y is a quantity that is cut into that many
    classes. At most 4,000 rows.

    >>> from coursekit import datasets
    >>> torkkola(*datasets.iris(), 1).Z.shape
    (150, 1)
    """
    y, (X, origin), rounded = classes_of(X, y, bins), centred_rows(X, pairs=True), rounding(X)
    variances, basis = standard_axes(X, rounded)
    check_count("k", k, 1, len(variances))
    check_number("width", width, 1e-6)
    check_count("starts", starts)
    check_count("rounds", rounds)
    whitening = basis * signs(basis) / np.sqrt(variances)
    white, pairs, progress = X @ whitening, pair_weights(y), reporter(progress, "Torkkola")
    climbs = []
    for guess in _guesses(white, y, k, starts, seed):
        climbs.append(climb(white, pairs, orthonormal(guess), width, rounds))
        progress(len(climbs), starts)
    best, converged = climbs[first_best(np.array([path[-1].value for path, _ in climbs]))]
    history = tuple(Round(r.value, whitening @ r.state) for r in best)
    weights = history[-1].state
    alone = np.array([information_forces(z[:, None], pairs, width)[0] for z in (X @ weights).T])
    order = ranked(alone)
    return linear(
        "Torkkola's projection", "quadratic information", origin, X, weights[:, order],
        alone[order], history=history, converged=converged,
    )  # fmt: skip


def climb(
    white: Matrix, pairs: Matrix, W: Matrix, width: float, rounds: int
) -> tuple[list[Round], bool]:
    """Turn W uphill, by a step that grows after a gain and shrinks after a loss.

    Returns the rounds that gained, and whether the step became too small to matter.
    """
    value, forces = information_forces(white @ W, pairs, width)
    history, step = [Round(value, W)], 0.3
    for _ in range(rounds):
        gradient = white.T @ forces
        gradient -= W @ (W.T @ gradient)  # a move within the projection changes nothing
        slope = np.linalg.norm(gradient)
        if step * slope <= 1e-5 * abs(value):
            return history, True
        turned = orthonormal(W + step * gradient / slope)
        trial = information_forces(white @ turned, pairs, width)
        if trial[0] > value:
            W, (value, forces), step = turned, trial, min(1.2 * step, 1)
            history.append(Round(value, W))
        else:
            step /= 3
    return history, False


def _guesses(white: Matrix, y: Labels, k: int, starts: int, seed: int) -> Matrix:
    """Random weights, with as much as there is of the first two replaced by informed ones."""
    r = white.shape[1]
    unlike = np.zeros((r, r))
    for rows in (white[y == c] for c in np.unique(y)):
        excess = np.cov(rows.T, bias=True) - np.eye(r)
        unlike += len(rows) * excess @ excess
    by_means, by_spreads = discriminants(white, y, RIDGE)[1][:, : y.max()], top_eigen(unlike, k)[1]
    guesses = np.random.default_rng(seed).normal(size=(starts, r, k))
    for guess, known in zip(guesses, [by_means[:, :k], by_spreads[:, by_spreads.any(axis=0)]]):
        guess[:, : known.shape[1]] = known * signs(known) / np.linalg.norm(known, axis=0)
    return guesses
