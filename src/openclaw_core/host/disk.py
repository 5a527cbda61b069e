"""Local file operations that never hang on a pipe and are on disk when they return."""

import errno
import os
import stat
import time
from contextlib import suppress

from .protocol import not_regular, os_error

_ALWAYS = getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)


def open_regular(path: str, flags: int, mode: int = 0o666) -> tuple[int, int]:
    """A descriptor and the file's size. The check follows the open, so a swap cannot slip between."""
    descriptor = os.open(path, flags | _ALWAYS, mode)
    info = os.fstat(descriptor)
    if not stat.S_ISREG(info.st_mode):
        os.close(descriptor)
        raise not_regular(path)
    return descriptor, info.st_size


def create(path: str, data: bytes, mode: int) -> None:
    _make_folder(os.path.dirname(path), 0o777 if mode & 0o077 else 0o700)
    _write(path, os.O_CREAT | os.O_EXCL, data, mode)
    _sync(os.path.dirname(path))


def append(path: str, data: bytes) -> None:
    try:
        _write(path, os.O_APPEND, data)
    except FileNotFoundError:
        with suppress(FileExistsError):
            create(path, b"", 0o666)
        _write(path, os.O_APPEND, data)


def replace(path: str, data: bytes, mode: int) -> None:
    draft = f"{os.path.dirname(path)}/.{os.urandom(8).hex()}.tmp"
    try:
        create(draft, data, mode)
        # Windows refuses for as long as a reader has the file open.
        for _ in range(50 if os.name == "nt" else 0):
            with suppress(PermissionError):
                return os.replace(draft, path)
            time.sleep(0.02)
        os.replace(draft, path)
    finally:
        with suppress(FileNotFoundError):
            os.remove(draft)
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


def _write(path: str, flags: int, data: bytes, mode: int = 0o666) -> None:
    descriptor, _ = open_regular(path, os.O_WRONLY | flags, mode)
    with open(descriptor, "wb") as file:
        file.write(data)
        file.flush()
        os.fsync(descriptor)


def _make_folder(folder: str, mode: int) -> None:
    """Like `os.makedirs`, but every new level gets `mode` and is synced."""
    above = os.path.dirname(folder)
    if above != folder and not os.path.isdir(folder):
        _make_folder(above, mode)
        with suppress(FileExistsError):
            os.mkdir(folder, mode)
        _sync(above)


def _sync(folder: str) -> None:
    if os.name != "nt":  # Windows cannot open a folder, and journals its entries itself.
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
