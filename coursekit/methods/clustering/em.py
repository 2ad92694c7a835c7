"""Fitting a mixture of Gaussians by expectation-maximisation."""

from dataclasses import dataclass

import numpy as np

from ..inputs import check_count, check_number
from ..standardising import standardised
from ..types import Labels, Matrix, Table, Vector
from .mixture import Mixture, e_step, log_likelihood, mixture_of
from .scales import check_narrow, ridge_for
from .starts import k_means

#: The gain in log-likelihood, for each row, below which EM stops.
TOLERANCE = 1e-5


@dataclass(frozen=True, eq=False, repr=False)
class MixtureFit(Mixture):
    """A :class:`Mixture` as EM left it, and how it got there.

    Attributes:
        labels: the most probable cluster of each row that it was fitted to.
        history: the mixture at the start, and after each round.
        log_likelihoods: the log-likelihood of each of those.
    """

    labels: Labels
    history: tuple[Mixture, ...]
    log_likelihoods: Vector

    @property
    def log_likelihood(self) -> float:
        """The sum of ln p(x) over the rows that it was fitted to."""
        return float(self.log_likelihoods[-1])

    @property
    def bic(self) -> float:
        """The log-likelihood less ½ L ln n, for L free parameters. Higher is better."""
        return self.log_likelihood - 0.5 * self.parameters * float(np.log(len(self.labels)))


def em(
    X: Matrix, mixture: Mixture, ridge: Vector, rounds: int = 500, tolerance: float = TOLERANCE
) -> MixtureFit:
    """Alternate the two steps until a round gains less than `tolerance` for each row."""
    memberships, log_density = e_step(X, mixture)
    history, values = [mixture], [log_density.sum()]
    for _ in range(rounds):
        proposal = mixture_of(X, memberships, ridge)
        shares, log_density = e_step(X, proposal)
        if (value := log_density.sum()) < values[-1]:  # at the top, the ridge can cost a little
            break
        mixture, memberships = proposal, shares
        history.append(mixture)
        values.append(value)
        if values[-1] - values[-2] < tolerance * len(X):
            break
    fitted = mixture.weights, mixture.means, mixture.covariances
    return MixtureFit(*fitted, memberships.argmax(axis=1), tuple(history), np.array(values))


def gaussian_mixture(
    X: Table,
    clusters: int,
    seed: int = 0,
    *,
    start: Mixture | Table | None = None,
    starts: int = 10,
    rounds: int = 500,
    tolerance: float = TOLERANCE,
    ridge: float | None = None,
) -> MixtureFit:
    """Fit a mixture of Gaussians with full covariances to X (n by d, with d up to 1,000).

    EM sets out from the likeliest of `starts` runs of k-means, or else from `start`: a mixture,
    or K by d means for wide clusters of equal weight. `ridge` times each feature's variance is
    added to its variance in every cluster; for the default, see :func:`ridge_for`. A cluster
    that is left with no rows is dropped, so the result can have fewer than were asked for.

    >>> fit = gaussian_mixture([[0], [1], [2], [10], [11], [12]], clusters=2)
    >>> fit.means[fit.predict([[3], [9]])].round(3).tolist()
    [[1.0], [11.0]]
    >>> fit.log_density([[1]]).round(3)
    array([-1.569])
    """
    X = check_narrow(X)
    check_count("clusters", clusters, 1, len(X)), check_count("starts", starts)
    check_count("rounds", rounds, 0), check_number("tolerance", tolerance)
    added = ridge_for(X, ridge)
    if start is None:
        attempts = k_means(standardised(X), clusters, starts if clusters > 1 else 1, seed)
        mixtures = [mixture_of(X, members, added) for members in attempts]
        # Rounded, so that the first wins of attempts that differ only in their numbering.
        start = max(mixtures, key=lambda mixture: round(log_likelihood(X, mixture), 4))
    else:
        start = _given_start(X, start, clusters, added)
    return em(X, start, added, rounds, tolerance)


def _given_start(X: Matrix, start: Mixture | Table, clusters: int, ridge: Vector) -> Mixture:
    means = start.means if isinstance(start, Mixture) else np.array(start, dtype=float)
    if means.shape != (clusters, X.shape[1]) or not np.isfinite(means).all():
        raise ValueError(
            f"start needs finite means of shape {(clusters, X.shape[1])}, one row for each "
            f"cluster. Their shape is {means.shape}."
        )
    if isinstance(start, Mixture):
        return start
    wide = mixture_of(X, np.full((len(X), clusters), 1 / clusters), ridge)
    return Mixture(wide.weights, means, wide.covariances)
