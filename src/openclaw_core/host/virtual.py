"""A machine that exists only in memory."""

import errno
import posixpath
import threading
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager

from ..errors import as_path, expect
from ..text import paths
from .base import EntryKind, WritableHost
from .faults import not_regular, os_error, too_large
from .machine import Clock, Machine


class VirtualHost(WritableHost):
    """Files in memory, beside a `Machine`, whose arguments it takes.

    `files` maps each path to its text or bytes, and is copied. Relative paths start at `/`.

    >>> VirtualHost({"/ws/SOUL.md": "Be brief."}).entries("/ws")
    {'SOUL.md': 'file'}
    """

    def __init__(
        self,
        files: Mapping[str, str | bytes],
        env: Mapping[str, str] | None = None,
        bins: Iterable[str] = (),
        platform: str = "linux",
        clock: Clock | None = None,
    ) -> None:
        super().__init__(Machine(env, bins, platform, clock))
        # A node is a file's bytes or a folder's entries, which also serve as its stamp.
        self._nodes: dict[str, bytes | dict[str, EntryKind]] = {"/": {}}
        self._guard = threading.RLock()
        self._locks: dict[str, AbstractContextManager[object]] = {}
        expect("files", files, Mapping)
        for path, content in files.items():
            expect("a file's content", content, str | bytes)
            self.replace(
                as_path("a file's name", path), content.encode() if isinstance(content, str) else content
            )

    def resolve(self, path: str) -> str:
        path = as_path("path", path)
        if self.platform == "win32":
            path = path.replace("\\", "/")
        path = posixpath.normpath(paths.anchor(path, "/"))
        return path + "/" if path[1:] == ":" else path

    def stamps(self, paths: Sequence[str]) -> list[object]:
        with self._guard:
            nodes = [self._nodes.get(self._key(path)) for path in paths]
            return [dict(node) if isinstance(node, dict) else node for node in nodes]

    def entries(self, folder: str) -> dict[str, EntryKind]:
        with self._guard:
            node = self._node(folder)
            if isinstance(node, bytes):
                raise os_error(errno.ENOTDIR, folder)
            return dict(node)

    def read(self, path: str, limit: int) -> bytes:
        data = self._node(path)
        if isinstance(data, dict):
            raise not_regular(path)
        if len(data) > limit:
            raise too_large(path, limit)
        return data

    def create(self, path: str, data: bytes, mode: int = 0o666) -> None:
        with self._guard:
            if self._key(path) in self._nodes:
                raise os_error(errno.EEXIST, path)
            self._put(self.resolve(path), data)

    def replace(self, path: str, data: bytes, mode: int = 0o666) -> None:
        with self._guard:
            if isinstance(self._nodes.get(self._key(path)), dict):
                raise os_error(errno.EISDIR, path)
            self._put(self.resolve(path), data)

    def remove(self, path: str) -> None:
        with self._guard:
            node = self._node(path)
            for name in [] if isinstance(node, bytes) else list(node):
                self.remove(paths.join(path, name))
            key = self._key(path)
            siblings = self.entries(paths.parent(key)).items()
            self._nodes[paths.parent(key)] = {
                name: kind for name, kind in siblings if self.machine.fold(name) != paths.basename(key)
            }
            del self._nodes[key]

    def lock(self, path: str, mode: int = 0o666) -> AbstractContextManager[object]:
        return self._locks.setdefault(self._key(path), threading.Lock())

    def _key(self, path: str) -> str:
        return self.machine.fold(self.resolve(path))

    def _node(self, path: str) -> bytes | dict[str, EntryKind]:
        node = self._nodes.get(self._key(path))
        if node is None:
            raise os_error(errno.ENOENT, path)
        return node

    def _put(self, path: str, node: bytes | dict[str, EntryKind]) -> None:
        folder = paths.parent(path)
        if folder != path and self.machine.fold(path) not in self._nodes:
            if self.machine.fold(folder) not in self._nodes:
                self._put(folder, {})
            siblings = self._nodes[self.machine.fold(folder)]
            if isinstance(siblings, bytes):
                raise os_error(errno.ENOTDIR, folder)
            siblings[paths.basename(path)] = "file" if isinstance(node, bytes) else "folder"
        self._nodes[self.machine.fold(path)] = node
