"""The connections to one database, made when first needed and again after any is lost."""

import os
import re
import secrets
import threading
import time
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict
from psycopg_pool import ConnectionPool, PoolTimeout

from ...errors import HostError, UsageError
from .schema import ensure_tables

# With these, either side notices within about half a minute that the other's machine is gone.
_DEFAULTS = {
    "application_name": "openclaw-core",
    "connect_timeout": 10,
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "keepalives_count": 4,
    "tcp_user_timeout": 30_000,
}
# Each query has its index, and a plan that was made while the tables were small must still use it.
_SETTINGS = """
SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 4;
SET tcp_user_timeout = '30s'; SET statement_timeout = '60s'; SET idle_in_transaction_session_timeout = '30s';
SET idle_session_timeout = 0; SET default_transaction_isolation = 'read committed'; SET jit = off;
SET enable_seqscan = off
"""
_WHICH_TABLES = "SELECT pg_postmaster_start_time(), current_database(), 'openclaw_files'::regclass::oid"
_SLOW_SECONDS = 1


class Link:
    """A pool, and the one connection on which this process's locks hang.

    For as long as `anchor` lives it holds the advisory lock `key`, by which others can tell that it does.
    """

    def __init__(self, options: dict[str, Any], most: int) -> None:
        self.key, self.process = secrets.randbits(63), os.getpid()
        self.anchor = psycopg.connect(**options)
        try:
            _configure(self.anchor)
            ensure_tables(self.anchor)
            self.anchor.execute("SELECT pg_advisory_lock(%s)", [self.key])
            self.tables = self.anchor.execute(_WHICH_TABLES).fetchone()
        except BaseException:
            self.anchor.close()
            raise
        self.pool: ConnectionPool = ConnectionPool(
            kwargs=options, min_size=1, max_size=most, configure=_configure, open=True
        )
        self.close = weakref.finalize(self, _close, self.anchor, self.pool, self.process)


class Server:
    """`address` names the database, without the password."""

    def __init__(self, dsn: str, connections: int) -> None:
        given = _parse(dsn)
        self.address = "{host}:{port}/{dbname}".format_map({"host": "", "port": 5432, "dbname": ""} | given)
        self._options = _DEFAULTS | given | {"autocommit": True, "client_encoding": "utf8"}
        self._most, self._guard = connections, threading.Lock()
        self._link: Link | None = None
        self._last_failure, self._resting_until = "", 0.0

    @contextmanager
    def linked(self) -> Iterator[Link]:
        """Turns the driver's errors into HostError."""
        link = self._open()
        try:
            yield link
        except PoolTimeout:
            cause = "all are busy, or the server allows no more; the log `psycopg.pool` says which"
            raise HostError(f"PostgreSQL gave no connection in time: {cause}") from None
        except psycopg.Error as error:
            # What broke one connection has most likely broken all, and the next call must not meet them.
            is_lost = isinstance(error, psycopg.OperationalError | psycopg.InterfaceError)
            if is_lost and (error.sqlstate or "08").startswith(("08", "57P")):
                self.drop(link)
            raise HostError(self._describe(error)) from None

    @contextmanager
    def connection(self) -> Iterator[psycopg.Connection]:
        with self.linked() as link, link.pool.connection() as connection:
            yield connection

    def drop(self, link: Link) -> None:
        """Its locks go with it."""
        with self._guard:
            self._link = None if self._link is link else self._link
        link.close()

    def close(self) -> None:
        if link := self._link:
            self.drop(link)

    def _open(self) -> Link:
        with self._guard:
            if self._link is None or self._link.process != os.getpid():
                if (start := time.monotonic()) < self._resting_until:
                    raise HostError(self._last_failure)
                try:
                    self._link = Link(self._options, self._most - 1)
                except psycopg.Error as error:
                    self._last_failure = self._describe(error)
                    # Or each thread that has been waiting would sit out a timeout of its own.
                    if time.monotonic() > start + _SLOW_SECONDS:
                        self._resting_until = time.monotonic() + _SLOW_SECONDS
                    raise HostError(self._last_failure) from None
            return self._link

    def _describe(self, error: psycopg.Error) -> str:
        cause = str(error).partition("\n")[0]
        for password in filter(None, (self._options.get("password"), os.environ.get("PGPASSWORD"))):
            cause = cause.replace(str(password), "[secret]")
        return f"PostgreSQL failed: {cause}"


def _parse(dsn: str) -> dict[str, Any]:
    """Where a URL's password has a bare `@` or `/`, its pieces pass for names, which errors show."""
    try:
        given = conninfo_to_dict(dsn)
    except psycopg.Error, UnicodeError:
        given = None
    if (
        given is None
        or re.search("[^/,]@", f"{given.get('host')},{given.get('dbname')}")
        or not re.fullmatch(r"[\d,]*", str(given.get("port", "")))
    ):
        raise UsageError("that is no PostgreSQL connection string; in a URL, percent-escape the password")
    return given


def _configure(connection: psycopg.Connection) -> None:
    connection.execute(_SETTINGS)


def _close(anchor: psycopg.Connection, pool: ConnectionPool, process: int) -> None:
    if process == os.getpid():  # After a fork, they are still the parent's.
        with anchor.lock:  # Another thread may be in the middle of a statement.
            anchor.close()
        pool.close()
