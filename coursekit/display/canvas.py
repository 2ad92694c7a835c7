"""A picture of fixed size that is quick to draw again.

Most of Matplotlib's time goes on axes, ticks and labels. So the axes are kept between drawings,
and while they look the same their pixels are reused and only the data is drawn.
"""

from collections.abc import Callable
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from .plot.style import STYLE
from .png import png

DPI = 100
MARGINS = (84, 56)


class Canvas:
    """A row of panels.

    Sizes are in the page's pixels, and `margins` are left of each panel and below it. The picture
    has `density` pixels of its own along each of the page's.
    """

    def __init__(
        self, panels: int, height: int = 360, margins: tuple[int, int] = MARGINS, density: int = 1
    ) -> None:
        self.panels, self.margins, self.density = panels, margins, density
        self.size = (720 if panels == 1 else 960, height)
        self.axes: list[Axes] = []

    def draw(self, paint: Callable[..., Any]) -> bytes:
        """Call ``paint(*axes)`` on blank axes, and return the picture as a PNG."""
        with mpl.rc_context(STYLE):
            if self.axes and self._fittings() == self.as_built:
                for ax in self.axes:
                    _wipe(ax)
            else:  # the first time, or after a change that wiping doesn't undo
                self._build()
            self.figure.set_dpi(DPI)  # so that a painter measures in the page's pixels
            paint(*self.axes)
            self.figure.set_dpi(DPI * self.density)
            self._render()
        return png(np.asarray(self.agg.buffer_rgba()))

    def _build(self) -> None:
        (width, height), (left, bottom) = self.size, self.margins
        self.figure = Figure((width / DPI, height / DPI), DPI)
        self.agg = FigureCanvasAgg(self.figure)
        share, tall = (width - 4) / self.panels, (height - bottom - 32) / height
        self.axes = [
            self.figure.add_axes(
                ((i * share + left) / width, bottom / height, (share - left - 16) / width, tall)
            )
            for i in range(self.panels)
        ]
        self.backgrounds: dict[Axes, tuple[Any, Any]] = {}
        self.as_built = self._fittings()

    def _fittings(self) -> list[Any]:
        """The axes themselves, and their spines, grids, tick styles and units."""
        fittings: list[Any] = list(self.figure.axes)
        for ax in self.axes:
            fittings += [ax.get_facecolor(), [spine.get_visible() for spine in ax.spines.values()]]
            for axis in (ax.xaxis, ax.yaxis):
                label = axis.majorTicks[0].label1
                fittings += [axis.get_tick_params(), axis.get_converter(), axis.get_visible()]
                fittings += [label.get_rotation(), label.get_fontsize(), axis.label.get_color()]
        return fittings

    def _render(self) -> None:
        renderer = self.agg.get_renderer()
        if self._fittings() != self.as_built:
            self.agg.draw()
            return
        width, height = (side * self.density for side in self.size)
        for i, ax in enumerate(self.axes):
            ax.apply_aspect()
            strip = Bbox.from_extents(
                width * i // self.panels, 0, width * (i + 1) // self.panels, height
            )
            frame, pixels = self.backgrounds.get(ax, (None, None))
            if frame == (now := _frame(ax)):
                renderer.restore_region(pixels)
                continue
            self.figure.patch.set_clip_box(strip)
            self.figure.patch.draw(renderer)
            self.figure.patch.set_clip_box(None)
            for part in [ax.xaxis, ax.yaxis, *ax.spines.values()] if ax.axison else []:
                part.draw(renderer)
            # Labels that spill out of their strip must be drawn every time.
            labels = [ax.yaxis.label, *ax.get_yticklabels()]
            inside = all(text.get_window_extent(renderer).x0 >= strip.x0 for text in labels)
            self.backgrounds[ax] = now if inside else None, renderer.copy_from_bbox(strip)
        for ax in self.axes:
            for artist in sorted([*_contents(ax), ax.title], key=Artist.get_zorder):
                artist.draw(renderer)


def _contents(ax: Axes) -> list[Artist]:
    """What was drawn on the axes, in the order drawn."""
    drawn = {
        *ax.lines,
        *ax.collections,
        *ax.patches,
        *ax.texts,
        *ax.images,
        *ax.artists,
        *ax.tables,
    }
    return [a for a in ax.get_children() if a in drawn or a is ax.legend_ or a in ax.child_axes]


def _frame(ax: Axes) -> list[Any]:
    """Everything that decides how the empty axes look."""
    frame: list[Any] = [ax.axison, ax.get_position().bounds, ax.viewLim.bounds]
    for axis in (ax.xaxis, ax.yaxis):
        ticks = axis.get_majorticklocs()
        labels = axis.get_major_formatter().format_ticks(list(ticks))
        frame += [
            axis.get_label_text(),
            axis.get_scale(),
            list(ticks),
            labels,
        ]
    return frame


def _wipe(ax: Axes) -> None:
    """Like ``ax.clear()``, but keeps the tick objects, which are slow to make."""
    for artist in _contents(ax):
        artist.remove()
    ax.containers.clear()
    ax.set_prop_cycle(None)
    ax.set_axis_on()
    # Setting a scale also resets its ticks.
    ax.set(
        title="",
        xlabel="",
        ylabel="",
        aspect="auto",
        adjustable="box",
        xscale="linear",
        yscale="linear",
    )
    ax.margins(0.05)
    ax.set(xlim=(0, 1), ylim=(0, 1))
    ax.relim()
    ax.set_autoscale_on(True)
