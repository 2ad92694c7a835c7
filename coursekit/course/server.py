"""The course's extension of Jupyter's server: the home page, and how a demo is saved.

It also serves ``lab/static``, the course's part of JupyterLab's page.
"""

import asyncio
import subprocess
import sys
from html import escape
from pathlib import Path
from typing import Any

from jupyter_server.auth.decorator import authorized
from jupyter_server.base.handlers import APIHandler, FileFindHandler
from jupyter_server.serverapp import ServerApp
from jupyter_server.utils import url_path_join
from tornado import web

from . import home
from .progress import read_progress
from .workfolder import HOME

ASLEEP = "The controls are asleep. To wake them, choose Run ▸ Run All Cells."


class HomePage(APIHandler):
    """The home page of the work folder that the argument `folder` names."""

    auth_resource = "kernels"

    def initialize(self, one_at_a_time: asyncio.Lock) -> None:
        self.one_at_a_time = one_at_a_time

    @web.authenticated
    @authorized
    async def get(self) -> None:
        """Answer at once, with what is known."""
        progress = await asyncio.to_thread(read_progress, self._folder())
        self.finish({"page": home.page(progress), "unchecked": bool(progress.unchecked)})

    @web.authenticated
    @authorized("execute")
    async def post(self) -> None:
        """Check the notebooks that have changed, in another process, and then answer."""
        folder = self._folder()
        # -P, since a student's file in the current folder must not stand in for a module.
        command = [sys.executable, "-P", "-m", "coursekit", "check", str(folder)]
        async with self.one_at_a_time:
            done = await asyncio.to_thread(subprocess.run, command, capture_output=True)
        progress = await asyncio.to_thread(read_progress, folder)
        if progress.unchecked and done.stderr:
            cause = done.stderr.decode(errors="replace").strip().splitlines()[-1]
            progress.notes.append(f"Your latest work could not be checked: {cause}")
            progress.unchecked.clear()
        self.finish({"page": home.page(progress), "unchecked": bool(progress.unchecked)})

    def _folder(self) -> Path:
        root, name = Path(self.contents_manager.root_dir), Path(self.get_argument("folder"))
        page = root / name / HOME
        if name.anchor or ".." in name.parts or not page.is_file():
            raise web.HTTPError(404)
        if not page.read_text("utf-8", "replace").startswith(home.TITLE):
            raise web.HTTPError(404)  # somebody's own page of that name
        return page.parent


def put_controls_to_sleep(model: dict[str, Any], **_: Any) -> None:
    """Before a notebook is saved, put a note in the place of each demo's controls.

    They work only with the kernel that made them, and would reopen dead or as an error.
    """
    if model.get("type") != "notebook":
        return
    for cell in model["content"].get("cells", []):
        outputs = cell.get("outputs", [])
        marks = [output.get("metadata", {}).get("coursekit", {}) for output in outputs]
        for output, mark, below in zip(outputs, marks, marks[1:]):
            if "controls" in mark:
                note = f"Drawn with {below.get('settings')}. {ASLEEP}"
                html = f'<p class="ck-asleep">{escape(note)}</p>'
                output["data"] = {"text/plain": note, "text/html": html}


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: ServerApp) -> None:
    ours = url_path_join(server.base_url, "coursekit")
    static = {"path": str(Path(__file__).parent / "lab" / "static"), "no_cache_paths": ["/"]}
    handlers = [
        (f"{ours}/home", HomePage, {"one_at_a_time": asyncio.Lock()}),
        (f"{ours}/static/(.*)", FileFindHandler, static),
    ]
    server.web_app.add_handlers(".*$", handlers)
    if hasattr(server.contents_manager, "register_pre_save_hook"):  # a hub may have its own kind
        server.contents_manager.register_pre_save_hook(put_controls_to_sleep)
