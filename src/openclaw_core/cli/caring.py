"""The commands that check or change a workspace. A docstring here is a line of `--help`."""

import subprocess
from argparse import Namespace
from dataclasses import asdict
from pathlib import Path

from ..errors import InstallError, UsageError, WorkspaceNotFound
from ..host.local import LocalHost
from ..plaintext import one_line
from ..workspace import Workspace, load_config
from .opening import open_workspace
from .terminal import say, say_findings, say_json


def doctor(arguments: Namespace) -> int:
    """Check the workspace. Exits with 1 if there is an error."""
    mending, moved = arguments.fix or arguments.dry_run, []
    try:
        workspace = open_workspace(arguments)
    except WorkspaceNotFound as error:
        if not (mending and error.older and error.expected):
            raise
        moved = [f"move {error.older} to {error.expected}"]
        if not arguments.dry_run:
            LocalHost().move(error.older, error.expected)
        workspace = Workspace(error.older) if arguments.dry_run else open_workspace(arguments)
    repairs = moved + workspace.repair(dry_run=arguments.dry_run) if mending else None
    findings = workspace.doctor()
    if arguments.json:
        done = {} if repairs is None else {"repairs": repairs, "dry_run": arguments.dry_run}
        say_json({"ok": findings.ok, "findings": [asdict(finding) for finding in findings], **done})
    else:
        for repair in repairs or ():
            say(f"{'Would' if arguments.dry_run else 'Done:'} {one_line(repair)}")
        if repairs == []:
            say("Nothing can be fixed automatically.")
        say_findings(findings)
        say(f"Doctor: {findings.summary()}")
    return 0 if findings.ok else 1


def init(arguments: Namespace) -> None:
    """Create a workspace, or add the starter files that it lacks."""
    from ..care.starter import init_workspace

    folder = arguments.workspace or arguments.folder
    if folder is None:
        try:
            folder = open_workspace(arguments).path
        except WorkspaceNotFound as error:
            if not error.expected:
                raise
            folder = error.expected
    created = init_workspace(folder)
    if arguments.git and not Path(folder, ".git").expanduser().exists():
        try:
            subprocess.run(
                ["git", "init", "--quiet"], cwd=Path(folder).expanduser(), check=True, capture_output=True
            )
        except (OSError, subprocess.CalledProcessError):
            raise UsageError(
                f"the files are in {folder}, but `git init` failed there; is git installed?"
            ) from None
        created.append(".git")
    if arguments.json:
        say_json({"path": folder, "created": created})
    else:
        say(
            one_line(
                f"Created in {folder}: {', '.join(created)}" if created else f"{folder} is complete already."
            )
        )


def install(arguments: Namespace) -> None:
    """Copy a skill from a folder or zip into the workspace."""
    from ..care.skill_install import install_skill

    if arguments.managed:
        has_folder = arguments.workspace or arguments.folder
        config = (
            open_workspace(arguments).config
            if has_folder
            else load_config(arguments.config, profile=arguments.profile)
        )
        if config.state_dir is None:
            raise InstallError(
                "this workspace belongs to no install, so it has no managed skills; drop --global"
            )
        root = f"{config.state_dir}/skills"
    else:
        top = Path(open_workspace(arguments).path)
        root = str(
            min(
                top.glob("[sS][kK][iI][lL][lL][sS]"),
                key=lambda path: path.name != "skills",
                default=top / "skills",
            )
        )
    folder = install_skill(arguments.source, root, force=arguments.force)
    if arguments.json:
        say_json({"path": folder})
    else:
        say(f"Installed {one_line(folder)}")
