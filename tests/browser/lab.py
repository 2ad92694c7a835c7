"""Start the real command, and drive its JupyterLab in Chromium."""

import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import psutil
from playwright.sync_api import sync_playwright

from tests.notebooks.running import ROOT

COMMAND = Path(sys.executable).with_name("coursekit")
CHROMIUM = (
    os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
)
#: What is left of a 1366 × 768 screen by the browser's own bars and the desktop's.
LAPTOP = {"width": 1366, "height": 650}
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-gpu",
]


@contextmanager
def served(scratch, command=COMMAND):
    """Run `coursekit start` on scratch/work from the clone, and give the address that it prints."""
    private = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    environment = os.environ | {name: str(scratch / name) for name in private}
    environment |= {"HOME": str(scratch), "SHELL": "/bin/bash", "PATH": os.defpath}
    log = scratch / "start.log"
    with log.open("w") as output:
        options = ["--no-browser", "--LabApp.expose_app_in_browser=True", "--port", "9000"]
        server = psutil.Popen(
            [command, "start", *options, scratch / "work"],
            stdout=output, stderr=subprocess.STDOUT, env=environment, cwd=ROOT,
        )  # fmt: skip
    try:
        deadline = time.monotonic() + 120
        while not (address := re.search(r"http://\S+token=\w{20,}\s", log.read_text())):
            assert server.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        yield address[0].strip()
    finally:
        for process in [*server.children(recursive=True), server] if server.poll() is None else []:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        server.wait()


@contextmanager
def chromium(width=1280, height=720, density=1):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        page = browser.new_page(
            viewport={"width": width, "height": height}, device_scale_factor=density
        )
        page.set_default_timeout(120_000)
        yield page
        browser.close()


def command(page, name, **arguments):
    page.evaluate(
        "async ([n, a]) => { await jupyterapp.commands.execute(n, a) }", [name, arguments]
    )


def open_notebook(page, address, path):
    parts = urlsplit(address)
    page.goto(f"http://{parts.netloc}/lab/tree/{path}?{parts.query}")
    return current_notebook(page, path)


def current_notebook(page, path):
    page.wait_for_function(
        """path => {
            const panel = window.jupyterapp?.shell.currentWidget;
            return panel?.context?.path === path && panel.context.isReady
                && panel.sessionContext.session?.kernel?.status === 'idle';
        }""",
        arg=path,
    )
    page.locator("#jupyterlab-splash").wait_for(state="detached")
    # JupyterLab also reopens the tabs of earlier tests.
    return page.locator(f"[id='{page.evaluate('jupyterapp.shell.currentWidget.id')}']")


def run_all(page):
    command(page, "notebook:run-all-cells")


def raw_tex(page):
    """The pieces of prose that still show a dollar sign or a TeX command."""
    return page.evaluate(
        r"""() => [...jupyterapp.shell.currentWidget.node
        .querySelectorAll('.jp-RenderedMarkdown, .ck-quiz')].flatMap(cell => {
            const copy = cell.cloneNode(true);
            copy.querySelectorAll('mjx-container, code, style').forEach(part => part.remove());
            return copy.textContent.match(/.{0,30}(\$|\\[a-zA-Z(]).{0,30}/g) ?? [];
        })"""
    )
