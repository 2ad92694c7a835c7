"""Simulated tables with the faults that real ones have."""

import numpy as np
import pandas as pd

from ..methods.inputs import check_count
from .dataset import Dataset


def messy_clinic(n: int = 300, seed: int = 0) -> Dataset:
    """Simulate a clinic's spreadsheet, sorted by diagnosis and then numbered.

    Illness depends on the body-mass index, on glucose and on smoking. "prescriptions" is
    recorded after the diagnosis, "site" is constant, a tenth of "glucose" is missing, one
    weight has lost its decimal mark, and the last five rows repeat earlier patients.
    """
    check_count("n", n, 20)
    rng, m = np.random.default_rng(seed), n - 5
    height, index, glucose = rng.normal([1.72, 26, 5.5], [0.12, 3, 0.8], (m, 3)).T
    smoker = rng.choice(["never", "former", "current"], m)
    risk = 0.6 * (index - 26) + 2 * (glucose - 5.5) + 2.5 * (smoker == "current") - 2.5
    ill = risk + rng.logistic(size=m) > 0
    X = pd.DataFrame(
        {
            "site": "Tampere",
            "age": rng.integers(30, 80, m),
            "height": height.round(2),
            "weight": (index * height**2).round(1),
            "glucose": np.where(rng.random(m) < 0.1, np.nan, glucose.round(1)),
            "smoker": smoker,
            "pulse": rng.normal(72, 9, m).round(),
            "sodium": rng.normal(140, 2.5, m).round(1),
            "prescriptions": ill * rng.integers(1, 4, m),
        }
    )
    order = np.argsort(~ill, kind="stable")
    X.loc[order[7], "weight"] *= 10
    rows = np.r_[order, order[-5:]]
    X = X.iloc[rows].reset_index(drop=True)
    X.insert(0, "record", 1001 + np.arange(n))
    y = pd.Series(np.where(ill[rows], "ill", "well"), name="diagnosis")
    return Dataset(X, y, "Simulated: a clinic's spreadsheet, faults included.")


def drifting_prices(n: int = 600, seed: int = 0) -> Dataset:
    """Simulate two sales a day. A price follows the item's size, and a market that wanders."""
    check_count("n", n, 20)
    size, steps, noise = np.random.default_rng(seed).normal(size=(3, n))
    market = steps.cumsum()
    price = 50 + 5 * size + 3 * (market - market.mean()) / market.std() + noise
    X = pd.DataFrame({"day": np.arange(n) // 2, "size": (10 + size).round(2)})
    return Dataset(X, pd.Series(price.round(2), name="price"), "Simulated: sales in a market.")
