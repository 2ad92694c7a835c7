"""Stage 1: the user's input, checked once and turned into numbers."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from ...methods.inputs import check_table, dense, feature_names
from ...methods.targets import check_column, check_target, infer_task
from ...methods.types import Indices, Table, Target, Task, Vector
from .dates import date_formats, date_text, days
from .encoding import as_frame, categories, coded, plan_encoder

FEWEST_ROWS = 20
LIMITS = {
    "rows": 2_000_000,
    "columns": 200_000,
    "cells": 50_000_000,
    "non-zero cells": 5_000_000,
    "text columns": 2_000,
    "classes": 50,
}


@dataclass(frozen=True, eq=False)
class Source:
    """The whole table and its target, as they were given.

    Attributes:
        values: floats, dense or CSR, with categories as codes and NaN for a missing value.
        labels: the target.
        levels: for each text column, the categories that its codes stand for.
        dates: for each column of dates, its format.
        unclear: the text columns that hold dates whose day and month could be swapped.
        header: the names by which the raw table's columns are found.
        names: the names that the report uses.
        index: the rows' names.
        target: the target's name.
        file: the file's name, if the table knows it.
        related: whether the user said how the rows are related, by groups or by time.
    """

    values: Any
    labels: Vector
    task: Task
    levels: dict[int, list[Any]]
    dates: dict[int, str]
    unclear: list[int]
    header: tuple[str, ...]
    names: tuple[str, ...]
    index: pd.Index
    target: str
    file: str | None
    related: bool

    def text(self, j: int, value: float) -> str:
        """A value of one column, as the user would know it."""
        if np.isnan(value):
            return "empty"
        if j in self.levels:
            return str(self.levels[j][int(value)])
        return date_text(value) if j in self.dates else number_text(value)


@dataclass(frozen=True, eq=False)
class Study:
    """A way to use the table. Where the data can't decide on one, the checklist runs several.

    Attributes:
        rows: the rows in use.
        columns: the columns that may be selected.
        groups: for every row of the source, a number. Rows that share it are never parted.
        time: for every row of the source, when it happened; None if that doesn't matter.
    """

    source: Source
    rows: Indices
    columns: Indices
    groups: Indices
    time: Vector | None

    @property
    def classifies(self) -> bool:
        return self.source.task == "classification"

    @cached_property
    def values(self) -> Any:
        """The rows in use, with all their columns."""
        values = self.source.values
        return values if len(self.rows) == values.shape[0] else values[self.rows]

    @cached_property
    def labels(self) -> Vector:
        """Their target, as it was given."""
        return self.source.labels[self.rows]

    @cached_property
    def y(self) -> Vector:
        """Their target, with classes numbered from 0."""
        return np.unique(self.labels, return_inverse=True)[1] if self.classifies else self.labels

    @cached_property
    def units(self) -> Indices:
        """Their groups, numbered from 0."""
        return pd.factorize(self.groups[self.rows])[0]

    def column(self, j: int) -> Vector:
        """One column, dense."""
        return dense(self.values[:, [j]])[:, 0]

    def row_names(self, places: Any) -> list[Any]:
        """What the user's index calls some of the rows in use."""
        return self.source.index[self.rows[places]].tolist()

    def encoded(self, train: Any = slice(None)) -> tuple[Any, Indices]:
        """The rows as plain numbers, learned from `train` alone, and each number's column."""
        if sparse.issparse(self.values):
            return self.values[:, self.columns], self.columns
        seen = self.values[train]
        encoder = plan_encoder(seen, self.columns, self.source.levels, self.source.dates)
        return encoder.fit(seen).transform(self.values), encoder.sources


