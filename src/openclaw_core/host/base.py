"""What the library asks of the outside world: a store of files, beside a machine."""

import errno
import io
import posixpath
import sys
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from datetime import datetime
from typing import Literal

from ..errors import as_path
from .faults import os_error
from .machine import LocalMachine, Machine

EntryKind = Literal["file", "folder", "link", "other"]

PRIVATE = 0o600


class Host(ABC):
    """Files to read, and the machine on which skills would run. For new storage, write three methods.

    Paths are absolute and use forward slashes. Raise OSError for a problem with one file, which
    becomes a Diagnostic, and HostError for a fault of the storage as a whole, which reaches the
    caller. Methods may be called from any thread. `openclaw_core.host.contract` tests a host.

    Args:
        machine: By default, this computer.
    """

    def __init__(self, machine: Machine | None = None) -> None:
        self.machine = machine or LocalMachine()

    @abstractmethod
    def stamps(self, paths: Sequence[str]) -> list[object]:
        """For each path, links followed: None if nothing is there, else a mark of its present state.

        Two marks may be equal only if the file's content, or the folder's list of names, is the same.
        """

    @abstractmethod
    def entries(self, folder: str) -> Mapping[str, EntryKind]:
        """The names in a folder, links not followed. Raises FileNotFoundError or NotADirectoryError."""

    @abstractmethod
    def read(self, path: str, limit: int) -> bytes:
        """A regular file's content. Raises FileNotFoundError, or OSError with EFBIG past `limit` bytes."""

    def resolve(self, path: str) -> str:
        """The absolute path, which need not exist. Storage that has links must follow them here."""
        return posixpath.normpath("/" + as_path("path", path).lstrip("/"))

    def view(self) -> Host:
        """The host to use for one call. Remote storage can answer all of that call from one listing."""
        return self

    @property
    def platform(self) -> str:
        """`linux`, `darwin` or `win32`."""
        return self.machine.platform

    def now(self) -> datetime:
        """The time, in the user's zone."""
        return self.machine.now()

    def getenv(self, name: str) -> str | None:
        """The value of an environment variable, or None."""
        return self.machine.getenv(name)

    def env_names(self) -> Collection[str]:
        """The names of all environment variables."""
        return list(self.machine.env)

    def programs(self, names: Collection[str]) -> Mapping[str, str]:
        """The path of each of `names` that is a program on the machine."""
        return self.machine.programs(names)


class WritableHost(Host):
    """A Host that can also write, with three more methods. Add `lock` for MEMORY.md and a gateway's stores.

    Writes make missing folders, are durable when they return, and change nothing if they raise.
    `mode` holds POSIX permission bits, which storage without any may ignore.
    """

    @abstractmethod
    def create(self, path: str, data: bytes, mode: int = 0o666) -> None:
        """Write a new file, or raise FileExistsError."""

    @abstractmethod
    def replace(self, path: str, data: bytes, mode: int = 0o666) -> None:
        """Swap in new content at once: a reader sees all of the old or all of the new."""

    @abstractmethod
    def remove(self, path: str) -> None:
        """Delete a file, or a folder with all that is in it. Raises FileNotFoundError."""

    def lock(self, path: str, mode: int = 0o666) -> AbstractContextManager[object]:
        """Wait for the lock at `path`, and hold it against every other thread and process.

        It is never taken twice by one holder. Storage without locks raises `io.UnsupportedOperation`.
        """
        raise io.UnsupportedOperation("this storage has no locks")

    def append(self, path: str, data: bytes) -> None:
        """Add to the end of a file, or make it. Hold a `lock` if others may write it too."""
        exists = self.stamps([path])[0] is not None
        self.replace(path, self.read(path, sys.maxsize) + data if exists else data)

    def swap(self, path: str, old: bytes, new: bytes) -> bool:
        """`replace`, but only if the file still holds `old`, and keeping its permissions. True if it did.

        Hold a `lock` too: this guards against those who take none, such as an editor.
        """
        is_unchanged = self.read(path, sys.maxsize) == old
        if is_unchanged:
            self.replace(path, new, PRIVATE)
        return is_unchanged

    def tail(self, path: str, size: int) -> bytes:
        """The last `size` bytes of a file."""
        data = self.read(path, sys.maxsize)
        return data[max(0, len(data) - size) :]

    def move(self, source: str, target: str) -> None:
        """Rename a file or folder, or raise FileExistsError."""
        if self.stamps([target])[0] is not None:
            raise os_error(errno.EEXIST, target)
        try:
            for name in list(self.entries(source)):
                self.move(f"{source}/{name}", f"{target}/{name}")
        except NotADirectoryError:
            self.create(target, self.read(source, sys.maxsize))
        with suppress(FileNotFoundError):  # In an object store, a folder goes with its last file.
            self.remove(source)
