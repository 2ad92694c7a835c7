"""Every lesson runs in the browser, and presents with a clicker on a 1280 × 720 screen."""

import pytest
from playwright.sync_api import expect

from tests.browser.lab import LAPTOP, command, open_notebook, raw_tex, run_all
from tests.browser.slides import ACTIVE, fits, slides
from tests.notebooks.running import LESSONS

TROUBLE = ".jupyter-widgets-error-widget, [data-mime-type$='jupyter.stderr'], mjx-merror, .ck-error"
#: Its controls and picture together, as a share of the room that a notebook has.
TALLEST_DEMO = """() => {
    const notebook = jupyterapp.shell.currentWidget.content.node;
    const demos = [...notebook.querySelectorAll('.jp-OutputArea:has(.ck-demo)')];
    return Math.max(0, ...demos.map(demo => demo.offsetHeight)) / notebook.offsetHeight;
}"""


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_every_demo_and_slide_fits_and_nothing_is_broken(page, address, lesson):
    page.set_viewport_size(LAPTOP)
    # Without reset, every earlier lesson would be opened and typeset again.
    open_notebook(page, f"{address}&reset", f"lessons/{lesson.name}")
    run_all(page)
    assert 0 < page.evaluate(TALLEST_DEMO) <= 1
    page.set_viewport_size({"width": 1280, "height": 720})
    measured = list(slides(page, lesson.name))
    assert [slide for slide in measured if not fits(slide)] == []
    assert page.locator(TROUBLE).all_text_contents() == []
    assert page.locator(".jp-RenderedImage img").count() > 0 and raw_tex(page) == []


def test_a_clicker_only_advances_and_a_click_never_does(page, address):
    lesson = open_notebook(page, address, "lessons/00_start_here.ipynb")
    run_all(page)
    page.evaluate(f"{ACTIVE} = 0")
    command(page, "deck:start")
    handle, answer = lesson.locator(".noUi-handle"), lesson.locator(".jp-MarkdownOutput summary")
    question = lesson.locator("strong", has_text="Predict first.")
    for thing in (question, handle):
        page.keyboard.press("PageDown")
        expect(thing).to_be_visible()
    demo = page.evaluate(ACTIVE)
    for thing in (question, lesson.locator(".jp-RenderedImage img")):
        thing.click(), thing.dblclick()
        assert page.evaluate(ACTIVE) == demo
        expect(handle).to_be_visible()
    for forward, back in [("PageDown", "PageUp"), ("ArrowRight", "ArrowLeft")]:
        lesson.locator(".noUi-base").click()
        expect(handle).not_to_have_attribute("aria-valuenow", "0.0")
        page.wait_for_timeout(500)
        handle.focus()
        value = handle.get_attribute("aria-valuenow")
        page.keyboard.press(forward)
        expect(answer).to_be_visible()
        page.keyboard.press(back)
        expect(handle).to_be_visible()
        assert handle.get_attribute("aria-valuenow") == value
    command(page, "deck:stop")
