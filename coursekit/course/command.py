"""The ``coursekit`` command. Each part is imported when it is needed, so that help is instant."""

import argparse
import io
import sys

from .commands import check, grade, report, start


def make_parser() -> argparse.ArgumentParser:
    """The commands and their options."""
    parser = argparse.ArgumentParser(
        "coursekit", description="A course on feature selection and extraction."
    )
    commands = parser.add_subparsers(dest="command", required=True)
    for command in (start, check, grade, report):
        command.add_to(commands)
    return parser


def main(arguments: list[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    parser = make_parser()
    options, rest = parser.parse_known_args(arguments)
    options.rest = rest
    if options.rest and options.command != "start":
        parser.error(f"unrecognized arguments: {' '.join(options.rest)}")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # not every console has ✓ and ✗
    try:
        return options.run(options)
    except (ValueError, OSError) as error:
        print(f"coursekit: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
