"""The tests that every Host must pass. They need pytest.

Subclass `HostContract`, or `WritableHostContract`, under a name that starts with `Test`. Give it a
fixture `place` that returns a host, and the path of a folder on it that holds exactly `FILES`.
"""

import errno
import time
from collections.abc import Callable
from contextlib import nullcontext
from io import UnsupportedOperation

import pytest

from .base import Host, WritableHost

FILES = {"a.md": b"one", "sub/b.md": b"\xff\x00"}


def _refusal(call: Callable[..., object], *arguments: object) -> type[OSError] | None:
    try:
        call(*arguments)
    except OSError as error:
        return type(error)
    return None


class HostContract:
    """Reading."""

    def test_reads_bytes_and_lists_folders(self, place: tuple[Host, str]) -> None:
        host, top = place
        assert host.read(f"{top}/sub/b.md", 2) == b"\xff\x00"
        assert host.entries(top) == {"a.md": "file", "sub": "folder"}
        assert host.resolve(f"{top}/sub/../new/./c.md") == f"{top}/new/c.md"
        stamps = host.stamps([f"{top}/{name}" for name in ("a.md", "sub", "none.md", "a.md/below")])
        assert [stamp is None for stamp in stamps] == [False, False, True, True]

    def test_refusals_are_os_errors(self, place: tuple[Host, str]) -> None:
        host, top = place
        assert _refusal(host.read, f"{top}/none.md", 9) is FileNotFoundError
        assert _refusal(host.entries, f"{top}/none") is FileNotFoundError
        assert _refusal(host.entries, f"{top}/a.md") is NotADirectoryError
        assert _refusal(host.read, f"{top}/sub", 9) not in (None, FileNotFoundError)
        with pytest.raises(OSError, match=rf"Errno {errno.EFBIG}\]"):
            host.read(f"{top}/a.md", 2)


class WritableHostContract(HostContract):
    """Reading and writing."""

    def test_stamps_change_with_content_and_only_then(self, place: tuple[WritableHost, str]) -> None:
        host, top = place
        paths, deadline = [f"{top}/a.md", f"{top}/sub", f"{top}/sub/new.md"], time.monotonic() + 3
        while (before := host.stamps(paths)) != host.stamps(paths):  # A host may distrust a fresh file.
            assert time.monotonic() < deadline, "the stamps of unchanged files keep changing"
            time.sleep(0.05)
        host.replace(paths[0], b"two")
        host.create(paths[2], b"")
        assert all(old != new for old, new in zip(before, host.stamps(paths), strict=True))

    def test_creates_moves_and_removes(self, place: tuple[WritableHost, str]) -> None:
        host, top = place
        host.create(f"{top}/x/y/new.md", b"abc")
        assert _refusal(host.create, f"{top}/x/y/new.md", b"other") is FileExistsError
        assert _refusal(host.move, f"{top}/x", f"{top}/sub") is FileExistsError
        host.move(f"{top}/x", f"{top}/su[b]")
        assert host.tail(f"{top}/su[b]/y/new.md", 2) == b"bc"
        host.remove(f"{top}/su[b]")
        assert set(host.entries(top)) == {"a.md", "sub"}

    def test_swaps_only_what_is_unchanged(self, place: tuple[WritableHost, str]) -> None:
        host, top = place
        assert [host.swap(f"{top}/a.md", old, b"two") for old in (b"ne", b"one", b"one")] == [
            False,
            True,
            False,
        ]
        assert host.read(f"{top}/a.md", 9) == b"two"

    def test_appends_under_a_lock_or_offers_none(self, place: tuple[WritableHost, str]) -> None:
        host, top = place
        try:
            lock = host.lock(f"{top}/locks/one")
        except UnsupportedOperation:
            lock = nullcontext()
        with lock:
            host.append(f"{top}/a.md", b"+")
            host.append(f"{top}/new/c.md", b"first")
        assert (host.read(f"{top}/a.md", 9), host.read(f"{top}/new/c.md", 9)) == (b"one+", b"first")
