"""The real machine."""

import errno
import os
import sys
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager

from . import disk
from .base import EntryKind, WritableHost
from .faults import os_error, too_large
from .machine import Clock, LocalMachine


class LocalHost(WritableHost):
    """This computer's disk, beside a `LocalMachine`, whose arguments it takes.

    To check skills' gates against a container, subclass it and override `programs`.
    """

    def __init__(
        self, env: Mapping[str, str] | None = None, platform: str | None = None, clock: Clock | None = None
    ) -> None:
        super().__init__(LocalMachine(env, platform, clock))

    def stamps(self, paths: Sequence[str]) -> list[object]:
        return disk.stamps(paths)

    def entries(self, folder: str) -> dict[str, EntryKind]:
        with os.scandir(folder) as found:
            return {
                entry.name: "file" if entry.is_file(follow_symlinks=False) else _other_kind(entry)
                for entry in found
            }

    def read(self, path: str, limit: int) -> bytes:
        descriptor, size = disk.open_regular(path, os.O_RDONLY)
        try:
            data = b"" if size > limit else os.read(descriptor, size + 1)
            # Any other length than promised means that the file is changing, or that the read was short.
            while size <= limit and len(data) != size:
                size = len(data)
                data += os.read(descriptor, max(0, limit + 1 - size))
        finally:
            os.close(descriptor)
        if size > limit:
            raise too_large(path, limit)
        return data

    def resolve(self, path: str) -> str:
        try:
            real = os.path.realpath(path, strict=True)
        except ValueError:
            raise os_error(errno.EINVAL, ascii(path)) from None  # A NUL, or a name that cannot be encoded.
        except OSError as error:
            # Past a loop, `realpath` would give a path that opens though its links are unresolved.
            real = os.path.abspath(path) if error.errno == errno.ELOOP else os.path.realpath(path)
        return real.replace(os.sep, "/")

    def create(self, path: str, data: bytes, mode: int = 0o666) -> None:
        disk.create(path, data, mode)

    def append(self, path: str, data: bytes) -> None:
        disk.append(path, data)

    def tail(self, path: str, size: int) -> bytes:
        descriptor, length = disk.open_regular(path, os.O_RDONLY)
        with open(descriptor, "rb", buffering=0) as file:
            file.seek(max(0, length - size))
            return file.read()

    def replace(self, path: str, data: bytes, mode: int = 0o666) -> None:
        disk.replace(path, data, mode)

    def swap(self, path: str, old: bytes, new: bytes) -> bool:
        return disk.swap(path, new, lambda: self.tail(path, len(old) + 1) == old)

    def move(self, source: str, target: str) -> None:
        disk.move(source, target)

    def remove(self, path: str) -> None:
        disk.remove(path)

    def lock(self, path: str, mode: int = 0o666) -> AbstractContextManager[object]:
        return disk.locked(path, mode & 0o644)


def _other_kind(entry: os.DirEntry[str]) -> EntryKind:
    if entry.is_symlink():
        return "link"
    # A Windows junction leads elsewhere as a link does, but `is_symlink` does not say so.
    if sys.platform == "win32" and entry.stat(follow_symlinks=False).st_reparse_tag:
        return "link"
    return "folder" if entry.is_dir(follow_symlinks=False) else "other"
