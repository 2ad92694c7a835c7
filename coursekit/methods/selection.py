"""The one result of every method that selects: the subset, and each step on the way to it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from html import escape
from typing import Any

import numpy as np
import pandas as pd

from .results import Frozen
from .types import Indices, Scores, Subset, Vector


@dataclass(frozen=True, eq=False)
class Step(Frozen):
    """One move of a method.

    Attributes:
        action: what it did, in a word: "start", "add", "remove", "stop", ...
        subset: the features held afterwards.
        value: the value of that subset or, in a filter, of this move.
        feature: the feature added or removed, if there was just one.
        tried: what was considered: an array of features, or a tuple of whole subsets.
        values: the value of each thing tried.
    """

    action: str
    subset: Subset
    value: float
    feature: int | None = None
    tried: Any = ()
    values: Scores = field(default_factory=lambda: np.empty(0))

    def renumbered(self, columns: Sequence[int] | Indices) -> "Step":
        """A step that was taken among some columns of a table, in the whole table's numbers."""
        numbers = np.asarray(columns)

        def whole(subset: Subset) -> Subset:
            return tuple(numbers[list(subset)].tolist())

        one_by_one = isinstance(self.tried, np.ndarray)
        return replace(
            self,
            subset=whole(self.subset),
            feature=None if self.feature is None else int(numbers[self.feature]),
            tried=numbers[self.tried] if one_by_one else tuple(map(whole, self.tried)),
        )


@dataclass(frozen=True, eq=False, repr=False)
class Selection(Frozen):
    """The features that a method kept, and how it came to them.

    Attributes:
        method: the method's name.
        measure: what the values are, such as "accuracy".
        all_names: the names of all d features.
        subset: the features kept, in the order picked.
        steps: every move made.
    """

    method: str
    measure: str
    all_names: tuple[str, ...]
    subset: Subset
    steps: tuple[Step, ...]

    @property
    def features(self) -> list[int]:
        """The column numbers kept, in the order picked."""
        return [int(j) for j in self.subset]

    @property
    def names(self) -> list[str]:
        """The names of the features kept, in the order picked."""
        return [self.all_names[j] for j in self.subset]

    @property
    def mask(self) -> Vector:
        """True for each of the d features that was kept."""
        return np.isin(np.arange(len(self.all_names)), self.features)

    @property
    def value(self) -> float:
        """The value recorded at the last step that held the kept features."""
        kept = set(self.subset)
        return next((s.value for s in reversed(self.steps) if set(s.subset) == kept), np.nan)

    @property
    def evaluations(self) -> int:
        """How many candidates were valued in all."""
        return sum(len(step.values) for step in self.steps)

    def of_size(self, k: int) -> Subset:
        """What a method with nested subsets would have kept for a smaller k: its first k picks."""
        return self.subset[:k]

    def describe(self, subset: Sequence[int], most: int = 6) -> str:
        """A subset as text, cut short if it is long."""
        rest = [f"… {len(subset) - most} more"] if len(subset) > most else []
        return "{" + ", ".join([self.all_names[j] for j in subset[:most]] + rest) + "}"

    def table(self) -> pd.DataFrame:
        """The steps, one to a row."""
        rows = [
            (
                step.action,
                "" if step.feature is None else self.all_names[step.feature],
                self.describe(step.subset),
                step.value,
                len(step.values),
            )
            for step in self.steps
        ]
        columns = ["action", "feature", "subset", self.measure, "tried"]
        return pd.DataFrame(rows, columns=columns).rename_axis("step")

    def _headline(self) -> str:
        kept = f"{len(self.subset)} of {len(self.all_names)} features"
        return f"{self.method} kept {kept}: {self.describe(self.subset, most=12)}"

    def __repr__(self) -> str:
        table = self.table().to_string(max_rows=24, float_format="{:.4g}".format)
        return f"{self._headline()}\n{table}" if self.steps else self._headline()

    def _repr_html_(self) -> str:
        table = self.table().to_html(max_rows=24, float_format="{:.4g}".format, border=0)
        # The classes tell MathJax that a $ in a column's name is only a $.
        start = '<div class="tex2jax_ignore mathjax_ignore">'
        return f"{start}<p>{escape(self._headline())}</p>{table}</div>"
