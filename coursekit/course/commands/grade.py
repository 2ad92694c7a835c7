"""The options of ``coursekit grade``."""

import os
from argparse import Namespace
from pathlib import Path
from typing import Any

from .limits import add_limits, positive


def add_to(commands: Any) -> None:
    """Add this command to argparse's subparsers."""
    command = commands.add_parser(
        "grade", help="grade a class; this runs the students' code with your rights"
    )
    command.add_argument(
        "folder",
        metavar="FOLDER",
        type=Path,
        help="a folder for each student, or a platform's export",
    )
    command.add_argument("--out", type=Path, default=Path("grades.csv"), help="default: grades.csv")
    command.add_argument(
        "--lessons", nargs="+", default=[], metavar="NN", help="default: all that were handed in"
    )
    command.add_argument(
        "--jobs",
        type=positive,
        default=min(os.cpu_count() or 1, 4),
        help="notebooks at once (%(default)s)",
    )
    add_limits(command)
    command.set_defaults(run=run)


def run(options: Namespace) -> int:
    """Grade the class."""
    from ..grade import grade
    from ..kernel import Limits

    limits = Limits(options.timeout, options.memory)
    grade(options.folder, options.out, limits, options.jobs, options.lessons)
    return 0
