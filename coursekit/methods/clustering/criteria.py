"""Criteria that cluster the rows in each subset, and judge the subset by its clusters."""

from collections.abc import Sequence

import numpy as np

from ..arithmetic import tied
from ..criteria.criterion import Criterion
from ..inputs import (
    check_choice,
    check_count,
    check_number,
    check_table,
    constant_columns,
    feature_names,
)
from ..scores import by_blocks
from ..standardising import standardised
from ..types import Matrix, Subset, Table
from .counts import MOST_CLUSTERS, merge_down
from .em import TOLERANCE, gaussian_mixture
from .measures import cluster_likelihood, scatter_separability
from .mixture import Mixture
from .scales import check_narrow, is_coarse

MEASURES = {"trace": scatter_separability, "likelihood": cluster_likelihood}
ALL_FEATURES = ("all_features", "all_features_independent")
NORMALISATIONS = ("cross_projection", "dimension", "none")


class ClusterCriterion(Criterion):
    """Values a subset by a measure of the clusters found in it. See :func:`cluster_criterion`."""

    def __init__(
        self,
        X: Table,
        criterion: str,
        max_clusters: int,
        clusters: int | None,
        seed: int,
        tolerance: float,
    ) -> None:
        self.table = check_table(X)
        super().__init__(feature_names(X), constant_columns(self.table))
        self.measure, self.seed = criterion, check_count("seed", seed, 0)
        self.max_clusters = check_count("max_clusters", max_clusters, 1, MOST_CLUSTERS)
        if clusters is not None:
            check_count("clusters", clusters, 1, self.table.shape[0])
        self.clusters, self.tolerance = clusters, check_number("tolerance", tolerance)
        self._refuse_coarse_columns()
        self._mixtures: dict[Subset, Mixture] = {}

    def _refuse_coarse_columns(self) -> None:
        coarse = [self.names[j] for j in np.flatnonzero(by_blocks(is_coarse, self.table))]
        if coarse:
            more = f" and {len(coarse) - 10:,} more" if len(coarse) > 10 else ""
            raise ValueError(
                f"The column(s) {coarse[:10]}{more} take so few values that each value would pass "
                "for a perfect cluster, even in pure noise. Drop them. If one marks groups that "
                "you care about, cluster each group by itself."
            )

    def varying(self, subset: Sequence[int]) -> Subset:
        """The subset in order, less its constants, whose likelihood would be infinite."""
        return tuple(sorted(j for j in subset if not self.constant[j])) or (min(subset),)

    def columns(self, subset: Sequence[int]) -> Matrix:
        """The subset's :meth:`varying` columns, standardised."""
        return standardised(check_narrow(self.table[:, list(self.varying(subset))]))

    def mixture(self, subset: Sequence[int]) -> Mixture:
        """The mixture fitted to the subset's :meth:`columns`. Each subset is clustered once."""
        if (key := self.varying(subset)) not in self._mixtures:
            X = self.columns(key)
            if self.clusters is None:
                fit = merge_down(X, self.max_clusters, self.seed, self.tolerance).best
            else:
                fit = gaussian_mixture(X, self.clusters, self.seed, tolerance=self.tolerance)
            self._mixtures[key] = Mixture(fit.weights, fit.means, fit.covariances)
        return self._mixtures[key]

    def memberships(self, subset: Sequence[int]) -> Matrix:
        """The clustering found in the subset, as soft memberships (n by K)."""
        return self.mixture(subset).memberships(self.columns(subset))

    def crit(self, seen_in: Sequence[int], found_in: Sequence[int]) -> float:
        """The measure, in one subset's features, of the clustering found in another's."""
        return MEASURES[self.measure](self.columns(seen_in), self.memberships(found_in))

    def value(self, subset: Subset) -> float:
        return -np.inf if self.constant[list(subset)].all() else self.crit(subset, subset)


class PerDimension(ClusterCriterion):
    """Divides each value by the subset's size."""

    def value(self, subset: Subset) -> float:
        return super().value(subset) / len(subset)


class CrossProjection(ClusterCriterion):
    """Compares two subsets by how well each one's clustering does in both."""

    def normalised(self, subset: Subset, rival: Subset) -> float:
        """The worth of the subset's clustering, at home and in the rival's features."""
        home = self.crit(seen_in=subset, found_in=subset)
        away = self.crit(seen_in=rival, found_in=subset)
        if self.measure == "likelihood":
            return home + away  # these are logarithms, so adding them multiplies the likelihoods
        return home * away

    def prefers(self, a: Subset, b: Subset) -> bool:
        """Whether a has the higher normalised value or, on a tie, fewer features."""
        ours, theirs = self.normalised(a, rival=b), self.normalised(b, rival=a)
        return len(a) < len(b) if tied(ours, theirs) else ours > theirs

    def beats(self, a: Subset, value_a: float, b: Subset, value_b: float) -> bool:
        nothing_to_cluster = -np.inf in (value_a, value_b)
        return value_a > value_b if nothing_to_cluster else self.prefers(a, b)


class AllFeatures(ClusterCriterion):
    """The BIC of one model of all d features: a mixture for the subset, a Gaussian for the rest."""

    def value(self, subset: Subset) -> float:
        if self.constant[list(subset)].all():
            return -np.inf
        X, mixture = self.columns(subset), self.mixture(subset)
        n, rest = len(X), np.setdiff1d(np.flatnonzero(~self.constant), subset).tolist()
        fit = mixture.log_density(X).sum() - 0.5 * mixture.parameters * np.log(n)
        if self.measure == "all_features" and rest:
            return fit + gaussian_mixture(self.columns(rest), 1).bic
        # By itself, every standardised feature has the same likelihood, and two parameters.
        return fit - len(rest) * (0.5 * n * np.log(2 * np.pi * np.e) + np.log(n))


def cluster_criterion(
    X: Table,
    criterion: str = "trace",
    max_clusters: int = 6,
    seed: int = 0,
    *,
    clusters: int | None = None,
    normalise: str = "cross_projection",
    tolerance: float = TOLERANCE,
) -> ClusterCriterion:
    """Make a criterion, for any search, that needs no labels.

    A subset's columns are standardised and clustered by :func:`merge_down` from `max_clusters`
    or, if the number of `clusters` is known, by one run of EM. A column whose standard deviation is
    less than the step between its values, such as a yes-or-no answer, is refused by name.

    Args:
        criterion: "trace" or "likelihood", which measure the clusters in the
            subset's own features; or "all_features", a BIC in which the other features follow
            one Gaussian; or "all_features_independent", in which each follows its own. Both
            assume that the others are independent of the subset, so remove near-copies first.
        normalise: how the first two compare subsets of different sizes: by
            "cross_projection", by value over "dimension", or by raw value ("none"). The last
            two are there to show their biases. The all-features criteria need none.
        tolerance: EM's. At 1e-3 a search is several times quicker, and misses faint clusters.

    >>> from coursekit import datasets
    >>> trace = cluster_criterion(datasets.dy_brodley("4-class").X)
    >>> trace([0, 1]) > trace([0, 2])
    True
    """
    check_choice("criterion", criterion, [*MEASURES, *ALL_FEATURES])
    check_choice("normalise", normalise, NORMALISATIONS)
    kind = {
        "cross_projection": CrossProjection,
        "dimension": PerDimension,
        "none": ClusterCriterion,
    }
    if criterion == "all_features":
        check_narrow(X)
    made = AllFeatures if criterion in ALL_FEATURES else kind[normalise]
    return made(X, criterion, max_clusters, clusters, seed, tolerance)
