"""The Host."""

import errno
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, field
from functools import partial
from typing import Self

from ...errors import UsageError, expect
from ..base import EntryKind, WritableHost
from ..faults import os_error
from ..machine import Clock, Machine
from .locks import Locks
from .mirror import Mirror
from .reading import Node, Reading
from .server import Server
from .writing import Writing

_LONGEST_PATH_BYTES = 2_000  # An index takes no more.
_DEEPEST = 128
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_FILES_AHEAD = 128
_BYTES_AHEAD = 64 * 1024


@dataclass
class _Call:
    """What a view holds. The files last `stamped` together are likely to be read in turn."""

    has_caught_up: bool = False
    stamped: Sequence[str] = ()
    ahead: dict[str, tuple[Node, bytes]] = field(default_factory=dict)


class PostgresHost(WritableHost):
    """Files in PostgreSQL 14 or newer, beside a `Machine`, whose arguments it takes.

    It needs the extra `postgres`. It connects, and makes its tables, when first used. If a connection is
    lost, the call raises HostError, this object's locks are gone, and the next call connects anew.

    Args:
        dsn: A URL or a libpq connection string.
        tenant: Each name has a tree of its own, from which no path leads to another's.
        connections: The most that it opens.

    Raises:
        UsageError: `dsn` cannot be read.
    """

    _call: _Call | None  # Only a view has one.

    def __init__(
        self,
        dsn: str,
        env: Mapping[str, str] | None = None,
        bins: Iterable[str] = (),
        platform: str = "linux",
        clock: Clock | None = None,
        *,
        tenant: str = "default",
        connections: int = 8,
    ) -> None:
        expect("dsn", dsn, str)
        expect("connections", connections, int)
        if connections < 2:
            raise UsageError("connections must be at least 2")
        super().__init__(Machine(env, bins, platform, clock))
        self._server = Server(dsn, connections)
        self._locks = Locks(self._server)
        self._serve(tenant)

    def for_tenant(self, tenant: str) -> Self:
        """Another tenant's host, which shares this one's connections and machine."""
        other = copy(self)
        other._serve(tenant)
        return other

    def close(self) -> None:
        """Close the connections. A later call would open them again."""
        self._server.close()

    def view(self) -> Self:
        """A copy that asks once what has changed, and answers from what it knows of the rest."""
        view = copy(self)
        view._call = _Call()
        return view

    def stamps(self, paths: Sequence[str]) -> list[object]:
        if call := self._caught_up():
            call.stamped = paths if len(paths) > 1 else call.stamped
            if (known := self._mirror.known(paths)) is not None:
                return known
        names = list(map(self.resolve, paths))
        nodes = (self._mirror if call else self._reading).nodes(list(filter(_is_storable, names)))
        return [nodes.get(name) for name in names]

    def entries(self, folder: str) -> Mapping[str, EntryKind]:
        folder = self._name(folder)
        return (
            self._mirror.entries(folder) if self._caught_up() else self._reading.listings(folder)[0][folder]
        )

    def read(self, path: str, limit: int) -> bytes:
        path = self._name(path)
        if call := self._call:
            if path not in call.ahead and path in call.stamped:
                following = call.stamped[call.stamped.index(path) :][:_FILES_AHEAD]
                call.ahead = self._reading.contents(list(filter(_is_storable, following)), _BYTES_AHEAD)
            node, data = call.ahead.pop(path, (None, b""))
            if node and node.size == len(data) <= limit and self._mirror.known([path]) == [node]:
                return data
        return self._reading.read(path, limit)

    def tail(self, path: str, size: int) -> bytes:
        return self._reading.tail(self._name(path), size)

    def create(self, path: str, data: bytes, mode: int = 0o666) -> None:
        with self._writing() as writing:
            writing.create(self._name(path), data)

    def replace(self, path: str, data: bytes, mode: int = 0o666) -> None:
        with self._writing() as writing:
            writing.replace(self._name(path), data)

    def append(self, path: str, data: bytes) -> None:
        with self._writing() as writing:
            writing.append(self._name(path), data)

    def swap(self, path: str, old: bytes, new: bytes) -> bool:
        with self._writing() as writing:
            return writing.swap(self._name(path), old, new)

    def move(self, source: str, target: str) -> None:
        with self._writing() as writing:
            writing.move(self._name(source), self._name(target))

    def remove(self, path: str) -> None:
        with self._writing() as writing:
            writing.remove(self._name(path))

    @contextmanager
    def lock(self, path: str, mode: int = 0o666) -> Iterator[None]:
        """If it is lost with its connection, the thread that holds it can write no more until it lets go."""
        with self._locks.hold(self.tenant, self._name(path)):
            self._call = self._call and _Call()
            yield

    def storage_id(self) -> object:
        """The same for all hosts that have these very files, however their server is named."""
        with self._server.linked() as link:
            return link.tables, self.tenant

    def __repr__(self) -> str:
        return f"<PostgresHost {self._server.address}, tenant {self.tenant}>"

    def _serve(self, tenant: str) -> None:
        expect("tenant", tenant, str)
        if not (0 < len(tenant) <= 128 and tenant.isprintable()):
            raise UsageError("a tenant's name has 1 to 128 printable characters")
        self.tenant, self._reading = tenant, Reading(self._server, tenant)
        self._mirror = Mirror(self._reading)
        self._call = None

    def _caught_up(self) -> _Call | None:
        """None unless this is a view."""
        if (call := self._call) and not call.has_caught_up:
            self._mirror.catch_up()
            call.has_caught_up = True
        return call

    @contextmanager
    def _writing(self) -> Iterator[Writing]:
        self._call = self._call and _Call()
        with self._server.connection() as connection, connection.transaction():
            yield Writing(connection, self.tenant, partial(self._locks.check, connection))

    def _name(self, path: str) -> str:
        if not _is_storable(name := self.resolve(path)):
            raise os_error(errno.EINVAL, ascii(path))
        return name


def _is_storable(path: str) -> bool:
    return (
        not _UNSTORABLE.search(path)
        and len(path.encode()) <= _LONGEST_PATH_BYTES
        and path.count("/") <= _DEEPEST
    )
