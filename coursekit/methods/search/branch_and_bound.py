"""The best k features under a monotone criterion, without trying them all."""

from dataclasses import dataclass, replace
from math import comb

from ..arithmetic import ranked
from ..criteria.criterion import Criterion, check_search
from ..declarations import declare
from ..results import reporter
from ..selection import Selection, Step
from ..types import Progress, Scores, Subset
from .moves import finish_at
from .space import MOST_SUBSETS, preferred, usable_features

MOST_FEATURES = 50


@dataclass(frozen=True, eq=False)
class Node(Step):
    """A step of branch and bound, whose action is "branch", "prune" or "record".

    Attributes:
        free: the features that may still be removed below this node.
        leaves: how many subsets of size k lie below it.
        parent: the number of the step that it branched from; the root has -1.
    """

    free: Subset = ()
    leaves: int = 1
    parent: int = -1


@declare(search=True)
def branch_and_bound(
    criterion: Criterion, k: int | None = None, *, progress: Progress | None = None
) -> Selection:
    """Find the best k features by removal, skipping the subsets of any beaten set.

    This is the search of Narendra and Fukunaga (1977). It needs k and a monotone criterion, and
    then returns what exhaustive search would. More than 50 features are refused. How much it can
    prune is not known beforehand, so it gives up with an error after 2²⁰ evaluations.

    >>> from coursekit import criterion
    >>> branch_and_bound(criterion(sum, 5, monotone=True), k=2).features
    [3, 4]
    """
    tree = Tree(criterion, k, progress)
    best = search_tree(tree)
    assert best is not None
    return finish_at("Branch and bound", criterion, tree.steps, best)


def search_tree(tree: "Tree") -> Node | None:
    """Find the best leaf. A node holds a subset, whose value bounds all the leaves below it."""
    record, waiting = None, [tree.root]
    while waiting:
        node = waiting.pop()  # the newest, so the search goes deep first
        if not tree.could_beat(node, record):  # its bound is no better than the record
            tree.close(node, "prune")
        elif len(node.subset) == tree.k:  # a leaf, and the best so far
            tree.close(node, "record")
            record = node
        else:
            waiting += tree.branch(node)  # its children, with the most promising last
    return record


class Tree:
    """The tree of removals, in which each subset of size k is a leaf exactly once."""

    def __init__(self, criterion: Criterion, k: int | None, progress: Progress | None) -> None:
        check_search(criterion, k)
        if not criterion.monotone:
            raise ValueError(
                f"Branch and bound needs a monotone criterion, and {criterion.measure} is not "
                "known to be one. Use ck.mahalanobis or ck.training_fit, or else ck.floating."
            )
        if k is None:
            raise ValueError(
                "Branch and bound needs k: a monotone criterion prefers every feature."
            )
        features = usable_features(criterion, k)
        if len(features) > MOST_FEATURES:
            raise ValueError(
                f"Branch and bound takes at most {MOST_FEATURES} features, not {len(features):,}. "
                "Filter them first, or use ck.floating."
            )
        self.criterion, self.k, self.progress = criterion, k, reporter(progress, "branch and bound")
        leaves = comb(len(features), k)
        self.root = Node("branch", features, criterion(features), free=features, leaves=leaves)
        self.steps: list[Step] = []
        self.settled = self.evaluations = 0

    def could_beat(self, node: Node, best: Step | None) -> bool:
        """Whether the node's first leaf would win if it lost none of the node's value."""
        last = sorted(node.free, reverse=True)[: len(node.subset) - self.k]
        return preferred(
            self.criterion, Step("hope", _without(node.subset, last), node.value), best
        )

    def close(self, node: Node, action: str) -> None:
        """Record a node below which there is nothing more to do."""
        self.steps.append(replace(node, action=action))
        self.settled += node.leaves
        self.progress(self.settled, self.root.leaves)

    def branch(self, node: Node) -> list[Node]:
        """Value a node's children. The worst gets the most leaves, as it is likeliest to be cut."""
        surplus, here = len(node.subset) - self.k, len(self.steps)
        if node.leaves == 1:  # no choice is left, so go straight to the leaf
            leaf = _without(node.subset, node.free)
            values = self.evaluate([leaf])
            self.steps.append(replace(node, tried=(leaf,), values=values))
            return [Node("branch", leaf, float(values[0]), parent=here)]
        subsets = [_without(node.subset, [j]) for j in node.free]
        values = self.evaluate(subsets)
        self.steps.append(replace(node, tried=tuple(subsets), values=values))
        order, children = ranked(-values).tolist(), []
        for place, i in enumerate(order[: len(order) - surplus + 1]):
            free = tuple(node.free[later] for later in order[place + 1 :])
            value, leaves = float(values[i]), comb(len(free), surplus - 1)
            children.append(
                Node("branch", subsets[i], value, free=free, leaves=leaves, parent=here)
            )
        return children

    def evaluate(self, subsets: list[Subset]) -> Scores:
        """Value some subsets, unless the limit has been reached."""
        self.evaluations += len(subsets)
        if self.evaluations > MOST_SUBSETS:
            raise ValueError(
                f"Branch and bound gave up after {MOST_SUBSETS:,} evaluations: these features are "
                "too alike in value for it to prune. Use ck.floating or ck.genetic."
            )
        return self.criterion.values(subsets)


def _without(subset: Subset, features: Subset | list[int]) -> Subset:
    return tuple(j for j in subset if j not in features)
