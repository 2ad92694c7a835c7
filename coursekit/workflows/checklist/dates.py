"""Columns of dates, as days since 1970."""

import re
from datetime import date

import numpy as np
import pandas as pd

from ...methods.types import Vector

ISO = "ISO8601"
CYCLES = (365.25, 7, 1)  #: a year, a week and a day, in days
START = re.compile(r"\d{4}-\d\d\b|\d{1,4}[./-]\w{1,3}[./-]\d{1,4}")
DAYS = [
    *(f"%d{s}%m{s}{year}" for s in "./-" for year in ("%Y", "%y")),
    *(f"%m{s}%d{s}{year}" for s in "/-" for year in ("%Y", "%y")),
    *("%d-%b-%Y", "%d-%b-%y"),
]
FORMATS = [ISO, *(day + hour for day in DAYS for hour in ("", " %H:%M", " %H:%M:%S"))]


def date_formats(column: pd.Series) -> list[str]:
    """Each way to read every cell as a date. Two ways mean that day and month could be swapped."""
    cells = column.dropna()
    if not len(cells):
        return []
    first = cells.iloc[0]
    if not (isinstance(first, date | pd.Period) or (isinstance(first, str) and START.match(first))):
        return []
    cells = cells.drop_duplicates()
    likely = [form for form in FORMATS if not np.isnan(days(cells.iloc[:1], form)).any()]
    readings = {days(cells, form).tobytes(): form for form in reversed(likely)}
    return [form for read, form in readings.items() if not np.isnan(np.frombuffer(read)).any()]


def days(column: pd.Series, form: str) -> Vector:
    """The dates as numbers, with NaN for a gap or for what is no date in this format."""
    if isinstance(column.dtype, pd.PeriodDtype):
        column = column.dt.to_timestamp()
    codes, cells = pd.factorize(column)
    stamps = pd.to_datetime(np.asarray(cells), format=form, utc=True, errors="coerce")
    since = (stamps - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(days=1)
    return np.append(since.to_numpy(float), np.nan)[codes]


def date_text(day: float) -> str:
    """A number of days as a date again."""
    return str(np.datetime64(int(np.floor(day)), "D"))
