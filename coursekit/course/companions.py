"""The files beside a notebook, such as a helper module or a table, which it gets copies of."""

import os
import shutil
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

MOST_FILES = 1000
MOST_MEGABYTES = 200

Files = dict[str, Path]  #: where each file is, by the relative name that the notebook uses


def is_litter(name: str) -> bool:
    """Whether a file or folder is one that programs leave behind, and nobody hands in."""
    return name.startswith((".", "~$")) or name in ("__MACOSX", "__pycache__", "site-packages")


def entries(folder: Path) -> list[Path]:
    """A folder's files and folders, without litter."""
    return [
        path
        for path in sorted(folder.iterdir())
        if not is_litter(path.name) and (os.path.isfile(path) or os.path.isdir(path))
    ]


def beside(notebook: Path) -> Files:
    """The files in a notebook's folder and below it, nearest first, to one past the limit."""
    return dict(islice(_walk(notebook.parent), MOST_FILES + 1))


def within_limits(files: Files) -> Files:
    """As many of the files as the limits allow: the nearest, and among those the smallest."""
    sizes = dict(_sizes(files))
    kept, room = {}, MOST_MEGABYTES * 2**20
    for name in sorted(sizes, key=lambda name: (name.count("/"), sizes[name]))[:MOST_FILES]:
        if sizes[name] <= room:
            kept[name], room = files[name], room - sizes[name]
    return kept


def copy_into(folder: Path, files: Files) -> list[str]:
    """Copy files, never link them, so that the originals are safe. Return those left out."""
    copied = set()
    for name, path in within_limits(files).items():
        with suppress(OSError):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, folder / name)
            copied.add(name)
    return [name for name in files if name not in copied]


def _walk(top: Path) -> Iterator[tuple[str, Path]]:
    waiting = deque([top])
    for _ in range(MOST_FILES):  # the notebook may lie in a home folder, with no end of folders
        if not waiting:
            return
        with suppress(OSError):
            # Modules come first, so that a crowded folder doesn't cost a notebook its helper.
            for path in sorted(entries(waiting.popleft()), key=lambda p: p.suffix != ".py"):
                if path.is_dir():
                    waiting.append(path)
                else:
                    yield path.relative_to(top).as_posix(), path


def _sizes(files: Files) -> Iterable[tuple[str, int]]:
    for name, path in files.items():
        with suppress(OSError):
            yield name, path.stat().st_size
