"""How much of a table is only rounding.

Columns that depend on each other exactly no longer quite do once they are stored as float32.
What is left over must not be taken for a new direction in the data.
"""

import numpy as np
import pandas as pd

from .inputs import check_table, origin
from .moments import column_variances
from .scores import by_blocks
from .types import Table, Vector

#: A column with less than this share of its length outside others' span adds nothing to them.
COLLINEAR = 1e-9


def rounding(X: Table) -> Vector:
    """For each column, the share of its standard deviation that its type may have rounded off."""
    types = X.dtypes if isinstance(X, pd.DataFrame) else [getattr(X, "dtype", None)]
    steps = {kind: _step(kind) for kind in set(types)}
    if not any(steps.values()):
        return np.zeros(np.shape(X)[1])
    table = check_table(X)
    variances = by_blocks(column_variances, table, moments=True)
    means = origin(table) + by_blocks(lambda B: B.mean(axis=0), table, moments=True)
    sizes = np.sqrt(1 + means**2 / np.where(variances > 0, variances, np.inf))
    # A coarse column is still a column, so no more than a hundredth of it is ever discounted.
    return np.minimum(2 * sizes * [steps[kind] for kind in types], 0.01)


def collinear(X: Table) -> float:
    """What takes the place of COLLINEAR for this table."""
    return float(np.clip(rounding(X).max(), COLLINEAR, 1e-4))


def _step(kind: object) -> float:
    """The relative gap between neighbouring numbers of a narrow floating type, or else 0."""
    kind = getattr(kind, "numpy_dtype", getattr(kind, "subtype", kind))  # inside pandas' own types
    narrow = isinstance(kind, np.dtype) and kind.kind == "f" and kind.itemsize < 8
    return float(np.finfo(kind).eps) if narrow else 0.0  # type: ignore[call-overload]
