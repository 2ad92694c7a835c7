"""The options of ``coursekit check``."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from .limits import add_limits


def add_to(commands: Any) -> None:
    """Add this command to argparse's subparsers."""
    command = commands.add_parser("check", help="show your progress in saved exercise notebooks")
    command.add_argument(
        "notebooks",
        metavar="NOTEBOOK",
        nargs="*",
        type=Path,
        help="or a folder of them; default: your work folder, in brief",
    )
    add_limits(command)
    command.set_defaults(run=run)


def run(options: Namespace) -> int:
    """Check, and return 0 if everything passed."""
    from ..check import check

    return 0 if check(options.notebooks, (options.timeout, options.memory)) else 1
