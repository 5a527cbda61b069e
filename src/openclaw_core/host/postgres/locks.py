"""Locks that die with their holder's connection, and the check that keeps a former holder from writing.

A lock is a row that names its holder's Link, and counts only while that Link's anchor lives. So a process
can hold any number of them on one connection. A write share-locks the rows of its thread's locks until
it commits. No one can take them over in between, and so a write never lands under another's lock.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from weakref import WeakValueDictionary

import psycopg

from ...errors import HostError
from .server import Link, Server

_WAIT_SECONDS = 60
_LONGEST_PAUSE = 0.05

# A live holder's row is not even locked, or all of this process's locks would wait behind its writes.
_TAKE = """
INSERT INTO openclaw_locks AS held SELECT %(tenant)s, %(path)s, %(key)s
WHERE coalesce(
    (SELECT pg_try_advisory_xact_lock_shared(holder) FROM openclaw_locks
        WHERE (tenant, path) = (%(tenant)s, %(path)s)),
    true
)
ON CONFLICT (tenant, path) DO UPDATE SET holder = excluded.holder
WHERE pg_try_advisory_xact_lock_shared(held.holder)
"""
_RELEASE = "DELETE FROM openclaw_locks WHERE tenant = %s AND path = %s AND holder = %s"
_STILL_HELD = """
SELECT FROM openclaw_locks
WHERE tenant = %s AND path = %s AND holder = %s AND NOT pg_try_advisory_xact_lock_shared(holder) FOR SHARE
"""


class _Held(threading.local):
    def __init__(self) -> None:
        self.locks: dict[tuple[str, str], Link] = {}


class Locks:
    def __init__(self, server: Server) -> None:
        self._server, self._held, self._guard = server, _Held(), threading.Lock()
        self._queues: WeakValueDictionary[tuple[str, str], threading.Semaphore] = WeakValueDictionary()

    @contextmanager
    def hold(self, tenant: str, path: str) -> Iterator[None]:
        """Raises TimeoutError after a minute."""
        name, deadline = (tenant, path), time.monotonic() + _WAIT_SECONDS
        with self._guard:  # This process's threads are one holder to the server, so they queue here.
            queue = self._queues.setdefault(name, threading.Semaphore())
        if not queue.acquire(timeout=_WAIT_SECONDS):
            raise TimeoutError(f"{path} is still locked")
        held = self._held.locks
        try:
            held[name] = self._take(name, deadline)
            yield
        finally:
            if link := held.pop(name, None):
                self._release(name, link)
            queue.release()

    def check(self, connection: psycopg.Connection) -> None:
        """At the start of a write's transaction."""
        for name, link in self._held.locks.items():
            if not connection.execute(_STILL_HELD, [*name, link.key]).rowcount:
                self._server.drop(link)
                raise HostError(f"nothing was written: the lock {name[1]} was lost with its connection")

    def _take(self, name: tuple[str, str], deadline: float) -> Link:
        pause = 0.001
        while time.monotonic() < deadline:
            with self._server.linked() as link:
                if link.anchor.execute(_TAKE, {"tenant": name[0], "path": name[1], "key": link.key}).rowcount:
                    return link
            time.sleep(pause := min(2 * pause, _LONGEST_PAUSE))
        raise TimeoutError(f"{name[1]} is still locked")

    def _release(self, name: tuple[str, str], link: Link) -> None:
        """It never raises: the work under the lock is done, and without its Link the lock is free anyway."""
        with suppress(psycopg.Error):
            link.anchor.execute(_RELEASE, [*name, link.key])
            return
        self._server.drop(link)
