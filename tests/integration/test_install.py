"""Binder's steps in a clean environment. They install a built wheel, so that is tested too."""

import os
import shutil
import subprocess
import sys
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.lab import CHROMIUM, chromium, open_notebook, run_all, served
from tests.notebooks.running import LESSONS, ROOT

UV = shutil.which("uv") or ROOT / ".tools" / "bin" / "uv"


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **{"cwd": ROOT} | options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_binder_is_pinned_from_the_lock():
    flags = [
        "--no-default-groups",
        "--no-emit-project",
        "--no-hashes",
        "--no-annotate",
        "--no-header",
    ]
    locked = run(UV, "export", "--locked", *flags)
    assert locked == (ROOT / "binder" / "requirements.txt").read_text(), "run: make lock"


@pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on the PATH")
def test_binders_steps_give_a_course_that_runs_outside_the_checkout(tmp_path):
    binaries = tmp_path / "env" / "bin"
    run(UV, "venv", "--seed", "--python", sys.executable, binaries.parent)
    run(UV, "pip", "install", "--python", binaries / "python", "-r", "binder/requirements.txt")
    settings = {
        "PATH": f"{binaries}{os.pathsep}{os.defpath}",
        "JUPYTER_CONFIG_DIR": str(tmp_path / "JUPYTER_CONFIG_DIR"),
    }
    run("binder/start", "binder/postBuild", env=os.environ | settings)
    assert str(binaries.parent) in run(
        binaries / "python", "-c", "import coursekit; print(coursekit)", cwd=tmp_path
    )

    with served(tmp_path, binaries / "coursekit") as address, chromium() as page:
        assert len(list((tmp_path / "work" / "lessons").glob("*.ipynb"))) == len(LESSONS)
        parts = urlsplit(address)
        page.goto(f"http://{parts.netloc}/lab/workspaces/default?{parts.query}")  # as Binder does
        expect(page.get_by_text("You have passed 0 of")).to_be_visible(timeout=60_000)
        lesson = open_notebook(page, address, "lessons/00_start_here.ipynb")
        run_all(page)
        expect(lesson.locator(".jp-RenderedImage img")).to_be_visible(timeout=60_000)
    packaged = list(binaries.parent.glob("lib/*/site-packages/coursekit/**/*.md"))
    assert packaged and not any("**Answer.**" in page.read_text("utf-8") for page in packaged)
