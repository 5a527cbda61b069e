"""A workspace on any fsspec file system: S3, GCS, a zip."""

import errno
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from copy import copy
from typing import Any

from ..errors import HostError, as_path, needs_extra
from ..text import paths
from .base import EntryKind, WritableHost
from .faults import not_regular, os_error, too_large
from .machine import Clock, Machine

with needs_extra("fsspec"):
    import fsspec

    from .remote_listing import RemoteFile, Tree, build_tree, list_below


class FsspecHost(WritableHost):
    """Files on S3, GCS, a zip or any other fsspec file system, beside a `Machine`, whose arguments it takes.

    It has no locks, so each entry of a note is a file of its own. It needs the extra `fsspec`.

    Args:
        storage: A file system, a protocol such as "s3", or a URL, which then stands for `/`.
        storage_options: For the backend.

    Raises:
        HostError: The storage cannot be opened.
    """

    def __init__(
        self,
        storage: Any,
        env: Mapping[str, str] | None = None,
        bins: Iterable[str] = (),
        platform: str = "linux",
        clock: Clock | None = None,
        **storage_options: Any,
    ) -> None:
        super().__init__(Machine(env, bins, platform, clock))
        self._fs, self._base = storage, ""
        if isinstance(storage, str):
            try:
                self._fs, base = fsspec.url_to_fs(
                    storage if "://" in storage else f"{storage}://", **storage_options
                )
            except (OSError, ValueError) as error:
                raise HostError(f"cannot open that storage ({type(error).__name__})") from error
            self._base = base.strip("/") if "://" in storage else ""
        self._listings: dict[str, Tree] | None = None

    def view(self) -> FsspecHost:
        """A copy that lists each folder once, with all that is below it."""
        view = copy(self)
        view._listings = {}
        return view

    def storage_id(self) -> object:
        """The same for hosts whose paths may name the same files."""
        return type(self._fs), self._base

    def resolve(self, path: str) -> str:
        path = as_path("path", path)
        if "://" in path:
            path = self._local(self._fs._strip_protocol(path))
        return super().resolve(path)

    def stamps(self, paths: Sequence[str]) -> list[object]:
        return list(map((self.view() if self._listings is None else self)._node, paths))

    def entries(self, folder: str) -> dict[str, EntryKind]:
        node = self._node(folder)
        if not isinstance(node, dict):
            raise os_error(errno.ENOENT if node is None else errno.ENOTDIR, folder)
        return node

    def read(self, path: str, limit: int) -> bytes:
        node = self._node(path)
        if not isinstance(node, RemoteFile) or node.is_link:
            raise os_error(errno.ENOENT, path) if node is None else not_regular(path)
        if node.size > limit:
            raise too_large(path, limit)
        with _faults():
            return bytes(self._fs.cat_file(self._remote(path)))

    def create(self, path: str, data: bytes, mode: int = 0o666) -> None:
        if self._node(path) is not None:  # For stores that ignore the request's own condition.
            raise os_error(errno.EEXIST, path)
        self._write(path, data, "create")

    def replace(self, path: str, data: bytes, mode: int = 0o666) -> None:
        self._write(path, data, "overwrite")

    def remove(self, path: str) -> None:
        # Entry by entry, because fsspec's `rm` takes a path for a glob.
        tree = self._list(self.resolve(path))
        if not tree:
            raise os_error(errno.ENOENT, path)
        for name in sorted(tree, reverse=True):
            with suppress(FileNotFoundError), _faults():
                if isinstance(tree[name], RemoteFile):
                    self._fs.rm_file(self._remote(name))
                elif not self._fs.async_impl:
                    self._fs.rmdir(self._remote(name))

    def _remote(self, path: str) -> str:
        return str(self._fs.root_marker + (self._base + self.resolve(path)).strip("/"))

    def _local(self, remote: str) -> str:
        below = paths.relative(remote.strip("/"), self._base)
        if below is None:
            raise HostError(f"{remote} lies outside {self._base}")
        return "/" + below

    def _write(self, path: str, data: bytes, mode: str) -> None:
        with _faults():
            # On an object store there are no folders to make, and trying may need the right to make buckets.
            if not self._fs.async_impl:
                self._fs.makedirs(self._remote(paths.parent(self.resolve(path))), exist_ok=True)
            self._fs.pipe_file(self._remote(path), data, mode=mode)
        if self._listings:
            self._listings.clear()

    def _node(self, path: str) -> RemoteFile | dict[str, EntryKind] | None:
        path, listings = self.resolve(path), {} if self._listings is None else self._listings
        for top, tree in listings.items():
            if paths.relative(path, top) is not None:
                return tree.get(path)
        listings[path] = self._list(path)
        return listings[path].get(path)

    def _list(self, top: str) -> Tree:
        with _faults():
            found = list_below(self._fs, self._remote(top))
        # A key such as `a//b` or `a/../b` is legal in a store, but is no path.
        named = ((self._local(name), info) for name, info in found.items())
        return build_tree(top, {path: info for path, info in named if path == self.resolve(path)})


@contextmanager
def _faults() -> Iterator[None]:
    """Backends raise errors of their own. All but a plain answer about one path are faults."""
    try:
        yield
    except FileNotFoundError as error:
        raise os_error(errno.ENOENT, str(error)) from None
    except FileExistsError as error:
        raise os_error(errno.EEXIST, str(error)) from None
    except Exception as error:
        # The backend's message is left to the traceback: it may hold a signed URL.
        raise HostError(f"the storage failed ({type(error).__name__})") from error
