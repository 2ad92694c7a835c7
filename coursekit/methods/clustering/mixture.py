"""A mixture of Gaussians, and the two steps that fit one. Logarithms here are natural."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import softmax

from ..inputs import check_new_rows, dense
from ..results import Frozen
from ..types import Labels, Matrix, Table, Vector


@dataclass(frozen=True, eq=False, repr=False)
class Mixture(Frozen):
    r"""K Gaussian clusters in d features.

    .. math:: p(x) = \sum_c \pi_c \, N(x; \mu_c, \Sigma_c)

    Attributes:
        weights: each cluster's share of the rows (K).
        means: K by d.
        covariances: K by d by d.

    >>> Mixture(np.ones(1), np.zeros((1, 1)), np.ones((1, 1, 1))).log_density([[0]]).round(4)
    array([-0.9189])
    """

    weights: Vector
    means: Matrix
    covariances: Matrix

    @property
    def clusters(self) -> int:
        """The number of clusters, K."""
        return len(self.weights)

    @property
    def parameters(self) -> int:
        """The number of free parameters, L. The weights sum to 1, so one of them is not free."""
        K, d = self.means.shape
        return K - 1 + K * d + K * d * (d + 1) // 2

    def log_density(self, X: Table) -> Vector:
        """ln p(x) for each row of X."""
        return e_step(self._rows(X), self)[1]

    def memberships(self, X: Table) -> Matrix:
        """The probability that each row of X came from each cluster (n by K)."""
        return e_step(self._rows(X), self)[0]

    def predict(self, X: Table) -> Labels:
        """The most probable cluster of each row of X."""
        return self.memberships(X).argmax(axis=1)

    def _rows(self, X: Any) -> Matrix:
        return np.asfortranarray(dense(check_new_rows(X, self.means.shape[1])))

    def __repr__(self) -> str:
        shares = ", ".join(f"{weight:.2f}" for weight in self.weights)
        return (
            f"<{self.clusters} Gaussian(s) in {self.means.shape[1]} feature(s); weights {shares}>"
        )


def log_gaussians(X: Matrix, means: Matrix, covariances: Matrix) -> Matrix:
    """ln N(x; mean, covariance) for every row and every cluster at once (n by K)."""
    whiten = np.linalg.inv(np.linalg.cholesky(covariances))
    z = whiten @ (X.T - means[:, :, None])
    log_peak = np.log(whiten.diagonal(0, 1, 2) / np.sqrt(2 * np.pi)).sum(axis=1)
    return log_peak - 0.5 * np.einsum("cji,cji->ci", z, z).T


def e_step(X: Matrix, mixture: Mixture) -> tuple[Matrix, Vector]:
    """Share each row among the clusters. Return the memberships, and each row's ln p(x)."""
    log_joint = np.log(mixture.weights) + log_gaussians(X, mixture.means, mixture.covariances)
    memberships = softmax(log_joint, axis=1)  # exp, and then each row over its sum
    # Bayes' rule says membership = joint / p(x). Solve it for p(x), in the likeliest cluster.
    log_density = log_joint.max(axis=1) - np.log(memberships.max(axis=1))
    return memberships, log_density


def m_step(X: Matrix, memberships: Matrix, ridge: Vector) -> Mixture:
    """Give each cluster the weight, mean and covariance of its share of the rows."""
    sizes = memberships.sum(axis=0)
    shares = (memberships / sizes).T  # a row for each cluster, which sums to 1
    means = shares @ X
    deviations = X.T - means[:, :, None]  # deviations[c] has x - μ_c as a column, for each row x
    weighted = shares[:, None] * deviations
    covariances = weighted @ deviations.mT  # each cluster's Σ_i share_i (x_i - μ_c)(x_i - μ_c)ᵀ
    floor = np.diag(ridge)  # a little extra variance in each feature, so that none shrinks to 0
    return Mixture(sizes / len(X), means, covariances + floor)


def mixture_of(X: Matrix, memberships: Matrix, ridge: Vector) -> Mixture:
    """One :func:`m_step`, without any cluster that has lost all its rows."""
    sizes = memberships.sum(axis=0)
    alive = memberships if sizes.min() >= 1e-9 else memberships[:, sizes >= 1e-9]
    return m_step(np.asfortranarray(X), alive, ridge)


def log_likelihood(X: Matrix, mixture: Mixture) -> float:
    """The sum of ln p(x) over the rows."""
    _, log_density = e_step(X, mixture)
    return float(log_density.sum())
