"""``coursekit report``: the checklist, from a file to a page."""

import os
import re
from argparse import BooleanOptionalAction, Namespace
from pathlib import Path
from typing import Any

#: Options are passed on under the names that ``ck.load_table`` and ``ck.checklist`` give them.
READING: dict[str, dict[str, Any]] = {
    "sheet": {"help": "the worksheet's name"},
    "encoding": {"help": "a text file's encoding, if it is not UTF-8"},
    "decimal": {"choices": [".", ","], "metavar": "MARK", "help": "the decimal mark: . or ,"},
    "missing": {"nargs": "+", "metavar": "TEXT", "help": "further spellings of 'no value'"},
    "text": {"nargs": "+", "metavar": "COLUMN", "help": "columns to keep exactly as typed"},
    "drop_unlabelled": {"action": "store_true", "help": "leave out the rows that have no target"},
    "skip_lines": {"nargs": "+", "type": int, "metavar": "LINE", "help": "lines to leave out"},
    "samples": {"choices": ["rows", "columns"], "help": "which way the samples run"},
    "row_labels": {"action": BooleanOptionalAction, "help": "whether rows begin with a label"},
}
CHECKING: dict[str, dict[str, Any]] = {
    "task": {"choices": ["classification", "regression"], "help": "if the target could be either"},
    "groups": {"metavar": "COLUMN", "help": "rows that share its value are never parted"},
    "time": {"metavar": "COLUMN", "help": "train on the past, and score on the future"},
    "trust": {"nargs": "+", "metavar": "COLUMN", "help": "columns to take at face value"},
    "max_features": {"type": int, "metavar": "K", "help": "the most columns to try (50)"},
    "methods": {"nargs": "+", "metavar": "METHOD", "help": "the methods to compare"},
    "scoring": {"metavar": "NAME", "help": "a scorer of scikit-learn, such as roc_auc"},
    "seed": {"type": int, "help": "another number gives other folds"},
}


def add_to(commands: Any) -> None:
    """Add this command to argparse's subparsers."""
    command = commands.add_parser("report", help="run the checklist on a table, and write a page")
    command.add_argument("file", metavar="FILE", type=Path, help="a CSV, TSV or Excel file")
    command.add_argument("--target", required=True, metavar="NAME", help="the column to predict")
    command.add_argument("--out", type=Path, help="default: FILE's name with -report.html, here")
    command.add_argument("--force", action="store_true", help="replace a page that exists")
    command.add_argument(
        "--drop", nargs="+", action="extend", default=[], metavar="COLUMN", help="leave these out"
    )
    for title, options in [("reading the file", READING), ("the checklist", CHECKING)]:
        group = command.add_argument_group(title)
        for name, details in options.items():
            repeatable = {"action": "extend"} if "nargs" in details else {}
            group.add_argument(_flag(name), default=None, **details, **repeatable)
    command.set_defaults(run=run)


def run(options: Namespace) -> int:
    """Write the page, and print its verdict."""
    import coursekit as ck

    def given(names: Any) -> dict[str, Any]:
        return {name: value for name in names if (value := getattr(options, name)) is not None}

    out = (options.out or Path(f"{options.file.stem}-report.html")).expanduser()
    _check_destination(out, options.file.expanduser(), options.force)
    try:
        X, y = ck.load_table(options.file, options.target, **given(READING))
        if unknown := [name for name in options.drop if name not in X]:
            raise ValueError(f"--drop names {unknown}, and there are no such columns.")
        report = ck.checklist(X.drop(columns=options.drop), y, **given(CHECKING))
    except ValueError as error:
        raise ValueError(f"{error}{_as_flags(str(error))}") from None
    print(f"{report}{_as_flags(report.verdict)}")
    report.save(out)
    print(f"Wrote {out}")
    return 0


def _check_destination(out: Path, table: Path, force: bool) -> None:
    """Find out before the long work, and not after it, whether the page can be written."""
    if out.suffix.lower() not in (".html", ".htm"):
        raise ValueError(f"--out must end in .html, and {out} doesn't.")
    if out.is_dir() or not out.parent.is_dir() or not os.access(out.parent, os.W_OK):
        raise ValueError(f"{out} can't be written: it must be a file, in a folder that you own.")
    if out.exists() and table.exists() and out.samefile(table):
        raise ValueError(f"{out} is the table itself. Give another --out.")
    if out.exists() and not force:
        raise ValueError(f"{out} exists. Give another --out, or --force to replace it.")


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _as_flags(message: str) -> str:
    """How to write, on the command line, the options that a message names as Python has them."""
    named = [name for name in READING | CHECKING if re.search(rf"\b{name}=", message)]
    spelled = ", ".join(f"{name}= is {_flag(name)}" for name in named)
    return f"\nOn the command line, {spelled}." if named else ""