def read(
    X: Table,
    y: Target,
    task: Task | None = None,
    groups: Target = None,
    time: Target = None,
    names: Sequence[str] | None = None,
) -> Study:
    """Check the input, and refuse at once what is past a limit."""
    table = as_frame(X)
    if table.ndim != 2 or not table.shape[1]:
        raise ValueError(f"X must have rows and columns, but its shape is {table.shape}.")
    n, d = table.shape
    if n < FEWEST_ROWS:
        raise ValueError(f"X has {n} rows, and the checklist needs at least {FEWEST_ROWS}.")
    _check_limit("rows", n)
    _check_limit("columns", d)
    _check_limit(*(("non-zero cells", table.nnz) if sparse.issparse(table) else ("cells", n * d)))
    header = feature_names(X)
    names = header if names is None else tuple(map(str, names))
    if len(names) != d:
        raise ValueError(f"names needs one name for each of the {d} columns, not {len(names)}.")
    task = infer_task(X, y, task)
    labels = _labels(X, y, task)

    def given(option: str, value: Target) -> Vector:
        if isinstance(value, str):
            if not isinstance(table, pd.DataFrame) or names.count(value) != 1:
                raise ValueError(f"{option}={value!r} must name one column of a DataFrame X.")
            return check_column(table, table.iloc[:, names.index(value)], option)
        return check_column(X, value, option)

    related = groups is not None or time is not None
    columns = np.flatnonzero(np.array(names) != groups) if isinstance(groups, str) else np.arange(d)
    groups = np.arange(n) if groups is None else pd.factorize(given("groups", groups))[0]
    time = None if time is None else _moments(given("time", time))

    levels = categories(table) if isinstance(table, pd.DataFrame) else {}
    _check_limit("text columns", len(levels))
    formats = {j: date_formats(table.iloc[:, j]) for j in levels}
    dates = {j: found[0] for j, found in formats.items() if len(found) == 1}
    levels = {j: values for j, values in levels.items() if j not in dates}
    values = coded(table, levels, dates) if isinstance(table, pd.DataFrame) else table
    target = getattr(y, "name", None)
    source = Source(
        _floats(values, names), labels, task, levels, dates,
        unclear=[j for j, found in formats.items() if len(found) > 1],
        header=header, names=names,
        index=X.index if isinstance(X, pd.DataFrame) else pd.RangeIndex(n),
        target="y" if target is None else str(target),
        file=getattr(X, "attrs", {}).get("file"), related=related,
    )  # fmt: skip
    return Study(source, np.arange(n), columns, groups, time)


def number_text(value: float, digits: int = 7) -> str:
    """A number in few digits, with whole ones kept whole."""
    return f"{value:.0f}" if 10**digits <= abs(value) < 1e15 else f"{value:.{digits}g}"


def _labels(X: Table, y: Target, task: Task) -> Vector:
    if task == "regression":
        return check_target(X, y, task)
    labels = check_column(X, y)
    _check_limit("classes", check_target(X, pd.Categorical(labels), task).max() + 1)
    whole = labels.dtype.kind in "biu" or (labels.dtype.kind == "f" and not (labels % 1).any())
    return labels if whole else labels.astype(str)  # scikit-learn's classes are one or the other


def _moments(time: Vector) -> Vector:
    if time.dtype.kind in "iuf":
        return time.astype(float)
    column = pd.Series(time)
    formats = date_formats(column)
    if len(formats) != 1:
        fault = "day and month could be swapped" if formats else "not all of them are dates"
        raise ValueError(
            f"time has values such as {time[0]!r}, and {fault}. "
            "Give numbers, or write the dates as 2024-12-31."
        )
    return days(column, formats[0])


def _floats(table: Any, names: Sequence[str]) -> Any:
    if sparse.issparse(table):
        values = sparse.csr_array(check_table(table), dtype=float, copy=True)
        values.eliminate_zeros()
        return values
    if table.dtype.kind not in "biuf":
        raise ValueError(f"X must hold real numbers or text, not {table.dtype}.")
    if (infinite := np.isinf(table).any(axis=0)).any():
        raise ValueError(
            f"Column {names[infinite.argmax()]!r} contains infinity. Make it NaN if it is missing."
        )
    return np.ascontiguousarray(table, dtype=float)


def _check_limit(what: str, count: int) -> None:
    if count > LIMITS[what]:
        raise ValueError(
            f"There are {count:,} {what}, and the checklist takes at most {LIMITS[what]:,}. "
            "Give it a part of the data, chosen without looking at the target."
        )
