"""The lowest possible error rate for two Gaussian classes that share a covariance."""

from collections.abc import Iterable

import numpy as np
from scipy.special import ndtr

from ..types import Matrix, Vector
from .gaps import standardised_part


def bayes_error(gap: Vector, covariance: Matrix, subset: Iterable[int] | None = None) -> float:
    r"""Return the lowest error rate possible with a subset of the features.

    .. math:: \Phi(-\Delta / 2), \qquad \Delta^2 = \delta_S^\top \Sigma_S^{-1} \delta_S

    The two classes are equally likely and Gaussian. `gap` is δ, the d differences between their
    means, and `covariance` is Σ, the d by d covariance within each. It may be singular. `subset`
    holds column numbers, and defaults to all of them. Only its part of Σ is read.

    >>> [round(bayes_error([2, 2], np.eye(2), subset), 4) for subset in ([], [0], [0, 1])]
    [0.5, 0.1587, 0.0786]
    """
    return float(gaussian_bayes_error(*standardised_part(gap, covariance, subset)))


def gaussian_bayes_error(gap: Vector, covariance: Matrix) -> float:
    """The Bayes error, for the gap δ between the class means and the covariance Σ within each."""
    weights = np.linalg.solve(covariance, gap)  # Σ⁻¹δ
    distance = np.sqrt(gap @ weights)  # Δ
    return ndtr(-distance / 2)  # ndtr is Φ
