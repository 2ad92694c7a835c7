"""Which work folder a command means."""

import os
from contextlib import suppress
from pathlib import Path

from jupyter_core.paths import jupyter_data_dir

from .workfolder import HOME, RECORD, is_source, write_whole


def data_folder() -> Path:
    """Where this user's checks are remembered. Nothing is lost if it is deleted."""
    return Path(jupyter_data_dir()) / "coursekit"


def is_work_folder(folder: Path) -> bool:
    """Whether a folder holds a copy of the course."""
    return (folder / RECORD).is_file() or (
        (folder / HOME).is_file() and (folder / "exercises").is_dir()
    )


def default_folder() -> Path:
    """``~/feature-selection-course``, unless the repository was cloned to that very place."""
    folder = Path.home() / "feature-selection-course"
    return folder.with_name(f"{folder.name}-work") if is_source(folder) else folder


def enclosing_folder() -> Path | None:
    """The work folder that the terminal is in, if any."""
    here = Path.cwd()
    return next((f for f in (here, *here.parents) if is_work_folder(f) and not is_source(f)), None)


def folder_to_start(given: Path | None) -> Path:
    """The folder for ``coursekit start``.

    Make runs in the clone, where no work folder may be, so there a new name is in the home folder.
    """
    if given is None:
        return enclosing_folder() or default_folder().resolve()
    folder = given.expanduser()
    if is_source(folder) and not folder.exists():
        folder = Path.home() / folder
    return folder.resolve()


def remember(folder: Path) -> None:
    """Make this the work folder that ``coursekit check`` finds from anywhere."""
    with suppress(OSError):
        write_whole(data_folder() / "last-folder", os.fsencode(folder))


def folder_to_check() -> Path:
    """The work folder around us, or JupyterLab's, or the last that was started, or the default."""
    known = [enclosing_folder(), os.environ.get("JUPYTER_SERVER_ROOT")]
    with suppress(OSError):
        known.append(os.fsdecode((data_folder() / "last-folder").read_bytes()))
    for folder in map(Path, filter(None, [*known, default_folder()])):
        if is_work_folder(folder):
            return folder
    raise ValueError("There is no work folder yet. Make one with `coursekit start`.")
