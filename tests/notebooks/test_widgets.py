"""Drive every control of every lesson. Warnings are errors here, as in all the tests."""

import socket

import pytest

from coursekit.display.canvas import Canvas
from tests.notebooks.running import LESSONS, ends, run


def cut_off(demo):
    """The titles, axis labels and legends that run off the picture."""
    renderer, slack = demo.canvas.agg.get_renderer(), 2 * demo.canvas.density
    width, height = renderer.get_canvas_width_height()
    parts = []
    for ax in demo.canvas.axes:
        parts += [ax.title, ax.legend_, *([ax.xaxis.label, ax.yaxis.label] if ax.axison else [])]
    boxes = {part: part.get_window_extent(renderer) for part in parts if part}
    return [
        str(part)
        for part, box in boxes.items()
        if box.width
        and (min(box.min) < -slack or box.x1 > width + slack or box.y1 > height + slack)
    ]


def move(demo, values):
    for name, value in values.items():
        demo.controls[name].value = value
        if demo.error:
            demo.error.add_note(f"in {demo.paint.__name__}, on the way to {values}")
            raise demo.error
    assert cut_off(demo) == [], f"in {demo.paint.__name__} at {values}"
    return demo.png


def drive(demo):
    name = demo.paint.__name__
    defaults = {argument: control.value for argument, control in demo.controls.items()}
    first, spans = move(demo, {}), ends(demo)
    # At the slider's very end, Play starts again from the beginning.
    if demo.players and defaults["step"] < demo.controls["step"].max:
        play = demo.picture(step=defaults["step"] + demo.controls["step"].step)
        assert play != first, f"{name} opens with no step left to play"
    reseeded = {"seed": [defaults["seed"] + 1]} if "seed" in defaults else {}
    for argument, values in (spans | reseeded).items():
        pictures = {move(demo, {argument: value}) for value in values}
        assert pictures != {first}, f"{argument} does not change the picture of {name}"
        assert move(demo, {argument: defaults[argument]}) == first, f"{name} depends on its past"
    for end in (0, -1):
        kept_axes = move(demo, {argument: values[end] for argument, values in spans.items()})
    if spans:
        old = demo.canvas
        demo.canvas = Canvas(old.panels, old.size[1], old.margins, old.density)
        assert demo.picture() == kept_axes, f"{name} looks different on new axes"


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_every_control_works_and_changes_the_picture(lesson, monkeypatch):
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("used the network"))
    _, demos = run(lesson)
    for demo in demos:
        assert demo.paint.__doc__, f"{demo.paint.__name__} has no alt text"
        drive(demo)
    live = [demo for demo in demos if demo.controls]
    assert live
    if not lesson.name.startswith("00_"):
        assert len(live) >= 3 and len(demos) >= 5
