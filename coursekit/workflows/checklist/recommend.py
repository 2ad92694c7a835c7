"""Stage 4: run the chosen method once more, see how stable it is, and fit the pipeline."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

import coursekit as ck

from ...methods.inputs import dense
from ...methods.results import silent
from ...methods.types import Subset
from .candidates import Method, orders
from .compare import Contest
from .encoding import Columns, plan_encoder
from .read import Study, number_text

BOOTSTRAPS = 20
FIT_ROWS = 100_000  #: the most rows to which the pipeline is fitted
RANGES, CATEGORIES = 5, 8  #: the most bars in a column's profile


def chosen_columns(study: Study, method: Method, k: int, seed: int) -> pd.Series:
    """The method's k columns, each with the share of bootstrap samples that picked it again."""
    (Z, sources), task = study.encoded(), study.source.task

    def pick(Z: Any, y: Any, units: Any) -> Subset:
        return orders(Z, sources, np.asarray(y), units, task, seed, [method.order], k)[method.order]

    def features(columns: Subset) -> list[int]:
        """One of Z's features stands for each column."""
        return [int(np.argmax(sources == j)) for j in columns]

    def select(X: Any, y: Any, groups: Any) -> Any:
        return ck.Selection("", "", (), tuple(features(pick(X, y, groups))), ())

    columns = pick(Z, study.y, study.units)
    if len(columns) in (0, len(study.columns)):  # there was nothing to choose
        return pd.Series(1.0, list(columns), dtype=float)
    again = ck.stability(
        Z, study.y, select, None, groups=study.units, seed=seed,
        bootstraps=BOOTSTRAPS, task=task, progress=silent,
    )  # fmt: skip
    # A randomised method can have a bad run. If the run on all the rows is less typical than most
    # bootstraps are, the most typical of those takes its place. None agrees with itself.
    counts = again.frequencies * BOOTSTRAPS
    runs = [(features(columns), counts / BOOTSTRAPS)]
    runs += [(list(subset), (counts - 1) / (BOOTSTRAPS - 1)) for subset in again.subsets if subset]
    agreement = np.array([shares[run].mean() for run, shares in runs])
    typical = runs[0 if agreement[0] >= np.median(agreement) else agreement.argmax()][0]
    return pd.Series(again.frequencies[typical], sources[typical])


def fitted_pipeline(study: Study, columns: list[int], contest: Contest, method: Method) -> Pipeline:
    """A pipeline that predicts from a raw table."""
    source = study.source
    levels = {at: source.levels[j] for at, j in enumerate(columns) if j in source.levels}
    dates = {at: source.dates[j] for at, j in enumerate(columns) if j in source.dates}
    values = dense(source.values[:, columns][study.rows])
    encoder = plan_encoder(values, np.arange(len(columns)), levels, dates)
    Z = encoder.fit_transform(values)
    classes = study.y.max() + 1 if study.classifies else 0
    tail = Pipeline(contest.steps(method.model, Z, classes)).fit(Z, study.labels)
    first = Columns(source.header, columns, levels, dates)
    return Pipeline([("columns", first), ("encode", encoder), *tail.steps])


def profile(study: Study, j: int) -> pd.DataFrame:
    """One column against the target.

    There is a row for each category or range, indexed by its name and its number of rows. It
    holds the target's mean, or each class's share.
    """
    source, x = study.source, pd.Series(study.column(j))

    def text(value: float) -> str:
        plain = j not in source.levels and j not in source.dates
        return number_text(value, 4) if plain else source.text(j, value)

    if j in source.levels:
        common = x.value_counts().index[:CATEGORIES]
        bins = x.map({code: place for place, code in enumerate(common)}).fillna(CATEGORIES)
    elif x.nunique() <= CATEGORIES:
        bins = x.rank(method="dense")
    else:
        edges = np.unique(x.quantile(np.arange(1, RANGES) / RANGES, interpolation="lower"))
        # A value that fills several fifths, as 0 often does, ends a range; the highest starts one.
        bins = pd.Series(np.searchsorted(edges, x) + (x == x.max()) * (edges[-1] == x.max()))
    bins = bins.mask(x.isna(), np.inf)

    def name(cells: pd.Series) -> str:
        if cells.nunique() <= 1:
            return "empty" if cells.isna().all() else text(cells.iloc[0])
        return "all others" if j in source.levels else f"{text(cells.min())} to {text(cells.max())}"

    target = pd.get_dummies(study.labels) if study.classifies else pd.DataFrame({"mean": study.y})
    names = [(name(cells), len(cells)) for _, cells in x.groupby(bins)]
    index = pd.MultiIndex.from_tuples(names, names=[source.names[j], "rows"])
    return target.groupby(bins).mean().set_axis(index)
