"""Checks on X and on options, made once at the boundary."""

from collections.abc import Collection, Iterator
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from .types import Matrix, Table, Vector

#: Cells in one block of columns: few enough to stay in the processor's cache.
BLOCK_CELLS = 2**16


def feature_names(X: Table) -> tuple[str, ...]:
    """A DataFrame's column names, or x0, x1, ... for anything else."""
    if isinstance(X, pd.DataFrame):
        return tuple(map(str, X.columns.tolist()))
    return tuple(f"x{j}" for j in range(np.shape(X)[1]))


def check_table(X: Table, *, allow_nan: bool = False, fewest_rows: int = 2) -> Any:
    """Return X as a 2-D array of numbers, or a CSC array if it is sparse. It may share memory."""
    table = _numbers(X)
    if table.ndim != 2:
        raise ValueError(
            f"X must have rows and columns, but its shape is {table.shape}. "
            "For one feature, use X.reshape(-1, 1)."
        )
    if table.shape[0] < fewest_rows or table.shape[1] < 1:
        raise ValueError(
            f"X has {table.shape[0]} sample(s) and {table.shape[1]} feature(s); "
            f"at least {fewest_rows} rows and 1 column are needed."
        )
    if table.dtype.kind == "f":
        _refuse_non_finite(X, table, allow_nan)
    return table


def check_matrix(X: Table) -> Matrix:
    """Return X as a dense float array, for methods that need all of it at once."""
    return dense(check_table(X))


def check_new_rows(X: Table, d: int, names: tuple[str, ...] | None = None) -> Any:
    """Check one row or more for what was fitted to d features, which may have had `names`."""
    if len(shape := np.shape(X)) != 2 or shape[1] != d:
        raise ValueError(
            f"The fit takes rows of {d} feature(s), so X needs the shape (rows, {d}), not {shape}. "
            "For one row, pass [row]."
        )
    if names and isinstance(X, pd.DataFrame) and feature_names(X) != names:
        raise ValueError("X must have the columns of the fit, by name and in the same order.")
    return check_table(X, fewest_rows=1)


def for_estimator(X: Table) -> Any:
    """Return X as a user's estimator should get it: NaN allowed, and a DataFrame as it is.

    The estimator may find columns by name or type, and may encode text. Names that scikit-learn
    refuses, repeated or of mixed types, are dropped.
    """
    if not isinstance(X, pd.DataFrame) or _is_sparse_frame(X):
        return check_table(X, allow_nan=True)
    if not X.columns.is_unique or len({isinstance(name, str) for name in X.columns}) != 1:
        return check_table(X, allow_nan=True)
    if (numbers := X.select_dtypes(["number", "bool"])).shape[1]:
        check_table(numbers, allow_nan=True)
    return X


def by_position(X: Any) -> Any:
    """What indexes a DataFrame or any other table by the numbers of its rows and columns."""
    return X.iloc if isinstance(X, pd.DataFrame) else X


def dense(X: Any) -> Matrix:
    """A checked table, or some columns of one, as a float array."""
    return np.asarray(X.toarray() if sparse.issparse(X) else X, dtype=float)


