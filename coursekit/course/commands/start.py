"""The options of ``coursekit start``."""

from argparse import BooleanOptionalAction, Namespace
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
    command.add_argument(
        "--solutions",
        action=BooleanOptionalAction,
        help="put in, or leave out, the solutions and the instructor's pages; a folder remembers",
    )
    command.add_argument("--copy-only", action="store_true", help="don't open JupyterLab")
    command.set_defaults(run=run)


def run(options: Namespace) -> int:
    """Start. `options.rest` is a folder and JupyterLab's options."""
    from ..start import start

    return 0 if start(options.rest, solutions=options.solutions, copy_only=options.copy_only) else 1
