"""Puts a skill in place, whole or not at all."""

import os
import re
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

from ..config.install import absolute_argument
from ..errors import InstallError, StrPath, as_path, expect, host_faults
from ..files.places import top_place
from ..files.reader import Reader
from ..files.tree import Access, FileTree
from ..files.walk import Walk
from ..host.base import Host, WritableHost
from ..host.choice import writable
from ..text import paths
from .loading import (
    MAX_SKILL_BYTES,
    SKILL_FILE,
    folders_below,
    is_at_depth_limit,
    parse_skill,
    skill_file,
)
from .package import Member, read_package
from .skill import Manifest


@host_faults
def install_skill(
    source: StrPath,
    root: StrPath,
    *,
    force: bool = False,
    host: WritableHost | None = None,
) -> str:
    """Copy a skill into place, whole or not at all. Returns its new folder.

    Args:
        source: A folder or zip on this computer, with a SKILL.md.
        root: A folder of skills, such as a workspace's `skills`.
        force: Replace a skill of the same name.
        host: Where `root` is. By default, this computer.

    Raises:
        InstallError: The skill is invalid, too large, unsafe to unpack, or already there.
    """
    host = writable(host)
    expect("force", force, bool)
    root = absolute_argument(host, "root", root)
    folder, members = read_package(Path(as_path("source", source)))
    name = validate(os.fspath(source), folder, members).name
    target, occupied = _place(host, root, name)
    if occupied and not force:
        raise InstallError(f"{target} is already there; use --force to replace it")
    put_in_place(host, target, members, occupied)
    return target


def skills_folder(host: Host, top: str) -> str:
    """As it is spelled there, if it exists."""
    return FileTree(Reader(host), Access(top)).as_spelled("skills").path


def put_in_place(
    host: WritableHost,
    target: str,
    members: Mapping[str, Member],
    occupied: bool,
    record: Callable[[], None] = lambda: None,
) -> None:
    """If any step fails, `record` included, all is as it was."""
    # Hidden names, which no scan enters, until the last step.
    draft, former = (f"{paths.parent(target)}/.{stage}-{os.urandom(6).hex()}" for stage in ("new", "old"))
    try:
        for path, member in members.items():
            host.create(paths.join(draft, path), member.data, 0o777 if member.executable else 0o666)
        with ExitStack() as undo:
            if occupied:
                host.move(target, former)
                undo.callback(host.move, former, target)
            host.move(draft, target)
            undo.callback(host.remove, target)
            record()
            undo.pop_all()
    finally:
        with suppress(FileNotFoundError):
            host.remove(draft)
    if occupied:
        host.remove(former)


def validate(source: str, folder: str, members: dict[str, Member]) -> Manifest:
    """Its file gets the exact spelling on the way."""
    file = skill_file(members) or next(iter(members.keys() & {"skills.md"}), None)  # ClawHub takes that too.
    if file is None:
        raise InstallError(f"{source} has no {SKILL_FILE} at its top")
    members[SKILL_FILE] = members.pop(file)
    if len(members[SKILL_FILE].data) > MAX_SKILL_BYTES:
        raise InstallError(f"{source}: its {SKILL_FILE} is larger than {MAX_SKILL_BYTES:,} bytes")
    manifest = parse_skill(f"/{folder}/{SKILL_FILE}", members[SKILL_FILE].data)
    for problem in manifest.diagnostics:
        if problem.severity == "error":
            raise InstallError(f"{source}: {problem.message}; {problem.fix}")
    return manifest


def _place(host: WritableHost, root: str, name: str) -> tuple[str, bool]:
    """The folder for a skill of this name, and whether a skill is there already."""
    wanted = re.sub(r"[^\w-]+", "-", name).strip("-")[:100] or "skill"
    top = top_place(reader := Reader(host), root)
    walk, taken = Walk(top, lambda folder: host.entries(folder.path)), None
    for folder, entries in walk:
        if folder is top:
            taken = next((each for each in entries if each.casefold() == wanted.casefold()), None)
        if folder is not top and (file := skill_file(entries)):
            with suppress(OSError):
                if reader.load(f"{folder.path}/{file}", MAX_SKILL_BYTES, parse_skill).name == name:
                    return folder.path, True
        elif not is_at_depth_limit(folder) and paths.relative(folder.real, top.real) is not None:
            for below in folders_below(entries):
                walk.enter(folder.child(reader, below, entries[below]))
    if taken:
        raise InstallError(
            f"{paths.join(root, taken)} is in the way, and does not hold a skill named {name!r}"
        )
    return paths.join(root, wanted), False
