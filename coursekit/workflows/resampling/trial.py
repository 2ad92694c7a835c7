"""A selection method and its data, to be run again on some of the rows."""

from collections.abc import Sequence

import pandas as pd
from scipy import sparse

from ...methods.declarations import takes
from ...methods.inputs import by_position, check_table, for_estimator
from ...methods.selection import Selection
from ...methods.targets import check_column, check_target
from ...methods.types import Indices, Subset, Table, Target, Task
from ..selector import Selector


class Trial:
    """A method and its data, ready to be run on any of the rows."""

    def __init__(
        self, X: Table, y: Target, groups: Target, task: Task | None, selector: Selector
    ) -> None:
        table = check_table(X, allow_nan=True)
        self.n, self.d = table.shape
        self.X = for_estimator(X) if isinstance(X, pd.DataFrame) else table
        self.by_rows = table.tocsr() if sparse.issparse(self.X) else self.X
        self.groups = None if groups is None else check_column(X, groups, "groups")
        self.y, self.target, self.selector = y, y, selector
        if task is not None:
            self.target, self.y = check_target(X, y, task), check_column(X, y)
        if task == "classification":  # so that no part of it can pass for a quantity
            self.y = pd.Categorical(self.y)
        if task and callable(selector.method) and takes(selector.method, "task"):
            selector.options = {"task": task} | (selector.options or {})

    def select(self, rows: Indices, k: int | None) -> Selection:
        """Run the method on these rows alone."""
        y, groups = (None if column is None else column[rows] for column in (self.y, self.groups))
        self.selector.k = k
        return self.selector.fit(by_position(self.by_rows)[rows], y, groups).selection_

    def columns(self, features: Sequence[int]) -> Table:
        """Every row of these features, as a DataFrame if X was one."""
        return by_position(self.X)[:, list(features)]

    def subsets(self, rows: Indices, sizes: Sequence[int]) -> list[Subset]:
        """What the method keeps of these rows at each size: from one run, if that tells."""
        picked = self.select(rows, sizes[-1])
        if self.selector.ranks():
            return [picked.of_size(k) for k in sizes]
        return [self.select(rows, k).subset for k in sizes[:-1]] + [picked.subset]
