"""Pictures of a checklist's report."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from .style import COLOURS, LINES, MARKERS


def method_curves(ax: Axes, report: Any) -> None:
    """Draw each method's held-out score against k, and mark the figures that the verdict quotes."""
    for (name, curve), marker, look in zip(report.curves.items(), MARKERS, LINES()):
        ax.plot(curve.sizes, curve.mean, marker=marker, ms=4, lw=1.4, label=name, **look)
    everything, guessing, ours = report.all_features.score, report.guessing, report.estimate
    label = f"no selection: {report.number(everything)}"
    ax.axhline(everything, color=COLOURS["feature"], ls="-", zorder=1, label=label)
    label = f"guessing: {report.number(guessing)}"
    ax.axhline(guessing, color="grey", ls=":", lw=1.5, label=label)
    if report.found:
        k = len(report.names)
        ax.errorbar(
            k, ours.score, ours.error, fmt="*", ms=19, mec="white", color=COLOURS["relevant"],
            capsize=4, zorder=5, label=f"keep {k}: {report.figure(ours)}",
        )  # fmt: skip
    sizes = sorted({int(k) for curve in report.curves.values() for k in curve.sizes})
    means = np.concatenate([curve.mean for curve in report.curves.values()])
    marked = [everything, guessing, ours.score - ours.error, ours.score + ours.error]
    high = max(*marked, *means)
    # A method that fails wildly is cut off, so that it doesn't flatten the rest.
    low = min(*marked, max(means.min(), guessing - abs(high - guessing) / 3 - 3 * ours.error))
    room = (high - low) / 12 or 0.05
    ax.set(xscale="log", xlim=(0.85, 1.2 * sizes[-1]), ylim=(low - room, high + room))
    ticks = [k for k, after in zip(sizes, [*sizes[1:], np.inf]) if after > 1.25 * k]
    ax.set_xticks(ticks, map(str, ticks))
    ax.set_xticks([], minor=True)
    ax.set(xlabel="columns kept", ylabel=f"{report.measure}, held out")
    ax.legend(loc="best", fontsize=10)
