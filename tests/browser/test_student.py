"""A student's first hour, in the real JupyterLab."""

import json
import re
import time
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import urlopen

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser.lab import command, current_notebook, open_notebook, raw_tex, run_all

expect.set_options(timeout=60_000)
ADD_CELL = """source => {
    jupyterapp.shell.currentWidget.model.sharedModel.addCell({cell_type: 'code', source})
}"""
SLOW_DEMO = """
import time, ipywidgets
drawn, note = [], ipywidgets.Label()
display(note)

@ck.explore(x=(0, 100))
def slow(ax, x=0):
    drawn.append(x)
    ax.set_title(x)
    time.sleep(0.5)
    note.value = f"{len(drawn)} drawn, at {x}"
"""
WATCH_FRAMES = """output => {
    window.frames_seen = [];
    (function look() {
        const picture = output.querySelector('img'), box = picture?.getBoundingClientRect();
        frames_seen.push([picture?.complete && picture.naturalWidth > 0, box?.top, box?.height]);
        requestAnimationFrame(look);
    })();
}"""
SET_CELL = """([old, source]) => jupyterapp.shell.currentWidget.model.sharedModel.cells
    .find(cell => cell.source.includes(old)).setSource(source)"""
REPLAY = """
replay = ck.replay(ck.forward(ck.criterion(sum, 40), 39))
steps = globals().setdefault("steps", [])
steps.append(replay.controls["step"])
replay
"""


def drag(page, handle, pixels, steps):
    handle.hover()
    box = handle.bounding_box()
    page.mouse.down()
    page.mouse.move(box["x"] + pixels, box["y"], steps=steps)
    page.mouse.up()


def run_last_cell(page):
    page.evaluate(
        "(n => n.activeCellIndex = n.widgets.length - 1)(jupyterapp.shell.currentWidget.content)"
    )
    command(page, "notebook:run-cell")


def type_in_terminal(page, line, output):
    page.locator(".jp-Terminal:visible .xterm-screen").click()
    page.wait_for_timeout(1000)
    page.keyboard.type(f"({line}) > {output}.part 2>&1; mv {output}.part {output}\n")
    deadline = time.monotonic() + 60
    while not output.exists() and time.monotonic() < deadline:
        page.wait_for_timeout(100)
    return output.read_text("utf-8")


def test_the_address_opens_the_home_page_on_localhost_behind_a_token(page, address):
    page.goto(address)
    expect(page.get_by_text("Next: 00 Start here, about 10 minutes.")).to_be_visible()
    assert urlsplit(address).hostname in ("localhost", "127.0.0.1")
    for path in ("api/contents", "coursekit/home?folder="):
        with pytest.raises(HTTPError, match="403") as refusal:
            urlopen(f"http://{urlsplit(address).netloc}/{path}")
        refusal.value.close()


def test_the_home_page_and_the_terminal_follow_the_students_work(page, address, scratch):
    page.goto(address)
    home, stored = page.locator(".ck-home"), (scratch / "work" / "home.md").read_bytes()
    home.get_by_role("link", name="00 Start here").first.click()
    tour = current_notebook(page, "lessons/00_start_here.ipynb")
    tour.locator(".jp-CodeCell .cm-content", has_text="def gaps_between_means").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(
        "def gaps_between_means(X, y):\n    return abs(X[y == 0].mean(0) - X[y == 1].mean(0))\n"
        'ck.check("gaps_between_means", gaps_between_means)'
    )
    run_all(page)
    expect(tour.get_by_text("✓ gaps_between_means: passed")).to_be_visible()
    tour.get_by_role("link", name="Home", exact=True).click()  # without saving
    expect(home).to_contain_text("You have passed 1 of")
    expect(home).to_contain_text("Next: 01 Why fewer features")

    home.locator("tr", has_text="02 Ranking").get_by_role("link", name="0 of 5").click()
    current_notebook(page, "exercises/02_ranking.ipynb")
    solved = nbformat.read(scratch / "work" / "solutions" / "02_ranking.ipynb", 4)
    answers = [cell.source for cell in solved.cells if cell.source.startswith("def ")]
    for answer in answers[:2]:
        page.evaluate(SET_CELL, [answer.partition("(")[0], answer])
    run_all(page)
    page.locator(".lm-TabBar-tab", has_text="home.md").click()
    expect(home.locator("tr", has_text="02 Ranking")).to_contain_text("2 of 5 ✓✓○○○")
    expect(home).to_contain_text("You stopped in the exercises of 02 Ranking")
    third = answers[2].partition("(")[0].removeprefix("def ")
    expect(home).to_contain_text(
        f"Next: the exercises of 02 Ranking one feature at a time, from {third}"
    )
    assert (scratch / "work" / "home.md").read_bytes() == stored

    prefixes = page.locator(".lm-TabBar-tab[data-folder] .lm-TabBar-tabLabel").evaluate_all(
        "tabs => tabs.map(tab => getComputedStyle(tab, '::before').content)"
    )
    assert sorted(prefixes) == ['"Exercises "', '"Lesson "']

    # As the File menu does, and as the Launcher does.
    for number, where in enumerate([{}, {"cwd": "lessons"}]):
        command(page, "terminal:create-new", **where)
        said = type_in_terminal(page, "pwd; coursekit check exercises", scratch / f"said{number}")
        assert said.startswith(str(scratch / "work")) and "2 of 5 passed" in said
        assert "Checking" not in said and len(said.splitlines()) < 10
    command(page, "application:close-all")


