"""What this process has seen of a tenant's tree, kept true by asking only for what has changed.

Each row names the transaction that last changed it. Given the snapshot under which we last asked, the
server can tell which rows we cannot have seen. So a repeat turn is one small query, however many files
it checks.
"""

import threading
from collections.abc import Sequence
from datetime import datetime

from ..base import EntryKind
from .reading import Listings, Node, Reading

_MOST_CHANGES = 2_000
_MOST_KNOWN = 200_000

# The tenant is compared apart, so that the planner goes by the index of changes.
_CHANGES = f"""
WITH recent AS MATERIALIZED (
    SELECT * FROM openclaw_files
    WHERE changed >= pg_snapshot_xmax(%(seen)s::pg_snapshot)
            AND changed < pg_snapshot_xmax(pg_current_snapshot())
        OR changed = ANY(ARRAY(SELECT pg_snapshot_xip(%(seen)s::pg_snapshot)))
    LIMIT {_MOST_CHANGES}
)
SELECT pg_current_snapshot()::text, pg_postmaster_start_time(), (SELECT count(*) FROM recent),
    path, version::text, size, NOT pg_visible_in_snapshot(pruned, %(seen)s::pg_snapshot)
FROM (SELECT) AS always LEFT JOIN recent ON tenant = %(tenant)s
"""


class Mirror:
    """All that it answers is at least as new as its last `catch_up`."""

    def __init__(self, reading: Reading) -> None:
        self._reading, self._guard = reading, threading.Lock()
        self._nodes: dict[str, Node | None] = {}
        self._listings: Listings = {}
        self._seen: str | None = None
        self._started: datetime | None = None

    def catch_up(self) -> None:
        reading = self._reading
        with self._guard:
            with reading.server.connection() as connection:
                rows = connection.execute(_CHANGES, {"seen": self._seen, "tenant": reading.tenant}).fetchall()
            self._seen, started, count = rows[0][:3]
            # A row that was deleted leaves only a mark on its folder. Another server numbers its own way.
            has_gap = started != self._started or count == _MOST_CHANGES or any(row[-1] for row in rows)
            if has_gap or len(self._nodes) > _MOST_KNOWN:
                self._nodes, self._listings, self._started = {}, {}, started
            for *_, path, version, size, _ in rows:
                self._listings.pop(path, None)
                if path in self._nodes:
                    self._nodes[path] = Node(version, size)

    def known(self, names: Sequence[str]) -> list[object] | None:
        """Their nodes, if all have been asked for before in this spelling."""
        with self._guard:
            try:
                return list(map(self._nodes.__getitem__, names))
            except KeyError:
                return None

    def nodes(self, names: Sequence[str]) -> dict[str, Node | None]:
        with self._guard:
            if unknown := [path for path in names if path not in self._nodes]:
                self._nodes |= dict.fromkeys(unknown) | self._reading.nodes(unknown)
            return {path: self._nodes[path] for path in names}

    def entries(self, folder: str) -> dict[str, EntryKind]:
        with self._guard:
            if folder not in self._listings:
                listings, nodes = self._reading.listings(folder, ahead=True)
                # A folder's stamp must not get ahead of a listing of it that we hold.
                for path in [path for path, node in nodes.items() if self._nodes.get(path) != node]:
                    self._listings.pop(path, None)
                self._listings |= listings
                self._nodes |= nodes
            return self._listings[folder]
