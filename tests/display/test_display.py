import io
from unittest.mock import patch

import numpy as np
import pytest
from PIL import Image

import coursekit as ck
from coursekit.display import progress
from coursekit.display.canvas import Canvas
from coursekit.display.explore import Demo
from coursekit.display.png import png
from coursekit.display.source import listing


def pixels(file):
    return np.asarray(Image.open(io.BytesIO(file))).astype(int)


PAINTERS = {
    "line": lambda a, b: (a.plot([0, 3], [1, 2], label="up"), a.legend(), b.set_title("b")),
    "same axes": lambda a, b: a.plot([0, 3], [2, 1]),
    "log": lambda a, b: (a.loglog([1, 100], [1, 10]), b.set(xlabel="x", ylabel="y")),
    "words": lambda a, b: (a.bar(["one", "two"], [1, 2]), b.barh(["three"], [3])),
    "other words": lambda a, b: (a.bar(["two", "four"], [1, 2]), b.plot([5, 6])),
    "image": lambda a, b: (a.imshow(np.eye(3)), b.axis("off")),
    "slanted": lambda a, b: ck.plot.scores(a, np.arange(9), [f"a long name {j}" for j in range(9)]),
    "wide ticks": lambda a, b: (b.barh(["a long name"], [3]), b.set_ylabel("pushed out")),
    "colour bar": lambda a, b: a.figure.colorbar(a.imshow(np.eye(2))),
    "grid": lambda a, b: (
        a.grid(),
        b.spines["left"].set_visible(False),
        b.tick_params(labelleft=False),
    ),
}


@pytest.mark.parametrize("before", PAINTERS)
def test_a_picture_does_not_depend_on_the_one_before(before):
    canvas = Canvas(2)
    for name, paint in PAINTERS.items():
        canvas.draw(PAINTERS[before])
        assert canvas.draw(paint) == canvas.draw(paint) == Canvas(2).draw(paint), name


@pytest.mark.parametrize("name", PAINTERS)
def test_the_quick_drawing_matches_matplotlibs_own(name):
    canvas = Canvas(2, density=2)
    quick = pixels(canvas.draw(PAINTERS[name]))
    with patch.object(Canvas, "_render", lambda self: self.agg.draw()):
        plain = pixels(Canvas(2, density=2).draw(PAINTERS[name]))
    assert (abs(quick - plain).max(axis=2) > 40).mean() < 0.004  # lines may cross a spine


def test_an_exception_is_shown_as_text_and_the_demo_recovers():
    def fragile(ax, n=1):
        if n == 0:
            raise ValueError("<b>no rows")
        ax.plot(range(n + 1))

    demo = Demo(fragile, {"n": (0, 3)})
    demo.controls["n"].value = 0
    assert "&lt;b&gt;no rows" in demo.message.value and demo.error
    demo.controls["n"].value = 2
    assert demo.error is None and "no rows" not in demo.message.value


def test_pillow_reads_back_every_pixel_of_a_png():
    original = np.random.default_rng(0).integers(256, size=(5, 7, 4), dtype=np.uint8)
    Image.open(io.BytesIO(png(original))).verify()
    assert (pixels(png(original)) == original).all()


def test_a_denser_picture_is_laid_out_as_a_plain_one():
    plain, dense = (Canvas(2, density=density) for density in (1, 2))
    for canvas in (plain, dense):
        picture = canvas.draw(lambda a, b: ck.plot.scores(a, np.arange(9), ["eight ch"] * 9))
    assert pixels(picture).shape[:2] == (720, 1920)
    slants = [canvas.axes[0].get_xticklabels()[0].get_rotation() for canvas in (plain, dense)]
    assert slants[0] == slants[1] != 0


@pytest.mark.parametrize("spans", [{}, {"n": (2, 3)}, {"n": [5]}, {"n": (0, 3), "m": (0, 1)}])
def test_a_control_that_does_not_fit_its_argument_is_refused(spans):
    with pytest.raises(ValueError, match="default"):
        Demo(lambda ax, n=1: None, spans)


def test_a_replay_never_calls_the_criterion():
    calls = []
    picked = ck.forward(ck.criterion(lambda s: calls.append(s) or sum(s), 4), 3)
    demo, before = ck.replay(picked), len(calls)
    assert len({demo.picture(step=step) for step in range(4)}) == 4 and len(calls) == before


def test_a_quiz_keeps_text_as_text_and_needs_every_explanation():
    with patch("coursekit.display.quiz.display") as display:
        ck.quiz("Is a<b?", {"<i>yes": "`a<b`"}, {"no": "why not"})
    html = display.call_args.args[0].data
    assert "a&lt;b?" in html and "<i>" not in html and "<code>a&lt;b</code>" in html
    with pytest.raises(ValueError, match="explained"):
        ck.quiz("?", {"yes": "why"}, {"no": ""})
    for unknown in ("Is this a question?", "00_start_here/99"):
        with pytest.raises(ValueError, match="right= and wrong="):
            ck.quiz(unknown)


def test_a_listing_is_the_real_code_with_a_short_docstring():
    code = listing(ck.fisher_score)
    assert "return ratio(between, within)" in code and ">>>" not in code


def test_a_bar_appears_only_after_two_seconds(monkeypatch, capsys):
    clock = iter([0, 1.9, 2.1])
    monkeypatch.setattr(progress, "monotonic", lambda: next(clock))
    bar = ck.ProgressBar("working")
    bar(1, 10)
    assert "".join(capsys.readouterr()) == ""
    bar(2, 10), bar(10, 10)
    assert "working" in "".join(capsys.readouterr())
