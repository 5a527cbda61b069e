"""One tenant's files, as they are now. Each read is one statement, and so sees one moment."""

import errno
from collections.abc import Sequence
from typing import NamedTuple

from ...text import paths
from ..base import EntryKind
from ..faults import not_regular, os_error, too_large
from .server import Server

_MOST_FOLDERS_AHEAD = 5_000
_MOST_NAMES_AHEAD = 64

_NODES = "SELECT path, version::text, size FROM openclaw_files WHERE tenant = %s AND path = ANY(%s)"
_LISTING = """
SELECT path, version::text, size FROM openclaw_files WHERE tenant = %(tenant)s AND path = %(folder)s
UNION ALL
SELECT path, version::text, size FROM openclaw_files WHERE tenant = %(tenant)s AND parent = %(folder)s
"""
_AND_BELOW = f"""{_LISTING}
UNION ALL
SELECT below.* FROM (
    SELECT path FROM openclaw_files WHERE tenant = %(tenant)s AND parent = %(folder)s AND size IS NULL
    LIMIT {_MOST_FOLDERS_AHEAD}
) AS folder, LATERAL (
    SELECT path, version::text, size FROM openclaw_files WHERE tenant = %(tenant)s AND parent = folder.path
    LIMIT {_MOST_NAMES_AHEAD + 1}
) AS below
"""
_CONTENTS = """
SELECT path, version::text, size, (
    SELECT string_agg(data, '' ORDER BY start) FROM openclaw_pieces WHERE file = id AND size <= %s
) FROM openclaw_files WHERE tenant = %s AND path = ANY(%s)
"""
_TAIL = """
SELECT size, (
    SELECT string_agg(data, '' ORDER BY start) FROM openclaw_pieces WHERE file = id AND start >= (
        SELECT max(start) FROM openclaw_pieces WHERE file = id AND start <= greatest(0, size - %s)
    )
) FROM openclaw_files WHERE tenant = %s AND path = %s
"""


class Node(NamedTuple):
    """It serves as its own stamp. A folder has no `size`."""

    version: str
    size: int | None


Listings = dict[str, dict[str, EntryKind]]


class Reading:
    def __init__(self, server: Server, tenant: str) -> None:
        self.server, self.tenant = server, tenant

    def nodes(self, names: Sequence[str]) -> dict[str, Node]:
        """Those that exist."""
        with self.server.connection() as connection:
            rows = connection.execute(_NODES, [self.tenant, list(names)]).fetchall()
        return {path: Node(version, size) for path, version, size in rows}

    def listings(self, folder: str, *, ahead: bool = False) -> tuple[Listings, dict[str, Node]]:
        """That of the folder, and what is in it. `ahead` adds those of its small folders."""
        with self.server.connection() as connection:
            wanted = {"tenant": self.tenant, "folder": folder}
            rows = connection.execute(_AND_BELOW if ahead else _LISTING, wanted).fetchall()
        nodes = {path: Node(version, size) for path, version, size in rows}
        if folder != "/" and (folder not in nodes or nodes[folder].size is not None):
            raise os_error(errno.ENOTDIR if folder in nodes else errno.ENOENT, folder)
        found: Listings = {folder: {}}
        for path, node in nodes.items():
            if path != folder:
                names = found.setdefault(paths.parent(path), {})
                names[paths.basename(path)] = "folder" if node.size is None else "file"
        whole = {path: names for path, names in found.items() if len(names) <= _MOST_NAMES_AHEAD}
        return whole | {folder: found[folder]}, nodes

    def contents(self, names: Sequence[str], limit: int) -> dict[str, tuple[Node, bytes]]:
        """Of those that exist. One that is over `limit` comes without its content."""
        with self.server.connection() as connection:
            rows = connection.execute(_CONTENTS, [limit, self.tenant, list(names)], binary=True).fetchall()
        return {path: (Node(version, size), data or b"") for path, version, size, data in rows}

    def read(self, path: str, limit: int) -> bytes:
        if (found := self.contents([path], limit).get(path)) is None:
            raise os_error(errno.ENOENT, path)
        (_, size), data = found
        if size is None or size > limit:
            raise not_regular(path) if size is None else too_large(path, limit)
        return data

    def tail(self, path: str, size: int) -> bytes:
        with self.server.connection() as connection:
            row = connection.execute(_TAIL, [size, self.tenant, path], binary=True).fetchone()
        if row is None or row[0] is None:
            raise not_regular(path) if row else os_error(errno.ENOENT, path)
        data: bytes = row[1] or b""
        return data[max(0, len(data) - size) :]
