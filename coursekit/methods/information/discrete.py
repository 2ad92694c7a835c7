"""Entropy and mutual information, in bits, by counting."""

from typing import Any

import numpy as np
import pandas as pd

from ..inputs import check_table, column_blocks
from ..targets import check_column
from ..types import Labels, Matrix, Scores, Table, Target, Task
from .counting import entropies, information, normalised
from .levels import BINS, as_levels, joint_states, level_rows, levels_and_labels

#: The most features for which a table of all pairs is made.
MOST_PAIRED = 2000


def entropy(values: Target) -> float:
    r"""Return the uncertainty of a variable, in bits.

    .. math:: H = \sum_v P(v) \log_2 \big(1 / P(v)\big)

    `values` is n labels, or n rows of several variables, whose joint entropy is then returned.
    Every different value is a category of its own, so :func:`discretise` measurements first.

    >>> entropy(["sun", "sun", "rain", "snow"])
    1.5
    """
    numbered = categories(values)  # the different values become 0, 1, 2, ...
    counts = np.bincount(numbered)
    shares = counts / counts.sum()
    return float(shares @ np.log2(1 / shares))


def conditional_entropy(y: Target, given: Target) -> float:
    r"""Return the uncertainty about y, in bits, that is left once `given` is known.

    .. math:: H(y \mid x) = H(x, y) - H(x)

    `given` is one variable or several. Values are categories, as in :func:`entropy`.

    >>> conditional_entropy([0, 0, 0, 1], given=["a", "a", "b", "b"])
    0.5
    """
    states = categories(given)
    labels = categories(check_column(pd.DataFrame(given) if _indexed(given) else states, y))
    return max(entropy(np.c_[states, labels]) - entropy(states), 0.0)


def mutual_information(X: Table, y: Target, bins: int = BINS, task: Task | None = None) -> Scores:
    r"""Score each feature by the bits of uncertainty about y that it removes.

    .. math:: I = \sum_{v, c} P(v, c) \log_2 \frac{P(v, c)}{P(v) P(c)}

    X is n by d, and may be sparse. Each column is cut into `bins` levels v that hold equally
    many rows (see :func:`discretise`), unless it has few values, or no more than y has classes.
    y is n labels or a quantity, which is binned too; a few whole numbers count as classes unless
    ``task="regression"``. With L levels and C classes, pure noise scores about
    (L − 1)(C − 1) / (2 n ln 2).

    >>> mutual_information([[0, 0], [0, 1], [1, 0], [1, 1]], ["a", "a", "b", "b"])
    array([1., 0.])
    """
    levels, labels = levels_and_labels(X, y, bins, task)
    return information(levels, labels[None])[0]


def normalised_information(X: Table, bins: int = BINS) -> Matrix:
    r"""Return the d by d table of how far each pair of features repeat each other, from 0 to 1.

    .. math:: \mathrm{nMI}(a, b) = 2\, I(a; b) \big/ \big(H(a) + H(b)\big)

    Columns are binned as in :func:`discretise`. A constant one has 0 with all, itself included.
    X may have up to 2,000 columns.

    >>> normalised_information([[0, 5, 0], [0, 5, 1], [1, 3, 0], [1, 3, 1]])[0]
    array([1., 1., 0.])
    """
    levels = as_levels(check_table(X), bins)
    H = entropies(levels)
    return normalised(pairwise_information(levels), H, H)


def pairwise_information(levels: Any) -> Matrix:
    """The d by d table of the bits that each pair of columns of levels shares."""
    n, d = levels.shape
    if d > MOST_PAIRED:
        raise ValueError(
            f"This compares all pairs of features, and takes at most {MOST_PAIRED:,}, not {d:,}. "
            "Shorten the list first, with ck.relevance_filter or ck.mrmr."
        )
    batches = (range(d)[b] for b in column_blocks(8 * n, d))
    return np.vstack([information(levels, level_rows(levels, batch)) for batch in batches])


def categories(values: Target) -> Labels:
    """Number the different values of a variable, or the different rows of a table."""
    if np.ndim(values) not in (1, 2) or 0 in np.shape(values):
        raise ValueError("Give one value, or one dense row of values, for each of 1 or more rows.")
    columns = [column for _, column in pd.DataFrame(values).items()]
    checked = [check_column(column, column, f"Column {column.name!r}") for column in columns]
    return joint_states(np.array([pd.factorize(column)[0] for column in checked]))


def _indexed(values: Target) -> bool:
    return isinstance(values, pd.Series | pd.DataFrame)
