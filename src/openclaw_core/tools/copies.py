"""A copy of all that a session may read below a folder."""

import errno
from collections import deque

from ..errors import UsageError
from ..files.places import Place
from ..files.screen import FOR_OWNER
from ..files.tree import FileTree
from ..text import paths
from .file_rights import FileRights
from .file_steps import is_binary, readable_in

MOST_COPIED_BYTES = 128 * 1024 * 1024
MOST_COPIED_FILES = 20_000


def copy_of(rights: FileRights, top: Place) -> dict[str, bytes]:
    found, room, tree = dict[str, bytes](), MOST_COPIED_BYTES, rights.tree
    waiting, seen = deque([top]), set[str]()
    while waiting:
        if (folder := waiting.pop()).real in seen:
            continue
        seen.add(folder.real)
        for place, is_folder in _listed(rights, folder):
            name = paths.relative(place.path, top.path) or ""
            if is_folder:  # Links come last, so that a folder is copied under its own name.
                (waiting.appendleft if place.kind == "link" else waiting.append)(place)
            elif (data := _read_within(tree, place, room)) is not None:
                room -= len(data)
                is_screened = tree.screen != FOR_OWNER and not is_binary(data)
                found[name] = tree.screen(name, data)[0].encode() if is_screened else data
            if len(found) + len(seen) + len(waiting) > MOST_COPIED_FILES:
                raise UsageError(f"the folder has more than {MOST_COPIED_FILES:,} files to copy")
    return found


def _listed(rights: FileRights, folder: Place) -> list[tuple[Place, bool]]:
    try:
        return list(readable_in(rights, folder))
    except PermissionError:
        return []


def _read_within(tree: FileTree, place: Place, room: int) -> bytes | None:
    """None if this process may not read it."""
    try:
        return tree.reader.host.read(place.real, room)
    except PermissionError:
        return None
    except OSError as error:
        if error.errno != errno.EFBIG:
            raise
        raise UsageError(f"the folder has more than {MOST_COPIED_BYTES:,} bytes to copy") from None
