"""A session's copy of the workspace: making one, and bringing back what was changed in it."""

import errno
from collections import deque
from collections.abc import Callable, Mapping
from contextlib import nullcontext, suppress

from ..errors import AccessDenied, UsageError
from ..files.places import Place
from ..files.screen import FOR_OWNER
from ..files.tree import FileTree
from ..memory.writing import Writer
from ..text import paths
from .file_rights import FileRights
from .file_steps import explained, is_binary, readable_in, store

MOST_COPIED_BYTES = 128 * 1024 * 1024
MOST_COPIED_FILES = 20_000

Copy = Mapping[str, bytes]
WriterAt = Callable[[str], tuple[Writer, Place]]  # Raises AccessDenied.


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
            if len(found) + len(seen) > MOST_COPIED_FILES:
                raise UsageError(f"the folder has more than {MOST_COPIED_FILES:,} files to copy")
    return found


def bring_back(before: Copy, after: Copy, lost: Mapping[str, str], writer_at: WriterAt) -> dict[str, str]:
    """Why any change was refused, by name. What may have gone to a refused name stays where it was."""
    before, refused = _with_renames(before, after, writer_at), dict(lost)
    is_saved: dict[bytes, bool] = {}

    def attempt(name: str) -> None:
        try:
            _change(writer_at, name, before.get(name), after.get(name))
        except (AccessDenied, UsageError) as error:
            refused[name] = str(error)

    for name in _writes_in_order(before, after):
        if before.get(name) and is_saved.get(before[name]) is False:
            refused[name] = "it was not changed, as its old content went to a name that was refused"
        else:
            attempt(name)
        is_saved[after[name]] = is_saved.get(after[name]) or name not in refused
    deleted = sorted(before.keys() - after.keys() - lost.keys())
    if refused:
        reason = "it was not deleted, as it may have been moved to a name that was refused"
        return refused | dict.fromkeys(deleted, reason)
    for name in deleted:
        attempt(name)
    return refused


def _writes_in_order(before: Copy, after: Copy) -> list[str]:
    """A file is overwritten only after those to which its old content has gone."""
    written = sorted(name for name in after if before.get(name) != after[name])
    heirs: dict[bytes | None, list[str]] = {}
    for name in written:
        heirs.setdefault(after[name], []).append(name)
    ordered: dict[str, None] = {}
    for name in written:
        line = [name]
        for each in line:  # It grows on the way.
            line += heirs.pop(before.get(each), ())
        ordered |= dict.fromkeys(reversed(line))
    return list(ordered)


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


def _with_renames(before: Copy, after: Copy, writer_at: WriterAt) -> Copy:
    """`before`, once its files are renamed as in the copy. A file that is renamed keeps its permissions."""
    now = dict(before)
    gone = {before[name]: name for name in sorted(before.keys() - after.keys())}
    for name in sorted(after.keys() - before.keys()):
        if old_name := gone.pop(after[name], None):
            with suppress(AccessDenied, UsageError, PermissionError):  # It is then a write and a deletion.
                _rename(writer_at, old_name, name, after[name])
                now[name] = now.pop(old_name)
    return now


def _rename(writer_at: WriterAt, old_name: str, name: str, data: bytes) -> None:
    (_, source), (writer, target) = _target(writer_at, old_name), _target(writer_at, name)
    with explained(target), writer.lock() or nullcontext():
        if _is_linked(writer.tree, source) or writer.host.read(source.real, len(data)) != data:
            raise UsageError(f"{old_name} is not the file that was copied")
        writer.host.move(source.real, target.real)


def _change(writer_at: WriterAt, name: str, old: bytes | None, new: bytes | None) -> None:
    writer, place = _target(writer_at, name)
    if new is None and _is_linked(writer.tree, writer.tree.at(name.rpartition("/")[0])):
        raise UsageError("it was not deleted, as its folder is a link, and perhaps only that was meant")
    try:
        with explained(place):
            store(writer, place, old, new)
    except PermissionError:
        raise UsageError("its permissions, or its folder's, do not allow the change") from None


def _target(writer_at: WriterAt, name: str) -> tuple[Writer, Place]:
    if "\\" in name:  # It would be taken for a slash.
        raise UsageError("a name may have no backslash")
    return writer_at(name)


def _is_linked(tree: FileTree, place: Place) -> bool:
    return paths.relative(place.real, tree.top.real) != place.name
