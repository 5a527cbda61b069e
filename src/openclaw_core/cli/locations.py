"""A folder as it is typed: a path, or the URL of other storage."""

import re

from ..errors import UsageError
from ..host.base import Host
from ..host.local import LocalHost
from ..host.machine import LocalMachine

_PASSWORD = re.compile(r"(?<=://)[^\s/]*?:\S*(?=@)|(?<=password=)[^\s&]+")


def without_passwords(text: str) -> str:
    """For an error that may quote what was typed."""
    return _PASSWORD.sub("[secret]", text)


def locate(text: str) -> tuple[Host, str]:
    """The host, beside this machine, and the folder on it."""
    if "://" not in text:
        if without_passwords(text) != text:
            raise UsageError("name a database by a URL, as in postgresql://user@server/database#/workspace")
        return LocalHost(), text
    host: Host
    if text.startswith(("postgres://", "postgresql://")):
        from ..host.postgres.host import PostgresHost

        dsn, mark, place = text.rpartition("#")
        tenant, slash, folder = place.partition("/")
        if not (mark and slash) or "@" in place:
            raise UsageError("end a PostgreSQL URL with the folder, as in #/workspace or #tenant/workspace")
        host, text = PostgresHost(dsn, tenant=tenant or "default"), f"/{folder}"
    else:
        from ..host.remote import FsspecHost

        host = FsspecHost(text.partition("://")[0])
    host.machine = LocalMachine()
    return host, host.resolve(text)
