"""From a raw table to the numbers that a model takes, in two steps of a pipeline.

Users' pickles name this module and its two classes, and hold their attributes.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin

from ...methods.inputs import dense, feature_names
from ...methods.types import Indices, Matrix, Table
from .dates import CYCLES, days

MOST_CATEGORIES = 30  #: of one column, the commonest that get a 0/1 feature each

Mark = tuple[int, int | None]  #: a column and one of its category codes, or None for "missing"
Cycle = tuple[int, float]  #: a column of dates, and a period in days


def as_frame(X: Table) -> Any:
    """A DataFrame, unless X is sparse or plainly an array of numbers."""
    if isinstance(X, pd.DataFrame):
        all_sparse = all(isinstance(t, pd.SparseDtype) and t.fill_value == 0 for t in X.dtypes)
        return X.sparse.to_coo() if all_sparse and X.shape[1] else X
    if sparse.issparse(X):
        return X
    array = np.asarray(X)
    if array.ndim != 2 or array.dtype.kind not in "OUST":
        return array
    return pd.DataFrame(np.asarray(X, dtype=object)).apply(_numbers_if_possible)


def categories(frame: pd.DataFrame) -> dict[int, list[Any]]:
    """The values of each column that doesn't hold numbers, in order of appearance."""
    numbers = ("integer", "floating", "mixed-integer-float", "decimal", "boolean", "empty")
    others = (j for j, dtype in enumerate(frame.dtypes) if dtype.kind not in "biufm")
    return {
        j: frame.iloc[:, j].dropna().unique().tolist()
        for j in others
        if pd.api.types.infer_dtype(frame.iloc[:, j]) not in numbers
    }


def coded(frame: pd.DataFrame, levels: Mapping[int, list[Any]], dates: Mapping[int, str]) -> Matrix:
    """The table as floats: a category is its place in `levels` or else -1, and missing is NaN.

    `dates` has the format of each column of dates.
    """
    values = np.empty(frame.shape)
    plain = np.array([dtype.kind in "biuf" for dtype in frame.dtypes])
    plain[[*levels, *dates]] = False
    values[:, plain] = frame.iloc[:, plain].to_numpy(float, na_value=np.nan)
    for j in np.flatnonzero(~plain).tolist():
        if j in dates:
            values[:, j] = _days_or_refusal(frame.iloc[:, j], dates[j])
            continue
        column = frame.iloc[:, j]
        is_duration = column.dtype.kind == "m" and j not in levels
        column = (column / pd.Timedelta(days=1) if is_duration else column).astype(object)
        if j in levels and _lost_its_text(column, levels[j]):
            raise ValueError(
                f"Column {column.name!r} held text, such as {levels[j][0]!r}, and now holds "
                "numbers. Read it as text, as load_table does with text=."
            )
        numbers = pd.Index(levels[j], object).get_indexer(column) if j in levels else column
        try:
            values[:, j] = np.where(column.isna(), np.nan, numbers)
        except (TypeError, ValueError) as error:
            raise ValueError(f"Column {column.name!r} should hold numbers ({error}).") from None
    return values


class Columns(TransformerMixin, BaseEstimator):
    """Take some columns of a raw table, and number their categories. It learns nothing.

    A table with the `header` that was seen, or an array as wide, is read by position. Any other
    DataFrame is read by name, so it needs to hold only these columns.
    """

    dates: Mapping[int, str] | None = None  # a stored pipeline may lack the attribute

    def __init__(
        self,
        header: Sequence[str],
        positions: Sequence[int],
        levels: Mapping[int, list[Any]],
        dates: Mapping[int, str] | None = None,
    ) -> None:
        self.header, self.positions, self.levels, self.dates = header, positions, levels, dates

    def fit(self, X: Table, y: Any = None) -> Self:
        return self

    def transform(self, X: Table) -> Matrix:
        table, at = as_frame(X), list(self.positions)
        if table.ndim != 2:
            raise ValueError(
                "X must have rows and columns. For one row, use X[[i]] or X.iloc[[i]]."
            )
        nameless = tuple(self.header) == feature_names(np.empty((0, table.shape[1])))
        if isinstance(X, pd.DataFrame) and (names := feature_names(X)) != tuple(self.header):
            wanted = [self.header[j] for j in at]
            absent = [name for name in wanted if names.count(name) != 1]
            if absent and not nameless:
                raise ValueError(f"X needs exactly one column of each of the names {absent}.")
            at = at if absent else [names.index(name) for name in wanted]
        elif table.shape[1] != len(self.header):
            raise ValueError(f"X needs {len(self.header)} columns, and has {table.shape[1]}.")
        if not isinstance(table, pd.DataFrame):
            table = sparse.csc_array(table) if sparse.issparse(table) else table
            return coded(pd.DataFrame(dense(table[:, at])), self.levels, self.dates or {})
        return coded(table.iloc[:, at], self.levels, self.dates or {})


