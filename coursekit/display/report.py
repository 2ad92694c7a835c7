"""A checklist's report as HTML. The template escapes whatever comes from the user's table."""

from base64 import b64encode
from io import BytesIO
from typing import Any

import matplotlib as mpl
import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined
from matplotlib.figure import Figure

from ..workflows.checklist.folds import FOLDS
from ..workflows.checklist.problems import KINDS
from ..workflows.checklist.read import number_text
from ..workflows.checklist.recommend import BOOTSTRAPS
from ..workflows.checklist.report import Report
from .plot.reports import method_curves
from .plot.style import STYLE

TEMPLATES = Environment(
    loader=PackageLoader("coursekit.display", "."),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters["commas"] = "{:,}".format


def report_html(report: Report, page: bool = False) -> str:
    """The report as a fragment for a notebook or, with `page`, as a whole document."""
    # With two classes one share says it all, and the rarer class is usually the one of interest.
    shown = min(report.classes, key=report.classes.__getitem__, default=None)
    return TEMPLATES.get_template("report.html").render(
        report=report,
        page=page,
        chart=_chart(report) if report.curves else None,
        shown=shown,
        bars=_bars(report, shown),
        kinds=KINDS,
        folds=FOLDS,
        bootstraps=BOOTSTRAPS,
    )


def _chart(report: Report) -> str:
    """A narrow picture with the legend below it, so that its text can be read on a phone."""
    with mpl.rc_context(STYLE):
        figure = Figure((4.8, 3.9 + 0.1 * len(report.curves)), layout="constrained")
        method_curves(ax := figure.add_subplot(), report)
        ax.legend().remove()
        figure.legend(loc="outside lower center", ncols=2, fontsize=11, columnspacing=1)
        figure.savefig(png := BytesIO(), format="png", dpi=200)
    return b64encode(png.getvalue()).decode()


def _bars(report: Report, shown: Any) -> list[list[tuple[str, int, float, str]]]:
    """For each kept column, its bars: a name, the rows, a length from 0 to 1, and a value.

    All the columns share one scale, so a column that matters more looks it.
    """
    if not report.profiles:
        return []
    heights = [_heights(profile, shown) for profile in report.profiles]
    values = pd.concat([height for height, _ in heights])
    low, high = values.min(), values.max()
    # Shares start at 0. A quantity's zero may be far away, as a year's is.
    low = 0 if report.classes else low - (high - low) / 10
    return [
        [
            (name, rows, (value - low) / ((high - low) or 1), text)
            for ((name, rows), value), text in zip(height.items(), texts)
        ]
        for height, texts in heights
    ]


def _heights(profile: pd.DataFrame, shown: Any) -> tuple[pd.Series, list[str]]:
    if shown is None:
        means = profile["mean"]
        return means, [number_text(mean, 4) for mean in means]
    if profile.shape[1] == 2:
        shares = profile.iloc[:, profile.columns.tolist().index(shown)]
        return shares, [f"{share:.0%}" for share in shares]
    shares = profile.max(axis=1)
    return shares, [f"{share:.0%} {c}" for share, c in zip(shares, profile.idxmax(axis=1))]
