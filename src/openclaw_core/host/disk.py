"""Local file operations that never hang on a pipe, and are whole and on disk or else undone."""

import errno
import os
import stat
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress

from .faults import not_regular, os_error

_ALWAYS = getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)
_LOCK_SECONDS = 60
_SECOND = 1_000_000_000
_FINE_TICK = _SECOND // 20
_COARSE_TICK = 2 * _SECOND


def stamps(paths: Sequence[str]) -> list[object]:
    now, windows = time.time_ns(), os.name == "nt"
    marks: list[object] = []
    for path in paths:
        try:
            info = os.stat(path)
        except FileNotFoundError, NotADirectoryError, ValueError:
            marks.append(None)
        except OSError as error:
            marks.append(error.errno)
        else:
            changed = info.st_mtime_ns if windows else info.st_ctime_ns
            # Within one tick of the file system's clock, a second edit could leave no trace.
            # Such a file gets a mark that equals no other.
            age = abs(now - changed)
            if age < _COARSE_TICK and (age < _FINE_TICK or changed % _SECOND == 0):
                marks.append(object())
            else:
                marks.append((changed, info.st_mtime_ns, info.st_size, info.st_ino))
    return marks


def open_regular(path: str, flags: int, mode: int = 0o666) -> tuple[int, int]:
    """A descriptor and the file's size. The check follows the open, so a swap cannot slip between."""
    descriptor = os.open(path, flags | _ALWAYS, mode)
    info = os.fstat(descriptor)
    if not stat.S_ISREG(info.st_mode):
        os.close(descriptor)
        raise not_regular(path)
    return descriptor, info.st_size


def create(path: str, data: bytes, mode: int) -> None:
    folder = os.path.dirname(path)
    _make_folder(folder, 0o777 if mode & 0o077 else 0o700)
    descriptor, _ = open_regular(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode)
    try:
        try:
            _hand_over(path)
            _write(descriptor, data)
        finally:
            os.close(descriptor)
    except BaseException:
        os.remove(path)
        raise
    _sync(folder)


def append(path: str, data: bytes) -> None:
    if not os.path.lexists(path):
        with suppress(FileExistsError):
            return create(path, data, 0o666)
    descriptor, size = open_regular(path, os.O_WRONLY | os.O_APPEND)
    try:
        return _write(descriptor, data)
    except BaseException:
        os.ftruncate(descriptor, size)  # Half an entry may say the opposite of the whole.
        raise
    finally:
        os.close(descriptor)


@contextmanager
def locked(path: str, mode: int) -> Iterator[None]:
    # Its `FileLock` takes the same lock, at ten times the cost.
    from filelock import lock_descriptor, unlock_descriptor

    if not os.path.lexists(path):
        with suppress(FileExistsError):
            create(path, b"", mode)
    descriptor, deadline = open_regular(path, os.O_RDWR)[0], time.monotonic() + _LOCK_SECONDS
    with ExitStack() as stack:
        stack.callback(os.close, descriptor)
        while not lock_descriptor(descriptor, blocking=False):
            if time.monotonic() > deadline:
                raise os_error(errno.ETIMEDOUT, path)
            time.sleep(0.05)
        stack.callback(unlock_descriptor, descriptor)  # A fork may have a copy, so closing is not enough.
        yield


def replace(path: str, data: bytes, mode: int) -> None:
    with _draft(path, data, mode) as draft:
        _rename(draft, path)


def swap(path: str, data: bytes, is_unchanged: Callable[[], bool]) -> bool:
    """The check comes after the slow part, so that only the rename follows it."""
    info = os.stat(path)
    if not os.access(path, os.W_OK):
        raise os_error(errno.EACCES, path)  # A rename would get past a file that was made read-only.
    with _draft(path, data, 0o600) as draft:
        os.chmod(draft, stat.S_IMODE(info.st_mode))
        if sys.platform != "win32":
            with suppress(PermissionError):
                os.chown(draft, info.st_uid, info.st_gid)
        if not is_unchanged():
            return False
        _rename(draft, path)
    return True


@contextmanager
def _draft(path: str, data: bytes, mode: int) -> Iterator[str]:
    draft = f"{os.path.dirname(path)}/.{os.urandom(8).hex()}.tmp"
    try:
        create(draft, data, mode)
        yield draft
    finally:
        with suppress(FileNotFoundError):
            os.remove(draft)


def _rename(draft: str, path: str) -> None:
    # Windows refuses for as long as a reader has the file open.
    for _ in range(50 if os.name == "nt" else 0):
        with suppress(PermissionError):
            return os.replace(draft, path)
        time.sleep(0.02)
    os.replace(draft, path)
    return _sync(os.path.dirname(path))


def move(source: str, target: str) -> None:
    import shutil

    if os.path.lexists(target):
        raise os_error(errno.EEXIST, target)
    _make_folder(os.path.dirname(target), 0o777)
    shutil.move(source, target)
    _sync(os.path.dirname(target))


def remove(path: str) -> None:
    import shutil

    if os.path.isdir(path) and not os.path.islink(path):
        shutil.rmtree(path)
    else:
        os.remove(path)


def _write(descriptor: int, data: bytes) -> None:
    rest = memoryview(data)
    while rest:
        rest = rest[os.write(descriptor, rest) :]
    os.fsync(descriptor)


def _hand_over(path: str) -> None:
    """What root makes goes to the owner of its folder, who would otherwise be locked out of it."""
    if sys.platform != "win32" and os.geteuid() == 0:
        folder = os.stat(os.path.dirname(path) or ".")
        with suppress(PermissionError):  # A share that maps root to another user.
            os.chown(path, folder.st_uid, folder.st_gid, follow_symlinks=False)


def _make_folder(folder: str, mode: int) -> None:
    """Like `os.makedirs`, but every new level gets `mode` and is synced."""
    above = os.path.dirname(folder)
    if above != folder and not os.path.isdir(folder):
        _make_folder(above, mode)
        with suppress(FileExistsError):
            os.mkdir(folder, mode)
            _hand_over(folder)
        _sync(above)


def _sync(folder: str) -> None:
    if os.name != "nt":  # Windows cannot open a folder, and journals its entries itself.
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
