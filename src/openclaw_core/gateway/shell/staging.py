"""Puts a session's copy of the workspace where a sandbox can reach it, and reads it back.

What comes back was written by the command, so only regular files count, and no link is followed.
"""

import errno
import io
import os
import stat
import tarfile
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import IO

from ...tools.files import MOST_COPIED_BYTES, MOST_COPIED_FILES

Tree = Mapping[str, bytes]


def write_tree(folder: Path, files: Tree) -> None:
    folder.mkdir()
    for name, data in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        path.chmod(_mode(data))


def read_tree(folder: Path) -> Tree:
    def found() -> Iterator[tuple[str, int, Callable[[], bytes]]]:
        def stop(error: OSError) -> None:
            raise error  # Or the files of a folder that cannot be listed would pass for deleted.

        for above, _, names in os.walk(folder, onerror=stop):
            for path in (Path(above, name) for name in names):
                if stat.S_ISREG((info := path.lstat()).st_mode):
                    yield path.relative_to(folder).as_posix(), info.st_size, path.read_bytes

    return _within_limits(found())


def pack(files: Tree) -> bytes:
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            member.size, member.mode, member.mtime = len(data), _mode(data), int(time.time())
            archive.addfile(member, io.BytesIO(data))
    return packed.getvalue()


def unpack(stream: IO[bytes]) -> Tree:
    with tarfile.open(fileobj=stream, mode="r|") as archive:

        def content(member: tarfile.TarInfo) -> bytes:
            return (archive.extractfile(member) or io.BytesIO()).read()

        members = (each for each in archive if each.isreg())
        return _within_limits(
            (each.name.removeprefix("./"), each.size, partial(content, each)) for each in members
        )


def _within_limits(found: Iterable[tuple[str, int, Callable[[], bytes]]]) -> Tree:
    files, room = dict[str, bytes](), MOST_COPIED_BYTES
    for name, size, read in found:
        if (room := room - size) < 0 or len(files) >= MOST_COPIED_FILES:
            raise OSError(errno.EFBIG, "the command left too much in the workspace")
        files[name] = read()
    return files


def _mode(data: bytes) -> int:
    """A Host tells no permissions, so a program is told by its first bytes."""
    return 0o755 if data.startswith((b"#!", b"\x7fELF")) else 0o644
