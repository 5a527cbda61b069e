"""Checks the `host` argument of a public call. Any object with the right methods will do."""

from typing import TypeGuard

from ..errors import UsageError
from .base import Host, WritableHost
from .local import LocalHost

_READING = [name for name in vars(Host) if not name.startswith("_")]
_WRITING = [name for name in vars(WritableHost) if not name.startswith("_")]


def readable(host: Host | None) -> Host:
    """The host, or by default the local one."""
    if host is None:
        return LocalHost()
    needed = _READING + _WRITING if any(hasattr(host, name) for name in _WRITING) else _READING
    if lacking := [name for name in needed if not hasattr(host, name)]:
        advice = "subclass oc.Host or oc.WritableHost, and call its __init__"
        raise UsageError(f"this {type(host).__name__} is no Host: it lacks {', '.join(lacking)}; {advice}")
    return host


def is_writable(host: Host) -> TypeGuard[WritableHost]:
    return hasattr(host, "create")


def writable(host: Host | None) -> WritableHost:
    if is_writable(host := readable(host)):
        return host
    raise UsageError("this Host is read-only")


def may_be_same(one: Host, other: Host) -> bool:
    """Whether a path on one may be that very file on the other."""
    if one is other or (isinstance(one, LocalHost) and isinstance(other, LocalHost)):
        return True
    ids = [getattr(each, "storage_id", object)() for each in (one, other)]
    return bool(ids[0] == ids[1])
