"""Present a lesson, and measure its slides."""

import nbformat

from tests.browser.lab import command
from tests.notebooks.running import ROOT

MEASURE = """() => {
    const notebook = jupyterapp.shell.currentWidget.node;
    const cells = [...notebook.querySelectorAll('.jp-Cell')].filter(c => c.offsetHeight);
    const parts = cells.flatMap(c => [...c.querySelectorAll(
        '.jp-RenderedHTMLCommon, .jp-OutputArea-output, .cm-scroller, pre'
    )]).filter(p => p.offsetHeight);
    return {
        text: cells.map(c => c.innerText).join(' ').trim().slice(0, 70),
        top: Math.min(...cells.map(c => c.getBoundingClientRect().top)),
        bottom: Math.max(...cells.map(c => c.getBoundingClientRect().bottom)),
        wider: Math.max(0, ...parts.map(p => Math.max(
            p.scrollWidth - p.clientWidth, p.getBoundingClientRect().right - innerWidth))),
    };
}"""
ACTIVE = "jupyterapp.shell.currentWidget.content.activeCellIndex"


def slides(page, lesson):
    """Press PageDown through a lesson that has been run, and yield each slide's measurements."""
    page.evaluate(f"{ACTIVE} = 0")
    command(page, "deck:start")
    cells = nbformat.read(ROOT / "lessons" / lesson, 4).cells
    stops = [
        i for i, c in enumerate(cells) if c.metadata.slideshow.slide_type in ("slide", "fragment")
    ]
    for cell in stops:
        if cell != stops[0]:
            page.keyboard.press("PageDown")
        page.wait_for_function(f"{ACTIVE} === {cell}", timeout=30_000)
        page.wait_for_timeout(150)
        if not any(
            cells[i].metadata.slideshow.slide_type == "fragment"
            for i in stops[stops.index(cell) + 1 :][:1]
        ):
            yield page.evaluate(MEASURE) | {"cell": cell}
    command(page, "deck:stop")
    command(page, "docmanager:save")
    command(page, "kernelmenu:shutdown")


def fits(slide):
    return slide["top"] >= 0 and slide["bottom"] <= 720 and slide["wider"] <= 4