class Encoder(TransformerMixin, BaseEstimator):
    """Give the `numbers` columns with their gaps filled, then a 0/1 column for each of `marks`.

    Each of `cycles` adds a sine and a cosine, which say where in the year, week or day a date is.
    A gap gets the training rows' median. A value is kept within two widths of their usual
    range, so that one mistyped number can't spoil the fit, or throw a prediction far.
    """

    cycles: Sequence[Cycle] = ()  # a stored pipeline may lack the attribute

    def __init__(self, numbers: Any, marks: Sequence[Mark], cycles: Sequence[Cycle] = ()) -> None:
        self.numbers, self.marks, self.cycles = numbers, marks, cycles

    def fit(self, X: Matrix, y: Any = None) -> Self:
        values = X.take(self.numbers, axis=1)
        values[:, np.isnan(values).all(axis=0)] = 0
        in_order, present = np.sort(values, axis=0), len(X) - np.isnan(values).sum(axis=0)
        # Counted from each end: the extreme, the first past a few strays, and the middle.
        middle = (present - 1) // 2
        places = np.array([0 * present, np.minimum(1 + present // 300, middle), middle])
        lows = np.take_along_axis(in_order, places, axis=0)  # NaN sorts last
        highs = np.take_along_axis(in_order, present - 1 - places, axis=0)
        low, high = np.where(lows[1] < highs[1], [lows[1], highs[1]], [lows[0], highs[0]])
        self.medians_ = (lows[2] + highs[2]) / 2
        self.limits_ = low - 2 * (high - low), high + 2 * (high - low)
        return self

    def transform(self, X: Matrix) -> Matrix:
        values = X.take(self.numbers, axis=1)
        np.copyto(values, self.medians_, where=np.isnan(values))
        values.clip(*self.limits_, out=values)
        marks = [np.isnan(X[:, j]) if code is None else X[:, j] == code for j, code in self.marks]
        angles = [2 * np.pi * X[:, j] / period for j, period in self.cycles]
        waves = [np.nan_to_num(wave(angle)) for angle in angles for wave in (np.sin, np.cos)]
        return np.column_stack([values, *marks, *waves]) if marks or waves else values

    @property
    def sources(self) -> Indices:
        """The column that each output comes from."""
        marks, waves = [j for j, _ in self.marks], [j for j, _ in self.cycles]
        return np.concatenate([self.numbers, marks, np.repeat(waves, 2)]).astype(int)


def plan_encoder(
    values: Matrix, columns: Indices, levels: Collection[int], dates: Collection[int]
) -> Encoder:
    """The encoder for these training rows: their repeated categories, and their frequent gaps."""
    is_text = np.isin(columns, list(levels))
    marks: list[Mark] = []
    for j in columns[is_text].tolist():
        counts = pd.Series(values[:, j]).value_counts(sort=False)
        common = counts.nlargest(1 if len(counts) == 2 else MOST_CATEGORIES)
        marks += [(j, int(code)) for code in common.index[common > 1]]
    gaps = np.isnan(values).mean(axis=0)[columns]
    marks += [(j, None) for j in columns[gaps >= 0.05].tolist()]
    if is_text.all() and not marks:
        marks = [(int(columns[0]), None)]
    cycles = [
        (j, period)
        for j in columns[np.isin(columns, list(dates))].tolist()
        for period in CYCLES
        if pd.Series(values[:, j] % period).nunique() > 1
    ]
    return Encoder(columns[~is_text], marks, cycles)


def _days_or_refusal(column: pd.Series, form: str) -> Matrix:
    numbers = days(column, form)
    if len(unread := column[np.isnan(numbers) & column.notna()]):
        raise ValueError(
            f"Column {column.name!r} held dates in the format {form}, and now has "
            f"{unread.iloc[0]!r}."
        )
    return numbers


def _lost_its_text(column: pd.Series, known: list[Any]) -> bool:
    """The postcode "00100", read as 100, would pass for a category that was never seen."""
    kind = pd.api.types.infer_dtype
    return kind(known) == "string" and kind(column.dropna()) in ("integer", "floating")


def _numbers_if_possible(column: pd.Series) -> pd.Series:
    try:
        return pd.to_numeric(column)
    except (TypeError, ValueError):
        return column
