"""An IPython process on a short lead: its own folder, a bare environment, and limits.

It speaks over two pipes, a line of JSON each way. Jupyter's own protocol would add nothing that
marking needs, and it costs two seconds of imports and sockets whose paths can't be long.
"""

import asyncio
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from time import monotonic
from typing import Any

import psutil


@dataclass(frozen=True)
class Limits:
    """What one cell, or one exercise's check, may use."""

    seconds: float = 30
    megabytes: int = 2000


class KernelLost(Exception):
    """The code broke a limit or killed the kernel. The message completes "This cell ..."."""


class Kernel:
    """Runs code in a process of its own, in `folder`."""

    def __init__(self, folder: Path, limits: Limits) -> None:
        self.folder, self.limits = folder, limits
        self.process: Any = None

    def start(self) -> None:
        """Start this Python, whichever kernels the user has installed."""
        self.process = psutil.Popen(
            # With -P, a student's file can't stand in for a module that the checks need.
            [sys.executable, "-P", "-m", "coursekit.course.inside", str(os.getpid())],
            cwd=self.folder,
            env=self._environment(),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            # Ctrl+C is for us. In the student's code it would be marked as their error.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self.messenger = ThreadPoolExecutor(1)

    async def run(self, code: str, seconds: float | None = None) -> str | None:
        """Run code, and return its error as text, or None. Raises KernelLost."""
        seconds = seconds or self.limits.seconds
        deadline = monotonic() + seconds
        reply = asyncio.wrap_future(self.messenger.submit(_ask, self.process, code))
        while not (await asyncio.wait([reply], timeout=0.1))[0] and self.process.poll() is None:
            if monotonic() > deadline:
                raise KernelLost(f"ran for more than {seconds:g} seconds. Is a loop endless?")
            if self._megabytes() > self.limits.megabytes:
                raise KernelLost(f"used more than {self.limits.megabytes} MB of memory.")
        if not (reply.done() and reply.result()):
            raise KernelLost("killed the kernel.")
        return json.loads(reply.result())

    def stop(self) -> None:
        """End the kernel and all that it started, even a process that has left its family."""
        kernel, self.process = self.process, None
        if kernel is None:
            return
        for process in [kernel, *filter(self._lives_here, psutil.process_iter())]:
            for member in _family(process):
                with suppress(psutil.Error):
                    member.kill()
        kernel.wait()
        self.messenger.submit(_hang_up, kernel)
        self.messenger.shutdown(wait=False)

    def _lives_here(self, process: psutil.Process) -> bool:
        try:
            return process.environ().get("HOME") == str(self.folder)
        except (psutil.Error, OSError):  # macOS refuses some processes with a plain OSError
            return False

    def _megabytes(self) -> float:
        try:
            return sum(process.memory_info().rss for process in _family(self.process)) / 2**20
        except (psutil.Error, OSError):  # one of them has just ended
            return 0

    def _environment(self) -> dict[str, str]:
        homes = ("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP")
        threads = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS")
        windows = {"SYSTEMROOT": os.environ["SYSTEMROOT"]} if os.name == "nt" else {}
        # The import path is passed on, since a --user install is found through the real home.
        paths = {
            "PATH": os.defpath,
            "PYTHONPATH": os.pathsep.join(map(os.path.abspath, filter(None, sys.path))),
        }
        settings = dict.fromkeys(threads, "1") | {"MPLBACKEND": "agg"}
        return dict.fromkeys(homes, str(self.folder)) | settings | windows | paths


def _ask(process: psutil.Popen, code: str) -> bytes:
    """The kernel's reply, which is empty if it has died."""
    try:
        process.stdin.write(json.dumps(code).encode() + b"\n")
        process.stdin.flush()
        return process.stdout.readline()
    except OSError:
        return b""


def _hang_up(process: psutil.Popen) -> None:
    process.stdout.close()
    with suppress(OSError):
        process.stdin.close()


def _family(process: psutil.Process) -> list[psutil.Process]:
    try:
        return [process, *process.children(recursive=True)]
    except (psutil.Error, OSError):
        return [process]
