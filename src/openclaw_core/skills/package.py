"""Reads a skill from a local folder or zip into memory, refusing whatever could do harm when unpacked."""

import io
import os
import posixpath
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ..errors import InstallError
from ..files.places import top_place
from ..files.reader import Reader
from ..files.walk import Walk
from ..host.local import LocalHost
from ..text import paths

MAX_FILES = 2_000
MAX_BYTES = 50 * 1024 * 1024
_MAX_DEPTH = 32
_SKIPPED = {".git", "__MACOSX", ".DS_Store"}


class Member(NamedTuple):
    data: bytes
    executable: bool


class _Entry(NamedTuple):
    name: str
    size: int
    mode: int
    read: Callable[[], bytes]


def read_package(source: Path) -> tuple[str, dict[str, Member]]:
    """The name of the skill's own folder, and its files by relative name."""
    with _faults(str(source)):
        if source.is_dir():
            return _unwrapped(source.resolve().name, _unpack(_folder_entries(source)))
        if source.is_file() and zipfile.is_zipfile(source) and source.stat().st_size <= 2 * MAX_BYTES:
            with _opened(source) as archive:
                return _unwrapped(source.stem, _unpack(_zip_entries(archive)))
    raise InstallError(f"{source} is neither a skill's folder nor a zip of at most {2 * MAX_BYTES:,} bytes")


def read_archive(data: bytes, source: str, folder: str = "") -> dict[str, Member]:
    """The skill in a zip or, given `folder`, in that folder of a repository's zip."""
    with _faults(source), _opened(io.BytesIO(data)) as archive:
        entries = _zip_entries(archive)
        if folder:
            named = ((each, paths.relative(each.name.partition("/")[2], folder)) for each in entries)
            entries = (each._replace(name=name) for each, name in named if name)
        return _unwrapped("", _unpack(entries))[1]


def _opened(file: Path | io.BytesIO) -> zipfile.ZipFile:
    return zipfile.ZipFile(file, metadata_encoding="utf-8")  # `zip -r` writes UTF-8 without marking it so.


@contextmanager
def _faults(source: str) -> Iterator[None]:
    try:
        yield
    except UnicodeDecodeError:
        raise InstallError(
            f"the names in {source} are not UTF-8; unpack it, and install the folder"
        ) from None
    except (OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error) as error:
        raise InstallError(f"cannot read {source}: {error}") from None


def _unwrapped(name: str, members: dict[str, Member]) -> tuple[str, dict[str, Member]]:
    """An archive usually wraps the skill in a folder or two."""
    while len(tops := {path.partition("/")[0] for path in members}) == 1 and all(
        "/" in path for path in members
    ):
        name, members = tops.pop(), {path.partition("/")[2]: member for path, member in members.items()}
    return name, members


def _zip_entries(archive: zipfile.ZipFile) -> Iterator[_Entry]:
    def read(info: zipfile.ZipInfo) -> bytes:
        with archive.open(info) as file:
            return file.read(info.file_size + 1)

    for info in archive.infolist():
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # The other methods unpack a whole block at once, however large.
            raise InstallError(f"{info.filename!r} is not compressed with deflate")
        name = info.filename.replace("\\", "/")
        if not name.endswith("/"):
            yield _Entry(name, info.file_size, info.external_attr >> 16, partial(read, info))


def _folder_entries(top: Path) -> Iterator[_Entry]:
    reader = Reader(LocalHost())
    walk = Walk(top_place(reader, top.resolve().as_posix()), lambda folder: reader.entries(folder.path))
    for folder, entries in walk:
        for name, kind in sorted(entries.items()):
            place = folder.child(reader, name, kind)
            if kind != "folder":
                info = (path := Path(place.path)).lstat()
                read = partial(_link_target, path) if kind == "link" else path.read_bytes
                yield _Entry(place.name, info.st_size, info.st_mode, read)
            elif name not in _SKIPPED:
                walk.enter(place)
    for problem in walk.problems:
        raise InstallError(f"cannot read {problem.path}: {problem.message}")


def _link_target(link: Path) -> bytes:
    return os.fsencode(os.path.relpath(os.path.realpath(link), link.parent.resolve()).replace(os.sep, "/"))


def _unpack(entries: Iterator[_Entry]) -> dict[str, Member]:
    checked: dict[str, _Entry] = {}
    total = 0
    for entry in entries:
        parts = [part for part in entry.name.split("/") if part != "."]
        if not entry.name.isprintable() or any(
            not part.rstrip(". ") or ":" in part or "\\" in part for part in parts
        ):
            raise InstallError(f"the path {entry.name!r} leads out of the skill, or is not a portable name")
        if len(parts) > _MAX_DEPTH:
            raise InstallError(f"a skill may be at most {_MAX_DEPTH} folders deep")
        if _SKIPPED.isdisjoint(parts):
            if stat.S_IFMT(entry.mode) not in (0, stat.S_IFREG, stat.S_IFLNK):
                raise InstallError(f"{entry.name!r} is not a regular file")
            name = "/".join(parts)
            if checked.setdefault(name.casefold(), entry._replace(name=name)).read is not entry.read:
                raise InstallError(f"{name!r} is there twice, if letter case is ignored")
            total = _within_limits(total + entry.size, len(checked))

    for name in checked:
        if not checked.keys().isdisjoint(paths.lineage(name)[:-1]):
            raise InstallError(f"a folder of {name!r} is also a file")

    members = {}
    for entry in checked.values():
        source = entry
        if stat.S_ISLNK(entry.mode):  # Installed as a copy, so that it cannot be pointed elsewhere.
            target = posixpath.normpath(
                posixpath.join(posixpath.dirname(entry.name), os.fsdecode(entry.read()))
            )
            source = checked.get(target.casefold(), entry)
            if stat.S_ISLNK(source.mode):
                raise InstallError(f"the link {entry.name!r} does not lead to a file of the skill")
            total = _within_limits(total + source.size, len(checked))
        members[entry.name] = Member(source.read(), bool(source.mode & 0o100))
    return members


def _within_limits(size: int, count: int) -> int:
    if size > MAX_BYTES or count > MAX_FILES:
        raise InstallError(f"a skill may unpack to at most {MAX_FILES:,} files and {MAX_BYTES:,} bytes")
    return size
