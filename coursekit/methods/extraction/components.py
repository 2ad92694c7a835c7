"""Principal components and common factors."""

from dataclasses import dataclass

import numpy as np

from ..arithmetic import ratio
from ..inputs import check_count, check_number
from ..precision import rounding
from ..results import reporter
from ..standardising import inverse_spreads
from ..types import Matrix, Progress, Table, Vector
from .axes import beyond_rounding, principal_axes, principal_components, signs
from .result import Extraction, Round, linear
from .rows import centred_rows

#: The least share of a feature's variance that factor analysis may call its own noise.
LEAST_NOISE = 1e-6


def pca(X: Table, k: int) -> Extraction:
    r"""Project the rows onto the k directions of largest variance.

    .. math:: \Sigma w = \lambda w, \qquad z = w^\top (x - \bar x)

    The `values` are the variances λ (dividing by n). Columns are centred but not scaled. Past the
    number of directions in which X varies, weights and variances are 0. Wide data needs no d by d
    matrix, and a large sparse table is never made dense.

    >>> pca([[2, 2], [-2, -2], [1, -1], [-1, 1]], 2).values.round(6).tolist()
    [4.0, 1.0]
    """
    (X, origin), rounded = centred_rows(X, stay_sparse=True), rounding(X)
    check_count("k", k, 1, min(X.shape) - (not isinstance(X, np.ndarray)))
    variances, axes = principal_axes(X, k)
    real = beyond_rounding(X, variances, axes, rounded)
    return linear("PCA", "variance", origin, X, axes * real, variances * real, orthonormal=True)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Factors(Extraction):
    """An extraction with its model: `loadings`, d by k, and each feature's `noise` variance."""

    loadings: Matrix
    noise: Vector


def factor_analysis(
    X: Table,
    k: int,
    *,
    rounds: int = 1000,
    tolerance: float = 1e-2,
    progress: Progress | None = None,
) -> Factors:
    r"""Explain the features' correlations by k hidden factors, and leave each its own noise.

    .. math:: x = \bar x + L z + \epsilon, \qquad \Sigma = L L^\top + \Psi

    Z holds each row's expected factors, and the `values` are each factor's ratio of signal to
    noise. A change of units leaves Z as it is, up to sign. The `history` has the log-likelihood
    of the standardised rows (natural logarithms) and their noise variances. It stops when that
    rises by less than `tolerance`.

    >>> rng = np.random.default_rng(0)
    >>> X = rng.normal(size=(9000, 1)) + rng.normal(size=(9000, 4)) * [1, 1, 1, 2]
    >>> factor_analysis(X, 1).noise.round().tolist()
    [1.0, 1.0, 1.0, 4.0]
    """
    X, origin = centred_rows(X)
    check_count("k", k, 1, min(X.shape))
    check_count("rounds", rounds)
    check_number("tolerance", tolerance)
    scale, progress = inverse_spreads(X), reporter(progress, "factor analysis")
    rows, total = _fewest_rows(X * scale), 1.0 * (scale > 0)
    noise, history, converged = np.where(total, 0.5, 1.0), list[Round](), False
    while not converged and len(history) < rounds:
        loadings, signal, likelihood = best_loadings(rows, total, noise, k)
        history.append(Round(len(X) * likelihood, noise * total))
        converged = len(history) > 1 and history[-1].value - history[-2].value < tolerance
        weights = scale[:, None] * loadings / noise[:, None] / (1 + signal)
        noise = np.where(total, np.maximum(1 - (loadings**2).sum(axis=1), LEAST_NOISE), 1.0)
        progress(rounds if converged else len(history), rounds)
    found = linear(
        "Factor analysis", "signal to noise", origin, X, weights, signal,
        history=tuple(history), converged=converged,
    )  # fmt: skip
    spreads = ratio(total, scale)
    loadings = spreads[:, None] * loadings * signs(weights)
    return Factors(**vars(found), loadings=loadings, noise=history[-1].state * spreads**2)


def best_loadings(X: Matrix, total: Vector, noise: Vector, k: int) -> tuple[Matrix, Vector, float]:
    """The likeliest loadings for given noise: PCA, with each feature in units of its own noise.

    Also returns each factor's signal, and the log-likelihood of a row. `total` is each column's
    variance: 1, or 0 for a constant.
    """
    variances, axes = principal_components(X / np.sqrt(noise), k)
    signal = np.maximum(variances - 1, 0)  # in these units noise alone has variance 1
    cost = total @ (np.log(2 * np.pi * noise) + 1 / noise) + np.sum(np.log1p(signal) - signal)
    return np.sqrt(noise)[:, None] * axes * np.sqrt(signal), signal, float(-cost / 2)


def _fewest_rows(X: Matrix) -> Matrix:
    """At most d rows with the same mean products as X, so that a round's cost is free of n."""
    n, d = X.shape
    if n <= d:
        return X
    variances, axes = principal_components(X, d)
    return (axes * np.sqrt(d * variances)).T
