"""Dy and Brodley's wrapper: search for the features in which the rows cluster best."""

from dataclasses import dataclass

from ..inputs import check_choice, dense
from ..search.greedy import backward, forward
from ..selection import Selection
from ..types import Labels, Progress, Table
from .criteria import cluster_criterion
from .em import TOLERANCE
from .mixture import Mixture, mixture_of
from .scales import ridge_for


@dataclass(frozen=True, eq=False, repr=False)
class ClusterSelection(Selection):
    """A :class:`Selection`, with the clustering found in the features that it kept.

    Attributes:
        labels: each row's most probable cluster.
        mixture: the clusters in the original units of ``X[:, features]``, for new rows.
    """

    labels: Labels
    mixture: Mixture

    @property
    def clusters(self) -> int:
        """The number of clusters. One means that no structure was found."""
        return self.mixture.clusters

    def _headline(self) -> str:
        return f"{super()._headline()}, with {self.clusters} cluster(s)"


def select_for_clustering(
    X: Table,
    criterion: str = "trace",
    max_clusters: int = 6,
    seed: int = 0,
    *,
    k: int | None = None,
    search: str = "forward",
    clusters: int | None = None,
    normalise: str = "cross_projection",
    tolerance: float = TOLERANCE,
    progress: Progress | None = None,
) -> ClusterSelection:
    """Select features and cluster the rows, with no labels (Dy and Brodley 2004).

    `search` is "forward" or "backward". It stops at k features or, with no k, when
    cross-projection finds no gain. For the other arguments see :func:`cluster_criterion`.
    At least one feature is kept, and often a noise feature or two after the right ones.

    >>> from coursekit import datasets
    >>> picked = select_for_clustering(datasets.dy_brodley("4-class").X, k=2)
    >>> sorted(picked.features), picked.clusters
    ([0, 1], 4)
    """
    check_choice("search", search, ["forward", "backward"])
    judge = cluster_criterion(
        X,
        criterion,
        max_clusters,
        seed,
        clusters=clusters,
        normalise=normalise,
        tolerance=tolerance,
    )
    if judge.constant.all():
        raise ValueError("Every column of X is constant, so there is nothing to cluster.")
    picked = (forward if search == "forward" else backward)(judge, k, progress=progress)
    kept = dense(judge.table[:, picked.features])
    mixture = mixture_of(kept, judge.memberships(picked.subset), ridge_for(kept))
    return ClusterSelection(**vars(picked), labels=mixture.predict(kept), mixture=mixture)
