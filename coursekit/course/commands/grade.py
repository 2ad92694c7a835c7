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
        help="a folder or zip: a platform's download, or a file or folder for each student",
    )
    command.add_argument(
        "--roster",
        type=Path,
        metavar="FILE",
        help="the platform's gradebook export, or a list of students; a copy gets the marks",
    )
    command.add_argument(
        "--column", metavar="TITLE", help="the roster's column for the marks (default: a new one)"
    )
    command.add_argument("--out", type=Path, default=Path("grades.csv"), help="default: grades.csv")
    command.add_argument(
        "--lessons",
        nargs="+",
        default=[],
        metavar="LESSON",
        help="such as 02 03 (default: those that the class handed in)",
    )
    command.add_argument(
        "--jobs",
        type=positive,
        default=min(os.cpu_count() or 1, 4),
        help="notebooks at once (%(default)s)",
    )
    command.add_argument(
        "--fresh", action="store_true", help="run even the notebooks that an earlier run marked"
    )
    add_limits(command)
    command.set_defaults(run=run)


def run(options: Namespace) -> int:
    """Grade the class."""
    from ..grading.grade import Request, grade
    from ..kernel import Limits

    request = Request(
        source=options.folder,
        out=options.out,
        roster=options.roster,
        column=options.column,
        lessons=options.lessons,
        limits=Limits(options.timeout, options.memory),
        jobs=options.jobs,
        fresh=options.fresh,
    )
    grade(request)
    return 0
