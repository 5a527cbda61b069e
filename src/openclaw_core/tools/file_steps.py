"""Listing and storing, as both a session's own calls and its copies do them."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from ..errors import UsageError
from ..files.audience import is_memory
from ..files.decoding import unreadable
from ..files.places import Place
from ..host.base import PRIVATE
from ..memory.writing import Writer
from .file_rights import FileRights


def readable_in(rights: FileRights, folder: Place) -> Iterator[tuple[Place, bool]]:
    """Each with whether it is a folder."""
    tree = rights.tree
    for name, kind in sorted(tree.entries(folder).items()):
        place, is_folder = folder.child(tree.reader, name, kind), kind == "folder"
        if kind == "link":
            try:
                is_folder = tree.entries(place) is not None
            except OSError as error:
                kind = "file" if isinstance(error, NotADirectoryError) else "other"
        if is_folder and rights.leads_to_readable(place):
            yield place, True
        elif kind == "file" and (rights.may_read(place) or rights.skill_folder(place)):
            yield place, False


def store(writer: Writer, place: Place, old: bytes | None, new: bytes | None) -> None:
    """None stands for no file."""
    host = writer.host
    with writer.lock() or nullcontext():
        if len(new or b"") > len(old or b"") or old is None:
            writer.check_room(len(new or b"") - len(old or b""))
        if old is None:
            if new is not None:
                host.create(place.real, new, PRIVATE if is_memory(place.name) else 0o666)
        elif not host.swap(place.real, old, old if new is None else new):
            raise UsageError(f"nothing was written: {place.name} was changed meanwhile")
        elif new is None:
            host.remove(place.path)


def is_binary(data: bytes) -> bool:
    return b"\0" in data and not data.startswith((b"\xff\xfe", b"\xfe\xff"))


@contextmanager
def explained(place: Place) -> Iterator[None]:
    """A fault of this one file is the caller's to mend, so it is told in words that name no other."""
    try:
        yield
    except FileNotFoundError:
        raise UsageError(f"there is no {place.name}") from None
    except FileExistsError:
        raise UsageError(f"nothing was written: {place.name} was made meanwhile") from None
    except OSError as error:
        if error.errno not in (errno.EFBIG, errno.EINVAL, errno.EISDIR, errno.ENOTDIR, errno.ENAMETOOLONG):
            raise
        raise UsageError(f"{place.name}: {unreadable(place.name, error).message}") from None