def column_blocks(rows: int, columns: int, cells: int = BLOCK_CELLS) -> Iterator[slice]:
    """Cut the columns into runs of about `cells` cells, so that memory stays flat."""
    width = max(16, cells // rows)
    return (slice(start, start + width) for start in range(0, columns, width))


def origin(X: Any) -> Vector:
    """What :func:`shifted` subtracts. A sparse column with zeros in it has no offset to lose."""
    first_row = dense(X[:1])[0]
    return first_row * (np.diff(X.indptr) == X.shape[0]) if sparse.issparse(X) else first_row


def shifted(X: Any) -> Any:
    """Subtract the first row: an offset of 1e9 then costs no digits, and constants become 0."""
    if not sparse.issparse(X):
        return X - origin(X)
    cells = X.data - np.repeat(origin(X), np.diff(X.indptr))
    return sparse.csc_array((cells, X.indices, X.indptr), X.shape)


def has_offset(X: Matrix) -> bool:
    """Whether any column lies so far from 0, for its spread, that its squares would lose digits.

    The spread of a few rows is at most that of them all, so no such column is missed.
    """
    return bool((abs(X[0]) > 32 * np.ptp(X[:: 1 + len(X) // 12], axis=0)).any())


def constant_columns(X: Any) -> Vector:
    """Which columns of a checked table hold one value only."""
    if sparse.issparse(X):
        return (X.min(axis=0).toarray() == X.max(axis=0).toarray()).ravel()
    if not (X[:16] == X[0]).all(axis=0).any():  # a few rows usually settle it
        return np.zeros(X.shape[1], bool)
    return X.min(axis=0) == X.max(axis=0)


def check_count(name: str, value: Any, low: int = 1, high: float = np.inf) -> int:
    """Return a whole-number option, such as k, or say what range it must lie in."""
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        allowed = f"from {low} to {high}" if high < np.inf else f"of at least {low}"
        raise ValueError(f"{name} must be a whole number {allowed}, not {value!r}.")
    return int(value)


def check_number(name: str, value: Any, low: float = 0, high: float = np.inf) -> float:
    """Return a real option, or say what range it must lie in."""
    if (
        not isinstance(value, Real)
        or not np.isfinite(float(value))
        or not low <= float(value) <= high
    ):
        allowed = f"from {low} to {high}" if high < np.inf else f"of at least {low}"
        raise ValueError(f"{name} must be a number {allowed}, not {value!r}.")
    return float(value)


def check_choice(name: str, value: Any, choices: Collection[Any]) -> None:
    """Refuse an option that is not one of its choices."""
    if value not in list(choices):
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")


def _is_sparse_frame(X: Table) -> bool:
    return isinstance(X, pd.DataFrame) and all(
        isinstance(t, pd.SparseDtype) and t.fill_value == 0 for t in X.dtypes
    )


def _numbers(X: Table) -> Any:
    if _is_sparse_frame(X) and X.shape[1]:
        X = X.sparse.to_coo()
    table: Any = sparse.csc_array(X) if sparse.issparse(X) else np.asarray(X)
    if table.dtype.kind in "biuf":
        if sparse.issparse(table) and not table.has_canonical_format:
            table = table.copy()
            table.sum_duplicates()
        return table
    if table.dtype.kind not in "OUST":
        raise ValueError(f"X must hold real numbers, not {table.dtype}.")
    if table.ndim != 2:
        return table
    numbers = np.empty(table.shape)
    for j, column in enumerate(table.T):
        try:
            numbers[:, j] = np.where(pd.isna(column), np.nan, column.astype(object))
        except (TypeError, ValueError) as error:
            raise ValueError(
                f"Column {feature_names(X)[j]!r} does not hold numbers ({error}). "
                "Encode it, for example with pandas.get_dummies, or drop it."
            ) from None
    return numbers


def _refuse_non_finite(X: Table, table: Any, allow_nan: bool) -> None:
    cells = table.data if sparse.issparse(table) else table
    with np.errstate(over="ignore", invalid="ignore"):
        if np.isfinite(np.ones(len(cells), cells.dtype) @ cells).all():  # the quickest single pass
            return
    bad = np.isinf(cells) if allow_nan else ~np.isfinite(cells)
    if bad.any():
        columns = table.tocoo().col[bad] if sparse.issparse(table) else np.flatnonzero(bad.any(0))
        what = (
            "infinity" if np.isinf(dense(table[:, [columns[0]]])).any() else "NaN (a missing value)"
        )
        raise ValueError(
            f"Column {feature_names(X)[columns[0]]!r} contains {what}. "
            "Fill it in, for example with scikit-learn's SimpleImputer, or drop those rows."
        )
