"""Puts a session's copy of the workspace where a sandbox can reach it, and reads it back.

What comes back was written by the command, so only regular files count, and no link is followed.
"""

import errno
import io
import os
import stat
import sys
import tarfile
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, NamedTuple

from ...text import paths
from ...tools.copies import MOST_COPIED_BYTES, MOST_COPIED_FILES
from .process import run_process

Tree = Mapping[str, bytes]

OPEN_UP = "chmod -R u+rwX"  # A command may have closed its files to us.
_TIDYING_SECONDS = 120


class Left(NamedTuple):
    """What a command left. `others` are links and the like."""

    files: dict[str, bytes]
    folders: list[str]
    others: list[str]

    def new_empty_folders(self, before: Tree) -> list[str]:
        filled = {name.rpartition("/")[0] for name in (*self.files, *self.folders, *self.others)}
        old = {above for name in before for above in paths.lineage(name)[:-1]}
        return sorted(set(self.folders) - filled - old)


class _Entry(NamedTuple):
    """Only a regular file has `read`."""

    name: str
    is_folder: bool
    size: int
    read: Callable[[], bytes] | None


@contextmanager
def staged(files: Tree) -> Iterator[Path]:
    """A temporary folder that holds them."""
    with TemporaryDirectory(prefix="openclaw-sandbox-", ignore_cleanup_errors=True) as scratch:
        (folder := Path(scratch, "workspace")).mkdir()
        for name, data in files.items():
            path = folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
            path.chmod(_mode(data))
        yield folder


def read_back(folder: Path) -> Left | str:
    """Or why it cannot be read whole. A part will not do, since the rest would pass for deleted."""

    def found() -> Iterator[_Entry]:
        waiting = [""]
        while waiting:
            for path in (folder / (above := waiting.pop())).iterdir():
                info, name = path.lstat(), above + path.name
                if is_folder := stat.S_ISDIR(info.st_mode):
                    waiting.append(f"{name}/")
                read = path.read_bytes if stat.S_ISREG(info.st_mode) else None
                yield _Entry(name, is_folder, info.st_size, read)

    if sys.platform != "win32":
        run_process([*OPEN_UP.split(), str(folder)], _TIDYING_SECONDS, os.environ)
    try:
        return _within_limits(found())
    except OSError as error:
        return str(error.strerror)


def pack(files: Tree) -> bytes:
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            member.size, member.mode, member.mtime = len(data), _mode(data), int(time.time())
            archive.addfile(member, io.BytesIO(data))
    return packed.getvalue()


def unpack(stream: IO[bytes]) -> Left:
    with tarfile.open(fileobj=stream, mode="r|") as archive:

        def entry(member: tarfile.TarInfo) -> _Entry:
            name = member.name.removeprefix("./")
            file = archive.extractfile(member) if member.isreg() else None
            return _Entry(name, member.isdir(), member.size, file.read if file else None)

        return _within_limits(entry(each) for each in archive if each.name != ".")


def _within_limits(found: Iterable[_Entry]) -> Left:
    left, room = Left({}, [], []), MOST_COPIED_BYTES
    for count, (name, is_folder, size, read) in enumerate(found):
        if (room := room - (size if read else 0)) < 0 or count >= MOST_COPIED_FILES:
            raise OSError(errno.EFBIG, f"over {MOST_COPIED_FILES:,} files or {MOST_COPIED_BYTES:,} bytes")
        if read:
            left.files[name] = read()
        else:
            (left.folders if is_folder else left.others).append(name)
    return left


def _mode(data: bytes) -> int:
    """A Host tells no permissions, so a program is told by its first bytes."""
    return 0o755 if data.startswith((b"#!", b"\x7fELF")) else 0o644
