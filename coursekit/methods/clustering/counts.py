"""How many clusters? Fit a mixture of each size, and let BIC choose."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from ..arithmetic import first_best
from ..inputs import check_count, check_number
from ..results import Frozen
from ..standardising import spreads
from ..types import Matrix, Table, Vector
from .em import TOLERANCE, MixtureFit, em, gaussian_mixture
from .mixture import Mixture, e_step, log_likelihood, m_step, mixture_of
from .scales import check_narrow, ridge_for

#: Merging down from K clusters tries about K³/6 pairs.
MOST_CLUSTERS = 30


@dataclass(frozen=True, eq=False, repr=False)
class MixturePath(Frozen):
    """Mixtures of several sizes, fitted to the same rows.

    Attributes:
        fits: the mixtures, in the order fitted.
    """

    fits: tuple[MixtureFit, ...]

    @property
    def best(self) -> MixtureFit:
        """The fit with the highest BIC; of tied ones, the smallest."""
        fits = sorted(self.fits, key=lambda fit: fit.clusters)
        return fits[first_best(np.array([fit.bic for fit in fits]))]

    def table(self) -> pd.DataFrame:
        """The fits, one to a row."""
        rows = [(f.clusters, f.parameters, f.log_likelihood, f.bic) for f in self.fits]
        return pd.DataFrame(rows, columns=["clusters", "parameters", "log-likelihood", "BIC"])

    def __repr__(self) -> str:
        table = self.table().to_string(index=False, float_format="{:.1f}".format)
        return f"BIC chooses {self.best.clusters} cluster(s)\n{table}"


def merge_down(
    X: Table, max_clusters: int = 6, seed: int = 0, tolerance: float = TOLERANCE
) -> MixturePath:
    """Start with many clusters, and keep merging the pair that costs least likelihood.

    EM runs again, to its `tolerance`, after each merger. `max_clusters` is at most 30, and is
    lowered if X (n by d) has fewer than d + 1 rows for each cluster. A cluster that
    ends with fewer than that is dropped, so the path can skip a size.

    >>> from coursekit import datasets
    >>> merge_down(datasets.dy_brodley("4-class", noise_features=0).X).best.clusters
    4
    """
    X, most = check_path(X, max_clusters, tolerance)
    ridge = ridge_for(X)
    fits = [refit(X, gaussian_mixture(X, most, seed, rounds=0), ridge, tolerance)]
    while fits[-1].clusters > 1:
        fits.append(refit(X, cheapest_merger(X, fits[-1], ridge), ridge, tolerance))
    return MixturePath(tuple(fits))


def cheapest_merger(X: Matrix, mixture: Mixture, ridge: Vector) -> Mixture:
    """Try pooling each pair of clusters, and return the likeliest of the smaller mixtures."""
    memberships, _ = e_step(X, mixture)
    options = []
    for a, b in combinations(range(mixture.clusters), 2):  # every pair, with a < b
        pooled = np.delete(memberships, b, axis=1)
        pooled[:, a] += memberships[:, b]
        options.append(m_step(X, pooled, ridge))
    return max(options, key=lambda option: log_likelihood(X, option))


def split_up(X: Table, max_clusters: int = 6, tolerance: float = TOLERANCE) -> MixturePath:
    """Start with one cluster, and keep making the split that gains most likelihood.

    Nothing is random. The arguments are as for :func:`merge_down`.

    >>> from coursekit import datasets
    >>> split_up(datasets.dy_brodley("2-class", noise_features=0).X).best.clusters
    2
    """
    X, most = check_path(X, max_clusters, tolerance)
    ridge = ridge_for(X)
    fits = [gaussian_mixture(X, 1)]
    for _ in range(most - 1):
        starts = (mixture_of(X, split(X, fits[-1], c), ridge) for c in range(fits[-1].clusters))
        options = (refit(X, start, ridge, tolerance) for start in starts)
        larger = [fit for fit in options if fit.clusters > fits[-1].clusters]
        if not larger:
            break
        fits.append(max(larger, key=lambda fit: fit.log_likelihood))
    return MixturePath(tuple(fits))


def refit(X: Matrix, start: Mixture, ridge: Vector, tolerance: float) -> MixtureFit:
    """Run EM, and again without any cluster that ends with too few rows for a covariance.

    Any d rows lie in a flat slice of the d features, where their likelihood would outbid BIC.
    """
    fit, (n, d) = em(X, start, ridge, tolerance=tolerance), X.shape
    if fit.clusters == 1 or n * fit.weights.min() > d + 0.5:
        return fit
    kept = np.arange(fit.clusters) != fit.weights.argmin()
    weights = fit.weights[kept] / fit.weights[kept].sum()
    return refit(X, Mixture(weights, fit.means[kept], fit.covariances[kept]), ridge, tolerance)


def split(X: Matrix, mixture: Mixture, c: int) -> Matrix:
    """The memberships after cluster c is cut in two, across its longest standardised axis."""
    memberships, units = e_step(X, mixture)[0], spreads(X)
    axis = np.linalg.eigh(mixture.covariances[c] / np.outer(units, units))[1][:, -1]
    beyond = (X - mixture.means[c]) / units @ axis > 0
    halves = memberships[:, [c]] * np.c_[beyond, ~beyond]
    return np.c_[np.delete(memberships, c, axis=1), halves]


def check_path(X: Table, max_clusters: int, tolerance: float) -> tuple[Matrix, int]:
    """Return X as floats, and the most clusters that its rows can support."""
    check_number("tolerance", tolerance)
    X = check_narrow(X)
    n, d = X.shape
    return X, max(1, min(check_count("max_clusters", max_clusters, 1, MOST_CLUSTERS), n // (d + 1)))
