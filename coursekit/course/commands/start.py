"""The options of ``coursekit start``."""

from argparse import Namespace
from pathlib import Path
from typing import Any


def add_to(commands: Any) -> None:
    """Add this command to argparse's subparsers."""
    command = commands.add_parser(
        "start",
        help="copy the course to a work folder, and open it in JupyterLab",
        usage="coursekit start [FOLDER] [--no-solutions] [--copy-only] [JupyterLab's options]",
        description="Copy the course to FOLDER (~/feature-selection-course) and open it. "
        "Files that you have changed are never overwritten.",
        allow_abbrev=False,
    )
    command.add_argument("--no-solutions", action="store_true", help="leave the solutions out")
    command.add_argument("--copy-only", action="store_true", help="don't open JupyterLab")
    command.set_defaults(run=run)


def run(options: Namespace) -> int:
    """Start. `options.rest` is a folder and JupyterLab's options."""
    from ..start import start

    rest = options.rest
    folder = Path(rest.pop(0)) if rest and not rest[0].startswith("-") else None
    start(folder, rest, solutions=not options.no_solutions, copy_only=options.copy_only)
    return 0
