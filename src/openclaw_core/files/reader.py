"""Reads through a Host, and notes everything that it saw.

A result made only from what one Reader saw is still right for as long as that Reader would see the
same again. Checking this takes a stamp for each path, and no read. Each stamp is taken before its
read, so an edit that lands between the two is caught on the next turn.
"""

import errno
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from ..host.base import EntryKind, Host
from ..host.faults import code_of
from .cache import MEBIBYTE, Cache

Known = dict[Hashable, tuple[object, Any, int]]  # The stamp, what was made of the content, and its size.
type Parser[T] = Callable[[str, bytes], T]

_BATCH = 64

# Faults that last until the path itself changes. After any other, the next turn tries again.
_LASTING = {errno.ENOENT, errno.ENOTDIR, errno.EISDIR, errno.EFBIG, errno.EINVAL, errno.ELOOP}


class Reader:
    """`known` holds the reads of an earlier Reader. Those whose stamp is unchanged are not repeated.

    `taken` are stamps that were taken just now, and need not be taken again.
    """

    def __init__(
        self, host: Host, known: Known | None = None, taken: Mapping[str, object] | None = None
    ) -> None:
        self.host = host
        self.loaded: Known = {}
        self._known, self._taken = known or {}, taken or {}
        self._stamps: dict[str, object] = {}
        self._present: dict[str, bool] = {}
        self._variables: dict[str, str | None] = {}
        self._links: dict[str, str] = {}
        self._wanted: set[str] = set()
        self._programs: dict[str, str] = {}
        self._reliable = True

    def finish(self) -> Known:
        """Let go of what only the reading needed. Returns what the next Reader may reuse."""
        self._known, self._taken = {}, {}
        return self.loaded

    def changes(self, host: Host) -> dict[str, object] | None:
        """None if all that it saw still holds. Else the stamps of its paths as they are now."""
        stamps = host.stamps(list(self._stamps)) if self._stamps else []
        if stamps == list(self._stamps.values()) and self._rest_holds(host):
            return None
        return dict(zip(self._stamps, stamps, strict=True))

    def _rest_holds(self, host: Host) -> bool:
        present = self._present
        return (
            self._reliable
            and (
                not present
                or [each is not None for each in host.stamps(list(present))] == list(present.values())
            )
            and list(map(host.resolve, self._links)) == list(self._links.values())
            and list(map(host.getenv, self._variables)) == list(self._variables.values())
            and (not self._wanted or host.programs(self._wanted) == self._programs)
        )

    def getenv(self, name: str, configured: Mapping[str, str] | None = None) -> str | None:
        """A variable's value. If it is unset or blank, the `configured` one or None."""
        if name not in self._variables:
            self._variables[name] = self.host.getenv(name)
        value = self._variables[name]
        return value if value and value.strip() else (configured or {}).get(name)

    def programs(self, names: Collection[str]) -> Mapping[str, str]:
        if unknown := set(names) - self._wanted:
            self._wanted |= unknown
            self._programs.update(self.host.programs(unknown))
        return self._programs

    def follow(self, link: str) -> str:
        """Where a link leads. A chain of links can be bent without touching either of its ends."""
        real = self._links[link] = self.host.resolve(link)
        return real

    def resolve(self, path: str) -> str:
        """`follow`, for a path that seldom holds a link and is not worth checking again if it has none."""
        real = self.host.resolve(path)
        if real != path:
            self._links[path] = real
        return real

    def exists(self, path: str) -> bool:
        """Whether anything is there. A change to it is not watched."""
        if path not in self._present:
            self._present[path] = self.host.stamps([path])[0] is not None
        return self._present[path]

    def watch(self, path: str) -> object:
        """The path's stamp, None if nothing is there."""
        if path not in self._stamps:
            try:
                self._stamps[path] = (
                    self._taken[path] if path in self._taken else self.host.stamps((path,))[0]
                )
            except OSError:
                self._reliable = False
                raise
        return self._stamps[path]

    def watch_all(self, paths: Sequence[str]) -> None:
        if self._taken:
            self._stamps = {path: self._taken[path] for path in paths if path in self._taken} | self._stamps
        if unseen := [path for path in paths if path not in self._stamps]:
            self._stamps.update(zip(unseen, self.host.stamps(unseen), strict=True))

    def entries(self, folder: str) -> Mapping[str, EntryKind]:
        return self._reuse(folder, folder, lambda: (self.host.entries(folder), 0))

    def load[T](self, path: str, limit: int, parse: Parser[T]) -> T:
        """`parse(path, content)`, called again only if the file has changed."""

        def read() -> tuple[T, int]:
            data = self.host.read(path, limit)
            return parse(path, data), len(data)

        return self._reuse(path, (path, limit, parse), read)

    def preload[T](self, paths: Sequence[str], limit: int, parse: Parser[T]) -> None:
        """Get ahead of many `load` calls on small files. Taking each step for a batch at once is faster."""
        self.watch_all(paths)
        for start in range(0, len(paths), _BATCH):
            contents = []
            for path in paths[start : start + _BATCH]:
                known, stamp = self._known.get((path, limit, parse)), self._stamps[path]
                if stamp is not None and (known is None or known[0] != stamp):
                    with suppress(OSError):  # `load` will meet it again, and report it.
                        contents.append((path, stamp, self.host.read(path, limit)))
            for path, stamp, data in contents:
                self.loaded[path, limit, parse] = (stamp, parse(path, data), len(data))

    def note_failure(self, path: str, error: OSError) -> None:
        """Have the next turn try again, unless the fault will last until the path changes."""
        # A file that has a stamp but was not found was being replaced just then.
        code = code_of(error)
        if code not in _LASTING or (self.watch(path) is not None and code == errno.ENOENT):
            self._reliable = False

    def _reuse[T](self, path: str, key: Hashable, read: Callable[[], tuple[T, int]]) -> T:
        stamp = self.watch(path)
        entry = self.loaded.get(key) or self._known.get(key)
        if entry is None or entry[0] != stamp:
            try:
                entry = (stamp, *read())
            except OSError as error:
                self.note_failure(path, error)
                raise
        if stamp is None:
            self._reliable = False  # It appeared after its stamp was taken.
        else:
            self.loaded[key] = entry
        value: T = entry[1]
        return value


class FreshCache[T]:
    """Results of loading, each checked against the Host whenever it is asked for.

    A result counts toward `most_bytes` with the size of the files that it was made from.
    """

    def __init__(self, most: int, most_bytes: int = 16 * MEBIBYTE) -> None:
        self._results: Cache[tuple[Reader, T, object]] = Cache(most, most_bytes)
        self._latest: Known = {}

    def get(self, host: Host, key: Hashable, load: Callable[[Reader], T], basis: object = None) -> T:
        """`key` must cover all that `load` uses other than its Reader and its `basis`."""
        cached, taken = self._results.get(key), None
        if cached and cached[2] is basis and (taken := cached[0].changes(host)) is None:
            return cached[1]
        reader = Reader(host, cached[0].loaded if cached else self._latest, taken)
        value = load(reader)
        self._latest = reader.finish()
        self._results.put(key, (reader, value, basis), sum(size for _, _, size in reader.loaded.values()))
        return value
