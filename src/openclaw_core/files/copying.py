"""Copies a workspace or a state folder from one host to another."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from ..errors import StrPath, UsageError, as_path, expect, expect_function, host_faults
from ..host.base import PRIVATE, EntryKind, Host, WritableHost
from ..host.choice import may_be_same, readable, writable
from ..text import paths

_LARGEST_FILE = 512 * 1024 * 1024
# What belongs to the place and not to its content: a git backup, our locks, and our unfinished writes.
_STAYS = re.compile(r"(?:^|/)(?:\.git|\.lock|\.turn\.lock|\.openclaw/\w+\.lock|\.[0-9a-f]{16}\.tmp)$", re.I)


@dataclass(frozen=True, slots=True)
class Copied:
    """The files that were `written`, `removed`, or `unchanged`, and any links that were `skipped`."""

    written: tuple[str, ...]
    removed: tuple[str, ...]
    unchanged: tuple[str, ...]
    skipped: tuple[str, ...]


@host_faults
def copy_folder(
    source: StrPath,
    target: StrPath,
    *,
    source_host: Host | None = None,
    target_host: WritableHost | None = None,
    mirror: bool = False,
    dry_run: bool = False,
    progress: Callable[[int, int], object] | None = None,
) -> Copied:
    """Copy all files below a folder. Each is written whole, so a copy that broke off can be run again.

    `.git` is neither copied nor touched. A link is not copied, since its copy would lose its audience.

    Args:
        source_host, target_host: By default, this computer.
        mirror: Replace the target's files that differ, and remove those that the source lacks.
        dry_run: Change nothing.
        progress: Called with `(done, total)` files.

    Raises:
        UsageError: A file would be overwritten without `mirror`, or the folders cannot be right. Nothing
            was changed.
        HostError: The storage failed, or a file is over 512 MiB.
    """
    expect("mirror", mirror, bool)
    expect_function("progress", progress)
    old, new = _Side(readable(source_host), source), _Side(writable(target_host), target)
    files = [name for name, kind in old.kinds.items() if kind == "file"]
    _check(old, new, files, mirror)
    # Each is in the way of a file: a folder or link in its place, or a file or link in that of its folder.
    blocking = [name for name, kind in new.kinds.items() if old.kinds.get(name, kind) != kind]
    if blocking := [name for name in blocking if old.kinds[name] in ("file", "folder")]:
        raise UsageError(f"{paths.join(new.top, blocking[0])} is of another kind in the source; move it away")
    present = [name for name in files if name in new.kinds]
    unchanged = {name for name in present if old.read(name) == new.read(name)}
    if not mirror and (differing := [name for name in present if name not in unchanged]):
        raise UsageError(
            f"{len(differing):,} files differ in the target, such as {differing[0]}; mirror replaces them"
        )
    written = [name for name in files if name not in unchanged]
    skipped = [name for name, kind in old.kinds.items() if kind in ("link", "other")]
    spared = tuple(f"{name}/" for name in skipped)
    extra = (name for name, kind in new.kinds.items() if kind == "file" and name not in old.kinds)
    removed = [name for name in extra if mirror and not name.startswith(spared)]
    if not dry_run:
        # Where letter case is ignored, a new file would land on its old name. All else goes last.
        folded = set(map(str.casefold, written))
        new.remove(name for name in removed if name.casefold() in folded)
        for done, name in enumerate(written, 1):
            new.write(name, old.read(name))
            if progress:
                progress(done, len(written))
        new.remove(name for name in removed if name.casefold() not in folded)
    return Copied(tuple(written), tuple(removed), tuple(sorted(unchanged)), tuple(skipped))


class _Side:
    def __init__(self, host: Host, folder: StrPath) -> None:
        self.host, self.top = host.view(), host.resolve(as_path("folder", folder))
        self.storage = host
        self.kinds = dict(self._below("")) if self.host.stamps([self.top]) != [None] else {}

    def read(self, name: str) -> bytes:
        return self.host.read(paths.join(self.top, name), _LARGEST_FILE)

    def write(self, name: str, data: bytes) -> None:
        """Other storage keeps no permissions, so a new file is its owner's, and a script can be run."""
        host, path = writable(self.storage), paths.join(self.top, name)
        if name not in self.kinds:
            host.replace(path, data, 0o700 if data.startswith(b"#!") else PRIVATE)
        elif not host.swap(path, self.read(name), data):
            raise UsageError(f"{path} is being written by another program")

    def remove(self, names: Iterable[str]) -> None:
        for name in names:
            writable(self.storage).remove(paths.join(self.top, name))

    def _below(self, folder: str) -> Iterator[tuple[str, EntryKind]]:
        for entry, kind in sorted(self.host.entries(paths.join(self.top, folder)).items()):
            if not _STAYS.search(name := paths.join(folder, entry)):
                yield name, kind
                if kind == "folder":
                    yield from self._below(name)


def _check(old: _Side, new: _Side, files: list[str], mirror: bool) -> None:
    if not files:
        raise UsageError(f"there are no files in {old.top}")
    is_nested = any(paths.relative(a, b) is not None for a, b in ((old.top, new.top), (new.top, old.top)))
    if is_nested and may_be_same(old.storage, new.storage):
        raise UsageError("one of the folders lies in the other")
    if new.host.platform == "win32" and (odd := [name for name in files if re.search(r"[\\:]", name)]):
        raise UsageError(f"Windows cannot hold a file named {odd[0]!r}")
    others = [name for name, kind in new.kinds.items() if kind == "file"]
    if mirror and others and set(others).isdisjoint(files):
        raise UsageError(f"{new.top} shares no file with the source, so it is no copy to bring up to date")
