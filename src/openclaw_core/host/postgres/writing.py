"""The changes to one tenant's files, within one transaction.

A file is a row and its pieces, so an append adds a piece and rewrites nothing long. Changes to files that
exist run side by side. Those that add or remove a name take turns, which keeps the tree a tree.
"""

import errno
from collections.abc import Callable
from typing import NamedTuple

from psycopg import Connection

from ...text import paths
from ..faults import os_error

_PIECE_BYTES = 256 * 1024
_SHORT_BYTES = 1_900  # Up to this, PostgreSQL keeps a piece in its row.

_TOUCH = "version = DEFAULT, changed = DEFAULT"
# In the order of bytes, `0` follows `/`.
_SUBTREE = "tenant = %(tenant)s AND (path = %(top)s OR path > %(top)s || '/' AND path < %(top)s || '0')"
_APPEND = f"""
WITH resized AS (UPDATE openclaw_files SET size = %(size)s, {_TOUCH} WHERE id = %(id)s),
joined AS (
    UPDATE openclaw_pieces SET data = data || (%(pieces)b::bytea[])[1]
    WHERE file = %(id)s AND %(size)s - start <= {_SHORT_BYTES}
        AND start = (SELECT max(start) FROM openclaw_pieces WHERE file = %(id)s)
    RETURNING 1
)
INSERT INTO openclaw_pieces
SELECT %(id)s, %(start)s + (number - 1) * {_PIECE_BYTES}, piece
FROM unnest(%(pieces)b::bytea[]) WITH ORDINALITY AS added (piece, number)
WHERE NOT EXISTS (SELECT FROM joined)
"""
_HOLDS = "SELECT coalesce(string_agg(data, '' ORDER BY start), '') = %b FROM openclaw_pieces WHERE file = %s"
_MOVE = f"""
UPDATE openclaw_files SET {_TOUCH}, path = %(target)s || substr(path, length(%(top)s) + 1),
    parent = CASE path WHEN %(top)s THEN %(parent)s ELSE %(target)s || substr(parent, length(%(top)s) + 1) END
WHERE {_SUBTREE}
"""


class _Row(NamedTuple):
    id: int
    size: int | None


class Writing:
    """`check_locks` raises if the caller has lost one."""

    def __init__(self, connection: Connection, tenant: str, check_locks: Callable[[], None]) -> None:
        self._run, self._tenant, self._check_locks = connection.execute, tenant, check_locks
        check_locks()

    def create(self, path: str, data: bytes) -> None:
        self._take_turn()
        if self._find(path):
            raise os_error(errno.EEXIST, path)
        self._add(self._insert(path, 0), data)

    def replace(self, path: str, data: bytes) -> None:
        file = self._file(path)
        if file.size:
            self._run("DELETE FROM openclaw_pieces WHERE file = %s", [file.id])
        self._add(file._replace(size=0), data)

    def append(self, path: str, data: bytes) -> None:
        file = self._file(path)
        if data:
            self._add(file, data)

    def swap(self, path: str, old: bytes, new: bytes) -> bool:
        if (file := self._find(path)) is None:
            raise os_error(errno.ENOENT, path)
        is_unchanged = self._run(_HOLDS, [old, file.id]).fetchone() == (True,)
        if is_unchanged:
            self.replace(path, new)
        return is_unchanged

    def remove(self, path: str) -> None:
        self._take_turn()
        if path == "/":
            raise os_error(errno.EBUSY, path)
        deleted = self._run(
            f"DELETE FROM openclaw_files WHERE {_SUBTREE}", {"tenant": self._tenant, "top": path}
        )
        if not deleted.rowcount:
            raise os_error(errno.ENOENT, path)
        self._prune(paths.parent(path))

    def move(self, source: str, target: str) -> None:
        self._take_turn()
        if self._find(target):
            raise os_error(errno.EEXIST, target)
        if paths.relative(target, source) is not None:
            raise os_error(errno.EINVAL, target)
        self._enter(paths.parent(target))
        wanted = {"tenant": self._tenant, "top": source, "target": target, "parent": paths.parent(target)}
        if not self._run(_MOVE, wanted).rowcount:
            raise os_error(errno.ENOENT, source)
        self._prune(paths.parent(source))

    def _take_turn(self) -> None:
        self._run("SELECT pg_advisory_xact_lock(hashtext('openclaw_files'), hashtext(%s))", [self._tenant])

    def _find(self, path: str) -> _Row | None:
        query = "SELECT id, size FROM openclaw_files WHERE tenant = %s AND path = %s FOR UPDATE"
        row = self._run(query, [self._tenant, path]).fetchone()
        return _Row(*row) if row else None

    def _file(self, path: str) -> _Row:
        """It is made if need be."""
        if (file := self._find(path)) is None:
            # The miss may have locked a row renamed meanwhile, for which the turn's holder could wait.
            self._run("ROLLBACK AND CHAIN")
            self._check_locks()
            self._take_turn()
            file = self._find(path) or self._insert(path, 0)
        if file.size is None or path == "/":
            raise os_error(errno.EISDIR, path)
        return file

    def _insert(self, path: str, size: int | None) -> _Row:
        parent = None if path == "/" else paths.parent(path)
        if parent:
            self._enter(parent)
        query = "INSERT INTO openclaw_files (tenant, path, parent, size) VALUES (%s, %s, %s, %s) RETURNING id"
        return _Row(self._run(query, [self._tenant, path, parent, size]).fetchall()[0][0], size)

    def _enter(self, folder: str) -> None:
        """Notes that the folder gains a name, and makes it if need be."""
        query = f"UPDATE openclaw_files SET {_TOUCH} WHERE tenant = %s AND path = %s RETURNING size"
        if (row := self._run(query, [self._tenant, folder]).fetchone()) is None:
            self._insert(folder, None)
        elif row != (None,):
            raise os_error(errno.ENOTDIR, folder)

    def _prune(self, folder: str) -> None:
        query = f"UPDATE openclaw_files SET {_TOUCH}, pruned = pg_current_xact_id()"
        self._run(f"{query} WHERE tenant = %s AND path = %s", [self._tenant, folder])

    def _add(self, file: _Row, data: bytes) -> None:
        start = file.size or 0
        pieces = [data[at : at + _PIECE_BYTES] for at in range(0, len(data), _PIECE_BYTES)]
        self._run(_APPEND, {"id": file.id, "start": start, "size": start + len(data), "pieces": pieces})
