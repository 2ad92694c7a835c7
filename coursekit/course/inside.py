"""The program that a submission's kernel runs: an IPython shell that shows nothing."""

import builtins
import getpass
import json
import os
import sys
from dataclasses import asdict
from pathlib import Path
from threading import Thread
from typing import Any, NoReturn

import psutil
from IPython.core.compilerop import CachingCompiler
from IPython.core.error import StdinNotImplementedError
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

import coursekit as ck

from ..practice.checker import Verdict, judge


class CellNames(CachingCompiler):
    """Names cells as Jupyter does, which is how the checker knows the student's own lines."""

    def get_code_name(self, raw_code: str, transformed_code: str, number: int) -> str:
        return os.path.join(f"ipykernel_{os.getpid()}", f"{abs(hash(raw_code))}.py")


class Shell(InteractiveShell):
    """Runs cells as a notebook does, with magics and ``await``."""

    def enable_gui(self, gui: str | None = None) -> None:
        """Let ``%matplotlib`` pass: there is no screen to draw on."""

    def showtraceback(self, *_: Any, **__: Any) -> None:
        """Spend no time on a traceback that nobody will see."""


def prepare() -> None:
    """Make input() and exit() ordinary errors, and turn off the notebook's own checks."""
    builtins.input = getpass.getpass = _nobody_answers
    Shell.instance().user_ns.update(exit=sys.exit, quit=sys.exit)
    for name in ("check", "require"):
        setattr(ck, name, lambda exercise_id, *_: Verdict(exercise_id, "passed"))
    # As in Jupyter, the notebook's folder comes after the standard library and before the rest.
    packages = (n for n, path in enumerate(sys.path) if path.endswith("-packages"))
    sys.path.insert(next(packages, 0), "")


def report(exercise_id: str, seed: int | None, path: str) -> None:
    """Check the notebook's function of this name, and write the verdict to a file."""
    variables = Shell.instance().user_ns
    if exercise_id in variables:
        verdict = judge(exercise_id, variables[exercise_id], seed)
    else:
        verdict = Verdict(exercise_id, "failed", f"No cell that ran defines {exercise_id}.")
    Path(path).write_text(json.dumps(asdict(verdict)), "utf-8")


def serve(owner: int) -> None:
    """Run each line of the standard input as a cell, and answer with its error or with null."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb", buffering=0)
    # The pipes are now ours alone: whatever the student's code prints or reads goes nowhere.
    for stream in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    sys.stdout = sys.stderr = open(os.devnull, "w", encoding="utf-8")  # noqa: SIM115
    Thread(target=_end_with, args=[psutil.Process(owner)], daemon=True).start()
    settings = Config(
        HistoryManager={"enabled": False}, DisplayFormatter={"active_types": ["text/plain"]}
    )
    shell = Shell.instance(config=settings, compiler_class=CellNames)
    me = os.getpid()
    for request in requests:
        result = shell.run_cell(json.loads(request), store_history=True)
        if os.getpid() != me:  # a cell has forked, and only one of the two may answer
            os._exit(0)
        error = result.error_before_exec or result.error_in_exec
        text = None if result.success else f"{type(error).__name__}: {error}"[:300]
        replies.write(json.dumps(text).encode() + b"\n")


def _nobody_answers(*_: Any, **__: Any) -> NoReturn:
    raise StdinNotImplementedError("Nobody is there to answer.")


def _end_with(owner: psutil.Process) -> None:
    """An endless loop must not outlive a command that was killed."""
    owner.wait()
    os._exit(1)


if __name__ == "__main__":
    # The shell takes the place of __main__, so it is served from this module's real name.
    from coursekit.course import inside

    inside.serve(int(sys.argv[1]))
