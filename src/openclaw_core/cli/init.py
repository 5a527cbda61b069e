"""`openclaw-core init`."""

from argparse import Namespace
from pathlib import Path

from ..display.terminal import say_result
from ..doctor.starter import init_workspace
from ..errors import UsageError, WorkspaceNotFound
from ..host.choice import writable
from ..text.plain import one_line
from .locations import locate
from .options import Commands, add_command, add_flags, folder_from, open_workspace


def add(commands: Commands) -> None:
    add_flags(add_command(commands, "init", init), git="also run `git init`")


def init(arguments: Namespace) -> None:
    """Create a workspace, or add the starter files that it lacks."""
    import subprocess

    try:
        folder = folder_from(arguments) or open_workspace(arguments).path
    except WorkspaceNotFound as error:
        if not error.expected:
            raise
        folder = error.expected
    if arguments.git and "://" in folder:
        raise UsageError("--git needs a folder on disk")
    host, folder = locate(folder)
    created, top = init_workspace(folder, writable(host)), Path(folder).expanduser()
    if arguments.git and not (top / ".git").exists():
        try:
            subprocess.run(["git", "init", "--quiet"], cwd=top, check=True, capture_output=True)
        except OSError, subprocess.CalledProcessError:
            raise UsageError(
                f"the files are in {folder}, but `git init` failed there; is git installed?"
            ) from None
        created.append(".git")
    said = f"Created in {folder}: {', '.join(created)}" if created else f"{folder} is complete already."
    say_result(arguments.json, {"path": folder, "created": created}, one_line(said))
