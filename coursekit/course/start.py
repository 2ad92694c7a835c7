"""``coursekit start``: update the work folder, and open it in JupyterLab."""

import os
import sysconfig
from pathlib import Path
from typing import Any

from .places import folder_to_start, is_work_folder, remember
from .workfolder import HOME, Changes, is_handout, material, update


def start(arguments: list[str], *, solutions: bool | None, copy_only: bool) -> bool:
    """Update the work folder, say what changed, and run JupyterLab until it is stopped.

    `arguments` are the folder and JupyterLab's options. With `solutions` None, a folder stays what
    it is. Return False if a handout was asked for, and it still holds answers.
    """
    given, lab_options = folder_and_options(arguments)
    folder = folder_to_start(given)
    handout = is_handout(folder) if solutions is None else not solutions
    try:
        changes = update(folder, material(), solutions=not handout)
    except OSError as error:
        problem = f"{folder} can't be written to ({error.strerror})"
        if copy_only or solutions is not None or not is_work_folder(folder):
            raise ValueError(f"{problem}. Name another: coursekit start FOLDER") from None
        print(f"{problem}, so it opens without the course's newer files.", flush=True)
    else:
        print(summary(folder, changes, handout), flush=True)
        if changes.left and solutions is False:
            return False
    if not (copy_only and solutions is False):  # that is a folder for somebody else
        remember(folder)
    if not copy_only:
        open_lab(folder, lab_options)
    return True


def folder_and_options(arguments: list[str]) -> tuple[Path | None, list[str]]:
    """Tell the folder, wherever it stands, from JupyterLab's options and their values."""
    folders, options, words = [], [], iter(arguments)
    for word in words:
        if not word.startswith("-"):
            folders.append(word)
            continue
        options.append(word)
        if _takes_value(word.partition("=")[0]) and "=" not in word:
            if (value := next(words, None)) is None:
                raise ValueError(f"{word} needs a value.")
            options.append(value)
    if len(folders) > 1:
        raise ValueError(f"Name one folder, not {folders}. Put quotes around a name with spaces.")
    return Path(folders[0]) if folders else None, options


def summary(folder: Path, changes: Changes, handout: bool = False) -> str:
    """What a student needs to know about an update."""
    counts = f"{len(changes.added)} files added, {len(changes.refreshed)} refreshed"
    counts += f", {len(changes.removed)} removed" if changes.removed else ""
    lines = [f"Your work folder is {folder} ({counts})."]
    if changes.left:
        lines.append("These may hold answers, but they were changed, so they were not removed:")
        lines += [f"  {name}" for name in changes.left]
        lines.append("Move them elsewhere before you hand this folder out.")
    elif handout:
        lines.append("It is a handout: it has no solutions, and none of the instructor's pages.")
    if changes.kept:
        lines.append("You changed these, so they were kept, but each has a newer version:")
        lines += [f"  {name}" for name in changes.kept]
        lines.append("To get a newer version, rename your file and start the course again.")
    if not os.access(folder, os.W_OK):
        lines.append("It is read-only, so nothing that you do in it can be saved.")
    return "\n".join(lines)


def open_lab(folder: Path, options: list[str]) -> None:
    """Run JupyterLab on the home page. Its own defaults keep it on localhost, behind a token."""
    from jupyterlab.labapp import LabApp

    # Only a read-only folder from an earlier release has no home page.
    first = HOME if (folder / HOME).exists() else "lessons"
    ours = {"ServerApp.root_dir": str(folder), "LabApp.default_url": f"/lab/tree/{first}"}
    arguments = [
        f"--{name}={value}" for name, value in ours.items() if name not in " ".join(options)
    ]
    if hasattr(os, "geteuid") and os.geteuid() == 0 and "--allow-root" not in options:
        arguments.append("--allow-root")
    server = LabApp.initialize_server(argv=[*arguments, *options])
    _ready_terminals(server)
    server.start()


def _ready_terminals(server: Any) -> None:
    """Have a terminal open in the work folder, and find this command."""
    for file in {"certfile", "keyfile", "ca_certs"}.intersection(server.ssl_options or ()):
        server.ssl_options[file] = os.path.abspath(server.ssl_options[file])  # read after the move
    os.chdir(server.root_dir)
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    terminals = server.web_app.settings.get("terminal_manager")
    if terminals and "shell_command" not in server.terminado_settings:
        del terminals.shell_command[1:]  # Jupyter may ask for a login shell, which resets PATH


def _takes_value(option: str) -> bool:
    """Ask JupyterLab. It would ignore a slip such as --no-solution, which must not pass."""
    from jupyter_server.serverapp import ServerApp
    from jupyterlab.labapp import LabApp

    name, server = option.lstrip("-"), ServerApp()
    if name in {*LabApp.flags, *server.flags}:
        return False
    if "." in name or name in {*LabApp.aliases, *server.aliases}:
        return True
    raise ValueError(f"{option} is not an option of `coursekit start`, or of JupyterLab.")