def test_a_lesson_runs_responds_and_reopens_with_its_pictures(laptop, address, scratch):
    page, path = laptop, "lessons/02_ranking.ipynb"
    lesson = open_notebook(page, address, path)
    cells = nbformat.read(scratch / "work" / path, 4).cells
    lesson.locator(".jp-Cell").first.click()
    for _ in range(1 + next(i for i, c in enumerate(cells) if c.source.startswith("@ck.explore"))):
        page.keyboard.press("Shift+Enter")
    demo = lesson.locator(".jp-OutputArea:has(.noUi-base)").first
    controls, picture = lesson.locator(".ck-demo").first, demo.locator(".jp-RenderedImage img")
    for part in (controls.locator(".noUi-base").first, picture):
        expect(part).to_be_in_viewport(ratio=0.99)
    expect(picture).to_have_attribute("alt", re.compile("spline"))
    assert picture.evaluate("p => p.naturalWidth >= p.width * devicePixelRatio")

    page.wait_for_timeout(2000)  # the page has come to rest
    demo.locator(".jp-RenderedImage").evaluate(WATCH_FRAMES)
    for act in (
        lambda: drag(page, controls.locator(".noUi-handle").first, 80, steps=30),
        controls.get_by_text("New sample").click,
    ):
        before = picture.get_attribute("src")
        act()
        expect(picture).not_to_have_attribute("src", before)
    (frame,) = {tuple(frame) for frame in page.evaluate("frames_seen")}
    assert frame[0], "the picture was never blank, and never moved"

    run_all(page)
    quiz = lesson.locator(".jp-CodeCell", has=page.locator(".ck-quiz")).first
    quiz.locator(".jp-Placeholder-content").click()
    expect(quiz.locator(".cm-content")).to_have_text(re.compile(r'ck.quiz\("02_ranking/1"\)$'))
    expect(quiz.get_by_text("✓ Right.")).to_be_hidden()
    quiz.get_by_text("The one with −0.9").click()
    expect(quiz.get_by_text("✓ Right.")).to_be_visible()
    assert lesson.locator("mjx-container").count() > 20 and raw_tex(page) == []

    controls.get_by_text("New sample").click()
    page.wait_for_timeout(1000)
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    expect(controls.locator(".noUi-handle").first).to_be_hidden()
    assert "asleep" in controls.evaluate("c => getComputedStyle(c, '::after').content")
    command(page, "docmanager:save")
    command(page, "kernelmenu:shutdown")
    saved = json.loads((scratch / "work" / path).read_bytes())
    kinds = [
        kind for c in saved["cells"] for o in c.get("outputs", []) for kind in o.get("data", {})
    ]
    pictures = sum(cell.source.count("@ck.explore") for cell in cells)
    assert kinds.count("image/png") == pictures and not any("widget" in kind for kind in kinds)

    lesson = open_notebook(page, address, path)
    expect(lesson.locator(".jp-RenderedImage img")).to_have_count(pictures)
    expect(lesson.locator(".ck-asleep").first).to_contain_text("seed = 1. The controls are asleep")
    expect(lesson.get_by_text("Error displaying widget")).to_have_count(0)
    lesson.locator(".ck-quiz summary").first.click()
    expect(lesson.locator(".ck-quiz details p").first).to_be_visible()
    command(page, "application:close-all")


def test_a_drag_drops_stale_values_and_a_demo_follows_its_cell(page, address):
    lesson = open_notebook(page, address, "exercises/00_start_here.ipynb")
    page.evaluate(ADD_CELL, SLOW_DEMO)
    run_all(page)
    drag(page, lesson.locator(".noUi-handle"), 200, steps=60)
    note = lesson.locator(".widget-label", has_text="drawn, at 100")
    assert int(note.inner_text().split()[0]) < 20

    command(page, "notebook:move-cell-up")
    picture = lesson.locator(".jp-RenderedImage img")
    before = picture.get_attribute("src")
    lesson.locator(".noUi-handle").press("ArrowLeft")
    expect(picture).not_to_have_attribute("src", before)

    page.evaluate(ADD_CELL, REPLAY)
    run_last_cell(page)
    lesson.locator(".widget-play button").first.click()
    expect(lesson.locator(".widget-readout").last).not_to_have_text("1")
    run_last_cell(page)
    page.wait_for_timeout(1500)
    report = "print('the old replay is at', steps[0].value)"
    for _ in range(2):
        page.evaluate(ADD_CELL, report)
        run_last_cell(page)
        page.wait_for_timeout(1500)
    first, later = lesson.locator(".jp-OutputArea", has_text="the old replay").all_inner_texts()
    assert first == later
