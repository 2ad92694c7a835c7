"""Turn a function that draws into a picture with controls."""

import inspect
from base64 import b64encode
from collections.abc import Callable
from html import escape
from typing import Any
from uuid import uuid4

import ipywidgets as widgets
from IPython.display import display, update_display

from .canvas import MARGINS, Canvas
from .controls import make_control
from .page import STYLESHEET

DENSITY = 2  #: of a laptop's sharp screen


class Demo:
    """A picture that is drawn again whenever one of its controls moves.

    The picture is an ordinary output below the controls, not a widget, so that a saved notebook
    shows it anywhere. The course's JupyterLab knows the two by their "coursekit" metadata.

    Attributes:
        controls: the widget that holds each argument's value.
        png: the current picture.
        error: the exception of the last drawing, if it raised one.
    """

    def __init__(self, paint: Callable[..., Any], spans: dict[str, Any], **layout: Any) -> None:
        parameters = inspect.signature(paint).parameters
        defaults = {name: p.default for name, p in parameters.items() if p.default is not p.empty}
        if unknown := spans.keys() - defaults.keys():
            raise ValueError(
                f"{paint.__name__} needs arguments with defaults for {sorted(unknown)}."
            )
        if len(defaults) == len(parameters):
            raise ValueError(f"{paint.__name__} needs a first argument for the axes to draw on.")
        made = {
            name: make_control(name, value, spans.get(name)) for name, value in defaults.items()
        }
        self.controls = {name: control for name, (control, _) in made.items()}
        self.paint, self.id, self.is_shown = paint, uuid4().hex, False
        self.canvas = Canvas(len(parameters) - len(defaults), density=DENSITY, **layout)
        self.alt = " ".join((paint.__doc__ or paint.__name__).split())
        self.error: Exception | None = None
        self.png = self.picture()

        self.message = widgets.HTML(STYLESHEET)
        shown = [widget for _, group in made.values() for widget in group]
        parts = [part for widget in shown for part in getattr(widget, "children", ())]
        self.players = [part for part in parts if isinstance(part, widgets.Play)]
        bar = widgets.Box(shown, layout={"flex_flow": "row wrap"})
        self.widget = widgets.VBox([bar, self.message], _view_count=0).add_class("ck-demo")
        self.widget.observe(self._pause_if_gone, "_view_count")
        # The browser holds a control's changes back while the kernel is busy, and then sends
        # only the newest, so a drag never queues up stale drawings.
        for control in self.controls.values():
            control.observe(self._redraw, "value")

    def picture(self, **changes: Any) -> bytes:
        """Draw at the controls' values, with any changes, and return the PNG."""
        values = {name: control.value for name, control in self.controls.items()} | changes
        return self.canvas.draw(lambda *axes: self.paint(*axes, **values))

    def _redraw(self, _: Any) -> None:
        try:
            self.png = self.picture()
            self.error, self.message.value = None, STYLESHEET
        except Exception as error:
            text = escape(f"{type(error).__name__}: {error}")
            self.error = error
            self.message.value = f'{STYLESHEET}<pre class="ck-error" role="alert">{text}</pre>'
        else:
            if self.is_shown:
                self._send(update_display)

    def _pause_if_gone(self, views: Any) -> None:
        """A play button's timer is in the browser, and outlives the output that showed it."""
        if views.new == 0:
            for player in self.players:
                player.playing = False

    def _send(self, show: Callable[..., Any]) -> None:
        width, height = self.canvas.size
        settings = ", ".join(
            f"{control.description} = {_readout(control.value)}"
            for control in self.controls.values()
        )
        metadata = {
            "image/png": {"width": width, "height": height, "alt": self.alt},
            "coursekit": {"picture": self.id, "settings": settings},
        }
        data = {"image/png": b64encode(self.png).decode(), "text/plain": self.alt}
        show(data, raw=True, metadata=metadata, display_id=self.id)

    def _ipython_display_(self) -> None:
        if self.controls:
            asleep = {"text/plain": "Run the notebook in Jupyter to use this picture's controls."}
            data = self.widget._repr_mimebundle_() | asleep
            display(data, raw=True, metadata={"coursekit": {"controls": self.id}})
        self._send(display)
        self.is_shown = True


def _readout(value: Any) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)


def explore(
    *, height: int = 360, margins: tuple[int, int] = MARGINS, **spans: Any
) -> Callable[[Callable[..., Any]], Demo]:
    """Decorate a function that draws, to show its picture with a control for each argument.

    Arguments with no default receive Matplotlib axes, side by side. For each of the others give
    ``(low, high)`` or ``(low, high, step)`` for a slider, a list of numbers for a slider that
    stops at each, or a list of words for a menu. A boolean gets a tick box, `seed` a "New
    sample" button, and `step` a play button as well. With no such arguments the picture is a
    still. The docstring becomes the alt text.

    `height` is the picture's, and `margins` the room left of and below each panel, in pixels.
    """

    def show(paint: Callable[..., Any]) -> Demo:
        demo = Demo(paint, spans, height=height, margins=margins)
        display(demo)
        return demo

    return show
