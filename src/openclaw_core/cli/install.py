"""`openclaw-core skills install`, `search`, `update` and `remove`."""

import os
import re
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from dataclasses import asdict
from typing import TYPE_CHECKING

from ..display.terminal import say, say_json, say_result, say_table
from ..errors import InstallError, UsageError
from ..host.base import WritableHost
from ..host.choice import writable
from ..host.local import LocalHost
from ..text.plain import clip, one_line
from ..workspace import Workspace, load_config
from .options import Commands, add_command, add_flags, folder_from, open_workspace

if TYPE_CHECKING:
    from ..clawhub.hub import ClawHub, Release

ACTIONS = ("install", "search", "update", "remove")


def add(commands: Commands) -> None:
    def changing(action: str, run: Callable[[Namespace], int | None], **operands: str) -> ArgumentParser:
        parser = add_command(commands, f"skills {action}", run, **operands)
        parser.add_argument(
            "--global", dest="managed", action="store_true", help="among every agent's skills"
        )
        add_flags(parser, force="also if that loses edits, or another skill in its folder")
        return parser

    parser = add_command(commands, "skills search", search, query='"" shows what is trending')
    parser.add_argument("--limit", type=int, default=20, metavar="N", help="the most results")
    for parser in (
        changing("install", install, source="a folder, a zip, or NAME[@VERSION] on ClawHub"),
        changing("update", update, name="NAME[@VERSION], or: all"),
    ):
        add_flags(parser, yes="do not ask", despite_doubts="take a release that ClawHub finds suspicious")
    changing("remove", remove, name="of a skill from ClawHub")


def search(arguments: Namespace) -> None:
    """Find skills on ClawHub."""
    from ..clawhub.hub import ClawHub
    from ..host.virtual import VirtualHost

    # Searching needs no workspace.
    anywhere = Workspace("/", host=VirtualHost({}, os.environ))
    offers = ClawHub(anywhere).search(arguments.query, arguments.limit)
    if arguments.json:
        say_json(list(map(asdict, offers)))
    elif offers:
        say_table(
            ("name", "version", "about"),
            [(each.name, each.version, clip(each.summary, 200)) for each in offers],
        )
    else:
        say("No matches.")


def install(arguments: Namespace) -> None:
    """Install a skill from a folder, a zip or ClawHub."""
    from ..skills.install import install_skill

    source = arguments.source
    if os.path.isdir(source) and re.fullmatch(r"[\w-]+", source):
        print(f"Taking the folder {source}. For ClawHub's skill, write {source}@latest.", file=sys.stderr)
    if os.path.lexists(source) or not re.fullmatch(
        r"(?:@[\w.-]+/|skills-sh:.*/)?[\w-]+(?:@[\w.+-]+)?", source
    ):
        host, root = _root(arguments)
        folder = install_skill(source, root, force=arguments.force, host=host)
        say_result(arguments.json, {"path": folder}, f"Installed {one_line(folder)}")
    else:
        hub = _hub(arguments)
        done = _take(hub, hub.preview(source), arguments)
        say_result(arguments.json, done, one_line(f"Installed {done['path']}"))


def update(arguments: Namespace) -> int:
    """Bring skills from ClawHub up to date. Exits with 1 if any could not be."""
    hub, outcomes = _hub(arguments), list[dict[str, object]]()
    for name in hub.installed() if arguments.name == "all" else [arguments.name]:
        try:
            release = hub.preview_update(name)
            outcome = _take(hub, release, arguments) if release else {"name": name}
            said = f"Updated {name} to {release.version}." if release else f"{name} is up to date."
        except (InstallError, UsageError) as error:
            outcome, said = {"name": name, "error": str(error)}, f"{name} was not updated: {error}"
        outcomes.append(outcome)
        if not arguments.json:
            say(one_line(said))
    if arguments.json or not outcomes:
        say_result(arguments.json, outcomes, "No skill here came from ClawHub.")
    return int(any("error" in each for each in outcomes))


def remove(arguments: Namespace) -> None:
    """Delete a skill that came from ClawHub."""
    folder = _hub(arguments).remove(arguments.name, force=arguments.force)
    say_result(arguments.json, {"path": folder}, f"Removed {one_line(folder)}")


def _hub(arguments: Namespace) -> "ClawHub":
    from ..clawhub.hub import ClawHub

    return ClawHub(open_workspace(arguments), managed=arguments.managed)


def _take(hub: "ClawHub", release: "Release", arguments: Namespace) -> dict[str, object]:
    print(release, file=sys.stderr, flush=True)
    if release.doubts and not arguments.despite_doubts:
        raise InstallError(
            "it was not installed, as ClawHub has doubts; read it there, and add --despite-doubts"
        )
    if not arguments.yes:
        if not sys.stdin.isatty():
            raise InstallError("it was not installed, as there is no one to ask; add --yes")
        print("Install it? [y/N] ", end="", file=sys.stderr, flush=True)
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise InstallError("it was not installed")
    hub.install(release, force=arguments.force, despite_doubts=arguments.despite_doubts)
    about = {"name": release.name, "version": release.version, "status": release.skill.status}
    return about | {"path": release.skill.path.rpartition("/")[0]}


def _root(arguments: Namespace) -> tuple[WritableHost, str]:
    from ..skills.install import skills_folder

    if arguments.managed and not folder_from(arguments):
        host, state = (
            writable(LocalHost()),
            load_config(arguments.config, profile=arguments.profile).state_dir,
        )
    else:
        workspace = open_workspace(arguments)
        host, state = writable(workspace.host), workspace.config.state_dir
        if not arguments.managed:
            return host, skills_folder(host, workspace.path)
    if state is None:
        raise InstallError("this workspace belongs to no install, so it has no managed skills; drop --global")
    return host, f"{state}/skills"
