"""Simulated Gaussian data whose means and covariances the caller chooses."""

import numpy as np
from scipy.special import ndtr

from ..methods.bayes import bayes_error
from ..methods.bayes.gaps import check_gap
from ..methods.inputs import check_count, check_number
from ..methods.types import Matrix, Vector
from .dataset import Dataset


def gaussian_classes(
    gap: Vector, covariance: Matrix | None = None, n: int = 200, seed: int = 0
) -> Dataset:
    """Simulate two Gaussian classes centred on -gap / 2 and gap / 2, alternating down the rows.

    `covariance` is the d by d covariance within each class, and may be singular. Without it the
    features are independent within a class, with variance 1.

    >>> round(gaussian_classes([2, 0], [[1, 0.8], [0.8, 1]]).bayes_error, 3)
    0.048
    """
    gap, y = check_gap(gap), np.arange(check_count("n", n, 2)) % 2
    X = np.random.default_rng(seed).normal(size=(n, len(gap)))
    if covariance is None:
        error = float(ndtr(-np.linalg.norm(gap) / 2))
    else:
        error = bayes_error(gap, covariance)
        X = X @ _square_root(np.asarray(covariance, dtype=float))
    X += gap * (y[:, None] - 0.5)
    return Dataset(X, y, "Simulated: two Gaussian classes.", bayes_error=error)


def hidden_cause(n: int = 100, correlation: float = 0.5, seed: int = 0) -> Dataset:
    """Simulate two noisy readings of one latent variable, which is returned as y.

    All three have mean 0 and variance 1, and the readings have the given `correlation`.
    """
    check_count("n", n, 2)
    check_number("correlation", correlation, 0, 1)
    latent, *noise = np.random.default_rng(seed).normal(size=(3, n))
    X = np.sqrt(correlation) * latent[:, None] + np.sqrt(1 - correlation) * np.transpose(noise)
    return Dataset(X, latent, "Simulated: two readings of one latent variable.")


def _square_root(covariance: Matrix) -> Matrix:
    """A root that changes smoothly, so that points glide as a slider moves, in any units."""
    spread = np.sqrt(covariance.diagonal())
    unit = np.where(spread > 0, spread, 1)
    variances, axes = np.linalg.eigh(covariance / np.outer(unit, unit))
    return (axes * np.sqrt(variances.clip(min=0))) @ axes.T * spread
