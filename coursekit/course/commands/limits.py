"""The options of the commands that run a student's code."""

from argparse import ArgumentParser


def positive(text: str) -> int:
    """A whole number above 0, for argparse."""
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def add_limits(command: ArgumentParser) -> None:
    """Add ``--timeout`` and ``--memory``."""
    command.add_argument(
        "--timeout",
        type=positive,
        default=30,
        metavar="SECONDS",
        help="for each cell or check (30)",
    )
    command.add_argument(
        "--memory", type=positive, default=2000, metavar="MB", help="for each notebook (2000)"
    )
